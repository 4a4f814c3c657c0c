//! Preprocesses a user's file as its compiler does, and has clang say what the result means.

use std::path::Path;

use foldcheck_arch::Target;

use super::{CDriver, is_meaning_flag};
use crate::installed::releases_of;
use crate::pipeline::{self, Finished, Job};
use crate::{BuildError, Error, FileNames, Setup, Step, Subject};

/// Without these, headers replace calls by inline code for one compiler and one level.
const PLAIN_HEADERS: [&str; 2] = ["-D__NO_INLINE__", "-U_FORTIFY_SOURCE"];

/// Unoptimized IR that traps at undefined behaviour. At `-O1` it also has the bodies of `inline`
/// functions. The interpreter checks addresses itself.
const REFERENCE: &str = "-S -emit-llvm -O1 -Xclang -disable-llvm-passes -fno-strict-aliasing \
    -ffp-contract=off -fno-discard-value-names -fsanitize=undefined -fsanitize-trap=all \
    -fno-sanitize=pointer-overflow,alignment,null,object-size,function,unreachable \
    -Wno-everything -fno-caret-diagnostics";

/// What glibc's headers say only to GCC.
const FOR_GCC_HEADERS: [&str; 5] = [
    "-D_Float32=float",
    "-D_Float64=double",
    "-D_Float32x=double",
    "-D__malloc__(...)=__malloc__",
    "-D__access__(...)=",
];

/// The clang that says what C means: `$CLANG`, or else the newest one.
pub fn reference_clang(target: Target) -> Result<Subject, Error> {
    let newest = || releases_of("clang").next_back().map(|release| format!("clang-{release}"));
    let program = std::env::var("CLANG").ok().or_else(newest).unwrap_or("clang".to_owned());
    let spec = crate::join(&[program, "-O0".to_owned(), format!("-mcpu={}", target.cpu.name)]);
    let missing = |why: &dyn std::fmt::Display| {
        Error::Usage(format!(
            "checking C needs clang as its reference; install it, or name it in CLANG ({why})"
        ))
    };
    let clang = Subject::new(&spec).map_err(|error| missing(&error))?;
    if clang.c_driver(target).is_some() { Ok(clang) } else { Err(missing(&"that is no clang")) }
}

/// What a compiler made of some C, or what it said against it.
type Outcome<T> = Result<Result<T, String>, Error>;

/// What clang made of some C.
pub struct Translation {
    /// The IR.
    pub ir: String,
    /// Its warnings.
    pub warnings: String,
}

/// One compiler's way to read C.
pub struct FrontEnd {
    driver: CDriver,
    setup: Setup,
}

fn words(flags: &[&str]) -> Vec<String> {
    flags.iter().map(|&flag| flag.to_owned()).collect()
}

impl FrontEnd {
    /// That of a subject, if it has a [driver](crate::Toolchain::c_driver).
    pub fn of(subject: &Subject, setup: &Setup) -> Option<Self> {
        Some(Self { driver: subject.c_driver(setup.target)?, setup: setup.clone() })
    }

    /// The flags with which another compiler gives C the meaning that it has here.
    pub fn meaning(&self) -> Vec<String> {
        let own = self.driver.command.iter().filter(|word| is_meaning_flag(word));
        self.driver.defaults.iter().chain(own).cloned().collect()
    }

    /// `commands` gives what follows the driver in each, from the input and the output.
    fn run(
        &self,
        text: &str,
        commands: &dyn Fn(&str, &str) -> Vec<Vec<String>>,
    ) -> Outcome<(String, String)> {
        let steps = &|files: &FileNames<'_>| {
            let [input, output] =
                [files.input, files.output].map(|name| format!("{}{name}", files.folder));
            let step = |rest| Step {
                words: [self.driver.command.clone(), rest].concat(),
                output: output.clone(),
            };
            commands(&input, &output).into_iter().map(step).collect()
        };
        let job = Job {
            input: "input.c",
            text: text.to_owned(),
            output: "output",
            steps,
            limit: 10 * self.setup.timeout,
        };
        let Finished { file, printed } =
            pipeline::run_job(&self.driver.command[0], &job, &self.setup.cancel)?;
        Ok(match file {
            Ok(bytes) => Ok((String::from_utf8_lossy(&bytes).into_owned(), printed)),
            Err(BuildError::Crash { output, .. }) if !output.trim().is_empty() => {
                Err(output.trim_end().to_owned())
            }
            Err(error) => Err(error.to_string()),
        })
    }

    /// The text of a file that has no error, with what it includes.
    pub fn preprocess(&self, path: &Path, flags: &[String]) -> Outcome<String> {
        let path = path.display().to_string();
        let path = if path.starts_with(['-', '@']) { format!("./{path}") } else { path };
        let attempt = |environment: &[&str]| {
            let command = |mode: &[&str]| {
                [
                    words(&PLAIN_HEADERS),
                    flags.to_vec(),
                    words(environment),
                    words(mode),
                    words(&["-w", "-x", "c", &path]),
                ]
                .concat()
            };
            self.run("", &|_, output| {
                vec![command(&["-E", "-P", "-o", output]), command(&["-fsyntax-only"])]
            })
        };
        let mut outcome = attempt(&[])?;
        // A cross compiler is often installed without a C library. It still has `stdint.h`.
        if outcome
            .as_ref()
            .is_err_and(|said| said.contains("No such file") || said.contains("file not found"))
        {
            outcome = attempt(&["-ffreestanding"])?;
        }
        Ok(outcome.map(|(text, _)| text))
    }

    /// The reference IR of preprocessed text. This must be clang's.
    pub fn translate(&self, text: &str, flags: &[String]) -> Outcome<Translation> {
        let fixed =
            [words(&Vec::from_iter(REFERENCE.split_ascii_whitespace())), words(&FOR_GCC_HEADERS)]
                .concat();
        let outcome = self.run(text, &|input, output| {
            vec![[&fixed, flags, &words(&[input, "-o", output])].concat()]
        })?;
        Ok(outcome.map(|(ir, warnings)| Translation { ir, warnings }))
    }
}
