//! Compares what a build did with what the interpreter says, in the order it happened.

use std::fmt::Display;

use foldcheck_arch::ByteOrder;
use foldcheck_emu::{self as emu, Failure, Outcome, Outcomes};
use foldcheck_ir::{Call, Case, Extension, Lane, Snapshot, Type};

use super::{Piece, PreparedTest, Verdict, failure, lane_offsets};
use crate::finding::{Float, Kind, Symptom};

/// How many bytes around a wrong one a symptom shows.
const SHOWN_BYTES: usize = 8;

pub(crate) fn judge(prepared: &PreparedTest<'_>, outcomes: &Outcomes) -> Verdict {
    if outcomes.len() != prepared.test.cases.len() {
        return Verdict::Skipped("the emulator did not run every input".to_owned());
    }
    let mut verdict = Verdict::Right;
    for (index, (case, outcome)) in prepared.test.cases.iter().zip(outcomes.iter()).enumerate() {
        match outcome.ending() {
            Err(failure @ (Failure::Unsupported(_) | Failure::NotRun)) => {
                verdict = Verdict::Unrunnable(failure.to_string())
            }
            _ => {
                if let Err(symptom) = compare(prepared, case, outcome) {
                    return Verdict::Wrong(Some(index), symptom);
                }
            }
        }
    }
    verdict
}

/// The inputs on which the build is right.
pub(super) fn right_cases(prepared: &PreparedTest<'_>, outcomes: &Outcomes) -> Vec<Case> {
    let judged = prepared.test.cases.iter().zip(outcomes.iter());
    judged
        .filter(|(case, outcome)| compare(prepared, case, *outcome).is_ok())
        .map(|(case, _)| case.clone())
        .collect()
}

type Comparison = Result<(), Box<Symptom>>;

fn differs(
    kind: Kind,
    place: impl Display,
    expected: impl Display,
    actual: impl Display,
) -> Comparison {
    Err(Box::new(Symptom::new(kind, place, expected, actual)))
}

pub(super) fn compare(
    prepared: &PreparedTest<'_>,
    case: &Case,
    outcome: Outcome<'_>,
) -> Comparison {
    let failed = |failure| Box::new(failure::symptom(failure, &prepared.source.suffix));
    let expected = &case.expected;
    for (index, (call, actual)) in expected.calls.iter().zip(outcome.calls()).enumerate() {
        compare_call(prepared, case, index + 1, call, &actual)?;
    }
    let returned = match outcome.ending() {
        Ok(_) | Err(Failure::UnexpectedCall) if outcome.calls().len() != expected.calls.len() => {
            return differs(
                Kind::WrongCalls,
                "the number of calls",
                expected.calls.len(),
                outcome.calls().len(),
            );
        }
        Ok(returned) => returned,
        Err(Failure::Exit) => return outcome.broken_rule().map_or(Ok(()), |it| Err(failed(it))),
        Err(failure) => return Err(failed(failure)),
    };
    let result = prepared.signature().result;
    if prepared.source.is_wrapped {
        let buffer = returned.memory.buffers().last().unwrap_or_default();
        let offsets = lane_offsets(prepared.signature());
        let actual = |lane: usize| {
            let bytes =
                buffer.get(offsets[case.input.args.len() + lane].clone()).unwrap_or_default();
            prepared.target.byte_order.read(bytes)
        };
        compare_lanes(Kind::WrongValue, &"the result", result.ty, &expected.result, actual)?;
    } else {
        for (piece, &bits) in prepared.emulation.entry.results.iter().zip(returned.members) {
            let place = std::fmt::from_fn(|out| match &*piece.prefix() {
                "" => write!(out, "the result ({})", result_register(prepared, result.ty)),
                prefix => write!(out, "{prefix}the result"),
            });
            compare_register(
                Kind::WrongValue,
                &place,
                (piece, prepared.target.byte_order),
                &expected.result[piece.lanes.clone()],
                bits,
            )?;
        }
    }
    compare_memory(prepared, case, &"", &expected.memory, &returned.memory)?;
    // Last, since code that takes a wrong path also touches other memory.
    outcome.result().map(drop).map_err(failed)
}

