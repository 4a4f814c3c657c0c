//! The checks on the IR after each of the built-in compiler's passes.

use std::process::Command;

use crate::common::{Sandbox, finish, newest_llvm};

const SPLAT: &str = "
    define <2 x i32> @f(<2 x i32> %x, <2 x i32> %y) {
      %s = shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> zeroinitializer
      %o = OP <2 x i32> %y, %s
      %t = shufflevector <2 x i32> %o, <2 x i32> poison, <2 x i32> zeroinitializer
      %r = xor <2 x i32> %t, OTHER
      %u = xor <2 x i32> %r, KEPT
      ret <2 x i32> %u
    }";
const GUARDED_POISON: &str = "
    define i8 @f(i8 %x, i8 %y, ptr %p) {
      %risky = add nuw i8 %y, 100
      %zero = icmp eq i8 %x, 0
      %masked = and i8 %x, %risky
      %r = select i1 %zero, i8 0, i8 %masked
      SHOW
    }";
const SIBLINGS: &str = "
    define i32 @f(i1 %c) {
      %slot = alloca i32
      %address = ptrtoint ptr %slot to i32
      br i1 %c, label %left, label %right
    left:
      %a = and i32 %address, 3
      ret i32 %a
    right:
      %b = and i32 %address, 1
      ret i32 %b
    }";

#[test]
fn each_check_can_fail_and_blames_its_pass() {
    let splat =
        |op, other, kept| SPLAT.replace("OP", op).replace("OTHER", other).replace("KEPT", kept);
    for (source, fault, kind, pass) in [
        (splat("add", "%o", "%s"), "splat-shared-operation", "code-growth", "splat"),
        (splat("udiv", "%x", "%y"), "splat-division", "more-poison", "splat"),
        (
            GUARDED_POISON.replace("SHOW", "ret i8 %r"),
            "simplify-select-adds-poison",
            "more-poison",
            "simplify",
        ),
        (
            GUARDED_POISON.replace("SHOW", "store i8 %r, ptr %p  ret i8 0"),
            "simplify-select-adds-poison",
            "more-poison",
            "simplify",
        ),
        (SIBLINGS.to_owned(), "elide-shared-cache", "invalid-ir", "elide-casts"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("f.ll", source);
        sandbox.run(&["check", "f.ll"]).expect(0);
        let findings = sandbox
            .run(&["check", "f.ll", "--subject", &format!("builtin --fault {fault}"), "--json"])
            .expect(1)
            .findings();
        assert_eq!([&findings[0]["kind"], &findings[0]["blame"]], [kind, pass], "{fault}");
        sandbox.run(&["replay", "results"]).expect(1);
        sandbox.run(&["replay", "results", "--subject", "builtin"]).expect(0);
    }
}

#[test]
fn a_fold_that_removes_poison_is_not_blamed_for_what_a_callee_then_does() {
    // A callee overwrites a byte of poison but spares an `i1`, and then answers differently.
    let source = "
        @g = global i8 0
        declare i32 @answer()
        define i64 @f(i32 %x, i32 %y) {
          %same = or disjoint i32 %x, %x
          %less = icmp slt i32 %same, %y
          store i1 %less, ptr @g
          %a = call i32 @answer()
          USE
          ret i64 %r
        }";
    for usage in ["%r = zext nneg i32 %a to i64", "%d = zext i32 %a to i64  %r = udiv i64 7, %d"] {
        assert_folds_cleanly(&source.replace("USE", usage));
    }
}

#[test]
fn unspecified_bytes_beside_old_poison_are_not_new_poison() {
    assert_folds_cleanly(
        "define void @f(i32 %x, ptr %p) {
          %open = icmp ule i32 undef, %x
          %bit = zext i1 %open to i32
          %sum = add i32 1, %bit
          %low = and i32 %sum, 255
          store i32 %low, ptr %p
          %next = getelementptr i8, ptr %p, i32 8
          store i32 poison, ptr %next
          ret void
        }",
    );
}

fn assert_folds_cleanly(source: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", source);
    let summary = sandbox.run(&["check", "f.ll", "--seed=1", "--json"]).expect(0).json();
    assert_eq!(summary["programs"], 1);
    let rules = summary["rules"].as_object();
    assert!(rules.is_some_and(|rules| rules.values().any(|count| *count != 0)));
}

#[test]
fn each_pass_is_clean_alone_and_most_rules_fire_soon() {
    let passes = ["simplify", "demorgan", "demorgan --demorgan=duplicate", "splat", "elide-casts"];
    let subjects = passes.map(|pass| format!("--subject=builtin --passes={pass}"));
    let mut args = vec!["run", "--seed=3", "--count=2000", "--json"];
    args.extend(subjects.iter().map(String::as_str));
    let summary = Sandbox::new().run(&args).expect(0).json();
    let rules = summary["rules"].as_object().unwrap();
    let idle: Vec<&String> =
        rules.iter().filter(|(_, count)| **count == 0).map(|(rule, _)| rule).collect();
    assert!(rules.len() == foldcheck_compiler::Rule::ALL.len() && idle.len() <= 10, "{idle:?}");
    assert!(
        Sandbox::new()
            .run(&["run", "--count=50", "--rules"])
            .expect(0)
            .stdout
            .contains("simplify/identity")
    );
}

#[test]
fn llvm_accepts_what_the_passes_print() {
    let (sandbox, newest) = (Sandbox::new(), newest_llvm());
    sandbox.write("all.ll", sandbox.run(&["gen", "--seed=1", "--count=1000"]).expect(0).stdout);
    sandbox.run(&["compile", "all.ll", "--emit=ir", "-o", "folded.ll"]).expect(0);
    assert!(sandbox.read("folded.ll").len() < sandbox.read("all.ll").len());
    if newest < 22 {
        // Printed again without the flags that this release lacks.
        let subject = format!("opt-{newest} -passes=verify | llc-{newest}");
        sandbox
            .run(&["compile", "folded.ll", "--emit=ir", "--subject", &subject, "-o", "folded.ll"])
            .expect(0);
    }
    let mut opt = Command::new(format!("opt-{newest}"));
    finish(opt.args(["-passes=verify", "-disable-output"]).arg(sandbox.path("folded.ll")))
        .expect(0);
}
