//! Loads and stores of core registers.

use super::{Exclusive, Indexing, Operands, Slot, Transfers};
use crate::encoding::pattern::decode;

const SP: u32 = 13;

pub(super) fn thumb16(it: Operands<'_>) -> Option<Transfers> {
    let (is_load, base, data) = (it.bit(27), it.register(19, 3), Slot::core(it.field(16, 3)));
    let scaled =
        |size| Transfers::row(is_load, base.wrapping_add(size * it.field(22, 5)), size, [data]);
    let (high, list) = (it.field(24, 3), it.field(16, 8));
    let upward = |writes_back| Indexing { is_before: false, adds: true, writes_back };
    Some(decode!(it.bits, {
        "0101" => {
            let kind = it.field(25, 3) as usize;
            let address = base.wrapping_add(it.register(22, 3));
            Transfers::row(kind >= 3, address, [4, 2, 1, 1, 4, 2, 1, 2][kind], [data])
                .signed(kind % 4 == 3)
        },
        "0110" => scaled(4),
        "0111" => scaled(1),
        "1000" => scaled(2),
        "1001" => it.indexed(SP, 4 * list, Indexing::OFFSET, |address| {
            Transfers::row(is_load, address, 4, [Slot::core(high)])
        }),
        "1011 010x" => {
            let downward = Indexing { is_before: true, adds: false, writes_back: true };
            multiple(it, false, SP, list | it.field(24, 1) << 14, downward)
        },
        "1011 110x" => multiple(it, true, SP, list | it.field(24, 1) << 15, upward(true)),
        "1100" => multiple(it, is_load, high, list, upward(!is_load || list >> high & 1 == 0)),
        _ => return None,
    }))
}

pub(super) fn thumb32(it: Operands<'_>) -> Option<Transfers> {
    let (is_load, base) = (it.bit(20), it.field(16, 4));
    let [first, second] = [12, 8].map(|lowest| Slot::core(it.field(lowest, 4)));
    let single = |offset, indexing| {
        it.indexed(base, offset, indexing, |address| {
            Transfers::row(is_load, address, 1 << it.field(21, 2), [first]).signed(it.bit(24))
        })
    };
    Some(decode!(it.bits, {
        "1111 100x 1xxx" => single(it.field(0, 12), Indexing::OFFSET),
        "1111 100x 0xxx xxxx xxxx 1xxx" => {
            let indexing = Indexing { is_before: it.bit(10), adds: it.bit(9), writes_back: it.bit(8) };
            single(it.field(0, 8), indexing)
        },
        "1111 100x 0xxx xxxx xxxx 0000" => single(it.register(0, 4) << it.field(4, 2), Indexing::OFFSET),
        "1110 100x x0xx" => multiple(it, is_load, base, it.field(0, 16), it.indexing()),
        "1110 1000 010x" => {
            let address = it.register(16, 4).wrapping_add(4 * it.field(0, 8));
            exclusive(synchronized(is_load, address, 4, [first; 2]), second)
        },
        "1110 1000 110x xxxx xxxx xxxx 000x" => return None,
        "1110 1000 110x" => {
            let size = 1 << it.field(4, 2);
            let transfers = synchronized(is_load, it.register(16, 4), size, [first, second]);
            if it.bit(6) { exclusive(transfers, Slot::core(it.field(0, 4))) } else { transfers }
        },
        "1110 100x x1xx" => it.indexed(base, 4 * it.field(0, 8), it.indexing(), |address| {
            Transfers::row(is_load, address, 4, [first, second])
        }),
        _ => return None,
    }))
}

pub(super) fn arm(it: Operands<'_>) -> Option<Transfers> {
    let (is_load, base, data) = (it.bit(20), it.field(16, 4), it.field(12, 4));
    let pair = |first: u32| [first, first | 1].map(Slot::core);
    let indexing = Indexing { writes_back: it.bit(21) || !it.bit(24), ..it.indexing() };
    let single = |offset, size, is_signed| {
        it.indexed(base, offset, indexing, |address| {
            Transfers::row(is_load, address, size, [Slot::core(data)]).signed(is_signed)
        })
    };
    let word_or_byte = if it.bit(22) { 1 } else { 4 };
    let short = if it.bit(22) { it.field(8, 4) << 4 | it.field(0, 4) } else { it.register(0, 4) };
    Some(decode!(it.bits, {
        "cccc 010x" => single(it.field(0, 12), word_or_byte, false),
        "cccc 011x xxxx xxxx xxxx xxxx xxx0" => single(shifted(it)?, word_or_byte, false),
        "cccc 100x" => multiple(it, is_load, base, it.field(0, 16), it.indexing()),
        "cccc 0001 1xxx xxxx xxxx 11xx 1001" => {
            let slots = pair(if is_load { data } else { it.field(0, 4) });
            let size = [4, 8, 1, 2][it.field(21, 2) as usize];
            let transfers = synchronized(is_load, it.register(16, 4), size, slots);
            if it.bit(9) { exclusive(transfers, Slot::core(data)) } else { transfers }
        },
        "cccc 000x xxxx xxxx xxxx xxxx 1011" => single(short, 2, false),
        "cccc 000x xxx1 xxxx xxxx xxxx 11x1" => single(short, 1 + it.field(5, 1), true),
        "cccc 000x xxx0 xxxx xxxx xxxx 11x1" => it.indexed(base, short, indexing, |address| {
            Transfers::row(!it.bit(5), address, 4, pair(data))
        }),
        _ => return None,
    }))
}

/// An offset in a register, unless it needs the carry flag.
fn shifted(it: Operands<'_>) -> Option<u32> {
    let value = it.register(0, 4);
    Some(match (it.field(5, 2), it.field(7, 5)) {
        (0, amount) => value << amount,
        (1, 0) => 0,
        (1, amount) => value >> amount,
        (2, amount) => (value as i32 >> if amount == 0 { 31 } else { amount }) as u32,
        (_, 0) => return None,
        (_, amount) => value.rotate_right(amount),
    })
}

fn multiple(it: Operands<'_>, is_load: bool, base: u32, list: u32, how: Indexing) -> Transfers {
    let slots = (0..16).filter(|number| list >> number & 1 == 1).map(Slot::core);
    // The lowest address is the old base or the new one, or a word above that.
    let above = if how.is_before == how.adds { 4 } else { 0 };
    it.indexed(base, 4 * list.count_ones(), Indexing { is_before: !how.adds, ..how }, |address| {
        Transfers::row(is_load, address.wrapping_add(above), 4, slots)
    })
}

/// Only an access of 8 bytes uses both slots.
fn synchronized(is_load: bool, address: u32, size: u32, slots: [Slot; 2]) -> Transfers {
    Transfers::row(is_load, address, size.min(4), slots.into_iter().take(size.div_ceil(4) as usize))
}

fn exclusive(transfers: Transfers, status: Slot) -> Transfers {
    let part = if transfers.is_load { Exclusive::Load } else { Exclusive::Store(status) };
    Transfers { exclusive: Some(part), ..transfers }
}