fn result_register(prepared: &PreparedTest<'_>, ty: Type) -> &'static str {
    let signature = &prepared.emulation.entry.signature;
    let in_vfp = signature
        .result
        .is_some_and(|it| it.uses_vfp(signature.variant(prepared.target.float_abi)));
    match (in_vfp, ty.total_bits()) {
        (true, ..=32) => "s0",
        (true, ..=64) => "d0",
        (true, _) => "q0",
        (false, ..=32) => "r0",
        (false, _) if prepared.target.byte_order == ByteOrder::Big => "r0:r1",
        (false, _) => "r1:r0",
    }
}

fn compare_call(
    prepared: &PreparedTest<'_>,
    case: &Case,
    number: usize,
    expected: &Call,
    actual: &emu::Call<'_>,
) -> Comparison {
    let name = |func| {
        std::fmt::from_fn(move |out| {
            write!(
                out,
                "@{}",
                prepared.source.module.functions[func]
                    .name
                    .trim_end_matches(&prepared.source.suffix)
            )
        })
    };
    let (called, ref lowered) = prepared.emulation.callees[actual.callee];
    if called != expected.callee {
        return differs(
            Kind::WrongCalls,
            format_args!("call {number}"),
            name(expected.callee),
            name(called),
        );
    }
    let call = std::fmt::from_fn(|out| write!(out, "call {number}, to {}", name(called)));
    for (piece, &bits) in lowered.arguments.iter().zip(actual.arguments) {
        let place = std::fmt::from_fn(|out| {
            write!(out, "{}argument {} of {call}", piece.prefix(), piece.index + 1)
        });
        compare_register(
            Kind::WrongCalls,
            &place,
            (piece, prepared.target.byte_order),
            &expected.args[piece.lanes.clone()],
            bits,
        )?;
    }
    for ((index, pointee), bytes) in expected.pointees.iter().zip(actual.peeks()) {
        compare_bytes(
            &format_args!("the memory behind argument {} of {call}", index + 1),
            pointee,
            0,
            &bytes,
        )?;
    }
    compare_memory(prepared, case, &format_args!(" at {call}"), &expected.memory, &actual.memory)
}

fn compare_register(
    kind: Kind,
    place: &dyn Display,
    (piece, order): (&Piece, ByteOrder),
    expected: &[Lane],
    actual: u128,
) -> Comparison {
    let (param, width) = (piece.param, piece.param.ty.width());
    compare_lanes(kind, place, param.ty, expected, |lane| actual >> piece.shift(lane, order))?;
    let extended = match param.extension {
        _ if width.bits() >= 32 || expected.iter().any(|lane| lane.is_indeterminate()) => {
            return Ok(());
        }
        Extension::Zero => (actual & width.mask()) as u32,
        Extension::Sign => width.signed(actual) as u32,
        Extension::None => return Ok(()),
    };
    if extended == actual as u32 {
        return Ok(());
    }
    differs(
        Kind::Abi,
        format_args!("the extension of {place}"),
        format_args!("{extended:#x}"),
        format_args!("{:#x}", actual as u32),
    )
}

fn compare_lanes(
    kind: Kind,
    place: &dyn Display,
    ty: Type,
    expected: &[Lane],
    actual: impl Fn(usize) -> u128,
) -> Comparison {
    let lanes = || {
        expected
            .iter()
            .zip(ty.lanes())
            .enumerate()
            .map(|(index, (lane, scalar))| (*lane, scalar.width(), actual(index)))
    };
    if lanes().all(|(lane, width, bits)| lane.admits(width, bits)) {
        return Ok(());
    }
    let (should, is): (Vec<String>, Vec<String>) = lanes()
        .map(|(lane, width, bits)| {
            let should = match lane {
                _ if lane.is_poison() => "poison".to_owned(),
                _ if lane.is_any_nan() => match [lane.known_mask(width), lane.known_bits()] {
                    [known, _] if known & width.sign_bit() == 0 => "a NaN".to_owned(),
                    [_, bits] if bits & width.sign_bit() == 0 => "a positive NaN".to_owned(),
                    _ => "a negative NaN".to_owned(),
                },
                _ => {
                    let digits = hex_digits(
                        lane.known_bits(),
                        !lane.known_mask(width) & width.mask(),
                        width.bits().div_ceil(4),
                    );
                    format!("0x{:0>1}", digits.trim_start_matches('0'))
                }
            };
            (should, format!("{:#x}", bits & width.mask()))
        })
        .unzip();
    let joined = |lanes: Vec<String>| {
        if ty.is_scalar() { lanes.concat() } else { format!("<{}>", lanes.join(", ")) }
    };
    let float = Float::of(ty.element()).filter(|_| ty.lanes().all(|lane| lane == ty.element()));
    Err(Box::new(Symptom { float, ..Symptom::new(kind, place, joined(should), joined(is)) }))
}

/// A digit that is not wholly specified is `?`.
fn hex_digits(bits: u128, unknown: u128, count: u32) -> String {
    let digit = |shift: u32| {
        char::from_digit((bits >> shift & 15) as u32, 16).filter(|_| unknown >> shift & 15 == 0)
    };
    (0..count).rev().map(|index| digit(4 * index).unwrap_or('?')).collect()
}

fn compare_memory(
    prepared: &PreparedTest<'_>,
    case: &Case,
    when: &dyn Display,
    expected: &Snapshot,
    actual: &emu::Snapshot<'_>,
) -> Comparison {
    let mut start = 0;
    let module = &prepared.source.module;
    for ((global, variable), bytes) in module.globals.iter().zip(actual.globals()) {
        if module.is_observable(variable) {
            let name: &dyn Display = if module.source.is_some() { &variable.name } else { &global };
            compare_bytes(&format_args!("@{name}{when}"), expected, start, &bytes)?;
            start += bytes.len();
        }
    }
    for (index, bytes) in actual.buffers().take(case.input.buffers.len()).enumerate() {
        compare_bytes(&format_args!("buffer {index}{when}"), expected, start, &bytes)?;
        start += bytes.len();
    }
    if start == expected.len() {
        return Ok(());
    }
    differs(Kind::WrongMemory, "the size of the compared memory", expected.len(), start)
}

fn compare_bytes(
    place: &dyn Display,
    expected: &Snapshot,
    start: usize,
    actual: &[u8],
) -> Comparison {
    let Some(offset) = expected.first_difference(start, actual) else { return Ok(()) };
    let first = offset / SHOWN_BYTES * SHOWN_BYTES;
    let shown = first..actual.len().min(first + SHOWN_BYTES);
    let specified = expected.bytes_from(start + first).take(shown.len());
    let should: Vec<String> =
        specified.map(|byte| hex_digits(byte.bits.into(), (!byte.known).into(), 2)).collect();
    let is: Vec<String> = actual[shown.clone()].iter().map(|byte| format!("{byte:02x}")).collect();
    differs(
        Kind::WrongMemory,
        format_args!("bytes {first} to {} of {place}", shown.end - 1),
        should.join(" "),
        is.join(" "),
    )
}
