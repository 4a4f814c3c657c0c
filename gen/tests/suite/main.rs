//! Generated programs, their inputs, and mutants of a corpus.
#![cfg(test)]

mod attributes;
mod config;
mod constructs;
mod corpus;
mod programs;
