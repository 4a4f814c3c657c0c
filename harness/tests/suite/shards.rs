//! Shards that are stopped, resumed and merged.

use std::process::Stdio;
use std::time::Duration;

use foldcheck::Results;
use rustix::process::{Pid, Signal, kill_process};

use crate::common::Sandbox;

const CAMPAIGN: [&str; 5] = [
    "run",
    "--seed=1",
    "--count=3000",
    "--reduce-all",
    "--subject=builtin --passes=bool-fold --fault bool-olt-uses-lt --fault bool-sgt-unswapped",
];

fn campaign<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&CAMPAIGN, more].concat()
}

/// The programs, the executions, and each bug with its hits.
fn outcome(sandbox: &Sandbox, folder: &str) -> (u64, u64, Vec<(String, u64)>) {
    let mut results = Results::read(&[sandbox.path(folder)]);
    results.merge();
    let bugs =
        results.findings.iter().map(|stored| (stored.finding.id.clone(), stored.finding.hits));
    let mut bugs: Vec<_> = bugs.collect();
    bugs.sort();
    let summaries = || results.runs.iter().map(|run| &run.summary);
    (summaries().map(|run| run.programs).sum(), summaries().map(|run| run.executions).sum(), bugs)
}

/// Starts a shard, and signals it once its record shows progress.
fn stop_midway(sandbox: &Sandbox, args: &[&str], folder: &str, signal: Signal) {
    let attempted =
        || Results::read(&[sandbox.path(folder)]).runs.pop().map_or(0, |run| run.summary.attempted);
    let before = attempted();
    let mut shard = sandbox.command(args).stdout(Stdio::null()).spawn().expect("a process");
    while attempted() == before {
        assert!(shard.try_wait().expect("a child").is_none(), "the shard ended too soon");
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&shard), signal).expect("a child");
    shard.wait().expect("a child");
}

#[test]
fn stopped_shards_resume_and_merge_to_the_results_of_one_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&campaign(&["--out=whole"])).expect(1);
    sandbox.run(&campaign(&["--shard=0/2", "--out=parts/0"])).expect(1);
    let second = campaign(&["--shard=1/2", "--out=parts/1", "--jobs=2"]);
    for _ in 0..2 {
        stop_midway(&sandbox, &second, "parts/1", Signal::TERM);
    }
    let report = sandbox.run(&["report", "parts", "--out=report"]).expect(1);
    assert!(report.stderr.contains("1 shard left no complete run"), "{report:?}");
    assert!(sandbox.run(&second).expect(1).stderr.contains("resuming after"));

    let whole = outcome(&sandbox, "whole");
    assert!(whole.0 > 2900 && whole.2.len() >= 2, "{whole:?}");
    assert_eq!(outcome(&sandbox, "parts"), whole);
}

#[test]
fn a_killed_shard_resumes_but_not_under_another_command() {
    let sandbox = Sandbox::new();
    let shard = campaign(&["--shard=0/3", "--out=out", "--json"]);
    stop_midway(&sandbox, &shard, "out", Signal::KILL);
    let other = sandbox.run(&[&shard[..], &["--without=floats,wide-integers"]].concat()).expect(0);
    assert!(!other.stderr.contains("resuming"), "{other:?}");
    let resumed = sandbox.run(&shard).expect(1);
    assert!(resumed.stderr.contains("resuming") && resumed.json()["attempted"] == 1000);
    assert!(!sandbox.run(&shard).expect(1).stderr.contains("resuming"), "it had come to its end");
}

#[test]
fn a_report_fails_for_a_missing_shard_only_if_it_expects_it() {
    let sandbox = Sandbox::new();
    let shard = |shard| sandbox.run(&["run", "--seed=1", "--count=20", "--shard", shard]).expect(0);
    let report =
        |more: &[&str]| sandbox.run(&[&["report", "results", "--out=report"], more].concat());
    shard("0/2");
    shard("0/2");
    report(&[]).expect(0);
    report(&["--shards=2"]).assert_refused("1 shard left no complete run");
    assert!(sandbox.read("report/summary.md").contains("1 shard left no complete run"));
    assert!(sandbox.read("report/junit.xml").contains("<error"));
    shard("1/2");
    report(&["--shards=2"]).expect(0);
    assert!(sandbox.read("report/summary.md").contains("| 2 | 20 |"), "shard 0 counts once");
    report(&["--shards=4"]).assert_refused("2 shards");
}

