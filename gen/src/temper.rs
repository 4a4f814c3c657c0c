//! Takes the poison out of a program that has too much of it.
//!
//! A flag such as `nuw` on an addition of -1 is broken by nearly every input, and everything that
//! the result flows into then goes uncompared. A few trial runs show which flags the inputs allow.

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Constant, Flags, Func, Interpreter, Op, Program, Rng, Value};

use crate::Features;
use crate::inputs::Drawer;

const TRIALS: usize = 6;

pub(crate) fn temper(program: &mut Program, features: Features) {
    for (func, inst) in mostly_poison(program, features) {
        let function = &mut program.module.functions[func];
        let Some(mut op) = function.op(inst).cloned() else { continue };
        op.flags_mut().into_iter().for_each(|flags| *flags = Flags::NONE);
        // A shift's unmasked amount, or an intrinsic's poison flag.
        let culprit = match op {
            Op::Binary { op, rhs, .. } if op.is_shift() && function.as_bits(rhs).is_none() => {
                Some(rhs)
            }
            Op::Intrinsic { intrinsic, ref args } if intrinsic.has_poison_flag() => Some(args[1]),
            _ => None,
        };
        for operand in op.operands_mut() {
            let constant = function.as_constant(*operand);
            if constant == Some(&Constant::POISON)
                || constant == Some(&Constant::UNDEF)
                || Some(*operand) == culprit
            {
                *operand = function.bits(function.ty(*operand), 0);
            }
        }
        function.op_mut(inst).into_iter().for_each(|old| old.clone_from(&op));
    }
}

/// The instructions of which most trials knew no bit.
fn mostly_poison(program: &Program, features: Features) -> Vec<(Func, Value)> {
    let (mut interpreter, drawer, mut rng) =
        (Interpreter::new(program), Drawer::new(program, features), Rng::new(0));
    let insts = || {
        program
            .module
            .functions
            .iter()
            .flat_map(|(func, function)| function.all_ops().map(move |(inst, _)| (func, inst)))
    };
    let mut balance = SecondaryMap::<Func, SecondaryMap<Value, i8>>::new();
    for _ in 0..TRIALS {
        // A dropped run has still computed the values that led to it.
        interpreter.run(&drawer.next(&mut rng, &[])).ok();
        for (func, inst) in insts() {
            if let Some(lanes @ [_, ..]) = interpreter.last_value(func, inst) {
                balance[func][inst] +=
                    if lanes.iter().any(|lane| lane.has_known_bits()) { -2 } else { 1 };
            }
        }
    }
    insts().filter(|&(func, inst)| balance[func][inst] > 0).collect()
}
