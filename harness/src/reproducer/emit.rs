//! Shows what a subject makes of a file.

use std::fmt::Write;

use foldcheck_arch::Target;
use foldcheck_emu::{disassemble, function_symbols};
use foldcheck_toolchain::{Setup, Subject};

use crate::error::Error;
use crate::oracle::Build;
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
/// only declared. If it `follows_triple`, the file's own target wins over that of `setup`.
pub fn compile(
    source: &Source,
    subject: &Subject,
    setup: &Setup,
    follows_triple: bool,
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
    let is_followed = follows_triple && subject.only_target().is_none();
    let target = source.target.choose(setup.target, is_followed);
    let target = target.map_err(|problem| Error::content(&source.path, problem))?;
    let build = Build::new(subject, &Setup { target, ..setup.clone() })?;
    let mut module = source.parsed.module.clone();
    build.add_attributes(&mut module);
    // Code can be shown that no engine runs.
    let target = build.target_for(&module).unwrap_or(build.setup.target);
    let failed =
        |error| Error::subject(subject, format!("fails on {}: {error}", source.path.display()));
    let object = || build.compile(&module, target)?.map_err(failed);
    match emit {
        Emit::Ir => {
            Ok(subject.final_ir(&module, &build.setup_for(target))?.map_err(failed)?.into_bytes())
        }
        Emit::Asm => Ok(disassembly(&object()?, target)?.into_bytes()),
        Emit::Obj => object(),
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
