//! Generated programs, their inputs, and mutants of a corpus.
#![cfg(test)]

mod attributes;
mod config;
mod corpus;
mod programs;
