//! Links one object for the guest's address space.
//!
//! An object holds many unrelated functions, so nothing that one of them needs may spoil the rest.
//! An undefined symbol gets a stub and an unmapped address, and a relocation that cannot be applied
//! leaves a gap. Only an input that reaches one of those is unsupported.

pub(crate) mod field;
mod image;

use std::collections::HashMap;

use foldcheck_arch::{ByteOrder, Target};
pub(crate) use image::Image;

use self::field::{Field, Formula};
use self::image::{Definition, Import, STUB_SIZE};
use crate::elf::{Area, Encoding, Home, Object, Relocation, Symbol, SymbolKind};
use crate::helpers::Helper;
use crate::layout::{HOST_PAGE, PAGE, STATIC_BASE};
use crate::{Error, Unsupported};

/// Junk after each section of data, so that an access past its end reaches no other.
const PADDING: u32 = 32;
/// As an address it is unmapped and no undefined symbol's, so code that loads once too often traps.
const STACK_GUARD: u32 = 0xff0a_0d00;

/// `pop {pc}` in Thumb, then in ARM. The host does the callee's work just before, and pushes the
/// return address, which leaves lr free for junk.
const IMPORT_STUB: [u32; 3] = [0x46c0_bd00, 0xe49d_f004, 0];
/// `bx pc` in Thumb, then `ldr pc, [pc, #-4]` in ARM; the destination follows.
const VENEER: [u32; 2] = [0x46c0_4778, 0xe51f_f004];

/// What a symbol stands for.
#[derive(Clone, Copy)]
enum Value {
    Address(u32),
    /// An address that is known to hold this instruction set.
    Function(u32, Encoding),
    Import(usize),
    GotOrigin,
    /// It is in a section that is not loaded, such as an unwinding table.
    Unavailable,
}

struct Linker<'a> {
    object: &'a Object<'a>,
    image: Image,
    section_addresses: Vec<Option<u32>>,
    /// One for each symbol.
    values: Vec<Value>,
    got_origin: u32,
    /// Addresses by the value that they hold.
    got: HashMap<u32, u32>,
    /// Addresses by their destination.
    veneers: HashMap<u32, u32>,
}

pub(crate) fn link(object: &Object<'_>, target: Target) -> Result<Image, Error> {
    if let Some(stated) = object.attributes.float_abi().filter(|&stated| stated != target.float_abi)
    {
        return Err(Error::WrongFloatAbi { object: stated, target: target.float_abi });
    }
    if object.byte_order != target.byte_order {
        return Err(Error::WrongByteOrder(object.byte_order));
    }
    let mut linker = Linker {
        object,
        image: Image::empty(),
        section_addresses: Vec::new(),
        values: Vec::new(),
        got_origin: 0,
        got: HashMap::new(),
        veneers: HashMap::new(),
    };
    linker.place_sections()?;
    linker.resolve_symbols()?;
    linker.apply_relocations()?;
    for area in [Area::Code, Area::Constants, Area::Variables] {
        linker.allocate(area, HOST_PAGE, 0, &[])?;
    }
    linker.image.variable_symbols.sort_unstable_by_key(|range| range.start);
    linker.image.marks_data =
        object.symbols.iter().any(|it| matches!(it.kind, SymbolKind::Mapping(_)));
    Ok(linker.image)
}

