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
const ROUNDS: usize = 5;
const LLC: &str = "llc-22 -O2";
const LLC_PROGRAMS: u64 = 2000;
const LLC_BATCHES: [usize; 4] = [100, 200, 500, 1000];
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

fn row(what: &str, size: &str, inputs: &str, rate: f64) {
    println!("| {what} | {size} | {inputs} | {rate:.*} |", if rate < 10.0 { 2 } else { 0 });
}

/// A campaign's CPU time, wall time and counts.
fn campaign(
    spec: &str,
    count: u64,
    jobs: usize,
    batch: Option<usize>,
) -> Result<(Cpu, f64, Summary)> {
    let out = tempfile::tempdir()?;
    let mut campaign = Campaign::new(Subject::new(spec)?, out.path());
    campaign.jobs = NonZeroUsize::try_from(jobs)?;
    (campaign.batch, campaign.reduce) = (batch.and_then(NonZeroUsize::new), false);
    let mut programs = Generated::new(1);
    programs.count = Some(count);
    let start = Instant::now();
    let (cpu, summary) = Cpu::of(|| Ok(campaign.run(&programs.into(), &())?))?;
    Ok((cpu, start.elapsed().as_secs_f64(), summary))
}

fn campaign_row(what: &str, summary: &Summary, rate: f64) {
    let size = format!("{} instructions", summary.instructions / summary.attempted);
    row(what, &size, &(summary.executions / 2 / summary.attempted).to_string(), rate);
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
    summary: Summary,
    campaign: f64,
    compiler: f64,
    floor: f64,
    /// Of two jobs over one, in wall time.
    speedup: f64,
}

impl Round {
    fn measure() -> Result<Self> {
        let (cpu, one_job, summary) = campaign("builtin", BUILTIN_PROGRAMS, 1, None)?;
        let (compiler, floor) = alone("builtin", BUILTIN_PROGRAMS, FLOOR_BATCH)?;
        let (_, two_jobs, _) = campaign("builtin", BUILTIN_PROGRAMS, 2, None)?;
        let campaign = summary.programs as f64 / cpu.total();
        Ok(Self { summary, campaign, compiler, floor, speedup: one_job / two_jobs })
    }
}

/// Csmith's programs a CPU-second, and their mean number of lines.
fn csmith() -> Result<(f64, usize)> {
    let folder = tempfile::tempdir()?;
    let run = |line: &str| -> Result<bool> {
        let words: Vec<&str> = line.split(' ').collect();
        let mut command = Command::new(words[0]);
        Ok(command.args(&words[1..]).current_dir(&folder).stdout(Stdio::null()).status()?.success())
    };
    let (mut lines, mut compared) = (0, 0);
    let (cpu, ()) = Cpu::of(|| {
        for seed in 1..=CSMITH_PROGRAMS {
            let mut has_ended = run(&format!("csmith --seed {seed} --output test.c"))?;
            lines += std::fs::read_to_string(folder.path().join("test.c"))?.lines().count();
            for level in [0, 2] {
                let flags =
                    "--target=arm-linux-gnueabihf -w -static -fuse-ld=lld -I/usr/include/csmith";
                // Some of its programs never end, and are given up at the first build.
                if has_ended && !run(&format!("clang-22 {flags} -O{level} test.c -o test"))? {
                    return Err("clang cannot build a Csmith program".into());
                }
                has_ended = has_ended && run("timeout 1 qemu-arm test")?;
            }
            compared += u32::from(has_ended);
        }
        Ok(())
    })?;
    Ok((f64::from(compared) / cpu.total(), lines / CSMITH_PROGRAMS as usize))
}

fn main() -> Result<()> {
    println!("| What | Program size | Inputs | Programs a CPU-second |\n|---|--:|--:|--:|");
    let rounds = (0..ROUNDS).map(|_| Round::measure()).collect::<Result<Vec<_>>>()?;
    let median = |figure: fn(&Round) -> f64| {
        let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    };
    let builtin = median(|round| round.campaign);
    let (compiler, floor) = (median(|round| round.compiler), median(|round| round.floor));
    campaign_row("The built-in campaign", &rounds[0].summary, builtin);
    row("The floor: Unicorn translates and runs both builds once", "The same", "1", floor);
    row("The built-in compiler alone, both builds", "The same", "", compiler);
    let mut best = (0.0, 0, 0.0);
    for batch in LLC_BATCHES {
        let (cpu, _, summary) = campaign(LLC, LLC_PROGRAMS, 1, Some(batch))?;
        let rate = summary.programs as f64 / cpu.total();
        campaign_row(&format!("`{LLC}` and `-O0`, `--batch {batch}`"), &summary, rate);
        if rate > best.0 {
            best = (rate, batch, cpu.children / cpu.total());
        }
    }
    let (_, batch, share) = best;
    row(
        &format!("llc alone, both builds, {batch} at once"),
        "The same",
        "",
        alone(LLC, LLC_PROGRAMS, batch)?.0,
    );
    let (peer, lines) = csmith()?;
    row("Csmith, clang-22 at `-O0` and `-O2`, qemu-arm", &format!("{lines} lines"), "1", peer);

    println!("\n| Ratio | |\n|---|--:|");
    println!("| The built-in campaign to the floor | {:.2} |", builtin / floor);
    println!("| The built-in campaign to Csmith | {:.0} |", builtin / peer);
    println!("| CPU time inside llc, at `--batch {batch}` | {:.0}% |", 100.0 * share);
    println!("| Two jobs to one | {:.2} |", median(|round| round.speedup));
    Ok(())
}
