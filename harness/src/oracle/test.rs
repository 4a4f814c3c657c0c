//! What the oracle is asked: a program with its inputs.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;

use foldcheck_arch::Target;
use foldcheck_emu::Fingerprint;
use foldcheck_ir::{CSource, Case, Function, Input, Interpreter, Op, Program, Signature};
use foldcheck_toolchain::{InputLanguage, byte_order};

use super::compiler_input::{CompilerInput, SharedNames, Slot, canonical};
use super::emulator_input::EmulatorInput;
use super::{Build, Verdict};
use crate::finding::{CFunction, Example, Symptom};

/// A program with its inputs.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) program: Program,
    pub(crate) cases: Vec<Case>,
    /// The number of the user's file that it is from. Tests of one file share its globals and
    /// declarations in a batch, as its functions do.
    pub(crate) file: Option<usize>,
}

impl Test {
    pub(crate) fn new(program: Program, cases: Vec<Case>) -> Self {
        Self { program, cases, file: None }
    }

    /// A stored program with its one input, and what the interpreter says of it today.
    pub(crate) fn of(example: &Example) -> Result<Self, String> {
        let program = example.parse()?;
        let run = |input| Case::new(&mut Interpreter::new(&program), input);
        let case = example.input.clone().map(run).transpose();
        let case = case.map_err(|dropped| format!("its input says nothing: {dropped}"))?;
        Ok(Self::new(program, Vec::from_iter(case)))
    }

    /// The program and its first input, to be stored.
    pub(crate) fn example(&self, origin: impl Display, symptom: Symptom) -> Example {
        Example {
            origin: origin.to_string(),
            program: canonical(&self.program).to_string(),
            source: self.program.module.source.as_deref().map(|file| CFunction {
                function: self.program.function().name.clone(),
                file: file.clone(),
            }),
            input: self.cases.first().map(self_contained),
            symptom,
        }
    }

    /// The same, where compilers get this C file.
    pub(crate) fn with_source(&self, source: CSource) -> Self {
        let mut test = self.clone();
        test.program.module.source = Some(source.into());
        test
    }

    /// The same program on one of its inputs.
    pub(crate) fn narrowed(&self, case: Option<usize>) -> Self {
        Self::new(
            self.program.clone(),
            self.cases.iter().skip(case.unwrap_or(0)).take(1).cloned().collect(),
        )
    }
}

/// A test, ready for one build to compile, and to run.
pub(crate) struct PreparedTest<'a> {
    /// As the build's flags let it behave.
    pub(crate) test: Cow<'a, Test>,
    /// The original number of each case, if those flags may have dropped some.
    case_numbers: Option<Vec<usize>>,
    /// The target in effect.
    pub(crate) target: Target,
    pub(crate) source: CompilerInput,
    pub(crate) emulation: EmulatorInput,
    /// The last code that was right on it.
    pub(super) right_code: RefCell<Option<Fingerprint>>,
}

impl<'a> PreparedTest<'a> {
    /// `slot` is the test's place in its batch, or `None` if it is alone.
    pub(crate) fn new(
        test: &'a Test,
        slot: Option<Slot<'_>>,
        build: &Build,
    ) -> Result<Self, String> {
        let (mut test, mut case_numbers) = (Cow::Borrowed(test), None);
        let is_c = build.language_of(&test.program.module) == InputLanguage::C;
        if is_c && !build.subject.languages().contains(&InputLanguage::C) {
            return Err("it is C, which the compiler does not take".to_owned());
        }
        if build.attributes.changes_meaning() || (is_c && !test.program.module.is_strict) {
            let mut program = test.program.clone();
            program.module.is_strict |= is_c;
            build.add_attributes(&mut program.module);
            let mut interpreter = Interpreter::new(&program);
            let again =
                test.cases.iter().map(|case| Case::new(&mut interpreter, case.input.clone()));
            let (numbers, cases): (Vec<_>, Vec<_>) =
                again.enumerate().filter_map(|(number, case)| Some((number, case.ok()?))).unzip();
            if cases.is_empty() && !test.cases.is_empty() {
                return Err("every input is dropped under the subject's flags".to_owned());
            }
            (test, case_numbers) =
                (Cow::Owned(Test { program, cases, file: test.file }), Some(numbers));
        }
        if test.program.module.byte_order != byte_order(build.setup.target) {
            return Err(format!(
                "its data layout is not {}, as the target is",
                build.setup.target.byte_order
            ));
        }
        require_known_intrinsics(&test.program, build)?;
        let target = build.target_for(&test.program.module)?;
        let source = CompilerInput::new(&test.program, slot, build, target);
        if is_c && source.module.source.is_none() {
            // Here, so that it does not spoil its batch.
            source.module.to_c(build.setup.c_dialect).map_err(|why| why.to_string())?;
        }
        let emulation = EmulatorInput::new(&test, &source, build, target)?;
        Ok(Self { test, case_numbers, target, source, emulation, right_code: RefCell::default() })
    }

    /// Makes tests ready to share one module.
    pub(crate) fn all(
        tests: impl IntoIterator<Item = &'a Test>,
        build: &Build,
    ) -> Vec<Result<Self, String>> {
        let mut names = SharedNames::default();
        tests
            .into_iter()
            .enumerate()
            .map(|(number, test)| {
                Self::new(test, Some(Slot { number, file: test.file, names: &mut names }), build)
            })
            .collect()
    }

    /// That of the function under test, not of its wrapper.
    pub(crate) fn signature(&self) -> &Signature {
        self.test.program.function().signature()
    }

    /// A verdict on it, with the input's number in the test that it was prepared from.
    pub(super) fn about_original(&self, verdict: Verdict) -> Verdict {
        match (verdict, &self.case_numbers) {
            (Verdict::Wrong(Some(case), symptom), Some(numbers)) => {
                Verdict::Wrong(Some(numbers[case]), symptom)
            }
            (verdict, _) => verdict,
        }
    }
}

/// The input with the values that its run took from a reference build, each once.
fn self_contained(case: &Case) -> Input {
    let (mut seen, values) = (HashSet::new(), case.expected.reference_values.iter());
    Input {
        reference_values: values.filter(|&it| seen.insert(it)).cloned().collect(),
        ..case.input.clone()
    }
}

fn require_known_intrinsics(program: &Program, build: &Build) -> Result<(), String> {
    for (_, op) in program
        .module
        .functions
        .values()
        .filter(|_| program.module.source.is_none())
        .flat_map(Function::all_ops)
    {
        if let Op::Intrinsic { intrinsic, .. } = *op
            && intrinsic.first_release() > 0
            && build.predates(intrinsic.first_release())
        {
            return Err(format!(
                "llvm.{} needs LLVM {}",
                intrinsic.name(),
                intrinsic.first_release()
            ));
        }
    }
    Ok(())
}
