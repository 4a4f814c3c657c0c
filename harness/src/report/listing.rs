//! Two disassemblies side by side, with their differences marked.
//!
//! One more instruction moves every later address, so lines are paired without them. A branch then
//! differs only if it leads to another row than the one beside it does.

use std::collections::HashMap;

use super::align::{Likeness, Pair, align};
use super::text::{Piece, append, clip};

const MAX_ROWS: usize = 600;
const MAX_LINE_CHARACTERS: usize = 200;
/// In a listing that is too long, how many equal rows stay on each side of a difference.
const CONTEXT: usize = 5;

/// One side of a row.
pub(super) struct Cell {
    pub(super) address: String,
    pub(super) pieces: Vec<Piece>,
}

pub(super) enum Row {
    Code {
        cells: [Option<Cell>; 2],
        differs: bool,
    },
    /// So many equal rows are left out.
    Equal(usize),
    /// All the rest is left out.
    Cut,
}

struct Line<'a> {
    function: &'a str,
    /// Empty for a function's name.
    address: &'a str,
    text: &'a str,
    /// The text without addresses.
    key: String,
    mnemonic: &'a str,
    /// The address in its own function that it branches to.
    target: Option<&'a str>,
}

fn parse(assembly: &str) -> Vec<Line<'_>> {
    let is_hex = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (mut lines, mut function) = (Vec::new(), "");
    for line in assembly.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let numbered = line.split_once(":  ").filter(|(address, _)| is_hex(address));
        let (address, text) = numbered.unwrap_or(("", line));
        if numbered.is_none() {
            function = line.strip_suffix(':').unwrap_or(function);
        }
        let branch = text.rsplit_once("+0x").filter(|(before, offset)| {
            is_hex(offset) && before.strip_suffix(function).is_some_and(|rest| rest.ends_with(' '))
        });
        let key = match (branch, text.split_once("[pc, #")) {
            (Some((before, _)), _) => format!("{before}+"),
            (_, Some((before, after))) => {
                format!("{before}[pc]{}", after.split_once(']').map_or(after, |(_, rest)| rest))
            }
            _ => text.to_owned(),
        };
        let mnemonic = text.split([' ', '\t']).next().unwrap_or(text);
        let target = branch.map(|(_, offset)| offset);
        lines.push(Line { function, address, text, key, mnemonic, target });
    }
    lines
}

fn likeness(left: &Line<'_>, right: &Line<'_>) -> Likeness {
    if left.key == right.key {
        Likeness::Equal
    } else if left.mnemonic == right.mnemonic {
        Likeness::Similar
    } else {
        Likeness::Unlike
    }
}

