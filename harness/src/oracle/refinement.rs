//! Whether IR that a compiler has made still does what the program does.

use foldcheck_ir::{
    Behaviour, Dropped, Input, Interpreter, Lane, Module, Program, Snapshot, Type, VolatileAccess,
    VolatileEffect, VolatilePlace,
};
use foldcheck_toolchain::Judgement;

use super::PreparedTest;
use super::passes::{first_other_answer, have_same_readings, new_poison};

/// Judges `text` on the test's first input.
pub(crate) fn judge_ir(prepared: &PreparedTest<'_>, text: &str) -> Judgement {
    let judge = || {
        let (case, given) = (prepared.test.cases.first()?, &prepared.source.module);
        let module = foldcheck_ir::parse(text).ok()?.module;
        let entry = module.function_named(&given.functions[prepared.test.program.entry].name)?;
        // A front end may have given it other types.
        let types = |function: &foldcheck_ir::Function| {
            let signature = function.signature();
            Vec::from_iter(signature.params.iter().chain([&signature.result]).map(|it| it.ty))
        };
        (given.source.is_none()
            && types(&module.functions[entry]) == types(prepared.test.program.function()))
        .then_some(())?;
        let input = renumbered(&case.input, given, &module)?;
        let program = Program::new(module, entry);
        (!program.function().is_declaration()).then(|| compare(&case.expected, &program, &input))
    };
    judge().unwrap_or(Judgement::Unknown)
}

/// The input for a module that may have gained or lost constants.
fn renumbered(input: &Input, old: &Module, new: &Module) -> Option<Input> {
    let number = |name: &str| old.globals.values().position(|variable| variable.name == name);
    let numbers = Vec::from_iter(new.globals.values().map(|variable| number(&variable.name)));
    let has_moved = numbers.iter().enumerate().any(|(new, old)| old.is_some_and(|old| old != new));
    let may_point_into_one = input.args.iter().any(|&bits| Input::locate_global(bits).is_some());
    let bytes = |number: &Option<usize>| input.globals.get((*number)?).cloned();
    let globals = numbers.iter().map(|number| bytes(number).unwrap_or_default()).collect();
    (!has_moved || !may_point_into_one).then(|| Input { globals, ..input.clone() })
}

fn compare(old: &Behaviour, program: &Program, input: &Input) -> Judgement {
    let mut interpreter = Interpreter::new(program);
    let new = match interpreter.run(input) {
        Ok(new) => new,
        Err(Dropped::Undefined(_))
            if !interpreter.was_approximate()
                && first_other_answer(&old.calls, interpreter.calls_before_drop()).is_none()
                && have_same_readings(&old.volatile, interpreter.volatile_before_drop()) =>
        {
            return Judgement::Wrong;
        }
        Err(_) => return Judgement::Unknown,
    };
    if first_other_answer(&old.calls, &new.calls).is_some()
        || !have_same_readings(&old.volatile, &new.volatile)
        || old.memory.len() != new.memory.len()
        || old.exits != new.exits
    {
        return Judgement::Unknown;
    }
    if new_poison(old, &new).is_some() {
        return if new.approximate { Judgement::Unknown } else { Judgement::Wrong };
    }
    let result = program.function().signature().result.ty;
    let mut calls = old.calls.iter().zip(&new.calls);
    let differs = lanes_differ(&old.result, &new.result, [result])
        || (!old.exits && bytes_differ(&old.memory, &new.memory))
        || (old.calls.len(), old.volatile.len()) != (new.calls.len(), new.volatile.len())
        || old.volatile.iter().zip(&new.volatile).any(|(old, new)| accesses_differ(old, new))
        || calls.any(|(old, new)| {
            let params = &program.module.functions[new.callee].signature().params;
            lanes_differ(
                &old.args,
                &new.args,
                params.iter().flat_map(|it| it.passed_lanes()).map(Type::from),
            ) || bytes_differ(&old.memory, &new.memory)
        });
    if differs { Judgement::Wrong } else { Judgement::Right }
}

/// Whether a lane may now have a value that it could not have.
fn lanes_differ(old: &[Lane], new: &[Lane], types: impl IntoIterator<Item = Type>) -> bool {
    let widths = types.into_iter().flat_map(Type::lanes).map(|scalar| scalar.width());
    old.iter().zip(new).zip(widths).any(|((old, new), width)| {
        let changed = (old.known_bits() ^ new.known_bits()) | !new.known_mask(width);
        let is_no_nan =
            old.is_any_nan() && !new.is_any_nan() && !old.admits(width, new.known_bits());
        changed & old.known_mask(width) != 0 || is_no_nan
    })
}

/// A global's number may have changed, so only the offsets into objects are compared.
fn accesses_differ(old: &VolatileAccess, new: &VolatileAccess) -> bool {
    let place = |access: &VolatileAccess| match access.place {
        VolatilePlace::Object(_, address) | VolatilePlace::Device(address) => Some(address),
        VolatilePlace::Private => None,
    };
    (place(old), old.size, old.calls_before) != (place(new), new.size, new.calls_before)
        || match (old.effect, new.effect) {
            (VolatileEffect::Store { bits, known }, VolatileEffect::Store { bits: new, .. }) => {
                (bits ^ new) & known != 0
            }
            (VolatileEffect::Load { .. }, VolatileEffect::Load { .. }) => false,
            (VolatileEffect::Load { .. } | VolatileEffect::Store { .. }, _) => true,
        }
}

fn bytes_differ(old: &Snapshot, new: &Snapshot) -> bool {
    let mut bytes = old.bytes_from(0).zip(new.bytes_from(0));
    bytes.any(|(old, new)| ((old.bits ^ new.bits) | !new.known) & old.known != 0)
}
