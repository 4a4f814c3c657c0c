//! Every check of the oracle can fail. Each test has a right build and wrong ones, written by hand
//! in assembly, which a stand-in compiler returns for the one function.

use crate::common::{Run, Sandbox};

/// A compiler that answers `assembly` for any module with an `%under_test`, and is llc otherwise.
fn answering(sandbox: &Sandbox, name: &str, assembly: &str) -> String {
    let data = ".data\n.globl g0SUFFIX\n.balign 4\ng0SUFFIX: .word 0, 0\n.size g0SUFFIX, 8";
    sandbox.write(&format!("{name}.s"), format!(".fpu neon\n.text\n.globl fSUFFIX\n.type fSUFFIX, %function\nfSUFFIX:\n{assembly}\n{data}\n"));
    let script = format!(
        r#"grep -q under_test "$1" || exec llc-14 -filetype=obj "$1" -o "$2"
        suffix=$(grep -q '@f_0(' "$1" && echo _0)
        sed "s/SUFFIX/$suffix/g" {name}.s | llvm-mc-14 -triple=armv7a-linux-gnueabihf -filetype=obj -o "$2""#
    );
    sandbox.compiler(name, &script)
}

fn check(sandbox: &Sandbox, builds: &[&str]) -> Run {
    sandbox
        .run(&[&["check", "f.ll", "--json", "--no-reduce", "--dialect", "typed"], builds].concat())
}

/// `wrong` lists builds, each with the kind of its finding and a part of its symptom.
fn assert_judged(source: &str, right: &str, wrong: &[(&str, &str, &str)]) {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", source);
    let run = check(&sandbox, &["--subject", &answering(&sandbox, "right", right)]).expect(0);
    assert_eq!(run.json()["programs"], 1);
    for (assembly, kind, symptom) in wrong {
        let findings = check(&sandbox, &["--subject", &answering(&sandbox, "wrong", assembly)])
            .expect(1)
            .findings();
        let found = sandbox.stored(&findings[0])["original"]["symptom"].to_string();
        assert!(findings[0]["kind"] == *kind && found.contains(symptom), "{assembly}: {found}");
    }
}

const ADD: &str =
    "define i32 @f(i32 %under_test, i32 %b) {  %sum = add i32 %under_test, %b  ret i32 %sum  }";

#[test]
fn registers_traps_and_hangs() {
    assert_judged(
        ADD,
        "add r0, r0, r1; bx lr",
        &[
            ("orr r0, r0, r1; bx lr", "wrong-value", "the result (r0)"),
            ("adc r0, r0, r1; bx lr", "wrong-value", "the result (r0)"),
            ("add r4, r0, r1; mov r0, r4; bx lr", "abi", "r4"),
            ("add r0, r0, r1; vmov d8, r0, r1; bx lr", "abi", "d8"),
            ("add r0, r0, r1; sub sp, sp, #8; bx lr", "abi", "sp"),
            ("add r0, r0, r1; str r0, [sp, #16]; bx lr", "wrong-memory", "store"),
            ("udf #0", "trap", "undefined"),
            ("1: b 1b", "hang", "f"),
        ],
    );
}

#[test]
fn narrow_values() {
    assert_judged(
        "define signext i8 @f(i8 %under_test) {  %half = lshr i8 %under_test, 1  %r = xor i8 %half, -128  ret i8 %r  }",
        "ubfx r0, r0, #1, #7; sub r0, r0, #128; bx lr",
        &[
            ("lsr r0, r0, #1; eor r0, r0, #128; sxtb r0, r0; bx lr", "wrong-value", "r0"),
            ("ubfx r0, r0, #1, #7; eor r0, r0, #128; bx lr", "abi", "extension"),
        ],
    );
}

#[test]
fn memory() {
    let global = "movw r2, :lower16:g0SUFFIX; movt r2, :upper16:g0SUFFIX";
    assert_judged(
        "@pair = global [2 x i32] zeroinitializer
         define void @f(ptr %under_test, i8 %x) {  store i8 %x, ptr %under_test  store i8 %x, ptr @pair  ret void  }",
        &format!("{global}; strb r1, [r0]; strb r1, [r2]; bx lr"),
        &[
            (&format!("{global}; strh r1, [r0]; strb r1, [r2]; bx lr"), "wrong-memory", "buffer 0"),
            ("strb r1, [r0]; bx lr", "wrong-memory", "@g0"),
            (&format!("{global}; strb r1, [r0]; strb r1, [r2]; strb r1, [r0, #-64]; bx lr"), "wrong-memory", "store"),
        ],
    );
}

