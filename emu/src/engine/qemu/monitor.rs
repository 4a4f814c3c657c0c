//! The program that QEMU is started with, and the memory through which the host talks to it.

use std::ops::Range;

use foldcheck_arch::{ByteOrder, Target};
use object::elf;

use crate::layout::{DRIVER, HOST_PAGE, RAM, STATIC_BASE};

/// `monitor.s`, assembled. Users need no assembler this way.
const CODE: [u16; 58] = [
    0xf241, 0x0900, 0xf6c1, 0x1900, 0xf8c9, 0x1000, 0xf8d9, 0xa004, 0xf1ba, 0x0f00, 0xd003, 0xeefd,
    0x0a10, 0xf8c9, 0x0008, 0x2001, 0xf109, 0x010c, 0x2201, 0x2704, 0xdf00, 0x2064, 0x2703, 0xdf00,
    0x2801, 0xd113, 0xf109, 0x0810, 0xf000, 0xf809, 0xf1ba, 0x0f00, 0xd003, 0xf8d9, 0x0008, 0xeeed,
    0x0a10, 0x27ad, 0xdf00, 0xe8b8, 0x00bf, 0xb137, 0xdf00, 0xf510, 0x5f80, 0xd9f8, 0x2001, 0x27f8,
    0xdf00, 0x4770, 0xed80, 0x1e00, 0xde00, 0xf20f, 0x0808, 0xf7ff, 0xffee, 0xde00,
];
const START: u32 = RAM.start + 0x6b;
/// Where that code has the label `probe`, with the Thumb bit.
pub(super) const PROBE: u32 = RAM.start + 0x65;
const HANDLER: u32 = RAM.start + 1;

/// The address of the signal's frame.
pub(super) const FRAME: u32 = RAM.start + HOST_PAGE;
pub(super) const HAS_MVE: u32 = FRAME + 4;
pub(super) const PREDICATE: u32 = FRAME + 8;
pub(super) const SYSTEM_CALLS: Range<u32> = FRAME + 16..PROBED.start;
/// What the probe stores to.
pub(super) const PROBED: Range<u32> = SIGNAL_STACK.start - 16..SIGNAL_STACK.start;
pub(super) const SIGNAL_STACK: Range<u32> = DRIVER - 4 * HOST_PAGE..DRIVER;
const INPUT: u32 = 100;

pub(super) const SIGILL: u32 = 4;
pub(super) const SIGBUS: u32 = 7;
pub(super) const SIGSEGV: u32 = 11;
pub(super) const SIGVTALRM: u32 = 26;
const SIGTRAP: u32 = 5;
/// How much processor time passes from one `SIGVTALRM` to the next.
const TICK_MICROSECONDS: u32 = 20_000;

/// What a page allows, as `mprotect` numbers it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Protection {
    None = 0,
    Read = 1,
    ReadWrite = 3,
    ReadExecute = 5,
}

/// Six arguments, and the number of a call to Linux on ARM.
#[derive(Clone, Copy)]
pub(super) struct SystemCall(pub(super) [u32; 7]);

impl SystemCall {
    pub(super) const END: Self = Self([0; 7]);
    pub(super) const BYTES: u32 = 28;

    fn new(number: u32, arguments: &[u32]) -> Self {
        let mut words = [0, 0, 0, 0, 0, 0, number];
        words[..arguments.len()].copy_from_slice(arguments);
        Self(words)
    }

    /// Maps a part of the shared memory afresh, which also drops its translations.
    pub(super) fn map(range: Range<u32>, protection: Protection) -> Self {
        const SHARED_AND_FIXED: u32 = 0x11;
        let (size, page) = (range.len() as u32, (range.start - RAM.start) / HOST_PAGE);
        Self::new(192, &[range.start, size, protection as u32, SHARED_AND_FIXED, 0, page])
    }

    pub(super) fn protect(page: u32, protection: Protection) -> Self {
        Self::new(125, &[page, HOST_PAGE, protection as u32])
    }

    fn unmap(range: Range<u32>) -> Self {
        Self::new(91, &[range.start, range.len() as u32])
    }
}

