//! A linked object: its bytes, and what lies at each address.

use std::collections::HashMap;
use std::ops::Range;

use crate::elf::{Area, Encoding, Span};
use crate::helpers::Helper;
use crate::junk::Junk;
use crate::layout::{CODE, CONSTANTS, IMPORTS, PAGE, VARIABLES, covers, overlaps, page_of};
use crate::{Site, Unsupported};

/// The bytes that a stub takes. It has a Thumb entry at its start and an ARM entry 4 bytes in.
pub(super) const STUB_SIZE: u32 = 12;

pub(crate) struct Image {
    pub(crate) code: Segment,
    pub(crate) constants: Segment,
    pub(crate) variables: Segment,
    pub(super) definitions: HashMap<String, Definition>,
    /// Sorted by address.
    pub(crate) spans: Vec<Span>,
    /// Whether they tell literal pools from instructions.
    pub(crate) marks_data: bool,
    /// The undefined symbols. Import `i` has stub `i`; the stubs after those are veneers.
    pub(crate) imports: Vec<Import>,
    pub(crate) first_stub: u32,
    /// The code of a [`Runtime`](crate::Runtime), and its variables, which any function may change.
    pub(crate) runtime_code: Range<u32>,
    pub(crate) runtime_variables: Vec<Range<u32>>,
    /// The exported variables, sorted. Code that may use one is told of it.
    pub(super) variable_symbols: Vec<Range<u32>>,
    /// Code and data that a relocation could not complete.
    pub(super) gaps: Vec<(Range<u32>, Unsupported)>,
}

/// The initial bytes of one area.
pub(crate) struct Segment {
    pub(super) room: Range<u32>,
    pub(crate) bytes: Vec<u8>,
    /// Its sections of data, in order, each up to the next multiple of its alignment.
    data: Vec<Range<u32>>,
}

impl Segment {
    pub(crate) fn range(&self) -> Range<u32> {
        self.room.start..self.room.start + self.bytes.len() as u32
    }

    pub(crate) fn slice(&self, range: Range<u32>) -> &[u8] {
        &self.bytes[(range.start - self.room.start) as usize..][..range.len()]
    }

    /// The bytes from an address to the end; none if the address is elsewhere.
    #[inline]
    pub(crate) fn rest_from(&self, address: u32) -> &[u8] {
        self.bytes.get(address.wrapping_sub(self.room.start) as usize..).unwrap_or_default()
    }

    /// Appends junk.
    pub(super) fn pad_to(&mut self, end: u32) {
        let gap = self.range().end..end;
        self.bytes.extend(gap.map(|at| Junk::FIXED.page(page_of(at))[(at % PAGE) as usize]));
    }
}

/// A named symbol that the object defines.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub(crate) address: u32,
    /// The symbol's size, or the rest of its section if it states none.
    pub(crate) size: u32,
    pub(crate) area: Area,
    pub(crate) encoding: Encoding,
}

pub(crate) struct Import {
    pub(crate) name: String,
    pub(crate) helper: Option<Helper>,
}

impl Image {
    /// The import that has no symbol, and whose stub serves every callback.
    pub(crate) const CALLBACK_IMPORT: usize = 0;

