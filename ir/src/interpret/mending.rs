//! Makes memory keep the promises of the loads that read it.
//!
//! Random bytes are almost never a valid `bool` or enum, so nearly every input of a real function
//! would be dropped. Only a load shows what some bytes must be. So a load that finds a broken
//! promise notes better bytes for whoever wrote them, the input or a declared function, and goes on
//! with those. Such a run says nothing, and is repeated.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Lane, Place, State, cells, promises};
use crate::{Promises, Type};

#[derive(Default)]
pub(super) struct Mending {
    /// Whether this run may add to `amendments`.
    pub(super) may_amend: bool,
    /// The cells that declared functions have written in this run, each with the call's number.
    pub(super) written: Vec<(usize, Range<usize>)>,
    /// By call number and cell: the byte that the callee writes instead of a random one.
    pub(super) amendments: BTreeMap<(usize, usize), u8>,
    /// Better bytes for the input, if they are asked for.
    pub(super) patches: Option<Vec<(Place, Vec<u8>)>>,
}

impl Mending {
    /// Amends the bytes that a call is about to write.
    pub(super) fn amend(&mut self, call: usize, cells: &Range<usize>, bytes: &mut [u8]) {
        for (&(_, cell), &byte) in self.amendments.range((call, cells.start)..(call, cells.end)) {
            bytes[cell - cells.start] = byte;
        }
        self.written.push((call, cells.clone()));
    }
}

impl State {
    /// Replaces what a load has read, if it breaks a promise and its writer can do better.
    pub(super) fn mend(
        &mut self,
        promises: &Promises,
        ty: Type,
        address: Lane,
        range: Range<usize>,
        lanes: &mut [Lane],
    ) -> Option<()> {
        let width = Some(ty.width().bits()).filter(|bits| bits.is_multiple_of(8))?;
        let mut better = Vec::new();
        for lane in &*lanes {
            let bits = promises::fitted(&self.memory, promises, ty.element(), lane.as_number()?);
            better.push(Lane::exact(bits));
        }
        if better == lanes {
            return None;
        }
        let mut bytes = vec![0; better.len() * width as usize / 8];
        for (lane, bytes) in better.iter().zip(bytes.chunks_mut(width as usize / 8)) {
            self.memory.order.write(lane.bits, bytes);
        }
        let mending = &mut self.mending;
        let covers = |cells: &Range<usize>| cells.start <= range.start && range.end <= cells.end;
        match mending.written.iter().rfind(|(_, cells)| covers(cells)) {
            Some(&(call, _)) => {
                if !mending.may_amend || mending.amendments.contains_key(&(call, range.start)) {
                    return None;
                }
                let cells = range.clone().map(|cell| (call, cell));
                mending.amendments.extend(cells.zip(bytes.iter().copied()));
            }
            None => mending.patches.as_mut()?.push((self.memory.place(address)?, bytes.clone())),
        }
        cells::write_bytes(&mut self.memory.cells()[range], &bytes);
        lanes.copy_from_slice(&better);
        Some(())
    }
}
