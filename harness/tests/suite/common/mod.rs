//! Runs the `foldcheck` binary in a folder of its own.

pub(crate) mod bury;
pub(crate) mod real_bugs;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    #[track_caller]
    pub(crate) fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub(crate) fn findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().expect("a list of findings").clone()
    }

    #[track_caller]
    pub(crate) fn assert_refused(self, message: &str) {
        let run = self.expect(2);
        assert!(run.stderr.contains(message), "no `{message}` in: {}", run.stderr);
    }
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().expect("a temporary folder"));
        std::fs::create_dir(sandbox.path("tmp")).expect("a folder");
        sandbox
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).expect("a writable file");
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(&name))
            .unwrap_or_else(|error| panic!("{:?}: {error}", name.as_ref()))
    }

    /// Writes a shell script that gets the `.ll` file and the object as `$1` and `$2`, and gives its SPEC.
    pub(crate) fn compiler(&self, name: &str, script: &str) -> String {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        format!("sh ./{name} {{in}} {{out}}")
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_foldcheck"));
        command.args(args).current_dir(self.0.path()).env("TMPDIR", self.path("tmp"));
        command.env("XDG_STATE_HOME", self.path("state"));
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        finish(&mut self.command(args))
    }

    /// The `finding.json` of a finding in a summary.
    pub(crate) fn stored(&self, finding: &Value) -> Value {
        let folder = finding["dir"].as_str().expect("a folder");
        serde_json::from_str(&self.read(Path::new(folder).join("finding.json"))).expect("JSON")
    }
}

impl real_bugs::RealBug {
    /// Runs `check --json` with the tools of one release.
    pub(crate) fn check(&self, sandbox: &Sandbox, release: u32, more: &[&str]) -> Run {
        let (subject, target) = (self.subject(release), self.header("target"));
        let args = ["check", self.file(), "--subject", &subject, "--target", target, "--json"];
        sandbox.run(&[&args, &["--function=f"][..], more].concat())
    }
}

pub(crate) fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// The newest release of which llc, opt and clang are all installed.
pub(crate) fn newest_llvm() -> u32 {
    static NEWEST: std::sync::LazyLock<u32> = std::sync::LazyLock::new(find_newest_llvm);
    *NEWEST
}

fn find_newest_llvm() -> u32 {
    let has = |tool: String| Command::new(tool).arg("--version").output().is_ok();
    let is_whole =
        |release: &u32| ["llc", "opt", "clang"].iter().all(|tool| has(format!("{tool}-{release}")));
    (14..40).rev().find(is_whole).expect("no llc-N, opt-N and clang-N; run `make test`")
}

/// A function of two `i32`s with one instruction, such as `xor` or `icmp ult`.
pub(crate) fn binary(name: &str, operation: &str) -> String {
    let result = if operation.starts_with("icmp") { "i1" } else { "i32" };
    format!(
        "define {result} @{name}(i32 %x, i32 %y) {{\n  %r = {operation} i32 %x, %y\n  ret {result} %r\n}}\n"
    )
}

impl Sandbox {
    /// A compiler that runs `script` on the `.ll` file `$1`, and then the newest llc.
    pub(crate) fn before_llc(&self, name: &str, script: &str) -> String {
        self.compiler(
            name,
            &format!("{script}\nexec llc-{} -O1 -filetype=obj \"$1\" -o \"$2\"", newest_llvm()),
        )
    }

    /// Checks `ir` with a subject, in which `-N` stands for the newest release.
    pub(crate) fn check(&self, ir: &str, subject: &str, more: &[&str]) -> Run {
        self.write("case.ll", ir);
        let subject = subject.replace("-N", &format!("-{}", newest_llvm()));
        self.run(&[&["check", "case.ll", "--json", "--subject", &subject], more].concat())
    }
}

pub(crate) fn wait_until(condition: impl Fn() -> bool) {
    let tries = (0..6000)
        .take_while(|_| !condition())
        .map(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
        .count();
    assert!(tries < 6000, "it never happened");
}
