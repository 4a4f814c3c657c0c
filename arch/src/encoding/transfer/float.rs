//! The loads and stores of VFP and NEON.

use super::{Element, Indexing, Operands, Slot, Transfers};
use crate::encoding::pattern::decode;

pub(super) fn transfers(it: Operands<'_>) -> Option<Transfers> {
    let (is_load, base, words) = (it.bit(20), it.field(16, 4), it.field(0, 8));
    let double = it.field(22, 1) << 4 | it.field(12, 4);
    let size = 1 << it.field(8, 2);
    let slot = |index| match size {
        8 => Slot::lane(double, index, 8),
        _ => Slot::lane(0, (it.field(12, 4) << 1 | it.field(22, 1)) + index, 4),
    };
    Some(decode!(it.bits, {
        "1111 0100 0xxx" => whole_registers(it, double)?,
        "1111 0100 1xxx" => one_structure(it, double),
        "cccc 1101 xx0x xxxx xxxx 1001" | "cccc 1101 xx0x xxxx xxxx 101x" => {
            it.indexed(base, words * size.min(4), it.indexing(), |address| {
                Transfers::row(is_load, address, size, [slot(0)])
            })
        },
        "cccc 1100 1xxx xxxx xxxx 101x" | "cccc 1101 0x1x xxxx xxxx 101x" => {
            it.indexed(base, 4 * words, it.indexing(), |address| {
                Transfers::row(is_load, address, size, (0..4 * words / size).map(slot))
            })
        },
        _ => return None,
    }))
}

/// `vld1` to `vld4` and their stores, of every lane.
fn whole_registers(it: Operands<'_>, double: u32) -> Option<Transfers> {
    // By the type: how many registers each member fills, the members, and the distance between them.
    const TYPES: [[u32; 3]; 11] = [
        [1, 4, 1],
        [1, 4, 2],
        [4, 1, 0],
        [2, 2, 2],
        [1, 3, 1],
        [1, 3, 2],
        [3, 1, 0],
        [1, 1, 0],
        [1, 2, 1],
        [1, 2, 2],
        [2, 1, 0],
    ];
    let [registers, members, distance] = *TYPES.get(it.field(8, 4) as usize)?;
    let size = 1 << it.field(6, 2);
    let slots = (0..registers * 8 / size).flat_map(|lane| {
        (0..members).map(move |member| Slot::lane(double + member * distance, lane, size))
    });
    Some(structured(it, 8 * registers * members, |address| {
        Transfers::row(it.bit(21), address, size, slots)
    }))
}

/// The same of one lane, or a load of one structure into every lane.
fn one_structure(it: Operands<'_>, double: u32) -> Transfers {
    let (members, is_to_all) = (it.field(8, 2) + 1, it.field(10, 2) == 3);
    let shift = if is_to_all { it.field(6, 2).min(2) } else { it.field(10, 2) };
    let size = 1 << shift;
    let (distance, lanes) = match (is_to_all, members) {
        (true, 1) => (0, 0..(8 << it.field(5, 1)) / size),
        (true, _) => (1 + it.field(5, 1), 0..8 / size),
        (false, _) => {
            let lane = it.field(5, 3) >> shift;
            (1 + u32::from(shift > 0 && it.bit(4 + shift)), lane..lane + 1)
        }
    };
    structured(it, members * size, |start| {
        let elements = (0..members).flat_map(|member| {
            lanes.clone().map(move |lane| Element {
                address: start.wrapping_add(member * size),
                size,
                slot: Slot::lane(double + member * distance, lane, size),
            })
        });
        Transfers { is_load: it.bit(21), elements: elements.collect(), ..Transfers::default() }
    })
}

fn structured(it: Operands<'_>, bytes: u32, at: impl FnOnce(u32) -> Transfers) -> Transfers {
    let offset = if it.field(0, 4) == 13 { bytes } else { it.register(0, 4) };
    let indexing = Indexing { is_before: false, adds: true, writes_back: it.field(0, 4) != 15 };
    it.indexed(it.field(16, 4), offset, indexing, at)
}
