//! What the builds of a campaign can be given.

use std::sync::Arc;

use foldcheck_arch::{Architecture, Engine, Features as CpuFeatures, Target, VectorPassing};
use foldcheck_emu::engine_for;
use foldcheck_gen::{Feature, Features, Part};
use foldcheck_ir::{ByteOrder, Intrinsic, Program, Reference};
use foldcheck_toolchain::byte_order;

use crate::oracle::Build;

/// The builds that a program is made for.
#[derive(Clone, Debug)]
pub(crate) struct Takers {
    /// What some of them lack.
    left_out: Vec<Part>,
    byte_order: ByteOrder,
    /// Whether some of them are given C.
    pub(super) take_c: bool,
    /// Whether only QEMU runs their code, where an input costs as much as twenty in Unicorn.
    pub(super) need_qemu: bool,
    /// Who gives the values of ARM intrinsics and inline assembly.
    pub(crate) reference: Option<Arc<dyn Reference>>,
}

impl Takers {
    /// Builds that take everything, and have no reference.
    pub(crate) const ANY: &Self = &Self {
        left_out: Vec::new(),
        byte_order: ByteOrder::Little,
        take_c: false,
        need_qemu: false,
        reference: None,
    };

    /// Any compiler for this target.
    pub(crate) fn on(target: Target) -> Self {
        let (is_thumb1, from) = (target.is_thumb1(), |first| target.architecture.includes(first));
        let has = |features| target.features.contains(features);
        let has_dsp = has(CpuFeatures::DSP) && !is_thumb1;
        let available = [
            (Feature::VectorCalls, target.vector_passing != VectorPassing::Unspecified),
            (Feature::ShortVectorCalls, target.vector_passing == VectorPassing::Containerized),
            (Feature::Neon, has(CpuFeatures::NEON)),
            (Feature::Mve, has(CpuFeatures::MVE)),
            (Feature::MveFloats, has(CpuFeatures::FULLFP16)),
            (Feature::Dsp, has_dsp),
            (Feature::Simd32, has_dsp && target.architecture != Architecture::V5te),
            (Feature::Barriers, from(Architecture::V6m) || from(Architecture::V7r)),
            // No branch of Thumb-1 reaches far enough for a tail call.
            (Feature::Musttail, !is_thumb1),
            (Feature::MegabyteBranches, !is_thumb1),
            (Feature::Crypto, from(Architecture::V8a) && has(CpuFeatures::NEON)),
            (Feature::BranchProtection, from(Architecture::V8mMain)),
            (Feature::ExecuteOnly, from(Architecture::V7m) || from(Architecture::V8mBase)),
        ];
        let left_out = available.into_iter().filter(|it| !it.1).map(|it| it.0.into()).collect();
        let need_qemu = engine_for(Target { engine: None, ..target }) == Ok(Engine::Qemu);
        Self { left_out, byte_order: byte_order(target), take_c: false, need_qemu, reference: None }
    }

    pub(crate) fn of<'a>(builds: impl IntoIterator<Item = &'a Build>) -> Self {
        let mut takers = Self::ANY.clone();
        for build in builds {
            let Self { left_out, byte_order, need_qemu, .. } = Self::on(build.setup.target);
            let lacks_extensions = build.lacks_extensions || !build.subject.takes_extensions();
            // Others would take a function's own features in place of the target's.
            let adds_features = build.subject.adds_features();
            let lacks = [
                (Feature::Extensions, lacks_extensions),
                // Until then, the back end has next to no arithmetic on it.
                (Feature::Bfloat, build.predates(20)),
                // Until then, it gives up on many arguments on the stack.
                (Feature::Musttail, build.predates(20)),
                (Feature::BranchProtection, lacks_extensions || build.predates(14)),
                (Feature::FrameChains, !adds_features || build.predates(15)),
                (Feature::ExecuteOnly, !adds_features || build.subject.is_position_independent()),
                (Feature::Crypto, !build.has_crypto),
            ];
            takers.byte_order = byte_order;
            takers.take_c |= build.takes_c();
            takers.need_qemu |= need_qemu;
            takers.left_out.extend(left_out);
            takers.left_out.extend(lacks.into_iter().filter(|it| it.1).map(|it| Part::from(it.0)));
            let younger = Intrinsic::ALL.iter().filter(|it| build.predates(it.first_release()));
            takers.left_out.extend(younger.filter_map(|it| it.name().parse::<Part>().ok()));
        }
        takers
    }

    /// Those of the features that all of them take.
    pub(super) fn narrow(&self, features: Features) -> Features {
        let features = self.left_out.iter().copied().fold(features, Features::without);
        if self.take_c { features.for_c() } else { features }
    }

    /// Gives a program their byte order, their rules and their reference.
    pub(super) fn adopt(&self, program: &mut Program) {
        program.module.byte_order = self.byte_order;
        program.module.is_strict |= self.take_c;
        if let Some(reference) =
            self.reference.as_ref().filter(|_| program.module.needs_reference())
        {
            program.module.set_reference(reference);
        }
    }
}
