//! The subset of LLVM IR that foldcheck tests: data, parser, printer, verifier and interpreter.
