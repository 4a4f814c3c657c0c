//! LLVM's InstructionSimplify: replaces an instruction by a value that exists already, or by a
//! constant, and never makes a new one.
//!
//! A rule is asked about an operation, not an instruction, so rules can ask each other about
//! operations that exist nowhere: "would `b op c` simplify?". A small budget bounds that recursion.
//! An answer may be less poisonous than the operation, never more. `undef` is taken for an unknown
//! value, which is always sound.

mod arithmetic;
mod bitwise;
mod bounds;
mod compare;
mod constant;
mod float;
mod generic;
mod implication;
mod order;
mod other;
mod pointer;
mod select;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use foldcheck_ir::{
    BinaryOp, Block, CastOp, Cfg, Constant, Flags, Function, Global, Op, Type, Value, Variable,
};

use self::bounds::Bounds;
use super::{Rule, RuleCounts};
use crate::Options;

/// How deep rules may ask other rules.
const BUDGET: Budget = Budget(3);

#[derive(Clone, Copy)]
struct Budget(u8);

impl Budget {
    fn spend(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }
}

/// The rule that applies, and the value that it gives.
type Found = Option<(Rule, Value)>;

/// A binary operation, which may or may not be an instruction.
#[derive(Clone, Copy)]
struct Binary {
    op: BinaryOp,
    flags: Flags,
    lhs: Value,
    rhs: Value,
}

impl Binary {
    /// The operands both ways round if that is allowed, or else twice the same way.
    fn commuted(self) -> [(Value, Value); 2] {
        let written = (self.lhs, self.rhs);
        [written, if self.op.is_commutative() { (self.rhs, self.lhs) } else { written }]
    }
}

pub(super) fn run(
    function: &mut Function,
    globals: &PrimaryMap<Global, Variable>,
    options: &Options,
    fired: &mut RuleCounts,
) {
    let cfg = Cfg::new(function);
    let mut home = SecondaryMap::with_capacity(function.values().len());
    let mut users = SecondaryMap::<Value, Vec<Value>>::with_capacity(function.values().len());
    let mut worklist = Vec::new();
    for &block in cfg.reverse_postorder().iter().rev() {
        for (inst, op) in function.ops(block).rev() {
            home[inst] = Some(block);
            op.operands()
                .filter(|&operand| function.op(operand).is_some())
                .for_each(|operand| users[operand].push(inst));
            worklist.push(inst);
        }
    }
    let mut simplifier = Simplifier { function, globals, options, cfg, home };
    let mut replaced = SecondaryMap::<Value, Option<Value>>::new();
    let mut is_settled = SecondaryMap::<Value, bool>::new();
    let before = fired.total();
    while let Some(inst) = worklist.pop() {
        is_settled[inst] = true;
        let Some((rule, value)) =
            replaced[inst].is_none().then(|| simplifier.instruction(inst)).flatten()
        else {
            continue;
        };
        fired.count(rule);
        replaced[inst] = Some(value);
        for user in std::mem::take(&mut users[inst]) {
            let operands = simplifier.function.op_mut(user).into_iter().flat_map(Op::operands_mut);
            operands.filter(|operand| **operand == inst).for_each(|operand| *operand = value);
            users[value].push(user);
            worklist.extend(std::mem::take(&mut is_settled[user]).then_some(user));
        }
    }
    if fired.total() > before {
        // Terminators and unreachable blocks are not on the worklist.
        function.map_uses(|value| {
            std::iter::successors(Some(value), |&value| replaced[value]).last().unwrap_or(value)
        });
        function.retain_insts(|inst| replaced[inst].is_none());
        function.remove_dead_code();
    }
}

struct Simplifier<'a> {
    function: &'a mut Function,
    globals: &'a PrimaryMap<Global, Variable>,
    options: &'a Options,
    cfg: Cfg,
    /// The block of each reachable instruction.
    home: SecondaryMap<Value, Option<Block>>,
}

