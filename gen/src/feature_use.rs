//! Which features a program uses.

use foldcheck_ir::{
    Cfg, Constant, Element, Family, Flags, Func, Function, Layout, Linkage, Op, OpaqueCallee,
    Origins, Passing, Program, Scalar, Stateful, Tail, Terminator, Type,
};

use crate::statements::is_of_simd32;
use crate::{Feature, Features, numbers};

impl Features {
    /// Whether a program uses nothing else.
    pub fn allow(self, program: &Program) -> bool {
        let mut excluded = Feature::ALL.iter().filter(|&&feature| !self.has(feature));
        excluded.all(|&feature| {
            let mut globals = program.module.globals.values();
            let is_thread_local = feature == Feature::ThreadLocals
                && globals.any(|it| it.attributes.get("thread_local").is_some());
            !is_thread_local
                && !program
                    .module
                    .functions
                    .iter()
                    .any(|(func, function)| uses(func, function, feature))
        }) && self.exclusions.allow(program)
    }
}

fn uses(func: Func, function: &Function, feature: Feature) -> bool {
    let any_type = |wanted: &dyn Fn(Type) -> bool| {
        let results = function.all_ops().map(|(inst, _)| inst);
        let values = function.uses().chain(function.params().iter().copied()).chain(results);
        values.map(|value| function.ty(value)).chain([function.signature().result.ty]).any(wanted)
    };
    let any_op = |wanted: &dyn Fn(&Op) -> bool| function.all_ops().any(|(_, op)| wanted(op));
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
    let any_lane = |wanted: fn(Scalar) -> bool| any_type(&|ty| ty.lanes().any(wanted));
    let any_param = |wanted: fn(Passing) -> bool| {
        function.signature().params.iter().any(|it| wanted(it.passing))
    };
    let any_of_family = |family| {
        any_op(&|op| matches!(op, Op::Intrinsic { intrinsic, .. } if intrinsic.family() == family))
    };
    let any_named = |starts: &[&str]| {
        any_op(&|op| {
            let name = if let Op::Opaque { opaque, .. } = op
                && let OpaqueCallee::Intrinsic(name) = opaque.callee()
            {
                name
            } else {
                op.name()
            };
            starts.iter().any(|start| name.starts_with(start))
        })
    };
    let has_target_feature =
        |name| function.attributes.get("target-features").is_some_and(|it| it.contains(name));
    match feature {
        // Switching it off switches off each of its members.
        Feature::Extensions | Feature::ThreadLocals => false,
        // They are about how a program is put together or written.
        Feature::GnuExtensions
        | Feature::LargeFunctions
        | Feature::MegabyteBranches
        | Feature::SimilarFunctions
        | Feature::DspIdioms => false,
        Feature::I128 => any_lane(|lane| lane.is_int() && lane.width().bits() > 64),
        Feature::Half => any_lane(|lane| lane == Scalar::Half),
        Feature::Bfloat => any_lane(|lane| lane == Scalar::BFloat),
        Feature::Fp128 => any_lane(|lane| lane == Scalar::Fp128),
        // The overflow intrinsics and `cmpxchg` have their pairs anyway.
        Feature::Aggregates => any_type(&|ty| {
            ty.is_aggregate()
                && ty != Type::pair(ty.element(), Scalar::I1)
                && !any_named(&["arm.neon", "arm.mve"])
        }),
        Feature::PointerVectors => any_type(&|ty| ty.is_pointer() && ty.is_vector()),
        Feature::IndirectCalls => {
            function.linkage == Linkage::Prototype
                || function
                    .uses()
                    .any(|it| matches!(function.as_constant(it), Some(Constant::Function(_))))
        }
        Feature::Variadics => {
            !function.is_declaration() && function.signature().variadic_after.is_some()
        }
        Feature::Byval => any_param(|it| matches!(it, Passing::ByValue { .. })),
        Feature::Sret => any_param(|it| matches!(it, Passing::StructReturn { .. })),
        Feature::Returned => any_param(|it| it == Passing::Returned),
        Feature::Musttail => any_op(&|op| matches!(op, Op::Call { tail: Tail::Must, .. })),
        Feature::ArmAapcscc => function.uses_base_standard(),
        Feature::Recursion => {
            any_op(&|op| matches!(op, Op::Call { callee, .. } if *callee == func))
        }
        Feature::DynamicAllocas => {
            any_op(&|op| matches!(op, Op::DynamicAlloca { .. })) || any_named(&["stack"])
        }
        Feature::FrameAddresses => any_named(&["returnaddress", "frameaddress"]),
        Feature::Atomics => any_op(&|op| matches!(op, Op::Atomic { .. })),
        Feature::Math => any_of_family(Family::Math),
        Feature::FixedPoint => any_of_family(Family::FixedPoint),
        Feature::Masks => any_of_family(Family::Masks) || any_named(&["masked"]),
        Feature::Neon => any_named(&["arm.neon.v"]),
        Feature::Crypto => any_named(&["arm.crc32", "arm.neon.aes", "arm.neon.sha"]),
        Feature::Mve => any_named(&["arm.mve"]),
        Feature::MveFloats => any_op(&|op| {
            matches!(op, Op::Opaque { opaque, .. } if matches!(opaque.callee(),
                OpaqueCallee::Intrinsic(name) if name.starts_with("arm.mve") && name.contains("f32")))
        }),
        Feature::Dsp => any_named(&["arm.q", "arm.s", "arm.u"]),
        Feature::Simd32 => {
            any_op(&|op| matches!(op, Op::Opaque { opaque, .. } if is_of_simd32(opaque.callee())))
        }
        Feature::ArrayLoops => any_op(&|op| {
            matches!(op, Op::Gep { layout: Layout::Array(..), indices, .. }
                if matches!(indices[..], [_, index] if function.op(index).is_some()))
        }),
        Feature::BranchProtection => ["sign-return-address", "branch-target-enforcement"]
            .iter()
            .any(|key| function.attributes.get(key).is_some()),
        Feature::FrameChains => has_target_feature("+aapcs-frame-chain"),
        Feature::ExecuteOnly => has_target_feature("+execute-only"),
        Feature::ShortVectorCalls => {
            function.is_declaration() && any_type(&|ty| ty.is_vector() && ty.total_bits() == 64)
        }
        Feature::Barriers => {
            any_op(&|op| matches!(op, Op::Stateful { intrinsic: Stateful::Barrier(..), .. }))
        }
        Feature::InlineAsm => any_named(&["asm"]),
        Feature::Floats => any_type(&Type::is_float),
        Feature::Vectors => any_type(&Type::is_vector),
        Feature::FloatVectors => any_type(&|ty| ty.is_float() && ty.is_vector()),
        Feature::VectorCalls => function.is_declaration() && any_type(&Type::is_vector),
        Feature::OddWidths => {
            any_lane(|lane| ![1, 8, 16, 32, 64, 128].contains(&lane.width().bits()))
        }
        Feature::WideIntegers => any_type(&|ty| ty.is_int() && ty.width().bits() > 32),
        Feature::Memory => any_type(&|ty| ty == Type::PTR),
        Feature::Volatile => any_op(&Op::is_volatile),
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
        Feature::Calls => any_op(&|op| matches!(op, Op::Call { .. })),
        Feature::Intrinsics => any_op(&is_intrinsic_call),
        Feature::Division => any_op(&|op| matches!(op, Op::Binary { op, .. } if op.is_division())),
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
        Feature::PoisonFlags => any_op(&|op| !op.flags().without(Flags::NSZ).is_empty()),
        Feature::Attributes => crate::attributes::are_used_by(function),
        Feature::Undef => {
            any_constant(&|_, lane| !matches!(lane, Element::Bits(_)))
                || any_op(&|op| {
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
        Op::Opaque { .. } => op.name() != "asm",
        Op::Intrinsic { .. }
        | Op::Stateful { .. }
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
        | Op::DynamicAlloca { .. }
        | Op::Atomic { .. }
        | Op::Call { .. } => false,
    }
}
