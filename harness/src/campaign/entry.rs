//! One program of a batch, and what it adds to a campaign's counts.

use std::collections::{BTreeMap, BTreeSet};

use foldcheck_arch::{Engine, Target};
use foldcheck_emu::engine_for;
use foldcheck_gen::Inputs;
use foldcheck_ir::{Block, Cfg, Op, Program, Terminator};

use super::builds::{Builds, qemu_note};
use crate::finding::{BlockCoverage, Reach, Summary};
use crate::oracle::{Judged, Test, Verdict};
use crate::workload::{Latitude, Workload};

pub(super) struct Entry {
    pub(super) position: u64,
    /// Before any flag or attribute refines it.
    pub(super) target: Target,
    pub(super) test: Test,
    /// Why right code may differ from it.
    pub(super) latitudes: Vec<Latitude>,
    /// Why no build's values can be compared. A compiler can still crash on it.
    why_incomparable: Option<String>,
    /// How many of its entry's blocks its cases execute.
    executed_blocks: usize,
}

fn why_incomparable(inputs: &Inputs) -> Option<String> {
    if inputs.cases.iter().any(|case| case.expected.is_observable()) {
        return None;
    }
    Some(match inputs.dropped.iter().max_by_key(|(_, count)| **count) {
        Some((reason, _)) if inputs.cases.is_empty() => format!("every input is dropped: {reason}"),
        _ if inputs.cases.is_empty() => {
            "every input has a kind of value that is switched off".to_owned()
        }
        _ => "it gives no defined bit and makes no call or volatile access".to_owned(),
    })
}

/// Those of its entry that can be reached. In C, the traps at undefined behaviour do not count.
fn blocks_to_cover(program: &Program) -> usize {
    let function = program.function();
    let is_trap = |&block: &Block| {
        *function.terminator(block) == Terminator::Unreachable
            && !matches!(function.ops(block).next_back(), Some((_, Op::Call { .. })))
    };
    let cfg = Cfg::new(function);
    cfg.reverse_postorder()
        .iter()
        .filter(|it| program.module.source.is_none() || !is_trap(it))
        .count()
}

fn count_inputs(counts: &mut Summary, inputs: &Inputs) {
    counts.inputs += u64::from(inputs.tried);
    let foldcheck_gen::Reach { conditions, both_ways, compares, on_boundary } = inputs.reach;
    counts.reach.absorb(Reach { conditions, both_ways, compares, on_boundary, ..Reach::default() });
    for (reason, count) in &inputs.dropped {
        *counts.dropped_inputs.entry(reason.to_string()).or_default() += u64::from(*count);
    }
}

/// Counts a program that some subject is not tested on. It fails the run if the user asked for it by
/// name, or if it `is_refused` for its target.
fn skip(
    counts: &mut Summary,
    workload: &Workload,
    position: u64,
    reason: String,
    is_refused: bool,
) {
    let origin = workload.origin(position);
    if is_refused || workload.is_selected_by_name() {
        counts
            .unmet
            .insert(format!("{} was not compared: {reason}", origin.to_string().escape_debug()));
    }
    counts.skip(origin, reason);
}

impl Entry {
    /// Makes the program and its inputs, or counts why it cannot.
    pub(super) fn new(
        position: u64,
        builds: &Builds,
        workload: &Workload,
        counts: &mut Summary,
    ) -> Option<Self> {
        counts.attempted += 1;
        let target = builds.target(workload.file_target(position));
        let target =
            target.map_err(|reason| skip(counts, workload, position, reason, true)).ok()?;
        let made = workload.make(position, builds.takers(target));
        let (program, inputs) =
            made.map_err(|reason| skip(counts, workload, position, reason, false)).ok()?;
        counts.instructions += program.module.instruction_count() as u64;
        count_inputs(counts, &inputs);

        let is_of_ir = workload.is_of_files() && program.module.source.is_none();
        let removed = program.removed().into_iter().filter(|_| is_of_ir);
        for name in removed.map(|removed| &removed.name).collect::<BTreeSet<_>>() {
            *counts.removed.entry(name.clone()).or_default() += 1;
        }
        let latitudes = workload.latitudes(position, &program);
        if workload.is_of_files() && program.function().attributes.get("optnone").is_some() {
            counts
                .notes
                .insert("some functions are `optnone`, so they test no optimization".to_owned());
        }
        if workload.is_of_files()
            && inputs.cases.iter().any(|it| !it.expected.reference_values.is_empty())
        {
            counts.notes.insert(
                "the values of some ARM intrinsics or inline assembly come from a reference build, in which each stands alone".to_owned(),
            );
        }
        let why_incomparable = why_incomparable(&inputs);
        Some(Self {
            position,
            target,
            test: Test { program, cases: inputs.cases, file: workload.file(position) },
            latitudes,
            why_incomparable,
            executed_blocks: inputs.entered.len(),
        })
    }

    /// Whether some input of it gives something to compare.
    pub(super) fn is_comparable(&self) -> bool {
        self.why_incomparable.is_none()
    }

    /// Counts it, given each build's verdict.
    pub(super) fn count(
        &self,
        judged: &BTreeMap<usize, &Judged>,
        builds: &Builds,
        workload: &Workload,
        counts: &mut Summary,
    ) {
        let cases = self.test.cases.len() as u64;
        for judged in judged.values().filter(|it| it.verdict.has_run()) {
            counts.executions += cases;
            counts.spared_executions += if judged.was_spared { cases } else { 0 };
        }
        let (mut was_compared, mut is_refused, mut skipped) = (false, false, None);
        for pair in builds.pairs(self.target) {
            let (build, verdict) = (&builds.all[pair.subject], &judged[&pair.subject].verdict);
            let is_compared = self.is_comparable() && verdict.has_run();
            was_compared |= is_compared;
            *counts.programs_by_subject.entry(build.given_spec()).or_default() +=
                u64::from(is_compared);
            if matches!(verdict, Verdict::Unrunnable(_)) {
                *counts.unrunnable_by_subject.entry(build.given_spec()).or_default() += 1;
            }
            let own = workload.is_of_files().then(|| build.target_for(&self.test.program.module));
            if matches!(own, Some(Ok(target)) if engine_for(target) == Ok(Engine::Qemu)) {
                counts.notes.insert(qemu_note());
            }
            let own = own.map(|own| own.map(Target::processor));
            if let Some(Ok(cpu)) =
                own.as_ref().filter(|own| own.as_ref() != Ok(&build.setup.target.processor()))
            {
                counts.notes.insert(format!(
                    "some functions are tested for {cpu}, as their attributes say"
                ));
            }
            is_refused |= matches!(own, Some(Err(_)));
            let reason = match verdict {
                Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => Some(reason),
                Verdict::Right => self.why_incomparable.as_ref(),
                Verdict::Wrong(..) => None,
            };
            skipped = skipped.or(reason);
        }
        counts.programs += u64::from(was_compared);
        if was_compared && workload.is_of_files() {
            let blocks = blocks_to_cover(&self.test.program);
            counts.coverage.push(BlockCoverage::new(
                workload.origin(self.position),
                self.executed_blocks,
                blocks,
            ));
        }
        if let Some(reason) = skipped {
            skip(counts, workload, self.position, reason.clone(), is_refused);
        } else if let Some(reason) = judged.values().find_map(|it| it.verdict.skip_reason()) {
            counts.skip(workload.origin(self.position), format!("the baseline alone: {reason}"));
        }
    }
}
