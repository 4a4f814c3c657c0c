//! Whether a target has an instruction.

use super::tables::{self, Row};
use super::{Encoding, Form, Instruction, Requirement, field, pattern::decode};
use crate::Target;

/// The instructions that one target lacks.
#[derive(Clone, Debug)]
pub struct Availability {
    arm: Vec<Row>,
    thumb16: Vec<Row>,
    thumb32: Vec<Row>,
    coprocessor: Vec<Row>,
    has_arm: bool,
    has_thumb2: bool,
    has_d32: bool,
    is_execute_only: bool,
}

impl Availability {
    /// Keeps the rows of the tables that the target lacks.
    pub fn new(target: Target) -> Self {
        let has = |requirement: Requirement| requirement.is_met_by(target);
        let lacking = |rows: &[Row]| rows.iter().copied().filter(|row| !has(row.needs)).collect();
        // ARMv8.1-M reuses many VFP and NEON encodings, and the table does not tell them apart.
        let coprocessor = if has(Requirement::Armv81m) { &[] } else { tables::COPROCESSOR };
        Self {
            arm: lacking(tables::ARM),
            thumb16: lacking(tables::THUMB16),
            thumb32: lacking(tables::THUMB32),
            coprocessor: lacking(coprocessor),
            has_arm: has(Requirement::NotMProfile),
            has_thumb2: has(Requirement::Thumb2),
            has_d32: has(Requirement::D32),
            is_execute_only: !has(Requirement::ReadableCode),
        }
    }

    /// One thing that the instruction needs and the target lacks.
    ///
    /// Privileged instructions, and encodings that no CPU has, may give `None`.
    pub fn missing(&self, instruction: Instruction) -> Option<Requirement> {
        let first =
            |rows: &[Row], bits| rows.iter().find(|row| row.matches(bits)).map(|row| row.needs);
        if instruction.form == Form::Arm && !self.has_arm {
            return Some(Requirement::NotMProfile);
        }
        if self.is_execute_only && loads_from_code(instruction) {
            return Some(Requirement::ReadableCode);
        }
        match instruction.encoding() {
            Encoding::Arm(bits) => first(&self.arm, bits),
            Encoding::Thumb16(bits) => first(&self.thumb16, bits),
            Encoding::Thumb32(bits) => first(&self.thumb32, bits),
            Encoding::Coprocessor(_) if instruction.form == Form::Thumb32 && !self.has_thumb2 => {
                Some(Requirement::Thumb2)
            }
            Encoding::Coprocessor(bits) => first(&self.coprocessor, bits)
                .or_else(|| (!self.has_d32 && list_passes_d15(bits)).then_some(Requirement::D32)),
        }
    }
}

/// Whether it is a `vldm` or `vstm` whose list starts in d0 to d15 and ends beyond them.
fn list_passes_d15(bits: u32) -> bool {
    decode!(bits, {
        "cccc 1100 10xx xxxx xxxx 1011" | "cccc 1101 001x xxxx xxxx 1011" => {
            field(bits, 12, 4) + field(bits, 1, 7) > 16
        },
        _ => false,
    })
}

/// Whether it is a load of a literal, or a branch through a table that follows it.
fn loads_from_code(instruction: Instruction) -> bool {
    match instruction.encoding() {
        Encoding::Arm(bits) => decode!(bits, {
            "cccc 0101 xx01 1111" => true,
            _ => false,
        }),
        Encoding::Thumb16(bits) => decode!(bits, {
            "0100 1xxx" => true,
            _ => false,
        }),
        Encoding::Thumb32(bits) => decode!(bits, {
            "1111 100x xxx1 1111" | "1110 100x x1x1 1111" => true,
            _ => false,
        }),
        Encoding::Coprocessor(bits) => decode!(bits, {
            "cccc 1101 xx01 1111 xxxx 10xx" => true,
            _ => false,
        }),
    }
}
