//! How types lie in memory, by ARM's [data layout](crate::ByteOrder::data_layout).

use std::fmt;
use std::sync::Arc;

use crate::{Aggregate, Scalar, Type};

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    /// No alignment at all.
    pub const BYTE: Self = Self(0);
    /// Four bytes.
    pub const WORD: Self = Self(2);
    /// Eight bytes, the most that the AAPCS gives any argument.
    pub const DOUBLE_WORD: Self = Self(3);

    /// The alignment, if `bytes` is a power of two.
    pub const fn new(bytes: u32) -> Option<Self> {
        if bytes.is_power_of_two() { Some(Self(bytes.trailing_zeros() as u8)) } else { None }
    }

    /// The alignment in bytes.
    pub const fn bytes(self) -> u32 {
        1 << self.0
    }

    /// The alignment of an address that is `offset` bytes after one with this alignment.
    pub fn at_offset(self, offset: u32) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }

    fn covering(bytes: u32) -> Self {
        Self(bytes.next_power_of_two().trailing_zeros() as u8)
    }

    fn round_up(self, offset: u32) -> u32 {
        offset.checked_next_multiple_of(self.bytes()).unwrap_or(u32::MAX)
    }
}

impl Type {
    /// How many bytes a load or a store of this type touches.
    pub fn store_size(self) -> u32 {
        match self {
            Self::Aggregate(aggregate) => aggregate.layout().size(),
            Self::Void | Self::Scalar(_) | Self::Vector(..) => {
                (self.width().bits() * self.lane_count() as u32).div_ceil(8)
            }
        }
    }

    /// The ABI alignment.
    pub fn align(self) -> Align {
        match self {
            Self::Aggregate(aggregate) => aggregate.layout().align(),
            Self::Vector(..) if self.total_bits() == 128 => Align::DOUBLE_WORD,
            Self::Scalar(Scalar::Int(width)) if width.bits() > 64 => Align::DOUBLE_WORD,
            Self::Void | Self::Scalar(_) | Self::Vector(..) => Align::covering(self.store_size()),
        }
    }

    /// The bit at which a lane starts in memory. Vectors are packed; aggregates are padded.
    pub fn lane_bit_offset(self, index: usize) -> u32 {
        match self.members().iter().find(|member| member.lanes().contains(&index)) {
            Some(it) => 8 * it.offset + it.ty.lane_bit_offset(index - it.lanes().start),
            None => index as u32 * self.width().bits(),
        }
    }
}

/// A type in memory: that of an `alloca`, a global or a `getelementptr`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layout {
    /// A scalar or a vector.
    Value(Type),
    /// `[N x T]`.
    Array(u32, Arc<Layout>),
    /// `{A, B, ...}`.
    Struct(Arc<StructLayout>),
}

/// The fields of a struct and where they lie.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StructLayout {
    fields: Vec<(u32, Layout)>,
    packed: bool,
    size: u32,
    align: Align,
}

impl StructLayout {
    /// Each field's byte offset and type.
    pub fn fields(&self) -> &[(u32, Layout)] {
        &self.fields
    }

    /// Whether the struct is written `<{ ... }>`, without padding.
    pub fn is_packed(&self) -> bool {
        self.packed
    }
}

impl Layout {
    /// `[count x element]`.
    pub fn array(count: u32, element: impl Into<Self>) -> Self {
        Self::Array(count, Arc::new(element.into()))
    }

    /// A struct of these fields.
    pub fn structure(fields: impl IntoIterator<Item = Self>, packed: bool) -> Self {
        let (mut end, mut align) = (0, Align::BYTE);
        let place = |field: Self| {
            let field_align = if packed { Align::BYTE } else { field.align() };
            let offset = field_align.round_up(end);
            end = offset.saturating_add(field.size());
            align = align.max(field_align);
            (offset, field)
        };
        let fields = fields.into_iter().map(place).collect();
        Self::Struct(Arc::new(StructLayout { fields, packed, size: align.round_up(end), align }))
    }

    /// The distance between two of these in an array, or `u32::MAX` if it does not fit.
    pub fn size(&self) -> u32 {
        match self {
            Self::Value(ty) => ty.align().round_up(ty.store_size()),
            Self::Array(count, element) => count.saturating_mul(element.size()),
            Self::Struct(layout) => layout.size,
        }
    }

    /// The ABI alignment.
    pub fn align(&self) -> Align {
        match self {
            Self::Value(ty) => ty.align(),
            Self::Array(_, element) => element.align(),
            Self::Struct(layout) => layout.align,
        }
    }

    /// The byte offset and type of a field or an element, if there is one at `index`.
    pub(crate) fn member(&self, index: u32) -> Option<(u32, &Self)> {
        match self {
            Self::Value(_) => None,
            Self::Array(count, element) => {
                (index < *count).then(|| (index.saturating_mul(element.size()), &**element))
            }
            Self::Struct(layout) => {
                let (offset, field) = layout.fields.get(index as usize)?;
                Some((*offset, field))
            }
        }
    }

    /// The type of an SSA value that holds all of this, if it is small enough.
    pub fn value_type(&self) -> Option<Type> {
        match self {
            Self::Value(ty) => Some(*ty),
            Self::Array(..) | Self::Struct(_) => Aggregate::new(self).map(Type::Aggregate),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::print::write_layout(out, self, crate::Dialect::LATEST)
    }
}

impl From<Scalar> for Layout {
    fn from(scalar: Scalar) -> Self {
        Self::Value(scalar.into())
    }
}

impl From<Type> for Layout {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Aggregate(aggregate) => aggregate.layout().clone(),
            Type::Void | Type::Scalar(_) | Type::Vector(..) => Self::Value(ty),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_i64_field_is_eight_aligned_unless_packed() {
        let fields = || [Scalar::I32.into(), Scalar::I64.into()];
        let offset = |layout: Layout| layout.member(1).map(|(offset, _)| offset);
        assert_eq!(offset(Layout::structure(fields(), false)), Some(8));
        assert_eq!(offset(Layout::structure(fields(), true)), Some(4));
    }

    #[test]
    fn odd_widths_are_padded_like_the_next_larger_integer() {
        let sizes = |ty: Type| (ty.store_size(), Layout::from(ty).size());
        assert_eq!(sizes(Type::int(1)), (1, 1));
        assert_eq!(sizes(Type::int(24)), (3, 4));
        assert_eq!(sizes(Type::int(33)), (5, 8));
        assert_eq!(sizes(Type::int(65)), (9, 16));
        assert_eq!(sizes(Type::Vector(3, Scalar::I32)), (12, 16));
    }
}
