//! What a reduced program needs to fail, as weighted words.
//!
//! Reduction leaves only what the bug needs, so a rare instruction that two reproducers share says
//! much, and an `or` says little. Vectors count as their lanes, since most bugs have both forms.

use std::collections::BTreeMap;
use std::num::FpCategory;

use foldcheck_ir::{BinaryOp, CastOp, Constant, Function, Op, Passing, Program, Tail, Type, Value};
use foldcheck_toolchain::Rewrite;
use foldcheck_toolchain::listing::Language;

use super::{Example, Rule};

const COMMON: u32 = 1;
const TELLING: u32 = 2;
const RARE: u32 = 4;

/// The mnemonics that nearly any change to some code adds or removes.
pub(super) const PLAIN_MNEMONICS: [&str; 26] = [
    "adc", "add", "and", "asr", "b", "bic", "bx", "cmp", "eor", "it", "ldr", "lsl", "lsr", "mov",
    "movt", "movw", "mvn", "orr", "pop", "push", "rsb", "sbc", "str", "sub", "tst", "vmov",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Features(BTreeMap<String, u32>);

impl Features {
    pub(super) fn of(example: &Example, program: &Program, rewrite: Option<&Rewrite>) -> Self {
        let mut features = Self::default();
        for function in program.module.functions.values() {
            function.all_ops().for_each(|(inst, op)| features.add_instruction(function, inst, op));
            features.add_context(function);
        }
        features.add_symptom(example);
        rewrite.into_iter().for_each(|rewrite| features.add_rewrite(rewrite));
        features
    }

    /// From 0 to 100: the share of both weights that they have in common.
    pub(super) fn overlap(&self, other: &Self) -> u32 {
        let shared = self.0.iter().filter(|(word, _)| other.0.contains_key(*word));
        let shared: u32 = shared.map(|(_, weight)| weight).sum();
        let total: u32 = self.0.values().chain(other.0.values()).sum();
        (200 * shared).checked_div(total).unwrap_or(100)
    }

    fn add(&mut self, word: impl ToString, weight: u32) {
        self.0.insert(word.to_string(), weight);
    }

    fn add_instruction(&mut self, function: &Function, inst: Value, op: &Op) {
        let class = class(telling_type(function, inst, op));
        let (family, weight) = family(function, op, class);
        if weight > 0 {
            self.add(format_args!("{family}.{class}"), COMMON);
        }
        // Folding two intrinsics into one is another job than lowering one.
        if matches!(op, Op::Intrinsic { .. }) && self.0.contains_key(family) {
            self.add(format_args!("{family} again"), 4 * RARE);
        }
        if weight > COMMON {
            self.add(family, weight - COMMON);
        }
        if op.is_volatile() {
            self.add("volatile", TELLING);
            self.add(
                format_args!("volatile.{}", telling_type(function, inst, op).total_bits()),
                TELLING,
            );
        }
    }

    fn add_context(&mut self, function: &Function) {
        function
            .attributes
            .keys()
            .for_each(|key| self.add(key.get(..3).filter(|it| *it == "ssp").unwrap_or(key), RARE));
        for param in function.signature().params.iter().filter(|it| it.passing != Passing::Plain) {
            self.add(format_args!("{:?}", std::mem::discriminant(&param.passing)), 2 * RARE);
        }
        if function.all_ops().any(|(_, op)| matches!(op, Op::Call { tail: Tail::Must, .. })) {
            self.add("musttail", 2 * RARE);
        }
        if function.blocks().len() > 1 {
            self.add("blocks", COMMON);
        }
        if function.uses().any(|value| function.as_constant(value) == Some(&Constant::UNDEF)) {
            self.add("undef", RARE);
        }
    }

    fn add_symptom(&mut self, example: &Example) {
        let symptom = &example.symptom;
        let culprit = symptom.culprit().map(|it| Language::Assembly.opcode(it));
        match symptom.rule {
            // Any wrong address or branch breaks these.
            None | Some(Rule::Bounds | Rule::InventedStore) => {}
            Some(Rule::Alignment) => {
                let access =
                    culprit.unwrap_or_default().replace("st", "ld").replace("ldrd", "pair");
                self.add(format_args!("misaligned {access}"), 2 * RARE);
            }
            Some(Rule::InstructionSet) => self.add(format_args!("lacks {culprit:?}"), 2 * RARE),
            Some(rule) => self.add(format_args!("{rule:?}"), RARE),
        }
        if example.has_signalling_nan() {
            self.add("signalling NaN", RARE);
        }
        if let Some((float, (should, is))) = symptom.float.zip(symptom.wrong_lane())
            && [should, is].iter().all(|&bits| float.category(bits) == FpCategory::Zero)
        {
            self.add("sign of zero", TELLING);
        }
    }

    fn add_rewrite(&mut self, Rewrite { language, before, after, .. }: &Rewrite) {
        for (side, lines, weight) in [("from", before, TELLING), ("to", after, 2 * RARE)] {
            let opcodes = lines.iter().map(|line| language.opcode(line));
            for opcode in opcodes.filter(|opcode| {
                *language == Language::Assembly && !PLAIN_MNEMONICS.contains(opcode)
            }) {
                self.add(format_args!("{side} {opcode}"), weight);
            }
        }
    }
}

/// How much an instruction says of a bug.
pub(crate) fn weight(function: &Function, inst: Value, op: &Op) -> u32 {
    let (_, weight) = family(function, op, class(telling_type(function, inst, op)));
    weight + if op.is_volatile() { RARE } else { 0 }
}

/// The type that says most about an instruction.
pub(crate) fn telling_type(function: &Function, inst: Value, op: &Op) -> Type {
    if let Op::ICmp { lhs: value, .. } | Op::FCmp { lhs: value, .. } | Op::Store { value, .. } = op
    {
        function.ty(*value)
    } else if let Op::Gep { indices, .. } = op {
        indices.iter().map(|&index| function.ty(index)).min().unwrap_or(Type::I32)
    } else {
        function.ty(inst)
    }
}

fn class(ty: Type) -> &'static str {
    if ty == Type::Void { "void" } else { foldcheck_reduce::type_class(ty) }
}

