//! Which writes to pc choose the instruction set.

use foldcheck_arch::Architecture::{self, V4t, V5te, V6m, V6t2, V7a, V7r};
use foldcheck_arch::InstructionSet::{Arm, Thumb};

use crate::llvm;

#[test]
fn each_kind_of_branch_interworks_from_its_architecture_on() {
    let all = [V4t, V5te, V6t2, V7r, V7a, V6m];
    let cases: [(_, &[Architecture], _); 8] = [
        (Arm, &all, "bx lr; bxne r0; blx r3"),
        (Thumb, &all, "bx lr; blx r3"),
        (Arm, &all[1..], "pop {r4, pc}; ldr pc, [sp], #4; ldrls pc, [r0, r1, lsl #2]"),
        (Thumb, &all[1..], "pop {r4, pc}"),
        (Thumb, &all, "pop {r8, pc}; ldr pc, [r0]; ldr pc, [sp], #4; ldmdb r0, {r1, pc}"),
        (Arm, &[V7r, V7a], "mov pc, lr; add pc, r0, r1, lsl #2; sub pc, r0, #4"),
        (Arm, &[], "b #8; bl #8"),
        (Thumb, &[], "mov pc, lr; add pc, r0; tbb [pc, r0]; tbh [pc, r0, lsl #1]; b #8; bl #8"),
    ];
    for (set, expected, lines) in cases {
        for (line, instruction) in llvm::assemble(set, lines) {
            let found = all.into_iter().filter(|&one| instruction.interworks(one));
            assert_eq!(found.collect::<Vec<_>>(), expected, "{line} in {set:?}");
        }
    }
}
