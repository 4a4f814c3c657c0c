//! The subset of LLVM IR that foldcheck tests: data, parser, verifier, interpreter, and printers
//! to LLVM's text and to C.
//!
//! ```
//! use foldcheck_ir::{Input, Interpreter, parse};
//!
//! let source = "define i8 @f(i8 %x) {  %y = add nuw i8 %x, 1  ret i8 %y  }";
//! let module = parse(source)?.module;
//! let (program, _) = module.extract(module.function_named("f").ok_or("no @f")?);
//!
//! let mut interpreter = Interpreter::new(&program);
//! assert_eq!(interpreter.run(&Input::new([41]))?.result[0].as_exact(), Some(42));
//! assert!(interpreter.run(&Input::new([255]))?.result[0].is_poison());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A new type or operation must fail to compile wherever it needs thought.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod aggregate;
mod atomic;
mod attributes;
mod byte_order;
mod c;
mod case;
mod cfg;
mod constant;
mod edit;
mod float;
mod function;
mod input;
mod interpret;
mod intrinsic;
mod layout;
mod link;
mod module;
mod op;
mod opaque;
mod opcode;
mod origin;
mod parse;
mod print;
mod promises;
mod rng;
mod signature;
mod stateful;
mod type_rules;
mod types;
mod verify;

pub use aggregate::{Aggregate, Member};
pub use atomic::{Atomic, AtomicOp, AtomicOrdering, RmwOp};
pub use attributes::{Attributes, FloatMode, Flushing, Removed};
pub use byte_order::ByteOrder;
pub use c::{CDialect, CSource, NotInC, SPELLING_ATTRIBUTE, is_identifier};
pub use case::Case;
pub use cfg::Cfg;
pub use constant::{Constant, Element, Initializer};
pub use float::Float;
pub use function::{Block, Def, Function, GepStep, Value};
pub use input::Input;
pub use interpret::{
    Behaviour, Call, Dropped, ExpectedByte, Extent, Footprint, Interpreter, Lane, Object, Place,
    Read, SeenBools, Snapshot, Source, Trace, VolatileAccess, VolatileEffect, VolatilePlace,
};
pub use intrinsic::{Family, Intrinsic};
pub use layout::{Align, Layout, StructLayout};
pub use link::{Linker, Placement};
pub use module::{Func, Global, Module, Program, Variable};
pub use op::{Op, Tail, Terminator, Values};
pub use opaque::{Opaque, OpaqueCallee, Reference, ReferenceValue};
pub use opcode::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate};
pub use origin::{Origin, Origins};
pub use parse::{MAX_SOURCE_BYTES, ParseError, Parsed, SkippedFunction, parse};
pub use print::Dialect;
pub use promises::{CallSite, Holder, IntRange, Promise, Promises};
pub use rng::Rng;
pub use signature::{Extension, Linkage, Param, Passing, Signature};
pub use stateful::{Arrangement, Barrier, Stateful, Structured};
pub use types::{Scalar, Type, Width};
pub use verify::{VerifyError, verify};
