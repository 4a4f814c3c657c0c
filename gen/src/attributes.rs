//! Gives a finished program attributes: ones that steer code generation, and promises.
//!
//! It comes last and draws from a stream of its own, so the feature changes no instruction of a
//! seed's program. A promise is made only where inputs can be fitted to it, or where trial runs
//! have kept it.

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{
    Align, BinaryOp, CastOp, Flags, Func, Function, Holder, IntRange, Interpreter, Linkage, Op,
    Passing, Program, Promises, Rng, Terminator, Type, Value, Width,
};

use crate::choices::RECORD_BYTES;
use crate::inputs::InputSampler;
use crate::{Config, Feature, Features, numbers};

/// A name, the values to choose from, and one function in how many gets it.
type Row = (&'static str, &'static [&'static str], usize);

const OF_ANY_FUNCTION: &[Row] = &[
    ("dso_local", &[""], 3),
    ("nounwind", &[""], 2),
    ("uwtable", &[""], 6),
    ("cold", &[""], 12),
    ("optnone", &[""], 24),
    ("sspstrong", &[""], 5),
    ("sspreq", &[""], 8),
    ("alignstack", &["16"], 24),
    ("frame-pointer", &["non-leaf", "none"], 8),
    ("no-jump-tables", &["true"], 8),
    ("disable-tail-calls", &["true"], 8),
];

const OF_HELPERS: &[Row] = &[("fastcc", &[""], 2), ("alwaysinline", &[""], 8)];

const OF_FLOAT_CODE: &[Row] = &[
    ("no-nans-fp-math", &["true"], 12),
    ("no-infs-fp-math", &["true"], 12),
    ("no-signed-zeros-fp-math", &["true"], 12),
    ("denormal-fp-math", &["preserve-sign,preserve-sign", "positive-zero,positive-zero"], 16),
    ("denormal-fp-math-f32", &["preserve-sign,preserve-sign", "preserve-sign,ieee"], 16),
];

const OF_PROTECTED_CODE: &[Row] = &[
    ("sign-return-address", &["all", "non-leaf"], 2),
    ("branch-target-enforcement", &["true"], 3),
];

/// A feature that all functions of a program get, and one program in how many gets it.
const TARGET_FEATURES: [(Feature, &str, usize); 2] =
    [(Feature::FrameChains, "+aapcs-frame-chain", 5), (Feature::ExecuteOnly, "+execute-only", 4)];

/// The choices for a program of these bytes, unless it gets no attributes. Like the program's
/// style, they depend on the first record alone.
fn stream(bytes: &[u8], config: &Config) -> Option<Rng> {
    let mix = |seed: u64, &byte: &u8| seed.wrapping_mul(257).wrapping_add(byte.into());
    let seed = bytes.iter().take(RECORD_BYTES).fold(0, mix);
    let mut rng = Rng::new(seed);
    let is_chosen = seed != 0 && rng.below(100) < config.attribute_percent.into();
    (is_chosen && config.features.has(Feature::Attributes)).then_some(rng)
}

/// Adds attributes to some of the programs. `bytes` are those that it was built from.
pub(crate) fn decorate(program: &mut Program, bytes: &[u8], config: &Config) {
    let Some(mut rng) = stream(bytes, config) else { return };
    let may_be_poison =
        !Features::ALL.without(Feature::PoisonFlags).without(Feature::Undef).allow(program);
    let mut trials = rng.clone();
    let (seen, kept) = observe(program, config, &mut rng);
    // The relocations of thread-local variables need literals, so clang refuses them in execute-only code.
    let needs_literals = !Features::ALL.without(Feature::ThreadLocals).allow(program);
    let features = if needs_literals {
        config.features.without(Feature::ExecuteOnly)
    } else {
        config.features
    };
    let chosen = TARGET_FEATURES.iter().filter(|it| features.has(it.0) && rng.one_in(it.2));
    let target_features = Vec::from_iter(chosen.map(|it| it.1)).join(",");
    for (func, function) in program.module.functions.iter_mut() {
        if function.linkage == Linkage::Prototype {
            continue;
        }
        let is_entry = func == program.entry;
        let mut decorator = Decorator {
            function,
            seen: &seen[func],
            rng: &mut rng,
            config,
            is_entry,
            may_be_poison,
        };
        decorator.promises();
        if !decorator.function.is_declaration() {
            decorator.function_attributes(&target_features);
            decorator.instructions();
        }
    }
    // A branch on a zero of either sign drops its input, and in a loop it drops most.
    if program.module.functions.values().any(has_nsz)
        && 4 * observe(program, config, &mut trials).1 < 3 * kept
    {
        program.module.functions.values_mut().for_each(remove_nsz);
    }
}

fn has_nsz(function: &Function) -> bool {
    function.all_ops().any(|(_, op)| op.flags().contains(Flags::NSZ))
}

fn remove_nsz(function: &mut Function) {
    for inst in Vec::from_iter(function.all_ops().map(|(inst, _)| inst)) {
        if let Some(flags) = function.op_mut(inst).and_then(Op::flags_mut) {
            *flags = flags.without(Flags::NSZ);
        }
    }
}

/// Whether a function has more than the few attributes that programs get without the feature.
pub(crate) fn are_used_by(function: &Function) -> bool {
    let is_basic =
        |key| matches!(key, "optsize" | "minsize" | "noinline" | "frame-pointer" | "arm_aapcscc");
    !function.attributes.keys().all(is_basic)
        || function.promises().iter().any(|(.., promises)| !promises.is_empty())
        || has_nsz(function)
        || function.blocks().iter().any(|&block| !function.branch_weights(block).is_empty())
}

/// What trial runs have shown of one value.
#[derive(Clone, Copy, Default)]
struct Seen {
    runs: u32,
    was_inexact: bool,
    /// Whether it has pointed at anything but what an input fills.
    was_outside_input: bool,
}

type Observations = SecondaryMap<Value, Seen>;

/// Also gives the number of runs whose input was kept.
fn observe(
    program: &Program,
    config: &Config,
    rng: &mut Rng,
) -> (SecondaryMap<Func, Observations>, u32) {
    let (mut seen, mut kept) = (SecondaryMap::<Func, Observations>::new(), 0);
    let mut interpreter = Interpreter::new(program);
    let sampler = InputSampler::new(program, config.features, config.region_bytes as usize);
    for _ in 0..2 * config.min_tuning_runs {
        if interpreter.try_input(&sampler.next(rng, &[])).is_err() {
            continue;
        }
        kept += 1;
        for (func, function) in program.module.functions.iter() {
            for value in function.values() {
                let Some(lanes) = interpreter.last_value(func, value) else { continue };
                let seen = &mut seen[func][value];
                seen.runs += 1;
                for &lane in lanes {
                    seen.was_inexact |= lane.as_exact().is_none();
                    seen.was_outside_input |= interpreter.place(lane).is_none();
                }
            }
        }
    }
    (seen, kept)
}

struct Decorator<'a> {
    function: &'a mut Function,
    seen: &'a Observations,
    rng: &'a mut Rng,
    config: &'a Config,
    is_entry: bool,
    /// Whether the program has poison that trial runs may have missed.
    may_be_poison: bool,
}

impl Decorator<'_> {
    fn function_attributes(&mut self, target_features: &str) {
        let has_floats = self.function.uses().any(|value| self.function.ty(value).is_float());
        let is_helper = !self.is_entry
            && self.function.linkage == Linkage::Internal
            && !self.function.uses_base_standard();
        let tables = [
            (OF_ANY_FUNCTION, true),
            (OF_HELPERS, is_helper),
            (OF_FLOAT_CODE, has_floats),
            (OF_PROTECTED_CODE, self.config.features.has(Feature::BranchProtection)),
        ];
        for &(name, values, rarity) in tables.iter().filter(|it| it.1).flat_map(|it| it.0) {
            if self.rng.one_in(rarity) {
                self.function.attributes.set(name, values[self.rng.below(values.len())]);
            }
        }
        if !target_features.is_empty() {
            self.function.attributes.set("target-features", target_features);
        }
        if target_features.contains("frame-chain") && !self.rng.one_in(4) {
            self.function.attributes.set("frame-pointer", "all");
        }
    }

    /// `nsz`, `volatile` and branch weights.
    fn instructions(&mut self) {
        let has_nsz = self.rng.one_in(2);
        for block in self.function.blocks().to_vec() {
            for inst in self.function.insts(block).to_vec() {
                let is_float = self.function.ty(inst).is_float();
                let Some(op) = self.function.op_mut(inst) else { continue };
                if let Op::MemCopy { volatile, .. } | Op::MemSet { volatile, .. } = op {
                    *volatile = self.rng.one_in(4) && self.config.features.has(Feature::Volatile);
                }
                let takes_nsz =
                    matches!(op, Op::FCmp { .. }) || (is_float && !matches!(op, Op::Cast { .. }));
                if let Some(flags) =
                    op.flags_mut().filter(|_| has_nsz && takes_nsz && self.rng.one_in(2))
                {
                    *flags = *flags | Flags::NSZ;
                }
            }
            let edges = self.function.terminator(block).successors();
            if self.rng.one_in(3) {
                let weights = edges.iter().map(|_| [1, 1, 7, 2000][self.rng.below(4)]).collect();
                self.function.set_branch_weights(block, weights);
            }
        }
    }

    fn promises(&mut self) {
        let first_load = self.first_load_of_input();
        for (holder, ty, _) in self.function.promises() {
            if self.rng.one_in(2) {
                continue;
            }
            let is_declared = self.function.is_declaration();
            let promises = match holder {
                Holder::Param(param) if self.is_copied(param) => continue,
                Holder::Param(_) if self.is_entry => self.fittable(ty, true),
                Holder::Param(_) if is_declared => continue,
                Holder::Result if is_declared => self.fittable(ty, false),
                Holder::Instruction(inst) if Some(inst) == first_load => self.fittable(ty, false),
                Holder::Param(value) | Holder::Instruction(value) => self.observed(ty, &[value]),
                Holder::Argument(call, index) => {
                    let arg = self.function.op(call).and_then(|op| op.operands().nth(index));
                    self.observed(ty, arg.as_slice())
                }
                Holder::Result => self.observed(ty, &self.returned()),
            };
            if let Some(held) = self.function.promises_mut(holder) {
                *held = promises.fitting(ty);
            }
        }
    }

    fn is_copied(&self, param: Value) -> bool {
        let mut params = self.function.params().iter().zip(&self.function.signature().params);
        params.any(|(&value, it)| value == param && matches!(it.passing, Passing::ByValue { .. }))
    }

    /// A load of whole bytes that the input decides, since nothing has been written yet.
    fn first_load_of_input(&self) -> Option<Value> {
        let entry = *self.function.blocks().first().filter(|_| self.is_entry)?;
        let mut early = self.function.ops(entry).take_while(|(_, op)| !op.has_side_effects());
        early.find_map(|(inst, op)| {
            let Op::Load { address, .. } = *op else { return None };
            let (ty, seen) = (self.function.ty(inst), self.seen[address]);
            let is_input = seen.runs > 0 && !seen.was_outside_input && !seen.was_inexact;
            (is_input && ty.is_int() && ty.width().bits().is_multiple_of(8)).then_some(inst)
        })
    }

    fn returned(&self) -> Vec<Value> {
        let terminators = self.function.blocks().iter().map(|&it| self.function.terminator(it));
        let returns = terminators.filter(|it| matches!(it, Terminator::Return(_)));
        returns.filter_map(Terminator::operand).collect()
    }

    /// Promises that the input search, or a stand-in, can keep.
    fn fittable(&mut self, ty: Type, is_argument: bool) -> Promises {
        let mut promises = Promises { noundef: self.rng.one_in(2), ..Promises::default() };
        if ty.is_int() && ty.width().bits() > 1 && self.rng.one_in(2) {
            promises.range = self.any_range(ty.width());
        } else if ty == Type::PTR && is_argument {
            promises.noalias = self.rng.one_in(2);
            promises.nonnull = self.rng.one_in(2);
            promises.align = Align::new(1 << self.rng.below(6)).unwrap_or_default();
            let bytes = self.config.region_bytes >> self.rng.below(3);
            promises.dereferenceable = if self.rng.one_in(4) { 0 } else { bytes };
        }
        promises
    }

    /// A range of at least three numbers, so that conditions on them can still go both ways.
    fn any_range(&mut self, width: Width) -> Option<IntRange> {
        let half = 1_u128 << self.rng.below(width.bits() as usize);
        let (start, end) = match self.rng.below(4) {
            0 => (0, half),
            1 => (half.wrapping_neg(), half),
            2 => (1, 0),
            _ => (numbers::integer(self.rng, width), numbers::integer(self.rng, width)),
        };
        IntRange::new(width, start, end).filter(|_| end.wrapping_sub(start) & width.mask() > 2)
    }

    /// Promises that these values keep, if they have been exact in every trial run.
    fn observed(&mut self, ty: Type, values: &[Value]) -> Promises {
        let mut seen = values.iter().map(|&value| self.seen[value]);
        if seen.any(|seen| seen.runs < self.config.min_tuning_runs || seen.was_inexact) {
            return Promises::default();
        }
        let mut promises =
            Promises { noundef: !self.may_be_poison && self.rng.one_in(2), ..Promises::default() };
        let most = |most: u128, &value: &Value| Some(most.max(upper_bound(self.function, value)?));
        let end = values.iter().try_fold(0, most).map(|most| most.wrapping_add(1));
        promises.range = end.and_then(|end| IntRange::new(ty.width(), 0, end));
        promises
    }
}

/// A number that no lane of a value exceeds, if its instruction alone shows one.
fn upper_bound(function: &Function, value: Value) -> Option<u128> {
    let Some(op) = function.op(value) else { return function.as_bits(value) };
    if let Op::Cast { op: CastOp::ZExt, value, .. } = *op {
        return Some(function.ty(value).width().mask());
    }
    let Op::Binary { op, rhs, .. } = *op else { return None };
    let (constant, mask) = (function.as_bits(rhs)?, function.ty(value).width().mask());
    if op == BinaryOp::LShr {
        mask.checked_shr(constant.try_into().ok()?)
    } else {
        matches!(op, BinaryOp::And | BinaryOp::URem).then_some(constant)
    }
}
