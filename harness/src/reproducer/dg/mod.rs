//! A finding in GCC as a test for its suite `gcc.dg`.

mod run;
mod values;

use foldcheck_ir::{CSource, Module};
use foldcheck_toolchain::{Subject, is_meaning_flag};

use crate::error::Error;
use crate::finding::{Finding, Party};
use crate::oracle::{Build, Oracle, PreparedTest};

pub(crate) const DG_TEST: &str = "dg-test.c";

/// A test that fails with `build`, unless it is no GCC, or a program cannot see what is wrong.
pub(crate) fn dg_test(
    oracle: &mut Oracle,
    build: &Build,
    prepared: &PreparedTest<'_>,
    finding: &Finding,
) -> Result<Option<String>, Error> {
    let Some(driver) =
        build.subject.c_driver(prepared.target).filter(|_| Subject::is_gcc(&finding.subject))
    else {
        return Ok(None);
    };
    let module = &prepared.source.module;
    let flags = Vec::from_iter(
        module.source.iter().flat_map(|it| &it.flags).filter(|it| is_meaning_flag(it)).cloned(),
    );
    let options = [&driver.command[1..], &flags].concat().join(" ").replace(['"', '*'], "");
    let test = |action: &str, rest: &str| {
        format!(
            "/* {{ dg-do {action} }} */\n/* {{ dg-options \"-w -ffp-contract=off {options}\" }} */\n\n{}{rest}",
            finding.evidence.module
        )
    };
    if finding.has_no_code() {
        return Ok(Some(test("assemble", "")));
    }
    let Some(text) = run::caller(prepared, finding.kind).map(|caller| test("run", &caller)) else {
        return Ok(None);
    };
    // The bug may need the junk that foldcheck's own caller leaves.
    let source = CSource { text: text.clone(), flags, ..CSource::default() };
    let whole = Module { source: Some(source.into()), ..Module::default() };
    let fails = oracle.main_succeeds(build, &whole, prepared)? == Some(false);
    let baseline = build.subject.default_baseline().filter(|_| finding.wrong == Party::Subject);
    let passes = baseline
        .map(|it| oracle.main_succeeds(&build.variant(it), &whole, prepared))
        .transpose()?;
    Ok((fails && passes != Some(Some(false))).then_some(text))
}
