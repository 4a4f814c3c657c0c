//! The conditions of a program, and which of their outcomes the inputs have shown.

use std::ops::AddAssign;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{
    Block, Cfg, Func, Function, Interpreter, Op, Program, Rng, Scalar, Terminator, Value,
};

/// Which goals a search has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GoalSet {
    /// Each condition true and false, with few attempts.
    BothWays,
    /// Its boundary too, and each combination of conditions.
    All,
}

/// How well inputs have exercised the conditions that depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
pub(crate) enum Aim {
    Bits(u128),
    /// Equal operands, for a compare.
    Boundary,
    /// Not poison, for an operation with flags.
    Defined,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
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
    Case(Block, u128),
}

struct Tracked {
    func: Func,
    value: Value,
    site: Site,
    /// False, true, boundary: which have been seen or do not apply.
    met: [bool; 3],
    attempts: u32,
}

pub(crate) struct Goals {
    tracked: Vec<Tracked>,
    /// Indices of those that are not wholly met.
    open: Vec<usize>,
    /// The integer operations with poison flags.
    promises: Vec<(Func, Value)>,
    runs: u32,
    goal_set: GoalSet,
}

/// The values that arguments, memory or calls decide.
pub(crate) fn input_dependent(function: &Function) -> SecondaryMap<Value, bool> {
    let mut depends = SecondaryMap::with_capacity(function.values().len());
    function.params().iter().for_each(|&param| depends[param] = true);
    for &block in Cfg::new(function).reverse_postorder() {
        for (inst, op) in function.ops(block) {
            depends[inst] = op.reads_memory() || op.operands().any(|operand| depends[operand]);
        }
    }
    depends
}

impl Goals {
    pub(crate) fn new(program: &Program, goal_set: GoalSet) -> Self {
        let only_both_ways = goal_set == GoalSet::BothWays;
        let (mut tracked, mut promises) = (Vec::new(), Vec::new());
        for (func, function) in program.module.functions.iter() {
            let depends = input_dependent(function);
            let mut track =
                |value, site, met| tracked.push(Tracked { func, value, site, met, attempts: 0 });
            for (inst, op) in function.all_ops() {
                if matches!(op, Op::Binary { op, flags, .. } if !flags.is_empty() && !op.is_float())
                    && depends[inst]
                {
                    promises.push((func, inst));
                }
                match *op {
                    _ if function.ty(inst).element() != Scalar::I1
                        || !function.ty(inst).is_int()
                        || !depends[inst] => {}
                    Op::ICmp { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. } => track(
                        inst,
                        Site::Condition(Some([lhs, rhs])),
                        [false, false, only_both_ways],
                    ),
                    Op::Cast { .. } | Op::ExtractValue { .. } => {
                        track(inst, Site::Condition(None), [false, false, true])
                    }
                    Op::Binary { .. } | Op::Select { .. } if !only_both_ways => {
                        track(inst, Site::Combination, [false, false, true])
                    }
                    Op::Binary { .. }
                    | Op::FNeg { .. }
                    | Op::Select { .. }
                    | Op::Freeze { .. }
                    | Op::Phi { .. }
                    | Op::Alloca { .. }
                    | Op::Load { .. }
                    | Op::Store { .. }
                    | Op::Gep { .. }
                    | Op::InsertValue { .. }
                    | Op::ExtractElement { .. }
                    | Op::InsertElement { .. }
                    | Op::Shuffle { .. }
                    | Op::Call { .. }
                    | Op::Intrinsic { .. }
                    | Op::DynamicAlloca { .. }
                    | Op::Atomic { .. }
                    | Op::Stateful { .. }
                    | Op::Opaque { .. }
                    | Op::Assume { .. }
                    | Op::MemCopy { .. }
                    | Op::MemSet { .. }
                    | Op::LifetimeStart { .. }
                    | Op::LifetimeEnd { .. } => {}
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
        Self { open: (0..tracked.len()).collect(), tracked, promises, runs: 0, goal_set }
    }

    /// How often a goal is tried before it is taken for impossible.
    fn max_attempts(&self) -> u32 {
        match self.goal_set {
            GoalSet::BothWays => 2,
            GoalSet::All => 4 * (1 + self.runs.min(2000) / 100),
        }
    }

    pub(crate) fn are_worth_more_runs(&self) -> bool {
        self.open.iter().any(|&index| self.tracked[index].attempts < self.max_attempts())
    }

    /// Notes what the last run showed, and says whether any of it was new.
    pub(crate) fn record(&mut self, interpreter: &Interpreter<'_>) -> bool {
        self.runs += 1;
        let mut is_new = false;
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
                let seen = interpreter.seen_bools(goal.func, goal.value);
                (goal.met[0], goal.met[1]) = (seen.was_false, seen.was_true);
                if let Site::Condition(Some([lhs, rhs])) = goal.site {
                    goal.met[2] |= lanes(lhs).zip(lanes(rhs)).any(|(a, b)| a.is_some() && a == b);
                }
            }
            is_new |= goal.met != before;
            goal.met != [true; 3]
        });
        is_new
    }

    /// What the next input should aim at, starting from the last run; or nothing, for a fresh one.
    pub(crate) fn choose(&mut self, rng: &mut Rng, interpreter: &Interpreter<'_>) -> Option<Goal> {
        let mut broken = self.promises.iter().filter(|&&(func, value)| {
            interpreter
                .last_value(func, value)
                .is_some_and(|lanes| lanes.iter().any(|lane| lane.is_poison()))
        });
        if let Some(&(func, value)) = broken.find(|_| rng.one_in(2)).filter(|_| self.runs >= 2) {
            return Some(Goal { func, value, aim: Aim::Defined });
        }
        let (start, max_attempts) = (rng.below(self.open.len()), self.max_attempts());
        let was_executed = |goal: &Tracked| interpreter.last_value(goal.func, goal.value).is_some();
        let mut rotated = self.open[start..].iter().chain(&self.open[..start]).copied();
        let open = rotated.find(|&index| {
            self.tracked[index].attempts < max_attempts && was_executed(&self.tracked[index])
        });
        let (goal, outcome) = match open {
            // Random inputs come first and in between, since they meet most goals without solving.
            _ if self.runs < 4 || (self.goal_set == GoalSet::All && rng.one_in(3)) => {
                return None;
            }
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
                // An open goal that was not executed uses up attempts too, so that the search ends.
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
            Site::Condition(_) | Site::Combination => Aim::Bits((outcome & 1) as u128),
        };
        Some(Goal { func: goal.func, value: goal.value, aim })
    }

    pub(crate) fn reach(&self, interpreter: &Interpreter<'_>) -> Reach {
        let mut reach = Reach::default();
        for goal in &self.tracked {
            let seen = interpreter.seen_bools(goal.func, goal.value);
            if let (Site::Condition(operands), true) = (&goal.site, seen.was_false || seen.was_true)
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
