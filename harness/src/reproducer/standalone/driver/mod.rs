//! Writes `driver.s`: one input, and what the interpreter says of it, in the macros of `checks.s`.
//!
//! It makes the checks of `oracle::judge` in the same order, so both name the same difference.

mod watch;

use std::ops::Range;

use foldcheck_arch::{
    Architecture, Assignment, ByteOrder, Features, FloatAbi, InstructionSet, Location, S0, Target,
};
use foldcheck_emu::{self as emu, Entry, buffer_address};
use foldcheck_ir::{Call, Case, Extension, Lane, Snapshot, Type};

use super::layout;
use super::scrutiny::Watch;
use crate::oracle::{Lowered, Piece, PreparedTest, lane_offsets};

/// As in `checks.s`.
const JUNK: u128 = u128::from_le_bytes([0xa5; 16]);
const PAGE: u32 = 4096;
/// What is mapped for each buffer: the largest, and a page in which a stray store shows.
const BUFFER_WINDOW: usize = emu::MAX_BUFFER_SIZE + PAGE as usize;
/// How much of the top of the stack starts as junk.
const JUNK_STACK: u32 = 64 << 10;
/// A watched run is a hang after as many stops as the emulator allows instructions: this many,
/// and more for each IR instruction.
const BASE_STOPS: u64 = 200_000;
const STOPS_PER_IR_INSTRUCTION: u64 = 2_000;

/// The driver for one case of a test.
pub(super) fn source(
    prepared: &PreparedTest<'_>,
    case: &Case,
    input: &emu::Input<'_>,
    target: Target,
    watch: Watch,
) -> String {
    let abi = target.float_abi;
    let entry = Entry::new(&prepared.emulation.function.signature, target, input);
    let mut driver =
        Driver { prepared, case, input, abi, order: target.byte_order, text: String::new() };
    driver.label(
        "@ Calls the function of the reproducer on one input. checks.s defines the macros.\n",
    );
    driver.settings(target, &entry);
    driver.label("\nmain:");
    driver.set_up(&entry);
    let is_from_arm = entry.caller == InstructionSet::Arm && !target.architecture.is_m_profile();
    driver.line(format!(
        "call_tested {}, {:#x}, {}",
        prepared.emulation.function.symbol,
        entry.flags,
        if is_from_arm { "ARM" } else { "Thumb" }
    ));
    driver.check_return();
    driver.line("b right");
    driver.callees();
    driver.tables(&entry);
    driver.watch_tables(watch);
    driver.label("");
    driver.text
}

struct Driver<'a> {
    prepared: &'a PreparedTest<'a>,
    case: &'a Case,
    input: &'a emu::Input<'a>,
    abi: FloatAbi,
    order: ByteOrder,
    text: String,
}

fn register_name(index: usize) -> String {
    index.checked_sub(S0).map_or_else(|| format!("r{index}"), |single| format!("s{single}"))
}

/// The name of the first register of a location.
fn first_register(location: Location) -> String {
    register_name(location.registers().start)
}

/// The location of each member of a result.
fn results(assignment: &Assignment) -> impl Iterator<Item = Location> {
    [assignment.result].into_iter().chain(assignment.further_results.iter().copied())
}

/// A location as an engineer would name it.
fn describe(location: Location, order: ByteOrder) -> String {
    let (registers, stack) = (location.registers(), location.stack());
    let single = registers.start.saturating_sub(S0);
    match (location.is_vfp(), registers.len()) {
        (_, 0) => format!("[sp, #{}]", stack.start),
        _ if !stack.is_empty() => format!("{} and up, then the stack", first_register(location)),
        (_, 1) => first_register(location),
        (true, 2) => format!("d{}", single / 2),
        (true, _) => format!("q{}", single / 4),
        (false, _) if order == ByteOrder::Big => {
            format!("r{}:r{}", registers.start, registers.end - 1)
        }
        (false, _) => format!("r{}:r{}", registers.end - 1, registers.start),
    }
}

