//! Defined functions whose signatures are settled before their bodies: those that are called through
//! pointers, variadic ones, those that end in `musttail`, and recursive ones.

use foldcheck_ir::{
    Align, BinaryOp, CastOp, Constant, Func, Function, Initializer, IntPredicate, Layout, Linkage,
    Op, Param, Scalar, Signature, Stateful, Tail, Terminator, Type, Value, Values, Variable,
};

use crate::Feature;
use crate::builder::{Builder, Frame, Scope};

impl Builder<'_> {
    pub(super) fn draw_signature(&mut self, most: u32) -> Signature {
        let param = |b: &mut Self| {
            let ty = b.argument_type();
            b.extended(ty)
        };
        let params = Vec::from_iter((0..self.choices.between(1, most)).map(|_| param(self)));
        Signature::new(params, param(self))
    }

    pub(super) fn next_settled_name(&self) -> String {
        let defined = self.module.functions.values().filter(|it| !it.is_declaration());
        format!("settled{}", defined.count())
    }

    /// Defines a function. `body` gives the result at the end of its last block.
    pub(super) fn define(
        &mut self,
        signature: &Signature,
        body: impl FnOnce(&mut Self) -> Value,
    ) -> Func {
        let mut frame = Frame::new(self.next_settled_name(), false);
        frame.is_closed = true;
        signature.params.iter().for_each(|&param| _ = frame.function.add_param(param));
        signature.variadic_after.into_iter().for_each(|fixed| frame.function.set_variadic(fixed));
        if !self.choices.one_in(4) {
            frame.function.attributes.add("noinline");
        }
        let caller = std::mem::replace(&mut self.frame, frame);
        let result = self.without_poison(body);
        self.terminate(Terminator::Return(Some(result)));
        for (block, value) in std::mem::take(&mut self.frame.exits) {
            self.leave(Scope::default());
            self.frame.block = block;
            let result = self.without_poison(|b| b.condense(value, signature.result.ty));
            self.terminate(Terminator::Return(Some(result)));
        }
        self.add_function(signature.result, caller)
    }

    /// Some statements, and a value of this type that depends on them and on the parameters.
    pub(super) fn computation(&mut self, ty: Type) -> Value {
        let count = self.choices.between(0, 1);
        self.statements(count);
        let unused =
            self.frame.function.params().iter().filter(|&&it| !self.frame.info[it].consumed);
        self.frame.pool.splice(..0, Vec::from_iter(unused.copied()));
        self.summarize(Scope::default(), Some(ty))
    }

    pub(super) fn arguments_for(&mut self, params: &[Param]) -> Values {
        params
            .iter()
            .map(|param| self.without_poison(|b| b.operand_or_constant(param.ty)))
            .collect()
    }

    /// A declared function that keeps the default convention.
    fn declare_plainly(&mut self, signature: &Signature) -> Func {
        let name = format!("ext{}", self.module.functions.len());
        self.module.functions.push(Function::new(name, signature.clone()))
    }

    fn any_function(&mut self, signature: &Signature) -> Func {
        match self.choices.one_in(2) {
            true => self.declare_plainly(signature),
            false => self.define(signature, |b| b.computation(signature.result.ty)),
        }
    }

    pub(super) fn stateful(&mut self, ty: Type, intrinsic: Stateful, args: &[Value]) -> Value {
        self.emit(ty, Op::Stateful { intrinsic, args: args.into() })
    }

    /// The next argument of a `va_list`, by the instruction or as clang reads it.
    fn next_variadic(&mut self, list: Value, ty: Type) -> Value {
        if self.choices.one_in(2) {
            return self.stateful(ty, Stateful::VaArg, &[list]);
        }
        let mut address = self.emit(Type::PTR, Op::load(list, Align::WORD));
        if ty.store_size() > 4 {
            let mut integer = self.integer_of(address);
            for (op, bits) in [(BinaryOp::Add, 7), (BinaryOp::And, !7)] {
                let bits = self.bits(Type::I32, bits);
                integer = self.frame.function.push(
                    self.frame.block,
                    Type::I32,
                    Op::binary(op, integer, bits),
                );
            }
            address = self.emit(Type::PTR, Op::cast(CastOp::IntToPtr, integer));
        }
        let next = self.offset(address, ty.store_size());
        self.emit(
            Type::Void,
            Op::Store { value: next, address: list, align: Align::WORD, volatile: false },
        );
        self.emit(ty, Op::load(address, ty.align()))
    }

    fn must_tail_call(&mut self, callee: Func, args: Values, ty: Type) -> Value {
        self.emit(
            ty,
            Op::Call { callee, pointer: None, args, tail: Tail::Must, site: Box::default() },
        )
    }
}

