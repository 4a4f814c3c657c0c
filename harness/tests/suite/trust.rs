//! The commands that stored findings name.

use serde_json::Value;

use crate::common::{Sandbox, binary};

const STRANGE: &str = "sh -c 'touch ran' sh {in} {out}";

/// Gives the path of a hit's `finding.json`.
fn stored_hit(sandbox: &Sandbox, subject: &str) -> String {
    let run = sandbox.check(&binary("f", "xor"), subject, &["--no-reduce", "--out=out"]).expect(1);
    format!("{}/finding.json", run.findings()[0]["dir"].as_str().expect("a folder"))
}

fn wrong_compiler(sandbox: &Sandbox) -> String {
    sandbox.before_llc("cc", r#"touch ran; sed -i 's/ xor / or /' "$1""#)
}

#[test]
fn a_strangers_command_is_printed_and_not_run() {
    for key in ["subject", "baseline"] {
        let sandbox = Sandbox::new();
        let file = stored_hit(&sandbox, &wrong_compiler(&sandbox));
        let mut finding: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
        finding[key] = STRANGE.into();
        sandbox.write(&file, finding.to_string());
        std::fs::remove_file(sandbox.path("ran")).unwrap();
        for verb in ["replay", "reduce", "restore"] {
            sandbox.run(&[verb, "out"]).assert_refused(STRANGE);
        }
        assert!(!sandbox.path("ran").exists());
        sandbox.run(&["replay", "out", "--subject=builtin"]).expect(0);
        sandbox.run(&["reduce", "out", "--trust"]);
        assert!(sandbox.path("ran").exists());
    }
}

#[test]
fn a_command_that_the_user_gave_runs_but_not_its_namesake_in_another_folder() {
    let (own, other) = (Sandbox::new(), Sandbox::new());
    let file = stored_hit(&own, &wrong_compiler(&own));
    own.run(&["replay", "out"]).expect(1);

    wrong_compiler(&other);
    let mut command = other.command(&["replay", own.path(file).to_str().unwrap()]);
    crate::common::finish(command.env("XDG_STATE_HOME", own.path("state")))
        .assert_refused("--trust");
    assert!(!other.path("ran").exists());
}

#[test]
fn the_known_findings_name_only_harmless_commands() {
    let known =
        foldcheck::Results::read(
            &[concat!(env!("CARGO_MANIFEST_DIR"), "/../results/known").into()],
        );
    assert!(known.findings.len() >= 35 && known.errors.is_empty());
    for stored in known.findings {
        let mut specs = [&stored.finding.subject].into_iter().chain(&stored.finding.baseline);
        assert!(specs.all(|spec| foldcheck::Subject::is_harmless(spec)), "{}", stored.finding.id);
    }
}
