//! `gen`, `compile` and `targets`.

use std::io::IsTerminal;

use foldcheck::{Emit, Error, InputLanguage, Setup, Source};
use foldcheck_arch::Target;

use crate::terminal::{self, print};
use crate::{Status, args, cancel_on_signals, given_subject, inputs, programs};

/// The output is one valid module, in which program K is `@f_K`.
pub(crate) fn generate(args: &args::Generate) -> Result<Status, Error> {
    let mut programs = programs(args.seed, &args.fuzz_input)?;
    programs.count = args.count.or(args.fuzz_input.is_empty().then_some(1));
    programs.features = args.features.features()?;
    let setup = Setup { target: args.target, ..args.syntax.setup() };
    if let Some(folder) = &args.out {
        let count = programs.write_files(folder, &setup)?;
        print(format!("wrote {} to {}\n", terminal::counted(count, "file"), folder.display()))?;
        return Ok(Status::Clean);
    }
    match programs.write(&mut std::io::BufWriter::new(std::io::stdout().lock()), &setup) {
        Err(source) if source.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::File { path: "standard output".into(), source })
        }
        _ => Ok(Status::Clean),
    }
}

pub(crate) fn compile(args: &args::Compile) -> Result<Status, Error> {
    let output = args.output.as_ref().filter(|path| path.as_os_str() != "-");
    if args.emit == Emit::Obj && output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::Usage("an object file is binary; name a file with -o".to_owned()));
    }
    let (subject, mut setup) =
        (given_subject(&args.subject)?, args.compiling.setup(&cancel_on_signals()?));
    setup.target = args.target.unwrap_or_default();
    let is_c = inputs::is_c(&args.file);
    inputs::require_language(
        [&subject],
        if is_c { Some(InputLanguage::C) } else { args.compiling.syntax.language },
    )?;
    let mut source = if is_c {
        args.preprocessing.reader(&subject, &setup)?.preprocess(&args.file)?
    } else {
        Source::read(&args.file)?
    };
    source.skip_what_is_declined(&subject);
    let bytes = foldcheck::compile(&source, &subject, &setup, args.target.is_none(), args.emit)?;
    for skipped in source.skipped() {
        eprintln!("skipped @{}: {}", skipped.name.escape_debug(), skipped.reason);
    }
    match output {
        Some(path) => std::fs::write(path, bytes)
            .map_err(|source| Error::File { path: path.clone(), source })?,
        None => print(bytes)?,
    }
    Ok(Status::Clean)
}

pub(crate) fn targets() -> Result<Status, Error> {
    let mut targets = Target::all().to_vec();
    targets.sort_by_key(|target| target.architecture as u8);
    let row = |target: &Target| {
        let engine =
            foldcheck_emu::engine_for(*target).map_or("none".to_owned(), |it| it.to_string());
        let installed = if foldcheck_emu::check_target(*target).is_ok() { "yes" } else { "no" };
        let (architecture, cpu) = (target.architecture.to_string(), target.processor());
        format!("{:32}{architecture:18}{engine:9}{installed:11}{cpu}\n", target.triple)
    };
    let head = format!("{:32}{:18}{:9}{:11}CPU\n", "TARGET", "ARCHITECTURE", "ENGINE", "INSTALLED");
    print(head + &String::from_iter(targets.iter().map(row)))?;
    Ok(Status::Clean)
}
