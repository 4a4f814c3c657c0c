//! The legal IR: what `legalize` makes and instruction selection reads.
//!
//! It has only the types and operations that the machine has, or nearly. It has enums of its own
//! because a scalarized call has several results, and so that instruction selection need not handle
//! what legalization has removed.
//!
//! There is no poison here: every value is some fixed bits. Above its type's width a value has
//! junk. Blocks keep their numbers from the source.

use cranelift_entity::{PrimaryMap, entity_impl};
use foldcheck_ir::{Block, FloatPredicate, Func, Global, IntPredicate, Scalar};
use smallvec::SmallVec;
use strum::IntoStaticStr;

/// A constant, a parameter or an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Value(u32);
entity_impl!(Value, "v");

/// A legal type. Pointers are `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ty {
    I1,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Ty {
    /// The smallest legal type that holds a scalar.
    pub(crate) fn holding(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Float => Self::F32,
            Scalar::Double => Self::F64,
            Scalar::Ptr => Self::I32,
            Scalar::Half | Scalar::BFloat | Scalar::Fp128 => unreachable!("{scalar} is declined"),
            Scalar::Int(width) => match width.bits() {
                1 => Self::I1,
                2..=8 => Self::I8,
                9..=16 => Self::I16,
                17..=32 => Self::I32,
                _ => Self::I64,
            },
        }
    }

    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// How many core registers a value would fill.
    pub(crate) fn words(self) -> usize {
        self.bits().div_ceil(32) as usize
    }

    pub(crate) fn is_float(self) -> bool {
        match self {
            Self::F32 | Self::F64 => true,
            Self::I1 | Self::I8 | Self::I16 | Self::I32 | Self::I64 => false,
        }
    }
}

/// How to read an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Unsigned,
    Signed,
}

impl Sign {
    pub(crate) fn signed_if(signed: bool) -> Self {
        if signed { Self::Signed } else { Self::Unsigned }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntOp {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight(Sign),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
}

/// An operation on the bits of an `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum BitOp {
    LeadingZeros,
    ReverseBits,
    ReverseBytes,
}

/// Where a value comes from.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    /// Bits, with zeros above the type's width. Like the next three, it is in no block.
    Constant(u128),
    /// An address in a global.
    Global(Global, i32),
    /// An address in the function's allocas, which start 8-aligned.
    Local(i32),
    /// A parameter of the function or of a block, or a result of a call.
    Given,
    Int(IntOp, Value, Value),
    Bits(BitOp, Value),
    Float(FloatOp, Value, Value),
    FloatNeg(Value),
    FloatAbs(Value),
    ICmp(IntPredicate, Value, Value),
    FCmp(FloatPredicate, Value, Value),
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    /// What `freeze i1` leaves: a use that nothing folds into.
    Copy(Value),
    Trunc(Value),
    /// Extends the low `from` bits of a value to the result's type, which may be its own.
    Extend {
        sign: Sign,
        from: u32,
        value: Value,
    },
    /// An `I64` from two `I32`s.
    Join {
        low: Value,
        high: Value,
    },
    /// An `I32` to a float.
    IntToFloat(Sign, Value),
    /// A float to an `I32`, towards zero.
    FloatToInt(Sign, Value),
    /// `F32` to `F64` or back.
    FloatResize(Value),
    /// An integer to a float of the same width, or back.
    Bitcast(Value),
    /// The address of a float is 4-aligned; that of an integer may be anything.
    Load {
        address: Value,
        volatile: bool,
    },
    Store {
        address: Value,
        value: Value,
    },
    Call(Box<Call>),
}

impl Op {
    pub(crate) fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        match *self {
            Self::Constant(_) | Self::Global(..) | Self::Local(_) | Self::Given => {}
            Self::Bits(_, a)
            | Self::FloatNeg(a)
            | Self::FloatAbs(a)
            | Self::Copy(a)
            | Self::Trunc(a)
            | Self::Extend { value: a, .. }
            | Self::IntToFloat(_, a)
            | Self::FloatToInt(_, a)
            | Self::FloatResize(a)
            | Self::Bitcast(a)
            | Self::Load { address: a, .. } => visit(a),
            Self::Int(_, a, b)
            | Self::Float(_, a, b)
            | Self::ICmp(_, a, b)
            | Self::FCmp(_, a, b)
            | Self::Join { low: a, high: b }
            | Self::Store { address: a, value: b } => [a, b].into_iter().for_each(visit),
            Self::Select { condition, if_true, if_false } => {
                [condition, if_true, if_false].into_iter().for_each(visit);
            }
            Self::Call(ref call) => call.args.iter().flat_map(Argument::values).for_each(visit),
        }
    }
}

