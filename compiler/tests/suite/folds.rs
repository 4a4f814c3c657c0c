//! Runs each IR pass on the files in its folder of `tests/files`. Comments before a function say:
//!
//! - `; fold: RULE`: the rule fires, and the lines of the body afterwards follow as `; gives: LINE`;
//! - `; guard: RULE`: it is a near miss of that rule, and the pass changes nothing;
//! - `; form: FORM`: the form of `demorgan` to run;
//! - `; fault: FAULT`: with that fault the pass gives something else.

use std::collections::BTreeSet;

use foldcheck_compiler::{Fault, Options, Pass, Rule, RuleCounts, run_pass};
use foldcheck_ir::{Module, verify};

use crate::files::{directives, files};
use crate::oracle::{entries, parse};

/// The lines of the body after the pass, and the rules that fired.
fn after(
    pass: Option<Pass>,
    mut module: Module,
    options: &Options,
) -> (Module, Vec<String>, RuleCounts) {
    let mut fired = RuleCounts::default();
    if let Some(pass) = pass {
        run_pass(pass, &mut module, options, &mut fired);
    }
    let text = module.to_string();
    let body = text
        .lines()
        .skip(1)
        .take_while(|line| *line != "}")
        .map(|line| line.trim().to_owned())
        .collect();
    (module, body, fired)
}

fn check(pass: Pass) {
    let (mut covered, mut problems) = (BTreeSet::new(), Vec::new());
    for (_, source) in files(&pass.to_string()) {
        let module = parse(&source);
        let all = directives(&source, &module);
        for func in entries(&module) {
            let said = |wanted: &'static str| {
                all.iter()
                    .filter(move |(of, key, _)| *of == func && *key == wanted)
                    .map(|(.., text)| *text)
            };
            let options = Options::default().with_demorgan(
                said("form").next().map_or_else(Default::default, |form| form.parse().unwrap()),
            );
            let alone = module.extract(func).0.module;
            let (folded, body, fired) = after(Some(pass), alone.clone(), &options);
            verify(&folded).unwrap();
            let expected: Vec<String> = match said("fold").next() {
                Some(_) => said("gives").map(str::to_owned).collect(),
                None => after(None, alone.clone(), &options).1,
            };
            let has_fired =
                |name| Rule::ALL.iter().any(|&rule| rule.to_string() == name && fired.of(rule) > 0);
            let shows = |fault: &str| {
                after(
                    Some(pass),
                    alone.clone(),
                    &options.clone().with_fault(fault.parse().unwrap()),
                )
                .1 != body
            };
            if body != expected || !said("fold").all(has_fired) || !said("fault").all(shows) {
                problems.push(format!(
                    "{folded}{:?}",
                    Vec::from_iter(Rule::ALL.iter().filter(|&&rule| fired.of(rule) > 0))
                ));
            }
        }
        covered.extend(all.iter().map(|(_, key, text)| format!("{key}: {text}")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
    let rules = Rule::ALL
        .iter()
        .filter(|rule| rule.pass() == pass)
        .flat_map(|rule| [format!("fold: {rule}"), format!("guard: {rule}")]);
    let faults = Fault::ALL
        .iter()
        .filter(|fault| fault.pass() == Some(pass))
        .map(|fault| format!("fault: {fault}"));
    assert_eq!(
        Vec::from_iter(rules.chain(faults).filter(|line| !covered.contains(line))),
        [""; 0],
        "these have no test"
    );
}

#[test]
fn simplify() {
    check(Pass::Simplify);
}

#[test]
fn demorgan() {
    check(Pass::Demorgan);
}

#[test]
fn splat() {
    check(Pass::Splat);
}

#[test]
fn elide_casts() {
    check(Pass::ElideCasts);
}