/// The name of the opcodes that compilers treat alike, and how much one of them says.
fn family(function: &Function, op: &Op, class: &str) -> (&'static str, u32) {
    use BinaryOp as B;
    use CastOp as C;
    match op {
        Op::Binary { op: B::FAdd | B::FSub | B::FMul, .. } => ("farith", TELLING),
        // It expands to a dozen instructions, with bugs of their own.
        Op::Binary { op: B::Shl | B::LShr | B::AShr, rhs, .. }
            if class == "wide" && function.as_constant(*rhs).is_none() =>
        {
            ("long shift", 3 * RARE)
        }
        Op::Binary { op: B::Shl | B::LShr | B::AShr, .. } => ("shift", TELLING),
        Op::Binary { op: B::Add | B::Sub | B::And | B::Or | B::Xor, .. } => (op.name(), COMMON),
        Op::Binary { op: B::Mul, .. } => (op.name(), TELLING),
        Op::Binary { .. } | Op::Freeze { .. } | Op::FNeg { .. } => (op.name(), RARE),
        // The reducer adds these of its own.
        Op::Cast { op: C::ZExt | C::Trunc | C::PtrToInt | C::IntToPtr, .. } => (op.name(), 0),
        Op::Cast { op: C::SExt, .. } => (op.name(), COMMON),
        Op::Cast { op: C::FpToSi | C::FpToUi, .. } => ("fptoi", RARE),
        Op::Cast { .. } => (op.name(), RARE),
        Op::Intrinsic { intrinsic, .. } if intrinsic.name().starts_with("fsh") => ("fsh", RARE),
        Op::Intrinsic { .. } => (op.name(), RARE),
        Op::Gep { .. } if class != "i32" => ("index", RARE),
        Op::Gep { .. } | Op::ExtractValue { .. } | Op::InsertValue { .. } => (op.name(), 0),
        Op::LifetimeStart { .. } | Op::LifetimeEnd { .. } => (op.name(), 0),
        Op::ICmp { .. } | Op::Select { .. } | Op::Phi { .. } | Op::Alloca { .. } => {
            (op.name(), COMMON)
        }
        Op::Load { .. } | Op::Store { .. } => (op.name(), COMMON),
        Op::ExtractElement { .. } | Op::InsertElement { .. } => (op.name(), COMMON),
        Op::FCmp { .. } | Op::Shuffle { .. } | Op::Call { .. } => (op.name(), TELLING),
        Op::Atomic { .. } => ("atomic", 2 * RARE),
        Op::DynamicAlloca { .. } => ("dynamic alloca", RARE),
        Op::Stateful { .. } | Op::Opaque { .. } => (op.name(), 2 * RARE),
        Op::Assume { .. } | Op::MemCopy { .. } | Op::MemSet { .. } => (op.name(), TELLING),
    }
}
