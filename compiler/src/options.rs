//! Which folds run, and which faults are planted.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::error::find_named;
use crate::{DeMorganForm, Fault, Rule, UnknownName};

/// A fold that can be switched on and off.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Pass {
    /// Replaces an instruction by an existing value or a constant.
    Simplify,
    /// Gets rid of the `not` of a compare.
    Demorgan,
    /// Drops a splat that another splat makes pointless.
    Splat,
    /// Drops the pointer casts that can be inferred, and puts them back where they are used.
    ElideCasts,
    /// Keeps an `i1` with one use in the flags, and turns `and` and `or` into branches.
    BoolFold,
}

impl Pass {
    /// Every pass, in the order they run.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Whether the pass may leave more instructions than it found.
    pub fn may_add_instructions(self) -> bool {
        self == Self::ElideCasts
    }

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl FromStr for Pass {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_named("pass", Self::ALL, name)
    }
}

/// How to compile. The default runs every fold and plants no fault.
///
/// ```
/// use foldcheck_compiler::{Fault, Options, Pass};
///
/// let fault = "subzero-nested-or".parse()?;
/// let options = Options::no_fold().with_passes([Pass::BoolFold]).with_fault(fault);
/// assert!(options.runs(Pass::BoolFold) && options.has(Fault::SubzeroNestedOr));
/// # Ok::<(), foldcheck_compiler::UnknownName>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    passes: u32,
    faults: u64,
    pub(crate) demorgan: DeMorganForm,
    pub(crate) checker: bool,
}

const _: () = assert!(Fault::ALL.len() <= u64::BITS as usize);

impl Default for Options {
    fn default() -> Self {
        Self::no_fold().with_passes(Pass::ALL.iter().copied())
    }
}

impl Options {
    /// The baseline: no fold and no fault.
    pub fn no_fold() -> Self {
        Self { passes: 0, faults: 0, demorgan: DeMorganForm::default(), checker: false }
    }

    /// Runs these passes and no others.
    #[must_use]
    pub fn with_passes(self, passes: impl IntoIterator<Item = Pass>) -> Self {
        Self { passes: passes.into_iter().fold(0, |set, pass| set | pass.bit()), ..self }
    }

    /// Plants one more fault. It does nothing unless its [pass](Fault::pass) runs.
    #[must_use]
    pub fn with_fault(self, fault: Fault) -> Self {
        Self { faults: self.faults | 1 << fault as u32, ..self }
    }

    /// Plants these faults too.
    #[must_use]
    pub fn with_faults(self, faults: impl IntoIterator<Item = Fault>) -> Self {
        faults.into_iter().fold(self, Self::with_fault)
    }

    /// Chooses the form of `demorgan`.
    #[must_use]
    pub fn with_demorgan(self, demorgan: DeMorganForm) -> Self {
        Self { demorgan, ..self }
    }

    /// Has regalloc2 validate its input and prove its output right. The code is the same, but
    /// takes longer to make.
    #[must_use]
    pub fn with_checker(self) -> Self {
        Self { checker: true, ..self }
    }

    /// Whether a pass runs.
    pub fn runs(&self, pass: Pass) -> bool {
        self.passes & pass.bit() != 0
    }

    /// Whether a rule can fire: its pass runs, in the form that has it.
    pub fn uses(&self, rule: Rule) -> bool {
        let of_other_form = match self.demorgan {
            DeMorganForm::Sink => Rule::DuplicateCompare,
            DeMorganForm::Duplicate => Rule::SinkNot,
        };
        self.runs(rule.pass()) && rule != of_other_form
    }

    /// Whether a fault is planted.
    pub fn has(&self, fault: Fault) -> bool {
        self.faults >> fault as u32 & 1 != 0
    }
}
