//! The store survives kills, a full disk, later runs and damage.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use foldcheck_ir::Rng;

use crate::common::{Sandbox, finish};

const FAULTY: &str = "builtin --fault subzero-dirty-bool --fault subzero-nested-or";

/// The ids of the findings, which all still reproduce.
fn read_whole(sandbox: &Sandbox) -> Vec<String> {
    let replayed = sandbox.run(&["replay", "results/latest", "--json"]);
    assert!(replayed.stderr.is_empty() && replayed.status < Some(2), "{replayed:?}");
    let report = sandbox.run(&["report", "results/latest", "--out", "report"]);
    assert!(
        !report.stderr.contains(".json") && sandbox.path("report/index.html").exists(),
        "{report:?}"
    );
    let findings = replayed.findings();
    for finding in &findings {
        assert_eq!(finding["result"], "reproduces");
        let folder = sandbox.path(finding["dir"].as_str().expect("a folder"));
        assert!(
            ["original.ll", "repro.ll", "report.md"]
                .iter()
                .all(|name| folder.join(name).metadata().is_ok_and(|file| file.len() > 0))
        );
    }
    findings.iter().map(|finding| finding["id"].to_string()).collect()
}

#[test]
fn a_campaign_killed_at_any_moment_leaves_a_store_that_reads_whole() {
    let (mut rng, mut with_findings) = (Rng::new(1), 0);
    for seed in 0..50 {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&[
            "run",
            "--seed",
            &seed.to_string(),
            "--time",
            "1h",
            "--subject",
            FAULTY,
        ]);
        let mut campaign = command.stdout(Stdio::null()).spawn().unwrap();
        // Most kills come once there is something to lose, and the rest from the very start.
        let entries = || sandbox.path("results/latest").read_dir().map_or(0, Iterator::count);
        let has_record = || {
            sandbox
                .path("results/latest/runs")
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .any(|file| file.path().extension().is_some())
        };
        while !has_record() || (seed % 5 != 0 && entries() < 2) {
            assert!(campaign.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_micros(200));
        }
        let longest = [500, 20_000, 400_000][rng.below(3)];
        std::thread::sleep(Duration::from_micros(rng.below(longest) as u64));
        campaign.kill().unwrap();
        assert_eq!(campaign.wait().unwrap().signal(), Some(9));
        with_findings += usize::from(!read_whole(&sandbox).is_empty());
    }
    assert!(with_findings > 10, "only {with_findings} kills left a finding to read");
}

fn campaign(sandbox: &Sandbox, seed: &str, more: &[&str]) -> Vec<serde_json::Value> {
    let args = [
        "run",
        "--seed",
        seed,
        "--count",
        "20000",
        "--max-findings",
        "1",
        "--jobs",
        "1",
        "--subject",
        FAULTY,
        "--json",
    ];
    sandbox.run(&[&args, more].concat()).expect(1).findings()
}

#[test]
fn a_later_run_adds_to_an_earlier_one() {
    let sandbox = Sandbox::new();
    let first = &campaign(&sandbox, "1", &[])[0];
    campaign(&sandbox, "2", &["--no-reduce"]);
    let before = read_whole(&sandbox);
    sandbox.run(&["run", "--count", "10"]).expect(0);
    assert_eq!(campaign(&sandbox, "1", &[])[0]["dir"], first["dir"]);
    assert_eq!(sandbox.stored(first)["hits"], 2);
    assert_eq!(read_whole(&sandbox), before);
}

#[test]
fn a_write_that_fails_is_an_error_and_spoils_nothing() {
    let sandbox = Sandbox::new();
    campaign(&sandbox, "1", &[]);
    let before = read_whole(&sandbox);
    // A limit on the size of files fails a write half-way, as a full disk does.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_foldcheck"),
    ]);
    limited
        .args(["run", "--seed", "2", "--count", "5000", "--subject", FAULTY])
        .current_dir(sandbox.path(""));
    finish(&mut limited).assert_refused("results/latest");
    assert_eq!(read_whole(&sandbox), before);
}

#[test]
fn a_damaged_or_newer_finding_is_named_and_the_others_are_read() {
    let sandbox = Sandbox::new();
    campaign(&sandbox, "1", &[]);
    for (name, text) in [("cut", "{\"format\": 1, \"id\""), ("newer", "{\"format\": 99}")] {
        std::fs::create_dir(sandbox.path("results/latest").join(name)).unwrap();
        sandbox.write(&format!("results/latest/{name}/finding.json"), text);
    }
    let replayed = sandbox.run(&["replay", "results/latest"]).expect(1);
    assert!(
        replayed.stderr.contains("cut/finding.json") && replayed.stderr.contains("newer foldcheck"),
        "{replayed:?}"
    );
    sandbox
        .run(&["run", "--count", "10", "--known", "results/latest"])
        .assert_refused("finding.json");
}

/// `format-1/` was written by the first release. It must stay as it is, and stay readable.
#[test]
fn what_format_1_stored_still_opens() {
    let sandbox = Sandbox::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");
    let findings = sandbox.run(&["replay", stored, "--json"]).expect(1).findings();
    assert!(
        findings.len() >= 3 && findings.iter().all(|finding| finding["result"] == "reproduces"),
        "{findings:?}"
    );
    sandbox.run(&["report", stored, "--out", "report"]).expect(1);
}

#[test]
fn a_findings_folder_is_written_again_from_its_json() {
    let sandbox = Sandbox::new();
    let subject = "--subject=builtin --fault subzero-nested-or";
    let run = sandbox.run(&["run", "--seed=1", "--max-findings=1", "--jobs=1", "--json", subject]);
    let folder = sandbox.path(run.expect(1).findings()[0]["dir"].as_str().unwrap());
    let contents = || -> std::collections::BTreeMap<_, _> {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
    };
    let whole = contents();
    assert_eq!(whole.len(), 9);
    for path in whole.keys().filter(|path| !path.ends_with("finding.json")) {
        std::fs::remove_file(path).unwrap();
    }
    sandbox.run(&["restore", folder.to_str().unwrap()]).expect(0);
    assert_eq!(contents(), whole);
}