impl Driver<'_> {
    fn label(&mut self, text: impl AsRef<str>) {
        self.text.extend([text.as_ref(), "\n"]);
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.text.extend(["        ", text.as_ref(), "\n"]);
    }

    fn comment(&mut self, text: impl AsRef<str>) {
        self.label(format!("\n        @ {}", text.as_ref()));
    }

    fn table(&mut self, start: impl AsRef<str>, directive: &str, items: Vec<String>) {
        self.line(start);
        items.chunks(8).for_each(|row| self.line(format!("  {directive} {}", row.join(", "))));
        self.line("end_table");
    }

    fn write(&mut self, start: impl AsRef<str>, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.table(start, ".byte", bytes.iter().map(|byte| format!("{byte:#04x}")).collect());
        }
    }

    fn address_of(&self, object: emu::Object) -> String {
        match object {
            emu::Object::Buffer(index) => format!("{:#x}", buffer_address(index)),
            emu::Object::Global(index) => {
                layout::address_symbol(&self.prepared.emulation.function.globals[index])
            }
        }
    }

    fn settings(&mut self, target: Target, entry: &Entry) {
        let is_before_v6 = matches!(target.architecture, Architecture::V4t | Architecture::V5te);
        let stops = self.input.budget.saturating_mul(STOPS_PER_IR_INSTRUCTION);
        for (name, value) in [
            ("HARD_FLOAT", u32::from(self.abi == FloatAbi::Hard)),
            ("HAS_D32", target.features.contains(Features::D32).into()),
            ("STRICT_ALIGNMENT", (!target.allows_misaligned()).into()),
            ("DOUBLEWORD_ALIGNMENT", if is_before_v6 { 8 } else { 4 }),
            ("STACK_BOTTOM", entry.stack.start),
            ("CALLER_FRAME", entry.sp() + entry.stack_arguments.len() as u32),
            ("STACK_TOP", entry.stack.end),
            ("STOP_LIMIT", stops.saturating_add(BASE_STOPS).try_into().unwrap_or(u32::MAX)),
        ] {
            self.line(format!(".set {name}, {value:#x}"));
        }
        if !is_before_v6 && !matches!(target.architecture, Architecture::V6 | Architecture::V81m) {
            self.line("@ ARMv7, so that ld.lld links Thumb-2 code that has no build attributes.");
            self.line(".eabi_attribute Tag_CPU_arch, 10");
        }
    }

    /// The address of the word that holds a pointer into a global.
    fn pointer_word(&self, word: emu::Word, entry: &Entry) -> String {
        let index = match word {
            emu::Word::InBuffer(index, offset) => {
                return format!("{:#x}", buffer_address(index) + offset);
            }
            emu::Word::Argument(index) => index,
        };
        let signature = &self.prepared.emulation.function.signature;
        let location = Assignment::new(signature, self.abi).arguments[index];
        match location.registers().is_empty() {
            true => format!("{:#x}", entry.sp() as usize + location.stack().start),
            false => format!("saved_{}", first_register(location)),
        }
    }

    fn set_up(&mut self, entry: &Entry) {
        let Self { prepared, input, .. } = *self;
        self.line("@ The stack, with any arguments on it. The registers are at_entry, below.");
        self.line(format!("map STACK_BOTTOM, {:#x}, {JUNK_STACK:#x}", entry.stack.len()));
        self.write(format!("write {:#x}", entry.sp()), &entry.stack_arguments);
        for (index, bytes) in input.buffers.iter().enumerate() {
            self.comment(match index < self.case.input.buffers.len() {
                true => format!("Buffer {index}."),
                false => "Each lane of the arguments, then of the result, in 8 bytes or 16.".into(),
            });
            let address = buffer_address(index);
            self.line(format!("map {address:#x}, {BUFFER_WINDOW:#x}, {BUFFER_WINDOW:#x}"));
            self.write(format!("write {address:#x}"), bytes);
        }
        for (global, bytes) in prepared.emulation.function.globals.iter().zip(&input.globals) {
            self.write(
                format!("write {}", layout::address_symbol(global)),
                bytes.as_deref().unwrap_or_default(),
            );
        }
        for pointer in &input.global_pointers {
            let global = self.address_of(emu::Object::Global(pointer.global));
            self.comment(format!("An argument points into @{global}."));
            self.line(format!("add_address {global}, {}", self.pointer_word(pointer.word, entry)));
        }
        for page in self.device_pages() {
            self.comment("Device registers.");
            self.line(format!("map {page:#x}, {PAGE:#x}, 0"));
        }
        self.label("");
    }

    fn check_return(&mut self) {
        let Self { prepared, case, input, .. } = *self;
        self.comment("What every function must keep to.");
        self.line("bl check_preserved_registers");
        self.line("expect_float_modes \"the return\"");
        self.line("expect_untouched \"the caller's frame\", CALLER_FRAME, STACK_TOP");
        for (index, bytes) in input.buffers.iter().enumerate() {
            let start = buffer_address(index) as usize;
            self.line(format!(
                "expect_untouched \"the memory after buffer {index}\", {:#x}, {:#x}",
                start + bytes.len(),
                start + BUFFER_WINDOW
            ));
        }
        self.comment("What this one must do.");
        self.line("bl check_no_volatile_due");
        self.line(format!("expect_calls {}", case.expected.calls.len()));
        let result = prepared.signature().result;
        if case.expected.exits {
            return;
        }
        if prepared.source.is_wrapped {
            let (buffer, offsets) = (
                buffer_address(case.input.buffers.len()) as usize,
                lane_offsets(prepared.signature()),
            );
            let bytes = |lane: usize| offsets[case.input.args.len() + lane].clone();
            self.expect_lanes(
                "the result",
                result.ty,
                &case.expected.result,
                &format!("{buffer:#x}"),
                bytes,
            );
        } else {
            let assignment = Assignment::new(&prepared.emulation.function.signature, self.abi);
            for (piece, location) in
                prepared.emulation.entry.results.iter().zip(results(&assignment))
            {
                self.expect_piece("the result", piece, location, &case.expected.result);
            }
        }
        self.expect_memory("", &case.expected.memory);
    }

    /// Copies between the registers of a location and `value`, which has its bytes as memory would.
    fn copy_registers(&mut self, direction: &str, location: Location) {
        let registers = location.registers();
        if self.order == ByteOrder::Big && location.is_vfp() && registers.len() > 1 {
            for (word, index) in registers.enumerate() {
                self.line(format!("{direction}_registers {}, 1, {word}", register_name(index ^ 1)));
            }
        } else if !registers.is_empty() {
            self.line(format!(
                "{direction}_registers {}, {}",
                first_register(location),
                registers.len()
            ));
        }
    }

    fn fetch(&mut self, location: Location) {
        let (words, stack) = (location.registers().len(), location.stack());
        self.copy_registers("from", location);
        if !stack.is_empty() {
            self.line(format!("from_stack {}, {}, {words}", stack.start, stack.len() / 4));
        }
    }

    fn expect_piece(&mut self, whole: &str, piece: &Piece, location: Location, lanes: &[Lane]) {
        let (param, lanes) = (piece.param, &lanes[piece.lanes.clone()]);
        let (place, bits) = (
            format!("{}{whole} ({})", piece.prefix(), describe(location, self.order)),
            param.ty.width().bits(),
        );
        self.fetch(location);
        let size = if param.ty.is_scalar() { bits.next_multiple_of(32) } else { bits } as usize / 8;
        self.expect_lanes(&place, param.ty, lanes, "value", |lane| lane * size..(lane + 1) * size);
        let shift = match param.extension {
            _ if bits >= 32 || lanes.iter().any(|lane| lane.is_indeterminate()) => return,
            Extension::Zero => "lsr",
            Extension::Sign => "asr",
            Extension::None => return,
        };
        self.line(format!("expect_extension \"{place}\", {bits}, {shift}"));
    }

    fn expect_lanes(
        &mut self,
        place: &str,
        ty: Type,
        lanes: &[Lane],
        base: &str,
        bytes: impl Fn(usize) -> Range<usize>,
    ) {
        for (index, (lane, scalar)) in lanes.iter().zip(ty.lanes()).enumerate() {
            let place =
                if ty.is_scalar() { place.to_owned() } else { format!("lane {index} of {place}") };
            let width = scalar.width();
            let infinity = lane.is_any_nan().then(|| scalar.infinity());
            // A macro compares 64 bits. A NaN's sign and exponent are in the upper ones.
            for low in (0..width.bits()).step_by(64) {
                let size = (width.bits() - low).min(64);
                let place = match width.bits() > 64 {
                    true => format!("bits {low} and up of {place}"),
                    false => place.clone(),
                };
                let is_second = width.bits() > 64 && (low > 0) == (self.order == ByteOrder::Little);
                let start = bytes(index).start + if is_second { 8 } else { 0 };
                let address = format!("{base}+{start}, {}", bytes(index).len().min(8));
                let [bits, known] =
                    [lane.known_bits(), lane.known_mask(width)].map(|it| (it >> low) as u64);
                let (shown, infinity) = match known {
                    _ if let Some(infinity) = infinity.filter(|_| width.bits() <= 64) => {
                        ("a NaN".to_owned(), format!(", {infinity:#x}"))
                    }
                    0 => {
                        self.line(format!("@ {place} may be anything"));
                        continue;
                    }
                    _ if known.count_ones() == size => (format!("{bits:#x}"), String::new()),
                    _ => (format!("{bits:#x} under the mask {known:#x}"), String::new()),
                };
                self.line(format!("expect \"{place}\", \"{shown}\", {address}, {size}, {bits:#x}, {known:#x}{infinity}"));
            }
        }
    }

    fn expect_bytes(&mut self, start: String, snapshot: &Snapshot, skip: usize, size: usize) {
        let bytes = snapshot.bytes_from(skip).take(size);
        let items: Vec<_> =
            bytes.map(|byte| format!("{:#04x}{:02x}", byte.known, byte.bits)).collect();
        if !items.is_empty() {
            self.table(start, ".hword", items);
        }
    }

    fn expect_memory(&mut self, when: &str, snapshot: &Snapshot) {
        let Self { prepared, case, .. } = *self;
        let globals =
            prepared.emulation.function.globals.iter().filter(|global| global.writable).map(
                |global| {
                    (
                        format!("@{}", global.symbol),
                        layout::address_symbol(global),
                        global.size as usize,
                    )
                },
            );
        let buffers = case.input.buffers.iter().enumerate().map(|(index, bytes)| {
            (format!("buffer {index}"), format!("{:#x}", buffer_address(index)), bytes.len())
        });
        let mut skip = 0;
        for (name, address, size) in globals.chain(buffers) {
            let start = format!("expect_bytes \"{name}{when}\", {address}");
            self.expect_bytes(start, snapshot, skip, size);
            skip += size;
        }
    }

    fn callees(&mut self) {
        let Self { prepared, case, input, .. } = *self;
        for callee in &prepared.emulation.function.callees {
            self.label("");
            self.line(format!("declared {}", callee.symbol));
        }
        for (index, (call, reply)) in case.expected.calls.iter().zip(&input.replies).enumerate() {
            self.label(format!("\ncall_{}:", index + 1));
            let callee = &prepared.emulation.function.callees[reply.callee];
            let assignment = Assignment::new(&callee.signature, self.abi);
            let symbol =
                reply.callback.map_or_else(|| callee.symbol.clone(), |it| format!("callback_{it}"));
            self.line(format!("expect_callee \"call {}\", {symbol}", index + 1));
            let place = format!("call {}, to @{symbol}", index + 1);
            self.check_call(&place, call, &prepared.emulation.callees[reply.callee].1, &assignment);
            match reply.exits {
                true => self.line("b right"),
                false => self.reply(reply, callee, &assignment),
            }
        }
    }

    fn check_call(&mut self, place: &str, call: &Call, lowered: &Lowered, assignment: &Assignment) {
        for (piece, &location) in lowered.arguments.iter().zip(&assignment.arguments) {
            self.expect_piece(
                &format!("argument {} of {place}", piece.index + 1),
                piece,
                location,
                &call.args,
            );
        }
        self.line(format!("expect_call_state \"{place}\""));
        for (index, pointee) in &call.pointees {
            self.fetch(assignment.arguments[lowered.first_piece(*index)]);
            let start =
                format!("expect_pointee \"the memory behind argument {} of {place}\"", index + 1);
            self.expect_bytes(start, pointee, 0, pointee.len());
        }
        self.expect_memory(&format!(" at {place}"), &call.memory);
    }

    fn reply(&mut self, reply: &emu::Reply, callee: &emu::Callee, assignment: &Assignment) {
        self.comment("What the callee does.");
        for write in &reply.writes {
            let base = match write.place {
                emu::Place::Object(object) => self.address_of(object),
                // Such a write has no offset.
                emu::Place::Argument(index) => {
                    self.fetch(assignment.arguments[index]);
                    self.write("write_pointee", write.bytes);
                    continue;
                }
            };
            self.write(format!("write {base}{:+}", write.offset), write.bytes);
        }
        callee.returned.into_iter().for_each(|index| self.fetch(assignment.arguments[index]));
        self.line(format!("clobber {}", assignment.stack_size));
        let members =
            [&reply.result].into_iter().chain(&reply.further_results).zip(results(assignment));
        for (ty, (&member, location)) in callee.signature.result.into_iter().cycle().zip(members) {
            if callee.returned.is_none() {
                let mut bytes = vec![0; 4 * ty.words()];
                self.order.write(ty.widen(member, JUNK), &mut bytes);
                self.write("write value", &bytes);
            }
            self.copy_registers("to", location);
        }
        self.line("reply");
    }

    fn tables(&mut self, entry: &Entry) {
        self.label("");
        self.line(".section .rodata");
        self.line(".balign 4");
        self.label("scripts:");
        (1..=self.input.replies.len()).for_each(|call| self.line(format!(".word call_{call}")));
        self.line(".word 0");
        self.label("\n@ What is no argument is junk, and so are a narrow argument's upper bits");
        self.label("@ unless it is zeroext or signext.");
        let arguments =
            Assignment::new(&self.prepared.emulation.function.signature, self.abi).arguments;
        for (index, &location) in arguments.iter().enumerate() {
            self.label(format!(
                "@ Argument {} is in {}.",
                index + 1,
                describe(location, self.order)
            ));
        }
        self.label("at_entry:");
        for (row, words) in entry.registers.chunks(4).enumerate() {
            let words: Vec<String> = words.iter().map(|word| format!("{word:#010x}")).collect();
            let names = match 4 * row {
                first if first < S0 => format!("r{first} to r{}", first + 3),
                first => format!("q{}", (first - S0) / 4),
            };
            self.line(format!(".word {}    @ {names}", words.join(", ")));
        }
        self.label("");
    }
}
