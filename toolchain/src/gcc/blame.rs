//! The guilty pass of GCC, and the guilty rule of `match.pd`.
//!
//! GCC cannot stop after a pass, so all optional ones after it are disabled by name.

use super::Gcc;
use crate::bisection::first_wrong;
use crate::listing::Language;
use crate::pipeline::{self, Output};
use crate::{Blame, Error, Inquiry, Judgement, Rewrite};

/// The passes that GCC can do without, by kind and without their numbers.
const OPTIONAL: [(&str, &str); 3] = [
    ("ipa", "cp icf inline modref pure-const sra static-var"),
    (
        "tree",
        "backprop bswap ccp cdce cddce ch copyprop cselim cunroll cunrolli dce dom dse einline \
        esra ethread evrp fab fnsplit forwprop fre ifcombine iftoswitch isolate-paths ivcanon ivopts \
        ldist lim linterchange local-pure-const lsplit lversion mergephi modref nrv pcom phiopt \
        phiprop pre reassoc sccp sincos sink slp slsr split-paths sra store-merging strlen switchconv \
        tailc tailr thread threadfull tracer uncprop unrolljam unswitch vect vrp widening_mul",
    ),
    (
        "rtl",
        "auto_inc_dec bbro ce cmpelim combine cprop cprop_hardreg cse cse_local dse fwprop gcse \
        hoist jump loop2_doloop loop2_invariant loop2_unroll peephole postreload ree rnreg rtl_dce sched \
        subreg ud_dce web",
    ),
];
/// More rules than are applied to any reduced program.
const NO_LIMIT: usize = 1_000_000_000;

/// `tree-phiopt` for `tree-phiopt2`.
fn family(pass: &str) -> &str {
    pass.trim_end_matches(|character: char| character.is_ascii_digit())
}

fn is_optional(pass: &str) -> bool {
    let (kind, name) = family(pass).split_once('-').unwrap_or_default();
    name == "rtl pre"
        || OPTIONAL
            .iter()
            .any(|it| it.0 == kind && it.1.split_ascii_whitespace().any(|it| it == name))
}

fn without(gcc: &Gcc, passes: &[String]) -> Gcc {
    // Only the vectorizer removes what `ifcvt` leaves for it.
    let helper = passes.iter().any(|pass| pass == "tree-vect").then_some("tree-ifcvt");
    gcc.with(
        passes.iter().map(String::as_str).chain(helper).map(|pass| format!("-fdisable-{pass}")),
    )
}

fn with_rules(gcc: &Gcc, count: usize) -> Gcc {
    gcc.with([format!("-fdbg-cnt=match:{count}")])
}

fn printed(gcc: &Gcc, switch: &str, inquiry: &Inquiry<'_>) -> Result<String, Error> {
    Ok(pipeline::run(
        &gcc.with([switch.to_owned()]),
        inquiry.module,
        inquiry.setup,
        Output::Assembly,
    )?
    .printed)
}

fn difference(
    step: &str,
    [before, after]: [&Gcc; 2],
    inquiry: &Inquiry<'_>,
) -> Result<Option<Rewrite>, Error> {
    let text = |gcc| {
        pipeline::run(gcc, inquiry.module, inquiry.setup, Output::Assembly).map(|it| it.text().ok())
    };
    let texts = text(before)?.zip(text(after)?);
    Ok(texts
        .and_then(|(before, after)| Rewrite::between(step, Language::Assembly, [&before, &after])))
}

/// The number of the first rule with which it is wrong, if it is right with one less.
fn first_wrong_rule(gcc: &Gcc, inquiry: &mut Inquiry<'_>) -> Result<Option<usize>, Error> {
    let counters = printed(&with_rules(gcc, NO_LIMIT), "-fdbg-cnt-list", inquiry)?;
    let count = counters.lines().find_map(|line| {
        line.trim().strip_prefix("match ")?.split_whitespace().next()?.parse().ok()
    });
    let mut judge = |count| inquiry.ask(with_rules(gcc, count));
    let Some(count @ 1..) = count else { return Ok(None) };
    if judge(0)? != Judgement::Right {
        return Ok(None);
    }
    let number = first_wrong(count, &mut judge)?;
    Ok((judge(number - 1)? == Judgement::Right).then_some(number))
}

/// `match.pd:LINE`, if the last rule that is allowed is applied within a pass.
fn last_rule(limited: &Gcc, pass: &str, inquiry: &Inquiry<'_>) -> Result<Option<String>, Error> {
    let dump = printed(limited, &format!("-fdump-{pass}-folding=stderr"), inquiry)?;
    let after_limit = dump.split_once("upper limit").map(|(_, rest)| rest);
    let mut lines =
        after_limit.unwrap_or_default().lines().skip(1).skip_while(|line| line.contains("dbgcnt"));
    Ok(lines.next().and_then(|line| {
        Some(line.strip_prefix("Applying pattern ")?.split(',').next()?.to_owned())
    }))
}

pub(super) fn find(gcc: &Gcc, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
    let listed = printed(gcc, "-fdump-passes", inquiry)?;
    let enabled = listed
        .lines()
        .filter_map(|line| line.split_once(':').filter(|(_, state)| state.trim() == "ON"));
    let passes = Vec::from_iter(
        enabled.map(|(name, _)| name.trim().to_owned()).filter(|it| is_optional(it)),
    );
    let first = |count: usize| without(gcc, &passes[count..]);
    if passes.is_empty() || inquiry.ask(first(0))? == Judgement::Wrong {
        return without_a_pass(&first(0), inquiry);
    }
    let count = first_wrong(passes.len(), |count| inquiry.ask(first(count)))?;
    let (pass, guilty) = (&passes[count - 1], first(count));
    let mut explanation =
        format!("It is wrong from the pass {pass} on, with the optional ones after it disabled.");
    let mut rewrite = difference(pass, [&first(count - 1), &guilty], inquiry)?;
    if let Some(number) = first_wrong_rule(&guilty, inquiry)?
        && let Some(rule) = last_rule(&with_rules(&guilty, number), pass, inquiry)?
    {
        explanation += &format!(" It needs the rule at {rule}, which that pass applies.");
        let [before, after] = [number - 1, number].map(|it| with_rules(&guilty, it));
        rewrite = difference(&rule, [&before, &after], inquiry)?.or(rewrite);
    }
    let mut blame = Blame::new(family(pass).replace(' ', "-"), explanation).with(rewrite);
    if inquiry.ask(without(gcc, std::slice::from_ref(pass)))? == Judgement::Right {
        blame.cures.push(format!("-fdisable-{pass}"));
        blame.explanation += &format!(" -fdisable-{pass} cures it.");
    }
    Ok(blame)
}

/// `bare` is wrong, and runs no optional pass.
fn without_a_pass(bare: &Gcc, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
    let opening = "It is wrong with every optional pass disabled";
    let Some(number) = first_wrong_rule(bare, inquiry)? else {
        return Ok(Blame::new(
            "codegen",
            format_args!(
                "{opening}, and needs no rule of match.pd. That leaves fold-const, expansion and the back end."
            ),
        ));
    };
    let [before, after] = [number - 1, number].map(|it| with_rules(bare, it));
    let rule = last_rule(&after, "tree-all", inquiry)?;
    let step = rule.as_deref().unwrap_or("a rule of match.pd that the front end applies");
    let explanation =
        format!("{opening}. It needs {step}: -fdbg-cnt=match:{} cures it.", number - 1);
    Ok(Blame::new("match.pd", explanation).with(difference(step, [&before, &after], inquiry)?))
}
