//! Reductions of generated programs: the promises to the judge, the budget, and normalization.

use std::collections::BTreeMap;

use foldcheck_gen::{Features, InputSearch, seeded_program};
use foldcheck_ir::{Rng, Terminator};
use foldcheck_reduce::{Candidate, reduce, shape};

use crate::common::{Strict, describe, shows_sub_as_add};

const STEPS: u32 = 5000;

fn hits() -> impl Iterator<Item = Candidate> {
    (0..).filter_map(|index| {
        let program = seeded_program(1, index, Features::ALL);
        let cases = InputSearch::new(index).run(&program).cases.into_iter().take(4);
        cases.map(|case| Candidate::new(program.clone(), Some(case.input))).find(shows_sub_as_add)
    })
}

fn large_hit() -> Candidate {
    hits().find(|hit| hit.program.module.instruction_count() > 60).expect("an endless search")
}

#[test]
fn the_hits_of_one_bug_end_as_one_shape() {
    let mut shapes = BTreeMap::<String, Vec<String>>::new();
    for (index, hit) in hits().take(120).enumerate() {
        let mut judge = Strict::new([1, 4, 64][index % 3], shows_sub_as_add);
        let reduction = reduce(hit, STEPS, &mut judge);
        assert!(reduction.is_complete && shows_sub_as_add(&reduction.best));
        assert_eq!(reduction.steps as usize, judge.seen.len());
        shapes.entry(shape(&reduction.best.program)).or_default().push(describe(&reduction.best));
    }
    assert_eq!(shapes.keys().collect::<Vec<_>>(), ["sub.i32"], "{shapes:#?}");
}

/// A random judge leads to drafts and combinations of edits that no real bug would.
#[test]
fn the_promises_hold_whatever_the_judge_answers() {
    for index in 0..150 {
        let program = seeded_program(2, index, Features::ALL);
        let case = InputSearch::new(index).run(&program).cases.into_iter().next();
        let input = case.map(|case| case.input).filter(|_| index % 4 != 0);
        let (size, mut rng) = (program.module.instruction_count(), Rng::new(index));
        // It refuses the large moves, so that the others are made on a large program.
        let at_random = |candidate: &Candidate| {
            4 * candidate.program.module.instruction_count() >= 3 * size && rng.one_in(3)
        };
        let mut judge = Strict::new(if index % 2 == 0 { 4 } else { 200 }, at_random);
        assert!(reduce(Candidate::new(program, input), 600, &mut judge).steps <= 600);
    }
}

#[test]
fn a_reduction_is_repeatable() {
    let once = || {
        let reduction = reduce(large_hit(), STEPS, &mut Strict::new(4, shows_sub_as_add));
        (describe(&reduction.best), reduction.steps)
    };
    assert_eq!(once(), once());
}

#[test]
fn the_budget_is_kept_and_so_is_the_best_so_far() {
    let hit = large_hit();
    let with = |steps| reduce(hit.clone(), steps, &mut Strict::new(4, shows_sub_as_add));
    let needed = with(STEPS).steps;
    for budget in 0..needed {
        let reduction = with(budget);
        assert!(reduction.steps <= budget && shows_sub_as_add(&reduction.best));
    }
    assert_eq!(describe(&with(0).best), describe(&hit));
    assert!(!with(0).is_complete && !with(needed / 2).is_complete);
    assert!(with(needed - 1).best.program.module.instruction_count() < 5);
}

#[test]
fn a_judge_that_stops_gets_the_best_so_far() {
    let (hit, mut accepted) = (large_hit(), Vec::new());
    let mut judge = Strict::new(1, |candidate: &Candidate| {
        accepted.push(describe(candidate));
        true
    });
    judge.calls_left = 1;
    let reduction = reduce(hit, STEPS, &mut judge);
    assert_eq!((reduction.steps, reduction.is_complete), (1, false));
    assert_eq!([describe(&reduction.best)], *accepted);
}

#[test]
fn a_start_that_cannot_be_reduced_is_given_back() {
    let hit = large_hit();
    let refused = reduce(hit.clone(), STEPS, &mut Strict::new(64, |_: &Candidate| false));
    assert!(refused.is_complete && refused.steps > 0);
    assert_eq!(describe(&refused.best), describe(&hit));

    let mut invalid = hit;
    let entry = invalid.program.function().blocks()[0];
    *invalid.program.function_mut().terminator_mut(entry) = Terminator::Jump(entry);
    assert_eq!(reduce(invalid, STEPS, &mut Strict::new(4, |_: &Candidate| true)).steps, 0);
}
