//! The kinds of floating-point value that can be switched off, and the runs that have one.

use std::cell::Cell;

use foldcheck_ir::{Behaviour, Dropped, Input, Interpreter, Lane, Op, Program, Scalar, Type};

use crate::{Feature, Features, numbers};

pub(crate) fn is_excluded(features: Features, scalar: Scalar, bits: u128) -> bool {
    (!features.has(Feature::Subnormals) && numbers::is_subnormal(scalar, bits))
        || (!features.has(Feature::SignallingNans) && numbers::is_signalling_nan(scalar, bits))
}

/// What a run gives, and whether it had a value that is switched off.
pub(super) fn run_under(
    features: Features,
    program: &Program,
    interpreter: &mut Interpreter<'_>,
    input: &Input,
) -> Result<(Behaviour, bool), Dropped> {
    if features.has(Feature::Subnormals) && features.has(Feature::SignallingNans) {
        return Ok((interpreter.run(input)?, false));
    }
    let has_excluded = Cell::new(false);
    let inspect = |is_rounded: bool, ty: Type, lanes: &[Lane]| {
        for (scalar, lane) in ty.lanes().zip(lanes).filter(|(scalar, _)| scalar.is_float()) {
            // Hardware flushes before it rounds, so a result that rounds up to the least normal
            // number may be flushed too.
            let may_be_flushed = |bits: u128| {
                is_rounded
                    && !features.has(Feature::Subnormals)
                    && numbers::is_subnormal(scalar, bits.saturating_sub(1))
            };
            if lane
                .as_exact()
                .is_some_and(|bits| is_excluded(features, scalar, bits) || may_be_flushed(bits))
            {
                has_excluded.set(true);
            }
        }
    };
    let behaviour = interpreter
        .run_watched(input, |op, ty, lanes| inspect(matches!(op, Op::Binary { .. }), ty, lanes))?;
    for (func, function) in program.module.functions.iter() {
        for value in function.values().filter(|&value| function.op(value).is_none()) {
            inspect(
                false,
                function.ty(value),
                interpreter.last_value(func, value).unwrap_or_default(),
            );
        }
    }
    Ok((behaviour, has_excluded.get()))
}
