//! The built-in compiler as a subject.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::str::FromStr;

use foldcheck_arch::Target;
use foldcheck_compiler::{
    DeMorganForm, Error as CompileError, Fault, Options, Pass, Problem, Rule, RuleCounts, run_pass,
};
use foldcheck_ir::{Dialect, Function, Module};

use crate::listing::Language;
use crate::spec::Words;
use crate::{
    Blame, BuildError, Built, Error, FileNames, Inquiry, Isolated, Judgement, Rewrite, Setup, Step,
    Subject, Toolchain, module_text,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Builtin {
    /// In the order they run.
    passes: Vec<Pass>,
    faults: Vec<Fault>,
    demorgan: DeMorganForm,
}

pub(crate) fn read(stages: &[Words]) -> Option<Result<Subject, Error>> {
    match stages {
        [words] if words.program() == "builtin" => {
            Some(Builtin::new(&words[1..]).map(Subject::from))
        }
        _ => None,
    }
}

/// A pass that rewrites IR.
pub struct IrPass {
    pass: Pass,
    options: Options,
}

impl IrPass {
    /// Runs it, and says whether it changed anything.
    pub fn run(&self, module: &mut Module, fired: &mut RuleCounts) -> Result<bool, BuildError> {
        catching(|| run_pass(self.pass, module, &self.options, fired))
    }

    /// Whether it may leave more instructions than it found.
    pub fn may_add_instructions(&self) -> bool {
        self.pass.may_add_instructions()
    }
}

impl fmt::Display for IrPass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pass.fmt(out)
    }
}

fn names<T: FromStr<Err: fmt::Display>>(list: &str) -> Result<Vec<T>, Error> {
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    names
        .map(|name| name.parse().map_err(|error: T::Err| Error::Usage(error.to_string())))
        .collect()
}

/// Runs a part of the built-in compiler, whose panic is a crash like any other compiler's.
fn catching<T>(part: impl FnOnce() -> T) -> Result<T, BuildError> {
    catch_unwind(AssertUnwindSafe(part)).map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        BuildError::crash("panicked", format!("error: {}", message.unwrap_or_default()))
    })
}

impl Builtin {
    /// Reads the words after `builtin`.
    fn new(words: &[String]) -> Result<Self, Error> {
        let (mut passes, mut faults) = (Pass::ALL.to_vec(), Vec::<Fault>::new());
        let mut demorgan = DeMorganForm::default();
        let mut words = words.iter().flat_map(|word| word.splitn(2, '='));
        while let Some(option) = words.next() {
            match (option, (option != "--no-fold").then(|| words.next()).flatten()) {
                ("--no-fold", _) => passes.clear(),
                ("--demorgan", Some(form)) if let Ok(form) = form.parse() => demorgan = form,
                ("--passes", Some(list)) => passes = names(list)?,
                ("--fault", Some(list)) => faults.extend(names::<Fault>(list)?),
                _ => {
                    let expected = "`builtin` takes --no-fold, --passes=LIST, --demorgan=sink|duplicate and --fault NAME";
                    return Err(Error::Usage(format!("{expected}, not `{option}` as it stands")));
                }
            }
        }
        // Such a run would pass, and look like a fault that cannot be found.
        if let Some((fault, pass)) = faults
            .iter()
            .find_map(|fault| Some(fault).zip(fault.pass().filter(|pass| !passes.contains(pass))))
        {
            return Err(Error::Usage(format!(
                "the fault {fault} is in {pass}, which is switched off"
            )));
        }
        passes = Pass::ALL.iter().copied().filter(|pass| passes.contains(pass)).collect();
        Ok(Self { passes, faults, demorgan })
    }

    pub(crate) fn planted(fault: Fault) -> Self {
        Self { passes: Vec::from_iter(fault.pass()), faults: vec![fault], ..Self::default() }
    }

    fn with_passes(&self, passes: impl IntoIterator<Item = Pass>) -> Self {
        Self { passes: passes.into_iter().collect(), ..self.clone() }
    }

    /// What the last of some folds does to the IR.
    fn last_rewrite(
        &self,
        passes: &[Pass],
        inquiry: &Inquiry<'_>,
    ) -> Result<Option<Rewrite>, Error> {
        let ir = |passes: &[Pass]| {
            self.with_passes(passes.iter().copied()).final_ir(inquiry.module, inquiry.setup)
        };
        let Some((last, earlier)) = passes.split_last() else { return Ok(None) };
        let texts = ir(earlier)?.ok().zip(ir(passes)?.ok());
        Ok(texts
            .and_then(|(before, after)| Rewrite::between(last, Language::Ir, [&before, &after])))
    }

    fn options(&self) -> Options {
        Options::no_fold()
            .with_demorgan(self.demorgan)
            .with_passes(self.passes.iter().copied())
            .with_faults(self.faults.iter().copied())
    }

