//! Calls: direct, indirect, and to inline assembly.

use std::collections::HashMap;

use super::attributes::ParamAttributes;
use super::body::Body;
use super::lexer::{self, Kind, Token};
use super::types::AnyType;
use super::{Parse, Parser, Symbol, instruction, unsupported};
use crate::attributes::table::Position;
use crate::{
    Attributes, CallSite, Def, Func, Function, Linkage, Op, Opaque, OpaqueCallee, Param, Passing,
    Signature, Tail, Type, Value,
};

pub(super) type Arguments = [(Value, ParamAttributes)];

/// What stands before the arguments.
enum Target {
    Symbol(Token),
    Pointer(Value),
    Assembly(OpaqueCallee),
}

impl Parser<'_> {
    pub(super) fn call(&mut self, body: &mut Body) -> Parse<Option<(Type, Op)>> {
        let mut tail = if self.eat("musttail") {
            Tail::Must
        } else if self.eat("tail") {
            Tail::May
        } else {
            Tail::No
        };
        if self.eat("notail") {
            self.remove(Position::Keyword, "notail")?;
        }
        self.expect("call")?;
        let flags = self.flags()?;
        let convention = self.linkage()?.1.convention();
        let result = self.param_attributes()?;
        let (ty, variadic_after) = match self.any_type()? {
            AnyType::Function(result, fixed) => (result.value_type()?, fixed),
            ty @ (AnyType::Void | AnyType::Sized(_) | AnyType::Unsupported(_)) => {
                (ty.value_type()?, None)
            }
        };
        let target = self.call_target(body)?;
        if let Target::Symbol(token) = target
            && let Some(name) = lexer::name(self.text(token)).strip_prefix("llvm.")
        {
            let op = self.intrinsic(body, name, (ty, result.promises), flags, token)?;
            return Ok(op.map(|op| (ty, op)));
        }
        let args = self.arguments(body)?;
        let attributes = self.call_attributes()?;
        self.remove_flags(flags, "a call");
        // Typed pointers may have a cast between the call and its `ret`.
        if tail == Tail::Must && self.text(self.peek_ahead(2)) == "bitcast" {
            self.remove(Position::Keyword, "musttail")?;
            tail = Tail::May;
        }
        let params = args.iter().map(|&(arg, attributes)| attributes.param(body.function.ty(arg)));
        let result_param = Param { passing: Passing::Plain, ..result.param(ty) };
        let mut written = Signature { variadic_after, ..Signature::new(params, result_param) };
        if tail == Tail::Must && variadic_after.is_some() {
            written.params.extend([Param::from(Type::I32); Signature::VARIADIC_WORDS]);
        }
        let values = args.iter().map(|(value, _)| *value).collect();
        let (callee, pointer) = match target {
            Target::Symbol(name) => (self.callee(name, &written)?, None),
            Target::Pointer(pointer) => (self.prototype(written, convention)?, Some(pointer)),
            Target::Assembly(callee) => {
                let Some(opaque) = Opaque::new(callee, ty != Type::Void) else {
                    return unsupported("inline assembly that does more than compute or order");
                };
                return Ok(Some((ty, Op::Opaque { opaque: opaque.into(), args: values })));
            }
        };
        if convention != self.module.functions[callee].attributes.convention() {
            self.note_removed("a calling convention that is not the callee's", false);
        }
        let result = self.modelled_of_result(result.promises, ty);
        let mut site = Box::new(CallSite { args: Vec::new(), result, attributes });
        for &(arg, ParamAttributes { promises, .. }) in &args {
            site.args.push(self.modelled(promises, body.function.ty(arg)));
        }
        Ok(Some((ty, Op::Call { callee, pointer, args: values, tail, site })))
    }

    fn call_target(&mut self, body: &mut Body) -> Parse<Target> {
        match (self.peek().kind, self.peek_text()) {
            (Kind::Global, _) => Ok(Target::Symbol(self.advance())),
            (_, "asm") => {
                self.advance();
                let has_side_effects = self.eat("sideeffect");
                if self.peek().kind == Kind::Word {
                    return unsupported(format!("inline assembly with `{:.40}`", self.peek_text()));
                }
                let text = self.expect_kind(Kind::String, "the assembly, in quotes")?;
                self.expect(",")?;
                let constraints = self.expect_kind(Kind::String, "the constraints, in quotes")?;
                let [text, constraints] =
                    [text, constraints].map(|it| lexer::name(self.text(it)).into());
                Ok(Target::Assembly(OpaqueCallee::Assembly { text, constraints, has_side_effects }))
            }
            (Kind::Local | Kind::Word, _) => self.value(body, Type::PTR).map(Target::Pointer),
            _ => self.expected("the function to call"),
        }
    }

    pub(super) fn arguments(&mut self, body: &mut Body) -> Parse<Vec<(Value, ParamAttributes)>> {
        self.expect("(")?;
        let args = self.list(")", |parser| {
            if parser.eat("...") {
                return Ok(None);
            }
            let ty = parser.value_type()?;
            let attributes = parser.param_attributes()?;
            Ok(Some((parser.value(body, ty)?, attributes)))
        })?;
        Ok(args.into_iter().flatten().collect())
    }

    /// Reads attributes and operand bundles.
    pub(super) fn call_attributes(&mut self) -> Parse<Attributes> {
        let mut attributes = Attributes::default();
        self.function_attributes(&mut attributes, |parser| {
            match (parser.peek().kind, parser.peek_text()) {
                (Kind::Word, word) => parser.continues_statement() && !instruction::is_opcode(word),
                (Kind::Hash, name) => !name.starts_with("#dbg"),
                (kind, _) => matches!(kind, Kind::String | Kind::Open),
            }
        })?;
        Ok(attributes)
    }

    /// The function of that name, or its declaration for the types that stand for its `...`.
    fn callee(&mut self, name: Token, written: &Signature) -> Parse<Func> {
        let &Symbol::Function(func) = self.symbol(name)? else {
            return unsupported("a call to a global variable");
        };
        let declared = &self.module.functions[func];
        let mut signature = declared.signature().clone();
        let extra = written
            .params
            .get(signature.variadic_after.unwrap_or(usize::MAX)..)
            .unwrap_or_default();
        signature.params.extend(extra);
        let types =
            |it: &Signature| Vec::from_iter(it.params.iter().chain([&it.result]).map(|it| it.ty));
        if types(&signature) != types(written) {
            return unsupported(format!(
                "a call that does not fit the signature of {:.80}",
                self.text(name)
            ));
        }
        if extra.is_empty() {
            return Ok(func);
        }
        let mut declaration = Function::new(&declared.name, signature.clone());
        declaration.attributes.clone_from(&declared.attributes);
        declaration.removed.clone_from(&declared.removed);
        let functions = &mut self.module.functions;
        Ok(*self
            .variadic_instances
            .entry((func, signature))
            .or_insert_with(|| functions.push(declaration)))
    }

    /// Once every body is read: a variadic function that has one takes its calls itself.
    pub(super) fn call_variadic_definitions(&mut self) {
        let functions = &mut self.module.functions;
        let is_plain = |it: &Signature| {
            it.params[it.fixed().len()..].iter().all(|it| it.passing == Passing::Plain)
        };
        let instances = self.variadic_instances.iter();
        let defined: HashMap<Func, Func> = instances
            .filter(|((func, signature), _)| {
                !functions[*func].is_declaration() && is_plain(signature)
            })
            .map(|((func, _), instance)| (*instance, *func))
            .collect();
        for def in functions.values_mut().flat_map(Function::defs_mut) {
            if let Def::Op(Op::Call { callee, .. }) = def {
                *callee = *defined.get(callee).unwrap_or(callee);
            }
        }
    }

    fn prototype(&mut self, signature: Signature, convention: Option<&'static str>) -> Parse<Func> {
        if signature.variadic_after > Some(signature.params.len()) {
            return self.peek().invalid("the call before this has fewer arguments than its type");
        }
        let functions = &mut self.module.functions;
        Ok(*self.prototypes.entry((signature, convention)).or_insert_with_key(|(signature, _)| {
            let mut prototype = Function::new("a callback", signature.clone());
            prototype.linkage = Linkage::Prototype;
            convention.into_iter().for_each(|name| _ = prototype.attributes.add(name));
            functions.push(prototype)
        }))
    }
}
