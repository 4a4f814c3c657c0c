//! Arithmetic, compares and conversions of scalars.
//!
//! Only `nsw` makes arithmetic signed. All other arithmetic is unsigned, or too narrow to overflow
//! the `int` that it is promoted to.

use super::body::Body;
use super::expr::Expr;
use super::types::{CType, Sign};
use super::{NotInC, Printed};
use crate::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Type};

pub(super) fn operator(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add | FAdd => "+",
        Sub | FSub => "-",
        Mul | FMul => "*",
        UDiv | SDiv | FDiv => "/",
        URem | SRem | FRem => "%",
        Shl => "<<",
        LShr | AShr => ">>",
        And => "&",
        Or => "|",
        Xor => "^",
    }
}

/// The sign that an operation's operands must have, if it matters.
pub(super) fn sign_of(op: BinaryOp, flags: Flags) -> Option<Sign> {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul if flags.contains(Flags::NSW) => Some(Sign::Signed),
        SDiv | SRem | AShr => Some(Sign::Signed),
        Add | Sub | Mul | UDiv | URem | Shl | LShr => Some(Sign::Unsigned),
        And | Or | Xor | FAdd | FSub | FMul | FDiv | FRem => None,
    }
}

pub(super) fn relation(predicate: IntPredicate) -> (&'static str, Option<Sign>) {
    use IntPredicate::*;
    let operator = match predicate {
        Eq => "==",
        Ne => "!=",
        Ult | Slt => "<",
        Ule | Sle => "<=",
        Ugt | Sgt => ">",
        Uge | Sge => ">=",
    };
    let sign = if predicate.is_signed() { Sign::Signed } else { Sign::Unsigned };
    (operator, (!predicate.is_equality()).then_some(sign))
}

/// C's operator for a compare of floats, if it has one.
pub(super) fn float_relation(predicate: FloatPredicate) -> Option<&'static str> {
    use FloatPredicate::*;
    let known = [(Oeq, "=="), (Une, "!="), (Olt, "<"), (Ole, "<="), (Ogt, ">"), (Oge, ">=")];
    known.into_iter().find(|it| it.0 == predicate).map(|it| it.1)
}

impl Body<'_, '_> {
    /// Both with one sign: this one, or else that of the first that is no literal.
    pub(super) fn agree(&mut self, lhs: Expr, rhs: Expr, sign: Option<Sign>) -> Printed<[Expr; 2]> {
        let sign = sign.unwrap_or(if lhs.literal().is_some() { rhs.ty.sign } else { lhs.ty.sign });
        Ok([self.prelude().with_sign(lhs, sign)?, self.prelude().with_sign(rhs, sign)?])
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        lhs: Expr,
        rhs: Expr,
    ) -> Printed<Expr> {
        use BinaryOp::*;
        let (ir, is_narrow) = (lhs.ty.ir, lhs.ty.bits() < 32);
        if op == FRem {
            self.prelude().require_gnu("`frem`")?;
            let name = if ir == Type::FLOAT { "__builtin_fmodf" } else { "__builtin_fmod" };
            return Ok(Expr::call(name, &[lhs, rhs], CType::signed(ir)));
        } else if ir == Type::I1 {
            return Ok(self.logic(op, lhs, &rhs));
        }
        let wraps = matches!(op, Add | Sub | Mul | Shl);
        let sign = sign_of(op, flags).filter(|_| !is_narrow || !matches!(op, Add | Sub | Mul));
        let result = if op.is_shift() {
            let amount = rhs.literal().map_or(rhs, |bits| Expr::integer(CType::INT, bits));
            let lhs = self.prelude().with_sign(lhs, sign.unwrap_or(Sign::Unsigned))?;
            lhs.infix(operator(op), &amount, lhs.ty)
        } else {
            let [mut lhs, rhs] = self.agree(lhs, rhs, sign)?;
            let (ty, width) = (lhs.ty, ir.width());
            if op == Mul && ty == CType::unsigned(Type::I16) {
                lhs = self.prelude().cast(&lhs, CType::UNSIGNED)?;
            }
            match (op, lhs.literal(), rhs.literal()) {
                (Sub, Some(0), _) => rhs.prefixed("-", ty),
                (Xor, _, Some(ones)) if ones == width.mask() && !is_narrow => lhs.prefixed("~", ty),
                (Add, _, Some(bits)) if bits > width.sign_bit() => {
                    lhs.infix("-", &Expr::integer(ty, bits.wrapping_neg()), ty)
                }
                _ => lhs.infix(operator(op), &rhs, ty),
            }
        };
        if is_narrow && wraps { self.narrowed(result) } else { Ok(result) }
    }

