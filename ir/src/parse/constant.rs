//! Constants and the initializers of globals.

use super::lexer::{self, Kind, Token};
use super::{Parse, Parser, Symbol, instruction, unsupported};
use crate::{Constant, Element, Initializer, Layout, Scalar, Type};

impl Parser<'_> {
    pub(super) fn constant(&mut self, ty: Type) -> Parse<Constant> {
        if let Some(filled) = self.filler() {
            return Ok(filled);
        }
        let token = self.peek();
        match (ty, token.kind, self.text(token)) {
            (Type::PTR, Kind::Global, _) => self.address(),
            (Type::PTR, Kind::Word, "getelementptr") => self.nested(Self::constant_gep),
            (Type::PTR, Kind::Word, "bitcast" | "inttoptr") => self.nested(Self::pointer_cast),
            (_, Kind::Word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth") => {
                unsupported("the address of code")
            }
            (_, Kind::Word, word) if instruction::is_opcode(word) => {
                unsupported(format!("a constant `{word}` expression"))
            }
            (Type::Scalar(scalar), ..) => Ok(Constant::Splat(Element::Bits(self.literal(scalar)?))),
            (Type::Vector(_, lane), _, "splat") => {
                self.advance();
                self.expect("(")?;
                let element = self.element(lane)?;
                self.expect(")")?;
                Ok(Constant::Splat(element))
            }
            (Type::Vector(..), ..) => self.lanes(ty, "<", ">"),
            (Type::Pair(..), ..) => self.lanes(ty, "{", "}"),
            (Type::Array(count, Scalar::I8), Kind::Bytes, _) => {
                let bytes = self.bytes(count.into())?;
                Ok(Constant::from_lanes(bytes.into_iter().map(|byte| Element::Bits(byte.into()))))
            }
            (Type::Array(..) | Type::Void, ..) => self.lanes(ty, "[", "]"),
        }
    }

    fn filler(&mut self) -> Option<Constant> {
        let fillers = [
            ("zeroinitializer", Constant::ZERO),
            ("undef", Constant::UNDEF),
            ("poison", Constant::POISON),
        ];
        fillers.into_iter().find_map(|(word, constant)| self.eat(word).then_some(constant))
    }

    pub(super) fn literal(&mut self, scalar: Scalar) -> Parse<u64> {
        let token = self.peek();
        let bits = match (scalar, token.kind, self.text(token)) {
            (Scalar::I1, _, "true") => 1,
            (Scalar::I1, _, "false") | (Scalar::Ptr, _, "null") => 0,
            (Scalar::Int(width), Kind::Integer, text) => wrapping_integer(text) & width.mask(),
            (Scalar::Int(width), Kind::Word, text)
                if let Some(Ok(bits)) =
                    text.strip_prefix("u0x").map(|digits| u64::from_str_radix(digits, 16)) =>
            {
                bits & width.mask()
            }
            (Scalar::Int(_), Kind::Word, text) if text.starts_with("s0x") => {
                return unsupported("a signed hexadecimal number");
            }
            (Scalar::Float | Scalar::Double, Kind::Float, text) => {
                float_literal(token, text, scalar)?
            }
            (Scalar::Int(_) | Scalar::Float | Scalar::Double | Scalar::Ptr, ..) => {
                return self.expected(&format!("a value of type {scalar}"));
            }
        };
        self.advance();
        Ok(bits)
    }

    fn element(&mut self, lane: Scalar) -> Parse<Element> {
        let token = self.peek();
        if self.value_type()? != lane.into() {
            return token.invalid(format!("expected an element of type {lane}"));
        }
        let constant = self.constant(lane.into())?;
        constant.lane(0).map_or_else(|| unsupported("an address inside a constant aggregate"), Ok)
    }

    fn lanes(&mut self, ty: Type, open: &str, close: &str) -> Parse<Constant> {
        let token = self.peek();
        if !self.eat(open) {
            return self.expected(&format!("a value of type {ty}"));
        }
        let mut index = 0;
        let lanes = self.list(close, |parser| {
            index += 1;
            parser.element(ty.lane(index - 1))
        })?;
        if lanes.len() != ty.lane_count() {
            return token.invalid(format!("{ty} has {} elements, not {index}", ty.lane_count()));
        }
        Ok(Constant::from_lanes(lanes))
    }

    fn bytes(&mut self, count: u32) -> Parse<Vec<u8>> {
        let token = self.advance();
        let text = self.text(token);
        let bytes = lexer::unescape(&text[2..text.len() - 1]);
        if bytes.len() != count as usize {
            return token
                .invalid(format!("the type has {count} bytes, the string {}", bytes.len()));
        }
        Ok(bytes)
    }

    pub(super) fn symbol(&self, token: Token) -> Parse<&Symbol> {
        let text = self.text(token);
        match self.symbols.get(&lexer::name(text)) {
            None => token.invalid(format!("`{text:.80}` is not defined")),
            Some(Symbol::Unsupported(reason)) => unsupported(format!("{reason}, in {text:.80}")),
            Some(symbol) => Ok(symbol),
        }
    }

    fn address(&mut self) -> Parse<Constant> {
        let token = self.advance();
        match self.symbol(token)? {
            Symbol::Variable(global) => Ok(Constant::Address { global: *global, offset: 0 }),
            Symbol::Function(_) | Symbol::Unsupported(_) => {
                unsupported("the address of a function")
            }
        }
    }

    fn pointer_cast(&mut self) -> Parse<Constant> {
        self.advance();
        self.expect("(")?;
        let from = self.value_type()?;
        let constant = self.constant(from)?;
        self.expect("to")?;
        self.value_type()?;
        self.expect(")")?;
        Ok(match constant {
            Constant::Splat(Element::Bits(bits)) => {
                Constant::Splat(Element::Bits(bits & 0xffff_ffff))
            }
            Constant::Splat(Element::Undef | Element::Poison)
            | Constant::Lanes(_)
            | Constant::Address { .. } => constant,
        })
    }

    fn constant_gep(&mut self) -> Parse<Constant> {
        self.advance();
        self.flags()?;
        if self.eat("inrange") {
            self.skip_group();
        }
        self.expect("(")?;
        let outer = Layout::array(1, self.layout()?);
        self.expect(",")?;
        let base_type = self.value_type()?;
        let base = self.constant(base_type)?;
        let (mut layout, mut distance) = (&outer, 0_i32);
        while self.eat(",") {
            let token = self.peek();
            let ty = self.value_type()?;
            let Constant::Splat(Element::Bits(index)) = self.constant(ty)? else {
                return unsupported("a constant `getelementptr` with an index that is no number");
            };
            let index = ty.width().signed(index) as u32;
            let member = match layout {
                Layout::Array(_, element) => Some((index.wrapping_mul(element.size()), &**element)),
                Layout::Struct(_) => layout.member(index),
                Layout::Value(_) => return unsupported("`getelementptr` into a vector"),
            };
            let Some((bytes, member)) = member else {
                return token.invalid("there is no such field");
            };
            (layout, distance) = (member, distance.wrapping_add(bytes as i32));
        }
        self.expect(")")?;
        Ok(match base {
            Constant::Address { global, offset } => {
                Constant::Address { global, offset: offset.wrapping_add(distance) }
            }
            Constant::Splat(Element::Bits(bits)) => {
                Constant::Splat(Element::Bits((bits as u32).wrapping_add_signed(distance).into()))
            }
            Constant::Splat(Element::Undef | Element::Poison) | Constant::Lanes(_) => base,
        })
    }

    pub(super) fn initializer(&mut self, layout: &Layout) -> Parse<Initializer> {
        if let Some(filled) = self.filler() {
            return Ok(Initializer::Constant(filled));
        }
        match layout {
            Layout::Value(ty) => self.constant(*ty).map(Initializer::Constant),
            Layout::Array(count, element)
                if self.peek().kind == Kind::Bytes && **element == Scalar::I8.into() =>
            {
                self.bytes(*count).map(Initializer::Bytes)
            }
            Layout::Array(..) => self.members(layout, "[", "]"),
            Layout::Struct(fields) if fields.is_packed() => {
                self.expect("<")?;
                let members = self.members(layout, "{", "}")?;
                self.expect(">")?;
                Ok(members)
            }
            Layout::Struct(_) => self.members(layout, "{", "}"),
        }
    }

    fn members(&mut self, layout: &Layout, open: &str, close: &str) -> Parse<Initializer> {
        let start = self.peek();
        self.expect(open)?;
        let mut count = 0;
        let members = self.list(close, |parser| {
            let token = parser.peek();
            let written = parser.layout()?;
            count += 1;
            match layout.member(count - 1) {
                Some((_, member)) if *member == written => parser.initializer(member),
                _ => token.invalid("this element does not fit the type"),
            }
        })?;
        match layout.member(count) {
            Some(_) => start.invalid("the type has more elements than this"),
            None => Ok(Initializer::Members(members)),
        }
    }
}

/// LLVM truncates a literal that is too wide for its type.
pub(super) fn wrapping_integer(text: &str) -> u64 {
    let digits = text.bytes().filter(u8::is_ascii_digit);
    let magnitude =
        digits.fold(0_u64, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }
}

/// A `float` is written as the `double` of the same value.
fn float_literal(token: Token, text: &str, scalar: Scalar) -> Parse<u64> {
    let double = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok().map(f64::to_bits),
    };
    let exact = double.and_then(|double| match scalar {
        Scalar::Float => narrow_exactly(double),
        Scalar::Double => Some(double),
        Scalar::Int(_) | Scalar::Ptr => None,
    });
    exact.map_or_else(|| token.invalid(format!("this number is not exactly a {scalar}")), Ok)
}

fn narrow_exactly(double: u64) -> Option<u64> {
    let value = f64::from_bits(double);
    if value.is_nan() {
        // By hand, since a conversion would make a signalling NaN quiet.
        let bits = double >> 63 << 31 | 0x7f80_0000 | double >> 29 & 0x7f_ffff;
        return (double & 0x1fff_ffff == 0).then_some(bits);
    }
    (f64::from(value as f32) == value).then(|| (value as f32).to_bits().into())
}