#[test]
fn a_shard_that_is_running_is_neither_resumed_nor_taken_for_its_last_run() {
    let sandbox = Sandbox::new();
    let shard = |time| ["run", "--seed=1", "--shard=0/1", "--jobs=1", "--out=out", "--time", time];
    sandbox.run(&shard("1ms")).expect(0);
    let mut running = sandbox.command(&shard("10m")).stdout(Stdio::null()).spawn().unwrap();
    while Results::read(&[sandbox.path("out")]).runs.len() < 2 {
        std::thread::sleep(Duration::from_millis(5));
    }
    let second = sandbox.run(&shard("1ms"));
    running.kill().and_then(|()| running.wait()).unwrap();
    second.assert_refused("another process");
    sandbox.run(&["report", "out", "--out=report", "--shards=1"]).expect(2);
}

#[test]
fn a_hit_that_was_reduced_meanwhile_still_fails_the_resumed_shard() {
    let sandbox = Sandbox::new();
    let subject = "--subject=builtin --fault abi-unaligned-sp";
    let shard = |time| {
        [
            "run",
            "--seed=1",
            "--shard=0/1",
            "--jobs=1",
            "--batch=16",
            "--out=out",
            "--no-reduce",
            subject,
            "--time",
            time,
        ]
    };
    stop_midway(&sandbox, &shard("10m"), "out", Signal::TERM);
    sandbox.run(&["reduce", "out"]).expect(1);
    assert!(sandbox.run(&shard("1ms")).expect(1).stderr.contains("resuming"));
}

#[test]
fn a_known_finding_does_not_excuse_a_shard_that_compared_nothing() {
    let sandbox = Sandbox::new();
    let args = [
        "run",
        "--seed=1",
        "--count=20",
        "--shard=0/1",
        "--reduce-all",
        "--subject=builtin --fault abi-unaligned-sp",
    ];
    sandbox.run(&[&args[..], &["--out=known"]].concat()).expect(1);
    sandbox.run(&[&args[..], &["--out=out", "--known=known"]].concat()).expect(0);
    let report = ["report", "out", "--out=report"];
    sandbox.run(&report).expect(0);
    let mut record = Results::read(&[sandbox.path("out")]).runs.remove(0);
    record.summary.programs = 0;
    sandbox.write(&format!("out/runs/{}.json", record.id), serde_json::json!(record).to_string());
    sandbox.run(&report).assert_refused("compared nothing");
}

#[test]
fn a_finished_shard_is_kept_only_while_its_compiler_is_the_same() {
    let sandbox = Sandbox::new();
    let compile =
        format!("'{}' compile \"$1\" --emit obj -o \"$2\"", env!("CARGO_BIN_EXE_foldcheck"));
    let subject = sandbox.compiler("cc", &compile);
    let shard = [
        "run",
        "--seed=1",
        "--count=20",
        "--shard=0/1",
        "--keep-finished",
        "--json",
        "--subject",
        &subject,
    ];
    let first = sandbox.run(&shard).expect(0).json();
    let again = sandbox.run(&shard).expect(0);
    assert!(again.stderr.contains("resuming"), "{again:?}");
    assert_eq!(again.json()["executions"], first["executions"]);
    sandbox.compiler("cc", &format!("{compile} --subject 'builtin --no-fold'"));
    assert!(!sandbox.run(&shard).expect(0).stderr.contains("resuming"));
}

#[test]
fn ctrl_c_that_a_script_passes_on_still_ends_the_shard_in_good_order() {
    let sandbox = Sandbox::new();
    let args = ["run", "--seed=1", "--shard=0/1", "--jobs=1", "--time=10m", "--out=out"];
    let mut shard = sandbox.command(&args).stdout(Stdio::null()).spawn().unwrap();
    let record = || Results::read(&[sandbox.path("out")]).runs.pop();
    // A shard that is stopped before it has compared anything rightly fails.
    while record().is_none_or(|run| run.summary.programs == 0) {
        std::thread::sleep(Duration::from_millis(5));
    }
    for signal in [Signal::INT, Signal::TERM] {
        kill_process(Pid::from_child(&shard), signal).unwrap();
    }
    assert_eq!(shard.wait().unwrap().code(), Some(0));
    assert!(record().is_some_and(|run| run.finished && run.summary.interrupted));
}
