//! How much of the programs, and of the instruction set, a campaign has exercised.

use std::collections::BTreeMap;

use foldcheck_emu::Profile;
use serde::{Deserialize, Serialize};

/// What the inputs have reached.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reach {
    /// The executed compares, truncations to `i1` and overflow bits that depend on an input.
    pub conditions: u64,
    /// Those that were both true and false.
    pub both_ways: u64,
    /// The compares among the conditions.
    pub compares: u64,
    /// Those whose operands were once equal.
    pub on_boundary: u64,
    /// How often the subjects' code executed each ARM opcode, if that was counted.
    pub opcodes: BTreeMap<String, u64>,
    /// The same by condition code.
    pub condition_codes: BTreeMap<String, u64>,
    /// How many programs executed each form of an instruction, such as `ldr r, [r, #]!`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub operand_forms: BTreeMap<String, u64>,
    /// How many executed each opcode right after each other one, such as `cmp mov`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub opcode_pairs: BTreeMap<String, u64>,
}

pub(super) fn add_counts(
    totals: &mut BTreeMap<String, u64>,
    added: impl IntoIterator<Item = (String, u64)>,
) {
    added.into_iter().for_each(|(name, count)| *totals.entry(name).or_default() += count);
}

impl Reach {
    /// Counts what one program has executed.
    pub(crate) fn count(&mut self, profile: &Profile) {
        for (opcode, condition, count) in profile.iter() {
            add_counts(&mut self.opcodes, [(opcode.to_owned(), count)]);
            add_counts(&mut self.condition_codes, [(condition.to_string(), count)]);
        }
        add_counts(&mut self.operand_forms, profile.forms().map(|form| (form.to_owned(), 1)));
        add_counts(&mut self.opcode_pairs, profile.pairs().map(|pair| (pair, 1)));
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.conditions += other.conditions;
        self.both_ways += other.both_ways;
        self.compares += other.compares;
        self.on_boundary += other.on_boundary;
        add_counts(&mut self.opcodes, other.opcodes);
        add_counts(&mut self.condition_codes, other.condition_codes);
        add_counts(&mut self.operand_forms, other.operand_forms);
        add_counts(&mut self.opcode_pairs, other.opcode_pairs);
    }
}
