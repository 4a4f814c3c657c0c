//! A regression test for LLVM's own suite, where the tools have their plain names.

use foldcheck_arch::Target;

use super::stage::Stage;
use super::tool::Tool;
use super::{Llvm, blame};
use crate::pipeline::{self, Output};
use crate::{Contrast, Error, Inquiry, LitTest, lit};

pub(super) fn test(llvm: &Llvm, target: Target) -> LitTest {
    let command = |(index, stage): (usize, &Stage)| {
        let mut words = stage.command(target);
        words[0] = stage.tool().map_or_else(|| words[0].clone(), |tool| tool.to_string());
        let mode = match stage.tool() {
            Some(Tool::Opt) => " -S",
            Some(Tool::Clang) => " -S -o - -x ir -",
            Some(Tool::Llc) | None => "",
        };
        format!("{}{mode}{}", lit::escaped(&words), if index == 0 { " < %s" } else { "" })
    };
    LitTest::new(llvm.stages.iter().enumerate().map(command).collect::<Vec<_>>().join(" | "))
}

/// Checks the IR after a guilty `opt`, and else the assembly.
pub(super) fn test_against(
    llvm: &Llvm,
    contrast: &Contrast<'_>,
    inquiry: &mut Inquiry<'_>,
) -> Result<Option<LitTest>, Error> {
    let guilty = blame::guilty_stage(llvm, inquiry)?;
    let output = if guilty < llvm.last() { Output::Ir } else { Output::Assembly };
    let text = |llvm: &Llvm| {
        let run = pipeline::run(&llvm.front(guilty + 1), inquiry.module, inquiry.setup, output);
        run.map(|finished| finished.text().ok())
    };
    let Some(wrong) = text(llvm)? else { return Ok(None) };
    let right = contrast.right.map(|(build, _)| build);
    let expected =
        right.and_then(|build| build.downcast::<Llvm>()).map(text).transpose()?.flatten();
    let contrast = Contrast { wrong: &wrong, right: right.zip(expected.as_deref()), ..*contrast };
    Ok(Some(test(&llvm.front(guilty + 1), inquiry.setup.target).checking(&contrast)))
}
