//! What GCC's flags come to, in LLVM's words. Its predefined macros cover every spelling of them.

use super::{Gcc, flags};
use crate::pipeline::{self, Job};
use crate::{Error, FileNames, Implied, Setup};

/// Each says that floats may round otherwise.
const UNSOUND_MACROS: [&str; 3] = ["__FAST_MATH__", "__ASSOCIATIVE_MATH__", "__RECIPROCAL_MATH__"];
/// Each gives C a meaning that the reference cannot have.
const UNSOUND_FLAGS: [&str; 2] = ["fsingle-precision-constant", "funsigned-bitfields"];

pub(super) fn attributes(gcc: &Gcc, setup: &Setup) -> Result<Implied, Error> {
    let words = |_, input: &str, output: &str| {
        [gcc.command(setup.target), ["-E", "-dM", input, "-o", output].map(str::to_owned).into()]
            .concat()
    };
    let steps = &|files: &FileNames<'_>| files.chain(1, |_| "h", words);
    let job = Job {
        input: "empty.c",
        text: String::new(),
        output: "macros.h",
        steps,
        limit: setup.timeout,
    };
    let macros = pipeline::run_job(gcc, &job, &setup.cancel)?.text();
    let macros = macros.map_err(|error| {
        Error::subject(gcc, format!("fails for {} on an empty file: it {error}", setup.target))
    })?;
    let has = |name: &str| {
        macros.contains(&format!("#define {name} "))
            && !macros.contains(&format!("#define {name} 0\n"))
    };

    if let Some(name) = UNSOUND_MACROS.into_iter().find(|name| has(name)) {
        let problem = format!(
            "may change floating-point results, as its {name} says, so its code cannot be judged"
        );
        return Err(Error::subject(gcc, problem));
    }
    if let Some(flag) = UNSOUND_FLAGS.into_iter().find(|flag| gcc.words.has_flag(flag)) {
        return Err(Error::subject(
            gcc,
            format!("changes the meaning of C with -{flag}, so its code cannot be judged"),
        ));
    }
    let mut implied = Implied::default();
    for (name, key) in [
        ("__FINITE_MATH_ONLY__", "no-nans-fp-math"),
        ("__FINITE_MATH_ONLY__", "no-infs-fp-math"),
        ("__NO_SIGNED_ZEROS__", "no-signed-zeros-fp-math"),
    ] {
        if has(name) {
            implied.attributes.set(key, "true");
        }
    }
    let features = [
        (if has("__thumb__") { "+thumb-mode" } else { "-thumb-mode" }, true),
        ("-fpregs", !has("__ARM_FP") && !has("__ARM_FEATURE_MVE")),
        ("-neon", !has("__ARM_NEON")),
        ("-mve", !has("__ARM_FEATURE_MVE")),
        ("+strict-align", !has("__ARM_FEATURE_UNALIGNED")),
        ("+execute-only", gcc.words.has_flag("mpure-code")),
    ];
    let features = Vec::from_iter(features.into_iter().filter(|it| it.1).map(|it| it.0));
    implied.attributes.set("target-features", &features.join(","));
    if let Some(cpu) = flags::named_cpu(&gcc.words) {
        implied.attributes.set("target-cpu", cpu);
    }
    Ok(implied)
}
