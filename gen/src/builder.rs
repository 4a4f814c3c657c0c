//! The function being generated, and which of its values the next instruction may use.

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{
    Block, CastOp, Constant, Element, Extension, Family, FloatPredicate, Function, Global,
    Intrinsic, Module, Op, Param, Scalar, Signature, Terminator, Type, Value,
};

use crate::choices::Choices;
use crate::statements::Address;
use crate::style::Style;
use crate::tuning::{Adjustment, Tunables};
use crate::{Config, Feature};

/// What is known of a value's uses and of its safety.
#[derive(Clone, Copy, Default)]
pub(crate) struct ValueInfo {
    /// It has been chosen as an operand, so a fresh value is a better choice.
    pub(crate) picked: bool,
    /// An instruction reads it, so it need not be observed in any other way.
    pub(crate) consumed: bool,
    /// It may be poison or unspecified, so no branch, address or divisor should depend on it.
    pub(crate) risky: bool,
}

/// The state of one function.
pub(crate) struct Frame {
    pub(crate) function: Function,
    pub(crate) block: Block,
    /// The blocks in the order they were started.
    pub(crate) order: Vec<Block>,
    /// The numbers that instructions dominating this point have computed, oldest first.
    pub(crate) pool: Vec<Value>,
    /// Likewise the pointers to initialized memory.
    pub(crate) addresses: Vec<Address>,
    pub(crate) info: SecondaryMap<Value, ValueInfo>,
    /// Blocks that return early, each with its value. They get their `ret` once the result's type
    /// is known.
    pub(crate) exits: Vec<(Block, Value)>,
    /// The conditions that may be changed once the program is whole.
    pub(crate) adjustable: Vec<(Value, Adjustment)>,
    /// Whether this is the function under test.
    pub(crate) is_entry: bool,
    /// Whether its parameters are settled, since something else has the same.
    pub(crate) is_closed: bool,
    /// How it gives its result.
    pub(crate) returning: Returning,
}

/// What a function does with the value that sums it up.
#[derive(Clone, Copy)]
pub(crate) enum Returning {
    Plainly,
    /// It stores it through this first parameter, which is `sret`.
    Through(Value),
    /// It observes it, and returns this `returned` parameter.
    Parameter(Value),
    /// It returns a struct or an array that holds it.
    InAggregate,
}

impl Frame {
    pub(crate) fn new(name: String, is_entry: bool) -> Self {
        let mut function = Function::new(name, Signature::new([], Type::Void.into()));
        let block = function.add_block();
        let (pool, addresses, info, exits, adjustable) = Default::default();
        Self {
            function,
            block,
            order: vec![block],
            pool,
            addresses,
            info,
            exits,
            adjustable,
            is_entry,
            is_closed: false,
            returning: Returning::Plainly,
        }
    }
}

/// How much of a frame was visible when a block that does not dominate the rest began.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    pub(crate) values: usize,
    addresses: usize,
}

