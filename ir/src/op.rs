//! Instructions and terminators.

use smallvec::{SmallVec, smallvec};

use crate::{
    Align, Atomic, BinaryOp, Block, CallSite, CastOp, Flags, FloatPredicate, Func, IntPredicate,
    Intrinsic, Layout, Opaque, OpaqueCallee, Promises, Stateful, Value,
};

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// What a call says of being a tail call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tail {
    /// Nothing.
    No,
    /// `tail`: the callee does not touch the caller's frame.
    May,
    /// `musttail`: the same, and it must be one. It passes on the `...` of a variadic caller.
    Must,
}

/// What an instruction does. Its result type is kept beside it, in the function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are the LangRef's operands")]
pub enum Op {
    /// Integer or floating-point arithmetic, lane by lane.
    Binary { op: BinaryOp, flags: Flags, lhs: Value, rhs: Value },
    /// `fneg`.
    FNeg { flags: Flags, value: Value },
    /// `icmp`, on integers or pointers.
    ICmp { predicate: IntPredicate, flags: Flags, lhs: Value, rhs: Value },
    /// `fcmp`.
    FCmp { predicate: FloatPredicate, flags: Flags, lhs: Value, rhs: Value },
    /// A conversion to the instruction's type.
    Cast { op: CastOp, flags: Flags, value: Value },
    /// `select`, by one `i1` or by a vector of them.
    Select { flags: Flags, condition: Value, if_true: Value, if_false: Value },
    /// `freeze`.
    Freeze { value: Value },
    /// `phi`, with one entry for each predecessor however many edges come from it.
    Phi { incoming: Vec<(Block, Value)> },
    /// An `alloca` of a fixed size, in the entry block.
    Alloca { layout: Layout, align: Align },
    /// Any other `alloca`.
    DynamicAlloca { layout: Layout, count: Value, align: Align },
    /// An atomic access or a fence.
    Atomic { atomic: Atomic, args: Values },
    /// `load`.
    Load { address: Value, align: Align, volatile: bool, promises: Promises },
    /// `store`.
    Store { value: Value, address: Value, align: Align, volatile: bool },
    /// `getelementptr`. [`Function::gep_steps`](crate::Function::gep_steps) gives its arithmetic.
    Gep { flags: Flags, layout: Layout, base: Value, indices: Values },
    /// `extractvalue`.
    ExtractValue { aggregate: Value, index: u8 },
    /// `insertvalue`.
    InsertValue { aggregate: Value, element: Value, index: u8 },
    /// `extractelement`.
    ExtractElement { vector: Value, index: Value },
    /// `insertelement`.
    InsertElement { vector: Value, element: Value, index: Value },
    /// `shufflevector`. A mask lane of `None` gives poison.
    Shuffle { lhs: Value, rhs: Value, mask: Box<[Option<u8>]> },
    /// A call to a defined or a declared function. If it goes through a `pointer`, `callee` is a
    /// [prototype](crate::Linkage::Prototype), and stands for the callbacks of an input.
    Call { callee: Func, pointer: Option<Value>, args: Values, tail: Tail, site: Box<CallSite> },
    /// A call to an intrinsic without side effects.
    Intrinsic { intrinsic: Intrinsic, args: Values },
    /// A call to one that has some, or depends on more than its operands.
    Stateful { intrinsic: Stateful, args: Values },
    /// Inline assembly, or a call to an intrinsic that has no model.
    Opaque { opaque: Box<Opaque>, args: Values },
    /// `llvm.assume`.
    Assume { condition: Value },
    /// `llvm.memcpy`, or `llvm.memmove` if the ranges may overlap.
    MemCopy {
        dest: Value,
        source: Value,
        length: Value,
        dest_align: Align,
        source_align: Align,
        may_overlap: bool,
        volatile: bool,
    },
    /// `llvm.memset`.
    MemSet { dest: Value, byte: Value, length: Value, align: Align, volatile: bool },
    /// `llvm.lifetime.start` of a whole alloca.
    LifetimeStart { alloca: Value },
    /// `llvm.lifetime.end` of a whole alloca.
    LifetimeEnd { alloca: Value },
}

/// One match that serves both `operands` and `operands_mut`.
macro_rules! operands_of {
    ($op:expr) => {
        match $op {
            Op::Alloca { .. } => SmallVec::new(),
            Op::FNeg { value: a, .. }
            | Op::Cast { value: a, .. }
            | Op::Freeze { value: a }
            | Op::DynamicAlloca { count: a, .. }
            | Op::Load { address: a, .. }
            | Op::ExtractValue { aggregate: a, .. }
            | Op::Assume { condition: a }
            | Op::LifetimeStart { alloca: a }
            | Op::LifetimeEnd { alloca: a } => smallvec![a],
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::ICmp { lhs: a, rhs: b, .. }
            | Op::FCmp { lhs: a, rhs: b, .. }
            | Op::Shuffle { lhs: a, rhs: b, .. }
            | Op::Store { value: a, address: b, .. }
            | Op::InsertValue { aggregate: a, element: b, .. }
            | Op::ExtractElement { vector: a, index: b } => smallvec![a, b],
            Op::Select { condition: a, if_true: b, if_false: c, .. }
            | Op::InsertElement { vector: a, element: b, index: c }
            | Op::MemCopy { dest: a, source: b, length: c, .. }
            | Op::MemSet { dest: a, byte: b, length: c, .. } => smallvec![a, b, c],
            Op::Phi { incoming } => incoming.into_iter().map(|(_, value)| value).collect(),
            Op::Gep { base, indices, .. } => std::iter::once(base).chain(indices).collect(),
            Op::Call { args, pointer, .. } => args.into_iter().chain(pointer).collect(),
            Op::Intrinsic { args, .. }
            | Op::Atomic { args, .. }
            | Op::Stateful { args, .. }
            | Op::Opaque { args, .. } => args.into_iter().collect(),
        }
    };
}

