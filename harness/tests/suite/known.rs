//! A known bug is recognized in any shape, and hides no other.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::{Run, Sandbox, binary};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The id of the bug that a file's header names, and a check of the file as the header says.
fn check_repeat(sandbox: &Sandbox, path: &Path, more: &[&str]) -> (String, Run) {
    let text = std::fs::read_to_string(path).expect("a readable file");
    let header = |name: &str| {
        let prefix = format!("; {name}: ");
        text.lines().find_map(|line| line.strip_prefix(&prefix)).expect("a header")
    };
    let args = [&["--target", header("target")], more].concat();
    (header("same bug as").to_owned(), sandbox.check(&text, header("subject"), &args))
}

fn only_finding(run: Run) -> Value {
    let [finding] = &run.expect(1).findings()[..] else { panic!("not one finding") };
    finding.clone()
}

#[test]
fn each_repeat_is_taken_for_its_bug() {
    let paths = Vec::from_iter(in_crate("tests/repeats").read_dir().unwrap());
    assert!(paths.len() >= 5);
    for path in paths.into_iter().map(|entry| entry.unwrap().path()) {
        let (bug, run) = check_repeat(&Sandbox::new(), &path, &["--known=upstream"]);
        assert_eq!(run.expect(0).json()["known"][0]["id"], bug, "{}", path.display());
    }
}

#[test]
fn a_finding_without_a_signature_still_serves_as_known() {
    for name in ["neon-flush-in-a-compare", "pkhtb-in-arm-mode"] {
        let sandbox = Sandbox::new();
        let path = in_crate(&format!("tests/repeats/{name}.ll"));
        let known = format!("--known={}", in_crate("tests/format-1-known").display());
        let (bug, run) = check_repeat(&sandbox, &path, &[&known]);
        assert_eq!(run.expect(0).json()["known"][0]["id"], bug);
    }
}

#[test]
fn a_bug_that_the_binary_carries_is_named_and_still_fails_the_run() {
    let sandbox = Sandbox::new();
    let path = in_crate("tests/repeats/neon-flush-in-a-compare.ll");
    let (bug, run) = check_repeat(&sandbox, &path, &[]);
    let finding = only_finding(run);
    assert!(finding["id"] == bug && finding["upstream"] == true, "{finding}");
    let run = sandbox.run(&["check", path.to_str().unwrap(), "--subject=llc-14 -O1"]).expect(1);
    for words in ["flushes subnormals", "issues/16648", "`--known upstream`"] {
        assert!(run.stdout.contains(words), "{}", run.stdout);
    }
    let stored = sandbox.stored(&finding);
    assert_eq!(
        [&stored["hits"], &stored["also_seen"][0]["subject"]],
        [&2.into(), &Value::from("llc-14 -O1")]
    );
    let report = sandbox.read(Path::new(finding["dir"].as_str().unwrap()).join("report.md"));
    assert!(report.contains("subnormal)") && report.contains("Also seen"), "{report}");
}

#[test]
fn a_carried_bug_that_is_accepted_in_one_shape_is_known_in_all() {
    let sandbox = Sandbox::new();
    let path = in_crate("tests/repeats/stale-flags-on-armv7.ll");
    let finding = only_finding(check_repeat(&sandbox, &path, &[]).1);
    sandbox.run(&["accept", finding["dir"].as_str().unwrap(), "--known=bugs"]).expect(0);
    // A shape that nothing but the id ties to the bug.
    let file = format!("bugs/{}/finding.json", finding["id"].as_str().unwrap());
    let mut stored: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    stored["triage"]["blame"] = "another-pass".into();
    stored["triage"]["signature"]["rewrite"] = Value::Null;
    sandbox.write(&file, stored.to_string());
    check_repeat(&sandbox, &path, &["--known=bugs"]).1.expect(0);
}

#[test]
fn the_known_bugs_are_listed() {
    let table = Sandbox::new().run(&["known"]).expect(0).stdout;
    assert!(table.lines().count() > 30);
    assert!(
        table
            .contains("| `ea4598248f` | `pkhtb` drops the sign bits of an `ashr` | `dagcombine` |")
    );
}

