//! Runtime helpers give what hardware gives, in the registers where llc expects it.

use std::collections::BTreeSet;

use std::fmt::Write as _;

use foldcheck_emu::{
    BUFFER_BASE, Culprit, Failure, Function, Input, Region, Signature, TrapKind, Type,
    buffer_address,
};

use crate::support::*;

fn single(value: f32) -> u128 {
    value.to_bits().into()
}

fn double(value: f64) -> u128 {
    value.to_bits().into()
}

fn samples(ty: &str) -> (Type, Vec<u128>) {
    let floats = [0.0, -0.0, 0.1, -2.5, 3.5, 1e-40, 3e9, 1e18, f64::INFINITY, f64::NAN];
    let integers = [1, 7, 31, 33, -1, -7, 0x7fff_ffff, 0x1234_5678_9abc_def1, i64::MIN + 1];
    match ty {
        "float" => (Type::Float, floats.map(|x| single(x as f32)).into()),
        "double" => (Type::Double, floats.map(double).into()),
        "i32" => (Type::I32, integers.map(|x| u128::from(x as u32)).into()),
        _ => (Type::I64, integers.map(|x| u128::from(x as u64)).into()),
    }
}

/// Code from `%a` and `%b` to `%r`, with its argument and result types, that ARMv8 does without a
/// helper and smaller processors do with one.
fn operations() -> Vec<(&'static str, &'static str, String)> {
    let mut all = Vec::new();
    for op in ["sdiv", "udiv", "srem", "urem"] {
        all.push(("i32", "i32", format!("%r = {op} i32 %a, %b")));
    }
    all.push(("i64", "i64", "%r = mul i64 %a, %b".into()));
    for op in ["shl", "lshr", "ashr"] {
        all.push(("i64", "i64", format!("%n = and i64 %b, 63\n %r = {op} i64 %a, %n")));
    }
    all.push(("i32", "i32", "%r = call i32 @llvm.ctlz.i32(i32 %a, i1 0)".into()));
    all.push(("float", "double", "%r = fpext float %a to double".into()));
    all.push(("double", "float", "%r = fptrunc double %a to float".into()));
    for (ty, suffix) in [("float", "f32"), ("double", "f64")] {
        for op in ["fadd", "fsub", "fmul", "fdiv"] {
            all.push((ty, ty, format!("%r = {op} {ty} %a, %b")));
        }
        for op in ["oeq", "one", "olt", "ole", "ogt", "oge", "uno", "une", "ult", "uge"] {
            all.push((ty, "i32", format!("%c = fcmp {op} {ty} %a, %b\n %r = zext i1 %c to i32")));
        }
        for (to, from) in [("fptosi", "sitofp"), ("fptoui", "uitofp")] {
            all.push((ty, "i32", format!("%r = call i32 @llvm.{to}.sat.i32.{suffix}({ty} %a)")));
            all.push(("i32", ty, format!("%r = {from} i32 %a to {ty}")));
        }
        for name in ["sqrt", "floor", "ceil", "trunc", "round", "rint"] {
            all.push((ty, ty, format!("%r = call {ty} @llvm.{name}.{suffix}({ty} %a)")));
        }
        all.push((ty, ty, format!("%r = call {ty} @llvm.fma.{suffix}({ty} %a, {ty} %b, {ty} %a)")));
        for name in ["minnum", "maxnum"] {
            // Adding 0 hides the sign of a zero, which is unspecified.
            let call = format!("%m = call {ty} @llvm.{name}.{suffix}({ty} %a, {ty} %b)");
            all.push((ty, ty, format!("{call}\n %r = fadd {ty} %m, 0.0")));
        }
    }
    all
}