    pub(super) fn empty() -> Self {
        let segment = |room| Segment { room, bytes: Vec::new(), data: Vec::new() };
        Self {
            code: segment(CODE),
            constants: segment(CONSTANTS),
            variables: segment(VARIABLES),
            definitions: HashMap::new(),
            spans: Vec::new(),
            marks_data: false,
            imports: Vec::new(),
            first_stub: CODE.start,
            runtime_code: 0..0,
            runtime_variables: Vec::new(),
            variable_symbols: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub(crate) fn segments(&self) -> [&Segment; 3] {
        [&self.code, &self.constants, &self.variables]
    }

    pub(super) fn segment_mut(&mut self, area: Area) -> &mut Segment {
        match area {
            Area::Code => &mut self.code,
            Area::Constants => &mut self.constants,
            Area::Variables => &mut self.variables,
        }
    }

    pub(super) fn add_to_runtime(&mut self, area: Area, range: Range<u32>) {
        match area {
            _ if range.is_empty() => {}
            Area::Code if self.runtime_code.is_empty() => self.runtime_code = range,
            // Its sections follow all of the object's own.
            Area::Code => self.runtime_code.end = range.end,
            Area::Variables => self.runtime_variables.push(range),
            Area::Constants => {}
        }
    }

    pub(super) fn add_data(&mut self, area: Area, range: Range<u32>) {
        self.segment_mut(area).data.push(range);
    }

    /// Whether some bytes lie within a section of data, and in no exported variable.
    pub(crate) fn is_anonymous_data(&self, range: &Range<u32>) -> bool {
        let first_after = |sorted: &[Range<u32>]| {
            sorted.get(sorted.partition_point(|it| it.end <= range.start)).cloned()
        };
        let segment = if range.start < VARIABLES.start { &self.constants } else { &self.variables };
        first_after(&segment.data).is_some_and(|section| covers(&section, range))
            && !first_after(&self.variable_symbols).is_some_and(|symbol| overlaps(&symbol, range))
    }

    /// The bytes of its variables that no exported symbol covers.
    pub(crate) fn private_variables(&self) -> Vec<Range<u32>> {
        let mut ranges = Vec::new();
        for section in &self.variables.data {
            let mut start = section.start;
            for symbol in self.variable_symbols.iter().filter(|it| overlaps(it, section)) {
                ranges.push(start..symbol.start);
                start = start.max(symbol.end);
            }
            ranges.push(start..section.end);
        }
        ranges.retain(|range| !range.is_empty());
        ranges
    }

    pub(crate) fn definition(&self, name: &str) -> Option<Definition> {
        self.definitions.get(name).copied()
    }

    /// Names an address. It searches all symbols, as only failures need it.
    pub(crate) fn site(&self, address: u32) -> Site {
        let segment = self.segments().into_iter().find(|s| s.range().contains(&address));
        let before = segment.map_or(0..0, |segment| segment.room.start..address + 1);
        let nearest = (self.definitions.iter())
            .filter(|(_, definition)| before.contains(&definition.address))
            .max_by_key(|&(name, definition)| (definition.address, name));
        match nearest {
            Some((name, at)) => Site { symbol: name.clone(), offset: address - at.address },
            None => Site { symbol: String::new(), offset: address },
        }
    }

    /// Why `range` cannot be used, if it cannot.
    pub(crate) fn gap_in(&self, range: &Range<u32>) -> Option<&Unsupported> {
        self.gaps.iter().find(|(gap, _)| overlaps(gap, range)).map(|(_, reason)| reason)
    }

    pub(crate) fn stub_address(&self, index: usize) -> u32 {
        self.first_stub + index as u32 * STUB_SIZE
    }

    /// The index of the import whose stub is at `address`.
    pub(crate) fn import_with_stub(&self, address: u32) -> Option<usize> {
        let index = (address.checked_sub(self.first_stub)? / STUB_SIZE) as usize;
        (index < self.imports.len()).then_some(index)
    }

    /// The value of an undefined symbol: the middle of its share, as offsets can be negative.
    pub(crate) fn import_address(&self, index: usize) -> u32 {
        IMPORTS.start + index as u32 * self.import_share() + self.import_share() / 2
    }

    /// The index of the import whose share holds `address`.
    pub(crate) fn import_near(&self, address: u32) -> Option<usize> {
        let index = (address.checked_sub(IMPORTS.start)? / self.import_share()) as usize;
        (index < self.imports.len()).then_some(index)
    }

    /// Small, so that a wild pointer is rarely mistaken for a use of an undefined symbol.
    fn import_share(&self) -> u32 {
        let most = IMPORTS.len() / self.imports.len().next_power_of_two();
        (most as u32).min(64 * PAGE)
    }
}
