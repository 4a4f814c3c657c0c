//! How small, and how few, the findings of one bug are.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::bury::{HOST_SIZE, bury};
use crate::common::real_bugs::RealBug;
use crate::common::{Sandbox, newest_llvm};

/// The `finding.json` of each bug that a short campaign finds, once every hit is reduced.
fn findings_of(faults: &[&str]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    let subject = format!("builtin --passes=bool-fold --fault {}", faults.join(" --fault "));
    let campaign = ["run", "--seed=2", "--count=3000", "--no-reduce", "--out=out"];
    sandbox.run(&[&campaign[..], &["--subject", &subject]].concat()).expect(1);
    let reduced = sandbox.run(&["reduce", "out"]);
    let folders = sandbox.path("out").read_dir().expect("a folder");
    let files = folders.map(|entry| entry.expect("a finding").path().join("finding.json"));
    let findings: Vec<Value> = files
        .filter(|file| file.exists())
        .map(|file| serde_json::from_str(&sandbox.read(file)).expect("JSON"))
        .collect();
    assert!(findings.iter().all(|finding| finding["triage"].is_object()), "{reduced:?}");
    findings
}

fn shape(finding: &Value) -> String {
    finding["triage"]["shape"].as_str().expect("a shape").to_owned()
}

fn size(finding: &Value) -> usize {
    finding["instructions"].as_u64().expect("a size") as usize
}

#[test]
fn the_hits_of_a_fault_end_as_a_few_small_findings() {
    for fault in ["fcmp-invert", "nested-or", "nested-and", "dirty-bool"] {
        let findings = findings_of(&[&format!("subzero-{fault}")]);
        let shapes: Vec<String> = findings.iter().map(shape).collect();
        let hits: u64 = findings.iter().filter_map(|finding| finding["hits"].as_u64()).sum();
        assert!(hits > 3 && findings.len() <= 3, "{fault}: {hits} hits as {shapes:?}");
        assert!(findings.iter().all(|finding| size(finding) <= 10), "{fault}: {shapes:?}");
    }
}

#[test]
fn two_faults_in_one_fold_stay_two_findings() {
    let findings = findings_of(&["subzero-nested-or", "subzero-nested-and"]);
    let shapes: BTreeSet<String> = findings.iter().map(shape).collect();
    assert_eq!(Vec::from_iter(shapes), ["and.i1 br or.i1*2", "and.i1*2 br or.i1"]);
}

/// The shape of a buried bug, after checking its size and that it is still the same bug.
fn dig_up(bug: &RealBug, release: u32) -> String {
    let (sandbox, buried) = (Sandbox::new(), bury(bug, 1));
    let module = foldcheck_ir::parse(&buried.text).expect("valid IR").module;
    assert!(module.instruction_count() > HOST_SIZE + buried.bug_size);
    sandbox.write("buried.ll", &buried.text);
    let build = ["--subject", &bug.subject(release), "--target", bug.header("target")];
    let check = ["check", "buried.ll", "--function=f", "--json", "--input", &buried.input];
    let findings = sandbox.run(&[&check[..], &build].concat()).expect(1).findings();
    let [finding] = &findings[..] else { panic!("{}: {findings:?}", bug.file()) };

    let finding = sandbox.stored(finding);
    let context = format!("{} on {release}: {}", bug.file(), finding["reduced"]["program"]);
    assert!(size(&finding) <= buried.bug_size + 2, "{context}");
    for row in finding["triage"]["releases"].as_array().expect("a release table") {
        let release = row["release"].as_u64().expect("a release") as u32;
        for judgement in ["wrong", "right"] {
            if bug.releases(&format!("{judgement} on")).contains(&release) {
                assert_eq!(row["at_level"], judgement, "{release}: {context}");
            }
        }
    }
    assert_eq!(finding["evidence"]["qemu"], "confirmed", "{context}");
    shape(&finding)
}

fn dig_up_all(release: u32) -> Vec<(RealBug, String)> {
    let bugs = RealBug::all().into_iter().filter(|bug| bug.releases("wrong on").contains(&release));
    bugs.map(|bug| {
        let shape = dig_up(&bug, release);
        (bug, shape)
    })
    .collect()
}

#[test]
fn buried_bugs_of_14_reduce_to_their_own_size_and_shape() {
    let found = dig_up_all(14);
    assert_eq!(found.len(), 8);
    let in_one_pass = found.iter().filter(|(bug, _)| bug.file().contains("/typepromo-"));
    assert_eq!(in_one_pass.map(|(_, shape)| shape).collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn buried_bugs_of_the_newest_release_reduce_to_their_own_size() {
    // A system's newest release may be one that no header names.
    let release =
        [22, 19, 16, 15].into_iter().find(|&release| release == newest_llvm()).unwrap_or(14);
    assert!(!dig_up_all(release).is_empty());
}
