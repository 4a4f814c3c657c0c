//! Adjusts a new program to the values that really flow through it.
//!
//! The builder knows no values, so it compares a byte with 1,000, and promises `nuw` of an addition
//! of -1. The first hides an arm of a select, and the second all that the sum flows into. A few trial
//! runs show both.

mod conditions;
mod poison;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Func, Interpreter, Program, Rng, Value};

use self::conditions::Watched;
use self::poison::Spoilage;
use crate::Config;
use crate::inputs::{Ambition, Drawer, Goals, steer};

/// What may be done about a condition that always goes one way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// Nothing relies on it, so it may become any other.
    Change,
    /// It keeps poison or a NaN away that never comes, so it may become a constant.
    Drop,
}

/// What the builder allows to be changed. A loop's or a division's condition is not listed.
#[derive(Default)]
pub(crate) struct Leeway {
    pub(crate) conditions: SecondaryMap<Func, Vec<(Value, Remedy)>>,
    pub(crate) may_be_poison: bool,
}

pub(crate) fn tune(program: &mut Program, leeway: &Leeway, config: &Config) {
    for round in 0..config.tuning_rounds {
        let mut rng = Rng::new(round.into());
        let is_last_round = round + 1 == config.tuning_rounds;
        let mut stuck = Watched::all(program, &leeway.conditions);
        let mut spoilage = leeway.may_be_poison.then(|| Spoilage::new(is_last_round));
        if stuck.is_empty() && spoilage.is_none() {
            return;
        }
        try_out(program, config, &mut rng, |interpreter, run| {
            stuck.retain_mut(|condition| condition.is_stuck_after(interpreter, run));
            if let Some(spoilage) =
                spoilage.as_mut().filter(|_| run < 2 * config.min_tuning_runs as usize)
            {
                spoilage.record(program, interpreter);
            }
        });
        let mut has_changed = spoilage.is_some_and(|spoilage| spoilage.remove_sources(program));
        for condition in &stuck {
            has_changed |= condition.loosen(program, config, &mut rng);
        }
        if !has_changed {
            return;
        }
        program.module.functions.values_mut().for_each(|function| function.remove_dead_code());
    }
}

/// Runs the program until each condition has gone both ways, or has refused to.
fn try_out(
    program: &Program,
    config: &Config,
    rng: &mut Rng,
    mut watch: impl FnMut(&Interpreter<'_>, usize),
) {
    let mut interpreter = Interpreter::new(program);
    let drawer = Drawer::new(program, config.features, config.region_bytes as usize);
    let (mut goals, mut steered) = (Goals::new(program, Ambition::BothWays), None);
    for run in 0..config.max_tuning_runs as usize {
        let input = steered.take().unwrap_or_else(|| drawer.next(rng, &[]));
        // A dropped run has still computed the values that led to it.
        let is_defined = interpreter.run(&input).is_ok();
        watch(&interpreter, run);
        goals.record(&interpreter);
        if run + 1 >= config.min_tuning_runs as usize && !goals.are_worth_more_runs() {
            return;
        }
        let goal = goals.choose(rng, &interpreter).filter(|_| is_defined);
        steered = goal.and_then(|goal| steer(goal, program, &interpreter, &input, rng));
    }
}
