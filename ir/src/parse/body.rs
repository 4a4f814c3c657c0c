//! A function's body: its blocks, its terminators and the names of its values.

use std::collections::{HashMap, HashSet};

use super::lexer::{self, Kind, Token};
use super::top_level::Header;
use super::{Parse, Parser, unsupported};
use crate::verify::{Site, verify_function};
use crate::{Block, CastOp, Constant, Def, Element, Function, Op, Scalar, Terminator, Type, Value};

/// The most instructions that one function may have.
const MAX_INSTRUCTIONS: usize = 100_000;

/// A function while it is being read.
pub(super) struct Body {
    pub(super) function: Function,
    /// The block being filled.
    pub(super) block: Block,
    /// Instructions that compute constant expressions, for the start of the entry block.
    pub(super) hoisted: Vec<Value>,
    values: HashMap<String, Value>,
    blocks: HashMap<String, Block>,
    /// The first mention of each name that is not defined yet.
    undefined: HashMap<String, Token>,
    order: Vec<Block>,
    next_number: u64,
    sites: HashMap<Site, Token>,
}

impl Body {
    /// The name of a definition; one without a name takes the next number.
    fn name(&mut self, written: Option<&str>) -> String {
        let name = written.map_or_else(|| self.next_number.to_string(), lexer::name);
        if let Ok(number) = name.parse::<u32>() {
            self.next_number = u64::from(number) + 1;
        }
        name
    }

    /// Whether a name may be defined now.
    fn claim(&mut self, name: &str) -> bool {
        self.undefined.remove(name).is_some()
            || !(self.values.contains_key(name) || self.blocks.contains_key(name))
    }
}

/// The name, unless it is like `7`, `v7`, `b7` or `t7`, which the printer generates.
fn kept(name: &str) -> Option<Box<str>> {
    let digits = name.strip_prefix(['v', 'b', 't']).unwrap_or(name);
    let made_up =
        digits.bytes().all(|byte| byte.is_ascii_digit()) && (!digits.is_empty() || name.is_empty());
    (!made_up).then(|| name.into())
}

