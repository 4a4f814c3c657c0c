//! Floating-point helpers: soft float, and the exact functions of `<math.h>`.
//!
//! The host's IEEE 754 arithmetic gives the same numbers; only the bits of a NaN may differ.
//! Functions that libraries round differently, such as `sin`, are left out on purpose.

use std::cmp::Ordering;

use super::{Body, Done, HelperCall, Value};
use crate::Liberty;

pub(super) fn find(name: &str) -> Option<Body> {
    arithmetic(name)
        .or_else(|| comparison(name))
        .or_else(|| conversion(name))
        .or_else(|| math(name))
}

fn arithmetic(name: &str) -> Option<Body> {
    Some(match name {
        "__aeabi_fadd" | "__addsf3" => |c| c.binary(|a: f32, b: f32| a + b),
        "__aeabi_dadd" | "__adddf3" => |c| c.binary(|a: f64, b: f64| a + b),
        "__aeabi_fsub" | "__subsf3" => |c| c.binary(|a: f32, b: f32| a - b),
        "__aeabi_dsub" | "__subdf3" => |c| c.binary(|a: f64, b: f64| a - b),
        "__aeabi_frsub" => |c| c.binary(|a: f32, b: f32| b - a),
        "__aeabi_drsub" => |c| c.binary(|a: f64, b: f64| b - a),
        "__aeabi_fmul" | "__mulsf3" => |c| c.binary(|a: f32, b: f32| a * b),
        "__aeabi_dmul" | "__muldf3" => |c| c.binary(|a: f64, b: f64| a * b),
        "__aeabi_fdiv" | "__divsf3" => |c| c.binary(|a: f32, b: f32| a / b),
        "__aeabi_ddiv" | "__divdf3" => |c| c.binary(|a: f64, b: f64| a / b),
        "__aeabi_fneg" | "__negsf2" => |c| c.unary(|a: f32| -a),
        "__aeabi_dneg" | "__negdf2" => |c| c.unary(|a: f64| -a),
        _ => return None,
    })
}

fn comparison(name: &str) -> Option<Body> {
    Some(match name {
        "__aeabi_fcmpeq" => |c| test(c, f32::eq),
        "__aeabi_dcmpeq" => |c| test(c, f64::eq),
        "__aeabi_fcmplt" => |c| test(c, f32::lt),
        "__aeabi_dcmplt" => |c| test(c, f64::lt),
        "__aeabi_fcmple" => |c| test(c, f32::le),
        "__aeabi_dcmple" => |c| test(c, f64::le),
        "__aeabi_fcmpgt" => |c| test(c, f32::gt),
        "__aeabi_dcmpgt" => |c| test(c, f64::gt),
        "__aeabi_fcmpge" => |c| test(c, f32::ge),
        "__aeabi_dcmpge" => |c| test(c, f64::ge),
        "__aeabi_fcmpun" | "__unordsf2" => |c| test(c, |a: &f32, b| a.is_nan() || b.is_nan()),
        "__aeabi_dcmpun" | "__unorddf2" => |c| test(c, |a: &f64, b| a.is_nan() || b.is_nan()),
        "__eqsf2" | "__nesf2" | "__ltsf2" | "__lesf2" | "__cmpsf2" => {
            |c| order::<f32>(c, Ordering::Greater)
        }
        "__eqdf2" | "__nedf2" | "__ltdf2" | "__ledf2" | "__cmpdf2" => {
            |c| order::<f64>(c, Ordering::Greater)
        }
        "__gtsf2" | "__gesf2" => |c| order::<f32>(c, Ordering::Less),
        "__gtdf2" | "__gedf2" => |c| order::<f64>(c, Ordering::Less),
        _ => return None,
    })
}

fn conversion(name: &str) -> Option<Body> {
    Some(match name {
        "__aeabi_f2d" | "__extendsfdf2" => |c| c.unary(|a: f32| f64::from(a)),
        "__aeabi_d2f" | "__truncdfsf2" => |c| c.unary(|a: f64| a as f32),
        "__aeabi_f2iz" | "__fixsfsi" => to_integer::<f32, i32>,
        "__aeabi_f2uiz" | "__fixunssfsi" => to_integer::<f32, u32>,
        "__aeabi_f2lz" | "__fixsfdi" => to_integer::<f32, i64>,
        "__aeabi_f2ulz" | "__fixunssfdi" => to_integer::<f32, u64>,
        "__aeabi_d2iz" | "__fixdfsi" => to_integer::<f64, i32>,
        "__aeabi_d2uiz" | "__fixunsdfsi" => to_integer::<f64, u32>,
        "__aeabi_d2lz" | "__fixdfdi" => to_integer::<f64, i64>,
        "__aeabi_d2ulz" | "__fixunsdfdi" => to_integer::<f64, u64>,
        "__floattisf" => |c| c.unary(|a: i128| a as f32),
        "__floatuntisf" => |c| c.unary(|a: u128| a as f32),
        "__floattidf" => |c| c.unary(|a: i128| a as f64),
        "__floatuntidf" => |c| c.unary(|a: u128| a as f64),
        "__aeabi_i2f" | "__floatsisf" => |c| c.unary(|a: i32| a as f32),
        "__aeabi_ui2f" | "__floatunsisf" => |c| c.unary(|a: u32| a as f32),
        "__aeabi_l2f" | "__floatdisf" => |c| c.unary(|a: i64| a as f32),
        "__aeabi_ul2f" | "__floatundisf" => |c| c.unary(|a: u64| a as f32),
        "__aeabi_i2d" | "__floatsidf" => |c| c.unary(|a: i32| f64::from(a)),
        "__aeabi_ui2d" | "__floatunsidf" => |c| c.unary(|a: u32| f64::from(a)),
        "__aeabi_l2d" | "__floatdidf" => |c| c.unary(|a: i64| a as f64),
        "__aeabi_ul2d" | "__floatundidf" => |c| c.unary(|a: u64| a as f64),
        _ => return None,
    })
}

