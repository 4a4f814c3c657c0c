//! Functions: headers, blocks, terminators, and the names of values.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write, from_fn};

use cranelift_entity::SecondaryMap;

use super::syntax::{Name, commas, element};
use super::{Printer, linkage};
use crate::attributes::table::Position::{Address, Binding, Convention, Keyword, Quoted};
use crate::verify::Site;
use crate::{
    Block, Element, Extension, Function, Layout, Param, Passing, Promise, Scalar, Signature,
    Terminator, Type, Value,
};

/// The names of a function's values and blocks. Those without one are numbered as they are
/// written, so that functions of the same shape have the same text.
pub(super) struct Names<'a> {
    function: &'a Function,
    values: SecondaryMap<Value, u32>,
    blocks: SecondaryMap<Block, u32>,
}

impl<'a> Names<'a> {
    fn new(function: &'a Function) -> Self {
        let mut names = Self {
            function,
            values: SecondaryMap::with_default(u32::MAX),
            blocks: SecondaryMap::new(),
        };
        let results = function
            .all_ops()
            .map(|(inst, _)| inst)
            .filter(|&inst| function.ty(inst) != Type::Void);
        for (value, number) in function.params().iter().copied().chain(results).zip(0..) {
            names.values[value] = number;
        }
        for (&block, number) in function.blocks().iter().zip(0..) {
            names.blocks[block] = number;
        }
        names
    }

    pub(super) fn value(&self, value: Value) -> impl Display + use<'a> {
        local(self.function.value_names[value].as_deref(), 'v', self.values[value])
    }

    pub(super) fn block(&self, block: Block) -> impl Display + use<'a> {
        local(self.function.block_names[block].as_deref(), 'b', self.blocks[block])
    }
}

fn local(name: Option<&str>, prefix: char, number: u32) -> impl Display {
    from_fn(move |out| match name {
        Some(name) => Name(name).fmt(out),
        None => write!(out, "{prefix}{number}"),
    })
}

/// A place in a function, as its text names it.
pub(crate) fn describe(function: &Function, site: Site) -> String {
    let names = Names::new(function);
    match site {
        Site::Signature => "its signature".to_owned(),
        Site::Terminator(block) => format!("the end of %{}", names.block(block)),
        Site::Instruction(inst) => match function.op(inst) {
            Some(op) if function.ty(inst) == Type::Void => format!("a `{}`", op.name()),
            _ => format!("%{}", names.value(inst)),
        },
    }
}

/// The items in parentheses, and the `...` of a variadic function.
pub(super) fn parameter_list<T: Display>(
    signature: &Signature,
    items: impl Iterator<Item = T> + Clone,
) -> impl Display {
    from_fn(move |out| match signature.variadic_after {
        None => write!(out, "({})", commas(items.clone())),
        Some(0) => write!(out, "(...)"),
        Some(_) => write!(out, "({}, ...)", commas(items.clone())),
    })
}

fn extension(param: Param) -> &'static str {
    match param.extension {
        Extension::None => "",
        Extension::Zero => " zeroext",
        Extension::Sign => " signext",
    }
}

