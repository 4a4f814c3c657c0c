//! Replaces by `udf` each instruction that the host must see, since QEMU has no hooks.

use foldcheck_arch::{Availability, ByteOrder, Instruction, InstructionSet, S0, Target};
use rustc_hash::FxHashMap;

use crate::elf::Encoding;
use crate::engine::Ram;
use crate::link::Image;

/// It is `udf` in ARM, and so is its first half in Thumb.
pub(super) const UNDEFINED: [u8; 4] = 0xe7f0_def0_u32.to_le_bytes();

/// The instructions that were there, by address.
#[derive(Default)]
pub(super) struct Breakpoints(FxHashMap<u32, Instruction>);

/// Whether the host checks it, or carries it out in QEMU's place.
fn is_for_the_host(instruction: Instruction, order: ByteOrder) -> bool {
    // QEMU would not undo a gather's first new addresses if a later lane faults.
    let is_delicate = || {
        let transfers = instruction.transfers(&[0; S0 + 64]);
        transfers.is_some_and(|it| it.exclusive.is_some() || it.writeback.len() > 1)
    };
    // QEMU takes their elements as little-endian, whatever the processor is.
    let is_swapped = order == ByteOrder::Big && instruction.is_interleaving_stage();
    is_swapped
        || instruction.system_effect().is_some()
        || !instruction.barriers().is_empty()
        || is_delicate()
}

impl Breakpoints {
    pub(super) fn plant(image: &Image, target: Target, ram: &mut Ram) -> Self {
        let (availability, mut planted) = (Availability::new(target), Self::default());
        // Without mapping symbols, a literal pool could pass for instructions.
        for span in image.spans.iter().filter(|_| image.marks_data) {
            let set = match span.encoding {
                Encoding::Arm => InstructionSet::Arm,
                Encoding::Thumb => InstructionSet::Thumb,
                Encoding::Data => continue,
            };
            let (mut address, is_tested) =
                (span.range.start, !image.runtime_code.contains(&span.range.start));
            while let Some(instruction) =
                Instruction::fetch(image.code.slice(address..span.range.end), set)
            {
                let range = address..address + instruction.size();
                if is_for_the_host(instruction, target.byte_order)
                    || (is_tested && availability.missing(instruction).is_some())
                    || image.gap_in(&range).is_some()
                {
                    ram.write(address, &instruction.as_undefined()[..range.len()]);
                    planted.0.insert(address, instruction);
                }
                address = range.end;
            }
        }
        for stub in (0..image.imports.len()).map(|index| image.stub_address(index)) {
            ram.write(stub, [UNDEFINED; 2].as_flattened());
        }
        planted
    }

    pub(super) fn at(&self, address: u32) -> Option<Instruction> {
        self.0.get(&address).copied()
    }
}
