//! What each instruction needs beyond ARMv4T.
//!
//! An instruction needs all that its rows name. The first that a target lacks is the one reported.

use super::Requirement;
use super::pattern::Pattern;

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) needs: Requirement,
    pattern: Pattern,
    exceptions: &'static [Pattern],
}

impl Row {
    pub(super) fn matches(&self, bits: u32) -> bool {
        self.pattern.matches(bits) && !self.exceptions.iter().any(|other| other.matches(bits))
    }
}

macro_rules! rows {
    ($($needs:ident $pattern:literal $(except $exception:literal)*;)*) => {
        &[$(Row {
            needs: Requirement::$needs,
            pattern: Pattern::new($pattern),
            exceptions: &[$(Pattern::new($exception)),*],
        }),*]
    };
}

pub(super) const ARM: &[Row] = rows! {
    AcquireRelease "cccc 0001 1xxx xxxx xxxx xxx0 1001";      // lda, stl, ldaex, stlex
    Armv8          "cccc 0001 0xx0 xxxx xxxx xxxx 0100";      // crc32
    Armv8          "cccc 0001 0000 xxxx xxxx xxxx 0111";      // hlt
    DivideArm      "cccc 0111 00x1 xxxx xxxx xxxx 0001";      // sdiv, udiv
    Armv7          "1111 0101 0111 xxxx xxxx xxxx 01xx";      // dsb, dmb, isb
    Armv7          "1111 01x0 x101";                          // pli
    Armv7          "1111 01x1 x001";                          // pldw
    Armv6t2        "cccc 0011 0x00";                          // movw, movt
    Armv6t2        "cccc 0000 0110 xxxx xxxx xxxx 1001";      // mls
    Armv6t2        "cccc 0111 110x xxxx xxxx xxxx x001";      // bfc, bfi
    Armv6t2        "cccc 0111 1x1x xxxx xxxx xxxx x101";      // sbfx, ubfx
    Armv6t2        "cccc 0110 1111 xxxx xxxx xxxx 0011";      // rbit
    Armv6t2        "cccc 0000 xx1x xxxx xxxx xxxx 1011";      // ldrht, strht
    Armv6t2        "cccc 0000 xx11 xxxx xxxx xxxx 11x1";      // ldrsbt, ldrsht
    Armv6          "cccc 011x xxxx xxxx xxxx xxxx xxx1"       // the media instructions
            except "cccc 0111 00x1"                           // sdiv, udiv
            except "cccc 0111 1111 xxxx xxxx xxxx 1111";      // udf
    Armv6          "cccc 0000 0100 xxxx xxxx xxxx 1001";      // umaal
    Armv6          "cccc 0001 1xxx xxxx xxxx xxxx 1001";      // ldrex, strex
    Armv6          "1111 0101 0111 xxxx xxxx xxxx 0001";      // clrex
    Armv6          "cccc 0011 0010 0000";                     // the hints
    Armv6          "1111 0001 0000";                          // cps, setend
    Armv6          "1111 100x";                               // srs, rfe
    Armv5te        "cccc 0001 0xx0 xxxx xxxx xxxx 0101";      // qadd, qsub, qdadd, qdsub
    Armv5te        "cccc 0001 0xx0 xxxx xxxx xxxx 1xx0";      // the halfword multiplies
    Armv5te        "cccc 000x xxx0 xxxx xxxx xxxx 11x1";      // ldrd, strd
    Armv5te        "1111 01x1 x101";                          // pld
    Armv5          "cccc 0001 0110 xxxx xxxx xxxx 0001";      // clz
    Armv5          "cccc 0001 0010 xxxx xxxx xxxx 001x";      // bxj, blx to a register
    Armv5          "1111 101x";                               // blx to a label
};

pub(super) const THUMB16: &[Row] = rows! {
    Armv8m           "0100 0111 xxxx x100";                   // bxns, blxns
    Armv8            "1011 1010 10xx";                        // hlt
    Thumb2OrBaseline "1011 x0x1";                             // cbz, cbnz
    Thumb2           "1011 1111"                              // it
              except "1011 1111 xxxx 0000";
    Thumb2OrArmv6m   "1011 1111 xxxx 0000";                   // the hints
    NotMProfile      "1011 0110 010x";                        // setend
    Armv6            "1011 0110";                             // setend, cps
    Armv6            "1011 x010";                             // the extensions and reversals
    Armv6            "0100 0110 00xx";                        // mov between low registers
    Armv5            "0100 0111 1xxx";                        // blx
};

