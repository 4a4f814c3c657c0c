//! Any bytes as an object file: loading, listing and running it does not panic.
#![no_main]

use std::cell::RefCell;

use foldcheck::fuzz::{Loader, or_abort};

thread_local!(static TARGET: RefCell<Loader> = or_abort(Loader::new()).into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    or_abort(TARGET.with_borrow_mut(|target| target.test(bytes)));
});
