//! The instructions that touch memory.

use std::ops::Range;

use super::plan::Step;
use super::{Dropped, Lane, Lanes, Run, State, cells};
use crate::{Align, Layout, Promises, Type};

impl State {
    #[inline(never)]
    pub(super) fn alloca(&mut self, step: &Step<'_>, layout: &Layout, align: Align) -> Run<()> {
        self.consume_fuel(layout.size() / 256)?;
        self.slots[step.result.index()] =
            self.memory.allocate(layout.size(), align, !step.has_lifetime)?;
        Ok(())
    }

    #[inline(never)]
    pub(super) fn dynamic_alloca(
        &mut self,
        step: &Step<'_>,
        layout: &Layout,
        align: Align,
    ) -> Run<()> {
        let size = self.operand(step, 0).decide()?.saturating_mul(layout.size().into());
        let size = u32::try_from(size).map_err(|_| Dropped::OutOfMemory)?;
        self.slots[step.result.index()] = self.memory.allocate_dynamic(size, align)?;
        self.consume_fuel(size / 256)
    }

    /// A plain load that promises nothing.
    pub(super) fn read(&mut self, address: Lane, ty: Type, align: Align) -> Run<Lanes> {
        let range = self.access(address, ty.store_size().into(), align, false)?;
        self.track(&range, align, false);
        let mut lanes = Lanes::from_elem(Lane::POISON, ty.lane_count());
        self.memory.load(range, ty, &mut lanes)?;
        self.trace_load(address, ty, &lanes);
        Ok(lanes)
    }

    /// A plain store.
    pub(super) fn write(
        &mut self,
        address: Lane,
        ty: Type,
        align: Align,
        lanes: &[Lane],
    ) -> Run<()> {
        let range = self.access(address, ty.store_size().into(), align, true)?;
        self.track(&range, align, true);
        self.memory.store(range, ty, lanes);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn load(&mut self, step: &Step<'_>, align: Align, promises: &Promises) -> Run<()> {
        let (ty, address) = (step.ty, self.operand(step, 0));
        let result = step.result.lanes(ty);
        let is_volatile = step.op.is_volatile();
        if is_volatile && let Some(device) = self.device(address, ty, align)? {
            let mut lanes = [self.load_device(device, ty, align, promises)];
            self.check_promises(promises, &mut lanes)?;
            self.slots[result].copy_from_slice(&lanes);
            return Ok(());
        }
        let range = self.access(address, ty.store_size().into(), align, false)?;
        if is_volatile {
            self.begin_volatile_load(range.clone(), ty, align, promises);
        } else {
            self.track(&range, align, false);
        }
        self.memory.load(range.clone(), ty, &mut self.slots[result.clone()])?;
        if self.trace.is_some() {
            self.trace_load(address, ty, &Lanes::from_slice(&self.slots[result.clone()]));
        }
        if !promises.is_empty() {
            let mut lanes = Lanes::from_slice(&self.slots[result.clone()]);
            self.mend(promises, ty, address, range, &mut lanes);
            self.check_promises(promises, &mut lanes)?;
            self.slots[result].copy_from_slice(&lanes);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn store(&mut self, step: &Step<'_>, align: Align) -> Run<()> {
        let (ty, address) = (step.operand_type, self.operand(step, 1));
        let is_volatile = step.op.is_volatile();
        if is_volatile && let Some(device) = self.device(address, ty, align)? {
            self.store_device(device, ty, align, self.operand(step, 0));
            return Ok(());
        }
        let range = self.access(address, ty.store_size().into(), align, true)?;
        let value = &self.slots[step.operands[0].lanes(ty)];
        self.memory.store(range.clone(), ty, value);
        if is_volatile {
            self.end_volatile_store(range, ty, align);
        } else {
            self.track(&range, align, true);
        }
        Ok(())
    }

    /// A volatile one is no different: the LangRef does not say which accesses it makes.
    #[inline(never)]
    pub(super) fn memcpy(
        &mut self,
        step: &Step<'_>,
        aligns: [Align; 2],
        may_overlap: bool,
    ) -> Run<()> {
        let [dest, source, length] = [0, 1, 2].map(|index| self.operand(step, index));
        let dest = self.bulk_access(dest, length, aligns[0], true)?;
        let source = self.bulk_access(source, length, aligns[1], false)?;
        if !may_overlap && dest != source && dest.start < source.end && source.start < dest.end {
            return Err(Dropped::Undefined("a `memcpy` between overlapping ranges"));
        }
        self.memory.cells().copy_within(source, dest.start);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn memset(&mut self, step: &Step<'_>, align: Align) -> Run<()> {
        let [dest, byte, length] = [0, 1, 2].map(|index| self.operand(step, index));
        let dest = self.bulk_access(dest, length, align, true)?;
        let mut cell = [cells::Cell::UNDEF];
        cells::write(&mut cell, Type::I8, &[byte], self.memory.order);
        self.memory.cells()[dest].fill(cell[0]);
        Ok(())
    }

    /// Adds cells to the run's footprint.
    pub(super) fn track(&mut self, cells: &Range<usize>, align: Align, writes: bool) {
        let Some(extent) = self.memory.extent(cells) else { return };
        self.footprint.record_alignment(align);
        if writes {
            self.footprint.record_write(extent.clone());
        }
        self.footprint.record_use(extent);
    }

    /// The cells of an access, if the access is defined and breaks no `noalias`.
    #[inline(always)]
    pub(super) fn access(
        &mut self,
        pointer: Lane,
        size: u128,
        align: Align,
        writes: bool,
    ) -> Run<Range<usize>> {
        self.trace_reach(pointer, size);
        let range = self.memory.access(pointer, size, align, writes)?;
        self.scopes.record(&self.memory, &[pointer], &range, writes)?;
        Ok(range)
    }

    fn bulk_access(
        &mut self,
        pointer: Lane,
        length: Lane,
        align: Align,
        writes: bool,
    ) -> Run<Range<usize>> {
        let length = length.decide()?;
        // With no bytes to touch, any aligned number will do, such as null.
        if length == 0 && pointer.as_number().is_some_and(|at| at % u128::from(align.bytes()) == 0)
        {
            return Ok(0..0);
        }
        let range = self.access(pointer, length, align, writes)?;
        self.track(&range, align, writes);
        self.consume_fuel(range.len() as u32 / 8)?;
        Ok(range)
    }
}
