//! Runs a child process within limits, and leaves nothing of it behind.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::DirEntry;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, kill_process_group, prlimit};
use tempfile::TempDir;

use crate::{Cancel, Error};

/// The most that a command's processes may have resident together. A limit on their address space
/// would stop a compiler built with AddressSanitizer, which reserves terabytes.
pub const MEMORY_LIMIT: u64 = 8 << 30;
/// Measuring reads all of `/proc`, and most commands end sooner.
const MEMORY_INTERVAL: Duration = Duration::from_millis(500);
const FILE_SIZE_LIMIT: u64 = 256 << 20;
/// How much is kept of the start of a child's output, and as much again of its end.
const KEPT_BYTES: usize = 16 << 10;
/// How long a child that is out of time may take to say where it is.
const GRACE_PERIOD: Duration = Duration::from_millis(300);
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

/// How a process ended.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// By itself, or by a signal from elsewhere.
    Exited(ExitStatus),
    /// It was killed, for its time limit or because the work was cancelled.
    OutOfTime,
    /// It was killed for passing [`MEMORY_LIMIT`].
    OutOfMemory,
}

/// What came of a process.
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// Standard output and standard error together.
    pub output: String,
}

/// A process group that is killed when this is dropped, or when foldcheck dies in any way.
///
/// Its leader waits on a pipe from foldcheck and kills the group when that closes. Unlike a
/// parent-death signal, this reaches the children of a wrapper script too.
struct Group {
    leader: Child,
    member: Option<Child>,
}

impl Group {
    fn new() -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read _; kill -9 0"]).process_group(0);
        Ok(Self {
            leader: leader
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?,
            member: None,
        })
    }
}

/// The memory of all processes of a group; zero where there is no `/proc`.
fn resident_bytes(group: u32) -> u64 {
    let pages = |entry: DirEntry| {
        entry.file_name().to_str()?.parse::<u32>().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // proc_pid_stat(5) has the name as field 2, the group as 5 and the resident pages as 24.
        let fields = Vec::from_iter(stat.rsplit_once(')')?.1.split_whitespace());
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        field(24).filter(|_| field(5) == Some(group.into()))
    };
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    processes.filter_map(pages).sum::<u64>() * rustix::param::page_size() as u64
}

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if the process is gone already.
        kill_process_group(Pid::from_child(&self.leader), Signal::KILL).ok();
        for child in self.member.iter_mut().chain([&mut self.leader]) {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

/// The start and the end of a stream of any length.
#[derive(Default)]
struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    omitted: usize,
}

impl Excerpt {
    /// Reads what arrives within the poll interval; `None` if nothing does, zero at the end.
    fn read_from(&mut self, pipe: &mut PipeReader) -> io::Result<Option<usize>> {
        match poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&POLL_INTERVAL)) {
            Ok(0) | Err(rustix::io::Errno::INTR) => return Ok(None),
            other => other?,
        };
        let mut buffer = [0; KEPT_BYTES];
        let length = pipe.read(&mut buffer)?;
        let (head, tail) = buffer[..length].split_at(length.min(KEPT_BYTES - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.omitted += self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES)).len();
        Ok(Some(length))
    }

    fn into_text(mut self) -> String {
        if self.omitted > 0 {
            self.head.extend(format!("\n[{} bytes omitted]\n", self.omitted).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

/// A temporary folder for a process's files.
pub fn scratch_folder() -> Result<TempDir, Error> {
    let made = tempfile::Builder::new().prefix("foldcheck-").tempdir();
    made.map_err(Error::file(&std::env::temp_dir()))
}

/// Runs a command, which has at least its program.
pub fn run(command: &[String], time_limit: Duration, cancel: &Cancel) -> io::Result<Finished> {
    run_within(command, time_limit, MEMORY_LIMIT, cancel)
}

fn run_within(
    command: &[String],
    time_limit: Duration,
    memory_limit: u64,
    cancel: &Cancel,
) -> io::Result<Finished> {
    let mut group = Group::new()?;
    let group_id = group.leader.id();
    // A leak is no crash. These options win over ASAN_OPTIONS, and the user's own come last.
    let mut leak_options = OsString::from("detect_leaks=0:");
    leak_options.extend(std::env::var_os("LSAN_OPTIONS"));
    let (mut pipe, writer) = io::pipe()?;
    let child = Command::new(&command[0])
        .args(&command[1..])
        // Symbolizing a crash's stack takes longer than a whole batch.
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .env("LSAN_OPTIONS", leak_options)
        // GCC's messages are read, so they must not be translated.
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .process_group(group_id as i32)
        .spawn()?;
    let child = group.member.insert(child);
    for (resource, limit) in [(Resource::Fsize, FILE_SIZE_LIMIT), (Resource::Core, 0)] {
        // This fails if the child has ended or its limit is lower already.
        prlimit(
            Some(Pid::from_child(child)),
            resource,
            Rlimit { current: Some(limit), maximum: Some(limit) },
        )
        .ok();
    }
    let mut output = Excerpt::default();
    let mut wait = |child: &mut Child, limit: Duration| -> io::Result<Ending> {
        let start = Instant::now();
        let mut measured = start;
        loop {
            let read = output.read_from(&mut pipe)?;
            if measured.elapsed() > MEMORY_INTERVAL {
                if resident_bytes(group_id) > memory_limit {
                    return Ok(Ending::OutOfMemory);
                }
                measured = Instant::now();
            }
            match child.try_wait()? {
                _ if start.elapsed() > limit || cancel.is_cancelled() => {
                    return Ok(Ending::OutOfTime);
                }
                Some(status) if read.unwrap_or(0) == 0 => return Ok(Ending::Exited(status)),
                None if read == Some(0) => std::thread::sleep(Duration::from_micros(200)),
                _ => {}
            }
        }
    };
    let ending = wait(child, time_limit)?;
    if matches!(ending, Ending::OutOfTime) && child.try_wait()?.is_none() {
        // LLVM answers this signal with the pass and the function that it is in.
        kill_process(Pid::from_child(child), Signal::ABORT).ok();
        wait(child, GRACE_PERIOD)?;
    }
    // A scheduler signals all of a job's processes, and foldcheck may hear of it last.
    let is_termination =
        |signal| [Signal::TERM, Signal::INT, Signal::HUP].map(Signal::as_raw).contains(&signal);
    if matches!(ending, Ending::Exited(status) if status.signal().is_some_and(is_termination)) {
        std::thread::sleep(GRACE_PERIOD);
    }
    Ok(Finished { ending, output: output.into_text() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_memory_of_a_whole_group_is_bounded() {
        // Each of the two shells holds 30 MB and more, below a shell that holds nothing.
        let hold = "(x=$(head -c 30000000 /dev/zero | tr '\\0' x); sleep $0; true)";
        let ending = |seconds: &str, limit| {
            let command =
                ["sh", "-c", &format!("{hold} & {hold}; wait"), seconds].map(str::to_owned);
            run_within(&command, Duration::from_secs(60), limit, &Cancel::default()).unwrap().ending
        };
        assert!(matches!(ending("600", 50 << 20), Ending::OutOfMemory));
        assert!(matches!(ending("1", 500 << 20), Ending::Exited(status) if status.success()));
    }
}
