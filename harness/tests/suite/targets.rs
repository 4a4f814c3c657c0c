//! What is tested is what the user gave: the triple, the CPU, the flags and the attributes.

use crate::common::{Sandbox, binary, newest_llvm};

const M4: &str = "--target=thumbv7em-none-eabihf";
const LONG_SHIFT: &str = "define i64 @f(i64 %v) {\n  %r = lshr i64 %v, 5\n  ret i64 %r\n}\n";
const VECTOR_ADD: &str = "define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) ATTRIBUTES {
  %r = add <4 x i32> %a, %b
  ret <4 x i32> %r
}";
/// On ARMv8 it becomes `vminnm`, which orders the zeros.
const ZERO_SELECT: &str = "define float @f(float %x) ATTRIBUTES {
  %c = fcmp FLAGS ugt float %x, -0.0
  %r = select FLAGS i1 %c, float -0.0, float %x
  ret float %r
}";
const FLOAT_ADD: &str = "define <2 x float> @f(<2 x float> %a, <2 x float> %b) ATTRIBUTES {
  %r = fadd FLAGS <2 x float> %a, %b
  ret <2 x float> %r
}";

fn with(ir: &str, attributes: &str, flags: &str) -> String {
    ir.replace("ATTRIBUTES", attributes).replace("FLAGS", flags)
}

/// The exit status of a check.
fn status(ir: &str, subject: &str, more: &[&str]) -> Option<i32> {
    Sandbox::new().check(ir, subject, &[more, &["--no-reduce"]].concat()).status
}

fn assembly(ir: &str, subject: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("case.ll", ir);
    let subject = subject.replace("-N", &format!("-{}", newest_llvm()));
    sandbox.run(&["compile", "case.ll", "--subject", &subject, M4]).expect(0).stdout
}

#[test]
fn a_files_triple_is_tested_and_named_unless_something_wins_over_it() {
    let sandbox = Sandbox::new();
    let of = |triple: &str| format!("target triple = \"{triple}\"\n{}", binary("f", "add"));
    let tested = |triple, subject, more: &[&str]| {
        let summary = sandbox.check(&of(triple), subject, more).expect(0).json();
        let note = summary["notes"][0].as_str().unwrap_or_default().to_owned();
        (summary["subjects"][0]["target"].as_str().unwrap().to_owned(), note)
    };
    let (m0, default) = ("thumbv6m-unknown-none-eabi", "armv7a-linux-gnueabihf");
    assert_eq!(tested(m0, "llc-14", &[]), ("thumbv6m-none-eabi".to_owned(), String::new()));
    for (triple, subject, more, target, why) in [
        (m0, "llc-14", &[M4][..], "thumbv7em-none-eabihf", "--target"),
        (m0, "builtin", &[], default, "built-in"),
        ("armv7a-none-eabihf", "llc-14", &[], default, "architecture and float ABI"),
        ("x86_64-pc-linux-gnu", "llc-14", &[], default, "not 32-bit ARM"),
    ] {
        let (actual, note) = tested(triple, subject, more);
        assert!(actual == target && note.contains(why), "{actual}: {note}");
    }
    sandbox.check(&of("thumbv7-apple-ios"), "llc-14", &[]).assert_refused("apple");

    sandbox.write("case.ll", of(m0));
    sandbox.write("other.ll", of("armv8a-linux-gnueabihf"));
    let printed =
        sandbox.run(&["check", "case.ll", "other.ll", "--subject=llc-14 -O2"]).expect(0).stdout;
    for target in ["thumbv6m-none-eabi (cortex-m0)", "armv8a-linux-gnueabihf (cortex-a53)"] {
        assert!(
            printed.contains(&format!("tested `llc-14 -O2` and `llc-14 -O0` for {target}")),
            "{printed}"
        );
    }
    assert!(printed.contains("2 programs compared"), "{printed}");
}

#[test]
fn a_cpu_that_is_named_is_the_one_that_runs() {
    let division = binary("f", "udiv");
    for (subject, target, cpu) in [
        ("llc-N -mcpu=cortex-a7", "armv7a", "cortex-a7"),
        ("llc-N -mcpu cortex-r5", "armv7a", "cortex-r5"),
        ("llc-14 -mattr=+hwdiv-arm", "armv7a", "cortex-a9 with divide"),
        ("clang-N -O2 -mcpu=cortex-m7", "thumbv7em", "cortex-m7"),
        ("opt-N -O1 | llc-N -mcpu=cortex-m33", "thumbv7em", "cortex-m33"),
        ("llc-14 -mcpu=cortex-a15 -filetype=obj {in} -o {out}", "armv7a", "cortex-a15"),
    ] {
        let summary =
            Sandbox::new().check(&division, subject, &["--target", target]).expect(0).json();
        assert!(
            summary["subjects"][0]["cpu"].as_str().unwrap().starts_with(cpu),
            "{subject}: {summary}"
        );
    }
    let double = "define double @f(double %x) {\n  %r = fadd double %x, %x\n  ret double %r\n}\n";
    assert!(assembly(double, "opt-N -O1 | llc-N -mcpu=cortex-m7").contains("vadd.f64"));
}

