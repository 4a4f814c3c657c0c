//! `--vary-flags`, and the builds that a campaign spares itself.

use std::os::unix::fs::PermissionsExt;

use crate::common::{Sandbox, binary, newest_llvm};

const XOR_AS_OR: &str =
    r#"for word; do case $word in *.ll) sed -i 's/= xor i32/= or i32/' "$word" ;; esac; done"#;

/// An llc that first runs a command if its arguments match a pattern of the shell.
fn llc_with(sandbox: &Sandbox, pattern: &str, command: &str) -> &'static str {
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in {pattern}) {command} ;; esac\nexec llc-{} \"$@\"\n",
        newest_llvm()
    );
    sandbox.write("llc", script);
    std::fs::set_permissions(sandbox.path("llc"), PermissionsExt::from_mode(0o755))
        .expect("a file");
    "--subject=./llc -O2"
}

#[test]
fn a_crash_under_an_option_is_a_hit_and_a_refusal_is_counted() {
    let run = |pattern, command| {
        let sandbox = Sandbox::new();
        let args = [
            "run",
            "--seed=1",
            "--count=12",
            "--batch=2",
            "--features=memory",
            "--json",
            "--no-reduce",
        ];
        sandbox.run(&[&args[..], &["--vary-flags", llc_with(&sandbox, pattern, command)]].concat())
    };
    assert_eq!(run("*-O[13]*", "kill -SEGV $$").expect(1).findings()[0]["kind"], "compiler-crash");
    assert!(run("*-O[13]*", "exit 1").json()["refused_draws"].as_u64() > Some(0));
}

#[test]
fn a_finding_keeps_only_the_options_that_it_needs() {
    let args = [
        "run",
        "--seed=1",
        "--count=600",
        "--batch=10",
        "--jobs=1",
        "--features=memory",
        "--json",
        "--max-findings=1",
    ];
    for (pattern, needed) in
        [("*-O3*-frame-pointer=all*", " -O3 -frame-pointer=all"), ("*-O2*", "")]
    {
        let sandbox = Sandbox::new();
        let subject = llc_with(&sandbox, pattern, XOR_AS_OR);
        let run = sandbox.run(&[&args[..], &[subject, "--vary-flags"]].concat()).expect(1);
        let finding = &run.findings()[0];
        assert_eq!(finding["subject"], format!("./llc -O2{needed}"));
        let drawn = sandbox.stored(finding)["drawn_flags"].as_array().map_or(0, Vec::len);
        assert_eq!(drawn, needed.matches(' ').count());
        assert_eq!(run.json()["programs_by_subject"].as_object().unwrap().len(), 1);
        // The user has given the SPEC that it starts with, so it needs no --trust.
        let folder = finding["dir"].as_str().unwrap();
        sandbox.run(&["replay", folder]).expect(1);
        sandbox.run(&["replay", folder, subject]).expect(1);
    }
}

#[test]
fn real_compilers_take_the_options_and_stay_right_on_plain_programs() {
    let release = newest_llvm();
    for subject in [
        format!("llc-{release}"),
        format!("clang-{release} -O2"),
        "arm-none-eabi-gcc -O2".to_owned(),
    ] {
        let args = [
            "run",
            "--seed=1",
            "--count=100",
            "--batch=5",
            "--features=memory,calls",
            "--json",
            "--vary-flags",
        ];
        let more = [
            "--target=thumbv7m-none-eabi",
            "--only-new",
            "--known=upstream",
            "--subject",
            &subject,
        ];
        let summary = Sandbox::new().run(&[&args[..], &more].concat()).expect(0).json();
        assert!(summary["drawn_flags"].as_object().unwrap().len() > 12, "{summary}");
        assert!(summary["programs"].as_u64() > Some(95), "{summary}");
    }
    Sandbox::new()
        .run(&["run", "--vary-flags"])
        .assert_refused("no options that --vary-flags knows");
}

#[test]
fn with_only_new_the_baseline_builds_only_hits() {
    let sandbox = Sandbox::new();
    let baseline = sandbox.before_llc("old", r#"grep -c '^define' "$1" >>functions"#);
    let subject = sandbox.before_llc("new", "sed -i 's/= xor i32/= or i32/' \"$1\"");
    let functions = ["add", "sub", "xor", "mul", "and"].map(|op| binary(op, op)).concat();
    let run = sandbox.check(
        &functions,
        &subject,
        &["--baseline", &baseline, "--only-new", "--no-reduce"],
    );
    assert_eq!(run.expect(1).findings().len(), 1);
    assert!(sandbox.read("functions").lines().all(|count| count == "1"));
}

#[test]
fn only_code_that_equals_the_other_builds_is_spared() {
    let sandbox = Sandbox::new();
    let subject = sandbox.before_llc("new", "");
    let baseline = sandbox.before_llc("old", "sed -i 's/= xor i32/= or i32/' \"$1\"");
    let functions = ["add", "xor"].map(|op| binary(op, op)).concat();
    let run = sandbox.check(
        &functions,
        &subject,
        &["--baseline", &baseline, "--no-reduce", "--input=3,5"],
    );
    let summary = run.expect(1).json();
    assert_eq!([&summary["executions"], &summary["spared_executions"]], [4, 1]);
}
