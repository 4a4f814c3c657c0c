//! Buries a reproducer in a generated program, to make the kind of hit that a campaign would find.
//!
//! Nothing is dead, and no part can be cut off by its position alone: the reproducer's instructions
//! are strewn among those of one of the host's blocks, its arguments depend on the host's values,
//! and its result is mixed into the host's.

use foldcheck_gen::{Feature, Features, InputSearch, seeded_program};
use foldcheck_ir::{
    BinaryOp, Block, CastOp, Cfg, Constant, Extension, Function, Input, IntPredicate, Interpreter,
    Op, Program, Rng, Terminator, Type, Value, parse, verify,
};

use super::real_bugs::RealBug;

/// How many instructions the host has.
pub(crate) const HOST_SIZE: usize = 100;

pub(crate) struct Buried {
    /// A module that defines `@f`.
    pub(crate) text: String,
    /// The value of `--input` on which the reproducer gets the arguments of its header.
    pub(crate) input: String,
    /// How many instructions the reproducer has alone.
    pub(crate) bug_size: usize,
}

/// A generated program with one run of it.
struct Host {
    program: Program,
    args: Vec<u128>,
    /// The block that returns.
    exit: Block,
    /// The largest block that every way to `exit` passes.
    site: Block,
    /// An integer that is computed early in `site`, its position there, and what it is.
    anchor: (Value, usize, u128),
}

pub(crate) fn bury(bug: &RealBug, seed: u64) -> Buried {
    let module = parse(&bug.text).expect("a reproducer").module;
    let guest = &module.functions[module.function_named("f").expect("an @f")];
    // Floats in vectors and odd widths have real bugs of their own, which would be found instead.
    let features = [Feature::FloatVectors, Feature::OddWidths, Feature::Undef]
        .into_iter()
        .fold(Features::ALL, Features::without);
    let first = Rng::new(seed).bits();
    let mut host = (0..)
        .find_map(|index| Host::new(seeded_program(first, index, features)))
        .expect("an endless search");

    let result = host.take_in(guest, &mut Rng::stream(seed, 1));
    host.mix_into_result(result);
    "f".clone_into(&mut host.program.function_mut().name);
    verify(&host.program.module).expect("a valid program");

    let host_args = host.args.iter().map(|bits| format!("{bits:#x}"));
    let guest_args = bug.header("input").split_whitespace().map(str::to_owned);
    Buried {
        text: host.program.to_string(),
        input: host_args.chain(guest_args).collect::<Vec<_>>().join(","),
        bug_size: guest.instruction_count(),
    }
}

impl Host {
    fn new(mut program: Program) -> Option<Self> {
        program.module.functions.values_mut().for_each(Function::remove_dead_code);
        let signature = program.function().signature();
        // `--input` gives no bytes of memory.
        if program.module.instruction_count() != HOST_SIZE
            || ![Type::I32, Type::I64].contains(&signature.result.ty)
            || signature.params.iter().any(|param| param.ty == Type::PTR)
        {
            return None;
        }
        let cases = InputSearch::new(0).run(&program).cases;
        let args = cases.into_iter().max_by_key(|case| case.expected.steps)?.input.args;
        let mut interpreter = Interpreter::new(&program);
        interpreter.run(&Input::new(args.clone())).ok()?.result[0].as_exact()?;

        let (func, function) = (program.entry, program.function());
        let cfg = Cfg::new(function);
        let blocks = || function.blocks().iter().copied();
        let exit = blocks().find(|&block| {
            interpreter.entered(func, block)
                && matches!(function.terminator(block), Terminator::Return(_))
        })?;
        let passed = blocks().filter(|&block| cfg.dominates(block, exit));
        let site = passed.max_by_key(|&block| function.insts(block).len())?;
        let anchor = function.ops(site).enumerate().find_map(|(position, (inst, op))| {
            let ty = function.ty(inst);
            let bits = interpreter.last_value(func, inst)?.first()?.as_exact()?;
            let fits = ty.is_scalar() && ty.is_int() && !matches!(op, Op::Phi { .. });
            fits.then_some((inst, position, bits))
        })?;
        let has_room = function.insts(site).len() - anchor.1 >= 15;
        has_room.then_some(Self { program, args, exit, site, anchor })
    }

    /// Copies a function of one block into the site, and gives what it returns.
    fn take_in(&mut self, guest: &Function, rng: &mut Rng) -> Value {
        let (anchor, position, bits) = self.anchor;
        let function = self.program.function_mut();
        let expected = function.bits(function.ty(anchor), bits);
        let holds = function.create(Type::I1, Op::icmp(IntPredicate::Eq, anchor, expected));
        let mut added = Vec::new();
        let mut copies = std::collections::HashMap::new();
        for (&old, &param) in guest.params().iter().zip(&guest.signature().params) {
            let mut new = function.add_param(param);
            // An extension only tells a compiler something where the parameter itself is used.
            if param.extension == Extension::None {
                let zero = function.constant(param.ty, Constant::ZERO);
                new = function.create(param.ty, Op::select(holds, new, zero));
                added.push(new);
            }
            copies.insert(old, new);
        }
        if !added.is_empty() {
            added.insert(0, holds);
        }
        for (inst, op) in guest.all_ops() {
            let mut op = op.clone();
            for operand in op.operands_mut() {
                *operand = match guest.as_constant(*operand) {
                    Some(constant) => function.constant(guest.ty(*operand), constant.clone()),
                    None => copies[operand],
                };
            }
            let copy = function.create(guest.ty(inst), op);
            copies.insert(inst, copy);
            added.push(copy);
        }

        let insts = function.insts_mut(self.site);
        let room = insts.len() - position;
        let mut places: Vec<usize> = added.iter().map(|_| position + 1 + rng.below(room)).collect();
        places.sort_unstable();
        for (place, inst) in places.into_iter().zip(added).rev() {
            insts.insert(place, inst);
        }
        copies[&guest.terminator(guest.blocks()[0]).operand().expect("a result")]
    }

    fn mix_into_result(&mut self, mut value: Value) {
        let (function, exit) = (self.program.function_mut(), self.exit);
        let ty = function.signature().result.ty;
        if function.ty(value).is_float() {
            let bits = Type::int(function.ty(value).total_bits());
            value = function.push(exit, bits, Op::cast(CastOp::Bitcast, value));
        }
        if function.ty(value).width() < ty.width() {
            value = function.push(exit, ty, Op::cast(CastOp::ZExt, value));
        } else if function.ty(value) != ty {
            // The wrong bits may be in either half.
            let amount = function.bits(Type::I64, 32);
            let high = function.push(exit, Type::I64, Op::binary(BinaryOp::LShr, value, amount));
            let both = function.push(exit, Type::I64, Op::binary(BinaryOp::Add, value, high));
            value = function.push(exit, ty, Op::cast(CastOp::Trunc, both));
        }
        let result = function.terminator(exit).operand().expect("a result");
        let mixed = function.push(exit, ty, Op::binary(BinaryOp::Xor, result, value));
        *function.terminator_mut(exit) = Terminator::Return(Some(mixed));
    }
}
