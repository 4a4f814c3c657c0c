//! Instructions.

use std::fmt::{self, Display, from_fn};

use super::Dialect;
use super::function::BodyPrinter;
use super::syntax::{Name, commas};
use crate::attributes::table::Position::{Convention, Keyword, Quoted};
use crate::{
    Align, Block, CallSite, CastOp, Constant, Element, Flags, Func, Layout, Op, Param, Scalar,
    Type, Value,
};

/// The flags of an instruction that a release reads, each after a space.
fn flags(op: &Op, dialect: Dialect) -> impl Display {
    let introduced = move |flag| {
        if flag == Flags::SAMESIGN {
            20
        } else if matches!(op, Op::Cast { op: CastOp::Trunc | CastOp::UiToFp, .. }) {
            19
        } else if matches!(flag, Flags::DISJOINT | Flags::NNEG) {
            18
        } else {
            0
        }
    };
    from_fn(move |out| {
        for (flag, spelling) in Flags::SPELLINGS {
            if op.flags().contains(flag) && dialect >= Dialect::llvm(introduced(flag)) {
                write!(out, " {spelling}")?;
            }
        }
        Ok(())
    })
}

fn volatility(volatile: bool) -> &'static str {
    if volatile { " volatile" } else { "" }
}

/// An argument of an intrinsic: its type, and what is written after that.
type Argument = (Type, String);

fn boolean(value: bool) -> Argument {
    (Type::I1, value.to_string())
}

