//! Constants and the initializers of globals.

use super::lexer::{self, Kind, Token};
use super::{Parse, Parser, Symbol, instruction, unsupported};
use crate::print::brackets;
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
                self.expect_type(lane.into())?;
                let lanes = lanes_of(lane.into(), &self.constant(lane.into())?)?;
                self.expect(")")?;
                Ok(Constant::from_lanes(lanes))
            }
            (Type::Aggregate(_), Kind::Bytes, _)
                if Layout::from(ty) == Layout::array(ty.lane_count() as u32, Scalar::I8) =>
            {
                let bytes = self.bytes(ty.lane_count() as u32)?;
                Ok(Constant::from_lanes(bytes.into_iter().map(|byte| Element::Bits(byte.into()))))
            }
            (Type::Vector(..) | Type::Aggregate(_) | Type::Void, ..) => {
                let parts =
                    self.parts(ty, |parser, part| lanes_of(part, &parser.constant(part)?))?;
                Ok(Constant::from_lanes(parts.concat()))
            }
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

    pub(super) fn literal(&mut self, scalar: Scalar) -> Parse<u128> {
        let token = self.peek();
        let bits = match (scalar, token.kind, self.text(token)) {
            (Scalar::I1, _, "true") => 1,
            (Scalar::I1, _, "false") | (Scalar::Ptr, _, "null") => 0,
            (Scalar::Int(width), Kind::Integer, text) => wrapping_integer(text) & width.mask(),
            (Scalar::Int(width), Kind::Word, text)
                if let Some(Ok(bits)) =
                    text.strip_prefix("u0x").map(|digits| u128::from_str_radix(digits, 16)) =>
            {
                bits & width.mask()
            }
            (Scalar::Int(_), Kind::Word, text) if text.starts_with("s0x") => {
                return unsupported("a signed hexadecimal number");
            }
            (_, Kind::Float, text) if scalar.is_float() => float_literal(token, text, scalar)?,
            _ => {
                return self.expected(&format!("a value of type {scalar}"));
            }
        };
        self.advance();
        Ok(bits)
    }

    fn expect_type(&mut self, ty: Type) -> Parse<()> {
        let token = self.peek();
        if self.value_type()? == ty {
            Ok(())
        } else {
            token.invalid(format!("expected an element of type {ty}"))
        }
    }

    /// Reads a vector's lanes or an aggregate's members in their brackets, each by `part`.
    pub(super) fn parts<T>(
        &mut self,
        ty: Type,
        mut part: impl FnMut(&mut Self, Type) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let token = self.peek();
        let (open, close) = brackets(&ty.into());
        let [open, close] = [open, close].map(str::trim);
        if !(0..open.len()).all(|at| self.eat(&open[at..=at])) {
            return self.expected(&format!("a value of type {ty}"));
        }
        let types: Vec<Type> = match ty.is_vector() {
            true => ty.lanes().map(Type::from).collect(),
            false => ty.members().iter().map(|member| member.ty).collect(),
        };
        let mut wanted = types.iter();
        let parts = self.list(&close[..1], |parser| {
            let Some(&part_type) = wanted.next() else {
                return token.invalid(format!("{ty} has only {} elements", types.len()));
            };
            parser.expect_type(part_type)?;
            parser.nested(|parser| part(parser, part_type))
        })?;
        if close.len() > 1 {
            self.expect(&close[1..])?;
        }
        if parts.len() != types.len() {
            return token.invalid(format!(
                "{ty} has {} elements, not {}",
                types.len(),
                parts.len()
            ));
        }
        Ok(parts)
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
            Symbol::Function(func) => Ok(Constant::Function(*func)),
            Symbol::Unsupported(reason) => unsupported(reason),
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
            | Constant::Address { .. }
            | Constant::Function(_) => constant,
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
            Constant::Function(_) => return unsupported("an offset from a function"),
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
pub(super) fn wrapping_integer(text: &str) -> u128 {
    let digits = text.bytes().filter(u8::is_ascii_digit);
    let magnitude =
        digits.fold(0_u128, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }
}

fn lanes_of(ty: Type, constant: &Constant) -> Parse<Vec<Element>> {
    let lanes: Option<_> = (0..ty.lane_count()).map(|index| constant.lane(index)).collect();
    lanes.map_or_else(|| unsupported("an address inside a constant vector"), Ok)
}

/// A narrower type may be written as the `double` of the same value.
fn float_literal(token: Token, text: &str, scalar: Scalar) -> Parse<u128> {
    let hexadecimal = |prefix| u128::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
    let double = hexadecimal("0x").or_else(|| text.parse().ok().map(|it: f64| it.to_bits().into()));
    let double = double.and_then(|bits| u64::try_from(bits).ok());
    let narrowed = || {
        let (value, bits) = (f64::from_bits(double?), scalar.float_bits(f64::from_bits(double?)));
        (value.is_nan() || scalar.float_value(bits) == Some(value)).then_some(bits)
    };
    let exact = match scalar {
        Scalar::Half => hexadecimal("0xH").or_else(narrowed),
        Scalar::BFloat => hexadecimal("0xR").or_else(narrowed),
        Scalar::Float => double.and_then(narrow_exactly).map(u128::from),
        Scalar::Double => double.map(u128::from),
        // The low half is written first.
        Scalar::Fp128 => {
            hexadecimal("0xL").filter(|_| text.len() == 35).map(|bits| bits.rotate_left(64))
        }
        Scalar::Int(_) | Scalar::Ptr => None,
    };
    let exact = exact.filter(|&bits| bits <= scalar.width().mask());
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
