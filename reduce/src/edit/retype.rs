//! Changes one type to another in the whole program and its input.
//!
//! Changing every value of a type at once keeps operands in agreement without any new casts, which
//! would make the program larger. Only the instructions that join two types need repair.

use foldcheck_ir::{
    CastOp, Constant, Def, Element, Extension, Func, Function, IntRange, Layout, Op, Param, Scalar,
    Terminator, Type, Value,
};

use super::attributes;
use crate::draft::{Draft, is_narrow};

/// Which end of an integer survives a change of width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    /// Small numbers stay what they are, and so do floats.
    Value,
    /// Signs, order and overflow stay what they are.
    TopBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Retype {
    /// Every lane of one type gets another.
    Element { from: Scalar, to: Scalar, keep: Keep },
    /// Every vector of `from` lanes keeps `to` of them, from `first` on. One lane is a scalar.
    Lanes { from: u8, to: u8, first: u8 },
}

impl Retype {
    pub(super) fn make(self, draft: &mut Draft) -> Option<()> {
        // The name or the constraints of an opaque call fix its types.
        for (_, function) in draft.defined() {
            let calls = function.all_ops().filter(|(_, op)| matches!(op, Op::Opaque { .. }));
            let mut values = calls.flat_map(|(inst, op)| op.operands().chain([inst]));
            values.all(|it| self.ty(function.ty(it)) == function.ty(it)).then_some(())?;
        }
        for (&param, lanes) in &mut draft.args {
            let ty = draft.program.function().ty(param);
            let old = |index| Element::Bits(lanes.get(index).copied().unwrap_or(0));
            let bits = |element| if let Element::Bits(bits) = element { bits } else { 0 };
            *lanes = self.lanes(ty, old).map(bits).collect();
        }
        let funcs: Vec<Func> = draft.program.module.functions.keys().collect();
        for func in funcs {
            for (inst, by) in self.function(draft.function_mut(func)) {
                draft.replace(func, inst, by)?;
            }
        }
        Some(())
    }

    /// Gives the instructions that now do nothing, each with the value that it passes on.
    fn function(self, function: &mut Function) -> Vec<(Value, Value)> {
        let mut idle = Vec::new();
        for inst in function.all_ops().map(|(inst, _)| inst).collect::<Vec<_>>() {
            idle.extend(self.repair(function, inst).map(|by| (inst, by)));
        }
        for block in function.blocks().to_vec() {
            let ty = function.terminator(block).operand().map(|value| function.ty(value));
            if let (Terminator::Switch { cases, .. }, Some(ty)) =
                (function.terminator_mut(block), ty)
            {
                cases.iter_mut().for_each(|(case, _)| *case = self.bits(ty.element(), *case));
            }
        }
        for value in function.values() {
            let ty = function.ty(value);
            let def = match function.def(value) {
                _ if self.ty(ty) == ty => continue,
                Def::Param => continue,
                Def::Constant(constant) => {
                    let old = |index| constant.lane(index).unwrap_or(Element::Poison);
                    Def::Constant(Constant::from_lanes(self.lanes(ty, old)))
                }
                Def::Op(op) => Def::Op(op.clone()),
            };
            function.redefine(value, self.ty(ty), def);
        }
        for index in 0..function.params().len() {
            function.set_param(index, self.param(function.signature().params[index]));
        }
        function.set_result(self.param(function.signature().result));
        attributes::refit(function, |range, ty| {
            let [start, end] = range.bounds().map(|it| self.bits(Scalar::Int(range.width()), it));
            IntRange::new(ty.width(), start, end)
        });
        idle
    }

    fn param(self, param: Param) -> Param {
        let ty = self.ty(param.ty);
        let still_extends = ty == param.ty || is_narrow(ty);
        Param {
            ty,
            extension: if still_extends { param.extension } else { Extension::None },
            ..param
        }
    }

    fn ty(self, ty: Type) -> Type {
        match self {
            Self::Element { from, to, .. } => {
                let lane = |lane| if lane == from { to } else { lane };
                match ty {
                    Type::Void => ty,
                    Type::Scalar(only) => Type::Scalar(lane(only)),
                    Type::Vector(count, each) => Type::Vector(count, lane(each)),
                    Type::Aggregate(it) => self.layout(it.layout()).value_type().unwrap_or(ty),
                }
            }
            Self::Lanes { from, to, .. }
                if let Type::Vector(count, lane) = ty
                    && count == from =>
            {
                if to == 1 {
                    lane.into()
                } else {
                    Type::Vector(to, lane)
                }
            }
            Self::Lanes { .. } => ty,
        }
    }

