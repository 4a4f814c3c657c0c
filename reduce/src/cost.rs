//! The order in which one candidate is simpler than another.
//!
//! Only a candidate that costs less than the best one is judged, so a reduction ends, and edits
//! need not know whether they help. Among candidates of one size the order prefers one form, so
//! that the hits of one bug reduce to one shape.

use foldcheck_ir::{
    BinaryOp, CastOp, Constant, Def, Extension, Function, Initializer, Op, Passing, Scalar, Tail,
    Terminator, Type,
};

use crate::draft::Draft;

/// Compared field by field, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub(crate) structure: Structure,
    /// Parameters, globals, buffers, flags and attributes.
    extras: usize,
    constants: usize,
    input: usize,
}

/// The part of the cost that describes the code. When it falls, refused edits are tried again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Structure {
    /// Instructions, conditional branches and functions. The `trunc` of a parameter counts only as an
    /// opcode, so that two plain instructions may replace a rare one.
    pub(crate) size: usize,
    opcodes: usize,
    /// Blocks and the edges between them.
    flow: usize,
    types: usize,
}

impl Cost {
    pub(crate) fn of(draft: &Draft) -> Self {
        let mut cost = Self::default();
        let module = &draft.program.module;
        for function in module.functions.values() {
            cost.add_signature(function);
            cost.add_body(function);
        }
        for variable in module.globals.values() {
            cost.extras += 1 + variable.attributes.keys().count();
            cost.constants += usize::from(variable.initializer != Initializer::ZERO);
        }
        cost.extras += usize::from(module.declares_stack_guard);
        if let Some(input) = &draft.input {
            let params = &draft.program.function().signature().params;
            let lanes = params.iter().flat_map(|param| param.ty.lanes()).zip(&input.args);
            let bytes = input.buffers.iter().chain(&input.globals).flatten();
            cost.extras += input.buffers.len();
            cost.input = lanes.map(|(lane, &bits)| number(lane, bits)).sum::<usize>()
                + input
                    .readings
                    .iter()
                    .map(|&bits| 1 + number(Scalar::I64, bits.into()))
                    .sum::<usize>()
                + bytes.map(|&byte| 1 + usize::from(byte != 0)).sum::<usize>();
        }
        cost
    }

    fn add_signature(&mut self, function: &Function) {
        let signature = function.signature();
        for param in signature.params.iter().chain([&signature.result]) {
            self.extras += usize::from(param.ty != Type::Void)
                + usize::from(
                    param.extension != Extension::None || param.passing != Passing::Plain,
                );
            self.structure.types += type_rank(param.ty);
        }
        self.extras += function.attributes.keys().count();
        self.extras += function.promises().iter().flat_map(|(.., it)| it.iter()).count();
        self.structure.size += 1;
    }

    fn add_body(&mut self, function: &Function) {
        for &block in function.blocks() {
            let terminator = function.terminator(block);
            let decides =
                matches!(terminator, Terminator::Branch { .. } | Terminator::Switch { .. });
            self.structure.size += usize::from(decides);
            self.structure.opcodes += if decides { COMMON } else { 0 };
            self.extras += usize::from(!function.branch_weights(block).is_empty());
            self.structure.flow += 1 + terminator.successors().len();
        }
        for (inst, op) in function.all_ops() {
            let narrows_param = matches!(op, Op::Cast { op: CastOp::Trunc, value, .. }
                if *function.def(*value) == Def::Param);
            self.structure.size += usize::from(!narrows_param);
            self.structure.opcodes += opcode_rank(op);
            self.structure.types += type_rank(function.ty(inst));
            let is_marked =
                op.is_volatile() || matches!(op, Op::Call { tail: Tail::May | Tail::Must, .. });
            if let Op::Call { site, pointer, .. } = op {
                self.extras += site.attributes.keys().count();
                self.structure.opcodes += usize::from(pointer.is_some());
            }
            self.extras += op.flags().iter().count() + usize::from(is_marked);
        }
        for value in function.uses() {
            if let Some(constant) = function.as_constant(value) {
                self.constants += constant_rank(function.ty(value), constant);
            }
        }
    }
}

/// The rank of an opcode that is neither preferred nor avoided.
const COMMON: usize = 5;

fn opcode_rank(op: &Op) -> usize {
    match op {
        Op::Cast { op: CastOp::ZExt, .. } => 0,
        Op::Cast { op: CastOp::Trunc, .. } => 1,
        Op::Binary { op: BinaryOp::Or | BinaryOp::FAdd, .. } => 2,
        Op::Binary { op: BinaryOp::And, .. } => 3,
        Op::Binary { op: BinaryOp::Add, .. } => 4,
        Op::Phi { .. } | Op::Select { .. } | Op::Intrinsic { .. } => COMMON + 1,
        _ if op.has_side_effects() => COMMON + 2,
        Op::Binary { .. }
        | Op::FNeg { .. }
        | Op::ICmp { .. }
        | Op::FCmp { .. }
        | Op::Cast { .. }
        | Op::Freeze { .. }
        | Op::Alloca { .. }
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::Gep { .. }
        | Op::ExtractValue { .. }
        | Op::InsertValue { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::Call { .. }
        | Op::DynamicAlloca { .. }
        | Op::Atomic { .. }
        | Op::Stateful { .. }
        | Op::Opaque { .. }
        | Op::Assume { .. }
        | Op::MemCopy { .. }
        | Op::MemSet { .. }
        | Op::LifetimeStart { .. }
        | Op::LifetimeEnd { .. } => COMMON,
    }
}

/// `i32` is the plainest type on this machine, so a narrower one stays only where it is needed.
fn type_rank(ty: Type) -> usize {
    let element = match (ty.element(), ty.width().bits()) {
        (Scalar::Int(_), 1 | 32) => 0,
        (Scalar::Float | Scalar::Ptr, _) => 1,
        (Scalar::Int(_), 8) => 2,
        (Scalar::Int(_), 16) | (Scalar::Double, _) => 3,
        (Scalar::Int(_), 64) | (Scalar::Half | Scalar::BFloat | Scalar::Fp128, _) => 4,
        (Scalar::Int(_), 128) => 5,
        (Scalar::Int(_), bits) => 4 + bits as usize,
    };
    element + 4 * ty.lane_count().saturating_sub(1) + usize::from(ty.is_vector())
}

fn constant_rank(ty: Type, constant: &Constant) -> usize {
    const ABOVE_ANY_NUMBER: usize = 300;
    let lanes = ty.lanes().enumerate().map(|(index, lane)| {
        constant.lane_bits(index).map_or(ABOVE_ANY_NUMBER, |bits| number(lane, bits))
    });
    lanes.sum()
}

/// Zero is simplest, then one, then small numbers with few bits set.
pub(crate) fn number(lane: Scalar, bits: u128) -> usize {
    let one = if lane.is_float() { lane.float_bits(1.0) } else { 1 };
    let signed = lane.width().signed(bits);
    let magnitude = signed.unsigned_abs();
    match bits {
        0 => 0,
        _ if bits == one => 1,
        _ if lane.is_float() => 2 + bits.count_ones() as usize,
        _ => (1 + magnitude.checked_ilog2().unwrap_or(0) + magnitude.count_ones()) as usize,
    }
}
