//! Calls, and the intrinsics among them.

use super::attributes::{ParamAttributes, param};
use super::body::Body;
use super::lexer::{self, Kind, Token};
use super::types::AnyType;
use super::{Parse, Parser, Symbol, instruction, unsupported};
use crate::attributes::table::Position;
use crate::{
    Attributes, BinaryOp, CallSite, CastOp, Flags, Func, Function, IntPredicate, Intrinsic, Op,
    Promise, Promises, Scalar, Type, Value, Values,
};

/// Intrinsics that only inform the optimizer or the debugger.
const HINTS: [&str; 5] =
    ["dbg", "experimental.noalias.scope.decl", "donothing", "sideeffect", "prefetch"];

/// Whether `name`, without `llvm.`, is `base` with any type suffixes.
fn is_instance(name: &str, base: &str) -> bool {
    name.strip_prefix(base).is_some_and(|types| types.is_empty() || types.starts_with('.'))
}

impl Parser<'_> {
    pub(super) fn call(&mut self, body: &mut Body) -> Parse<Option<(Type, Op)>> {
        let marker = self.peek_text();
        let tail = self.eat("tail") || self.eat("musttail");
        self.eat("notail");
        if matches!(marker, "musttail" | "notail") {
            self.remove(Position::Keyword, marker)?;
        }
        self.expect("call")?;
        let flags = self.flags()?;
        let convention = self.linkage()?.1.convention();
        let result = self.param_attributes()?.promises;
        let ty = match self.any_type()? {
            AnyType::Function(result) => result.value_type()?,
            ty @ (AnyType::Void | AnyType::Sized(_) | AnyType::Unsupported(_)) => {
                ty.value_type()?
            }
        };
        let callee = match (self.peek().kind, self.peek_text()) {
            (Kind::Global, _) => self.advance(),
            (_, "asm") => return unsupported("inline assembly"),
            (Kind::Local | Kind::Word, _) => return unsupported("an indirect call"),
            _ => return self.expected("the function to call"),
        };
        let name = lexer::name(self.text(callee));
        let intrinsic = name.strip_prefix("llvm.");
        if let Some(hint) =
            HINTS.iter().find(|hint| intrinsic.is_some_and(|it| is_instance(it, hint)))
        {
            if *hint != "dbg" {
                self.note_removed(format!("llvm.{hint}"), false);
            }
            self.skip_group();
            self.call_attributes()?;
            return Ok(None);
        }
        self.expect("(")?;
        let args = self.list(")", |parser| {
            let ty = parser.value_type()?;
            let attributes = parser.param_attributes()?;
            Ok((parser.value(body, ty)?, attributes))
        })?;
        let attributes = self.call_attributes()?;
        if let Some(name) = intrinsic {
            self.remove_from_intrinsic(name, flags, result, &args);
            return Ok(Some((ty, intrinsic_call(body, name, flags, ty, &args, callee)?)));
        }
        self.remove_flags(flags, "a call");
        let callee = self.callee(&body.function, callee, ty, &args)?;
        if convention != self.module.functions[callee].attributes.convention() {
            self.note_removed("a calling convention that is not the callee's", false);
        }
        let result = self.modelled_of_result(result, ty);
        let mut site = Box::new(CallSite { args: Vec::new(), result, attributes });
        for &(arg, ParamAttributes { promises, .. }) in &args {
            site.args.push(self.modelled(promises, body.function.ty(arg)));
        }
        let args = args.iter().map(|(value, _)| *value).collect();
        Ok(Some((ty, Op::Call { callee, args, tail, site })))
    }

    /// Reads attributes and operand bundles.
    fn call_attributes(&mut self) -> Parse<Attributes> {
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

    /// Notes what a call to an intrinsic loses.
    fn remove_from_intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        result: Promises,
        args: &[(Value, ParamAttributes)],
    ) {
        if is_instance(name, "fmuladd") {
            // No permission is lost that could explain a failure: the compiler gets both operations.
            self.note_removed("the fusing of llvm.fmuladd", false);
        } else {
            self.remove_flags(flags, "an intrinsic");
        }
        if is_instance(name, "expect") {
            self.note_removed("llvm.expect", false);
        }
        let of_args = args.iter().flat_map(|(_, attributes)| attributes.promises.iter());
        let is_lost = |&promise: &Promise| {
            !(name.starts_with("lifetime.")
                || (name.starts_with("mem") && promise == Promise::Align))
        };
        self.remove_promises(result.iter().chain(of_args).filter(is_lost), "an intrinsic");
    }

    fn callee(
        &mut self,
        caller: &Function,
        name: Token,
        result: Type,
        args: &[(Value, ParamAttributes)],
    ) -> Parse<Func> {
        let &Symbol::Function(func) = self.symbol(name)? else {
            return unsupported("a call to a global variable");
        };
        let declared = &self.module.functions[func];
        let mut signature = declared.signature().clone();
        if let Some(fixed) = signature.variadic_after {
            let extra = args.iter().skip(fixed);
            signature.params.extend(
                extra.map(|(value, attributes)| param(caller.ty(*value), attributes.extension)),
            );
        }
        let passed = args.iter().map(|(value, _)| caller.ty(*value));
        if signature.result.ty != result
            || !passed.eq(signature.params.iter().map(|param| param.ty))
        {
            return unsupported(format!(
                "a call that does not fit the signature of {:.80}",
                self.text(name)
            ));
        }
        if signature == *declared.signature() {
            return Ok(func);
        }
        let mut declaration = declared.clone();
        let functions = &mut self.module.functions;
        let instance = self.variadic_instances.entry((func, signature));
        Ok(*instance.or_insert_with_key(|(_, signature)| {
            let extra = signature.params.iter().skip(declaration.params().len());
            extra.for_each(|&param| _ = declaration.add_param(param));
            functions.push(declaration)
        }))
    }
}

