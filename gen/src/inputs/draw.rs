//! Draws inputs at random, from boundary values and the program's own constants.

use foldcheck_ir::{
    ByteOrder, CastOp, Constant, Dropped, Input, Op, Program, Rng, Scalar, Terminator, Type,
    Variable,
};

use super::pointers::PointerSampler;
use super::{Case, Inputs, is_excluded};
use crate::{Features, numbers};

const LARGEST_BUFFER: usize = 8192;
/// Larger globals keep their initializers.
const LARGEST_RANDOMIZED_GLOBAL: u32 = 1024;
/// The most new values that one input gives to volatile loads.
const MAX_READINGS: usize = 16;

/// Where all the numbers of one input are drawn from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Distribution {
    Boundaries,
    Uniform,
    /// Fit for indices, counts, shift amounts and arithmetic that must not wrap.
    Small,
    /// Integers are addresses, for a program that casts them to pointers.
    Addresses,
}

pub(crate) struct InputSampler {
    features: Features,
    byte_order: ByteOrder,
    lanes: Vec<Scalar>,
    constants: Vec<(Scalar, u128)>,
    /// What the program loads, which is what memory should hold.
    loaded: Vec<Scalar>,
    /// The same for volatile loads alone.
    polled: Vec<Scalar>,
    pointers: PointerSampler,
    /// By global: how many bytes to replace.
    global_sizes: Vec<usize>,
    has_declared_calls: bool,
    casts_to_pointers: bool,
    /// The size at which buffers start, and the size that they have now.
    first_buffer_size: usize,
    buffer_size: usize,
    /// Whether most inputs have been dropped so far.
    drops_most: bool,
}

/// Whether random bytes may replace its initializer: it holds no pointer and no `i1`.
fn may_randomize(module: &foldcheck_ir::Module, variable: &Variable) -> bool {
    let mut is_plain =
        module.is_observable(variable) && variable.layout.size() <= LARGEST_RANDOMIZED_GLOBAL;
    if is_plain {
        let visit = &mut |_, ty: Type, _: &Constant| {
            is_plain &= !ty.is_pointer() && ty.total_bits().is_multiple_of(8)
        };
        variable.initializer.for_each_leaf(&variable.layout, visit);
    }
    is_plain
}

impl InputSampler {
    pub(crate) fn new(program: &Program, features: Features, buffer_size: usize) -> Self {
        let module = &program.module;
        let randomized_size = |variable: &Variable| {
            if may_randomize(module, variable) { variable.layout.size() as usize } else { 0 }
        };
        let mut sampler = Self {
            features,
            byte_order: module.byte_order,
            lanes: program
                .function()
                .signature()
                .params
                .iter()
                .flat_map(|param| param.ty.lanes())
                .collect(),
            constants: Vec::new(),
            loaded: Vec::new(),
            polled: Vec::new(),
            pointers: PointerSampler::new(program, |global| {
                may_randomize(module, &module.globals[global])
            }),
            global_sizes: module.globals.values().map(randomized_size).collect(),
            has_declared_calls: module.functions.values().any(|function| function.is_declaration()),
            casts_to_pointers: false,
            first_buffer_size: buffer_size,
            buffer_size,
            drops_most: false,
        };
        for function in module.functions.values() {
            for value in function.uses() {
                if let Some(bits) =
                    function.as_constant(value).and_then(|constant| constant.lane_bits(0))
                {
                    sampler.constants.push((function.ty(value).element(), bits));
                }
            }
            for &block in function.blocks() {
                if let Terminator::Switch { value, cases, .. } = function.terminator(block) {
                    sampler.constants.extend(
                        cases.iter().map(|(case, _)| (function.ty(*value).element(), *case)),
                    );
                }
            }
            for (inst, op) in function.all_ops() {
                if let Op::Load { volatile, .. } = op {
                    let scalar = function.ty(inst).element();
                    sampler.loaded.push(scalar);
                    sampler.polled.extend(volatile.then_some(scalar));
                }
                if matches!(op, Op::Atomic { .. } | Op::Stateful { .. })
                    && function.ty(inst) != Type::Void
                {
                    sampler
                        .loaded
                        .extend(Some(function.ty(inst).element()).filter(|&it| it != Scalar::Ptr));
                }
                sampler.casts_to_pointers |= matches!(op, Op::Cast { op: CastOp::IntToPtr, .. });
            }
        }
        sampler
    }

    /// Whether only the caller's junk can differ between inputs.
    pub(super) fn has_one_input(&self) -> bool {
        self.lanes.is_empty()
            && !self.has_declared_calls
            && self.polled.is_empty()
            && self.global_sizes.iter().all(|&size| size == 0)
    }

    /// Adapts to a program that rejects most inputs.
    pub(super) fn learn(&mut self, dropped: Dropped, so_far: &Inputs) {
        if dropped == Dropped::MISALIGNED {
            self.pointers.learn_misaligned();
        }
        self.drops_most = so_far.cases.len() * 2 < so_far.tried as usize;
        let drops_nearly_all =
            so_far.cases.len() * 16 < so_far.tried as usize && so_far.tried.is_multiple_of(32);
        if drops_nearly_all && matches!(dropped, Dropped::Undefined(_)) {
            self.buffer_size =
                (self.buffer_size * 4).min(LARGEST_BUFFER.max(self.first_buffer_size));
        }
    }

