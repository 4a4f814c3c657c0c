//! Runs the files of `tests/semantics`. A line `; @f ARGS -> RESULT` calls a function; the result is
//! its lanes in hex with `?` for a digit that is not wholly specified, `poison`, `nan`, or why the
//! input is dropped.

use std::path::Path;

use foldcheck_ir::{Dialect, Dropped, Input, Interpreter, Lane, Module, Scalar, parse};

fn show(lane: Lane, scalar: Scalar) -> String {
    let digit = |index: u32| {
        let unknown =
            (scalar.width().mask() & !lane.known_mask(scalar.width())) >> (4 * index) & 15;
        if unknown == 0 {
            format!("{:x}", lane.known_bits() >> (4 * index) & 15)
        } else {
            "?".into()
        }
    };
    match lane.as_exact() {
        Some(bits) => format!("{bits:x}"),
        None if lane.is_poison() => "poison".into(),
        None if lane.is_any_nan() => "nan".into(),
        None => (0..scalar.width().bits().div_ceil(4)).rev().map(digit).collect(),
    }
}

fn evaluate(module: &Module, call: &str) -> String {
    let mut words = call.split_whitespace();
    let entry = words.next().and_then(|name| module.function_named(name)).expect("a function");
    let (program, _) = module.extract(entry);
    let mut input = Input::new(words.map(|word| u128::from_str_radix(word, 16).expect("hex")));
    input.buffers = vec![(0..16).collect(); 2];
    match Interpreter::new(&program).run(&input) {
        Ok(behaviour) => {
            let lanes =
                behaviour.result.iter().zip(program.function().signature().result.ty.lanes());
            lanes.map(|(lane, scalar)| show(*lane, scalar)).collect::<Vec<_>>().join(" ")
        }
        Err(Dropped::Undefined(_)) => "undefined".into(),
        Err(other) => format!("{other:?}").to_lowercase(),
    }
}

#[test]
fn every_call_gives_its_expected_result_also_after_printing() {
    let mut calls = 0;
    for entry in Path::new("tests/semantics").read_dir().unwrap() {
        let source = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let parsed = parse(&source)
            .unwrap_or_else(|error| panic!("{error}: {}", &source[error.span.start..]));
        assert_eq!(parsed.skipped, []);
        let reread = |dialect| parse(&parsed.module.display(dialect).to_string()).unwrap().module;
        assert_eq!(reread(Dialect::LATEST).to_string(), parsed.module.to_string());
        assert_eq!(reread(Dialect::TYPED).functions.len(), parsed.module.functions.len());
        for (call, expected) in
            source.lines().filter_map(|line| line.strip_prefix("; @")?.split_once(" -> "))
        {
            assert_eq!(evaluate(&parsed.module, call), expected, "@{call}");
            calls += 1;
        }
    }
    assert!(calls > 80, "only {calls} calls were read");
}

#[test]
fn a_declared_callee_sees_and_changes_what_it_can_reach() {
    let source = "declare i32 @ext(ptr, i8 zeroext)
        define i32 @f() {
          %slot = alloca i32
          store i32 7, ptr %slot
          call i32 @ext(ptr %slot, i8 3)
          %after = load i32, ptr %slot
          ret i32 %after
        }";
    let module = parse(source).unwrap().module;
    let (program, _) = module.extract(module.function_named("f").unwrap());
    let behaviour = Interpreter::new(&program).run(&Input::default()).unwrap();
    let [call] = &behaviour.calls[..] else { panic!("{:?}", behaviour.calls) };
    assert_eq!(call.args[1].as_exact(), Some(3));
    assert!(call.pointees[0].1.bytes_from(0).map(|byte| byte.bits).eq([7, 0, 0, 0]));
    let written = u32::from_le_bytes(call.writes[0].1[..].try_into().unwrap());
    assert_eq!(behaviour.result[0].as_exact(), Some(written.into()));
}
