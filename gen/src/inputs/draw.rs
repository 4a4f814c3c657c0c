//! Draws inputs at random, from boundary values and the program's own constants.

use foldcheck_ir::{
    CastOp, Constant, Dropped, Input, Op, Program, Rng, Scalar, Terminator, Type, Variable,
};

use super::{Case, Inputs, is_excluded};
use crate::{Features, numbers};

const LARGEST_BUFFER: usize = 8192;
/// Larger globals keep their initializers.
const LARGEST_SCRAMBLED_GLOBAL: u32 = 1024;

/// What the numbers of one input have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mood {
    Boundaries,
    Uniform,
    /// Fit for indices, counts, shift amounts and arithmetic that must not wrap.
    Small,
    /// Integers are addresses, for a program that casts them to pointers.
    Addresses,
}

pub(crate) struct Drawer {
    features: Features,
    lanes: Vec<Scalar>,
    constants: Vec<(Scalar, u64)>,
    /// What the program loads, which is what memory should hold.
    loaded: Vec<Scalar>,
    /// By global: how many bytes to replace.
    global_sizes: Vec<usize>,
    has_declared_calls: bool,
    casts_to_pointers: bool,
    /// The size at which buffers start, and the size that they have now.
    first_buffer_size: usize,
    buffer_size: usize,
    /// Whether most inputs have been dropped so far.
    is_struggling: bool,
}

/// Whether any bytes are as good as its initializer: it holds no pointer and no `i1`.
fn may_scramble(variable: &Variable) -> bool {
    let mut is_plain = !variable.read_only && variable.layout.size() <= LARGEST_SCRAMBLED_GLOBAL;
    if is_plain {
        let visit = &mut |_, ty: Type, _: &Constant| {
            is_plain &= ty != Type::PTR && ty.total_bits().is_multiple_of(8)
        };
        variable.initializer.for_each_leaf(&variable.layout, visit);
    }
    is_plain
}

impl Drawer {
    pub(crate) fn new(program: &Program, features: Features, buffer_size: usize) -> Self {
        let module = &program.module;
        let scrambled_size = |variable: &Variable| {
            if may_scramble(variable) { variable.layout.size() as usize } else { 0 }
        };
        let mut drawer = Self {
            features,
            lanes: program
                .function()
                .signature()
                .params
                .iter()
                .flat_map(|param| param.ty.lanes())
                .collect(),
            constants: Vec::new(),
            loaded: Vec::new(),
            global_sizes: module.globals.values().map(scrambled_size).collect(),
            has_declared_calls: module.functions.values().any(|function| function.is_declaration()),
            casts_to_pointers: false,
            first_buffer_size: buffer_size,
            buffer_size,
            is_struggling: false,
        };
        for function in module.functions.values() {
            for value in function.uses() {
                if let Some(bits) =
                    function.as_constant(value).and_then(|constant| constant.lane_bits(0))
                {
                    drawer.constants.push((function.ty(value).element(), bits));
                }
            }
            for &block in function.blocks() {
                if let Terminator::Switch { value, cases, .. } = function.terminator(block) {
                    drawer.constants.extend(
                        cases.iter().map(|(case, _)| (function.ty(*value).element(), *case)),
                    );
                }
            }
            for (inst, op) in function.all_ops() {
                if let Op::Load { .. } = op {
                    drawer.loaded.push(function.ty(inst).element());
                }
                drawer.casts_to_pointers |= matches!(op, Op::Cast { op: CastOp::IntToPtr, .. });
            }
        }
        drawer
    }

    /// Whether only the caller's junk can differ between inputs.
    pub(super) fn has_one_input(&self) -> bool {
        self.lanes.is_empty()
            && !self.has_declared_calls
            && self.global_sizes.iter().all(|&size| size == 0)
    }

    /// Adapts to a program that rejects most inputs.
    pub(super) fn learn(&mut self, dropped: Dropped, so_far: &Inputs) {
        self.is_struggling = so_far.cases.len() * 2 < so_far.tried as usize;
        let is_hopeless =
            so_far.cases.len() * 16 < so_far.tried as usize && so_far.tried.is_multiple_of(32);
        if is_hopeless && matches!(dropped, Dropped::Undefined(_)) {
            self.buffer_size =
                (self.buffer_size * 4).min(LARGEST_BUFFER.max(self.first_buffer_size));
        }
    }

    pub(crate) fn next(&self, rng: &mut Rng, earlier: &[Case]) -> Input {
        match rng.pick(earlier) {
            Some(case) if self.is_struggling && rng.one_in(2) => self.vary(rng, case.input.clone()),
            _ => self.fresh(rng),
        }
    }

