//! QEMU's log of the instructions that it runs, for a [`Profile`](crate::Profile).

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use rustix::fs::{FallocateFlags, fallocate};

use super::process::{memory_file, path_of};
use crate::layout::CODE;
use crate::profile::BlockCounts;

pub(super) struct Log(BufReader<File>);

impl Log {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self(BufReader::new(memory_file()?)))
    }

    /// What makes QEMU write it.
    pub(super) fn arguments(&self) -> Vec<String> {
        let (range, path) =
            (format!("{:#x}..{:#x}", CODE.start, CODE.end - 1), path_of(self.0.get_ref()));
        let words = ["-one-insn-per-tb", "-d", "exec,nochain", "-dfilter", &range, "-D", &path];
        words.map(str::to_owned).into()
    }

    /// Reads what is new, and frees its memory.
    pub(super) fn take(&mut self) -> io::Result<BlockCounts> {
        let (mut counts, mut line) = (BlockCounts::new(), String::new());
        while self.0.read_line(&mut line)? > 0 {
            // `Trace 0: HOST [BASE/PC/FLAGS/CFLAGS]`
            let pc = line.split('/').nth(1).and_then(|pc| u32::from_str_radix(pc, 16).ok());
            pc.into_iter().for_each(|pc| *counts.entry(pc..pc + 1).or_default() += 1);
            line.clear();
        }
        let file = self.0.get_ref();
        let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        fallocate(file, flags, 0, file.metadata()?.len().max(1))?;
        Ok(counts)
    }
}
