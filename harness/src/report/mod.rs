//! Turns results into a page, a job summary and a JUnit file, and a finding into a bug report.
//!
//! Names, SPECs and compiler output are anyone's text. The HTML and the XML come from templates,
//! which escape every value; the Markdown is put together from the parts in [`markdown`].

mod align;
mod bugzilla;
mod chart;
mod issue;
mod junit;
mod known;
mod listing;
mod markdown;
mod marks;
mod overview;
mod page;
mod summary;
mod terminal;
mod text;
mod title;
mod wording;

pub(crate) use self::issue::issue_text;
pub use self::known::known_table;
use self::overview::Overview;
pub use self::terminal::describe;
pub use self::title::title;
use crate::finding::Results;

/// The name and the text of `index.html`, `summary.md` and `junit.xml`.
pub(crate) fn render(results: &Results) -> [(&'static str, askama::Result<String>); 3] {
    let overview = Overview::new(results);
    let files = [
        ("index.html", page::render(&overview)),
        ("summary.md", Ok(summary::render(&overview))),
        ("junit.xml", junit::render(&overview)),
    ];
    files.map(|(name, text)| (name, text.map(|text| text::printable(&text))))
}
