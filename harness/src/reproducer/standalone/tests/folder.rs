//! A finding's folder, and what goes into one.

use std::path::Path;
use std::process::Command;

use foldcheck_arch::Target;
use foldcheck_toolchain::{Setup, Subject, join, module_text};
use tempfile::TempDir;

use super::super::processor::Processor;
use super::super::scrutiny::Watch;
use super::super::{SCRIPT, confirm, driver, files, run, script};
use crate::finding::Confirmation;
use crate::oracle::{Build, PreparedTest, Test, canonical};
use crate::workload::{Files, Source, Takers, Workload};

pub(super) struct Folder {
    dir: TempDir,
    subject: Subject,
    setup: Setup,
}

impl Folder {
    pub(super) fn new(test: &Test, spec: &str, target: Target) -> Self {
        let subject = Subject::new(spec).unwrap();
        let build = Build::new(&subject, &Setup { target, ..Setup::default() }).unwrap();
        let prepared = PreparedTest::new(test, None, &build).unwrap();
        let setup = build.setup_for(prepared.target);
        let dir = tempfile::Builder::new().prefix("it's a $finding ").tempdir().unwrap();

        let repro =
            ("repro.ll", module_text(&prepared.source.module, target, subject.dialect(&setup)));
        for (name, text) in files(&prepared, &subject, &setup).into_iter().chain([repro]) {
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        Self { dir, subject, setup }
    }

    /// With every check that any finding can ask for.
    pub(super) fn strictest(test: &Test, spec: &str, target: Target) -> Self {
        let folder = Self::new(test, spec, target);
        let Self { dir, subject, setup } = &folder;
        let build = Build::new(subject, setup).unwrap();
        let prepared = PreparedTest::new(test, None, &build).unwrap();
        let (case, input) = (&prepared.test.cases[0], &prepared.emulator_inputs()[0]);
        let driver = driver::source(&prepared, case, input, setup.target, Watch::Everything);
        std::fs::write(dir.path().join("driver.s"), driver).unwrap();
        let script = script::text(
            subject,
            setup,
            &prepared.source.module,
            Processor::smallest(setup.target),
            None,
        );
        std::fs::write(dir.path().join(SCRIPT), script).unwrap();
        folder
    }

    pub(super) fn confirm(&self) -> Confirmation {
        let confirmation = confirm(self.dir.path(), &self.subject, &self.setup).unwrap();
        assert_eq!(self.dir.path().read_dir().unwrap().count(), 6);
        confirmation
    }

    #[track_caller]
    pub(super) fn expect(&self, status: i32, message: &str) {
        let (actual, output) = run(self.dir.path(), &self.subject, &self.setup).unwrap();
        let repro = std::fs::read_to_string(self.dir.path().join("repro.ll")).unwrap();
        assert!(
            actual == Some(status) && output.contains(message),
            "not {status} with `{message}`, but {actual:?}:\n{output}\n{}\n{repro}",
            self.subject
        );
    }

    /// Runs the script as a user does, from somewhere else.
    pub(super) fn run_with(&self, variable: &str, value: &str) -> Option<i32> {
        let mut command = Command::new("sh");
        command.arg(self.script()).current_dir("/").env(variable, value);
        command.output().unwrap().status.code()
    }

    /// The script's status on what another compiler makes of `repro.ll`, as in a bisection.
    pub(super) fn run_on(&self, spec: &str) -> Option<i32> {
        let source = Source::read(&self.dir.path().join("repro.ll")).unwrap();
        let built = Subject::new(spec).unwrap().build(&source.parsed.module, &self.setup);
        let object = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&object, built.unwrap().unwrap()).unwrap();
        self.run_with("REPRO_OBJECT", object.path().to_str().unwrap())
    }

    fn script(&self) -> std::path::PathBuf {
        self.dir.path().join(SCRIPT)
    }

    pub(super) fn has_blind_spot(&self) -> bool {
        std::fs::read_to_string(self.script()).unwrap().contains("here, but")
    }
}

pub(super) fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--version").output().is_ok()
}

pub(super) fn newest_llvm() -> u32 {
    (14..40).rev().find(|release| is_installed(&format!("llc-{release}"))).expect("an llc-N")
}

pub(super) fn first_case(workload: &Workload, position: u64, target: Target) -> Test {
    let (program, inputs) = workload.make(position, &Takers::on(target)).unwrap();
    Test::new(canonical(&program), inputs.cases).narrowed(None)
}

/// The function `@f` of a module, on one input.
pub(super) fn test_of(text: &str, input: &str) -> Test {
    let parsed = foldcheck_ir::parse(text).unwrap();
    let mut files = Files::new(vec![Source::new(Path::new("test.ll"), parsed)]);
    files.select(&["f".to_owned()]).unwrap();
    files.inputs.push(input.to_owned());
    let test = first_case(&files.into(), 0, Target::default());
    assert_eq!(test.cases.len(), 1, "the input is dropped");
    test
}

/// A "compiler" whose `f` is this assembly, whatever it is given.
pub(super) fn assembler(body: &str) -> String {
    assembler_for(Target::default(), body)
}

/// The same in the target's instruction set. It takes instructions that the target lacks.
pub(super) fn assembler_for(target: Target, body: &str) -> String {
    let set = if target.triple.starts_with("thumb") { "thumb" } else { "arm" };
    let script = format!(r#"echo "$1" | llvm-mc-14 -triple={set}v8a-eabi -filetype=obj -o "$2""#);
    let source = format!(".global f; .type f, %function; f: {body}");
    join(&["sh", "-c", &script, "{in}", &source, "{out}"].map(str::to_owned))
}
