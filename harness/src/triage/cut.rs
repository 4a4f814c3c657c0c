//! Cuts a user's C file down to the declarations that a failure needs. C-Vise can go on from there.

use foldcheck_ir::CSource;
use foldcheck_toolchain::Judgement;

use crate::error::Error;
use crate::oracle::{Build, Oracle, SymptomClass, Test};
use crate::workload::Declarations;

pub(super) fn to_what_it_needs(
    oracle: &mut Oracle,
    build: &Build,
    class: &SymptomClass,
    test: &Test,
) -> Result<Test, Error> {
    let Some(source) = test.program.module.source.as_deref() else { return Ok(test.clone()) };
    let (declarations, entry) = (Declarations::of(&source.text), &*test.program.function().name);
    let mut failing_with = |others: &[&str]| -> Result<Option<Test>, Error> {
        let (text, words) = declarations.needed_by(&[others, &[entry]].concat());
        let mut cut = CSource { text, ..source.clone() };
        cut.appendix.retain(|name, _| words.contains(&**name));
        cut.flags.retain(|flag| {
            flag.strip_prefix("-fno-builtin-").is_none_or(|name| words.contains(name))
        });
        let cut = test.with_source(cut);
        Ok((class.ask(oracle, build, &cut)? == Judgement::Wrong).then_some(cut))
    };
    if let Some(cut) = failing_with(&[])? {
        return Ok(cut);
    }
    // It needs functions that it does not call, as a bug in merging them does.
    let mut others = Vec::from_iter(declarations.functions().map(|(name, ..)| name));
    let (mut best, mut size) = (test.clone(), others.len());
    while size > 0 {
        let mut start = 0;
        while start < others.len() {
            let fewer = [&others[..start], &others[others.len().min(start + size)..]].concat();
            match failing_with(&fewer)? {
                Some(cut) => (best, others) = (cut, fewer),
                None => start += size,
            }
        }
        size /= 2;
    }
    Ok(best)
}
