//! Tests of the public API, on objects that LLVM 14's assembler and compiler make.
//!
//! They form one binary, so that Unicorn is linked once.
#![cfg(test)]

mod alignment;
mod callees;
mod checks;
mod conventions;
mod cortex_m33;
mod fingerprints;
mod helpers;
mod hostility;
mod linking;
mod listings;
mod protection;
mod refusals;
mod runtime;
mod sampling;
mod support;
