//! What the world around a function may do, though it seldom does.
//!
//! Such a liberty shows only as a wrong value much later. To name the one that matters, the input
//! is run again with fewer and fewer of them; see [`Machine::blame`](crate::Machine::blame).

use std::fmt;

use crate::Culprit;

/// Something that an interrupt or a runtime helper is free to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberty {
    /// An interrupt overwrites the stack below sp.
    Interrupt,
    /// An exclusive store fails, although nothing else has touched its address.
    ExclusiveStore,
    /// A helper changes the floating-point scratch registers and flags.
    FloatScratch,
    /// A helper counts the leading or trailing zeros of 0.
    CountOfZero,
    /// A helper shifts by the width of its operand, or more.
    LongShift,
    /// A helper converts a float that does not fit the integer.
    OutOfRange,
    /// A helper divides the least integer by -1.
    DivisionOverflow,
    /// A helper that compares promises only the sign of its result.
    AnyMagnitude,
}

/// One occasion on which a liberty was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occasion {
    /// Which.
    pub liberty: Liberty,
    /// The instruction that the interrupt came before, or the call to the helper.
    pub at: Culprit,
}

impl fmt::Display for Occasion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = &self.at;
        let does = match self.liberty {
            Liberty::Interrupt => {
                return write!(out, "an interrupt before {at} overwrites the stack below sp");
            }
            Liberty::ExclusiveStore => "fails once, as after an interrupt",
            Liberty::FloatScratch => "changes the floating-point scratch registers",
            Liberty::CountOfZero => "returns any count for 0",
            Liberty::LongShift => "returns anything for a shift by 64 or more",
            Liberty::OutOfRange => "returns anything for a value out of range",
            Liberty::DivisionOverflow => "returns anything for a division that overflows",
            Liberty::AnyMagnitude => "returns another number of the same sign",
        };
        write!(out, "{at} {does}")
    }
}

/// Lets a run take only its first few liberties.
pub(crate) struct Allowance {
    pub(crate) limit: u32,
    pub(crate) taken: u32,
    /// The last that the limit allows, if the run came that far.
    pub(crate) last: Option<Occasion>,
}

impl Allowance {
    pub(crate) fn new(limit: u32) -> Self {
        Self { limit, taken: 0, last: None }
    }
}
