//! Finds the guilty tool of a pipeline, and then its guilty pass.

use super::Llvm;
use super::tool::Tool;
use crate::pipeline::{self, Output};
use crate::{Blame, Error, Inquiry, Judgement, command, pass_names};

/// More passes than any pipeline runs on a reduced program.
const NO_LIMIT: usize = 1_000_000;

/// Switches that replace or skip what `-opt-bisect-limit` cannot.
const CURES: [&str; 4] = ["-combiner-disabled", "-fast-isel=false", "-fast-isel", "-global-isel"];

/// The first `opt` whose output is wrong even when compiled plainly, or else the code generator.
pub(super) fn guilty_stage(llvm: &Llvm, inquiry: &mut Inquiry<'_>) -> Result<usize, Error> {
    let last = llvm.last();
    let plain = llvm.stages[last].unoptimized().unwrap_or_else(|| llvm.stages[last].clone());
    for count in (0..=last).take_while(|_| last > 0) {
        let mut shorter = llvm.front(count);
        shorter.stages.push(plain.clone());
        if inquiry.ask(shorter)? == Judgement::Wrong {
            return Ok(count.checked_sub(1).unwrap_or(last));
        }
    }
    Ok(last)
}

pub(super) fn bisect(llvm: &Llvm, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
    let stage = guilty_stage(llvm, inquiry)?;
    if llvm.stages[stage].installed.is_none() {
        return Ok(command::blame());
    }
    let limited = |limit: usize| with_switch(llvm, stage, &format!("-opt-bisect-limit={limit}"));
    let count = passes_run(&limited(NO_LIMIT), inquiry)?.last().map_or(0, |(number, _)| *number);
    if count == 0 || inquiry.ask(limited(0))? == Judgement::Wrong {
        return cures(llvm, stage, inquiry);
    }
    let (mut right, mut wrong) = (0, count);
    while wrong - right > 1 {
        let middle = right.midpoint(wrong);
        match inquiry.ask(limited(middle))? {
            Judgement::Wrong => wrong = middle,
            Judgement::Right | Judgement::Unknown => right = middle,
        }
    }
    let found = format!("It is wrong from -opt-bisect-limit={wrong} on");
    let passes = passes_run(&limited(wrong), inquiry)?;
    Ok(match passes.into_iter().find(|(number, _)| *number == wrong) {
        Some((_, pass)) => Blame::new(
            pass_names::normalize(&pass),
            format_args!("{found}, which adds \"{pass}\"."),
        ),
        None => Blame::unknown(format_args!("{found}.")),
    })
}

/// The number and name of each pass that a limited pipeline says it runs.
fn passes_run(llvm: &Llvm, inquiry: &Inquiry<'_>) -> Result<Vec<(usize, String)>, Error> {
    let printed = pipeline::run(llvm, inquiry.module, inquiry.setup, Output::Object)?.printed;
    let passes = printed.lines().filter_map(|line| {
        let (number, rest) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
        Some((number.parse().ok()?, rest.split(" on ").next()?.to_owned()))
    });
    Ok(passes.collect())
}

fn cures(llvm: &Llvm, stage: usize, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
    if llvm.stages[stage].tool() == Some(Tool::Opt) {
        return Ok(Blame::new("opt", "It is wrong after opt even at -opt-bisect-limit=0."));
    }
    let mut cures = Vec::new();
    for switch in CURES {
        if inquiry.ask(with_switch(llvm, stage, switch))? == Judgement::Right {
            cures.push(switch);
        }
    }
    let cured = if cures.is_empty() {
        "neither another instruction selector nor turning the DAG combiner off cures it".to_owned()
    } else {
        format!("it is cured by {}", cures.join(", and by "))
    };
    let explanation =
        format!("It is wrong with every optional pass skipped (-opt-bisect-limit=0); {cured}.");
    Ok(Blame::new("codegen", explanation))
}

fn with_switch(llvm: &Llvm, stage: usize, switch: &str) -> Llvm {
    let mut changed = llvm.clone();
    changed.stages[stage] = llvm.stages[stage].with_switch(switch);
    changed
}
