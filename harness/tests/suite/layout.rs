//! The order of the harness's modules, as docs/architecture.md gives it.

use std::path::Path;

const ORDER: [&str; 10] = [
    "error",
    "finding",
    "oracle",
    "workload",
    "reproducer",
    "report",
    "store",
    "triage",
    "campaign",
    "fuzz",
];

/// The first name of each path that starts at the crate's root. A group has the empty name.
fn imported(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    paths.filter_map(|path| path.split(|letter: char| !letter.is_alphanumeric()).next())
}

#[test]
fn each_module_imports_only_earlier_ones_and_by_their_own_path() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = 0;
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let top = path.strip_prefix(&source).unwrap().iter().next().unwrap_or_default();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        // The command is a crate of its own, which the library cannot import.
        if path.extension().is_none_or(|ending| ending != "rs") || ["lib", "cli"].contains(&module)
        {
            continue;
        }
        let place = ORDER.iter().position(|name| *name == module).expect("a module in the order");
        for name in imported(&std::fs::read_to_string(&path).unwrap()) {
            assert!(ORDER[..=place].contains(&name), "{} uses crate::{name}", path.display());
            imports += 1;
        }
    }
    assert!(imports > 50, "only {imports} imports were seen");
}
