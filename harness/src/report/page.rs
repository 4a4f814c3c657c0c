//! `index.html`: gathers what its templates show.

use askama::Template;

use super::chart::Chart;
use super::listing::{Row, side_by_side};
use super::marks::Marked;
use super::overview::{Overview, is_fixed};
use super::{text, title, wording};
use crate::finding::{Example, Finding, Listing, Stored};

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    overview: &'a Overview<'a>,
    chart: Option<Chart>,
    cards: Vec<Card<'a>>,
}

/// One finding in full.
struct Card<'a> {
    stored: &'a Stored,
    finding: &'a Finding,
    example: &'a Example,
    values: Marked,
    /// The wrong build and the reference, as far as there are any.
    builds: Vec<&'a Listing>,
    /// Their code, if there are both.
    rows: Vec<Row>,
}

impl<'a> Card<'a> {
    fn new(stored: &'a Stored) -> Self {
        let (finding, example) = (&stored.finding, stored.finding.reproducer());
        let builds = finding.evidence.listings();
        let rows = match builds[..] {
            [wrong, reference] => side_by_side(&wrong.assembly, &reference.assembly),
            _ => Vec::new(),
        };
        let values = Marked::new(&example.symptom.expected, &example.symptom.actual);
        Self { stored, finding, example, values, builds, rows }
    }

    fn title(&self) -> String {
        title(self.finding)
    }

    /// The class of its status.
    fn tone(&self) -> &'static str {
        match self.finding.status() {
            None => "unknown",
            Some(_) if is_fixed(self.stored) => "right",
            Some(_) => "wrong",
        }
    }
}

/// A program or a lone listing, within what a browser shows quickly.
fn excerpt(code: &str) -> String {
    text::clip(code.trim_matches('\n'), 50_000)
}

pub(super) fn render(overview: &Overview<'_>) -> askama::Result<String> {
    let cards = overview.findings.iter().copied().map(Card::new).collect();
    Page { overview, chart: Chart::new(overview), cards }.render()
}
