//! Each stage of a campaign, on the first programs of seed 1.
#![expect(missing_docs, reason = "criterion's macros define public functions")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use foldcheck::Subject;
use foldcheck::stages::Sample;
use foldcheck_emu::{Machine, Target};
use foldcheck_gen::{Features, InputSearch, seeded_program};
use foldcheck_ir::Interpreter;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PROGRAMS: u64 = 128;

fn stages(criterion: &mut Criterion) {
    let sample = Sample::new(0..PROGRAMS);
    let (bundle, builtin) =
        (sample.bundle().expect("a module"), Subject::new("builtin").expect("a SPEC"));
    let object = bundle.compile(&builtin).expect("an object");
    let mut machine = Machine::new(Target::ARMV7A).expect("an emulator");

    let mut group = criterion.benchmark_group("programs");
    group.throughput(Throughput::Elements(PROGRAMS));
    let mut stage = |name: &str, task: &mut dyn FnMut()| {
        group.bench_function(name, |bencher| bencher.iter(&mut *task));
    };
    stage("generate", &mut || {
        (0..PROGRAMS).for_each(|index| drop(black_box(seeded_program(1, index, Features::ALL))));
    });
    stage("find inputs", &mut || {
        sample
            .programs()
            .for_each(|(program, _)| drop(black_box(InputSearch::new(0).run(program))));
    });
    stage("interpret", &mut || {
        for (program, cases) in sample.programs() {
            let mut interpreter = Interpreter::new(program);
            cases.iter().for_each(|case| drop(black_box(interpreter.run(&case.input))));
        }
    });
    stage("compile", &mut || drop(black_box(bundle.compile(&builtin).expect("an object"))));
    stage("emulate", &mut || bundle.emulate(&mut machine, &object, usize::MAX).expect("a run"));
    group.finish();

    let faulty = Subject::new("builtin --fault bool-trunc-whole-register").expect("a SPEC");
    let mut reduce = sample.reduction(faulty).expect("a run").expect("a hit");
    criterion.bench_function("reduce", |bencher| bencher.iter(|| reduce().expect("a reduction")));
}

criterion_group!(benches, stages);
criterion_main!(benches);
