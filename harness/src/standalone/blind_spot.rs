//! Tells whether the driver can miss a bug that is really there.
//!
//! A clean run under qemu-arm casts doubt on the emulator only if the driver could have seen what
//! the emulator saw. So the emulator is asked what that was, and whether other junk hides it.

use foldcheck_emu::{Machine, Outcomes};

use crate::oracle::{Bound, Verdict, judge};
use crate::{Kind, Setup, Subject};

/// How many other seeds of junk are tried.
const OTHER_JUNK: u64 = 8;

/// What to add to "the code is right here, but", if anything.
pub(super) fn find(bound: &Bound<'_>, subject: &Subject, setup: &Setup) -> Option<&'static str> {
    let object = subject.build(&bound.module, setup).ok()?.ok()?;
    let mut machine = Machine::new(subject.machine(setup.target)).ok()?;
    machine.load(&object).ok()?;
    let mut with_junk = |change: u64| {
        let (mut inputs, mut outcomes) = (bound.inputs.clone(), Outcomes::default());
        inputs.iter_mut().for_each(|input| input.seed ^= change);
        machine.run(&bound.function, &inputs, &mut outcomes).ok()?;
        Some(judge(bound, &outcomes, subject.has_own_cpu()))
    };
    let verdict = with_junk(0)?;
    let symptom = verdict.symptom()?;
    match (symptom.kind, symptom.place == "the run") {
        (Kind::Trap, _) => Some("qemu-arm's processor and memory allow more than the target's"),
        (Kind::Hang, _) => Some("the driver waits for longer than the emulator"),
        (Kind::WrongMemory, true) => Some("the driver does not see every stray store"),
        (Kind::WrongCalls, true) => Some("the driver does not see every bad pointer"),
        _ => (1..=OTHER_JUNK)
            .any(|change| matches!(with_junk(change), Some(Verdict::Right)))
            .then_some("the bug depends on junk that the driver does not reproduce"),
    }
}
