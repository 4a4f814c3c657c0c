//! Bad objects, descriptions and inputs are typed errors, never panics.

use foldcheck_arch::{ByteOrder, Cpu, Extension, FloatAbi};
use foldcheck_emu::{
    Error, Function, Input, MAX_BUFFER_SIZE, MAX_BUFFERS, Machine, Object, Outcomes, Peek, Place,
    Reply, Signature, Target, Type, Write, disassemble, function_symbols,
};

use crate::support::*;

const SOURCE: &str = "
    @count = global i32 1
    declare i32 @g(i32)
    define i32 @f(i32 %a) {
      %old = load i32, i32* @count
      %new = sdiv i32 %a, %old
      store i32 %new, i32* @count
      %r = call i32 @g(i32 %new)
      ret i32 %r
    }";

fn described() -> (Function, Input<'static>) {
    let mut f = Function::new("f", words(1));
    f.globals = vec![global("count", 4)];
    f.callees = vec![callee("g", words(1))];
    (f, Input { replies: vec![Reply { result: 9, ..Reply::default() }], ..Input::new([5]) })
}

#[test]
fn foreign_objects_are_refused_and_unload_the_previous_one() {
    let good = ARM.compile(&[], SOURCE);
    let mut executable = good.clone();
    executable[16] = 2;
    let foreign = |triple| tool("llvm-mc-14", &["-triple", triple], "nop");
    let soft = Error::WrongFloatAbi { object: FloatAbi::Soft, target: FloatAbi::Hard };
    let mut machine = ARM.load(&good);
    for (object, error) in [
        (Vec::new(), Error::NotElf),
        (SOURCE.into(), Error::NotElf),
        (foreign("aarch64-linux"), Error::WrongMachine),
        (foreign("i386-linux"), Error::WrongMachine),
        (foreign("armeb-linux"), Error::WrongByteOrder(ByteOrder::Big)),
        (executable, Error::NotRelocatable),
        (V5.compile(&[], SOURCE), soft),
    ] {
        machine.load(&good).unwrap();
        assert_eq!(machine.load(&object), Err(error));
        let (f, input) = described();
        assert_eq!(machine.run(&f, &[input], &mut Outcomes::default()), Err(Error::NothingLoaded));
    }
    let huge = machine.load(&ARM.assemble(".bss; .space 1000000000"));
    assert!(matches!(huge, Err(Error::TooLarge { .. })));

    let hard = Error::WrongFloatAbi { object: FloatAbi::Hard, target: FloatAbi::Soft };
    assert_eq!(Machine::new(Target::ARMV5TE).unwrap().load(&good), Err(hard));
    let impossible = Machine::new(Target::THUMBV7EM.with_cpu(Cpu::CORTEX_M0));
    assert_eq!(impossible.err(), Some(Error::NoFpu("cortex-m0".into())));
    let mut big = Machine::new(Target { byte_order: ByteOrder::Big, ..Target::ARMV7A }).unwrap();
    assert_eq!(big.load(&good), Err(Error::WrongByteOrder(ByteOrder::Little)));
}

#[test]
fn every_truncation_is_refused() {
    let object = ARM.compile(&[], SOURCE);
    let mut machine = ARM.load(&object);
    for length in 0..object.len() {
        assert!(machine.load(&object[..length]).is_err(), "{length}");
    }
}

#[test]
fn mutated_objects_neither_panic_nor_spoil_the_machine() {
    let mut random = Random(1);
    let (f, input) = described();
    let inputs = [input];
    for platform in [ARM, M4, M0] {
        let good = platform.compile(&["-relocation-model=pic"], SOURCE);
        let mut machine = platform.load(&good);
        let (mut refused, mut ran) = (0, 0);
        for _ in 0..1500 {
            let mut object = good.clone();
            for _ in 0..=random.below(4) {
                let byte = [0, 0xff, random.next() as u8, random.below(16) as u8][random.below(4)];
                object[random.below(good.len())] = byte;
            }
            for symbol in function_symbols(&object).unwrap_or_default() {
                disassemble(&object, platform.target, &symbol).ok();
            }
            let loaded = machine.load(&object);
            match loaded.and_then(|()| machine.run(&f, &inputs, &mut Outcomes::default())) {
                Ok(()) => ran += 1,
                Err(Error::Engine(problem)) => panic!("{problem}"),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 100 && ran > 100, "{refused} refused, {ran} ran");
        machine.load(&good).unwrap();
        assert_eq!(results(&mut machine, &f, &inputs), [Ok(9)]);
    }
}

#[test]
fn a_description_must_fit_the_object() {
    let mut machine = ARM.load(&ARM.compile(&[], SOURCE));
    let (good, input) = described();
    let mut outcomes = run(&mut machine, &good, &[input]);
    let mut refusal = |f| machine.run(&f, &[], &mut outcomes).unwrap_err().to_string();

    for symbol in ["g", "count", "h"] {
        let f = Function { symbol: symbol.into(), ..good.clone() };
        assert_eq!(refusal(f), format!("the object defines no function `{symbol}`"));
    }
    for (global, message) in [
        (global("count", 5), "`count` is smaller in the object"),
        (global("f", 4), "`f` is not writable in the object"),
        (global("g", 4), "`g` is not defined in the object"),
    ] {
        assert_eq!(refusal(Function { globals: vec![global], ..good.clone() }), message);
    }
    let f = Function { callees: vec![callee("f", words(1))], ..good };
    assert_eq!(refusal(f), "`f` is a declared callee, but has a definition");
    let f = Function::new("f", Signature::new([Type::int(0, Extension::Sign)], None));
    assert_eq!(refusal(f), "`f` passes an integer or a composite that the AAPCS does not have");
    assert!(outcomes.is_empty());
}

#[test]
fn an_input_must_fit_the_description() {
    let mut machine = ARM.load(&ARM.compile(&[], SOURCE));
    let (f, good) = described();
    let replying = |reply| Input { replies: vec![reply], ..good.clone() };
    let writing = |place, offset| {
        replying(Reply { writes: vec![Write { place, offset, bytes: &[0] }], ..Reply::default() })
    };
    for bad in [
        Input::new([1, 2]),
        Input { buffers: vec![Vec::new().into(); MAX_BUFFERS + 1], ..good.clone() },
        Input { buffers: vec![vec![0; MAX_BUFFER_SIZE + 1].into()], ..good.clone() },
        Input { globals: vec![Some(vec![0; 3].into())], ..good.clone() },
        replying(Reply { callee: 1, ..Reply::default() }),
        replying(Reply {
            peeks: vec![Peek { argument: 1, offset: 0, size: 1 }],
            ..Reply::default()
        }),
        writing(Place::Argument(1), 0),
        writing(Place::Object(Object::Buffer(0)), 0),
        writing(Place::Object(Object::Global(0)), 4),
        writing(Place::Object(Object::Global(0)), -1),
    ] {
        let error = machine.run(&f, &[good.clone(), bad], &mut Outcomes::default());
        assert!(matches!(error, Err(Error::InvalidInput { index: 1, .. })), "{error:?}");
    }
}
