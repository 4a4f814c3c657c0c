//! The search: which candidates are judged together, and what becomes of the answers.
//!
//! It is greedy. Each round fills one batch with the largest moves not yet refused, takes the
//! cheapest result that still fails, and then tries all the successful moves together. A refused
//! move is tried again only after every other, and only if the program's structure has changed.
//! Otherwise every success would repeat all the refused moves before it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use foldcheck_ir::{Interpreter, verify};

use crate::cost::{Cost, Structure};
use crate::draft::Draft;
use crate::edit::Move;
use crate::trace::Trace;
use crate::{Candidate, Judge, Reduction, propose};

/// A batch is full at this many instructions for each candidate that it may hold. One success makes
/// the rest of its batch useless, and large candidates take long to compile.
const SIZE_PER_CANDIDATE: usize = 24;

/// Shrinks `start`, which the judge is taken to accept, in at most `max_steps` judged candidates.
///
/// The result depends only on the arguments and on the judge's answers. A start that does not pass
/// [`verify`] is given back as it is.
pub fn reduce(start: Candidate, max_steps: u32, judge: &mut dyn Judge) -> Reduction {
    let has_body = |function: &foldcheck_ir::Function| !function.is_declaration();
    let module = &start.program.module;
    if !module.functions.get(start.program.entry).is_some_and(has_body) || verify(module).is_err() {
        return Reduction { best: start, steps: 0, is_complete: true };
    }
    let first = Trial::new(Draft::new(&start));
    let mut search = Search {
        judge,
        steps_left: max_steps,
        judged: HashSet::from([fingerprint(&first.draft)]),
        refused: HashMap::new(),
        best: None,
    };
    let is_complete = search.run(&first).is_ok();
    let best = search.best.map_or(start, |best| best.draft.candidate());
    Reduction { best, steps: max_steps - search.steps_left, is_complete }
}

/// The steps have run out, or the judge has said stop.
struct Stopped;

#[derive(Clone)]
struct Trial {
    draft: Draft,
    cost: Cost,
}

impl Trial {
    fn new(draft: Draft) -> Self {
        Self { cost: Cost::of(&draft), draft }
    }

    /// The edited draft, if it costs less than `limit` and is fit to be judged.
    fn below(limit: Cost, edited: Draft) -> Option<Self> {
        let trial = Self::new(edited.finish());
        let Draft { program, input, .. } = &trial.draft;
        let shows =
            |input| Interpreter::new(program).run(input).is_ok_and(|run| run.is_observable());
        (trial.cost < limit && verify(&program.module).is_ok() && input.as_ref().is_none_or(shows))
            .then_some(trial)
    }
}

fn fingerprint(draft: &Draft) -> u64 {
    let mut hasher = DefaultHasher::new();
    (draft.program.to_string(), &draft.input).hash(&mut hasher);
    hasher.finish()
}

struct Search<'a> {
    judge: &'a mut dyn Judge,
    steps_left: u32,
    judged: HashSet<u64>,
    /// The moves that did not succeed, each with the structure that it was tried on.
    refused: HashMap<Move, Structure>,
    best: Option<Trial>,
}

