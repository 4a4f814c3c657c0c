//! Executes one instruction.

use super::intrinsic::Meaning;
use super::lane::{Kind, Lane};
use super::plan::{Plan, Slot, Step};
use super::{
    Dropped, Lanes, Machine, Run, State, cast, float, float_mode, integer, intrinsic, pointer,
};
use crate::{
    BinaryOp, CallSite, CastOp, Flags, FloatMode, FloatPredicate, Func, IntPredicate, Intrinsic,
    Op, Scalar, Value,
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
            Op::ExtractValue { index, .. } => {
                state.set(step, 0, state.first(step)[usize::from(index)]);
            }
            Op::InsertValue { index, .. } => state.insert(step, Lane::exact(index.into())),
            Op::ExtractElement { .. } => {
                let lanes = state.first(step);
                let index = lane_index(lanes, state.operand(step, 1));
                state.set(step, 0, index.map_or_else(|poison| poison, |at| lanes[at]));
            }
            Op::InsertElement { .. } => state.insert(step, state.operand(step, 2)),
            Op::Shuffle { ref mask, .. } => state.shuffle(step, mask),
            Op::Call { callee, ref args, tail, ref site } => {
                let result = self.call_step(state, plan, callee, args, tail, site)?;
                state.set_all(step, &result);
            }
            Op::Intrinsic { intrinsic, ref args } => {
                state.set_all(step, &state.intrinsic(step, intrinsic, args.len()));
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

    #[inline(never)]
    fn call_step(
        &self,
        state: &mut State,
        plan: &Plan<'_>,
        callee: Func,
        args: &[Value],
        tail: bool,
        site: &CallSite,
    ) -> Run<Lanes> {
        let mut lanes: Vec<Lane> =
            args.iter().flat_map(|&arg| state.lanes(plan, arg)).copied().collect();
        let scopes = state.scopes.count();
        let types = args.iter().map(|&arg| plan.function.ty(arg));
        state.check_arguments(types.zip(site.args.iter().copied()), &mut lanes)?;
        let mut result = self.call(state, callee, &mut lanes, tail, &site.result)?;
        state.scopes.close(scopes);
        state.check_promises(&site.result, &mut result)?;
        Ok(result)
    }
}

/// The lane that `index` names, or the poison that it gives.
fn lane_index(lanes: &[Lane], index: Lane) -> Result<usize, Lane> {
    match index.as_exact() {
        Some(at) if at < lanes.len() as u64 => Ok(at as usize),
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

    fn set_all(&mut self, step: &Step<'_>, lanes: &[Lane]) {
        for (index, &lane) in lanes.iter().enumerate() {
            self.set(step, index, lane);
        }
    }

    #[inline(never)]
    fn apply_float_mode(&mut self, step: &Step<'_>, mode: FloatMode) {
        let rounds = matches!(step.op, Op::Binary { .. } | Op::Cast { op: CastOp::FpTrunc, .. });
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
        self.lanewise(step, |state, [a, b]| {
            let by_object = a.unknown | b.unknown != 0 && flags.is_empty();
            let answer = by_object.then(|| pointer::compare(&state.memory, predicate, width, a, b));
            Ok(answer.flatten().unwrap_or_else(|| integer::compare(predicate, flags, width, a, b)))
        })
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
            self.set_all(step, &cast::regroup(step.operand_type, step.ty, self.first(step)));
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
        let terms = step.gep_steps.iter().map(|term| match term.index {
            Some(index) => {
                (plan.function.ty(index).width(), self.lanes(plan, index)[0], term.bytes)
            }
            None => (Scalar::I32.width(), Lane::exact(1), term.bytes),
        });
        let is_in_bounds = flags.contains(Flags::INBOUNDS);
        self.set(step, 0, pointer::gep(&self.memory, is_in_bounds, self.operand(step, 0), terms));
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
    fn intrinsic(&self, step: &Step<'_>, intrinsic: Intrinsic, arg_count: usize) -> Lanes {
        let (from, to) = (step.operand_type.element(), step.ty.element());
        let lanewise = |compute: &dyn Fn(&[Lane]) -> Lane| {
            let lane = |index| {
                // The poison flag is a scalar even beside vectors.
                let arg = |arg: usize| {
                    step.operands[arg].index() + if arg < intrinsic.arity() { index } else { 0 }
                };
                compute(&[0, 1, 2].map(|position| self.slots[arg(position)])[..arg_count])
            };
            (0..step.ty.lane_count()).map(lane).collect()
        };
        match Meaning::of(intrinsic) {
            Meaning::Bits(compute) => {
                lanewise(&|args| intrinsic::on_bits(intrinsic, compute, from.width(), args))
            }
            Meaning::Lanes(compute) => lanewise(&|args| compute(from, to, args)),
            Meaning::Reduction(compute) => {
                let lanes = self.first(step).iter().copied();
                let combine = |a, b| intrinsic::on_bits(intrinsic, compute, from.width(), &[a, b]);
                Lanes::from_elem(lanes.reduce(combine).unwrap_or(Lane::POISON), 1)
            }
            Meaning::Overflow { op, signed } => {
                let (lhs, rhs) = (self.operand(step, 0), self.operand(step, 1));
                intrinsic::with_overflow(op, signed, from.width(), lhs, rhs).into()
            }
        }
    }
}
