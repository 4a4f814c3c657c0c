//! The rules of the machine that code can break even when its values are right.

use serde::{Deserialize, Serialize};

/// A rule of the architecture, the ABI or the LangRef. It prints as the rule, with its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// An access is aligned as the processor needs it.
    #[strum(to_string = "An access must have the alignment that its instruction needs on this \
        processor (Arm Architecture Reference Manual, alignment support).")]
    Alignment,
    /// The processor has each instruction.
    #[strum(to_string = "Code may use only the instructions and registers of its target \
        (Arm Architecture Reference Manual).")]
    InstructionSet,
    /// Volatile accesses are made as the program makes them.
    #[strum(to_string = "Volatile accesses keep their number and order, and one of a native \
        width is neither split, merged nor narrowed (LangRef, volatile memory accesses).")]
    Volatile,
    /// Barriers and ordered atomics take effect.
    #[strum(to_string = "A barrier, a fence, and an atomic access that acquires or releases must \
        order memory for other processors (LangRef, atomic memory ordering constraints).")]
    Barriers,
    /// Accesses stay within their objects.
    #[strum(
        to_string = "Code may touch only the program's objects, and may read beyond them only \
        what alignment or `dereferenceable` makes safe (LangRef, pointer aliasing rules)."
    )]
    Bounds,
    /// Only what the program writes is written.
    #[strum(to_string = "A store that the program does not make can undo another thread's \
        (LangRef, memory model for concurrent operations).")]
    InventedStore,
    /// Nothing is kept below sp.
    #[strum(to_string = "Nothing may be kept below sp, where an interrupt can overwrite it \
        (AAPCS, universal stack constraints).")]
    Interrupts,
    /// Calls and returns reach ARM and Thumb code.
    #[strum(
        to_string = "A call or a return must be able to reach ARM and Thumb code (AAPCS, interworking)."
    )]
    Interworking,
    /// FPSCR's modes are preserved.
    #[strum(
        to_string = "A function must leave the modes in FPSCR as they are (AAPCS, VFP register \
        usage conventions)."
    )]
    FloatModes,
    /// Registers and the stack are left as the AAPCS says.
    #[strum(
        to_string = "A function must preserve r4-r11, d8-d15 and sp, and keep sp 8-aligned at \
        calls (AAPCS)."
    )]
    Registers,
    /// A helper is relied on only as far as it is specified.
    #[strum(to_string = "A runtime helper may be relied on only for what its specification \
        promises (Run-time ABI for the Arm Architecture, libgcc and the C standard).")]
    Helpers,
}
