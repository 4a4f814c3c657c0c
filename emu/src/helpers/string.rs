//! The helpers of `<string.h>`.
//!
//! They have the guest's access rights, and their stores are checked like the guest's own.

use super::{Body, Done, HelperCall, HelperFault};
use crate::engine::Access;

pub(super) fn find(name: &str) -> Option<Body> {
    // The run-time ABI's variants return nothing, and have the size before the value.
    Some(match name {
        "memcpy" | "memmove" => |c| copy(c).and_then(|destination| c.result(destination)),
        "__aeabi_memcpy" | "__aeabi_memcpy4" | "__aeabi_memcpy8" | "__aeabi_memmove"
        | "__aeabi_memmove4" | "__aeabi_memmove8" => |c| copy(c).map(drop),
        "memset" => |c| {
            let (destination, value, size) = (c.argument()?, c.argument()?, c.argument()?);
            fill(c, destination, size, value)?;
            c.result(destination)
        },
        "__aeabi_memset" | "__aeabi_memset4" | "__aeabi_memset8" => |c| {
            let (destination, size, value) = (c.argument()?, c.argument()?, c.argument()?);
            fill(c, destination, size, value)
        },
        "__aeabi_memclr" | "__aeabi_memclr4" | "__aeabi_memclr8" => |c| {
            let (destination, size) = (c.argument()?, c.argument()?);
            fill(c, destination, size, 0)
        },
        "memcmp" | "bcmp" => compare,
        "memchr" => |c| {
            let (start, value, size): (u32, u32, _) = (c.argument()?, c.argument()?, c.argument()?);
            let found = search(c, start, value as u8, size)?;
            c.result(found.map_or(0, |index| start + index))
        },
        "strlen" => |c| {
            let start = c.argument()?;
            let found = search(c, start, 0, u32::MAX)?;
            c.result(found.unwrap_or(u32::MAX))
        },
        _ => return None,
    })
}

/// Returns the destination.
fn copy(call: &mut HelperCall<'_>) -> Result<u32, HelperFault> {
    let (destination, source, size) = (call.argument()?, call.argument()?, call.argument()?);
    let from = call.open(Access::Read, source, size)?;
    let to = call.open(Access::Write, destination, size)?;
    call.ram.copy_within(from, to.start);
    Ok(destination)
}

fn fill(call: &mut HelperCall<'_>, destination: u32, size: u32, value: u32) -> Done {
    let range = call.open(Access::Write, destination, size)?;
    call.ram[range].fill(value as u8);
    Ok(())
}

fn compare(call: &mut HelperCall<'_>) -> Done {
    let (left, right, size) = (call.argument()?, call.argument()?, call.argument()?);
    let left = call.open(Access::Read, left, size)?;
    let right = call.open(Access::Read, right, size)?;
    call.result(call.ram[left].cmp(&call.ram[right]) as i32)
}

/// The index of the first `value`. It reads byte by byte, as nothing after that need be mapped.
fn search(
    call: &mut HelperCall<'_>,
    start: u32,
    value: u8,
    limit: u32,
) -> Result<Option<u32>, HelperFault> {
    for index in 0..limit {
        let byte = call.open(Access::Read, start.wrapping_add(index), 1)?;
        if call.ram[byte] == [value] {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
