//! A finding's standalone driver: a script that shows the bug with only LLVM's tools and qemu-arm.
//!
//! A compiler engineer can run it without foldcheck, and foldcheck runs it so that a bug in its
//! emulator is not blamed on a compiler. The driver is assembly, so no compiler under test builds
//! it, and it shares no code with the emulator's linker, checks or runtime helpers.

mod blind_spot;
mod driver;
mod layout;
mod processor;
mod script;
mod scrutiny;
mod sighting;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use foldcheck_toolchain::process::{self, Ending};
use foldcheck_toolchain::{Setup, Subject};

pub(crate) use self::script::compile_command;
use self::scrutiny::Scrutiny;
use self::sighting::Sighting;
use super::{Emit, REPRO, TextFile, compile};
use crate::error::Error;
use crate::finding::Confirmation;
use crate::oracle::PreparedTest;
use crate::workload::Source;

pub(crate) const SCRIPT: &str = "run.sh";
const CHECKS: &str = concat!(
    include_str!("asm/macros.s"),
    include_str!("asm/routines.s"),
    include_str!("asm/report.s"),
    include_str!("asm/access.s"),
    include_str!("asm/decode.s"),
    include_str!("asm/watch.s")
);
const RUNTIME: &str = concat!(
    include_str!("asm/integer.s"),
    include_str!("asm/float.s"),
    include_str!("asm/exact.s"),
    include_str!("asm/string.s"),
    include_str!("asm/thread.s"),
    include_str!("asm/switch.s")
);

/// What assembling, linking and running may take, beside the compiler's own limit.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The files to put beside the reproducer, for a test that is prepared alone with one case.
///
/// This compiles and emulates the test, to learn how closely the driver must look, and whether it
/// may still miss the bug.
pub(crate) fn files(
    prepared: &PreparedTest<'_>,
    subject: &Subject,
    setup: &Setup,
) -> Vec<TextFile> {
    let inputs = prepared.emulator_inputs();
    let Some(input) = inputs.first() else { return Vec::new() };
    let sighting = Sighting::of(prepared, subject, setup);
    let scrutiny = Scrutiny::new(input, sighting.as_ref(), setup.target);
    let blind_spot = sighting.and_then(|sighting| blind_spot::find(&sighting, setup.target));
    let script =
        script::text(subject, setup, &prepared.source.module, scrutiny.processor, blind_spot);
    let driver =
        driver::source(prepared, &prepared.test.cases[0], input, setup.target, scrutiny.watch);
    vec![
        (SCRIPT, script),
        ("driver.s", driver),
        ("checks.s", CHECKS.to_owned()),
        ("runtime.s", RUNTIME.to_owned()),
        ("link.ld", layout::script(&prepared.emulation.function.globals)),
    ]
}

/// Runs the script in a folder that holds [`files`] and the reproducer, and leaves nothing there.
pub(crate) fn confirm(
    folder: &Path,
    subject: &Subject,
    setup: &Setup,
) -> Result<Confirmation, Error> {
    let (status, output) = match run(folder, subject, setup) {
        Err(error @ Error::Subject { .. }) => {
            return Ok(Confirmation::Unavailable(error.to_string()));
        }
        other => other?,
    };
    // The shell can end with 1 for reasons of its own, so the last line must agree.
    let last_line = output.lines().last().unwrap_or_default();
    Ok(match (status, last_line) {
        (Some(1), script::WRONG) => Confirmation::Confirmed,
        (Some(0), script::RIGHT) => Confirmation::NotConfirmed,
        (None, _) => Confirmation::Unavailable("run.sh did not finish".to_owned()),
        _ => {
            let reason = last_line.trim_start_matches("cannot tell: ");
            Confirmation::Unavailable(match output.lines().next() {
                Some(cause) if cause != last_line => format!("{reason}: {cause}"),
                _ => reason.to_owned(),
            })
        }
    })
}

/// The script's exit status, if it ended by itself, and what it printed.
fn run(folder: &Path, subject: &Subject, setup: &Setup) -> Result<(Option<i32>, String), Error> {
    let script = std::path::absolute(folder).map_err(Error::file(folder))?.join(SCRIPT);
    // The script's own folder goes in here, so that it is removed even if the script is killed.
    let scratch = process::scratch_folder()?;
    // The running program may be any user of this library, so it cannot stand in for `foldcheck`.
    let mut object = String::new();
    if subject.is_in_process() {
        let source = Source::read(&folder.join(REPRO))?;
        let path = scratch.path().join("repro.o");
        std::fs::write(&path, compile(&source, subject, setup, false, Emit::Obj)?)
            .map_err(Error::file(&path))?;
        object = path.display().to_string();
    }
    let command = [
        "env".to_owned(),
        format!("TMPDIR={}", scratch.path().display()),
        format!("REPRO_OBJECT={object}"),
        "REPRO_RUNTIME=".to_owned(),
        "sh".to_owned(),
        script.display().to_string(),
    ];
    let finished = process::run(&command, setup.timeout.saturating_add(TIME_LIMIT), &setup.cancel)
        .map_err(Error::file(&script))?;
    setup.cancel.check()?;
    let status = match finished.ending {
        Ending::Exited(status) => status.code(),
        Ending::OutOfTime | Ending::OutOfMemory => None,
    };
    Ok((status, finished.output))
}
