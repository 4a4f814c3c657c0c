//! A finding's title: what goes wrong, in which instructions, and by which step.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::num::FpCategory;

use foldcheck_ir::{Op, SPELLING_ATTRIBUTE, Value};
use foldcheck_toolchain::{Rewrite, distinctive_crash_message};

use crate::finding::{Finding, Kind, Proof, Rule, Symptom, telling_type, weight};

/// The most opcodes that a title names in one list.
const MAX_NAMED: usize = 3;

/// The title that people have given it, or else one made from its triage. Code is in backticks.
pub fn title(finding: &Finding) -> String {
    if let Some(title) = &finding.note.title {
        return title.clone();
    }
    let effect = effect(&finding.reproducer().symptom);
    let Some(triage) = &finding.triage else { return format!("{effect} an unreduced program") };
    let (source, signature) = (source(finding), &triage.signature);
    let step = match &*triage.blame {
        "dagcombine" => "a DAG combine".to_owned(),
        pass => format!("`{pass}`"),
    };
    match (&signature.proof, signature.rewrite.as_ref().and_then(change), &*triage.blame) {
        (Some(Proof::NeonFlush), ..) => format!("NEON flushes a subnormal to zero in {source}"),
        (Some(Proof::Fault(fault)), ..) => format!("{effect} {source}, by the fault `{fault}`"),
        (None, _, "unknown" | "codegen" | "back-end") => format!("{effect} {source}"),
        (None, Some(change), _) => format!("{effect} {source}: {step} {change}"),
        (None, None, _) => format!("{effect} {source}, in {step}"),
    }
}

/// The start of a title, which the guilty instructions complete.
fn effect(symptom: &Symptom) -> String {
    let culprit = symptom.culprit().and_then(|it| it.split(' ').next()).unwrap_or("instruction");
    // A helper that only sets a bug off is not what it is about.
    let rule = symptom.rule.filter(|&rule| rule != Rule::Helpers || symptom.trigger.is_empty());
    match (symptom.kind, rule) {
        (_, Some(Rule::Alignment)) => return format!("A misaligned `{culprit}` for"),
        (_, Some(Rule::InstructionSet)) => return format!("`{culprit}`, which the CPU lacks, for"),
        (_, Some(Rule::Interrupts)) => "Live data below sp in the code for",
        (_, Some(Rule::Interworking)) => "No change of instruction set in the code for",
        (_, Some(Rule::FloatModes)) => "Changed FPSCR modes after",
        (_, Some(Rule::Barriers)) => "A lost barrier for",
        (_, Some(Rule::Helpers)) => "A misused runtime helper for",
        (_, Some(Rule::InventedStore)) => "A store that the program does not make, for",
        (Kind::WrongValue, _) => wrong_value(symptom),
        (Kind::WrongMemory, Some(_)) => "A stray store from",
        (Kind::WrongMemory, None) => "Wrong bytes in memory after",
        (Kind::WrongCalls, _) if symptom.place.starts_with("argument") => "A wrong argument from",
        (Kind::WrongCalls, _) => "A wrong sequence of calls from",
        (Kind::WrongVolatile, _) if symptom.actual.starts_with("not made") => {
            "A lost volatile access in"
        }
        (Kind::WrongVolatile, _) => "A wrong or misplaced volatile access in",
        (Kind::StrayLoad, _) | (Kind::Trap, Some(_)) => "A stray load from",
        (Kind::Abi, None) => "A value that is not extended as the AAPCS says, from",
        (Kind::Abi, Some(_)) => "A register or sp that is not preserved, in",
        (Kind::Trap, None) => "A fault in the code for",
        (Kind::Hang, _) => "An endless loop in the code for",
        (Kind::CompilerCrash, _) => match distinctive_crash_message(&symptom.output) {
            Some(message) => return format!("\"{message}\" on"),
            None if symptom.output.contains("Broken ") => "Invalid IR from",
            None => "A crash on",
        },
        (Kind::CompilerTimeout, _) => "A compiler hang on",
        (Kind::InvalidIr, _) => "Invalid IR from",
        (Kind::MorePoison, _) => "New poison from",
        (Kind::CodeGrowth, _) => "More instructions from",
    }
    .to_owned()
}

