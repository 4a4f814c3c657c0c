//! The fast path for the commonest instructions, on numbers that are wholly known.
//!
//! It works on bare bits, and gives up at anything else: a pointer, a computed NaN, poison. The
//! instruction then runs again by the general path in `step`.

use super::intrinsic::Meaning;
use super::lane::Lane;
use super::plan::Step;
use super::{State, integer};
use crate::{
    BinaryOp, CastOp, Flags, Float, FloatPredicate, IntPredicate, Intrinsic, Op, Scalar, Type,
    Width,
};

#[derive(Clone, Copy)]
enum Action {
    Binary(BinaryOp),
    /// One that may be poison.
    Partial(BinaryOp, Flags),
    Compare(IntPredicate),
    FloatBinary(BinaryOp, Scalar),
    FloatCompare(FloatPredicate, Scalar),
    Resize,
    SignExtend,
    Select,
    Intrinsic(Intrinsic),
}

/// An instruction that works lane by lane, and has no undefined behaviour.
#[derive(Clone, Copy)]
pub(super) struct FastPath {
    action: Action,
    from: Width,
    to: Width,
    lanes: u8,
}

impl FastPath {
    pub(super) fn new(op: &Op, operand_type: Type, ty: Type) -> Option<Self> {
        let scalar = operand_type.element();
        let action = match *op {
            _ if ty.is_aggregate() || ty.lane_count() != operand_type.lane_count() => return None,
            Op::Binary { op, .. } if op.is_division() => return None,
            Op::Binary { op, flags, .. }
                if scalar.is_int() && (op.is_shift() || !flags.is_empty()) =>
            {
                Action::Partial(op, flags)
            }
            _ if !op.flags().is_empty() => return None,
            Op::Binary { op, .. } if op.is_float() => Action::FloatBinary(op, scalar),
            Op::FCmp { predicate, .. } => Action::FloatCompare(predicate, scalar),
            Op::Cast { op: CastOp::Bitcast, .. } | Op::Freeze { .. } => Action::Resize,
            _ if !scalar.is_int() => return None,
            Op::Binary { op, .. } => Action::Binary(op),
            Op::ICmp { predicate, .. } => Action::Compare(predicate),
            Op::Cast { op: CastOp::Trunc | CastOp::ZExt, .. } => Action::Resize,
            Op::Cast { op: CastOp::SExt, .. } => Action::SignExtend,
            Op::Select { .. } => Action::Select,
            Op::Intrinsic { intrinsic, .. }
                if matches!(Meaning::of(intrinsic), Meaning::Bits(_)) =>
            {
                Action::Intrinsic(intrinsic)
            }
            Op::FNeg { .. }
            | Op::Cast { .. }
            | Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Gep { .. }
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
            | Op::LifetimeEnd { .. } => return None,
        };
        let lanes = ty.lane_count() as u8;
        Some(Self { action, from: operand_type.width(), to: ty.width(), lanes })
    }

    /// Executes the step, or gives up.
    #[inline(always)]
    pub(super) fn run(&self, state: &mut State, step: &Step<'_>) -> Option<()> {
        let bits = self.lane(&state.slots, step, 0)?;
        state.set(step, 0, Lane::exact(bits));
        if self.lanes == 1 { Some(()) } else { self.other_lanes(state, step) }
    }

    #[inline(never)]
    fn other_lanes(&self, state: &mut State, step: &Step<'_>) -> Option<()> {
        for index in 1..self.lanes.into() {
            let bits = self.lane(&state.slots, step, index)?;
            state.set(step, index, Lane::exact(bits));
        }
        Some(())
    }

