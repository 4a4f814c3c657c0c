//! The conditions of a program, and which of their outcomes the inputs have shown.

use std::ops::AddAssign;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{
    Block, Cfg, Func, Function, Interpreter, Op, Program, Rng, Scalar, Terminator, Value,
};

/// How often a goal is tried before it is taken for impossible, per hundred inputs.
const PATIENCE: u32 = 4;

/// How well inputs have exercised the conditions that depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The executed compares, truncations to `i1` and overflow bits that depend on the input.
    pub conditions: u64,
    /// Those that were both true and false.
    pub both_ways: u64,
    /// The compares among the conditions.
    pub compares: u64,
    /// Those whose operands were once equal.
    pub on_boundary: u64,
}

impl AddAssign for Reach {
    fn add_assign(&mut self, other: Self) {
        self.conditions += other.conditions;
        self.both_ways += other.both_ways;
        self.compares += other.compares;
        self.on_boundary += other.on_boundary;
    }
}

/// What a value should become.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Bits(u64),
    /// Equal operands, for a compare.
    Boundary,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub(super) func: Func,
    pub(super) value: Value,
    pub(super) aim: Aim,
}

enum Site {
    /// An `i1` that no other `i1` decides, with its operands if it is a compare.
    Condition(Option<[Value; 2]>),
    /// An `i1` made of others. Aiming at it too finds the inputs that satisfy a whole conjunction.
    Combination,
    /// One case of the switch that ends a block.
    Case(Block, u64),
}

struct Tracked {
    func: Func,
    value: Value,
    site: Site,
    /// False, true, boundary: which have been seen or do not apply.
    met: [bool; 3],
    attempts: u32,
}

pub(super) struct Goals {
    tracked: Vec<Tracked>,
    /// Indices of those that are not wholly met.
    open: Vec<usize>,
    runs: u32,
}

/// The values that arguments, memory or calls decide.
fn input_dependent(function: &Function) -> SecondaryMap<Value, bool> {
    let mut depends = SecondaryMap::with_capacity(function.values().len());
    function.params().iter().for_each(|&param| depends[param] = true);
    for &block in Cfg::new(function).reverse_postorder() {
        for (inst, op) in function.ops(block) {
            depends[inst] = matches!(op, Op::Load { .. } | Op::Call { .. })
                || op.operands().any(|operand| depends[operand]);
        }
    }
    depends
}

impl Goals {
    pub(super) fn new(program: &Program) -> Self {
        let mut tracked = Vec::new();
        for (func, function) in program.module.functions.iter() {
            let depends = input_dependent(function);
            let mut track =
                |value, site, met| tracked.push(Tracked { func, value, site, met, attempts: 0 });
            for (inst, op) in function.all_ops() {
                match *op {
                    _ if function.ty(inst).element() != Scalar::I1
                        || !function.ty(inst).is_int()
                        || !depends[inst] => {}
                    Op::ICmp { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. } => {
                        track(inst, Site::Condition(Some([lhs, rhs])), [false; 3])
                    }
                    Op::Cast { .. } | Op::ExtractValue { .. } => {
                        track(inst, Site::Condition(None), [false, false, true])
                    }
                    Op::Binary { .. } | Op::Select { .. } => {
                        track(inst, Site::Combination, [false, false, true])
                    }
                    _ => {}
                }
            }
            for &block in function.blocks() {
                if let Terminator::Switch { value, cases, .. } = function.terminator(block) {
                    cases.iter().for_each(|&(case, _)| {
                        track(*value, Site::Case(block, case), [true, false, true])
                    });
                }
            }
        }
        Self { open: (0..tracked.len()).collect(), tracked, runs: 0 }
    }

    fn patience(&self) -> u32 {
        PATIENCE * (1 + self.runs.min(2000) / 100)
    }

    pub(super) fn are_worth_more_runs(&self) -> bool {
        self.open.iter().any(|&index| self.tracked[index].attempts < self.patience())
    }

    /// Notes what the last run showed, and says whether any of it was new.
    pub(super) fn record(&mut self, interpreter: &Interpreter<'_>) -> bool {
        self.runs += 1;
        let mut is_news = false;
        self.open.retain(|&index| {
            let goal = &mut self.tracked[index];
            let lanes = |value| {
                interpreter
                    .last_value(goal.func, value)
                    .unwrap_or_default()
                    .iter()
                    .map(|lane| lane.as_exact())
            };
            let before = goal.met;
            if let Site::Case(block, case) = goal.site {
                goal.met[1] =
                    interpreter.entered(goal.func, block) && lanes(goal.value).eq([Some(case)]);
            } else if interpreter.last_value(goal.func, goal.value).is_some() {
                let outcomes = interpreter.outcomes(goal.func, goal.value);
                (goal.met[0], goal.met[1]) = (outcomes.was_false, outcomes.was_true);
                if let Site::Condition(Some([lhs, rhs])) = goal.site {
                    goal.met[2] |= lanes(lhs).zip(lanes(rhs)).any(|(a, b)| a.is_some() && a == b);
                }
            }
            is_news |= goal.met != before;
            goal.met != [true; 3]
        });
        is_news
    }

    /// What the next input should aim at, starting from the last run; or nothing, for a fresh one.
    pub(super) fn choose(&mut self, rng: &mut Rng, interpreter: &Interpreter<'_>) -> Option<Goal> {
        let (start, patience) = (rng.below(self.open.len()), self.patience());
        let was_executed = |goal: &Tracked| interpreter.last_value(goal.func, goal.value).is_some();
        let mut rotated = self.open[start..].iter().chain(&self.open[..start]).copied();
        let open = rotated.find(|&index| {
            self.tracked[index].attempts < patience && was_executed(&self.tracked[index])
        });
        let (goal, outcome) = match open {
            // Fresh inputs come first and in between, since they meet most goals for nothing.
            _ if self.runs < 8 || rng.one_in(3) => return None,
            Some(index) => {
                let goal = &mut self.tracked[index];
                goal.attempts += 1;
                let first = rng.below(3);
                (
                    &*goal,
                    (first..first + 3)
                        .map(|outcome| outcome % 3)
                        .find(|&outcome| !goal.met[outcome])?,
                )
            }
            None => {
                // An open goal that this run did not execute costs patience too, or it would never end.
                self.open
                    .get(start)
                    .into_iter()
                    .for_each(|&index| self.tracked[index].attempts += u32::from(rng.one_in(4)));
                (rng.pick(&self.tracked).filter(|goal| was_executed(goal))?, rng.below(3))
            }
        };
        let aim = match goal.site {
            Site::Case(_, case) => Aim::Bits(case),
            Site::Condition(Some(_)) if outcome == 2 => Aim::Boundary,
            _ => Aim::Bits((outcome & 1) as u64),
        };
        Some(Goal { func: goal.func, value: goal.value, aim })
    }

    pub(super) fn reach(&self, interpreter: &Interpreter<'_>) -> Reach {
        let mut reach = Reach::default();
        for goal in &self.tracked {
            let outcomes = interpreter.outcomes(goal.func, goal.value);
            if let (Site::Condition(operands), true) =
                (&goal.site, outcomes.was_false || outcomes.was_true)
            {
                reach += Reach {
                    conditions: 1,
                    both_ways: (goal.met[0] && goal.met[1]).into(),
                    compares: operands.is_some().into(),
                    on_boundary: (operands.is_some() && goal.met[2]).into(),
                };
            }
        }
        reach
    }
}