pub(super) const THUMB32: &[Row] = rows! {
    // Other CPUs take the first three for an `orrs` that no compiler emits, such as one with sp.
    Mve              "1110 1010 0101 xxxx 0xxx xxx1 xxxx 1111"; // lsll and the like, by a constant
    Mve              "1110 1010 0101 cccc xxxx xxx1 xxxx 1101"; // the same, by a register
    Armv81m          "1110 1010 0101 xxxx 10xx";                // csel, csinc, csinv, csneg
    Armv81m          "1111 0xxx xxxx xxxx 11x0 xxxx xxxx xxx1"; // the loops, bf, vctp
    Armv81m          "1110 1000 1001 1111";                     // clrm
    Armv81m          "1111 1011 0110 xxxx 1111 xxxx 0000";      // pacg
    Armv81m          "1111 1011 0101 xxxx xxxx 1111 000x";      // autg, bxaut
    Armv8m           "1110 1000 0100 xxxx 1111";                // tt
    Armv8m           "1110 1001 0111 1111 1110 1001 0111 1111"; // sg
    AcquireRelease   "1110 1000 110x xxxx xxxx xxxx 1xxx";      // lda, stl, ldaex, stlex
    Armv8            "1111 1010 110x xxxx 1111 xxxx 10xx";      // crc32
    Divide           "1111 1011 10x1 xxxx xxxx xxxx 1111";      // sdiv, udiv
    Armv7            "1111 0011 1011 xxxx 10x0 xxxx 01xx";      // dsb, dmb, isb

    NotMProfile      "1110 1000 110x xxxx xxxx xxxx x111";      // ldrexd, strexd, ldaexd, stlexd
    NotMProfile      "1111 0xxx xxxx xxxx 11x0 xxxx xxxx xxx0"; // blx
    NotMProfile      "1111 0011 110x xxxx 10x0";                // bxj, subs pc, lr
    NotMProfile      "1110 1000 00xx";                          // srsdb, rfedb
    NotMProfile      "1110 1001 10xx";                          // srsia, rfeia
    Armv5            "1111 0xxx xxxx xxxx 11x0";                // blx

    Dsp              "1110 1010 110x";                          // pkhbt, pkhtb
    Dsp              "1111 0011 x010 xxxx 0000 xxxx 00xx";      // ssat16, usat16
    Dsp              "1111 1010 0xxx cccc 1111 xxxx 1xxx";      // extend and add
    Dsp              "1111 1010 001x xxxx 1111 xxxx 1xxx";      // sxtb16, uxtb16
    Dsp              "1111 1010 1xxx xxxx 1111 xxxx 0xxx";      // packed add and subtract
    Dsp              "1111 1010 10x0 xxxx 1111 xxxx 10xx";      // qadd, qsub, qdadd, qdsub, sel
    Dsp              "1111 1011 0xxx"                           // the multiplies into 32 bits
              except "1111 1011 0000"                           // mul, mla, mls
              except "1111 1011 0110 xxxx 1111"                 // pacg
              except "1111 1011 0101 xxxx xxxx 1111";           // autg, bxaut
    Dsp              "1111 1011 110x xxxx xxxx xxxx 1xxx";      // smlalbb, smlald, smlsld
    Dsp              "1111 1011 1110 xxxx xxxx xxxx 0110";      // umaal

    Thumb2OrArmv6m   "1111 0011 100x xxxx 10x0";                // msr
    Thumb2OrArmv6m   "1111 0011 111x xxxx 10x0";                // mrs
    Thumb2OrBaseline "1111 0xxx xxxx xxxx 10x1";                // b.w
    Thumb2OrBaseline "1111 0x10 x100 xxxx 0xxx";                // movw, movt
    Thumb2OrBaseline "1111 1011 10x1 xxxx xxxx xxxx 1111";      // sdiv, udiv
    Thumb2OrBaseline "1110 1000 010x";                          // ldrex, strex
    Thumb2OrBaseline "1110 1000 110x xxxx xxxx xxxx 010x";      // the same, of bytes and halfwords
    Thumb2OrBaseline "1111 0011 1011 xxxx 10x0 xxxx 0010";      // clrex
    Thumb2           "xxxx"
              except "1111 0xxx xxxx xxxx 11xx"                 // bl, blx
              except "1111 0111 1111 xxxx 1010"                 // udf
              except "1111 0011 100x xxxx 10x0"                 // msr
              except "1111 0011 111x xxxx 10x0"                 // mrs
              except "1111 0011 1011 xxxx 10x0"                 // the barriers, clrex
              except "1111 0xxx xxxx xxxx 10x1"                 // b.w
              except "1111 0x10 x100 xxxx 0xxx"                 // movw, movt
              except "1111 1011 10x1 xxxx xxxx xxxx 1111"       // sdiv, udiv
              except "1110 1000 010x"                           // ldrex, strex, tt
              except "1110 1000 110x xxxx xxxx xxxx 010x"       // the narrow ldrex and strex
              except "1110 1000 110x xxxx xxxx xxxx 1xxx"       // lda, stl, ldaex, stlex
              except "1110 1001 0111 1111 1110 1001 0111 1111"; // sg
};