    /// Brings a result that was computed in `int` back to its type.
    fn narrowed(&mut self, result: Expr) -> Printed<Expr> {
        let (ty, form) = (result.ty, result.form.clone());
        self.prelude().cast(&Expr { form, ..result.promoted(CType::INT) }, ty)
    }

    fn logic(&self, op: BinaryOp, lhs: Expr, rhs: &Expr) -> Expr {
        use BinaryOp::*;
        let spelled = |bitwise, logical| {
            lhs.infix(if self.spelling.is_bitwise { bitwise } else { logical }, rhs, CType::BOOL)
        };
        match op {
            Add | Sub | Xor if rhs.literal() == Some(1) => lhs.prefixed("!", CType::BOOL),
            Add | Sub | Xor => spelled("^", "!="),
            Mul | And => spelled("&", "&&"),
            Or => spelled("|", "||"),
            // The only divisor is 1, and the only amount 0.
            URem | SRem => Expr::integer(CType::BOOL, 0),
            UDiv | SDiv | Shl | LShr | AShr | FAdd | FSub | FMul | FDiv | FRem => lhs,
        }
    }

    pub(super) fn icmp(
        &mut self,
        mut predicate: IntPredicate,
        mut lhs: Expr,
        mut rhs: Expr,
    ) -> Printed<Expr> {
        if lhs.ty.ir == Type::I1 && predicate.is_signed() {
            // As a signed number, true is less than false.
            predicate = predicate.swapped();
        } else if lhs.ty.ir == Type::PTR && !predicate.is_equality() {
            // C orders only pointers into one object.
            (lhs, rhs) = (
                self.prelude().cast(&lhs, CType::UNSIGNED)?,
                self.prelude().cast(&rhs, CType::UNSIGNED)?,
            );
        }
        let (operator, sign) = relation(predicate);
        let [lhs, rhs] = self.agree(lhs, rhs, sign)?;
        Ok(lhs.infix(operator, &rhs, CType::BOOL))
    }

