//! Structs and arrays as the types of values.
//!
//! Each is made once and kept for the life of the process, so that a [`Type`] stays `Copy`.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::{Layout, Scalar, Type};

/// The type of a struct or an array that is a value.
#[derive(Clone, Copy)]
pub struct Aggregate(&'static Data);

struct Data {
    layout: Layout,
    members: Vec<Member>,
    lanes: Vec<Scalar>,
}

/// A field or an element of an [`Aggregate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its type.
    pub ty: Type,
    /// Where it lies in memory, in bytes.
    pub offset: u32,
    first_lane: usize,
}

impl Member {
    /// Its lanes among those of the aggregate.
    pub fn lanes(self) -> Range<usize> {
        self.first_lane..self.first_lane + self.ty.lane_count()
    }
}

impl Aggregate {
    /// The most lanes, and the most members, that one may have.
    pub const MAX_LANES: usize = 255;

    /// The type of a struct or an array, unless it is too large.
    pub(crate) fn new(layout: &Layout) -> Option<Self> {
        static KNOWN: LazyLock<Mutex<FxHashMap<Layout, Aggregate>>> = LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&aggregate) = known().get(layout) {
            return Some(aggregate);
        }
        let mut data = Data { layout: layout.clone(), members: Vec::new(), lanes: Vec::new() };
        for (offset, member) in (0..).map_while(|index| layout.member(index)) {
            let ty = member.value_type()?;
            data.members.push(Member { ty, offset, first_lane: data.lanes.len() });
            data.lanes.extend(ty.lanes());
            if data.lanes.len().max(data.members.len()) > Self::MAX_LANES {
                return None;
            }
        }
        Some(*known().entry(layout.clone()).or_insert_with(|| Self(Box::leak(Box::new(data)))))
    }

    /// How it lies in memory.
    pub fn layout(self) -> &'static Layout {
        &self.0.layout
    }

    pub(crate) const fn lanes(self) -> &'static [Scalar] {
        self.0.lanes.as_slice()
    }
}

impl Type {
    /// The fields or elements of an aggregate. Any other type has none.
    pub fn members(self) -> &'static [Member] {
        if let Self::Aggregate(aggregate) = self { &aggregate.0.members } else { &[] }
    }

    /// The member that `extractvalue` takes at this index.
    pub fn member(self, index: u8) -> Option<Member> {
        self.members().get(usize::from(index)).copied()
    }

    /// The scalars and vectors that a value is made of, in order.
    pub fn leaves(self) -> Vec<Self> {
        match self {
            Self::Void => Vec::new(),
            Self::Scalar(_) | Self::Vector(..) => vec![self],
            Self::Aggregate(_) => self.members().iter().flat_map(|it| it.ty.leaves()).collect(),
        }
    }
}

impl PartialEq for Aggregate {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Aggregate {}

// Neither a hash nor an order may depend on an address, or runs would not repeat.
impl Hash for Aggregate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.lanes.hash(state);
    }
}

impl Ord for Aggregate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.layout().cmp(other.layout())
    }
}

impl PartialOrd for Aggregate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Aggregate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.layout(), out)
    }
}
