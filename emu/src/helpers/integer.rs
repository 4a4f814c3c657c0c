//! Integer helpers: division, 64-bit arithmetic and bit counting.
//!
//! Only division by zero traps. A compiler may compute a shift by too much, or the leading zeros
//! of 0, and then discard the result.

use super::{Body, Done, HelperCall, HelperFault, Value};
use crate::{Liberty, TrapKind};

pub(super) fn find(name: &str) -> Option<Body> {
    Some(match name {
        "__aeabi_idiv" | "__divsi3" => quotient::<i32>,
        "__aeabi_uidiv" | "__udivsi3" => quotient::<u32>,
        "__divdi3" => quotient::<i64>,
        "__udivdi3" => quotient::<u64>,
        "__modsi3" => remainder::<i32>,
        "__umodsi3" => remainder::<u32>,
        "__moddi3" => remainder::<i64>,
        "__umoddi3" => remainder::<u64>,
        "__aeabi_idivmod" => both_in_registers::<i32>,
        "__aeabi_uidivmod" => both_in_registers::<u32>,
        "__aeabi_ldivmod" => both_in_registers::<i64>,
        "__aeabi_uldivmod" => both_in_registers::<u64>,
        "__divmodsi4" => remainder_in_memory::<i32>,
        "__udivmodsi4" => remainder_in_memory::<u32>,
        "__divmoddi4" => remainder_in_memory::<i64>,
        "__udivmoddi4" => remainder_in_memory::<u64>,

        "__divti3" => |c| wide_division(c, i128::checked_div),
        "__modti3" => |c| wide_division(c, i128::checked_rem),
        "__udivti3" => |c| wide_division(c, u128::checked_div),
        "__umodti3" => |c| wide_division(c, u128::checked_rem),
        "__multi3" => |c| c.binary(u128::wrapping_mul),
        "__muloti4" => |c| multiply_with_overflow(c, i128::overflowing_mul),
        "__ashlti3" => |c| shift(c, u128::unbounded_shl),
        "__lshrti3" => |c| shift(c, u128::unbounded_shr),
        "__ashrti3" => |c| shift(c, i128::unbounded_shr),

        "__mulsi3" => |c| c.binary(u32::wrapping_mul),
        "__aeabi_lmul" | "__muldi3" => |c| c.binary(u64::wrapping_mul),
        "__mulosi4" => |c| multiply_with_overflow(c, i32::overflowing_mul),
        "__mulodi4" => |c| multiply_with_overflow(c, i64::overflowing_mul),
        "__negdi2" => |c| c.unary(u64::wrapping_neg),
        "__aeabi_llsl" | "__ashldi3" => |c| shift(c, u64::unbounded_shl),
        "__aeabi_llsr" | "__lshrdi3" => |c| shift(c, u64::unbounded_shr),
        "__aeabi_lasr" | "__ashrdi3" => |c| shift(c, i64::unbounded_shr),

        "__aeabi_lcmp" => compare::<i64>,
        "__aeabi_ulcmp" => compare::<u64>,
        "__cmpdi2" => |c| c.binary(|a: i64, b: i64| a.cmp(&b) as i32 + 1),
        "__ucmpdi2" => |c| c.binary(|a: u64, b: u64| a.cmp(&b) as i32 + 1),

        "__clzsi2" => |c| count_zeros(c, u32::leading_zeros),
        "__clzdi2" => |c| count_zeros(c, u64::leading_zeros),
        "__ctzsi2" => |c| count_zeros(c, u32::trailing_zeros),
        "__ctzdi2" => |c| count_zeros(c, u64::trailing_zeros),
        "__clrsbsi2" => |c| c.unary(|a: i32| (a ^ a >> 31).leading_zeros() - 1),
        "__clrsbdi2" => |c| c.unary(|a: i64| (a ^ a >> 63).leading_zeros() - 1),
        "__popcountsi2" => |c| c.unary(u32::count_ones),
        "__popcountdi2" => |c| c.unary(u64::count_ones),
        "__paritysi2" => |c| c.unary(|a: u32| a.count_ones() % 2),
        "__paritydi2" => |c| c.unary(|a: u64| a.count_ones() % 2),
        "__ffssi2" => |c| c.unary(|a: u32| (a.trailing_zeros() + 1) % 33),
        "__ffsdi2" => |c| c.unary(|a: u64| (a.trailing_zeros() + 1) % 65),
        "__bswapsi2" => |c| c.unary(u32::swap_bytes),
        "__bswapdi2" => |c| c.unary(u64::swap_bytes),
        _ => return None,
    })
}

