//! Runs compiled code in the emulator and compares it with the reference interpreter.
//!
//! These are modules of one test so that Unicorn is linked once.
#![cfg(test)]

mod api;
mod files;
mod folds;
mod large;
mod operations;
mod oracle;
mod trees;
