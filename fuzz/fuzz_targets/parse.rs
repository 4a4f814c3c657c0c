//! Any text: the parser does not panic, and what it accepts survives printing and parsing.
#![no_main]

use foldcheck::fuzz::{or_abort, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| or_abort(parse(bytes)));
