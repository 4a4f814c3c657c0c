//! The user's `.ll` files.

use std::io::Read;
use std::path::{Path, PathBuf};

use foldcheck_ir::{MAX_SOURCE_BYTES, Parsed, SkippedFunction};

use crate::error::Error;

/// Bare and wrapped LLVM bitcode.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// A parsed `.ll` file.
#[derive(Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) parsed: Parsed,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (reader, path): (Box<dyn Read>, _) = match path.to_str() {
            Some("-") => (Box::new(std::io::stdin()), Path::new("<stdin>")),
            _ => (Box::new(std::fs::File::open(path).map_err(Error::file(path))?), path),
        };
        let mut bytes = Vec::new();
        reader
            .take(MAX_SOURCE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(Error::file(path))?;
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(Error::content(
                path,
                format_args!("larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20),
            ));
        }
        if BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
            return Err(Error::content(
                path,
                "this is LLVM bitcode; turn it into text with llvm-dis",
            ));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        match foldcheck_ir::parse(&text) {
            Ok(parsed) => Ok(Self { path: path.to_owned(), parsed }),
            Err(error) => {
                Err(Error::Syntax { path: path.to_owned(), text: text.into_owned(), error })
            }
        }
    }

    /// The functions that use something outside the subset.
    pub fn skipped(&self) -> &[SkippedFunction] {
        &self.parsed.skipped
    }

    /// Reads each file, and every `.ll` file below each folder. One bad file spoils no other.
    pub fn read_all(paths: &[PathBuf]) -> Vec<Result<Self, Error>> {
        let mut sources = Vec::new();
        for path in paths {
            if !path.is_dir() {
                sources.push(Self::read(path));
                continue;
            }
            let before = sources.len();
            for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
                match entry {
                    Ok(entry)
                        if entry.path().is_dir()
                            || entry.path().extension().is_none_or(|ending| ending != "ll") => {}
                    Ok(entry) => sources.push(Self::read(entry.path())),
                    Err(error) => sources.push(Err(Error::content(path, error))),
                }
            }
            if sources.len() == before {
                sources.push(Err(Error::content(path, "there is no .ll file in this folder")));
            }
        }
        sources
    }
}
