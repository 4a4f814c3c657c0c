//! Makes a skip of a difference that the user's function allows.

use foldcheck_ir::CSource;

use super::entry::Entry;
use crate::error::Error;
use crate::oracle::{Build, Oracle, Test, Verdict};

const ALIASING: &str =
    "not with -fno-strict-aliasing, so the code or its input may break C's aliasing rules";

/// Changes the verdict if it can. Gives the test that shows the bug, if the entry's own first shows
/// something that is allowed.
pub(super) fn excuse(
    oracle: &mut Oracle,
    build: &Build,
    entry: &Entry,
    verdict: &mut Verdict,
) -> Result<Option<Test>, Error> {
    // Nothing lets a compiler crash or hang.
    let Verdict::Wrong(Some(case), symptom) = verdict.clone() else { return Ok(None) };
    let reason =
        |symptom| entry.latitudes.iter().find(|it| (it.covers)(symptom)).map(|it| &*it.reason);
    let mut skip =
        |reason| *verdict = Verdict::Skipped(format!("its result differs, but {reason}"));
    if let Some(reason) = reason(&symptom) {
        skip(reason);
        return Ok(None);
    }
    // The reference knows nothing of the types by which C objects may be accessed.
    let Some(source) = entry.test.program.module.source.as_deref() else { return Ok(None) };
    let flags = [source.flags.clone(), vec!["-fno-strict-aliasing".to_owned()]].concat();
    let lenient = entry.test.with_source(CSource { flags, ..source.clone() });
    match &oracle.judge_alone(build, &lenient)? {
        Verdict::Wrong(Some(other), _) if *other == case => {}
        Verdict::Wrong(Some(_), symptom) if reason(symptom).is_none() => return Ok(Some(lenient)),
        Verdict::Wrong(Some(_), _) | Verdict::Right => skip(ALIASING),
        Verdict::Wrong(None, _) | Verdict::Skipped(_) | Verdict::Unrunnable(_) => {}
    }
    Ok(None)
}
