//! Measures how well triage tells bugs apart, on hits whose bugs are known. `make bench-triage` runs it.
//!
//! ```text
//! triage_benchmark llvm HALF < HITS     the hits of one half, as lines of JSON
//! triage_benchmark planted              hits of the built-in compiler, with 2 or 3 faults at once
//! triage_benchmark opaque FOLDCHECK     the same, with that compiler behind a command
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};

use foldcheck::{
    Campaign, Fault, Finding, Generated, Reduced, Replay, Results, Revisit, Setup, Stored, Subject,
    Trust,
};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PROGRAMS: u64 = 2500;
/// A group of faults gets further campaigns while one of them has no hit.
const MAX_CAMPAIGNS: u64 = 16;
/// So that the frequent faults do not drown the others.
const MAX_HITS_OF_A_FAULT: usize = 8;

#[derive(Default)]
struct Score {
    hits: usize,
    bugs: usize,
    findings: usize,
    /// The hits whose finding began with a hit of another bug, or is named as another.
    misfiled: usize,
}

impl Score {
    /// Triages the hits of one results folder, each with the name of its bug.
    fn add(&mut self, hits: &[(Stored, String)]) -> Result<()> {
        let mut revisit = Revisit::new(Setup::default(), Trust::Everything)?;
        let (mut findings, mut bugs) = (BTreeMap::<PathBuf, &String>::new(), BTreeSet::new());
        for (hit, bug) in hits {
            let Ok(Reduced::Filed(finding, folder)) = revisit.reduce(hit, &[]) else {
                eprintln!("{bug}: hit {} cannot be triaged here", hit.finding.id);
                continue;
            };
            self.hits += 1;
            bugs.insert(bug);
            let first = *findings.entry(folder).or_insert_with(|| {
                eprintln!("{bug}: {}: {}", finding.id, foldcheck::title(&finding));
                bug
            });
            // A bug that the binary carries has its id for a name.
            let first = if finding.note.title.is_some() { &finding.id } else { first };
            if first != bug {
                eprintln!("{bug}: hit {} is put under {first}", hit.finding.id);
                self.misfiled += 1;
            }
        }
        self.findings += findings.len();
        self.bugs += bugs.len();
        Ok(())
    }
}

fn store(root: &Path, hit: &Value) -> Result<Stored> {
    let folder = root.join(hit["id"].as_str().ok_or("a hit has no id")?);
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("finding.json"), hit.to_string())?;
    Ok(Results::read(&[folder]).findings.pop().ok_or("a hit cannot be read")?)
}

fn llvm(half: &str, score: &mut Score) -> Result<()> {
    let (root, mut hits) = (tempfile::tempdir()?, Vec::new());
    for line in std::io::stdin().lines() {
        let line: Value = serde_json::from_str(&line?)?;
        if line["half"] == half {
            let bug = line["bug"].as_str().ok_or("a hit has no bug")?;
            hits.push((store(root.path(), &line["hit"])?, bug.to_owned()));
        }
    }
    score.add(&hits)
}

fn spec(faults: &[Fault]) -> String {
    faults.iter().fold("builtin".to_owned(), |spec, fault| format!("{spec} --fault {fault}"))
}

/// The hits of one campaign that exactly one of the faults gives alone, with its name.
fn hits_of(faults: &[Fault], seed: u64) -> Result<Vec<(Finding, String)>> {
    let (out, mut programs) = (tempfile::tempdir()?, Generated::new(seed));
    programs.count = Some(PROGRAMS);
    let campaign = Campaign::new(Subject::new(&spec(faults))?, out.path());
    Campaign { reduce: false, ..campaign }.run(&programs.into(), &())?;
    let (mut revisit, mut hits) = (Revisit::new(Setup::default(), Trust::Everything)?, Vec::new());
    for Stored { finding, .. } in Results::read(&[out.path().to_owned()]).findings {
        let mut alone = Vec::new();
        for &fault in faults {
            let replay = revisit.replay(&finding, Some(&spec(&[fault])))?;
            alone.extend(matches!(replay, Replay::Reproduces(_)).then_some(fault));
        }
        if let [fault] = alone[..] {
            hits.push((finding, fault.to_string()));
        }
    }
    Ok(hits)
}

/// Neighbours in the list of faults are in the same pass, which makes them hard to tell apart.
fn planted(command: Option<&str>, score: &mut Score) -> Result<()> {
    for faults in Fault::ALL.chunks(5).flat_map(|five| five.chunks(3)) {
        let (root, mut hits) = (tempfile::tempdir()?, Vec::new());
        let mut counts = BTreeMap::<String, usize>::new();
        for seed in 1..=MAX_CAMPAIGNS {
            for (finding, bug) in hits_of(faults, seed)? {
                let mut hit = serde_json::to_value(&finding)?;
                if let Some(command) = command {
                    let own = spec(faults);
                    hit["subject"] =
                        format!("{command} compile {{in}} --subject '{own}' --emit obj -o {{out}}")
                            .into();
                    hit["baseline"] = Value::Null;
                }
                let count = counts.entry(bug.clone()).or_default();
                *count += 1;
                if *count <= MAX_HITS_OF_A_FAULT {
                    hits.push((store(root.path(), &hit)?, bug));
                }
            }
            if counts.len() == faults.len() {
                break;
            }
        }
        score.add(&hits)?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let (args, mut score) = (Vec::from_iter(std::env::args().skip(1)), Score::default());
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["llvm", half] => llvm(half, &mut score)?,
        ["planted"] => planted(None, &mut score)?,
        ["opaque", foldcheck] => planted(Some(foldcheck), &mut score)?,
        _ => return Err("usage: triage_benchmark llvm HALF | planted | opaque FOLDCHECK".into()),
    }
    let Score { hits, bugs, findings, misfiled } = score;
    println!(
        "{}: {hits} hits of {bugs} bugs give {findings} findings, {:.2} a bug; {misfiled} ({:.1}%) are under the wrong bug",
        args[0],
        findings as f64 / bugs as f64,
        100.0 * misfiled as f64 / hits as f64,
    );
    Ok(())
}
