//! The helpers of `<string.h>`.
//!
//! They have the guest's access rights, and their accesses are checked like the guest's own.

use super::{Body, Done, HelperCall, HelperFault};
use crate::{Direction, Misuse};

pub(super) fn find(name: &str) -> Option<Body> {
    // The run-time ABI's variants return nothing, and have the size before the value.
    Some(match name {
        "memcpy" => |c| copy(c, 1, Overlap::Forbidden).and_then(|to| c.result(to)),
        "__aeabi_memcpy" => |c| copy(c, 1, Overlap::Forbidden).map(drop),
        "__aeabi_memcpy4" => |c| copy(c, 4, Overlap::Forbidden).map(drop),
        "__aeabi_memcpy8" => |c| copy(c, 8, Overlap::Forbidden).map(drop),
        "memmove" => |c| copy(c, 1, Overlap::Allowed).and_then(|to| c.result(to)),
        "__aeabi_memmove" => |c| copy(c, 1, Overlap::Allowed).map(drop),
        "__aeabi_memmove4" => |c| copy(c, 4, Overlap::Allowed).map(drop),
        "__aeabi_memmove8" => |c| copy(c, 8, Overlap::Allowed).map(drop),
        "memset" => |c| {
            let (destination, value, size) = (c.argument()?, c.argument()?, c.argument()?);
            fill(c, 1, destination, size, value)?;
            c.result(destination)
        },
        "__aeabi_memset" => set::<1>,
        "__aeabi_memset4" => set::<4>,
        "__aeabi_memset8" => set::<8>,
        "__aeabi_memclr" => clear::<1>,
        "__aeabi_memclr4" => clear::<4>,
        "__aeabi_memclr8" => clear::<8>,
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

/// Compilers call `memcpy` with equal pointers, and every library bears that.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overlap {
    Allowed,
    Forbidden,
}

fn check_alignment(address: u32, size: u32, alignment: u32) -> Done {
    if size == 0 || address.is_multiple_of(alignment) {
        return Ok(());
    }
    Err(HelperFault::Misuse(Misuse::Misaligned { address, alignment }))
}

/// Returns the destination.
fn copy(call: &mut HelperCall<'_>, alignment: u32, overlap: Overlap) -> Result<u32, HelperFault> {
    let (to, from, size): (u32, u32, u32) = (call.argument()?, call.argument()?, call.argument()?);
    check_alignment(to, size, alignment)?;
    check_alignment(from, size, alignment)?;
    let source = call.open(Direction::Load, from, size)?;
    let destination = call.open(Direction::Store, to, size)?;
    if overlap == Overlap::Forbidden && (1..size).contains(&to.abs_diff(from)) {
        return Err(HelperFault::Misuse(Misuse::Overlap { from, to, size }));
    }
    call.ram.copy_within(source, destination.start);
    Ok(to)
}

fn set<const ALIGNMENT: u32>(call: &mut HelperCall<'_>) -> Done {
    let (destination, size, value) = (call.argument()?, call.argument()?, call.argument()?);
    fill(call, ALIGNMENT, destination, size, value)
}

fn clear<const ALIGNMENT: u32>(call: &mut HelperCall<'_>) -> Done {
    let (destination, size) = (call.argument()?, call.argument()?);
    fill(call, ALIGNMENT, destination, size, 0)
}

fn fill(
    call: &mut HelperCall<'_>,
    alignment: u32,
    destination: u32,
    size: u32,
    value: u32,
) -> Done {
    check_alignment(destination, size, alignment)?;
    let range = call.open(Direction::Store, destination, size)?;
    call.ram[range].fill(value as u8);
    Ok(())
}

fn compare(call: &mut HelperCall<'_>) -> Done {
    let (left, right, size) = (call.argument()?, call.argument()?, call.argument()?);
    let left = call.open(Direction::Load, left, size)?;
    let right = call.open(Direction::Load, right, size)?;
    call.ordering(call.ram[left].cmp(&call.ram[right]))
}

/// The index of the first `value`. It reads byte by byte, as nothing after that need be mapped.
fn search(
    call: &mut HelperCall<'_>,
    start: u32,
    value: u8,
    limit: u32,
) -> Result<Option<u32>, HelperFault> {
    for index in 0..limit {
        let byte = call.open(Direction::Load, start.wrapping_add(index), 1)?;
        if call.ram[byte] == [value] {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
