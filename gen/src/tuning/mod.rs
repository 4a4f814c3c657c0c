//! Adjusts a new program to the values that really flow through it.
//!
//! The builder knows no values, so it may compare a byte with 1,000, or put `nuw` on an addition of
//! -1. Then one arm of a select is never taken, or all that uses the sum is poison, and a
//! miscompile there cannot be seen. A few trial runs find both.

mod conditions;
mod poison;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Func, Interpreter, Program, Rng, Value};

use self::conditions::WatchedCondition;
use self::poison::PoisonSources;
use crate::Config;
use crate::inputs::{GoalSet, Goals, InputSampler, steer};

/// What may be done about a condition that always goes one way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Adjustment {
    /// Nothing relies on it, so it may become any other.
    Change,
    /// It guards against poison or a NaN that never occurs, so it may become a constant.
    Drop,
}

/// What the builder allows to be changed. A loop's or a division's condition is not listed.
#[derive(Default)]
pub(crate) struct Tunables {
    pub(crate) conditions: SecondaryMap<Func, Vec<(Value, Adjustment)>>,
    pub(crate) may_be_poison: bool,
}

pub(crate) fn tune(program: &mut Program, tunables: &Tunables, config: &Config) {
    for round in 0..config.tuning_rounds {
        let mut rng = Rng::new(round.into());
        let is_last_round = round + 1 == config.tuning_rounds;
        let mut stuck = WatchedCondition::all(program, &tunables.conditions);
        let mut poison_sources = tunables.may_be_poison.then(|| PoisonSources::new(is_last_round));
        if stuck.is_empty() && poison_sources.is_none() {
            return;
        }
        trial_runs(program, config, &mut rng, |interpreter, run| {
            stuck.retain_mut(|condition| condition.is_stuck_after(interpreter, run));
            if let Some(poison_sources) =
                poison_sources.as_mut().filter(|_| run < 2 * config.min_tuning_runs as usize)
            {
                poison_sources.record(program, interpreter);
            }
        });
        let mut has_changed =
            poison_sources.is_some_and(|poison_sources| poison_sources.remove_sources(program));
        for condition in &stuck {
            has_changed |= condition.adjust(program, config, &mut rng);
        }
        if !has_changed {
            return;
        }
        program.module.functions.values_mut().for_each(|function| function.remove_dead_code());
    }
}

/// Runs the program until each condition has gone both ways or has used up its attempts.
fn trial_runs(
    program: &Program,
    config: &Config,
    rng: &mut Rng,
    mut watch: impl FnMut(&Interpreter<'_>, usize),
) {
    let mut interpreter = Interpreter::new(program);
    let sampler = InputSampler::new(program, config.features, config.region_bytes as usize);
    let (mut goals, mut steered) = (Goals::new(program, GoalSet::BothWays), None);
    for run in 0..config.max_tuning_runs as usize {
        let input = steered.take().unwrap_or_else(|| sampler.next(rng, &[]));
        // A dropped run has still computed the values that led to it.
        let is_defined = interpreter.try_input(&input).is_ok();
        watch(&interpreter, run);
        goals.record(&interpreter);
        if run + 1 >= config.min_tuning_runs as usize && !goals.are_worth_more_runs() {
            return;
        }
        let goal = goals.choose(rng, &interpreter).filter(|_| is_defined);
        steered = goal.and_then(|goal| steer(goal, program, &interpreter, &input, rng));
    }
}
