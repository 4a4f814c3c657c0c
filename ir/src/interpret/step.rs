//! Executes one instruction.

use super::intrinsic::Meaning;
use super::lane::{Kind, Lane};
use super::plan::{Plan, Slot, Step};
use super::{
    Dropped, Lanes, Machine, Run, State, cast, float, float_mode, integer, intrinsic, pointer,
};
use crate::{
    BinaryOp, CastOp, Flags, FloatMode, FloatPredicate, IntPredicate, Intrinsic, Op, Scalar, Value,
    Width,
};

impl Machine<'_> {
    /// The larger arms are functions that are not inlined, so that this one's frame stays small.
    #[inline(never)]
    pub(super) fn step(&self, state: &mut State, plan: &Plan<'_>, step: &Step<'_>) -> Run<()> {
        match *step.op {
            Op::Binary { op, flags, .. } => state.binary(step, op, flags)?,
            Op::FNeg { flags, .. } => state.fneg(step, flags)?,
            Op::ICmp { predicate, flags, .. } => state.icmp(step, predicate, flags)?,
            Op::FCmp { predicate, flags, .. } => state.fcmp(step, predicate, flags)?,
            Op::Cast { op, flags, .. } => state.cast(step, op, flags)?,
            Op::Select { flags, .. } => state.select(step, flags),
            Op::Freeze { .. } => state.lanewise(step, |_, [lane]| Ok(integer::freeze(lane)))?,
            Op::Phi { .. } => unreachable!("a phi is copied on the edge to its block"),
            Op::Alloca { ref layout, align } => state.alloca(step, layout, align)?,
            Op::Load { align, ref promises, .. } => state.load(step, align, promises)?,
            Op::Store { align, .. } => state.store(step, align)?,
            Op::Gep { flags, .. } => state.gep(plan, step, flags),
            Op::DynamicAlloca { ref layout, align, .. } => {
                state.dynamic_alloca(step, layout, align)?
            }
            Op::Atomic { atomic, ref args } => {
                let accessed = args.get(1).map_or(step.ty, |&value| plan.function.ty(value));
                state.atomic(step, atomic, accessed)?;
            }
            Op::Stateful { intrinsic, ref args } => state.stateful(plan, step, intrinsic, args)?,
            Op::Opaque { ref opaque, ref args } => state.opaque(plan, step, opaque, args)?,
            Op::ExtractValue { index, .. } => {
                let member = step.operand_type.members()[usize::from(index)];
                state.set_all(step, &Lanes::from_slice(&state.first(step)[member.lanes()]));
            }
            Op::InsertValue { index, element, .. } => {
                let (member, mut lanes) =
                    (step.ty.members()[usize::from(index)], Lanes::from_slice(state.first(step)));
                lanes[member.lanes()].copy_from_slice(state.lanes(plan, element));
                state.set_all(step, &lanes);
            }
            Op::ExtractElement { .. } => {
                let lanes = state.first(step);
                let index = lane_index(lanes, state.operand(step, 1));
                state.set(step, 0, index.map_or_else(|poison| poison, |at| lanes[at]));
            }
            Op::InsertElement { .. } => state.insert(step, state.operand(step, 2)),
            Op::Shuffle { ref mask, .. } => state.shuffle(step, mask),
            Op::Call { callee, pointer, ref args, tail, ref site } => {
                let result = self.call(state, plan, (callee, pointer), args, tail, site)?;
                state.set_all(step, &result);
            }
            Op::Intrinsic { intrinsic, ref args } => {
                state.set_all(step, &state.intrinsic(plan, step, intrinsic, args)?);
            }
            Op::Assume { .. } => {
                if state.operand(step, 0).decide()? == 0 {
                    return Err(Dropped::Undefined("a false `assume` or a trap"));
                }
            }
            Op::MemCopy { dest_align, source_align, may_overlap, .. } => {
                state.memcpy(step, [dest_align, source_align], may_overlap)?
            }
            Op::MemSet { align, .. } => state.memset(step, align)?,
            Op::LifetimeStart { .. } => state.memory.set_live(state.operand(step, 0), true),
            Op::LifetimeEnd { .. } => state.memory.set_live(state.operand(step, 0), false),
        }
        if step.has_float_mode {
            state.apply_float_mode(step, plan.float_mode);
        }
        Ok(())
    }
}

/// The lane that `index` names, or the poison that it gives.
fn lane_index(lanes: &[Lane], index: Lane) -> Result<usize, Lane> {
    match index.as_exact() {
        Some(at) if at < lanes.len() as u128 => Ok(at as usize),
        Some(_) => Err(Lane::POISON),
        None => Err(Lane::opaque(true, &[index])),
    }
}

impl State {
    /// All lanes of the first operand.
    fn first(&self, step: &Step<'_>) -> &[Lane] {
        &self.slots[step.operands[0].lanes(step.operand_type)]
    }

