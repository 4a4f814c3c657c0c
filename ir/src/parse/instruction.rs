//! Instructions other than calls and terminators. Their types are the verifier's to check.

use std::collections::HashMap;
use std::str::FromStr;

use super::attributes::is_among;
use super::body::Body;
use super::{Parse, Parser, unsupported};
use crate::{
    Align, BinaryOp, CastOp, Flags, Layout, Op, Promises, Scalar, Stateful, Type, Value, Values,
};

const OTHER_OPCODES: &str = "fneg icmp fcmp select freeze phi alloca load store getelementptr \
    extractvalue insertvalue extractelement insertelement shufflevector call tail musttail notail \
    ret br switch unreachable fence cmpxchg atomicrmw va_arg";
const UNSUPPORTED_OPCODES: &str = "invoke callbr indirectbr resume landingpad catchswitch catchpad \
    catchret cleanuppad cleanupret addrspacecast ptrtoaddr";

pub(super) fn is_opcode(word: &str) -> bool {
    BinaryOp::from_str(word).is_ok()
        || CastOp::from_str(word).is_ok()
        || is_among(OTHER_OPCODES, word)
        || is_among(UNSUPPORTED_OPCODES, word)
}

impl Parser<'_> {
    /// The instruction and its type, or `None` for one that is only a hint.
    pub(super) fn instruction(&mut self, body: &mut Body) -> Parse<Option<(Type, Op)>> {
        let word = self.peek_text();
        match word {
            "call" | "tail" | "musttail" | "notail" => return self.call(body),
            _ if is_among(UNSUPPORTED_OPCODES, word) => return unsupported(format!("`{word}`")),
            "ret" | "br" | "switch" | "unreachable" => {
                return self.peek().invalid("a terminator has no result to name");
            }
            "}" => {
                return self
                    .peek()
                    .invalid("the block ends without `ret`, `br`, `switch` or `unreachable`");
            }
            _ if !is_opcode(word) => return self.expected("an instruction"),
            _ => self.advance(),
        };
        let flags = self.flags()?;
        Ok(Some(match word {
            "phi" => {
                self.remove_flags(flags, word);
                self.phi(body)?
            }
            "alloca" => self.alloca(body)?,
            "load" | "store" if !self.eat("atomic") => self.access(body, word)?,
            "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => self.atomic(body, word)?,
            "va_arg" => {
                let args = [self.operand(body)?].into_iter().collect();
                self.expect(",")?;
                let (ty, intrinsic) = (self.value_type()?, Stateful::VaArg);
                if !intrinsic.fits(&[Type::PTR], ty) {
                    return unsupported(format!("`va_arg` of {ty}"));
                }
                (ty, Op::Stateful { intrinsic, args })
            }
            "getelementptr" => self.gep(body, flags)?,
            "extractvalue" | "insertvalue" => self.member_access(body, word)?,
            "extractelement" | "insertelement" | "shufflevector" => self.lane_access(body, word)?,
            _ => self.computation(body, word, flags)?,
        }))
    }

    fn computation(&mut self, body: &mut Body, word: &str, flags: Flags) -> Parse<(Type, Op)> {
        if let Ok(op) = CastOp::from_str(word) {
            let value = self.operand(body)?;
            self.expect("to")?;
            self.remove_flags(flags & Flags::FLOAT, word);
            let flags = flags.without(Flags::FLOAT);
            return Ok((self.value_type()?, Op::Cast { op, flags, value }));
        }
        let predicate = matches!(word, "icmp" | "fcmp").then(|| self.advance());
        let first = self.operand(body)?;
        let ty = body.function.ty(first);
        match word {
            "fneg" => return Ok((ty, Op::FNeg { flags, value: first })),
            "freeze" => return Ok((ty, Op::Freeze { value: first })),
            "select" => {
                let (if_true, if_false) = (self.next_operand(body)?, self.next_operand(body)?);
                let lost =
                    if body.function.ty(if_true).is_aggregate() { flags } else { Flags::NONE };
                self.remove_flags(lost, word);
                let flags = flags.without(lost);
                let op = Op::Select { flags, condition: first, if_true, if_false };
                return Ok((body.function.ty(if_true), op));
            }
            _ => self.expect(",")?,
        }
        let (lhs, rhs) = (first, self.value(body, ty)?);
        let Some(token) = predicate else {
            let op = word.parse().or_else(|_| self.expected("an instruction"))?;
            return Ok((ty, Op::Binary { op, flags, lhs, rhs }));
        };
        let op = match word {
            "icmp" => {
                self.text(token).parse().map(|predicate| Op::ICmp { predicate, flags, lhs, rhs })
            }
            _ => self.text(token).parse().map(|predicate| Op::FCmp { predicate, flags, lhs, rhs }),
        };
        let op = op.or_else(|_| token.invalid(format!("this is no predicate of `{word}`")))?;
        Ok((ty.with_element(Scalar::I1), op))
    }

    pub(super) fn next_operand(&mut self, body: &mut Body) -> Parse<Value> {
        self.expect(",")?;
        self.operand(body)
    }

    /// Turns a constant expression that cannot be a [`Constant`](crate::Constant), such as the
    /// `ptrtoint` of a global, into an instruction of the entry block.
    pub(super) fn constant_expression(
        &mut self,
        body: &mut Body,
        ty: Type,
    ) -> Parse<Option<Value>> {
        let (token, word) = (self.peek(), self.peek_text());
        let binary = BinaryOp::from_str(word).ok().filter(|op| !op.is_division());
        let cast = CastOp::from_str(word).ok().filter(|_| ty != Type::PTR);
        if binary.is_none() && cast.is_none() {
            return Ok(None);
        }
        self.advance();
        let flags = self.flags()?;
        self.expect("(")?;
        let (found, op) = self.nested(|parser| match binary {
            Some(op) => {
                let (lhs, rhs) = (parser.operand(body)?, parser.next_operand(body)?);
                Ok((body.function.ty(lhs), Op::Binary { op, flags, lhs, rhs }))
            }
            None => parser.computation(body, word, flags),
        })?;
        self.expect(")")?;
        if found != ty {
            return token.invalid(format!("this expression is {found}, not {ty}"));
        }
        let value = body.function.create(ty, op);
        body.hoisted.push(value);
        Ok(Some(value))
    }

    fn phi(&mut self, body: &mut Body) -> Parse<(Type, Op)> {
        let ty = self.value_type()?;
        let mut incoming = Vec::new();
        let mut seen = HashMap::new();
        while if incoming.is_empty() { self.peek_text() == "[" } else { self.eat_operand_comma() } {
            let token = self.peek();
            self.expect("[")?;
            let value = self.value(body, ty)?;
            self.expect(",")?;
            let block = self.block_name(body)?;
            self.expect("]")?;
            match seen.insert(block, value) {
                None => incoming.push((block, value)),
                Some(earlier)
                    if body.function.same(earlier, value)
                        || body.hoisted.last() == Some(&value) => {}
                Some(_) => return token.invalid("this block already has another value"),
            }
        }
        Ok((ty, Op::Phi { incoming }))
    }

    pub(super) fn trailing_alignment(&mut self, natural: Align) -> Parse<Align> {
        if !self.eat_operand_comma() {
            return Ok(natural);
        }
        if self.peek_text() == "addrspace" {
            return unsupported("another address space");
        }
        self.expect("align")?;
        self.alignment()
    }

    fn alloca(&mut self, body: &mut Body) -> Parse<(Type, Op)> {
        if let word @ ("inalloca" | "swifterror") = self.peek_text() {
            return unsupported(format!("`{word}`"));
        }
        let layout = self.layout()?;
        let has_count = !matches!(self.text(self.peek_ahead(1)), "align" | "addrspace")
            && self.eat_operand_comma();
        let count = if has_count { self.operand(body)? } else { body.function.bits(Type::I32, 1) };
        let align = self.trailing_alignment(layout.align())?;
        if self.peek_text() == "," && self.text(self.peek_ahead(1)) == "addrspace" {
            return unsupported("another address space");
        }
        let is_in_entry = body.block == body.function.blocks()[0];
        let op = match body.function.as_bits(count).filter(|_| is_in_entry).map(u32::try_from) {
            Some(Ok(1)) => Op::Alloca { layout, align },
            Some(Ok(count)) => Op::Alloca { layout: Layout::array(count, layout), align },
            Some(Err(_)) | None => Op::DynamicAlloca { layout, count, align },
        };
        Ok((Type::PTR, op))
    }

    fn access(&mut self, body: &mut Body, word: &str) -> Parse<(Type, Op)> {
        let volatile = self.eat("volatile");
        let ty = self.value_type()?;
        let stored = (word == "store").then(|| self.value(body, ty)).transpose()?;
        let address = self.next_operand(body)?;
        let align = self.trailing_alignment(ty.align())?;
        Ok(match stored {
            Some(value) => (Type::Void, Op::Store { value, address, align, volatile }),
            None => (ty, Op::Load { address, align, volatile, promises: Promises::default() }),
        })
    }

    fn gep(&mut self, body: &mut Body, flags: Flags) -> Parse<(Type, Op)> {
        let layout = self.layout()?;
        let base = self.next_operand(body)?;
        let mut indices = Values::new();
        while self.eat_operand_comma() {
            indices.push(self.operand(body)?);
        }
        let innermost = indices.iter().skip(1).try_fold(&layout, |layout, &index| match layout {
            Layout::Array(_, element) => Ok(&**element),
            Layout::Value(ty) => Err(ty.is_vector()),
            Layout::Struct(_) => {
                let field =
                    body.function.as_bits(index).and_then(|field| layout.member(field as u32));
                field.map(|(_, field)| field).ok_or(false)
            }
        });
        if innermost == Err(true) {
            return unsupported("`getelementptr` into a vector");
        }
        self.remove_flags(flags.without(Flags::INBOUNDS), "getelementptr");
        let types = indices.iter().chain([&base]).map(|&operand| body.function.ty(operand));
        let ty = { types }
            .find(|ty| ty.is_vector())
            .map_or(Type::PTR, |ty| ty.with_element(Scalar::Ptr));
        Ok((ty, Op::Gep { flags: flags & Flags::INBOUNDS, layout, base, indices }))
    }

    /// A path of several indices becomes one instruction for each level.
    fn member_access(&mut self, body: &mut Body, word: &str) -> Parse<(Type, Op)> {
        let aggregate = self.operand(body)?;
        let element = (word == "insertvalue").then(|| self.next_operand(body)).transpose()?;
        self.expect(",")?;
        self.member_path(body, aggregate, element)
    }

    fn member_path(
        &mut self,
        body: &mut Body,
        aggregate: Value,
        element: Option<Value>,
    ) -> Parse<(Type, Op)> {
        let (token, ty) = (self.peek(), body.function.ty(aggregate));
        let index = u8::try_from(self.number()?).unwrap_or(u8::MAX);
        let Some(member) = ty.member(index) else {
            return token.invalid(format!("{ty} has no such member"));
        };
        let extract = Op::ExtractValue { aggregate, index };
        let mut element = element;
        if self.eat_operand_comma() {
            let inner = body.function.push(body.block, member.ty, extract.clone());
            let (inner_type, op) = self.member_path(body, inner, element)?;
            if element.is_none() {
                return Ok((inner_type, op));
            }
            element = Some(body.function.push(body.block, inner_type, op));
        }
        Ok(element.map_or((member.ty, extract), |element| {
            (ty, Op::InsertValue { aggregate, element, index })
        }))
    }

    fn lane_access(&mut self, body: &mut Body, word: &str) -> Parse<(Type, Op)> {
        let vector = self.operand(body)?;
        let ty = body.function.ty(vector);
        let second = self.next_operand(body)?;
        if word == "extractelement" {
            return Ok((ty.element().into(), Op::ExtractElement { vector, index: second }));
        }
        self.expect(",")?;
        let token = self.peek();
        let third = self.operand(body)?;
        if word == "insertelement" {
            return Ok((ty, Op::InsertElement { vector, element: second, index: third }));
        }
        let (Type::Vector(count, Scalar::I32), Some(mask)) =
            (body.function.ty(third), body.function.as_constant(third))
        else {
            return token.invalid("a shuffle's mask is a constant vector of i32");
        };
        let lane = |index| mask.lane_bits(index).map(|bits| u8::try_from(bits).unwrap_or(u8::MAX));
        let mask = (0..count.into()).map(lane).collect();
        Ok((Type::Vector(count, ty.element()), Op::Shuffle { lhs: vector, rhs: second, mask }))
    }
}
