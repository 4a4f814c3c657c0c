//! `check` on users' C.

use serde_json::json;

use crate::common::{Run, Sandbox, finish, newest_llvm};

const GCC: &str = "arm-none-eabi-gcc -O2";
const M4: &str = "thumbv7em-none-eabihf";

fn check(sandbox: &Sandbox, subject: &str, more: &[&str]) -> Run {
    sandbox.run(&[&["check", "--json", "--subject", subject, "--target", M4], more].concat())
}

fn check_text(text: &str, subject: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("case.c", text);
    check(&sandbox, subject, &["case.c", "--min-compared=0"])
}

/// A compiler of C that edits the text with `sed`, and then runs GCC.
fn editing(sandbox: &Sandbox, edit: &str) -> String {
    let gcc = "arm-none-eabi-gcc -O1 -mcpu=cortex-m4 -mfloat-abi=hard -ffp-contract=off -w -x c -c";
    sandbox.compiler("cc", &format!("sed '{edit}' \"$1\" | {gcc} - -o \"$2\""))
}

#[test]
fn ordinary_c_passes_with_gcc_and_clang() {
    let text = include_str!("../front-ends/ordinary.c");
    for subject in [GCC.to_owned(), format!("clang-{} -O2", newest_llvm())] {
        let summary = check_text(text, &subject).expect(0).json();
        let [compared, all] = ["programs", "attempted"].map(|key| summary[key].as_u64().unwrap());
        assert!(all > 10 && compared * 10 >= all * 9, "{summary}");
    }
}

#[test]
fn undefined_behaviour_is_no_finding() {
    let text = "int grows(int x) { return x + 1 > x; }
        int shifted(int x, int n) { return x << n >> n; }
        int doubled(int x) { return x * 2 / 2; }
        int unset(int x) { int y; if (x > 3) y = x; return y; }
        int *dangling(int x) { int *p = &x; return x ? p : 0; }
        int whole(float x) { return (unsigned char)x; }";
    assert_eq!(check_text(text, GCC).expect(0).json()["programs"], 6);
}

#[test]
fn a_result_that_may_rightly_differ_is_a_skip_with_its_reason() {
    for (text, reason) in [
        (
            "static inline int is_known(int x) { return __builtin_constant_p(x); }
             int f(int x) { return x + is_known(3); }",
            "__builtin_constant_p",
        ),
        (
            "int count; static int next(void) { return ++count; }
             int f(void) { return count + next(); }",
            "the order in which operands are evaluated",
        ),
        ("int f(int *i, short *s) { *i = 1; *s = 2; return *i; }", "aliasing rules"),
        ("int g(int) __attribute__((const)); int f(int x) { return g(x) + g(x); }", "`const`"),
    ] {
        let summary = check_text(&format!("{text}\nint other(void) {{ return 1; }}"), GCC);
        let skipped = summary.expect(0).json()["skipped"].to_string();
        assert!(skipped.contains(reason), "{text}: {skipped}");
    }
}

#[test]
fn a_syntax_error_shows_the_message_of_the_compiler() {
    check_text("int f(void) { return 1 +; }\n", GCC).assert_refused("expected expression");
    check_text("#include \"absent.h\"\n", GCC).assert_refused("absent.h");
}

#[test]
fn without_a_clang_the_message_asks_for_one() {
    let sandbox = Sandbox::new();
    sandbox.write("case.c", "int f(void) { return 1; }\n");
    let mut command = sandbox.command(&["check", "case.c", "--subject", GCC, "--target", M4]);
    finish(command.env("CLANG", "no-such-clang")).assert_refused("clang");
}

#[test]
fn flags_come_from_the_command_line_or_the_compilation_database() {
    let sandbox = Sandbox::new();
    for folder in ["my headers", "src"] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
    }
    sandbox.write("my headers/gain.h", "#define GAIN (3 * SCALE)\n");
    sandbox
        .write("src/amp.c", "#include <gain.h>\nunsigned amp(unsigned x) { return x * GAIN; }\n");
    check(&sandbox, GCC, &["src"]).assert_refused("gain.h");
    let flags = ["src", "-I", "my headers", "-DSCALE=2"];
    assert_eq!(check(&sandbox, GCC, &flags).expect(0).json()["programs"], 1);

    let command = "cc -I'my headers' -DSCALE=2 -O0 -c src/amp.c -o amp.o";
    let database =
        json!([{ "directory": sandbox.path(""), "file": "src/amp.c", "command": command }]);
    sandbox.write("compile_commands.json", database.to_string());
    for path in ["compile_commands.json", "src/amp.c"] {
        assert_eq!(check(&sandbox, GCC, &[path]).expect(0).json()["programs"], 1);
    }
}

#[test]
fn a_finding_is_cut_down_and_has_a_script_for_c_vise() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "case.c",
        "#include <stdint.h>
         uint32_t unrelated(uint32_t x) { return x / 3; }
         static uint32_t mask(uint32_t x) { return x & 4660; }
         uint32_t masked(uint32_t x) { return mask(x) + 1; }\n",
    );
    let subject =
        editing(&sandbox, "s/4660/4661/").replace("./", &sandbox.path("").to_string_lossy());
    let run = check(&sandbox, &subject, &["case.c", "--function=masked"]).expect(1);
    let folder = sandbox.path(run.findings()[0]["dir"].as_str().unwrap());
    let repro = sandbox.read(folder.join("repro.c"));
    assert!(repro.contains("x & 4660") && !repro.contains("unrelated"), "{repro}");
    sandbox.run(&["replay", "results/latest"]).expect(1);

    let is_interesting = || {
        let mut script = std::process::Command::new(folder.join("interesting.sh"));
        script.current_dir(&folder).env("FOLDCHECK", env!("CARGO_BIN_EXE_foldcheck"));
        finish(script.env("XDG_STATE_HOME", sandbox.path("state"))).status == Some(0)
    };
    assert!(is_interesting());
    let source = folder.join("source.c");
    std::fs::write(&source, sandbox.read(&source).replace("4660", "4")).unwrap();
    assert!(!is_interesting());
}

#[test]
fn a_static_function_is_checked_too() {
    let sandbox = Sandbox::new();
    sandbox
        .write("case.c", "static int low(int x) { return x & 4660; }\nint (*hook)(int) = low;\n");
    let run = check(&sandbox, &editing(&sandbox, "s/4660/4661/"), &["case.c"]).expect(1);
    assert!(run.findings()[0]["title"].as_str().unwrap().contains("low"), "{run:?}");
}

#[test]
fn compile_takes_c_and_llc_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("case.c", "int lead(unsigned x) { return __builtin_clz(x); }\n");
    let run =
        sandbox.run(&["compile", "case.c", "--subject", GCC, "--target", M4, "--emit", "asm"]);
    assert!(run.expect(0).stdout.contains("clz r0, r0"));
    check(&sandbox, "llc-14 -O2", &["case.c"]).assert_refused("does not take C");
}
