//! What one program is like: swarm testing.
//!
//! A program that uses few types and few shapes, each many times, puts them next to each other in
//! ways that a program using everything almost never does.

use foldcheck_ir::{Rng, Scalar, Type, Width};

use crate::choices::Choices;
use crate::{Config, Feature, Features};

pub(crate) struct Style {
    pub(crate) features: Features,
    /// Whether it is mostly arithmetic with poison flags and shared operands, as optimizers rewrite.
    pub(crate) is_algebraic: bool,
    /// The types that statements compute in. The first is a scalar integer.
    pub(crate) types: Vec<Type>,
    /// Two bits for each row of a table, which scale its weight.
    emphasis: [u64; 3],
    /// The chance, in percent, that an operand is a new expression.
    pub(crate) nesting: u8,
    /// The chance that an operand is a value that something already uses.
    pub(crate) sharing: u8,
    /// The chance that a step of an idiom is slightly wrong.
    pub(crate) perturb_percent: u8,
    pub(crate) max_params: usize,
    /// One operation in this many has poison flags, if the program has any.
    pub(crate) flag_rarity: usize,
    /// Whether conditions that always go one way are left for the compiler to fold.
    pub(crate) keeps_tautologies: bool,
    /// One load or store in this many is volatile, if the program has any.
    pub(crate) volatile_rarity: usize,
    /// The alignments in bytes that a buffer, a global or an alloca may have.
    pub(crate) alignments: [u32; 4],
}

/// A few extensions, each with all that it needs, or none.
fn with_some_extensions(features: Features, config: &Config, rng: &mut Rng) -> Features {
    let allowed = Vec::from_iter(Feature::extensions().filter(|&it| config.features.has(it)));
    let has_some = rng.below(100) < config.extension_percent.into();
    let count = if has_some { 1 + rng.below(config.max_extensions as usize) } else { 0 };
    let favoured = config.favoured_extensions.map(|(feature, percent)| {
        (rng.below(100) < percent.into() && allowed.contains(&feature)).then_some(feature)
    });
    let drawn = (0..count).filter_map(|_| rng.pick(&allowed).copied());
    drawn
        .chain(favoured.into_iter().flatten())
        .fold(features.without(Feature::Extensions), Features::with)
}

impl Style {
    pub(crate) fn new(choices: &mut Choices<'_>, config: &Config) -> Self {
        let is_algebraic = choices.one_in(7);
        // MVE is what its CPUs are chosen for, and it has only vectors of 128 bits.
        let has_quads = config.is_for_mve();
        let needs_vectors = has_quads && choices.one_in(4);
        let is_needed = |feature| {
            (is_algebraic && matches!(feature, Feature::PoisonFlags | Feature::Division))
                || (needs_vectors && feature == Feature::Vectors)
        };
        let left_out = config
            .feature_percents
            .iter()
            .filter(|&&(feature, chance)| !choices.percent(chance) && !is_needed(feature));
        let features =
            left_out.fold(config.features, |features, (feature, _)| features.without(*feature));
        let mut rng = choices.rng();
        let emphasis = [rng.bits(), rng.bits(), rng.bits()];
        let features = with_some_extensions(features, config, &mut rng);
        let mut style = Self {
            features,
            is_algebraic,
            types: Vec::new(),
            emphasis,
            nesting: choices.pick([10, 20, 30, 45]),
            sharing: choices.pick([10, 30, 50, 80]),
            perturb_percent: choices.pick([0, 0, 4, 12]),
            max_params: choices.up_to(config.max_params, [2, 3, 3, 4, 4, 4, 6, 8]) as usize,
            flag_rarity: choices.pick([4, 4, 2, 1]),
            keeps_tautologies: choices.one_in(24),
            volatile_rarity: choices.pick([16, 16, 8, 3]),
            alignments: choices.pick([[8; 4], [8; 4], [4, 4, 8, 16], [1, 2, 4, 8], [1, 1, 1, 2]]),
        };
        for _ in 0..choices.between(1, 3) {
            let ty = style.draw_int(choices).into();
            style.types.push(ty);
        }
        if style.has(Feature::Floats) {
            let (single, double) = (Type::FLOAT, Type::DOUBLE);
            style.types.extend(choices.pick([
                [single, single],
                [double, double],
                [single, double],
            ]));
        }
        if style.has(Feature::Vectors) {
            for _ in 0..2 {
                let ty = style.draw_vector(choices, has_quads);
                style.types.extend([ty, ty]);
            }
        }
        style.add_extended_types(&mut rng);
        for ty in &mut style.types {
            *ty = features.exclusions.substitute(*ty);
        }
        style
    }

