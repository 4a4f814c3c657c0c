//! Times foldcheck's reducer against `llvm-reduce` on the real bugs, each buried in a generated
//! program.
//!
//! ```text
//! cargo build --release
//! cargo run --release --example reduce_benchmark -- target/release/foldcheck 40 [NAME...]
//! ```
//!
//! The number caps `llvm-reduce` at so many seconds for each case; 0 leaves it out. All times are
//! CPU time with that of child processes, read from Linux's `/proc`, so that load matters little.

#[path = "../tests/suite/common/bury.rs"]
mod bury;
#[path = "../tests/suite/common/real_bugs.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod real_bugs;

use std::error::Error;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::real_bugs::RealBug;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: reduce_benchmark FOLDCHECK SECONDS [NAME...]";
const SEED: u64 = 1;
/// The unit of the times in `/proc`, which Linux keeps the same on every machine.
const TICKS_PER_SECOND: f64 = 100.0;

/// The release of `llvm-reduce`, and of the `llc` that follows `opt`.
const fn newest_llvm() -> u32 {
    22
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let foldcheck = fs::canonicalize(args.next().ok_or(USAGE)?)?;
    let cap: f64 = args.next().ok_or(USAGE)?.parse().map_err(|_| USAGE)?;
    let names: Vec<String> = args.collect();
    println!(
        "| Case | Subject | Alone | Buried | foldcheck | llvm-reduce \
         | `check --no-reduce` | `check` | llvm-reduce | Ratio |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for bug in RealBug::all() {
        let name = bug.path.file_stem().unwrap_or_default().to_string_lossy();
        if names.is_empty() || names.iter().any(|wanted| *wanted == name) {
            println!("| {name} | {} |", Case::new(&foldcheck, &bug)?.measure(cap)?);
        }
    }
    println!("\nSizes are instructions without terminators. `>`: llvm-reduce was cut off.");
    Ok(())
}

struct Case {
    foldcheck: PathBuf,
    folder: tempfile::TempDir,
    /// The tool that is wrong, such as `llc-14`.
    tool: String,
    /// The arguments of `foldcheck` that every run shares.
    check: Vec<String>,
    buried: bury::Buried,
}

impl Case {
    fn new(foldcheck: &Path, bug: &RealBug) -> Result<Self> {
        let subject = bug.subject(*bug.releases("wrong on").last().ok_or("no wrong release")?);
        let (folder, buried) = (tempfile::tempdir()?, bury::bury(bug, SEED));
        fs::write(folder.path().join("buried.ll"), &buried.text)?;
        let target = bug.header("target");
        let check =
            ["check", "--function=f", "--jobs=1", "--subject", &subject, "--target", target];
        Ok(Self {
            foldcheck: foldcheck.to_owned(),
            tool: subject.split(' ').next().unwrap_or_default().to_owned(),
            check: check.map(str::to_owned).into(),
            folder,
            buried,
        })
    }

    /// The cells of a row.
    fn measure(&self, cap: f64) -> Result<String> {
        let (_, unreduced) = self.check(&["--no-reduce", "--out=plain"])?;
        let (size, seconds) = self.check(&["--out=reduced"])?;
        let mut theirs = ["-"; 3].map(str::to_owned);
        if cap > 0.0 {
            let (size, time, was_cut_off) = self.llvm_reduce(cap)?;
            let mark = if was_cut_off { ">" } else { "" };
            let ratio = format!("{mark}{:.0}", (time / seconds).floor());
            theirs = [size.to_string(), format!("{mark}{time:.1} s"), ratio];
        }
        let [their_size, their_time, ratio] = theirs;
        Ok(format!(
            "{} | {} | {} | {size} | {their_size} | {unreduced:.2} s | {seconds:.2} s \
             | {their_time} | {ratio}",
            self.tool,
            self.buried.bug_size,
            instruction_count(&self.buried.text)?,
        ))
    }

    /// The size of the finding, and the seconds that it took.
    fn check(&self, more: &[&str]) -> Result<(u64, f64)> {
        let before = children_seconds()?;
        let output = Command::new(&self.foldcheck)
            .args(&self.check)
            .args(["buried.ll", "--json", "--input", &self.buried.input])
            .args(more)
            .current_dir(&self.folder)
            .output()?;
        let seconds = children_seconds()? - before;
        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let size = summary["findings"][0]["instructions"].as_u64();
        let complaint = || format!("no finding: {}", String::from_utf8_lossy(&output.stderr));
        Ok((size.ok_or_else(complaint)?, seconds))
    }

    /// The size of its best result, its seconds, and whether it was cut off.
    fn llvm_reduce(&self, cap: f64) -> Result<(usize, f64, bool)> {
        let path = |name: &str| self.folder.path().join(name);
        let foldcheck = self.foldcheck.to_string_lossy();
        let words = [&*foldcheck].into_iter().chain(self.check.iter().map(String::as_str));
        let check = format!("{} \"$1\" --no-reduce --out=scratch", shlex::try_join(words)?);
        // The input stops fitting when a parameter goes, and from then on foldcheck looks for one.
        let script = format!(
            "#!/bin/sh\nrm -rf scratch\n{check} --input={}\nstatus=$?\n\
             if [ $status = 2 ]; then {check}; status=$?; fi\n[ $status = 1 ]\n",
            self.buried.input
        );
        fs::write(path("test.sh"), script)?;
        fs::set_permissions(path("test.sh"), fs::Permissions::from_mode(0o755))?;
        fs::copy(path("buried.ll"), path("best.ll"))?;

        let before = children_seconds()?;
        let mut child = Command::new(format!("llvm-reduce-{}", newest_llvm()))
            .args(["--test=./test.sh", "-o", "best.ll", "buried.ll"])
            .current_dir(&self.folder)
            .env("TMPDIR", self.folder.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut was_cut_off = false;
        while !was_cut_off && child.try_wait()?.is_none() {
            std::thread::sleep(Duration::from_millis(100));
            was_cut_off = cpu_seconds(&child.id().to_string())?.iter().sum::<f64>() >= cap;
        }
        if was_cut_off {
            child.kill()?;
        }
        let status = child.wait()?;
        if !was_cut_off && !status.success() {
            return Err(format!("llvm-reduce failed: {status}").into());
        }
        let seconds = children_seconds()? - before;
        Ok((instruction_count(&fs::read_to_string(path("best.ll"))?)?, seconds, was_cut_off))
    }
}

fn instruction_count(text: &str) -> Result<usize> {
    Ok(foldcheck_ir::parse(text)?.module.instruction_count())
}

/// The CPU time of a process, and that of the children it has waited for.
fn cpu_seconds(process: &str) -> Result<[f64; 2]> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    // After the name come the state and ten more fields, then utime, stime, cutime and cstime.
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11);
    let ticks: Vec<f64> = fields.take(4).filter_map(|field| field.parse().ok()).collect();
    let [user, system, children_user, children_system] = ticks[..] else {
        return Err(format!("cannot read the times in `{stat}`").into());
    };
    Ok([user + system, children_user + children_system].map(|ticks| ticks / TICKS_PER_SECOND))
}

fn children_seconds() -> Result<f64> {
    Ok(cpu_seconds("self")?[1])
}
