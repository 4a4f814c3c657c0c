//! The signatures of the intrinsics. A row has names, the types that they are called for, operands,
//! results, and the types that the names end in. A test has LLVM check each.

use foldcheck_ir::{Scalar, Type};

use super::Direction::{Left, Right};
use super::Operand::{self, Any, Count, Counts, Mode};
use super::Row;
use super::Shape::{Ints, Lane, Long, Mask, Pairs, Same, Wide, Word};

macro_rules! rows {
    ($($names:literal $types:ident: $operands:tt -> $results:tt, $overloads:expr;)*) => {
        &[$(Row {
            names: $names,
            types: $types,
            operands: &$operands,
            results: &$results,
            overloads: &$overloads,
        }),*]
    };
}

const fn vector(bits: u8, lane: Scalar) -> Type {
    Type::Vector(bits / lane.width().bits() as u8, lane)
}

const D8: Type = vector(64, Scalar::I8);
const D16: Type = vector(64, Scalar::I16);
const D32: Type = vector(64, Scalar::I32);
const Q8: Type = vector(128, Scalar::I8);
const Q16: Type = vector(128, Scalar::I16);
const Q32: Type = vector(128, Scalar::I32);

const WORD: &[Type] = &[Type::I32];
const DOUBLES: &[Type] = &[D8, D16, D32];
const DOUBLE_8: &[Type] = &[D8];
const DOUBLES_16_32: &[Type] = &[D16, D32];
const QUADS: &[Type] = &[Q8, Q16, Q32];
const QUADS_8_16: &[Type] = &[Q8, Q16];
const QUADS_16_32: &[Type] = &[Q16, Q32];
const QUAD_8: &[Type] = &[Q8];
const QUAD_16: &[Type] = &[Q16];
const QUAD_32: &[Type] = &[Q32];
const QUAD_FLOAT: &[Type] = &[vector(128, Scalar::Float)];
const BOTH: &[Type] = &[D8, D16, D32, Q8, Q16, Q32];
const BOTH_8: &[Type] = &[D8, Q8];
const BOTH_16_32: &[Type] = &[D16, D32, Q16, Q32];
const BOTH_32: &[Type] = &[D32, Q32];
const BOTH_TO_64: &[Type] = &[D8, D32, vector(64, Scalar::I64), Q16, Q32, vector(128, Scalar::I64)];
const BOTH_FLOAT: &[Type] = &[vector(64, Scalar::Float), vector(128, Scalar::Float)];

const X: Operand = Any(Same);
const R: Operand = Any(Word);
const P: Operand = Any(Mask);
const FLAG: Operand = Mode(&[0, 1]);
const NO: Operand = Mode(&[0]);
const YES: Operand = Mode(&[1]);
const SHIFT: Operand = Mode(&[1, 7, 31, 32]);

pub(crate) const DSP: &[Row] = rows! {
    "qadd qsub smulbb smulbt smultb smultt smulwb smulwt" WORD: [X, X] -> [Same], [];
    "smlabb smlabt smlatb smlatt smlawb smlawt" WORD: [X, X, X] -> [Same], [];
};

pub(crate) const SIMD32: &[Row] = rows! {
    "qadd16 qadd8 qasx qsax qsub16 qsub8 sadd16 sadd8 sasx shadd16 shadd8 shasx shsax \
        shsub16 shsub8 ssax ssub16 ssub8 uadd16 uadd8 uasx uhadd16 uhadd8 uhasx uhsax \
        uhsub16 uhsub8 uqadd16 uqadd8 uqasx uqsax uqsub16 uqsub8 usad8 usax usub16 usub8 \
        smuad smuadx smusd smusdx sxtab16 uxtab16"
        WORD: [X, X] -> [Same], [];
    "sxtb16 uxtb16" WORD: [X] -> [Same], [];
    "usada8 smlad smladx smlsd smlsdx" WORD: [X, X, X] -> [Same], [];
    "smlald smlaldx smlsld smlsldx" WORD: [X, X, Any(Long)] -> [Long], [];
    "ssat usat" WORD: [X, Mode(&[1, 8, 16, 31])] -> [Same], [];
    "ssat16 usat16" WORD: [X, Mode(&[1, 8, 15])] -> [Same], [];
};

