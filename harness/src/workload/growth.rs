//! A folder of programs that grows: it keeps each whose machine code has executed something new, and
//! later programs are made from those.
//!
//! A file's first line says what its code executed. Only that stays in memory, and the program is
//! read when it is drawn.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use foldcheck_emu::Profile;
use foldcheck_gen::{Config, Donor, Features, cross, seeded_program};
use foldcheck_ir::{Program, Rng};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::error::Error;
use crate::finding::{ENTRY, id_of};
use crate::oracle::canonical;

const HEADER_START: &str = "; foldcheck ";
/// A larger program is mostly what has been seen.
const MAX_INSTRUCTIONS: usize = 150;
/// How many programs are remembered for each opcode: the smallest.
const MAX_PER_OPCODE: usize = 64;
const MAX_DONORS: usize = 20;

#[derive(Serialize, Deserialize)]
struct Header {
    instructions: usize,
    /// All that it executed, with and without their data types.
    opcodes: BTreeSet<String>,
    /// The operand forms and the pairs of opcodes that it was kept for.
    new: BTreeSet<String>,
}

#[derive(Debug, Default)]
struct Index {
    seen: HashSet<String>,
    /// The size and the file of the programs that execute each opcode.
    by_opcode: BTreeMap<String, BTreeSet<(usize, PathBuf)>>,
}

impl Index {
    fn add(&mut self, header: Header, file: &Path) {
        self.seen.extend(header.new);
        for opcode in header.opcodes {
            let programs = self.by_opcode.entry(opcode).or_default();
            programs.insert((header.instructions, file.to_owned()));
            if programs.len() > MAX_PER_OPCODE {
                programs.pop_last();
            }
        }
    }

    /// A program that executes one of these opcodes, all of which are equally likely, and that opcode.
    fn draw(&self, opcodes: &[&String], rng: &mut Rng) -> Option<(PathBuf, String)> {
        let (opcode, programs) = self.by_opcode.get_key_value(*rng.pick(opcodes)?)?;
        let place = rng.below(programs.len()).min(rng.below(programs.len()));
        Some((programs.iter().nth(place)?.1.clone(), opcode.clone()))
    }
}

/// The folder of `--grow`, and the opcodes of `--aim`.
#[derive(Debug)]
pub(crate) struct Growth {
    folder: PathBuf,
    /// Holds the folder if the user has named none.
    temporary: Option<tempfile::TempDir>,
    pub(crate) aim: BTreeSet<String>,
    index: RwLock<Index>,
}

fn read_header(file: &Path) -> Option<Header> {
    let line = BufReader::new(std::fs::File::open(file).ok()?).lines().next()?.ok()?;
    serde_json::from_str(line.split_once(HEADER_START)?.1).ok()
}

fn read_program(file: &Path, features: Features) -> Option<Program> {
    let module = Source::read(file).ok()?.parsed.module;
    let (program, _) = module.extract(module.function_named(ENTRY)?);
    features.allow(&program).then_some(program)
}

/// The opcodes that ran, with and without their data types.
pub(crate) fn opcodes(profile: &Profile) -> impl Iterator<Item = &str> {
    profile.iter().map(|(name, ..)| name).chain(profile.typed_names())
}

impl Growth {
    /// Files in the folder that it did not write, or that are damaged, are left alone.
    pub(super) fn open(folder: Option<&Path>, aim: &[String]) -> Result<Self, Error> {
        let (folder, temporary) = match folder {
            Some(folder) => (folder.to_owned(), None),
            None => {
                let made = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
                (made.path().to_owned(), Some(made))
            }
        };
        if folder.exists() && !folder.is_dir() {
            return Err(Error::content(&folder, "this is not a folder"));
        }
        let mut index = Index::default();
        let files = std::fs::create_dir_all(&folder).and_then(|()| folder.read_dir());
        for file in files.map_err(Error::file(&folder))?.flatten().map(|it| it.path()) {
            if file.extension().is_some_and(|it| it == "ll")
                && let Some(header) = read_header(&file)
                && read_program(&file, Features::ALL).is_some()
            {
                index.add(header, &file);
            }
        }
        let aim = BTreeSet::from_iter(aim.iter().map(|it| it.trim().to_lowercase()));
        if aim.contains("") {
            return Err(Error::Usage("--aim has an empty opcode".to_owned()));
        }
        Ok(Self { folder, temporary, aim, index: index.into() })
    }

