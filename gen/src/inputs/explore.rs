//! Looks for inputs that reach the blocks of real code which drawn inputs do not.
//!
//! Each block keeps an input that entered it. A round takes an edge to a block that no kept input has
//! reached, changes the input of the edge's source so that it may be taken, and repairs the result
//! until it is defined. Once every block has one, rounds go on for the conditions in those blocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldcheck_ir::{Block, Case, Dropped, Func, Input, Interpreter, Program, Rng, Terminator};

use super::exclusion::run_under;
use super::fit::Fitter;
use super::goals::{Aim, Goal, GoalSet, Goals};
use super::mutation::Mutator;
use super::{InputSampler, InputSearch, Inputs, MAX_CASE_BYTES, steer};

/// How often one input is repaired before it is given up.
const MAX_REPAIRS: usize = 10;
/// The search ends after so many runs without a new block, and more for each block that is left.
const PATIENCE: (u32, u32) = (600, 60);
/// The steps of a run that is tried again because the usual ones ran out, and how often that may fail.
const LONG_RUN: u32 = 10_000_000;
const MAX_ENDLESS_RUNS: u32 = 2;
/// A larger global keeps its initializer.
const LARGEST_GLOBAL: u32 = 4096;

struct Node {
    func: Func,
    block: Block,
    /// An input that entered it: a defined one, if any has.
    witness: Option<Rc<Input>>,
    /// Whether a kept input has entered it.
    is_compared: bool,
    successors: Vec<usize>,
    /// How many rounds have aimed at it.
    attempts: u32,
}