    #[inline(always)]
    fn lane(&self, slots: &[Lane], step: &Step<'_>, index: usize) -> Option<u128> {
        let bits_of = |operand: usize, index: usize| {
            slots[step.operands[operand].index() + index].as_number()
        };
        let operand = |operand: usize| bits_of(operand, index);
        let first = operand(0)?;
        Some(match self.action {
            Action::Binary(op) => integer::wrapping(op, self.to, first, operand(1)?),
            Action::Partial(op, flags) => integer::exact(op, flags, self.to, first, operand(1)?)?,
            Action::Compare(predicate) => predicate.holds(self.from, first, operand(1)?).into(),
            Action::FloatBinary(op, scalar) => {
                let value =
                    Float::new(scalar, first)?.arithmetic(op, Float::new(scalar, operand(1)?)?);
                (!value.is_nan()).then(|| value.bits())?
            }
            Action::FloatCompare(predicate, scalar) => {
                let ordering = Float::new(scalar, first)?.compare(Float::new(scalar, operand(1)?)?);
                predicate.holds_for(ordering).into()
            }
            Action::Resize => first & self.to.mask(),
            Action::SignExtend => self.from.signed(first) as u128 & self.to.mask(),
            Action::Select => operand(if first == 0 { 2 } else { 1 })?,
            Action::Intrinsic(intrinsic) => {
                let (second, third) = match intrinsic.arity() {
                    1 if intrinsic.has_poison_flag() => (bits_of(1, 0)?, 0),
                    1 => (0, 0),
                    2 => (operand(1)?, 0),
                    _ => (operand(1)?, operand(2)?),
                };
                let Meaning::Bits(compute) = Meaning::of(intrinsic) else { return None };
                compute(self.from, [first, second, third])? & self.to.mask()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Input, Interpreter, Rng, parse};

    /// `T` is a type, and `B` its `i1`s.
    const OF_INTEGERS: &str = "add T %a, %b; sub nuw T %a, %b; mul nsw T %a, %b; or disjoint T %a, %b
        and T %a, %b; xor T %a, %b; shl T %a, %b; shl nuw nsw T %a, %b; lshr exact T %a, %b; ashr T %a, %b
        icmp slt T %a, %b; icmp uge T %a, %b; trunc T %a to B; zext B %c to T; sext B %c to T
        select B %c, T %a, T %b; freeze T %a; call T @llvm.abs(T %a, i1 true)
        call T @llvm.ctlz(T %a, i1 false); call T @llvm.cttz(T %a, i1 true); call T @llvm.ctpop(T %a)
        call T @llvm.smin(T %a, T %b); call T @llvm.sshl.sat(T %a, T %b)
        call T @llvm.usub.sat(T %a, T %b); call T @llvm.fshl(T %a, T %b, T %b)";
    const OF_FLOATS: &str = "fadd T %a, %b; fsub T %a, %b; fmul T %a, %b; fdiv T %a, %b; frem T %a, %b
        fcmp ult T %a, %b; fcmp one T %a, %b; select B %c, T %a, T %b; freeze T %a; bitcast T %a to T";
    const EDGES: [u128; 10] =
        [0, 1, 2, 5, 0x80, 0x7f80_0000, 0x7fa0_0000, 0x8000_0000, 0x7ff0 << 48, u128::MAX];

    #[test]
    fn the_fast_path_gives_what_the_general_one_gives() {
        let integers =
            [("i8", "i1"), ("i33", "i1"), ("i64", "i1"), ("i128", "i1"), ("<3 x i32>", "<3 x i1>")];
        let floats = [("float", "i1"), ("double", "i1"), ("<2 x float>", "<2 x i1>")];
        let mut rng = Rng::new(1);
        for (list, types) in [(OF_INTEGERS, &integers[..]), (OF_FLOATS, &floats[..])] {
            for (inst, (ty, bools)) in
                list.split([';', '\n']).flat_map(|i| types.iter().map(move |t| (i, t)))
            {
                let text =
                    format!("define void @f(T %a, T %b, B %c) {{\n%r = {inst}\nret void\n}}");
                let text = text.replace('T', ty).replace('B', bools);
                let module = parse(&text).expect(&text).module;
                let (program, _) = module.extract(module.function_named("f").expect(&text));
                let (result, _) = program.function().all_ops().next().expect(&text);
                let (mut fast, mut general) =
                    (Interpreter::new(&program), Interpreter::new(&program));
                general.plans[program.entry].disable_fast_paths();
                for _ in 0..300 {
                    let input = Input::new((0..9).map(|_| {
                        EDGES.get(rng.below(13)).copied().unwrap_or_else(|| rng.wide_bits())
                    }));
                    let [fast, general] = [&mut fast, &mut general].map(|interpreter| {
                        interpreter.run(&input).expect(&text);
                        interpreter.last_value(program.entry, result).expect(&text).to_vec()
                    });
                    assert_eq!(fast, general, "{text} on {input:?}");
                }
            }
        }
    }
}
