//! Shows the host each access to the pages that it watches, at no cost to the others.
//!
//! Unicorn's own hook for loads and stores slows down every one of them. So all of the guest's
//! memory has a second physical address, as a device without any rights. An access to a page that
//! the TLB sends there comes to the hook for protection faults, which lets it through.

use unicorn_engine::{HookType, MemType, Prot, Unicorn, uc_error};

use super::{Exit, Shared, stop};
use crate::Direction;
use crate::engine::Transfer;
use crate::layout::RAM;

/// Added to an address of [`RAM`] for its watched twin.
pub(super) const WATCHED: u64 = 0x4000_0000;

pub(super) fn install(unicorn: &mut Unicorn<'static, Shared>) -> Result<(), uc_error> {
    let (start, size) = (WATCHED + u64::from(RAM.start), RAM.len() as u64);
    unicorn.mmio_map(start, size, Some(load), Some(store))?;
    unicorn.mem_protect(start, size, Prot::NONE)?;
    let faults = HookType::MEM_READ_PROT | HookType::MEM_WRITE_PROT;
    unicorn.add_mem_hook(faults, start, start + size - 1, on_transfer).map(drop)
}

fn load(unicorn: &mut Unicorn<'_, Shared>, offset: u64, size: usize) -> u64 {
    let (start, mut bytes) = (RAM.start + offset as u32, [0; 8]);
    bytes[..size].copy_from_slice(&unicorn.get_data().guest.ram[start..start + size as u32]);
    u64::from_le_bytes(bytes)
}

fn store(unicorn: &mut Unicorn<'_, Shared>, offset: u64, size: usize, value: u64) {
    let ram = &mut unicorn.get_data_mut().guest.ram;
    ram.write(RAM.start + offset as u32, &value.to_le_bytes()[..size]);
}

fn on_transfer(
    unicorn: &mut Unicorn<'_, Shared>,
    kind: MemType,
    address: u64,
    size: usize,
    value: i64,
) -> bool {
    let shared = unicorn.get_data_mut();
    shared.guest.cpu.clear_it_state();
    if let Some(fewer) = shared.pieces_to_come.checked_sub(1) {
        shared.pieces_to_come = fewer;
        return true;
    }
    let (address, size) = ((address - WATCHED) as u32, size as u32);
    let direction = if kind == MemType::WRITE_PROT { Direction::Store } else { Direction::Load };
    // Unicorn goes on to make a misaligned store byte by byte, and comes here for each.
    if direction == Direction::Store && address & (size - 1) != 0 {
        shared.pieces_to_come = size;
    }
    let value = shared.guest.ram.order.reorder(value as u128, size) as u64;
    let pc = shared.guest.cpu.program_counter();
    let Some((host, guest)) = shared.host() else { return true };
    if host.transfer(guest, Transfer { direction, address, size, value, pc }).is_break() {
        stop(unicorn, Exit::Requested);
    }
    true
}
