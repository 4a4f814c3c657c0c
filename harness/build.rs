//! Lists the project's known findings, for the binary to carry.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A link to results/known, so that a package has the files too.
    let known = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("known");
    println!("cargo::rerun-if-changed=known/");
    let mut folders: Vec<PathBuf> =
        fs::read_dir(known)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    folders.retain(|folder| folder.join("finding.json").exists());
    folders.sort();
    let mut list = String::new();
    for folder in folders {
        let json = fs::read_to_string(folder.join("finding.json"))?;
        let note = fs::read_to_string(folder.join("note.toml")).unwrap_or_default();
        writeln!(list, "({json:?}, {note:?}),")?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("known.rs"), format!("[{list}]"))?)
}
