//! The subset of LLVM IR that foldcheck tests: data, parser, printer, verifier and interpreter.

mod cfg;
mod constant;
mod edit;
mod function;
mod intrinsic;
mod layout;
mod module;
mod op;
mod opcode;
mod parse;
mod print;
mod signature;
mod type_rules;
mod types;
mod verify;

pub use cfg::Cfg;
pub use constant::{Constant, Element, Initializer};
pub use function::{Block, Def, Function, GepStep, Value};
pub use intrinsic::Intrinsic;
pub use layout::{Align, DATA_LAYOUT, Layout, StructLayout};
pub use module::{Func, Global, Module, Program, Variable};
pub use op::{Op, Terminator, Values};
pub use opcode::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate};
pub use parse::{MAX_SOURCE_BYTES, ParseError, Parsed, SkippedFunction, parse};
pub use print::Dialect;
pub use signature::{Attributes, Extension, Linkage, Param, Signature};
pub use types::{Scalar, Type, Width};
pub use verify::{VerifyError, verify};
