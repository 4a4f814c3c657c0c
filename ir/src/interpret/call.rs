//! Calls: who is called, and what crosses into its frame.

use super::cells::Cell;
use super::lane::Kind;
use super::plan::Plan;
use super::{Dropped, Lane, Lanes, Machine, Run, State, callee, float_mode, variadic};
use crate::{Align, ByteOrder, CallSite, Func, Input, Passing, Signature, Tail, Type, Value};

/// The arguments of one call.
pub(super) struct Arguments {
    /// Those of the parameters. The ones for a definition's `...` are not among them.
    pub(super) lanes: Vec<Lane>,
    /// For each `byval` parameter: its lane, and the bytes and the alignment of its copy.
    copies: Vec<(usize, Vec<Cell>, Align)>,
    /// What stands for a definition's `...`, as it lies in memory.
    variadic: Vec<Cell>,
}

impl Arguments {
    /// The lanes that a declared function is given: for a copy its words.
    pub(super) fn passed(&self, order: ByteOrder) -> Run<Vec<Lane>> {
        let mut passed = self.lanes.clone();
        for (lane, cells, _) in self.copies.iter().rev() {
            passed.splice(*lane..=*lane, variadic::words(cells, order)?);
        }
        Ok(passed)
    }
}

impl State {
    /// `extra` are the types of a definition's arguments for its `...`, whose lanes come last.
    pub(super) fn gather(
        &mut self,
        signature: &Signature,
        mut lanes: Vec<Lane>,
        extra: &[Type],
    ) -> Run<Arguments> {
        let (mut copies, mut lane) = (Vec::new(), 0);
        for param in &signature.params {
            if let Passing::ByValue { bytes, align } = param.passing {
                let range = self.access(lanes[lane], bytes.into(), align, false)?;
                self.track(&range, align, false);
                self.consume_fuel(bytes / 8)?;
                copies.push((lane, self.memory.cells()[range].to_vec(), align));
            }
            lane += param.ty.lane_count();
        }
        let rest =
            lanes.split_off(lanes.len() - extra.iter().map(|ty| ty.lane_count()).sum::<usize>());
        Ok(Arguments {
            lanes,
            copies,
            variadic: variadic::lay_out(signature, extra, &rest, self.memory.order)?,
        })
    }
}

