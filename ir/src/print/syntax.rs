//! How names, types and constants are spelled.

use std::fmt::{self, Display, Formatter, Write, from_fn};

use super::{Dialect, Printer};
use crate::{Constant, Element, Func, Global, Initializer, Layout, Scalar, Type};

/// A name without its sigil, quoted if it must be.
pub(super) struct Name<'a>(pub(super) &'a str);

impl Display for Name<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"$._-".contains(&byte);
        if self.0.bytes().all(is_plain) && self.0.starts_with(|first: char| !first.is_ascii_digit())
        {
            out.write_str(self.0)
        } else {
            quoted(self.0.as_bytes()).fmt(out)
        }
    }
}

pub(super) fn quoted(bytes: &[u8]) -> impl Display {
    from_fn(move |out| {
        out.write_char('"')?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.write_char(byte.into())?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_char('"')
    })
}

/// The items with commas between them.
pub(super) fn commas<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    from_fn(move |out| {
        for (index, item) in items.clone().enumerate() {
            write!(out, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    })
}

pub(super) fn element(scalar: Scalar, element: Element) -> impl Display {
    from_fn(move |out| match (element, scalar) {
        (Element::Undef, _) => out.write_str("undef"),
        (Element::Poison, _) => out.write_str("poison"),
        (Element::Bits(bits), Scalar::I1) => write!(out, "{}", bits != 0),
        (Element::Bits(bits), Scalar::Int(width)) => write!(out, "{}", width.signed(bits)),
        (Element::Bits(bits), Scalar::Float | Scalar::Double | Scalar::Ptr) => {
            float(out, scalar, bits as u64)
        }
        (Element::Bits(bits), Scalar::Half) => write!(out, "0xH{bits:04X}"),
        (Element::Bits(bits), Scalar::BFloat) => write!(out, "0xR{bits:04X}"),
        // The low half is written first.
        (Element::Bits(bits), Scalar::Fp128) => write!(out, "0xL{:032X}", bits.rotate_left(64)),
    })
}

/// A `float` is written as the `double` of the same value; a short decimal only if it is exact.
fn float(out: &mut Formatter<'_>, scalar: Scalar, bits: u64) -> fmt::Result {
    let value = scalar.float_value(bits.into()).unwrap_or_default();
    if value.abs() < 1e9 && (value * 16.0).fract() == 0.0 {
        return write!(out, "{value:?}");
    }
    // By hand, since a conversion would make a signalling NaN quiet.
    let nan = if scalar == Scalar::Float {
        bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29
    } else {
        bits
    };
    write!(out, "0x{:016X}", if value.is_nan() { nan } else { value.to_bits() })
}

pub(crate) fn write_layout(
    out: &mut Formatter<'_>,
    layout: &Layout,
    dialect: Dialect,
) -> fmt::Result {
    let inner = |layout| from_fn(move |out| write_layout(out, layout, dialect));
    match layout {
        Layout::Value(Type::PTR) if dialect.has_typed_pointers() => out.write_str("i8*"),
        Layout::Value(Type::Vector(count, Scalar::Ptr)) if dialect.has_typed_pointers() => {
            write!(out, "<{count} x i8*>")
        }
        Layout::Value(ty) => ty.fmt(out),
        Layout::Array(count, element) => write!(out, "[{count} x {}]", inner(element)),
        Layout::Struct(fields) => {
            let (open, close) = brackets(layout);
            let fields = commas(fields.fields().iter().map(|(_, field)| inner(field)));
            write!(out, "{open}{fields}{close}")
        }
    }
}

impl Printer<'_> {
    pub(super) fn ty(self, ty: Type) -> impl Display {
        from_fn(move |out| write_layout(out, &ty.into(), self.dialect))
    }

    pub(super) fn layout(self, layout: &Layout) -> impl Display {
        from_fn(move |out| write_layout(out, layout, self.dialect))
    }

    pub(super) fn constant(self, ty: Type, constant: &Constant) -> impl Display {
        from_fn(move |out| self.write_constant(out, ty, constant))
    }

    fn write_constant(self, out: &mut Formatter<'_>, ty: Type, constant: &Constant) -> fmt::Result {
        match (constant, ty) {
            (Constant::Address { global, offset }, _) => self.address(out, *global, *offset),
            (Constant::Function(func), _) => self.function_address(out, *func),
            (Constant::Splat(Element::Bits(0)), Type::PTR) => out.write_str("null"),
            (Constant::Splat(Element::Bits(bits)), Type::PTR) => {
                write!(out, "inttoptr (i32 {} to {})", *bits as i32, self.ty(ty))
            }
            (Constant::Splat(lane), Type::Scalar(_))
            | (Constant::Splat(lane @ (Element::Undef | Element::Poison)), _) => {
                element(ty.element(), *lane).fmt(out)
            }
            (Constant::Splat(Element::Bits(0)), _) => out.write_str("zeroinitializer"),
            (Constant::Splat(Element::Bits(_)) | Constant::Lanes(_), _) => {
                let (open, close) = brackets(&ty.into());
                let of_vector = ty.lanes().enumerate().filter(|_| ty.is_vector());
                let of_vector = of_vector.map(|(index, lane)| (lane.into(), index..index + 1));
                let parts = of_vector.chain(ty.members().iter().map(|it| (it.ty, it.lanes())));
                let parts = commas(parts.map(|(ty, lanes)| {
                    let lanes = lanes.map(|index| constant.lane(index).unwrap_or(Element::Poison));
                    let value = Constant::from_lanes(lanes);
                    from_fn(move |out| write!(out, "{} {}", self.ty(ty), self.constant(ty, &value)))
                }));
                write!(out, "{open}{parts}{close}")
            }
        }
    }

    fn function_address(self, out: &mut Formatter<'_>, func: Func) -> fmt::Result {
        let function = &self.module.functions[func];
        let name = Name(&function.name);
        match self.dialect.has_typed_pointers() {
            true => write!(
                out,
                "bitcast ({}* @{name} to i8*)",
                self.function_type(function.signature())
            ),
            false => write!(out, "@{name}"),
        }
    }

    fn address(self, out: &mut Formatter<'_>, global: Global, offset: i32) -> fmt::Result {
        let variable = &self.module.globals[global];
        let name = Name(&variable.name);
        let start = from_fn(|out| match self.dialect.has_typed_pointers() {
            true => write!(out, "bitcast ({}* @{name} to i8*)", self.layout(&variable.layout)),
            false => write!(out, "@{name}"),
        });
        match offset {
            0 => start.fmt(out),
            _ => write!(out, "getelementptr (i8, {} {start}, i32 {offset})", self.ty(Type::PTR)),
        }
    }

    pub(super) fn initializer(self, layout: &Layout, initializer: &Initializer) -> impl Display {
        from_fn(move |out| self.write_initializer(out, layout, initializer))
    }

    fn write_initializer(
        self,
        out: &mut Formatter<'_>,
        layout: &Layout,
        initializer: &Initializer,
    ) -> fmt::Result {
        match (initializer, layout) {
            (Initializer::Constant(constant), Layout::Value(ty)) => {
                self.write_constant(out, *ty, constant)
            }
            (Initializer::Constant(Constant::Splat(Element::Undef)), _) => out.write_str("undef"),
            (Initializer::Constant(Constant::Splat(Element::Poison)), _) => out.write_str("poison"),
            (Initializer::Constant(_), _) => out.write_str("zeroinitializer"),
            (Initializer::Bytes(bytes), _) => write!(out, "c{}", quoted(bytes)),
            (Initializer::Members(members), _) => {
                let (open, close) = brackets(layout);
                let members = commas(members.iter().zip(0..).filter_map(|(value, index)| {
                    let (_, member) = layout.member(index)?;
                    Some(from_fn(move |out| {
                        write!(out, "{} {}", self.layout(member), self.initializer(member, value))
                    }))
                }));
                write!(out, "{open}{members}{close}")
            }
        }
    }
}

pub(crate) fn brackets(layout: &Layout) -> (&'static str, &'static str) {
    match layout {
        Layout::Value(_) => ("<", ">"),
        Layout::Array(..) => ("[", "]"),
        Layout::Struct(fields) if fields.is_packed() => ("<{ ", " }>"),
        Layout::Struct(_) => ("{ ", " }"),
    }
}
