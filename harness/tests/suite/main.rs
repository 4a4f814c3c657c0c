//! The `foldcheck` command and library, as users meet them.

mod campaign;
mod check;
mod common;
mod coverage;
mod declining;
mod folds;
mod fuzz;
mod groups;
mod known;
mod layout;
mod llvm;
mod misbehaving;
mod nightly;
mod oracle;
mod protection;
mod reduction;
mod report;
mod resources;
mod runtime;
mod shards;
mod store;
mod targets;
mod triage;
mod trust;
mod without;
mod workflow;
