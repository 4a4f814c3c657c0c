//! Generated programs as text.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use foldcheck_ir::{Linker, Program};
use foldcheck_toolchain::{InputLanguage, Setup, module_header, module_text};

use super::Takers;
use super::generated::{Generated, ProgramSource};
use crate::error::Error;
use crate::oracle::{canonical, rename};

impl Generated {
    fn program_for(&self, position: u64, setup: &Setup) -> Program {
        let mut takers = Takers::on(setup.target);
        takers.take_c = setup.language == InputLanguage::C;
        self.program(self.index(position), &takers)
    }

    /// Writes the programs as one file, in which program K is `f_K`.
    pub fn write(&self, out: &mut dyn Write, setup: &Setup) -> io::Result<()> {
        let programs = (0..self.size().unwrap_or(u64::MAX)).map(|position| {
            let mut program = self.program_for(position, setup);
            rename(&mut program.module, program.entry, &format!("_{}", self.index(position)));
            (self.origin(position), program.module)
        });
        if setup.language == InputLanguage::C {
            // They share their types and helpers.
            let mut linker = Linker::default();
            programs.for_each(|(_, module)| drop(linker.add(&module)));
            write!(
                out,
                "{}",
                linker.finish().to_c(self.features.c_dialect()).map_err(io::Error::other)?
            )?;
            return out.flush();
        }
        write!(out, "{}", module_header(setup.target))?;
        let mut intrinsics = BTreeSet::new();
        for (origin, module) in programs {
            writeln!(out, "; {origin}")?;
            for line in module.display(setup.dialect).to_string().lines() {
                let declares_intrinsic = line.starts_with("declare") && line.contains("@llvm.");
                if !declares_intrinsic || intrinsics.insert(line.to_owned()) {
                    writeln!(out, "{line}")?;
                }
            }
            writeln!(out)?;
        }
        out.flush()
    }

    /// Writes each program to a file of its own in `folder`, as `f`. Says how many there are.
    pub fn write_files(&self, folder: &Path, setup: &Setup) -> Result<u64, Error> {
        let size =
            self.size().ok_or_else(|| Error::Usage("the programs need a count".to_owned()))?;
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let mut names = BTreeSet::new();
        for position in 0..size {
            let (index, origin) = (self.index(position), self.origin(position));
            let stem = match &self.source {
                ProgramSource::Bytes(inputs) => match &inputs[index as usize].0 {
                    name if names.insert(name) => name.clone(),
                    taken => format!("{taken}-{index}"),
                },
                _ => format!("seed-{}-program-{index}", self.seed),
            };
            let module = canonical(&self.program_for(position, setup)).module;
            let (ending, text) = match setup.language {
                InputLanguage::Ir => (
                    "ll",
                    format!("; {origin}\n{}", module_text(&module, setup.target, setup.dialect)),
                ),
                InputLanguage::C => {
                    let text = module
                        .to_c(self.features.c_dialect())
                        .map_err(|why| Error::Usage(format!("{origin}: {why}")))?;
                    ("c", format!("// {origin}\n{text}"))
                }
            };
            let path = folder.join(format!("{stem}.{ending}"));
            std::fs::write(&path, text).map_err(Error::file(&path))?;
        }
        Ok(size)
    }
}
