//! A differential tester for 32-bit ARM compilers.