impl Printer<'_> {
    /// What a typed pointer must point to, if not to an `i8`.
    pub(super) fn pointee(self, param: Param) -> Option<Layout> {
        let Passing::ByValue { bytes, .. } = param.passing else { return None };
        self.dialect.has_typed_pointers().then(|| Layout::array(bytes, Scalar::I8))
    }

    fn param_type(self, param: Param) -> impl Display {
        from_fn(move |out| match self.pointee(param) {
            Some(pointee) => write!(out, "{pointee}*"),
            None => self.ty(param.ty).fmt(out),
        })
    }

    pub(super) fn param(self, param: Param) -> impl Display {
        from_fn(move |out| {
            let promises = match param.passing {
                Passing::ByValue { .. } => param.promises.without(Promise::Align),
                Passing::Plain | Passing::StructReturn { .. } | Passing::Returned => param.promises,
            };
            write!(
                out,
                "{}{}{}",
                self.param_type(param),
                self.promises(promises),
                extension(param)
            )?;
            match param.passing {
                Passing::Plain => Ok(()),
                Passing::ByValue { bytes, align } => {
                    write!(out, " byval([{bytes} x i8]) align {}", align.bytes())
                }
                Passing::StructReturn { .. } if self.dialect.has_typed_pointers() => {
                    out.write_str(" sret(i8)")
                }
                Passing::StructReturn { bytes } => write!(out, " sret([{bytes} x i8])"),
                Passing::Returned => out.write_str(" returned"),
            }
        })
    }

    /// With a space before it.
    pub(super) fn result(self, result: Param) -> impl Display {
        from_fn(move |out| {
            write!(
                out,
                "{}{} {}",
                self.promises(result.promises),
                extension(result),
                self.ty(result.ty)
            )
        })
    }

    pub(super) fn function_type(self, signature: &Signature) -> impl Display {
        from_fn(move |out| {
            write!(out, "{} {}", self.ty(signature.result.ty), self.param_types(signature))
        })
    }

    pub(super) fn param_types(self, signature: &Signature) -> impl Display {
        parameter_list(
            signature,
            signature.fixed().iter().map(move |&param| self.param_type(param)),
        )
    }

    pub(super) fn declaration(self, out: &mut dyn Write, function: &Function) -> fmt::Result {
        let signature = function.signature();
        let params =
            parameter_list(signature, signature.fixed().iter().map(|&param| self.param(param)));
        writeln!(out, "declare{}", self.header(function, params))
    }

    /// What follows the linkage, with a space before it.
    fn header(self, function: &Function, params: impl Display) -> impl Display {
        from_fn(move |out| {
            write!(
                out,
                "{}{} @{}{params}{}",
                self.attributes(&function.attributes, &[Binding, Convention]),
                self.result(function.signature().result),
                Name(&function.name),
                self.attributes(&function.attributes, &[Address, Keyword, Quoted]),
            )
        })
    }

    pub(super) fn definition(
        self,
        out: &mut dyn Write,
        function: &Function,
        intrinsics: &mut BTreeSet<String>,
    ) -> fmt::Result {
        let names = &Names::new(function);
        let signature = function.signature();
        let params = signature.fixed().iter().zip(function.params()).enumerate();
        let written = params.clone().map(|(index, (&param, &value))| {
            from_fn(move |out| match self.pointee(param) {
                Some(_) => write!(out, "{} %t0.{index}", self.param(param)),
                None => write!(out, "{} %{}", self.param(param), names.value(value)),
            })
        });
        let header = self.header(function, parameter_list(signature, written));
        writeln!(out, "define{}{header} {{", linkage(function.linkage))?;
        let operands = Operands { printer: self, function, names };
        let mut body = BodyPrinter { out, operands, intrinsics, temporaries: 0 };
        for &block in function.blocks() {
            if function.blocks().len() > 1 {
                writeln!(body.out, "{}:", names.block(block))?;
            }
            for (index, (&param, &value)) in
                params.clone().take_while(|_| block == function.blocks()[0])
            {
                if let Some(pointee) = self.pointee(param) {
                    body.line(value, format_args!("bitcast {pointee}* %t0.{index} to i8*"))?;
                }
            }
            for (inst, op) in function.ops(block) {
                body.instruction(block, inst, op)?;
            }
            body.terminator(function.terminator(block))?;
            body.branch_weights(function.branch_weights(block))?;
        }
        writeln!(out, "}}")
    }
}

/// Spells the operands of one function.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub(super) printer: Printer<'a>,
    pub(super) function: &'a Function,
    pub(super) names: &'a Names<'a>,
}

impl Operands<'_> {
    pub(super) fn bare(self, value: Value) -> impl Display {
        from_fn(move |out| match self.function.as_constant(value) {
            Some(constant) => self.printer.constant(self.function.ty(value), constant).fmt(out),
            None => write!(out, "%{}", self.names.value(value)),
        })
    }

    pub(super) fn typed(self, value: Value) -> impl Display {
        from_fn(move |out| {
            write!(out, "{} {}", self.printer.ty(self.function.ty(value)), self.bare(value))
        })
    }
}

pub(super) struct BodyPrinter<'a> {
    pub(super) out: &'a mut dyn Write,
    pub(super) operands: Operands<'a>,
    /// The declarations of the intrinsics called so far.
    pub(super) intrinsics: &'a mut BTreeSet<String>,
    /// How many `%tN` the casts of typed pointers have taken.
    pub(super) temporaries: u32,
}

impl BodyPrinter<'_> {
    /// Ends the line of a terminator.
    fn branch_weights(&mut self, weights: &[u32]) -> fmt::Result {
        if weights.is_empty() {
            return writeln!(self.out);
        }
        let weights = commas(weights.iter().map(|weight| format!("i32 {weight}")));
        writeln!(self.out, ", !prof !{{!\"branch_weights\", {weights}}}")
    }

    fn terminator(&mut self, terminator: &Terminator) -> fmt::Result {
        let operands = self.operands;
        let label =
            |block| from_fn(move |out| write!(out, "label %{}", operands.names.block(block)));
        match *terminator {
            Terminator::Return(None) => write!(self.out, "  ret void"),
            Terminator::Return(Some(value)) => {
                write!(self.out, "  ret {}", operands.typed(value))
            }
            Terminator::Jump(target) => write!(self.out, "  br {}", label(target)),
            Terminator::Branch { condition, if_true, if_false } => {
                write!(
                    self.out,
                    "  br {}, {}, {}",
                    operands.typed(condition),
                    label(if_true),
                    label(if_false)
                )
            }
            Terminator::Switch { value, default, ref cases } => {
                writeln!(self.out, "  switch {}, {} [", operands.typed(value), label(default))?;
                let scalar = operands.function.ty(value).element();
                for &(case, target) in cases {
                    writeln!(
                        self.out,
                        "    {scalar} {}, {}",
                        element(scalar, Element::Bits(case)),
                        label(target)
                    )?;
                }
                write!(self.out, "  ]")
            }
            Terminator::Unreachable => write!(self.out, "  unreachable"),
        }
    }
}
