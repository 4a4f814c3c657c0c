//! Tells whether the driver can miss a bug that is really there.
//!
//! A clean run under qemu-arm casts doubt on the emulator only if the driver could have seen what
//! the emulator saw.

use foldcheck_arch::{Requirement, Target};
use foldcheck_emu::{AbiViolation, Culprit, Failure, TrapKind};

use super::processor::Processor;
use super::sighting::Sighting;
use crate::finding::{Kind, Rule};

/// Why the driver may miss a bug. It prints as the end of "the code is right here, but".
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum BlindSpot {
    #[strum(to_string = "neither qemu-arm nor llvm-objdump has a processor that is sure to \
        refuse the instruction")]
    Instruction,
    #[strum(to_string = "qemu-arm has no processor for the driver that changes its instruction \
        set on the same returns as the target")]
    Interworking,
    #[strum(to_string = "the driver's callees are in one instruction set only")]
    CalleeSet,
    #[strum(to_string = "qemu-arm carries out a system call or a wait instead of trapping")]
    SystemRequest,
    #[strum(to_string = "qemu-arm does not authenticate pointers")]
    Authentication,
    #[strum(to_string = "the driver cannot watch a load from among the instructions")]
    LoadFromCode,
    #[strum(to_string = "the driver interrupts only before an access to the stack, and sp may \
        have fallen again by then")]
    Interrupt,
    #[strum(to_string = "the driver cannot make an exclusive store fail")]
    ExclusiveStore,
    #[strum(to_string = "one thread does not miss a barrier")]
    Barrier,
    #[strum(to_string = "the driver waits for longer than the emulator")]
    Hang,
    #[strum(to_string = "the driver does not see a bad pointer argument into mapped memory")]
    BadPointer,
    #[strum(to_string = "the bug depends on junk that the driver does not reproduce")]
    Junk,
}

pub(super) fn find(sighting: &Sighting, target: Target) -> Option<BlindSpot> {
    let Sighting { symptom, failure, undefined, depends_on_junk } = sighting;
    if symptom.trigger.starts_with("`strex") || symptom.trigger.starts_with("`stlex") {
        return Some(BlindSpot::ExclusiveStore);
    }
    if symptom.rule == Some(Rule::Interrupts) && !names_stack_access(&symptom.trigger) {
        return Some(BlindSpot::Interrupt);
    }
    let blind_spot = match (symptom.kind, failure) {
        (_, Some(Failure::LostBarrier(_))) => Some(BlindSpot::Barrier),
        (_, Some(Failure::UndefinedInstruction { needs: Some(Requirement::ReadableCode), .. })) => {
            Some(BlindSpot::LoadFromCode)
        }
        (Kind::Hang, _) => Some(BlindSpot::Hang),
        (Kind::WrongCalls, Some(Failure::BadPointer { .. })) => Some(BlindSpot::BadPointer),
        (Kind::Trap, Some(Failure::UndefinedInstruction { instruction, .. })) => {
            let is_refused = ["udf", "trap"].iter().any(|name| instruction.starts_with(name))
                || undefined.is_some_and(|it| Processor::without(it, target).is_some());
            (!is_refused).then_some(BlindSpot::Instruction)
        }
        (Kind::Trap, Some(Failure::Trap { kind: TrapKind::Exception, .. })) => {
            Some(BlindSpot::SystemRequest)
        }
        (_, Some(Failure::Trap { kind: TrapKind::Authentication, .. })) => {
            Some(BlindSpot::Authentication)
        }
        // Other junk also means another sp and another caller, and the driver reproduces both.
        (Kind::Trap, Some(Failure::Misaligned { by, .. })) => {
            let is_from_code = matches!(by, Culprit::Instruction(text, _) if text.contains("[pc"));
            return is_from_code.then_some(BlindSpot::LoadFromCode);
        }
        (Kind::Abi, Some(Failure::Abi(AbiViolation::NoInterworking { .. }))) => {
            return Processor::interworking_as(target).is_none().then_some(BlindSpot::Interworking);
        }
        (Kind::Abi, Some(Failure::Abi(AbiViolation::CallWithoutInterworking { .. }))) => {
            Some(BlindSpot::CalleeSet)
        }
        _ => None,
    };
    blind_spot.or(depends_on_junk.then_some(BlindSpot::Junk))
}

/// Whether the instruction that a trigger quotes is sure to access the stack.
fn names_stack_access(trigger: &str) -> bool {
    let instruction = trigger.split('`').nth(1).unwrap_or_default();
    ["[sp", "push", "pop", " sp, {", " sp!, {"].iter().any(|sign| instruction.contains(sign))
}