fn wrong_value(symptom: &Symptom) -> &'static str {
    let Some((should, is)) = symptom.wrong_lane() else { return "Wrong bits from" };
    let differing = should ^ is;
    match symptom.float.map(|float| [should, is].map(|bits| float.category(bits))) {
        Some([FpCategory::Zero, FpCategory::Zero]) => "The wrong sign of zero from",
        Some([FpCategory::Nan, FpCategory::Nan]) => "A changed NaN from",
        Some([FpCategory::Nan, _]) => "A number in place of a NaN from",
        Some([_, FpCategory::Nan]) => "A NaN in place of a number from",
        Some(_) => "The wrong number from",
        None if should | is == 1 => "An inverted result from",
        None if differing.trailing_zeros() >= 32 => "A wrong high word from",
        None if differing & is == 0 => "Lost bits in the result of",
        None if differing & should == 0 => "Stray bits in the result of",
        None => "The wrong number from",
    }
}

/// The reproducer's most telling instructions, the type of the first, and what else it needs.
fn source(finding: &Finding) -> String {
    let example = finding.reproducer();
    if let Some(source) = &example.source {
        return format!("the C function `{}`", source.function);
    }
    let Ok(program) = example.parse() else { return "a function".to_owned() };
    let mut ops = Vec::from_iter(program.module.functions.values().flat_map(|function| {
        let describe = move |(inst, op): (Value, &Op)| {
            let name = format!("{}{}", op.name(), if op.is_volatile() { " volatile" } else { "" });
            (weight(function, inst, op), name, telling_type(function, inst, op))
        };
        function.all_ops().map(describe)
    }));
    ops.sort_by_key(|&(weight, ..)| Reverse(weight));
    let under =
        match list(program.function().attributes.keys().filter(|&it| it != SPELLING_ATTRIBUTE)) {
            attributes if attributes.is_empty() => attributes,
            attributes => format!(" under {attributes}"),
        };
    let Some(&(most, _, ty)) = ops.first() else {
        return format!("a `ret` of `{}`{under}", program.function().signature().result.ty);
    };
    let names = ops.iter().filter(|(weight, ..)| *weight > 0 || most == 0);
    let ty = if ty.is_aggregate() { ty.lane(0).into() } else { ty };
    let input = if example.has_signalling_nan() { ", given a signalling NaN" } else { "" };
    format!("{} on `{ty}`{under}{input}", list(names.map(|(_, name, _)| name.as_str())))
}

/// What a step does, as in "turns `asr` and `orr` into `pkhtb`".
fn change(Rewrite { language, before, after, .. }: &Rewrite) -> Option<String> {
    let [before, after] = [before, after].map(|lines| {
        let opcodes = lines.iter().map(|line| language.opcode(line));
        Vec::from_iter(opcodes.filter(|it| !["ret", "mov", "vmov", "it", "vmrs"].contains(it)))
    });
    let only = |ours: &[&str], theirs: &[&str]| {
        list(ours.iter().copied().filter(|it| !theirs.contains(it)))
    };
    match [only(&before, &after), only(&after, &before)] {
        [gone, new] if gone.is_empty() => (!new.is_empty()).then(|| format!("adds {new}")),
        [gone, new] if new.is_empty() => Some(format!("drops {gone}")),
        [gone, new] => Some(format!("turns {gone} into {new}")),
    }
}

/// The first few that differ, as in "`a`, `b` and `c`".
fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut seen = BTreeSet::new();
    let distinct = names.filter(|name| seen.insert(*name)).take(MAX_NAMED);
    match &Vec::from_iter(distinct.map(|name| format!("`{name}`")))[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        all => all.concat(),
    }
}
