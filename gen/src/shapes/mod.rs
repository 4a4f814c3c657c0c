//! Expressions: one table of (weight, applies?, build).
//!
//! A shape builds a value of the type it is asked for, so the integer idioms serve every width
//! and every vector of them.

mod arithmetic;
mod bits;
mod boolean;
mod cryptography;
mod dsp;
mod float;
mod math;
mod operator_tree;
mod selects;
mod variations;
mod vector;

use foldcheck_ir::{Scalar, Type, Value};

pub(crate) use self::boolean::tree;
pub(crate) use self::dsp::dsp;
pub(crate) use self::math::{fixed_point, math};
use crate::Feature;
use crate::builder::Builder;

type Applies = fn(&Builder<'_>, Type) -> bool;
type Build = fn(&mut Builder<'_>, Type) -> Value;

fn any(_: &Builder<'_>, _: Type) -> bool {
    true
}

fn boolean(_: &Builder<'_>, ty: Type) -> bool {
    ty.element() == Scalar::I1
}

fn int(_: &Builder<'_>, ty: Type) -> bool {
    ty.is_int() && ty.element() != Scalar::I1
}

fn any_int(_: &Builder<'_>, ty: Type) -> bool {
    ty.is_int()
}

fn float(_: &Builder<'_>, ty: Type) -> bool {
    ty.is_float()
}

fn vector(_: &Builder<'_>, ty: Type) -> bool {
    ty.is_vector()
}

fn algebraic(b: &Builder<'_>, ty: Type) -> bool {
    b.style.is_algebraic && !boolean(b, ty)
}

/// The first row serves every type and is never switched off.
const SHAPES: &[(u16, Applies, Build)] = &[
    (2, any, plain),
    (6, any, selects::any_select),
    (5, |b, _| b.has(Feature::Floats), selects::across_banks),
    (2, any, conversion),
    (1, |b, _| b.has(Feature::Undef), freeze),
    (5, |b, _| b.has(Feature::Memory), |b, ty| b.load(ty)),
    (7, any, variations::side_by_side),
    (70, algebraic, variations::side_by_side),
    (20, algebraic, variations::special_case),
    (15, |b, ty| algebraic(b, ty) && ty.is_int(), operator_tree::integers),
    (2, any, |b, ty| b.vary_earlier(ty).unwrap_or_else(|| plain(b, ty))),
    (3, |b, ty| !boolean(b, ty), variations::special_case),
    (14, boolean, boolean::tree),
    (10, boolean, boolean::leaf),
    (5, boolean, boolean::compare_pair),
    (2, boolean, boolean::inverted_pair),
    (5, int, selects::extension),
    (4, int, selects::related_constants),
    (3, int, selects::conditional_update),
    (3, int, selects::min_or_max),
    (3, int, selects::clamp),
    (2, int, selects::absolute),
    (3, int, selects::subtract_and_compare),
    (2, int, selects::saturating_arithmetic),
    (8, any_int, operator_tree::integers),
    (3, any_int, arithmetic::twice),
    (1, any_int, arithmetic::constants_only),
    (5, |b, ty| ty.is_int() && b.has(Feature::Intrinsics), arithmetic::any_intrinsic),
    (4, |b, ty| int(b, ty) && b.has(Feature::Division), arithmetic::division),
    (4, int, arithmetic::widening),
    (4, int, arithmetic::narrow),
    (3, int, arithmetic::carry_chain),
    (3, int, bits::variable_shift),
    (3, int, bits::shifted_operand),
    (3, int, bits::extract_field),
    (3, int, bits::insert_field),
    (2, int, bits::conditional_bits),
    (2, int, bits::swap_bytes),
    (3, int, bits::rotate),
    (2, int, bits::halves),
    (2, int, bits::trick),
    (1, int, bits::own_bit),
    (
        1,
        |b, ty| int(b, ty) && ty.is_scalar() && b.has(Feature::Memory),
        |b, ty| b.pointer_distance(ty),
    ),
    (8, float, operator_tree::floats),
    (8, float, float::select_of_compare),
    (6, float, float::sign_operations),
    (3, float, float::multiply_add),
    (3, float, float::other_precision),
    (2, float, float::fixed_point),
    (10, vector, vector::shuffle),
    (4, vector, vector::insert),
    (4, vector, vector::splat_arithmetic),
    (3, vector, vector::reinterpret),
    (2, |b, ty| vector(b, ty) && ty.is_int(), vector::pairwise),
    (5, |b, ty| ty.is_scalar() && b.has(Feature::Vectors), vector::to_scalar),
    (
        20,
        |b, ty| ty.is_float() && b.has(Feature::Math) && !b.must_be_defined,
        |b, ty| {
            let value = math(b, ty);
            b.convert(value, ty)
        },
    ),
];

impl Builder<'_> {
    /// Builds a new value of a type of numbers.
    pub(crate) fn expression(&mut self, ty: Type) -> Value {
        let weights: [u16; SHAPES.len()] = std::array::from_fn(|row| match SHAPES[row] {
            (weight, ..) if row == 0 => weight,
            (weight, applies, _) if applies(self, ty) => weight * self.style.emphasis(row),
            _ => 0,
        });
        let (.., build) = SHAPES[self.choices.weighted(&weights)];
        self.expression_depth += 1;
        let value = build(self, ty);
        self.expression_depth -= 1;
        value
    }
}

/// One operation.
fn plain(b: &mut Builder<'_>, ty: Type) -> Value {
    if ty.element() == Scalar::I1 {
        return boolean::leaf(b, ty);
    }
    let lhs = b.operand(ty);
    let (op, rhs) = (b.total_op(ty), b.partner(lhs));
    b.binary(op, lhs, rhs)
}

fn conversion(b: &mut Builder<'_>, ty: Type) -> Value {
    let from = b.type_where(|other| other != ty);
    let value = b.operand(from);
    b.convert(value, ty)
}

fn freeze(b: &mut Builder<'_>, ty: Type) -> Value {
    let value = b.operand_or_constant(ty);
    b.emit(ty, foldcheck_ir::Op::Freeze { value })
}
