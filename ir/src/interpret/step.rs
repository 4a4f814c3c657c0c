//! Executes one instruction.

use super::intrinsic::Meaning;
use super::lane::{Kind, Lane};
use super::plan::{Plan, Slot, Step};
use super::{Dropped, Lanes, Machine, Run, State, cast, cells, float, integer, intrinsic, pointer};
use crate::{Align, CastOp, Flags, Intrinsic, Op, Scalar, Type};

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn step(&self, state: &mut State, plan: &Plan<'_>, step: &Step<'_>) -> Run<()> {
        match *step.op {
            Op::ExtractValue { index, .. } => {
                state.set(step, 0, state.slots[step.operands[0].index() + usize::from(index)]);
            }
            Op::Shuffle { ref mask, .. } => state.shuffle(step, mask),
            Op::Select { flags, .. } => state.select(step, flags),
            Op::Load { .. } | Op::Store { .. } => return state.memory_step(step),
            Op::Binary { .. } | Op::ICmp { .. } | Op::FCmp { .. } | Op::Cast { .. } => {
                return self.lanewise_step(state, plan, step);
            }
            _ => return self.uncommon_step(state, plan, step),
        }
        Ok(())
    }

    #[inline(never)]
    fn lanewise_step(&self, state: &mut State, plan: &Plan<'_>, step: &Step<'_>) -> Run<()> {
        let (from, to) = (step.operand_type.element(), step.ty.element());
        match *step.op {
            Op::Binary { op, flags, .. } if op.is_float() => {
                state.lanewise(step, |_, [a, b]| Ok(float::binary(op, flags, to, a, b)))
            }
            Op::Binary { op, flags, .. } => state.lanewise(step, |_, [a, b]| {
                let are_plain = a.kind == Kind::Plain && b.kind == Kind::Plain;
                match (!are_plain)
                    .then(|| pointer::arithmetic(op, flags, to.width(), a, b))
                    .flatten()
                {
                    Some(lane) => Ok(lane),
                    None => integer::binary(op, flags, to.width(), a, b),
                }
            }),
            Op::ICmp { predicate, flags, .. } => state.lanewise(step, |state, [a, b]| {
                let by_object = a.unknown | b.unknown != 0 && flags.is_empty();
                let answer = by_object
                    .then(|| pointer::compare(&state.memory, predicate, from.width(), a, b));
                Ok(answer
                    .flatten()
                    .unwrap_or_else(|| integer::compare(predicate, flags, from.width(), a, b)))
            }),
            Op::FCmp { predicate, flags, .. } => {
                state.lanewise(step, |_, [a, b]| Ok(float::compare(predicate, flags, from, a, b)))
            }
            Op::Cast { op, flags, .. } if op != CastOp::Bitcast || from.width() == to.width() => {
                state.lanewise(step, |_, [lane]| Ok(cast::convert(op, flags, from, to, lane)))
            }
            _ => self.uncommon_step(state, plan, step),
        }
    }

    #[inline(never)]
    fn uncommon_step(&self, state: &mut State, plan: &Plan<'_>, step: &Step<'_>) -> Run<()> {
        let scalar = step.ty.element();
        let first = &state.slots[step.operands[0].lanes(step.operand_type)];
        let lanes: Lanes = match *step.op {
            Op::FNeg { flags, .. } => {
                let negate = |lane| {
                    float::promised(
                        flags,
                        scalar,
                        &[lane],
                        float::with_sign(scalar, lane, lane, true),
                    )
                };
                first.iter().copied().map(negate).collect()
            }
            Op::Freeze { .. } => first.iter().copied().map(integer::freeze).collect(),
            Op::Cast { .. } => cast::regroup(step.operand_type, step.ty, first),
            Op::Gep { flags, .. } => {
                let terms = step.gep_steps.iter().map(|term| match term.index {
                    Some(index) => {
                        (plan.function.ty(index).width(), state.lanes(plan, index)[0], term.bytes)
                    }
                    None => (Scalar::I32.width(), Lane::exact(1), term.bytes),
                });
                let is_in_bounds = flags.contains(Flags::INBOUNDS);
                state.set(step, 0, pointer::gep(&state.memory, is_in_bounds, first[0], terms));
                return Ok(());
            }
            Op::InsertValue { index, .. } => {
                replaced(first, Lane::exact(index.into()), state.operand(step, 1))
            }
            Op::ExtractElement { .. } => Lanes::from_elem(
                lane_index(first, state.operand(step, 1))
                    .map_or_else(|poison| poison, |at| first[at]),
                1,
            ),
            Op::InsertElement { .. } => {
                replaced(first, state.operand(step, 2), state.operand(step, 1))
            }
            Op::Intrinsic { intrinsic, ref args } => state.intrinsic(step, intrinsic, args.len()),
            Op::Call { callee, ref args, tail } => {
                let args: Vec<Lane> =
                    args.iter().flat_map(|&arg| state.lanes(plan, arg)).copied().collect();
                self.call(state, callee, &args, tail)?
            }
            Op::Assume { .. } if first[0].decide()? == 0 => {
                return Err(Dropped::Undefined("a false `assume` or a trap"));
            }
            Op::Assume { .. } => return Ok(()),
            _ => return state.memory_step(step),
        };
        for (index, &lane) in lanes.iter().enumerate() {
            state.set(step, index, lane);
        }
        Ok(())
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

fn replaced(lanes: &[Lane], index: Lane, element: Lane) -> Lanes {
    let mut result = Lanes::from_slice(lanes);
    match lane_index(lanes, index) {
        Ok(at) => result[at] = element,
        Err(poison) => result.fill(poison),
    }
    result
}

impl State {
    fn operand(&self, step: &Step<'_>, index: usize) -> Lane {
        self.slots[step.operands[index].index()]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, step: &Step<'_>, index: usize, lane: Lane) {
        self.slots[step.result.index() + index] = lane;
        self.approximate |= lane.kind == Kind::MaybePoison;
        let outcomes = &mut self.outcomes[step.result.index()];
        outcomes.was_false |= lane.as_exact() == Some(0);
        outcomes.was_true |= lane.as_exact() == Some(1);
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

    #[inline(always)]
    fn select(&mut self, step: &Step<'_>, flags: Flags) {
        let [condition, if_true, if_false] = step.operands.map(Slot::index);
        let stride = usize::from(step.operand_type.is_vector());
        for (index, scalar) in step.ty.lanes().enumerate() {
            let arms = [self.slots[if_true + index], self.slots[if_false + index]];
            let mut lane = integer::select(
                scalar.width(),
                self.slots[condition + index * stride],
                arms[0],
                arms[1],
            );
            // The LangRef does not say whether the flags speak of the arm that is not chosen.
            if !flags.is_empty()
                && float::promised(flags, scalar, &arms, lane).is_poison()
                && !lane.is_poison()
            {
                lane = Lane::MAYBE_POISON;
            }
            self.set(step, index, lane);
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
                let lanes = self.slots[step.operands[0].lanes(step.operand_type)].iter().copied();
                let combine = |a, b| intrinsic::on_bits(intrinsic, compute, from.width(), &[a, b]);
                Lanes::from_elem(lanes.reduce(combine).unwrap_or(Lane::POISON), 1)
            }
            Meaning::Overflow { op, signed } => {
                let (lhs, rhs) = (self.operand(step, 0), self.operand(step, 1));
                intrinsic::with_overflow(op, signed, from.width(), lhs, rhs).into()
            }
        }
    }

    fn memory_step(&mut self, step: &Step<'_>) -> Run<()> {
        let [first, second, third] = [0, 1, 2].map(|index| self.operand(step, index));
        match *step.op {
            Op::Alloca { ref layout, align } => {
                self.burn(layout.size() / 256)?;
                self.slots[step.result.index()] =
                    self.memory.allocate(layout.size(), align, !step.has_lifetime)?;
            }
            Op::Load { align, .. } => {
                let range = self.memory.access(first, step.ty.store_size().into(), align, false)?;
                cells::read(
                    &self.memory.cells()[range],
                    step.ty,
                    &mut self.slots[step.result.lanes(step.ty)],
                )?;
            }
            Op::Store { align, .. } => {
                let ty = step.operand_type;
                let range = self.memory.access(second, ty.store_size().into(), align, true)?;
                cells::write(
                    &mut self.memory.cells()[range],
                    ty,
                    &self.slots[step.operands[0].lanes(ty)],
                );
            }
            Op::MemCopy { align, may_overlap, .. } => {
                let dest = self.bulk_access(first, third, align, true)?;
                let source = self.bulk_access(second, third, align, false)?;
                if !may_overlap
                    && dest != source
                    && dest.start < source.end
                    && source.start < dest.end
                {
                    return Err(Dropped::Undefined("a `memcpy` between overlapping ranges"));
                }
                self.memory.cells().copy_within(source, dest.start);
            }
            Op::MemSet { align, .. } => {
                let dest = self.bulk_access(first, third, align, true)?;
                let mut byte = [cells::Cell::UNDEF];
                cells::write(&mut byte, Type::I8, &[second]);
                self.memory.cells()[dest].fill(byte[0]);
            }
            _ => self.memory.set_live(first, matches!(step.op, Op::LifetimeStart { .. })),
        }
        Ok(())
    }

    fn bulk_access(
        &mut self,
        pointer: Lane,
        length: Lane,
        align: Align,
        writes: bool,
    ) -> Run<std::ops::Range<usize>> {
        let range = self.memory.access(pointer, length.decide()?, align, writes)?;
        self.burn(range.len() as u32 / 8)?;
        Ok(range)
    }
}
