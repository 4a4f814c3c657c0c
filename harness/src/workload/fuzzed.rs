//! The files that cargo-fuzz leaves: a corpus, or a crash artifact.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::Error;

/// Far more than the generator reads, and than libFuzzer writes.
const MAX_BYTES: u64 = 1 << 20;

/// The name and the bytes of each file at or below the paths.
pub(super) fn read(paths: &[PathBuf]) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut inputs = Vec::new();
    for path in paths {
        let before = inputs.len();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| Error::content(path, error))?;
            let name = entry.file_name().to_string_lossy();
            if entry.path().is_file() && (entry.depth() == 0 || !name.starts_with('.')) {
                inputs.push((name.into_owned(), read_file(entry.path())?));
            }
        }
        if inputs.len() == before {
            return Err(Error::content(path, "there is no fuzz input in this folder"));
        }
    }
    // libFuzzer names a file by its hash, so two corpora share their common inputs.
    inputs.sort();
    inputs.dedup();
    Ok(inputs)
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if path.extension().is_some_and(|ending| ending == "ll") {
        return Err(Error::content(path, "this is IR, not a fuzz input; give it to `check`"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::content(path, "larger than the limit of 1 MiB for a fuzz input"));
    }
    Ok(bytes)
}
