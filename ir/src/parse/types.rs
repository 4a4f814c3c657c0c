//! Types. Any of LLVM's is read, since a pointer to an unsupported type is still a pointer.

use super::lexer::{self, Kind};
use super::{MAX_NESTING, Parse, Parser, unsupported};
use crate::{Aggregate, Layout, Scalar, Type, Width};

/// The most parts that a type may have once its named types are written out.
const MAX_TYPE_PARTS: usize = 4096;

#[derive(Clone, Debug)]
pub(super) enum AnyType {
    Void,
    Sized(Layout),
    /// A function type: its result, and how many parameters stand before any `...`.
    Function(Box<AnyType>, Option<usize>),
    Unsupported(String),
}

#[derive(Clone, Debug)]
pub(super) enum NamedType {
    /// Its body starts at this token.
    Unread(usize),
    Read(AnyType),
}

impl AnyType {
    pub(super) fn layout(self) -> Parse<Layout> {
        match self {
            Self::Sized(layout) => Ok(layout),
            Self::Unsupported(reason) => unsupported(reason),
            Self::Void | Self::Function(..) => unsupported("a type without a size"),
        }
    }

    pub(super) fn value_type(self) -> Parse<Type> {
        if let Self::Void = self {
            return Ok(Type::Void);
        }
        match self.layout()?.value_type() {
            Some(ty) => Ok(ty),
            None => unsupported(format!("a value of over {} lanes", Aggregate::MAX_LANES)),
        }
    }

    fn aggregate(layout: Parse<Layout>) -> Self {
        match layout {
            Ok(layout) if is_small(&layout, 0, &mut { MAX_TYPE_PARTS }) => Self::Sized(layout),
            Err(super::Stop::Unsupported(reason)) => Self::Unsupported(reason),
            _ => Self::Unsupported(format!(
                "a type of over {MAX_TYPE_PARTS} parts or {MAX_NESTING} levels"
            )),
        }
    }
}

fn is_small(layout: &Layout, depth: usize, budget: &mut usize) -> bool {
    *budget = budget.saturating_sub(1);
    let within_limits = *budget > 0 && depth <= MAX_NESTING;
    within_limits
        && match layout {
            Layout::Value(_) => true,
            Layout::Array(_, element) => is_small(element, depth + 1, budget),
            Layout::Struct(layout) => {
                layout.fields().iter().all(|(_, field)| is_small(field, depth + 1, budget))
            }
        }
}

/// Whether a type starts with this word.
pub(super) fn is_type_word(word: &str) -> bool {
    word_type(word).is_some()
}

fn word_type(word: &str) -> Option<AnyType> {
    let outside = || AnyType::Unsupported(format!("the type {word:.40}"));
    Some(match word {
        "void" => AnyType::Void,
        "float" => AnyType::Sized(Scalar::Float.into()),
        "double" => AnyType::Sized(Scalar::Double.into()),
        "ptr" => AnyType::Sized(Scalar::Ptr.into()),
        "half" => AnyType::Sized(Scalar::Half.into()),
        "bfloat" => AnyType::Sized(Scalar::BFloat.into()),
        "fp128" => AnyType::Sized(Scalar::Fp128.into()),
        "x86_fp80" | "ppc_fp128" | "x86_mmx" | "x86_amx" => outside(),
        "label" | "metadata" | "token" | "opaque" | "target" => outside(),
        _ => {
            let bits = word.strip_prefix('i')?.parse().ok().filter(|bits| *bits > 0)?;
            Width::new(bits).map_or_else(outside, |width| AnyType::Sized(Scalar::Int(width).into()))
        }
    })
}