    pub(super) fn operand(&self, step: &Step<'_>, index: usize) -> Lane {
        self.slots[step.operands[index].index()]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, step: &Step<'_>, index: usize, lane: Lane) {
        self.slots[step.result.index() + index] = lane;
        self.approximate |= lane.kind == Kind::MaybePoison;
        let seen_bools = &mut self.seen_bools[step.result.index()];
        seen_bools.was_false |= lane.as_exact() == Some(0);
        seen_bools.was_true |= lane.as_exact() == Some(1);
    }

    pub(super) fn set_all(&mut self, step: &Step<'_>, lanes: &[Lane]) {
        for (index, &lane) in lanes.iter().enumerate() {
            self.set(step, index, lane);
        }
    }

    #[inline(never)]
    fn apply_float_mode(&mut self, step: &Step<'_>, mode: FloatMode) {
        let rounds = matches!(
            step.op,
            Op::Binary { .. } | Op::Cast { op: CastOp::FpTrunc, .. } | Op::Intrinsic { .. }
        );
        for (index, scalar) in step.ty.lanes().enumerate() {
            let lane = self.slots[step.result.index() + index];
            let lane = if rounds { float_mode::rounded(mode, scalar, lane) } else { lane };
            self.set(step, index, float_mode::value(mode, scalar, lane));
        }
    }

    #[inline(always)]
    fn lanewise<const N: usize>(
        &mut self,
        step: &Step<'_>,
        compute: impl Fn(&Self, [Lane; N]) -> Run<Lane>,
    ) -> Run<()> {
        for index in 0..step.ty.lane_count() {
            let operands =
                std::array::from_fn(|operand| self.slots[step.operands[operand].index() + index]);
            let lane = compute(self, operands)?;
            self.set(step, index, lane);
        }
        Ok(())
    }

    #[inline(never)]
    fn binary(&mut self, step: &Step<'_>, op: BinaryOp, flags: Flags) -> Run<()> {
        let scalar = step.ty.element();
        if op.is_float() {
            return self.lanewise(step, |_, [a, b]| Ok(float::binary(op, flags, scalar, a, b)));
        }
        let width = scalar.width();
        self.lanewise(step, |state, [a, b]| {
            let are_plain = a.kind == Kind::Plain && b.kind == Kind::Plain;
            match (!are_plain)
                .then(|| pointer::arithmetic(&state.memory, op, flags, width, a, b))
                .flatten()
            {
                Some(lane) => Ok(lane),
                None => integer::binary(op, flags, width, a, b),
            }
        })
    }

    #[inline(never)]
    fn fneg(&mut self, step: &Step<'_>, flags: Flags) -> Run<()> {
        let scalar = step.ty.element();
        self.lanewise(step, |_, [lane]| {
            Ok(float::under_flags(flags, scalar, float::with_sign(scalar, lane, lane, true)))
        })
    }

    #[inline(never)]
    fn icmp(&mut self, step: &Step<'_>, predicate: IntPredicate, flags: Flags) -> Run<()> {
        let width = step.operand_type.width();
        self.lanewise(step, |state, [a, b]| Ok(state.compare(predicate, flags, width, a, b)))
    }

    #[inline]
    pub(super) fn compare(
        &self,
        predicate: IntPredicate,
        flags: Flags,
        width: Width,
        a: Lane,
        b: Lane,
    ) -> Lane {
        let by_object = a.unknown | b.unknown != 0 && flags.is_empty();
        let answer = by_object.then(|| pointer::compare(&self.memory, predicate, width, a, b));
        answer.flatten().unwrap_or_else(|| integer::compare(predicate, flags, width, a, b))
    }

    #[inline(never)]
    fn fcmp(&mut self, step: &Step<'_>, predicate: FloatPredicate, flags: Flags) -> Run<()> {
        let scalar = step.operand_type.element();
        self.lanewise(step, |_, [a, b]| Ok(float::compare(predicate, flags, scalar, a, b)))
    }

    #[inline(never)]
    fn cast(&mut self, step: &Step<'_>, op: CastOp, flags: Flags) -> Run<()> {
        let (from, to) = (step.operand_type.element(), step.ty.element());
        if op == CastOp::Bitcast && from.width() != to.width() {
            self.set_all(
                step,
                &cast::regroup(step.operand_type, step.ty, self.first(step), self.memory.order),
            );
            return Ok(());
        }
        let convert = |lane| cast::convert(op, flags, from, to, lane);
        if from.is_float() && op != CastOp::Bitcast {
            return self
                .lanewise(step, |_, [lane]| Ok(float::either_sign(from, to, lane, convert)));
        }
        self.lanewise(step, |_, [lane]| Ok(convert(lane)))
    }

