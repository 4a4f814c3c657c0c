//! Runs the `.ll` files in `tests/files`.
//!
//! Every external function must agree with the interpreter, with and without folding. Comments
//! before a function can ask for more:
//!
//! - `; run: 1 2 => 3`: it returns these bits for these arguments;
//! - `; folded: cmp movlt`: its mnemonics with folding, apart from moves, saves and returns;
//! - `; unfolded: ...`: the same without;
//! - `; triggers: FAULT` and `; misses: FAULT`: it is wrong, or still right, with that fault.

use std::path::{Path, PathBuf};

use foldcheck_compiler::{Fault, Options, Pass, compile};
use foldcheck_emu::{Input, Profile};
use foldcheck_ir::{Func, Module};

use crate::oracle::{Build, assert_right, entries, inputs, parse};

pub(crate) fn files(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(folder);
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    assert!(!paths.is_empty());
    paths.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The key and the text of each comment that starts with one word and a colon, and its function.
pub(crate) fn directives<'a>(source: &'a str, module: &Module) -> Vec<(Func, &'a str, &'a str)> {
    let (mut all, mut pending) = (Vec::new(), Vec::new());
    for line in source.lines() {
        let comment = line.strip_prefix("; ").and_then(|comment| comment.split_once(": "));
        pending.extend(comment.filter(|(key, _)| !key.contains(' ')));
        if line.starts_with("define") {
            let func = module.function_named(line.split(['@', '(']).nth(1).unwrap()).unwrap();
            all.extend(pending.drain(..).map(|(key, text)| (func, key, text)));
        }
    }
    assert_eq!(pending, [], "no function follows");
    all
}

/// The mnemonics that do not depend on the register allocator.
fn shape(listing: &[String]) -> String {
    let mnemonics = listing.iter().filter_map(|line| line.split_whitespace().next());
    let moves_data = ["mov", "vmov.f64", "push", "pop", "stmdb", "ldm", "bx"];
    Vec::from_iter(mnemonics.filter(|mnemonic| !moves_data.contains(mnemonic))).join(" ")
}

fn number(text: &str) -> u128 {
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |hex| u128::from_str_radix(hex, 16))
        .unwrap()
}

fn check_folder(folder: &str) {
    for (path, source) in files(folder) {
        println!("{}", path.display());
        assert_right(&source);
        let module = parse(&source);
        let mut builds =
            [crate::oracle::bool_fold(), Options::no_fold()].map(|o| Build::new(&module, &o));
        for (func, key, text) in directives(&source, &module) {
            let context = format!("@{}: {key}: {text}", module.functions[func].name);
            match key {
                "run" => {
                    let (args, result) = text.split_once("=> ").unwrap();
                    let input = [Input::new(Vec::from_iter(args.split_whitespace().map(number)))];
                    for build in &mut builds {
                        assert_eq!(build.results(func, &input), [number(result)], "{context}");
                    }
                }
                "folded" | "unfolded" => {
                    let listing = builds[usize::from(key == "unfolded")].listing(func);
                    assert_eq!(shape(&listing), text, "{context}\n{}", listing.join("\n"));
                }
                "triggers" | "misses" => {
                    let fault: Fault = text.parse().unwrap();
                    let inputs = inputs(&module, func);
                    let is_right = |options: Options| {
                        let options = options.with_fault(fault).with_checker();
                        Build::new(&module, &options).check(func, &inputs).is_ok()
                    };
                    let own_pass = Options::no_fold().with_passes(fault.pass());
                    assert_eq!(is_right(own_pass), key == "misses", "{context}");
                    assert!(fault.pass().is_none() || is_right(Options::no_fold()), "{context}");
                }
                _ => panic!("unknown directive in {context}"),
            }
        }
    }
}

#[test]
fn back_end() {
    check_folder("back-end");
}

#[test]
fn bool_fold() {
    check_folder("bool-fold");
}

#[test]
fn faults() {
    check_folder("faults");
}

/// Those of the IR passes are tested beside their rules.
fn faults_in_back_end() -> impl Iterator<Item = &'static Fault> {
    Fault::ALL.iter().filter(|fault| fault.pass().is_none_or(|pass| pass == Pass::BoolFold))
}

#[test]
fn every_fault_has_a_trigger_and_a_near_miss() {
    let sources: String = files("faults").into_iter().map(|(_, source)| source).collect();
    for (fault, key) in faults_in_back_end().flat_map(|f| [(f, "triggers"), (f, "misses")]) {
        assert!(sources.contains(&format!("; {key}: {fault}\n")), "nothing {key} {fault}");
    }
}

/// A campaign should meet a fault as wrong code, and only once it is past the simplest functions.
#[test]
fn a_faulty_back_end_compiles_everything_and_gets_the_simplest_right() {
    let simplest = parse(
        "define i32 @sum(i32 %a, i32 %b) {
           %r = add i32 %a, %b
           ret i32 %r
         }
         define float @second(i32 %a, float %b) {
           ret float %b
         }",
    );
    let sources = ["back-end", "bool-fold", "faults"].into_iter().flat_map(files);
    let modules = Vec::from_iter(sources.map(|(path, source)| (path, parse(&source))));
    for &fault in faults_in_back_end() {
        let options = crate::oracle::bool_fold().with_fault(fault).with_checker();
        for (path, module) in &modules {
            assert_eq!(
                compile(module, &options).err().map(|e| e.to_string()),
                None,
                "{fault}: {}",
                path.display()
            );
        }
        let mut build = Build::new(&simplest, &options);
        for func in entries(&simplest) {
            assert_eq!(build.check(func, &inputs(&simplest, func)), Ok(()), "{fault}");
        }
    }
}

/// With `--nocapture`, prints the table in `docs/compiler.md`.
#[test]
fn folding_saves_instructions() {
    println!("| File | Functions | Static, no fold | Static, fold | Run, no fold | Run, fold |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (path, source) in files("bool-fold") {
        let module = parse(&source);
        let [plain, folded] = [Options::no_fold(), crate::oracle::bool_fold()].map(|options| {
            let mut build = Build::new(&module, &options);
            build.profile = Some(Profile::default());
            entries(&module).for_each(|func| build.check(func, &inputs(&module, func)).unwrap());
            let size: usize = entries(&module).map(|func| build.listing(func).len()).sum();
            (size, build.profile.unwrap().total())
        });
        let (name, count) = (path.file_name().unwrap().display(), entries(&module).count());
        println!(
            "| `{name}` | {count} | {} | {} | {} | {} |",
            plain.0, folded.0, plain.1, folded.1
        );
        assert!(folded.1 < plain.1, "{name}");
    }
}