impl Parser<'_> {
    /// The type of an operand.
    pub(super) fn value_type(&mut self) -> Parse<Type> {
        let token = self.peek();
        let ty = self.any_type()?.value_type()?;
        if ty == Type::Void { token.invalid("`void` is not the type of a value") } else { Ok(ty) }
    }

    pub(super) fn layout(&mut self) -> Parse<Layout> {
        self.any_type()?.layout()
    }

    pub(super) fn any_type(&mut self) -> Parse<AnyType> {
        let mut ty = self.nested(Self::base_type)?;
        loop {
            if self.eat("*") {
                ty = AnyType::Sized(Scalar::Ptr.into());
            } else if self.eat("addrspace") {
                self.skip_group();
                self.eat("*");
                ty = AnyType::Unsupported("another address space".to_owned());
            } else if self.peek_text() == "(" && !matches!(ty, AnyType::Function(..)) {
                ty = AnyType::Function(Box::new(ty), self.skip_parameters());
            } else {
                return Ok(ty);
            }
        }
    }

    /// Skips a list of parameter types, and counts those before its `...`.
    fn skip_parameters(&mut self) -> Option<usize> {
        self.advance();
        let (mut commas, mut fixed) = (0, None);
        while !matches!(self.peek().kind, Kind::Close | Kind::End) {
            match self.peek_text() {
                "," => commas += 1,
                "..." => fixed = Some(commas),
                _ => {}
            }
            if self.peek().kind == Kind::Open { self.skip_group() } else { _ = self.advance() }
        }
        self.advance();
        fixed
    }

    fn base_type(&mut self) -> Parse<AnyType> {
        if self.peek().kind == Kind::Local {
            self.named_type()
        } else if let Some(ty) = word_type(self.peek_text()) {
            if self.eat("target") {
                self.skip_group();
            } else {
                self.advance();
            }
            Ok(ty)
        } else if self.eat("{") {
            self.struct_type(false)
        } else if self.eat("[") {
            let count = self.number()?;
            self.expect("x")?;
            let element = self.any_type()?;
            self.expect("]")?;
            Ok(AnyType::aggregate(element.layout().map(|element| Layout::array(count, element))))
        } else if self.eat("<") {
            let ty = if self.eat("{") { self.struct_type(true)? } else { self.vector_type()? };
            self.expect(">")?;
            Ok(ty)
        } else {
            self.expected("a type")
        }
    }

    fn struct_type(&mut self, packed: bool) -> Parse<AnyType> {
        let fields = self.list("}", Self::any_type)?;
        let fields: Parse<Vec<Layout>> = fields.into_iter().map(AnyType::layout).collect();
        Ok(AnyType::aggregate(fields.map(|fields| Layout::structure(fields, packed))))
    }

    fn vector_type(&mut self) -> Parse<AnyType> {
        let scalable = self.eat("vscale") && self.eat("x");
        let count_token = self.peek();
        let count = self.number()?;
        self.expect("x")?;
        let element_token = self.peek();
        let reason = match self.any_type()? {
            _ if count == 0 => return count_token.invalid("a vector needs at least one lane"),
            _ if scalable => "a scalable vector".to_owned(),
            _ if count > Type::MAX_LANES.into() => {
                format!("a vector of over {} lanes", Type::MAX_LANES)
            }
            AnyType::Sized(Layout::Value(Type::Scalar(lane))) => {
                return Ok(AnyType::Sized(Type::Vector(count as u8, lane).into()));
            }
            AnyType::Unsupported(reason) => reason,
            AnyType::Void | AnyType::Sized(_) | AnyType::Function(..) => {
                return element_token.invalid("a vector's lanes must be numbers or pointers");
            }
        };
        Ok(AnyType::Unsupported(reason))
    }

    fn named_type(&mut self) -> Parse<AnyType> {
        let token = self.advance();
        let name = lexer::name(self.text(token));
        let unread = || AnyType::Unsupported("a type that contains itself".to_owned());
        match self.named_types.get(&name).cloned() {
            None => token.invalid(format!("the type `{:.40}` is not defined", self.text(token))),
            // What a pointer points to does not matter, and may be the type being read.
            Some(_) if self.peek_text() == "*" => Ok(unread()),
            Some(NamedType::Read(ty)) => Ok(ty),
            Some(NamedType::Unread(body)) => {
                self.named_types.insert(name.clone(), NamedType::Read(unread()));
                let resume = std::mem::replace(&mut self.position, body);
                let ty = self.any_type()?;
                self.position = resume;
                self.named_types.insert(name, NamedType::Read(ty.clone()));
                Ok(ty)
            }
        }
    }
}
