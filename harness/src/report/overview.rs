//! Sorts and adds up results once, so that the three files agree.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::text::{counted, number, total};
use super::wording;
use crate::finding::{FindingSummary, Kind, Results, RunRecord, Stored, Summary};

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Ending {
    #[strum(to_string = "compared nothing")]
    ComparedNothing,
    #[strum(to_string = "compared too little")]
    ComparedTooLittle,
    #[strum(to_string = "did not finish")]
    Unfinished,
    #[strum(to_string = "had hits")]
    Hits,
    #[strum(to_string = "clean")]
    Clean,
}

pub(super) struct Run<'a> {
    pub(super) record: &'a RunRecord,
    pub(super) ending: Ending,
    /// It was killed or interrupted, or is still running.
    pub(super) is_unfinished: bool,
}

impl<'a> Run<'a> {
    fn new(record: &'a RunRecord) -> Self {
        let summary = &record.summary;
        let is_unfinished = !record.is_complete();
        let ending = if record.shortfall().is_some() {
            if summary.compared_nothing() {
                Ending::ComparedNothing
            } else {
                Ending::ComparedTooLittle
            }
        } else if is_unfinished {
            Ending::Unfinished
        } else if summary.has_findings() {
            Ending::Hits
        } else {
            Ending::Clean
        };
        Self { record, ending, is_unfinished }
    }

    pub(super) fn is_suspect(&self) -> bool {
        matches!(
            self.ending,
            Ending::ComparedNothing | Ending::ComparedTooLittle | Ending::Unfinished
        )
    }

    pub(super) fn skipped(&self) -> u64 {
        total(self.record.summary.skip_reasons.values().copied())
    }
}

/// The untriaged hits of one kind in one subject.
pub(super) struct Pile<'a> {
    pub(super) kind: Kind,
    pub(super) subject: &'a str,
    pub(super) members: Vec<&'a Stored>,
}

impl Pile<'_> {
    pub(super) fn hits(&self) -> u64 {
        total(self.members.iter().map(|stored| stored.finding.hits))
    }
}

pub(super) struct Overview<'a> {
    /// Those that are triaged or cannot be: first what is not yet fixed, then the most common.
    pub(super) findings: Vec<&'a Stored>,
    pub(super) untriaged: Vec<Pile<'a>>,
    /// Each once, with the hits of all runs.
    pub(super) known: Vec<FindingSummary>,
    pub(super) runs: Vec<Run<'a>>,
    /// The most common reason first.
    pub(super) skips: Vec<(&'a str, u64)>,
    pub(super) errors: Vec<String>,
    missing_shards: u64,
    /// Whether that is an error, and not just a report on a part.
    pub(super) lacks_expected_shards: bool,
}

impl<'a> Overview<'a> {
    pub(super) fn new(results: &'a Results) -> Self {
        let (mut findings, untriaged): (Vec<_>, Vec<_>) = results
            .new_findings()
            .partition(|stored| stored.finding.triage.is_some() || stored.finding.not_repeatable);
        findings.sort_by_key(|stored| (is_fixed(stored), Reverse(stored.finding.hits)));
        let mut piles = BTreeMap::<_, Vec<_>>::new();
        for stored in untriaged {
            piles.entry((stored.finding.kind, &stored.finding.subject)).or_default().push(stored);
        }
        let (mut known, mut skips) = (BTreeMap::new(), BTreeMap::new());
        for RunRecord { summary, .. } in &results.runs {
            for entry in &summary.known {
                let sum = (known.entry(&entry.id))
                    .or_insert_with(|| FindingSummary { hits: 0, ..entry.clone() });
                sum.hits = sum.hits.saturating_add(entry.hits);
            }
            for (reason, &count) in &summary.skip_reasons {
                let sum = skips.entry(reason.as_str()).or_insert(0_u64);
                *sum = sum.saturating_add(count);
            }
        }
        let mut skips: Vec<_> = skips.into_iter().collect();
        skips.sort_by_key(|&(_, count)| Reverse(count));
        Self {
            findings,
            untriaged: (piles.into_iter())
                .map(|((kind, subject), members)| Pile { kind, subject, members })
                .collect(),
            known: known.into_values().collect(),
            runs: results.runs.iter().map(Run::new).collect(),
            skips,
            errors: results.errors.iter().map(ToString::to_string).collect(),
            missing_shards: results.missing_shards(),
            lacks_expected_shards: results.expected_shards.is_some()
                && results.missing_shards() > 0,
        }
    }

