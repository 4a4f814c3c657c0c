//! Tells whether the driver can miss a bug that is really there.
//!
//! A clean run under qemu-arm casts doubt on the emulator only if the driver could have seen what
//! the emulator saw. So the emulator is asked what that was, and whether other junk hides it.

use foldcheck_emu::{Failure, Machine, Outcomes};
use foldcheck_toolchain::{Setup, Subject};

use crate::finding::Kind;
use crate::oracle::{PreparedTest, Verdict, judge, read_runtime};

/// How many other seeds of junk are tried.
const OTHER_JUNK: u64 = 8;

/// Why the driver may miss a bug. It prints as the end of "the code is right here, but".
#[derive(Clone, Copy, strum::Display)]
pub(super) enum BlindSpot {
    #[strum(to_string = "qemu-arm's processor and memory allow more than the target's")]
    Trap,
    #[strum(to_string = "the driver waits for longer than the emulator")]
    Hang,
    #[strum(to_string = "the driver does not see every stray store")]
    StrayStore,
    #[strum(to_string = "the driver does not see every bad pointer")]
    BadPointer,
    #[strum(to_string = "the bug depends on junk that the driver does not reproduce")]
    Junk,
}

/// For a test with one case.
pub(super) fn find(
    prepared: &PreparedTest<'_>,
    subject: &Subject,
    setup: &Setup,
) -> Option<BlindSpot> {
    let target = setup.target;
    let object = subject.build(&prepared.source.module, setup).ok()?.ok()?;
    let mut machine = Machine::new(target).ok()?;
    machine.load_with(&object, &read_runtime(setup).ok()?).ok()?;
    let mut with_junk = |change: u64| {
        let (mut inputs, mut outcomes) = (prepared.emulator_inputs(), Outcomes::default());
        inputs.iter_mut().for_each(|input| input.seed ^= change);
        machine.run(&prepared.emulation.function, &inputs, &mut outcomes).ok()?;
        Some((judge(prepared, &outcomes), outcomes))
    };
    let (verdict, outcomes) = with_junk(0)?;
    let ending = outcomes.iter().next()?.result().err();
    match (verdict.symptom()?.kind, ending) {
        (Kind::Trap, _) => Some(BlindSpot::Trap),
        (Kind::Hang, _) => Some(BlindSpot::Hang),
        (Kind::WrongMemory, Some(Failure::StrayStore { .. })) => Some(BlindSpot::StrayStore),
        (Kind::WrongCalls, Some(Failure::BadPointer { .. })) => Some(BlindSpot::BadPointer),
        _ => (1..=OTHER_JUNK)
            .any(|change| matches!(with_junk(change), Some((Verdict::Right, _))))
            .then_some(BlindSpot::Junk),
    }
}