    fn layout(self, layout: &Layout) -> Layout {
        match layout {
            Layout::Value(ty) => self.ty(*ty).into(),
            Layout::Array(count, element) => Layout::array(*count, self.layout(element)),
            Layout::Struct(it) => {
                Layout::structure(it.fields().iter().map(|(_, it)| self.layout(it)), it.is_packed())
            }
        }
    }

    /// The lane of a value of type `ty` that becomes lane `index`.
    fn source(self, ty: Type, index: usize) -> usize {
        match self {
            Self::Lanes { from, first, .. } if self.ty(ty) != ty => {
                (usize::from(first) + index) % usize::from(from)
            }
            Self::Element { .. } | Self::Lanes { .. } => index,
        }
    }

    /// The lane that lane `index` of a value of type `ty` becomes, or else some lane that stays.
    fn destination(self, ty: Type, index: usize) -> usize {
        let count = self.ty(ty).lane_count();
        (0..count).find(|&new| self.source(ty, new) == index).unwrap_or(index % count.max(1))
    }

    fn lanes(self, ty: Type, old: impl Fn(usize) -> Element) -> impl Iterator<Item = Element> {
        (0..self.ty(ty).lane_count()).map(move |index| match old(self.source(ty, index)) {
            Element::Bits(bits) => Element::Bits(self.bits(ty.lane(index), bits)),
            other @ (Element::Undef | Element::Poison) => other,
        })
    }

    fn bits(self, lane: Scalar, bits: u128) -> u128 {
        let Self::Element { from, to, keep } = self else { return bits };
        let (old, new) = (from.width(), to.width());
        match (from.float_value(bits), keep) {
            _ if lane != from => bits,
            // Spelled out, since Rust does not say which NaN a conversion gives.
            (Some(number), _) if number.is_nan() => to.infinity() | ((1 << to.fraction_bits()) - 1),
            (Some(number), _) => to.float_bits(number),
            (None, Keep::Value) => old.signed(bits) as u128 & new.mask(),
            (None, Keep::TopBits) => bits << (128 - old.bits()) >> (128 - new.bits()),
        }
    }

    /// Fits an instruction to the types that it is about to have. If it will do nothing, gives the
    /// value that it passes on.
    fn repair(self, function: &mut Function, inst: Value) -> Option<Value> {
        let mut op = function.op(inst)?.clone();
        let first = op.operands().next()?;
        let (operand, result) = (function.ty(first), function.ty(inst));
        let (new_operand, new_result) = (self.ty(operand), self.ty(result));
        match &mut op {
            _ if (new_operand, new_result) == (operand, result) => return None,
            Op::Cast { .. } if new_operand == new_result => return Some(first),
            Op::Cast { op: cast, .. } => {
                let narrows = new_result.width() < new_operand.width();
                op = if narrows && matches!(cast, CastOp::ZExt | CastOp::SExt) {
                    Op::cast(CastOp::Trunc, first)
                } else if !narrows && *cast == CastOp::Trunc {
                    Op::cast(CastOp::ZExt, first)
                } else if matches!(cast, CastOp::FpExt | CastOp::FpTrunc) {
                    Op::cast(if narrows { CastOp::FpTrunc } else { CastOp::FpExt }, first)
                } else {
                    return None;
                };
            }
            Op::InsertElement { element, .. } if !new_operand.is_vector() => return Some(*element),
            Op::ExtractElement { .. } if !new_operand.is_vector() => return Some(first),
            Op::Intrinsic { intrinsic, .. } if intrinsic.is_reduction() && operand.is_vector() => {
                return Some(first).filter(|_| !new_operand.is_vector());
            }
            Op::InsertElement { index, .. } | Op::ExtractElement { index, .. } => {
                let lane = self.destination(operand, function.as_bits(*index)? as usize);
                *index = function.bits(Type::I32, lane as u128);
            }
            Op::Shuffle { rhs, mask, .. } => {
                let (old_count, count) = (operand.lane_count(), new_operand.lane_count());
                let pick = |index| {
                    let old = usize::from((*mask.get(self.source(result, index))?)?);
                    let lane = self.destination(operand, old.checked_rem(old_count)?);
                    Some((old / old_count * count + lane) as u8)
                };
                *mask = (0..new_result.lane_count()).map(pick).collect();
                if !new_operand.is_vector() {
                    return Some(if mask.first() == Some(&Some(1)) { *rhs } else { first });
                }
            }
            Op::Binary { .. }
            | Op::FNeg { .. }
            | Op::ICmp { .. }
            | Op::FCmp { .. }
            | Op::Select { .. }
            | Op::Freeze { .. }
            | Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Gep { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
            | Op::Call { .. }
            | Op::Intrinsic { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Assume { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => return None,
        }
        function.redefine(inst, result, Def::Op(op));
        None
    }
}
