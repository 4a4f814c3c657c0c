//! A guess, before any reduction, at whether a hit is a bug that is known already.

use std::collections::BTreeSet;

use foldcheck_ir::{Op, Type};

use crate::finding::Finding;
use crate::oracle::SymptomClass;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TypedOpcode {
    opcode: &'static str,
    is_vector: bool,
    has_odd_width: bool,
}

/// The kinds of instruction in a finding's reproducer, and how it fails.
#[derive(Clone, Debug)]
pub(crate) struct OpcodeSet {
    class: SymptomClass,
    kinds: BTreeSet<TypedOpcode>,
}

impl OpcodeSet {
    pub(crate) fn of(finding: &Finding) -> Self {
        let example = finding.reproducer();
        let mut kinds = BTreeSet::new();
        for function in example.parse().iter().flat_map(|program| program.module.functions.values())
        {
            // The reducer adds casts and lane moves of its own.
            let telling = function
                .all_ops()
                .filter(|(_, op)| !matches!(op, Op::Cast { .. } | Op::ExtractElement { .. }));
            kinds.extend(telling.map(|(_, op)| {
                let ty = op.operands().next().map_or(Type::Void, |first| function.ty(first));
                TypedOpcode {
                    opcode: op.name(),
                    is_vector: ty.is_vector(),
                    has_odd_width: ![1, 8, 16, 32, 64].contains(&ty.width().bits()),
                }
            }));
        }
        Self { class: SymptomClass::of(&example.symptom), kinds }
    }

    /// Whether this hit has all that a reduced finding needs, and so may well reduce to it.
    pub(crate) fn could_be(&self, reduced: &Self) -> bool {
        self.class == reduced.class && reduced.kinds.is_subset(&self.kinds)
    }
}
