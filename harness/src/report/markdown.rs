//! Puts any text into GitHub's Markdown so that it stays text.

use super::text::{printable, quotations};

fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// More backticks than `text` has in a row, so that it cannot close them.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A code span, in which nothing becomes a tag, a link or a mention.
pub(super) fn code(text: &str) -> String {
    let text = one_line(text);
    let ticks = backticks(&text, 1);
    let padding = if text.is_empty() || ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// A sentence that does not start its line. What it has in backticks becomes code.
pub(super) fn prose(sentence: &str) -> String {
    let mut text = String::new();
    for piece in quotations(&one_line(sentence)) {
        if piece.is_marked {
            text += &code(&piece.text);
            continue;
        }
        for character in piece.text.chars() {
            if "\\`*_[]<>&~$|".contains(character) {
                text.push('\\');
            }
            text.push(character);
        }
    }
    text
}

/// The same for a [`table`], which escapes pipes itself.
pub(super) fn prose_cell(sentence: &str) -> String {
    prose(sentence).replace("\\|", "|")
}

pub(super) fn fenced(language: &str, text: &str) -> String {
    let text = printable(text);
    let fence = backticks(&text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
}

/// Each cell is our own words or [`code`], where a pipe would still end it.
pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let mut lines = vec![line(header.map(str::to_owned)), format!("|{}", "---|".repeat(N))];
    lines.extend(rows.into_iter().map(line));
    lines.join("\n")
}