impl Search<'_> {
    fn run(&mut self, first: &Trial) -> Result<(), Stopped> {
        loop {
            let base = self.best.as_ref().unwrap_or(first).clone();
            if !self.improve(&base)? {
                let before = self.refused.len();
                self.refused.retain(|_, structure| *structure == base.cost.structure);
                if self.refused.len() == before {
                    return Ok(());
                }
            }
        }
    }

    /// Judges batches until one has a success, and says whether one had.
    fn improve(&mut self, base: &Trial) -> Result<bool, Stopped> {
        let trace = Trace::new(&base.draft.program, base.draft.input.as_ref());
        let mut moves = propose::moves(&base.draft, &trace);
        loop {
            let (tried, trials) = self.next_batch(base, &trace, &mut moves);
            if trials.is_empty() {
                return Ok(false);
            }
            let answers = self.ask(&trials)?;
            let mut successes = Vec::new();
            for ((edits, trial), fails) in tried.into_iter().zip(&trials).zip(answers) {
                if fails {
                    self.refused.remove(&edits);
                    successes.push((trial.cost, edits));
                }
            }
            if !successes.is_empty() {
                successes.sort_by_key(|(cost, _)| *cost);
                self.combine(base, &trace, &successes)?;
                return Ok(true);
            }
        }
    }

    /// How many candidates the next call may have. With no steps left it is still one, to learn
    /// whether the reduction is complete.
    fn room(&self) -> usize {
        self.judge.batch_size().min(self.steps_left as usize).max(1)
    }

    fn next_batch(
        &mut self,
        base: &Trial,
        trace: &Trace<'_>,
        moves: &mut dyn Iterator<Item = Move>,
    ) -> (Vec<Move>, Vec<Trial>) {
        let (mut tried, mut trials, mut size) = (Vec::new(), Vec::new(), 0);
        let most_size = self.judge.batch_size().max(1).saturating_mul(SIZE_PER_CANDIDATE);
        while trials.len() < self.room() && size < most_size {
            let Some(edits) = moves.next() else { break };
            if self.refused.contains_key(&edits) {
                continue;
            }
            self.refused.insert(edits.clone(), base.cost.structure);
            let trial =
                edits.made_on(&base.draft, trace).and_then(|it| Trial::below(base.cost, it));
            if let Some(trial) = trial.filter(|it| self.judged.insert(fingerprint(&it.draft))) {
                size += trial.cost.structure.size;
                tried.push(edits);
                trials.push(trial);
            }
        }
        (tried, trials)
    }

    /// Adds the moves that succeeded alone to the best of them, one by one, and judges some of
    /// these combinations.
    fn combine(
        &mut self,
        base: &Trial,
        trace: &Trace<'_>,
        successes: &[(Cost, Move)],
    ) -> Result<(), Stopped> {
        let [(limit, best), others @ ..] = successes else { return Ok(()) };
        if others.is_empty() || !best.combines() {
            return Ok(());
        }
        let Some(mut combined) = best.made_on(&base.draft, trace) else { return Ok(()) };
        let mut combinations: Vec<Trial> = Vec::new();
        for (_, edits) in others.iter().filter(|(_, edits)| edits.combines()) {
            let limit = combinations.last().map_or(*limit, |trial| trial.cost);
            let Some(extended) = edits.made_on(&combined, trace) else { continue };
            if let Some(trial) = Trial::below(limit, extended.clone()) {
                combinations.push(trial);
                combined = extended;
            }
        }
        // The largest combination usually still fails, so smaller ones are added only to a large
        // batch.
        let stride = combinations.len().div_ceil(self.room().div_ceil(4)).max(1);
        let mut combinations: Vec<Trial> = combinations.into_iter().rev().step_by(stride).collect();
        combinations.retain(|trial| self.judged.insert(fingerprint(&trial.draft)));
        if !combinations.is_empty() {
            self.ask(&combinations)?;
        }
        Ok(())
    }

    /// Has trials judged, and keeps the cheapest that still fails.
    fn ask(&mut self, trials: &[Trial]) -> Result<Vec<bool>, Stopped> {
        let steps_left = self.steps_left.checked_sub(trials.len() as u32).ok_or(Stopped)?;
        let candidates: Vec<Candidate> = trials.iter().map(|it| it.draft.candidate()).collect();
        let answers = self.judge.judge(&candidates);
        let answers = answers.filter(|answers| answers.len() == trials.len()).ok_or(Stopped)?;
        self.steps_left = steps_left;
        let failing = trials.iter().zip(&answers).filter(|(_, fails)| **fails);
        if let Some((cheapest, _)) = failing.min_by_key(|(trial, _)| trial.cost) {
            self.best = Some(cheapest.clone());
        }
        Ok(answers)
    }
}
