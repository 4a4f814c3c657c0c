//! The bytes as a program, compiled with `bool-fold` and without.
#![no_main]

use std::cell::RefCell;

use foldcheck::fuzz::{Differential, mutate, or_abort};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

thread_local!(static TARGET: RefCell<Differential> =
    or_abort(Differential::from_environment("builtin --passes=bool-fold")).into());

fuzz_target!(|bytes: &[u8]| {
    or_abort(TARGET.with_borrow_mut(|target| target.test(bytes)));
});
fuzz_mutator!(|bytes: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(bytes, size, max, seed, fuzzer_mutate)
});
