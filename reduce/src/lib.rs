//! Shrinks a program and its input while a test still fails.