#[test]
fn what_the_engine_cannot_run_is_refused() {
    let sandbox = Sandbox::new();
    for subject in [
        "llc-N -O2 -mcpu=cortex-m55",
        "llc-N -O2 -mattr=+mve",
        "clang-N -O2 -march=armv8.1-m.main+fp",
        "llc-N -O2 -mcpu=cortex-m55 -filetype=obj {in} -o {out}",
    ] {
        sandbox.check(LONG_SHIFT, subject, &[M4]).expect(0);
        sandbox
            .check(LONG_SHIFT, subject, &[M4, "--engine=unicorn"])
            .assert_refused("unicorn cannot");
    }
    let own = LONG_SHIFT.replace(") {", r#") "target-cpu"="cortex-m55" {"#) + &binary("g", "add");
    sandbox.check(&own, "llc-N -O2", &[M4]).expect(0);
    sandbox.check(&own, "llc-N -O2", &[M4, "--engine=unicorn"]).assert_refused("unicorn cannot");
    let hidden = sandbox.compiler("cc", r#"llc-14 -mcpu=cortex-a15 -filetype=obj "$1" -o "$2""#);
    sandbox.check(LONG_SHIFT, &hidden, &[]).assert_refused("cortex-a15");
}

#[test]
fn another_abi_is_refused() {
    let sandbox = Sandbox::new();
    let hidden = sandbox.compiler("cc", r#"llc-14 -target-abi=apcs -filetype=obj "$1" -o "$2""#);
    for subject in ["llc-N -O2 -target-abi=apcs", &hidden] {
        sandbox.check(LONG_SHIFT, subject, &["--target=thumbv7m"]).assert_refused("AAPCS");
    }
    let without_pairs = binary("f", "add");
    sandbox
        .check(&without_pairs, "clang-N -mabi=apcs-gnu", &["--target=thumbv7m"])
        .assert_refused("AAPCS");
}

#[test]
fn vectors_are_tested_without_neon() {
    let sandbox = Sandbox::new();
    let hidden = sandbox.compiler(
        "cc",
        &format!(r#"llc-{} -mattr=-neon -filetype=obj "$1" -o "$2""#, newest_llvm()),
    );
    for (subject, attributes) in [
        ("llc-N -O2 -mattr=-neon", ""),
        ("clang-N -O2 -mfpu=vfpv3-d16", ""),
        (&hidden, ""),
        ("llc-N -O2", r#""target-features"="-neon""#),
        ("clang-N -O2", r#""target-cpu"="cortex-r5""#),
    ] {
        assert_eq!(
            sandbox.check(&with(VECTOR_ADD, attributes, ""), subject, &[]).expect(0).json()["programs"],
            1
        );
    }
    // Only NEON flushes subnormals, so this shows that a function's `-neon` holds.
    assert_eq!(status(&with(FLOAT_ADD, "", ""), "llc-N -O2", &[]), Some(1));
    assert_eq!(
        status(&with(FLOAT_ADD, r#""target-features"="-neon""#, ""), "llc-N -O2", &[]),
        Some(0)
    );
}

#[test]
fn a_functions_own_cpu_is_tested() {
    let own = r#""target-cpu"="cortex-a53" "target-features"="+armv8-a,+fp-armv8""#;
    assert_eq!(status(&with(ZERO_SELECT, "", ""), "llc-N -O2", &[]), Some(0));
    let run = Sandbox::new().check(&with(ZERO_SELECT, own, ""), "llc-N -O2", &["--no-reduce"]);
    let run = run.expect(1);
    assert_eq!(run.findings()[0]["kind"], "wrong-value");
    assert!(run.json()["notes"][0].as_str().unwrap().contains("cortex-a53"));
}

#[test]
fn freed_zeros_and_subnormals_are_no_finding_as_attributes_or_as_flags() {
    let v8 = ["--target=armv8a", "--without=signalling-nans"];
    assert_eq!(status(&with(ZERO_SELECT, "", "nnan nsz"), "llc-N -O2", &v8), Some(0));
    let plus_zero = "define float @f(float %x) {\n  %r = fadd float %x, 0.0\n  ret float %r\n}\n";
    for subject in ["llc-14 -O2 -enable-no-signed-zeros-fp-math", "clang-N -O2 -fno-signed-zeros"] {
        assert_eq!(status(plus_zero, subject, &[]), Some(0), "{subject}");
    }
    let flushing = r#""denormal-fp-math"="preserve-sign,preserve-sign""#;
    assert_eq!(status(&with(FLOAT_ADD, flushing, ""), "llc-N -O2", &[]), Some(0));
    for subject in [
        "llc-N -O2 --denormal-fp-math-f32 preserve-sign",
        "clang-N -O2 -fdenormal-fp-math=preserve-sign",
    ] {
        assert_eq!(status(&with(FLOAT_ADD, "", ""), subject, &[]), Some(0), "{subject}");
    }
}

#[test]
fn a_flag_that_changes_rounding_is_refused_however_it_is_spelled() {
    let sandbox = Sandbox::new();
    sandbox.write("flags", "-fp-contract=fast");
    for subject in [
        "clang-N -O2 -ffast-math",
        "clang-N -O2 -ffp-model=fast",
        "clang-N -O2 -freciprocal-math",
        "llc-14 -O2 --enable-unsafe-fp-math=TRUE",
        "llc-N -O2 --fp-contract fast",
        "llc-N -O2 @flags",
        "llc-N -O2 -enable-no-nans-fp-math -filetype=obj {in} -o {out}",
        "llc-N -O2 -fp-contract=fast -filetype=obj {in} -o {out}",
    ] {
        sandbox
            .check(&with(FLOAT_ADD, "", ""), subject, &[])
            .assert_refused("floating-point results");
    }
}

#[test]
fn clangs_front_end_flags_reach_the_code() {
    let buffer = "declare void @use(ptr)\ndefine void @f() {\n  %b = alloca [16 x i8]\n  call void @use(ptr %b)\n  ret void\n}\n";
    assert!(assembly(buffer, "clang-N -O2 -fstack-protector-strong").contains("stack_chk"));
    assert!(!assembly(buffer, "clang-N -O2").contains("stack_chk"));
    assert_ne!(
        assembly(buffer, "clang-N -O2 -mbranch-protection=pac-ret"),
        assembly(buffer, "clang-N -O2")
    );
    for flag in [
        "-fstack-protector-strong",
        "-mbranch-protection=standard",
        "-fno-builtin-fputs -Werror -Wmissing-prototypes -x ir",
    ] {
        assert_eq!(status(buffer, &format!("clang-N -O2 {flag}"), &[M4]), Some(0), "{flag}");
    }
    let by_seven = "define i32 @f(i32 %x) {\n  %r = udiv i32 %x, 7\n  ret i32 %r\n}\n";
    assert!(assembly(by_seven, "clang-N -Oz").contains("udiv"));
    assert!(assembly(by_seven, "clang-N -O2").contains("umull"));
}

#[test]
fn what_is_removed_is_listed_and_a_lost_permission_makes_a_skip_of_a_finding() {
    let ir = with(FLOAT_ADD, "", "reassoc") + &binary("g", "add");
    let summary = Sandbox::new().check(&ir, "llc-N -O2", &[]).expect(0).json();
    assert_eq!(summary["removed"], serde_json::json!({"reassoc": 1}));
    assert!(summary["skipped"][0]["reason"].as_str().unwrap().contains("reassoc"), "{summary}");
}

#[test]
fn a_lost_permission_excuses_no_crash_and_fmuladd_excuses_nothing() {
    let sandbox = Sandbox::new();
    let crashing = sandbox.before_llc("crashing", r#"grep -q fadd "$1" && kill -SEGV $$"#);
    sandbox.check(&with(FLOAT_ADD, "", "reassoc"), &crashing, &["--no-reduce"]).expect(1);
    let ir = "declare float @llvm.fmuladd.f32(float, float, float)
        define float @f(float %x) {  %r = call float @llvm.fmuladd.f32(float %x, float %x, float %x)  ret float %r  }";
    let wrong =
        sandbox.before_llc("wrong", r#"sed -i '/call float/s/float %[a-z0-9]*)/float 1.0)/' "$1""#);
    sandbox.check(ir, &wrong, &["--no-reduce"]).expect(1);
}

#[test]
fn each_listed_target_is_tested() {
    let sandbox = Sandbox::new();
    let list = sandbox.run(&["targets"]).expect(0).stdout;
    let ir = "define float @f(i64 %x, double %y) {
          %third = udiv i64 %x, 3
          %lanes = bitcast i64 %third to <2 x i32>
          %low = extractelement <2 x i32> %lanes, i32 0
          %z = uitofp i32 %low to double
          %sum = fadd double %y, %z
          %r = fptrunc double %sum to float
          ret float %r
        }";
    let rows = Vec::from_iter(list.lines().skip(1));
    assert!(rows.len() > 50, "{list}");
    // A big-endian target differs from its twin only in that.
    for (index, row) in
        rows.into_iter().enumerate().filter(|(index, row)| !row.contains("ebv") || index % 7 == 0)
    {
        let target = row.split(' ').next().unwrap();
        assert!(row.contains(" yes "), "{row}");
        let subject = ["llc-N -O2", "clang-N -O2"][index % 2];
        let run = sandbox.check(ir, subject, &["--target", target, "--input=77,1.5"]);
        assert_eq!(run.expect(0).json()["programs"], 1, "{target}");
    }
}

#[test]
fn a_thumb1_call_may_lie_across_a_page() {
    let calls = "call void @g()\nstore volatile i8 0, ptr %p\n".repeat(400);
    let ir = format!("declare void @g()\ndefine void @f(ptr %p) {{\n{calls}ret void\n}}");
    let more = ["--target=thumbv4t", "--input=buffer", "--steps=100000"];
    assert_eq!(Sandbox::new().check(&ir, "llc-N -O2", &more).expect(0).json()["programs"], 1);
}
