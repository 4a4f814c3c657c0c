//! Shows what a subject makes of a file.

use std::fmt::Write;

use foldcheck_arch::Target;
use foldcheck_emu::{disassemble, function_symbols};
use foldcheck_toolchain::{Setup, Subject};

use crate::error::Error;
use crate::workload::Source;

/// A stage of compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Emit {
    /// The IR that reaches the code generator.
    Ir,
    /// The object's disassembly.
    Asm,
    /// The ELF object.
    Obj,
}

/// Compiles a whole file, under its own names. A function that is [skipped](Source::skipped) is
/// only declared.
pub fn compile(
    source: &Source,
    subject: &Subject,
    setup: &Setup,
    emit: Emit,
) -> Result<Vec<u8>, Error> {
    let is_empty =
        source.parsed.module.functions.values().all(|function| function.is_declaration());
    if let Some(skipped) = source.skipped().first().filter(|_| is_empty) {
        return Err(Error::content(
            &source.path,
            format_args!("@{} is not supported: {}", skipped.name, skipped.reason),
        ));
    }
    let module = &source.parsed.module;
    let failed =
        |error| Error::subject(subject, format!("fails on {}: {error}", source.path.display()));
    if emit == Emit::Ir {
        return Ok(subject.final_ir(module, setup)?.map_err(failed)?.into_bytes());
    }
    let object = subject.build(module, setup)?.map_err(failed)?;
    match emit {
        Emit::Obj => Ok(object),
        Emit::Asm | Emit::Ir => {
            Ok(disassembly(&object, subject.target_in_effect(setup.target))?.into_bytes())
        }
    }
}

/// The disassembly of every function of an object.
pub(crate) fn disassembly(object: &[u8], target: Target) -> Result<String, Error> {
    let mut text = String::new();
    for symbol in function_symbols(object)? {
        let lines = disassemble(object, target, &symbol)?;
        // Writing to a string cannot fail.
        writeln!(text, "{symbol}:")
            .and_then(|()| lines.iter().try_for_each(|line| writeln!(text, "{line}")))
            .ok();
    }
    Ok(text)
}
