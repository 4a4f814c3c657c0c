//! The table of CPUs. A test holds each row against what LLVM's assembler takes for that CPU.

use crate::{Architecture, Features};

/// A processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cpu {
    /// Its name for `-mcpu`.
    pub name: &'static str,
    /// Its architecture.
    pub architecture: Architecture,
    /// What it has beside that, unless the user adds or removes something.
    pub features: Features,
}

/// A row has an architecture, features, and the names of the CPUs that have just those. One that
/// code refers to also has a constant, for its first CPU.
macro_rules! cpus {
    ($($architecture:ident [$($feature:ident)*] $name:literal $($other:literal)* $(as $constant:ident)?;)*) => {
        const ROWS: &[(Cpu, &[&str])] =
            &[$((cpus!(@cpu $name $architecture $($feature)*), &[$name $(, $other)*])),*];

        impl Cpu {
            $(cpus!(@constant $($constant)? [$name $architecture $($feature)*]);)*
        }
    };
    (@cpu $name:literal $architecture:ident $($feature:ident)*) => {
        Cpu {
            name: $name,
            architecture: Architecture::$architecture,
            features: Features::empty()$(.union(Features::$feature))*,
        }
    };
    (@constant [$($row:tt)*]) => {};
    (@constant $constant:ident [$name:literal $($row:tt)*]) => {
        #[doc = concat!("`", $name, "`.")]
        pub const $constant: Self = cpus!(@cpu $name $($row)*);
    };
}

cpus! {
    V4t     [] "arm7tdmi" "arm7tdmi-s" "arm710t" "arm720t" "arm8" "arm810" "arm9" "arm9tdmi" "arm920"
               "arm920t" "arm922t" "arm940t" "ep9312" "strongarm" "strongarm110" "strongarm1100"
               "strongarm1110";
    V5te    [] "arm10tdmi" "arm1020t";
    V5te    [DSP] "arm926ej-s" "arm9e" "arm946e-s" "arm966e-s" "arm968e-s" "arm10e" "arm1020e"
                  "arm1022e" "xscale" "iwmmxt" as ARM926;
    V6      [DSP] "arm1136j-s" "arm1176jz-s" "mpcorenovfp";
    V6      [DSP FP64] "arm1176jzf-s" "arm1136jf-s" "mpcore";
    V6t2    [DSP] "arm1156t2-s";
    V6t2    [DSP FP64] "arm1156t2f-s";
    V7r     [DSP DIVIDE] "cortex-r4";
    V7r     [DSP DIVIDE VFP3 FP64] "cortex-r4f";
    V7r     [DSP DIVIDE DIVIDE_ARM VFP3 FP64] "cortex-r5" "cortex-r7" "cortex-r8";
    V7a     [DSP NEON] "cortex-a9" "cortex-a8" as CORTEX_A9;
    V7a     [DSP VFP4 NEON] "cortex-a5";
    V7a     [DSP DIVIDE DIVIDE_ARM VFP4 NEON] "cortex-a15" "cortex-a7" "cortex-a12" "cortex-a17"
                                              "krait" "swift" as CORTEX_A15;
    V8r     [DSP DIVIDE DIVIDE_ARM FP_ARMV8 NEON] "cortex-r52" "cortex-r52plus";
    V8a     [DSP DIVIDE DIVIDE_ARM FP_ARMV8 NEON] "cortex-a53" "cortex-a32" "cortex-a35" "cortex-a55"
            "cortex-a57" "cortex-a72" "cortex-a73" "cortex-a75" "neoverse-n1" "cyclone" "kryo"
            "exynos-m3" as CORTEX_A53;
    V8a     [DSP DIVIDE DIVIDE_ARM FULLFP16 NEON] "cortex-a76" "cortex-a76ae" "cortex-a77" "cortex-a78"
            "cortex-a78ae" "cortex-a78c" "cortex-x1" "cortex-x1c" "exynos-m4" "exynos-m5";
    V8a     [DSP DIVIDE DIVIDE_ARM FULLFP16 BF16 I8MM] "cortex-a510" "cortex-a710" "neoverse-v1"
                                                       "neoverse-n2" as CORTEX_A510;
    V6m     [] "cortex-m0" "cortex-m0plus" "cortex-m1" "sc000" as CORTEX_M0;
    V8mBase [DIVIDE] "cortex-m23";
    V7m     [DIVIDE] "cortex-m3" "sc300" as CORTEX_M3;
    V7em    [DSP DIVIDE VFP4] "cortex-m4" as CORTEX_M4;
    V7em    [DSP DIVIDE FP_ARMV8 FP64] "cortex-m7" as CORTEX_M7;
    V8mMain [DSP DIVIDE FP_ARMV8] "cortex-m33" "cortex-m35p" "star-mc1" as CORTEX_M33;
    V81m    [DIVIDE FULLFP16 FP64 MVE] "cortex-m55" "cortex-m52" "cortex-m85" "star-mc3" as CORTEX_M55;
}

impl Cpu {
    /// Every CPU.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter()
            .flat_map(|&(first, names)| names.iter().map(move |&name| Self { name, ..first }))
    }

    /// The CPU of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|cpu| cpu.name == name)
    }

    /// Whether it has every instruction of this architecture with these features.
    pub fn runs(self, architecture: Architecture, features: Features) -> bool {
        self.architecture.includes(architecture) && self.features.contains(features)
    }

    /// Whether it has floating-point registers.
    pub fn has_fpu(self) -> bool {
        self.features.contains(Features::VFP2)
    }
}