impl Machine<'_> {
    /// Runs a defined function.
    pub(super) fn function(
        &self,
        state: &mut State,
        func: Func,
        mut args: Arguments,
    ) -> Run<Lanes> {
        let plan = &self.plans[func];
        let (signature, scopes) = (plan.function.signature(), state.scopes.count());
        let frame = state.memory.enter_frame();
        for (lane, cells, align) in &args.copies {
            args.lanes[*lane] = state.memory.allocate(cells.len() as u32, *align, true)?;
            state.memory.fill(args.lanes[*lane], cells)?;
        }
        if signature.variadic_after.is_some() {
            state.begin_variadic(signature, &args.variadic)?;
        }
        if plan.has_attributes {
            state.check_parameters(signature.fixed(), &mut args.lanes)?;
            for (lane, scalar) in
                args.lanes.iter_mut().zip(signature.params.iter().flat_map(|it| it.ty.lanes()))
            {
                *lane = float_mode::value(plan.float_mode, scalar, *lane);
                state.approximate |= *lane == Lane::MAYBE_POISON;
            }
        }
        state.slots[plan.slots.start..][..args.lanes.len()].copy_from_slice(&args.lanes);
        let mut result = self.body(state, func)?;
        if signature.variadic_after.is_some() {
            state.variadic_lists.pop();
        }
        state.memory.leave_frame(frame);
        state.scopes.close(scopes);
        state.check_promises(&signature.result.promises, &mut result)?;
        if let Some(argument) = returned(signature, &args.lanes) {
            let is_same = |(a, b): (&Lane, &Lane)| {
                (a.bits, a.unknown, state.memory.object_of(state.memory.with_object(*a)))
                    == (b.bits, b.unknown, state.memory.object_of(state.memory.with_object(*b)))
                    && (a.unknown == 0 || matches!(a.kind, Kind::Pointer(_)))
            };
            if !argument.iter().zip(&result).all(is_same) {
                return Err(Dropped::Undefined("the result is not the `returned` argument"));
            }
        }
        Ok(result)
    }

    #[inline(never)]
    pub(super) fn call(
        &self,
        state: &mut State,
        plan: &Plan<'_>,
        (named, pointer): (Func, Option<Value>),
        args: &[Value],
        tail: Tail,
        site: &CallSite,
    ) -> Run<Lanes> {
        let (callee, callback) = match pointer {
            Some(pointer) => self.resolve(state, named, state.lanes(plan, pointer)[0])?,
            None => (named, None),
        };
        let (function, scopes) = (self.plans[callee].function, state.scopes.count());
        let signature = function.signature();
        let mut lanes =
            Vec::from_iter(args.iter().flat_map(|&arg| state.lanes(plan, arg)).copied());
        let types = args.iter().map(|&arg| plan.function.ty(arg));
        state.check_arguments(types.clone().zip(site.args.iter().copied()), &mut lanes)?;
        let extra = Vec::from_iter(types.skip(if function.is_declaration() {
            args.len()
        } else {
            signature.fixed().len()
        }));
        let mut args = state.gather(signature, lanes, &extra)?;
        if tail == Tail::Must && signature.variadic_after.is_some() {
            args.variadic = state.forwarded()?;
            if function.is_declaration() {
                args.lanes.extend(variadic::forwarded_words(
                    signature,
                    &args.variadic,
                    state.memory.order,
                )?);
            }
        }
        let hidden = (tail != Tail::No).then(|| state.memory.hide_frame());
        let mut result = if function.is_declaration() {
            callee::call(state, (callee, callback), signature, args, &site.result)?
        } else {
            let slots = self.plans[callee].slots.clone();
            let saved = state.active.contains(&callee).then(|| state.slots[slots.clone()].to_vec());
            let result = self.function(state, callee, args)?;
            if let Some(saved) = saved {
                state.slots[slots].copy_from_slice(&saved);
            }
            result
        };
        state.memory.reveal(hidden.unwrap_or_default());
        state.scopes.close(scopes);
        state.check_promises(&site.result, &mut result)?;
        Ok(result)
    }

    /// The function behind a pointer, or the prototype itself and the number of a callback.
    fn resolve(
        &self,
        state: &mut State,
        prototype: Func,
        pointer: Lane,
    ) -> Run<(Func, Option<usize>)> {
        let wanted = self.plans[prototype].function;
        let Kind::Function(id) = pointer.kind else {
            let address = pointer.decide()?;
            let is_playable =
                wanted.attributes.convention().is_none() || wanted.uses_base_standard();
            let callback = Input::locate_callback(address).filter(|_| is_playable);
            if let Some(trace) = state.trace.as_mut().filter(|_| callback.is_none()) {
                trace.stray_function = Some(address);
            }
            return callback
                .map(|_| (prototype, callback))
                .ok_or(Dropped::Undefined("a call to no function"));
        };
        let found = self.plans[id.into()].function;
        let types = |it: &Signature| Vec::from_iter(it.params.iter().map(|param| param.ty));
        if !found.signature().passes_like(wanted.signature())
            || found.attributes.convention() != wanted.attributes.convention()
            || (found.is_declaration() && types(found.signature()) != types(wanted.signature()))
        {
            return Err(Dropped::Undefined("a call to a function of another type"));
        }
        Ok((id.into(), None))
    }
}

/// The lanes of the `returned` argument.
pub(super) fn returned<'a>(signature: &Signature, lanes: &'a [Lane]) -> Option<&'a [Lane]> {
    let (before, rest) = signature.params.split_at(signature.returned()?);
    let start = before.iter().map(|param| param.ty.lane_count()).sum();
    lanes.get(start..start + rest[0].ty.lane_count())
}