impl Simplifier<'_> {
    fn instruction(&mut self, inst: Value) -> Found {
        let (ty, op) =
            (self.ty(inst), self.function.op(inst).filter(|op| !op.has_side_effects())?.clone());
        let found = if let Op::Phi { incoming } = &op {
            self.phi(inst, incoming)
        } else {
            self.operation(ty, &op, BUDGET)
        };
        found.filter(|&(_, value)| value != inst).or_else(|| {
            let bits = (ty.is_int() && ty.width().bits() > 1)
                .then(|| self.bounds(inst).as_constant())??;
            self.number(Rule::KnownBits, ty, bits)
        })
    }

    fn operation(&mut self, ty: Type, op: &Op, budget: Budget) -> Found {
        self.fold_constants(ty, op).or_else(|| self.by_opcode(ty, op, budget)).or_else(|| {
            let can_thread = matches!(op, Op::Binary { .. } | Op::ICmp { .. } | Op::FCmp { .. });
            self.thread(ty, op, budget.spend().filter(|_| can_thread)?)
        })
    }

    fn by_opcode(&mut self, ty: Type, op: &Op, budget: Budget) -> Found {
        match *op {
            Op::Binary { op, flags, lhs, rhs } if op.is_float() => {
                self.float_arithmetic(Binary { op, flags, lhs, rhs })
            }
            Op::Binary { op, flags, lhs, rhs } => {
                self.integer_arithmetic(Binary { op, flags, lhs, rhs }, budget)
            }
            Op::FNeg { value, .. } => Some((Rule::DoubleNegation, self.float_negated(value)?)),
            Op::ICmp { predicate, lhs, rhs, .. } => self.icmp(predicate, lhs, rhs, budget),
            Op::FCmp { predicate, flags, lhs, rhs } => self.fcmp(predicate, flags, lhs, rhs),
            Op::Select { condition, if_true, if_false, .. } => {
                self.select(condition, if_true, if_false, budget)
            }
            Op::Gep { base, .. } => {
                (self.constant_distance(op)? == 0).then_some((Rule::GepZero, base))
            }
            Op::Cast { op, value, .. } => Some((Rule::CastUndone, self.cast(op, value, ty)?)),
            Op::Freeze { value } => {
                matches!(self.function.op(value)?, Op::Freeze { .. } | Op::Alloca { .. })
                    .then_some((Rule::FreezeDefined, value))
            }
            Op::ExtractValue { aggregate, index } => self.inserted(aggregate, index.into()),
            Op::ExtractElement { vector, index } => {
                self.inserted(vector, self.function.as_bits(index)?)
            }
            Op::Intrinsic { intrinsic, ref args } => self.intrinsic(intrinsic, args),
            Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::InsertValue { .. }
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
            | Op::LifetimeEnd { .. } => None,
        }
    }

    /// What `lhs op rhs`, without flags, would simplify to.
    fn ask(&mut self, op: BinaryOp, lhs: Value, rhs: Value, budget: Budget) -> Option<Value> {
        Some(self.operation(self.ty(lhs), &Op::binary(op, lhs, rhs), budget)?.1)
    }

    fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    fn same(&self, a: Value, b: Value) -> bool {
        self.function.same(a, b)
    }

    /// Whether every lane is the low bits of `bits`.
    fn is(&self, value: Value, bits: u128) -> bool {
        self.function.as_bits(value) == Some(bits & self.ty(value).width().mask())
    }

    fn is_poison(&self, value: Value) -> bool {
        self.function.as_constant(value) == Some(&Constant::POISON)
    }

    fn number(&mut self, rule: Rule, ty: Type, bits: u128) -> Found {
        Some((rule, self.function.bits(ty, bits)))
    }

    fn as_binary(&self, value: Value) -> Option<Binary> {
        let &Op::Binary { op, flags, lhs, rhs } = self.function.op(value)? else { return None };
        Some(Binary { op, flags, lhs, rhs })
    }

    fn matching(&self, op: BinaryOp, value: Value) -> Option<Binary> {
        self.as_binary(value).filter(|binary| binary.op == op)
    }

    /// The source of a cast of that kind.
    fn cast_from(&self, wanted: CastOp, value: Value) -> Option<Value> {
        let &Op::Cast { op, value, .. } = self.function.op(value)? else { return None };
        (op == wanted).then_some(value)
    }

    fn bounds(&self, value: Value) -> Bounds {
        Bounds::of(self.function, value)
    }

    /// Whether a value is computed before `block` is entered, and so is the same on all its edges.
    fn is_available_at(&self, value: Value, block: Block) -> bool {
        self.function.op(value).is_none()
            || self.home[value].is_some_and(|home| home != block && self.cfg.dominates(home, block))
    }
}
