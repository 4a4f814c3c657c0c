//! A function that passes through memory what the AAPCS does not pass in registers.

use std::ops::Range;

use foldcheck_arch::ByteOrder;
use foldcheck_ir::{
    Align, CastOp, Constant, Flags, Func, Function, Linkage, Module, Op, Program, Scalar,
    Signature, Terminator, Type, Value, Values,
};

use super::build::TARGET_ATTRIBUTES;

/// The bytes that a wrapper's buffer has for a lane.
fn lane_bytes(lane: Scalar) -> usize {
    if lane.width().bits() > 64 { 16 } else { 8 }
}

/// Where each lane lies in a wrapper's buffer: those of the arguments, then those of the result.
pub(crate) fn lane_offsets(signature: &Signature) -> Vec<Range<usize>> {
    let lanes = signature.params.iter().chain([&signature.result]).flat_map(|it| it.ty.lanes());
    let place = |next: &mut usize, lane| {
        let start = std::mem::replace(next, *next + lane_bytes(lane));
        Some(start..start + carrier(lane).store_size() as usize)
    };
    lanes.scan(0, place).collect()
}

/// A wrapper's buffer with these lanes of arguments.
pub(super) fn buffer(offsets: &[Range<usize>], args: &[u128], order: ByteOrder) -> Vec<u8> {
    let mut bytes = vec![0; offsets.last().map_or(0, |last| last.end.next_multiple_of(8))];
    args.iter().zip(offsets).for_each(|(&bits, at)| order.write(bits, &mut bytes[at.clone()]));
    bytes
}

/// What a lane is in a wrapper's buffer.
fn carrier(lane: Scalar) -> Type {
    match lane.width().bits() {
        _ if !lane.is_int() => lane.into(),
        ..=32 => Type::I32,
        33..=64 => Type::I64,
        _ => Type::I128,
    }
}

/// Adds a function that takes one pointer, reads every lane of `inner`'s arguments from behind it,
/// calls `inner`, and writes every lane of the result after them.
pub(super) fn wrap(module: &mut Module, inner: Func) -> Func {
    module.functions[inner].attributes.add("noinline");
    module.functions[inner].linkage = Linkage::External;
    let signature = module.functions[inner].signature();
    let mut wrapper = Wrapper {
        function: Function::new("", Signature::new([Type::PTR.into()], Type::Void.into())),
        used: 0,
    };
    // Both sides of the call must agree on where vectors go.
    for key in TARGET_ATTRIBUTES {
        if let Some(value) = module.functions[inner].attributes.get(key) {
            wrapper.function.attributes.set(key, value);
        }
    }
    let block = wrapper.function.add_block();
    let args: Values =
        signature.params.iter().map(|param| wrapper.assemble(param.ty, Wrapper::read)).collect();
    let result = wrapper.push(signature.result.ty, Op::call(inner, args, false));
    wrapper.write(result);
    *wrapper.function.terminator_mut(block) = Terminator::Return(None);
    module.functions.push(wrapper.function)
}

/// The program behind a function that takes each lane as an argument, and returns one lane. An input
/// of the one is an input of the other.
pub(crate) fn with_scalar_signature(program: &Program, lane: usize) -> Program {
    let (inner, signature) = (program.function(), program.function().signature());
    let lanes = signature.params.iter().flat_map(|param| param.ty.lanes());
    let returned = signature.result.ty.lanes().nth(lane).map_or(Type::Void, carrier);
    let outer = Signature::new(lanes.map(|lane| carrier(lane).into()), returned.into());
    let mut wrapper = Wrapper { function: Function::new("adapter", outer), used: 0 };
    wrapper.function.attributes.clone_from(&inner.attributes);
    let block = wrapper.function.add_block();
    let args: Values =
        signature.params.iter().map(|it| wrapper.assemble(it.ty, Wrapper::parameter)).collect();
    let result = wrapper.push(signature.result.ty, Op::call(program.entry, args, false));
    let result = (returned != Type::Void).then(|| wrapper.carried_lane(result, lane));
    *wrapper.function.terminator_mut(block) = Terminator::Return(result);
    let mut module = program.module.clone();
    let entry = module.functions.push(wrapper.function);
    Program::new(module, entry)
}

struct Wrapper {
    function: Function,
    /// How many bytes of the buffer, or how many parameters, have been used.
    used: usize,
}

impl Wrapper {
    fn push(&mut self, ty: Type, op: Op) -> Value {
        self.function.push(self.function.blocks()[0], ty, op)
    }

    fn next_lane(&mut self, lane: Scalar) -> (Value, Align) {
        let indices = [self.function.bits(Type::I32, self.used as u128)].into_iter().collect();
        self.used += lane_bytes(lane);
        let gep = Op::Gep {
            flags: Flags::NONE,
            layout: Scalar::I8.into(),
            base: self.function.params()[0],
            indices,
        };
        (self.push(Type::PTR, gep), Type::I64.align())
    }

    fn resized(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.function.ty(value) == ty { value } else { self.push(ty, Op::cast(op, value)) }
    }

    fn read(&mut self, lane: Scalar) -> Value {
        let (address, align) = self.next_lane(lane);
        self.push(carrier(lane), Op::load(address, align))
    }

    fn parameter(&mut self, _: Scalar) -> Value {
        self.used += 1;
        self.function.params()[self.used - 1]
    }

    /// A value whose lanes come from `next`, in their carriers.
    fn assemble(&mut self, ty: Type, next: fn(&mut Self, Scalar) -> Value) -> Value {
        let mut whole = self.function.constant(ty, Constant::ZERO);
        for (index, member) in (0..).zip(ty.members()) {
            let element = self.assemble(member.ty, next);
            whole = self.push(ty, Op::InsertValue { aggregate: whole, element, index });
        }
        for (index, lane) in (0..).zip(ty.lanes()).filter(|_| !ty.is_aggregate()) {
            let carried = next(self, lane);
            let element = self.resized(CastOp::Trunc, carried, lane.into());
            whole = if ty.is_scalar() {
                element
            } else {
                let index = self.function.bits(Type::I32, index);
                self.push(ty, Op::InsertElement { vector: whole, element, index })
            };
        }
        whole
    }

    fn carried_lane(&mut self, whole: Value, index: usize) -> Value {
        let (ty, lane) = (self.function.ty(whole), self.function.ty(whole).lane(index));
        if let Some((number, member)) =
            (0..).zip(ty.members()).find(|(_, it)| it.lanes().contains(&index))
        {
            let inner = self.push(member.ty, Op::ExtractValue { aggregate: whole, index: number });
            return self.carried_lane(inner, index - member.lanes().start);
        }
        let element = if ty.is_scalar() {
            whole
        } else {
            let index = self.function.bits(Type::I32, index as u128);
            self.push(lane.into(), Op::ExtractElement { vector: whole, index })
        };
        self.resized(CastOp::ZExt, element, carrier(lane))
    }

    fn write(&mut self, whole: Value) {
        for (index, lane) in self.function.ty(whole).lanes().enumerate() {
            let (value, (address, align)) = (self.carried_lane(whole, index), self.next_lane(lane));
            self.push(Type::Void, Op::Store { value, address, align, volatile: false });
        }
    }
}
