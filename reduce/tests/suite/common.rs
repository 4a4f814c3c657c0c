//! A judge that checks every promise the reducer makes to judges, and two cheap ways to fail.

use std::collections::HashSet;

use foldcheck_ir::{BinaryOp, Function, Interpreter, Lane, Op, Program, verify};
use foldcheck_reduce::{Candidate, Judge};

pub(crate) struct Strict<F> {
    fails: F,
    batch_size: usize,
    /// How many calls it answers before it says stop.
    pub(crate) calls_left: usize,
    pub(crate) seen: HashSet<String>,
}

impl<F: FnMut(&Candidate) -> bool> Strict<F> {
    pub(crate) fn new(batch_size: usize, fails: F) -> Self {
        Self { fails, batch_size, calls_left: usize::MAX, seen: HashSet::new() }
    }
}

impl<F: FnMut(&Candidate) -> bool> Judge for Strict<F> {
    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn judge(&mut self, candidates: &[Candidate]) -> Option<Vec<bool>> {
        self.calls_left = self.calls_left.checked_sub(1)?;
        assert!((1..=self.batch_size.max(1)).contains(&candidates.len()));
        for candidate in candidates {
            let text = describe(candidate);
            assert_eq!(verify(&candidate.program.module), Ok(()), "{text}");
            if let Some(input) = &candidate.input {
                let run = Interpreter::new(&candidate.program).run(input);
                assert!(run.is_ok_and(|run| run.is_observable()), "shows nothing: {text}");
            }
            assert!(self.seen.insert(text.clone()), "judged twice: {text}");
        }
        Some(candidates.iter().map(&mut self.fails).collect())
    }
}

pub(crate) fn describe(candidate: &Candidate) -> String {
    format!("{}{:?}", candidate.program, candidate.input)
}

/// Whether a compiler that takes every `sub` for an `add` is seen to be wrong.
pub(crate) fn shows_sub_as_add(candidate: &Candidate) -> bool {
    let mut miscompiled = candidate.program.clone();
    miscompiled.module.functions.values_mut().for_each(turn_sub_into_add);
    let run = |program: &Program| Interpreter::new(program).run(candidate.input.as_ref()?).ok();
    let (Some(right), Some(wrong)) = (run(&candidate.program), run(&miscompiled)) else {
        return false;
    };
    let differ = |right: &[Lane], wrong: &[Lane]| {
        let both = right.iter().zip(wrong).filter_map(|(a, b)| a.as_exact().zip(b.as_exact()));
        both.into_iter().any(|(a, b)| a != b)
    };
    let wrong_bytes = Vec::from_iter(wrong.memory.bytes_from(0).map(|byte| byte.bits));
    differ(&right.result, &wrong.result)
        || right.memory.first_difference(0, &wrong_bytes).is_some()
        || right.calls.len() != wrong.calls.len()
        || right.calls.iter().zip(&wrong.calls).any(|(a, b)| differ(&a.args, &b.args))
}

fn turn_sub_into_add(function: &mut Function) {
    for value in function.values() {
        if let Some(op) = function.op_mut(value)
            && let Op::Binary { op: BinaryOp::Sub, lhs, rhs, .. } = *op
        {
            *op = Op::binary(BinaryOp::Add, lhs, rhs);
        }
    }
}
