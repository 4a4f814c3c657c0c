//! Which bytes of the globals a compiler may read where the program does not.
//!
//! A global is always there, so a plain load of it may be moved out of a branch that is not taken.
//! Only bytes that no plain load can reach are left to volatile accesses alone.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use crate::constant::SymbolMut;
use crate::{Constant, Global, Module, Op, Origin, Origins, Type, Value};

/// By global: whether some volatile load of the module names it.
pub(super) fn polled(module: &Module) -> SecondaryMap<Global, bool> {
    let mut polled = SecondaryMap::new();
    for function in module.functions.values().filter(|function| !function.is_declaration()) {
        let origins = Origins::new(function);
        for (_, op) in function.all_ops() {
            if let Op::Load { address, volatile: true, .. } = *op
                && let Some(Constant::Address { global, .. }) =
                    function.as_constant(origins.of(address).base)
            {
                polled[*global] = true;
            }
        }
    }
    polled
}

/// By global: the bytes that some plain load of the module may read.
pub(super) fn plain_reads(module: &Module) -> SecondaryMap<Global, Vec<Range<u32>>> {
    let mut reads = SecondaryMap::<Global, Vec<Range<u32>>>::new();
    let mut add = |global: Global, part: Option<(i32, u32)>| {
        let size = module.globals[global].layout.size();
        let clamp = |at: i64| at.clamp(0, size.into()) as u32;
        reads[global].push(part.map_or(0..size, |(start, length)| {
            clamp(start.into())..clamp(i64::from(start) + i64::from(length))
        }));
    };
    for variable in module.globals.values() {
        variable.initializer.clone().for_each_symbol_mut(&mut |symbol| {
            if let SymbolMut::Global(global) = symbol {
                add(*global, None);
            }
        });
    }
    for function in module.functions.values().filter(|function| !function.is_declaration()) {
        let origins = Origins::new(function);
        // An address that goes anywhere but into an access may come back as that of any load.
        let mut reach = |pointer: Value, loaded: Option<Type>| {
            let Origin { base, offset } = origins.of(pointer);
            if let Some(Constant::Address { global, .. }) = function.as_constant(base) {
                add(*global, offset.zip(loaded.map(Type::store_size)));
            }
        };
        for (inst, op) in function.all_ops() {
            if let Op::Load { address, volatile, .. } = *op {
                if !volatile {
                    reach(address, Some(function.ty(inst)));
                }
            } else if let Op::Store { value, .. } = *op {
                reach(value, None);
            } else if !matches!(op, Op::Gep { .. }) {
                op.operands().for_each(|operand| reach(operand, None));
            }
        }
        let blocks = function.blocks().iter();
        let results = blocks.filter_map(|&block| function.terminator(block).operand());
        results.for_each(|result| reach(result, None));
    }
    for ranges in reads.values_mut() {
        ranges.sort_unstable_by_key(|range| (range.start, range.end));
        ranges.dedup();
    }
    reads
}
