//! The reference interpreter: what the LangRef says that a program does, and what it leaves open.
//!
//! Whatever is left open is tracked bit by bit and never compared. Where tracking is not exact it
//! errs towards knowing less, so it can hide a miscompile but never invent one.

mod access;
mod atomic;
mod behaviour;
mod call;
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
mod math;
mod memory;
mod mending;
mod noalias;
mod opaque;
mod plan;
mod pointer;
mod promises;
mod snapshot;
mod speculation;
mod stateful;
mod step;
mod strict;
mod trace;
mod variadic;
mod volatile;

use std::collections::BTreeMap;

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
use self::strict::Strictness;
pub use self::trace::{Read, Source, Trace};
use self::volatile::Volatiles;
pub use self::volatile::{VolatileAccess, VolatileEffect, VolatilePlace};
use crate::{
    Barrier, Block, FloatMode, Func, Global, Input, Op, Passing, Program, ReferenceValue, Scalar,
    Terminator, Type, Value,
};

type Run<T> = Result<T, Dropped>;
type Watch<'a> = &'a dyn Fn(&Op, Type, &[Lane]);
type Lanes = SmallVec<[Lane; 2]>;

/// How deep calls may nest.
const MAX_DEPTH: usize = 100;
/// The most volatile accesses of one run, which bounds the size of its record.
const MAX_VOLATILE_ACCESSES: usize = 100_000;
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
    /// What `llvm.va_start` gives in each variadic function that is running.
    variadic_lists: Vec<Lane>,
    /// A Cortex-M's PRIMASK, if it is known.
    interrupt_mask: Option<bool>,
    /// These three are the input's.
    replies: BTreeMap<usize, Vec<u128>>,
    spares_memory: bool,
    given_reference_values: Vec<ReferenceValue>,
    /// See [`Behaviour`] for these three.
    exits: bool,
    relies_on_exclusive_store: bool,
    barriers: Vec<Barrier>,
    synchronizes: bool,
    reference_values: Vec<ReferenceValue>,
    trace: Option<Trace>,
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

    /// How many instructions one run of a program may execute, unless its input says.
    pub fn fuel_for(program: &Program) -> u32 {
        20_000 + 4 * program.module.instruction_count() as u32
    }

    /// What every correct build does on this input, or why nothing can be said.
    pub fn run(&mut self, input: &Input) -> Result<Behaviour, Dropped> {
        let result = self.execute(input, None)?;
        Ok(self.state.behaviour(result, self.fuel(input)))
    }

    /// From now on, each run leaves a [trace](Self::trace).
    pub fn start_tracing(&mut self) {
        self.state.trace = Some(Trace::default());
    }

    /// What the last run needed of its input, whether or not it was dropped.
    pub fn trace(&self) -> Option<&Trace> {
        self.state.trace.as_ref()
    }

    /// The fuel that the last run used, whether or not it was dropped.
    pub fn steps(&self, input: &Input) -> u32 {
        self.fuel(input) - self.state.fuel
    }

    fn fuel(&self, input: &Input) -> u32 {
        input.steps.map_or(self.fuel, |steps| steps.min(Input::MAX_STEPS))
    }

    /// Like [`Self::run`], for a caller that only wants to ask about [values](Self::last_value) afterwards.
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
        Ok(self.state.behaviour(result, self.fuel(input)))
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
        let (fuel, state) = (self.fuel(input), &mut self.state);
        state.run += 1;
        (state.fuel, state.seed, state.approximate) = (fuel, input.seed, false);
        (state.exits, state.relies_on_exclusive_store, state.interrupt_mask) =
            (false, false, Some(false));
        (state.spares_memory, state.synchronizes) = (input.spares_memory, false);
        state.barriers.clear();
        state.replies.clone_from(&input.replies);
        state.given_reference_values.clone_from(&input.reference_values);
        state.reference_values.clear();
        state.variadic_lists.clear();
        state.trace.iter_mut().for_each(|trace| *trace = Trace::default());
        state.active.clear();
        state.calls.clear();
        state.scopes.close(0);
        state.mending.written.clear();
        state.footprint.clear();
        state.volatiles.reset(input);
        state.memory.reset(input)?;
        let signature = self.program.function().signature();
        let (mut given, mut lanes) = (input.args.iter(), Vec::with_capacity(input.args.len()));
        for param in &signature.params {
            for lane in param.ty.lanes() {
                let bits = *given.next().ok_or(Dropped::WrongInput)?;
                // Only the place of a lone pointer can wait for the linker, and a copy's bytes cannot.
                let may_be_in_global =
                    param.ty == Type::PTR && !matches!(param.passing, Passing::ByValue { .. });
                lanes.push(match lane == Scalar::Ptr {
                    true if may_be_in_global || bits <= lane.width().mask() => {
                        state.memory.argument(bits)?
                    }
                    true => return Err(Dropped::WrongInput),
                    false => Lane::exact(bits & lane.width().mask()),
                });
            }
        }
        let extra =
            Vec::from_iter(signature.params[signature.fixed().len()..].iter().map(|it| it.ty));
        let args = state.gather(signature, lanes, &extra)?;
        let strictness = Strictness::of(&self.program.module);
        match (Machine { plans: &self.plans, watch, strictness }).function(
            state,
            self.program.entry,
            args,
        ) {
            Err(_) if state.exits => Ok(Lanes::new()),
            outcome => outcome,
        }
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

    /// The bytes that could stand for a writable global's initializer, unless it holds an address.
    pub fn initial_bytes(&self, global: Global) -> Option<Vec<u8>> {
        self.state.memory.initial_bytes(global)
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
    strictness: Option<Strictness>,
}

impl Machine<'_> {
    /// Runs a function whose parameters are in their slots.
    fn body(&self, state: &mut State, func: Func) -> Run<Lanes> {
        let plan = &self.plans[func];
        let mut block = *plan.function.blocks().first().ok_or(Dropped::WrongInput)?;
        if state.active.len() == MAX_DEPTH {
            return Err(Dropped::OutOfFuel);
        }
        state.active.push(func);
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
            if let Some(strictness) = self.strictness {
                steps.iter().try_for_each(|step| strictness.check(state, step))?;
            }
            if let Some(watch) = self.watch {
                for step in steps {
                    watch(step.op, step.ty, &state.slots[step.result.lanes(step.ty)]);
                }
            }
            let next = match plan.function.terminator(block) {
                Terminator::Return(value) => {
                    state.active.pop();
                    if let Some(value) = value.filter(|_| self.strictness.is_some()) {
                        strict::check_result(
                            state,
                            plan.function.ty(value),
                            state.lanes(plan, value),
                        )?;
                    }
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
                Terminator::Unreachable => {
                    state.exits = steps.last().is_some_and(|it| {
                        matches!(it.op, Op::Call { callee, pointer: None, .. } if self.plans[*callee].function.is_declaration())
                    });
                    return Err(Dropped::Undefined("`unreachable`"));
                }
            };
            if state.volatiles.accesses.len() > MAX_VOLATILE_ACCESSES {
                return Err(Dropped::OutOfFuel);
            }
            state.copy_phis(plan.phi_copies(block, next))?;
            block = next;
        }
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
            exits: self.exits,
            relies_on_exclusive_store: self.relies_on_exclusive_store,
            barriers: self.barriers.clone(),
            synchronizes: self.synchronizes,
            reference_values: std::mem::take(&mut self.reference_values),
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
