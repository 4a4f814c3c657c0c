//! A user's C file, which compilers get in place of the module that says what it means.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A preprocessed C file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CSource {
    /// The user's own.
    pub text: String,
    /// By the name that each is for: lines that define an `extern` variable, or that give a `static`
    /// function an [alias](Self::alias).
    pub appendix: BTreeMap<String, String>,
    /// What a compiler needs to give it its meaning, such as `-std=gnu99`.
    pub flags: Vec<String>,
}

impl CSource {
    /// The symbol by which a `static` function can be called.
    pub fn alias(function: &str) -> String {
        format!("foldcheck_{function}")
    }

    /// All that a compiler gets.
    pub fn whole(&self) -> String {
        self.appendix.values().fold(self.text.clone(), |text, line| text + line + "\n")
    }
}
