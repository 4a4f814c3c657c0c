//! The helpers that find thread-local variables.

use super::Body;
use crate::STATIC_BASE;

pub(super) fn find(name: &str) -> Option<Body> {
    Some(match name {
        // The run-time ABI has it keep r1 to r3.
        "__aeabi_read_tp" => |c| {
            c.outgoing.0[1..4].copy_from_slice(&c.incoming.0[1..4]);
            c.result(STATIC_BASE)
        },
        // It takes the address of a module's number and an offset.
        "__tls_get_addr" => |c| {
            let index: u32 = c.argument()?;
            let offset = c.load(index.wrapping_add(4), 4)?;
            c.result(STATIC_BASE.wrapping_add(offset as u32))
        },
        _ => return None,
    })
}
