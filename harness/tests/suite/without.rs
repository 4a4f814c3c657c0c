//! `--without` and `--features` with single operations and types.

use crate::common::Sandbox;

#[test]
fn a_compiler_never_meets_what_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "corpus.ll",
        sandbox.run(&["gen", "--seed=2", "--count=40", "--without=extensions"]).expect(0).stdout,
    );
    let picky = format!(
        r#"! grep -Eq ' (xor i1|fneg) |double' "$1" && {} compile "$1" --emit obj -o "$2""#,
        env!("CARGO_BIN_EXE_foldcheck")
    );
    let subject = sandbox.compiler("picky", &picky);
    for source in ["--shard=0/1", "--corpus=corpus.ll", "--exhaustive=1"] {
        let args = ["run", "--seed=1", "--count=150", "--json", "--subject", &subject, source];
        let run = sandbox.run(&[&args[..], &["--without=xor.i1,fneg,double"]].concat()).expect(0);
        assert!(run.json()["programs"].as_u64() > Some(135), "{run:?}");
    }
    let text = |list| sandbox.run(&["gen", "--seed=1", "--count=200", list]).expect(0).stdout;
    let (only, without) = (text("--features=double"), text("--without=double"));
    assert!(only.contains("double") && !only.contains("float"));
    assert!(without.contains("float") && !without.contains("double"));
}

#[test]
fn a_name_that_cannot_be_used_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", "--without=fnge"]).assert_refused("did you mean `fneg`?");
    sandbox.run(&["gen", "--features=add.i1"]).assert_refused("cannot be switched on alone");
    sandbox.run(&["run", "--exhaustive=1", "--without=i1"]).assert_refused("is left out");
}
