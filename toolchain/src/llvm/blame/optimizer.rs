//! The guilty step of a pass that makes wrong IR.

use super::bisect::{Limited, Suspect, pass_limit, step_limit};
use crate::listing::Language;
use crate::llvm::stage::Stage;
use crate::llvm::tool::Tool;
use crate::pipeline::{self, Job};
use crate::spec::Words;
use crate::{Blame, Error, FileNames, Inquiry, Judgement, Rewrite};

const VISITS: &str = "instcombine-visit";
const SIMPLIFY: &str = "instsimplify";

pub(super) fn blame(
    suspect: Suspect<'_>,
    pass: &Limited,
    inquiry: &mut Inquiry<'_>,
) -> Result<Blame, Error> {
    let dumps = suspect.around(pass, inquiry)?;
    if let Some([before, _]) = &dumps
        && let Some(after) = simplified(suspect, before, inquiry)?
        && (inquiry.judge_ir)(&after) == Judgement::Wrong
    {
        let explanation = format!(
            "It is wrong {}. `-passes={SIMPLIFY}`, whose folds other passes share, is enough.",
            pass.threshold()
        );
        let rewrite = Rewrite::between(SIMPLIFY, Language::Ir, [before, &after]);
        return Ok(Blame::new(SIMPLIFY, explanation).with(rewrite));
    }
    let limit = [pass_limit(pass.number)];
    if pass.name == "instcombine"
        && let Some(visit) = suspect.first_wrong_step(VISITS, &limit, inquiry, Suspect::judge_ir)?
    {
        let [without, with] =
            [visit - 1, visit].map(|it| [limit[0].clone(), step_limit(VISITS, it)]);
        let step = format!("InstCombine visit {visit}");
        let rewrite = suspect.difference(&step, Language::Ir, [&without, &with], inquiry)?;
        let explanation = format!("It is wrong {}, and from {} on.", pass.threshold(), with[1]);
        return Ok(Blame::new(&pass.name, explanation).with(rewrite));
    }
    Ok(pass.blame().with(pass.rewrite(dumps.as_ref())))
}

/// What `instsimplify` alone makes of some IR, if the tool is `opt`.
fn simplified(
    suspect: Suspect<'_>,
    module: &str,
    inquiry: &Inquiry<'_>,
) -> Result<Option<String>, Error> {
    if suspect.tool() != Some(Tool::Opt) {
        return Ok(None);
    }
    let own = &suspect.llvm.stages[suspect.stage];
    let words = Words::new(own.words.program(), [format!("-passes={SIMPLIFY}")]);
    let stage = Stage { words, ..own.clone() };
    let command =
        |_, input: &str, output: &str| stage.command_on(inquiry.setup.target, input, output);
    let job = Job {
        input: "input.ll",
        text: module.to_owned(),
        output: "output.ll",
        steps: &|files: &FileNames<'_>| files.chain(1, |_| "ll", command),
        limit: inquiry.setup.timeout,
    };
    Ok(pipeline::run_job(suspect.llvm, &job, &inquiry.setup.cancel)?.text().ok())
}
