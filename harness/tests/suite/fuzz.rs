//! The bodies of the cargo-fuzz targets, on seeded bytes.

use foldcheck::fuzz::{Differential, FuzzError, Loader, mutate, parse};
use foldcheck::{Results, Subject};
use foldcheck_compiler::{Options, compile};
use foldcheck_gen::{Features, seeded_bytes, seeded_program};
use foldcheck_ir::Rng;

use crate::common::Sandbox;

/// A few bytes changed, or a piece copied over another.
fn mutated(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(3) {
        let (from, to) = (rng.below(bytes.len()), rng.below(bytes.len()));
        let length = (1 + rng.below(8)).min(bytes.len() - from.max(to));
        match rng.one_in(2) {
            true => bytes.copy_within(from..from + length, to),
            false => bytes[to] ^= 1 << rng.below(8),
        }
    }
    bytes
}

#[test]
fn the_sound_compiler_passes_both_differential_targets() {
    let sandbox = Sandbox::new();
    for spec in ["builtin --passes=bool-fold", "builtin"] {
        let mut target = Differential::new(Subject::new(spec).unwrap(), sandbox.path("out"));
        let compared = (0..200).filter(|&index| target.test(&seeded_bytes(5, index)).unwrap());
        assert!(compared.count() > 190);
        target.test(&[]).unwrap();
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_failure_prints_ir_leaves_a_finding_and_its_input_becomes_a_file() {
    let sandbox = Sandbox::new();
    let spec = "builtin --passes=bool-fold --fault subzero-dirty-bool";
    let mut target = Differential::new(Subject::new(spec).unwrap(), sandbox.path("out"));
    let mut inputs = (0..20_000).map(|index| seeded_bytes(5, index));
    let (bytes, failure) =
        inputs.find_map(|bytes| target.test(&bytes).err().map(|failure| (bytes, failure))).unwrap();
    assert!(matches!(&failure, FuzzError::Bug(text) if text.contains("define ")), "{failure}");
    let stored = Results::read(&[sandbox.path("out")]).findings;
    assert!(stored.len() == 1 && stored[0].finding.instructions <= 6, "{stored:?}");

    std::fs::create_dir(sandbox.path("corpus")).unwrap();
    sandbox.write("corpus/crash-1", bytes);
    sandbox.write("corpus/empty", "");
    sandbox.run(&["gen", "--fuzz-input=corpus", "--out=ir"]).expect(0);
    sandbox.run(&["check", "ir/empty.ll", "--subject", spec]).expect(0);
    sandbox.run(&["check", "ir/crash-1.ll", "--subject", spec]).expect(1);
    sandbox.run(&["run", "--fuzz-input=corpus/crash-1", "--subject", spec]).expect(1);
    assert_eq!(
        sandbox.run(&["run", "--fuzz-input=corpus", "--json"]).expect(0).json()["attempted"],
        2
    );
    let module = sandbox.run(&["gen", "--fuzz-input=corpus"]).expect(0).stdout;
    assert!(module.contains("; crash-1") && module.contains("@f_1("), "{module}");
    sandbox.run(&["gen", "--fuzz-input=ir"]).assert_refused("give it to `check`");
    sandbox.run(&["gen", "--fuzz-input=tmp"]).assert_refused("no fuzz input");
    sandbox.run(&["run", "--fuzz-input=absent"]).assert_refused("absent");
}

#[test]
fn the_mutator_keeps_to_its_limit_and_often_keeps_statements() {
    let (original, mut related) = (seeded_bytes(5, 1), 0);
    for seed in 1..300 {
        let mut bytes = original.clone();
        bytes.resize(original.len() + 10, 0);
        let limit = bytes.len();
        let size = mutate(&mut bytes, original.len(), limit, seed, |_, size, _| size);
        assert!((1..=limit).contains(&size));
        related += usize::from(bytes[..size] != original && bytes[..48] == original[..48]);
    }
    assert!((40..150).contains(&related), "{related}");
}

#[test]
fn damaged_text_is_refused_or_survives_printing() {
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    for index in 0..200 {
        let text = seeded_program(5, index, Features::ALL).to_string();
        for bytes in (0..30).map(|_| mutated(text.as_bytes(), &mut rng)) {
            parse(&bytes).unwrap();
            accepted += usize::from(foldcheck_ir::parse(&String::from_utf8_lossy(&bytes)).is_ok());
        }
    }
    assert!(accepted > 50, "{accepted}");
}

#[test]
fn damaged_objects_are_refused_or_run() {
    let (mut rng, mut loader, mut ran) = (Rng::new(1), Loader::new().unwrap(), 0);
    for index in 0..50 {
        let module =
            seeded_program(5, index, Features::ALL.without(foldcheck_gen::Feature::Extensions))
                .module;
        let object = compile(&module, &Options::default()).unwrap();
        for _ in 0..20 {
            ran += loader.test(&mutated(&object, &mut rng)).unwrap();
        }
    }
    assert!((300..1000).contains(&ran), "{ran}");
}

#[test]
fn a_target_that_compares_nothing_fails() {
    let sandbox = Sandbox::new();
    let target = || Differential::new(Subject::new("builtin").unwrap(), sandbox.path("out"));
    let (mut working, mut idle) = (target(), target());
    let mut inputs = (0..2000).map(|index| seeded_bytes(5, index));
    let blind = inputs.find(|bytes| !working.test(bytes).unwrap()).unwrap();
    let failure = (0..1000).find_map(|_| idle.test(&blind).err()).expect("a failure");
    assert!(failure.to_string().contains("none of 1000"), "{failure}");
}
