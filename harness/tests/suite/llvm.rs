//! Real LLVM: release 14 and the newest one installed. `make test-llvm` adds the others.

use std::process::Command;

use foldcheck::Target;

use crate::common::real_bugs::RealBug;
use crate::common::{Sandbox, finish, newest_llvm};

/// Steps around the two known bugs that flood a campaign.
const WITHOUT: [&str; 2] = ["--without", "float-vectors,signalling-nans"];

fn assert_real_bugs_are_judged_as_their_headers_say(release: u32) {
    for bug in RealBug::all() {
        let sandbox = Sandbox::new();
        let run = bug.check(&sandbox, release, &["--no-reduce"]);
        if bug.releases("wrong on").contains(&release) {
            assert_eq!(run.expect(1).findings()[0]["kind"], "wrong-value");
            let finding = &bug
                .check(&sandbox, release, &["--no-reduce", "--input", bug.header("input")])
                .expect(1)
                .findings()[0];
            let symptom = &sandbox.stored(finding)["original"]["symptom"];
            assert_eq!(
                [&symptom["expected"], &symptom["actual"]],
                [bug.header("right value"), bug.header("wrong value")]
            );
        } else if bug.releases("right on").contains(&release) {
            run.expect(0);
        } else {
            assert_eq!(run.json()["programs"], 1, "{run:?}");
        }
    }
}

#[test]
fn real_bugs_on_14_and_the_newest_release() {
    [14, newest_llvm()].into_iter().for_each(assert_real_bugs_are_judged_as_their_headers_say);
}

#[test]
#[ignore = "needs all six releases: make test-llvm"]
fn real_bugs_and_generated_programs_on_every_release() {
    for release in [13, 14, 15, 16, 19, 22] {
        assert_real_bugs_are_judged_as_their_headers_say(release);
        assert_reads_every_program(release);
    }
}