/// What the AAPCS places as one unit. A 64-bit vector is placed just as an `F64` is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Argument {
    Scalar(Value),
    /// A 128-bit vector, as two `F64`s.
    Quad([Value; 2]),
}

impl Argument {
    pub(crate) fn values(&self) -> impl Iterator<Item = Value> {
        let values = match self {
            Self::Scalar(value) => std::slice::from_ref(value),
            Self::Quad(halves) => halves,
        };
        values.iter().copied()
    }
}

pub(crate) type Arguments = SmallVec<[Argument; 2]>;

/// A variant of the AAPCS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Convention {
    /// Floats and vectors travel in VFP registers.
    #[default]
    HardFloat,
    /// Everything travels in core registers: for variadic functions and `__aeabi_` helpers.
    Base,
}

impl Convention {
    pub(crate) fn of(function: &foldcheck_ir::Function) -> Self {
        if function.signature().variadic_after.is_some() || function.uses_base_standard() {
            Self::Base
        } else {
            Self::HardFloat
        }
    }
}

/// A function of the runtime library, which serializes as its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Helper {
    #[strum(serialize = "__aeabi_idivmod")]
    DivideI32,
    #[strum(serialize = "__aeabi_uidivmod")]
    DivideU32,
    #[strum(serialize = "__aeabi_ldivmod")]
    DivideI64,
    #[strum(serialize = "__aeabi_uldivmod")]
    DivideU64,
    #[strum(serialize = "__aeabi_f2lz")]
    F32ToI64,
    #[strum(serialize = "__aeabi_f2ulz")]
    F32ToU64,
    #[strum(serialize = "__aeabi_d2lz")]
    F64ToI64,
    #[strum(serialize = "__aeabi_d2ulz")]
    F64ToU64,
    #[strum(serialize = "__aeabi_l2f")]
    I64ToF32,
    #[strum(serialize = "__aeabi_ul2f")]
    U64ToF32,
    #[strum(serialize = "__aeabi_l2d")]
    I64ToF64,
    #[strum(serialize = "__aeabi_ul2d")]
    U64ToF64,
    Fmodf,
    Fmod,
    Memcpy,
    Memmove,
    Memset,
}

impl Helper {
    pub(crate) fn convention(self) -> Convention {
        use Helper::*;
        match self {
            Fmodf | Fmod => Convention::HardFloat,
            DivideI32 | DivideU32 | DivideI64 | DivideU64 | F32ToI64 | F32ToU64 | F64ToI64
            | F64ToU64 | I64ToF32 | U64ToF32 | I64ToF64 | U64ToF64 | Memcpy | Memmove | Memset => {
                Convention::Base
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Function(Func),
    Helper(Helper),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) callee: Callee,
    pub(crate) convention: Convention,
    pub(crate) args: Arguments,
    pub(crate) results: Arguments,
}

#[derive(Debug)]
pub(crate) enum Terminator {
    Return(Arguments),
    Jump(Block),
    Branch { condition: Value, if_true: Block, if_false: Block },
    Switch { value: Value, default: Block, cases: Vec<(u128, Block)> },
    Unreachable,
}

#[derive(Debug)]
pub(crate) struct BlockData {
    pub(crate) block: Block,
    /// What were its phis.
    pub(crate) params: Vec<Value>,
    pub(crate) insts: Vec<Value>,
    pub(crate) terminator: Terminator,
    /// What it gives to the parameters of its successors: one successor after the other.
    pub(crate) passes: Vec<(Block, Value)>,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) values: PrimaryMap<Value, (Ty, Op)>,
    pub(crate) convention: Convention,
    pub(crate) params: Arguments,
    /// The reachable blocks, in reverse postorder.
    pub(crate) blocks: Vec<BlockData>,
    /// The size of its allocas.
    pub(crate) local_bytes: u32,
}

impl Function {
    pub(crate) fn ty(&self, value: Value) -> Ty {
        self.values[value].0
    }

    pub(crate) fn op(&self, value: Value) -> &Op {
        &self.values[value].1
    }

    pub(crate) fn as_constant(&self, value: Value) -> Option<u128> {
        if let Op::Constant(bits) = *self.op(value) { Some(bits) } else { None }
    }

    /// An address as a base and the constant that was added to it.
    pub(crate) fn base_and_offset(&self, address: Value) -> (Value, i32) {
        if let Op::Int(IntOp::Add, base, offset) = *self.op(address)
            && let Some(offset) = self.as_constant(offset)
        {
            return (base, offset as i32);
        }
        (address, 0)
    }
}
