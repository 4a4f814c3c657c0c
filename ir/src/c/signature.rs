//! The headings of functions, and how values cross a call.
//!
//! C has no narrow argument whose upper bits are unspecified, so such a one is passed as `unsigned`.

use cranelift_entity::SecondaryMap;

use super::scalar::{relation, sign_of};
use super::spelling::Spelling;
use super::types::{CType, Prelude, Sign, declarator};
use super::{NotInC, Printed};
use crate::{CastOp, Extension, Function, Linkage, Op, Param, Passing, Type, Value};

/// The sign that saves each value of a function the most casts.
pub(super) struct Signs {
    /// For signed, less those for unsigned.
    votes: SecondaryMap<Value, i32>,
    default: Sign,
}

impl Signs {
    pub(super) fn new(function: &Function) -> Self {
        let mut votes = SecondaryMap::<Value, i32>::new();
        for (_, op) in function.all_ops() {
            let sign = if let Op::Binary { op, flags, .. } = *op {
                sign_of(op, flags)
            } else if let Op::ICmp { predicate, .. } = *op {
                relation(predicate).1
            } else if let Op::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } = op {
                Some(Sign::Unsigned)
            } else {
                matches!(op, Op::Cast { op: CastOp::SExt | CastOp::SiToFp, .. } | Op::Gep { .. })
                    .then_some(Sign::Signed)
            };
            for (operand, sign) in op.operands().zip(std::iter::repeat(sign).map_while(|it| it)) {
                votes[operand] += if sign == Sign::Signed { 1 } else { -1 };
            }
        }
        Self {
            votes,
            default: if Spelling::of(function).prefers_unsigned {
                Sign::Unsigned
            } else {
                Sign::Signed
            },
        }
    }

    pub(super) fn of(&self, value: Value) -> Sign {
        match self.votes[value] {
            0 => self.default,
            1.. => Sign::Signed,
            _ => Sign::Unsigned,
        }
    }
}

/// The type in which a parameter or a result crosses a call. `sign` counts where the ABI is silent.
pub(super) fn passed_type(param: Param, sign: Sign) -> CType {
    let is_narrow = param.ty.is_scalar() && param.ty.is_int() && param.ty.width().bits() < 32;
    match param.extension {
        _ if !is_narrow => CType::new(param.ty, sign),
        Extension::None => CType::UNSIGNED,
        Extension::Sign if param.ty == Type::I1 => CType::INT,
        Extension::Sign => CType::signed(param.ty),
        Extension::Zero => CType::unsigned(param.ty),
    }
}

/// The types of the parameters before any `...`.
pub(super) fn parameter_types(prelude: &Prelude, function: &Function) -> Vec<CType> {
    let signs = Signs::new(function);
    let sign = |value| if prelude.has_function_pointers { Sign::Signed } else { signs.of(value) };
    let params = function.signature().fixed().iter().zip(function.params());
    params.map(|(&param, &value)| passed_type(param, sign(value))).collect()
}

/// The list of parameters, with these names if it is a definition's.
pub(super) fn parameter_list(
    prelude: &mut Prelude,
    function: &Function,
    names: Option<&[String]>,
) -> Printed<String> {
    let (signature, mut list) = (function.signature(), Vec::new());
    if function.uses_base_standard()
        || signature.params.iter().any(|it| matches!(it.passing, Passing::ByValue { .. }))
    {
        return Err(NotInC("`byval` or another calling convention"));
    }
    for (index, ty) in parameter_types(prelude, function).into_iter().enumerate() {
        let qualifier = if signature.params[index].promises.noalias && names.is_some() {
            "restrict "
        } else {
            ""
        };
        let name = names.map_or("", |names| &names[index]);
        list.push(
            declarator(&prelude.name(ty)?, &format!("{qualifier}{name}")).trim_end().to_owned(),
        );
    }
    match signature.variadic_after {
        Some(0) => return Err(NotInC("a variadic function without a parameter")),
        Some(_) => list.push("...".to_owned()),
        None if list.is_empty() => list.push("void".to_owned()),
        None => {}
    }
    Ok(list.join(", "))
}

pub(super) fn result_type(function: &Function) -> CType {
    passed_type(function.signature().result, Sign::Signed)
}

pub(super) fn heading(
    prelude: &mut Prelude,
    function: &Function,
    names: Option<&[String]>,
) -> Printed<String> {
    let mut words = String::new();
    if function.linkage == Linkage::Internal && !function.is_declaration() {
        words += "static ";
    }
    // A cold function is optimized for size.
    let attributes = [("noinline", "noinline"), ("minsize", "cold")].into_iter();
    let attributes = Vec::from_iter(
        attributes.filter(|it| function.attributes.get(it.0).is_some()).map(|it| it.1),
    );
    if !attributes.is_empty() && prelude.is_gnu() && names.is_some() {
        words += &format!("__attribute__(({})) ", attributes.join(", "));
    }
    let list = parameter_list(prelude, function, names)?;
    Ok(format!("{words}{}({list})", prelude.declare(result_type(function), &function.name)?))
}
