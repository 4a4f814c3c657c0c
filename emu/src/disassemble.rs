//! Listings of functions, for people to read.
//!
//! They are made from the unlinked object and show only offsets and names, so a function reads the
//! same in a batch as alone.

use std::fmt;
use std::ops::Range;

use foldcheck_arch::Target;

use crate::decode::Decoder;
use crate::elf::{Area, Encoding, Home, Object, Relocation, SymbolKind};
use crate::link::field::{self, Formula};
use crate::{Error, Site};

/// One instruction, or one item of a literal pool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The distance from the start of the function, as in a [`Site`].
    pub offset: u32,
    /// Whether it is an instruction.
    pub kind: LineKind,
    /// The bytes, before relocation. Those of an instruction are little-endian.
    pub bytes: Vec<u8>,
    /// The assembly. A direct branch names its target.
    pub text: String,
    /// What a branch or a relocation refers to, as `symbol` or `symbol+0x10`.
    pub target: Option<String>,
}

/// What a [`Line`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// An instruction.
    Instruction,
    /// Part of a literal pool or a jump table, or bytes that do not decode.
    Data,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:4x}:  {}", self.offset, self.text)?;
        match &self.target {
            Some(target) if !self.text.ends_with(&format!(" {target}")) => {
                write!(f, "  @ {target}")
            }
            _ => Ok(()),
        }
    }
}

/// The names of the functions that `object` defines, in the order of their code.
pub fn function_symbols(object: &[u8]) -> Result<Vec<String>, Error> {
    let object = Object::parse(object)?;
    let mut functions: Vec<_> = (object.symbols.iter())
        .filter_map(|symbol| match (symbol.kind, symbol.home) {
            (SymbolKind::Function(_), Home::Section { index, offset }) => {
                Some((index, offset, symbol.name.to_string()))
            }
            _ => None,
        })
        .collect();
    functions.sort();
    Ok(functions.into_iter().map(|(_, _, name)| name).collect())
}

/// The code of the function `symbol`, with its literal pools.
pub fn disassemble(object: &[u8], target: Target, symbol: &str) -> Result<Vec<Line>, Error> {
    let object = Object::parse(object)?;
    let listing =
        Listing::of(&object, symbol).ok_or_else(|| Error::NoSuchFunction(symbol.into()))?;
    let decoder = Decoder::new(target)?;
    let mut lines = Vec::new();
    for span in object.spans().iter().filter(|span| span.section == listing.section) {
        let range =
            span.range.start.max(listing.range.start)..span.range.end.min(listing.range.end);
        listing.add_span(&decoder, range, span.encoding, &mut lines)?;
    }
    Ok(lines)
}

/// The function being listed. Addresses are offsets in its section.
struct Listing<'a> {
    object: &'a Object<'a>,
    name: &'a str,
    section: usize,
    range: Range<u32>,
    relocations: Vec<Relocation>,
}

impl<'a> Listing<'a> {
    fn of(object: &'a Object<'a>, name: &'a str) -> Option<Self> {
        let symbol = object.symbols.iter().find(|s| s.is_named() && s.name == name)?;
        let Home::Section { index, offset: start } = symbol.home else {
            return None;
        };
        let section = Some(&object.sections[index]).filter(|s| s.area == Some(Area::Code))?;
        let later_functions = object.symbols.iter().filter_map(|s| match (s.kind, s.home) {
            (SymbolKind::Function(_), Home::Section { index: other, offset }) => {
                (other == index && offset > start).then_some(offset)
            }
            _ => None,
        });
        let range = match symbol.size {
            0 => start..later_functions.min().unwrap_or(section.size),
            size => start..start + size,
        };
        let mut relocations = section.relocations.clone();
        relocations.retain(|relocation| range.contains(&relocation.offset));
        relocations.sort_by_key(|relocation| relocation.offset);
        Some(Self { object, name, section: index, range, relocations })
    }

    fn bytes(&self, range: Range<u32>) -> &[u8] {
        &self.object.sections[self.section].bytes[range.start as usize..range.end as usize]
    }

