//! `run` and `gen` with the built-in compiler.

use serde_json::Value;

use crate::common::Sandbox;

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
    sandbox.write(
        "all.ll",
        sandbox.run(&["gen", "--seed=3", "--count=30", "--without=extensions"]).expect(0).stdout,
    );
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
        (&["--jobs", "18446744073709551615"], "at most 4096 jobs"),
        (&["--without", "flots"], "floats"),
        (&["--target", "aarch64-linux-gnu"], "`foldcheck targets` lists"),
        (&["--target", "thumbv6m-none-eabi"], "compiles only for"),
        (&["--subject", "builtin --fault nope"], "subzero-nested-or"),
        (&["--subject", "builtin --no-fold --fault subzero-nested-or"], "switched off"),
        (&["--out", "a-file/results"], "a-file/results"),
    ] {
        sandbox.run(&[&["run"], args].concat()).assert_refused(message);
    }
}

#[test]
fn small_expressions_are_all_right_and_show_a_fault_that_needs_three_operations() {
    let sandbox = Sandbox::new();
    let faulty = [
        "--subject",
        "builtin --passes=bool-fold --fault subzero-nested-or",
        "--max-findings=1",
        "--json",
    ];
    let summary = sandbox.run(&[&["run", "--exhaustive=2"], &faulty[..]].concat()).expect(0).json();
    assert_eq!(summary["programs"], 33 * 81);
    sandbox.run(&[&["run", "--exhaustive=3"], &faulty[..]].concat()).expect(1);
    sandbox.run(&["run", "--exhaustive=9"]).assert_refused("at most 8");
}

#[test]
fn a_corpus_is_mutated_into_what_its_own_functions_miss() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "near.ll",
        "define i32 @f(float %x, float %y, i1 %p) {
           %c = fcmp olt float %x, %y  %both = and i1 %c, %p  br i1 %both, label %yes, label %no
         yes: ret i32 1
         no: ret i32 0 }",
    );
    sandbox.write("invalid.ll", "define broken");
    let faulty = "--subject=builtin --fault subzero-fcmp-invert";
    sandbox.run(&["check", "near.ll", faulty]).expect(0);
    let run = sandbox.run(&["run", "--seed=1", "--count=500", "--corpus=.", faulty]).expect(1);
    assert!(run.stderr.contains("invalid.ll") && run.stdout.contains("mutant"), "{run:?}");
    sandbox.run(&["run", "--corpus=near.ll", "--without=floats"]).assert_refused("no function");
    sandbox.run(&["run", "--corpus=absent"]).assert_refused("absent");
}

#[test]
fn the_reach_table_counts_what_ran() {
    let reach = &counts(&Sandbox::new(), &["--count=200", "--reach"])["reach"];
    assert!(
        reach["both_ways"].as_u64() > Some(500)
            && reach["both_ways"].as_u64() < reach["conditions"].as_u64()
    );
    assert!(
        reach["opcodes"]["cmp"].as_u64() > Some(0)
            && reach["condition_codes"]["vs"].as_u64() > Some(0),
        "{reach}"
    );
}

#[test]
fn score_finds_every_fault_and_says_when_it_misses_one() {
    let sandbox = Sandbox::new();
    // The quickest of the first three seeds. After a change to the generator, `score` shows which.
    let quick = ["score", "--seed=2", "--seeds=1", "--count=10000", "--json"];
    let scores = sandbox.run(&quick).expect(0).json();
    assert!(scores["total"] == 35 && scores["found"] == 35, "{scores}");
    sandbox.run(&["score", "--fault=subzero-dirty-bool"]).expect(0);
    assert!(
        sandbox
            .run(&["score", "--fault=subzero-nested-or", "--count=1"])
            .expect(1)
            .stdout
            .contains("missed")
    );
}
