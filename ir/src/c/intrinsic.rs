//! The intrinsics: as builtins, as the idioms that people write, or as small helpers.

use super::body::Body;
use super::expr::Expr;
use super::types::{CType, Sign};
use super::{NotInC, Printed};
use crate::{BinaryOp, Family, Flags, IntPredicate, Intrinsic, Type};

/// The body of a function of `a`, `b` and `c`, and the sign of their type `$T`. `$W` is unsigned and
/// no narrower than `int`, `$N` is the width, and `$MIN` and `$MAX` are the limits of `$T`. That of
/// an overflow says whether there is one.
fn helper(intrinsic: Intrinsic) -> Option<(&'static str, Sign)> {
    use {Intrinsic::*, Sign::*};
    let helpers = [
        (SAddOverflow, "return b > 0 ? a > $MAX - b : a < $MIN - b;", Signed),
        (UAddOverflow, "return ($T)(a + b) < a;", Unsigned),
        (SSubOverflow, "return b < 0 ? a > $MAX + b : a < $MIN + b;", Signed),
        (USubOverflow, "return a < b;", Unsigned),
        (SMulOverflow, "return a == -1 ? b == $MIN : a && ($T)(($W)a * b) / a != b;", Signed),
        (UMulOverflow, "return a && b > $MAX / a;", Unsigned),
        (
            SAddSat,
            "return b > 0 && a > $MAX - b ? $MAX : b < 0 && a < $MIN - b ? $MIN : a + b;",
            Signed,
        ),
        (UAddSat, "$T r = a + b; return r < a ? $MAX : r;", Unsigned),
        (
            SSubSat,
            "return b < 0 && a > $MAX + b ? $MAX : b > 0 && a < $MIN + b ? $MIN : a - b;",
            Signed,
        ),
        (USubSat, "return a > b ? a - b : 0;", Unsigned),
        (SShlSat, "$T r = ($W)a << b; return r >> b == a ? r : a < 0 ? $MIN : $MAX;", Signed),
        (UShlSat, "$T r = ($W)a << b; return r >> b == a ? r : $MAX;", Unsigned),
        (Abs, "return a < 0 ? -($W)a : ($W)a;", Signed),
        (Fshl, "c %= $N; return c ? ($W)a << c | b >> ($N - c) : a;", Unsigned),
        (Fshr, "c %= $N; return c ? ($W)a << ($N - c) | b >> c : b;", Unsigned),
        (
            Bswap,
            "$W r = 0; for (int i = 0; i < $N; i += 8) r = r << 8 | (a >> i & 255); return r;",
            Unsigned,
        ),
        (
            Bitreverse,
            "$W r = 0; for (int i = 0; i < $N; i++) r = r << 1 | (a >> i & 1); return r;",
            Unsigned,
        ),
        (Ctlz, "int n = $N; for (; a; a >>= 1) n--; return n;", Unsigned),
        (Cttz, "int n = 0; while (n < $N && !(a >> n & 1)) n++; return n;", Unsigned),
        (Ctpop, "int n = 0; for (; a; a &= a - 1) n++; return n;", Unsigned),
        (
            FpToSiSat,
            "return a != a ? 0 : a <= -0x1p$N / 2 ? $MIN : a >= 0x1p$N / 2 ? $MAX : ($T)a;",
            Signed,
        ),
        (FpToUiSat, "return !(a > 0) ? 0 : a >= 0x1p$N ? $MAX : ($T)a;", Unsigned),
    ];
    helpers.into_iter().find(|it| it.0 == intrinsic).map(|(_, body, sign)| (body, sign))
}

/// `Ok` for an operator, and `Err` for the compare that chooses the first operand.
fn combination(intrinsic: Intrinsic) -> Option<Result<BinaryOp, IntPredicate>> {
    use {BinaryOp::*, IntPredicate::*, Intrinsic::*};
    let operators =
        [(ReduceAdd, Add), (ReduceMul, Mul), (ReduceAnd, And), (ReduceOr, Or), (ReduceXor, Xor)];
    let compares = [
        ([SMin, ReduceSMin], Slt),
        ([SMax, ReduceSMax], Sgt),
        ([UMin, ReduceUMin], Ult),
        ([UMax, ReduceUMax], Ugt),
    ];
    let operator = operators.into_iter().find(|it| it.0 == intrinsic).map(|it| Ok(it.1));
    operator
        .or_else(|| compares.into_iter().find(|it| it.0.contains(&intrinsic)).map(|it| Err(it.1)))
}

