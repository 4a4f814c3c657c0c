//! What the machine code of a program has executed, and who learns from that.

use foldcheck_emu::Profile;

use super::entry::Entry;
use crate::error::Error;
use crate::finding::Summary;
use crate::oracle::{Judged, Verdict};
use crate::workload::{Growth, opcodes};

/// Counts what the subjects' code for a program has executed, and offers the program to `growth`.
pub(super) fn learn(
    entry: &Entry,
    judged: &[&Judged],
    growth: Option<&Growth>,
    counts: &mut Summary,
) -> Result<(), Error> {
    let profiles: Vec<&Profile> = judged.iter().filter_map(|it| it.profile.as_ref()).collect();
    profiles.iter().for_each(|profile| counts.reach.count(profile));
    let Some(growth) = growth else { return Ok(()) };
    for aimed in &growth.aim {
        let is_hit = profiles.iter().any(|profile| opcodes(profile).any(|it| it == aimed));
        *counts.aimed.entry(aimed.clone()).or_default() += u64::from(is_hit);
    }
    // The mutants of a program that shows a bug would show it again and again.
    let is_sound =
        entry.is_comparable() && judged.iter().all(|it| matches!(it.verdict, Verdict::Right));
    let is_kept = is_sound && growth.offer(&entry.test.program, &profiles)?;
    if growth.is_kept() {
        *counts.grown.get_or_insert(0) += u64::from(is_kept);
    }
    Ok(())
}

/// Why a campaign has not tested what it was aimed at, if it has not.
pub(super) fn missed_aim(summary: &Summary) -> Option<String> {
    let names = Vec::from_iter(summary.aimed.keys().map(|it| format!("`{}`", it.escape_debug())));
    (!names.is_empty() && summary.aimed.values().all(|&programs| programs == 0)).then(|| {
        format!(
            "no program executed {}; --aim takes opcodes as --reach lists them",
            names.join(" or ")
        )
    })
}
