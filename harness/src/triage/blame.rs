//! Finds the guilty fold or pass.

use super::{Failure, pass_names};
use crate::oracle::{Bound, Oracle, Test};
use crate::subject::{Builtin, Compiler, LlvmTool, Pipeline};
use crate::{Error, Judgement, Subject, Symptom};

/// More passes than any pipeline runs on a reduced program.
const NO_LIMIT: usize = 1_000_000;

/// Switches that replace or skip what `-opt-bisect-limit` cannot.
const CURES: [&[&str]; 4] =
    [&["-combiner-disabled"], &["-fast-isel=false"], &["-fast-isel"], &["-global-isel"]];

pub(super) struct Blame {
    pub(super) name: String,
    pub(super) explanation: String,
}

fn blamed(name: impl ToString, explanation: impl ToString) -> Result<Blame, Error> {
    Ok(Blame { name: name.to_string(), explanation: explanation.to_string() })
}

/// A test that a build gets wrong.
pub(super) struct Inquiry<'a> {
    pub(super) oracle: &'a mut Oracle,
    pub(super) failure: &'a Failure,
    pub(super) test: &'a Test,
}

impl Inquiry<'_> {
    pub(super) fn blame(&mut self, subject: &Subject, symptom: &Symptom) -> Result<Blame, Error> {
        match (&subject.compiler, self.failure) {
            (Compiler::Builtin(builtin), _) => self.fold(builtin),
            (_, Failure::Crash(_)) => match running_pass(&symptom.output) {
                Some(pass) => blamed(
                    pass_names::normalize(pass),
                    format_args!("The stack dump names \"{pass}\"."),
                ),
                None => blamed("unknown", "The compiler's output names no pass."),
            },
            (_, Failure::Other(crate::Kind::CompilerTimeout)) => {
                blamed("unknown", "A timeout is not bisected.")
            }
            (Compiler::External(pipeline), _) => {
                let stage = self.guilty_stage(pipeline)?;
                self.pass(pipeline, stage)
            }
        }
    }

    fn ask(&mut self, build: impl Into<Subject>) -> Result<Judgement, Error> {
        self.failure.ask(self.oracle, &build.into(), self.test)
    }

    /// The last fold of the shortest run of folds that is wrong.
    fn fold(&mut self, builtin: &Builtin) -> Result<Blame, Error> {
        for count in 0..=builtin.passes.len() {
            let passes = builtin.passes[..count].to_vec();
            if self.ask(Builtin { passes: passes.clone(), ..builtin.clone() })? == Judgement::Wrong
            {
                return match passes.last() {
                    Some(pass) => {
                        blamed(pass, "It is the first fold with which the result is wrong.")
                    }
                    None => blamed("back-end", "It is wrong with every fold switched off."),
                };
            }
        }
        blamed("unknown", "It did not fail again.")
    }

    /// The first `opt` whose output is wrong even when compiled plainly, or else the code generator.
    pub(super) fn guilty_stage(&mut self, pipeline: &Pipeline) -> Result<usize, Error> {
        let last = pipeline.stages.len() - 1;
        let plain =
            pipeline.stages[last].unoptimized().unwrap_or_else(|| pipeline.stages[last].clone());
        for count in (0..=last).take_while(|_| last > 0) {
            let stages = pipeline.stages[..count].iter().chain([&plain]).cloned().collect();
            if self.ask(Pipeline { stages })? == Judgement::Wrong {
                return Ok(count.checked_sub(1).unwrap_or(last));
            }
        }
        Ok(last)
    }

    fn pass(&mut self, pipeline: &Pipeline, stage: usize) -> Result<Blame, Error> {
        if pipeline.stages[stage].llvm.is_none() {
            return blamed(
                "unknown",
                "The compiler is not one of LLVM's tools, so its passes cannot be bisected.",
            );
        }
        let limited =
            |limit: usize| with_switches(pipeline, stage, &[&format!("-opt-bisect-limit={limit}")]);
        let count = self.passes_run(&limited(NO_LIMIT))?.last().map_or(0, |(number, _)| *number);
        if count == 0 || self.ask(limited(0))? == Judgement::Wrong {
            return self.cures(pipeline, stage);
        }
        let (mut right, mut wrong) = (0, count);
        while wrong - right > 1 {
            let middle = right.midpoint(wrong);
            *(if self.ask(limited(middle))? == Judgement::Wrong {
                &mut wrong
            } else {
                &mut right
            }) = middle;
        }
        match self.passes_run(&limited(wrong))?.into_iter().find(|(number, _)| *number == wrong) {
            Some((_, pass)) => {
                let explanation = format!(
                    "It is wrong from -opt-bisect-limit={wrong} on, which adds \"{pass}\"."
                );
                blamed(pass_names::normalize(&pass), explanation)
            }
            None => {
                blamed("unknown", format_args!("It is wrong from -opt-bisect-limit={wrong} on."))
            }
        }
    }

    /// The number and name of each pass that a limited pipeline says it runs.
    fn passes_run(&mut self, pipeline: &Pipeline) -> Result<Vec<(usize, String)>, Error> {
        let Ok(bound) = Bound::new(self.test, None, self.oracle.setup.target) else {
            return Ok(Vec::new());
        };
        let (_, printed) =
            pipeline.run(&bound.module, &self.oracle.setup, pipeline.stages.len(), "o")?;
        let passes = printed.lines().filter_map(|line| {
            let (number, rest) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
            Some((number.parse().ok()?, rest.split(" on ").next()?.to_owned()))
        });
        Ok(passes.collect())
    }

    fn cures(&mut self, pipeline: &Pipeline, stage: usize) -> Result<Blame, Error> {
        if pipeline.stages[stage].tool() == Some(LlvmTool::Opt) {
            return blamed("opt", "It is wrong after opt even at -opt-bisect-limit=0.");
        }
        let mut cures = Vec::new();
        for switches in CURES {
            if self.ask(with_switches(pipeline, stage, switches))? == Judgement::Right {
                cures.push(switches.join(" "));
            }
        }
        let cured = if cures.is_empty() {
            "neither another instruction selector nor turning the DAG combiner off cures it"
                .to_owned()
        } else {
            format!("it is cured by {}", cures.join(", and by "))
        };
        blamed(
            "codegen",
            format_args!(
                "It is wrong with every optional pass skipped (-opt-bisect-limit=0); {cured}."
            ),
        )
    }
}

fn with_switches(pipeline: &Pipeline, stage: usize, switches: &[&str]) -> Pipeline {
    let mut pipeline = pipeline.clone();
    let stage = &mut pipeline.stages[stage];
    for switch in switches {
        stage.words.extend((stage.tool() == Some(LlvmTool::Clang)).then(|| "-mllvm".to_owned()));
        stage.words.push((*switch).to_owned());
    }
    pipeline
}

/// The innermost pass of an LLVM stack dump.
fn running_pass(output: &str) -> Option<&str> {
    let (_, rest) = output.rsplit_once("Running pass ")?;
    rest.get(1..)?.split(['\'', '"', '<']).next()
}