#[test]
fn people_accept_a_finding_and_say_that_two_are_one() {
    let sandbox = Sandbox::new();
    let subject =
        sandbox.before_llc("cc", r#"sed -i 's/ult i32/ule i32/; s/ugt i32/uge i32/' "$1""#);
    let (less, greater) = (binary("f", "icmp ult"), binary("f", "icmp ugt"));
    let [first, second] =
        [&less, &greater].map(|ir| only_finding(sandbox.check(ir, &subject, &[])));
    let [first_dir, second_dir] = [&first, &second].map(|it| it["dir"].as_str().unwrap());
    let title = "A strict compare holds for \"equal\" operands";
    let accept =
        ["accept", first_dir, "--known=bugs", "--title", title, "--link=https://example.org/1"];
    sandbox.run(&accept).expect(0);
    let accepted = format!("bugs/{}", first["id"].as_str().unwrap());
    assert_eq!(sandbox.read(format!("{accepted}/note.toml")).lines().count(), 2);
    let known = &sandbox.check(&less, &subject, &["--known=bugs"]).expect(0).json()["known"][0];
    assert_eq!([&known["title"], &known["link"]], [title, "https://example.org/1"]);
    sandbox.check(&greater, &subject, &["--known=bugs"]).expect(1);

    sandbox.run(&["same", second_dir, &accepted]).expect(0);
    let summary = sandbox.check(&greater, &subject, &["--known=bugs"]).expect(0).json();
    assert_eq!(summary["known"][0]["id"], first["id"]);
    sandbox.run(&["report", "bugs", "--out=report"]).expect(1);
    assert!(sandbox.read("report/summary.md").contains("1 finding"));

    sandbox.run(&["same", &accepted, &accepted]).assert_refused("one finding already");
    sandbox.run(&["accept", "results/latest"]).assert_refused("not the folder of one finding");
    sandbox.write(&format!("{accepted}/note.toml"), "titel = \"x\"\r\n");
    sandbox.check(&less, &subject, &["--known=bugs"]).assert_refused("titel");
}

#[test]
fn two_bugs_on_one_program_stay_two() {
    let sandbox = Sandbox::new();
    let program = binary("f", "mul");
    let with =
        |wrong: &str| sandbox.before_llc("cc", &format!(r#"sed -i 's/ mul / {wrong} /' "$1""#));
    let first = only_finding(sandbox.check(&program, &with("add"), &["--out=known"]));
    sandbox.check(&program, &with("add"), &["--known=known"]).expect(0);
    let second = only_finding(sandbox.check(&program, &with("sub"), &["--known=known"]));
    assert_ne!(first["id"], second["id"]);
    assert!(
        sandbox.stored(&second)["resembles"]
            .as_str()
            .unwrap()
            .contains(first["id"].as_str().unwrap())
    );
}

#[test]
fn a_known_hang_is_not_reduced_again() {
    let sandbox = Sandbox::new();
    let subject =
        sandbox.before_llc("cc", r#"if grep -Eq ' (srem|udiv) ' "$1"; then sleep 600; fi"#);
    let check = |ir: &str, more: &str| sandbox.check(ir, &subject, &["--timeout=1s", more]);
    check(&binary("f", "srem"), "--out=known").expect(1);
    sandbox.run(&["reduce", "known", "--timeout=1s"]).expect(1);
    let other =
        "define i8 @g(i8 %a, i8 %b) {  %s = add i8 %a, %b  %r = srem i8 %s, 7  ret i8 %r  }";
    assert_eq!(
        check(other, "--known=known").expect(0).json()["known"][0]["kind"],
        "compiler-timeout"
    );
    check(&other.replace("add", "udiv"), "--known=known").expect(1);

    sandbox.check(other, &subject, &["--timeout=1s", "--no-reduce", "--out=late"]).expect(1);
    // With this limit, one run into the hang would outlast the test.
    sandbox.run(&["reduce", "late", "--known=known", "--timeout=10m"]).expect(0);
}

#[test]
fn a_known_panic_or_unreachable_hides_no_other() {
    for form in [
        r"thread 'main' panicked at src/%s.rs:10:5:\n%s\n",
        r"%s\nUNREACHABLE executed at %s.cpp:10!\n",
    ] {
        let sandbox = Sandbox::new();
        let script = format!(
            r#"for op in mul udiv; do grep -q " $op " "$1" && {{ printf "{form}" $op $op; exit 101; }}; done"#
        );
        let subject = sandbox.before_llc("cc", &script);
        sandbox.check(&binary("f", "mul"), &subject, &["--out=known"]).expect(1);
        sandbox.check(&binary("g", "mul"), &subject, &["--known=known"]).expect(0);
        sandbox.check(&binary("f", "udiv"), &subject, &["--known=known"]).expect(1);
    }
}

#[test]
fn one_opcode_is_no_evidence_of_one_cause() {
    let sandbox = Sandbox::new();
    let script = r#"sed -i 's/ult i32/ule i32/; s/sgt i32/ugt i32/' "$1""#;
    let (subject, other) = (sandbox.before_llc("cc", script), sandbox.before_llc("other", script));
    let less = binary("f", "icmp ult");
    sandbox.check(&less, &subject, &["--out=known"]).expect(1);
    sandbox.check(&less, &subject, &["--known=known"]).expect(0);
    sandbox.check(&less, &other, &["--known=known"]).expect(1);
    sandbox.check(&less, &subject, &["--known=known", "--target=thumbv7m"]).expect(0);
    sandbox.check(&binary("f", "icmp sgt"), &subject, &["--known=known"]).expect(1);
}
