//! The helpers of the floats that the host lacks: `half`, `bfloat` and `fp128`.

use std::cmp::Ordering;

use foldcheck_arch::{Extension, FloatAbi, Location, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::float::{order, test};
use super::{Body, Done, HelperCall, Value};
use crate::Liberty;

macro_rules! floats {
    ($($float:ty = $ty:expr),*) => {$(
        impl Value for $float {
            const TYPE: Type = $ty;
            fn from_raw(bits: u128) -> Self {
                Self::from_bits(bits & u128::MAX >> (128 - Self::BITS))
            }
            fn into_raw(self) -> u128 {
                self.to_bits()
            }
        }
    )*};
}

floats!(
    Half = Type::Half,
    BFloat = Type::Half,
    Single = Type::Float,
    Double = Type::Double,
    Quad = Type::int(128, Extension::None)
);

/// The conversions between `half` and the two usual types came before the hard-float ABI.
pub(super) fn is_base_standard(name: &str) -> bool {
    name.starts_with("__gnu_") || matches!(name, "__extendhfsf2" | "__truncsfhf2" | "__truncdfhf2")
}

pub(super) fn find(name: &str) -> Option<Body> {
    Some(match name {
        "__aeabi_h2f" | "__gnu_h2f_ieee" | "__extendhfsf2" => convert::<Half, Single>,
        "__aeabi_f2h" | "__gnu_f2h_ieee" | "__truncsfhf2" => convert::<Single, Half>,
        "__aeabi_d2h" | "__gnu_d2h_ieee" | "__truncdfhf2" => convert::<Double, Half>,
        "__extendhftf2" => convert::<Half, Quad>,
        "__trunctfhf2" => narrow::<Quad, Half>,
        "__truncsfbf2" => narrow::<Single, BFloat>,
        "__truncdfbf2" => narrow::<Double, BFloat>,
        "__trunctfbf2" => narrow::<Quad, BFloat>,
        "__extendsftf2" => convert::<Single, Quad>,
        "__extenddftf2" => convert::<Double, Quad>,
        "__trunctfsf2" => convert::<Quad, Single>,
        "__trunctfdf2" => convert::<Quad, Double>,

        "__addtf3" => |c| c.binary(|a: Quad, b: Quad| (a + b).value),
        "__subtf3" => |c| c.binary(|a: Quad, b: Quad| (a - b).value),
        "__multf3" => |c| c.binary(|a: Quad, b: Quad| (a * b).value),
        "__divtf3" => |c| c.binary(|a: Quad, b: Quad| (a / b).value),
        "__eqtf2" | "__netf2" | "__lttf2" | "__letf2" | "__cmptf2" => {
            |c| order::<Quad>(c, Ordering::Greater)
        }
        "__gttf2" | "__getf2" => |c| order::<Quad>(c, Ordering::Less),
        "__unordtf2" => |c| test(c, |a: &Quad, b| a.is_nan() || b.is_nan()),

        "__fixtfsi" => to_integer::<Quad, i32, true>,
        "__fixtfdi" => to_integer::<Quad, i64, true>,
        "__fixtfti" => to_integer::<Quad, i128, true>,
        "__fixsfti" => to_integer::<Single, i128, true>,
        "__fixdfti" => to_integer::<Double, i128, true>,
        "__fixhfdi" => to_integer::<Half, i64, true>,
        "__fixhfti" => to_integer::<Half, i128, true>,
        "__fixunshfdi" => to_integer::<Half, u64, false>,
        "__fixunshfti" => to_integer::<Half, u128, false>,
        "__floatdihf" => |c| c.unary(|a: i64| Half::from_i128(a.into()).value),
        "__floattihf" => |c| c.unary(|a: i128| Half::from_i128(a).value),
        "__floatundihf" => |c| c.unary(|a: u64| Half::from_u128(a.into()).value),
        "__floatuntihf" => |c| c.unary(|a: u128| Half::from_u128(a).value),
        "__fixunstfsi" => to_integer::<Quad, u32, false>,
        "__fixunstfdi" => to_integer::<Quad, u64, false>,
        "__fixunstfti" => to_integer::<Quad, u128, false>,
        "__fixunssfti" => to_integer::<Single, u128, false>,
        "__fixunsdfti" => to_integer::<Double, u128, false>,
        "__floatsitf" => |c| c.unary(|a: i32| Quad::from_i128(a.into()).value),
        "__floatditf" => |c| c.unary(|a: i64| Quad::from_i128(a.into()).value),
        "__floattitf" => |c| c.unary(|a: i128| Quad::from_i128(a).value),
        "__floatunsitf" => |c| c.unary(|a: u32| Quad::from_u128(a.into()).value),
        "__floatunditf" => |c| c.unary(|a: u64| Quad::from_u128(a.into()).value),
        "__floatuntitf" => |c| c.unary(|a: u128| Quad::from_u128(a).value),
        _ => return None,
    })
}

fn convert<F: Value + FloatConvert<T>, T: Value + Float>(call: &mut HelperCall<'_>) -> Done {
    call.unary(|value: F| value.convert(&mut false).value)
}

/// No standard says where these give their 16 bits, and builds of compiler-rt differ. So the result
/// is in both r0 and s0.
fn narrow<F: Value + FloatConvert<T>, T: Value + Float>(call: &mut HelperCall<'_>) -> Done {
    let result: T = call.argument::<F>()?.convert(&mut false).value;
    call.outgoing.set(
        Location::of_result(T::TYPE, FloatAbi::Soft),
        result.into_raw(),
        &mut [],
        call.ram.order,
    );
    call.result(result)
}

fn to_integer<F: Value + Float, I: Value, const IS_SIGNED: bool>(
    call: &mut HelperCall<'_>,
) -> Done {
    let (value, width): (F, _) = (call.argument()?, 32 * I::TYPE.words());
    let integer = match IS_SIGNED {
        true => value.to_i128_r(width, Round::TowardZero, &mut false).map(i128::cast_unsigned),
        false => value.to_u128_r(width, Round::TowardZero, &mut false),
    };
    call.allow_other_results(integer.status.contains(Status::INVALID_OP), Liberty::OutOfRange);
    call.result(I::from_raw(integer.value))
}
