//! What a person sees: the progress line, findings, summaries and errors.

use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use foldcheck::{Error, Finding, Observer, Summary, describe};
use indicatif::{HumanCount, ProgressBar};

/// How many findings are printed whole. The summary lists them all.
const MAX_PRINTED_FINDINGS: u64 = 10;
/// How often a log that is no terminal gets a progress line.
const SECONDS_PER_LOG_LINE: f64 = 30.0;

/// Writes to standard output. A reader that has gone away, like `head`, is no error.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<(), Error> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(source) if source.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::File { path: "standard output".into(), source })
        }
        _ => Ok(()),
    }
}

pub(crate) fn report_error(error: &Error) {
    let Error::Syntax { path, text, error } = error else { return eprintln!("error: {error}") };
    let source = Snippet::source(text)
        .path(path.to_string_lossy())
        .annotation(AnnotationKind::Primary.span(error.span.clone()));
    let renderer =
        if std::io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    eprintln!("{}", renderer.render(&[Level::ERROR.primary_title(&error.message).element(source)]));
}

pub(crate) struct Progress {
    bar: ProgressBar,
    /// Whether standard output is kept for JSON.
    is_quiet: bool,
    printed: AtomicU64,
    log_lines: AtomicU64,
    is_triaging: AtomicBool,
}