#[test]
fn helpers_agree_with_armv8_hardware() {
    let operations = operations();
    let mut source = String::new();
    for (index, (from, to, body)) in operations.iter().enumerate() {
        writeln!(source, "define {to} @f{index}({from} %a, {from} %b) {{ {body}\n ret {to} %r }}")
            .unwrap();
        if let Some((_, call)) = body.lines().next().unwrap().split_once("call ") {
            let call = call.replace(" %a", "").replace(" %b", "").replace("i1 0", "i1");
            writeln!(source, "declare {call}").unwrap();
        }
    }
    let mut hardware = V8.load(&V8.compile(&[], &source));

    // The last two make llc use libgcc's names, under hard and under soft float.
    let builds = ALL.map(|platform| (platform, platform)).into_iter().chain([
        (M4.with_triple("thumbv7em-none-unknown-elf"), M4),
        (V5.with_triple("armv5te-none-unknown-elf"), V5),
    ]);
    for (build, platform) in builds {
        let abi =
            if platform.triple.ends_with("hf") { "-float-abi=hard" } else { "-float-abi=soft" };
        let object = build.compile(&[abi], &source);
        let uses_libgcc_names = object.windows(8).any(|name| name == b"__adddf3");
        assert_eq!(uses_libgcc_names, build.triple != platform.triple);
        let mut machine = platform.load(&object);

        for (index, (from, to, body)) in operations.iter().enumerate() {
            let (ty, values) = samples(from);
            let f =
                Function::new(format!("f{index}"), Signature::new([ty; 2], Some(samples(to).0)));
            let pairs =
                values.iter().flat_map(|&a| values.iter().map(move |&b| Input::new([a, b])));
            let inputs: Vec<_> = pairs.collect();
            let [expected, actual] = [&mut hardware, &mut machine].map(|machine| {
                let values = results(machine, &f, &inputs).into_iter().map(Result::unwrap);
                Vec::from_iter(values.map(|bits| match *to {
                    "float" if f32::from_bits(bits as u32).is_nan() => None,
                    "double" if f64::from_bits(bits as u64).is_nan() => None,
                    _ => Some(bits),
                }))
            });
            assert_eq!(actual, expected, "{build:?}: {body}");
        }
    }
}

#[test]
fn helpers_without_an_instruction_give_known_answers() {
    let (int, long, float, wide) = (Type::I32, Type::I64, Type::Float, Type::Double);
    let minus = |n: u64| u128::from(n.wrapping_neg());
    /// The helper, its arguments, and the type and value of its result.
    type Case<'a> = (&'a str, &'a [(Type, u128)], Type, u128);
    let cases: &[Case] = &[
        ("__aeabi_idivmod", &[(int, 1 << 31), (int, 1)], long, 1 << 31),
        (
            "__aeabi_ldivmod",
            &[(long, minus(7)), (long, 2)],
            Type::Vector128,
            minus(1) << 64 | minus(3),
        ),
        (
            "__aeabi_uldivmod",
            &[(long, minus(1)), (long, 1 << 63)],
            Type::Vector128,
            minus(1) >> 1 << 64 | 1,
        ),
        ("__divdi3", &[(long, minus(7)), (long, 2)], long, minus(3)),
        ("__moddi3", &[(long, minus(7)), (long, 2)], long, minus(1)),
        ("__udivdi3", &[(long, minus(1)), (long, 1 << 62)], long, 3),
        ("__umoddi3", &[(long, minus(1)), (long, 4)], long, 3),
        ("__udivmoddi4", &[(long, 9), (long, 4), (int, 0)], long, 2),
        ("__aeabi_llsl", &[(long, 1), (int, 63)], long, 1 << 63),
        ("__aeabi_lcmp", &[(long, minus(1)), (long, minus(1))], int, 0),
        ("__cmpdi2", &[(long, minus(1)), (long, 1)], int, 0),
        ("__ucmpdi2", &[(long, minus(1)), (long, 1)], int, 2),
        ("__clzdi2", &[(long, 1 << 33)], int, 30),
        ("__ctzdi2", &[(long, 1 << 33)], int, 33),
        ("__ffssi2", &[(int, 0)], int, 0),
        ("__ffsdi2", &[(long, 1 << 63)], int, 64),
        ("__popcountdi2", &[(long, minus(2))], int, 63),
        ("__paritysi2", &[(int, 7)], int, 1),
        ("__bswapdi2", &[(long, 0x12)], long, 0x12 << 56),
        ("__aeabi_f2lz", &[(float, single(-3.9))], long, minus(3)),
        ("__aeabi_f2ulz", &[(float, single(2f32.powi(63)))], long, 1 << 63),
        ("__aeabi_d2lz", &[(wide, double(-3.9))], long, minus(3)),
        ("__aeabi_d2ulz", &[(wide, double(2f64.powi(63)))], long, 1 << 63),
        // Rounding to a double first would lose the lowest bit, and then round down.
        ("__aeabi_l2f", &[(long, (1 << 60) + (1 << 36) + 1)], float, single(2f32.powi(60)) + 1),
        ("__aeabi_ul2f", &[(long, minus(1))], float, single(2f32.powi(64))),
        ("__aeabi_l2d", &[(long, minus(1))], wide, double(-1.0)),
        ("__aeabi_ul2d", &[(long, minus(1))], wide, double(2f64.powi(64))),
        ("__aeabi_drsub", &[(wide, double(1.0)), (wide, double(3.0))], wide, double(2.0)),
        ("fmodf", &[(float, single(-7.5)), (float, single(2.0))], float, single(-1.5)),
        ("fmod", &[(wide, double(-4.0)), (wide, double(2.0))], wide, double(-0.0)),
    ];
    let source: String =
        cases.iter().map(|(name, ..)| format!("fn call{name}; b {name}\n")).collect();
    let mut machine = V5.load_assembly(&source);
    for &(name, arguments, returns, expected) in cases {
        let (types, values): (Vec<_>, Vec<_>) = arguments.iter().copied().unzip();
        let f = Function::new(format!("call{name}"), Signature::new(types, Some(returns)));
        assert_eq!(result(&mut machine, &f, Input::new(values)), Ok(expected), "{name}");
    }
}

