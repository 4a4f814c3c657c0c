//! Turns the values that cross a call into the units that the AAPCS places.
//!
//! A vector that the AAPCS knows travels as the bits of one or two doubles. Every other row only
//! passes between functions of the module, and travels lane by lane.

use foldcheck_ir::{Extension, Func, Function, Param, Scalar, Type};
use smallvec::smallvec;

use super::builder::{Builder, Lane, Lanes};
use crate::lir::{Argument, Arguments, Call, Callee, Convention, Helper, Op, Sign};

/// The vector of doubles that `ty` travels as, if it is one of the AAPCS's vectors.
fn container(ty: Type) -> Option<Type> {
    let standard = ty.is_vector()
        && matches!(ty.width().bits(), 8 | 16 | 32 | 64)
        && matches!(ty.total_bits(), 64 | 128);
    standard.then(|| Type::Vector((ty.total_bits() / 64) as u8, Scalar::Double))
}

fn group(ty: Type, lanes: &[Lane]) -> Arguments {
    match lanes {
        [low, high] if container(ty).is_some() => {
            smallvec![Argument::Quad([low.value, high.value])]
        }
        _ => lanes.iter().map(|lane| Argument::Scalar(lane.value)).collect(),
    }
}

impl Builder {
    /// What to send for a row.
    pub(super) fn arguments_of(&mut self, row: &[Lane], param: Param) -> Arguments {
        let lanes = match (container(param.ty), param.extension, row) {
            (Some(doubles), ..) => self.reinterpret(row, doubles),
            (_, Extension::Zero, &[lane]) => smallvec![self.widen(Sign::Unsigned, lane)],
            (_, Extension::Sign, &[lane]) => smallvec![self.widen(Sign::Signed, lane)],
            (None, Extension::None | Extension::Zero | Extension::Sign, _) => row.into(),
        };
        group(param.ty, &lanes)
    }

    /// Fresh values in which to receive a row of that type.
    pub(super) fn given_arguments(&mut self, ty: Type) -> Arguments {
        let lanes = container(ty).unwrap_or(ty).lanes().map(|ty| self.unplaced(ty, Op::Given));
        group(ty, &lanes.collect::<Lanes>())
    }

    /// The row that was received in [`Self::given_arguments`].
    pub(super) fn lanes_of(&mut self, arguments: &[Argument], ty: Type) -> Lanes {
        let values = arguments.iter().flat_map(Argument::values);
        let typed = values.zip(container(ty).unwrap_or(ty).lanes());
        let lanes: Lanes = typed.map(|(value, ty)| Lane { value, ty }).collect();
        if container(ty).is_some() { self.reinterpret(&lanes, ty) } else { lanes }
    }

    pub(super) fn call(&mut self, callee: Func, function: &Function, rows: &[Lanes]) -> Lanes {
        let signature = function.signature();
        let args = rows.iter().zip(&signature.params);
        let args = args.flat_map(|(row, &param)| self.arguments_of(row, param)).collect();
        let results = self.given_arguments(signature.result.ty);
        let convention = Convention::of(function);
        let call =
            Call { callee: Callee::Function(callee), convention, args, results: results.clone() };
        self.push_effect(Op::Call(Box::new(call)));
        self.lanes_of(&results, signature.result.ty)
    }

    pub(super) fn call_helper<const N: usize>(
        &mut self,
        helper: Helper,
        args: &[Lane],
        results: [Scalar; N],
    ) -> [Lane; N] {
        let results = results.map(|ty| self.unplaced(ty, Op::Given));
        let scalars = |lanes: &[Lane]| lanes.iter().map(|l| Argument::Scalar(l.value)).collect();
        self.push_effect(Op::Call(Box::new(Call {
            callee: Callee::Helper(helper),
            convention: helper.convention(),
            args: scalars(args),
            results: scalars(&results),
        })));
        results
    }
}
