//! The flags that a project's `compile_commands.json` has for each file.
//!
//! Only those of the preprocessor and the language are taken. The SPEC says how to compile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use foldcheck_toolchain::is_meaning_flag;
use serde::Deserialize;

use crate::error::Error;

const FILE_NAME: &str = "compile_commands.json";
/// Each is followed by a path.
const PATH_FLAGS: [&str; 6] = ["-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"];

#[derive(Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    #[serde(rename = "command")]
    line: Option<String>,
}

impl Command {
    fn flags(&self) -> Vec<String> {
        let words = self
            .arguments
            .clone()
            .or_else(|| shlex::split(self.line.as_ref()?))
            .unwrap_or_default();
        let (mut words, mut flags) = (words.into_iter().skip(1), Vec::new());
        while let Some(word) = words.next() {
            let Some(flag) =
                PATH_FLAGS.iter().chain(&["-D", "-U"]).find(|flag| word.starts_with(**flag))
            else {
                flags.extend(is_meaning_flag(&word).then_some(word));
                continue;
            };
            let joined = Some(word[flag.len()..].to_owned()).filter(|value| !value.is_empty());
            let value = joined.or_else(|| words.next()).unwrap_or_default();
            let path = self.directory.join(&value);
            let value = if PATH_FLAGS.contains(flag) && path.exists() {
                path.display().to_string()
            } else {
                value
            };
            flags.extend([(*flag).to_owned(), value]);
        }
        flags
    }
}

/// All that have been read.
#[derive(Default)]
pub(super) struct Databases {
    read: Vec<PathBuf>,
    /// By the canonical path of a file.
    flags: HashMap<PathBuf, Vec<String>>,
}

impl Databases {
    /// Reads one, or the one in a folder, and gives its C files.
    pub(super) fn add(&mut self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let path = &if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        self.read.push(path.clone());
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        let commands: Vec<Command> = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| {
                Error::content(path, format_args!("it is no compilation database: {error}"))
            })?;
        let mut files = Vec::new();
        for mut command in commands {
            command.directory = path.parent().unwrap_or(path).join(&command.directory);
            let file = command.directory.join(&command.file);
            let file = file.canonicalize().unwrap_or(file);
            self.flags.entry(file.clone()).or_insert_with(|| command.flags());
            if file.extension().is_some_and(|ending| ending == "c") && !files.contains(&file) {
                files.push(file);
            }
        }
        Ok(files)
    }

    /// Looks in the folders above the file, and in their `build`, as clangd does.
    pub(super) fn flags_for(&mut self, file: &Path) -> Result<Vec<String>, Error> {
        let file = file.canonicalize().map_err(Error::file(file))?;
        let mut places = file
            .ancestors()
            .flat_map(|folder| [folder.join(FILE_NAME), folder.join("build").join(FILE_NAME)]);
        if !self.flags.contains_key(&file)
            && let Some(nearest) =
                places.find(|path| path.is_file()).filter(|it| !self.read.contains(it))
        {
            self.add(&nearest)?;
        }
        Ok(self.flags.get(&file).cloned().unwrap_or_default())
    }
}
