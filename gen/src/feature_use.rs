//! Which features a program uses.

use foldcheck_ir::{
    Cfg, Constant, Element, Flags, Function, Op, Origins, Program, Terminator, Type,
};

use crate::{Feature, Features, numbers};

impl Features {
    /// Whether a program uses nothing else.
    pub fn allow(self, program: &Program) -> bool {
        let mut excluded = Feature::ALL.iter().filter(|&&feature| !self.has(feature));
        excluded.all(|&feature| {
            !program.module.functions.values().any(|function| uses(function, feature))
        }) && self.exclusions.allow(program)
    }
}

fn uses(function: &Function, feature: Feature) -> bool {
    let any_type = |wanted: fn(Type) -> bool| {
        let results = function.all_ops().map(|(inst, _)| inst);
        let values = function.uses().chain(function.params().iter().copied()).chain(results);
        values.map(|value| function.ty(value)).chain([function.signature().result.ty]).any(wanted)
    };
    let any_op = |wanted: fn(&Op) -> bool| function.all_ops().any(|(_, op)| wanted(op));
    let any_constant = |wanted: &dyn Fn(Type, Element) -> bool| {
        function.uses().any(|value| {
            let (ty, constant) = (function.ty(value), function.as_constant(value));
            (0..ty.lane_count())
                .filter_map(|lane| constant.and_then(|constant| Constant::lane(constant, lane)))
                .any(|lane| wanted(ty, lane))
        })
    };
    let any_float = |wanted: fn(_, _) -> bool| {
        any_constant(&|ty, lane| matches!(lane, Element::Bits(bits) if wanted(ty.element(), bits)))
    };
    match feature {
        Feature::Floats => any_type(Type::is_float),
        Feature::Vectors => any_type(Type::is_vector),
        Feature::FloatVectors => any_type(|ty| ty.is_float() && ty.is_vector()),
        Feature::VectorCalls => function.is_declaration() && any_type(Type::is_vector),
        Feature::OddWidths => any_type(|ty| ![1, 8, 16, 32, 64].contains(&ty.width().bits())),
        Feature::WideIntegers => any_type(|ty| ty.is_int() && ty.width().bits() > 32),
        Feature::Memory => any_type(|ty| ty == Type::PTR),
        Feature::Volatile => any_op(Op::is_volatile),
        Feature::Devices => {
            !function.is_declaration()
                && {
                    let origins = Origins::new(function);
                    function.all_ops().any(|(_, op)| {
                    matches!(op, Op::Load { address, .. } | Op::Store { address, .. }
                        if op.is_volatile() && function.as_bits(origins.of(*address).base).is_some())
                })
                }
        }
        Feature::Calls => any_op(|op| matches!(op, Op::Call { .. })),
        Feature::Intrinsics => any_op(is_intrinsic_call),
        Feature::Division => any_op(|op| matches!(op, Op::Binary { op, .. } if op.is_division())),
        Feature::Branches => function.blocks().len() > 1,
        Feature::Switches => function
            .blocks()
            .iter()
            .any(|&block| matches!(function.terminator(block), Terminator::Switch { .. })),
        Feature::Loops => {
            let cfg = Cfg::new(function);
            let is_latch = |&block: &_| {
                function.terminator(block).successors().iter().any(|&to| cfg.dominates(to, block))
            };
            cfg.reverse_postorder().iter().any(is_latch)
        }
        Feature::PoisonFlags => any_op(|op| !op.flags().without(Flags::NSZ).is_empty()),
        Feature::Attributes => crate::attributes::are_used_by(function),
        Feature::Undef => {
            any_constant(&|_, lane| !matches!(lane, Element::Bits(_)))
                || any_op(|op| {
                    matches!(op, Op::Freeze { .. })
                        || matches!(op, Op::Shuffle { mask, .. } if mask.contains(&None))
                })
        }
        Feature::Subnormals => any_float(numbers::is_subnormal),
        Feature::SignallingNans => any_float(numbers::is_signalling_nan),
    }
}

/// Whether the instruction is written as a call to an `llvm.*` function.
fn is_intrinsic_call(op: &Op) -> bool {
    match op {
        Op::Intrinsic { .. }
        | Op::Assume { .. }
        | Op::MemCopy { .. }
        | Op::MemSet { .. }
        | Op::LifetimeStart { .. }
        | Op::LifetimeEnd { .. } => true,
        Op::Binary { .. }
        | Op::FNeg { .. }
        | Op::ICmp { .. }
        | Op::FCmp { .. }
        | Op::Cast { .. }
        | Op::Select { .. }
        | Op::Freeze { .. }
        | Op::Phi { .. }
        | Op::Alloca { .. }
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::Gep { .. }
        | Op::ExtractValue { .. }
        | Op::InsertValue { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::Call { .. } => false,
    }
}
