//! Small changes to an input, guided by what its run read: repairs of a dropped one, and random ones.
//!
//! Data structures grow this way. A pointer that the run follows into nothing gets a buffer, a
//! buffer that is too short grows, and a number that the run calls becomes a callback.

use foldcheck_ir::{Input, Rng, Scalar, Signature, Trace};

use super::InputSampler;
use super::field::Field;
use crate::numbers;

/// How far behind a pointer a field of a struct may lie.
const MAX_FIELD_OFFSET: u128 = 8192;
/// What parsers and formatters look for.
const TEXT: &[u8] = b"0123456789  \t\n+-.,%/\\xXeEabcdfinNpsu_=AZ";

pub(super) struct Mutator<'a> {
    pub(super) signature: &'a Signature,
    pub(super) sampler: &'a InputSampler,
    pub(super) rng: &'a mut Rng,
}

impl Mutator<'_> {
    /// Removes the likeliest reason why the input was dropped.
    pub(super) fn repair(&mut self, input: &mut Input, trace: &Trace) -> Option<()> {
        let fields = Field::all(self.signature, input, trace);
        let is_address = |it: &Field| it.scalar.width().bits() == 32 && !it.scalar.is_float();
        if let Some(address) = trace.stray_function {
            let callback = Input::callback_address(self.rng.below(Input::CALLBACKS));
            return self
                .recent(&fields, |it| is_address(it) && it.bits == address)?
                .set(input, callback.into());
        }
        if let Some(address) = trace.stray_pointer {
            let is_base = |it: &Field| address.wrapping_sub(it.bits) < MAX_FIELD_OFFSET;
            let base = self.recent(&fields, |it| it.scalar == Scalar::Ptr && is_base(it));
            if let Some(base) =
                base.or_else(|| self.recent(&fields, |it| is_address(it) && it.bits == address))
            {
                let pointer = self.pointer(input, (address - base.bits) as usize);
                return base.set(input, pointer);
            }
        }
        if let Some((index, end)) = trace.overrun.filter(|_| !self.rng.one_in(4)) {
            let bytes = input.buffers.get_mut(index)?;
            let size = (end + 32).next_multiple_of(32).min(Input::MAX_BUFFER_BYTES);
            // Zeros end a string, and are the null pointers and small numbers of a struct.
            bytes.resize(size.max(bytes.len()), 0);
            return Some(());
        }
        // Most often a length, an index or a shift amount is too large.
        let large = self.recent(&fields, |it| it.scalar.is_int() && it.bits > 32);
        match large.filter(|_| !self.rng.one_in(4)) {
            Some(field) => {
                let bound = 2 << self.rng.below(5);
                field.set(input, self.rng.below(bound) as u128)
            }
            None => self.change(input, &fields),
        }
    }

    /// Changes a few of the numbers that the run read.
    pub(super) fn vary(&mut self, input: &mut Input, trace: &Trace) {
        let fields = Field::all(self.signature, input, trace);
        for _ in 0..1 << self.rng.below(3) {
            self.change(input, &fields);
        }
        if self.rng.one_in(4) {
            input.seed = self.rng.bits();
        }
    }

    fn change(&mut self, input: &mut Input, fields: &[Field]) -> Option<()> {
        // Arguments come first, and matter most.
        let most = if self.rng.one_in(3) { input.args.len().max(1) } else { fields.len() };
        let field = *fields.get(self.rng.below(most))?;
        let bits = match field.scalar {
            Scalar::Ptr => match input.locate(field.bits) {
                Some((index, offset)) if self.rng.one_in(2) => {
                    let contents = self.contents(input.buffers[index].len() - offset);
                    input.buffers[index][offset..].copy_from_slice(&contents);
                    return Some(());
                }
                Some(_) if self.rng.one_in(3) => field.bits + (1 << self.rng.below(6)),
                _ if self.rng.one_in(3) => 0,
                _ => self.pointer(input, 0),
            },
            Scalar::I8 if field.is_in_memory() && self.rng.one_in(2) => {
                (*self.rng.pick(TEXT)?).into()
            }
            Scalar::Int(_)
            | Scalar::Half
            | Scalar::BFloat
            | Scalar::Float
            | Scalar::Double
            | Scalar::Fp128 => match self.rng.one_in(4) {
                true => numbers::relative(self.rng, field.scalar.width(), field.bits),
                false => self.sampler.any_number(self.rng, field.scalar),
            },
        };
        field.set(input, bits)
    }

    /// One of the fields that `wanted` accepts, most often the last.
    fn recent(&mut self, fields: &[Field], wanted: impl Fn(&Field) -> bool) -> Option<Field> {
        let matching = Vec::from_iter(fields.iter().rev().copied().filter(wanted));
        let index = if self.rng.one_in(3) { self.rng.below(matching.len()) } else { 0 };
        matching.get(index).copied()
    }

    /// A pointer with over so many bytes behind it: into a new buffer, or now and then an old one.
    fn pointer(&mut self, input: &mut Input, reach: usize) -> u128 {
        if input.buffers.len() == Input::MAX_BUFFERS
            || (!input.buffers.is_empty() && self.rng.one_in(12))
        {
            return Input::buffer_address(self.rng.below(input.buffers.len())).into();
        }
        // Some code looks before a pointer, at a header or an earlier element.
        let lead = if self.rng.one_in(4) { 64 } else { 0 };
        let contents = self.contents(reach.next_multiple_of(32) + 64);
        input.buffers.push([vec![0; lead], contents].concat());
        u128::from(Input::buffer_address(input.buffers.len() - 1)) + lead as u128
    }

    /// Zeros, a string, small numbers or random bytes.
    fn contents(&mut self, size: usize) -> Vec<u8> {
        let mut bytes = vec![0; size];
        match self.rng.below(8) {
            0..3 => {}
            3..6 => {
                let length = self.rng.below(size.min(40));
                let kinds = 1 + self.rng.below(TEXT.len());
                bytes[..length].fill_with(|| TEXT[self.rng.below(kinds)]);
            }
            6 => bytes.iter_mut().step_by(4).for_each(|byte| *byte = self.rng.below(8) as u8),
            _ => self.rng.fill(&mut bytes),
        }
        bytes
    }
}
