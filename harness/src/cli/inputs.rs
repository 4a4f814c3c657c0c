//! The user's files, and the language that the subjects are given.

use std::path::Path;

use foldcheck::{Campaign, Error, InputLanguage, Source, Subject};

use crate::args;

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

pub(crate) fn is_c(path: &Path) -> bool {
    has_ending(path, "c") || has_ending(path, "i")
}

/// Refuses a subject that cannot be given this language.
pub(crate) fn require_language<'a>(
    subjects: impl IntoIterator<Item = &'a Subject>,
    language: Option<InputLanguage>,
) -> Result<(), Error> {
    let Some(language) = language else { return Ok(()) };
    let others = if language == InputLanguage::C {
        "C; GCC, clang and commands do"
    } else {
        "IR; leave out --language, and it gets C"
    };
    let unfit = subjects.into_iter().find(|subject| !subject.languages().contains(&language));
    unfit.map_or(Ok(()), |subject| Err(Error::Usage(format!("`{subject}` does not take {others}"))))
}

/// Reads what `check` is given. One bad file spoils no other.
pub(crate) fn read(
    args: &args::Check,
    campaign: &mut Campaign,
) -> Result<Vec<Result<Source, Error>>, Error> {
    let chosen = args.comparison.compiling.syntax.language;
    let all = || campaign.subjects.iter().chain(&campaign.baseline);
    let endings: &[&str] = match chosen {
        _ if all().any(|subject| subject.language(&campaign.setup) == InputLanguage::C) => {
            &["c", "ll"]
        }
        None if all().all(|subject| subject.languages().contains(&InputLanguage::C)) => {
            &["ll", "c"]
        }
        _ => &["ll"],
    };
    let paths = Source::find(&args.paths, endings);
    let is_of_c = |path: &Path| is_c(path) || has_ending(path, "json");
    let count = paths.iter().flatten().filter(|path| is_of_c(path)).count();
    if count == 0 {
        return Ok(paths.into_iter().map(|path| Source::read(&path?)).collect());
    }
    require_language(all(), Some(InputLanguage::C))?;
    match chosen {
        Some(InputLanguage::Ir) => {
            return Err(Error::Usage("a C file is compiled as C; leave out --language".to_owned()));
        }
        None if count == paths.iter().flatten().count() => {
            campaign.setup.language = InputLanguage::C
        }
        _ => {}
    }
    // All compile one text. clang reads what GCC has preprocessed, but not always the reverse.
    let gcc = campaign.subjects.iter().find(|subject| Subject::is_gcc(&subject.to_string()));
    let mut reader =
        args.preprocessing.reader(gcc.unwrap_or(&campaign.subjects[0]), &campaign.setup)?;
    let mut sources = Vec::new();
    for path in paths {
        match path {
            Ok(path) if has_ending(&path, "json") => {
                sources.extend(reader.use_database(&path)?.iter().map(|file| reader.read(file)));
            }
            Ok(path) if is_c(&path) => sources.push(reader.read(&path)),
            path => sources.push(path.and_then(|path| Source::read(&path))),
        }
    }
    Ok(sources)
}
