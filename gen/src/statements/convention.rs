//! `byval`, `sret` and `returned`, on both sides of a call, and how a function gives its result.

use foldcheck_ir::{Align, Layout, Op, Param, Passing, Signature, Terminator, Type, Value};

use super::Address;
use crate::Feature;
use crate::builder::{Builder, Returning};

/// Room for the widest value that a program computes.
const RESULT_BYTES: u32 = 128;

fn passed(ty: Type, passing: Passing) -> Param {
    Param { passing, ..ty.into() }
}

impl Builder<'_> {
    /// Comes before the entry has any parameter.
    pub(super) fn choose_returning(&mut self) {
        self.frame.returning = if self.has(Feature::Sret) && self.choices.one_in(2) {
            let param = passed(Type::PTR, Passing::StructReturn { bytes: RESULT_BYTES });
            Returning::Through(self.frame.function.add_param(param))
        } else if self.has(Feature::Returned) && self.choices.one_in(2) {
            Returning::Parameter(
                self.frame.function.add_param(passed(Type::I32, Passing::Returned)),
            )
        } else if self.has(Feature::Aggregates) && self.choices.one_in(2) {
            Returning::InAggregate
        } else {
            Returning::Plainly
        };
    }

    /// Ends the block with a `ret`, and gives its type.
    pub(super) fn give(&mut self, summary: Value) -> Type {
        let ty = self.ty(summary);
        let result =
            match self.frame.returning {
                Returning::Plainly => Some(summary),
                Returning::Through(address) => {
                    let value = if ty.store_size() <= RESULT_BYTES {
                        summary
                    } else {
                        self.condense(summary, Type::I32)
                    };
                    self.emit(
                        Type::Void,
                        Op::Store { value, address, align: Align::BYTE, volatile: false },
                    );
                    None
                }
                Returning::Parameter(param) => {
                    let value =
                        if self.can_pass(ty) { summary } else { self.condense(summary, Type::I32) };
                    self.call_declared(&[value], Type::Void);
                    Some(param)
                }
                Returning::InAggregate => {
                    // Every `ret` must have the same type, so nothing is drawn for it.
                    let count = 2 + self.frame.function.blocks().len() as u32 % 3;
                    let array = Layout::array(count, ty).value_type().unwrap_or(ty);
                    let mut first = Some(summary);
                    Some(self.assemble(array, &mut |b, ty| {
                        first.take().unwrap_or_else(|| b.constant(ty))
                    }))
                }
            };
        self.terminate(Terminator::Return(result));
        result.map_or(Type::Void, |value| self.ty(value))
    }

    /// Calls a declared function with these arguments among others.
    fn call_with(&mut self, special: &[(Value, Passing)], first: bool, result: Type) -> Value {
        let plain = |b: &mut Self, most| {
            Vec::from_iter(b.arguments(most).into_iter().map(|it| (it, Passing::Plain)))
        };
        let args =
            [plain(self, if first { 0 } else { 3 }), special.to_vec(), plain(self, 3)].concat();
        let param =
            |b: &mut Self, &(arg, passing): &(Value, Passing)| match passing == Passing::Plain {
                true => b.extended(b.ty(arg)),
                false => passed(b.ty(arg), passing),
            };
        let params = Vec::from_iter(args.iter().map(|arg| param(self, arg)));
        let callee = self.declare(Signature::new(params, result.into()));
        self.emit(result, Op::call(callee, args.iter().map(|(arg, _)| *arg).collect(), false))
    }
}

/// A copy is made inline up to 64 bytes, and in a loop or by `memcpy` above.
pub(super) fn by_value(b: &mut Builder<'_>) {
    let align = b.choices.pick([Align::WORD, Align::WORD, Align::DOUBLE_WORD]);
    // LLVM loses the end of a copy that stops inside a register. That is rare here, to spare triage.
    let bytes =
        if b.choices.one_in(100) { 6 } else { b.choices.pick([4, 8, 12, 16, 20, 31, 32, 68, 131]) };
    let passing = Passing::ByValue { bytes, align };
    if b.frame.is_entry && b.choices.one_in(2) {
        let pointer = b.frame.function.add_param(passed(Type::PTR, passing));
        let copy =
            Address { pointer, size: bytes.min(b.config.region_bytes), align, writable: true };
        b.frame.addresses.push(copy);
        let start = 4 * b.choices.between(0, bytes / 4 - 1);
        let word = b.part_of(copy, start, 4);
        b.load_at(Type::I32, word);
        if b.choices.one_in(2) {
            b.call_with(&[(pointer, passing)], false, Type::Void);
        }
        return;
    }
    let bytes = bytes.min(b.config.region_bytes);
    let source = b.aligned_address(bytes, align).pointer;
    let value = b.call_with(&[(source, Passing::ByValue { bytes, align })], false, Type::I32);
    b.frame.info[value].risky = false;
}

pub(super) fn struct_return(b: &mut Builder<'_>) {
    let result = b.new_alloca(Align::WORD);
    b.call_with(
        &[(result.pointer, Passing::StructReturn { bytes: result.size })],
        true,
        Type::Void,
    );
    b.frame.addresses.push(result);
    b.load_at(Type::I32, result);
}

/// The caller may count on r0 to hold the argument again, as after a C++ constructor.
pub(super) fn returned(b: &mut Builder<'_>) {
    let (ty, first) = (
        if b.choices.one_in(4) { b.style.widest_int().into() } else { Type::I32 },
        !b.choices.one_in(4),
    );
    let arg = b.without_poison(|b| b.operand(ty));
    let result = b.call_with(&[(arg, Passing::Returned)], first, ty);
    b.frame.info[result].risky = false;
    b.frame.info[arg].consumed = b.choices.one_in(2);
}
