//! The reproducers of `real-bugs/`. Their headers are model-derived, and checked under qemu-arm.

use std::path::{Path, PathBuf};

use super::newest_llvm;

pub(crate) struct RealBug {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

impl RealBug {
    /// Those in plain IR, on the common targets.
    pub(crate) fn all() -> Vec<Self> {
        Self::in_folder("", 9)
    }

    /// Those that need another byte order or a later CPU.
    pub(crate) fn further() -> Vec<Self> {
        Self::in_folder("further", 5)
    }

    fn in_folder(name: &str, count: usize) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real-bugs").join(name);
        let entries = folder.read_dir().expect("a folder");
        let paths = entries.map(|entry| entry.expect("a file").path());
        let mut paths = Vec::from_iter(paths.filter(|path| path.is_file()));
        paths.sort();
        assert_eq!(paths.len(), count);
        paths.iter().map(|path| Self::at(path)).collect()
    }

    pub(crate) fn named(name: &str) -> Self {
        Self::at(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/real-bugs/{name}.ll")))
    }

    fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), text: std::fs::read_to_string(path).expect("a file") }
    }

    pub(crate) fn file(&self) -> &str {
        self.path.to_str().expect("a UTF-8 path")
    }

    /// A header's value, without its remark.
    pub(crate) fn header(&self, name: &str) -> &str {
        let line = self
            .text
            .lines()
            .find_map(|line| line.strip_prefix(&format!("; {name}: ")))
            .expect("a header");
        line.split('(').next().unwrap_or_default().trim()
    }

    pub(crate) fn releases(&self, header: &str) -> Vec<u32> {
        self.header(header).split(' ').filter_map(|release| release.parse().ok()).collect()
    }

    pub(crate) fn subject(&self, release: u32) -> String {
        self.header("subject")
            .replace("llc-22", &format!("llc-{}", newest_llvm()))
            .replace("{v}", &release.to_string())
    }
}