fn intrinsic_call(
    body: &mut Body,
    name: &str,
    flags: Flags,
    ty: Type,
    args: &[(Value, ParamAttributes)],
    token: Token,
) -> Parse<Op> {
    let mut values: Values = args.iter().map(|(value, _)| *value).collect();
    let align = |index: usize| args[index].1.promises.align;
    let volatile = values.last().is_some_and(|&last| body.function.as_bits(last) == Some(1));
    let is = |base| is_instance(name, base);
    if let Some(&intrinsic) = Intrinsic::ALL.iter().find(|intrinsic| is(intrinsic.name())) {
        if intrinsic.has_poison_flag() && values.len() == 1 {
            values.push(body.function.bits(Type::I1, 0));
        }
        return Ok(Op::Intrinsic { intrinsic, args: values });
    }
    if let Some(length) = values
        .get_mut(2)
        .filter(|length| name.starts_with("mem") && body.function.ty(**length).width().bits() < 32)
    {
        *length = body.function.push(body.block, Type::I32, Op::cast(CastOp::ZExt, *length));
    }
    let mut emit = |ty, op| body.function.push(body.block, ty, op);
    Ok(match values[..] {
        [condition] if is("assume") => Op::Assume { condition },
        [.., alloca] if is("lifetime.start") => Op::LifetimeStart { alloca },
        [.., alloca] if is("lifetime.end") => Op::LifetimeEnd { alloca },
        [dest, byte, length, _, ..] if is("memset") && !is("memset.element") => {
            Op::MemSet { dest, byte, length, align: align(0), volatile }
        }
        [dest, source, length, _, ..]
            if (is("memcpy") || is("memmove")) && !name.contains("element") =>
        {
            Op::MemCopy {
                dest,
                source,
                length,
                dest_align: align(0),
                source_align: align(1),
                volatile,
                may_overlap: is("memmove"),
            }
        }
        // What follows is written out in plain instructions that the LangRef allows for it.
        [value, ..] if is("expect") => Op::cast(CastOp::Bitcast, value),
        [a, b, addend] if is("fmuladd") => {
            let product = emit(ty, Op::Binary { op: BinaryOp::FMul, flags, lhs: a, rhs: b });
            Op::Binary { op: BinaryOp::FAdd, flags, lhs: product, rhs: addend }
        }
        [lhs, rhs] if is("scmp") || is("ucmp") => {
            let greater = if is("scmp") { IntPredicate::Sgt } else { IntPredicate::Ugt };
            let [above, below] = [greater, greater.swapped()].map(|predicate| {
                let holds = emit(ty.with_element(Scalar::I1), Op::icmp(predicate, lhs, rhs));
                emit(ty, Op::cast(CastOp::ZExt, holds))
            });
            Op::binary(BinaryOp::Sub, above, below)
        }
        _ if is("trap") || is("ubsantrap") => {
            Op::Assume { condition: body.function.bits(Type::I1, 0) }
        }
        _ if is("assume") => return token.invalid("`llvm.assume` takes one argument"),
        _ => return unsupported(format!("the intrinsic llvm.{name:.80}")),
    })
}
