//! A regression test for LLVM's own suite, where the tools have their plain names.

use foldcheck_arch::Target;

use super::stage::Stage;
use super::tool::Tool;
use super::{Llvm, blame};
use crate::pipeline::{self, Output};
use crate::{Error, Inquiry, LitTest, Reference, lit};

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

/// Checks the IR after a guilty `opt` if another release gets that right, and else the assembly.
pub(super) fn test_against(
    llvm: &Llvm,
    right: &Reference<'_>,
    inquiry: &mut Inquiry<'_>,
) -> Result<LitTest, Error> {
    let target = inquiry.setup.target;
    // An LLVM tool's assembly cannot be checked against a disassembly.
    let Some(other) = right.build.downcast::<Llvm>().filter(|other| other.is_all_llvm()) else {
        return Ok(test(llvm, target));
    };
    let guilty = if right.is_release { blame::guilty_stage(llvm, inquiry)? } else { llvm.last() };
    let (tested, expected, output) = match guilty < llvm.last() {
        true => (&llvm.front(guilty + 1), &other.front(guilty + 1), Output::Ir),
        false => (llvm, other, Output::Assembly),
    };
    let text = pipeline::run(expected, inquiry.module, inquiry.setup, output)?.text();
    Ok(test(tested, target).expecting(right.build, text.ok()))
}
