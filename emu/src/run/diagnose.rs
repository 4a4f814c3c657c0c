//! Turns raw addresses into failures that a person can read. None of this is on the hot path.

use super::{Failed, Run};
use crate::decode::name_instruction;
use crate::elf::Encoding;
use crate::engine::Access;
use crate::layout::{
    BUFFER_BASE, BUFFER_STRIDE, MAX_BUFFERS, PAGE, STACK, buffer_address, page_of,
};
use crate::memory::Refused;
use crate::{Failure, StrayPlace, TrapKind, Unsupported};

/// An access this close to either end of the stack is taken to be about the stack.
const STACK_SURROUNDINGS: u32 = 8 << 20;

impl Run<'_> {
    #[cold]
    pub(super) fn trap(&self, kind: TrapKind, pc: u32, address: Option<u32>) -> Failed {
        Failure::Trap { kind, pc: self.plan.image.site(pc), address }.into()
    }

    #[cold]
    pub(super) fn undefined(&self, pc: u32, encoding: Encoding) -> Failed {
        let (image, target) = (self.plan.image, self.plan.target);
        let offset = pc.wrapping_sub(image.code.range().start) as usize;
        let bytes = image.code.bytes.get(offset..).unwrap_or_default();
        let mut processor = target.processor();
        if encoding == Encoding::Arm && target.architecture.is_m_profile() {
            processor += " in ARM state";
        }
        let instruction = name_instruction(bytes, pc, encoding, target);
        Failure::UndefinedInstruction { instruction, processor, pc: image.site(pc) }.into()
    }

    #[cold]
    pub(super) fn hang(&self, pc: u32) -> Failed {
        let image = self.plan.image;
        let pc = if pc >= image.first_stub { self.progress.last_block } else { pc };
        Failure::Hang { pc: image.site(pc) }.into()
    }

    #[cold]
    pub(super) fn refused(&self, Refused { access, address }: Refused, pc: u32) -> Failed {
        if let Some(reason) = self.unsupported_at(address) {
            Failure::Unsupported(reason).into()
        } else if (STACK.start - STACK_SURROUNDINGS..STACK.start).contains(&address) {
            self.trap(TrapKind::StackOverflow, pc, Some(address))
        } else if access == Access::Write {
            self.stray_store(address)
        } else {
            self.trap(TrapKind::BadRead, pc, Some(address))
        }
    }

    /// The reason, if it is the loader's fault that `address` cannot be used.
    #[cold]
    pub(super) fn unsupported_at(&self, address: u32) -> Option<Unsupported> {
        let image = self.plan.image;
        match image.import_near(address) {
            Some(index) => Some(Unsupported::UndefinedSymbol(image.imports[index].name.clone())),
            None => {
                image.gap_in(&(page_of(address)..page_of(address).saturating_add(PAGE))).cloned()
            }
        }
    }

    #[cold]
    pub(super) fn stray_store(&self, address: u32) -> Failed {
        let image = self.plan.image;
        let index =
            (address.wrapping_sub(BUFFER_BASE - BUFFER_STRIDE / 2) / BUFFER_STRIDE) as usize;
        let place = if index < MAX_BUFFERS {
            let offset = address.wrapping_sub(buffer_address(index)) as i32;
            StrayPlace::NearBuffer { index, offset }
        } else if (STACK.start..STACK.end + STACK_SURROUNDINGS).contains(&address) {
            StrayPlace::CallerFrame
        } else if image.segments().iter().any(|segment| segment.range().contains(&address)) {
            StrayPlace::Object(image.site(address))
        } else {
            StrayPlace::Unmapped
        };
        Failure::StrayStore { address, place }.into()
    }
}