    fn add_span(
        &self,
        decoder: &Decoder,
        mut rest: Range<u32>,
        encoding: Encoding,
        lines: &mut Vec<Line>,
    ) -> Result<(), Error> {
        while !rest.is_empty() {
            for instruction in decoder.decode(self.bytes(rest.clone()), rest.start, encoding)? {
                let range = rest.start..rest.start + instruction.size;
                rest.start = range.end;
                let mut line = self.line(range, LineKind::Instruction, instruction.text);
                if let Some(destination) = instruction.destination {
                    let target = line.target.get_or_insert_with(|| self.label(destination));
                    line.text.truncate(line.text.rfind('#').unwrap_or(line.text.len()));
                    line.text.push_str(target);
                }
                lines.push(line);
            }
            if !rest.is_empty() {
                let line = self.data(rest.clone(), if encoding == Encoding::Thumb { 2 } else { 4 });
                rest.start += line.bytes.len() as u32;
                lines.push(line);
            }
        }
        Ok(())
    }

    /// The largest aligned item, of at most `most` bytes, at the start of `rest`.
    fn data(&self, rest: Range<u32>, most: u32) -> Line {
        let fits = |size| size <= most.min(rest.len() as u32) && rest.start.is_multiple_of(size);
        let larger = [(4, ".word"), (2, ".short")].into_iter().find(|&(size, _)| fits(size));
        let (size, directive) = larger.unwrap_or((1, ".byte"));
        let range = rest.start..rest.start + size;
        let (value, digits) =
            (self.object.byte_order.read(self.bytes(range.clone())), 2 * size as usize);
        self.line(range, LineKind::Data, format!("{directive} 0x{value:0digits$x}"))
    }

    fn line(&self, range: Range<u32>, kind: LineKind, text: String) -> Line {
        let relocation = self.relocations.binary_search_by_key(&range.start, |r| r.offset).ok();
        Line {
            offset: range.start - self.range.start,
            kind,
            text,
            target: relocation.map(|index| self.referent(&self.relocations[index])),
            bytes: self.bytes(range).to_vec(),
        }
    }

    fn referent(&self, relocation: &Relocation) -> String {
        let symbol = &self.object.symbols[relocation.symbol];
        let Some((formula, field)) = field::describe(relocation.kind) else {
            return symbol.name.to_string();
        };
        let bits =
            field.load(self.bytes(relocation.offset..self.range.end), self.object.byte_order);
        let addend = relocation.addend.or(bits.map(|bits| field.addend(bits))).unwrap_or(0);
        let offset = match formula {
            Formula::Absolute | Formula::FromGot | Formula::FromStaticBase => addend,
            Formula::OffsetEntryRelative | Formula::IndexRelative { .. } => {
                return format!("{}(TLS)", symbol.name);
            }
            Formula::Branch => addend.wrapping_add(field.pc_bias()),
            // In the others the addend mostly makes up for the position of some instruction.
            Formula::GotEntryRelative | Formula::GotEntryOffset => {
                return format!("{}(GOT)", symbol.name);
            }
            Formula::Relative | Formula::GotRelative => return format!("{}(PREL)", symbol.name),
        };
        match (symbol.kind, symbol.home) {
            (SymbolKind::Container, Home::Section { index, .. }) if offset >= 0 => {
                self.site(index, offset as u32).to_string()
            }
            _ if offset < 0 => format!("{}-{:#x}", symbol.name, offset.unsigned_abs()),
            _ => Site { symbol: symbol.name.to_string(), offset: offset as u32 }.to_string(),
        }
    }

    /// Names the destination of a branch that the assembler resolved.
    fn label(&self, address: u32) -> String {
        self.site(self.section, address).to_string()
    }

    fn site(&self, section: usize, address: u32) -> Site {
        if section == self.section && self.range.contains(&address) {
            return Site { symbol: self.name.into(), offset: address - self.range.start };
        }
        let owner = self.object.symbols.iter().filter(|s| s.is_named()).find_map(|symbol| {
            let Home::Section { index, offset: start } = symbol.home else {
                return None;
            };
            let offset = address.checked_sub(start).filter(|_| index == section)?;
            (offset < symbol.size.max(1)).then_some((&symbol.name, offset))
        });
        let (name, offset) = owner.unwrap_or((&self.object.sections[section].name, address));
        Site { symbol: name.to_string(), offset }
    }
}
