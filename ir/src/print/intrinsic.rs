//! Calls to intrinsics, and their declarations.
//!
//! Each is written in its oldest form, which later releases upgrade as they read it.

use std::fmt::{self, Display};

use super::function::BodyPrinter;
use super::syntax::{Name, commas};
use crate::{Align, Arrangement, Layout, Scalar, Stateful, Structured, Type, Value};

/// An argument of an intrinsic: its type, and what is written after that.
type Argument = (Type, String);

fn number(value: impl Into<u32>) -> Argument {
    (Type::I32, value.into().to_string())
}

impl BodyPrinter<'_> {
    pub(super) fn argument(&self, value: Value) -> Argument {
        (self.operands.function.ty(value), self.operands.bare(value).to_string())
    }

    pub(super) fn arguments(&self, values: &[Value]) -> Vec<Argument> {
        values.iter().map(|&value| self.argument(value)).collect()
    }

    pub(super) fn aligned(&self, pointer: Value, align: Align) -> Argument {
        if align == Align::BYTE {
            return self.argument(pointer);
        }
        (Type::PTR, format!("align {} {}", align.bytes(), self.operands.bare(pointer)))
    }

    /// Calls an intrinsic whose name ends in the types of `overloads`.
    pub(super) fn intrinsic(
        &mut self,
        inst: Value,
        name: &str,
        overloads: impl IntoIterator<Item = Type>,
        args: &[Argument],
    ) -> fmt::Result {
        let printer = self.operands.printer;
        let suffixes: String =
            overloads.into_iter().map(|ty| format!(".{}", self.mangled(ty, Type::I8))).collect();
        let args = Vec::from_iter(args.iter().map(|(ty, text)| (printer.ty(*ty), text)));
        self.declare_and_call(inst, &format!("{name}{suffixes}"), &args)
    }

    fn declare_and_call(
        &mut self,
        inst: Value,
        name: &str,
        args: &[(impl Display, impl Display)],
    ) -> fmt::Result {
        let result = self.operands.printer.ty(self.operands.function.ty(inst));
        let callee = format!("{result} @{}", Name(&format!("llvm.{name}")));
        self.intrinsics.insert(format!("{callee}({})", commas(args.iter().map(|(ty, _)| ty))));
        let args = commas(args.iter().map(|(ty, text)| format!("{ty} {text}")));
        self.line(inst, format_args!("call {callee}({args})"))
    }

    /// A type as a suffix of an intrinsic's name. A typed pointer is to `pointee`.
    fn mangled(&self, ty: Type, pointee: Type) -> String {
        let lane = match ty.element() {
            Scalar::Ptr if self.operands.printer.dialect.has_typed_pointers() => {
                format!("p0{}", self.mangled(pointee, Type::I8))
            }
            Scalar::Ptr => "p0".to_owned(),
            Scalar::Int(width) => format!("i{}", width.bits()),
            Scalar::BFloat => "bf16".to_owned(),
            Scalar::Half | Scalar::Float | Scalar::Double | Scalar::Fp128 => {
                format!("f{}", ty.width().bits())
            }
        };
        if ty.is_vector() { format!("v{}{lane}", ty.lane_count()) } else { lane }
    }

    pub(super) fn stateful(
        &mut self,
        inst: Value,
        intrinsic: Stateful,
        args: &[Value],
    ) -> fmt::Result {
        let name = intrinsic.name();
        match intrinsic {
            Stateful::VaStart
            | Stateful::VaEnd
            | Stateful::VaCopy
            | Stateful::VaArg
            | Stateful::StackSave
            | Stateful::StackRestore => self.intrinsic(inst, name, [], &self.arguments(args)),
            Stateful::ReturnAddress => self.intrinsic(inst, name, [], &[number(0_u8)]),
            Stateful::FrameAddress => self.intrinsic(inst, name, [Type::PTR], &[number(0_u8)]),
            Stateful::Barrier(_, option) => self.intrinsic(inst, name, [], &[number(option)]),
            Stateful::MaskedLoad(align) => self.masked(inst, ["load", "gather"], args, 0, align),
            Stateful::MaskedStore(align) => self.masked(inst, ["store", "scatter"], args, 1, align),
            Stateful::Structured(access) => self.structured(inst, access, args),
        }
    }

    /// `names` are those for one pointer and for a vector of them, which is argument number `at`.
    fn masked(
        &mut self,
        inst: Value,
        names: [&str; 2],
        args: &[Value],
        at: usize,
        align: Align,
    ) -> fmt::Result {
        let (printer, function) = (self.operands.printer, self.operands.function);
        let (vector, pointer) =
            (function.ty(if at == 0 { inst } else { args[0] }), function.ty(args[at]));
        let pointee = if pointer.is_vector() { vector.element().into() } else { vector };
        let mut written = self.arguments(args);
        written.insert(at + 1, number(align.bytes()));
        let mut written = Vec::from_iter(
            written.into_iter().map(|(ty, text)| (printer.ty(ty).to_string(), text)),
        );
        if printer.dialect.has_typed_pointers() {
            let (ty, operand) =
                (self.pointer_type(&Layout::from(pointee), args[at]), self.operands);
            let name =
                self.temporary(format_args!("bitcast {} to {ty}", operand.typed(args[at])))?;
            written[at] = (ty, name);
        }
        let name = names[usize::from(pointer.is_vector())];
        let name = format!(
            "masked.{name}.{}.{}",
            self.mangled(vector, Type::I8),
            self.mangled(pointer, pointee)
        );
        self.declare_and_call(inst, &name, &written)
    }

    fn structured(&mut self, inst: Value, access: Structured, args: &[Value]) -> fmt::Result {
        let function = self.operands.function;
        let vector =
            Structured::vector_type(args.iter().map(|&arg| function.ty(arg)), function.ty(inst));
        let mut written = self.arguments(args);
        match access.arrangement {
            Arrangement::Consecutive => written[0] = self.aligned(args[0], access.align),
            Arrangement::Lane(lane) => written.extend([number(lane), number(access.align.bytes())]),
            Arrangement::Interleaved | Arrangement::Duplicated => {
                written.push(number(access.align.bytes()))
            }
        }
        let overloads = if access.is_store { [Type::PTR, vector] } else { [vector, Type::PTR] };
        self.intrinsic(inst, &format!("arm.neon.{}", access.name()), overloads, &written)
    }
}
