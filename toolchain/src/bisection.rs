//! The search for the first of a compiler's passes or steps with which it is wrong.

use crate::{Error, Judgement};

/// The least count up to `most` that is wrong, given that 0 is not and `most` is.
pub(crate) fn first_wrong(
    most: usize,
    mut judge: impl FnMut(usize) -> Result<Judgement, Error>,
) -> Result<usize, Error> {
    let (mut right, mut wrong) = (0, most);
    while wrong - right > 1 {
        let middle = right.midpoint(wrong);
        match judge(middle)? {
            Judgement::Wrong => wrong = middle,
            Judgement::Right | Judgement::Unknown => right = middle,
        }
    }
    Ok(wrong)
}
