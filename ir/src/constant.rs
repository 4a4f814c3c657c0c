//! Constants, and the initial contents of globals.

use crate::{Func, Global, Layout, Type};

/// One lane of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// An integer, a float or a numeric address, with zeros above the lane's width.
    Bits(u128),
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
}

/// A value that is known before the program runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The same in every lane. Scalars are always written this way.
    Splat(Element),
    /// Lanes that are not all the same.
    Lanes(Box<[Element]>),
    /// A pointer into a global.
    Address {
        /// The global.
        global: Global,
        /// Bytes from its start.
        offset: i32,
    },
    /// The address of a function.
    Function(Func),
}

/// A global or a function that something refers to, to change which.
pub(crate) enum SymbolMut<'a> {
    Global(&'a mut Global),
    Function(&'a mut Func),
}

impl Constant {
    /// Zero, null or `zeroinitializer`.
    pub const ZERO: Self = Self::Splat(Element::Bits(0));
    /// `undef`.
    pub const UNDEF: Self = Self::Splat(Element::Undef);
    /// `poison`.
    pub const POISON: Self = Self::Splat(Element::Poison);

    /// The constant with these lanes, in the one form that lets equal constants compare equal.
    pub fn from_lanes(lanes: impl IntoIterator<Item = Element>) -> Self {
        let lanes: Box<[Element]> = lanes.into_iter().collect();
        match lanes.first() {
            Some(first) if lanes.iter().all(|lane| lane == first) => Self::Splat(*first),
            _ => Self::Lanes(lanes),
        }
    }

    /// A lane, unless this is an address.
    pub fn lane(&self, index: usize) -> Option<Element> {
        match self {
            Self::Splat(element) => Some(*element),
            Self::Lanes(lanes) => lanes.get(index).copied(),
            Self::Address { .. } | Self::Function(_) => None,
        }
    }

    /// The bits of a lane, unless it is `undef`, `poison` or an address.
    pub fn lane_bits(&self, index: usize) -> Option<u128> {
        match self.lane(index)? {
            Element::Bits(bits) => Some(bits),
            Element::Undef | Element::Poison => None,
        }
    }

    /// What it points to, if anything.
    pub(crate) fn symbol_mut(&mut self) -> Option<SymbolMut<'_>> {
        match self {
            Self::Address { global, .. } => Some(SymbolMut::Global(global)),
            Self::Function(func) => Some(SymbolMut::Function(func)),
            Self::Splat(_) | Self::Lanes(_) => None,
        }
    }
}

/// What a global holds when the program starts. It mirrors the global's [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    /// A scalar or a vector; for an array or a struct, a splat that fills all of it.
    Constant(Constant),
    /// An array of `i8`.
    Bytes(Vec<u8>),
    /// The members of an array or a struct.
    Members(Vec<Initializer>),
}

impl Initializer {
    /// `zeroinitializer`.
    pub const ZERO: Self = Self::Constant(Constant::ZERO);

    /// Visits the byte offset, type and value of every scalar and vector. The rest is padding.
    pub fn for_each_leaf(&self, layout: &Layout, visit: &mut dyn FnMut(u32, Type, &Constant)) {
        self.walk(0, layout, visit);
    }

    fn walk(&self, start: u32, layout: &Layout, visit: &mut dyn FnMut(u32, Type, &Constant)) {
        if let (Self::Constant(constant), Layout::Value(ty)) = (self, layout) {
            return visit(start, *ty, constant);
        }
        if layout.size() == 0 {
            return;
        }
        let members = (0..).map_while(|index| layout.member(index));
        for (index, (offset, member)) in members.enumerate() {
            let at = start.saturating_add(offset);
            match self {
                Self::Constant(_) => self.walk(at, member, visit),
                Self::Bytes(bytes) => {
                    let byte = bytes.get(index).copied().unwrap_or_default();
                    visit(at, Type::I8, &Constant::Splat(Element::Bits(byte.into())));
                }
                Self::Members(members) => {
                    if let Some(initializer) = members.get(index) {
                        initializer.walk(at, member, visit);
                    }
                }
            }
        }
    }

    pub(crate) fn for_each_symbol_mut(&mut self, visit: &mut dyn FnMut(SymbolMut<'_>)) {
        match self {
            Self::Constant(constant) => constant.symbol_mut().into_iter().for_each(visit),
            Self::Members(members) => {
                for member in members {
                    member.for_each_symbol_mut(visit);
                }
            }
            Self::Bytes(_) => {}
        }
    }
}