/// The bytes of the executable. `memory` is the path of the file that backs [`RAM`].
pub(super) fn executable(target: Target, memory: &str) -> Vec<u8> {
    const TABLES: u32 = RAM.start + HOST_PAGE / 2;
    const SA_SIGINFO_AND_ONSTACK: u32 = 0x0800_0004;
    let [action, stack, timer, path] = [0, 5, 8, 12].map(|word| TABLES + 4 * word);
    let tables = [
        [HANDLER, SA_SIGINFO_AND_ONSTACK, 0, u32::MAX, u32::MAX].as_slice(),
        &[SIGNAL_STACK.start, 0, SIGNAL_STACK.len() as u32],
        &[0, TICK_MICROSECONDS, 0, TICK_MICROSECONDS],
    ];
    // QEMU gives a Cortex-M only the lower half of the address space.
    let top = if target.architecture.is_m_profile() { 0x8000_0000 } else { 0xffff_1000 };
    let mut calls = vec![
        // dup2, close and open: the shared memory becomes file 0.
        SystemCall::new(63, &[0, INPUT]),
        SystemCall::new(6, &[0]),
        SystemCall::new(5, &[path, 2]),
        // QEMU's own stack lies where many chips have devices.
        SystemCall::unmap(RAM.end..top),
        SystemCall::map(FRAME..DRIVER, Protection::ReadWrite),
        SystemCall::map(DRIVER..DRIVER + HOST_PAGE, Protection::ReadExecute),
        // set_tls and sigaltstack.
        SystemCall::new(0xf_0005, &[STATIC_BASE]),
        SystemCall::new(186, &[stack]),
    ];
    // rt_sigaction and setitimer.
    let signals = [SIGILL, SIGTRAP, SIGBUS, SIGSEGV, SIGVTALRM];
    calls.extend(signals.map(|signal| SystemCall::new(174, &[signal, action, 0, 8])));
    calls.extend([SystemCall::new(104, &[1, timer]), SystemCall::END]);

    let order = target.byte_order;
    let mut page = Vec::from_iter(CODE.into_iter().flat_map(u16::to_le_bytes));
    page.extend(calls.iter().flat_map(|call| call.0).flat_map(|word| order.word(word)));
    page.resize((TABLES - RAM.start) as usize, 0);
    page.extend(tables.concat().into_iter().flat_map(|word| order.word(word)));
    page.extend(memory.bytes());
    page.resize(HOST_PAGE as usize, 0);
    [headers(order), page].concat()
}

/// A page with the ELF header, and that of one segment: the next page.
fn headers(order: ByteOrder) -> Vec<u8> {
    let (data, be8) = match order {
        ByteOrder::Little => (elf::ELFDATA2LSB, 0),
        ByteOrder::Big => (elf::ELFDATA2MSB, elf::EF_ARM_BE8),
    };
    let halves = |first: u16, second: u16| match order {
        ByteOrder::Little => u32::from(second) << 16 | u32::from(first),
        ByteOrder::Big => u32::from(first) << 16 | u32::from(second),
    };
    let flags = elf::EF_ARM_EABI_VER5 | be8;
    let file = [
        halves(elf::ET_EXEC, elf::EM_ARM),
        1,
        START,
        52,
        0,
        flags,
        halves(52, 32),
        halves(1, 0),
        0,
    ];
    let rights = elf::PF_R | elf::PF_X;
    let segment =
        [elf::PT_LOAD, HOST_PAGE, RAM.start, RAM.start, HOST_PAGE, HOST_PAGE, rights, HOST_PAGE];
    let mut bytes = [&elf::ELFMAG[..], &[elf::ELFCLASS32, data, elf::EV_CURRENT], &[0; 9]].concat();
    bytes.extend(file.into_iter().chain(segment).flat_map(|word| order.word(word)));
    bytes.resize(HOST_PAGE as usize, 0);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::elf::{Home, Object};

    #[test]
    fn the_code_is_what_its_source_assembles_to() {
        let output = std::process::Command::new("llvm-mc-14")
            .args(["-triple=thumbv8.1m.main-none-eabi", "-mattr=+mve", "-filetype=obj"])
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/qemu/monitor.s"))
            .output()
            .unwrap();
        let object = Object::parse(&output.stdout).unwrap();
        let text = object.sections.iter().find(|section| section.name == ".text").unwrap();
        let halves = text.bytes.as_chunks().0.iter().map(|half| u16::from_le_bytes(*half));
        assert_eq!(Vec::from_iter(halves), CODE);
        for (name, address) in [("handler", HANDLER), ("probe", PROBE), ("start", START)] {
            let home = object.symbols.iter().find(|symbol| symbol.name == name).unwrap().home;
            assert!(
                matches!(home, Home::Section { offset, .. } if RAM.start + offset + 1 == address)
            );
        }
    }
}
