//! Expressions without side effects, and the conversions between them.

use std::fmt;

use super::Printed;
use super::types::{CType, Prelude, Sign};
use crate::{Float, Scalar, Type};

/// How tightly an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Conditional,
    /// `&&`, `||`, the bitwise operators, the compares and the shifts. People put their operands
    /// in parentheses.
    Logical,
    Bitwise,
    Compare,
    Shift,
    Additive,
    Multiplicative,
    Unary,
    Primary,
}

/// Its value is within the range of `ty`. One that is narrower than `int` may have been promoted.
#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub(super) text: String,
    pub(super) rank: Rank,
    pub(super) ty: CType,
    /// Whether it reads memory, and so must not move past a side effect.
    pub(super) reads: bool,
    pub(super) form: Form,
}

/// What is known of how an expression is made.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Other,
    Variable,
    Literal(u128),
    /// A conversion of an integer that an assignment would make by itself.
    Converted(Box<Expr>),
    /// Its left operand, and the operator and right operand of a compound assignment.
    Update(String, String),
    /// The lanes of a vector, or the members of a struct.
    Items(Vec<Expr>),
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

fn rank_of(operator: &str) -> Rank {
    match operator {
        "*" | "/" | "%" => Rank::Multiplicative,
        "+" | "-" => Rank::Additive,
        "<<" | ">>" => Rank::Shift,
        "&" | "|" | "^" => Rank::Bitwise,
        "&&" | "||" => Rank::Logical,
        _ => Rank::Compare,
    }
}

impl Expr {
    pub(super) fn new(text: String, rank: Rank, ty: CType, operands: &[&Self]) -> Self {
        Self { text, rank, ty, reads: operands.iter().any(|it| it.reads), form: Form::Other }
    }

    pub(super) fn variable(name: String, ty: CType) -> Self {
        Self { form: Form::Variable, ..Self::new(name, Rank::Primary, ty, &[]) }
    }

    /// An integer or a condition.
    pub(super) fn integer(ty: CType, bits: u128) -> Self {
        let (width, long) = (ty.ir.width(), if ty.bits() == 64 { "ll" } else { "" });
        let (bits, signed) = (bits & width.mask(), width.signed(bits));
        let (text, rank) = match ty.sign {
            Sign::Unsigned => {
                let suffix = if ty.bits() < 32 { "" } else { "u" };
                (
                    if bits < 4096 {
                        format!("{bits}{suffix}{long}")
                    } else {
                        format!("{bits:#x}{suffix}{long}")
                    },
                    Rank::Primary,
                )
            }
            // Its magnitude alone would have a wider type.
            Sign::Signed if ty.bits() >= 32 && bits == width.sign_bit() => {
                (format!("{}{long} - 1", signed + 1), Rank::Additive)
            }
            Sign::Signed => {
                (format!("{signed}{long}"), if signed < 0 { Rank::Unary } else { Rank::Primary })
            }
        };
        Self { form: Form::Literal(bits), ..Self::new(text, rank, ty, &[]) }
    }

    pub(super) fn literal(&self) -> Option<u128> {
        if let Form::Literal(bits) = self.form { Some(bits) } else { None }
    }

    pub(super) fn is_simple(&self) -> bool {
        matches!(self.form, Form::Variable | Form::Literal(_))
    }

    pub(super) fn length(&self) -> usize {
        self.text.len()
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.text
            .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
            .any(|word| word == name)
    }

    /// Its text, in parentheses unless it binds at least so tightly.
    pub(super) fn within(&self, rank: Rank) -> String {
        if self.rank >= rank { self.text.clone() } else { format!("({self})") }
    }

    /// The same text, whose value a wider type also holds.
    pub(super) fn promoted(self, ty: CType) -> Self {
        let form = if matches!(self.form, Form::Variable) { Form::Variable } else { Form::Other };
        Self { ty, form, ..self }
    }

    pub(super) fn prefixed(&self, operator: &str, ty: CType) -> Self {
        let rank =
            if operator == "-" && self.text.starts_with('-') { Rank::Primary } else { Rank::Unary };
        Self::new(format!("{operator}{}", self.within(rank)), Rank::Unary, ty, &[self])
    }

    /// A member or an element.
    pub(super) fn suffixed(&self, suffix: &str, ty: CType) -> Self {
        Self::new(format!("{}{suffix}", self.within(Rank::Primary)), Rank::Primary, ty, &[self])
    }

    pub(super) fn infix(&self, operator: &str, rhs: &Self, ty: CType) -> Self {
        let rank = rank_of(operator);
        let [left, right] = match rank {
            Rank::Multiplicative => [Rank::Multiplicative, Rank::Unary],
            Rank::Additive => [Rank::Additive, Rank::Multiplicative],
            Rank::Compare => [Rank::Shift; 2],
            Rank::Logical => [Rank::Compare; 2],
            Rank::Bitwise | Rank::Shift | Rank::Conditional | Rank::Unary | Rank::Primary => {
                [Rank::Unary; 2]
            }
        };
        let text = format!("{} {operator} {}", self.within(left), rhs.within(right));
        let form = match rank {
            Rank::Compare | Rank::Logical => Form::Other,
            _ if operator == "+" && rhs.text == "1" => {
                Form::Update(self.text.clone(), "++".to_owned())
            }
            Rank::Conditional
            | Rank::Bitwise
            | Rank::Shift
            | Rank::Additive
            | Rank::Multiplicative
            | Rank::Unary
            | Rank::Primary => Form::Update(self.text.clone(), format!(" {operator}= {rhs}")),
        };
        Self { form, ..Self::new(text, rank, ty, &[self, rhs]) }
    }

