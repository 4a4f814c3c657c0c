//! Blame, the release table, deduplication, the lit test, `--known`, `replay` and `reduce`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::bury::bury;
use crate::common::real_bugs::RealBug;
use crate::common::{Sandbox, finish, newest_llvm};

fn folder(finding: &Value) -> &str {
    finding["dir"].as_str().expect("a folder")
}

/// Runs a lit test's RUN line with the tools of one release.
fn passes_lit_test(test: &Path, release: u32) -> bool {
    let text = std::fs::read_to_string(test).expect("a lit test");
    let line = text.lines().find_map(|line| line.strip_prefix("; RUN: ")).expect("a RUN line");
    let tools = [("llc", release), ("opt", release), ("FileCheck", 14)]
        .map(|(tool, release)| format!("{tool}() {{ {tool}-{release} \"$@\"; }}; "))
        .concat();
    let script = tools + &line.replace("%s", "\"$0\"");
    finish(Command::new("bash").args(["-o", "pipefail", "-c", &script]).arg(test)).status == Some(0)
}

/// A copy of each known finding that LLVM 22 gets wrong with the release's own tools.
fn open_bugs(sandbox: &Sandbox) -> Vec<String> {
    let known = Path::new(env!("CARGO_MANIFEST_DIR")).join("known");
    let stored = foldcheck::Results::read(&[known.join("")]).findings;
    let open = stored.into_iter().filter(|it| {
        it.finding.subject.split(' ').next().is_some_and(|tool| tool.ends_with("-22"))
    });
    let copy = |stored: foldcheck::Stored| {
        let folder = format!("known/{}", stored.finding.id);
        std::fs::create_dir_all(sandbox.path(&folder)).expect("a new folder");
        std::fs::copy(
            stored.folder.join("finding.json"),
            sandbox.path(&folder).join("finding.json"),
        )
        .expect("a copy");
        folder
    };
    open.map(copy).collect()
}

#[test]
fn the_test_of_each_open_bug_fails_until_the_code_is_right() {
    let sandbox = Sandbox::new();
    let (folders, mut cured) = (open_bugs(&sandbox), 0);
    sandbox.run(&["restore", "known"]).expect(0);
    for folder in &folders {
        let repro = sandbox.path(folder).join("repro.ll");
        assert!(!passes_lit_test(&repro, 22), "{}", sandbox.read(&repro));
        let finding: Value =
            serde_json::from_str(&sandbox.read(format!("{folder}/finding.json"))).unwrap();
        let rows = finding["triage"]["releases"].as_array().unwrap();
        // A compiler without the bug, as nearly as one can be had where no release is right.
        if let Some(cure) = finding["triage"]["signature"]["cures"][0].as_str()
            && rows.iter().all(|row| row["at_level"] == "wrong")
        {
            // Either tool of a pipeline may be the guilty one.
            let text = sandbox.read(&repro).replacen(" < %s", &format!(" {cure} < %s"), 1);
            std::fs::write(&repro, text.replacen("| llc ", &format!("| llc {cure} "), 1)).unwrap();
            assert!(passes_lit_test(&repro, 22), "{}", sandbox.read(&repro));
            cured += 1;
        }
    }
    assert!(folders.len() >= 15 && cured >= 3, "{cured} of {folders:?}");
}

#[test]
fn blame_goes_down_to_the_step_and_past_the_pass_that_only_exposes_it() {
    let sandbox = Sandbox::new();
    open_bugs(&sandbox);
    for (id, blame, changed) in [
        ("ea4598248f", "dagcombine", "+ pkhtb"),
        ("59ae4cea5b", "dagcombine", "- subs"),
        ("f1139045be", "instcombine", "What `InstCombine visit"),
        ("bed8d72ca9", "instsimplify", "+ ret i11 1"),
        ("7d235a82f5", "instruction-select", "tLDRpci"),
        ("775400f84b", "arm-parallel-dsp", "= add i32"),
    ] {
        let folder = format!("known/{id}");
        sandbox.run(&["reduce", &folder]).expect(1);
        let report = sandbox.read(format!("{folder}/report.md"));
        assert!(
            report.contains(&format!("Blame: `{blame}`")) && report.contains(changed),
            "{report}"
        );
    }
}

