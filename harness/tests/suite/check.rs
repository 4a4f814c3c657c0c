//! `check` on files as people have them.

use crate::common::{Sandbox, finish};

const DIRTY: &str = "
define i32 @dirty(i32 %x, i1 zeroext %p) {
  %low = trunc i32 %x to i1
  %either = or i1 %low, %p
  %a = zext i1 %either to i32
  %b = select i1 %either, i32 16, i32 32
  %r = add i32 %a, %b
  ret i32 %r
}
";
const FAULTY: &str = "builtin --passes=bool-fold --fault subzero-dirty-bool";

#[test]
fn a_finding_prints_the_program_the_input_and_both_values() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", DIRTY);
    let shown = sandbox
        .run(&["check", "f.ll", "--subject", FAULTY, "--input", "2,false", "--no-reduce"])
        .expect(1)
        .stdout;
    for part in [
        "@dirty in f.ll",
        "%either = or i1 %low, %p",
        "@f(0x2, 0x0)",
        "expected: 0x20",
        "actual:   0x22",
    ] {
        assert!(shown.contains(part), "no `{part}` in {shown}");
    }
    sandbox.run(&["check", "f.ll", "--subject", FAULTY, "--input", "1, true"]).expect(0);
    assert!(
        sandbox
            .run(&["check", "f.ll", "--input", "1"])
            .expect(2)
            .stdout
            .contains("the function takes 2")
    );
}

#[test]
fn every_function_that_is_not_compared_is_named_with_its_reason() {
    let sandbox = Sandbox::new();
    let others = r#"
        define void @nothing() { ret void }
        define i32 @undefined(i32 %x) { %r = udiv i32 %x, 0  ret i32 %r }
        define void @assembly() { call void asm "nop", ""()  ret void }"#;
    sandbox.write("f.ll", format!("{DIRTY}{others}"));
    let summary = sandbox.run(&["check", "f.ll", "--json", "--min-compared=25%"]).expect(0).json();
    assert_eq!(summary["programs"], 1);
    let skipped = summary["skipped"].as_array().unwrap();
    let expected = [
        ("assembly", "inline assembly"),
        ("nothing", "no defined bit"),
        ("undefined", "division by zero"),
    ];
    assert_eq!(skipped.len(), expected.len());
    for (skip, (function, reason)) in skipped.iter().zip(expected) {
        assert!(
            skip["function"] == function && skip["reason"].as_str().unwrap().contains(reason),
            "{skip}"
        );
    }
    sandbox
        .run(&["check", "f.ll", "--function", "nothing"])
        .assert_refused("nothing could be compared");
    sandbox.run(&["check", "f.ll", "--function", "absent"]).assert_refused("`absent`");
}

#[test]
fn signatures_outside_the_aapcs_and_pointers_as_integers_are_compared() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "f.ll",
        "define <4 x i1> @mask(<4 x i3> %a, <4 x i3> %b) { %r = icmp slt <4 x i3> %a, %b  ret <4 x i1> %r }
         define { i40, i1 } @sum(i40 %a) { %r = call { i40, i1 } @llvm.sadd.with.overflow.i40(i40 %a, i40 %a)  ret { i40, i1 } %r }
         define i32 @peek(i32 %address) { %p = inttoptr i32 %address to ptr  %r = load i32, ptr %p  ret i32 %r }
         define i32 @chase(ptr %list) { %next = load ptr, ptr %list  %r = load i32, ptr %next  ret i32 %r }",
    );
    assert_eq!(sandbox.run(&["check", "f.ll", "--json"]).expect(0).json()["programs"], 4);
}

#[test]
fn a_file_gives_the_same_result_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> =
        format!("\u{feff}{DIRTY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"; caf\xe9", DIRTY.as_bytes()].concat();
    for saved in [DIRTY.replace('\n', "\r\n").into_bytes(), utf16, latin1] {
        sandbox.write("f.ll", saved);
        let mut command = sandbox.command(&["check", "-", "--subject", FAULTY, "--no-reduce"]);
        finish(command.stdin(std::fs::File::open(sandbox.path("f.ll")).unwrap())).expect(1);
    }
}

#[test]
fn a_bad_file_is_an_error_and_the_others_are_still_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("good.ll", DIRTY);
    sandbox.write("typo.ll", "define i32 @f(i32 %x) {\n  %r = add i32 %x, %y\n  ret i32 %r\n}\n");
    sandbox.write("bitcode.ll", b"BC\xc0\xde\x35\x14");
    let run = sandbox.run(&["check", ".", "missing.ll", "--json"]).expect(2);
    assert_eq!(run.json()["programs"], 1);
    for part in ["typo.ll:2:20", "%r = add i32 %x, %y", "llvm-dis", "missing.ll"] {
        assert!(run.stderr.contains(part), "no `{part}` in {}", run.stderr);
    }
    sandbox.run(&["check", "tmp"]).assert_refused("no .ll file");
    sandbox.run(&["check", "/dev/zero"]).assert_refused("limit of 32 MiB");
}