    #[inline(never)]
    fn gep(&mut self, plan: &Plan<'_>, step: &Step<'_>, flags: Flags) {
        let of = |lanes: &[Lane], index: usize| lanes[index.min(lanes.len() - 1)];
        for index in 0..step.ty.lane_count() {
            let terms = step.gep_steps.iter().map(|term| match term.index {
                Some(value) => (
                    plan.function.ty(value).width(),
                    of(self.lanes(plan, value), index),
                    term.bytes,
                ),
                None => (Scalar::I32.width(), Lane::exact(1), term.bytes),
            });
            let base = of(self.first(step), index);
            let pointer =
                pointer::gep(&self.memory, flags.contains(Flags::INBOUNDS), base, terms.clone());
            if self.trace.is_some() && pointer.is_poison() {
                // The access that follows cannot tell where the pointer came from.
                let unchecked = pointer::gep(&self.memory, false, base, terms);
                let is_stray = self.memory.object_of(self.memory.with_object(base)).is_none();
                self.trace_reach(if is_stray { base } else { unchecked }, 1);
            }
            self.set(step, index, pointer);
        }
    }

    /// Gives the first operand, with the second in the lane that `index` names.
    #[inline(never)]
    fn insert(&mut self, step: &Step<'_>, index: Lane) {
        let mut lanes = Lanes::from_slice(self.first(step));
        match lane_index(&lanes, index) {
            Ok(at) => lanes[at] = self.operand(step, 1),
            Err(poison) => lanes.fill(poison),
        }
        self.set_all(step, &lanes);
    }

    #[inline(always)]
    fn select(&mut self, step: &Step<'_>, flags: Flags) {
        let [condition, if_true, if_false] = step.operands.map(Slot::index);
        let stride = usize::from(step.operand_type.is_vector());
        for (index, scalar) in step.ty.lanes().enumerate() {
            let mut arms = [self.slots[if_true + index], self.slots[if_false + index]];
            // The flags speak only of the result, so an arm that breaks one matters only if chosen.
            if !flags.is_empty() {
                arms = arms.map(|arm| float::under_flags(flags, scalar, arm));
            }
            let condition = self.slots[condition + index * stride];
            self.set(step, index, integer::select(scalar.width(), condition, arms[0], arms[1]));
        }
    }

    fn shuffle(&mut self, step: &Step<'_>, mask: &[Option<u8>]) {
        let count = step.operand_type.lane_count();
        let [first, second, _] = step.operands.map(Slot::index);
        for (index, source) in mask.iter().enumerate() {
            let lane = match source.map(usize::from) {
                Some(at) if at < count => self.slots[first + at],
                Some(at) => self.slots[second + at - count],
                None => Lane::POISON,
            };
            self.set(step, index, lane);
        }
    }

    #[inline(never)]
    fn intrinsic(
        &self,
        plan: &Plan<'_>,
        step: &Step<'_>,
        intrinsic: Intrinsic,
        args: &[Value],
    ) -> Run<Lanes> {
        let (from, to) = (step.operand_type.element(), step.ty.element());
        let operands = |index| {
            // An immediate is a scalar even beside vectors.
            let slot = |arg: usize| {
                step.operands[arg].index() + if arg < intrinsic.arity() { index } else { 0 }
            };
            [0, 1, 2].map(|arg| self.slots[slot(arg)])
        };
        let indices = 0..step.ty.lane_count();
        let lanewise = |compute: &dyn Fn(&[Lane]) -> Lane| {
            indices.clone().map(|index| compute(&operands(index)[..args.len()])).collect()
        };
        Ok(match Meaning::of(intrinsic) {
            Meaning::Bits(compute) => {
                lanewise(&|args| intrinsic::on_bits(intrinsic, compute, from.width(), args))
            }
            Meaning::Lanes(compute) => lanewise(&|args| compute(from, to, args)),
            Meaning::FixedPoint { signed, saturates } => {
                let product = |index| {
                    intrinsic::fixed_point(signed, saturates, from.width(), &operands(index))
                };
                indices.map(product).collect::<Run<_>>()?
            }
            Meaning::LaneMask => {
                let [base, count, _] = operands(0);
                indices.map(|index| intrinsic::is_active(index, base, count)).collect()
            }
            Meaning::FloatReduction(combine) => {
                let lanes = args.iter().flat_map(|&arg| self.lanes(plan, arg)).copied();
                let whole = lanes.reduce(|a, b| combine(from, a, b)).unwrap_or(Lane::POISON);
                Lanes::from_elem(float::quieted(from, whole), 1)
            }
            Meaning::Reduction(compute) => {
                let lanes = self.first(step).iter().copied();
                let combine = |a, b| intrinsic::on_bits(intrinsic, compute, from.width(), &[a, b]);
                Lanes::from_elem(lanes.reduce(combine).unwrap_or(Lane::POISON), 1)
            }
            Meaning::Overflow { op, signed } => {
                let (lhs, rhs) = (self.operand(step, 0), self.operand(step, 1));
                intrinsic::with_overflow(op, signed, from.width(), lhs, rhs).into()
            }
        })
    }
}
