//! How one function is written, where C has several ways. A compiler folds each of them differently.

use crate::Function;

/// A function attribute whose bits choose the spelling. Without it, the spelling is the plainest.
pub const SPELLING_ATTRIBUTE: &str = "c-spelling";

#[derive(Clone, Copy)]
pub(super) struct Spelling {
    /// Whether every operation gets a variable, so that only the optimizer sees them together.
    pub(super) is_flat: bool,
    /// Whether a short expression with two uses is written twice.
    pub(super) repeats: bool,
    /// `&` and `|` for conditions, and not `&&` and `||`.
    pub(super) is_bitwise: bool,
    /// `if` for a `select`, and not `?:`.
    pub(super) selects_by_if: bool,
    /// `x = x + y`, and not `x += y`.
    pub(super) assigns_in_full: bool,
    /// `int` for a condition, and not `_Bool`.
    pub(super) has_int_conditions: bool,
    /// `memcpy` for an access through a pointer.
    pub(super) copies_bytes: bool,
    /// Whether a value that is used neither way is unsigned.
    pub(super) prefers_unsigned: bool,
}

impl Spelling {
    pub(super) fn of(function: &Function) -> Self {
        let bits: u32 =
            function.attributes.get(SPELLING_ATTRIBUTE).and_then(|it| it.parse().ok()).unwrap_or(0);
        let all = |mask: u32| bits & mask == mask;
        Self {
            is_flat: all(0x3),
            repeats: !all(0x4),
            is_bitwise: all(0x8),
            selects_by_if: all(0x30),
            assigns_in_full: all(0x40),
            has_int_conditions: all(0x80),
            copies_bytes: all(0x700),
            prefers_unsigned: all(0x800),
        }
    }
}