/// VFP is coprocessors 10 and 11, for singles and doubles. Later extensions took 8, 9, 12 and 13.
pub(super) const COPROCESSOR: &[Row] = rows! {
    MveOrSystemCoprocessor "xxxx 11xx xxxx xxxx xxxx 111x";

    Neon      "1111 001x";                                 // data processing
    Neon      "1111 0100";                                 // vld1 to vld4, vst1 to vst4
    Neon      "cccc 1110 x1xx xxxx xxxx 1011 xxx1";        // vmov of an 8-bit lane
    Neon      "cccc 1110 xxxx xxxx xxxx 1011 xx11";        // vmov of a 16-bit lane
    Neon      "cccc 1110 1xx0 xxxx xxxx 1011 xxx1";        // vdup
    Neon      "1111 11xx xxxx xxxx xxxx 1000";             // vcadd, vcmla, vfmal
    Neon      "1111 11xx xxxx xxxx xxxx 110x";             // dot products, matrix multiplies
    Fpu       "xxxx 11xx xxxx xxxx xxxx 101x"
       except "1110 1100 001x xxxx 0000 1010";             // vlldm, vlstm
    Armv8m    "1110 1100 001x xxxx 0000 1010";

    Fp64      "xxxx 1110 xxxx xxxx xxxx 1011 xxx0";        // data processing
    Fp64      "cccc 1110 1x11 0111 xxxx 1010 11x0";        // vcvt.f64.f32
    Vfp3      "cccc 1110 1x11 xxxx xxxx 101x x0x0";        // vmov of a constant
    Vfp3      "cccc 1110 1x11 1x1x xxxx 101x x1x0";        // vcvt with fixed point
    Vfp3      "cccc 1110 1x11 001x xxxx 1010 x1x0";        // vcvtb and vcvtt with a single
    Vfp4      "cccc 1110 1x01 xxxx xxxx 101x xxx0";        // vfnma, vfnms
    Vfp4      "cccc 1110 1x10 xxxx xxxx 101x xxx0";        // vfma, vfms
    Vfp4      "1111 0010 0xxx xxxx xxxx 1100 xxx1";        // the same in NEON
    FpArmv8   "1111 1110 xxxx xxxx xxxx 101x xxx0";        // vsel, vmaxnm, vrinta, vcvta
    FpArmv8   "cccc 1110 1x11 0110 xxxx 101x x1x0";        // vrintr, vrintz
    FpArmv8   "cccc 1110 1x11 0111 xxxx 101x 01x0";        // vrintx
    FpArmv8   "cccc 1110 1x11 001x xxxx 1011 x1x0";        // vcvtb and vcvtt with a double
    Armv8     "cccc 1110 1x11 1001 xxxx 1011 11x0";        // vjcvt

    // Bits 22, 7 and 5 are the top bits of the numbers of doubles, but the bottom bits of singles'.
    D32       "cccc 110x x1xx xxxx xxxx 1011"              // loads and stores
       except "cccc 1100 010x";
    D32       "cccc 1100 010x xxxx xxxx 1011 xx1x";        // vmov with two core registers
    D32       "cccc 1110 xxxx xxxx xxxx 1011 1xx1";        // vmov of a lane
    D32       "cccc 1110 1111 0111 xxxx 1010 11x0";        // the result of vcvt.f64.f32
    D32       "xxxx 1110 x1xx xxxx xxxx 1011 xxx0"         // any other result
       except "cccc 1110 1x11 0011 xxxx 1011 x1x0"         // vcvtb.f16.f64
       except "cccc 1110 1x11 0111 xxxx 1011 11x0"         // vcvt.f32.f64
       except "cccc 1110 1x11 1001 xxxx 1011 11x0"         // vjcvt
       except "cccc 1110 1x11 110x xxxx 1011 x1x0"         // vcvt.s32.f64
       except "1111 1110 1x11 11xx xxxx 1011 x1x0";        // vcvta.s32.f64
    D32       "xxxx 1110 xxxx xxxx xxxx 1011 1xx0"         // the first of two operands
       except "xxxx 1110 1x11";
    D32       "xxxx 1110 xxxx xxxx xxxx 1011 xx10"         // the last operand
       except "cccc 1110 1x11 0010"                        // vcvtb.f64.f16
       except "cccc 1110 1x11 1000"                        // vcvt.f64.s32
       except "cccc 1110 1x11 1x1x";                       // vcvt with fixed point

    NeonArmv8 "1111 0011 0xxx xxxx xxxx 1111 xxx1";        // vmaxnm, vminnm
    NeonArmv8 "1111 0011 1x11 xx11 xxxx 00xx xxx0";        // vcvta, vcvtn, vcvtp, vcvtm
    NeonArmv8 "1111 0011 1x11 xx10 xxxx 01xx xxx0"         // vrint
       except "1111 0011 1x11 xx10 xxxx 011x 0xx0";        // vcvt with halves
    Armv8     "1111 0011 1x11 xx00 xxxx 0011 xxx0";        // aes
    Armv8     "1111 0011 1x11 xx01 xxxx 0010 11x0";        // sha1h
    Armv8     "1111 0011 1x11 xx10 xxxx 0011 1xx0";        // sha1su1, sha256su0
    Armv8     "1111 001x 0xxx xxxx xxxx 1100 xxx0";        // the other sha1 and sha256
    Armv8     "1111 0010 1x10 xxxx xxxx 1110 x0x0";        // vmull.p64
    Armv8     "1111 0011 0xxx xxxx xxxx 1011 xxx1";        // vqrdmlah
    Armv8     "1111 0011 0xxx xxxx xxxx 1100 xxx1";        // vqrdmlsh
    Armv8     "1111 001x 1xcc xxxx xxxx 111x x1x0";        // both, by a lane
    Armv8     "1111 11xx xxxx xxxx xxxx 1000";             // vcadd, vcmla, vfmal
    Armv8     "1111 11xx xxxx xxxx xxxx 110x";             // dot products, matrix multiplies

    FullFp16  "xxxx 11xx xxxx xxxx xxxx 1001"              // scalars
       except "cccc 1110 1x11 0011 xxxx 1001 x1x0";        // vcvtb.bf16.f32
    FullFp16  "1111 1110 1x11 0000 xxxx 1010 x1x0";        // vins, vmovx
    FullFp16  "1111 0010 0xx1 xxxx xxxx 1100 xxx1";        // vfma, vfms
    FullFp16  "1111 001x 0xx1 xxxx xxxx 1101";             // vadd, vmul, vmla
    FullFp16  "1111 001x 0xx1 xxxx xxxx 111x";             // comparisons, vmax, vrecps
    FullFp16  "1111 001x 1x01 xxxx xxxx cc01 x1x0";        // vmla, vmls and vmul by a lane
    FullFp16  "1111 0011 1x11 0101 xxxx 01xx xxx0";        // comparisons with zero, vabs, vneg
    FullFp16  "1111 0011 1x11 0110 xxxx 01xx xxx0"         // vrint
       except "1111 0011 1x11 0110 xxxx 011x 0xx0";        // vcvt with singles
    FullFp16  "1111 0011 1x11 0111 xxxx 0xxx xxx0";        // vcvt with integers, vrecpe
    FullFp16  "1111 001x 1x1x xxxx xxxx 110x 0xx1";        // vcvt with fixed point
    FullFp16  "1111 110x xxx0 xxxx xxxx 1000 xxx0";        // vcadd, vcmla
    FullFp16  "1111 1110 0xxx xxxx xxxx 1000 xxx0";        // vcmla by a lane
    FullFp16  "1111 1100 xx10 xxxx xxxx 1000 xxx1";        // vfmal, vfmsl
    FullFp16  "1111 1110 0x0x xxxx xxxx 1000 xxx1";        // the same by a lane

    Bf16      "cccc 1110 1x11 0011 xxxx 1001 x1x0";        // vcvtb, vcvtt
    Bf16      "1111 0011 1x11 0110 xxxx 0110 01x0";        // vcvt
    Bf16      "1111 11x0 0x00 xxxx xxxx 110x xxx0";        // vdot, vmmla
    Bf16      "1111 11x0 0x11 xxxx xxxx 1000 xxx1";        // vfmab, vfmat
    I8mm      "1111 1100 xx10 xxxx xxxx 1100";             // vsmmla, vummla, vusmmla
    I8mm      "1111 1100 1x10 xxxx xxxx 1101";             // vusdot
    I8mm      "1111 1110 1x00 xxxx xxxx 1101";             // vusdot and vsudot by a lane

    Armv5te   "xxxx 1100 010x"                             // mcrr, mrrc
       except "cccc 1100 010x xxxx xxxx 101x";             // vmov with two core registers
    Armv5     "1111 11xx"                                  // cdp2, ldc2, mcr2
       except "1111 11xx xxxx xxxx xxxx 10xx";
};
