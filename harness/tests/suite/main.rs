//! The `foldcheck` command and library, as users meet them.

mod campaign;
mod check;
mod common;
mod folds;
mod fuzz;
mod layout;
mod llvm;
mod misbehaving;
mod nightly;
mod oracle;
mod reduction;
mod report;
mod resources;
mod shards;
mod store;
mod triage;
mod workflow;
