//! Runs that compare too little, and results that are not whole. `report` agrees with the run.

use crate::common::{Sandbox, binary};

const UNSUPPORTED: &str =
    "define void @wanted() {\n  call void asm sideeffect \"svc 0\", \"\"()\n  ret void\n}\n";
const PLANTED: [&str; 6] = [
    "run",
    "--seed=1",
    "--count=400",
    "--out=out",
    "--json",
    "--subject=builtin --passes=bool-fold --fault subzero-dirty-bool",
];

#[track_caller]
fn assert_report_is_refused(sandbox: &Sandbox, folder: &str, message: &str) {
    sandbox.run(&["report", folder, "--out=page"]).assert_refused(message);
    let junit = sandbox.read("page/junit.xml");
    assert!(junit.contains("<error") && junit.contains(message), "{junit}");
}

fn hits(sandbox: &Sandbox) -> u64 {
    let results = foldcheck::Results::read(&[sandbox.path("out")]);
    assert!(results.errors.is_empty(), "{:?}", results.errors);
    results.findings.iter().map(|stored| stored.finding.hits).sum()
}

#[test]
fn a_run_that_compares_under_half_fails() {
    let sandbox = Sandbox::new();
    let ir = UNSUPPORTED.to_owned() + &binary("other", "add");
    sandbox.check(&ir, "builtin", &["--out=half"]).expect(0);
    sandbox.run(&["report", "half", "--out=page"]).expect(0);
    sandbox
        .check(&ir, "builtin", &["--out=more", "--min-compared=51"])
        .assert_refused("only 1 of 2");
    assert_report_is_refused(&sandbox, "more", "only 1 of 2");
    sandbox.check(&ir, "builtin", &["--min-compared=0.9"]).assert_refused("percentage");
}

#[test]
fn over_a_twentieth_skipped_for_the_objects_fails() {
    let sandbox = Sandbox::new();
    let script =
        r#"sed -i 's/^ *%r = mul.*/&\n  call void @absent()/; $a declare void @absent()' "$1""#;
    let subject = sandbox.before_llc("cc", script);
    let with_others = |count| {
        binary("odd", "mul")
            + &(0..count).map(|index| binary(&format!("fn{index}"), "add")).collect::<String>()
    };
    sandbox.check(&with_others(19), &subject, &["--out=few"]).expect(0);
    sandbox.check(&with_others(18), &subject, &["--out=many"]).assert_refused("1 of 19");
    assert_report_is_refused(&sandbox, "many", "1 of 19");
}

#[test]
fn a_function_that_is_named_and_skipped_fails() {
    let sandbox = Sandbox::new();
    let ir = UNSUPPORTED.to_owned() + &binary("other", "add");
    sandbox
        .check(&ir, "builtin", &["--function=wanted", "--function=other"])
        .assert_refused("@wanted");
    assert_report_is_refused(&sandbox, "results", "@wanted");
}

#[test]
fn a_report_misses_no_finding_and_no_hit_but_follows_those_that_were_reduced() {
    for mode in ["--reduce-all", "--no-reduce"] {
        let sandbox = Sandbox::new();
        let run = sandbox.run(&[&PLANTED[..], &[mode]].concat()).expect(1);
        let folder = sandbox.path(run.findings()[0]["dir"].as_str().unwrap());
        std::fs::rename(&folder, sandbox.path("aside")).unwrap();
        assert_report_is_refused(&sandbox, "out", "is missing");
        std::fs::rename(sandbox.path("aside"), &folder).unwrap();
        sandbox.run(&["reduce", "out"]).expect(1);
        sandbox.run(&["report", "out", "--out=page"]).expect(1);
    }
}

#[test]
fn a_finished_shard_that_is_run_again_counts_its_hits_once() {
    for mode in ["--reduce-all", "--no-reduce"] {
        let (sandbox, shard) = (Sandbox::new(), [&PLANTED[..], &["--shard=0/1", mode]].concat());
        sandbox.run(&shard).expect(1);
        let once = hits(&sandbox);
        sandbox.run(&shard).expect(1);
        assert_eq!(hits(&sandbox), once);
        sandbox.run(&["reduce", "out"]).expect(1);
        sandbox.run(&shard).expect(1);
        assert!(once > 1 && hits(&sandbox) == once);
    }
}

#[test]
fn a_truncated_finding_is_set_aside_by_a_later_run() {
    for mode in ["--reduce-all", "--no-reduce"] {
        let (sandbox, args) = (Sandbox::new(), [&PLANTED[..], &[mode]].concat());
        let folder = sandbox.run(&args).expect(1).findings()[0]["dir"].as_str().unwrap().to_owned();
        sandbox.write(&format!("{folder}/finding.json"), "{ \"format\": 1, \"i");
        sandbox.run(&args).expect(1);
        assert!(hits(&sandbox) > 0);
        assert!(sandbox.read(format!("{folder}/finding.damaged")).ends_with("\"i"));
    }
}

#[test]
fn a_shard_starts_afresh_when_a_shared_library_of_its_compiler_is_rebuilt() {
    let sandbox = Sandbox::new();
    let cc = |args: &[&str]| {
        crate::common::finish(
            std::process::Command::new("cc").args(args).current_dir(sandbox.path("")),
        )
        .expect(0)
    };
    let library = |level: &str| {
        sandbox.write("level.c", format!("char level[] = \"{level}\";"));
        cc(&["-shared", "-fPIC", "level.c", "-o", "liblevel.so"])
    };
    library("-O1");
    let main = r#"#include <unistd.h>
        extern char level[];
        int main(int c, char **v) { return execlp("llc-14", "llc-14", level, "-filetype=obj", v[1], "-o", v[2], (char *)0); }"#;
    sandbox.write("main.c", main);
    cc(&["main.c", "-L.", "-llevel", "-Wl,-rpath,$ORIGIN", "-o", "mycc"]);
    let shard = [
        "run",
        "--seed=1",
        "--count=3",
        "--features=branches",
        "--shard=0/1",
        "--keep-finished",
        "--subject=./mycc {in} {out}",
    ];
    let resumes = || sandbox.run(&shard).expect(0).stderr.contains("resuming");
    assert_eq!([resumes(), resumes()], [false, true]);
    library("-O0");
    assert!(!resumes());
}

#[test]
fn a_run_that_ends_with_an_error_fails_its_report() {
    let sandbox = Sandbox::new();
    let full = r#"grep -q xor "$1" && { echo 'No space left on device'; exit 1; }"#;
    let ir = binary("a", "add") + &binary("b", "xor");
    sandbox
        .check(&ir, &sandbox.before_llc("cc", full), &["--batch=1", "--jobs=1"])
        .assert_refused("storage");
    assert_report_is_refused(&sandbox, "results", "storage");
}