impl Body<'_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        mut args: Vec<(Expr, Type)>,
        ty: Type,
    ) -> Printed<Expr> {
        if intrinsic.family() != Family::Basic {
            return Err(NotInC("an intrinsic of the math library or of a vectorizer"));
        }
        let is_partial = args
            .split_off(intrinsic.arity())
            .first()
            .is_some_and(|(flag, _)| flag.literal() == Some(1));
        if intrinsic.is_overflow() {
            let [(lhs, _), (rhs, _)] =
                <[_; 2]>::try_from(args).map_err(|_| NotInC("an invalid call"))?;
            self.with_overflow(intrinsic, lhs, rhs, ty)
        } else if intrinsic.is_reduction() {
            let (vector, ir) = args.swap_remove(0);
            let mut lanes = self.lanes(vector, ir)?;
            let first = lanes.remove(0);
            lanes.into_iter().try_fold(first, |sum, lane| {
                self.scalar_intrinsic(intrinsic, vec![sum, lane], ty, false)
            })
        } else {
            self.lane_by_lane(args, ty, |body, lanes| {
                body.scalar_intrinsic(intrinsic, lanes, ty.element().into(), is_partial)
            })
        }
    }

    /// If it `is_partial`, its edge case may be undefined.
    fn scalar_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        args: Vec<Expr>,
        ty: Type,
        is_partial: bool,
    ) -> Printed<Expr> {
        let first = args[0].clone();
        match combination(intrinsic) {
            Some(Ok(op)) => return self.binary(op, Flags::NONE, first, args[1].clone()),
            Some(Err(predicate)) => {
                let [lhs, rhs] =
                    self.agree(first, args[1].clone(), super::scalar::relation(predicate).1)?;
                let (lhs, rhs) = (self.repeatable(lhs)?, self.repeatable(rhs)?);
                let condition = self.icmp(predicate, lhs.clone(), rhs.clone())?;
                return Ok(condition.conditional(&lhs, &rhs));
            }
            None if ty == Type::I1 => return Err(NotInC("an intrinsic on `i1`")),
            None => {}
        }
        if intrinsic == Intrinsic::Abs && is_partial {
            let value = self.prelude().with_sign(first, Sign::Signed)?;
            let value = self.repeatable(value)?;
            let is_negative = value.infix("<", &Expr::integer(CType::INT, 0), CType::BOOL);
            return Ok(is_negative.conditional(&value.prefixed("-", value.ty), &value));
        } else if ty.is_float() {
            self.prelude().require_gnu("`fabs` or `copysign`")?;
            let name = format!(
                "__builtin_{}{}",
                intrinsic.name(),
                if ty == Type::FLOAT { "f" } else { "" }
            );
            return Ok(Expr::call(&name, &args, first.ty));
        }
        match self.bit_builtin(intrinsic, first, is_partial)? {
            Some(call) => Ok(call),
            None => self.call_helper(intrinsic, args, ty),
        }
    }

    fn bit_builtin(
        &mut self,
        intrinsic: Intrinsic,
        value: Expr,
        is_partial: bool,
    ) -> Printed<Option<Expr>> {
        let names = [
            (Intrinsic::Ctlz, "clz"),
            (Intrinsic::Cttz, "ctz"),
            (Intrinsic::Ctpop, "popcount"),
            (Intrinsic::Bswap, "bswap"),
        ];
        let Some((_, name)) =
            names.into_iter().find(|it| it.0 == intrinsic && self.unit.prelude.is_gnu())
        else {
            return Ok(None);
        };
        let value = self.prelude().with_sign(value, Sign::Unsigned)?;
        let (ty, number) = (value.ty, |bits: u32| Expr::integer(CType::INT, bits.into()));
        if intrinsic == Intrinsic::Bswap {
            return Ok(Some(Expr::call(&format!("__builtin_bswap{}", ty.bits()), &[value], ty)));
        }
        let is_guarded = intrinsic != Intrinsic::Ctpop && !is_partial;
        let value = if is_guarded { self.repeatable(value)? } else { value };
        let name = format!("__builtin_{name}{}", if ty.bits() == 64 { "ll" } else { "" });
        let mut count = Expr::call(&name, std::slice::from_ref(&value), CType::INT);
        if intrinsic == Intrinsic::Ctlz && ty.bits() < 32 {
            count = count.infix("-", &number(32 - ty.bits()), CType::INT);
        }
        if is_guarded {
            count = value.conditional(&count, &number(ty.bits()));
        }
        self.resize(count, ty.ir, Sign::Signed).map(Some)
    }

    /// `ir` is the integer type of the operands, or else of the result.
    fn call_helper(&mut self, intrinsic: Intrinsic, args: Vec<Expr>, ir: Type) -> Printed<Expr> {
        let (body, sign) = helper(intrinsic).ok_or(NotInC("an unusual intrinsic"))?;
        let ty = CType::new(ir, sign);
        let args: Vec<_> = args
            .into_iter()
            .map(|arg| self.prelude().with_sign(arg, sign))
            .collect::<Printed<_>>()?;
        let (operand, result) =
            (args[0].ty, if intrinsic.is_overflow() { CType::BOOL } else { ty });
        let prelude = self.prelude();
        let source =
            if operand == ty { String::new() } else { format!("_{}", operand.short_name()) };
        let name = format!("{}_{}{source}", intrinsic.name().replace('.', "_"), ty.bits());
        let least = if sign == Sign::Signed { ir.width().sign_bit() } else { 0 };
        let limit = |bits| Expr::integer(ty, bits).within(super::expr::Rank::Primary);
        let body = body
            .replace("$MIN", &limit(least))
            .replace("$MAX", &limit(least.wrapping_sub(1)))
            .replace("$T", &prelude.name(ty)?)
            .replace("$W", &prelude.name(CType::unsigned(Type::int(ty.bits().max(32))))?)
            .replace("$N", &ty.bits().to_string());
        let params: Vec<_> = ["a", "b", "c"]
            .iter()
            .take(args.len())
            .map(|it| prelude.declare(operand, it))
            .collect::<Printed<_>>()?;
        let heading = prelude.declare(result, &name)?;
        prelude.define(format!("static inline {heading}({}) {{ {body} }}", params.join(", ")));
        Ok(Expr::call(
            &name,
            &Vec::from_iter(args.iter().map(|arg| arg.assigned().clone())),
            result,
        ))
    }

    /// Both members are variables, so the pair needs none of its own.
    fn with_overflow(
        &mut self,
        intrinsic: Intrinsic,
        lhs: Expr,
        rhs: Expr,
        pair: Type,
    ) -> Printed<Expr> {
        let (name, ir) = (intrinsic.name(), lhs.ty.ir);
        if ir == Type::I1 {
            return Err(NotInC("an intrinsic on `i1`"));
        }
        let (sign, verb) =
            (if name.starts_with('s') { Sign::Signed } else { Sign::Unsigned }, &name[1..4]);
        let [lhs, rhs] = self.agree(lhs, rhs, Some(sign))?;
        let (result, overflows) = if self.prelude().is_gnu() {
            let result = self.new_variable(lhs.ty)?;
            let args = [lhs, rhs, result.prefixed("&", CType::POINTER)];
            (result, Expr::call(&format!("__builtin_{verb}_overflow"), &args, CType::BOOL))
        } else {
            let op = [("add", BinaryOp::Add), ("sub", BinaryOp::Sub)]
                .into_iter()
                .find(|it| it.0 == verb)
                .map_or(BinaryOp::Mul, |it| it.1);
            let (lhs, rhs) = (self.repeatable(lhs)?, self.repeatable(rhs)?);
            let result = self.binary(op, Flags::NONE, lhs.clone(), rhs.clone())?;
            (self.bind(result)?, self.call_helper(intrinsic, vec![lhs, rhs], ir)?)
        };
        let items = vec![result, self.bind(overflows)?];
        Ok(self.lazy_struct(pair, items))
    }
}
