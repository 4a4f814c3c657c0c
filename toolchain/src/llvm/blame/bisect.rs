//! Runs one tool of a pipeline with only its first passes, or the first steps of a pass.

use crate::bisection::first_wrong;
use crate::listing::Language;
use crate::llvm::Llvm;
use crate::llvm::tool::Tool;
use crate::pipeline::{self, Finished, Output};
use crate::{Blame, Error, Inquiry, Judgement, Rewrite, pass_names};

/// More passes or steps than any tool takes on a reduced program.
const NO_LIMIT: usize = 1_000_000_000;

/// One tool of a pipeline.
#[derive(Clone, Copy)]
pub(super) struct Suspect<'a> {
    pub(super) llvm: &'a Llvm,
    pub(super) stage: usize,
}

/// Judges what the tool makes with some more switches.
pub(super) type Judge<'a> =
    fn(Suspect<'a>, &[String], &mut Inquiry<'_>) -> Result<Judgement, Error>;

/// A pass, by its number for `-opt-bisect-limit`.
pub(super) struct Limited {
    pub(super) number: usize,
    pub(super) name: String,
    /// The name as this release prints it.
    printed: String,
}

pub(super) fn pass_limit(count: usize) -> String {
    format!("-opt-bisect-limit={count}")
}

/// The switch that allows only the first steps of a counter. It has no way to say "none".
pub(super) fn step_limit(counter: &str, count: usize) -> String {
    match count {
        0 => format!("-debug-counter={counter}={NO_LIMIT}"),
        1 => format!("-debug-counter={counter}=0"),
        _ => format!("-debug-counter={counter}=0-{}", count - 1),
    }
}

impl Limited {
    pub(super) fn threshold(&self) -> String {
        format!("from {} on, which adds \"{}\"", pass_limit(self.number), self.printed)
    }

    pub(super) fn blame(&self) -> Blame {
        Blame::new(&self.name, format_args!("It is wrong {}.", self.threshold()))
    }

    pub(super) fn rewrite(&self, dumps: Option<&[String; 2]>) -> Option<Rewrite> {
        let [before, after] = dumps?;
        Rewrite::between(&self.name, Language::Ir, [before, after])
    }
}

impl<'a> Suspect<'a> {
    pub(super) fn tool(self) -> Option<Tool> {
        self.llvm.stages[self.stage].tool()
    }

    fn with(self, switches: &[String]) -> Llvm {
        let mut changed = self.llvm.clone();
        let stage = &mut changed.stages[self.stage];
        switches.iter().for_each(|switch| *stage = stage.with_switch(switch));
        changed
    }

    /// The tool's IR, or else what the whole pipeline makes.
    pub(super) fn run(
        self,
        switches: &[String],
        output: Output,
        inquiry: &Inquiry<'_>,
    ) -> Result<Finished, Error> {
        let llvm = match output {
            Output::Ir => self.with(switches).front(self.stage + 1),
            Output::Object | Output::Assembly => self.with(switches),
        };
        pipeline::run(&llvm, inquiry.module, inquiry.setup, output)
    }

    /// What the tool prints, without running the tools after it.
    fn printed(self, switches: &[String], inquiry: &Inquiry<'_>) -> Result<String, Error> {
        let output = if self.stage == self.llvm.last() { Output::Object } else { Output::Ir };
        Ok(self.run(switches, output, inquiry)?.printed)
    }