#[test]
fn a_result_that_is_left_open_varies_and_keeps_what_is_promised() {
    let [a, b] = [0, 1].map(|index| u128::from(buffer_address(index)));
    let (least, minus_one) = (1 << 31, u32::MAX.into());
    // The helper, its argument words, and the sign of its result if that is promised.
    let cases: [(&str, &[u128], Option<i32>); 11] = [
        ("__clzsi2", &[0], None),
        ("__ctzdi2", &[0, 0], None),
        ("__aeabi_llsr", &[1, 1, 64], None),
        ("__aeabi_idiv", &[least, minus_one], None),
        ("__aeabi_f2iz", &[single(2f32.powi(31))], None),
        ("__aeabi_f2uiz", &[single(-1.0)], None),
        ("__aeabi_f2lz", &[single(f32::NAN)], None),
        ("__aeabi_lcmp", &[minus_one, minus_one, 1, 0], Some(-1)),
        ("__aeabi_ulcmp", &[minus_one, minus_one, 1, 0], Some(1)),
        ("__ltsf2", &[single(1.0), single(2.0)], Some(-1)),
        ("memcmp", &[b, a, 2], Some(1)),
    ];
    let source: String =
        cases.iter().map(|(name, ..)| format!("fn call{name}; b {name}\n")).collect();
    let mut machine = V5.load_assembly(&source);
    for (name, arguments, sign) in cases {
        let input = Input { buffers: vec![b"ab".into(), b"ac".into()], ..Input::new(arguments) };
        let f = Function::new(format!("call{name}"), words(arguments.len()));
        let results = results(&mut machine, &f, &reseeded(&input, 8)).into_iter();
        let results = BTreeSet::from_iter(results.map(|result| result.unwrap() as i32));
        assert_eq!(results.len(), 8, "{name}");
        assert!(sign.is_none_or(|sign| results.iter().all(|it| it.signum() == sign)), "{name}");
    }
}