pub(super) struct Explorer<'a> {
    search: &'a InputSearch,
    program: &'a Program,
    interpreter: Interpreter<'a>,
    sampler: InputSampler,
    fitter: Option<Fitter>,
    rng: Rng,
    nodes: Vec<Node>,
    found: &'a mut Inputs,
    steps: u64,
    bytes: usize,
    idle_runs: u32,
    endless_runs: u32,
    goals: Goals,
    /// Whether it has reached a block that drawn inputs did not.
    is_deeper: bool,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(
        search: &'a InputSearch,
        program: &'a Program,
        found: &'a mut Inputs,
    ) -> Self {
        let functions = program.module.functions.iter();
        let blocks = Vec::from_iter(
            functions.flat_map(|(func, it)| it.blocks().iter().map(move |&block| (func, block))),
        );
        let numbers: BTreeMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let node = |&(func, block): &(Func, Block)| {
            let successors = program.module.functions[func].terminator(block).successors();
            Node {
                func,
                block,
                witness: None,
                is_compared: func == program.entry && found.entered.contains(&block),
                successors: successors.iter().map(|&next| numbers[&(func, next)]).collect(),
                attempts: 0,
            }
        };
        let mut interpreter = Interpreter::new(program);
        interpreter.start_tracing();
        Self {
            search,
            program,
            interpreter,
            sampler: InputSampler::new(program, search.features, search.buffer_bytes),
            fitter: Fitter::new(program),
            rng: Rng::stream(search.seed, 1),
            nodes: blocks.iter().map(node).collect(),
            bytes: found.cases.iter().map(Case::heap_bytes).sum(),
            found,
            steps: 0,
            idle_runs: 0,
            endless_runs: 0,
            goals: Goals::new(program, GoalSet::All),
            is_deeper: false,
        }
    }

    pub(super) fn explore(mut self) {
        let last_run = self.found.tried + self.search.max_runs;
        while self.found.tried < last_run
            && self.steps < 2 * self.search.max_steps
            && self.is_worth_more()
        {
            let input = match self.choose_edge() {
                Some(edge) => self.aim_at(edge),
                None => self.fresh(),
            };
            self.try_with_repairs(input);
        }
    }

    fn is_worth_more(&self) -> bool {
        let left =
            self.nodes.iter().filter(|it| it.func == self.program.entry && !it.is_compared).count()
                as u32;
        let wants_cases =
            self.found.cases.len() < self.search.count / 8 && self.bytes < MAX_CASE_BYTES / 2;
        let wants_conditions = self.is_deeper && self.goals.are_worth_more_runs();
        (left > 0 || wants_cases || wants_conditions)
            && self.idle_runs < PATIENCE.0 + PATIENCE.1 * left.min(50)
    }

    /// A block with an input, and a successor that wants one. Both are the same for a block that
    /// only dropped inputs have entered.
    fn choose_edge(&mut self) -> Option<(usize, usize)> {
        let entered = self.nodes.iter().enumerate().filter(|(_, node)| node.witness.is_some());
        let edges = entered.flat_map(|(from, node)| {
            node.successors.iter().copied().chain([from]).map(move |to| (from, to))
        });
        let edges = Vec::from_iter(edges);
        let open =
            Vec::from_iter(edges.iter().copied().filter(|&(_, to)| !self.nodes[to].is_compared));
        if self.rng.one_in(12) || open.is_empty() {
            return self.rng.pick(&edges).copied().filter(|_| self.rng.one_in(2));
        }
        // A callee's blocks count only as the way to the entry's.
        let cost = |&(_, to): &(usize, usize)| {
            (1 + self.nodes[to].attempts)
                * if self.nodes[to].func == self.program.entry { 1 } else { 3 }
        };
        let edge = (0..4).filter_map(|_| self.rng.pick(&open).copied()).min_by_key(cost)?;
        self.nodes[edge.1].attempts += 1;
        Some(edge)
    }

    fn fresh(&mut self) -> Input {
        let mut input = self.sampler.next(&mut self.rng, &[]);
        (input.spares_memory, input.steps) = (true, self.search.steps);
        if self.rng.one_in(2) {
            input.buffers.iter_mut().for_each(|bytes| bytes.fill(0));
            input.globals.iter_mut().for_each(Vec::clear);
        }
        for ((global, variable), bytes) in
            self.program.module.globals.iter().zip(&mut input.globals)
        {
            if bytes.is_empty() && variable.layout.size() <= LARGEST_GLOBAL {
                *bytes = self.interpreter.initial_bytes(global).unwrap_or_default();
            }
        }
        input
    }

    fn aim_at(&mut self, (from, to): (usize, usize)) -> Input {
        let Some(mut input) = self.nodes[from].witness.as_deref().cloned() else {
            return self.fresh();
        };
        let is_defined = self.interpreter.try_input(&input).is_ok();
        self.steps += u64::from(self.interpreter.steps(&input));
        let goal = match self.nodes[to].is_compared && is_defined {
            true => self.goals.choose(&mut self.rng, &self.interpreter),
            false => self.goal(from, to),
        };
        let goal = goal.filter(|_| !self.rng.one_in(4));
        if let Some(steered) = goal
            .and_then(|goal| steer(goal, self.program, &self.interpreter, &input, &mut self.rng))
        {
            return steered;
        }
        let mut mutator = Mutator {
            signature: self.program.function().signature(),
            sampler: &self.sampler,
            rng: &mut self.rng,
        };
        match self.interpreter.trace() {
            Some(trace) if !is_defined && from == to => _ = mutator.repair(&mut input, trace),
            Some(trace) => mutator.vary(&mut input, trace),
            None => {}
        }
        input
    }

    /// What the value that a block branches on must be, for it to go to the other.
    fn goal(&mut self, from: usize, to: usize) -> Option<Goal> {
        let (func, target) = (self.nodes[from].func, self.nodes[to].block);
        let terminator = self.program.module.functions[func].terminator(self.nodes[from].block);
        let bits = match terminator {
            _ if from == to => return None,
            Terminator::Branch { if_true, .. } => (*if_true == target).into(),
            Terminator::Switch { cases, .. } => {
                let leading = Vec::from_iter(cases.iter().filter(|(_, next)| *next == target));
                self.rng
                    .pick(&leading)
                    .map_or_else(|| self.rng.below(128) as u128, |(case, _)| *case)
            }
            Terminator::Return(_) | Terminator::Jump(_) | Terminator::Unreachable => return None,
        };
        Some(Goal { func, value: terminator.operand()?, aim: Aim::Bits(bits) })
    }

    fn try_with_repairs(&mut self, mut input: Input) {
        if let Some(fitter) = &self.fitter {
            fitter.fit(&mut input, &mut self.interpreter);
        }
        for _ in 0..=MAX_REPAIRS {
            let Err(dropped) = self.run(&input) else { return };
            let is_promising = self.note_dropped(&input);
            if dropped == Dropped::OutOfFuel && input.steps == Some(LONG_RUN) {
                self.endless_runs += 1;
                return;
            }
            let trace = self.interpreter.trace().cloned().unwrap_or_default();
            let mut mutator = Mutator {
                signature: self.program.function().signature(),
                sampler: &self.sampler,
                rng: &mut self.rng,
            };
            // Smaller numbers are tried first. What is left is a function that is simply long.
            if dropped == Dropped::OutOfFuel
                && self.search.steps.is_none()
                && is_promising
                && self.idle_runs > 30
                && self.endless_runs < MAX_ENDLESS_RUNS
            {
                input.steps = Some(LONG_RUN);
            } else if mutator.repair(&mut input, &trace).is_none() {
                return;
            }
        }
    }

    /// Runs an input, and keeps it if it is defined and of use.
    fn run(&mut self, input: &Input) -> Result<(), Dropped> {
        let outcome = run_under(self.search.features, self.program, &mut self.interpreter, input);
        self.steps += u64::from(self.interpreter.steps(input));
        (self.found.tried, self.idle_runs) = (self.found.tried + 1, self.idle_runs + 1);
        let (expected, is_excluded) =
            outcome.inspect_err(|&it| *self.found.dropped.entry(it).or_default() += 1)?;
        if is_excluded {
            return Ok(());
        }
        let mut input = input.clone();
        if self.search.steps.is_none() {
            let needed = expected.steps.saturating_mul(2);
            input.steps = (needed > Interpreter::fuel_for(self.program)).then_some(needed);
        }
        let (witness, mut is_new) = (Rc::new(input.clone()), false);
        // Now and then a newer input takes over, so that the search does not stay on one path.
        let takes_over = self.rng.one_in(4);
        for node in self.nodes.iter_mut().filter(|it| self.interpreter.entered(it.func, it.block)) {
            is_new |= !node.is_compared;
            if !node.is_compared || node.witness.is_none() || takes_over {
                node.witness = Some(Rc::clone(&witness));
            }
            node.is_compared = true;
        }
        self.is_deeper |= is_new;
        is_new |= self.goals.record(&self.interpreter);
        let has_room =
            self.found.cases.len() < self.search.count && self.bytes < MAX_CASE_BYTES / 2;
        if (is_new && self.bytes < MAX_CASE_BYTES)
            || (has_room && self.steps < self.search.max_steps)
        {
            let case = Case { input, expected };
            self.bytes += case.heap_bytes();
            self.found.keep(case, self.program, &self.interpreter);
        }
        if is_new {
            self.idle_runs = 0;
        }
        Ok(())
    }

    /// Whether the last run entered a block that no defined one has.
    fn note_dropped(&mut self, input: &Input) -> bool {
        let steps = input.steps.filter(|&steps| steps != LONG_RUN);
        let (mut witness, takes_over) = (None, self.rng.one_in(3));
        let mut is_promising = false;
        for node in self
            .nodes
            .iter_mut()
            .filter(|it| !it.is_compared && self.interpreter.entered(it.func, it.block))
        {
            is_promising = true;
            if node.witness.is_none() {
                self.idle_runs = 0;
            }
            if node.witness.is_none() || takes_over {
                node.witness = Some(Rc::clone(
                    witness.get_or_insert_with(|| Rc::new(Input { steps, ..input.clone() })),
                ));
            }
        }
        is_promising
    }
}
