//! GNU's vectors. What they have no operator for is done lane by lane.
//!
//! A vector of `i1` is a mask of signed lanes that are 0 or -1. A compare leaves it as wide as its
//! operands.

use super::body::Body;
use super::expr::{Expr, Form};
use super::scalar::{float_relation, operator, relation, sign_of};
use super::types::{CType, Sign, is_mask};
use super::{NotInC, Printed};
use crate::{BinaryOp, ByteOrder, CastOp, Flags, FloatPredicate, IntPredicate, Type};

/// The type of a compare of two such vectors.
fn mask_type(operand: CType) -> CType {
    CType::signed(operand.ir.with_element(Type::int(operand.bits()).element()))
}

impl Body<'_, '_> {
    /// Each lane of a value of type `ir`. A scalar is its own only lane.
    pub(super) fn lanes(&mut self, value: Expr, ir: Type) -> Printed<Vec<Expr>> {
        let lanes = match &value.form {
            _ if !ir.is_vector() => return Ok(vec![value]),
            Form::Items(lanes) => lanes.clone(),
            Form::Other
            | Form::Variable
            | Form::Literal(_)
            | Form::Converted(_)
            | Form::Update(..) => {
                let whole = self.simple(value)?;
                Vec::from_iter(
                    (0..ir.lane_count())
                        .map(|index| whole.suffixed(&format!("[{index}]"), whole.ty.lane())),
                )
            }
        };
        let truth = |lane: Expr| match lane.literal() {
            Some(bits) => Expr::integer(CType::BOOL, bits),
            None => lane.infix("!=", &Expr::integer(CType::INT, 0), CType::BOOL),
        };
        Ok(if is_mask(ir) { lanes.into_iter().map(truth).collect() } else { lanes })
    }

    /// The reverse of [`Self::lanes`].
    pub(super) fn of_lanes(&mut self, mut lanes: Vec<Expr>, ir: Type) -> Printed<Expr> {
        if !ir.is_vector() {
            return lanes.pop().ok_or(NotInC("a value without lanes"));
        }
        let sign = lanes
            .iter()
            .find(|lane| lane.literal().is_none())
            .map_or(Sign::Signed, |lane| lane.ty.sign);
        let ty = CType::new(ir, sign);
        let fit = |lane: Expr| {
            let lane = if is_mask(ir) { self.resize(lane, Type::I8, Sign::Signed)? } else { lane };
            self.prelude().with_sign(lane, ty.sign)
        };
        let lanes = lanes.into_iter().map(fit).collect::<Printed<_>>()?;
        self.prelude().compound(ty, lanes)
    }

    /// Applies `scalar` to the first lanes of all operands, then to the second, and so on.
    pub(super) fn lane_by_lane(
        &mut self,
        operands: Vec<(Expr, Type)>,
        result: Type,
        mut scalar: impl FnMut(&mut Self, Vec<Expr>) -> Printed<Expr>,
    ) -> Printed<Expr> {
        let columns: Vec<_> = operands
            .into_iter()
            .map(|(value, ir)| self.lanes(value, ir))
            .collect::<Printed<_>>()?;
        let row =
            |index: usize| columns.iter().map(|lanes| lanes[index % lanes.len()].clone()).collect();
        let lanes = (0..result.lane_count())
            .map(|index| scalar(self, row(index)))
            .collect::<Printed<_>>()?;
        self.of_lanes(lanes, result)
    }

    /// A value as a variable or a parameter of this type takes it.
    pub(super) fn coerce(&mut self, value: Expr, ty: CType) -> Printed<Expr> {
        if value.ty.ir == ty.ir {
            self.prelude().with_sign(value, ty.sign)
        } else {
            self.convert_vector(&value, ty)
        }
    }

    fn convert_vector(&mut self, value: &Expr, ty: CType) -> Printed<Expr> {
        let name = Expr::variable(self.prelude().name(ty)?, ty);
        Ok(Expr::call("__builtin_convertvector", &[value.clone(), name], ty))
    }

