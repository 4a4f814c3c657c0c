//! The crate's tables, against the newest `llvm-mc` that is installed.
#![cfg(test)]

mod alignment;
mod availability;
mod barrier;
mod corpus;
mod cpus;
mod interworking;
mod llvm;
mod relative;
mod stack;
