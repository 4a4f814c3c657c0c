//! The IR that front ends emit beyond plain functions, in `check` and in campaigns.

use std::process::Command;

use serde_json::Value;

use crate::common::{Sandbox, finish, newest_llvm};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");
const CORTEX_M4: &str = "--target=thumbv7em-none-eabihf";

fn firmware(flags: &[&str]) -> String {
    let mut clang = Command::new(format!("clang-{}", newest_llvm()));
    clang.args([CORTEX_M4, "-mcpu=cortex-m4", "-ffreestanding", "-S", "-emit-llvm", "-o-"]);
    finish(clang.args(flags).arg(format!("{FOLDER}/front-ends/firmware.c"))).expect(0).stdout
}

fn coverage_of<'a>(summary: &'a Value, function: &str) -> &'a Value {
    let mut all = summary["coverage"].as_array().expect("a list").iter();
    all.find(|it| it["function"] == function).expect("a compared function")
}

#[test]
fn firmware_is_compared_in_every_block() {
    for (level, subject) in [("-Os", "clang-N -Os"), ("-O0", "llc-N -O1 -relocation-model=rwpi")] {
        let summary = Sandbox::new().check(&firmware(&[level]), subject, &[]).expect(0).json();
        assert_eq!(summary["skipped"], serde_json::json!([]));
        let coverage = summary["coverage"].as_array().unwrap();
        assert!(
            coverage.len() >= 12 && coverage.iter().all(|it| it["share"] == 1.0),
            "{coverage:?}"
        );
    }
}

#[test]
fn a_fault_deep_in_firmware_is_found() {
    let (ir, reference) = (firmware(&["-Os"]), format!("llc-{} -O0", newest_llvm()));
    for (function, edit) in [
        ("find", "/icmp eq i8/s/120/121/"),
        ("transmit", "s/icmp slt i32/icmp sle i32/"),
        ("dispatch", r"s/\[\(ptr @[a-z0-9_]*\), \(ptr @[a-z0-9_]*\)\]/[\2, \1]/"),
        ("take", "s/cmpxchg /cmpxchg weak /"),
        ("take", "s/seq_cst/monotonic/g"),
        ("saturating", "s/rbit/rev/"),
    ] {
        let sandbox = Sandbox::new();
        let subject = sandbox.before_llc("edit", &format!("sed -i '{edit}' \"$1\""));
        let run = sandbox.check(
            &ir,
            &subject,
            &["--function", function, "--no-reduce", "--baseline", &reference],
        );
        assert_ne!(run.expect(1).findings()[0]["kind"], "compiler-crash", "{edit}");
    }
}

#[test]
fn some_planted_faults_are_found() {
    assert_planted_faults_are_found(5);
}

#[test]
#[ignore = "takes minutes: make test-llvm"]
fn each_planted_fault_is_found() {
    assert_planted_faults_are_found(1);
}

fn assert_planted_faults_are_found(step: usize) {
    let faults =
        std::fs::read_to_string(format!("{FOLDER}/planted-faults.txt")).expect("the faults");
    let faults = Vec::from_iter(
        faults.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(' ')),
    );
    for extension in foldcheck_gen::Feature::extensions() {
        assert!(faults.iter().any(|(name, _)| *name == extension.to_string()), "{extension}");
    }
    let stand_in =
        |script| format!("sh {FOLDER}/stand-in.sh {} {script} {{in}} {{out}}", newest_llvm());
    for (feature, script) in faults.into_iter().step_by(step) {
        let sandbox = Sandbox::new();
        sandbox.write("fault.sed", script);
        let features =
            format!("--features={feature},floats,vectors,wide-integers,memory,calls,intrinsics");
        let subjects = ["--subject", &stand_in("fault.sed"), "--baseline", &stand_in("/dev/null")];
        let limits = [
            if feature.starts_with("mve") {
                "--target=thumbv8.1m.main-none-eabihf"
            } else if feature == "crypto" {
                "--target=armv8a-linux-gnueabihf"
            } else {
                "--target=armv7a-linux-gnueabihf"
            },
            "--seed=1",
            "--count=3000",
            "--batch=40",
            "--jobs=1",
            "--max-findings=1",
            "--no-reduce",
        ];
        let run = sandbox
            .run(&[&["run", "--json", "--only-new", &features][..], &subjects, &limits].concat());
        let kind = run.findings().first().map(|it| it["kind"].clone());
        assert!(kind.is_some_and(|kind| kind != "compiler-crash"), "{feature} {script}: {run:?}");
    }
}