    pub(super) fn conditional(&self, if_true: &Self, if_false: &Self) -> Self {
        let [condition, first, second] =
            [self, if_true, if_false].map(|it| it.within(Rank::Logical));
        Self::new(
            format!("{condition} ? {first} : {second}"),
            Rank::Conditional,
            if_true.ty,
            &[self, if_true, if_false],
        )
    }

    pub(super) fn call(function: &str, args: &[Self], ty: CType) -> Self {
        let texts = Vec::from_iter(args.iter().map(|it| &*it.text));
        Self::new(
            format!("{function}({})", texts.join(", ")),
            Rank::Primary,
            ty,
            &Vec::from_iter(args),
        )
    }

    /// As it may stand where it is assigned to its own type.
    pub(super) fn assigned(&self) -> &Self {
        if let Form::Converted(inner) = &self.form { inner } else { self }
    }
}

impl Prelude {
    pub(super) fn cast(&mut self, value: &Expr, ty: CType) -> Printed<Expr> {
        let mut cast = value.prefixed(&format!("({})", self.name(ty)?), ty);
        if ty.ir.is_scalar() && ty.ir.is_int() && value.ty.ir.is_int() && value.ty.ir.is_scalar() {
            // Of two conversions that narrow, the second is enough.
            let inner = if ty.bits() <= value.ty.bits() { value.assigned() } else { value };
            cast = inner.prefixed(&format!("({})", self.name(ty)?), ty);
            cast.form = Form::Converted(inner.clone().into());
        }
        Ok(cast)
    }

    /// The same bits with this sign.
    pub(super) fn with_sign(&mut self, value: Expr, sign: Sign) -> Printed<Expr> {
        let ty = CType::new(value.ty.ir, sign);
        match &value.form {
            _ if ty == value.ty => Ok(value),
            Form::Literal(bits) => Ok(Expr::integer(ty, *bits)),
            Form::Items(lanes) => {
                let lanes = lanes
                    .iter()
                    .map(|lane| self.with_sign(lane.clone(), sign))
                    .collect::<Printed<_>>()?;
                self.compound(ty, lanes)
            }
            Form::Other | Form::Variable | Form::Converted(_) | Form::Update(..) => {
                self.cast(&value, ty)
            }
        }
    }

    /// A vector or a struct of these items.
    pub(super) fn compound(&mut self, ty: CType, items: Vec<Expr>) -> Printed<Expr> {
        let texts = Vec::from_iter(items.iter().map(|it| &*it.assigned().text));
        let text = format!("({}){{{}}}", self.name(ty)?, texts.join(", "));
        let whole = Expr::new(text, Rank::Unary, ty, &Vec::from_iter(&items));
        Ok(Expr { form: Form::Items(items), ..whole })
    }

    /// The bits of a value as another type, through a union.
    pub(super) fn reinterpret(&mut self, value: &Expr, ty: CType) -> Printed<Expr> {
        let name = format!("union {}_as_{}", value.ty.short_name(), ty.short_name());
        let (from, to) = (self.declare(value.ty, "from")?, self.declare(ty, "to")?);
        self.define(format!("{name} {{ {from}; {to}; }};"));
        Ok(Expr::new(format!("({name}){{{}}}.to", value.assigned()), Rank::Unary, ty, &[value]))
    }

    pub(super) fn scalar_constant(&mut self, ty: CType, bits: u128) -> Printed<Expr> {
        self.name(ty)?;
        let Some(float) = Float::new(ty.ir.element(), bits) else {
            return match ty.ir {
                Type::PTR => self.cast(
                    &Expr::integer(if bits == 0 { CType::INT } else { CType::UNSIGNED }, bits),
                    ty,
                ),
                Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Aggregate(_) => {
                    Ok(Expr::integer(ty, bits))
                }
            };
        };
        let (suffix, sign) = (
            if ty.ir == Type::FLOAT { "f" } else { "" },
            if float.is_negative() { "-" } else { "" },
        );
        let magnitude = match ty.ir.element().float_value(bits).unwrap_or_default().abs() {
            _ if float.is_infinite() && self.is_gnu() => format!("__builtin_inf{suffix}()"),
            value if !value.is_finite() => {
                return self
                    .reinterpret(&Expr::integer(CType::unsigned(Type::int(ty.bits())), bits), ty);
            }
            // The shortest decimal that reads back as the same number.
            value if ty.ir.element() == Scalar::Float => format!("{:?}f", value as f32),
            value => format!("{value:?}"),
        };
        Ok(Expr::new(
            format!("{sign}{magnitude}"),
            if sign.is_empty() { Rank::Primary } else { Rank::Unary },
            ty,
            &[],
        ))
    }
}