/// The release may miscompile or crash, but must not find the IR invalid.
fn assert_reads_every_program(release: u32) {
    let sandbox = Sandbox::new();
    let verifier = sandbox.compiler(
        "verify",
        &format!(r#"opt-{release} -passes=verify -disable-output "$1" && cp "$1" "$2""#),
    );
    sandbox
        .write("all.ll", sandbox.run(&["gen", "--seed", "1", "--count", "1000"]).expect(0).stdout);
    let subject = format!("opt-{release} -passes=verify | {verifier}");
    assert!(
        sandbox
            .run(&["compile", "all.ll", "--subject", &subject, "--emit", "ir"])
            .expect(0)
            .stdout
            .contains("@f_999(")
    );
}

#[test]
fn llvm_14_and_the_newest_read_every_generated_program() {
    [14, newest_llvm()].into_iter().for_each(assert_reads_every_program);
}

/// A real compiler may have real bugs, but a fault in foldcheck's loader, ABI or helpers floods.
fn assert_nearly_clean(subject: &str, target: Target, count: u64) {
    let tolerated = if subject.contains("-14 ") { 12 } else { 2 };
    let (target, count_text) = (target.to_string(), count.to_string());
    let args = [
        "run",
        "--seed",
        "1",
        "--count",
        &count_text,
        "--subject",
        subject,
        "--target",
        &target,
        "--json",
        "--no-reduce",
    ];
    let run = Sandbox::new().run(&[&args[..], &WITHOUT].concat());
    assert!(
        run.findings().len() <= tolerated
            && run.json()["programs"].as_u64() >= Some(count * 98 / 100),
        "{subject} {target}: {run:?}"
    );
}

#[test]
fn every_target_and_kind_of_subject_agrees_with_the_interpreter() {
    let newest = newest_llvm();
    for &target in Target::COMMON {
        assert_nearly_clean(&format!("llc-{newest} -O2"), target, 120);
        assert_nearly_clean(&format!("clang-{newest} -Os"), target, 40);
    }
    assert_nearly_clean(
        &format!("opt-{newest} -passes=instcombine | llc-{newest} -O1"),
        Target::default(),
        200,
    );
    assert_nearly_clean("opt-14 -passes='default<O2>' | llc-14 -O2", Target::default(), 200);
}

#[test]
fn several_subjects_share_one_baseline() {
    let sandbox = Sandbox::new();
    let baseline = sandbox
        .compiler("baseline", r#"echo >> calls; exec llc-14 -O0 -filetype=obj "$1" -o "$2""#);
    let bug = RealBug::named("typepromo-const-lhs");
    let builds = [
        "--subject",
        "llc-14 -O2",
        "--subject",
        "builtin",
        "--subject",
        "llc-14 -O0",
        "--baseline",
        &baseline,
    ];
    let findings = sandbox
        .run(&[&["check", bug.file(), "--json", "--no-reduce"], &builds[..]].concat())
        .expect(1)
        .findings();
    assert_eq!(
        findings.iter().map(|finding| &finding["subject"]).collect::<Vec<_>>(),
        ["llc-14 -O2"]
    );
    // Twice to try it out, once for the batch, and once to confirm the hit.
    assert_eq!(sandbox.read("calls").lines().count(), 4);
}

#[test]
fn what_clang_writes_for_ordinary_c_is_compared() {
    let (sandbox, newest) = (Sandbox::new(), newest_llvm());
    for (triple, level) in [("armv7a-linux-gnueabihf", "-O1"), ("x86_64-linux-gnu", "-O0")] {
        let mut clang = Command::new(format!("clang-{newest}"));
        clang.args([
            level,
            "-S",
            "-emit-llvm",
            "-g",
            "-target",
            triple,
            "tests/front-ends/ordinary.c",
            "-o",
        ]);
        finish(clang.arg(sandbox.path("c.ll"))).expect(0);
        let defined = sandbox.read("c.ll").matches("\ndefine ").count() as u64;
        let summary = sandbox
            .run(&["check", "c.ll", "--subject", &format!("llc-{newest} -O2"), "--json"])
            .expect(0)
            .json();
        assert!(
            defined >= 30 && summary["programs"].as_u64() >= Some(defined * 9 / 10),
            "{summary}"
        );
    }
}

#[test]
fn what_rustc_writes_is_compared() {
    let sandbox = Sandbox::new();
    let mut rustc = Command::new("rustc");
    rustc.args([
        "-O",
        "-g",
        "--crate-type=lib",
        "--emit=llvm-ir",
        "tests/front-ends/ordinary.rs",
        "-o",
    ]);
    finish(rustc.arg(sandbox.path("rust.ll"))).expect(0);
    let summary = sandbox
        .run(&["check", "rust.ll", "--subject", "builtin", "--subject", "llc-14 -O2", "--json"])
        .expect(0)
        .json();
    assert_eq!(summary["programs"], 5, "{summary}");
}

#[test]
fn attributes_that_steer_code_generation_reach_the_compiler_and_the_others_do_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "f.ll",
        r#"target triple = "x86_64-pc-linux-gnu"
           declare i32 @abs(i32) readnone
           define internal i32 @g(i32 noundef %x) #0 {  %r = call i32 @abs(i32 %x)  ret i32 %r  }
           attributes #0 = { minsize optsize "target-cpu"="x86-64" }"#,
    );
    let spy = sandbox.compiler("spy", r#"cp "$1" seen.ll; exec llc-14 -filetype=obj "$1" -o "$2""#);
    sandbox.run(&["check", "f.ll", "--subject", &spy]).expect(0);
    let seen = sandbox.read("seen.ll");
    assert!(seen.contains("minsize optsize") && seen.contains("target datalayout"), "{seen}");
    assert!(seen.contains("i32 noundef"), "{seen}");
    assert!(
        ["@abs", "readnone", "x86", "internal"].iter().all(|word| !seen.contains(word)),
        "{seen}"
    );
}

#[test]
fn a_broken_set_up_gives_one_message() {
    let sandbox = Sandbox::new();
    for (subject, message) in [
        ("llc-99 -O2", "cannot be run"),
        ("./absent {in} {out}", "cannot be run"),
        ("gcc -O2", "a GCC for 32-bit ARM"),
        ("cc -O2", "{in} and {out}"),
        ("opt-14 -O2", "code generator"),
        ("llc-14 -O2 --no-such-flag", "no-such-flag"),
        ("llc-14 -mcpu=cortex-typo", "cortex-typo"),
        ("llc-14 -mattr=+typo", "+typo"),
        ("llc-14 -enable-unsafe-fp-math", "floating-point"),
        ("llc-14 -enable-unsafe-fp-math=true", "floating-point"),
        ("llc-14 -fp-contract fast", "floating-point"),
        ("llc-14 -mtriple=thumbv7m-none-eabi", "--target"),
        ("llc-14 -march=no-arm-here", "no-arm-here"),
        ("llc-14 -mtriple=x86_64 -filetype=obj {in} -o {out}", "unusable object"),
        (
            "llc-14 -mtriple=armv7a-none-eabi -float-abi=soft -filetype=obj {in} -o {out}",
            "soft-float",
        ),
        ("llc-14 {in} -o {out}", "unusable object"),
    ] {
        sandbox.run(&["run", "--count", "10", "--subject", subject]).assert_refused(message);
    }
    assert!(!sandbox.path("results").exists());
}
