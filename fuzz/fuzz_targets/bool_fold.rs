//! The bytes as a program, compiled with `bool-fold` and without.
#![no_main]

use std::cell::RefCell;

use foldcheck::fuzz::{Differential, or_abort};

thread_local!(static TARGET: RefCell<Differential> =
    or_abort(Differential::from_environment("builtin --passes=bool-fold")).into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    or_abort(TARGET.with_borrow_mut(|target| target.test(bytes)));
});
