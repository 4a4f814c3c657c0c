//! Generated programs as text.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use foldcheck_arch::Target;
use foldcheck_ir::Dialect;
use foldcheck_toolchain::{module_header, module_text};

use super::Takers;
use super::generated::{Generated, ProgramSource};
use crate::error::Error;
use crate::oracle::{canonical, rename};

impl Generated {
    /// Writes the programs as one module, in which program K is `@f_K`.
    pub fn write(&self, out: &mut dyn Write, target: Target, dialect: Dialect) -> io::Result<()> {
        write!(out, "{}", module_header(target))?;
        let mut intrinsics = BTreeSet::new();
        for position in 0..self.size().unwrap_or(u64::MAX) {
            let index = self.index(position);
            let mut program = self.program(index, &Takers::on(target));
            rename(&mut program.module, program.entry, &format!("_{index}"));
            writeln!(out, "; {}", self.origin(position))?;
            for line in program.module.display(dialect).to_string().lines() {
                let declares_intrinsic = line.starts_with("declare") && line.contains("@llvm.");
                if !declares_intrinsic || intrinsics.insert(line.to_owned()) {
                    writeln!(out, "{line}")?;
                }
            }
            writeln!(out)?;
        }
        out.flush()
    }

    /// Writes each program to a file of its own in `folder`, as `@f`. Says how many there are.
    pub fn write_files(
        &self,
        folder: &Path,
        target: Target,
        dialect: Dialect,
    ) -> Result<u64, Error> {
        let size =
            self.size().ok_or_else(|| Error::Usage("the programs need a count".to_owned()))?;
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let mut names = BTreeSet::new();
        for position in 0..size {
            let index = self.index(position);
            let path = folder.join(match &self.source {
                ProgramSource::Bytes(inputs) => match &inputs[index as usize].0 {
                    name if names.insert(name) => format!("{name}.ll"),
                    taken => format!("{taken}-{index}.ll"),
                },
                _ => format!("seed-{}-program-{index}.ll", self.seed),
            });
            let module = canonical(&self.program(index, &Takers::on(target))).module;
            let text =
                format!("; {}\n{}", self.origin(position), module_text(&module, target, dialect));
            std::fs::write(&path, text).map_err(Error::file(&path))?;
        }
        Ok(size)
    }
}
