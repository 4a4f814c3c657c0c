//! Inline assembly, and the ARM intrinsics that the interpreter has no model of.
//!
//! One that only computes takes its values from a [`Reference`]. A barrier needs none.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Def, Function, Module, Op, Type, Value};

/// The `llvm.arm.*` that touch no memory and read no state start like one of these.
const PURE_INTRINSICS: &str = "neon. crc32 qadd qsub qasx qsax sadd ssub sasx ssax shadd shsub shasx \
    shsax smla smls smua smul smus ssat sxta sxtb uadd usub uasx usax uhadd uhsub uhasx uhsax uqadd \
    uqsub uqasx uqsax usad usat uxta uxtb cls vcvtr mve.";
/// Those among them that do.
const ACCESSES: &str = "neon.vld neon.vst mve.vld mve.vst";
/// These take their last operand only as a constant.
const WITH_IMMEDIATE: &str = "ssat usat neon.vcvtfp2fx neon.vcvtfx neon.vqshiftn neon.vqrshiftn \
    neon.vrshiftn neon.vqshiftsu neon.vshiftins";
/// These take and give a carry in its place in FPSCR.
const WITH_CARRY: &str = "mve.vadc mve.vsbc";
const CARRY: u128 = 1 << 29;
/// An instruction that starts like one of these touches memory, state or the flow of control.
const IMPURE_MNEMONICS: &str = "ld st vld vst push pop vpush vpop swp pl tb cb bl bx bk svc swi smc \
    hvc udf trap wf mrs msr vmrs vmsr fm mrc mcr mrrc mcrr cdp cps set rfe srs eret clrex sel tt sg .";

/// What is called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueCallee {
    /// An intrinsic, by its whole name after `llvm.`.
    Intrinsic(Box<str>),
    /// Inline assembly.
    Assembly {
        /// Its instructions.
        text: Box<str>,
        /// Its constraints.
        constraints: Box<str>,
        /// Whether it is `sideeffect`.
        has_side_effects: bool,
    },
}

impl OpaqueCallee {
    /// Assembly that jumps over so many bytes. It makes code long, and does nothing.
    pub fn padding(bytes: u32) -> Self {
        let text = format!("b 1f\n.space {bytes}\n1:").into();
        Self::Assembly { text, constraints: "".into(), has_side_effects: true }
    }
}

/// What an instruction of a barrier does with the mask of a Cortex-M's interrupts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MaskAccess {
    Set(bool),
    /// Into the only result.
    Read,
    /// From the operand of this number, among results and arguments.
    Write(usize),
}

/// How the interpreter learns what a call does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It computes its result from its arguments.
    Computation,
    /// It only orders, or masks interrupts. Any other result is unspecified.
    Barrier(Vec<MaskAccess>),
}

/// Says what opaque calls compute, by running each alone in an unoptimized build.
pub trait Reference: fmt::Debug + Send + Sync {
    /// The lanes that instruction `call` gives for these lanes of its arguments.
    fn evaluate(&self, function: &Function, call: Value, args: &[u128]) -> Option<Vec<u128>>;
}

/// One answer of a [`Reference`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ReferenceValue {
    /// What was called, as IR writes it.
    pub callee: String,
    /// The lanes of the arguments.
    pub args: Vec<u128>,
    /// Those of the result.
    pub result: Vec<u128>,
}

/// The callee of an [`Op::Opaque`].
#[derive(Clone, Debug)]
pub struct Opaque {
    callee: OpaqueCallee,
    pub(crate) role: Role,
    /// It travels with the call, through every copy and edit of the program.
    pub(crate) reference: Option<Arc<dyn Reference>>,
}

fn starts_like(prefixes: &str, name: &str) -> bool {
    prefixes.split_ascii_whitespace().any(|prefix| name.starts_with(prefix))
}

impl Opaque {
    /// `None` if it may do more than compute, order or mask interrupts.
    pub fn new(callee: OpaqueCallee, has_result: bool) -> Option<Self> {
        let role = match &callee {
            OpaqueCallee::Intrinsic(name) => {
                let name = name.strip_prefix("arm.")?;
                let is_access = starts_like(ACCESSES, name);
                (starts_like(PURE_INTRINSICS, name) && !is_access && has_result)
                    .then_some(Role::Computation)?
            }
            OpaqueCallee::Assembly { text, constraints, .. } => {
                assembly_role(&text.to_ascii_lowercase(), constraints, has_result)?
            }
        };
        Some(Self { callee, role, reference: None })
    }

    /// What is called.
    pub fn callee(&self) -> &OpaqueCallee {
        &self.callee
    }

    /// Whether its values come from a [`Reference`].
    pub fn needs_reference(&self) -> bool {
        self.role == Role::Computation
    }

    fn is_among(&self, prefixes: &str) -> bool {
        let OpaqueCallee::Intrinsic(name) = &self.callee else { return false };
        starts_like(prefixes, name.trim_start_matches("arm."))
    }

