//! Prints the table of docs/performance.md. `make bench` installs the tools that it runs.

use std::error::Error;
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::time::Instant;

use foldcheck::stages::Sample;
use foldcheck::{Campaign, Generated, Subject, Summary};
use foldcheck_emu::{Machine, Target};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BUILTIN_PROGRAMS: u64 = 8000;
/// Unicorn alone is fastest with larger batches than a campaign is.
const FLOOR_BATCH: usize = 32;
/// The short measurements are repeated in turns, since a shared host changes speed within seconds.
const ROUNDS: usize = 3;
const LLC: &str = "llc-22 -O2";
/// Enough for the reference builds of the intrinsics, which are made once, to count for little.
const LLC_PROGRAMS: u64 = 8000;
const QEMU_PROGRAMS: u64 = 2000;
const OLD_LLC: &str = "llc-19 -O2";
const GCC: &str = "arm-none-eabi-gcc -O2";
const GCC_PROGRAMS: u64 = 1600;
const CORTEX_M55: &str = "thumbv8.1m.main-none-eabihf";
const CSMITH_PROGRAMS: u32 = 30;

/// Seconds of CPU time.
#[derive(Clone, Copy, Default)]
struct Cpu {
    own: f64,
    children: f64,
}

impl Cpu {
    fn now() -> Result<Self> {
        let stat = std::fs::read_to_string("/proc/self/stat")?;
        let (_, fields) = stat.rsplit_once(')').ok_or("no process name")?;
        let seconds = |skipped: usize| -> Result<f64> {
            let ticks = fields.split_whitespace().skip(skipped).take(2).map(str::parse::<f64>);
            Ok(ticks.sum::<std::result::Result<f64, _>>()?
                / rustix::param::clock_ticks_per_second() as f64)
        };
        Ok(Self { own: seconds(11)?, children: seconds(13)? })
    }

    fn of<T>(task: impl FnOnce() -> Result<T>) -> Result<(Self, T)> {
        let (before, result, after) = (Self::now()?, task()?, Self::now()?);
        Ok((
            Self { own: after.own - before.own, children: after.children - before.children },
            result,
        ))
    }

    fn total(self) -> f64 {
        self.own + self.children
    }
}

/// `size` is the instructions of a program, if that is known.
fn row(what: &str, size: Option<u64>, inputs: &str, rate: f64, in_children: Option<f64>) {
    let digits = if rate < 10.0 { 2 } else { 0 };
    let instructions = size.map(|size| format!("{:.0}", size as f64 * rate)).unwrap_or_default();
    let size = size.map(|size| size.to_string()).unwrap_or_default();
    let share = in_children.map(|share| format!("{:.0}%", 100.0 * share)).unwrap_or_default();
    println!("| {what} | {size} | {inputs} | {rate:.digits$} | {instructions} | {share} |");
}

/// A campaign that has run.
struct Timed {
    cpu: Cpu,
    seconds: f64,
    summary: Summary,
    builds: u64,
}

impl Timed {
    /// One job, unless `adjust` says otherwise.
    fn campaign(spec: &str, count: u64, adjust: impl FnOnce(&mut Campaign)) -> Result<Self> {
        let out = tempfile::tempdir()?;
        let mut campaign = Campaign::new(Subject::new(spec)?, out.path());
        (campaign.jobs, campaign.reduce) = (NonZeroUsize::MIN, false);
        adjust(&mut campaign);
        let mut programs = Generated::new(1);
        programs.count = Some(count);
        let start = Instant::now();
        let (cpu, summary) = Cpu::of(|| Ok(campaign.run(&programs.into(), &())?))?;
        Ok(Self {
            cpu,
            seconds: start.elapsed().as_secs_f64(),
            summary,
            builds: 2 - u64::from(campaign.only_new),
        })
    }

    fn rate(&self) -> f64 {
        self.summary.programs as f64 / self.cpu.total()
    }

    fn size(&self) -> Option<u64> {
        Some(self.summary.instructions / self.summary.attempted)
    }

    fn inputs(&self) -> String {
        (self.summary.executions / self.builds / self.summary.programs).to_string()
    }

    fn print(&self, what: &str) -> f64 {
        row(
            what,
            self.size(),
            &self.inputs(),
            self.rate(),
            Some(self.cpu.children / self.cpu.total()),
        );
        self.rate()
    }
}

