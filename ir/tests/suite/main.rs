//! The parser, the printer and the interpreter, on IR text.
#![cfg(test)]

mod attributes;
mod footprint;
mod parsing;
mod partly_known;
mod semantics;
