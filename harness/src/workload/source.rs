//! The user's files: how they are found, and how those of IR are read.

use std::io::Read;
use std::path::{Path, PathBuf};

use foldcheck_arch::Target;
use foldcheck_ir::{Function, MAX_SOURCE_BYTES, Parsed, SkippedFunction};
use foldcheck_toolchain::Subject;

use super::c::CFile;
use crate::error::Error;

/// Bare and wrapped LLVM bitcode.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// What a file's triple says.
#[derive(Debug)]
pub(crate) enum FileTarget {
    Unstated,
    /// With the triple as the file spells it.
    Known(Target, String),
    /// 32-bit ARM, but none of the targets.
    Unknown(String),
    /// Another architecture.
    Foreign(String),
}

impl FileTarget {
    fn new(triple: Option<&str>) -> Self {
        let Some(triple) = triple.filter(|triple| !triple.is_empty()) else {
            return Self::Unstated;
        };
        let is_arm = ["arm", "thumb", "xscale"].iter().any(|name| triple.starts_with(name))
            && !triple.starts_with("arm64");
        match triple.parse() {
            Ok(target) => Self::Known(target, triple.to_owned()),
            Err(_) if is_arm => Self::Unknown(triple.to_owned()),
            Err(_) => Self::Foreign(triple.to_owned()),
        }
    }

    /// The file's own target if that `is_followed`, and else `default`; or why there is none.
    pub(crate) fn choose(&self, default: Target, is_followed: bool) -> Result<Target, String> {
        match self {
            Self::Known(target, _) if is_followed => Ok(*target),
            Self::Unknown(triple) if is_followed => Err(format!(
                "its file is for `{}`, which foldcheck cannot run; give --target to test it for another",
                triple.escape_debug()
            )),
            Self::Unstated | Self::Known(..) | Self::Unknown(_) | Self::Foreign(_) => Ok(default),
        }
    }
}

/// A parsed `.ll` file, or the reference IR of a C file.
#[derive(Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) parsed: Parsed,
    pub(crate) target: FileTarget,
    pub(super) c: Option<CFile>,
}

impl Source {
    pub(crate) fn new(path: &Path, parsed: Parsed) -> Self {
        Self {
            path: path.to_owned(),
            target: FileTarget::new(parsed.triple.as_deref()),
            parsed,
            c: None,
        }
    }

    /// Leaves only a declaration of each function that a subject would decline.
    pub fn skip_what_is_declined(&mut self, subject: &Subject) {
        let Parsed { module, skipped, .. } = &mut self.parsed;
        for func in Vec::from_iter(module.functions.keys()) {
            let function = &module.functions[func];
            if let Some(what) =
                subject.lacking(module, function).filter(|_| !function.is_declaration())
            {
                let name = function.name.clone();
                module.functions[func] = Function::new(&name, function.signature().clone());
                skipped.push(SkippedFunction { name, reason: what.to_owned() });
            }
        }
    }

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
            Ok(parsed) => Ok(Self::new(path, parsed)),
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
        Self::find(paths, &["ll"]).into_iter().map(|path| Self::read(&path?)).collect()
    }

    /// Each file, and those below each folder that have the first of `endings` which occurs there.
    pub fn find(paths: &[PathBuf], endings: &[&str]) -> Vec<Result<PathBuf, Error>> {
        let below = |folder: &PathBuf, ending: &str| {
            let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
            let found = entries.map(|it| {
                it.map(|it| it.into_path()).map_err(|error| Error::content(folder, error))
            });
            let is_wanted =
                |path: &PathBuf| !path.is_dir() && path.extension().is_some_and(|it| it == ending);
            Vec::from_iter(found.filter(|path| path.as_ref().ok().is_none_or(is_wanted)))
        };
        let files = |path: &PathBuf| {
            if !path.is_dir() {
                return vec![Ok(path.clone())];
            }
            let none =
                || format!("there is no .{} file in this folder", endings.join(" file or ."));
            let found =
                endings.iter().map(|ending| below(path, ending)).find(|found| !found.is_empty());
            found.unwrap_or_else(|| vec![Err(Error::content(path, none()))])
        };
        paths.iter().flat_map(files).collect()
    }
}