#[test]
fn calls() {
    let call = "bl ext0SUFFIX";
    assert_judged(
        "declare void @use(i32)
         define i32 @f(i32 %under_test) {  call void @use(i32 %under_test)  ret i32 %under_test  }",
        &format!("push {{r4, lr}}; mov r4, r0; {call}; mov r0, r4; pop {{r4, pc}}"),
        &[
            ("bx lr", "wrong-calls", "number of calls"),
            (
                &format!("push {{r0, lr}}; {call}; ldr r0, [sp]; {call}; pop {{r0, pc}}"),
                "wrong-calls",
                "number of calls",
            ),
            (
                &format!("push {{r0, lr}}; mvn r0, r0; {call}; pop {{r0, pc}}"),
                "wrong-calls",
                "argument 1",
            ),
            (
                &format!("push {{r4, lr}}; mov r3, r0; {call}; mov r0, r3; pop {{r4, pc}}"),
                "wrong-value",
                "r0",
            ),
            (&format!("push {{r0, r4, lr}}; {call}; pop {{r0, r4, pc}}"), "abi", "aligned"),
        ],
    );
}

#[test]
fn a_nan_may_be_any_nan_but_must_be_one() {
    assert_judged(
        "define float @f(i32 %under_test) {  %nan = fdiv float 0.0, 0.0  ret float %nan  }",
        "mvn r0, #0; vmov s0, r0; bx lr",
        &[("mov r0, #0; movt r0, #0x7f80; vmov s0, r0; bx lr", "wrong-value", "a NaN")],
    );
}

#[test]
fn two_builds_at_one_address_are_told_apart_and_the_wrong_one_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", ADD);
    let right = answering(&sandbox, "right", "add r0, r0, r1; bx lr");
    let wrong = answering(&sandbox, "wrong", "sub r0, r0, r1; bx lr");
    let also_wrong = answering(&sandbox, "also-wrong", "rsb r0, r1, r0; bx lr");
    for (subject, baseline, party) in
        [(&wrong, &right, "subject"), (&right, &wrong, "baseline"), (&wrong, &also_wrong, "both")]
    {
        let builds = ["--subject", subject, "--baseline", baseline];
        let findings = check(&sandbox, &builds).expect(1).findings();
        assert_eq!(findings[0]["subject"], wrong);
        assert_eq!(sandbox.stored(&findings[0])["wrong"], party);
        check(&sandbox, &[&builds[..], &["--only-new"]].concat())
            .expect((party == "subject").into());
    }
}

#[test]
fn what_the_emulator_lacks_is_a_skip_and_nothing_compared_is_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", ADD);
    let run = check(&sandbox, &["--subject", &answering(&sandbox, "odd", "b __unheard_of_helper")])
        .expect(2);
    assert!(run.json()["skipped"][0]["reason"].as_str().unwrap().contains("__unheard_of_helper"));
    assert!(run.findings().is_empty());
}

#[test]
fn only_new_keeps_what_the_baseline_does_not_share() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", ADD);
    let wrong = answering(&sandbox, "wrong", "mov r0, #77; bx lr");
    let mostly_wrong = answering(&sandbox, "old", "cmp r0, #0; moveq r0, r1; movne r0, #77; bx lr");
    let crashing = answering(&sandbox, "crashing", "no such instruction");
    for baseline in [mostly_wrong, crashing] {
        let findings =
            check(&sandbox, &["--subject", &wrong, "--baseline", &baseline, "--only-new"])
                .expect(1)
                .findings();
        assert_eq!(findings[0]["subject"], wrong);
    }
}

#[test]
fn a_build_that_is_never_run_is_not_silent() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", ADD);
    let odd = answering(&sandbox, "odd", "b __unheard_of_helper");
    check(&sandbox, &["--subject", &odd, "--subject", "builtin"]).assert_refused("compared with");
    let summary = check(&sandbox, &["--baseline", &odd]).expect(0).json();
    assert!(summary["skipped"][0]["reason"].as_str().unwrap().starts_with("the baseline alone"));
}

#[test]
fn a_mistake_of_the_fast_emulator_is_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", "define i32 @f(i32 %under_test) {  ret i32 -2048  }");
    let code = "add r2, pc, #1; bx r2; .thumb
                movw r0, #0xf000; movt r0, #0xffff; add.w r1, r0, #0x800; subs r0, r1, r0
                it ne; movne r0, #1; vdup.32 d16, r1; orr.w r1, r2, r0
                vmov.32 r0, d16[1]; and r1, r1, #1; bx lr";
    let summary =
        check(&sandbox, &["--subject", &answering(&sandbox, "right", code)]).expect(0).json();
    assert_eq!(summary["programs"], 1);
    // The mistake is in how Unicorn makes x86 code.
    assert!(summary["unconfirmed"] == 1 || !cfg!(target_arch = "x86_64"));
}
