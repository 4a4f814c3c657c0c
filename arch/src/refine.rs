//! What LLVM's `"target-cpu"` and `"target-features"` make of a target.

use crate::{Architecture, Cpu, Features, FloatAbi, InstructionSet, Target, VectorPassing};

/// Why a CPU and features give no target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RefineError {
    /// The name is not in the table of CPUs.
    #[error("foldcheck does not know the CPU `{0}`")]
    UnknownCpu(String),
    /// The feature is unknown, or changes what code computes.
    #[error("foldcheck cannot judge code for the feature `{0}`")]
    UnknownFeature(String),
    /// The triple or another feature rules this one out.
    #[error("`{0}` does not go with the target")]
    Conflict(String),
}

/// Features that choose among instructions, or add only some that every model of their architecture
/// has or that need an intrinsic.
const NEUTRAL: &str = "32bit 8msecext a12 a15 a17 a32 a35 a5 a53 a55 a57 a7 a72 a73 a75 a76 a77 \
    a78c a8 a9 aapcs-frame-chain aapcs-frame-chain-leaf aclass acquire-release atomics-32 \
    avoid-movs-shop avoid-muls avoid-partial-cpsr branch-align-64 cde cdecp0 cdecp1 cdecp2 cdecp3 \
    cdecp4 cdecp5 cdecp6 cdecp7 cheap-predicable-cpsr clrbhb cortex-a510 cortex-a710 cortex-a78 \
    cortex-a78ae cortex-x1 cortex-x1c crc db dfb disable-postra-scheduler dont-widen-vmovs \
    expand-fp-mlx exynos fix-cmse-cve-2021-35465 fix-cortex-a57-aes-1742098 fp16 fpao \
    fpregs16 fpregs64 fuse-aes fuse-literals harden-sls-blr harden-sls-nocomdat harden-sls-retbr \
    iwmmxt iwmmxt2 krait kryo long-calls loop-align m3 m55 m7 m85 mclass mp muxed-units mve1beat \
    mve2beat mve4beat neon-fpmovs neoverse-v1 no-branch-predictor no-bti-at-return-twice no-movt \
    no-neg-immediates noarm nonpipelined-vfp perfmon prefer-ishst prefer-vmovsr prof-unpr r4 r5 \
    r52 r52plus r7 ras rclass read-tp-hard read-tp-tpidrprw read-tp-tpidruro read-tp-tpidrurw \
    reserve-r9 ret-addr-stack sb slow-fp-brcc slow-load-D-subreg slow-odd-reg slow-vdup32 \
    slow-vgetlni32 slowfpvfmx slowfpvmlx splat-vfp-neon swift trustzone use-aa use-mipipeliner \
    use-misched v7clrex vldn-align vmlx-forwarding vmlx-hazards wide-stride-vfp xscale zcz";

fn extension(name: &str) -> Option<Features> {
    // `vfp4d16sp` is VFPv4 with sixteen registers and single precision alone.
    let (rest, fp64) =
        name.strip_suffix("sp").map_or((name, Features::FP64), |rest| (rest, Features::empty()));
    let (unit, d32) =
        rest.strip_suffix("d16").map_or((rest, Features::D32), |unit| (unit, Features::empty()));
    Some(match (name, unit) {
        (_, "vfp2") => Features::VFP2 | fp64,
        (_, "vfp3") => Features::VFP3 | fp64 | d32,
        (_, "vfp4") => Features::VFP4 | fp64 | d32,
        (_, "fp-armv8") => Features::FP_ARMV8 | fp64 | d32,
        ("dsp", _) => Features::DSP,
        ("hwdiv", _) => Features::DIVIDE,
        ("hwdiv-arm", _) => Features::DIVIDE_ARM,
        ("fpregs", _) => Features::VFP2,
        ("fp64", _) => Features::FP64,
        ("d32", _) => Features::D32,
        ("neon", _) => Features::NEON,
        ("fullfp16", _) => Features::FULLFP16,
        ("fp16fml", _) => Features::FULLFP16 | Features::NEON,
        ("bf16", _) => Features::BF16,
        ("i8mm", _) => Features::I8MM,
        ("mve", _) => Features::MVE,
        ("mve.fp", _) => Features::MVE | Features::FULLFP16,
        _ => return None,
    })
}

