//! Where the AAPCS puts arguments and results.
//!
//! The tested function, its declared callees and the runtime helpers all go through [`Assigner`].

use std::ops::Range;

use crate::{FloatAbi, Signature, Type};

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
        Self::in_registers(if uses_vfp(ty, abi) { S0 } else { 0 }, ty.words())
    }

    fn in_registers(first_register: usize, register_words: usize) -> Self {
        Self { first_register, register_words, ..Self::default() }
    }

    /// Its registers; see [`S0`].
    pub fn registers(self) -> Range<usize> {
        self.first_register..self.first_register + self.register_words
    }

    /// Its bytes on the stack, as offsets from sp.
    pub fn stack(self) -> Range<usize> {
        self.stack_offset..self.stack_offset + 4 * self.stack_words
    }

    /// Whether it is in floating-point registers.
    pub fn is_vfp(self) -> bool {
        self.first_register >= S0
    }
}

fn uses_vfp(ty: Type, abi: FloatAbi) -> bool {
    abi == FloatAbi::Hard && !matches!(ty, Type::Int { .. })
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
        let words = ty.words();
        // Nothing is aligned to more than 8 bytes, not even a 128-bit vector.
        let alignment = words.min(2);
        let mut location = if uses_vfp(ty, self.abi) {
            self.take_vfp(words)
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

    /// Takes the lowest free register of this size, which fills the holes that alignment left.
    fn take_vfp(&mut self, words: usize) -> Location {
        let mask = (1 << words) - 1;
        match (0..16).step_by(words).find(|first| self.free_singles >> first & mask == mask) {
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

    /// Only a 128-bit vector can get fewer registers than it needs: r2 and r3.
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
    /// The bytes of stack that the arguments take.
    pub stack_size: u32,
}

impl Assignment {
    /// Places the arguments and the result.
    pub fn new(signature: &Signature, abi: FloatAbi) -> Self {
        let abi = if signature.variadic { FloatAbi::Soft } else { abi };
        let mut assigner = Assigner::new(abi);
        Self {
            arguments: signature.parameters.iter().map(|&ty| assigner.assign(ty)).collect(),
            result: signature.result.map(|ty| Location::of_result(ty, abi)).unwrap_or_default(),
            stack_size: assigner.stack_size(),
        }
    }
}
