//! The function attributes that a tool's flags stand for.
//!
//! clang's front end turns `-Oz` or `-fstack-protector` into attributes, so on IR those flags do
//! nothing. `opt` and `llc` turn `-mcpu` or `-denormal-fp-math` into attributes too. Asking the tool
//! covers every spelling of them.

use foldcheck_ir::{Attributes, Dialect, Function, Module};

use super::stage::Stage;
use super::tool::Tool;
use crate::pipeline::{self, Job};
use crate::{Error, FileNames, Implied, Setup, module_text};

/// Its statements are apart, since C allows contraction within one.
const C_FUNCTION: &str = "float f(float a, float b) { float c = a * b; return c + a; }\n";
const IR_FUNCTION: &str = "define void @f() {\n  ret void\n}\n";

/// Those of all stages. As in LLVM, the first stage that sets one wins, and features add up.
pub(super) fn attributes(stages: &[Stage], setup: &Setup) -> Result<Implied, Error> {
    let (mut all, mut features, mut left_out) = (Attributes::default(), Vec::new(), Vec::new());
    for stage in stages {
        let Some(mut function) = sample(stage, setup)? else { continue };
        if let Some(permission) = function.removed.iter().find(|removed| removed.is_permission) {
            let problem = format!(
                "may change floating-point results with {}, so its code cannot be judged",
                permission.name
            );
            return Err(Error::subject(&stage.words, problem));
        }
        // The other tools apply theirs themselves.
        let removed = function.removed.iter().filter(|_| stage.tool() == Some(Tool::Clang));
        left_out.extend(removed.map(|removed| removed.name.clone()).filter(|name| is_missed(name)));
        features.extend(function.attributes.get("target-features").map(str::to_owned));
        // The first two only say that the sample was not optimized.
        for key in ["optnone", "noinline", "target-features"] {
            function.attributes.remove(key);
        }
        all.add_missing(&function.attributes);
    }
    if !features.is_empty() {
        all.set("target-features", &features.join(","));
    }
    Ok(Implied { attributes: all, left_out })
}

/// Metadata is about the sample's own code, and the relocation model also arrives as a flag.
fn is_missed(name: &str) -> bool {
    !name.starts_with('!') && !name.ends_with("PIC_Level") && !name.ends_with("PIE_Level")
}

/// A function as the tool sees it under its flags.
fn sample(stage: &Stage, setup: &Setup) -> Result<Option<Function>, Error> {
    let header = module_text(&Module::default(), setup.target, Dialect::LATEST);
    let (input, text, mode): (_, _, &[&str]) = match stage.tool() {
        Some(Tool::Clang) => (
            "sample.c",
            C_FUNCTION.to_owned(),
            &["-w", "-x", "c", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"],
        ),
        Some(Tool::Opt | Tool::Llc) if stage.has_only_level() => return Ok(None),
        Some(Tool::Opt) => ("sample.ll", header + IR_FUNCTION, &[]),
        // It then writes machine IR, which starts with the LLVM module.
        Some(Tool::Llc) => ("sample.ll", header + IR_FUNCTION, &["-stop-before=atomic-expand"]),
        None => return Ok(None),
    };
    let words = |_, input: &str, output: &str| match stage.tool() {
        Some(Tool::Opt) => stage.command_on(setup.target, input, output),
        _ => stage.command_with(setup.target, mode, input, output),
    };
    let steps = &|files: &FileNames<'_>| files.chain(1, |_| "ll", words);
    let job = Job { input, text, output: "output.ll", steps, limit: setup.timeout };
    let written = pipeline::run_job(&stage.words, &job, &setup.cancel)?.text();
    if stage.tool() != Some(Tool::Clang) {
        // These apply their flags themselves, and the probes catch what is missed here.
        return Ok(written.ok().and_then(|module| with_attributes(&string_attributes(&module))));
    }
    let problem = match written.as_deref().map(function_f) {
        Ok(Some(function)) => return Ok(Some(function)),
        Ok(None) => "writes IR that foldcheck cannot read".to_owned(),
        Err(error) => format!("fails for {} on a trivial C function: it {error}", setup.target),
    };
    Err(Error::subject(&stage.words, problem))
}

/// Only the quoted ones, since `opt`'s passes infer the others.
fn string_attributes(module: &str) -> String {
    let group = module.lines().find(|line| line.trim_start().starts_with("attributes #0"));
    let words = group.unwrap_or_default().split(' ').filter(|word| word.starts_with('"'));
    words.collect::<Vec<_>>().join(" ")
}

fn with_attributes(attributes: &str) -> Option<Function> {
    function_f(&format!("define void @f() {attributes} {{\n  ret void\n}}\n"))
}

fn function_f(text: &str) -> Option<Function> {
    let module = foldcheck_ir::parse(text).ok()?.module;
    Some(module.functions[module.function_named("f")?].clone())
}
