//! A program and an input that a build gets wrong.

use foldcheck_ir::{CSource, Input, Program, Scalar, Type};
use serde::{Deserialize, Serialize};

use super::{Float, Symptom};

/// The name of the function under test.
pub(crate) const ENTRY: &str = "f";

const SHOWN_REFERENCE_VALUES: usize = 8;

/// A program and an input that a build gets wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Example {
    /// The seed and number, or the file and function, that it comes from.
    pub(crate) origin: String,
    /// The IR; `@f` is the function under test.
    pub(crate) program: String,
    /// The user's C, if the IR only says what that means.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<CFunction>,
    /// None if the compiler itself fails.
    pub(crate) input: Option<Input>,
    /// What goes wrong.
    pub(crate) symptom: Symptom,
}

/// A function of a C file. It keeps its name, and so does everything else in the program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CFunction {
    pub(crate) function: String,
    #[serde(flatten)]
    pub(crate) file: CSource,
}

impl Example {
    /// That of the function under test.
    pub(crate) fn entry_name(&self) -> &str {
        self.source.as_ref().map_or(ENTRY, |source| &source.function)
    }

    pub(crate) fn parse(&self) -> Result<Program, String> {
        let mut module = foldcheck_ir::parse(&self.program)
            .map_err(|error| format!("its program is not valid: {error}"))?
            .module;
        module.source = self.source.as_ref().map(|source| source.file.clone().into());
        module.is_strict = self.source.is_some();
        let entry = module
            .function_named(self.entry_name())
            .filter(|&entry| !module.functions[entry].is_declaration());
        Ok(Program::new(module, entry.ok_or("its program does not define @f")?))
    }

    /// Whether an argument or a constant is a signalling NaN.
    pub(crate) fn has_signalling_nan(&self) -> bool {
        let (Some(input), Ok(program)) = (&self.input, self.parse()) else { return false };
        let function = program.function();
        let lanes = function.signature().params.iter().flat_map(|param| param.ty.lanes());
        let constants = function.uses().filter_map(|value| {
            Some((function.ty(value).element(), function.as_constant(value)?.lane_bits(0)?))
        });
        let mut numbers = lanes.zip(input.args.iter().copied()).chain(constants);
        numbers.any(|(lane, bits)| Float::of(lane).is_some_and(|it| it.is_signalling(bits)))
    }

    /// The input, a line for the arguments and one for each piece of memory.
    pub(crate) fn input_lines(&self) -> Vec<String> {
        self.input_lines_for(self.entry_name())
    }

    /// The same, where the function under test has another name.
    pub(crate) fn input_lines_for(&self, function: &str) -> Vec<String> {
        let (Some(input), Ok(program)) = (&self.input, self.parse()) else { return Vec::new() };
        let mut lanes = input.args.iter();
        let name = |global| program.module.globals.get(global).map_or("?", |it| &*it.name);
        let mut show = |ty: Type| {
            let lane = |(scalar, &bits): (Scalar, &u128)| match Input::locate_global(bits)
                .filter(|_| ty == Type::PTR)
            {
                Some((global, 0)) => format!("@{}", name(global)),
                Some((global, offset)) => format!("@{}+{offset}", name(global)),
                None if scalar == Scalar::Ptr && Input::locate_callback(bits).is_some() => {
                    format!("{bits:#x} (a callback)")
                }
                None => {
                    Float::of(scalar).map_or_else(|| format!("{bits:#x}"), |float| float.show(bits))
                }
            };
            let lanes: Vec<String> = ty.lanes().zip(lanes.by_ref()).map(lane).collect();
            if ty.is_scalar() { lanes.concat() } else { format!("<{}>", lanes.join(", ")) }
        };
        let args: Vec<String> =
            program.function().signature().params.iter().map(|param| show(param.ty)).collect();
        let mut lines = vec![format!("@{function}({})", args.join(", "))];
        for (index, bytes) in
            input.buffers.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty())
        {
            lines.push(format!(
                "buffer {index} at {:#x}: {}",
                Input::buffer_address(index),
                hex(bytes)
            ));
        }
        let globals = program
            .module
            .globals
            .values()
            .zip(&input.globals)
            .filter(|(_, bytes)| !bytes.is_empty());
        lines
            .extend(globals.map(|(variable, bytes)| format!("@{}: {}", variable.name, hex(bytes))));
        if !input.readings.is_empty() {
            let readings = Vec::from_iter(input.readings.iter().map(|bits| format!("{bits:#x}")));
            lines.push(format!("volatile loads see, in turn: {}", readings.join(", ")));
        }
        let list = |lanes: &[u128]| {
            Vec::from_iter(lanes.iter().map(|bits| format!("{bits:#x}"))).join(", ")
        };
        lines.extend(
            input
                .replies
                .iter()
                .map(|(call, lanes)| format!("call {} returns {}", call + 1, list(lanes))),
        );
        lines.extend(input.reference_values.iter().take(SHOWN_REFERENCE_VALUES).map(|it| {
            format!(
                "by a reference build, {}({}) is {}",
                it.callee,
                list(&it.args),
                list(&it.result)
            )
        }));
        lines
    }
}

fn hex(bytes: &[u8]) -> String {
    const SHOWN: usize = 64;
    let digits: Vec<String> = bytes.iter().take(SHOWN).map(|byte| format!("{byte:02x}")).collect();
    digits.join(" ") + if bytes.len() > SHOWN { " ..." } else { "" }
}
