//! Finds inputs for a program by running it in the interpreter.
//!
//! Random numbers almost never make `x * 3 + 7 == 100` true. So after each run the search looks
//! for a condition that has not yet been true, or false, or on its boundary, and solves backwards
//! from it to a change of the input. That costs no run beyond the inputs that are kept.

mod draw;
mod exclusion;
mod explore;
mod field;
mod fit;
mod goals;
mod inverse;
mod mutation;
mod pointers;
mod steer;

use std::collections::{BTreeMap, BTreeSet};

use foldcheck_ir::{Block, Case, Dropped, Input, Interpreter, Program, Rng};

pub(crate) use self::draw::InputSampler;
pub(crate) use self::exclusion::is_excluded;
use self::exclusion::run_under;
use self::explore::Explorer;
use self::fit::Fitter;
pub use self::goals::Reach;
pub(crate) use self::goals::{GoalSet, Goals, input_dependent};
pub(crate) use self::steer::steer;
use crate::{Config, Features};

/// A search ends when its cases take this much. Running them takes about as much again.
const MAX_CASE_BYTES: usize = 64 << 20;

/// What a program gets whose runs are long for its size, so that they cost no more than compiling it.
const FEW_CASES: usize = 16;

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The inputs on which the program is defined.
    pub cases: Vec<Case>,
    /// How many were tried, those in `dropped` included.
    pub tried: u32,
    /// How many were dropped, by reason.
    pub dropped: BTreeMap<Dropped, u32>,
    /// How well the inputs exercise the conditions.
    pub reach: Reach,
    /// The entry's blocks that some case enters.
    pub entered: BTreeSet<Block>,
}

impl Inputs {
    /// Adds the case of the interpreter's last run.
    fn keep(&mut self, case: Case, program: &Program, interpreter: &Interpreter<'_>) {
        let blocks = program.function().blocks().iter().copied();
        if self.entered.len() < blocks.len() {
            self.entered.extend(blocks.filter(|&block| interpreter.entered(program.entry, block)));
        }
        self.cases.push(case);
    }

    /// What the interpreter says of exactly these inputs.
    pub fn given(program: &Program, inputs: impl IntoIterator<Item = Input>) -> Self {
        let (mut found, mut interpreter) = (Self::default(), Interpreter::new(program));
        let mut goals = Goals::new(program, GoalSet::All);
        for input in inputs {
            found.tried += 1;
            match Case::new(&mut interpreter, input) {
                Ok(case) => {
                    goals.record(&interpreter);
                    found.keep(case, program, &interpreter);
                }
                Err(dropped) => *found.dropped.entry(dropped).or_default() += 1,
            }
        }
        Self { reach: goals.reach(&interpreter), ..found }
    }
}

/// How hard to look for inputs.
#[derive(Clone, Copy, Debug)]
pub struct InputSearch {
    /// Decides every input.
    pub(crate) seed: u64,
    /// How many inputs to keep in any case.
    pub(crate) count: usize,
    /// How many runs to spend at most, on dropped inputs and on conditions that are hard to reach.
    pub(crate) max_runs: u32,
    /// How many instructions all runs together may execute.
    pub(crate) max_steps: u64,
    /// For each instruction of the program, after how many it makes do with [`FEW_CASES`].
    pub(crate) steps_per_instruction: u64,
    /// Only the features about inputs matter, such as subnormals.
    pub features: Features,
    /// The size at which buffers start. They grow if nearly every input is dropped.
    pub(crate) buffer_bytes: usize,
    /// How many instructions one run may execute. By default a long function gets as many as it
    /// needs, on fewer inputs.
    pub steps: Option<u32>,
    /// Whether it goes on to [explore](explore) the blocks that are left.
    pub(crate) explores: bool,
}

impl InputSearch {
    /// The search of a campaign: 64 inputs, quickly.
    pub fn new(seed: u64) -> Self {
        let Config { features, region_bytes, .. } = Config::default();
        let buffer_bytes = region_bytes as usize;
        Self {
            seed,
            count: 64,
            max_runs: 96,
            max_steps: 1_000_000,
            steps_per_instruction: 100,
            features,
            buffer_bytes,
            steps: None,
            explores: false,
        }
    }

    /// The same with fewer inputs, for an engine on which each costs much.
    pub fn brief(seed: u64) -> Self {
        Self { count: 20, max_runs: 64, ..Self::new(seed) }
    }

    /// A longer search, for a program that the user gives.
    pub fn thorough(seed: u64) -> Self {
        Self {
            count: 1000,
            max_runs: 20_000,
            max_steps: 20_000_000,
            steps_per_instruction: u64::MAX,
            explores: true,
            ..Self::new(seed)
        }
    }

    /// Finds inputs for a program.
    pub fn run(&self, program: &Program) -> Inputs {
        let mut found = self.draw(program);
        if self.explores {
            Explorer::new(self, program, &mut found).explore();
        }
        found
    }

    fn draw(&self, program: &Program) -> Inputs {
        let mut rng = Rng::new(self.seed);
        let mut interpreter = Interpreter::new(program);
        let fuel = self.steps.unwrap_or_else(|| Interpreter::fuel_for(program));
        let mut sampler = InputSampler::new(program, self.features, self.buffer_bytes);
        let mut goals = Goals::new(program, GoalSet::All);
        let fitter = Fitter::new(program);
        let count = if sampler.has_one_input() { self.count.min(4) } else { self.count };
        let mut found = Inputs { cases: Vec::with_capacity(count), ..Inputs::default() };
        let (mut steps, mut bytes, mut steered) = (0, 0, None);
        // A large program has more conditions to solve.
        let size = program.module.instruction_count() as u32;
        let max_runs = self.max_runs.max(size / 2);
        let ample_steps = self.steps_per_instruction.saturating_mul(size.max(40).into());
        while found.tried < max_runs
            && steps < self.max_steps
            && (steps < ample_steps || found.cases.len() < FEW_CASES)
            // What is left is for the explorer, which also does better where nearly all is dropped.
            && bytes < MAX_CASE_BYTES / (1 + usize::from(self.explores))
            && (found.tried < 1000 || found.cases.len() * 16 >= found.tried as usize)
            && (found.cases.len() < count || goals.are_worth_more_runs())
        {
            let mut input = steered.take().unwrap_or_else(|| sampler.next(&mut rng, &found.cases));
            if let Some(fitter) = &fitter {
                fitter.fit(&mut input, &mut interpreter);
            }
            input.steps = self.steps;
            found.tried += 1;
            let (expected, is_excluded) =
                match run_under(self.features, program, &mut interpreter, &input) {
                    Ok(run) => run,
                    Err(dropped) => {
                        steps += if dropped == Dropped::OutOfFuel {
                            fuel.into()
                        } else {
                            u64::from(size)
                        };
                        *found.dropped.entry(dropped).or_default() += 1;
                        sampler.learn(dropped, &found);
                        continue;
                    }
                };
            steps += u64::from(expected.steps);
            if is_excluded {
                continue;
            }
            let is_new = goals.record(&interpreter);
            steered = goals
                .choose(&mut rng, &interpreter)
                .and_then(|goal| steer(goal, program, &interpreter, &input, &mut rng));
            if found.cases.len() < count || is_new {
                let case = Case { input, expected };
                bytes += case.heap_bytes();
                found.keep(case, program, &interpreter);
            }
        }
        found.reach = goals.reach(&interpreter);
        found
    }
}
