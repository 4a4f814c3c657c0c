//! The releases of compilers that this machine has.

use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Every `NAME-N` on the `PATH`, as Debian and apt.llvm.org install their releases side by side.
pub(crate) static ON_PATH: LazyLock<BTreeSet<(u32, String)>> = LazyLock::new(|| {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter_map(|folder| folder.read_dir().ok());
    let versioned = folders.flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let (tool, release) = name.rsplit_once('-')?;
        Some((release.parse().ok()?, tool.to_owned()))
    });
    versioned.collect()
});

/// Those of one tool, oldest first.
pub(crate) fn releases_of(tool: &str) -> impl DoubleEndedIterator<Item = u32> {
    ON_PATH.iter().filter(move |(_, name)| name == tool).map(|(release, _)| *release)
}
