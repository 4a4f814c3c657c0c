//! Reads the files of a [`Setup`]'s runtime.

use std::path::{Path, PathBuf};

use foldcheck_emu::Runtime;
use foldcheck_toolchain::Setup;

use crate::error::Error;

const MAX_BYTES: u64 = 256 << 20;

pub(crate) fn read_runtime(setup: &Setup) -> Result<Runtime, Error> {
    let mut runtime = Runtime::default();
    for path in &setup.runtime {
        let name = path.display().to_string().escape_debug().to_string();
        let bytes = read(path)
            .map_err(|problem| Error::Usage(format!("{name} cannot be the runtime: {problem}")))?;
        runtime.add(&name, &bytes).map_err(|error| Error::Usage(error.to_string()))?;
    }
    Ok(runtime)
}

/// A stored finding may name any path, such as a device that never ends.
fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    let problem = match metadata.len() {
        _ if !metadata.is_file() => "it is not a regular file".to_owned(),
        _ if absolute(path).to_str().is_none() => "its path is not UTF-8".to_owned(),
        ..=MAX_BYTES => return std::fs::read(path),
        _ => format!("it is larger than {} MiB", MAX_BYTES >> 20),
    };
    Err(std::io::Error::other(problem))
}

/// The files as a finding names them, so that it works from any folder.
pub(crate) fn runtime_paths(setup: &Setup) -> Vec<PathBuf> {
    setup.runtime.iter().map(|path| absolute(path)).collect()
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
