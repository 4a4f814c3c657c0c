//! Leaving out single operations and types. The printed text is the witness.

use foldcheck_gen::{
    Construct, Corpus, Exhaustive, Feature, Features, InputSearch, Part, seeded_program,
};
use foldcheck_ir::{Interpreter, Program, verify};

fn parts(names: &str) -> Vec<Part> {
    names.split(',').map(|name| name.parse().unwrap()).collect()
}

fn without(names: &str) -> Features {
    parts(names).into_iter().fold(Features::ALL, Features::without)
}

/// Whether a line has the operation or type, or the operation with this as its first type.
fn mentions(program: &Program, name: &str) -> bool {
    let is_type = |word: &str| {
        ["float", "double", "ptr"].contains(&word)
            || word.strip_prefix('i').is_some_and(|bits| bits.parse::<u8>().is_ok())
    };
    let (name, ty) = match name.rsplit_once('.') {
        Some((operation, ty)) if is_type(ty) => (operation, Some(ty)),
        _ => (name, None),
    };
    program.to_string().lines().any(|line| {
        // Branch weights are written as `i32`, but are no values.
        let line = line.split_once(", !prof").map_or(line, |(terminator, _)| terminator);
        let words = || line.split([' ', ',', '(', ')', '<', '>', '[', ']', '{', '}']);
        // An intrinsic is written as a call, and its fixed operands are none of the program's.
        if (line.contains("@llvm.") || line.contains(" asm ")) && (name == "call" || is_type(name))
        {
            return false;
        }
        // Nor is the type of a shuffle's mask, or of the number in a constant address.
        if ["shufflevector", "(i8, ptr @", "inttoptr ("].iter().any(|it| line.contains(it))
            && name == "i32"
        {
            return false;
        }
        // Nor are the operator of an `atomicrmw`, and the type that gives an attribute its size.
        let has_size = line.contains("byval(") || line.contains("sret(");
        if (line.contains("atomicrmw") && !is_type(name)) || (has_size && name == "i8") {
            return false;
        }
        let after = line.split_once(&format!("@llvm.{name}")).map(|(_, after)| after);
        let is_intrinsic = after.is_some_and(|after| {
            !after.starts_with(".sat") && !after.starts_with(char::is_alphabetic)
        });
        (words().any(|word| word == name) || is_intrinsic)
            && ty.is_none_or(|ty| words().find(|word| is_type(word)) == Some(ty))
    })
}

fn size(programs: &[Program]) -> usize {
    programs.iter().map(|program| program.module.instruction_count()).sum()
}

fn programs(features: Features, count: u64) -> Vec<Program> {
    (0..count).map(|index| seeded_program(3, index, features)).collect()
}

#[test]
fn any_one_construct_can_be_left_out_of_programs_that_stay_large() {
    // These are large, and cannot do without `i1`, `add` or `phi`.
    const LARGE: &str = "array-loops,large-functions";
    let usual = size(&programs(without(LARGE), 60));
    for name in Construct::all().map(|construct| construct.to_string()) {
        let plain = programs(without(&format!("{name},{LARGE}")), 60);
        for program in plain.iter().chain(&programs(without(&name), 20)) {
            verify(&program.module).unwrap();
            assert!(!mentions(program, &name), "{name} in {program}");
        }
        assert!(2 * size(&plain) > usual, "{name}: {} of {usual}", size(&plain));
    }
}

const SMALL_BACK_END: &str = "fneg,add.i1,sub.i1,mul.i1,icmp.i1,load.i1,store.i1,double,ctpop";

#[test]
fn a_small_back_end_gets_programs_as_large_and_as_defined_as_usual() {
    let (usual, fitted) = (programs(Features::ALL, 1500), programs(without(SMALL_BACK_END), 1500));
    for name in SMALL_BACK_END.split(',') {
        assert!(usual.iter().any(|program| mentions(program, name)), "{name}");
        assert!(!fitted.iter().any(|program| mentions(program, name)), "{name}");
    }
    let count =
        |programs: &[Program], name| programs.iter().filter(|it| mentions(it, name)).count();
    for kept in ["add.i32", "xor.i1", "icmp.i8", "float", "load"] {
        assert!(10 * count(&fitted, kept) > 9 * count(&usual, kept), "{kept}");
    }
    let cases = |programs: &[Program]| -> usize {
        programs[..200].iter().map(|it| InputSearch::new(1).run(it).cases.len()).sum()
    };
    assert!(10 * size(&fitted) > 9 * size(&usual) && 10 * cases(&fitted) > 9 * cases(&usual));
}

