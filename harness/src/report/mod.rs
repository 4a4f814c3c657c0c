//! Turns results into a page, a job summary and a JUnit file, and a finding into a bug report.
//!
//! Names, SPECs and compiler output are anyone's text. The HTML and the XML come from templates,
//! which escape every value; the Markdown is put together from the parts in [`markdown`].

mod align;
mod chart;
mod issue;
mod junit;
mod listing;
mod markdown;
mod marks;
mod overview;
mod page;
mod summary;
mod text;
mod wording;

use std::path::Path;

pub(crate) use self::issue::issue_text;
use self::overview::Overview;
use crate::{Error, Results, store};

/// Writes `index.html`, `summary.md` and `junit.xml` to the folder `out`, each of them whole or not
/// at all. Call [`Results::merge`] first, to have one finding for each bug.
pub fn write_report(results: &Results, out: &Path) -> Result<(), Error> {
    let overview = Overview::new(results);
    std::fs::create_dir_all(out).map_err(Error::file(out))?;
    for (name, text) in [
        ("index.html", page::render(&overview)),
        ("summary.md", Ok(summary::render(&overview))),
        ("junit.xml", junit::render(&overview)),
    ] {
        let path = out.join(name);
        let text = text.map_err(|error| Error::content(&path, error))?;
        store::replace(&path, &text::printable(&text)).map_err(Error::file(&path))?;
    }
    Ok(())
}
