//! Arithmetic on scalars of any width, in legal instructions.
//!
//! An integer of an odd width lives in the next legal type, with junk above it. Most operations
//! do not mind; the others extend it first.

use cranelift_entity::PrimaryMap;
use foldcheck_ir::{BinaryOp, FloatPredicate, IntPredicate, Scalar};
use smallvec::SmallVec;

use crate::lir::{FloatOp, Function, Helper, IntOp, Op, Sign, Ty, Value};

/// A legal value, and the source type that it stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) value: Value,
    pub(super) ty: Scalar,
}

pub(super) type Lanes = SmallVec<[Lane; 2]>;

impl Lane {
    pub(super) fn bits(self) -> u32 {
        self.ty.width().bits()
    }

    /// Whether it is narrower than the legal type that holds it.
    pub(super) fn is_odd(self) -> bool {
        self.bits() != Ty::holding(self.ty).bits()
    }

    /// The integer type that fills as many registers.
    pub(super) fn register_type(self) -> Scalar {
        if self.bits() <= 32 { Scalar::I32 } else { Scalar::I64 }
    }
}

/// The binary operators, sorted by how they are made legal.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Int(IntOp),
    Quotient(Sign),
    Remainder(Sign),
    Float(FloatOp),
    FloatRemainder,
}

impl Operation {
    pub(super) fn of(op: BinaryOp) -> Self {
        match op {
            BinaryOp::Add => Self::Int(IntOp::Add),
            BinaryOp::Sub => Self::Int(IntOp::Sub),
            BinaryOp::Mul => Self::Int(IntOp::Mul),
            BinaryOp::And => Self::Int(IntOp::And),
            BinaryOp::Or => Self::Int(IntOp::Or),
            BinaryOp::Xor => Self::Int(IntOp::Xor),
            BinaryOp::Shl => Self::Int(IntOp::ShiftLeft),
            BinaryOp::LShr => Self::Int(IntOp::ShiftRight(Sign::Unsigned)),
            BinaryOp::AShr => Self::Int(IntOp::ShiftRight(Sign::Signed)),
            BinaryOp::UDiv => Self::Quotient(Sign::Unsigned),
            BinaryOp::SDiv => Self::Quotient(Sign::Signed),
            BinaryOp::URem => Self::Remainder(Sign::Unsigned),
            BinaryOp::SRem => Self::Remainder(Sign::Signed),
            BinaryOp::FAdd => Self::Float(FloatOp::Add),
            BinaryOp::FSub => Self::Float(FloatOp::Sub),
            BinaryOp::FMul => Self::Float(FloatOp::Mul),
            BinaryOp::FDiv => Self::Float(FloatOp::Div),
            BinaryOp::FRem => Self::FloatRemainder,
        }
    }
}

/// Adds values to a legal function.
pub(super) struct Builder {
    pub(super) function: Function,
    /// The instructions of the current block.
    pub(super) insts: Vec<Value>,
}

impl Builder {
    pub(super) fn with_capacity(values: usize) -> Self {
        let values = PrimaryMap::with_capacity(values);
        Self { function: Function { values, ..Function::default() }, insts: Vec::new() }
    }

    /// Makes a value that is in no block.
    pub(super) fn unplaced(&mut self, ty: Scalar, op: Op) -> Lane {
        Lane { value: self.function.values.push((Ty::holding(ty), op)), ty }
    }

    /// Makes an instruction at the end of the current block.
    pub(super) fn push(&mut self, ty: Scalar, op: Op) -> Lane {
        let lane = self.unplaced(ty, op);
        self.insts.push(lane.value);
        lane
    }

    /// Makes an instruction whose value nothing reads.
    pub(super) fn push_effect(&mut self, op: Op) {
        self.push(Scalar::I32, op);
    }

    pub(super) fn constant(&mut self, ty: Scalar, bits: u128) -> Lane {
        self.unplaced(ty, Op::Constant(bits & ty.width().mask()))
    }

    /// The bits of a constant.
    pub(super) fn bits_of(&self, lane: Lane) -> Option<u128> {
        Some(self.function.as_constant(lane.value)? & lane.ty.width().mask())
    }

