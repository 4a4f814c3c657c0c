//! libatomic's `__atomic_*` and libgcc's `__sync_*`, for one thread.
//!
//! There are over a hundred, so their names are taken apart: an operation, then a size in bytes.

use super::{Body, Done, HelperCall, HelperFault};
use crate::{Direction, Misuse};

/// What is stored, from the old value, the operand and the sign bit of their size.
type Operation = fn(u128, u128, u128) -> u128;

fn operation(name: &str) -> Option<Operation> {
    let operator = name.strip_prefix("__atomic_fetch_").or(name.strip_prefix("__sync_fetch_and_"));
    Some(match operator.unwrap_or(name) {
        "__atomic_exchange" | "__sync_lock_test_and_set" => |_, new, _| new,
        _ if operator.is_none() => return None,
        "add" => |a, b, _| a.wrapping_add(b),
        "sub" => |a, b, _| a.wrapping_sub(b),
        "and" => |a, b, _| a & b,
        "nand" => |a, b, _| !(a & b),
        "or" => |a, b, _| a | b,
        "xor" => |a, b, _| a ^ b,
        "max" => |a, b, sign| (a ^ sign).max(b ^ sign) ^ sign,
        "min" => |a, b, sign| (a ^ sign).min(b ^ sign) ^ sign,
        "umax" => |a, b, _| a.max(b),
        "umin" => |a, b, _| a.min(b),
        _ => return None,
    })
}

fn split(name: &str) -> Option<(&str, u32)> {
    let (operation, size) = name.rsplit_once('_')?;
    Some((operation, size.parse().ok().filter(|size| matches!(size, 1 | 2 | 4 | 8))?))
}

pub(super) fn find(name: &str) -> Option<Body> {
    Some(match split(name).map_or((name, false), |(operation, _)| (operation, true)) {
        ("__sync_synchronize", false) => |_| Ok(()),
        ("__atomic_load", true) => |c| {
            let (address, size) = object(c)?;
            let value = c.load(address, size)?;
            give(c, size, value)
        },
        ("__atomic_store", true) => |c| {
            let (address, size) = object(c)?;
            let value = operand(c, size)?;
            store(c, address, size, value)
        },
        ("__sync_val_compare_and_swap", true) => |c| {
            let (address, size) = object(c)?;
            let (expected, new, old) =
                (operand(c, size)?, operand(c, size)?, c.load(address, size)?);
            if old == expected {
                store(c, address, size, new)?;
            }
            give(c, size, old)
        },
        ("__atomic_compare_exchange", true) => |c| {
            let (address, size) = object(c)?;
            let (expected, new) = (c.argument()?, operand(c, size)?);
            compare_exchange(c, address, size, expected, new)
        },
        (name, true) if operation(name).is_some() => read_modify_write,

        // These take the size, and pointers to all their values.
        ("__atomic_load", false) => |c| {
            let (size, address, result) = (any_size(c)?, c.argument()?, c.argument()?);
            copy(c, address, result, size)
        },
        ("__atomic_store", false) => |c| {
            let (size, address, value) = (any_size(c)?, c.argument()?, c.argument()?);
            copy(c, value, address, size)
        },
        ("__atomic_exchange", false) => |c| {
            let (size, address, value, result) =
                (any_size(c)?, c.argument()?, c.argument()?, c.argument()?);
            let new = c.load(value, size)?;
            copy(c, address, result, size)?;
            store(c, address, size, new)
        },
        ("__atomic_compare_exchange", false) => |c| {
            let (size, address, expected, value) =
                (any_size(c)?, c.argument()?, c.argument()?, c.argument()?);
            let new = c.load(value, size)?;
            compare_exchange(c, address, size, expected, new)
        },
        _ => return None,
    })
}

/// No atomic instruction of the IR is wider, so a larger size can only show as a wrong value.
fn any_size(call: &mut HelperCall<'_>) -> Result<u32, HelperFault> {
    Ok(call.argument::<u32>()?.min(16))
}

/// The first argument of a helper for one size, and that size, which the address must be aligned to.
fn object(call: &mut HelperCall<'_>) -> Result<(u32, u32), HelperFault> {
    let (address, size): (u32, _) =
        (call.argument()?, split(call.name).map_or(1, |(_, size)| size));
    match address.is_multiple_of(size) {
        true => Ok((address, size)),
        false => Err(HelperFault::Misuse(Misuse::Misaligned { address, alignment: size })),
    }
}

fn operand(call: &mut HelperCall<'_>, size: u32) -> Result<u128, HelperFault> {
    let bits = if size == 8 { call.argument::<u64>()? } else { call.argument::<u32>()?.into() };
    Ok(u128::from(bits) & ((1 << (8 * size)) - 1))
}

fn give(call: &mut HelperCall<'_>, size: u32, value: u128) -> Done {
    if size == 8 { call.result(value as u64) } else { call.result(value as u32) }
}

fn store(call: &mut HelperCall<'_>, address: u32, size: u32, value: u128) -> Done {
    let range = call.open(Direction::Store, address, size)?;
    call.ram.order.write(value, &mut call.ram[range]);
    Ok(())
}

fn copy(call: &mut HelperCall<'_>, from: u32, to: u32, size: u32) -> Done {
    let value = call.load(from, size)?;
    store(call, to, size, value)
}

fn read_modify_write(call: &mut HelperCall<'_>) -> Done {
    let (address, size) = object(call)?;
    let (value, old) = (operand(call, size)?, call.load(address, size)?);
    let operation = split(call.name).and_then(|(name, _)| operation(name));
    store(call, address, size, operation.map_or(old, |it| it(old, value, 1 << (8 * size - 1))))?;
    give(call, size, old)
}

/// `expected` is an address, and gets the old value if that is another.
fn compare_exchange(
    call: &mut HelperCall<'_>,
    address: u32,
    size: u32,
    expected: u32,
    new: u128,
) -> Done {
    let old = call.load(address, size)?;
    let is_equal = old == call.load(expected, size)?;
    if is_equal { store(call, address, size, new) } else { store(call, expected, size, old) }?;
    call.result(u32::from(is_equal))
}