impl Linker<'_> {
    /// Appends `size` bytes to an area: `bytes`, then zeros.
    fn allocate(&mut self, area: Area, align: u32, size: u32, bytes: &[u8]) -> Result<u32, Error> {
        let segment = self.image.segment_mut(area);
        let padding = if area != Area::Code && size > 0 { PADDING } else { 0 };
        let start = u64::from(segment.range().end).next_multiple_of(align.into());
        if start + u64::from(size) + u64::from(padding) > segment.room.end.into() {
            let what = if area == Area::Code { "bytes of code" } else { "bytes of data" };
            return Err(Error::TooLarge { what, limit: segment.room.len() as u32 });
        }
        let start = start as u32;
        segment.pad_to(start);
        segment.bytes.extend_from_slice(bytes);
        segment.bytes.resize((start + size - segment.room.start) as usize, 0);
        segment.pad_to(start + size + padding);
        if padding > 0 {
            self.image.add_data(area, start..(start + size).next_multiple_of(align.min(PAGE)));
        }
        Ok(start)
    }

    /// Like [`Self::allocate`], at an address that has this alignment and no more.
    fn place(&mut self, area: Area, align: u32, size: u32, bytes: &[u8]) -> Result<u32, Error> {
        if size > 0 && align < PAGE {
            // With all its other low bits set, it also shows an `orr` that stands for an `add`.
            let block = (2 * align).max(32);
            let segment = self.image.segment_mut(area);
            let end = segment.range().end;
            segment.pad_to((end + align).next_multiple_of(block) - align);
        }
        self.allocate(area, align, size, bytes)
    }

    /// Those of code are instructions.
    fn append_words(&mut self, area: Area, words: &[u32]) -> Result<u32, Error> {
        let order = if area == Area::Code { ByteOrder::Little } else { self.object.byte_order };
        let bytes: Vec<u8> = words.iter().flat_map(|&word| order.word(word)).collect();
        self.allocate(area, 4, bytes.len() as u32, &bytes)
    }

    fn place_sections(&mut self) -> Result<(), Error> {
        for section in &self.object.sections {
            // Hand-written assembly often states no alignment, and gets away with it.
            let is_lenient = section.is_runtime || section.area == Some(Area::Code);
            let alignment = section.alignment.max(if is_lenient { 4 } else { 1 });
            let address =
                section.area.map(|area| self.place(area, alignment, section.size, &section.bytes));
            let address = address.transpose()?;
            if let Some((area, start)) = section.area.zip(address).filter(|_| section.is_runtime) {
                self.image.add_to_runtime(area, start..start + section.size);
            }
            self.section_addresses.push(address);
        }
        self.image.spans = self.object.spans();
        for span in &mut self.image.spans {
            let base = self.section_addresses[span.section].unwrap_or_default();
            span.range = base + span.range.start..base + span.range.end;
        }
        self.image.first_stub = self.append_words(Area::Code, &[])?;
        self.got_origin = self.append_words(Area::Constants, &[])?;
        Ok(())
    }

    fn resolve_symbols(&mut self) -> Result<(), Error> {
        self.import("a callback")?;
        self.image.definitions.reserve(self.object.symbols.len());
        for symbol in &self.object.symbols {
            let value = match symbol.home {
                Home::Absolute(value) => Value::Address(value),
                Home::Undefined => self.import(&symbol.name)?,
                Home::Common { alignment } => {
                    let address = self.place(Area::Variables, alignment, symbol.size, &[])?;
                    if symbol.is_runtime {
                        self.image.add_to_runtime(Area::Variables, address..address + symbol.size);
                    }
                    self.define(symbol, Area::Variables, address, 0)
                }
                Home::Section { index, offset } => {
                    let section = &self.object.sections[index];
                    match section.area.zip(self.section_addresses[index]) {
                        Some((area, base)) => self.define(
                            symbol,
                            area,
                            base.wrapping_add(offset),
                            section.size.saturating_sub(offset),
                        ),
                        None => Value::Unavailable,
                    }
                }
            };
            self.values.push(value);
        }
        Ok(())
    }

    fn import(&mut self, name: &str) -> Result<Value, Error> {
        Ok(match name {
            "_GLOBAL_OFFSET_TABLE_" => Value::GotOrigin,
            "__stack_chk_guard" => {
                Value::Address(self.append_words(Area::Constants, &[STACK_GUARD])?)
            }
            _ => {
                self.append_words(Area::Code, &IMPORT_STUB)?;
                self.image.imports.push(Import { name: name.into(), helper: Helper::find(name) });
                Value::Import(self.image.imports.len() - 1)
            }
        })
    }

    /// `room` is what is left of the symbol's section.
    fn define(&mut self, symbol: &Symbol<'_>, area: Area, address: u32, room: u32) -> Value {
        let (value, encoding) = match symbol.kind {
            SymbolKind::Function(encoding) => (Value::Function(address, encoding), encoding),
            _ => (Value::Address(address), self.encoding_at(address)),
        };
        if area == Area::Variables && symbol.is_exported() && !symbol.is_runtime && symbol.size > 0
        {
            self.image.variable_symbols.push(address..address + symbol.size);
        }
        let gives_way = symbol.local || symbol.is_runtime;
        if symbol.is_named() && !(gives_way && self.image.definition(&symbol.name).is_some()) {
            let size = if symbol.size > 0 { symbol.size } else { room };
            let definition = Definition { address, size, area, encoding };
            self.image.definitions.insert(symbol.name.to_string(), definition);
        }
        value
    }

    fn encoding_at(&self, address: u32) -> Encoding {
        let spans = &self.image.spans;
        let span = spans.get(spans.partition_point(|span| span.range.end <= address));
        span.filter(|span| span.range.contains(&address)).map_or(Encoding::Arm, |s| s.encoding)
    }

    fn apply_relocations(&mut self) -> Result<(), Error> {
        for (index, section) in self.object.sections.iter().enumerate() {
            let Some((area, base)) = section.area.zip(self.section_addresses[index]) else {
                continue;
            };
            for relocation in &section.relocations {
                let place = base + relocation.offset;
                let rest = section.bytes.get(relocation.offset as usize..).unwrap_or_default();
                match self.relocate(relocation, place, rest)? {
                    Some((field, bits)) => {
                        let segment = self.image.segment_mut(area);
                        let bytes = &mut segment.bytes[(place - segment.room.start) as usize..];
                        field
                            .order(self.object.byte_order)
                            .write(bits.into(), &mut bytes[..field.size()]);
                    }
                    None => self.leave_gap(relocation, index, base),
                }
            }
        }
        Ok(())
    }

    /// The new bits of the field that starts `bytes`, if the relocation can be applied.
    fn relocate(
        &mut self,
        relocation: &Relocation,
        place: u32,
        bytes: &[u8],
    ) -> Result<Option<(Field, u32)>, Error> {
        let Some((formula, field)) = field::describe(relocation.kind) else {
            return Ok(None);
        };
        let bits = field.load(bytes, self.object.byte_order);
        let bits = bits.ok_or_else(|| Error::malformed("a relocation overruns its section"))?;
        let addend = relocation.addend.unwrap_or_else(|| field.addend(bits));
        let value = self.values[relocation.symbol];
        let symbol = match value {
            Value::Address(address) => address,
            Value::Function(address, encoding) => address | encoding.thumb_bit(),
            Value::Import(index) => self.image.import_address(index),
            Value::GotOrigin => self.got_origin,
            Value::Unavailable => return Ok(None),
        };
        let (to, from) = match formula {
            Formula::Absolute => (symbol, 0),
            Formula::Relative => (symbol, place),
            Formula::GotEntryRelative => (self.got_entry(symbol)?, place),
            Formula::GotEntryOffset => (self.got_entry(symbol)?, self.got_origin),
            Formula::FromStaticBase => (symbol, STATIC_BASE),
            Formula::OffsetEntryRelative => {
                (self.got_entry(symbol.wrapping_sub(STATIC_BASE))?, place)
            }
            Formula::IndexRelative { has_offset } => {
                let offset = if has_offset { symbol.wrapping_sub(STATIC_BASE) } else { 0 };
                (self.append_words(Area::Constants, &[1, offset])?, place)
            }
            Formula::FromGot => (symbol, self.got_origin),
            Formula::GotRelative => (self.got_origin, place),
            Formula::Branch => match self.branch_target(value, symbol, field, addend)? {
                Some(target) => (target, place),
                None => return Ok(None),
            },
        };
        let patched = field.patch(bits, to.wrapping_add_signed(addend).wrapping_sub(from));
        Ok(patched.map(|bits| (field, bits)))
    }

    /// Where a branch must go to reach `symbol` without leaving its own instruction set.
    fn branch_target(
        &mut self,
        value: Value,
        symbol: u32,
        field: Field,
        addend: i32,
    ) -> Result<Option<u32>, Error> {
        let offset = addend.wrapping_add(field.pc_bias());
        let stub = if let Value::Import(index) = value {
            if offset != 0 {
                return Ok(None);
            }
            self.image.stub_address(index)
        } else {
            let destination = (symbol & !1).wrapping_add_signed(offset);
            let encoding = match value {
                Value::Function(_, encoding) => encoding,
                _ => self.encoding_at(destination),
            };
            if encoding == field.encoding() || encoding == Encoding::Data {
                return Ok(Some(symbol & !1));
            }
            self.veneer(destination | encoding.thumb_bit())?
        };
        let entry = if field.encoding() == Encoding::Arm { stub + 4 } else { stub };
        Ok(Some(entry.wrapping_sub(offset as u32)))
    }

    fn veneer(&mut self, destination: u32) -> Result<u32, Error> {
        if let Some(&address) = self.veneers.get(&destination) {
            return Ok(address);
        }
        let literal = u32::from_le_bytes(self.object.byte_order.word(destination));
        let words: [u32; STUB_SIZE as usize / 4] = [VENEER[0], VENEER[1], literal];
        let address = self.append_words(Area::Code, &words)?;
        self.veneers.insert(destination, address);
        Ok(address)
    }

    fn got_entry(&mut self, value: u32) -> Result<u32, Error> {
        if let Some(&address) = self.got.get(&value) {
            return Ok(address);
        }
        let address = self.append_words(Area::Constants, &[value])?;
        self.got.insert(value, address);
        Ok(address)
    }

    /// In code the gap is the whole function, as the field may be in its literal pool.
    fn leave_gap(&mut self, relocation: &Relocation, section_index: usize, base: u32) {
        let section = &self.object.sections[section_index];
        let at = relocation.offset;
        let mut gap = at..section.size.min(at + 4);
        if section.area == Some(Area::Code) {
            gap = 0..section.size;
            for symbol in &self.object.symbols {
                if let (SymbolKind::Function(_), Home::Section { index, offset }) =
                    (symbol.kind, symbol.home)
                    && index == section_index
                {
                    match offset <= at {
                        true => gap.start = gap.start.max(offset),
                        false => gap.end = gap.end.min(offset),
                    }
                }
            }
        }
        let gap = base + gap.start..base + gap.end;
        if self.image.gaps.last().is_none_or(|(last, _)| *last != gap) {
            let symbol = self.object.symbols[relocation.symbol].name.to_string();
            self.image.gaps.push((gap, Unsupported::Relocation { kind: relocation.kind, symbol }));
        }
    }
}
