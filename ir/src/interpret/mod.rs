//! The reference interpreter: what the LangRef says that a program does, and what it leaves open.
//!
//! Whatever is left open is tracked bit by bit and never compared. Where tracking is not exact it
//! errs towards knowing less, so it can hide a miscompile but never invent one.

mod access;
mod behaviour;
mod callee;
mod cast;
mod cells;
mod fast_path;
mod float;
mod float_mode;
mod footprint;
mod integer;
mod intrinsic;
mod lane;
mod memory;
mod mending;
mod noalias;
mod plan;
mod pointer;
mod promises;
mod snapshot;
mod speculation;
mod step;
mod volatile;

use cranelift_entity::{EntityRef, PrimaryMap};
use smallvec::SmallVec;

pub use self::behaviour::{Behaviour, Call, Dropped, Place};
use self::footprint::Tracker;
pub use self::footprint::{Extent, Footprint, Object};
pub use self::lane::Lane;
use self::memory::Memory;
use self::mending::Mending;
use self::noalias::Scopes;
use self::plan::{Plan, Slot};
use self::snapshot::Recorder;
pub use self::snapshot::{ExpectedByte, Snapshot};
use self::volatile::Volatiles;
pub use self::volatile::{VolatileAccess, VolatileEffect, VolatilePlace};
use crate::{
    Block, FloatMode, Func, Input, Op, Program, Promises, Scalar, Terminator, Type, Value,
};

type Run<T> = Result<T, Dropped>;
type Watch<'a> = &'a dyn Fn(&Op, Type, &[Lane]);
type Lanes = SmallVec<[Lane; 2]>;

/// How deep calls may nest.
const MAX_DEPTH: usize = 100;
/// How often a run is repeated to [mend](mending) what declared functions write.
const MAX_REPEATS: usize = 4;

/// Runs one verified program on any number of inputs.
pub struct Interpreter<'a> {
    program: &'a Program,
    plans: PrimaryMap<Func, Plan<'a>>,
    fuel: u32,
    state: State,
}

/// Whether an `i1` has been false, and whether it has been true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeenBools {
    /// It has been false, in some lane.
    pub was_false: bool,
    /// It has been true, in some lane.
    pub was_true: bool,
}

/// What a run changes. Every function has its own fixed slots, which only recursion must save.
#[derive(Default)]
struct State {
    slots: Vec<Lane>,
    /// By slot, over all runs.
    seen_bools: Vec<SeenBools>,
    /// By block number: the run that last entered it.
    entered: Vec<u32>,
    run: u32,
    memory: Memory,
    scopes: Scopes,
    mending: Mending,
    recorder: Recorder,
    footprint: Tracker,
    volatiles: Volatiles,
    active: Vec<Func>,
    calls: Vec<Call>,
    fuel: u32,
    seed: u64,
    approximate: bool,
    phi_values: Vec<Lane>,
}

impl<'a> Interpreter<'a> {
    /// The most bytes of globals and live allocas that a run may have.
    pub const MAX_MEMORY_BYTES: usize = 512 << 10;

    /// Prepares to run a program.
    pub fn new(program: &'a Program) -> Self {
        let mut state = State {
            memory: Memory::new(&program.module),
            volatiles: Volatiles::new(&program.module),
            ..State::default()
        };
        let functions = program.module.functions.values();
        // Flushing is a state of the processor, so it holds in callers and callees too.
        let modes = functions.clone().map(|function| function.attributes.float_mode());
        let shared = modes.clone().fold(FloatMode::default(), FloatMode::with_flushing_of);
        let plan = |(function, mode): (_, FloatMode)| {
            Plan::new(function, mode.with_flushing_of(shared), &mut state)
        };
        let plans = functions.zip(modes).map(plan).collect();
        state.seen_bools.resize(state.slots.len(), SeenBools::default());
        Self { program, plans, fuel: Self::fuel_for(program), state }
    }

    /// How many instructions one run of a program may execute.
    pub fn fuel_for(program: &Program) -> u32 {
        20_000 + 4 * program.module.instruction_count() as u32
    }

    /// What every correct build does on this input, or why nothing can be said.
    pub fn run(&mut self, input: &Input) -> Result<Behaviour, Dropped> {
        let result = self.execute(input, None)?;
        Ok(self.state.behaviour(result, self.fuel))
    }

    /// The same, for a caller that only wants to ask about [values](Self::last_value) afterwards.
    pub fn try_input(&mut self, input: &Input) -> Result<(), Dropped> {
        self.execute(input, None).map(drop)
    }

    /// The same, and shows `watch` each instruction that is executed, but for phis, with its result.
    pub fn run_watched(
        &mut self,
        input: &Input,
        watch: impl Fn(&Op, Type, &[Lane]),
    ) -> Result<Behaviour, Dropped> {
        let result = self.execute(input, Some(&watch))?;
        Ok(self.state.behaviour(result, self.fuel))
    }

