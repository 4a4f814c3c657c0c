//! Arguments and results are where llc has them, for random signatures on every target.

use std::fmt::Write as _;

use foldcheck_arch::Extension;
use foldcheck_emu::{BUFFER_BASE, Function, Input, Reply, Signature, Type};

use crate::support::*;

/// The spelling in IR, the attribute, the type and its width. The vectors come last.
const TYPES: [(&str, &str, Type, u32); 11] = [
    ("i8", "", Type::int(8, Extension::None), 8),
    ("i8", "zeroext", Type::int(8, Extension::Zero), 8),
    ("i16", "signext", Type::int(16, Extension::Sign), 16),
    ("i32", "", Type::I32, 32),
    ("i40", "signext", Type::int(40, Extension::Sign), 40),
    ("i64", "", Type::I64, 64),
    ("float", "", Type::Float, 32),
    ("float", "", Type::Float, 32),
    ("double", "", Type::Double, 64),
    ("<4 x i16>", "", Type::Vector64, 64),
    ("<4 x i32>", "", Type::Vector128, 128),
];

/// A function that stores its arguments to buffer 0, then calls `g` with them in reverse order.
/// Comparing with memory catches a mistake that the caller and the callee would share.
struct Case {
    function: Function,
    source: String,
    /// Of each argument, then of the result.
    widths: Vec<u32>,
}

fn case(index: usize, random: &mut Random, has_neon: bool) -> Case {
    let choices = if has_neon { TYPES.len() } else { TYPES.len() - 2 };
    let types: Vec<_> = (0..2 + random.below(20)).map(|_| TYPES[random.below(choices)]).collect();
    let ((result, attribute, result_type, _), parameters) = types.split_last().unwrap();
    let variadic = index % 4 == 3;

    let list: Vec<_> =
        parameters.iter().enumerate().map(|(i, t)| format!("{} {} %a{i}", t.0, t.1)).collect();
    let reversed = Vec::from_iter(list.iter().rev().cloned()).join(", ");
    let store = |ty: &str, value: &str, slot: usize| {
        let address = BUFFER_BASE as usize + 16 * slot;
        format!("store {ty} {value}, {ty}* inttoptr (i32 {address} to {ty}*), align 8")
    };
    let (list, dots) = (list.join(", "), if variadic { ", ..." } else { "" });
    let mut source = format!("declare {attribute} {result} @g{index}({reversed})\n");
    writeln!(source, "define {attribute} {result} @f{index}({list}{dots}) {{").unwrap();
    for (i, parameter) in parameters.iter().enumerate() {
        writeln!(source, "{}", store(parameter.0, &format!("%a{i}"), i)).unwrap();
    }
    writeln!(source, "%r = call {attribute} {result} @g{index}({reversed})").unwrap();
    writeln!(source, "{}\nret {result} %r }}", store(result, "%r", parameters.len())).unwrap();

    let forward =
        Signature::new(Vec::from_iter(parameters.iter().map(|t| t.2)), Some(*result_type));
    let mut backward = forward.clone();
    backward.parameters.reverse();
    let mut function =
        Function::new(format!("f{index}"), Signature { is_base_standard: variadic, ..forward });
    function.callees.push(callee(&format!("g{index}"), backward));
    Case { function, source, widths: types.iter().map(|t| t.3).collect() }
}

#[test]
fn random_signatures_agree_with_llc() {
    let mut random = Random(1);
    for (platform, level) in ALL.into_iter().flat_map(|p| [(p, "-O0"), (p, "-O2")]) {
        let has_neon = platform.triple.contains("linux");
        let cases: Vec<_> = (0..60).map(|index| case(index, &mut random, has_neon)).collect();
        let source: String = cases.iter().map(|case| case.source.as_str()).collect();
        let mut machine = platform.load(&platform.compile(&[level], &source));

        for Case { function, source, widths } in cases {
            let truncate = |values: Vec<u128>| -> Vec<u128> {
                values
                    .iter()
                    .zip(&widths)
                    .map(|(v, width)| v & u128::MAX >> (128 - width))
                    .collect()
            };
            let mut value = || u128::from(random.next()) << 64 | u128::from(random.next());
            let values = truncate(widths.iter().map(|_| value()).collect());
            let (&result, arguments) = values.split_last().unwrap();
            let input = Input {
                buffers: vec![vec![0; 16 * values.len()].into()],
                replies: vec![Reply { result, ..Reply::default() }],
                seed: random.next(),
                ..Input::new(arguments)
            };

            let outcomes = run(&mut machine, &function, &[input]);
            let outcome = outcomes.get(0).unwrap();
            let context = format!("{platform:?} {level}\n{source}");
            let returned =
                outcome.result().unwrap_or_else(|failure| panic!("{failure}: {context}"));
            let buffer = returned.memory.buffers().next().unwrap();
            let (slots, _) = buffer.as_chunks();
            let stored = slots.iter().map(|slot| u128::from_le_bytes(*slot));
            assert_eq!(truncate(stored.collect()), values, "{context}");
            let passed = outcome.calls().next().unwrap().arguments.iter().rev().copied();
            assert_eq!(truncate(passed.chain([returned.bits]).collect()), values, "{context}");
        }
    }
}