    fn compile(&self, module: &Module) -> Result<Vec<u8>, BuildError> {
        let compiled = catching(|| foldcheck_compiler::compile(module, &self.options()))?;
        compiled.map_err(|error| match error {
            CompileError::GlobalsTooLarge { .. } => BuildError::Unsupported(
                "its globals are too large for the built-in compiler".to_owned(),
            ),
            CompileError::Function {
                problem:
                    problem @ (Problem::FrameTooLarge { .. }
                    | Problem::CodeTooLarge
                    | Problem::Declined(_)),
                ..
            } => BuildError::Unsupported(problem.to_string()),
            _ => BuildError::crash("failed", format!("error: {error}")),
        })
    }
}

impl Toolchain for Builtin {
    fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>> {
        if setup.target.triple != Target::ARMV7A.triple {
            let problem = format!("compiles only for {}; name another --subject", Target::ARMV7A);
            return Err(Error::subject(self, problem));
        }
        Ok(self.compile(module))
    }

    fn final_ir(&self, module: &Module, setup: &Setup) -> Built<String> {
        let (mut module, mut fired) = (module.clone(), RuleCounts::default());
        let ran = self
            .ir_passes()
            .iter()
            .try_for_each(|pass| pass.run(&mut module, &mut fired).map(drop));
        Ok(ran.map(|()| module_text(&module, setup.target, Dialect::LATEST)))
    }

    fn steps(&self, _: Target, files: &FileNames<'_>) -> Vec<Step> {
        let words = |_, input: &str, output: &str| {
            let spec = self.to_string();
            let words =
                ["foldcheck", "compile", input, "--subject", &spec, "--emit", "obj", "-o", output];
            words.map(str::to_owned).to_vec()
        };
        files.chain(1, |_| "ll", words)
    }

    fn dialect(&self, _: &Setup) -> Dialect {
        Dialect::LATEST
    }

    fn files(&self) -> Vec<PathBuf> {
        Vec::from_iter(std::env::current_exe())
    }

    /// The last fold of the shortest run of folds that is wrong.
    fn blame(&self, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
        for count in 0..=self.passes.len() {
            let passes = &self.passes[..count];
            if inquiry.ask(self.with_passes(passes.iter().copied()))? == Judgement::Wrong {
                return Ok(match passes.last() {
                    Some(pass) => {
                        Blame::new(pass, "It is the first fold with which the result is wrong.")
                            .with(self.last_rewrite(passes, inquiry)?)
                    }
                    None => Blame::new("back-end", "It is wrong with every fold switched off."),
                });
            }
        }
        Ok(Blame::unknown("It did not fail again."))
    }

    fn isolate(&self, inquiry: &mut Inquiry<'_>) -> Result<Option<Isolated>, Error> {
        let with =
            |faults: &[Fault]| Subject::from(Self { faults: faults.to_vec(), ..self.clone() });
        if self.faults.is_empty() || inquiry.ask(with(&[]))? == Judgement::Wrong {
            return Ok(None);
        }
        for &fault in &self.faults {
            if inquiry.ask(with(&[fault]))? == Judgement::Wrong {
                return Ok(Some(Isolated { fault: fault.to_string(), build: with(&[fault]) }));
            }
        }
        Ok(None)
    }

    fn versions(&self) -> Vec<String> {
        vec![format!("foldcheck {}", env!("CARGO_PKG_VERSION"))]
    }

    fn takes_extensions(&self) -> bool {
        false
    }

    fn lacking(&self, module: &Module, function: &Function) -> Option<&'static str> {
        foldcheck_compiler::lacking(module, function)
    }

    fn is_in_process(&self) -> bool {
        true
    }

    fn only_target(&self) -> Option<Target> {
        Some(Target::ARMV7A)
    }

    fn default_baseline(&self) -> Option<Subject> {
        Some(Self::default().into())
    }

    fn without_faults(&self) -> Option<Subject> {
        Some(Self { faults: Vec::new(), ..self.clone() }.into())
    }

    fn ir_passes(&self) -> Vec<IrPass> {
        let passes = self.passes.iter().filter(|&&pass| pass != Pass::BoolFold);
        passes.map(|&pass| IrPass { pass, options: self.options() }).collect()
    }

    fn back_end(&self) -> Option<Subject> {
        let rest = self.passes.iter().copied().filter(|&pass| pass == Pass::BoolFold);
        Some(self.with_passes(rest).into())
    }

    fn rule_counts(&self, fired: &RuleCounts) -> Vec<(String, u64)> {
        let options = self.options();
        let rules = Rule::ALL.iter().filter(|&&rule| options.uses(rule));
        rules.map(|&rule| (format!("{}/{rule}", rule.pass()), fired.of(rule))).collect()
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("builtin")?;
        if self.passes.is_empty() {
            out.write_str(" --no-fold")?;
        } else if self.passes != Pass::ALL {
            let passes: Vec<String> = self.passes.iter().map(Pass::to_string).collect();
            write!(out, " --passes={}", passes.join(","))?;
        }
        if self.demorgan != DeMorganForm::default() {
            write!(out, " --demorgan={}", self.demorgan)?;
        }
        self.faults.iter().try_for_each(|fault| write!(out, " --fault {fault}"))
    }
}
