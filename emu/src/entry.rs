//! The state in which the tested function starts, for those who want to repeat a call elsewhere.

use std::ops::Range;

use foldcheck_arch::{Assignment, ByteOrder, InstructionSet, Signature, Target};

use crate::Input;
use crate::junk::Junk;
use crate::layout::{STACK, STATIC_BASE, split_into_pages};
use crate::memory::junk_for;
use crate::registers::{Registers, SB, SP};

/// The least that is mapped above the incoming stack arguments.
const CALLER_FRAME_SIZE: u32 = 128;

/// The arguments and the junk that a [`Machine`](crate::Machine) gives a function for one input.
#[derive(Clone, Debug)]
pub struct Entry {
    /// r0 to r15, then q0 to q15 as words. lr and pc are junk.
    pub registers: Vec<u32>,
    /// The condition flags, where the APSR has them.
    pub flags: u32,
    /// The instruction set that it must return to, on a processor that has both.
    pub caller: InstructionSet,
    /// The addresses of the whole stack.
    pub stack: Range<u32>,
    /// The bytes from sp up to the caller's frame.
    pub stack_arguments: Vec<u8>,
}

impl Entry {
    /// The state for one input of a function with this signature. A
    /// [pointer into a global](Input::global_pointers) is only its offset here.
    pub fn new(signature: &Signature, target: Target, input: &Input) -> Self {
        let assignment = Assignment::new(signature, target.float_abi);
        let mut junk = Junk::new(input.seed);
        let sp = stack_pointer(&assignment, junk);
        let pages = split_into_pages(sp..sp + assignment.stack_size);
        let mut stack: Vec<u8> = pages.flat_map(|part| junk_for(part, junk)).copied().collect();
        let arguments = input.arguments.iter().copied();
        let registers = place_arguments(
            signature,
            &assignment,
            arguments,
            junk.advance(),
            (sp, &mut stack),
            target.byte_order,
        );
        Self {
            registers: registers.0.to_vec(),
            flags: junk.word(),
            caller: caller_set(input),
            stack: STACK,
            stack_arguments: stack,
        }
    }

    /// The stack pointer.
    pub fn sp(&self) -> u32 {
        self.registers[SP]
    }
}

pub(crate) fn caller_set(input: &Input) -> InstructionSet {
    if Junk::new(input.seed).word() >> 31 == 0 {
        InstructionSet::Arm
    } else {
        InstructionSet::Thumb
    }
}

/// Code may count on an alignment of 8 and no more.
pub(crate) fn stack_pointer(assignment: &Assignment, junk: Junk) -> u32 {
    (STACK.end - CALLER_FRAME_SIZE - assignment.stack_size - junk.word() % 32) & !7
}

/// Gives the registers, and writes the other arguments to `stack`, which starts at `sp`.
#[inline]
pub(crate) fn place_arguments(
    signature: &Signature,
    assignment: &Assignment,
    arguments: impl Iterator<Item = u128>,
    junk: Junk,
    (sp, stack): (u32, &mut [u8]),
    order: ByteOrder,
) -> Registers {
    let mut registers = Registers::junk(junk);
    let parameters = signature.parameters.iter().zip(&assignment.arguments);
    for ((&ty, location), value) in parameters.zip(arguments) {
        registers.send(*location, ty, value, stack, order);
    }
    (registers.0[SB], registers.0[SP]) = (STATIC_BASE, sp);
    registers
}