impl Progress {
    pub(crate) fn new(is_quiet: bool) -> Self {
        Self {
            bar: ProgressBar::new_spinner(),
            is_quiet,
            printed: 0.into(),
            log_lines: 0.into(),
            is_triaging: false.into(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Observer for Progress {
    fn progress(&self, so_far: &Summary) {
        let due = (so_far.seconds / SECONDS_PER_LOG_LINE) as u64;
        if !self.bar.is_hidden() {
            self.bar.set_message(headline(so_far));
        } else if self.log_lines.swap(due, Ordering::Relaxed) < due {
            eprintln!("{}", headline(so_far));
        }
    }

    fn resumed(&self, so_far: &Summary) {
        eprintln!("resuming after {}", headline(so_far));
    }

    fn triaging(&self, hits: u64) {
        if !self.is_triaging.swap(true, Ordering::Relaxed) {
            let hits = counted(hits, "hit");
            self.bar.suspend(|| {
                eprintln!("testing is over; triaging {hits}, which Ctrl-C leaves stored")
            });
        }
    }

    fn found(&self, finding: &Finding, folder: &Path) {
        if !self.is_quiet && self.printed.fetch_add(1, Ordering::Relaxed) < MAX_PRINTED_FINDINGS {
            // The summary is printed later, and reports a standard output that does not work.
            self.bar.suspend(|| print(format!("{}\n", describe(finding, folder))).ok());
        }
    }
}

/// One line that a terminal does not obey.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

fn headline(summary: &Summary) -> String {
    let untriaged = if summary.untriaged > 0 {
        format!(", {}", counted(summary.untriaged, "untriaged hit"))
    } else {
        String::new()
    };
    format!(
        "{} compared, {} skipped, {}, {}{untriaged} in {:.1} s",
        counted(summary.programs, "program"),
        HumanCount(summary.skip_reasons.values().sum()),
        counted(summary.executions, "execution"),
        counted(
            summary.findings.iter().filter(|finding| finding.is_triaged()).count() as u64,
            "finding"
        ),
        summary.seconds,
    )
}

fn what_was_tested(summary: &Summary) -> Vec<String> {
    let subjects = summary.subjects.iter().map(|tested| {
        let against = tested
            .baseline
            .as_ref()
            .map(|baseline| format!(" and `{baseline}`"))
            .unwrap_or_default();
        format!("tested `{}`{against} for {} ({})", tested.subject, tested.target, tested.cpu)
    });
    let removed: Vec<String> =
        summary.removed.iter().map(|(name, count)| format!("{} ({count})", plain(name))).collect();
    let removed = (!removed.is_empty()).then(|| {
        format!(
            "removed, since it is not modelled (with the number of functions): {}",
            removed.join(", ")
        )
    });
    subjects.chain(summary.notes.iter().cloned()).chain(removed).collect()
}

/// The functions of which least ran, and how much ran of all.
fn coverage(summary: &Summary) -> Vec<String> {
    const LISTED: usize = 10;
    let mut partial = Vec::from_iter(summary.coverage.iter().filter(|it| it.executed < it.blocks));
    partial.sort_by(|a, b| {
        a.share
            .total_cmp(&b.share)
            .then_with(|| (&a.file, &a.function).cmp(&(&b.file, &b.function)))
    });
    let mut lines = Vec::from_iter(partial.iter().take(LISTED).map(|it| {
        let (function, percent) = (it.function.escape_debug(), 100 * it.executed / it.blocks);
        format!(
            "only partly checked @{function} in {}: {} of {} blocks ran ({percent}%)",
            it.file, it.executed, it.blocks
        )
    }));
    if !partial.is_empty() {
        let executed: usize = summary.coverage.iter().map(|it| it.executed).sum();
        let blocks: usize = summary.coverage.iter().map(|it| it.blocks).sum();
        lines.push(format!(
            "coverage: {}% of the compared functions' {} ran, and {} only in part",
            100 * executed / blocks,
            counted(blocks as u64, "block"),
            counted(partial.len() as u64, "function"),
        ));
    }
    lines
}

pub(crate) fn summary(summary: &Summary, out: &Path) -> String {
    let mut lines = what_was_tested(summary);
    if summary.skipped.iter().any(|skip| skip.file.is_some()) {
        let named = summary.skipped.iter().map(|skip| {
            (skip.function.escape_debug(), skip.file.as_deref().unwrap_or_default(), &skip.reason)
        });
        lines
            .extend(named.map(|(function, file, reason)| {
                format!("skipped @{function} in {file}: {reason}")
            }));
    } else {
        lines.extend(
            summary
                .skip_reasons
                .iter()
                .map(|(reason, count)| format!("skipped {}: {reason}", HumanCount(*count))),
        );
    }
    lines.extend(coverage(summary));
    lines.extend(summary.grown.map(|count| {
        format!("kept {} whose code showed something new", counted(count, "program"))
    }));
    lines.extend(summary.aimed.iter().map(|(opcode, &count)| {
        format!("{} executed {}", counted(count, "program"), plain(opcode))
    }));
    let (drawn, refused) = (summary.drawn_flags.len() as u64, summary.refused_draws);
    if drawn + refused > 0 {
        lines.push(format!(
            "tried {}; a compiler refused {}",
            counted(drawn, "drawn option"),
            counted(refused, "draw")
        ));
    }
    if summary.old_hits > 0 {
        lines.push(format!(
            "left out {} that the baseline shares",
            counted(summary.old_hits, "hit")
        ));
    }
    let known = summary.known.iter().map(|finding| (finding, "known, "));
    for (finding, mark) in known.chain(summary.findings.iter().map(|finding| (finding, ""))) {
        let (hits, size) =
            (counted(finding.hits, "hit"), counted(finding.instructions as u64, "instruction"));
        lines.push(format!(
            "{}: {mark}{} in `{}`, {}, {size}, {hits}",
            finding.dir.display(),
            finding.kind,
            finding.subject,
            finding.blame
        ));
        let names = [&finding.title, &finding.link].into_iter().flatten();
        lines.extend(names.map(|text| format!("  {}", plain(text))));
    }
    let upstream = summary.findings.iter().filter(|finding| finding.upstream).count();
    if upstream > 0 {
        let bugs = counted(upstream as u64, "known bug");
        lines.push(format!("the findings include {bugs}, which `--known upstream` sets aside"));
    }
    if summary.untriaged > summary.unstored {
        let (stored, out) = (summary.untriaged - summary.unstored, out.display());
        lines.push(format!(
            "`foldcheck reduce {out}` finishes the {stored} untriaged hits that are stored"
        ));
    }
    if summary.unconfirmed > 0 {
        lines.push(format!(
            "{} came from a fault of the fast emulator, and the careful one found the code right",
            counted(summary.unconfirmed, "hit")
        ));
    }
    let dropped: u64 = summary.dropped_inputs.values().sum();
    lines.push(format!("{} of {} dropped", HumanCount(dropped), counted(summary.inputs, "input")));
    lines.push(format!(
        "{}{}",
        if summary.interrupted { "interrupted: " } else { "" },
        headline(summary)
    ));
    lines.join("\n") + "\n"
}

pub(crate) fn rule_table(summary: &Summary) -> String {
    summary
        .rules
        .iter()
        .map(|(rule, count)| format!("{:>12}  {rule}\n", HumanCount(*count).to_string()))
        .collect()
}

pub(crate) fn reach_table(summary: &Summary) -> String {
    let reach = &summary.reach;
    let share = |part: u64, whole: u64, what: &str| {
        format!(
            "{:>6.1}% of {} {what}\n",
            100.0 * part as f64 / whole.max(1) as f64,
            HumanCount(whole)
        )
    };
    let list = |what: &str, counts: &BTreeMap<String, u64>| {
        let entries: Vec<String> =
            counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
        format!("{} {what} executed: {}\n", entries.len(), entries.join(", "))
    };
    [
        share(summary.dropped_inputs.values().sum(), summary.inputs, "inputs were dropped"),
        share(reach.both_ways, reach.conditions, "conditions were both true and false"),
        share(reach.on_boundary, reach.compares, "compares had equal operands"),
        list("opcodes", &reach.opcodes),
        list("condition codes", &reach.condition_codes),
        format!(
            "{} operand forms and {} opcode pairs executed\n",
            reach.operand_forms.len(),
            reach.opcode_pairs.len()
        ),
    ]
    .concat()
}
