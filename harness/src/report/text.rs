//! Text and numbers as people read them, in any format.

/// A stretch of text that may be set off from its neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) is_marked: bool,
}

/// Adds text to the last piece if it is marked alike.
pub(super) fn append(pieces: &mut Vec<Piece>, text: &str, is_marked: bool) {
    match pieces.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.is_marked == is_marked => last.text.push_str(text),
        _ => pieces.push(Piece { text: text.to_owned(), is_marked }),
    }
}

/// A sentence, with what it has in backticks marked.
pub(super) fn quotations(sentence: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if sentence.matches('`').count().is_multiple_of(2) {
        for (index, part) in sentence.split('`').enumerate() {
            append(&mut pieces, part, index % 2 == 1);
        }
    } else {
        append(&mut pieces, sentence, false);
    }
    pieces
}

/// Replaces what XML forbids even as an entity, what a terminal obeys, and what reorders text.
pub(super) fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => character,
        // Unicode has a picture for each of these.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => character,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// At most `most` characters, and a sign if there were more.
pub(super) fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A sum that no damaged count can overflow.
pub(super) fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

/// With commas between the thousands.
pub(super) fn number(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// In its two largest units.
pub(super) fn duration(seconds: f64) -> String {
    let both = |large: u64, large_unit, small: u64, small_unit| match small {
        0 => format!("{large} {large_unit}"),
        _ => format!("{large} {large_unit} {small} {small_unit}"),
    };
    match seconds.round() as u64 {
        ..10 => format!("{} s", (seconds.max(0.0) * 100.0).round() / 100.0),
        whole @ 10..60 => format!("{whole} s"),
        whole @ 60..3600 => both(whole / 60, "min", whole % 60, "s"),
        whole => both(whole / 3600, "h", whole / 60 % 60, "min"),
    }
}
