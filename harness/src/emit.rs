//! Shows what a subject makes of a file.

use std::fmt::Write;

use foldcheck_emu::{Cpu, disassemble, function_symbols};

use crate::{Error, Setup, Source, Subject};

/// A stage of compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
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
        |breakdown| subject.problem(format!("fails on {}: {breakdown}", source.path.display()));
    if emit == Emit::Ir {
        return Ok(subject.final_ir(module, setup)?.map_err(failed)?.into_bytes());
    }
    let object = subject.build(module, setup)?.map_err(failed)?;
    match emit {
        Emit::Obj => Ok(object),
        _ => Ok(assembly(&object, subject.machine(setup.target).cpu)?.into_bytes()),
    }
}

/// The disassembly of every function of an object.
pub(crate) fn assembly(object: &[u8], cpu: Cpu) -> Result<String, Error> {
    let mut text = String::new();
    for symbol in function_symbols(object)? {
        let lines = disassemble(object, cpu, &symbol)?;
        // Writing to a string cannot fail.
        writeln!(text, "{symbol}:")
            .and_then(|()| lines.iter().try_for_each(|line| writeln!(text, "{line}")))
            .ok();
    }
    Ok(text)
}