/// What an option that is not tracked itself turns on. Removing the option leaves these.
fn implied(name: &str) -> Option<Features> {
    match name {
        "aes" | "crypto" | "dotprod" | "sha2" => Some(Features::NEON),
        "virtualization" => Some(Features::DIVIDE | Features::DIVIDE_ARM),
        _ => None,
    }
}

/// What `armv7-a` and the like ask for. `v7` and the like leave the profile to the CPU.
fn version(name: &str, is_m_profile: bool) -> Option<(Architecture, Features)> {
    use Architecture::*;
    let (none, dsp, divide) = (Features::empty(), Features::DSP, Features::DIVIDE);
    let (v8, matrix) = (Cpu::CORTEX_A53.features, Features::BF16 | Features::I8MM);
    Some(match name.strip_prefix("arm").unwrap_or(name) {
        "v4t" | "v5t" | "v5te" | "v6" | "v6k" | "v6m" if is_m_profile => (V6m, none),
        "v6t2" | "v7" | "thumb2" if is_m_profile => (V7m, none),
        "v4" | "v4t" => (V4t, none),
        "v5t" | "v5te" | "v5tej" => (V5te, dsp),
        "v6" | "v6j" | "v6k" | "v6kz" | "v6m" => (V6, dsp),
        "v6t2" | "thumb2" => (V6t2, dsp),
        "v8m" if !is_m_profile => (V6t2, dsp),
        "v7" => (V7r, dsp),
        "v7-r" => (V7r, dsp | divide),
        "v7-a" | "v7k" | "v7s" => (V7a, dsp | Features::NEON),
        "v7ve" => (V7a, dsp | divide | Features::DIVIDE_ARM | Features::NEON),
        "v8" => (V8r, dsp | divide | Features::DIVIDE_ARM),
        "v8-r" => (V8r, v8),
        "v6-m" | "v6s-m" => (V6m, none),
        "v8m" | "v8-m.base" => (V8mBase, divide),
        "v7-m" => (V7m, divide),
        "v7e-m" => (V7em, dsp | divide),
        "v8m.main" | "v8-m.main" => (V8mMain, divide),
        "v8.1m.main" | "v8.1-m.main" | "lob" | "pacbti" => (V81m, divide),
        other => match other.strip_suffix('a')?.trim_end_matches('-') {
            "v8" | "v8.1" | "v8.2" | "v8.3" | "v8.4" | "v8.5" | "v9" => (V8a, v8),
            later if later.starts_with("v8.") || later.starts_with("v9.") => (V8a, v8 | matrix),
            _ => return None,
        },
    })
}

