//! The loop in the guest that calls the tested function.

use foldcheck_arch::InstructionSet;

use crate::layout::DRIVER;

/// `blx lr; bx r0` in ARM, then a gap, then in Thumb. Calling through lr leaves all other registers
/// free for junk. Both return addresses are multiples of 4, so a return in the wrong instruction
/// set arrives there too.
pub(crate) const DRIVER_CODE: [u32; 4] = [0xe12f_ff3e, 0xe12f_ff10, 0x47f0_0000, 0x4700];

/// The address of the driver's call, with bit 0 set for Thumb.
pub(crate) fn call_site(caller: InstructionSet) -> u32 {
    match caller {
        InstructionSet::Arm => DRIVER,
        InstructionSet::Thumb => DRIVER + 11,
    }
}

pub(crate) fn return_address(caller: InstructionSet) -> u32 {
    match caller {
        InstructionSet::Arm => DRIVER + 4,
        InstructionSet::Thumb => DRIVER + 12,
    }
}