    /// Whether an operand that is a constant must stay one. A release build of LLVM does not always
    /// refuse anything else there, and then selects some other instruction.
    pub fn may_need_constant(&self, ty: Type, is_last: bool) -> bool {
        let has_modes = self.is_among("mve.")
            && !self.is_among(WITH_CARRY)
            && !self.is_among("mve.pred mve.vctp");
        (has_modes && ty == Type::I32) || (is_last && self.is_among(WITH_IMMEDIATE))
    }

    /// Whether lanes can say what it gives for these arguments. An MVE predicate has a bit for each
    /// byte, and those of one lane need not agree.
    pub(crate) fn has_lanes_for(&self, args: &[u128], result: Type) -> bool {
        let width = 16 / result.lane_count().clamp(1, 16);
        let is_uniform =
            |bits: &u128| (0..16).all(|bit| (bits >> bit ^ bits >> (bit / width * width)) & 1 == 0);
        !self.is_among("mve.pred.i2v")
            || args.iter().all(|bits| is_uniform(bits) && *bits < 1 << 16)
    }

    /// The bits of its last lane that come from the rest of FPSCR.
    pub(crate) fn unspecified_bits(&self) -> u128 {
        if self.is_among(WITH_CARRY) { !CARRY } else { 0 }
    }

    pub(crate) fn has_side_effects(&self) -> bool {
        matches!(self.callee, OpaqueCallee::Assembly { has_side_effects, .. } if has_side_effects || !self.needs_reference())
    }
}

fn assembly_role(text: &str, constraints: &str, has_result: bool) -> Option<Role> {
    // An operand in memory needs its type written out, and a label is a jump.
    if constraints.contains(['*', '!']) {
        return None;
    }
    let lines = text.lines().map(|line| line.split('@').next().unwrap_or_default());
    let statements = lines.flat_map(|line| line.split(';')).map(|statement| {
        Vec::from_iter(statement.split([' ', '\t', ',']).filter(|word| !word.is_empty()))
    });
    let statements = Vec::from_iter(statements.filter(|words| !words.is_empty()));
    if let [jump, space, label] = &statements[..]
        && let (["b", "1f"], [".space", _], ["1:"]) = (&jump[..], &space[..], &label[..])
    {
        return (!has_result).then(|| Role::Barrier(Vec::new()));
    }
    let accesses: Option<Vec<_>> =
        statements.iter().map(|words| barrier_statement(words)).collect();
    let reads_state = statements.iter().any(|words| words[0] == "mrs");
    match accesses {
        Some(accesses) if reads_state || !has_result => {
            Some(Role::Barrier(accesses.into_iter().flatten().collect()))
        }
        _ => {
            let is_pure = |words: &Vec<&str>| {
                let mnemonic = words.iter().find(|word| !word.ends_with(':')).unwrap_or(&"");
                !starts_like(IMPURE_MNEMONICS, mnemonic)
                    && !words
                        .iter()
                        .any(|word| matches!(*word, "sp" | "lr" | "pc" | "r13" | "r14" | "r15"))
            };
            (has_result && statements.iter().all(is_pure)).then_some(Role::Computation)
        }
    }
}

/// `None` if the instruction belongs in no barrier.
fn barrier_statement(words: &[&str]) -> Option<Option<MaskAccess>> {
    let operand = |word: &str| word.trim_matches(['$', '{', '}']).parse().ok();
    Some(match *words {
        ["nop" | "nop.w" | "yield" | "sev" | "dmb" | "dsb" | "isb", ..] => None,
        [change @ ("cpsid" | "cpsie"), masks] => {
            masks.contains('i').then_some(MaskAccess::Set(change == "cpsid"))
        }
        ["mrs", to, "primask"] => (operand(to)? == 0).then_some(MaskAccess::Read),
        ["msr", "primask", from] => Some(MaskAccess::Write(operand(from)?)),
        ["mrs", register, "basepri" | "faultmask" | "cpsr"]
        | ["msr", "basepri" | "basepri_max" | "faultmask", register] => {
            operand(register).map(|_: usize| None)?
        }
        _ => return None,
    })
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        self.callee == other.callee
    }
}

impl Eq for Opaque {}

impl Hash for Opaque {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.callee.hash(state);
    }
}

impl Module {
    /// Whether it has a call whose values come from a [`Reference`].
    pub fn needs_reference(&self) -> bool {
        let mut ops = self.functions.values().flat_map(Function::all_ops);
        ops.any(|(_, op)| matches!(op, Op::Opaque { opaque, .. } if opaque.needs_reference()))
    }

    /// Says who gives those values.
    pub fn set_reference(&mut self, reference: &Arc<dyn Reference>) {
        for def in self.functions.values_mut().flat_map(Function::defs_mut) {
            if let Def::Op(Op::Opaque { opaque, .. }) = def {
                opaque.reference = Some(Arc::clone(reference));
            }
        }
    }
}
