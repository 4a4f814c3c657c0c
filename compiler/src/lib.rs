//! foldcheck's built-in ARMv7 compiler.
