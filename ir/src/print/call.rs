//! Calls to functions and to inline assembly.

use std::fmt::{self, Display, from_fn};

use super::function::{BodyPrinter, parameter_list};
use super::syntax::{Name, commas, quoted};
use crate::attributes::table::Position::{Convention, Keyword, Quoted};
use crate::{CallSite, Func, OpaqueCallee, Param, Tail, Value};

impl Display for OpaqueCallee {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Intrinsic(name) => write!(out, "@{}", Name(&format!("llvm.{name}"))),
            Self::Assembly { text, constraints, has_side_effects } => {
                let keyword = if *has_side_effects { " sideeffect" } else { "" };
                write!(
                    out,
                    "asm{keyword} {}, {}",
                    quoted(text.as_bytes()),
                    quoted(constraints.as_bytes())
                )
            }
        }
    }
}

impl BodyPrinter<'_> {
    pub(super) fn call(
        &mut self,
        inst: Value,
        (callee, pointer): (Func, Option<Value>),
        args: &[Value],
        tail: Tail,
        site: &CallSite,
    ) -> fmt::Result {
        let (operands, printer) = (self.operands, self.operands.printer);
        let callee = &printer.module.functions[callee];
        let signature = callee.signature();
        let declared = if callee.is_declaration() { &signature.params } else { signature.fixed() };
        let mut written = Vec::with_capacity(args.len());
        for (index, &value) in args.iter().enumerate() {
            let param = declared.get(index).copied().unwrap_or(operands.function.ty(value).into());
            let name = match printer.pointee(param) {
                Some(pointee) => {
                    self.temporary(format_args!("bitcast {} to {pointee}*", operands.typed(value)))?
                }
                None => operands.bare(value).to_string(),
            };
            written.push(format!(
                "{} {name}",
                printer.param(Param { promises: site.arg(index), ..param })
            ));
        }
        let target = match pointer {
            None => format!("@{}", Name(&callee.name)),
            Some(pointer) if printer.dialect.has_typed_pointers() => {
                self.temporary(format_args!(
                    "bitcast {} to {}*",
                    operands.typed(pointer),
                    printer.function_type(signature)
                ))?
            }
            Some(pointer) => operands.bare(pointer).to_string(),
        };
        let function_type = from_fn(|out| match signature.variadic_after {
            Some(_) => write!(out, " {}", printer.param_types(signature)),
            None => Ok(()),
        });
        let (marker, args) = match tail {
            Tail::No => ("", format!("({})", written.join(", "))),
            Tail::May => ("tail ", format!("({})", written.join(", "))),
            Tail::Must => ("musttail ", parameter_list(signature, written.iter()).to_string()),
        };
        self.line(
            inst,
            format_args!(
                "{marker}call{}{}{function_type} {target}{args}{}{}",
                printer.attributes(&callee.attributes, &[Convention]),
                printer.result(Param { promises: site.result, ..signature.result }),
                printer.attributes(&site.attributes, &[Keyword, Quoted]),
                printer.call_metadata(site.result, signature.result.ty),
            ),
        )
    }

    pub(super) fn opaque(
        &mut self,
        inst: Value,
        callee: &OpaqueCallee,
        args: &[Value],
    ) -> fmt::Result {
        let operands = self.operands;
        match callee {
            OpaqueCallee::Intrinsic(name) => self.intrinsic(inst, name, [], &self.arguments(args)),
            OpaqueCallee::Assembly { .. } => {
                let ty = operands.printer.ty(operands.function.ty(inst));
                let args = commas(args.iter().map(|&arg| operands.typed(arg)));
                self.line(inst, format_args!("call {ty} {callee}({args})"))
            }
        }
    }
}