/// A call to a callback, or to one of two functions, by a `select` or from a table.
pub(super) fn indirect(b: &mut Builder<'_>) {
    let signature = b.draw_signature(6);
    let pointer = if b.choices.one_in(3) {
        b.frame.function.add_param(Type::PTR.into())
    } else {
        let targets = [(); 2].map(|()| Constant::Function(b.any_function(&signature)));
        let condition = b.without_poison(|b| b.condition(Type::I1));
        if b.choices.one_in(2) {
            let [first, second] =
                targets.map(|target| b.frame.function.constant(Type::PTR, target));
            b.emit(Type::PTR, Op::select(condition, first, second))
        } else {
            let mut table = Variable::new(
                format!("g{}", b.module.globals.len()),
                Layout::array(2, Scalar::Ptr),
            );
            (table.read_only, table.initializer) =
                (true, Initializer::Members(targets.map(Initializer::Constant).into()));
            let global = b.module.globals.push(table);
            let table =
                b.frame.function.constant(Type::PTR, Constant::Address { global, offset: 0 });
            let index = b.emit(Type::I32, Op::cast(CastOp::ZExt, condition));
            let entry = b.gep(Scalar::Ptr.into(), table, &[index]);
            b.emit(Type::PTR, Op::load(entry, Align::WORD))
        }
    };
    let (args, callee) = (b.arguments_for(&signature.params), b.declare_plainly(&signature));
    b.module.functions[callee].linkage = Linkage::Prototype;
    let tail = b.choices.pick([Tail::No, Tail::May]);
    b.emit(
        signature.result.ty,
        Op::Call { callee, pointer: Some(pointer), args, tail, site: Box::default() },
    );
}

/// A function that reads its `...`, and a call to it.
pub(super) fn variadic(b: &mut Builder<'_>) {
    let promoted = |b: &mut Builder<'_>| {
        let ty = b.argument_type();
        if ty.is_float() {
            Type::DOUBLE
        } else if ty == Type::I64 {
            ty
        } else {
            Type::I32
        }
    };
    let fixed = Vec::from_iter((0..b.choices.between(1, 5)).map(|_| Param::from(promoted(b))));
    let extra = Vec::from_iter((0..b.choices.between(1, 7)).map(|_| Param::from(promoted(b))));
    let result = promoted(b);
    let signature = Signature {
        variadic_after: Some(fixed.len()),
        ..Signature::new(fixed.clone(), result.into())
    };
    let callee = b.define(&signature, |b| {
        let [list, copy] = [(); 2].map(|()| {
            b.emit(Type::PTR, Op::Alloca { layout: Scalar::Ptr.into(), align: Align::WORD })
        });
        b.stateful(Type::Void, Stateful::VaStart, &[list]);
        let (copied_at, mut current) = (b.choices.below(3 * extra.len()), list);
        for (index, param) in extra.iter().enumerate() {
            if index == copied_at {
                b.stateful(Type::Void, Stateful::VaCopy, &[copy, list]);
                current = copy;
            }
            b.next_variadic(current, param.ty);
        }
        b.stateful(Type::Void, Stateful::VaEnd, &[current]);
        b.computation(result)
    });
    let args = b.arguments_for(&[fixed, extra].concat());
    b.emit(result, Op::call(callee, args, false));
}

/// A function that passes on its arguments, changed or in another order, or its `...`.
pub(super) fn must_tail(b: &mut Builder<'_>) {
    // Seldom, since LLVM gets nearly every one wrong and each hit costs triage time.
    let forwards = b.config.features.has(Feature::Variadics) && b.choices.one_in(32);
    let mut signature = b.draw_signature(if forwards { 2 } else { 7 });
    let mut passed = signature.params.clone();
    if forwards {
        signature = Signature::new(vec![Param::from(Type::I32); passed.len()], Type::I32.into());
        signature.variadic_after = Some(passed.len());
        passed = vec![Type::I32.into(); passed.len() + Signature::VARIADIC_WORDS];
    }
    let target = match forwards {
        true => b.declare_plainly(&Signature { params: passed.clone(), ..signature.clone() }),
        false => b.any_function(&signature),
    };
    let callee = b.define(&signature, |b| {
        let mut args = b.arguments_for(&signature.params);
        args[0] = b.computation(signature.params[0].ty);
        b.must_tail_call(target, args, signature.result.ty)
    });
    let args = b.arguments_for(&passed);
    b.emit(signature.result.ty, Op::call(callee, args, false));
}

/// A function that calls itself a few times, with values that live across the call or not.
pub(super) fn recursive(b: &mut Builder<'_>) {
    let mut signature = b.draw_signature(5);
    signature.params.insert(0, Type::I32.into());
    let (ty, itself) = (signature.result.ty, b.declare_plainly(&signature));
    b.define(&signature, |b| {
        let (depth, zero, one) =
            (b.frame.function.params()[0], b.bits(Type::I32, 0), b.bits(Type::I32, 1));
        let (last, deeper) = (b.frame.function.add_block(), b.frame.function.add_block());
        let base = b.operand(ty);
        let condition = b.emit(Type::I1, Op::icmp(IntPredicate::Eq, depth, zero));
        b.terminate(Terminator::Branch { condition, if_true: last, if_false: deeper });
        b.start_block(last);
        b.frame.exits.push((last, base));
        b.start_block(deeper);
        let mut args = b.arguments_for(&signature.params[1..]);
        args.insert(0, b.emit(Type::I32, Op::binary(BinaryOp::Sub, depth, one)));
        let tail = b.choices.one_in(2);
        let inner = b.emit(ty, Op::call(itself, args, tail));
        if b.choices.one_in(3) { inner } else { b.computation(ty) }
    });
    // Its calls already name the place of the declaration. It was added last, so nothing else moves.
    let mut functions =
        Vec::from_iter(std::mem::take(&mut b.module.functions).into_iter().map(|(_, it)| it));
    functions.swap_remove(itself.as_u32() as usize);
    b.module.functions = functions.into_iter().collect();
    let mut args = b.arguments_for(&signature.params);
    let mask = b.bits(Type::I32, 3);
    args[0] = b.emit(Type::I32, Op::binary(BinaryOp::And, args[0], mask));
    b.emit(ty, Op::call(itself, args, false));
}