/// One match that serves both `flags` and `flags_mut`.
macro_rules! flags_of {
    ($op:expr) => {
        match $op {
            Op::Binary { flags, .. }
            | Op::FNeg { flags, .. }
            | Op::ICmp { flags, .. }
            | Op::FCmp { flags, .. }
            | Op::Cast { flags, .. }
            | Op::Select { flags, .. }
            | Op::Gep { flags, .. } => Some(flags),
            Op::Freeze { .. }
            | Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::Shuffle { .. }
            | Op::Call { .. }
            | Op::Intrinsic { .. }
            | Op::Assume { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => None,
        }
    };
}

/// What an instruction depends on or changes, apart from its operands and its result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    None,
    /// Its result depends on where it stands.
    Position,
    /// Its result depends on memory.
    Read,
    /// It changes memory, is observed, or makes a promise.
    Write,
    ReadAndWrite,
}

impl Op {
    /// A binary operation without flags.
    pub fn binary(op: BinaryOp, lhs: Value, rhs: Value) -> Self {
        Self::Binary { op, flags: Flags::NONE, lhs, rhs }
    }

    /// An `icmp` without flags.
    pub fn icmp(predicate: IntPredicate, lhs: Value, rhs: Value) -> Self {
        Self::ICmp { predicate, flags: Flags::NONE, lhs, rhs }
    }

    /// An `fcmp` without flags.
    pub fn fcmp(predicate: FloatPredicate, lhs: Value, rhs: Value) -> Self {
        Self::FCmp { predicate, flags: Flags::NONE, lhs, rhs }
    }

    /// A conversion without flags.
    pub fn cast(op: CastOp, value: Value) -> Self {
        Self::Cast { op, flags: Flags::NONE, value }
    }

    /// A `select` without flags.
    pub fn select(condition: Value, if_true: Value, if_false: Value) -> Self {
        Self::Select { flags: Flags::NONE, condition, if_true, if_false }
    }

    /// A `load` that is not volatile and promises nothing.
    pub fn load(address: Value, align: Align) -> Self {
        Self::Load { address, align, volatile: false, promises: Promises::default() }
    }

    /// A direct call without attributes of its own.
    pub fn call(callee: Func, args: Values, tail: bool) -> Self {
        let tail = if tail { Tail::May } else { Tail::No };
        Self::Call { callee, pointer: None, args, tail, site: Box::default() }
    }

