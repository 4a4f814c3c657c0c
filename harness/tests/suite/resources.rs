//! The memory that foldcheck and its compilers take.

use std::process::Command;

use crate::common::{Run, Sandbox, finish};

/// Runs foldcheck after a shell command, such as `ulimit`.
fn run_after(sandbox: &Sandbox, shell: &str, args: &[&str]) -> Run {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell} \"$@\""), "sh", env!("CARGO_BIN_EXE_foldcheck")]);
    finish(command.args(args).current_dir(sandbox.path("")))
}

/// The summary of `check` on one function, and the most megabytes that it had resident.
fn check_measured(text: &str) -> (serde_json::Value, u64) {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", text);
    let args = ["check", "f.ll", "--jobs=1", "--json"];
    let run = run_after(&sandbox, "exec /usr/bin/time -f %M -o kilobytes", &args).expect(0);
    (run.json(), sandbox.read("kilobytes").trim().parse::<u64>().expect("a number") >> 10)
}

#[test]
fn a_large_global_takes_little_memory_and_costs_no_input() {
    let (summary, megabytes) = check_measured(
        "@g = global [500000 x i8] zeroinitializer
        declare void @callee()
        define void @f(i32 %i, i8 %x) {
          %k = urem i32 %i, 500000
          %p = getelementptr i8, ptr @g, i32 %k
          store i8 %x, ptr %p
          call void @callee()
          ret void
        }",
    );
    assert!(megabytes < 200 && summary["inputs"].as_u64() >= Some(1000), "{megabytes} {summary}");
}

#[test]
fn many_large_buffers_get_fewer_inputs() {
    let params = Vec::from_iter((0..28).map(|n| format!("ptr %p{n}"))).join(", ");
    let (summary, megabytes) = check_measured(&format!(
        "define void @f({params}) {{
          %far = getelementptr i8, ptr %p0, i32 3000
          store i8 1, ptr %far
          ret void
        }}"
    ));
    assert!(megabytes < 300 && summary["programs"] == 1, "{megabytes} {summary}");
}

#[test]
fn too_little_address_space_is_trouble_and_never_a_finding() {
    let sandbox = Sandbox::new();
    let within = |megabytes: u32, jobs| {
        let limit = format!("ulimit -v {} && exec", megabytes << 10);
        run_after(&sandbox, &limit, &["run", "--seed=1", "--count=4", "--batch=1", jobs])
    };
    within(3000, "--jobs=4").expect(0);
    let runs = (100..500).step_by(8).map(|megabytes| within(megabytes, "--jobs=1"));
    let failed = Vec::from_iter(runs.filter(|run| run.status != Some(0)));
    assert!(failed.iter().all(|run| run.status != Some(1)), "{failed:?}");
    let is_unicorns = |run: &&Run| run.stderr.contains("translator buffer");
    let unicorns = failed.iter().find(is_unicorns).expect("a limit at which Unicorn gives up");
    assert!(unicorns.status == Some(2) && unicorns.stderr.contains("no verdict"), "{unicorns:?}");
}

#[test]
fn a_leaking_compiler_with_address_sanitizer_works() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "leaky.c",
        r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **words) {
            char *command = 0;
            for (int leak = 0; leak < 10; leak++) command = malloc(9000);
            sprintf(command, "llc-14 -filetype=obj '%s' -o '%s'", words[1], words[2]);
            return system(command) != 0;
        }"#,
    );
    let build = ["-fsanitize=address", "leaky.c", "-o", "leaky"];
    finish(Command::new("cc").args(build).current_dir(sandbox.path(""))).expect(0);
    sandbox.write("f.ll", "define i32 @f(i32 %x) {  ret i32 %x  }");
    let mut check = sandbox.command(&["check", "f.ll", "--subject", "./leaky {in} {out}"]);
    finish(check.env("ASAN_OPTIONS", "detect_leaks=1")).expect(0);
}
