//! What the emulator sees of a bug, which decides how closely the driver must look.

use foldcheck_arch::{Instruction, Target};
use foldcheck_emu::{Failure, Machine, Outcomes, Site, disassemble};
use foldcheck_toolchain::{Setup, Subject};

use crate::finding::Symptom;
use crate::oracle::{Build, Oracle, PreparedTest, Verdict, judge, read_runtime};

/// How many other seeds of junk are tried.
const OTHER_JUNK: u64 = 8;

pub(super) struct Sighting {
    pub(super) symptom: Symptom,
    /// How the run failed, if it did. The symptom may be an earlier difference.
    pub(super) failure: Option<Failure>,
    /// The instruction that it stopped at, if another processor has it.
    pub(super) undefined: Option<Instruction>,
    /// Whether the code is right with some other junk.
    pub(super) depends_on_junk: bool,
}

impl Sighting {
    /// For a test with one case, if the subject's code is wrong on it.
    pub(super) fn of(
        prepared: &PreparedTest<'_>,
        subject: &Subject,
        setup: &Setup,
    ) -> Option<Self> {
        let build = Build::new(subject, setup).ok()?;
        let verdict = Oracle::default().judge_alone(&build, &prepared.test).ok()?;
        let symptom = verdict.symptom()?.clone();
        let object = subject.build(&prepared.source.module, setup).ok()?.ok()?;
        let mut machine = Machine::new(prepared.target).ok()?;
        machine.load_with(&object, &read_runtime(setup).ok()?).ok()?;
        let mut with_junk = |change: u64| {
            let (mut inputs, mut outcomes) = (prepared.emulator_inputs(), Outcomes::default());
            inputs.iter_mut().for_each(|input| input.seed ^= change);
            machine.run(&prepared.emulation.function, &inputs, &mut outcomes).ok()?;
            Some(outcomes)
        };
        let failure = with_junk(0)?.iter().next()?.result().err().cloned();
        let undefined = match &failure {
            Some(Failure::UndefinedInstruction { pc, needs: Some(_), .. }) => {
                instruction_at(pc, &object, setup.target)
            }
            _ => None,
        };
        let depends_on_junk = (1..=OTHER_JUNK)
            .filter_map(with_junk)
            .any(|outcomes| matches!(judge(prepared, &outcomes), Verdict::Right));
        Some(Self { symptom, failure, undefined, depends_on_junk })
    }
}

fn instruction_at(site: &Site, object: &[u8], target: Target) -> Option<Instruction> {
    let lines = disassemble(object, target, &site.symbol).ok()?;
    let bytes = Vec::from_iter(lines.into_iter().flat_map(|line| line.bytes));
    Instruction::fetch(bytes.get(site.offset as usize..)?, target.instruction_set)
}
