//! The tables by which the driver checks each access.

use std::collections::BTreeSet;

use foldcheck_emu::{
    self as emu, AccessSummary, Extent, Region, Site, Volatile, VolatileEffect, VolatilePlace,
    buffer_address,
};

use super::{BUFFER_WINDOW, Driver, PAGE};
use crate::reproducer::standalone::layout;
use crate::reproducer::standalone::scrutiny::Watch;

/// A load may reach to the ends of the aligned blocks of this size that hold a buffer's bytes.
const BUFFER_BLOCK: &str = "16";

impl Driver<'_> {
    /// The addresses of the pages that have device registers.
    pub(super) fn device_pages(&self) -> BTreeSet<u32> {
        let ends =
            self.input.volatile.iter().filter_map(|access| {
                access.device().map(|first| [first, first + (access.size - 1)])
            });
        ends.flatten().map(|address| address / PAGE * PAGE).collect()
    }

    pub(super) fn watch_tables(&mut self, watch: Watch) {
        let Self { prepared, input, .. } = *self;
        self.watched_pages(watch);
        self.label("\nglobals:");
        for global in prepared.emulation.function.globals.iter().filter(|global| global.writable) {
            self.line(format!("variable {}, {}", layout::address_symbol(global), global.size));
        }
        self.line("end_rows");

        let footprint = input.footprint.as_ref().filter(|_| watch != Watch::Nothing);
        self.label("\n@ What plain accesses may touch of the buffers and globals.");
        self.label("readable_bytes:");
        for extent in footprint.iter().flat_map(|footprint| &footprint.readable) {
            let block = match extent.object {
                emu::Object::Buffer(_) => BUFFER_BLOCK,
                emu::Object::Global(_) => "largest_block",
            };
            self.extent(extent, block);
        }
        self.line("end_rows");
        self.label("writable_bytes:");
        for extent in footprint.iter().flat_map(|footprint| &footprint.writable) {
            self.extent(extent, "1");
        }
        self.line("end_rows");

        self.label("\nvolatile_accesses:");
        (1..).zip(&input.volatile).for_each(|(number, access)| self.volatile(number, access));
        self.line("end_volatile");
    }

    fn watched_pages(&mut self, watch: Watch) {
        self.label("watched_pages:");
        if watch >= Watch::Objects {
            self.line("code_pages");
            self.line("pages variable_pages_start, variable_pages_end");
            for start in (0..self.input.buffers.len()).map(buffer_address) {
                self.line(format!("pages {start:#x}, {:#x}", start as usize + BUFFER_WINDOW));
            }
            for start in self.device_pages() {
                self.line(format!("pages {start:#x}, {:#x}", start.wrapping_add(PAGE)));
            }
        }
        if watch == Watch::Everything {
            self.line("pages constant_pages_start, constant_pages_end");
            self.line("pages STACK_BOTTOM, STACK_TOP");
        }
        self.line("pages 0, 0");
    }

    fn extent(&mut self, Extent { object, bytes }: &Extent, block: &str) {
        let object = self.address_of(*object);
        self.line(format!("bytes {object}, {}, {}, {block}", bytes.start, bytes.end));
    }

    fn volatile(&mut self, number: usize, access: &Volatile) {
        let Volatile { calls_before, place, size, is_single, effect } = *access;
        let (address, place_flag) = match place {
            VolatilePlace::Object(object, offset) => {
                (format!("{}+{offset}", self.address_of(object)), "")
            }
            VolatilePlace::Device(address) => (format!("{address:#x}"), "|DEVICE"),
            VolatilePlace::Private => ("0".to_owned(), "|PRIVATE"),
        };
        let (direction, bits, known) = match effect {
            VolatileEffect::Load { reading: Some(bits) } if place != VolatilePlace::Private => {
                ("LOAD", bits.into(), u128::from(u64::MAX >> (64 - 8 * size.min(8))))
            }
            VolatileEffect::Load { .. } => ("LOAD", 0, 0),
            VolatileEffect::Store { bits, known } => ("STORE", bits, known),
        };
        let is_exact_store = direction == "STORE" && known.count_ones() == 8 * size;
        let shown = AccessSummary {
            direction: access.direction(),
            size,
            region: self.region(place),
            value: is_exact_store.then(|| self.order.reorder(bits, size)),
        };
        let [bits, known] = [bits, known].map(|it| self.order.reorder(it, Volatile::MAX_SIZE));
        let single = if is_single { "|SINGLE" } else { "" };
        self.line(format!(
            "volatile \"volatile access {number}: expected {shown}\", {calls_before}, {address}, \
             {size}, {direction}{single}{place_flag}, {bits:#x}, {known:#x}"
        ));
    }

    /// As the driver prints addresses.
    fn region(&self, place: VolatilePlace) -> Region {
        match place {
            VolatilePlace::Object(emu::Object::Buffer(index), offset) => {
                Region::Device(buffer_address(index) + offset)
            }
            VolatilePlace::Object(global, offset) => {
                Region::Object(Site { symbol: format!("@{}", self.address_of(global)), offset })
            }
            VolatilePlace::Device(address) => Region::Device(address),
            VolatilePlace::Private => Region::Private,
        }
    }
}