#[test]
fn a_wrapper_is_reduced_away_or_explained() {
    let sandbox = Sandbox::new();
    let report = |script: &str, ir: &str| {
        let run = sandbox.check(ir, &sandbox.before_llc("cc", script), &[]).expect(1);
        sandbox.read(Path::new(folder(&run.findings()[0])).join("report.md"))
    };
    let ir = "define <3 x i7> @f(<3 x i7> %a, <3 x i7> %b) {  %r = mul <3 x i7> %a, %b  ret <3 x i7> %r  }";
    let anywhere = report(r#"sed -i 's/ mul </ sub </' "$1""#, ir);
    assert!(
        anywhere.matches("define ").count() == 1 && anywhere.contains("input:    @f("),
        "{anywhere}"
    );
    let in_callee = report(r#"sed -i '/^define <.*@helper/,/^}/s/ mul / add /' "$1""#, ir);
    assert!(in_callee.contains("input:    @helper0(<"), "{in_callee}");
    assert!(in_callee.contains("The function under test is `@helper0`"), "{in_callee}");
}

#[test]
fn a_finite_run_finishes_its_triage_and_gives_one_finding_for_each_fault() {
    let subject = "--subject=builtin --fault subzero-dirty-bool --fault backend-shift-unextended";
    let summary =
        Sandbox::new().run(&["run", "--seed=1", "--count=600", subject, "--json"]).expect(1).json();
    let findings = summary["findings"].as_array().unwrap();
    assert!(summary["untriaged"] == 0 && findings.len() == 2, "{summary}");
    assert!(findings.iter().all(|finding| finding["hits"].as_u64() > Some(1)), "{summary}");
}

#[test]
fn a_real_bug_gets_its_blame_its_releases_and_a_lit_test_that_tells_them_apart() {
    for (name, blame) in [
        ("typepromo-gep", "type-promotion"),
        ("ic-clamp-inverted", "instcombine"),
        ("smulo-i2", "codegen"),
    ] {
        let (sandbox, bug) = (Sandbox::new(), RealBug::named(name));
        let [finding] = &bug.check(&sandbox, 14, &[]).expect(1).findings()[..] else {
            panic!("{name}")
        };
        assert_eq!(finding["blame"], blame);
        let stored = sandbox.stored(finding);
        let rows = stored["triage"]["releases"].as_array().unwrap();
        let judged = |judgement: &str| -> Vec<u32> {
            rows.iter()
                .filter(|row| row["at_level"] == judgement)
                .map(|row| row["release"].as_u64().unwrap() as u32)
                .collect()
        };
        assert!(judged("wrong").contains(&14) && judged("unknown").is_empty(), "{stored}");
        assert!(
            judged("wrong").iter().all(|release| !bug.releases("right on").contains(release)),
            "{stored}"
        );
        assert!(
            judged("right").iter().all(|release| !bug.releases("wrong on").contains(release)),
            "{stored}"
        );
        assert_eq!(stored["evidence"]["qemu"], "confirmed");

        let repro = sandbox.path(folder(finding)).join("repro.ll");
        assert!(!passes_lit_test(&repro, 14));
        let (test, report) =
            (sandbox.read(&repro), sandbox.read(repro.with_file_name("report.md")));
        assert!(report.contains(&test[test.find("target datalayout").unwrap()..]), "{report}");
        if let Some(fixed) = judged("right").into_iter().find(|release| *release > 14) {
            assert!(passes_lit_test(&repro, fixed), "{}", sandbox.read(&repro));
            assert!(
                sandbox
                    .read(Path::new(folder(finding)).join("report.md"))
                    .to_lowercase()
                    .contains(&format!("fixed in {fixed}"))
            );
        }
    }
}

fn assert_stay_apart(names: [&str; 2]) {
    let sandbox = Sandbox::new();
    let [first, second] = names.map(|name| {
        let (bug, path) = (RealBug::named(name), sandbox.path(format!("{name}.ll")));
        std::fs::write(&path, bury(&bug, 1).text).expect("a writable file");
        RealBug { path, ..bug }
    });
    first.check(&sandbox, 14, &["--out", "known"]).expect(1);
    let again = first.check(&sandbox, 14, &["--known", "known", "--seed", "5"]).expect(0).json();
    assert_eq!(again["known"][0]["hits"], 1);
    assert_eq!(second.check(&sandbox, 14, &["--known", "known"]).expect(1).findings().len(), 1);
    first.check(&sandbox, 14, &["--known", "known", "--no-reduce", "--out", "late"]).expect(1);
    sandbox.run(&["reduce", "late", "--known", "known"]).expect(0);
    assert_eq!(
        first.check(&sandbox, 14, &[second.file(), "--out", "both"]).expect(1).findings().len(),
        2
    );
}

#[test]
fn two_bugs_in_one_pass_stay_two() {
    assert_stay_apart(["typepromo-const-lhs", "typepromo-gep"]);
}

#[test]
#[ignore = "needs LLVM 15, which tells them apart: make test-llvm"]
fn two_bugs_of_one_shape_stay_two() {
    assert_stay_apart(["rot-rot-large-amount", "rot-rot-odd-width"]);
}

#[test]
fn replay_says_whether_a_finding_still_fails() {
    let sandbox = Sandbox::new();
    let finding =
        &RealBug::named("typepromo-const-lhs").check(&sandbox, 14, &[]).expect(1).findings()[0];
    for path in [folder(finding), "results", &format!("{}/finding.json", folder(finding))] {
        assert_eq!(
            sandbox.run(&["replay", path, "--json"]).expect(1).findings()[0]["result"],
            "reproduces"
        );
    }
    assert!(newest_llvm() > 14, "this needs a release that has the fix");
    let fixed = sandbox
        .run(&["replay", "results", "--subject", &format!("llc-{} -O2", newest_llvm())])
        .expect(0);
    assert!(fixed.stdout.contains("1 fixed"));
    sandbox.run(&["replay", "results", "--subject", "llc-99"]).assert_refused("cannot be run");
    sandbox.run(&["replay", "tmp"]).assert_refused("no finding");
    sandbox.run(&["replay", "absent"]).assert_refused("absent");
    sandbox.run(&["run", "--known", "absent"]).assert_refused("absent");
}

#[test]
fn reduce_finishes_the_untriaged_hits_and_loses_none() {
    let sandbox = Sandbox::new();
    let subject = "builtin --passes=bool-fold --fault subzero-dirty-bool";
    let summary = sandbox
        .run(&[
            "run",
            "--seed",
            "1",
            "--count",
            "1000",
            "--subject",
            subject,
            "--no-reduce",
            "--json",
        ])
        .expect(1)
        .json();
    let hits = summary["untriaged"].as_u64().unwrap();
    assert!(hits >= 5 && summary["findings"][0]["blame"] == "untriaged", "{summary}");
    sandbox.run(&["reduce", "results/latest"]).expect(1);
    let left: Vec<Value> = sandbox
        .run(&["replay", "results", "--json"])
        .expect(1)
        .findings()
        .iter()
        .map(|line| sandbox.stored(line))
        .collect();
    assert!(
        left.len() <= 3 && left.iter().all(|finding| finding["triage"]["blame"] == "bool-fold")
    );
    assert_eq!(left.iter().map(|finding| finding["hits"].as_u64().unwrap()).sum::<u64>(), hits);

    let reduced = format!("results/latest/{}", left[0]["id"].as_str().unwrap());
    assert_eq!(left[0]["evidence"]["qemu"], "confirmed");
    let mut script = Command::new("sh");
    finish(
        script
            .arg(sandbox.path(&reduced).join("run.sh"))
            .env("FOLDCHECK", env!("CARGO_BIN_EXE_foldcheck")),
    )
    .expect(1);
    sandbox.run(&["reduce", &reduced]).expect(1);
    assert_eq!(sandbox.run(&["replay", "results", "--json"]).findings().len(), left.len());
}

#[test]
fn a_crash_is_reduced_and_counted_once() {
    let sandbox = Sandbox::new();
    let script = r#"if grep -q ' srem ' "$1"; then echo "LLVM ERROR: no srem in $1 at $$" >&2; exit 1; fi; exec llc-14 -filetype=obj "$1" -o "$2""#;
    let function = |name, ty| {
        format!(
            "define {ty} @{name}({ty} %a, {ty} %b) {{  %s = add {ty} %a, %b  %r = srem {ty} %s, 7  %x = xor {ty} %r, %a  ret {ty} %x  }}\n"
        )
    };
    sandbox.write("f.ll", function("one", "i32") + &function("two", "i16"));
    let findings = sandbox
        .run(&["check", "f.ll", "--subject", &sandbox.compiler("cc", script), "--json"])
        .expect(1)
        .findings();
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(
        [&finding["kind"], &finding["instructions"], &finding["hits"]],
        [&Value::from("compiler-crash"), &1.into(), &2.into()]
    );
}
