//! Generated programs, their inputs, and mutants of a corpus.
#![cfg(test)]

mod config;
mod corpus;
mod programs;
