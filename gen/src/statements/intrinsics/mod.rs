//! Calls to the target's own intrinsics, from [tables] of their signatures.
//!
//! Each distinct call costs a reference build the first time, so an immediate has few values.

mod tables;

use foldcheck_ir::{Layout, Op, Opaque, OpaqueCallee, Scalar, Type, Value};

pub(super) use self::tables::{CRYPTO, DSP, MVE, MVE_FLOATS, NEON, SIMD32};
use crate::builder::Builder;

/// The type of an operand or a result, given the one that a call is made for.
#[derive(Clone, Copy)]
enum Shape {
    Same,
    /// As many lanes of twice the width.
    Wide,
    /// Half as many lanes of twice the width.
    Pairs,
    /// As many integers of the same width.
    Ints,
    /// As many `i1`.
    Mask,
    /// One lane.
    Lane,
    Word,
    Long,
}

#[derive(Clone, Copy)]
enum Operand {
    Any(Shape),
    /// An `i32` that selects the instruction.
    Mode(&'static [u32]),
    /// An `i32` from this number up, in as many values as a lane has bits.
    Count(u32),
    /// The same in every lane, and negative for a shift to the right.
    Counts(Shape, Direction),
}

#[derive(Clone, Copy)]
enum Direction {
    Left,
    Right,
}

/// Intrinsics that share a signature.
pub(super) struct Row {
    /// After `llvm.arm.`, with spaces between them.
    names: &'static str,
    types: &'static [Type],
    operands: &'static [Operand],
    /// More than one are a struct.
    results: &'static [Shape],
    /// The types that its name ends in.
    overloads: &'static [Shape],
}

impl Shape {
    fn of(self, ty: Type) -> Type {
        let int = |times| Type::int(times * ty.width().bits()).element();
        match self {
            Self::Same => ty,
            Self::Wide => ty.with_element(int(2)),
            Self::Pairs => Type::Vector(ty.lane_count() as u8 / 2, int(2)),
            Self::Ints => ty.with_element(int(1)),
            Self::Mask => ty.with_element(Scalar::I1),
            Self::Lane => ty.element().into(),
            Self::Word => Type::I32,
            Self::Long => Type::I64,
        }
    }
}

impl Row {
    fn shapes(&self) -> impl Iterator<Item = Shape> {
        let of_operands = self.operands.iter().filter_map(|operand| match *operand {
            Operand::Any(shape) | Operand::Counts(shape, _) => Some(shape),
            Operand::Mode(_) | Operand::Count(_) => None,
        });
        of_operands.chain(self.results.iter().copied())
    }
}

pub(crate) fn is_of_simd32(callee: &OpaqueCallee) -> bool {
    let OpaqueCallee::Intrinsic(name) = callee else { return false };
    SIMD32
        .iter()
        .flat_map(|row| row.names.split(' '))
        .any(|it| name.strip_prefix("arm.") == Some(it))
}

fn operand(b: &mut Builder<'_>, operand: Operand, ty: Type) -> Value {
    let bits = ty.width().bits();
    let mut count = |least| least + b.choices.pick([0, 2, bits - 1]);
    match operand {
        Operand::Any(Shape::Mask) => b.condition(Shape::Mask.of(ty)),
        Operand::Any(shape) if shape.of(ty).is_vector() => b.operand_or_constant(shape.of(ty)),
        Operand::Any(shape) => b.operand(shape.of(ty)),
        Operand::Mode(modes) => {
            let mode = b.choices.among(modes);
            b.bits(Type::I32, mode.into())
        }
        Operand::Count(least) => {
            let count = count(least);
            b.bits(Type::I32, count.into())
        }
        Operand::Counts(shape, direction) => {
            let count = match direction {
                Direction::Left => u128::from(count(0)),
                Direction::Right => u128::from(count(1)).wrapping_neg(),
            };
            b.bits(shape.of(ty), count)
        }
    }
}

pub(super) fn call(b: &mut Builder<'_>, table: &[Row]) {
    let weights = Vec::from_iter(table.iter().map(|row| row.names.split(' ').count() as u16));
    let row = &table[b.choices.weighted(&weights)];
    let name = b.choices.among(&Vec::from_iter(row.names.split(' ')));
    // A type that the program has anyway lets the call meet other operations.
    let own = Some(b.type_where(|ty| row.types.contains(&ty))).filter(|ty| row.types.contains(ty));
    let ty = own.unwrap_or_else(|| b.choices.among(row.types));
    if !row.shapes().all(|shape| b.config.features.allows_type(shape.of(ty))) {
        return;
    }
    let suffix = row.overloads.iter().map(|shape| {
        let ty = shape.of(ty);
        let lanes = if ty.is_vector() { format!("v{}", ty.lane_count()) } else { String::new() };
        format!(".{lanes}{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.width().bits())
    });
    let callee = OpaqueCallee::Intrinsic(format!("arm.{name}{}", String::from_iter(suffix)).into());
    let Some(opaque) = Opaque::new(callee, true) else { return };
    let args = row.operands.iter().map(|&it| b.without_poison(|b| operand(b, it, ty))).collect();
    let op = Op::Opaque { opaque: opaque.into(), args };
    let members = Vec::from_iter(row.results.iter().map(|shape| shape.of(ty)));
    if let [only] = members[..] {
        b.emit(only, op);
        return;
    }
    let whole = Layout::structure(members.iter().map(|&it| it.into()), false).value_type();
    let aggregate = b.emit(whole.unwrap_or(Type::Void), op);
    for (index, member) in (0..).zip(members) {
        let value = b.emit(member, Op::ExtractValue { aggregate, index });
        // Only one bit of a carry is specified.
        b.frame.info[value].risky = member.is_scalar() && matches!(name, "mve.vadc" | "mve.vsbc");
    }
}
