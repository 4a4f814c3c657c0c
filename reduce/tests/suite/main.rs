//! Reductions, under judges that need no compiler.
#![cfg(test)]

mod cases;
mod common;
mod generated;
