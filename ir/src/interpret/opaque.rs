//! Inline assembly, and the intrinsics whose values come from a reference build.

use super::plan::{Plan, Step};
use super::{Dropped, Lane, Run, State, float};
use crate::opaque::{MaskAccess, Role};
use crate::{Float, Opaque, ReferenceValue, Scalar, Value};

/// The fuel that a value of the reference costs, which bounds the size of a run's record.
const FUEL: u32 = 10;

impl State {
    #[inline(never)]
    pub(super) fn opaque(
        &mut self,
        plan: &Plan<'_>,
        step: &Step<'_>,
        opaque: &Opaque,
        args: &[Value],
    ) -> Run<()> {
        let lanes = Vec::from_iter(args.iter().flat_map(|&arg| self.lanes(plan, arg)).copied());
        let mut result = vec![Lane::opaque(false, &[]); step.ty.lane_count()];
        match &opaque.role {
            Role::Barrier(accesses) => {
                for access in accesses {
                    match *access {
                        MaskAccess::Set(is_masked) => self.interrupt_mask = Some(is_masked),
                        MaskAccess::Read => {
                            let known = result.first_mut().zip(self.interrupt_mask);
                            known.into_iter().for_each(|(lane, it)| *lane = Lane::exact(it.into()));
                        }
                        MaskAccess::Write(operand) => {
                            let lane = result.iter().chain(&lanes).nth(operand);
                            self.interrupt_mask =
                                lane.and_then(|it| it.as_exact()).map(|it| it & 1 == 1);
                        }
                    }
                }
            }
            Role::Computation => match lanes.iter().map(|lane| lane.as_exact()).collect() {
                Some(args) => result = self.referred(plan, step, opaque, args)?,
                None => result.fill(Lane::opaque(false, &lanes)),
            },
        }
        self.set_all(step, &result);
        Ok(())
    }

    fn referred(
        &mut self,
        plan: &Plan<'_>,
        step: &Step<'_>,
        opaque: &Opaque,
        args: Vec<u128>,
    ) -> Run<Vec<Lane>> {
        self.consume_fuel(FUEL)?;
        if !opaque.has_lanes_for(&args, step.ty) {
            return Err(Dropped::Unmodelled("an MVE predicate covers part of a lane"));
        }
        let callee = opaque.callee().to_string();
        let is_this = |it: &&ReferenceValue| {
            it.callee == callee && it.args == args && it.result.len() == step.ty.lane_count()
        };
        let result = match self.given_reference_values.iter().find(is_this) {
            Some(given) => Some(given.result.clone()),
            None => opaque
                .reference
                .as_ref()
                .and_then(|it| it.evaluate(plan.function, step.value, &args)),
        };
        let result = result.ok_or(Dropped::NoReference)?;
        let lane = |(scalar, &bits): (Scalar, &u128)| match Float::new(scalar, bits) {
            Some(value) => float::computed(scalar, value),
            None => Lane::exact(bits & scalar.width().mask()),
        };
        let mut lanes = Vec::from_iter(step.ty.lanes().zip(&result).map(lane));
        if let (Some(last), unknown @ 1..) = (lanes.last_mut(), opaque.unspecified_bits()) {
            *last = Lane::partial(Scalar::I32.width(), last.known_bits(), unknown, &[]);
        }
        self.reference_values.push(ReferenceValue { callee, args, result });
        Ok(lanes)
    }
}
