//! Changes an input until it keeps what the program's attributes promise.
//!
//! Drawing and steering know nothing of promises, and by chance would seldom keep a narrow `range`
//! or a `dereferenceable(200)`.

use foldcheck_ir::{
    Flags, FloatMode, Holder, Input, Interpreter, Op, Program, Promises, Scalar, Type,
};

use crate::numbers;

pub(super) struct Fitter {
    /// For each lane of the arguments.
    lanes: Vec<(Scalar, Promises)>,
    float_mode: FloatMode,
    /// The most bytes that are promised behind any pointer.
    bytes: usize,
    /// Whether pointers come from memory or from declared functions. They point into buffer 0.
    has_other_pointers: bool,
    has_promised_loads: bool,
}

impl Fitter {
    /// `None` if the program promises nothing.
    pub(super) fn new(program: &Program) -> Option<Self> {
        let params = program.function().signature().params.iter();
        let mut fitter = Self {
            lanes: params.flat_map(|it| it.ty.lanes().map(|lane| (lane, it.promises))).collect(),
            float_mode: program.function().attributes.float_mode(),
            bytes: 0,
            has_other_pointers: false,
            has_promised_loads: false,
        };
        let mut is_needed = fitter.float_mode != FloatMode::default();
        for function in program.module.functions.values() {
            for (holder, ty, promises) in function.promises() {
                let is_load = matches!(holder, Holder::Instruction(inst)
                    if matches!(function.op(inst), Some(Op::Load { .. })));
                let is_reply = holder == Holder::Result && function.is_declaration();
                is_needed |= !promises.is_empty();
                fitter.bytes = fitter.bytes.max(promises.bytes() as usize);
                fitter.has_other_pointers |= ty == Type::PTR && (is_load || is_reply);
                fitter.has_promised_loads |= is_load && !promises.is_empty();
            }
        }
        is_needed.then_some(fitter)
    }

    pub(super) fn fit(&self, input: &mut Input, interpreter: &mut Interpreter<'_>) {
        if self.has_other_pointers && self.bytes > 0 && input.buffers.is_empty() {
            input.buffers.push(vec![0; self.bytes]);
        }
        for (index, &(scalar, promises)) in self.lanes.iter().enumerate() {
            let bits = input.args[index];
            input.args[index] = match scalar {
                Scalar::Int(_) => promises.range.map_or(bits, |range| range.fit(bits)),
                Scalar::Float | Scalar::Double | Scalar::Half | Scalar::BFloat | Scalar::Fp128 => {
                    self.float(scalar, bits)
                }
                Scalar::Ptr => self.pointer(input, index, promises),
            };
        }
        let pointers = input.args.iter().filter_map(|&address| input.locate(address));
        for (buffer, offset) in pointers.chain([(0, 0)]).collect::<Vec<_>>() {
            if let Some(bytes) = input.buffers.get_mut(buffer) {
                grow(bytes, offset + self.bytes);
            }
        }
        if self.has_promised_loads {
            interpreter.mend(input);
        }
    }

    /// A normal number in place of one of which nothing could be said.
    fn float(&self, scalar: Scalar, bits: u128) -> u128 {
        let (value, mode) = (scalar.float_value(bits).unwrap_or_default(), self.float_mode);
        let is_useless = (value.is_nan() && mode.flags.contains(Flags::NNAN))
            || (value.is_infinite() && mode.flags.contains(Flags::NINF))
            || (numbers::is_subnormal(scalar, bits) && mode.flushing(scalar).inputs);
        // The exponent's top bit alone makes 2.0 of zero, and 1.0 of infinity.
        if is_useless { bits ^ scalar.float_bits(2.0) } else { bits }
    }

    fn pointer(&self, input: &mut Input, index: usize, promises: Promises) -> u128 {
        let address = input.args[index];
        if Input::locate_global(address).is_some() || Input::locate_callback(address).is_some() {
            return address;
        }
        let Some((mut buffer, offset)) = input.locate(address) else {
            let needs_buffer = promises.nonnull || promises.dereferenceable > 0;
            let has_one = needs_buffer && !input.buffers.is_empty();
            return if has_one { Input::buffer_address(0).into() } else { address };
        };
        let mut others = input.args.iter().enumerate().filter(|&(other, _)| other != index);
        let is_shared = (buffer == 0 && self.has_other_pointers)
            || others.any(|(_, &other)| input.locate(other).is_some_and(|(it, _)| it == buffer));
        if promises.noalias && is_shared && input.buffers.len() < Input::MAX_BUFFERS {
            input.buffers.push(input.buffers[buffer].clone());
            buffer = input.buffers.len() - 1;
        }
        u128::from(Input::buffer_address(buffer))
            + u128::from(offset as u32 & !(promises.align.bytes() - 1))
    }
}

/// Repeats a buffer's bytes, which are like what the program loads, until it has enough.
fn grow(bytes: &mut Vec<u8>, size: usize) {
    let size = size.min(Input::MAX_BUFFER_BYTES);
    while !bytes.is_empty() && bytes.len() < size {
        bytes.extend_from_within(..bytes.len().min(size - bytes.len()));
    }
}