impl BodyPrinter<'_> {
    pub(super) fn instruction(&mut self, block: Block, inst: Value, op: &Op) -> fmt::Result {
        let operands = self.operands;
        let (printer, function) = (operands.printer, operands.function);
        let ty = printer.ty(function.ty(inst));
        let typed = |value: &Value| operands.typed(*value);
        let opcode = from_fn(|out| write!(out, "{}{}", op.name(), flags(op, printer.dialect)));
        let all_operands: Vec<Value> = op.operands().collect();
        let all = commas(all_operands.iter().map(typed));
        match op {
            Op::Binary { lhs, rhs, .. } => {
                self.line(inst, format_args!("{opcode} {}, {}", typed(lhs), operands.bare(*rhs)))
            }
            Op::ICmp { predicate, lhs, rhs, .. } => {
                self.compare(inst, opcode, predicate.into(), *lhs, *rhs)
            }
            Op::FCmp { predicate, lhs, rhs, .. } => {
                self.compare(inst, opcode, predicate.into(), *lhs, *rhs)
            }
            Op::Cast { .. } => self.line(inst, format_args!("{opcode} {all} to {ty}")),
            Op::FNeg { .. }
            | Op::Select { .. }
            | Op::Freeze { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. } => self.line(inst, format_args!("{opcode} {all}")),
            Op::ExtractValue { index, .. } | Op::InsertValue { index, .. } => {
                self.line(inst, format_args!("{opcode} {all}, {index}"))
            }
            Op::Shuffle { mask, .. } => {
                let mask_type = function.ty(inst).with_element(Scalar::I32);
                let lanes = mask
                    .iter()
                    .map(|lane| lane.map_or(Element::Poison, |lane| Element::Bits(lane.into())));
                let mask = Constant::from_lanes(lanes);
                self.line(
                    inst,
                    format_args!(
                        "{opcode} {all}, {mask_type} {}",
                        printer.constant(mask_type, &mask)
                    ),
                )
            }
            // In a block that nothing leads to. Older releases cannot read a phi without entries.
            Op::Phi { incoming } if incoming.is_empty() => {
                self.line(inst, format_args!("freeze {ty} poison"))
            }
            Op::Phi { incoming } => {
                // LLVM wants an entry for every edge.
                let entries = commas(incoming.iter().flat_map(|&(from, value)| {
                    let edges = function
                        .terminator(from)
                        .successors()
                        .into_iter()
                        .filter(move |&to| to == block);
                    edges.map(move |_| {
                        from_fn(move |out| {
                            write!(
                                out,
                                "[ {}, %{} ]",
                                operands.bare(value),
                                operands.names.block(from)
                            )
                        })
                    })
                }));
                self.line(inst, format_args!("phi {ty} {entries}"))
            }
            Op::Alloca { layout, align } => self.pointer_line(
                inst,
                layout,
                format_args!("alloca {}, align {}", printer.layout(layout), align.bytes()),
            ),
            Op::Load { address, align, volatile, promises } => {
                let address = self.pointer_to(&function.ty(inst).into(), *address)?;
                self.line(
                    inst,
                    format_args!(
                        "load{} {ty}, {address}, align {}{}",
                        volatility(*volatile),
                        align.bytes(),
                        printer.load_metadata(*promises, function.ty(inst))
                    ),
                )
            }
            Op::Store { value, address, align, volatile } => {
                let address = self.pointer_to(&function.ty(*value).into(), *address)?;
                self.line(
                    inst,
                    format_args!(
                        "store{} {}, {address}, align {}",
                        volatility(*volatile),
                        typed(value),
                        align.bytes()
                    ),
                )
            }
            Op::Gep { layout, base, indices, .. } => {
                let base = self.pointer_to(layout, *base)?;
                let pointee = indices.iter().skip(1).fold(layout, |layout, &index| match layout {
                    Layout::Array(_, element) => element,
                    Layout::Value(_) | Layout::Struct(_) => layout
                        .member(function.as_bits(index).unwrap_or_default() as u32)
                        .map_or(layout, |(_, field)| field),
                });
                let indices = from_fn(|out| {
                    indices.iter().try_for_each(|index| write!(out, ", {}", typed(index)))
                });
                self.pointer_line(
                    inst,
                    pointee,
                    format_args!("{opcode} {}, {base}{indices}", printer.layout(layout)),
                )
            }
            Op::Call { callee, args, tail, site } => self.call(inst, *callee, args, *tail, site),
            Op::Intrinsic { intrinsic, args } => {
                let overloads = intrinsic.is_conversion().then(|| function.ty(inst)).into_iter();
                let overloads = overloads.chain(args.first().map(|&first| function.ty(first)));
                let args: Vec<Argument> = args.iter().map(|&arg| self.argument(arg)).collect();
                self.intrinsic(inst, op, overloads, &args)
            }
            Op::Assume { condition } => self.intrinsic(inst, op, [], &[self.argument(*condition)]),
            Op::MemCopy { dest, source, length, dest_align, source_align, volatile, .. } => {
                let (dest, source) =
                    (self.aligned(*dest, *dest_align), self.aligned(*source, *source_align));
                let args = [dest, source, self.argument(*length), boolean(*volatile)];
                self.intrinsic(inst, op, [Type::PTR, Type::PTR, function.ty(*length)], &args)
            }
            Op::MemSet { dest, byte, length, align, volatile } => {
                let dest = self.aligned(*dest, *align);
                let args = [dest, self.argument(*byte), self.argument(*length), boolean(*volatile)];
                self.intrinsic(inst, op, [Type::PTR, function.ty(*length)], &args)
            }
            Op::LifetimeStart { alloca } | Op::LifetimeEnd { alloca } => {
                let size =
                    (printer.dialect < Dialect::llvm(22)).then(|| (Type::I64, "-1".to_owned()));
                let args: Vec<Argument> =
                    size.into_iter().chain([self.argument(*alloca)]).collect();
                self.intrinsic(inst, op, [Type::PTR], &args)
            }
        }
    }

    fn line(&mut self, inst: Value, text: fmt::Arguments<'_>) -> fmt::Result {
        if self.operands.function.ty(inst) == Type::Void {
            return writeln!(self.out, "  {text}");
        }
        writeln!(self.out, "  %{} = {text}", self.operands.names.value(inst))
    }

    fn compare(
        &mut self,
        inst: Value,
        opcode: impl Display,
        predicate: &str,
        lhs: Value,
        rhs: Value,
    ) -> fmt::Result {
        let operands = self.operands;
        self.line(
            inst,
            format_args!("{opcode} {predicate} {}, {}", operands.typed(lhs), operands.bare(rhs)),
        )
    }

    fn needs_cast(&self, pointee: &Layout) -> bool {
        self.operands.printer.dialect.has_typed_pointers() && *pointee != Layout::Value(Type::I8)
    }

    /// Writes `%tN = text`, and gives the result as an operand that points to `pointee`.
    fn temporary(
        &mut self,
        pointee: &Layout,
        text: fmt::Arguments<'_>,
    ) -> Result<String, fmt::Error> {
        self.temporaries += 1;
        writeln!(self.out, "  %t{} = {text}", self.temporaries)?;
        Ok(format!("{}* %t{}", self.operands.printer.layout(pointee), self.temporaries))
    }

    /// The operand for a pointer that must point to `pointee`.
    fn pointer_to(&mut self, pointee: &Layout, pointer: Value) -> Result<String, fmt::Error> {
        let operands = self.operands;
        let pointer = operands.typed(pointer);
        if !self.needs_cast(pointee) {
            return Ok(pointer.to_string());
        }
        self.temporary(
            pointee,
            format_args!("bitcast {pointer} to {}*", operands.printer.layout(pointee)),
        )
    }

    /// Writes an instruction whose result points to `pointee`.
    fn pointer_line(
        &mut self,
        inst: Value,
        pointee: &Layout,
        text: fmt::Arguments<'_>,
    ) -> fmt::Result {
        if !self.needs_cast(pointee) {
            return self.line(inst, text);
        }
        let pointer = self.temporary(pointee, text)?;
        self.line(inst, format_args!("bitcast {pointer} to i8*"))
    }

    fn call(
        &mut self,
        inst: Value,
        callee: Func,
        args: &[Value],
        tail: bool,
        site: &CallSite,
    ) -> fmt::Result {
        let operands = self.operands;
        let printer = operands.printer;
        let callee = &printer.module.functions[callee];
        let signature = callee.signature();
        let args = commas(signature.params.iter().zip(args).enumerate().map(
            |(index, (&param, &value))| {
                let param = Param { promises: site.arg(index), ..param };
                from_fn(move |out| write!(out, "{} {}", printer.param(param), operands.bare(value)))
            },
        ));
        let function_type = from_fn(|out| match signature.variadic_after {
            Some(_) => write!(out, " {}", printer.param_types(signature, true)),
            None => Ok(()),
        });
        self.line(
            inst,
            format_args!(
                "{}call{}{}{function_type} @{}({args}){}{}",
                if tail { "tail " } else { "" },
                printer.attributes(&callee.attributes, &[Convention]),
                printer.result(Param { promises: site.result, ..signature.result }),
                Name(&callee.name),
                printer.attributes(&site.attributes, &[Keyword, Quoted]),
                printer.call_metadata(site.result, signature.result.ty),
            ),
        )
    }

    fn argument(&self, value: Value) -> Argument {
        (self.operands.function.ty(value), self.operands.bare(value).to_string())
    }

    fn aligned(&self, pointer: Value, align: Align) -> Argument {
        if align == Align::BYTE {
            return self.argument(pointer);
        }
        (Type::PTR, format!("align {} {}", align.bytes(), self.operands.bare(pointer)))
    }

    /// Calls an intrinsic whose name ends in the types of `overloads`.
    fn intrinsic(
        &mut self,
        inst: Value,
        op: &Op,
        overloads: impl IntoIterator<Item = Type>,
        args: &[Argument],
    ) -> fmt::Result {
        let (printer, result) = (self.operands.printer, self.operands.function.ty(inst));
        let suffixes: String =
            overloads.into_iter().map(|ty| mangle(ty, printer.dialect)).collect();
        let callee = format!("{} @llvm.{}{suffixes}", printer.ty(result), op.name());
        self.intrinsics
            .insert(format!("{callee}({})", commas(args.iter().map(|(ty, _)| printer.ty(*ty)))));
        let args = commas(args.iter().map(|(ty, text)| format!("{} {text}", printer.ty(*ty))));
        self.line(inst, format_args!("call {callee}({args})"))
    }
}

/// A type as a suffix of an intrinsic's name.
fn mangle(ty: Type, dialect: Dialect) -> String {
    let lane = match ty.element() {
        Scalar::Ptr if dialect.has_typed_pointers() => "p0i8".to_owned(),
        Scalar::Ptr => "p0".to_owned(),
        Scalar::Int(width) => format!("i{}", width.bits()),
        Scalar::Float => "f32".to_owned(),
        Scalar::Double => "f64".to_owned(),
    };
    match ty {
        Type::Vector(count, _) => format!(".v{count}{lane}"),
        Type::Void | Type::Scalar(_) | Type::Pair(..) | Type::Array(..) => format!(".{lane}"),
    }
}
