//! GCC's helpers for a `switch` in Thumb-1, which jump by the table that follows their call.
//!
//! They take the index in r0, keep every register but lr and the flags, and do not return to their
//! caller. So they are guest code, and no call to the host.

use crate::elf::{Area, Encoding, Home, Object, Section, SymbolKind};

/// `push {r1}; mov r1, lr; subs r1, #1`, which leaves the table's address.
const FIND_TABLE: [u16; 3] = [0xb402, 0x4671, 0x3901];
/// `adds r1, r1, r0`, since the load adds the index only once.
const DOUBLE_INDEX: u16 = 0x1809;
/// `adds r1, r1, r1; add lr, r1; pop {r1}; bx lr`: an entry counts halfwords.
const JUMP: [u16; 4] = [0x1849, 0x448e, 0xbc02, 0x4770];
/// This table is aligned, and its entries count bytes.
const BY_WORDS: [u16; 13] = [
    0xb403, // push {r0, r1}
    0x4671, // mov r1, lr
    0x3102, // adds r1, #2
    0x0889, // lsrs r1, r1, #2
    0x0089, // lsls r1, r1, #2
    0x0080, // lsls r0, r0, #2
    0x5808, // ldr r0, [r1, r0]
    0x1840, // adds r0, r0, r1
    0x2101, // movs r1, #1
    0x4308, // orrs r0, r1
    0x4686, // mov lr, r0
    0xbc03, // pop {r0, r1}
    0x4770, // bx lr
];

fn code(name: &str) -> Option<Vec<u16>> {
    // Each load is of r1 from [r1, r0].
    let load: &[u16] = match name.strip_prefix("__gnu_thumb1_case_")? {
        "uqi" => &[0x5c09],
        "sqi" => &[0x5609],
        "uhi" => &[DOUBLE_INDEX, 0x5a09],
        "shi" => &[DOUBLE_INDEX, 0x5e09],
        "si" => return Some(BY_WORDS.into()),
        _ => return None,
    };
    Some([&FIND_TABLE, load, &JUMP].concat())
}

/// Defines those that an object calls and lacks.
pub(crate) fn define(object: &mut Object<'_>) {
    for symbol in object.symbols.iter_mut().filter(|it| it.home == Home::Undefined) {
        let Some(code) = code(&symbol.name) else { continue };
        let bytes = Vec::from_iter(code.into_iter().flat_map(u16::to_le_bytes));
        symbol.home = Home::Section { index: object.sections.len(), offset: 0 };
        (symbol.kind, symbol.is_runtime) = (SymbolKind::Function(Encoding::Thumb), true);
        object.sections.push(Section {
            name: ".text".into(),
            area: Some(Area::Code),
            alignment: 4,
            size: bytes.len() as u32,
            bytes: bytes.into(),
            relocations: Vec::new(),
            is_runtime: true,
        });
    }
}
