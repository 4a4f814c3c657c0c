//! Which of LLVM's tools a command is, and of which release.

use std::path::Path;
use std::time::Duration;

use crate::spec::Words;
use crate::{Cancel, process};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Tool {
    Opt,
    Llc,
    Clang,
}

/// A tool on this machine.
#[derive(Clone, Debug)]
pub(super) struct Installed {
    pub(super) tool: Tool,
    pub(super) release: u32,
    /// The line in which it states its version.
    pub(super) version: String,
}

impl Tool {
    /// The tool that a command's name has in it, unless the command places its files itself.
    pub(super) fn named_by(words: &Words) -> Option<Self> {
        let name = Path::new(words.program()).file_name()?.to_string_lossy();
        let is_named =
            |tool: &Self| name.split(['-', '.', '_']).any(|part| part == tool.to_string());
        let tool = [Self::Opt, Self::Llc, Self::Clang].into_iter().find(is_named);
        tool.filter(|_| !words.mentions("{in}") && !words.mentions("{out}"))
    }

    /// Asks `program` for its version.
    pub(super) fn identify(self, program: &str) -> Result<Installed, String> {
        let command = [program.to_owned(), "--version".to_owned()];
        let output = match process::run(&command, Duration::from_secs(60), &Cancel::default()) {
            Ok(finished) => finished.output,
            Err(error) => return Err(format!("cannot be run: {error}")),
        };
        let found = output.lines().find_map(|line| {
            let (_, number) =
                line.split_once("LLVM version ").or_else(|| line.split_once("clang version "))?;
            Some(Installed {
                tool: self,
                release: number.split('.').next()?.parse().ok()?,
                version: line.trim().to_owned(),
            })
        });
        found.ok_or_else(|| {
            "does not state an LLVM version; to run it as it is, give it {in} and {out}".to_owned()
        })
    }
}