impl Target {
    /// The target for a CPU, if one is named, with features such as `+dsp,-neon`.
    ///
    /// Where LLVM's rules are finer than these, the result has more than the compiler will use.
    pub fn refined(self, cpu: Option<&str>, features: &str) -> Result<Self, RefineError> {
        let mut target = match cpu.filter(|name| !["", "generic"].contains(name)) {
            Some(name) => {
                self.with_cpu(Cpu::named(name).ok_or(RefineError::UnknownCpu(name.to_owned()))?)
            }
            None => self,
        };
        for feature in features.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
            match feature.strip_prefix('-') {
                Some(name) => target.remove(name),
                None => target.add(feature.trim_start_matches('+'))?,
            }
        }
        if target.architecture.is_m_profile() && target.instruction_set == InstructionSet::Arm {
            return Err(RefineError::Conflict(target.cpu.name.to_owned()));
        }
        // Releases differ in which CPUs imply NEON, but not in which imply MVE.
        target.vector_passing = match VectorPassing::with(target.features) {
            VectorPassing::Containerized => target.vector_passing,
            other => other,
        };
        Ok(target)
    }

    fn add(&mut self, name: &str) -> Result<(), RefineError> {
        let conflict = || RefineError::Conflict(format!("+{name}"));
        if let Some(features) = extension(name).or_else(|| implied(name)) {
            self.features |= features;
        } else if let Some((version, features)) = version(name, self.architecture.is_m_profile()) {
            self.architecture = self.architecture.join(version).ok_or_else(conflict)?;
            self.features |= features;
        } else if name == "thumb-mode" {
            self.instruction_set = InstructionSet::Thumb;
        } else if name == "strict-align" {
            self.strict_alignment = true;
        } else if name == "execute-only" {
            self.is_execute_only = true;
        } else if name == "soft-float" {
            // It also moves float arguments to core registers.
            (self.float_abi == FloatAbi::Soft).then_some(()).ok_or_else(conflict)?;
            self.features = self.features.without(Features::VFP2).without(Features::MVE);
        } else if !NEUTRAL.split_ascii_whitespace().any(|neutral| neutral == name) {
            return Err(RefineError::UnknownFeature(format!("+{name}")));
        }
        Ok(())
    }

    fn remove(&mut self, name: &str) {
        if matches!(name, "vfp2" | "vfp3sp") {
            // LLVM keeps double precision and d16 to d31, which are features of their own.
            self.features = self.features.without(Features::NEON);
        } else if name == "dsp" && self.architecture == Architecture::V5te {
            // Here LLVM takes those instructions as part of the architecture.
        } else if name == "fpregs" {
            self.features = self.features.without(Features::VFP2).without(Features::MVE);
        } else if let Some(gone) = extension(name) {
            self.features = self.features.without(gone);
        } else if name == "thumb-mode" {
            self.instruction_set = InstructionSet::Arm;
        } else if name == "strict-align" {
            self.strict_alignment = false;
        } else if name == "execute-only" {
            self.is_execute_only = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_are_added_and_removed_as_llvm_does() {
        let refined = |target: Target, cpu, features| target.refined(cpu, features).unwrap();
        let clang_m4 = "+armv7e-m,+dsp,+hwdiv,+thumb-mode,+vfp2sp,+vfp4d16sp,-d32,-fp-armv8,\
                        -fp-armv8d16sp,-fp64,-mve,-mve.fp,-neon,-pacbti,-vfp2,-vfp3,-vfp4,-vfp4sp";
        assert_eq!(refined(Target::THUMBV7EM, Some("cortex-m4"), clang_m4), Target::THUMBV7EM);
        for gone in ["-neon", "-vfp2", "-vfp3", "-d32", "-fp64"] {
            let target = refined(Target::ARMV7A, None, gone);
            assert_eq!(target.vector_passing, VectorPassing::Unspecified, "{gone}");
            assert!(target.features.contains(Features::VFP3), "{gone}");
        }
        let v8 = refined(Target::ARMV7A, Some("generic"), "+armv8.2-a,+crc");
        assert_eq!((v8.architecture, v8.features), (Architecture::V8a, Target::ARMV8A.features));
        let a76 = refined(Target::ARMV8A, Some("cortex-a76"), "-fullfp16");
        assert_eq!(a76.features, Target::ARMV8A.features);
    }

    #[test]
    fn what_llvm_leaves_on_is_kept() {
        for (target, features, kept) in [
            (Target::ARMV7A, "+virtualization", Features::DIVIDE_ARM),
            (Target::ARMV8A, "-neon,+crypto", Features::NEON),
            (Target::ARMV8A, "-crypto", Features::NEON),
            (Target::ARMV7A, "-vfp2", Features::FP64),
            (Target::ARMV7A, "-vfp3sp", Features::D32),
            (Target::ARMV5TE, "-dsp", Features::DSP),
        ] {
            assert!(target.refined(None, features).unwrap().features.contains(kept), "{features}");
        }
    }

    #[test]
    fn what_cannot_be_judged_is_refused() {
        for (cpu, features) in [
            (Some("x86-64"), ""),
            (Some("cortex-m4"), ""),
            (None, "+sse2"),
            (None, "+neonfp"),
            (None, "+soft-float"),
            (None, "+armv7e-m"),
        ] {
            assert!(Target::ARMV7A.refined(cpu, features).is_err(), "{cpu:?} {features}");
        }
    }
}
