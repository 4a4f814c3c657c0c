//! Mistakes that can be switched on, to measure how soon a campaign finds them.
//!
//! A fault's site is one `if options.has(..)`. Wrong code that takes more than an expression
//! lives here, so that the sound compiler reads cleanly.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::arm::When;
use crate::error::find_named;
use crate::{Pass, UnknownName};

/// A planted bug.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// Inverts `fcmp one` or `ueq` by negating both of its conditions, but still ORs them:
    /// `br (and (fcmp one x, y), p)` always goes false.
    SubzeroFcmpInvert,
    /// Lets an `or` that is a right operand jump to the true target that it inherited:
    /// `(a & (b | c)) & d` skips `d`.
    SubzeroNestedOr,
    /// Lets an `and` that is a right operand jump to the false target that it inherited:
    /// `(a | (b & c)) | d` skips `d`.
    SubzeroNestedAnd,
    /// Takes every unfolded `i1` for 0 or 1, even one made from a folded `trunc`: its `zext` can
    /// be 2.
    SubzeroDirtyBool,
}

impl Fault {
    /// Every fault.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The pass that must run for the fault to show, or `None` if it is in the back end.
    pub fn pass(self) -> Option<Pass> {
        match self {
            Self::SubzeroFcmpInvert
            | Self::SubzeroNestedOr
            | Self::SubzeroNestedAnd
            | Self::SubzeroDirtyBool => Some(Pass::BoolFold),
        }
    }
}

impl FromStr for Fault {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_named("fault", Self::ALL, name)
    }
}

/// [`Fault::SubzeroFcmpInvert`]: forgets that the negation of an OR is an AND.
pub(crate) fn negate_each_condition(when: When) -> When {
    match when {
        When::Never => When::Always,
        When::Always => When::Never,
        When::If(cond) => When::If(cond.inverse()),
        When::Either(first, second) => When::Either(first.inverse(), second.inverse()),
    }
}