    /// Whether the folder outlasts the campaign.
    pub(crate) fn is_kept(&self) -> bool {
        self.temporary.is_none()
    }

    /// A mutant of its programs, or a small fresh one that may bring an opcode. `None` if one of the
    /// campaign's usual programs is due.
    pub(super) fn next(&self, rng: &mut Rng, features: Features) -> Option<Program> {
        let index = self.index.read().unwrap_or_else(PoisonError::into_inner);
        let all = Vec::from_iter(index.by_opcode.keys().filter(|it| !it.contains('.')));
        let aimed = Vec::from_iter(self.aim.iter().filter(|it| index.by_opcode.contains_key(*it)));
        // Only a fresh program is likely to bring an opcode that none has yet.
        let is_on_target = !aimed.is_empty() && aimed.len() == self.aim.len();
        if all.is_empty() || rng.one_in(if is_on_target { 10 } else { 2 }) {
            return (!rng.one_in(3))
                .then(|| seeded_program(rng.bits(), 0, Config::for_opcodes(features)));
        }
        // Most of a parent has been seen, so most mutants have none.
        let (parent, donors) = match (aimed.is_empty(), rng.one_in(4)) {
            (true, false) => (None, MAX_DONORS / 2 + rng.below(MAX_DONORS / 2 + 1)),
            (true, true) => (Some(index.draw(&all, rng)?), rng.below(4)),
            (false, _) => (Some(index.draw(&aimed, rng)?), rng.below(4)),
        };
        let donor =
            |_| index.draw(if aimed.is_empty() || rng.one_in(2) { &all } else { &aimed }, rng);
        let donors = Vec::from_iter((0..donors).filter_map(donor));
        drop(index);
        let read = |(file, opcode): (PathBuf, String)| {
            Some(Donor { program: read_program(&file, features)?, opcode })
        };
        let donors = Vec::from_iter(donors.into_iter().filter_map(read));
        let parent = parent.and_then(read).map(|it| it.program);
        (parent.is_some() || !donors.is_empty())
            .then(|| cross(parent, &donors, rng.bits(), features))?
    }

    /// Keeps a program if its code has executed something new, and says whether it has.
    pub(crate) fn offer(&self, program: &Program, profiles: &[&Profile]) -> Result<bool, Error> {
        let instructions = program.module.instruction_count();
        if instructions > MAX_INSTRUCTIONS {
            return Ok(false);
        }
        let mut index = self.index.write().unwrap_or_else(PoisonError::into_inner);
        let shown = profiles.iter().flat_map(|it| it.forms().map(str::to_owned).chain(it.pairs()));
        let new = BTreeSet::from_iter(shown.filter(|it| !index.seen.contains(it)));
        if new.is_empty() {
            return Ok(false);
        }
        let opcodes = profiles.iter().flat_map(|it| opcodes(it)).map(str::to_owned).collect();
        let (header, text) =
            (Header { instructions, opcodes, new }, canonical(program).to_string());
        let file =
            self.folder.join(format!("{}.ll", id_of(&[&text, &serde_json::json!(header.new)])));
        // Another process may be reading the folder.
        let write = || {
            let mut draft = tempfile::Builder::new()
                .permissions(PermissionsExt::from_mode(0o666))
                .tempfile_in(&self.folder)?;
            draft.write_all(
                format!("{HEADER_START}{}\n{text}", serde_json::json!(header)).as_bytes(),
            )?;
            Ok(draft.persist(&file).map(drop)?)
        };
        write().map_err(Error::file(&file))?;
        index.add(header, &file);
        Ok(true)
    }
}
