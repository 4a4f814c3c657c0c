//! `junit.xml`, for the test view of a CI system.

use askama::Template;

use super::overview::{Ending, Overview, Run};
use super::text::{counted, total};
use super::{issue_text, title, wording};
use crate::finding::Stored;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Element {
    Failure,
    Error,
    Skipped,
}

struct Problem {
    element: Element,
    message: String,
    details: String,
}

struct Case {
    class: &'static str,
    name: String,
    seconds: f64,
    problem: Option<Problem>,
}

impl Case {
    fn passing(class: &'static str, name: String) -> Self {
        Self { class, name, seconds: 0.0, problem: None }
    }

    fn with(self, element: Element, message: String, details: String) -> Self {
        Self { problem: Some(Problem { element, message, details }), ..self }
    }
}

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite {
    cases: Vec<Case>,
}

impl Suite {
    fn count(&self, element: Element) -> usize {
        let problems = self.cases.iter().filter_map(|case| case.problem.as_ref());
        problems.filter(|problem| problem.element == element).count()
    }
}

pub(super) fn render(overview: &Overview<'_>) -> askama::Result<String> {
    let mut cases: Vec<Case> = overview.findings.iter().copied().map(finding).collect();
    if !overview.untriaged.is_empty() || overview.unstored_hits() > 0 {
        cases.push(Case::passing("findings", "untriaged hits".to_owned()).with(
            Element::Failure,
            counted(total([overview.untriaged_hits(), overview.unstored_hits()]), "untriaged hit"),
            overview.reduce_commands().join("\n"),
        ));
    }
    cases.extend(overview.known.iter().map(|known| {
        let case = Case::passing("known", format!("{} {} {}", known.id, known.kind, known.blame));
        let message = format!("known; {}", counted(known.hits, "hit"));
        case.with(Element::Skipped, message, known.dir.display().to_string())
    }));
    cases.extend(overview.runs.iter().filter_map(run));
    // Results that are missing must not look like a pass.
    if overview.is_empty() || !overview.errors.is_empty() || overview.lacks_expected_shards {
        cases.push(Case::passing("results", "reading the results".to_owned()).with(
            Element::Error,
            overview.warnings().join(" "),
            overview.errors.join("\n"),
        ));
    }
    Suite { cases }.render()
}

fn finding(Stored { finding, .. }: &Stored) -> Case {
    let name = format!("{} {} {}", finding.id, finding.kind, finding.blame());
    let message = format!("{}: {}: {}", wording::status(finding), finding.subject, title(finding));
    Case::passing("findings", name).with(Element::Failure, message, issue_text(finding))
}

/// A run that had hits has no case: its findings stand for it.
fn run(run: &Run<'_>) -> Option<Case> {
    let (record, summary) = (run.record, &run.record.summary);
    let name = format!("{} for {}, run {}", record.subjects.join(", "), record.target, record.id);
    let case = Case { seconds: summary.seconds.max(0.0), ..Case::passing("runs", name) };
    let element = match run.ending {
        Ending::Hits => return None,
        Ending::Clean => return Some(case),
        Ending::ComparedNothing | Ending::ComparedTooLittle => Element::Error,
        Ending::Unfinished => Element::Skipped,
    };
    let skips = summary.skip_reasons.iter();
    let skips = skips.map(|(reason, count)| format!("skipped {count}: {reason}\n"));
    let details = record.shortfall().map(|why| why + "\n").into_iter().chain(skips).collect();
    Some(case.with(element, format!("the run {}", run.ending), details))
}