pub(crate) const NEON: &[Row] = rows! {
    "neon.vhadds neon.vhaddu neon.vrhadds neon.vrhaddu neon.vhsubs neon.vhsubu neon.vabds \
        neon.vabdu neon.vmins neon.vminu neon.vmaxs neon.vmaxu"
        BOTH: [X, X] -> [Same], [Same];
    "neon.vshifts neon.vshiftu neon.vrshifts neon.vrshiftu neon.vqshifts neon.vqshiftu \
        neon.vqrshifts neon.vqrshiftu"
        BOTH_TO_64: [X, X] -> [Same], [Same];
    "neon.vrshifts neon.vrshiftu" BOTH_TO_64: [X, Counts(Same, Right)] -> [Same], [Same];
    "neon.vqshiftsu" BOTH_TO_64: [X, Counts(Same, Left)] -> [Same], [Same];
    "neon.vshiftins" BOTH_TO_64: [X, X, Counts(Same, Left)] -> [Same], [Same];
    "neon.vshiftins" BOTH_TO_64: [X, X, Counts(Same, Right)] -> [Same], [Same];
    "neon.vqdmulh neon.vqrdmulh" BOTH_16_32: [X, X] -> [Same], [Same];
    "neon.vmulp" BOTH_8: [X, X] -> [Same], [Same];
    "neon.vbsl" BOTH_8: [X, X, X] -> [Same], [Same];
    "neon.vpadd neon.vpmins neon.vpminu neon.vpmaxs neon.vpmaxu"
        DOUBLES: [X, X] -> [Same], [Same];
    "neon.vabs neon.vqabs neon.vqneg neon.vcls" BOTH: [X] -> [Same], [Same];
    "neon.vrecpe neon.vrsqrte" BOTH_32: [X] -> [Same], [Same];
    "neon.vmulls neon.vmullu" DOUBLES: [X, X] -> [Wide], [Wide];
    "neon.vmullp" DOUBLE_8: [X, X] -> [Wide], [Wide];
    "neon.vqdmull" DOUBLES_16_32: [X, X] -> [Wide], [Wide];
    "neon.vraddhn neon.vrsubhn" DOUBLES: [Any(Wide), Any(Wide)] -> [Same], [Same];
    "neon.vqmovns neon.vqmovnu neon.vqmovnsu" DOUBLES: [Any(Wide)] -> [Same], [Same];
    "neon.vrshiftn neon.vqshiftns neon.vqshiftnu neon.vqshiftnsu neon.vqrshiftns \
        neon.vqrshiftnu neon.vqrshiftnsu"
        DOUBLES: [Any(Wide), Counts(Wide, Right)] -> [Same], [Same];
    "neon.vpaddls neon.vpaddlu" BOTH: [X] -> [Pairs], [Pairs, Same];
    "neon.vpadals neon.vpadalu" BOTH: [Any(Pairs), X] -> [Pairs], [Pairs, Same];
    "neon.vtbl1" DOUBLE_8: [X, X] -> [Same], [];
    "neon.vtbl2 neon.vtbx1" DOUBLE_8: [X, X, X] -> [Same], [];
    "neon.vtbl4 neon.vtbx3" DOUBLE_8: [X, X, X, X, X] -> [Same], [];
    "neon.vrecps neon.vrsqrts" BOTH_FLOAT: [X, X] -> [Same], [Same];
    "neon.vacge neon.vacgt" BOTH_FLOAT: [X, X] -> [Ints], [Ints, Same];
    "neon.vcvtfp2fxs neon.vcvtfp2fxu" BOTH_FLOAT: [X, Count(1)] -> [Ints], [Ints, Same];
    "neon.vcvtfxs2fp neon.vcvtfxu2fp" BOTH_FLOAT: [Any(Ints), Count(1)] -> [Same], [Same, Ints];
};

