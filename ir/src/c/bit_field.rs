//! Recognizes what a front end makes of a bit-field in a word.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::types::CType;
use crate::{BinaryOp, Block, Function, Op, Type, Value};

pub(super) struct BitField {
    /// The instruction that gives its value, or the store.
    pub(super) root: Value,
    /// The others, which have no further use.
    pub(super) parts: Vec<Value>,
    /// That of the word.
    pub(super) address: Value,
    pub(super) bits: Range<u32>,
    pub(super) ty: CType,
    /// What is stored, if it is written.
    pub(super) stored: Option<Value>,
}

struct Matcher<'a> {
    function: &'a Function,
    uses: &'a SecondaryMap<Value, u32>,
    /// The instructions just before the root, with no side effect among them.
    window: &'a [Value],
    parts: Vec<Value>,
}

impl Matcher<'_> {
    fn part(&mut self, value: Value) -> Option<&Op> {
        self.parts.push(value);
        self.function.op(value).filter(|_| self.uses[value] == 1 && self.window.contains(&value))
    }

    fn with_constant(function: &Function, op: &Op, wanted: BinaryOp) -> Option<(Value, u32)> {
        let Op::Binary { op, lhs, rhs, .. } = *op else { return None };
        (op == wanted && function.ty(lhs) == Type::I32)
            .then_some((lhs, function.as_bits(rhs)? as u32))
    }

    fn binary(&mut self, value: Value, wanted: BinaryOp) -> Option<(Value, u32)> {
        let function = self.function;
        Self::with_constant(function, self.part(value)?, wanted)
    }

    fn load(&mut self, value: Value) -> Option<Value> {
        let Op::Load { address, volatile: false, .. } = *self.part(value)? else { return None };
        Some(address)
    }

    /// `word >> start & ones`, `word << left >> right` with the sign, or a store of
    /// `word & ~mask | (value & ones) << start`.
    fn field(mut self, root: Value, op: &Op) -> Option<BitField> {
        let width_of = |ones: u32| {
            (ones.checked_add(1)?.is_power_of_two() && ones > 0).then(|| ones.count_ones())
        };
        let (mut ty, mut stored) = (CType::UNSIGNED, None);
        let (address, start, width);
        if let Some((shifted, ones)) = Self::with_constant(self.function, op, BinaryOp::And) {
            let word;
            (word, start) = self.binary(shifted, BinaryOp::LShr)?;
            (address, width) = (self.load(word)?, width_of(ones)?);
        } else if let Some((shifted, right)) =
            Self::with_constant(self.function, op, BinaryOp::AShr)
        {
            let (word, left) = self.binary(shifted, BinaryOp::Shl)?;
            (address, start, width, ty) = (
                self.load(word)?,
                right.checked_sub(left)?,
                32_u32.checked_sub(right)?,
                CType::INT,
            );
        } else {
            let Op::Store { value, address: place, volatile: false, .. } = *op else { return None };
            let Op::Binary { op: BinaryOp::Or, lhs, rhs, .. } = *self.part(value)? else {
                return None;
            };
            let ((word, kept), masked);
            ((word, kept), (masked, start)) =
                (self.binary(lhs, BinaryOp::And)?, self.binary(rhs, BinaryOp::Shl)?);
            let (value, ones) = self.binary(masked, BinaryOp::And)?;
            (address, width, stored) = (self.load(word)?, width_of(ones)?, Some(value));
            (address == place && Some(!kept) == ones.checked_shl(start)).then_some(())?;
        }
        let bits =
            start..start.checked_add(width).filter(|&end| end <= 32 && (1..32).contains(&width))?;
        Some(BitField { root, parts: self.parts, address, bits, ty, stored })
    }
}

impl BitField {
    fn in_block(function: &Function, uses: &SecondaryMap<Value, u32>, block: Block) -> Vec<Self> {
        /// More than any has.
        const WINDOW: usize = 8;
        let (insts, mut start, mut fields) = (function.insts(block), 0, Vec::new());
        for (index, (inst, op)) in function.ops(block).enumerate() {
            let window = &insts[index.saturating_sub(WINDOW).max(start)..index];
            fields.extend(Matcher { function, uses, window, parts: Vec::new() }.field(inst, op));
            if op.has_side_effects() {
                start = index + 1;
            }
        }
        fields
    }

    pub(super) fn all(function: &Function, uses: &SecondaryMap<Value, u32>) -> Vec<Self> {
        let mut fields = Vec::from_iter(
            function.blocks().iter().flat_map(|&block| Self::in_block(function, uses, block)),
        );
        // A store's own mask is not also a read.
        let parts = Vec::from_iter(fields.iter().flat_map(|it| it.parts.clone()));
        fields.retain(|it| !parts.contains(&it.root));
        // A field that is read with its sign is declared so for its stores too.
        let signed = Vec::from_iter(
            fields.iter().filter(|it| it.ty == CType::INT).map(|it| it.bits.clone()),
        );
        fields
            .iter_mut()
            .filter(|it| it.stored.is_some() && signed.contains(&it.bits))
            .for_each(|it| it.ty = CType::INT);
        fields
    }
}
