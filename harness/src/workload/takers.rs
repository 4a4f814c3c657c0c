//! What the builds of a campaign can be given.

use std::sync::Arc;

use foldcheck_arch::{Architecture, Features as CpuFeatures, Target, VectorPassing};
use foldcheck_gen::{Feature, Features, Part};
use foldcheck_ir::{Intrinsic, Program, Reference};

use crate::oracle::Build;

/// The builds that a program is made for.
#[derive(Clone, Debug)]
pub(crate) struct Takers {
    /// What some of them lack.
    left_out: Vec<Part>,
    /// Who gives the values of ARM intrinsics and inline assembly.
    pub(crate) reference: Option<Arc<dyn Reference>>,
}

impl Takers {
    /// Builds that take everything, and have no reference.
    pub(crate) const ANY: &Self = &Self { left_out: Vec::new(), reference: None };

    /// Any compiler for this target.
    pub(crate) fn on(target: Target) -> Self {
        let is_thumb1 = target.is_thumb1();
        let has_barriers =
            target.architecture.is_m_profile() || target.architecture.includes(Architecture::V7r);
        let lacks = [
            (Feature::VectorCalls, target.vector_passing != VectorPassing::Containerized),
            (Feature::Neon, !target.features.contains(CpuFeatures::NEON)),
            (Feature::Dsp, !target.features.contains(CpuFeatures::DSP) || is_thumb1),
            (Feature::Barriers, !has_barriers),
            // No branch of Thumb-1 reaches far enough for a tail call.
            (Feature::Musttail, is_thumb1),
        ];
        Self {
            left_out: lacks.into_iter().filter(|it| it.1).map(|it| it.0.into()).collect(),
            reference: None,
        }
    }

    pub(crate) fn of<'a>(builds: impl IntoIterator<Item = &'a Build>) -> Self {
        let mut left_out = Vec::new();
        for build in builds {
            left_out.extend(Self::on(build.setup.target).left_out);
            let lacks = [
                (Feature::Extensions, build.lacks_extensions || !build.subject.takes_extensions()),
                // Until then, the back end has next to no arithmetic on it.
                (Feature::Bfloat, build.predates(20)),
                // Until then, it gives up on many arguments on the stack.
                (Feature::Musttail, build.predates(20)),
            ];
            left_out.extend(lacks.into_iter().filter(|it| it.1).map(|it| Part::from(it.0)));
            let younger = Intrinsic::ALL.iter().filter(|it| build.predates(it.first_release()));
            left_out.extend(younger.filter_map(|it| it.name().parse::<Part>().ok()));
        }
        Self { left_out, reference: None }
    }

    /// Those of the features that all of them take.
    pub(super) fn narrow(&self, features: Features) -> Features {
        self.left_out.iter().copied().fold(features, Features::without)
    }

    pub(super) fn give_reference(&self, program: &mut Program) {
        if let Some(reference) =
            self.reference.as_ref().filter(|_| program.module.needs_reference())
        {
            program.module.set_reference(reference);
        }
    }
}
