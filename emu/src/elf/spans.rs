//! Divides code sections into ARM code, Thumb code and literal pools.
//!
//! Mapping symbols say which is which. Function symbols count too, for objects without them.

use std::ops::Range;

use super::{Area, Home, Object, SymbolKind};

/// How to read some bytes of a code section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Arm,
    Thumb,
    Data,
}

impl Encoding {
    pub(super) fn of_mapping_symbol(name: &str) -> Option<Self> {
        match name.as_bytes() {
            [b'$', letter] | [b'$', letter, b'.', ..] => match letter {
                b'a' => Some(Self::Arm),
                b't' => Some(Self::Thumb),
                b'd' => Some(Self::Data),
                _ => None,
            },
            _ => None,
        }
    }

    /// The bit that an address carries to select this instruction set.
    pub(crate) fn thumb_bit(self) -> u32 {
        u32::from(self == Self::Thumb)
    }
}

/// Bytes of one encoding, within one function.
#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) section: usize,
    pub(crate) range: Range<u32>,
    pub(crate) encoding: Encoding,
}

impl Object<'_> {
    /// The spans of all code sections, in order.
    pub(crate) fn spans(&self) -> Vec<Span> {
        let mut starts = Vec::new();
        for symbol in &self.symbols {
            if let SymbolKind::Function(encoding) | SymbolKind::Mapping(encoding) = symbol.kind
                && let Home::Section { index, offset } = symbol.home
                && self.sections[index].area == Some(Area::Code)
            {
                // At one address, a mapping symbol sorts last and so decides.
                let is_mapping = matches!(symbol.kind, SymbolKind::Mapping(_));
                starts.push(((index, offset, is_mapping), encoding));
            }
        }
        starts.sort_by_key(|start| start.0);

        let spans = starts.iter().enumerate().map(|(i, &((section, offset, _), encoding))| {
            let end = match starts.get(i + 1) {
                Some(&((next_section, next, _), _)) if next_section == section => next,
                _ => self.sections[section].size,
            };
            Span { section, range: offset..end, encoding }
        });
        spans.filter(|span| !span.range.is_empty()).collect()
    }
}
