//! The child process, which runs only while the host waits for it.
//!
//! It cannot outlive foldcheck. The monitor exits when its pipe closes, and a timer brings code that
//! never ends back to the monitor.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use foldcheck_arch::{ByteOrder, Target};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, Resource, Rlimit, prlimit};

use super::monitor;
use crate::Error;

/// Where QEMU puts the guest's address 0. Nothing else lies within 4 GiB of it.
const GUEST_BASE: &str = "0x1000000000";

pub(super) struct Process(Child);

/// A file that is only in memory.
pub(crate) fn memory_file() -> io::Result<File> {
    Ok(memfd_create("foldcheck", MemfdFlags::CLOEXEC)?.into())
}

/// A path by which a child can open a file of this process.
pub(super) fn path_of(file: &File) -> String {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd())
}

impl Process {
    /// Runs the monitor up to its first stop.
    pub(super) fn start(
        target: Target,
        model: &str,
        memory: &File,
        arguments: &[String],
    ) -> Result<Self, Error> {
        let (program, variable) = match target.byte_order {
            ByteOrder::Little => ("qemu-arm", "QEMU_ARM"),
            ByteOrder::Big => ("qemu-armeb", "QEMU_ARMEB"),
        };
        let unusable = |problem| Error::NoQemu { processor: target.processor(), program, problem };
        let mut executable = memory_file().map_err(Error::engine)?;
        executable
            .write_all(&monitor::executable(target, &path_of(memory)))
            .map_err(Error::engine)?;
        let child = Command::new(std::env::var_os(variable).unwrap_or(program.into()))
            .args(arguments)
            .args(["-cpu", model, "-B", GUEST_BASE, &path_of(&executable)])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            // Ctrl-C is for foldcheck, which then ends its work in good order.
            .process_group(0)
            .spawn();
        let mut process = Self(child.map_err(|error| match error.kind() {
            ErrorKind::NotFound => unusable("is not installed".to_owned()),
            _ => unusable(format!("cannot be run ({error})")),
        })?);
        let no_core = Rlimit { current: Some(0), maximum: Some(0) };
        prlimit(Some(Pid::from_child(&process.0)), Resource::Core, no_core).ok();
        // Later it would only warn of odd instructions, and must not wait for a reader.
        let mut errors = process.0.stderr.take();
        if process.wait().is_ok() {
            return Ok(process);
        }
        let said =
            errors.as_mut().and_then(|pipe| io::read_to_string(pipe).ok()).unwrap_or_default();
        Err(unusable(format!(
            "does not start ({})",
            said.lines().next().unwrap_or("it says nothing")
        )))
    }

    /// Lets the guest go on to its next stop. It fails if QEMU has died.
    pub(super) fn resume(&mut self) -> io::Result<()> {
        self.0.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(&[0])?;
        self.wait()
    }

    fn wait(&mut self) -> io::Result<()> {
        self.0.stdout.as_mut().ok_or(ErrorKind::BrokenPipe)?.read_exact(&mut [0])
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // This fails only if it is gone already.
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
