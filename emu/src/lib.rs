//! Calls the functions of a 32-bit ARM ELF object in Unicorn and reports what they did.
