//! `make nightly`, on a small matrix.

use std::process::Command;

use crate::common::{Run, Sandbox, finish};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const FAULTY: &str = "faulty --count 300 --subject 'builtin --fault bool-trunc-whole-register'";

fn night(sandbox: &Sandbox, matrix: &str, command: &mut Command) -> Run {
    sandbox.write("matrix", matrix);
    std::fs::create_dir_all(sandbox.path("known")).expect("a folder");
    command.env("FOLDCHECK", env!("CARGO_BIN_EXE_foldcheck")).env_remove("GITHUB_STEP_SUMMARY");
    command.env("XDG_STATE_HOME", sandbox.path("state"));
    for (name, file) in [("MATRIX", "matrix"), ("KNOWN", "known"), ("OUT", "night")] {
        command.env(format!("NIGHTLY_{name}"), sandbox.path(file));
    }
    finish(command.envs([("NIGHTLY_SEED", "1"), ("NIGHTLY_FUZZ_SECONDS", "0")]))
}

fn make(sandbox: &Sandbox, matrix: &str) -> Run {
    night(sandbox, matrix, Command::new("make").args(["-C", ROOT, "nightly"]))
}

fn script(sandbox: &Sandbox, matrix: &str, args: &[&str]) -> Run {
    night(sandbox, matrix, Command::new(format!("{ROOT}/scripts/nightly")).args(args))
}

#[test]
fn a_planted_fault_fails_the_night_until_it_is_known() {
    let sandbox = Sandbox::new();
    let matrix = format!("\u{feff}# saved on Windows\r\nsound --count 100\r\n\r\n{FAULTY}\r\n");
    // make's own status for a recipe that fails.
    make(&sandbox, &matrix).expect(2);
    let summary = sandbox.read("night/report/summary.md");
    assert!(summary.contains("### Findings") && !summary.contains("untriaged"), "{summary}");

    std::fs::rename(sandbox.path("night/shards"), sandbox.path("known/all")).unwrap();
    let mended = sandbox.path("known/mended").display().to_string();
    let other =
        ["run", "--seed=1", "--max-findings=1", "--subject=builtin --fault abi-unaligned-sp"];
    sandbox.run(&[&other[..], &["--out", &mended]].concat()).expect(1);
    for stored in foldcheck::Results::read(&[mended.into()]).findings {
        let file = stored.folder.join("finding.json");
        std::fs::write(&file, sandbox.read(&file).replace(" --fault abi-unaligned-sp", ""))
            .unwrap();
    }
    make(&sandbox, &matrix).expect(0);
    let summary = sandbox.read("night/report/summary.md");
    for line in ["No new findings", "### Known findings", ": reproduces", ": fixed"] {
        assert!(summary.contains(line), "no `{line}` in {summary}");
    }
    assert!(sandbox.read("night/report/index.html").contains("No new findings"));
}

#[test]
fn a_shard_that_is_missing_or_compared_nothing_fails_the_night() {
    let sandbox = Sandbox::new();
    let matrix = "sound --count 20\n";
    let plan = script(&sandbox, matrix, &["plan"]).expect(0).stdout;
    assert_eq!(
        plan,
        "seed=1\nshards=[{\"name\":\"sound\",\"index\":0},{\"name\":\"sound\",\"index\":1}]\n"
    );
    script(&sandbox, matrix, &["shard", "sound", "0"]).expect(0);
    assert!(script(&sandbox, matrix, &["merge"]).expect(2).stdout.contains("sound, shard 1"));
    script(&sandbox, matrix, &["shard", "sound", "1"]).expect(0);
    script(&sandbox, matrix, &["merge"]).expect(0);

    let idle = script(&Sandbox::new(), "sound --count 20\nidle --count 1\n", &[]).expect(2);
    assert!(idle.stdout.contains("compared nothing"), "{idle:?}");
    script(&Sandbox::new(), "sound --count 20\nabsent --subject llc-0\n", &[]).expect(2);
}

#[test]
fn a_grown_corpus_is_carried_to_the_next_night() {
    let (sandbox, matrix) = (Sandbox::new(), "row --count 200\nall --exhaustive 1\n");
    let mut sizes = Vec::new();
    for _ in 0..2 {
        script(&sandbox, matrix, &[]).expect(0);
        sizes.push(sandbox.path("night.corpus/row").read_dir().unwrap().count());
    }
    assert!(sizes[0] > 10 && sizes[1] > sizes[0], "{sizes:?}");
}

#[test]
fn a_matrix_stays_text_and_a_wrong_one_is_refused() {
    let sandbox = Sandbox::new();
    let trap = format!("row --subject \"$(touch {})\"\n", sandbox.path("ran").display());
    script(&sandbox, &trap, &[]).expect(2);
    assert!(!sandbox.path("ran").exists());
    for (matrix, message) in [
        ("# nothing\n", "no row"),
        ("--subject builtin\n", "not with a name"),
        ("twin\ntwin\n", "two rows"),
        ("open --subject 'llc\n", "quote"),
    ] {
        script(&sandbox, matrix, &[]).assert_refused(message);
    }
}

#[test]
fn the_shards_of_another_row_do_not_stand_in_and_equal_rows_both_count() {
    let sandbox = Sandbox::new();
    for index in ["0", "1"] {
        script(&sandbox, "row --count 20\n", &["shard", "row", index]).expect(0);
    }
    script(&sandbox, "row --subject llc-0\n", &["merge"]).expect(2);
    script(&sandbox, "row --count 20\ntwin --count 20\n", &[]).expect(0);
}
