//! Calls the functions of a 32-bit ARM ELF object in Unicorn or QEMU, and reports what they did.
//!
//! ```
//! use foldcheck_emu::{Function, Input, Machine, Outcomes, Signature, Target, Type};
//! # use std::{io::Write, process::{Command, Stdio}};
//! # fn assemble(source: &str) -> std::io::Result<Vec<u8>> {
//! #     let mut tool = Command::new("llvm-mc-14")
//! #         .args(["-triple=armv7a-linux-gnueabihf", "-filetype=obj"])
//! #         .stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
//! #     tool.stdin.take().unwrap().write_all(source.as_bytes())?;
//! #     Ok(tool.wait_with_output()?.stdout)
//! # }
//!
//! let object = assemble("sum: add r0, r0, r1; bx lr")?;
//! let mut machine = Machine::new(Target::ARMV7A)?;
//! machine.load(&object)?;
//!
//! let sum = Function::new("sum", Signature::new([Type::I32, Type::I32], Some(Type::I32)));
//! let inputs = [Input::new([2, 3]), Input::new([40, 2])];
//! let mut outcomes = Outcomes::default();
//! machine.run(&sum, &inputs, &mut outcomes)?;
//!
//! let sums: Vec<_> = outcomes.iter().map(|o| o.result().map(|r| r.bits)).collect();
//! assert_eq!(sums, [Ok(5), Ok(42)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate knows no IR. It plays a processor, a caller, callees and interrupts that are as
//! hostile as the architecture and the ABI allow, checks that the function keeps its side of those
//! standards, and leaves it to its user to say whether the values are right.
//! What it cannot do is a [`Failure::Unsupported`] or an [`Error`],
//! never a wrong value.

mod blocks;
mod decode;
mod devices;
mod disassemble;
mod driver;
mod elf;
mod engine;
mod entry;
mod error;
mod failure;
mod fingerprint;
mod function;
mod helpers;
mod input;
mod junk;
mod layout;
mod liberty;
mod link;
mod machine;
mod memory;
mod outcome;
mod pieces;
mod profile;
mod registers;
mod run;
mod runtime;
mod volatile;

pub use foldcheck_arch::{Signature, Target, Type};

pub use decode::Condition;
pub use disassemble::{Line, LineKind, disassemble, function_symbols};
pub use elf::{BuildAttributes, build_attributes};
pub use engine::{CHECKS_OFF_IN_QEMU, check_target, engine_for};
pub use entry::Entry;
pub use error::Error;
pub use failure::{AbiViolation, Culprit, Failure, Misuse, Region, Site, TrapKind, Unsupported};
pub use fingerprint::{Fingerprint, Fingerprinter};
pub use function::{Callee, Function, Global, Watching};
pub use input::{Extent, Footprint, GlobalPointer, Input, Object, Peek, Place, Reply, Word, Write};
pub use layout::{
    BUFFER_BASE, BUFFER_STRIDE, CALLBACKS, MAX_BUFFER_SIZE, MAX_BUFFERS, STACK_SIZE, STATIC_BASE,
    buffer_address, callback_address, is_free_address,
};
pub use liberty::{Liberty, Occasion};
pub use machine::Machine;
pub use outcome::{Call, Outcome, Outcomes, Returned, Snapshot};
pub use profile::Profile;
pub use runtime::Runtime;
pub use volatile::{
    AccessSummary, Direction, Volatile, VolatileEffect, VolatileMismatch, VolatilePlace,
};
