//! An instruction without its registers' numbers and its immediates: `add r, r, r, lsl #`.

use super::{Condition, Instruction};

impl Instruction {
    /// Its name with its data type, such as `vadd.i16`, if it has one.
    pub(crate) fn typed_name(&self) -> Option<String> {
        let (_, ty) = self.text.split(' ').next()?.split_once('.')?;
        (!matches!(ty, "w" | "n") && self.name != "inst").then(|| format!("{}.{ty}", self.name))
    }

    pub(crate) fn is_branch(&self) -> bool {
        self.destination.is_some()
            || matches!(&*self.name, "bx" | "blx" | "tbb" | "tbh")
            || self.text.ends_with("pc}")
            || self.text.split(' ').nth(1) == Some("pc,")
    }

    pub(crate) fn form(&self) -> String {
        let (mnemonic, operands) = self.text.split_once(' ').unwrap_or((&self.text, ""));
        let (stem, suffix) = mnemonic.split_at(mnemonic.find('.').unwrap_or(mnemonic.len()));
        let stem = match self.condition {
            Condition::Al => stem,
            condition => stem.strip_suffix(&condition.to_string()).unwrap_or(stem),
        };
        let mut form = format!("{stem}{suffix} ");
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "#.+-_".contains(letter);
        for piece in operands.split_inclusive(|letter| !is_in_word(letter)) {
            let word = piece.trim_end_matches(|letter| !is_in_word(letter));
            form.extend([class(word), &piece[word.len()..]]);
        }
        // Of a long list, only its kind matters.
        for (three, two) in
            [("{r, r, ", "{r, "), ("{s, s, ", "{s, "), ("{d, d, d, d, ", "{d, d, d, ")]
        {
            while form.contains(three) {
                form = form.replace(three, two);
            }
        }
        form.trim_end().to_owned()
    }
}

fn class(word: &str) -> &str {
    match word.trim_start_matches('-').as_bytes() {
        [b'#' | b'0'..=b'9', ..] => "#",
        b"sb" | b"sl" | b"fp" | b"ip" | b"lr" => "r",
        [b'r' | b's' | b'd' | b'q', b'0'..=b'9', ..] => word.trim_end_matches(char::is_numeric),
        _ => word,
    }
}
