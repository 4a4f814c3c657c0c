//! Pairs the items of two sequences in order, so that the most alike stand side by side.
//!
//! The best pairing takes quadratic time, so it is found for a window at a time, and for only so
//! many windows. Stretches that are equal cost nothing.

const WINDOW: usize = 512;
const MAX_WINDOWS: usize = 16;

/// How alike two items are; the value is what pairing them is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Unlike = 1,
    Similar = 4,
    Equal = 10,
}

/// An index into each sequence, or into only one.
pub(super) type Pair = [Option<usize>; 2];

/// Pairs from the start. If the sequences are long and very different, their ends are left out.
pub(super) fn align<T>(
    left: &[T],
    right: &[T],
    likeness: impl Fn(&T, &T) -> Likeness,
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let (mut at_left, mut at_right) = (0, 0);
    for _ in 0..MAX_WINDOWS {
        while let (Some(a), Some(b)) = (left.get(at_left), right.get(at_right))
            && likeness(a, b) == Likeness::Equal
        {
            pairs.push([Some(at_left), Some(at_right)]);
            (at_left, at_right) = (at_left + 1, at_right + 1);
        }
        let (rows, columns) = (left.len() - at_left, right.len() - at_right);
        let steps = best_steps(rows.min(WINDOW), columns.min(WINDOW), |row, column| {
            likeness(&left[at_left + row], &right[at_right + column]) as u16
        });
        // The end of a window is paired blindly, so the next one does that part again.
        let kept = if rows.max(columns) <= WINDOW { steps.len() } else { WINDOW / 2 };
        for [takes_left, takes_right] in steps.into_iter().take(kept) {
            pairs.push([takes_left.then_some(at_left), takes_right.then_some(at_right)]);
            at_left += usize::from(takes_left);
            at_right += usize::from(takes_right);
        }
    }
    pairs
}

/// Needleman-Wunsch with free gaps. Each step says which sides it takes an item from.
fn best_steps(rows: usize, columns: usize, worth: impl Fn(usize, usize) -> u16) -> Vec<[bool; 2]> {
    let mut best = vec![vec![0_u16; columns + 1]; rows + 1];
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            let paired = best[row + 1][column + 1] + worth(row, column);
            best[row][column] = paired.max(best[row + 1][column]).max(best[row][column + 1]);
        }
    }
    let (mut steps, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows || column < columns {
        let here = best[row][column];
        let is_paired = row < rows
            && column < columns
            && here == best[row + 1][column + 1] + worth(row, column);
        let is_left = row < rows && here == best[row + 1][column];
        let step = if is_paired { [true, true] } else { [is_left, !is_left] };
        (row, column) = (row + usize::from(step[0]), column + usize::from(step[1]));
        steps.push(step);
    }
    steps
}
