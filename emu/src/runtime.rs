//! A compiler's own helpers, in objects and archives that are linked with the tested code.

use std::collections::HashMap;
use std::fmt;

use foldcheck_arch::{Architecture, ByteOrder, Features, FloatAbi, Target};
use object::read::archive::ArchiveFile;

use crate::Error;
use crate::elf::{Encoding, Home, Object, SymbolKind};
use crate::engine;

/// Objects and archives for [`Machine::load_with`](crate::Machine::load_with).
#[derive(Default)]
pub struct Runtime {
    /// The objects that are always linked.
    objects: Vec<Box<[u8]>>,
    /// Those of archives.
    members: Vec<Box<[u8]>>,
    /// By symbol: the first member that defines it.
    providers: HashMap<String, usize>,
    /// Each with the first object that has it.
    needs: Vec<(Needs, String)>,
}

/// What an object asks of its target.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Needs {
    float_abi: Option<FloatAbi>,
    architecture: Option<Architecture>,
    features: Features,
    has_arm_code: bool,
    byte_order: ByteOrder,
}

fn unusable(file: &str, problem: impl ToString) -> Error {
    Error::UnusableRuntime { file: file.to_owned(), problem: problem.to_string() }
}

impl Runtime {
    /// Adds an ELF relocatable object or an archive of them. `name` is for messages.
    pub fn add(&mut self, name: &str, file: &[u8]) -> Result<(), Error> {
        if file.starts_with(&object::elf::ELFMAG) {
            self.read(name, file)?;
            self.objects.push(file.into());
            return Ok(());
        }
        if !file.starts_with(b"!<") {
            return Err(unusable(name, "it is neither an ELF object nor an archive"));
        }
        let damaged = |error| unusable(name, format_args!("malformed archive: {error}"));
        let archive = ArchiveFile::parse(file).map_err(damaged)?;
        if archive.is_thin() {
            return Err(unusable(name, "it is a thin archive, which only names its members"));
        }
        for member in archive.members() {
            let member = member.map_err(damaged)?;
            let bytes = member.data(file).map_err(damaged)?;
            let object = self.read(&format!("{name}({})", member.name().escape_ascii()), bytes)?;
            for symbol in object.symbols.iter().filter(|symbol| symbol.is_exported()) {
                self.providers.entry(symbol.name.to_string()).or_insert(self.members.len());
            }
            self.members.push(bytes.into());
        }
        Ok(())
    }

    fn read<'a>(&mut self, name: &str, file: &'a [u8]) -> Result<Object<'a>, Error> {
        let object = Object::parse(file).map_err(|error| unusable(name, error))?;
        let mut kinds = object.symbols.iter().map(|symbol| symbol.kind);
        let needs = Needs {
            float_abi: object.attributes.float_abi(),
            architecture: object.attributes.architecture(),
            features: object.attributes.features(),
            has_arm_code: kinds.any(|kind| kind == SymbolKind::Function(Encoding::Arm)),
            byte_order: object.byte_order,
        };
        if self.needs.iter().all(|(known, _)| *known != needs) {
            self.needs.push((needs, name.to_owned()));
        }
        Ok(object)
    }

    /// Fails if some object is for another ABI, or has code that a machine for `target` cannot run.
    pub fn check(&self, target: Target) -> Result<(), Error> {
        let (_, cpu) = engine::choose(target)?;
        for (needs, name) in &self.needs {
            if let Some(object) = needs.float_abi.filter(|&abi| abi != target.float_abi) {
                return Err(unusable(
                    name,
                    Error::WrongFloatAbi { object, target: target.float_abi },
                ));
            }
            if needs.byte_order != target.byte_order {
                return Err(unusable(name, Error::WrongByteOrder(needs.byte_order)));
            }
            let architecture = needs.architecture.unwrap_or(cpu.architecture);
            let is_m_profile = cpu.architecture.is_m_profile();
            if !cpu.runs(architecture, needs.features) || (needs.has_arm_code && is_m_profile) {
                let processor = target.processor();
                return Err(unusable(
                    name,
                    format_args!("it has code that {processor} cannot run"),
                ));
            }
        }
        Ok(())
    }

    /// Appends what `object` needs, as `ld -r` would.
    pub(crate) fn link_into<'a>(&'a self, object: &mut Object<'a>) -> Result<(), Error> {
        if self.needs.is_empty() {
            return Ok(());
        }
        let mut globals = Globals::default();
        globals.note(object);
        for file in &self.objects {
            object.append(Object::parse(file)?);
            globals.note(object);
        }
        let mut next = 0;
        while let Some(symbol) = object.symbols.get(next) {
            next += 1;
            if symbol.home == Home::Undefined
                && !symbol.weak
                && object.symbols[globals.chosen[&*symbol.name]].home == Home::Undefined
                && let Some(&member) = self.providers.get(&*symbol.name)
            {
                object.append(Object::parse(&self.members[member])?);
                globals.note(object);
            }
        }
        globals.resolve(object);
        Ok(())
    }
}

/// The symbols that objects share.
#[derive(Default)]
struct Globals {
    /// By name: the first strong definition, or else the first weak one, or else a reference.
    chosen: HashMap<String, usize>,
    /// How many symbols have been noted.
    noted: usize,
}

impl Globals {
    fn note(&mut self, object: &Object<'_>) {
        let rank = |index: usize| {
            let symbol = &object.symbols[index];
            (symbol.home != Home::Undefined, !symbol.weak)
        };
        for (index, symbol) in object.symbols.iter().enumerate().skip(self.noted) {
            if symbol.is_exported() || symbol.home == Home::Undefined {
                let chosen = self.chosen.entry(symbol.name.to_string()).or_insert(index);
                if rank(index) > rank(*chosen) {
                    *chosen = index;
                }
            }
        }
        self.noted = object.symbols.len();
    }

    /// Points every relocation at the chosen symbol of its name.
    fn resolve(&self, object: &mut Object<'_>) {
        let resolved = Vec::from_iter(object.symbols.iter().enumerate().map(|(index, symbol)| {
            let is_shared = symbol.is_exported() || symbol.home == Home::Undefined;
            if is_shared { self.chosen[&*symbol.name] } else { index }
        }));
        for relocation in object.sections.iter_mut().flat_map(|section| &mut section.relocations) {
            relocation.symbol = resolved[relocation.symbol];
        }
        for (index, symbol) in object.symbols.iter_mut().enumerate() {
            // A library tests the address of a weak symbol to learn whether anything defines it.
            let is_null = symbol.weak && symbol.is_runtime;
            if symbol.home == Home::Undefined && (resolved[index] != index || is_null) {
                symbol.home = Home::Absolute(0);
            }
        }
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Runtime of {} objects", self.objects.len() + self.members.len())
    }
}