    fn sum(&self, count: impl Fn(&Summary) -> u64) -> u64 {
        total(self.runs.iter().map(|run| count(&run.record.summary)))
    }

    pub(super) fn untriaged_hits(&self) -> u64 {
        total(self.untriaged.iter().map(Pile::hits))
    }

    pub(super) fn unstored_hits(&self) -> u64 {
        self.sum(|summary| summary.unstored)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.findings.is_empty() && self.untriaged.is_empty()
    }

    pub(super) fn headline(&self) -> String {
        let findings = counted(self.findings.len() as u64, "finding");
        let untriaged = counted(self.untriaged_hits(), "untriaged hit");
        match (self.findings.is_empty(), self.untriaged.is_empty()) {
            (false, false) => format!("{findings} and {untriaged}"),
            (false, true) => findings,
            (true, false) => untriaged,
            _ if self.unstored_hits() > 0 => counted(self.unstored_hits(), "unstored hit"),
            _ if self.sum(|summary| summary.programs) == 0 => "Nothing was compared".to_owned(),
            _ if !self.errors.is_empty() => "No findings in what could be read".to_owned(),
            _ if self.runs.iter().any(|run| run.record.shortfall().is_some()) => {
                "Too little was compared".to_owned()
            }
            _ if self.missing_shards > 0 => {
                "No new findings in the shards that are here".to_owned()
            }
            _ if !self.known.is_empty() => "No new findings".to_owned(),
            _ => "No findings".to_owned(),
        }
    }

    /// The sums over all runs, each under its label.
    pub(super) fn totals(&self) -> [(&'static str, String); 5] {
        [
            ("Runs", self.runs.len() as u64),
            ("Programs compared", self.sum(|summary| summary.programs)),
            ("Skipped", total(self.runs.iter().map(Run::skipped))),
            ("Executions", self.sum(|summary| summary.executions)),
            ("Known findings", self.known.len() as u64),
        ]
        .map(|(label, count)| (label, number(count)))
    }

    /// Reasons not to take the headline at its word. They hold no one else's text.
    pub(super) fn warnings(&self) -> Vec<String> {
        let runs = |is: fn(&&Run<'_>) -> bool| self.runs.iter().filter(is).count() as u64;
        let unstored = self.unstored_hits();
        let doubted = self.findings.iter().filter(|stored| wording::is_doubted(&stored.finding));
        let counts = [
            (runs(|run| run.ending == Ending::ComparedNothing), "run", "compared nothing"),
            (runs(|run| run.ending == Ending::ComparedTooLittle), "run", "compared too little"),
            (runs(|run| run.is_unfinished), "run", "did not finish"),
            (self.missing_shards, "shard", "left no complete run"),
            (unstored, "more hit", "went unstored, since there were so many"),
            (
                doubted.count() as u64,
                "finding",
                "did not show in qemu-arm; the emulator may be at fault",
            ),
            (self.errors.len() as u64, "file", "could not be read, so this report is incomplete"),
        ];
        let empty = self.is_empty().then(|| "The folders hold no run and no finding.".to_owned());
        (counts.into_iter().filter(|&(count, ..)| count > 0))
            .map(|(count, noun, what)| format!("{} {what}.", counted(count, noun)))
            .chain(empty)
            .collect()
    }

    /// The commands that finish the untriaged hits, one for each results folder.
    pub(super) fn reduce_commands(&self) -> Vec<String> {
        let hits = self.untriaged.iter().flat_map(|pile| &pile.members);
        let folders: BTreeSet<&Path> = hits
            .map(|Stored { folder, .. }| {
                folder.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(folder)
            })
            .collect();
        let command = |folder: &Path| {
            let name = folder.to_string_lossy();
            format!("foldcheck reduce {}", shlex::try_quote(&name).unwrap_or_default())
        };
        folders.into_iter().map(command).collect()
    }
}

pub(super) fn is_fixed(stored: &Stored) -> bool {
    stored.finding.status().is_some_and(|status| status.starts_with("fixed"))
}
