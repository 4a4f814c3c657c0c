//! Carries out one instruction on the host: an access to a closed page, or one at a breakpoint.

use std::hash::BuildHasher;
use std::ops::ControlFlow::{self, Break, Continue};

use foldcheck_arch::{Element, Exclusive, Instruction, S0, Slot, SystemEffect, Transfers};
use rustc_hash::FxBuildHasher;

use super::monitor::{PROBE, PROBED, SIGILL};
use super::{Emulator, requested};
use crate::engine::{Access, Exit, Host, Transfer};
use crate::layout::{PAGE, page_of, split_into_pages};
use crate::registers::PC;
use crate::{Direction, TrapKind};

const UNKNOWN: Exit = Exit::Unable("it cannot follow a load or store of this kind");

impl Emulator {
    pub(super) fn step(
        &mut self,
        instruction: Instruction,
        host: &mut dyn Host,
    ) -> ControlFlow<Exit> {
        let pc = self.guest.cpu.pc();
        requested(host.enter_block(&mut self.guest, pc, instruction.size()))?;
        let transfers = instruction.transfers(&self.guest.cpu.registers.0);
        let jump = match (instruction.system_effect(), transfers) {
            (Some(effect), _) => self.system(effect)?,
            (None, Some(transfers)) => self.transfer(transfers, host)?,
            (None, None) if !instruction.barriers().is_empty() => None,
            (None, None) => return Break(UNKNOWN),
        };
        match jump {
            Some(address) => self.guest.cpu.jump(address),
            None => self.guest.cpu.skip(instruction.size()),
        }
        Continue(())
    }

    /// Gives where it jumps to, if it does.
    fn system(&mut self, effect: SystemEffect) -> ControlFlow<Exit, Option<u32>> {
        let cpu = &mut self.guest.cpu;
        let (pc, words) = (cpu.pc(), &mut cpu.registers.0);
        let code_of =
            |words: &[u32], of: [usize; 2]| FxBuildHasher.hash_one(of.map(|it| words[it])) as u32;
        match effect {
            SystemEffect::Request => return Break(Exit::Trap { kind: TrapKind::Exception, pc }),
            SystemEffect::MaskInterrupts(masks) => cpu.masks_interrupts = masks,
            SystemEffect::ReadMask(to) => words[to] = cpu.masks_interrupts.into(),
            SystemEffect::WriteMask(from) => cpu.masks_interrupts = words[from] & 1 == 1,
            SystemEffect::Sign { code, of } => words[code] = code_of(words, of),
            SystemEffect::Authenticate { code, of, .. } if words[code] != code_of(words, of) => {
                return Break(Exit::Trap { kind: TrapKind::Authentication, pc });
            }
            SystemEffect::Authenticate { of, jumps, .. } => {
                return Continue(jumps.then(|| words[of[0]]));
            }
        }
        Continue(None)
    }

    /// Gives what it loads into pc, if anything.
    fn transfer(
        &mut self,
        transfers: Transfers,
        host: &mut dyn Host,
    ) -> ControlFlow<Exit, Option<u32>> {
        let Transfers { is_load, is_signed, is_predicated, elements, writeback, exclusive } =
            transfers;
        let direction = if is_load { Direction::Load } else { Direction::Store };
        let enabled = if is_predicated { self.take_predicate()? } else { [true; 16] };
        let (mut before, mut stores, mut jump) = (Vec::new(), Vec::new(), None);
        for element in elements {
            let Element { size, slot, .. } = element;
            let order = self.guest.ram.order;
            let mut bytes = [0; 8];
            let bytes = &mut bytes[..size as usize];
            if enabled[slot.offset % 16] {
                let value = order.reorder(self.guest.cpu.get(slot).into(), size) as u64;
                let places = self.show(direction, element, value, host)?;
                for (byte, &place) in bytes.iter_mut().zip(&places) {
                    *byte = self.guest.ram[place..place + 1][0];
                    before.push((place, *byte));
                }
                stores.extend(places.into_iter().zip(value.to_le_bytes()).filter(|_| !is_load));
            }
            let (value, spare) = (order.read(bytes) as u64, 64 - 8 * size);
            match direction {
                Direction::Load if slot == Slot::word(PC) => jump = Some(value as u32),
                Direction::Load if is_signed => {
                    self.guest.cpu.set(slot, ((value << spare) as i64 >> spare) as u64)
                }
                Direction::Load => self.guest.cpu.set(slot, value),
                Direction::Store => {}
            }
        }
        match exclusive {
            Some(Exclusive::Load) => self.reservation = before,
            // As in Unicorn, it succeeds if memory still holds what the exclusive load read.
            Some(Exclusive::Store(status)) => {
                let has_failed = std::mem::take(&mut self.reservation) != before;
                stores.retain(|_| !has_failed);
                self.guest.cpu.set(status, has_failed.into());
            }
            None => {}
        }
        stores.into_iter().for_each(|(place, byte)| self.guest.ram.write(place, &[byte]));
        writeback.into_iter().for_each(|(slot, value)| self.guest.cpu.set(slot, value.into()));
        Continue(jump)
    }

    /// Shows the host an access that it allows, and gives where each of its bytes is.
    fn show(
        &mut self,
        direction: Direction,
        Element { address, size, .. }: Element,
        value: u64,
        host: &mut dyn Host,
    ) -> ControlFlow<Exit, Vec<u32>> {
        let (access, pc, mut places) = (Access::from(direction), self.guest.cpu.pc(), Vec::new());
        let refused = |address| Break(Exit::Fault { access, address, pc });
        let Some(end) = address.checked_add(size) else { return refused(address) };
        for part in split_into_pages(address..end) {
            let page = host.open_page(&mut self.guest.ram, page_of(part.start));
            let Some(page) = page.filter(|page| page.rights.allow(access)) else {
                return refused(part.start);
            };
            places.extend(part.map(|address| page.physical + address % PAGE));
        }
        let transfer = Transfer { direction, address: places[0], size, value, pc };
        requested(host.transfer(&mut self.guest, transfer))?;
        Continue(places)
    }

    /// Which bytes of a vector the next instruction of MVE works on. Unprivileged code cannot read
    /// the state of a VPT block, so a store stands in for the instruction and moves that on.
    pub(super) fn take_predicate(&mut self) -> ControlFlow<Exit, [bool; 16]> {
        let mut saved = self.guest.cpu.clone();
        self.guest.ram[PROBED].fill(0);
        self.guest.cpu.jump(PROBE);
        self.guest.cpu.registers.0[0] = PROBED.start;
        self.guest.cpu.registers.0[S0..S0 + 4].fill(u32::MAX);
        while self.resume()?.number != SIGILL {}
        saved.set(Slot::P0, self.guest.cpu.get(Slot::P0));
        self.guest.cpu = saved;
        Continue(std::array::from_fn(|index| self.guest.ram[PROBED][index] != 0))
    }
}
