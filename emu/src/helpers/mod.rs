//! The runtime library: functions that compilers call without being asked to.
//!
//! They run on the host, which is faster than emulating soft float and the same on every target.
//! Each is a closure whose Rust types give its signature. `__aeabi_*` helpers use core registers
//! whatever the float ABI; all others follow the target's, as LLVM's calls to them do.
//!
//! A helper computes the usual result. Where its specification allows others it says so, and the
//! run then replaces the result.

mod atomic;
mod float;
mod integer;
mod string;
pub(crate) mod switch;
mod thread;
mod wide_float;

use std::cmp::Ordering;
use std::ops::Range;

use foldcheck_arch::{Assigner, Barriers, Extension, FloatAbi, Location, Type};

use crate::engine::Ram;
use crate::junk::Junk;
use crate::link::Image;
use crate::memory::{Memory, Refused};
use crate::registers::{ARGUMENT_CORE, Registers, SP};
use crate::{Direction, Liberty, Misuse, TrapKind};

type Done = Result<(), HelperFault>;
type Body = fn(&mut HelperCall<'_>) -> Done;

#[derive(Clone, Copy)]
pub(crate) struct Helper {
    body: Body,
    pub(crate) is_aeabi: bool,
    /// Whether it passes floats in core registers, whatever the target does.
    pub(crate) is_base_standard: bool,
    /// Whether sp may have any alignment at the call. LLVM and GCC take `__aeabi_read_tp` for the
    /// read of a register, and C libraries write it so.
    pub(crate) is_stackless: bool,
    pub(crate) scratch: Scratch,
    pub(crate) barriers: Barriers,
}

/// The scratch registers that a helper may change.
#[derive(Clone, Copy)]
pub(crate) enum Scratch {
    /// The run-time ABI promises this of its helpers that never compute with floats.
    Core,
    All,
}

impl Helper {
    pub(crate) fn find(name: &str) -> Option<Self> {
        let body: Body = match name {
            // libgcc calls `raise` on a division by zero.
            "abort" | "raise" | "__stack_chk_fail" | "__stack_chk_fail_local" => {
                |_| Err(HelperFault::Trap(TrapKind::Abort))
            }
            _ => {
                let tables = [
                    integer::find,
                    float::find,
                    wide_float::find,
                    string::find,
                    atomic::find,
                    thread::find,
                ];
                tables.iter().find_map(|find| find(name))?
            }
        };
        let aeabi_name = name.strip_prefix("__aeabi_");
        let scratch = match aeabi_name {
            Some("lmul" | "llsl" | "llsr" | "lasr" | "lcmp" | "ulcmp" | "read_tp") => Scratch::Core,
            Some(name) if name.starts_with("mem") => Scratch::Core,
            _ => Scratch::All,
        };
        let is_aeabi = aeabi_name.is_some();
        Some(Self {
            body,
            is_aeabi,
            is_base_standard: is_aeabi || wide_float::is_base_standard(name),
            is_stackless: aeabi_name == Some("read_tp"),
            scratch,
            barriers: atomic::find(name).map_or(Barriers::empty(), |_| Barriers::ORDER),
        })
    }
}

pub(crate) enum HelperFault {
    Trap(TrapKind),
    Refused(Refused),
    Misuse(Misuse),
}

/// What a helper has done beside its result.
#[derive(Default)]
pub(crate) struct HelperReport {
    /// The memory that it read and wrote, in order.
    pub(crate) touched: Vec<(Direction, Range<u32>)>,
    /// Why its result could have been another.
    pub(crate) liberty: Option<Liberty>,
}

/// Replaces a result by another that a liberty allows. It is an integer, and so in core registers.
pub(crate) fn vary_result(liberty: Liberty, outgoing: &mut Registers, junk: Junk) {
    if liberty == Liberty::AnyMagnitude {
        let magnitude = (junk.word() >> 1 | 1) as i32;
        outgoing.0[0] = ((outgoing.0[0] as i32).signum() * magnitude) as u32;
    } else {
        outgoing.0[ARGUMENT_CORE].copy_from_slice(&Registers::junk(junk).0[ARGUMENT_CORE]);
    }
}

/// A helper's view of its caller.
pub(crate) struct HelperCall<'a> {
    /// The name that it was called by.
    name: &'a str,
    abi: FloatAbi,
    assigner: Assigner,
    incoming: &'a Registers,
    outgoing: &'a mut Registers,
    ram: &'a mut Ram,
    memory: &'a mut Memory,
    image: &'a Image,
    report: HelperReport,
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
        Self {
            name: "",
            abi,
            assigner,
            incoming,
            outgoing,
            ram,
            memory,
            image,
            report: HelperReport::default(),
        }
    }

    pub(crate) fn run(
        mut self,
        helper: Helper,
        name: &'a str,
    ) -> Result<HelperReport, HelperFault> {
        self.name = name;
        (helper.body)(&mut self)?;
        Ok(self.report)
    }

    fn open(
        &mut self,
        direction: Direction,
        address: u32,
        size: u32,
    ) -> Result<Range<u32>, HelperFault> {
        let range = self.memory.open(self.ram, self.image, direction.into(), address, size);
        let range = range.map_err(HelperFault::Refused)?;
        match self.report.touched.last_mut() {
            _ if range.is_empty() => {}
            // A search reads byte by byte.
            Some((last, before)) if *last == direction && before.end == address && size == 1 => {
                before.end += 1;
            }
            _ => self.report.touched.push((direction, range.clone())),
        }
        Ok(range)
    }

    /// Notes that the result could be another, if `applies`.
    fn allow_other_results(&mut self, applies: bool, liberty: Liberty) {
        self.report.liberty = applies.then_some(liberty);
    }

    /// A result of which only the sign is specified.
    fn ordering(&mut self, ordering: Ordering) -> Done {
        self.allow_other_results(ordering.is_ne(), Liberty::AnyMagnitude);
        self.result(ordering as i32)
    }

    /// Takes the next argument.
    fn argument<T: Value>(&mut self) -> Result<T, HelperFault> {
        let location = self.assigner.assign(T::TYPE);
        let stack = self.open(Direction::Load, self.incoming.0[SP], self.assigner.stack_size())?;
        Ok(T::from_raw(self.incoming.get(location, &self.ram[stack], self.ram.order)))
    }

    fn result<T: Value>(&mut self, value: T) -> Done {
        self.outgoing.set(
            Location::of_result(T::TYPE, self.abi),
            value.into_raw(),
            &mut [],
            self.ram.order,
        );
        Ok(())
    }

    /// Returns two integers in consecutive core registers.
    fn result_pair<T: Value>(&mut self, first: T, second: T) -> Done {
        let mut registers = Assigner::new(FloatAbi::Soft);
        for value in [first, second] {
            self.outgoing.set(registers.assign(T::TYPE), value.into_raw(), &mut [], self.ram.order);
        }
        Ok(())
    }

    /// Reads up to 16 bytes.
    fn load(&mut self, address: u32, size: u32) -> Result<u128, HelperFault> {
        let range = self.open(Direction::Load, address, size)?;
        Ok(self.ram.order.read(&self.ram[range]))
    }

    fn store<T: Value>(&mut self, address: u32, value: T) -> Done {
        let size = 4 * T::TYPE.words();
        let range = self.open(Direction::Store, address, size as u32)?;
        self.ram.order.write(value.into_raw(), &mut self.ram[range]);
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
    fn from_raw(bits: u128) -> Self;
    /// Bits above the type's words do not matter.
    fn into_raw(self) -> u128;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Value for $ty {
            const TYPE: Type = Type::int(<$ty>::BITS as u8, Extension::None);
            fn from_raw(bits: u128) -> Self {
                bits as Self
            }
            fn into_raw(self) -> u128 {
                self as u128
            }
        }
    )*};
}

integers!(u32, i32, u64, i64, u128, i128);

impl Value for f32 {
    const TYPE: Type = Type::Float;
    fn from_raw(bits: u128) -> Self {
        Self::from_bits(bits as u32)
    }
    fn into_raw(self) -> u128 {
        self.to_bits().into()
    }
}

impl Value for f64 {
    const TYPE: Type = Type::Double;
    fn from_raw(bits: u128) -> Self {
        Self::from_bits(bits as u64)
    }
    fn into_raw(self) -> u128 {
        self.to_bits().into()
    }
}
