//! Finds the first guilty tool of a pipeline, its guilty pass, and the step within that pass.
//!
//! The first pass after which the code is wrong may only expose a later one's bug. So wherever a
//! pass gives IR, the interpreter says whether that IR is wrong itself.

mod bisect;
mod code_generator;
mod optimizer;

use self::bisect::{Limited, Suspect};
use super::Llvm;
use super::tool::Tool;
use crate::{Blame, Complaint, Error, Inquiry, Judgement, command, diagnostics};

/// The passes that only notice that an earlier one has broken the module.
const VERIFIERS: [&str; 3] = ["verify", "module-verifier", "verifier"];

/// The first tool whose IR is wrong, or else the code generator.
pub(super) fn guilty_stage(llvm: &Llvm, inquiry: &mut Inquiry<'_>) -> Result<usize, Error> {
    let last = llvm.last();
    let plain = llvm.stages[last].unoptimized().unwrap_or_else(|| llvm.stages[last].clone());
    for stage in 0..last {
        let mut judgement = Suspect { llvm, stage }.judge_ir(&[], inquiry)?;
        if judgement == Judgement::Unknown {
            let mut compiled = |count| {
                let mut shorter = llvm.front(count);
                shorter.stages.push(plain.clone());
                inquiry.ask(shorter)
            };
            if compiled(stage)? != Judgement::Wrong {
                judgement = compiled(stage + 1)?;
            }
        }
        if judgement == Judgement::Wrong {
            return Ok(stage);
        }
    }
    Ok(last)
}

pub(super) fn find(llvm: &Llvm, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
    let named = diagnostics::blame(inquiry.complaint);
    let is_crash = matches!(inquiry.complaint, Complaint::Crash(_));
    match named {
        Some(named) if is_crash && VERIFIERS.contains(&&*named.name) => {
            Ok(breaker(llvm, inquiry)?.unwrap_or(named))
        }
        Some(named) => Ok(named),
        None => of_wrong_code(Suspect { llvm, stage: guilty_stage(llvm, inquiry)? }, inquiry),
    }
}

/// The pass that makes the module invalid.
fn breaker(llvm: &Llvm, inquiry: &mut Inquiry<'_>) -> Result<Option<Blame>, Error> {
    for stage in (0..=llvm.last()).filter(|&stage| llvm.stages[stage].installed.is_some()) {
        let suspect = Suspect { llvm, stage };
        if let Some(pass) = suspect.first_wrong_pass(inquiry, Suspect::judge_code)? {
            let dumps = suspect.around(&pass, inquiry)?;
            let explanation = format!("The module is invalid {}.", pass.threshold());
            return Ok(Some(
                Blame::new(&pass.name, explanation).with(pass.rewrite(dumps.as_ref())),
            ));
        }
    }
    Ok(None)
}

fn of_wrong_code(suspect: Suspect<'_>, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
    let Some(tool) = suspect.tool() else { return Ok(command::blame()) };
    if tool != Tool::Llc
        && suspect.judge_ir(&[], inquiry)? == Judgement::Wrong
        && let Some(pass) = suspect.first_wrong_pass(inquiry, Suspect::judge_ir)?
    {
        return optimizer::blame(suspect, &pass, inquiry);
    }
    let pass = suspect.first_wrong_pass(inquiry, Suspect::judge_code)?;
    match (pass, tool) {
        (Some(pass), Tool::Opt) => optimizer::blame(suspect, &pass, inquiry),
        (None, Tool::Opt) => {
            Ok(Blame::new("opt", "It is wrong after opt even at -opt-bisect-limit=0."))
        }
        (Some(pass), Tool::Llc | Tool::Clang) => of_optional_pass(suspect, &pass, inquiry),
        (None, Tool::Llc | Tool::Clang) => code_generator::blame(suspect, None, inquiry),
    }
}

/// `pass` is the first of the last tool with which the code is wrong.
fn of_optional_pass(
    suspect: Suspect<'_>,
    pass: &Limited,
    inquiry: &mut Inquiry<'_>,
) -> Result<Blame, Error> {
    let dumps = suspect.around(pass, inquiry)?;
    match dumps.as_ref().map(|[_, after]| (inquiry.judge_ir)(after)) {
        Some(Judgement::Wrong | Judgement::Unknown) => {
            Ok(pass.blame().with(pass.rewrite(dumps.as_ref())))
        }
        None if pass.name != code_generator::SELECTOR => {
            code_generator::machine_pass(suspect, pass, inquiry)
        }
        Some(Judgement::Right) | None => code_generator::blame(suspect, Some(pass), inquiry),
    }
}
