//! Instructions.

use std::fmt::{self, Display, from_fn};

use super::Dialect;
use super::function::BodyPrinter;
use super::syntax::commas;
use crate::{
    Atomic, AtomicOp, Block, CastOp, Constant, Element, Flags, Layout, Op, Scalar, Stateful, Type,
    Value,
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
            Op::DynamicAlloca { layout, count, align } => self.pointer_line(
                inst,
                layout,
                format_args!(
                    "alloca {}, {}, align {}",
                    printer.layout(layout),
                    typed(count),
                    align.bytes()
                ),
            ),
            Op::Atomic { atomic, args } => self.atomic(inst, *atomic, args),
            Op::Call { callee, pointer, args, tail, site } => {
                self.call(inst, (*callee, *pointer), args, *tail, site)
            }
            Op::Opaque { opaque, args } => self.opaque(inst, opaque.callee(), args),
            Op::Stateful { intrinsic: Stateful::VaArg, .. } => {
                self.line(inst, format_args!("{opcode} {all}, {ty}"))
            }
            Op::Stateful { intrinsic, args } => self.stateful(inst, *intrinsic, args),
            Op::Intrinsic { intrinsic, args } => {
                let types = Vec::from_iter(args.iter().map(|&arg| function.ty(arg)));
                let overloads = intrinsic.overloads(&types, function.ty(inst));
                self.intrinsic(inst, op.name(), overloads, &self.arguments(args))
            }
            Op::Assume { condition } => {
                self.intrinsic(inst, op.name(), [], &[self.argument(*condition)])
            }
            Op::MemCopy { dest, source, length, dest_align, source_align, volatile, .. } => {
                let (dest, source) =
                    (self.aligned(*dest, *dest_align), self.aligned(*source, *source_align));
                let args = [dest, source, self.argument(*length), (Type::I1, volatile.to_string())];
                self.intrinsic(inst, op.name(), [Type::PTR, Type::PTR, function.ty(*length)], &args)
            }
            Op::MemSet { dest, byte, length, align, volatile } => {
                let dest = self.aligned(*dest, *align);
                let args = [
                    dest,
                    self.argument(*byte),
                    self.argument(*length),
                    (Type::I1, volatile.to_string()),
                ];
                self.intrinsic(inst, op.name(), [Type::PTR, function.ty(*length)], &args)
            }
            Op::LifetimeStart { alloca } | Op::LifetimeEnd { alloca } => {
                let size =
                    (printer.dialect < Dialect::llvm(22)).then(|| (Type::I64, "-1".to_owned()));
                let args = Vec::from_iter(size.into_iter().chain([self.argument(*alloca)]));
                self.intrinsic(inst, op.name(), [Type::PTR], &args)
            }
        }
    }

    fn atomic(&mut self, inst: Value, atomic: Atomic, args: &[Value]) -> fmt::Result {
        let (operands, ty) = (self.operands, self.operands.function.ty(inst));
        let scope = if atomic.is_single_thread { " syncscope(\"singlethread\")" } else { "" };
        let order = format!("{scope} {}", <&str>::from(atomic.ordering));
        let Some((&address, values)) = args.split_first() else {
            return self.line(inst, format_args!("fence{order}"));
        };
        let accessed = values.first().map_or(ty, |&value| operands.function.ty(value));
        let (address, volatile) =
            (self.pointer_to(&accessed.into(), address)?, volatility(atomic.volatile));
        let values = commas(values.iter().map(|&value| operands.typed(value)));
        let text = match atomic.op {
            AtomicOp::Load | AtomicOp::Fence => {
                format!("load atomic{volatile} {}, {address}{order}", operands.printer.ty(ty))
            }
            AtomicOp::Store => format!("store atomic{volatile} {values}, {address}{order}"),
            AtomicOp::Rmw(op) => {
                format!("atomicrmw{volatile} {} {address}, {values}{order}", <&str>::from(op))
            }
            AtomicOp::CmpXchg { is_weak, failure } => {
                let weak = if is_weak { " weak" } else { "" };
                format!(
                    "cmpxchg{weak}{volatile} {address}, {values}{order} {}",
                    <&str>::from(failure)
                )
            }
        };
        self.line(inst, format_args!("{text}, align {}", atomic.align.bytes()))
    }

    pub(super) fn line(&mut self, inst: Value, text: fmt::Arguments<'_>) -> fmt::Result {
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

    /// Writes `%tN = text`, and gives that name.
    pub(super) fn temporary(&mut self, text: fmt::Arguments<'_>) -> Result<String, fmt::Error> {
        self.temporaries += 1;
        writeln!(self.out, "  %t{} = {text}", self.temporaries)?;
        Ok(format!("%t{}", self.temporaries))
    }

    /// The typed pointer to `pointee`, or the vector of them, that stands for a value.
    pub(super) fn pointer_type(&self, pointee: &Layout, value: Value) -> String {
        let (pointee, ty) =
            (self.operands.printer.layout(pointee), self.operands.function.ty(value));
        if ty.is_vector() {
            format!("<{} x {pointee}*>", ty.lane_count())
        } else {
            format!("{pointee}*")
        }
    }

    /// The operand for a pointer that must point to `pointee`.
    pub(super) fn pointer_to(
        &mut self,
        pointee: &Layout,
        pointer: Value,
    ) -> Result<String, fmt::Error> {
        let operands = self.operands;
        let operand = operands.typed(pointer);
        if !self.needs_cast(pointee) {
            return Ok(operand.to_string());
        }
        let ty = self.pointer_type(pointee, pointer);
        Ok(format!("{ty} {}", self.temporary(format_args!("bitcast {operand} to {ty}"))?))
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
        let (ty, name) = (self.pointer_type(pointee, inst), self.temporary(text)?);
        let plain = self.operands.printer.ty(self.operands.function.ty(inst));
        self.line(inst, format_args!("bitcast {ty} {name} to {plain}"))
    }
}
