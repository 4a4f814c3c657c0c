//! `summary.md`, which stays short enough for a CI job's summary however much was found.

use super::markdown::{code, fenced, prose_cell, table};
use super::overview::Overview;
use super::text::{clip, counted, number};
use super::{title, wording};

const MAX_FINDINGS: usize = 25;
/// The most rows of every other table.
const MAX_ROWS: usize = 5;
const MAX_CELL_CHARACTERS: usize = 120;
/// An error holds a whole path.
const MAX_ERROR_CHARACTERS: usize = 500;

fn cell(text: &str) -> String {
    code(&clip(text, MAX_CELL_CHARACTERS))
}

fn title_cell(title: &str) -> String {
    prose_cell(&clip(title, 2 * MAX_CELL_CHARACTERS))
}

/// A heading and the first rows of a table, or nothing if it has none.
fn section<const N: usize>(
    title: &str,
    header: [&str; N],
    most: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let left_out = rows.len().saturating_sub(most);
    let mut blocks = vec![format!("### {title}"), table(header, rows.into_iter().take(most))];
    if left_out > 0 {
        blocks.push(format!("`index.html` has {} more.", number(left_out as u64)));
    }
    blocks
}

pub(super) fn render(overview: &Overview<'_>) -> String {
    let mut blocks = vec![format!("## foldcheck: {}", overview.headline())];
    blocks.extend(overview.warnings().iter().map(|warning| format!("> **Warning:** {warning}")));
    if !overview.runs.is_empty() {
        let totals = overview.totals();
        blocks.push(table(totals.each_ref().map(|total| total.0), [totals.map(|total| total.1)]));
    }
    blocks.extend(findings(overview));
    blocks.extend(untriaged(overview));

    let known = overview.known.iter().map(|known| {
        let title = known.title.clone().unwrap_or_else(|| known.kind.to_string());
        let target = known.target.map(|target| code(target.triple)).unwrap_or_default();
        [cell(&known.id), title_cell(&title), target, cell(&known.blame), number(known.hits)]
    });
    let header = ["Finding", "Title", "Target", "Blame", "Hits"];
    blocks.extend(section("Known findings", header, MAX_ROWS, known));

    let runs = overview.runs.iter().filter(|run| run.is_suspect()).map(|run| {
        [cell(&run.record.id), cell(&run.record.subjects.join(", ")), run.ending.to_string()]
    });
    blocks.extend(section("Runs to look at", ["Run", "Subjects", "Outcome"], MAX_ROWS, runs));

    let skips = overview.skips.iter().map(|&(reason, count)| [number(count), cell(reason)]);
    blocks.extend(section("Skipped", ["Programs", "Reason"], MAX_ROWS, skips));

    let errors = overview.errors.iter().map(|error| [code(&clip(error, MAX_ERROR_CHARACTERS))]);
    blocks.extend(section("Files that could not be read", ["Error"], MAX_ROWS, errors));
    blocks.join("\n\n") + "\n"
}

fn findings(overview: &Overview<'_>) -> Vec<String> {
    let rows = overview.findings.iter().map(|stored| {
        let finding = &stored.finding;
        [
            wording::status(finding),
            cell(&finding.id),
            title_cell(&title(finding)),
            code(finding.target.triple),
            finding.kind.to_string(),
            cell(finding.blame()),
            cell(&finding.subject),
            number(finding.hits),
            wording::qemu_briefly(finding).to_owned(),
        ]
    });
    let header =
        ["Status", "Finding", "Title", "Target", "Kind", "Blame", "Subject", "Hits", "qemu"];
    section("Findings", header, MAX_FINDINGS, rows)
}

fn untriaged(overview: &Overview<'_>) -> Vec<String> {
    let piles = overview.untriaged.iter();
    let rows = piles.map(|pile| [pile.kind.to_string(), cell(pile.subject), number(pile.hits())]);
    let mut blocks = section("Untriaged hits", ["Kind", "Subject", "Hits"], MAX_ROWS, rows);
    let mut commands = overview.reduce_commands();
    if commands.len() > MAX_ROWS {
        let left_out = commands.split_off(MAX_ROWS).len();
        commands.push(format!("# and {}", counted(left_out as u64, "more folder")));
    }
    if !commands.is_empty() {
        blocks.extend(["To finish them:".to_owned(), fenced("sh", &commands.join("\n"))]);
    }
    blocks
}