    pub(super) fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        lhs: Expr,
        rhs: Expr,
    ) -> Printed<Expr> {
        let bool = CType::BOOL;
        if let Some(operator) = float_relation(predicate) {
            return Ok(lhs.infix(operator, &rhs, bool));
        }
        let builtin = match predicate {
            FloatPredicate::False => return Ok(Expr::integer(bool, 0)),
            FloatPredicate::One => "__builtin_islessgreater",
            FloatPredicate::Uno => "__builtin_isunordered",
            FloatPredicate::Oeq
            | FloatPredicate::Ogt
            | FloatPredicate::Oge
            | FloatPredicate::Olt
            | FloatPredicate::Ole
            | FloatPredicate::Ord
            | FloatPredicate::Ueq
            | FloatPredicate::Ugt
            | FloatPredicate::Uge
            | FloatPredicate::Ult
            | FloatPredicate::Ule
            | FloatPredicate::Une
            | FloatPredicate::True => {
                return Ok(self.fcmp(predicate.inverse(), lhs, rhs)?.prefixed("!", bool));
            }
        };
        if self.prelude().is_gnu() && !self.spelling.is_bitwise {
            return Ok(Expr::call(builtin, &[lhs, rhs], bool));
        }
        let (lhs, rhs) = (self.repeatable(lhs)?, self.repeatable(rhs)?);
        let [first, second] = match predicate == FloatPredicate::One {
            true => [lhs.infix("<", &rhs, bool), lhs.infix(">", &rhs, bool)],
            false => [lhs.infix("!=", &lhs, bool), rhs.infix("!=", &rhs, bool)],
        };
        Ok(first.infix("||", &second, bool))
    }

    /// Truncates or extends an integer.
    pub(super) fn resize(&mut self, value: Expr, to: Type, sign: Sign) -> Printed<Expr> {
        let (from, ty) = (value.ty.ir, CType::new(to, sign));
        if let Some(bits) = value.literal() {
            return Ok(Expr::integer(
                ty,
                if sign == Sign::Signed { from.width().signed(bits) as u128 } else { bits },
            ));
        } else if from == to {
            return Ok(value);
        } else if to == Type::I1 {
            let [zero, one] = [0, 1].map(|bits| Expr::integer(CType::INT, bits));
            return Ok(value.infix("&", &one, value.ty).infix("!=", &zero, CType::BOOL));
        } else if to.width() < from.width() {
            return self.prelude().cast(&value, CType::new(to, value.ty.sign));
        }
        let value = match from == Type::I1 && sign == Sign::Signed {
            true => value.prefixed("-", CType::signed(Type::I8)),
            false => self.prelude().with_sign(value, sign)?,
        };
        match to {
            Type::I64 => self.prelude().cast(&value, ty),
            Type::I32 => Ok(value.promoted(CType::INT)),
            Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Aggregate(_) => {
                self.prelude().name(ty).map(|_| value.promoted(ty))
            }
        }
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Expr, to: Type) -> Printed<Expr> {
        use CastOp::*;
        let sign = if matches!(op, SExt | SiToFp | FpToSi) { Sign::Signed } else { Sign::Unsigned };
        match op {
            Trunc | ZExt | SExt => self.resize(value, to, sign),
            FpToSi | FpToUi if to == Type::I1 => {
                let whole = self.prelude().cast(&value, CType::INT)?;
                self.resize(whole, to, sign)
            }
            FpToSi | FpToUi | FpTrunc | FpExt => self.prelude().cast(&value, CType::new(to, sign)),
            SiToFp | UiToFp => {
                let wide = if value.ty.ir == Type::I1 { Type::I8 } else { value.ty.ir };
                let value = self.resize(value, wide, sign)?;
                let value = self.prelude().with_sign(value, sign)?;
                self.prelude().cast(&value, CType::signed(to))
            }
            PtrToInt => {
                let word = self.prelude().cast(&value, CType::UNSIGNED)?;
                self.resize(word, to, sign)
            }
            IntToPtr => {
                let word = self.resize(value, Type::I32, sign)?;
                self.prelude().cast(&word, CType::POINTER)
            }
            Bitcast if value.ty.ir == to => Ok(value),
            Bitcast if to.width().bits() == 1 => Err(NotInC("a bitcast to `i1`")),
            Bitcast => self.prelude().reinterpret(&value, CType::unsigned(to)),
        }
    }

    pub(super) fn select(
        &mut self,
        condition: &Expr,
        if_true: Expr,
        if_false: Expr,
    ) -> Printed<Expr> {
        let bool = CType::BOOL;
        Ok(match (if_true.ty.ir, if_true.literal(), if_false.literal()) {
            (Type::I1, _, Some(0)) => condition.infix("&&", &if_true, bool),
            (Type::I1, Some(1), _) => condition.infix("||", &if_false, bool),
            _ => {
                let [if_true, if_false] = self.agree(if_true, if_false, None)?;
                condition.conditional(&if_true, &if_false)
            }
        })
    }
}