    /// Changes the buffers and globals of an input, so that what the program loads from them keeps
    /// its `!range`, `!nonnull` and the like.
    pub fn mend(&mut self, input: &mut Input) {
        self.state.mending.patches = Some(Vec::new());
        self.execute(input, None).ok();
        for (place, patch) in self.state.mending.patches.take().unwrap_or_default() {
            let (bytes, offset) = match place {
                Place::Buffer(index, offset) => (input.buffers.get_mut(index), offset),
                Place::Global(global, offset) => (input.globals.get_mut(global.index()), offset),
                Place::Argument(_) => continue,
            };
            let old = bytes.into_iter().flatten().skip(offset as usize);
            old.zip(patch).for_each(|(old, new)| *old = new);
        }
    }

    fn execute(&mut self, input: &Input, watch: Option<Watch<'_>>) -> Run<Lanes> {
        self.state.mending.amendments.clear();
        self.state.volatiles.is_steady = false;
        let mut repeats = 0;
        loop {
            let amendments = self.state.mending.amendments.len();
            self.state.mending.may_amend = repeats < MAX_REPEATS;
            let outcome = self.execute_once(input, watch);
            let State { footprint, volatiles, mending, .. } = &mut self.state;
            if !volatiles.changed.is_empty() && footprint.has_used_any(&volatiles.changed) {
                volatiles.is_steady = true;
            } else if mending.amendments.len() == amendments {
                return outcome;
            }
            repeats += 1;
        }
    }

    fn execute_once(&mut self, input: &Input, watch: Option<Watch<'_>>) -> Run<Lanes> {
        let state = &mut self.state;
        state.run += 1;
        (state.fuel, state.seed, state.approximate) = (self.fuel, input.seed, false);
        state.active.clear();
        state.calls.clear();
        state.scopes.close(0);
        state.mending.written.clear();
        state.footprint.clear();
        state.volatiles.reset(input);
        state.memory.reset(input)?;
        let params = &self.program.function().signature().params;
        let mut args = input.args.iter();
        let first_slot = self.plans[self.program.entry].slots.start;
        for (slot, lane) in (first_slot..).zip(params.iter().flat_map(|param| param.ty.lanes())) {
            let bits = *args.next().ok_or(Dropped::WrongInput)?;
            state.slots[slot] = match lane {
                Scalar::Ptr => state.memory.argument(bits)?,
                Scalar::Int(_) | Scalar::Float | Scalar::Double => {
                    Lane::exact(bits & lane.width().mask())
                }
            };
        }
        Machine { plans: &self.plans, watch }.function(state, self.program.entry)
    }

    /// The lanes that a value last had, if the last run entered its block. After a dropped run they
    /// may be left from an earlier one.
    #[inline]
    pub fn last_value(&self, func: Func, value: Value) -> Option<&[Lane]> {
        let home = self.plans[func].homes[value]?;
        let is_current = home.block.is_none_or(|block| self.entered(func, block));
        is_current.then(|| &self.state.slots[home.lanes()])
    }

    /// The writable global or the buffer that a pointer of the last run points into, and where.
    pub fn place(&self, pointer: Lane) -> Option<Place> {
        self.state.memory.place(pointer)
    }

    /// [`Behaviour::approximate`] of the last run, even if it was dropped.
    pub fn was_approximate(&self) -> bool {
        self.state.approximate
    }

    /// The calls to declared functions that the last run made, if it was dropped.
    pub fn calls_before_drop(&self) -> &[Call] {
        &self.state.calls
    }

    /// Likewise its volatile accesses.
    pub fn volatile_before_drop(&self) -> &[VolatileAccess] {
        &self.state.volatiles.accesses
    }

    /// Whether the last run entered a block.
    pub fn entered(&self, func: Func, block: Block) -> bool {
        self.state.entered[self.plans[func].first_block + block.index()] == self.state.run
    }

    /// Which values an instruction of type `i1` has had in all runs so far, dropped ones included.
    pub fn seen_bools(&self, func: Func, inst: Value) -> SeenBools {
        self.plans[func].homes[inst]
            .and_then(|home| self.state.seen_bools.get(home.slot.index()).copied())
            .unwrap_or_default()
    }
}

/// What a run reads.
struct Machine<'a> {
    plans: &'a PrimaryMap<Func, Plan<'a>>,
    watch: Option<Watch<'a>>,
}

