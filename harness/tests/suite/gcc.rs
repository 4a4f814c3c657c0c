//! GCC as a subject, and generated programs as C.

use std::process::Command;

use serde_json::Value;

use crate::common::{Run, Sandbox, finish, newest_llvm};

const M3: &str = "thumbv7m-none-eabi";

fn campaign(sandbox: &Sandbox, subject: &str, target: &str, count: u32, more: &[&str]) -> Run {
    let count = count.to_string();
    let args = ["run", "--json", "--seed=5", "--count", &count, "--subject", subject];
    sandbox.run(&[&args[..], &["--target", target], more].concat())
}

#[track_caller]
fn assert_compared(run: Run, least: u64) {
    let summary = run.expect(0).json();
    assert!(summary["programs"].as_u64() >= Some(least), "{summary}");
}

#[test]
fn gcc_runs_on_each_kind_of_target() {
    for (subject, target) in [
        ("arm-none-eabi-gcc -O2", "thumbv7em-none-eabihf"),
        ("arm-none-eabi-gcc -Os", "armv5te-none-eabi"),
        ("arm-none-eabi-gcc -O1", "thumbebv7m-none-eabi"),
        ("arm-linux-gnueabihf-gcc -O3", "armv7a-linux-gnueabihf"),
    ] {
        assert_compared(campaign(&Sandbox::new(), subject, target, 40, &[]), 38);
    }
}

#[test]
fn the_printed_c_has_no_undefined_behaviour() {
    let checks = "-fsanitize=undefined -fno-sanitize=function -fsanitize-trap=all";
    let clang = format!("clang-{} -O0 {checks}", newest_llvm());
    let more = ["--language=c", "--baseline", &clang];
    assert_compared(campaign(&Sandbox::new(), &clang, M3, 300, &more), 290);
}

#[test]
fn without_gnu_extensions_it_is_plain_c11() {
    let sandbox = Sandbox::new();
    let strict = "-std=c11 -pedantic-errors -D__attribute__=@ -D__extension__=@ -D__asm__=@";
    let script = format!(
        "! grep -q __builtin \"$1\" && exec arm-none-eabi-gcc -mcpu=cortex-m3 -O1 {strict} -c \"$1\" -o \"$2\""
    );
    let more = ["--language=c", "--without=gnu-extensions"];
    assert_compared(campaign(&sandbox, &sandbox.compiler("cc", &script), M3, 100, &more), 96);
}

#[test]
fn gen_prints_c_whose_spelling_varies() {
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["gen", "--language=c", "--seed=1", "--count=300"]).expect(0).stdout;
    for construct in [
        " && ",
        " || ",
        " ? ",
        "for (",
        "switch (",
        "_Bool",
        "struct ",
        "union ",
        "restrict",
        "volatile",
        "static ",
        "noinline",
        "_overflow(",
        "__builtin_clz",
        "vector_size",
    ] {
        assert!(text.contains(construct), "no `{construct}`");
    }
    sandbox.write("all.c", text);
    let mut gcc = Command::new("arm-linux-gnueabihf-gcc");
    finish(gcc.arg("-fsyntax-only").arg(sandbox.path("all.c"))).expect(0);
}

#[test]
fn what_cannot_be_judged_is_refused() {
    let refused = |subject, more: &[&str]| campaign(&Sandbox::new(), subject, M3, 1, more);
    refused("arm-none-eabi-gcc -Ofast", &[]).assert_refused("floating-point results");
    refused("arm-none-eabi-gcc -O2", &["--language=ir"]).assert_refused("does not take IR");
    refused("arm-none-eabi-gcc -O2 -fno-such-flag", &[]).assert_refused("no-such-flag");
    refused("arm-none-eabi-gcc -O2 -mabi=apcs-gnu", &[]).assert_refused("AAPCS");
}

/// The one finding of `check` in a file that GCC 12 gets wrong and clang gets right.
fn real_bug(sandbox: &Sandbox, text: &str, subject: &str) -> (Value, std::path::PathBuf) {
    sandbox.write("case.c", text);
    let check = |subject: &str| {
        sandbox.run(&["check", "case.c", "--json", "--subject", subject, "--target", M3])
    };
    check(&format!("clang-{} -O2", newest_llvm())).expect(0);
    let [finding] = &check(subject).expect(1).findings()[..] else { panic!("not one finding") };
    (finding.clone(), sandbox.path(finding["dir"].as_str().expect("a folder")))
}

#[test]
fn a_miscompile_gets_its_pass_and_a_test_for_gcc_dg() {
    let sandbox = Sandbox::new();
    let text = "int limit(int level) {
          int top = 8;
          if (level >= 8) top = level > 7 ? 7 : level;
          return top;
        }\n";
    let (finding, folder) = real_bug(&sandbox, text, "arm-none-eabi-gcc -O1");
    assert_eq!(finding["blame"], "tree-phiopt");
    let report = sandbox.read(folder.join("report.md"));
    assert!(report.contains("gcc version 12") && report.contains("Configured with"), "{report}");
    let test = sandbox.read(folder.join("dg-test.c"));
    assert!(test.contains("{ dg-do run }") && test.contains("__builtin_abort"), "{test}");

    let passes = |level: &str| {
        let program = sandbox.path("program");
        let mut gcc = Command::new("arm-linux-gnueabihf-gcc");
        finish(gcc.args([level, "-static", "-o"]).arg(&program).arg(folder.join("dg-test.c")))
            .expect(0);
        finish(Command::new("qemu-arm").arg(program).current_dir(sandbox.path("tmp"))).status
            == Some(0)
    };
    assert!(passes("-O0") && !passes("-O1"));
}

#[test]
fn a_hit_in_a_generated_program_becomes_a_few_lines_of_c() {
    let sandbox = Sandbox::new();
    let gcc = "arm-none-eabi-gcc -mcpu=cortex-m3 -O1 -w -x c -c";
    let subject = sandbox.compiler("cc", &format!("sed 's/ % / \\/ /' \"$1\" | {gcc} - -o \"$2\""));
    let more = ["--language=c", "--max-findings=1", "--jobs=1", "--batch=20"];
    let finding = &campaign(&sandbox, &subject, M3, 400, &more).expect(1).findings()[0];
    let folder = sandbox.path(finding["dir"].as_str().unwrap());
    let repro = sandbox.read(folder.join("repro.c"));
    assert!(repro.contains(" % ") && repro.lines().count() <= 25, "{repro}");
    assert_eq!(sandbox.stored(finding)["language"], "c");
    finish(Command::new("sh").arg(folder.join("run.sh")).current_dir(&folder)).expect(1);
}

#[test]
fn an_internal_compiler_error_is_blamed_on_its_location() {
    let sandbox = Sandbox::new();
    let said = "during RTL pass: combine\nx.c:3:1: internal compiler error: in simplify_subreg, at simplify-rtx.cc:7346";
    let script = format!(
        "grep -q 4660 \"$1\" && echo '{said}' >&2 && exit 1\nexec arm-none-eabi-gcc -mcpu=cortex-m3 -c \"$1\" -o \"$2\""
    );
    sandbox.write("case.c", "int f(int x) { return x & 4660; }\n");
    let subject = sandbox.compiler("cc", &script);
    let run = sandbox.run(&["check", "case.c", "--json", "--subject", &subject, "--target", M3]);
    let finding = run.expect(1).findings().remove(0);
    assert_eq!(finding["kind"], "compiler-crash");
    assert!(finding["title"].as_str().unwrap().contains("simplify_subreg"), "{finding}");
}
