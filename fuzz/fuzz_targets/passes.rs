//! The bytes as a program, compiled with all folds and with none.
#![no_main]

use std::cell::RefCell;

use foldcheck::fuzz::{Differential, mutate, or_abort};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

thread_local!(static TARGET: RefCell<Differential> =
    or_abort(Differential::from_environment("builtin")).into());

fuzz_target!(|bytes: &[u8]| {
    or_abort(TARGET.with_borrow_mut(|target| target.test(bytes)));
});
fuzz_mutator!(|bytes: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(bytes, size, max, seed, fuzzer_mutate)
});