impl Machine<'_> {
    /// Runs a function whose parameters are in their slots.
    fn function(&self, state: &mut State, func: Func) -> Run<Lanes> {
        let plan = &self.plans[func];
        if !plan.has_attributes {
            return self.body(state, func);
        }
        let (signature, scopes) = (plan.function.signature(), state.scopes.count());
        let scalars = signature.params.iter().flat_map(|param| param.ty.lanes());
        let mut args = state.slots[plan.slots.start..][..scalars.clone().count()].to_vec();
        state.check_arguments(signature.params.iter().map(|it| (it.ty, it.promises)), &mut args)?;
        for ((slot, scalar), lane) in plan.slots.clone().zip(scalars).zip(args) {
            state.slots[slot] = float_mode::value(plan.float_mode, scalar, lane);
            state.approximate |= state.slots[slot] == Lane::MAYBE_POISON;
        }
        let mut result = self.body(state, func)?;
        state.scopes.close(scopes);
        state.check_promises(&signature.result.promises, &mut result)?;
        Ok(result)
    }

    fn body(&self, state: &mut State, func: Func) -> Run<Lanes> {
        let plan = &self.plans[func];
        let mut block = *plan.function.blocks().first().ok_or(Dropped::WrongInput)?;
        if state.active.len() == MAX_DEPTH {
            return Err(Dropped::OutOfFuel);
        }
        state.active.push(func);
        let frame = state.memory.enter_frame();
        loop {
            state.entered[plan.first_block + block.index()] = state.run;
            let steps = plan.steps(block);
            state.consume_fuel(steps.len() as u32 + 1)?;
            for step in steps {
                if step
                    .fast_path
                    .as_ref()
                    .and_then(|fast_path| fast_path.run(state, step))
                    .is_none()
                {
                    self.step(state, plan, step)?;
                }
            }
            if let Some(watch) = self.watch {
                for step in steps {
                    watch(step.op, step.ty, &state.slots[step.result.lanes(step.ty)]);
                }
            }
            let next = match plan.function.terminator(block) {
                Terminator::Return(value) => {
                    state.memory.leave_frame(frame);
                    state.active.pop();
                    return Ok(value.map_or_else(Lanes::new, |value| {
                        Lanes::from_slice(state.lanes(plan, value))
                    }));
                }
                Terminator::Jump(target) => *target,
                Terminator::Branch { condition, if_true, if_false } => {
                    let taken = state.lanes(plan, *condition)[0].decide()? != 0;
                    if taken { *if_true } else { *if_false }
                }
                Terminator::Switch { value, default, cases } => {
                    let bits = state.lanes(plan, *value)[0].decide()?;
                    cases
                        .iter()
                        .find(|(case, _)| *case == bits)
                        .map_or(*default, |(_, target)| *target)
                }
                Terminator::Unreachable => return Err(Dropped::Undefined("`unreachable`")),
            };
            state.copy_phis(plan.phi_copies(block, next))?;
            block = next;
        }
    }

    /// `wanted` is what the call promises of the result. The caller closes the scopes that this opens.
    fn call(
        &self,
        state: &mut State,
        callee: Func,
        args: &mut [Lane],
        tail: bool,
        wanted: &Promises,
    ) -> Run<Lanes> {
        let plan = &self.plans[callee];
        let hidden = tail.then(|| state.memory.hide_frame());
        let result = if plan.function.is_declaration() {
            let signature = plan.function.signature();
            state.check_arguments(signature.params.iter().map(|it| (it.ty, it.promises)), args)?;
            let mut reply = callee::call(state, callee, signature, args, wanted)?;
            state.check_promises(&signature.result.promises, &mut reply)?;
            reply
        } else {
            let saved =
                state.active.contains(&callee).then(|| state.slots[plan.slots.clone()].to_vec());
            state.slots[plan.slots.start..][..args.len()].copy_from_slice(args);
            let result = self.function(state, callee)?;
            if let Some(saved) = saved {
                state.slots[plan.slots.clone()].copy_from_slice(&saved);
            }
            result
        };
        state.memory.reveal(hidden.unwrap_or_default());
        Ok(result)
    }
}

impl State {
    /// What a run that started with `fuel` has done.
    fn behaviour(&mut self, result: Lanes, fuel: u32) -> Behaviour {
        let globals = self.memory.writable_globals().filter_map(|(global, size)| {
            let bytes = self.volatiles.readable_part(global, size)?;
            Some(Extent { object: Object::Global(global), bytes })
        });
        Behaviour {
            result,
            memory: self.memory.snapshot(&mut self.recorder, &[]),
            calls: std::mem::take(&mut self.calls),
            footprint: self.footprint.finish(globals),
            volatile: std::mem::take(&mut self.volatiles.accesses),
            steps: fuel - self.fuel,
            approximate: self.approximate,
        }
    }

    fn consume_fuel(&mut self, fuel: u32) -> Run<()> {
        self.fuel = self.fuel.checked_sub(fuel).ok_or(Dropped::OutOfFuel)?;
        Ok(())
    }

    fn lanes(&self, plan: &Plan<'_>, value: Value) -> &[Lane] {
        plan.homes[value].map_or(&[], |home| &self.slots[home.lanes()])
    }

    /// All phis read before any is written.
    fn copy_phis(&mut self, copies: &[(Slot, Slot)]) -> Run<()> {
        self.phi_values.clear();
        self.phi_values.extend(copies.iter().map(|(_, from)| self.slots[from.index()]));
        for ((to, _), lane) in copies.iter().zip(&self.phi_values) {
            self.slots[to.index()] = *lane;
        }
        self.consume_fuel(copies.len() as u32)
    }
}
