//! Finding a value of a given type: an old one, a parameter or a constant.

use foldcheck_ir::{Constant, Element, Rng, Scalar, Type, Value};

use crate::builder::Builder;
use crate::inputs::is_excluded;
use crate::{Feature, numbers};

impl Builder<'_> {
    /// One of the program's types that `wanted` accepts, or else its first scalar integer.
    pub(crate) fn type_where(&mut self, wanted: impl Fn(Type) -> bool) -> Type {
        let types = &self.style.types;
        let matching = || types.iter().copied().filter(|&ty| wanted(ty));
        matching().nth(self.choices.below(matching().count())).unwrap_or(types[0])
    }

    pub(crate) fn any_type(&mut self) -> Type {
        self.type_where(|_| true)
    }

    pub(crate) fn scalar_int_type(&mut self) -> Type {
        self.type_where(|ty| ty.is_scalar() && ty.is_int())
    }

    /// An integer type with as many lanes as `like`.
    pub(crate) fn int_type_like(&mut self, like: Type) -> Type {
        let preferred = self.type_where(|ty| ty.is_int() && ty.lane_count() == like.lane_count());
        like.with_element(preferred.element())
    }

    /// A value that is already there and that `wanted` accepts: a recent, unused one if possible.
    pub(crate) fn existing(&mut self, wanted: impl Fn(Type) -> bool) -> Option<Value> {
        let frame = &self.frame;
        let newest_first = frame
            .pool
            .iter()
            .rev()
            .take(self.config.operand_window as usize)
            .chain(frame.function.params().iter().rev())
            .copied();
        let usable = newest_first.filter(|&value| {
            let ty = frame.function.ty(value);
            (ty.is_int() || ty.is_float())
                && wanted(ty)
                && !(self.must_be_defined && frame.info[value].risky)
        });
        let shares = self.choices.percent(self.style.sharing);
        let count = usable.clone().count();
        let place = self.choices.below(count).min(self.choices.below(2 * count));
        let fresh = usable.clone().find(|&value| !shares && !frame.info[value].picked);
        let value = fresh.or_else(|| usable.clone().nth(place))?;
        self.frame.info[value].picked = true;
        Some(value)
    }

    /// A value that is seldom a constant.
    pub(crate) fn operand(&mut self, ty: Type) -> Value {
        let chance = self.style.nesting.unbounded_shr(self.expression_depth.saturating_sub(1));
        let nests = self.choices.percent(chance);
        let value = if nests && self.expression_depth < self.config.max_expression_depth {
            self.expression(ty)
        } else {
            self.leaf(ty)
        };
        self.frame.info[value].picked = true;
        value
    }

    /// Like [`Builder::operand`], and not `other` if that can be helped.
    pub(crate) fn operand_besides(&mut self, other: Value) -> Value {
        let ty = self.ty(other);
        match self.operand(ty) {
            same if same == other && !self.choices.one_in(16) => match self.new_param(ty) {
                Some(param) => param,
                None => self
                    .existing(|found| found == ty)
                    .filter(|&found| found != other)
                    .unwrap_or_else(|| self.constant(ty)),
            },
            value => value,
        }
    }

    /// A second operand for `other`: as often a constant as not.
    pub(crate) fn partner(&mut self, other: Value) -> Value {
        if self.choices.percent(45) {
            self.constant(self.ty(other))
        } else {
            self.operand_besides(other)
        }
    }

    pub(crate) fn operand_or_constant(&mut self, ty: Type) -> Value {
        if self.choices.percent(35) { self.constant(ty) } else { self.operand(ty) }
    }

    fn new_param(&mut self, ty: Type) -> Option<Value> {
        (self.frame.function.params().len() < self.style.max_params && !self.frame.is_closed)
            .then(|| self.add_param(ty))
    }

    fn leaf(&mut self, ty: Type) -> Value {
        let route = self.choices.below(10);
        let same_type = (route < 7).then(|| self.existing(|found| found == ty)).flatten();
        let direct = same_type.or_else(|| (route < 9).then(|| self.new_param(ty)).flatten());
        // A value converted from a boolean could take only two values.
        direct.unwrap_or_else(|| match self.existing(|found| found.element() != Scalar::I1) {
            Some(other) => self.convert(other, ty),
            None => self.add_param(ty),
        })
    }

    pub(crate) fn constant(&mut self, ty: Type) -> Value {
        if self.takes_risk(Feature::Undef, 12) {
            let constant = if self.choices.one_in(2) { Constant::POISON } else { Constant::UNDEF };
            return self.frame.function.constant(ty, constant);
        }
        let mut rng = self.choices.rng();
        let first = self.number(&mut rng, ty.element());
        if !ty.is_vector() || rng.below(5) < 3 {
            return self.bits(ty, first);
        }
        let has_holes = self.takes_risk(Feature::Undef, 2);
        let lanes = ty.lanes().map(|lane| match rng.below(6) {
            0 if has_holes => Element::Undef,
            1 if has_holes => Element::Poison,
            0..3 => Element::Bits(first),
            _ => Element::Bits(self.number(&mut rng, lane)),
        });
        let constant = Constant::from_lanes(lanes);
        self.frame.function.constant(ty, constant)
    }

    /// The bits of a constant, often related to one that the program already has.
    pub(crate) fn number(&mut self, rng: &mut Rng, scalar: Scalar) -> u128 {
        if scalar.is_float() {
            let bits = numbers::float(rng, scalar);
            return if is_excluded(self.style.features, scalar, bits) { 0 } else { bits };
        }
        let bits = match rng.pick(&self.constants) {
            Some(&earlier) if rng.one_in(3) => numbers::relative(rng, scalar.width(), earlier),
            _ => numbers::integer(rng, scalar.width()),
        };
        self.constants.push(scalar.width().signed(bits) as u128);
        bits
    }

    pub(crate) fn integer(&mut self, ty: Type) -> u128 {
        let mut rng = self.choices.rng();
        self.number(&mut rng, ty.element())
    }
}