#[test]
fn helpers_that_use_memory_are_checked_like_the_function() {
    let [a, b] = [0, 1].map(|index| u128::from(buffer_address(index)));
    /// The helper, its arguments, its result, and buffer 0 afterwards.
    type Case<'a> = (&'a str, &'a [u128], Option<u128>, &'a [u8; 4]);
    let cases: &[Case] = &[
        ("memcpy", &[a + 1, b, 2], Some(a + 1), b"aab\0"),
        ("memmove", &[a + 1, a, 3], Some(a + 1), b"aabc"),
        ("__aeabi_memcpy4", &[a, b, 4], None, b"abde"),
        ("__aeabi_memmove", &[0, 0, 0], None, b"abc\0"),
        ("memset", &[a, 0x178, 2], Some(a), b"xxc\0"),
        ("__aeabi_memset", &[a, 2, 0x178], None, b"xxc\0"),
        ("__aeabi_memclr", &[a, 1], None, b"\0bc\0"),
        ("bcmp", &[a, b, 2], Some(0), b"abc\0"),
        ("memchr", &[a, 0x63, 4], Some(a + 2), b"abc\0"),
        ("strlen", &[a], Some(3), b"abc\0"),
        ("__mulosi4", &[1 << 30, 2, a], Some(1 << 31), b"\x01\0\0\0"),
        ("__mulodi4", &[1 << 30, 0, 2, 0, a], Some(1 << 31), b"\0\0\0\0"),
        ("__udivmodsi4", &[9, 7, a], Some(1), b"\x02\0\0\0"),
    ];
    let source: String =
        cases.iter().map(|(name, ..)| format!("fn call{name}; b {name}\n")).collect();
    let mut machine = ARM.load_assembly(&source);
    let input = |arguments: &[u128]| Input {
        buffers: vec![b"abc\0".into(), b"abde".into()],
        ..Input::new(arguments)
    };
    for &(name, arguments, expected, bytes) in cases {
        let f = Function::new(format!("call{name}"), words(arguments.len()));
        let outcomes = run(&mut machine, &f, &[input(arguments)]);
        let returned = outcomes.get(0).unwrap().result().unwrap();
        assert_eq!(*returned.memory.buffers().next().unwrap(), *bytes, "{name}");
        assert!(expected.is_none_or(|expected| returned.bits == expected), "{name}");
    }

    let memcpy = Function::new("callmemcpy", words(3));
    let place = Region::NearBuffer { index: 0, offset: 4 };
    let overrun = Failure::StrayStore {
        address: BUFFER_BASE + 4,
        place,
        by: Culprit::Helper("memcpy".into(), site("callmemcpy", 0)),
    };
    assert_eq!(result(&mut machine, &memcpy, input(&[a, b, 8])), Err(overrun));
    for arguments in [[a, 0, 1], [a, b, u32::MAX.into()], [a, u32::MAX.into(), 2]] {
        let result = result(&mut machine, &memcpy, input(&arguments));
        assert!(matches!(result, Err(Failure::UnmappedLoad { .. })));
    }
}

#[test]
fn division_by_zero_and_a_smashed_stack_are_traps() {
    let source = "
        define i64 @divide(i64 %a, i64 %b) { %r = udiv i64 %a, %b  ret i64 %r }
        define i32 @poke(i32 %index) sspreq {
          %array = alloca [8 x i8]
          %p = getelementptr [8 x i8], [8 x i8]* %array, i32 0, i32 %index
          store volatile i8 1, i8* %p
          ret i32 0
        }";
    for platform in ALL {
        let mut machine = platform.load(&platform.compile(&[], source));
        let kind = |result| match result {
            Err(Failure::Trap { kind, pc, .. }) => (kind, pc.symbol),
            other => panic!("{platform:?}: {other:?}"),
        };
        let by_zero = call(&mut machine, "divide", &[1, 0, 0, 0]);
        assert_eq!(kind(by_zero), (TrapKind::DivisionByZero, "divide".into()));
        assert_eq!(call(&mut machine, "poke", &[7]), Ok(0));
        assert_eq!(kind(call(&mut machine, "poke", &[8])), (TrapKind::Abort, "poke".into()));
    }
}
