//! `run` and `gen` with the built-in compiler.

mod common;

use common::Sandbox;
use serde_json::Value;

fn counts(sandbox: &Sandbox, args: &[&str]) -> Value {
    let mut summary =
        sandbox.run(&[&["run", "--seed", "1", "--json"], args].concat()).expect(0).json();
    summary["seconds"].take();
    summary
}

#[test]
fn the_sound_compiler_is_clean_and_the_counts_depend_on_neither_jobs_nor_shards() {
    let sandbox = Sandbox::new();
    let whole = counts(&sandbox, &["--count", "2001", "--jobs", "1"]);
    assert!(whole["programs"].as_u64() > Some(1980), "{whole}");
    assert_eq!(whole, counts(&sandbox, &["--count", "2001", "--jobs", "2"]));
    let shards =
        ["0/2", "1/2"].map(|shard| counts(&sandbox, &["--count", "2001", "--shard", shard]));
    for key in ["programs", "executions", "instructions"] {
        assert_eq!(
            shards.iter().map(|shard| shard[key].as_u64()).sum::<Option<u64>>(),
            whole[key].as_u64()
        );
    }
}

#[test]
fn each_subzero_fault_is_found_and_saved() {
    for fault in ["fcmp-invert", "nested-or", "nested-and", "dirty-bool"] {
        let sandbox = Sandbox::new();
        let subject = format!("builtin --passes=bool-fold --fault subzero-{fault}");
        let run = sandbox.run(&[
            "run",
            "--seed",
            "1",
            "--count",
            "20000",
            "--max-findings",
            "1",
            "--subject",
            &subject,
            "--json",
        ]);
        let findings = run.expect(1).findings();
        assert_eq!(findings.len(), 1);
        let repro = format!("{}/repro.ll", findings[0]["dir"].as_str().unwrap());
        sandbox.run(&["check", &repro, "--subject", &subject, "--no-reduce"]).expect(1);
        sandbox.run(&["check", &repro]).expect(0);
    }
}

#[test]
fn a_drawn_seed_is_printed() {
    let run = Sandbox::new().run(&["run", "--count", "20", "--json"]).expect(0);
    assert!(run.stderr.contains(&format!("seed {}", run.json()["seed"])));
}

#[test]
fn what_gen_prints_can_be_checked_and_compiled() {
    let sandbox = Sandbox::new();
    sandbox.write("all.ll", sandbox.run(&["gen", "--seed", "3", "--count", "30"]).expect(0).stdout);
    assert!(
        sandbox.run(&["check", "all.ll", "--json"]).expect(0).json()["programs"].as_u64()
            >= Some(29)
    );
    assert!(
        sandbox.run(&["compile", "all.ll", "--emit", "asm"]).expect(0).stdout.contains("f_29:")
    );
    assert!(
        sandbox.run(&["compile", "all.ll", "--emit", "ir"]).expect(0).stdout.contains("@f_29(")
    );
    sandbox.run(&["compile", "all.ll", "--emit", "obj", "-o", "all.o"]).expect(0);
    assert!(std::fs::read(sandbox.path("all.o")).unwrap().starts_with(b"\x7fELF"));
}

#[test]
fn wrong_usage_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("a-file", "");
    for (args, message) in [
        (&["--count", "0"][..], "nothing could be compared"),
        (&["--shard", "2/2"], "from 0 to N-1"),
        (&["--without", "flots"], "floats"),
        (&["--target", "aarch64-linux-gnu"], "thumbv6m-none-eabi"),
        (&["--target", "thumbv6m-none-eabi"], "compiles only for"),
        (&["--subject", "builtin --fault nope"], "subzero-nested-or"),
        (&["--subject", "builtin --no-fold --fault subzero-nested-or"], "switched off"),
        (&["--out", "a-file/results"], "a-file/results"),
    ] {
        sandbox.run(&[&["run"], args].concat()).assert_refused(message);
    }
}
