//! Builds a program again, statement by statement, until it has nothing that is excluded or that
//! its language lacks.
//!
//! Each statement has a record of bytes to itself. So only the records at fault change, and the
//! program keeps its size.

use arbitrary::Unstructured;
use foldcheck_ir::{Function, Module, Program, Rng, Signature, Terminator, Type};

use crate::builder::Builder;
use crate::choices::{Choices, RECORD_BYTES};
use crate::{Config, for_c, tuning};

const STYLE_DRAWS: usize = 8;
const STATEMENT_DRAWS: usize = 8;

/// The program of these bytes, or one like it that keeps to the exclusions.
pub(crate) fn program(bytes: &[u8], config: &Config) -> Program {
    let is_fit = |program: &mut Program| {
        config.features.exclusions.remove_from(program)
            && (!config.features.is_for_c || for_c::adapt(program, config))
    };
    let build =
        |bytes: &[u8]| Builder::new(Choices::new(&mut Unstructured::new(bytes)), config).program();
    let untuned = |bytes: &[u8]| {
        let mut program = build(bytes).0;
        is_fit(&mut program).then_some(program)
    };
    let tuned = |bytes: &[u8]| {
        let (mut program, tunables) = build(bytes);
        tuning::tune(&mut program, &tunables, config);
        is_fit(&mut program).then_some(program)
    };
    let redrawn = || {
        let bytes = redraw(bytes, config, |bytes| untuned(bytes).is_some());
        tuned(&bytes).or_else(|| untuned(&bytes))
    };
    tuned(bytes).or_else(redrawn).unwrap_or_else(empty)
}

/// The longest fit bytes that it finds. It stops at the first that have most of the statements.
fn redraw(bytes: &[u8], config: &Config, is_fit: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let records = bytes.chunks_exact(RECORD_BYTES).take(1 + config.max_statements as usize);
    let mut records = Vec::from_iter(records.map(<[u8]>::to_vec));
    records.resize(records.len().max(2), vec![0; RECORD_BYTES]);
    let mut best = Vec::new();
    for mut kept in draws(&records[0]).take(STYLE_DRAWS) {
        for record in &records[1..] {
            let longer = draws(record).map(|record| [&kept[..], &record].concat());
            kept = longer.take(STATEMENT_DRAWS).find(|bytes| is_fit(bytes)).unwrap_or(kept);
        }
        if kept.len() > best.len().max(RECORD_BYTES) {
            best = kept;
        }
        if 4 * best.len() > 3 * RECORD_BYTES * records.len() {
            break;
        }
    }
    best
}

/// A record, then others that depend only on it.
fn draws(record: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
    let seed = record.iter().fold(0, |seed, &byte| Rng::stream(seed, byte.into()).bits());
    let mut rng = Rng::new(seed);
    std::iter::successors(Some(record.to_vec()), move |_| {
        let mut record = vec![0; RECORD_BYTES];
        rng.fill(&mut record);
        Some(record)
    })
}

/// A program that does nothing. It is what is left when nearly everything is excluded.
pub(crate) fn empty() -> Program {
    let mut function = Function::new("f", Signature::new([], Type::Void.into()));
    let block = function.add_block();
    *function.terminator_mut(block) = Terminator::Return(None);
    let mut module = Module::default();
    let entry = module.functions.push(function);
    Program::new(module, entry)
}
