//! Generates i1-heavy LLVM IR programs and their inputs.