    /// The values that the instruction reads, in the order they are written. A call's pointer is last.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<'_> {
        let operands: SmallVec<[&Value; 4]> = operands_of!(self);
        operands.into_iter().copied()
    }

    /// The same, to change them.
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let operands: SmallVec<[&mut Value; 4]> = operands_of!(self);
        operands.into_iter()
    }

    /// The instruction's poison flags.
    pub fn flags(&self) -> Flags {
        flags_of!(self).copied().unwrap_or(Flags::NONE)
    }

    /// The poison flags, if the instruction can have any.
    pub fn flags_mut(&mut self) -> Option<&mut Flags> {
        flags_of!(self)
    }

    /// Whether it is a `volatile` access.
    pub fn is_volatile(&self) -> bool {
        matches!(
            self,
            Self::Load { volatile: true, .. }
                | Self::Store { volatile: true, .. }
                | Self::MemCopy { volatile: true, .. }
                | Self::MemSet { volatile: true, .. }
        )
    }

    /// Whether the instruction must stay even if nothing uses its result.
    pub fn has_side_effects(&self) -> bool {
        matches!(self.effect(), Effect::Write | Effect::ReadAndWrite)
    }

    /// Whether the instruction may read memory.
    pub fn reads_memory(&self) -> bool {
        matches!(self.effect(), Effect::Read | Effect::ReadAndWrite)
    }

    /// Whether the instruction only computes a value from its operands, wherever it stands.
    pub fn is_pure(&self) -> bool {
        self.effect() == Effect::None
    }

    fn effect(&self) -> Effect {
        match self {
            Self::Binary { .. }
            | Self::FNeg { .. }
            | Self::ICmp { .. }
            | Self::FCmp { .. }
            | Self::Cast { .. }
            | Self::Select { .. }
            | Self::Freeze { .. }
            | Self::Gep { .. }
            | Self::ExtractValue { .. }
            | Self::InsertValue { .. }
            | Self::ExtractElement { .. }
            | Self::InsertElement { .. }
            | Self::Shuffle { .. }
            | Self::Intrinsic { .. } => Effect::None,
            Self::Opaque { opaque, .. } if opaque.has_side_effects() => Effect::Write,
            Self::Opaque { .. } => Effect::None,
            Self::Phi { .. }
            | Self::Alloca { .. }
            | Self::DynamicAlloca { .. }
            | Self::Stateful {
                intrinsic: Stateful::StackSave | Stateful::ReturnAddress | Stateful::FrameAddress,
                ..
            } => Effect::Position,
            Self::Load { volatile: false, .. }
            | Self::Stateful { intrinsic: Stateful::MaskedLoad(_), .. } => Effect::Read,
            Self::Stateful { intrinsic: Stateful::Structured(access), .. } if !access.is_store => {
                Effect::Read
            }
            Self::Atomic { .. } | Self::Stateful { .. } => Effect::ReadAndWrite,
            Self::Store { .. }
            | Self::Assume { .. }
            | Self::MemSet { .. }
            | Self::LifetimeStart { .. }
            | Self::LifetimeEnd { .. } => Effect::Write,
            Self::Load { volatile: true, .. } | Self::Call { .. } | Self::MemCopy { .. } => {
                Effect::ReadAndWrite
            }
        }
    }

    /// The opcode, or the intrinsic's name without `llvm.` and types.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Binary { op, .. } => op.into(),
            Self::FNeg { .. } => "fneg",
            Self::ICmp { .. } => "icmp",
            Self::FCmp { .. } => "fcmp",
            Self::Cast { op, .. } => op.into(),
            Self::Select { .. } => "select",
            Self::Freeze { .. } => "freeze",
            Self::Phi { .. } => "phi",
            Self::Alloca { .. } | Self::DynamicAlloca { .. } => "alloca",
            Self::Atomic { atomic, .. } => atomic.op.name(),
            Self::Stateful { intrinsic, .. } => intrinsic.name(),
            Self::Opaque { opaque, .. } => match opaque.callee() {
                OpaqueCallee::Intrinsic(_) => "arm",
                OpaqueCallee::Assembly { .. } => "asm",
            },
            Self::Load { .. } => "load",
            Self::Store { .. } => "store",
            Self::Gep { .. } => "getelementptr",
            Self::ExtractValue { .. } => "extractvalue",
            Self::InsertValue { .. } => "insertvalue",
            Self::ExtractElement { .. } => "extractelement",
            Self::InsertElement { .. } => "insertelement",
            Self::Shuffle { .. } => "shufflevector",
            Self::Call { .. } => "call",
            Self::Intrinsic { intrinsic, .. } => intrinsic.name(),
            Self::Assume { .. } => "assume",
            Self::MemCopy { may_overlap: false, .. } => "memcpy",
            Self::MemCopy { may_overlap: true, .. } => "memmove",
            Self::MemSet { .. } => "memset",
            Self::LifetimeStart { .. } => "lifetime.start",
            Self::LifetimeEnd { .. } => "lifetime.end",
        }
    }
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are the LangRef's operands")]
pub enum Terminator {
    /// `ret`.
    Return(Option<Value>),
    /// `br label`.
    Jump(Block),
    /// `br i1`.
    Branch { condition: Value, if_true: Block, if_false: Block },
    /// `switch`. A case has zeros above the value's width.
    Switch { value: Value, default: Block, cases: Vec<(u128, Block)> },
    /// `unreachable`.
    Unreachable,
}

impl Terminator {
    /// The value that it returns or branches on.
    pub fn operand(&self) -> Option<Value> {
        match self {
            Self::Return(value) => *value,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } => Some(*value),
            Self::Jump(_) | Self::Unreachable => None,
        }
    }

    /// The same, to change it.
    pub fn operand_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Return(value) => value.as_mut(),
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } => Some(value),
            Self::Jump(_) | Self::Unreachable => None,
        }
    }

    /// The target of each edge; a block appears once for every edge to it.
    pub fn successors(&self) -> SmallVec<[Block; 4]> {
        match self {
            Self::Return(_) | Self::Unreachable => SmallVec::new(),
            Self::Jump(target) => smallvec![*target],
            Self::Branch { if_true, if_false, .. } => smallvec![*if_true, *if_false],
            Self::Switch { default, cases, .. } => {
                let targets = cases.iter().map(|(_, target)| *target);
                std::iter::once(*default).chain(targets).collect()
            }
        }
    }

    /// The same, to change them.
    pub fn successors_mut(&mut self) -> SmallVec<[&mut Block; 4]> {
        match self {
            Self::Return(_) | Self::Unreachable => SmallVec::new(),
            Self::Jump(target) => smallvec![target],
            Self::Branch { if_true, if_false, .. } => smallvec![if_true, if_false],
            Self::Switch { default, cases, .. } => {
                let targets = cases.iter_mut().map(|(_, target)| target);
                std::iter::once(default).chain(targets).collect()
            }
        }
    }
}
