//! What each instruction does as a barrier.

use foldcheck_arch::Barriers;
use foldcheck_arch::InstructionSet::{Arm, Thumb};

use crate::llvm;

#[test]
fn barriers_and_ordered_accesses_are_told_from_their_neighbours() {
    for (barriers, lines) in [
        (Barriers::ORDER, "dmb ish; dmb sy; lda r0, [r1]; stlb r0, [r1]; ldaex r0, [r1]"),
        (Barriers::ORDER, "stlexd r0, r2, r3, [r4]; mcr p15, 0, r0, c7, c10, 5"),
        (Barriers::ORDER | Barriers::COMPLETION, "dsb sy; mcr p15, 0, r0, c7, c10, 4"),
        (Barriers::REFETCH, "isb; mcr p15, 0, r0, c7, c5, 4"),
        (Barriers::empty(), "ldrex r0, [r1]; strexb r0, r1, [r2]; ldrexd r0, r1, [r2]; clrex; nop"),
    ] {
        for (line, instruction) in [Arm, Thumb].map(|set| llvm::assemble(set, lines)).concat() {
            assert_eq!(instruction.barriers(), barriers, "{line}");
        }
    }
}