impl Parser<'_> {
    pub(super) fn body(&mut self, Header { mut function, param_names }: Header) -> Parse<Function> {
        let open = self.peek();
        self.expect("{")?;
        let mut body = Body {
            block: function.add_block(),
            function,
            hoisted: Vec::new(),
            values: HashMap::new(),
            blocks: HashMap::new(),
            undefined: HashMap::new(),
            order: Vec::new(),
            next_number: 0,
            sites: HashMap::new(),
        };
        for (index, token) in param_names.into_iter().enumerate() {
            let name = body.name(token.map(|token| self.text(token)));
            let value = body.function.params()[index];
            body.function.value_names[value] = kept(&name);
            if body.values.insert(name, value).is_some() {
                return token.unwrap_or(open).invalid("two parameters have this name");
            }
        }
        while body.order.is_empty() || !self.eat("}") {
            self.block(&mut body)?;
            while self.eat("uselistorder") {
                self.operand(&mut body).ok();
                while !matches!(self.peek().kind, Kind::Open | Kind::End) {
                    self.advance();
                }
                self.skip_group();
            }
        }
        self.finish(body, open)
    }

    fn finish(&self, body: Body, open: Token) -> Parse<Function> {
        let Body { mut function, hoisted, undefined, order, sites, .. } = body;
        if let Some(token) = undefined.into_values().min_by_key(|token| token.span().start) {
            return token.invalid(format!("`{:.80}` is not defined", self.text(token)));
        }
        function.insts_mut(order[0]).splice(..0, hoisted);
        *function.blocks_mut() = order;
        aim_lifetimes_at_allocas(&mut function);
        match verify_function(&self.module, &function) {
            Ok(()) => Ok(function),
            Err((site, message)) => sites.get(&site).unwrap_or(&open).invalid(message),
        }
    }

    fn block(&mut self, body: &mut Body) -> Parse<()> {
        let start = self.peek();
        let label = self.eat_kind(Kind::Label);
        let name = body.name(label.map(|token| self.text(token)));
        if !body.claim(&name) || body.values.contains_key(&name) {
            return start.invalid("this name is already taken");
        }
        let kept_name = kept(&name);
        body.block = *body.blocks.entry(name).or_insert_with(|| match body.order[..] {
            [] => body.block,
            _ => body.function.add_block(),
        });
        body.function.block_names[body.block] = kept_name;
        body.order.push(body.block);
        loop {
            if body.sites.len() > MAX_INSTRUCTIONS {
                return unsupported(format!("more than {MAX_INSTRUCTIONS} instructions"));
            }
            let start = self.peek();
            if self.eat_kind(Kind::Hash).is_some() {
                self.skip_group();
            } else if let Some(terminator) = self.terminator(body)? {
                body.function.set_branch_weights(body.block, self.branch_weights(&terminator)?);
                *body.function.terminator_mut(body.block) = terminator;
                body.sites.insert(Site::Terminator(body.block), start);
                return Ok(());
            } else {
                self.statement(body)?;
            }
        }
    }

    /// An instruction with its `%name =`.
    fn statement(&mut self, body: &mut Body) -> Parse<()> {
        let start = self.peek();
        let written = self.eat_kind(Kind::Local);
        if written.is_some() {
            self.expect("=")?;
        }
        let opcode = self.peek();
        let mut parsed = self.instruction(body)?;
        let attachments = self.trailing_metadata();
        self.attach(&attachments, parsed.as_mut())?;
        let value = match parsed {
            None | Some((Type::Void, _)) if written.is_some() => {
                return start.invalid("this instruction has no result to name");
            }
            None => return Ok(()),
            Some((Type::Void, op)) => body.function.create(Type::Void, op),
            Some((ty, op)) => {
                let name = body.name(written.map(|token| self.text(token)));
                if !body.claim(&name) || body.blocks.contains_key(&name) {
                    return start.invalid("this name is already taken");
                }
                let value = self.local(body, &name, ty, start)?;
                body.function.redefine(value, ty, Def::Op(op));
                body.function.value_names[value] = kept(&name);
                body.undefined.remove(&name);
                value
            }
        };
        body.function.insts_mut(body.block).push(value);
        body.sites.insert(Site::Instruction(value), opcode);
        Ok(())
    }

    /// The value of that name, or a placeholder that its definition will overwrite.
    fn local(&self, body: &mut Body, name: &str, ty: Type, mention: Token) -> Parse<Value> {
        let Some(&value) = body.values.get(name) else {
            let value = body.function.constant(ty, Constant::POISON);
            body.values.insert(name.to_owned(), value);
            body.undefined.insert(name.to_owned(), mention);
            return Ok(value);
        };
        match body.function.ty(value) {
            known if known == ty => Ok(value),
            known => mention.invalid(format!("`%{name:.80}` is {ty} here but {known} earlier")),
        }
    }

    pub(super) fn value(&mut self, body: &mut Body, ty: Type) -> Parse<Value> {
        if let Some(token) = self.eat_kind(Kind::Local) {
            return self.local(body, &lexer::name(self.text(token)), ty, token);
        }
        if let Some(value) = self.constant_expression(body, ty)? {
            return Ok(value);
        }
        if self.peek().kind == Kind::Open && ty.lanes().any(|lane| lane == Scalar::Ptr) {
            return self.constant_with_addresses(body, ty);
        }
        let constant = self.constant(ty)?;
        Ok(body.function.constant(ty, constant))
    }

    /// A [`Constant`] has no address among its lanes, so the entry block puts those in.
    fn constant_with_addresses(&mut self, body: &mut Body, ty: Type) -> Parse<Value> {
        let parts = self.parts(ty, |parser, part| parser.value(body, part))?;
        let function = &mut body.function;
        let lanes = |part: Value| {
            let constant = function.as_constant(part);
            (0..function.ty(part).lane_count()).map(move |index| constant?.lane(index))
        };
        let known = parts.iter().flat_map(|&part| lanes(part));
        let known = Constant::from_lanes(known.map(|lane| lane.unwrap_or(Element::Poison)));
        let others = Vec::from_iter(
            (0..).zip(parts).filter(|&(_, part)| lanes(part).any(|it| it.is_none())),
        );
        let mut whole = function.constant(ty, known);
        for (index, element) in others {
            let op = match ty.is_vector() {
                true => Op::InsertElement {
                    vector: whole,
                    element,
                    index: function.bits(Type::I32, index),
                },
                false => Op::InsertValue { aggregate: whole, element, index: index as u8 },
            };
            whole = function.create(ty, op);
            body.hoisted.push(whole);
        }
        Ok(whole)
    }

    /// A type and a value.
    pub(super) fn operand(&mut self, body: &mut Body) -> Parse<Value> {
        let ty = self.value_type()?;
        self.value(body, ty)
    }

    pub(super) fn block_name(&mut self, body: &mut Body) -> Parse<Block> {
        let token = self.expect_kind(Kind::Local, "a block's `%name`")?;
        let name = lexer::name(self.text(token));
        Ok(*body.blocks.entry(name).or_insert_with_key(|name| {
            body.undefined.insert(name.clone(), token);
            body.function.add_block()
        }))
    }

    fn label(&mut self, body: &mut Body) -> Parse<Block> {
        self.expect("label")?;
        self.block_name(body)
    }

    fn next_label(&mut self, body: &mut Body) -> Parse<Block> {
        self.expect(",")?;
        self.label(body)
    }

    fn terminator(&mut self, body: &mut Body) -> Parse<Option<Terminator>> {
        Ok(Some(if self.eat("ret") {
            Terminator::Return(if self.eat("void") { None } else { Some(self.operand(body)?) })
        } else if self.eat("unreachable") {
            Terminator::Unreachable
        } else if self.eat("switch") {
            self.switch(body)?
        } else if !self.eat("br") {
            return Ok(None);
        } else if self.peek_text() == "label" {
            Terminator::Jump(self.label(body)?)
        } else {
            let condition = self.operand(body)?;
            Terminator::Branch {
                condition,
                if_true: self.next_label(body)?,
                if_false: self.next_label(body)?,
            }
        }))
    }

    fn switch(&mut self, body: &mut Body) -> Parse<Terminator> {
        let value = self.operand(body)?;
        let ty = body.function.ty(value);
        let default = self.next_label(body)?;
        self.expect("[")?;
        let mut cases = Vec::new();
        while !self.eat("]") {
            let token = self.peek();
            if self.value_type()? != ty {
                return token.invalid(format!("every case must be {ty}"));
            }
            cases.push((self.literal(ty.element())?, self.next_label(body)?));
        }
        Ok(Terminator::Switch { value, default, cases })
    }
}