/// Programs a CPU-second for the two builds alone, and for Unicorn running each function once.
fn alone(spec: &str, count: u64, batch: usize) -> Result<(f64, f64)> {
    let subject = Subject::new(spec)?;
    let builds = [subject.default_baseline().ok_or("no baseline")?, subject];
    let samples: Vec<_> = (0..count)
        .step_by(batch)
        .map(|start| Sample::new(start..count.min(start + batch as u64)))
        .collect();
    let bundles: Vec<_> =
        samples.iter().map(|sample| Ok(sample.bundle()?)).collect::<Result<_>>()?;
    let pairs =
        || bundles.iter().flat_map(|bundle| builds.iter().map(move |build| (bundle, build)));
    let (compiling, objects) = Cpu::of(|| {
        pairs()
            .map(|(bundle, build)| Ok((bundle, bundle.compile(build)?)))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut machine = Machine::new(Target::ARMV7A)?;
    let (emulating, ()) = Cpu::of(|| {
        objects
            .iter()
            .try_for_each(|(bundle, object)| Ok(bundle.emulate(&mut machine, object, 1)?))
    })?;
    Ok((count as f64 / compiling.total(), count as f64 / emulating.total()))
}

/// One measurement of the built-in compiler. The rates are programs a CPU-second.
struct Round {
    campaign: Timed,
    compiler: f64,
    floor: f64,
    /// Of two jobs over one, in wall time.
    speedup: f64,
}

impl Round {
    fn measure() -> Result<Self> {
        let campaign = Timed::campaign("builtin", BUILTIN_PROGRAMS, |_| {})?;
        let (compiler, floor) = alone("builtin", BUILTIN_PROGRAMS, FLOOR_BATCH)?;
        let two_jobs =
            Timed::campaign("builtin", BUILTIN_PROGRAMS, |it| it.jobs = it.jobs.saturating_add(1))?;
        Ok(Self { speedup: campaign.seconds / two_jobs.seconds, campaign, compiler, floor })
    }
}

/// Csmith's programs a CPU-second, and their mean number of instructions in clang's unoptimized IR.
fn csmith() -> Result<(f64, u64)> {
    let folder = tempfile::tempdir()?;
    let run = |line: &str| -> Result<bool> {
        let words: Vec<&str> = line.split(' ').collect();
        let mut command = Command::new(words[0]);
        Ok(command.args(&words[1..]).current_dir(&folder).stdout(Stdio::null()).status()?.success())
    };
    let flags = "--target=arm-linux-gnueabihf -w -I/usr/include/csmith";
    let mut compared = 0;
    let (cpu, ()) = Cpu::of(|| {
        for seed in 1..=CSMITH_PROGRAMS {
            let mut has_ended = run(&format!("csmith --seed {seed} --output {seed}.c"))?;
            for level in [0, 2] {
                // Some of its programs never end, and are given up at the first build.
                if has_ended
                    && !run(&format!(
                        "clang-22 {flags} -static -fuse-ld=lld -O{level} {seed}.c -o test"
                    ))?
                {
                    return Err("clang cannot build a Csmith program".into());
                }
                has_ended = has_ended && run("timeout 1 qemu-arm test")?;
            }
            compared += u32::from(has_ended);
        }
        Ok(())
    })?;
    let mut instructions = 0;
    for seed in 1..=CSMITH_PROGRAMS {
        run(&format!("clang-22 {flags} -S -emit-llvm {seed}.c -o test.ll"))?;
        let ir = std::fs::read_to_string(folder.path().join("test.ll"))?;
        instructions +=
            ir.lines().filter(|line| line.starts_with("  ") && !line.starts_with("  br ")).count()
                as u64;
    }
    Ok((f64::from(compared) / cpu.total(), instructions / u64::from(CSMITH_PROGRAMS)))
}

fn main() -> Result<()> {
    println!(
        "| What | Instructions in a program | Inputs | Programs a CPU-second | Instructions a CPU-second | In child processes |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let rounds = (0..ROUNDS).map(|_| Round::measure()).collect::<Result<Vec<_>>>()?;
    let median = |figure: fn(&Round) -> f64| {
        let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    };
    let (builtin, floor) = (median(|round| round.campaign.rate()), median(|round| round.floor));
    let first = &rounds[0].campaign;
    row("The built-in campaign", first.size(), &first.inputs(), builtin, None);
    row("The floor: Unicorn translates and runs both builds once", first.size(), "1", floor, None);
    row(
        "The built-in compiler alone, both builds",
        first.size(),
        "",
        median(|round| round.compiler),
        None,
    );

    Timed::campaign(LLC, LLC_PROGRAMS, |_| {})?.print(&format!("`{LLC}` and `-O0`"));
    let old = Some(Subject::new(OLD_LLC)?);
    let against_old = |only_new| {
        Timed::campaign(LLC, LLC_PROGRAMS, |it| {
            (it.baseline, it.only_new) = (old.clone(), only_new)
        })
    };
    let both = against_old(false)?.print(&format!("`{LLC}` and `{OLD_LLC}`"));
    let only_new = against_old(true)?.print("The same with `--only-new`");
    let m55: Target = CORTEX_M55.parse()?;
    Timed::campaign(LLC, QEMU_PROGRAMS, |it| it.setup.target = m55)?
        .print(&format!("`{LLC}` and `-O0` for a Cortex-M55, in QEMU"));
    Timed::campaign(GCC, GCC_PROGRAMS, |_| {})?.print(&format!("`{GCC}` and `-O0`"));
    let (peer, size) = csmith()?;
    row("Csmith, clang-22 at `-O0` and `-O2`, qemu-arm", Some(size), "1", peer, None);

    println!("\n| Ratio of programs a CPU-second | |\n|---|--:|");
    println!("| The built-in campaign to the floor | {:.2} |", builtin / floor);
    println!("| The built-in campaign to Csmith | {:.0} |", builtin / peer);
    println!("| With `--only-new` to without | {:.2} |", only_new / both);
    println!("| Two jobs to one, in wall time | {:.2} |", median(|round| round.speedup));
    Ok(())
}