trait Integer: Value + Into<i128> {}

impl<T: Value + Into<i128>> Integer for T {}

/// Divides the next two arguments, in 128 bits, where the minimum divided by -1 cannot overflow.
fn divide<T: Integer>(call: &mut HelperCall<'_>) -> Result<(T, T), HelperFault> {
    let (a, b): (i128, i128) = (call.argument::<T>()?.into(), call.argument::<T>()?.into());
    let quotient = a.checked_div(b).ok_or(HelperFault::Trap(TrapKind::DivisionByZero))?;
    let overflows = T::from_raw(quotient as u128).into() != quotient;
    call.allow_other_results(overflows, Liberty::DivisionOverflow);
    Ok((T::from_raw(quotient as u128), T::from_raw((a - quotient * b) as u128)))
}

fn quotient<T: Integer>(call: &mut HelperCall<'_>) -> Done {
    let (quotient, _) = divide::<T>(call)?;
    call.result(quotient)
}

fn remainder<T: Integer>(call: &mut HelperCall<'_>) -> Done {
    let (_, remainder) = divide::<T>(call)?;
    call.result(remainder)
}

fn both_in_registers<T: Integer>(call: &mut HelperCall<'_>) -> Done {
    let (quotient, remainder) = divide::<T>(call)?;
    call.result_pair(quotient, remainder)
}

fn remainder_in_memory<T: Integer>(call: &mut HelperCall<'_>) -> Done {
    let (quotient, remainder) = divide::<T>(call)?;
    match call.argument()? {
        0 => {}
        address => call.store(address, remainder)?,
    }
    call.result(quotient)
}

fn wide_division<T: Value>(call: &mut HelperCall<'_>, divide: fn(T, T) -> Option<T>) -> Done {
    let (a, b): (T, T) = (call.argument()?, call.argument()?);
    if b.into_raw() == 0 {
        return Err(HelperFault::Trap(TrapKind::DivisionByZero));
    }
    call.allow_other_results(divide(a, b).is_none(), Liberty::DivisionOverflow);
    call.result(divide(a, b).unwrap_or(a))
}

fn shift<T: Value>(call: &mut HelperCall<'_>, shift: fn(T, u32) -> T) -> Done {
    let (value, amount) = (call.argument()?, call.argument()?);
    call.allow_other_results(amount >= 32 * T::TYPE.words() as u32, Liberty::LongShift);
    call.result(shift(value, amount))
}

fn compare<T: Integer + Ord>(call: &mut HelperCall<'_>) -> Done {
    let (a, b): (T, T) = (call.argument()?, call.argument()?);
    call.ordering(a.cmp(&b))
}

fn count_zeros<T: Integer>(call: &mut HelperCall<'_>, count: fn(T) -> u32) -> Done {
    let value: T = call.argument()?;
    call.allow_other_results(value.into() == 0, Liberty::CountOfZero);
    call.result(count(value))
}

fn multiply_with_overflow<T: Value>(call: &mut HelperCall<'_>, f: fn(T, T) -> (T, bool)) -> Done {
    let (product, overflowed) = f(call.argument()?, call.argument()?);
    let address = call.argument()?;
    call.store(address, u32::from(overflowed))?;
    call.result(product)
}
