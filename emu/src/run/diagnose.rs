//! Turns raw addresses into failures that a person can read. None of this is on the hot path.

use foldcheck_arch::{Instruction, InstructionSet, Requirement};

use super::access::{Accessor, Touch};
use super::{Failed, Run};
use crate::decode::name_instruction;
use crate::engine::Access;
use crate::layout::{
    BUFFER_BASE, BUFFER_STRIDE, DRIVER, MAX_BUFFERS, PAGE, STACK, buffer_address, is_free_address,
    page_of,
};
use crate::memory::Refused;
use crate::{Culprit, Direction, Failure, Region, TrapKind, Unsupported};

/// An access this close to either end of the stack is taken to be about the stack.
const STACK_SURROUNDINGS: u32 = 8 << 20;

impl Run<'_> {
    #[cold]
    pub(super) fn trap(&self, kind: TrapKind, pc: u32, address: Option<u32>) -> Failed {
        Failure::Trap { kind, pc: self.plan.image.site(pc), address }.into()
    }

    #[cold]
    pub(super) fn undefined(
        &self,
        pc: u32,
        set: InstructionSet,
        needs: Option<Requirement>,
    ) -> Failed {
        let (image, target) = (self.plan.image, self.plan.target);
        let mut processor = target.processor();
        let is_in_wrong_state = set == InstructionSet::Arm && target.architecture.is_m_profile();
        if is_in_wrong_state {
            processor += " in ARM state";
        }
        let instruction = name_instruction(image.code.rest_from(pc), pc, set, target);
        let needs = needs.filter(|_| !is_in_wrong_state);
        Failure::UndefinedInstruction { instruction, processor, pc: image.site(pc), needs }.into()
    }

    /// For an access that the model has refused without saying its address or size.
    #[cold]
    pub(super) fn misaligned(&self, pc: u32) -> Failed {
        let bytes = self.plan.image.code.rest_from(pc);
        let Some(instruction) = Instruction::fetch(bytes, self.progress.block.set) else {
            return self.trap(TrapKind::Exception, pc, None);
        };
        let reason = instruction.alignment(self.plan.target, 4).reason;
        Failure::Misaligned { by: self.culprit(Accessor::Instruction(pc)), reason, address: None }
            .into()
    }

    #[cold]
    pub(super) fn culprit(&self, by: Accessor) -> Culprit {
        let (image, block) = (self.plan.image, self.progress.block);
        match by {
            Accessor::Instruction(pc) if page_of(pc) == DRIVER => Culprit::Return,
            Accessor::Instruction(pc) => {
                let text =
                    name_instruction(image.code.rest_from(pc), pc, block.set, self.plan.target);
                Culprit::Instruction(text, image.site(pc))
            }
            Accessor::Helper(import) => {
                Culprit::Helper(image.imports[import].name.clone(), image.site(block.last))
            }
        }
    }

    #[cold]
    pub(super) fn hang(&self, pc: u32) -> Failed {
        let image = self.plan.image;
        let pc = if pc >= image.first_stub { self.progress.last_block } else { pc };
        Failure::Hang { pc: image.site(pc) }.into()
    }

    #[cold]
    pub(super) fn refused(&self, Refused { access, address }: Refused, by: Accessor) -> Failed {
        let pc = match by {
            Accessor::Instruction(pc) => pc,
            Accessor::Helper(_) => self.progress.block.last,
        };
        let script = self.input.map_or(&[][..], |input| &input.volatile);
        let is_device = is_free_address(address) && script.iter().any(|it| it.device().is_some());
        if let Some(reason) = self.unsupported_at(address) {
            Failure::Unsupported(reason).into()
        } else if is_device && self.memory.devices.is_full() {
            Failure::Unsupported(Unsupported::TooManyDevices).into()
        } else if (STACK.start - STACK_SURROUNDINGS..STACK.start).contains(&address) {
            self.trap(TrapKind::StackOverflow, pc, Some(address))
        } else if access == Access::Write {
            Failure::StrayStore { address, place: self.region(address), by: self.culprit(by) }
                .into()
        } else {
            Failure::UnmappedLoad { address, by: self.culprit(by) }.into()
        }
    }

    /// For an access to an open page that the input's footprint does not allow.
    #[cold]
    pub(super) fn out_of_bounds(&self, touch: &Touch) -> Failed {
        let Touch { direction, ref range, by, .. } = *touch;
        // An earlier input has opened that page.
        if is_free_address(range.start) {
            return self.refused(Refused { access: direction.into(), address: range.start }, by);
        }
        let by = self.culprit(by);
        if direction == Direction::Load {
            let (size, place) = (range.len() as u32, self.region(range.start));
            return Failure::StrayLoad { size, place, by }.into();
        }
        let address = match STACK.contains(&range.start) {
            true => range.start.max(self.progress.caller_frame),
            false => self.bounds.first_unwritable(range),
        };
        let place = self.region(address);
        match self.own_memory().any(|own| own.contains(&address)) {
            true => Failure::InventedStore { place, by }.into(),
            false => Failure::StrayStore { address, place, by }.into(),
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
    pub(super) fn region(&self, address: u32) -> Region {
        let image = self.plan.image;
        let index =
            (address.wrapping_sub(BUFFER_BASE - BUFFER_STRIDE / 2) / BUFFER_STRIDE) as usize;
        if index < MAX_BUFFERS {
            Region::NearBuffer { index, offset: address.wrapping_sub(buffer_address(index)) as i32 }
        } else if (STACK.start..STACK.end + STACK_SURROUNDINGS).contains(&address) {
            Region::CallerFrame
        } else if image.segments().iter().any(|segment| segment.range().contains(&address)) {
            Region::Object(image.site(address))
        } else {
            Region::Unmapped
        }
    }
}