pub(crate) struct Builder<'a> {
    pub(crate) config: &'a Config,
    pub(crate) choices: Choices<'a>,
    pub(crate) style: Style,
    pub(crate) module: Module,
    pub(crate) frame: Frame,
    pub(crate) tunables: Tunables,
    /// The integer constants used so far.
    pub(crate) constants: Vec<u128>,
    /// The global in which values are stored to be compared, and how much of it is taken.
    pub(crate) output: Option<(Global, u32)>,
    /// How many expressions, and how many statements, enclose this point.
    pub(crate) expression_depth: u32,
    pub(crate) statement_depth: u32,
    /// Whether what is built now must be neither poison nor unspecified.
    pub(crate) must_be_defined: bool,
    pub(crate) has_array_loop: bool,
    /// How many more large statements the program may have.
    pub(crate) large_statements: u32,
    /// How many more bytes of padding the statement at hand is to have.
    pub(crate) padding_bytes: u32,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(mut choices: Choices<'a>, config: &'a Config) -> Self {
        Self {
            config,
            style: Style::new(&mut choices, config),
            choices,
            module: Module::default(),
            frame: Frame::new("f".to_owned(), true),
            tunables: Tunables::default(),
            constants: Vec::new(),
            output: None,
            expression_depth: 0,
            statement_depth: 0,
            must_be_defined: false,
            has_array_loop: false,
            large_statements: 0,
            padding_bytes: 0,
        }
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.style.has(feature)
    }

    /// True once in `times`, if `feature` is on and poison is acceptable here.
    pub(crate) fn takes_risk(&mut self, feature: Feature, times: usize) -> bool {
        self.choices.one_in(times) && self.has(feature) && !self.must_be_defined
    }

    pub(crate) fn ty(&self, value: Value) -> Type {
        self.frame.function.ty(value)
    }

    pub(crate) fn bits(&mut self, ty: Type, bits: u128) -> Value {
        self.frame.function.bits(ty, bits)
    }

    /// Adds an instruction exactly as given.
    pub(crate) fn emit(&mut self, ty: Type, op: Op) -> Value {
        let mut risky = self.is_partial(&op);
        for operand in op.operands() {
            self.frame.info[operand].consumed = true;
            self.frame.info[operand].picked = true;
            risky |= self.frame.info[operand].risky;
        }
        let value = self.frame.function.push(self.frame.block, ty, op);
        self.frame.info[value].risky = risky;
        if ty.is_int() || ty.is_float() {
            self.frame.pool.push(value);
        }
        value
    }

    /// Adds an instruction that guards nothing, so that tuning may change it if it is a condition.
    pub(crate) fn emit_adjustable(&mut self, ty: Type, op: Op) -> Value {
        let is_condition = ty.element() == Scalar::I1
            && matches!(
                op,
                Op::ICmp { .. } | Op::FCmp { .. } | Op::Cast { .. } | Op::ExtractValue { .. }
            )
            && op.operands().all(|operand| !self.ty(operand).is_pointer());
        let value = self.emit(ty, op);
        if is_condition && !self.style.keeps_tautologies {
            self.frame.adjustable.push((value, Adjustment::Change));
        }
        value
    }

    /// Adds an `fcmp` that keeps poison or a NaN away.
    pub(crate) fn emit_float_guard(
        &mut self,
        predicate: FloatPredicate,
        lhs: Value,
        rhs: Value,
    ) -> Value {
        let guard = self.emit(self.ty(lhs).with_element(Scalar::I1), Op::fcmp(predicate, lhs, rhs));
        self.frame.adjustable.push((guard, Adjustment::Drop));
        guard
    }

    /// Adds an instruction whose operands were chosen so that it adds no poison.
    pub(crate) fn emit_guarded(&mut self, ty: Type, op: Op) -> Value {
        let risky = op.operands().any(|operand| self.frame.info[operand].risky);
        let value = self.emit(ty, op);
        self.frame.info[value].risky = risky;
        value
    }

    /// Whether some defined operands give poison or unspecified bits.
    fn is_partial(&self, op: &Op) -> bool {
        let function = &self.frame.function;
        let may_be_any_nan =
            |value: Value| function.ty(value).is_float() && function.op(value).is_some();
        let is_indeterminate = |value| match function.as_constant(value) {
            Some(Constant::Splat(lane)) => !matches!(lane, Element::Bits(_)),
            Some(Constant::Lanes(lanes)) => {
                lanes.iter().any(|lane| !matches!(lane, Element::Bits(_)))
            }
            Some(Constant::Address { .. } | Constant::Function(_)) | None => false,
        };
        let by_opcode = match op {
            Op::Binary { op, rhs, .. } => op.is_shift() && function.as_constant(*rhs).is_none(),
            Op::Cast { op, value, .. } => {
                use CastOp::*;
                match op {
                    FpToSi | FpToUi | PtrToInt => true,
                    Bitcast => may_be_any_nan(*value),
                    Trunc | ZExt | SExt | FpTrunc | FpExt | UiToFp | SiToFp | IntToPtr => false,
                }
            }
            Op::Intrinsic { intrinsic: Intrinsic::Copysign, args } => may_be_any_nan(args[1]),
            Op::Intrinsic { intrinsic, args } => {
                (intrinsic.has_poison_flag() && function.as_bits(args[1]) == Some(1))
                    || matches!(intrinsic.family(), Family::Math | Family::FixedPoint)
            }
            Op::Shuffle { mask, .. } => mask.contains(&None),
            Op::FNeg { .. }
            | Op::ICmp { .. }
            | Op::FCmp { .. }
            | Op::Select { .. }
            | Op::Freeze { .. }
            | Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Gep { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::Call { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Assume { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => false,
        };
        by_opcode || !op.flags().is_empty() || op.operands().any(is_indeterminate)
    }

    /// A parameter or a result of that type, with a random extension if it is narrow.
    pub(crate) fn extended(&mut self, ty: Type) -> Param {
        let is_narrow = ty.is_scalar() && ty.is_int() && ty.width().bits() < 32;
        let extension =
            self.choices.pick([Extension::None, Extension::None, Extension::Zero, Extension::Sign]);
        Param { extension: if is_narrow { extension } else { Extension::None }, ..ty.into() }
    }

    pub(crate) fn add_param(&mut self, ty: Type) -> Value {
        if self.frame.is_closed {
            return self.constant(ty);
        }
        let passed = self.passable(ty);
        let param = self.extended(passed);
        let value = self.frame.function.add_param(param);
        if passed == ty { value } else { self.emit(ty, Op::cast(CastOp::Trunc, value)) }
    }

    /// What carries a value of this type across a call.
    pub(crate) fn passable(&self, ty: Type) -> Type {
        if self.config.passes(ty) { ty } else { ty.with_element(Scalar::I8) }
    }

    /// Ends the current block.
    pub(crate) fn terminate(&mut self, terminator: Terminator) {
        if let Some(operand) = terminator.operand() {
            self.frame.info[operand].consumed = true;
        }
        *self.frame.function.terminator_mut(self.frame.block) = terminator;
    }

    pub(crate) fn start_block(&mut self, block: Block) {
        self.frame.block = block;
        self.frame.order.push(block);
    }

    pub(crate) fn scope(&self) -> Scope {
        Scope { values: self.frame.pool.len(), addresses: self.frame.addresses.len() }
    }

    pub(crate) fn leave(&mut self, scope: Scope) {
        self.frame.pool.truncate(scope.values);
        self.frame.addresses.truncate(scope.addresses);
    }

    /// Builds something whose inner statements never run out, and all depend on the current record.
    pub(crate) fn with_endless_records<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let supply = self.choices.rng();
        let earlier = self.choices.replace_supply(Some(supply));
        let built = build(self);
        self.choices.replace_supply(earlier);
        built
    }

    /// Builds something on which a branch, an address or a divisor will depend.
    pub(crate) fn without_poison<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let was_careful = std::mem::replace(&mut self.must_be_defined, true);
        let built = build(self);
        self.must_be_defined = was_careful;
        built
    }
}