/// Typed pointers reach a lifetime marker through casts. If one does not lead to an alloca, all
/// markers go, which only makes the function more defined.
fn aim_lifetimes_at_allocas(function: &mut Function) {
    let alloca_behind = |function: &Function, pointer: Value| {
        let cast_from = |value: &Value| {
            let op = function.op(*value)?;
            if let Op::Gep { base, indices, .. } = op {
                return indices
                    .iter()
                    .all(|&index| function.as_bits(index) == Some(0))
                    .then_some(*base);
            }
            let Op::Cast { op: CastOp::Bitcast, value, .. } = op else { return None };
            Some(*value)
        };
        let mut chain = std::iter::successors(Some(pointer), cast_from).take(8);
        chain.find(|&value| matches!(function.op(value), Some(Op::Alloca { .. })))
    };
    let markers: Vec<(Value, Option<Value>)> = function
        .all_ops()
        .filter_map(|(inst, op)| {
            let (Op::LifetimeStart { alloca } | Op::LifetimeEnd { alloca }) = op else {
                return None;
            };
            Some((inst, alloca_behind(function, *alloca)))
        })
        .collect();
    for &(marker, found) in &markers {
        let (Some(Op::LifetimeStart { alloca } | Op::LifetimeEnd { alloca }), Some(found)) =
            (function.op_mut(marker), found)
        else {
            let markers: HashSet<Value> = markers.iter().map(|(marker, _)| *marker).collect();
            return function.retain_insts(|inst| !markers.contains(&inst));
        };
        *alloca = found;
    }
}
