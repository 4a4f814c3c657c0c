//! Tells that two objects have the same code for a function, so that one run serves both.

use std::collections::HashMap;
use std::ops::Range;

use foldcheck_arch::{Instruction, InstructionSet};

use crate::Error;
use crate::elf::{Area, Encoding, Home, Object, Relocation, Span, Symbol, SymbolKind};

/// All of an object that a call to one function can depend on.
#[derive(Clone, PartialEq, Eq)]
pub struct Fingerprint(Vec<Piece>);

/// A function or a variable. Its offsets count from its start.
#[derive(Clone, PartialEq, Eq)]
struct Piece {
    name: String,
    kind: SymbolKind,
    area: Option<Area>,
    is_local: bool,
    size: u32,
    alignment: u32,
    /// From the first piece, if it is in that one's section. An assembler resolves such distances itself.
    distance: Option<u32>,
    bytes: Vec<u8>,
    encodings: Vec<(u32, Encoding)>,
    /// Each with its symbol's name in place of that one's number.
    relocations: Vec<(Relocation, String)>,
}

/// An object, ready to give the fingerprints of its functions.
pub struct Fingerprinter<'a> {
    object: Object<'a>,
    spans: Vec<Span>,
    /// The numbers of the defined symbols.
    by_name: HashMap<String, usize>,
}

impl<'a> Fingerprinter<'a> {
    /// Reads an ELF relocatable object.
    pub fn new(object: &'a [u8]) -> Result<Self, Error> {
        let mut object = Object::parse(object)?;
        object.sections.iter_mut().for_each(|it| it.relocations.sort_by_key(|it| it.offset));
        let defined = object
            .symbols
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_named() && it.home != Home::Undefined);
        let by_name = defined.map(|(number, it)| (it.name.to_string(), number)).collect();
        Ok(Self { spans: object.spans(), object, by_name })
    }

    /// That of a program's functions and variables, and of all that they name. `None` if they may
    /// use something that has no symbol and size of its own.
    pub fn of<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Option<Fingerprint> {
        let mut members =
            Vec::from_iter(names.into_iter().filter_map(|it| self.by_name.get(it).copied()));
        let (home, origin) = extent(&self.object.symbols[*members.first()?])?;
        let mut pieces = Vec::new();
        while let Some(&number) = members.get(pieces.len()) {
            let symbol = &self.object.symbols[number];
            let (section, range) = extent(symbol)?;
            for relocation in self.relocations(section, &range) {
                let is_defined = self.object.symbols[relocation.symbol].home != Home::Undefined;
                if is_defined && !members.contains(&relocation.symbol) {
                    members.push(relocation.symbol);
                }
            }
            let distance = (section == home).then(|| range.start.wrapping_sub(origin.start));
            pieces.push(Piece { distance, ..self.piece(symbol, section, &range) });
        }
        let extents =
            Vec::from_iter(members.iter().filter_map(|&it| extent(&self.object.symbols[it])));
        extents
            .iter()
            .all(|(section, range)| self.stays_within(*section, range, &extents))
            .then_some(Fingerprint(pieces))
    }

    fn relocations(&self, section: usize, range: &Range<u32>) -> &[Relocation] {
        let all = &self.object.sections[section].relocations;
        let first_from = |offset| all.partition_point(|it| it.offset < offset);
        &all[first_from(range.start)..first_from(range.end)]
    }

    fn spans(&self, section: usize, range: &Range<u32>) -> &[Span] {
        let first_from = |offset| {
            self.spans.partition_point(|it| (it.section, it.range.start) < (section, offset))
        };
        &self.spans[first_from(range.start)..first_from(range.end)]
    }

    fn piece(&self, symbol: &Symbol<'_>, section: usize, range: &Range<u32>) -> Piece {
        let (data, spans) = (&self.object.sections[section], self.spans(section, range));
        let is_all_code = !spans.is_empty() && spans.iter().all(|it| it.encoding != Encoding::Data);
        // Instructions alone need no more than a word.
        let bounds = range.start | data.alignment | if is_all_code { 4 } else { 0 };
        let relocations = self.relocations(section, range).iter().map(|it| {
            let name = self.object.symbols[it.symbol].name.to_string();
            (Relocation { offset: it.offset - range.start, symbol: 0, ..*it }, name)
        });
        Piece {
            name: symbol.name.to_string(),
            kind: symbol.kind,
            area: data.area,
            is_local: symbol.local,
            size: symbol.size,
            alignment: 1 << bounds.trailing_zeros(),
            distance: None,
            bytes: data
                .bytes
                .get(range.start as usize..range.end as usize)
                .unwrap_or_default()
                .to_vec(),
            encodings: spans.iter().map(|it| (it.range.start - range.start, it.encoding)).collect(),
            relocations: relocations.collect(),
        }
    }

    /// Whether each branch and literal load of some code has a relocation, or leads into `extents`.
    fn stays_within(
        &self,
        section: usize,
        range: &Range<u32>,
        extents: &[(usize, Range<u32>)],
    ) -> bool {
        let (bytes, relocations) =
            (&self.object.sections[section].bytes, self.relocations(section, range));
        self.spans(section, range).iter().all(|span| {
            let set = match span.encoding {
                Encoding::Arm => InstructionSet::Arm,
                Encoding::Thumb => InstructionSet::Thumb,
                Encoding::Data => return true,
            };
            let (mut at, end) = (span.range.start, span.range.end.min(range.end));
            while let Some(instruction) = Instruction::fetch(&bytes[at as usize..end as usize], set)
            {
                if let Some(target) = instruction.relative_target(at)
                    && !extents
                        .iter()
                        .any(|(other, range)| *other == section && range.contains(&target))
                    && relocations.binary_search_by_key(&at, |it| it.offset).is_err()
                {
                    return false;
                }
                at += instruction.size();
            }
            true
        })
    }
}

/// The section and the offsets of a symbol that states its size.
fn extent(symbol: &Symbol<'_>) -> Option<(usize, Range<u32>)> {
    let Home::Section { index, offset } = symbol.home else { return None };
    let range = offset..offset.checked_add(symbol.size)?;
    (symbol.is_named() && !range.is_empty()).then_some((index, range))
}
