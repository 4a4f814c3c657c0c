//! Which answers two compares can give together.
//!
//! A compare changes its answer at only a few places, so trying both on a sample around each of
//! those places tries every case. That replaces a table of predicate pairs.

use foldcheck_ir::{BinaryOp, Flags, IntPredicate, Op, Scalar, Value, Width};

use super::Simplifier;

/// A set of pairs of answers.
#[derive(Clone, Copy)]
pub(super) struct Answers(u8);

impl Answers {
    pub(super) fn iter(self) -> impl Iterator<Item = [bool; 2]> {
        (0..4)
            .filter(move |pair| self.0 >> pair & 1 == 1)
            .map(|pair| [pair & 1 == 1, pair & 2 == 2])
    }
}

impl FromIterator<[bool; 2]> for Answers {
    fn from_iter<T: IntoIterator<Item = [bool; 2]>>(pairs: T) -> Self {
        Self(pairs.into_iter().fold(0, |set, [a, b]| set | 1 << (u8::from(a) + 2 * u8::from(b))))
    }
}

#[derive(Clone, Copy)]
struct Compare {
    predicate: IntPredicate,
    lhs: Value,
    rhs: Value,
}

/// `subject + offset` against a constant.
#[derive(Clone, Copy)]
struct Threshold {
    predicate: IntPredicate,
    subject: Value,
    offset: u128,
    flags: Flags,
    bound: u128,
}

impl Threshold {
    /// `None` where the addition is poison, so that any answer will do.
    fn answer(self, width: Width, x: u128) -> Option<bool> {
        let sum = x.wrapping_add(self.offset) & width.mask();
        let wraps_signed = width.signed(x) + width.signed(self.offset) != width.signed(sum);
        let is_poison = (self.flags.contains(Flags::NUW) && sum < x)
            || (self.flags.contains(Flags::NSW) && wraps_signed);
        (!is_poison).then(|| self.predicate.holds(width, sum, self.bound))
    }
}

impl Simplifier<'_> {
    /// What `query` must answer where `condition` is `truth`, if that decides it.
    pub(super) fn implied(&self, condition: Value, truth: bool, query: &Op) -> Option<bool> {
        let possible = self.possible_answers(condition, query)?;
        let mut answers =
            possible.iter().filter(|[given, _]| *given == truth).map(|[_, answer]| answer);
        answers.next().filter(|_| answers.next().is_none())
    }

    pub(super) fn possible_answers(&self, first: Value, second: &Op) -> Option<Answers> {
        let first = self.function.op(first)?;
        if let Op::ICmp { predicate: p, lhs: a, rhs: b, .. } = *first
            && let Op::ICmp { predicate: q, lhs: c, rhs: d, .. } = *second
            && self.ty(a) == self.ty(c)
        {
            let compares = [
                Compare { predicate: p, lhs: a, rhs: b },
                Compare { predicate: q, lhs: c, rhs: d },
            ];
            return self.of_one_variable(compares).or_else(|| self.of_two_variables(compares));
        }
        let Op::FCmp { predicate: p, lhs: a, rhs: b, .. } = *first else { return None };
        let Op::FCmp { predicate: q, lhs: c, rhs: d, .. } = *second else { return None };
        let is_pair = |x, y| self.same(a, x) && self.same(b, y);
        let q = if is_pair(c, d) { q } else { is_pair(d, c).then(|| q.swapped())? };
        let samples = [-1.0, 0.0, 1.0, f64::NAN].into_iter();
        Some(samples.map(|x| [p.holds(x, 0.0), q.holds(x, 0.0)]).collect())
    }

    fn threshold(&self, compare: Compare) -> Option<Threshold> {
        let (predicate, subject, bound) = match self.function.as_bits(compare.rhs) {
            Some(bound) => (compare.predicate, compare.lhs, bound),
            None => (compare.predicate.swapped(), compare.rhs, self.function.as_bits(compare.lhs)?),
        };
        let sum = self
            .matching(BinaryOp::Add, subject)
            .and_then(|add| Some((add.lhs, self.function.as_bits(add.rhs)?, add.flags)));
        let (subject, offset, flags) = sum.unwrap_or((subject, 0, Flags::NONE));
        Some(Threshold { predicate, subject, offset, flags, bound })
    }

    fn of_one_variable(&self, compares: [Compare; 2]) -> Option<Answers> {
        let (a, b) = (self.threshold(compares[0])?, self.threshold(compares[1])?);
        let width = self.same(a.subject, b.subject).then(|| self.ty(a.subject).width())?;
        let edges = [a, b].into_iter().flat_map(|test| {
            [test.bound, 0, width.sign_bit()].map(|edge| edge.wrapping_sub(test.offset))
        });
        let samples = edges
            .chain([0, width.sign_bit()])
            .flat_map(|edge| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)]);
        Some(
            samples
                .filter_map(|x| {
                    Some([a.answer(width, x & width.mask())?, b.answer(width, x & width.mask())?])
                })
                .collect(),
        )
    }

    /// Compares among `x`, `y`, 0 and -1. Two positive and two negative bytes give every order.
    fn of_two_variables(&self, compares: [Compare; 2]) -> Option<Answers> {
        const SAMPLES: [u128; 6] = [0, 1, 2, 0xfd, 0xfe, 0xff];
        let operands = [compares[0].lhs, compares[0].rhs, compares[1].lhs, compares[1].rhs];
        let mut variables =
            operands.into_iter().filter(|&value| !self.is(value, 0) && !self.is(value, u128::MAX));
        let x = variables.next()?;
        let y = variables.find(|&value| !self.same(value, x)).unwrap_or(x);
        if variables.any(|value| !self.same(value, x) && !self.same(value, y)) {
            return None;
        }
        let role = |value| {
            [self.is(value, 0), self.is(value, u128::MAX), self.same(value, x), true]
                .into_iter()
                .take_while(|is| !is)
                .count()
        };
        let roles =
            compares.map(|compare| (compare.predicate, role(compare.lhs), role(compare.rhs)));
        let assignments = SAMPLES.into_iter().flat_map(|x| SAMPLES.map(|y| [0, 0xff, x, y]));
        Some(
            assignments
                .map(|bits| {
                    roles.map(|(predicate, lhs, rhs)| {
                        predicate.holds(Scalar::I8.width(), bits[lhs], bits[rhs])
                    })
                })
                .collect(),
        )
    }
}