#[test]
fn a_function_of_which_only_the_early_exit_ran_is_named() {
    let ir = "define i32 @f(i32 %x) {
          %square = mul i32 %x, %x
          %never = icmp eq i32 %square, 2
          br i1 %never, label %work, label %exit
        work:
          br label %more
        more:
          br label %rest
        rest:
          ret i32 %x
        exit:
          ret i32 0
        }";
    let sandbox = Sandbox::new();
    let summary = sandbox.check(ir, "builtin", &[]).expect(0).json();
    let coverage = coverage_of(&summary, "f");
    assert_eq!([&coverage["executed"], &coverage["blocks"]], [2, 5]);
    assert_eq!(coverage["share"], 0.4);
    let text = sandbox.run(&["check", "case.ll"]).expect(0).stdout;
    assert!(text.lines().any(|line| line.contains("@f") && line.contains("2 of 5")), "{text}");
}

#[test]
fn a_long_function_gets_fewer_inputs_unless_steps_forbid_it() {
    let ir = "define i32 @f(i32 %x) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %hash = phi i32 [ %x, %entry ], [ %mixed, %loop ]
          %scaled = mul i32 %hash, 33
          %mixed = xor i32 %scaled, %i
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 200000
          br i1 %more, label %loop, label %exit
        exit:
          ret i32 %mixed
        }";
    let sandbox = Sandbox::new();
    assert_eq!(coverage_of(&sandbox.check(ir, "builtin", &[]).expect(0).json(), "f")["share"], 1.0);
    let limited = sandbox.check(ir, "builtin", &["--steps=1000"]).expect(2);
    assert!(limited.stdout.contains("step limit"), "{limited:?}");
}

#[test]
fn exceptions_and_setjmp_are_skipped_by_name() {
    let ir = "declare i32 @setjmp(ptr) returns_twice
        declare void @g()
        declare i32 @personality(...)
        define i32 @jumps(ptr %p) {
          %r = call i32 @setjmp(ptr %p)
          ret i32 %r
        }
        define void @catches() personality ptr @personality {
          invoke void @g() to label %done unwind label %pad
        pad:
          %caught = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %caught
        done:
          ret void
        }
        define i32 @plain(i32 %x) {
          ret i32 %x
        }";
    let summary = Sandbox::new().check(ir, "llc-N", &["--min-compared=0"]).expect(0).json();
    let reasons = summary["skipped"].to_string();
    assert_eq!(summary["programs"], 1);
    assert!(
        reasons.contains("setjmp")
            && (reasons.contains("invoke") || reasons.contains("personality")),
        "{reasons}"
    );
}

#[test]
fn a_malformed_atomic_gets_its_line_and_column() {
    let ir =
        "define i32 @f(ptr %p) {\n  %r = atomicrmw add ptr %p, i32 1 sometimes\n  ret i32 %r\n}";
    Sandbox::new().check(ir, "builtin", &[]).assert_refused("case.ll:2:36");
}

#[test]
fn the_variadic_registers_that_llvm_loses_at_a_musttail_call_are_missed() {
    let ir = "declare void @next(i32, ...)
        define void @f(i32 %x, ...) {
          %square = mul i32 %x, %x
          %mixed = udiv i32 %square, 7
          %sum = add i32 %mixed, %x
          musttail call void (i32, ...) @next(i32 %sum, ...)
          ret void
        }";
    let run = Sandbox::new().check(ir, "llc-14 -O2", &["--no-reduce"]).expect(1);
    assert_eq!(run.findings()[0]["kind"], "wrong-calls");
}

#[test]
fn a_small_compiler_is_spared_the_extensions_and_the_run_says_so() {
    let sandbox = Sandbox::new();
    let compile = format!(r#"{} compile "$1" --emit obj -o "$2""#, env!("CARGO_BIN_EXE_foldcheck"));
    let args = ["run", "--seed=1", "--count=60", "--json", "--subject"];
    let summary = sandbox
        .run(&[&args[..], &[&sandbox.compiler("small", &compile)]].concat())
        .expect(0)
        .json();
    assert!(summary["notes"].to_string().contains("no program has extensions"), "{summary}");

    let buggy = sandbox.before_llc("buggy", r#"grep -q 'store atomic\|atomicrmw' "$1" && exit 1"#);
    let run = sandbox.run(&[&args[..], &[&buggy, "--features=atomics", "--no-reduce"]].concat());
    assert_eq!(run.expect(1).findings()[0]["kind"], "compiler-crash");
}

#[test]
fn compile_leaves_out_what_the_built_in_compiler_declines() {
    let sandbox = Sandbox::new();
    sandbox.write("all.ll", sandbox.run(&["gen", "--seed=3", "--count=30"]).expect(0).stdout);
    let run = sandbox.run(&["compile", "all.ll", "--emit=asm"]).expect(0);
    assert!(run.stderr.contains("skipped @f_") && run.stdout.contains("f_"), "{run:?}");
}