fn math(name: &str) -> Option<Body> {
    Some(match name {
        "fmodf" => |c| c.binary(|a: f32, b: f32| a % b),
        "fmod" => |c| c.binary(|a: f64, b: f64| a % b),
        "fminf" | "fminimum_numf" => |c| pick(c, f32::total_cmp, Ordering::Less),
        "fmin" | "fminimum_num" => |c| pick(c, f64::total_cmp, Ordering::Less),
        "fmaxf" | "fmaximum_numf" => |c| pick(c, f32::total_cmp, Ordering::Greater),
        "fmax" | "fmaximum_num" => |c| pick(c, f64::total_cmp, Ordering::Greater),
        "fabsf" => |c| c.unary(f32::abs),
        "fabs" => |c| c.unary(f64::abs),
        "copysignf" => |c| c.binary(f32::copysign),
        "copysign" => |c| c.binary(f64::copysign),
        "sqrtf" => |c| c.unary(f32::sqrt),
        "sqrt" => |c| c.unary(f64::sqrt),
        "floorf" => |c| c.unary(f32::floor),
        "floor" => |c| c.unary(f64::floor),
        "ceilf" => |c| c.unary(f32::ceil),
        "ceil" => |c| c.unary(f64::ceil),
        "truncf" => |c| c.unary(f32::trunc),
        "trunc" => |c| c.unary(f64::trunc),
        "roundf" => |c| c.unary(f32::round),
        "round" => |c| c.unary(f64::round),
        "rintf" | "nearbyintf" | "roundevenf" => |c| c.unary(f32::round_ties_even),
        "rint" | "nearbyint" | "roundeven" => |c| c.unary(f64::round_ties_even),
        "fminimumf" => |c| pick_or_nan(c, f32::total_cmp, Ordering::Less),
        "fminimum" => |c| pick_or_nan(c, f64::total_cmp, Ordering::Less),
        "fmaximumf" => |c| pick_or_nan(c, f32::total_cmp, Ordering::Greater),
        "fmaximum" => |c| pick_or_nan(c, f64::total_cmp, Ordering::Greater),
        "lroundf" => |c| rounded::<f32, i32>(c, f64::round),
        "lround" => |c| rounded::<f64, i32>(c, f64::round),
        "llroundf" => |c| rounded::<f32, i64>(c, f64::round),
        "llround" => |c| rounded::<f64, i64>(c, f64::round),
        "lrintf" => |c| rounded::<f32, i32>(c, f64::round_ties_even),
        "lrint" => |c| rounded::<f64, i32>(c, f64::round_ties_even),
        "llrintf" => |c| rounded::<f32, i64>(c, f64::round_ties_even),
        "llrint" => |c| rounded::<f64, i64>(c, f64::round_ties_even),
        "fmaf" => |c| fused(c, f32::mul_add),
        "fma" => |c| fused(c, f64::mul_add),
        _ => return None,
    })
}

/// A value out of range does not trap: a compiler may convert it and then discard the result.
fn to_integer<F: Value + Into<f64>, I: Value + TryFrom<i128>>(call: &mut HelperCall<'_>) -> Done {
    rounded::<F, I>(call, f64::trunc)
}

fn rounded<F: Value + Into<f64>, I: Value + TryFrom<i128>>(
    call: &mut HelperCall<'_>,
    round: fn(f64) -> f64,
) -> Done {
    let value = round(call.argument::<F>()?.into());
    let integer = I::try_from(value as i128).ok().filter(|_| !value.is_nan());
    call.allow_other_results(integer.is_none(), Liberty::OutOfRange);
    call.result(integer.unwrap_or(I::from_raw(0)))
}

/// The run-time ABI's comparisons return 0 or 1.
pub(super) fn test<T: Value>(call: &mut HelperCall<'_>, holds: fn(&T, &T) -> bool) -> Done {
    call.binary(|a: T, b: T| u32::from(holds(&a, &b)))
}

/// libgcc's return a negative number, 0 or a positive one, and differ only in what they make of a NaN.
pub(super) fn order<T: Value + PartialOrd>(call: &mut HelperCall<'_>, unordered: Ordering) -> Done {
    let (a, b): (T, T) = (call.argument()?, call.argument()?);
    call.ordering(a.partial_cmp(&b).unwrap_or(unordered))
}

/// The minimum or maximum. A number wins over any NaN, and -0 is less than +0.
fn pick<T: Value + PartialOrd>(
    call: &mut HelperCall<'_>,
    compare: fn(&T, &T) -> Ordering,
    wanted: Ordering,
) -> Done {
    let is_nan = |value: T| value.partial_cmp(&value).is_none();
    call.binary(|a, b| if is_nan(b) || (!is_nan(a) && compare(&a, &b) == wanted) { a } else { b })
}

/// The same, but a NaN wins.
fn pick_or_nan<T: Value + PartialOrd>(
    call: &mut HelperCall<'_>,
    compare: fn(&T, &T) -> Ordering,
    wanted: Ordering,
) -> Done {
    let is_nan = |value: T| value.partial_cmp(&value).is_none();
    call.binary(|a, b| if is_nan(a) || (!is_nan(b) && compare(&a, &b) == wanted) { a } else { b })
}

fn fused<T: Value>(call: &mut HelperCall<'_>, mul_add: fn(T, T, T) -> T) -> Done {
    let result = mul_add(call.argument()?, call.argument()?, call.argument()?);
    call.result(result)
}