    pub(super) fn judge_code(
        self,
        switches: &[String],
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Judgement, Error> {
        inquiry.ask(self.with(switches))
    }

    pub(super) fn judge_ir(
        self,
        switches: &[String],
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Judgement, Error> {
        let text = self.run(switches, Output::Ir, inquiry)?.text();
        Ok(text.map_or(Judgement::Unknown, |text| (inquiry.judge_ir)(&text)))
    }

    /// The first optional pass with which it is wrong, unless it is so without any.
    pub(super) fn first_wrong_pass(
        self,
        inquiry: &mut Inquiry<'_>,
        judge: Judge<'a>,
    ) -> Result<Option<Limited>, Error> {
        if judge(self, &[pass_limit(0)], inquiry)? == Judgement::Wrong {
            return Ok(None);
        }
        let Some(last) = self.passes(NO_LIMIT, inquiry)?.pop() else { return Ok(None) };
        let number = first_wrong(last.number, |count| judge(self, &[pass_limit(count)], inquiry))?;
        // Only the ends of a long output are kept, so the list is asked for again.
        Ok(self.passes(number, inquiry)?.into_iter().find(|pass| pass.number == number))
    }

    fn passes(self, limit: usize, inquiry: &Inquiry<'_>) -> Result<Vec<Limited>, Error> {
        let pass = |line: &str| {
            let (number, rest) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
            let printed = rest.split(" on ").next()?.to_owned();
            let name = pass_names::normalize(&printed);
            Some(Limited { number: number.parse().ok()?, name, printed })
        };
        Ok(self.printed(&[pass_limit(limit)], inquiry)?.lines().filter_map(pass).collect())
    }

    /// The first step of a debug counter with which it is wrong, if it is right with one less.
    /// Before release 22, the counters of a release build do nothing.
    pub(super) fn first_wrong_step(
        self,
        counter: &str,
        switches: &[String],
        inquiry: &mut Inquiry<'_>,
        judge: Judge<'a>,
    ) -> Result<Option<usize>, Error> {
        let limited = |count| [switches, &[step_limit(counter, count)]].concat();
        let counting = [limited(NO_LIMIT), vec!["-print-debug-counter".to_owned()]].concat();
        let printed = self.printed(&counting, inquiry)?;
        let count = printed.lines().find_map(|line| {
            let (name, values) = line.split_once(": {")?;
            values.split(',').next()?.parse().ok().filter(|_| name.trim() == counter)
        });
        let Some(count @ 1..) = count else { return Ok(None) };
        let mut judge = |count| judge(self, &limited(count), inquiry);
        if judge(0)? == Judgement::Wrong {
            return Ok(None);
        }
        let step = first_wrong(count, &mut judge)?;
        Ok((judge(step - 1)? == Judgement::Right).then_some(step))
    }

    /// What differs in the tool's output between two sets of switches.
    pub(super) fn difference(
        self,
        step: &str,
        language: Language,
        [without, with]: [&[String]; 2],
        inquiry: &Inquiry<'_>,
    ) -> Result<Option<Rewrite>, Error> {
        let output = if language == Language::Ir { Output::Ir } else { Output::Assembly };
        let text = |switches| self.run(switches, output, inquiry).map(|run| run.text().ok());
        let texts = text(without)?.zip(text(with)?);
        Ok(texts.and_then(|(before, after)| Rewrite::between(step, language, [&before, &after])))
    }

    /// The module before and after a pass, if it is one on IR.
    pub(super) fn around(
        self,
        pass: &Limited,
        inquiry: &Inquiry<'_>,
    ) -> Result<Option<[String; 2]>, Error> {
        let switches = [
            pass_limit(pass.number),
            format!("-print-before={}", pass.name),
            format!("-print-after={}", pass.name),
            "-print-module-scope".to_owned(),
        ];
        let printed = self.printed(&switches, inquiry)?;
        let dumps = Vec::from_iter(printed.split("*** IR Dump ").skip(1).map(dumped_module));
        let changed = dumps.windows(2).rev().find_map(|pair| match pair {
            [Some((false, before)), Some((true, after))] if before != after => {
                Some([before, after])
            }
            _ => None,
        });
        Ok(changed.map(|texts| texts.map(String::clone)))
    }
}

/// Whether a dump is from after its pass, and its IR without what the tool prints next.
fn dumped_module(dump: &str) -> Option<(bool, String)> {
    let (heading, rest) = dump.split_once('\n')?;
    let starts = [" ", ";", "@", "%", "!", "}", "define ", "declare ", "attributes ", "target "];
    let is_ir = |line: &&str| {
        let is_label = line.split(';').next().is_some_and(|it| it.trim_end().ends_with(':'));
        line.is_empty()
            || starts.iter().any(|start| line.starts_with(start))
            || line.starts_with("source_filename")
            || (is_label && !line.starts_with('#'))
    };
    let lines = rest.lines().filter(|line| !line.starts_with("BISECT: ")).take_while(is_ir);
    let module = Vec::from_iter(lines.filter(|line| !matches!(line.trim(), "" | ";"))).join("\n");
    module.contains("define ").then(|| (heading.starts_with("After"), module))
}
