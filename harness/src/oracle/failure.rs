//! What a failure in the emulator means for a finding.

use foldcheck_emu::{AbiViolation, Failure, Liberty, Occasion};

use crate::finding::{Kind, Rule, Symptom};

/// `suffix` is what a batch has added to the names of symbols.
pub(super) fn symptom(failure: &Failure, suffix: &str) -> Symptom {
    let (kind, rule, should) = match failure {
        Failure::Volatile(mismatch) => {
            let place = format_args!("volatile access {}", mismatch.number);
            let [should, is] = [mismatch.should(), mismatch.is()].map(|it| it.replace(suffix, ""));
            let symptom = Symptom::new(Kind::WrongVolatile, place, should, is);
            return Symptom { rule: Some(Rule::Volatile), ..symptom };
        }
        Failure::LostBarrier(_) => (Kind::WrongVolatile, Some(Rule::Barriers), "a barrier"),
        Failure::Hang { .. } => (Kind::Hang, None, "a return"),
        Failure::Abi(violation) => (Kind::Abi, Some(rule_of(violation)), "the AAPCS kept"),
        Failure::MisusedHelper { .. } => (Kind::Abi, Some(Rule::Helpers), "the run-time ABI kept"),
        Failure::StrayStore { .. } => {
            (Kind::WrongMemory, Some(Rule::Bounds), "no store outside its own memory")
        }
        Failure::InventedStore { .. } => {
            (Kind::WrongMemory, Some(Rule::InventedStore), "only the program's stores")
        }
        Failure::StrayLoad { .. } => {
            (Kind::StrayLoad, Some(Rule::Bounds), "no load outside its own memory")
        }
        Failure::UnexpectedCall
        | Failure::UnexpectedCallback(_)
        | Failure::Exit
        | Failure::BadPointer { .. } => (Kind::WrongCalls, None, "the same calls"),
        Failure::UnmappedLoad { .. } => (Kind::Trap, Some(Rule::Bounds), "a return"),
        Failure::Misaligned { .. } => (Kind::Trap, Some(Rule::Alignment), "a return"),
        Failure::UndefinedInstruction { needs, .. } => {
            (Kind::Trap, needs.map(|_| Rule::InstructionSet), "a return")
        }
        Failure::Trap { .. } | Failure::Unsupported(_) | Failure::NotRun => {
            (Kind::Trap, None, "a return")
        }
    };
    Symptom {
        rule,
        ..Symptom::new(kind, "the run", should, failure.to_string().replace(suffix, ""))
    }
}

fn rule_of(violation: &AbiViolation) -> Rule {
    match violation {
        AbiViolation::FloatModes { .. } => Rule::FloatModes,
        AbiViolation::NoInterworking { .. } | AbiViolation::CallWithoutInterworking { .. } => {
            Rule::Interworking
        }
        AbiViolation::StraySp { .. } => Rule::Interrupts,
        AbiViolation::CoreRegister { .. }
        | AbiViolation::DoubleRegister { .. }
        | AbiViolation::StackPointer { .. }
        | AbiViolation::MisalignedStack { .. } => Rule::Registers,
    }
}

/// Says that a symptom shows only because of one occasion.
pub(super) fn blame(symptom: &mut Symptom, occasion: &Occasion, suffix: &str) {
    symptom.rule = Some(match occasion.liberty {
        Liberty::Interrupt | Liberty::ExclusiveStore => Rule::Interrupts,
        Liberty::FloatScratch
        | Liberty::CountOfZero
        | Liberty::LongShift
        | Liberty::OutOfRange
        | Liberty::DivisionOverflow
        | Liberty::AnyMagnitude => Rule::Helpers,
    });
    symptom.trigger = occasion.to_string().replace(suffix, "");
}
