//! Statements: one table of (weight, applies?, build), and the functions that they make up.

mod address;
mod aggregate;
mod arm;
mod array_loop;
mod atomic;
mod bit_field;
mod call;
mod control;
mod convention;
mod frame;
mod helper;
mod intrinsics;
mod lanes;
mod large;
mod loops;
mod memory;
mod observe;
mod similar;
mod volatile;

use foldcheck_ir::{Func, Param, Program, Scalar, Type, Value};

pub(crate) use self::address::Address;
pub(crate) use self::intrinsics::is_of_simd32;
use crate::builder::{Builder, Frame, Scope};
use crate::tuning::Tunables;
use crate::{Feature, shapes};

type Applies = fn(&Builder<'_>) -> bool;
type Build = fn(&mut Builder<'_>);

fn may_nest(b: &Builder<'_>, feature: Feature) -> bool {
    b.has(feature) && b.statement_depth < b.config.max_statement_depth
}

const STATEMENTS: &[(u16, Applies, Build)] = &[
    (30, |_| true, value),
    (10, |_| true, condition),
    (1, |b| b.statement_depth == 1, call::register_pressure),
    (14, |b| may_nest(b, Feature::Branches), control::branch),
    (3, |b| may_nest(b, Feature::Switches), control::switch),
    (6, |b| may_nest(b, Feature::Loops), loops::counted_loop),
    (8, |b| b.has(Feature::Memory), memory::store),
    (3, |b| b.has(Feature::Memory), memory::compare_then_overwrite),
    (2, |b| b.has(Feature::Memory), memory::neighbours),
    (1, |b| b.has(Feature::Memory), memory::dot_product),
    (3, |b| b.has(Feature::Memory) && b.has(Feature::Vectors), memory::interleaved),
    (2, |b| b.has(Feature::Memory) && b.has(Feature::Intrinsics), memory::bulk),
    (12, |b| b.has(Feature::Calls), call::declared),
    (3, |b| may_nest(b, Feature::Calls) && b.frame.is_entry, call::defined),
    (1, |b| b.has(Feature::Intrinsics) && b.has(Feature::PoisonFlags), assumption),
    (2, |b| b.has(Feature::Memory), memory::across_a_store),
    (6, |b| b.has(Feature::Volatile), volatile::sequence),
    (2, |b| b.has(Feature::Devices) && may_nest(b, Feature::Loops), volatile::poll),
    (20, |b| b.has(Feature::Aggregates), aggregate::members),
    (
        20,
        |b| b.has(Feature::Aggregates) && b.config.features.has(Feature::Calls),
        aggregate::passed,
    ),
    (30, |b| b.has(Feature::PointerVectors), lanes::pointers),
    (30, |b| b.has(Feature::Masks), lanes::masked),
    (30, |b| may_nest(b, Feature::IndirectCalls) && b.frame.is_entry, helper::indirect),
    (30, |b| may_nest(b, Feature::Variadics) && b.frame.is_entry, helper::variadic),
    (30, |b| may_nest(b, Feature::Musttail) && b.frame.is_entry, helper::must_tail),
    (30, |b| may_nest(b, Feature::Recursion) && b.frame.is_entry, helper::recursive),
    (30, |b| b.has(Feature::Byval), convention::by_value),
    (20, |b| b.has(Feature::Sret), convention::struct_return),
    (20, |b| b.has(Feature::Returned), convention::returned),
    (30, |b| b.has(Feature::DynamicAllocas), frame::dynamic_alloca),
    (20, |b| b.has(Feature::FrameAddresses), frame::address),
    (40, |b| b.has(Feature::Atomics), atomic::access),
    (30, |b| b.has(Feature::Neon), arm::structured),
    (50, |b| b.has(Feature::Neon), |b| intrinsics::call(b, intrinsics::NEON)),
    (70, |b| b.has(Feature::Mve), |b| intrinsics::call(b, intrinsics::MVE)),
    (30, |b| b.has(Feature::MveFloats), |b| intrinsics::call(b, intrinsics::MVE_FLOATS)),
    (30, |b| b.has(Feature::Dsp), |b| intrinsics::call(b, intrinsics::DSP)),
    (60, |b| b.has(Feature::Simd32), |b| intrinsics::call(b, intrinsics::SIMD32)),
    (20, |b| b.has(Feature::ArrayLoops) && b.statement_depth == 1, array_loop::build),
    (
        200,
        |b| b.has(Feature::ArrayLoops) && b.statement_depth == 1 && !b.has_array_loop,
        array_loop::build,
    ),
    (20, |b| b.has(Feature::Barriers), arm::barrier),
    (30, |b| b.has(Feature::InlineAsm), arm::assembly),
    (20, |b| b.has(Feature::ThreadLocals), memory::store),
    (30, |b| b.has(Feature::Math), |b| shaped(b, Type::is_float, shapes::math)),
    (30, |b| b.has(Feature::FixedPoint), |b| shaped(b, Type::is_int, shapes::fixed_point)),
    (8, |b| b.has(Feature::Memory) && b.config.features.is_for_c, bit_field::accesses),
    (300, |b| b.large_statements > 0 && b.statement_depth == 1, large::build),
    (200, |b| b.padding_bytes > 0 && b.statement_depth > 1, large::padding),
    (
        40,
        |b| may_nest(b, Feature::SimilarFunctions) && b.frame.is_entry && !b.choices.is_supplied(),
        similar::functions,
    ),
    (90, |b| b.has(Feature::DspIdioms), dsp_idiom),
    (60, |b| b.has(Feature::Crypto), |b| intrinsics::call(b, intrinsics::CRYPTO)),
];

fn value(b: &mut Builder<'_>) {
    let ty = b.any_type();
    b.expression(ty);
}

/// One shape, on one of the program's types that it takes.
fn shaped(
    b: &mut Builder<'_>,
    takes: fn(Type) -> bool,
    shape: fn(&mut Builder<'_>, Type) -> Value,
) {
    let ty = b.type_where(takes);
    if takes(ty) {
        shape(b, ty);
    }
}

/// On the types that ARM has instructions for, whatever the program's are.
fn dsp_idiom(b: &mut Builder<'_>) {
    let features = b.config.features;
    let lane = b.choices.pick([Scalar::I8, Scalar::I16, Scalar::I16, Scalar::I32]);
    let has_unit = features.has(Feature::Neon) || features.has(Feature::Mve);
    let ty = if features.has(Feature::Vectors) && b.choices.percent(if has_unit { 65 } else { 15 })
    {
        let bits = if b.config.is_for_mve() { 128 } else { b.choices.pick([64, 128]) };
        Type::Vector((bits / lane.width().bits()) as u8, lane)
    } else {
        b.choices.pick([lane, Scalar::I32]).into()
    };
    if features.allows_type(ty) {
        shapes::dsp(b, ty);
    }
}

/// A boolean, for some later statement to consume.
fn condition(b: &mut Builder<'_>) {
    let ty = b.any_type().with_element(Scalar::I1);
    b.expression(ty);
}

/// An `llvm.assume` that is true for nearly every input.
fn assumption(b: &mut Builder<'_>) {
    use foldcheck_ir::{IntPredicate, Op};
    let ty = b.scalar_int_type();
    let (x, excluded) = (b.without_poison(|b| b.operand(ty)), b.integer(ty));
    let excluded = b.bits(ty, excluded);
    let condition = b.emit(Type::I1, Op::icmp(IntPredicate::Ne, x, excluded));
    b.frame.pool.pop();
    b.emit(Type::Void, Op::Assume { condition });
}

impl Builder<'_> {
    pub(crate) fn program(mut self) -> (Program, Tunables) {
        self.choose_returning();
        if self.choices.one_in(10) {
            self.long_signature();
        }
        if may_nest(&self, Feature::LargeFunctions) {
            self.large_statements = 1 + u32::from(self.choices.one_in(8));
        }
        self.statements(self.config.max_statements);
        let entry = self.finish_function(Frame::new(String::new(), false));
        self.tunables.may_be_poison = self.has(Feature::PoisonFlags) || self.has(Feature::Undef);
        (Program::new(self.module, entry), self.tunables)
    }

    /// Builds up to `count` statements, each from a record of its own, while the bytes last.
    fn statements(&mut self, count: u32) {
        self.statement_depth += 1;
        for _ in 0..count {
            let Some(enclosing) = self.choices.next_record() else { break };
            let weights: [u16; STATEMENTS.len()] =
                std::array::from_fn(|row| match STATEMENTS[row] {
                    (weight, applies, _) if applies(self) => {
                        weight * (1 + self.style.emphasis(80 + row) / 4)
                    }
                    _ => 0,
                });
            let (.., build) = STATEMENTS[self.choices.weighted(&weights)];
            build(self);
            self.choices.resume(enclosing);
        }
        self.statement_depth -= 1;
    }

    /// Returns what is still unobserved, adds the function to the module, and goes on in `next`.
    fn finish_function(&mut self, next: Frame) -> Func {
        let summary = self.summarize(Scope::default(), None);
        let ty = self.passable(self.ty(summary));
        let summary = self.convert(summary, ty);
        let result = self.give(summary);
        self.leave(Scope::default());
        for (block, value) in std::mem::take(&mut self.frame.exits) {
            self.frame.block = block;
            let summary = self.condense(value, ty);
            self.give(summary);
            self.leave(Scope::default());
        }
        let result = self.extended(result);
        let func = self.add_function(result, next);
        if self.has(Feature::ArmAapcscc) && self.choices.one_in(2) {
            self.module.functions[func].attributes.add("arm_aapcscc");
        }
        func
    }

    /// Adds the function, whose blocks have all ended, to the module, and goes on in `next`.
    fn add_function(&mut self, result: Param, next: Frame) -> Func {
        let Frame { mut function, mut order, adjustable, is_closed, .. } =
            std::mem::replace(&mut self.frame, next);
        function.set_result(result);
        if self.choices.one_in(5) {
            let mut rng = self.choices.rng();
            for index in 2..order.len() {
                order.swap(index, 1 + rng.below(index));
            }
        }
        *function.blocks_mut() = order;
        function.remove_dead_code();
        // Optimizing for size keeps most loops from being vectorized.
        let size =
            if self.has_array_loop && !self.choices.one_in(3) { 0 } else { self.choices.below(8) };
        for key in ["optsize", "minsize"].into_iter().take(size.saturating_sub(5)) {
            function.attributes.add(key);
        }
        if self.choices.one_in(16) {
            function.attributes.set("frame-pointer", "all");
        }
        let func = self.module.functions.push(function);
        // Tuning adds parameters.
        self.tunables.conditions[func] = if is_closed { Vec::new() } else { adjustable };
        func
    }
}
