//! The loads and stores of MVE.

use super::{Element, Operands, Slot, Transfers};
use crate::S0;
use crate::encoding::pattern::decode;

pub(super) fn transfers(it: Operands<'_>) -> Option<Transfers> {
    let (is_load, double, lane_size) = (it.bit(20), 2 * it.field(13, 3), 1 << it.field(7, 2));
    let contiguous = |base, size| {
        let slots = (0..16 / lane_size).map(|lane| Slot::lane(double, lane, lane_size));
        it.indexed(base, size * it.field(0, 7), it.indexing(), |address| {
            Transfers::row(is_load, address, size, slots)
        })
    };
    let predicated =
        |transfers| Transfers { is_predicated: true, is_signed: !it.bit(28), ..transfers };
    Some(decode!(it.bits, {
        "1111 1100 1xxx xxxx xxx1 111x xxx0 000x" => interleaved(it, double, lane_size),
        "1111 1101 xxxx xxx0 xxx1 111x" => predicated(by_addresses(it, double)),
        "111x 1100 1x0x xxxx xxx0 111x" => predicated(by_offsets(it, double, lane_size)),
        "111x 1100 xx0x" => return None,
        "1110 110x xxxx xxxx xxx0 1111 1xxx" => {
            let slot = match it.field(22, 1) << 3 | it.field(13, 3) {
                1 => Slot::FPSCR,
                13 => Slot::P0,
                _ => return None,
            };
            it.indexed(it.field(16, 4), 4 * it.field(0, 7), it.indexing(), |address| {
                Transfers::row(is_load, address, 4, [slot])
            })
        },
        "111x 110x x0xx xxxx xxx0 111x" => predicated(contiguous(it.field(16, 3), 1 + it.field(19, 1))),
        "1110 110x x0xx xxxx xxx1 111x" => predicated(contiguous(it.field(16, 4), lane_size)),
        _ => return None,
    }))
}

/// A lane of the quad that a field names.
fn lane(it: Operands<'_>, lowest: u32, index: u32, size: u32) -> u32 {
    let word = it.registers[S0 + (4 * it.field(lowest, 3) + index * size / 4) as usize];
    word >> (8 * (index * size % 4)) & u32::MAX >> (32 - 8 * size)
}

/// A gather or scatter. A lane of 8 bytes is two words, and `address` is asked for its first.
fn scattered(
    it: Operands<'_>,
    double: u32,
    [size, lane_size]: [u32; 2],
    address: impl Fn(u32) -> u32,
) -> Transfers {
    let (part, upper) = (lane_size.min(4), u32::from(lane_size == 8));
    let element = |index: u32| Element {
        address: address(index & !upper).wrapping_add(4 * (index & upper)),
        size: size.min(4),
        slot: Slot::lane(double, index, part),
    };
    let elements = (0..16 / part).map(element).collect();
    Transfers { is_load: it.bit(20), elements, ..Transfers::default() }
}

fn by_offsets(it: Operands<'_>, double: u32, lane_size: u32) -> Transfers {
    let size = (1 << (it.field(6, 1) << 1 | it.field(4, 1))).min(lane_size);
    let scale = if it.bit(0) { size } else { 1 };
    scattered(it, double, [size, lane_size], |index| {
        it.register(16, 4).wrapping_add(lane(it, 1, index, lane_size.min(4)).wrapping_mul(scale))
    })
}

fn by_addresses(it: Operands<'_>, double: u32) -> Transfers {
    let size = 4 << it.field(8, 1);
    let offset = (size * it.field(0, 7)) as i32 * if it.bit(23) { 1 } else { -1 };
    let address = |index| lane(it, 17, index, 4).wrapping_add_signed(offset);
    let written = (0..4).step_by(size as usize / 4).filter(|_| it.bit(21));
    let writeback =
        written.map(|index| (Slot::lane(2 * it.field(17, 3), index, 4), address(index)));
    Transfers { writeback: writeback.collect(), ..scattered(it, double, [size; 2], address) }
}

/// One of the two stages of `vld2`, or of the four of `vld4`. Each moves four words.
fn interleaved(it: Operands<'_>, double: u32, size: u32) -> Transfers {
    let (members, stage, base) = (2 << it.field(0, 1), it.field(5, 2), it.register(16, 4));
    let pairs = match members {
        2 => [stage, 3 - stage % 2],
        _ => [stage, 4 + (stage + 1) % 4],
    };
    let offsets =
        pairs.into_iter().flat_map(|pair| (8 * pair..8 * pair + 8).step_by(size as usize));
    let element = |offset: u32| Element {
        address: base.wrapping_add(offset),
        size,
        slot: Slot::lane(double + 2 * (offset / size % members), offset / size / members, size),
    };
    Transfers {
        is_load: it.bit(20),
        elements: offsets.map(element).collect(),
        ..Transfers::default()
    }
    .writing_back(it.bit(21), it.field(16, 4), base.wrapping_add(16 * members))
}
