//! Where the AAPCS puts arguments and results.
//!
//! The tested function, its declared callees and the runtime helpers all go through [`Assigner`].

use std::ops::Range;

use crate::{ByteOrder, FloatAbi, Signature, Type};

/// Registers are numbered as words: r0 to r15, then from this number on s0 and up.
pub const S0: usize = 16;

/// The words of one value: first those in registers, then those on the stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    first_register: usize,
    register_words: usize,
    stack_offset: usize,
    stack_words: usize,
}

impl Location {
    /// Where a result is returned.
    pub fn of_result(ty: Type, abi: FloatAbi) -> Self {
        Self::in_registers(if ty.uses_vfp(abi) { S0 } else { 0 }, ty.words())
    }

    fn in_registers(first_register: usize, register_words: usize) -> Self {
        Self { first_register, register_words, ..Self::default() }
    }

    /// So many of its words, from word `start` on.
    fn part(self, start: usize, words: usize) -> Self {
        let register_words = self.register_words.saturating_sub(start).min(words);
        Self {
            first_register: if register_words > 0 { self.first_register + start } else { 0 },
            register_words,
            stack_offset: self.stack_offset + 4 * start.saturating_sub(self.register_words),
            stack_words: words - register_words,
        }
    }

    /// As many registers again, after these.
    pub fn next(self) -> Self {
        Self::in_registers(self.registers().end, self.register_words)
    }

    /// Its registers; see [`S0`].
    pub fn registers(self) -> Range<usize> {
        self.first_register..self.first_register + self.register_words
    }

    /// Its bytes on the stack, as offsets from sp.
    pub fn stack(self) -> Range<usize> {
        self.stack_offset..self.stack_offset + 4 * self.stack_words
    }

    /// Turns a value into its words here, the first one lowest; and back.
    ///
    /// Core registers and the stack hold a value's words as memory does. So do the two doubles of a
    /// quad, but the low half of a double is always in its first single.
    #[inline]
    pub fn arrange(self, value: u128, order: ByteOrder) -> u128 {
        let words = self.register_words + self.stack_words;
        match order {
            ByteOrder::Big if self.is_vfp() && words == 4 => value.rotate_left(64),
            ByteOrder::Big if !self.is_vfp() => (0..words)
                .fold(0, |reversed, word| reversed << 32 | value >> (32 * word) & 0xffff_ffff),
            ByteOrder::Big | ByteOrder::Little => value,
        }
    }

    /// Whether it is in floating-point registers.
    pub fn is_vfp(self) -> bool {
        self.first_register >= S0
    }
}

/// Places the arguments of one call, from left to right.
pub struct Assigner {
    abi: FloatAbi,
    next_core: usize,
    /// One bit for each of s0 to s15.
    free_singles: u32,
    stack_size: usize,
}

impl Assigner {
    /// Starts a call.
    pub fn new(abi: FloatAbi) -> Self {
        Self { abi, next_core: 0, free_singles: 0xffff, stack_size: 0 }
    }

    /// The bytes of stack that the arguments so far take.
    pub fn stack_size(&self) -> u32 {
        self.stack_size as u32
    }

    /// Places the next argument.
    pub fn assign(&mut self, ty: Type) -> Location {
        // Nothing is aligned to more than 8 bytes, not even a 128-bit vector.
        self.place(ty, 1, ty.words().min(2))
    }

    /// Places a composite, and gives the location of each of its `count` members.
    fn assign_composite(
        &mut self,
        member: Type,
        count: usize,
        is_double_aligned: bool,
    ) -> impl Iterator<Item = Location> + use<> {
        let alignment = if is_double_aligned { 2 } else { member.words().min(2) };
        let words = member.words();
        // It is split between registers and the stack only if it is the first thing there.
        if !member.uses_vfp(self.abi)
            && self.stack_size > 0
            && self.next_core.next_multiple_of(alignment) + count * words > 4
        {
            self.next_core = 4;
        }
        let whole = self.place(member, count, alignment);
        (0..count).map(move |index| whole.part(index * words, words))
    }

    fn place(&mut self, member: Type, count: usize, alignment: usize) -> Location {
        let words = count * member.words();
        let mut location = if member.uses_vfp(self.abi) {
            self.take_vfp(words, member.words())
        } else {
            self.take_core(words, alignment)
        };
        location.stack_words = words - location.register_words;
        if location.stack_words > 0 {
            location.stack_offset = self.stack_size.next_multiple_of(4 * alignment);
            self.stack_size = location.stack_offset + 4 * location.stack_words;
        }
        location
    }

    /// Takes the lowest free registers of `size` words each, which fills the holes that alignment left.
    fn take_vfp(&mut self, words: usize, size: usize) -> Location {
        let mask = (1 << words.min(17)) - 1;
        match (0..16).step_by(size).find(|first| self.free_singles >> first & mask == mask) {
            Some(first) => {
                self.free_singles &= !(mask << first);
                Location::in_registers(S0 + first, words)
            }
            None => {
                // Back-filling ends with the first candidate that goes on the stack.
                self.free_singles = 0;
                Location::default()
            }
        }
    }

    /// What has over two words, or is a composite, can get fewer registers than it needs.
    fn take_core(&mut self, words: usize, alignment: usize) -> Location {
        let first = self.next_core.next_multiple_of(alignment);
        self.next_core = (first + words).min(4);
        Location::in_registers(first, self.next_core - first)
    }
}

/// The locations of a whole signature.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// One for each parameter.
    pub arguments: Vec<Location>,
    /// Empty without a result.
    pub result: Location,
    /// Those of the result's further members.
    pub further_results: Vec<Location>,
    /// The bytes of stack that the arguments take.
    pub stack_size: u32,
}

impl Assignment {
    /// Places the arguments and the result of a [valid](Signature::is_valid) signature.
    pub fn new(signature: &Signature, abi: FloatAbi) -> Self {
        let abi = signature.variant(abi);
        let (mut assigner, mut composites) =
            (Assigner::new(abi), signature.composites.iter().peekable());
        let mut arguments = Vec::with_capacity(signature.parameters.len());
        while let Some(&ty) = signature.parameters.get(arguments.len()) {
            match composites.next_if(|it| it.members.start == arguments.len()) {
                Some(it) => arguments.extend(assigner.assign_composite(
                    ty,
                    it.members.len(),
                    it.is_double_aligned,
                )),
                None => arguments.push(assigner.assign(ty)),
            }
        }
        let result = signature.result.map(|ty| Location::of_result(ty, abi)).unwrap_or_default();
        let further = std::iter::successors(Some(result.next()), |it| Some(it.next()));
        Self {
            arguments,
            result,
            further_results: further.take(signature.further_results).collect(),
            stack_size: assigner.stack_size(),
        }
    }
}