    fn vary(&self, rng: &mut Rng, mut input: Input) -> Input {
        let lane = rng.below(self.lanes.len());
        if let Some(&scalar) = self.lanes.get(lane).filter(|&&scalar| scalar != Scalar::Ptr) {
            let mood = if rng.one_in(2) { Mood::Small } else { Mood::Boundaries };
            input.args[lane] = self.number(rng, scalar, mood);
        }
        input.seed = rng.bits();
        input
    }

    fn fresh(&self, rng: &mut Rng) -> Input {
        let mood = match rng.below(8) {
            0 | 1 if self.is_struggling && self.casts_to_pointers => Mood::Addresses,
            2..5 if self.is_struggling => Mood::Small,
            0 | 1 => Mood::Uniform,
            2 => Mood::Small,
            _ => Mood::Boundaries,
        };
        let mut input = Input { seed: rng.bits(), ..Input::default() };
        input.args.reserve_exact(self.lanes.len());
        for (index, &scalar) in self.lanes.iter().enumerate() {
            let is_address = mood == Mood::Addresses
                && scalar.is_int()
                && scalar.width().bits() >= 32
                && !rng.one_in(4);
            let twin = rng.below(index * 8);
            let bits = if scalar == Scalar::Ptr || is_address {
                self.pointer(rng, &mut input.buffers, mood)
            } else if twin < index && self.lanes[twin] == scalar {
                numbers::relative(rng, scalar.width(), input.args[twin])
            } else {
                self.number(rng, scalar, mood)
            };
            input.args.push(bits);
        }
        input.globals = self.global_sizes.iter().map(|&size| self.bytes(rng, size, mood)).collect();
        input
    }

    /// A new buffer, or now and then one that another argument points to.
    fn pointer(&self, rng: &mut Rng, buffers: &mut Vec<Vec<u8>>, mood: Mood) -> u64 {
        let index = if !buffers.is_empty() && (rng.one_in(6) || buffers.len() == Input::MAX_BUFFERS)
        {
            rng.below(buffers.len())
        } else {
            buffers.push(self.bytes(rng, self.buffer_size, mood));
            buffers.len() - 1
        };
        // A larger buffer may be needed for negative offsets.
        let offset = if self.buffer_size > self.first_buffer_size && rng.one_in(3) {
            self.buffer_size / 2
        } else {
            0
        };
        u64::from(Input::buffer_address(index)) + offset as u64
    }

    fn bytes(&self, rng: &mut Rng, size: usize, mood: Mood) -> Vec<u8> {
        let mut bytes = vec![0; size];
        match rng.pick(&self.loaded) {
            Some(&scalar) if mood != Mood::Uniform => {
                let scalar = if scalar.width().bits() < 8 { Scalar::I8 } else { scalar };
                for chunk in bytes.chunks_mut(Type::from(scalar).store_size() as usize) {
                    let bits = match scalar {
                        Scalar::Ptr if rng.one_in(3) => 0,
                        Scalar::Ptr => {
                            u64::from(Input::buffer_address(0))
                                + 8 * rng.below(self.buffer_size / 16) as u64
                        }
                        Scalar::Int(_) | Scalar::Float | Scalar::Double => {
                            self.number(rng, scalar, mood)
                        }
                    };
                    chunk.copy_from_slice(&bits.to_le_bytes()[..chunk.len()]);
                }
            }
            _ => rng.fill(&mut bytes),
        }
        bytes
    }

    fn number(&self, rng: &mut Rng, scalar: Scalar, mood: Mood) -> u64 {
        let width = scalar.width();
        let constant = rng
            .pick(&self.constants)
            .filter(|(of, _)| of.is_float() == scalar.is_float() && rng.one_in(3));
        let bits = match (mood, constant) {
            (Mood::Small | Mood::Addresses, _) if scalar.is_float() => {
                scalar.float_bits(rng.below(64) as f64 / 4.0 - 4.0)
            }
            (Mood::Small | Mood::Addresses, _) => {
                let bound = 2 << rng.below(6);
                rng.below(bound) as u64
            }
            (_, Some(&(of, bits))) if scalar.is_float() => {
                let nearest = scalar.float_bits(of.float_value(bits).unwrap_or_default());
                nearest.wrapping_add(rng.below(3) as u64).wrapping_sub(1)
            }
            _ if scalar.is_float() => numbers::float(rng, scalar),
            (Mood::Uniform, _) => rng.bits(),
            (_, Some(&(of, bits))) => {
                let extended = if rng.one_in(2) { of.width().signed(bits) as u64 } else { bits };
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