    pub(super) fn binary(&mut self, operation: Operation, lhs: Lane, rhs: Lane) -> Lane {
        match operation {
            Operation::Int(op) => self.int(op, lhs, rhs),
            Operation::Quotient(sign) | Operation::Remainder(sign) => {
                let args = [self.widen(sign, lhs), self.widen(sign, rhs)];
                let helper = match (sign, lhs.bits()) {
                    (Sign::Signed, ..=32) => Helper::DivideI32,
                    (Sign::Unsigned, ..=32) => Helper::DivideU32,
                    (Sign::Signed, _) => Helper::DivideI64,
                    (Sign::Unsigned, _) => Helper::DivideU64,
                };
                let [quotient, remainder] = self.call_helper(helper, &args, [args[0].ty; 2]);
                let wants_quotient = matches!(operation, Operation::Quotient(_));
                self.trunc(if wants_quotient { quotient } else { remainder }, lhs.ty)
            }
            Operation::Float(op) => self.push(lhs.ty, Op::Float(op, lhs.value, rhs.value)),
            Operation::FloatRemainder => {
                let helper = match lhs.ty {
                    Scalar::Float => Helper::Fmodf,
                    Scalar::Double => Helper::Fmod,
                    Scalar::Int(_)
                    | Scalar::Ptr
                    | Scalar::Half
                    | Scalar::BFloat
                    | Scalar::Fp128 => unreachable!("`frem` of {}", lhs.ty),
                };
                let [remainder] = self.call_helper(helper, &[lhs, rhs], [lhs.ty]);
                remainder
            }
        }
    }

    pub(super) fn int(&mut self, op: IntOp, lhs: Lane, rhs: Lane) -> Lane {
        let sign = match op {
            IntOp::ShiftLeft if lhs.is_odd() => Sign::Unsigned,
            IntOp::ShiftRight(sign) if lhs.is_odd() => sign,
            IntOp::Add
            | IntOp::Sub
            | IntOp::Mul
            | IntOp::And
            | IntOp::Or
            | IntOp::Xor
            | IntOp::ShiftLeft
            | IntOp::ShiftRight(_) => return self.push(lhs.ty, Op::Int(op, lhs.value, rhs.value)),
        };
        let (value, amount) = (self.widen(sign, lhs), self.widen(Sign::Unsigned, rhs));
        let shifted = self.int(op, value, amount);
        self.trunc(shifted, lhs.ty)
    }

    pub(super) fn int_imm(&mut self, op: IntOp, lhs: Lane, rhs: u128) -> Lane {
        let rhs = self.constant(lhs.ty, rhs);
        self.int(op, lhs, rhs)
    }

    pub(super) fn shift_left(&mut self, lane: Lane, amount: u32) -> Lane {
        if amount == 0 { lane } else { self.int_imm(IntOp::ShiftLeft, lane, amount.into()) }
    }

    pub(super) fn shift_right(&mut self, sign: Sign, lane: Lane, amount: u32) -> Lane {
        if amount == 0 { lane } else { self.int_imm(IntOp::ShiftRight(sign), lane, amount.into()) }
    }

    pub(super) fn icmp(&mut self, predicate: IntPredicate, lhs: Lane, rhs: Lane) -> Lane {
        let sign = Sign::signed_if(predicate.is_signed());
        let (lhs, rhs) = (self.widen_if_odd(sign, lhs), self.widen_if_odd(sign, rhs));
        self.push(Scalar::I1, Op::ICmp(predicate, lhs.value, rhs.value))
    }

    pub(super) fn icmp_imm(&mut self, predicate: IntPredicate, lhs: Lane, rhs: u128) -> Lane {
        let rhs = self.constant(lhs.ty, rhs);
        self.icmp(predicate, lhs, rhs)
    }

    pub(super) fn fcmp(&mut self, predicate: FloatPredicate, lhs: Lane, rhs: Lane) -> Lane {
        self.push(Scalar::I1, Op::FCmp(predicate, lhs.value, rhs.value))
    }

    pub(super) fn select(&mut self, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
        let ty = if_true.ty;
        let [condition, if_true, if_false] = [condition, if_true, if_false].map(|lane| lane.value);
        self.push(ty, Op::Select { condition, if_true, if_false })
    }

    /// `condition ? if_true : if_false`, for a constant `if_true`.
    pub(super) fn select_imm(&mut self, condition: Lane, if_true: u128, if_false: Lane) -> Lane {
        let if_true = self.constant(if_false.ty, if_true);
        self.select(condition, if_true, if_false)
    }
}
