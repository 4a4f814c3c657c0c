//! Marks the digits, lanes or bytes in which an actual value differs from the expected one.
//!
//! It reads the text of a [`Symptom`](crate::Symptom), and pads it so that one value can stand
//! above the other.

use super::text::{Piece, append};

#[derive(Default)]
pub(super) struct Marked {
    pub(super) expected: Vec<Piece>,
    pub(super) actual: Vec<Piece>,
}

impl Marked {
    pub(super) fn new(expected: &str, actual: &str) -> Self {
        // A `?` may be partly specified, so it is at fault if nothing else is.
        let mut attempts = [false, true]
            .into_iter()
            .filter_map(|suspects_unknown| Self::of_numbers(expected, actual, suspects_unknown));
        let found = attempts.find(|marked| marked.actual.iter().any(|piece| piece.is_marked));
        found.unwrap_or_else(|| {
            let mut whole = Self::default();
            append(&mut whole.expected, expected, false);
            append(&mut whole.actual, actual, true);
            whole
        })
    }

    fn push(&mut self, expected: &str, actual: &str, differs: bool) {
        append(&mut self.expected, expected, differs);
        append(&mut self.actual, actual, differs);
    }

    fn of_numbers(expected: &str, actual: &str, suspects_unknown: bool) -> Option<Self> {
        let ([open, separator, close], expected) = items(expected);
        let (_, actual) = items(actual);
        if expected.len() != actual.len() {
            return None;
        }
        let mut marked = Self::default();
        for (index, (expected, actual)) in expected.into_iter().zip(actual).enumerate() {
            let before = if index == 0 { open } else { separator };
            marked.push(before, before, false);
            marked.push_item(expected, actual, suspects_unknown)?;
        }
        marked.push(close, close, false);
        Some(marked)
    }

    fn push_item(&mut self, expected: &str, actual: &str, suspects_unknown: bool) -> Option<()> {
        let (prefix, is) = digits(actual)?;
        if let "poison" | "a NaN" = expected {
            let width = expected.len().max(actual.len());
            let differs = expected != "poison" && !is_nan(is);
            self.push(&format!("{expected:>width$}"), &format!("{actual:>width$}"), differs);
            return Some(());
        }
        let (_, should) = digits(expected)?;
        self.push(prefix, prefix, false);
        let width = should.len().max(is.len());
        for (should, is) in
            format!("{should:0>width$}").chars().zip(format!("{is:0>width$}").chars())
        {
            let differs = if should == '?' { suspects_unknown } else { should != is };
            self.push(&should.to_string(), &is.to_string(), differs);
        }
        Some(())
    }
}

/// The lanes of a vector or a row of bytes, and what stands before, between and after them.
fn items(value: &str) -> ([&'static str; 3], Vec<&str>) {
    match value.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        Some(lanes) => (["<", ", ", ">"], lanes.split(", ").collect()),
        None if value.split(' ').all(|byte| byte.len() == 2) => {
            (["", " ", ""], value.split(' ').collect())
        }
        None => ([""; 3], vec![value]),
    }
}

/// The prefix and digits of a number of at most 128 bits.
fn digits(number: &str) -> Option<(&str, &str)> {
    let (prefix, digits) = number.strip_prefix("0x").map_or(("", number), |rest| ("0x", rest));
    let is_digit = |digit: char| digit.is_ascii_hexdigit() || digit == '?';
    ((1..=32).contains(&digits.len()) && digits.chars().all(is_digit)).then_some((prefix, digits))
}

fn is_nan(digits: &str) -> bool {
    u64::from_str_radix(digits, 16).is_ok_and(|bits| match u32::try_from(bits) {
        Ok(narrow) => f32::from_bits(narrow).is_nan(),
        Err(_) => f64::from_bits(bits).is_nan(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_marked() {
        let show = |pieces: Vec<Piece>| -> String {
            let bracket =
                |Piece { text, is_marked }| if is_marked { format!("[{text}]") } else { text };
            pieces.into_iter().map(bracket).collect()
        };
        for [expected, actual, above, below] in [
            ["0x1234", "0x1f34", "0x1[2]34", "0x1[f]34"],
            ["0x1", "0xff01", "0x[00]01", "0x[ff]01"],
            ["0x?1", "0x72", "0x?[1]", "0x7[2]"],
            ["0x1?", "0x12", "0x1[?]", "0x1[2]"],
            ["00 ?? 1f", "00 aa 2f", "00 ?? [1]f", "00 aa [2]f"],
            ["<poison, 0x1>", "<0x5, 0x0>", "<poison, 0x[1]>", "<   0x5, 0x[0]>"],
            [
                "<a NaN, a NaN>",
                "<0x7fc00000, 0x0>",
                "<     a NaN, [a NaN]>",
                "<0x7fc00000, [  0x0]>",
            ],
            ["a return", "a fault at é", "a return", "[a fault at é]"],
            ["<0x1>", "<0x1, 0x2>", "<0x1>", "[<0x1, 0x2>]"],
        ] {
            let marked = Marked::new(expected, actual);
            assert_eq!([show(marked.expected), show(marked.actual)], [above, below]);
        }
    }
}