/// Whether each row's two sides differ.
fn differences(sides: &[Vec<Line<'_>>; 2], pairs: &[Pair]) -> Vec<bool> {
    let rows = [0, 1].map(|side| {
        let lines = pairs.iter().enumerate().filter_map(|(row, pair)| {
            let line = &sides[side][pair[side]?];
            Some(((line.function, line.address), row))
        });
        lines.collect::<HashMap<_, _>>()
    });
    let meaning = |pair: &Pair, side: usize| {
        let line = &sides[side][pair[side]?];
        Some((&line.key, line.target.and_then(|target| rows[side].get(&(line.function, target)))))
    };
    pairs.iter().map(|pair| meaning(pair, 0) != meaning(pair, 1)).collect()
}

/// Words, and the single characters between them.
fn tokens(text: &str) -> Vec<&str> {
    let is_separator = |character| " \t,[]{}".contains(character);
    (text.split_inclusive(is_separator))
        .flat_map(|part| <[_; 2]>::from(part.split_at(part.trim_end_matches(is_separator).len())))
        .collect()
}

/// Marks the words that differ, if there is the same operation beside it.
fn cell(line: &Line<'_>, counterpart: Option<&Line<'_>>) -> Cell {
    let text = clip(line.text, MAX_LINE_CHARACTERS);
    let other = counterpart.map(|other| clip(other.text, MAX_LINE_CHARACTERS)).unwrap_or_default();
    let (ours, theirs) = (tokens(&text), tokens(&other));
    let is_comparable = counterpart
        .is_some_and(|other| other.mnemonic == line.mnemonic || ours.get(1..) == theirs.get(1..));
    let mut pieces = Vec::new();
    for (index, token) in ours.iter().enumerate() {
        append(&mut pieces, token, is_comparable && theirs.get(index) != Some(token));
    }
    Cell { address: line.address.to_owned(), pieces }
}

pub(super) fn side_by_side(left: &str, right: &str) -> Vec<Row> {
    let sides = [parse(left), parse(right)];
    let pairs = align(&sides[0], &sides[1], likeness);
    let differences = differences(&sides, &pairs);
    let mut is_cut = pairs.iter().flatten().flatten().count() < sides[0].len() + sides[1].len();
    let mut rows = Vec::new();
    for (index, (pair, &differs)) in pairs.iter().zip(&differences).enumerate() {
        let near = index.saturating_sub(CONTEXT)..pairs.len().min(index + CONTEXT + 1);
        if pairs.len() > MAX_ROWS && !differences[near].contains(&true) {
            match rows.last_mut() {
                Some(Row::Equal(count)) => *count += 1,
                _ => rows.push(Row::Equal(1)),
            }
        } else if rows.len() >= MAX_ROWS {
            is_cut = true;
            break;
        } else {
            let line = |side: usize| pair[side].map(|index| &sides[side][index]);
            let cells =
                [0, 1].map(|side| Some(cell(line(side)?, line(1 - side).filter(|_| differs))));
            rows.push(Row::Code { cells, differs });
        }
    }
    rows.extend(is_cut.then_some(Row::Cut));
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing<T: AsRef<str>>(instructions: impl IntoIterator<Item = T>) -> String {
        let line = |(index, text): (usize, T)| format!("{:4x}:  {}\n", 4 * index, text.as_ref());
        "f:\n".to_owned() + &instructions.into_iter().enumerate().map(line).collect::<String>()
    }

    /// The rows that differ or are left out.
    fn changes(left: &str, right: &str) -> Vec<String> {
        let piece = |Piece { text, is_marked }| if is_marked { format!("*{text}*") } else { text };
        let show = |cell: Option<Cell>| -> String {
            cell.into_iter().flat_map(|cell| cell.pieces).map(piece).collect()
        };
        let describe = |row| match row {
            Row::Code { cells, differs } => differs.then(|| cells.map(show).join(" | ")),
            Row::Equal(count) => Some(format!("{count} equal")),
            Row::Cut => Some("cut".to_owned()),
        };
        side_by_side(left, right).into_iter().filter_map(describe).collect()
    }

    #[test]
    fn moved_addresses_are_no_difference() {
        let left = listing(["ldr r1, [pc, #8]", "beq f+0xc", "add r0, r0, r1", "bx lr"]);
        let right = listing(["ldr r1, [pc, #0xc]", "beq f+0x10", "nop", "add r0, r0, r2", "bx lr"]);
        assert_eq!(changes(&left, &right), [" | nop", "add r0, r0, *r1* | add r0, r0, *r2*"]);
    }

    #[test]
    fn a_branch_to_another_instruction_is_one() {
        let [left, right] =
            ["beq f+0x4", "beq f+0x8"].map(|first| listing([first, "nop", "bx lr"]));
        assert_eq!(changes(&left, &right), ["beq *f+0x4* | beq *f+0x8*"]);
    }

    #[test]
    fn one_change_is_found_deep_in_a_huge_listing() {
        let moves = || (0..50_000).map(|index| format!("mov r0, #{index}"));
        let right = listing(moves().filter(|line| line != "mov r0, #30000"));
        let expected = ["29996 equal", "mov r0, #30000 | ", "19994 equal"];
        assert_eq!(changes(&listing(moves()), &right), expected);
    }

    #[test]
    fn huge_listings_with_nothing_in_common_are_cut() {
        let rows = changes(&listing(vec!["nop"; 50_000]), &listing(vec!["bx lr"; 40_000]));
        assert_eq!((rows.len(), rows[0].as_str()), (MAX_ROWS, "nop | bx lr"));
        assert_eq!(rows[MAX_ROWS - 1], "cut");
    }
}