pub(crate) const CRYPTO: &[Row] = rows! {
    "crc32b crc32h crc32w crc32cb crc32ch crc32cw" WORD: [X, X] -> [Same], [];
    "neon.aese neon.aesd" QUAD_8: [X, X] -> [Same], [];
    "neon.aesmc neon.aesimc" QUAD_8: [X] -> [Same], [];
    "neon.sha1h" WORD: [X] -> [Same], [];
    "neon.sha1c neon.sha1m neon.sha1p" QUAD_32: [X, R, X] -> [Same], [];
    "neon.sha1su1 neon.sha256su0" QUAD_32: [X, X] -> [Same], [];
    "neon.sha1su0 neon.sha256h neon.sha256h2 neon.sha256su1" QUAD_32: [X, X, X] -> [Same], [];
};

pub(crate) const MVE: &[Row] = rows! {
    "mve.vabd mve.vhadd mve.vrhadd mve.vhsub mve.vmulh mve.vrmulh"
        QUADS: [X, X, FLAG] -> [Same], [Same];
    "mve.vqdmulh mve.vqrdmulh" QUADS: [X, X] -> [Same], [Same];
    "mve.vmull" QUADS: [X, X, FLAG, FLAG] -> [Pairs], [Pairs, Same];
    "mve.vmull.poly" QUADS_8_16: [X, X, FLAG] -> [Pairs], [Pairs, Same];
    "mve.vqdmull" QUADS_16_32: [X, X, FLAG] -> [Pairs], [Pairs, Same];
    "mve.minv mve.maxv" QUADS: [R, X, FLAG] -> [Word], [Same];
    "mve.minav mve.maxav" QUADS: [R, X] -> [Word], [Same];
    "mve.addv" QUADS: [X, FLAG] -> [Word], [Same];
    "mve.addlv" QUAD_32: [X, FLAG] -> [Long], [Same];
    "mve.vabav" QUADS: [FLAG, R, X, X] -> [Word], [Same];
    "mve.vmldava" QUADS: [NO, FLAG, FLAG, R, X, X] -> [Word], [Same];
    "mve.vmldava" QUADS: [YES, NO, NO, R, X, X] -> [Word], [Same];
    "mve.vmldava" QUADS: [NO, FLAG, FLAG, NO, X, X] -> [Word], [Same];
    "mve.vmlldava" QUADS_16_32: [NO, FLAG, FLAG, NO, NO, X, X] -> [Word, Word], [Same];
    "mve.vmlldava" QUADS_16_32: [NO, FLAG, FLAG, R, R, X, X] -> [Word, Word], [Same];
    "mve.vrmlldavha" QUAD_32: [NO, FLAG, FLAG, NO, NO, X, X] -> [Word, Word], [Same];
    "mve.vrmlldavha" QUAD_32: [NO, FLAG, FLAG, R, R, X, X] -> [Word, Word], [Same];
    "mve.vqdmlad" QUADS: [X, X, X, FLAG, FLAG, FLAG] -> [Same], [Same];
    "mve.vqdmlah mve.vqrdmlah mve.vqdmlash mve.vqrdmlash" QUADS: [X, X, R] -> [Same], [Same];
    "mve.vcaddq" QUADS: [FLAG, FLAG, X, X] -> [Same], [Same];
    "mve.vshl.vector" QUADS: [X, X, FLAG, FLAG, FLAG] -> [Same], [Same, Same];
    "mve.vshl.scalar" QUADS: [X, R, FLAG, FLAG, FLAG] -> [Same], [Same];
    "mve.vqshl.imm" QUADS: [X, Count(0), FLAG] -> [Same], [Same];
    "mve.vqshlu.imm" QUADS: [X, Count(0)] -> [Same], [Same];
    "mve.vrshr.imm" QUADS: [X, Count(1), FLAG] -> [Same], [Same];
    "mve.vshll.imm" QUADS_8_16: [X, Count(1), FLAG, FLAG] -> [Pairs], [Pairs, Same];
    "mve.vsli" QUADS: [X, X, Count(0)] -> [Same], [Same];
    "mve.vsri" QUADS: [X, X, Count(1)] -> [Same], [Same];
    "mve.vshrn"
        QUADS_8_16: [X, Any(Pairs), Count(1), FLAG, FLAG, NO, NO, FLAG] -> [Same], [Same, Pairs];
    "mve.vshrn"
        QUADS_8_16: [X, Any(Pairs), Count(1), YES, FLAG, YES, FLAG, FLAG] -> [Same], [Same, Pairs];
    "mve.vqmovn" QUADS_8_16: [X, Any(Pairs), YES, FLAG, FLAG] -> [Same], [Same, Pairs];
    "mve.vqmovn" QUADS_8_16: [X, Any(Pairs), NO, NO, FLAG] -> [Same], [Same, Pairs];
    "mve.vbrsr" QUADS: [X, R] -> [Same], [Same];
    "mve.vshlc" QUADS: [X, R, SHIFT] -> [Word, Same], [Same];
    "mve.vidup mve.vddup" QUADS: [R, Mode(&[1, 8])] -> [Same, Word], [Same];
    "mve.viwdup mve.vdwdup" QUADS: [Mode(&[0, 8]), Mode(&[16, 64]), Mode(&[1, 8])] -> [Same, Word], [Same];
    "mve.vadc mve.vsbc" QUAD_32: [X, X, R] -> [Same, Word], [Same];
    "mve.vadc mve.vsbc" QUAD_32: [X, X, Mode(&[0, 1 << 29])] -> [Same, Word], [Same];
    "mve.vctp8" QUAD_8: [R] -> [Mask], [];
    "mve.vctp16" QUAD_16: [R] -> [Mask], [];
    "mve.vctp32" QUAD_32: [R] -> [Mask], [];
    "mve.add.predicated mve.sub.predicated mve.mul.predicated mve.and.predicated \
        mve.bic.predicated mve.eor.predicated mve.orn.predicated mve.orr.predicated"
        QUADS: [X, X, P, X] -> [Same], [Same, Mask];
    "mve.min.predicated mve.max.predicated mve.abd.predicated mve.qadd.predicated \
        mve.qsub.predicated"
        QUADS: [X, X, FLAG, P, X] -> [Same], [Same, Mask];
    "mve.abs.predicated mve.neg.predicated mve.qabs.predicated mve.qneg.predicated \
        mve.cls.predicated mve.clz.predicated mve.mvn.predicated"
        QUADS: [X, P, X] -> [Same], [Same, Mask];
    "mve.vmaxa.predicated mve.vmina.predicated" QUADS: [X, X, P] -> [Same], [Same, Mask];
    "mve.sqshl mve.uqshl mve.srshr mve.urshr" WORD: [R, SHIFT] -> [Word], [];
    "mve.sqrshr mve.uqrshl" WORD: [R, R] -> [Word], [];
    "mve.lsll mve.asrl" WORD: [R, R, R] -> [Word, Word], [];
    "mve.lsll mve.asrl mve.sqshll mve.uqshll mve.srshrl mve.urshrl"
        WORD: [R, R, SHIFT] -> [Word, Word], [];
    "mve.sqrshrl mve.uqrshll" WORD: [R, R, R, Mode(&[48, 64])] -> [Word, Word], [];
};

pub(crate) const MVE_FLOATS: &[Row] = rows! {
    "mve.vcvta mve.vcvtn mve.vcvtp mve.vcvtm" QUAD_FLOAT: [FLAG, X] -> [Ints], [Ints, Same];
    "mve.vcvt.fix" QUAD_FLOAT: [FLAG, X, Count(1)] -> [Ints], [Ints, Same];
    "mve.vcaddq" QUAD_FLOAT: [YES, FLAG, X, X] -> [Same], [Same];
    "mve.vcmulq" QUAD_FLOAT: [Mode(&[0, 1, 2, 3]), X, X] -> [Same], [Same];
    "mve.vcmlaq" QUAD_FLOAT: [Mode(&[0, 1, 2, 3]), X, X, X] -> [Same], [Same];
    "mve.add.predicated mve.sub.predicated mve.mul.predicated"
        QUAD_FLOAT: [X, X, P, X] -> [Same], [Same, Mask];
    "mve.minnmv mve.maxnmv mve.minnmav mve.maxnmav" QUAD_FLOAT: [Any(Lane), X] -> [Lane], [Lane, Same];
    "mve.vmaxnma.predicated mve.vminnma.predicated" QUAD_FLOAT: [X, X, P] -> [Same], [Same, Mask];
};
