//! The guilty step of a code generator that is given right IR.

use super::bisect::{Limited, Suspect, pass_limit, step_limit};
use crate::listing::Language;
use crate::llvm::releases;
use crate::pipeline::Output;
use crate::{Blame, Error, Inquiry, Judgement, Rewrite, pass_names};

/// Skipping this pass does not leave it out, but selects as at `-O0`.
pub(super) const SELECTOR: &str = "arm-isel";
const COMBINES: &str = "dagcombine";
/// The first release whose debug counters work without assertions.
const FIRST_WITH_COUNTERS: u32 = 22;

/// Switches that replace or skip what `-opt-bisect-limit` cannot.
const CURES: [&str; 4] = ["-combiner-disabled", "-fast-isel=false", "-fast-isel", "-global-isel"];

pub(super) fn machine_pass(
    suspect: Suspect<'_>,
    pass: &Limited,
    inquiry: &mut Inquiry<'_>,
) -> Result<Blame, Error> {
    if let Some(blame) = invalid_machine_code(suspect, inquiry)? {
        return Ok(blame);
    }
    let [without, with] = [pass.number - 1, pass.number].map(|count| [pass_limit(count)]);
    let rewrite = suspect.difference(&pass.name, Language::Assembly, [&without, &with], inquiry)?;
    Ok(pass.blame().with(rewrite))
}

/// `exposed_by` is an optional pass without which the code is right, but whose own work is right.
pub(super) fn blame(
    suspect: Suspect<'_>,
    exposed_by: Option<&Limited>,
    inquiry: &mut Inquiry<'_>,
) -> Result<Blame, Error> {
    let mut cures = Vec::new();
    for switch in CURES.map(str::to_owned) {
        if suspect.judge_code(std::slice::from_ref(&switch), inquiry)? == Judgement::Right {
            cures.push(switch);
        }
    }
    let mut blame = match invalid_machine_code(suspect, inquiry)? {
        Some(blame) => blame,
        None => combine(suspect, inquiry)?.unwrap_or_else(|| unexplained(&cures)),
    };
    blame.explanation += &match exposed_by {
        None => " Skipping every optional pass (-opt-bisect-limit=0) does not help.".to_owned(),
        Some(pass) if pass.name == SELECTOR => format!(" It shows {}.", pass.threshold()),
        Some(pass) => format!(" It shows {}, but that pass's IR is right.", pass.threshold()),
    };
    Ok(Blame { cures, ..blame })
}

fn unexplained(cures: &[String]) -> Blame {
    match cures {
        [] => Blame::new(
            "codegen",
            "Neither another instruction selector nor turning the DAG combiner off cures it.",
        ),
        _ => Blame::new("codegen", format_args!("It is cured by {}.", cures.join(", and by "))),
    }
}

/// The first DAG combine with which the code is wrong, in a release that can tell.
fn combine(suspect: Suspect<'_>, inquiry: &mut Inquiry<'_>) -> Result<Option<Blame>, Error> {
    let is_old = suspect.llvm.release().is_some_and(|own| own < FIRST_WITH_COUNTERS);
    let newest = releases::builds(suspect.llvm).pop();
    let newest = newest.filter(|(release, _)| is_old && *release >= FIRST_WITH_COUNTERS);
    let mut witness = suspect;
    if let Some((_, llvm)) = &newest
        && inquiry.ask(llvm.clone())? == Judgement::Wrong
    {
        witness.llvm = llvm;
    }
    let Some(number) = witness.first_wrong_step(COMBINES, &[], inquiry, Suspect::judge_code)?
    else {
        return Ok(None);
    };
    let [without, with] = [number - 1, number].map(|count| [step_limit(COMBINES, count)]);
    let step = format!("DAG combine {number}");
    let rewrite = witness.difference(&step, Language::Assembly, [&without, &with], inquiry)?;
    let explanation = format!("`{}` is wrong from {} on.", witness.llvm, with[0]);
    Ok(Some(Blame::new(COMBINES, explanation).with(rewrite)))
}

/// The pass after which `-verify-machineinstrs` complains, and the instruction that it names.
fn invalid_machine_code(
    suspect: Suspect<'_>,
    inquiry: &Inquiry<'_>,
) -> Result<Option<Blame>, Error> {
    let switch = "-verify-machineinstrs".to_owned();
    let printed = suspect.run(std::slice::from_ref(&switch), Output::Object, inquiry)?.printed;
    let field =
        |label: &str| printed.lines().find_map(|line| line.strip_prefix(label)).map(str::trim);
    Ok(field("# After ").zip(field("*** Bad machine code:")).map(|(pass, problem)| {
        let problem = problem.trim_end_matches([' ', '*']);
        let instruction = field("- instruction:").map(|it| it.split(" :: ").next().unwrap_or(it));
        let rewrite = instruction.map(|instruction| Rewrite {
            step: pass.to_owned(),
            language: Language::Machine,
            before: Vec::new(),
            after: vec![instruction.to_owned()],
        });
        let explanation = format!("After \"{pass}\", {switch} says \"{problem}\".");
        Blame::new(pass_names::normalize(pass), explanation).with(rewrite)
    }))
}
