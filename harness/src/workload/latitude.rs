//! What a user's function leaves to the compiler, and its program decides.

use crate::finding::Symptom;

/// A reason why right code may differ from a program. A difference that it covers is a skip.
#[derive(Clone, Debug)]
pub(crate) struct Latitude {
    /// It completes "its result differs, but".
    pub(crate) reason: String,
    pub(crate) covers: fn(&Symptom) -> bool,
}

impl Latitude {
    /// One that covers every difference.
    pub(super) fn total(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), covers: |_| true }
    }
}
