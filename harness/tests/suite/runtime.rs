//! `--runtime`: a compiler that brings its own helpers.

use std::process::Command;

use crate::common::{Run, Sandbox, finish};

const TARGET: &str = "--target=armv5te-none-eabi";

fn tool(sandbox: &Sandbox, words: &[&str]) -> Run {
    finish(Command::new(words[0]).args(&words[1..]).current_dir(sandbox.path("")))
}

/// Makes `NAME.o` and `NAME.a`, which define one function.
fn library(sandbox: &Sandbox, name: &str, symbol: &str, body: &str) {
    let [source, object, archive] = ["s", "o", "a"].map(|ending| format!("{name}.{ending}"));
    sandbox
        .write(&source, format!(".global {symbol}; .type {symbol}, %function; {symbol}: {body}"));
    let triple = "-triple=armv5te-none-eabi";
    tool(sandbox, &["llvm-mc-14", triple, "-filetype=obj", &source, "-o", &object]).expect(0);
    tool(sandbox, &["llvm-ar-14", "rc", &archive, &object]).expect(0);
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", "define i32 @f(i32 %x, i32 %y) {  %r = udiv i32 %x, %y  ret i32 %r  }");
    library(&sandbox, "right", "__aeabi_uidiv", "b __udivsi3");
    library(&sandbox, "wrong one", "__aeabi_uidiv", "mov r0, #0; bx lr");
    sandbox
}

#[test]
fn a_helper_that_only_the_runtime_has_is_called() {
    let sandbox = sandbox();
    library(&sandbox, "own", "own_divide", "b __udivsi3");
    let subject = sandbox.compiler(
        "cc",
        r#"llc-14 "$1" -o - | sed s/__aeabi_uidiv/own_divide/ |
           llvm-mc-14 -triple=armv5te-none-eabi -filetype=obj -o "$2""#,
    );
    let check = ["check", "f.ll", TARGET, "--subject", &subject];
    assert!(sandbox.run(&check).expect(2).stdout.contains("own_divide"));
    sandbox.run(&[&check[..], &["--runtime=right.a", "--runtime=own.o"]].concat()).expect(0);
}

#[test]
fn a_finding_names_its_runtime_for_replay_reduce_restore_and_its_script() {
    let sandbox = sandbox();
    let subject = sandbox.compiler("cc", r#"llc-14 -filetype=obj "$1" -o "$2""#);
    let check = ["check", "f.ll", TARGET, "--subject", &subject, "--out=out", "--no-reduce"];
    sandbox.run(&[&check[..], &["--runtime=wrong one.a"]].concat()).expect(1);
    sandbox.run(&["reduce", "out"]).expect(1);
    let [stored] = &foldcheck::Results::read(&[sandbox.path("out")]).findings[..] else { panic!() };
    assert_eq!(stored.finding.runtime, [sandbox.path("wrong one.a")]);
    assert!(sandbox.read(stored.folder.join("finding.json")).contains("\"confirmed\""));
    sandbox.run(&["replay", "out"]).expect(1);
    sandbox.run(&["replay", "out", "--runtime=right.o"]).expect(0);

    let script = stored.folder.join("run.sh");
    std::fs::remove_file(&script).unwrap();
    sandbox.run(&["restore", "out"]).expect(0);
    let script = script.to_str().unwrap();
    tool(&sandbox, &["sh", script]).expect(1);
    tool(&sandbox, &["env", "REPRO_RUNTIME=right.o", "sh", script]).expect(0);

    // Without it the built-in helper would hide the bug.
    std::fs::rename(sandbox.path("wrong one.a"), sandbox.path("moved.a")).unwrap();
    assert!(sandbox.run(&["replay", "out"]).expect(2).stdout.contains("cannot be the runtime"));
    tool(&sandbox, &["sh", script]).expect(125);
    sandbox.run(&["restore", "out", "--runtime=moved.a"]).expect(0);
    tool(&sandbox, &["sh", script]).expect(1);
}

#[test]
fn a_file_that_is_no_runtime_for_the_target_is_refused() {
    let sandbox = sandbox();
    tool(&sandbox, &["llc-14", "-mtriple=armv5te-none-eabi", "-filetype=obj", "f.ll"]).expect(0);
    for (file, message) in [
        ("absent.a", "absent.a cannot be the runtime: No such file"),
        ("tmp", "not a regular file"),
        ("f.ll", "neither an ELF object nor an archive"),
        ("f.o", "the object is soft-float, but the target is hard-float"),
    ] {
        let run = sandbox.run(&["run", "--seed=1", "--count=1", "--runtime", file]);
        assert_eq!(run.stderr.lines().count(), 1, "{run:?}");
        run.assert_refused(message);
    }
}