    pub(crate) fn next(&self, rng: &mut Rng, earlier: &[Case]) -> Input {
        match rng.pick(earlier) {
            Some(case) if self.drops_most && rng.one_in(2) => self.vary(rng, case.input.clone()),
            _ => self.fresh(rng),
        }
    }

    fn vary(&self, rng: &mut Rng, mut input: Input) -> Input {
        let lane = rng.below(self.lanes.len());
        if let Some(&scalar) = self.lanes.get(lane).filter(|&&scalar| scalar != Scalar::Ptr) {
            let distribution =
                if rng.one_in(2) { Distribution::Small } else { Distribution::Boundaries };
            input.args[lane] = self.number(rng, scalar, distribution);
        }
        input.seed = rng.bits();
        input
    }

    fn fresh(&self, rng: &mut Rng) -> Input {
        let distribution = match rng.below(8) {
            0 | 1 if self.drops_most && self.casts_to_pointers => Distribution::Addresses,
            2..5 if self.drops_most => Distribution::Small,
            0 | 1 => Distribution::Uniform,
            2 => Distribution::Small,
            _ => Distribution::Boundaries,
        };
        let mut input = Input { seed: rng.bits(), ..Input::default() };
        input.args.reserve_exact(self.lanes.len());
        for (index, &scalar) in self.lanes.iter().enumerate() {
            let is_address = distribution == Distribution::Addresses
                && scalar.is_int()
                && scalar.width().bits() >= 32
                && !rng.one_in(4);
            let twin = rng.below(index * 8);
            let bits = if scalar == Scalar::Ptr || is_address {
                self.pointer(rng, &mut input, distribution)
            } else if twin < index && self.lanes[twin] == scalar {
                numbers::relative(rng, scalar.width(), input.args[twin])
            } else {
                self.number(rng, scalar, distribution)
            };
            input.args.push(bits);
        }
        input.globals =
            self.global_sizes.iter().map(|&size| self.bytes(rng, size, distribution)).collect();
        if !self.polled.is_empty() && !rng.one_in(4) {
            let count = 1 + rng.below((2 * self.polled.len() + 2).min(MAX_READINGS));
            let scalars = self.polled.iter().cycle().take(count);
            input.readings = scalars.map(|&it| self.number(rng, it, distribution) as u64).collect();
        }
        input
    }

    fn pointer(&self, rng: &mut Rng, input: &mut Input, distribution: Distribution) -> u128 {
        // A larger buffer may be needed for negative offsets.
        let is_centred = self.buffer_size > self.first_buffer_size && rng.one_in(3);
        let lead = if is_centred { self.buffer_size as u32 / 2 } else { 0 };
        let contents = |rng: &mut Rng, size| self.bytes(rng, size, distribution);
        self.pointers.next(rng, input, (lead, self.buffer_size as u32 - lead), contents)
    }

    fn bytes(&self, rng: &mut Rng, size: usize, distribution: Distribution) -> Vec<u8> {
        let mut bytes = vec![0; size];
        match rng.pick(&self.loaded) {
            Some(&scalar) if distribution != Distribution::Uniform => {
                let scalar = if scalar.width().bits() < 8 { Scalar::I8 } else { scalar };
                for chunk in bytes.chunks_mut(Type::from(scalar).store_size() as usize) {
                    let bits = match scalar == Scalar::Ptr {
                        true if rng.one_in(3) => 0,
                        true => self.pointers.stored(rng, self.buffer_size),
                        false => self.number(rng, scalar, distribution),
                    };
                    self.byte_order.write(bits, chunk);
                }
            }
            _ => rng.fill(&mut bytes),
        }
        bytes
    }

    /// Any number that the program may care about.
    pub(super) fn any_number(&self, rng: &mut Rng, scalar: Scalar) -> u128 {
        let distribution =
            if rng.one_in(2) { Distribution::Small } else { Distribution::Boundaries };
        self.number(rng, scalar, distribution)
    }

    fn number(&self, rng: &mut Rng, scalar: Scalar, distribution: Distribution) -> u128 {
        let width = scalar.width();
        let constant = rng
            .pick(&self.constants)
            .filter(|(of, _)| of.is_float() == scalar.is_float() && rng.one_in(3));
        let bits = match (distribution, constant) {
            (Distribution::Small | Distribution::Addresses, _) if scalar.is_float() => {
                scalar.float_bits(rng.below(64) as f64 / 4.0 - 4.0)
            }
            (Distribution::Small | Distribution::Addresses, _) => {
                let bound = 2 << rng.below(6);
                rng.below(bound) as u128
            }
            (_, Some(&(of, bits))) if scalar.is_float() => {
                let nearest = scalar.float_bits(of.float_value(bits).unwrap_or_default());
                nearest.wrapping_add(rng.below(3) as u128).wrapping_sub(1)
            }
            _ if scalar.is_float() => numbers::float(rng, scalar),
            (Distribution::Uniform, _) => rng.bits_for(width),
            (_, Some(&(of, bits))) => {
                let extended = if rng.one_in(2) { of.width().signed(bits) as u128 } else { bits };
                numbers::relative(rng, width, extended)
            }
            _ => numbers::integer(rng, width),
        };
        if is_excluded(self.features, scalar, bits & width.mask()) {
            0
        } else {
            bits & width.mask()
        }
    }
}