    fn add_extended_types(&mut self, rng: &mut Rng) {
        let wide = self.int_near([128, 128, 128, 65, 96, 127][rng.below(6)]);
        for (feature, lane) in [
            (Feature::I128, wide),
            (Feature::Half, Scalar::Half),
            (Feature::Bfloat, Scalar::BFloat),
            (Feature::Fp128, Scalar::Fp128),
        ] {
            if self.has(feature) {
                self.types.extend([Type::from(lane); 4]);
                let vector = Type::Vector(
                    if lane.width().bits() > 16 { 2 } else { 2 << rng.below(3) },
                    lane,
                );
                self.types
                    .extend((self.has(Feature::Vectors) && self.allows(vector)).then_some(vector));
            }
        }
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// What the weight of a table's row is multiplied by.
    pub(crate) fn emphasis(&self, row: usize) -> u16 {
        [0, 1, 1, 5][(self.emphasis[row / 32 % 3] >> (row % 32 * 2) & 3) as usize]
    }

    /// The allowed integer type that is nearest to `bits`, and no narrower if it can be.
    pub(crate) fn int_near(&self, bits: u32) -> Scalar {
        let bits = if self.has(Feature::OddWidths) || bits == 1 {
            bits
        } else {
            bits.next_power_of_two().max(8)
        };
        let most = if self.has(Feature::I128) { Scalar::I128 } else { self.widest_int() };
        Scalar::Int(Width::clamped(bits.min(most.width().bits())))
    }

    /// The widest that the AAPCS passes.
    pub(crate) fn widest_int(&self) -> Scalar {
        if self.has(Feature::WideIntegers) { Scalar::I64 } else { Scalar::I32 }
    }

    pub(crate) fn draw_int(&self, choices: &mut Choices<'_>) -> Scalar {
        let bits = match choices.below(if self.has(Feature::OddWidths) { 9 } else { 4 }) {
            0..4 => choices.pick([32, 32, 32, 8, 16, 64, 64]),
            4..6 => choices.between(2, 7),
            6 => choices.between(9, 31),
            7 => choices.between(17, 63),
            _ => choices.pick([7, 9, 15, 17, 24, 31, 33, 48, 63]),
        };
        self.int_near(bits)
    }

    fn draw_vector(&self, choices: &mut Choices<'_>, prefers_quads: bool) -> Type {
        let lane = match choices.below(4) {
            0 | 1 if self.has(Feature::FloatVectors) => {
                choices.pick([Scalar::Float, Scalar::Float, Scalar::Double])
            }
            3 => self.draw_int(choices),
            _ => self.int_near(choices.pick([8, 16, 16, 32, 32, 64])),
        };
        let filling = |bits: u32| (bits / lane.width().bits().next_power_of_two().max(8)) as u8;
        let count = match choices.below(8) {
            0..3 if !prefers_quads => filling(64),
            0..6 => filling(128),
            _ if self.features.is_for_c => choices.pick([1, 2, 2, 4, 4, 8]),
            _ => choices.pick([1, 2, 2, 3, 4, 4, 5, 8]),
        };
        Type::Vector(count, lane)
    }

    /// Whether a value may have this type.
    pub(crate) fn allows(&self, ty: Type) -> bool {
        match ty.element() {
            _ if self.features.exclusions.has_type(ty) => false,
            Scalar::Int(width) => self.int_near(width.bits()) == ty.element(),
            Scalar::Ptr if ty.is_vector() => self.has(Feature::PointerVectors),
            Scalar::Ptr => self.has(Feature::Memory),
            _ if ty.is_vector() && !self.has(Feature::FloatVectors) => false,
            Scalar::Float | Scalar::Double => self.has(Feature::Floats),
            Scalar::Half => self.has(Feature::Half),
            Scalar::BFloat => self.has(Feature::Bfloat),
            Scalar::Fp128 => self.has(Feature::Fp128),
        }
    }
}
