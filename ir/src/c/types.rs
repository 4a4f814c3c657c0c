//! C's types, and the definitions that must come before their use.

use std::collections::HashMap;

use super::{CDialect, NotInC, Printed};
use crate::{Align, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

/// A type of the IR with a sign, which matters only for integers and their vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CType {
    pub(super) ir: Type,
    pub(super) sign: Sign,
}

impl CType {
    pub(super) const BOOL: Self = Self { ir: Type::I1, sign: Sign::Unsigned };
    pub(super) const INT: Self = Self { ir: Type::I32, sign: Sign::Signed };
    pub(super) const UNSIGNED: Self = Self { ir: Type::I32, sign: Sign::Unsigned };
    pub(super) const POINTER: Self = Self { ir: Type::PTR, sign: Sign::Signed };

    /// A vector of `i1` is a *mask*: signed bytes that are 0 or -1.
    pub(super) fn new(ir: Type, sign: Sign) -> Self {
        if ir == Type::I1 {
            Self::BOOL
        } else if is_mask(ir) {
            Self { ir: ir.with_element(Scalar::I8), sign: Sign::Signed }
        } else {
            Self { ir, sign: if ir.is_int() { sign } else { Sign::Signed } }
        }
    }

    pub(super) fn signed(ir: Type) -> Self {
        Self::new(ir, Sign::Signed)
    }

    pub(super) fn unsigned(ir: Type) -> Self {
        Self::new(ir, Sign::Unsigned)
    }

    pub(super) fn lane(self) -> Self {
        Self::new(self.ir.element().into(), self.sign)
    }

    pub(super) fn bits(self) -> u32 {
        self.ir.width().bits()
    }

    /// As `u32` or `v4f32`, for the names of types and helpers.
    pub(super) fn short_name(self) -> String {
        let kind = match (self.ir.element(), self.sign) {
            (Scalar::Ptr, _) => 'p',
            (lane, _) if lane.is_float() => 'f',
            (_, Sign::Signed) => 's',
            (_, Sign::Unsigned) => 'u',
        };
        let lanes =
            if self.ir.is_vector() { format!("v{}", self.ir.lane_count()) } else { String::new() };
        format!("{lanes}{kind}{}", self.bits())
    }
}

pub(super) fn is_mask(ty: Type) -> bool {
    matches!(ty, Type::Vector(_, Scalar::I1))
}

/// `char *x` or `int x`.
pub(super) fn declarator(type_name: &str, name: &str) -> String {
    format!("{type_name}{}{name}", if type_name.ends_with('*') { "" } else { " " })
}

/// The types and helpers of a file, each defined at its first use.
pub(super) struct Prelude {
    pub(super) dialect: CDialect,
    /// If so, no parameter takes its sign from its uses, since a pointer's type must fit each callee.
    pub(super) has_function_pointers: bool,
    definitions: Vec<String>,
    structs: HashMap<Type, String>,
}

impl Prelude {
    pub(super) fn new(dialect: CDialect) -> Self {
        Self {
            dialect,
            has_function_pointers: false,
            definitions: Vec::new(),
            structs: HashMap::new(),
        }
    }

    pub(super) fn text(&self) -> String {
        self.definitions.iter().map(|line| format!("{line}\n")).collect()
    }

    pub(super) fn is_gnu(&self) -> bool {
        self.dialect == CDialect::Gnu
    }

    pub(super) fn require_gnu(&self, what: &'static str) -> Printed<()> {
        if self.is_gnu() { Ok(()) } else { Err(NotInC(what)) }
    }

    pub(super) fn define(&mut self, definition: String) {
        if !self.definitions.contains(&definition) {
            self.definitions.push(definition);
        }
    }

    pub(super) fn name(&mut self, ty: CType) -> Printed<String> {
        let by_sign = |signed: &str, unsigned: &str| {
            if ty.sign == Sign::Signed { signed } else { unsigned }.to_owned()
        };
        Ok(match ty.ir {
            Type::Void => "void".to_owned(),
            Type::I1 => "_Bool".to_owned(),
            Type::I8 => by_sign("signed char", "unsigned char"),
            Type::I16 => by_sign("short", "unsigned short"),
            Type::I32 => by_sign("int", "unsigned"),
            Type::I64 => by_sign("long long", "unsigned long long"),
            Type::FLOAT => "float".to_owned(),
            Type::DOUBLE => "double".to_owned(),
            Type::PTR => "char *".to_owned(),
            Type::Scalar(_) => return Err(NotInC("a number of an unusual width")),
            Type::Vector(count, lane) => {
                self.require_gnu("a vector")?;
                if !count.is_power_of_two() || lane == Scalar::Ptr {
                    return Err(NotInC("a vector of pointers or of an odd length"));
                }
                let (lane, name, size) =
                    (self.name(ty.lane())?, ty.short_name(), ty.ir.store_size());
                self.define(format!("typedef {lane} {name} __attribute__((vector_size({size})));"));
                name
            }
            Type::Aggregate(_) => self.struct_name(ty.ir)?,
        })
    }

    /// An array value is a struct too, which the AAPCS passes in the same way.
    fn struct_name(&mut self, ty: Type) -> Printed<String> {
        if let Some(name) = self.structs.get(&ty) {
            return Ok(name.clone());
        }
        let mut members = String::new();
        for (index, member) in ty.members().iter().enumerate() {
            members +=
                &format!(" {};", self.declare(CType::signed(member.ty), &format!("m{index}"))?);
        }
        if members.is_empty() {
            return Err(NotInC("an empty struct"));
        }
        let name = format!("struct s{}", self.structs.len());
        self.define(format!("{name} {{{members} }};"));
        self.structs.insert(ty, name.clone());
        Ok(name)
    }

    pub(super) fn declare(&mut self, ty: CType, name: &str) -> Printed<String> {
        Ok(declarator(&self.name(ty)?, name))
    }

    /// A type through which any object may be accessed, at an address with this alignment.
    pub(super) fn aliasing_name(&mut self, ty: CType, align: Align) -> Printed<String> {
        if ty.ir == Type::I8 && ty.sign == Sign::Unsigned {
            return self.name(ty);
        }
        self.require_gnu("a volatile access")?;
        let (mut name, mut attributes) =
            (format!("any_{}", ty.short_name()), "may_alias".to_owned());
        if align < ty.ir.align() || ty.ir.is_vector() {
            let bytes = align.min(ty.ir.align()).bytes();
            name += &format!("_at{bytes}");
            attributes += &format!(", aligned({bytes})");
        }
        let declaration = self.declare(ty, &name)?;
        self.define(format!("typedef {declaration} __attribute__(({attributes}));"));
        Ok(name)
    }

    /// `memcpy`, `memmove` or `memset`.
    pub(super) fn string_function(&mut self, name: &str) -> String {
        if self.is_gnu() {
            return format!("__builtin_{name}");
        }
        let source = if name == "memset" { "int" } else { "const void *" };
        self.define(format!("void *{name}(void *, {source}, unsigned);"));
        name.to_owned()
    }
}