#[test]
fn every_generated_operation_has_a_name() {
    for program in programs(Features::ALL, 500) {
        for (_, op) in program.module.functions.values().flat_map(|it| it.all_ops()) {
            op.name().parse::<Construct>().unwrap();
        }
    }
}

#[test]
fn a_rewritten_function_computes_the_same() {
    let plain = programs(Features::NONE.with(Feature::Division).with(Feature::Floats), 300);
    for names in [
        "add.i1,icmp.i1,icmp.i8,sdiv.i8,udiv.i8,srem.i16,ashr.i8,lshr.i16,select.i8,fneg",
        "add,and,zext",
        "sub,or,trunc.i1",
        "xor,sext",
        "zext.i1,sext.i1",
    ] {
        let mut compared = 0;
        for program in plain.iter().filter(|program| !without(names).allow(program)) {
            let Some(corpus) = Corpus::new([program.clone()], without(names)) else { continue };
            let mut interpreter = Interpreter::new(&corpus.programs()[0]);
            for case in InputSearch::new(1).run(program).cases {
                let result = interpreter.run(&case.input).unwrap().result;
                if let (Some(old), Some(new)) =
                    (case.expected.result[0].as_exact(), result[0].as_exact())
                {
                    assert_eq!(old, new, "{names}: {program}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 2000, "{names}: {compared}");
    }
}

#[test]
fn mutants_and_boolean_expressions_keep_to_the_exclusions() {
    let names = "xor.i1,sub,trunc.i64,fcmp,i8";
    let corpus = Corpus::new(programs(Features::ALL, 200), without(names)).unwrap();
    let all = Exhaustive::new(2, without(names)).unwrap();
    assert_eq!(all.count(), 33 * 5 * 9);
    let mutants = (0..500).map(|index| corpus.mutant(1, index));
    for program in mutants.chain((0..all.count()).map(|index| all.program(index).0)) {
        verify(&program.module).unwrap();
        assert!(!names.split(',').any(|name| mentions(&program, name)), "{program}");
    }
    assert!(Exhaustive::new(2, without("and,or,xor")).is_none());
}

#[test]
fn with_everything_excluded_a_program_is_empty() {
    let nothing = Construct::all().map(Part::Construct).fold(Features::ALL, Features::without);
    for program in programs(nothing, 5) {
        verify(&program.module).unwrap();
        assert_eq!(program.module.instruction_count(), 0);
    }
}

#[test]
fn a_member_of_a_feature_can_be_switched_on_alone() {
    let programs = programs(Features::only(&parts("double,udiv,smin")).unwrap(), 500);
    let has = |name| programs.iter().any(|program| mentions(program, name));
    assert_eq!(["double", "udiv", "smin", "add"].map(has), [true; 4]);
    assert_eq!(["float", "sdiv", "smax", "i64"].map(has), [false; 4]);
    assert_eq!(Features::only(&parts("double,floats")), Features::only(&parts("floats")));
    assert!(Features::only(&parts("fneg")).is_err());
}

#[test]
fn a_mistyped_name_is_refused_with_the_nearest() {
    for (name, message) in [
        ("fnge", "did you mean `fneg`?"),
        ("vector", "did you mean `vectors`?"),
        ("lod.i1", "did you mean `load.i1`?"),
        ("add.i7", "The types are i1, i8,"),
        ("", "The features are floats,"),
        ("fadd.i32", "does not work on that type"),
    ] {
        let error = name.parse::<Part>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(parts("llvm.fabs.f32,switch"), parts("fabs.float,switches"));
}
