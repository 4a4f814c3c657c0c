//! The runtime library: functions that compilers call without being asked to.
//!
//! They run on the host, which is faster than emulating soft float and the same on every target.
//! Each is a closure whose Rust types give its signature. `__aeabi_*` helpers use core registers
//! whatever the float ABI; all others follow the target's, as LLVM's calls to them do.

mod float;
mod integer;
mod string;

use std::ops::Range;

use foldcheck_arch::{Assigner, FloatAbi, Location, Type};

use crate::TrapKind;
use crate::engine::{Access, Ram};
use crate::link::Image;
use crate::memory::{Memory, Refused};
use crate::registers::{Registers, SP};

type Done = Result<(), HelperFault>;
type Body = fn(&mut HelperCall<'_>) -> Done;

#[derive(Clone, Copy)]
pub(crate) struct Helper {
    body: Body,
    pub(crate) is_aeabi: bool,
}

impl Helper {
    pub(crate) fn find(name: &str) -> Option<Self> {
        let body: Body = match name {
            // libgcc calls `raise` on a division by zero.
            "abort" | "raise" | "__stack_chk_fail" | "__stack_chk_fail_local" => {
                |_| Err(HelperFault::Trap(TrapKind::Abort))
            }
            _ => {
                integer::find(name).or_else(|| float::find(name)).or_else(|| string::find(name))?
            }
        };
        Some(Self { body, is_aeabi: name.starts_with("__aeabi_") })
    }
}

pub(crate) enum HelperFault {
    Trap(TrapKind),
    Refused(Refused),
}

/// A helper's view of its caller.
pub(crate) struct HelperCall<'a> {
    abi: FloatAbi,
    assigner: Assigner,
    incoming: &'a Registers,
    outgoing: &'a mut Registers,
    ram: &'a mut Ram,
    memory: &'a mut Memory,
    image: &'a Image,
    bytes_touched: u64,
}

impl<'a> HelperCall<'a> {
    pub(crate) fn new(
        abi: FloatAbi,
        incoming: &'a Registers,
        outgoing: &'a mut Registers,
        ram: &'a mut Ram,
        memory: &'a mut Memory,
        image: &'a Image,
    ) -> Self {
        let assigner = Assigner::new(abi);
        Self { abi, assigner, incoming, outgoing, ram, memory, image, bytes_touched: 0 }
    }

    /// Returns how many bytes of memory the helper touched.
    pub(crate) fn run(mut self, helper: Helper) -> Result<u64, HelperFault> {
        (helper.body)(&mut self)?;
        Ok(self.bytes_touched)
    }

    fn open(&mut self, access: Access, address: u32, size: u32) -> Result<Range<u32>, HelperFault> {
        self.bytes_touched += u64::from(size);
        self.memory.open(self.ram, self.image, access, address, size).map_err(HelperFault::Refused)
    }

    /// Takes the next argument.
    fn argument<T: Value>(&mut self) -> Result<T, HelperFault> {
        let location = self.assigner.assign(T::TYPE);
        let stack = self.open(Access::Read, self.incoming.0[SP], self.assigner.stack_size())?;
        Ok(T::from_raw(self.incoming.get(location, &self.ram[stack]) as u64))
    }

    fn result<T: Value>(&mut self, value: T) -> Done {
        self.outgoing.set(Location::of_result(T::TYPE, self.abi), value.into_raw().into(), &mut []);
        Ok(())
    }

    /// Returns two integers in consecutive core registers.
    fn result_pair<T: Value>(&mut self, first: T, second: T) -> Done {
        let mut registers = Assigner::new(FloatAbi::Soft);
        for value in [first, second] {
            self.outgoing.set(registers.assign(T::TYPE), value.into_raw().into(), &mut []);
        }
        Ok(())
    }

    fn store<T: Value>(&mut self, address: u32, value: T) -> Done {
        let size = 4 * T::TYPE.words();
        let range = self.open(Access::Write, address, size as u32)?;
        self.ram[range].copy_from_slice(&value.into_raw().to_le_bytes()[..size]);
        Ok(())
    }

    fn unary<A: Value, R: Value>(&mut self, f: impl FnOnce(A) -> R) -> Done {
        let a = self.argument()?;
        self.result(f(a))
    }

    fn binary<A: Value, B: Value, R: Value>(&mut self, f: impl FnOnce(A, B) -> R) -> Done {
        let (a, b) = (self.argument()?, self.argument()?);
        self.result(f(a, b))
    }
}

/// A Rust type that helpers take or return.
trait Value: Copy {
    const TYPE: Type;
    fn from_raw(bits: u64) -> Self;
    /// Bits above the type's words do not matter.
    fn into_raw(self) -> u64;
}

impl Value for u32 {
    const TYPE: Type = Type::I32;
    fn from_raw(bits: u64) -> Self {
        bits as Self
    }
    fn into_raw(self) -> u64 {
        self.into()
    }
}

impl Value for i32 {
    const TYPE: Type = Type::I32;
    fn from_raw(bits: u64) -> Self {
        bits as Self
    }
    fn into_raw(self) -> u64 {
        self as u64
    }
}

impl Value for u64 {
    const TYPE: Type = Type::I64;
    fn from_raw(bits: u64) -> Self {
        bits
    }
    fn into_raw(self) -> u64 {
        self
    }
}

impl Value for i64 {
    const TYPE: Type = Type::I64;
    fn from_raw(bits: u64) -> Self {
        bits as Self
    }
    fn into_raw(self) -> u64 {
        self as u64
    }
}

impl Value for f32 {
    const TYPE: Type = Type::Float;
    fn from_raw(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }
    fn into_raw(self) -> u64 {
        self.to_bits().into()
    }
}

impl Value for f64 {
    const TYPE: Type = Type::Double;
    fn from_raw(bits: u64) -> Self {
        Self::from_bits(bits)
    }
    fn into_raw(self) -> u64 {
        self.to_bits()
    }
}
