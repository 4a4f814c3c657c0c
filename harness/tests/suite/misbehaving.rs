//! Stand-in compilers that crash, hang, flood their output, write nothing and write garbage.

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Sandbox, wait_until};

/// Twelve functions, of which one has a `%guilty`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let function = |index| {
        let name = if index == 7 { "guilty" } else { "x" };
        format!(
            "define i32 @fn{index}(i32 %{name}) {{  %r = mul i32 %{name}, {index}  ret i32 %r  }}\n"
        )
    };
    sandbox.write("f.ll", (0..12).map(function).collect::<String>());
    sandbox
}

/// A compiler that does `misdeed` on a module with the guilty function.
fn misbehaving(sandbox: &Sandbox, misdeed: &str) -> String {
    sandbox.compiler(
        "cc",
        &format!(
            r#"llc-14 -filetype=obj "$1" -o "$2"; if grep -q guilty "$1"; then {misdeed}; fi"#
        ),
    )
}

#[test]
fn the_guilty_function_is_found_and_the_others_are_still_compared() {
    for (misdeed, kind, told) in [
        ("echo 'it broke <here>' >&2; kill -SEGV $$", "compiler-crash", "it broke <here>"),
        ("echo \"in function f_0\" >&2; exit 3", "compiler-crash", "exit status: 3"),
        ("sleep 600", "compiler-timeout", "in time"),
        ("yes flood >&2", "compiler-timeout", "bytes omitted"),
        ("head -c 50000000 /dev/zero | tr '\\0' x >&2; exit 1", "compiler-crash", "bytes omitted"),
        ("rm \"$2\"", "compiler-crash", "no output file"),
        (": > \"$2\"", "compiler-crash", "unusable object"),
        ("head -c 2000 /dev/urandom > \"$2\"", "compiler-crash", "unusable object"),
        ("truncate -s 200 \"$2\"", "compiler-crash", "unusable object"),
    ] {
        let sandbox = sandbox();
        let timeout = if kind == "compiler-timeout" { "2s" } else { "60s" };
        let args = [
            "check",
            "f.ll",
            "--subject",
            &misbehaving(&sandbox, misdeed),
            "--timeout",
            timeout,
            "--no-reduce",
            "--json",
        ];
        let run = sandbox.run(&args).expect(1);
        let [finding] = &run.findings()[..] else { panic!("{misdeed}: {run:?}") };
        let original = sandbox.stored(finding)["original"].to_string();
        assert!(
            finding["kind"] == kind && original.contains("@fn7") && original.contains(told),
            "{misdeed}: {original:.2000}"
        );
        assert!(original.len() < 100_000);
        assert_eq!(run.json()["programs"], 11);
        assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn one_that_always_misbehaves_is_a_broken_set_up() {
    for (misdeed, message) in [
        ("echo 'no such target' >&2; exit 1", "no such target"),
        ("sleep 600", "in time"),
        ("true", "no output file"),
        ("echo garbage > \"$2\"", "unusable object"),
        (
            "echo | llvm-mc-14 -triple=armv7a-linux-gnueabihf -filetype=obj -o \"$2\"",
            "without the function",
        ),
    ] {
        let sandbox = Sandbox::new();
        let timeout = if misdeed.starts_with("sleep") { "200ms" } else { "60s" };
        sandbox
            .run(&["run", "--subject", &sandbox.compiler("cc", misdeed), "--timeout", timeout])
            .assert_refused(message);
    }
}

#[test]
fn a_compiler_that_is_only_noisy_is_fine_and_has_its_limits() {
    let sandbox = sandbox();
    let noisy = misbehaving(&sandbox, "ulimit -c > limit; head -c 20000000 /dev/zero >&2");
    assert_eq!(
        sandbox.run(&["check", "f.ll", "--subject", &noisy, "--json"]).expect(0).json()["programs"],
        12
    );
    assert_eq!(sandbox.read("limit").trim(), "0");
}

#[test]
fn not_even_a_grandchild_outlives_foldcheck() {
    for signal in [Signal::KILL, Signal::INT] {
        let sandbox = sandbox();
        let spec = misbehaving(&sandbox, "sleep 600 & echo $! > started; mv started pid; wait");
        let mut command =
            sandbox.command(&["check", "f.ll", "--subject", &spec, "--timeout", "1h"]);
        let foldcheck = command
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        wait_until(|| sandbox.path("pid").exists());
        kill_process(Pid::from_child(&foldcheck), signal).unwrap();
        let printed = String::from_utf8(foldcheck.wait_with_output().unwrap().stdout).unwrap();
        let stat = format!("/proc/{}/stat", sandbox.read("pid").trim());
        wait_until(|| std::fs::read_to_string(&stat).ok().is_none_or(|stat| stat.contains(") Z")));
        if signal == Signal::INT {
            assert!(printed.contains("interrupted"), "{printed}");
            assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
        }
    }
}

#[test]
fn a_function_that_hangs_a_batch_is_found_without_a_search() {
    let sandbox = Sandbox::new();
    // It hangs on `minsize`, and like LLVM names its function when it is aborted.
    let script = format!(
        "name=$(grep -m 1 '^define.* minsize' \"$1\" | grep -o '@[a-z0-9_]*')
         [ -z \"$name\" ] && exec {} compile \"$1\" --emit obj -o \"$2\"
         echo \"$name\" >> hangs; trap 'echo \"in $name\"; exit 1' ABRT; sleep 600 & wait",
        env!("CARGO_BIN_EXE_foldcheck")
    );
    let subject = sandbox.compiler("slow", &script);
    let args = ["run", "--seed=1", "--count=12", "--time=1h", "--jobs=1", "--timeout=3s", "--json"];
    let summary = sandbox.run(&[&args[..], &["--subject", &subject]].concat()).expect(1).json();
    assert_eq!(summary["findings"][0]["kind"], "compiler-timeout");
    assert!(summary["programs"].as_u64() >= Some(8), "{summary}");
    // Each in a batch, then alone, and once more to confirm it.
    assert_eq!(
        sandbox.read("hangs").lines().count() as u64,
        3 * summary["untriaged"].as_u64().unwrap()
    );
}

#[test]
fn only_its_own_known_crash_excuses_a_subject_that_compared_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", "define i32 @f(i32 %x) {  %r = mul i32 %x, 77  ret i32 %r  }");
    let compiler = |name, edit| {
        let script =
            format!(r#"grep -q ', 77' "$1" && {{ {edit}; }}; llc-14 -filetype=obj "$1" -o "$2""#);
        sandbox.compiler(name, &script)
    };
    let crashing = compiler("crashing", "kill -SEGV $$");
    let unknown_helper =
        r#"sed -i 's/^  ret/  call void @absent()\n&/; $a declare void @absent()' "$1""#;
    let idle = compiler("idle", unknown_helper);
    let check =
        |more: &[&str]| sandbox.run(&[&["check", "f.ll", "--subject", &crashing], more].concat());
    check(&["--out=known"]).expect(1);
    check(&["--known=known", "--out=alone"]).expect(0);
    sandbox.run(&["report", "alone", "--out=report"]).expect(0);
    check(&["--known=known", "--out=both", "--subject", &idle])
        .assert_refused("nothing could be compared");
    sandbox.run(&["report", "both", "--out=report"]).assert_refused("compared nothing");
}