    pub(super) fn vector_binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        [lhs, rhs]: [Expr; 2],
        ir: Type,
    ) -> Printed<Expr> {
        let sign = sign_of(op, flags);
        if op == BinaryOp::FRem || (is_mask(ir) && sign.is_some()) {
            return self.lane_by_lane(vec![(lhs, ir), (rhs, ir)], ir, |body, it| {
                body.binary(op, flags, it[0].clone(), it[1].clone())
            });
        }
        let ty = CType::new(lhs.ty.ir, sign.unwrap_or(lhs.ty.sign));
        let (lhs, mut rhs) = (self.coerce(lhs, ty)?, self.coerce(rhs, ty)?);
        if let Form::Items(lanes) = &rhs.form
            && op.is_shift()
            && lanes.iter().all(|lane| lane.to_string() == lanes[0].to_string())
        {
            rhs = self.prelude().cast(&lanes[0], ty.lane())?;
        }
        Ok(lhs.infix(operator(op), &rhs, ty))
    }

    /// The type of a compare's result is the compiler's choice, so it is cast.
    fn vector_compare(&mut self, lhs: &Expr, operator: &str, rhs: &Expr) -> Printed<Expr> {
        let ty = mask_type(lhs.ty);
        self.prelude().cast(&lhs.infix(operator, rhs, ty), ty)
    }

    pub(super) fn vector_icmp(
        &mut self,
        predicate: IntPredicate,
        [lhs, rhs]: [Expr; 2],
        ir: Type,
    ) -> Printed<Expr> {
        let (operator, sign) = relation(predicate);
        let ty = CType::new(lhs.ty.ir, sign.unwrap_or(lhs.ty.sign));
        let rhs = if is_mask(ir) { self.coerce(rhs, lhs.ty)? } else { rhs };
        let (lhs, rhs) = (self.coerce(lhs, ty)?, self.coerce(rhs, ty)?);
        self.vector_compare(&lhs, operator, &rhs)
    }

    pub(super) fn vector_fcmp(
        &mut self,
        predicate: FloatPredicate,
        [lhs, rhs]: [Expr; 2],
        ir: Type,
    ) -> Printed<Expr> {
        match (float_relation(predicate), float_relation(predicate.inverse())) {
            (Some(operator), _) => self.vector_compare(&lhs, operator, &rhs),
            (_, Some(inverse)) => {
                Ok(self.vector_compare(&lhs, inverse, &rhs)?.prefixed("~", mask_type(lhs.ty)))
            }
            _ => {
                let result = ir.with_element(crate::Scalar::I1);
                self.lane_by_lane(vec![(lhs, ir), (rhs, ir)], result, |body, it| {
                    body.fcmp(predicate, it[0].clone(), it[1].clone())
                })
            }
        }
    }

    pub(super) fn vector_cast(
        &mut self,
        op: CastOp,
        value: Expr,
        [from, to]: [Type; 2],
    ) -> Printed<Expr> {
        let sign = if matches!(op, CastOp::SExt | CastOp::SiToFp | CastOp::FpToSi) {
            Sign::Signed
        } else {
            Sign::Unsigned
        };
        let has_mask = is_mask(from) || is_mask(to);
        match op {
            CastOp::Bitcast if from == to => Ok(value),
            CastOp::Bitcast if is_mask(from) && to.is_scalar() && to.is_int() => {
                self.mask_bits(value, from, to)
            }
            CastOp::Bitcast if has_mask || from == Type::I1 || to == Type::I1 => {
                Err(NotInC("a bitcast of `i1` lanes"))
            }
            CastOp::Bitcast if from.is_vector() && to.is_vector() => {
                self.prelude().cast(&value, CType::unsigned(to))
            }
            CastOp::Bitcast => self.prelude().reinterpret(&value, CType::unsigned(to)),
            CastOp::SExt if has_mask => self.coerce(value, CType::signed(to)),
            _ if has_mask => self.lane_by_lane(vec![(value, from)], to, |body, it| {
                body.cast(op, it[0].clone(), to.element().into())
            }),
            CastOp::Trunc
            | CastOp::ZExt
            | CastOp::SExt
            | CastOp::FpTrunc
            | CastOp::FpExt
            | CastOp::FpToUi
            | CastOp::FpToSi
            | CastOp::UiToFp
            | CastOp::SiToFp
            | CastOp::PtrToInt
            | CastOp::IntToPtr => {
                let value = self.prelude().with_sign(value, sign)?;
                self.convert_vector(&value, CType::new(to, sign))
            }
        }
    }

    fn mask_bits(&mut self, mask: Expr, from: Type, to: Type) -> Printed<Expr> {
        let mut lanes = self.lanes(mask, from)?;
        if self.unit.module.byte_order == ByteOrder::Big {
            lanes.reverse();
        }
        let mut bits = Expr::integer(CType::unsigned(to), 0);
        for (index, lane) in (0..).zip(lanes) {
            let bit = self.resize(lane, to, Sign::Unsigned)?;
            let bit =
                self.binary(BinaryOp::Shl, Flags::NONE, bit, Expr::integer(CType::INT, index))?;
            bits = self.binary(BinaryOp::Or, Flags::NONE, bit, bits)?;
        }
        Ok(bits)
    }

    /// C has no `?:` for a vector of conditions.
    pub(super) fn blend(&mut self, mask: Expr, [if_true, if_false]: [Expr; 2]) -> Printed<Expr> {
        let (ty, ints) = (if_true.ty, mask_type(if_true.ty));
        let if_false = self.coerce(if_false, ty)?;
        let mask = self.coerce(mask, ints)?;
        let mask = self.repeatable(mask)?;
        let mut as_ints =
            |arm: Expr| if arm.ty == ints { Ok(arm) } else { self.prelude().cast(&arm, ints) };
        let taken = as_ints(if_true)?.infix("&", &mask, ints);
        let blended =
            taken.infix("|", &as_ints(if_false)?.infix("&", &mask.prefixed("~", ints), ints), ints);
        if ty.ir.is_int() { Ok(blended) } else { self.prelude().cast(&blended, ty) }
    }
}
