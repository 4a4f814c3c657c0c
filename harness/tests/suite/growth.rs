//! `--grow` and `--aim`.

use serde_json::Value;

use crate::common::{Sandbox, binary, newest_llvm};

fn run(sandbox: &Sandbox, more: &[&str]) -> Value {
    let args = ["run", "--seed=1", "--jobs=1", "--json", "--reach", "--no-reduce"];
    sandbox.run(&[&args, more].concat()).json()
}

fn pairs(summary: &Value) -> usize {
    summary["reach"]["opcode_pairs"].as_object().expect("opcode pairs").len()
}

#[test]
fn a_folder_remembers_what_was_seen_and_is_a_corpus() {
    let sandbox = Sandbox::new();
    let grow = || run(&sandbox, &["--count=400", "--grow=kept/programs"]);
    let (first, files) = (grow(), sandbox.path("kept/programs").read_dir().unwrap().count() as u64);
    assert_eq!((&first["grown"], &first["findings"]), (&files.into(), &serde_json::json!([])));

    sandbox.write("kept/programs/notes.ll", b"\xff not IR");
    let second = grow()["grown"].as_u64().unwrap();
    assert!(files > 50 && 2 * second < files, "{files}, then {second}");
    assert_eq!(std::fs::read(sandbox.path("kept/programs/notes.ll")).unwrap(), b"\xff not IR");
    sandbox.run(&["run", "--count=200", "--seed=1", "--corpus=kept/programs"]).expect(0);

    sandbox.write("file", "");
    sandbox.run(&["run", "--count=1", "--grow=file"]).assert_refused("not a folder");
}

#[test]
fn growing_reaches_more_opcode_pairs_than_as_many_fresh_programs() {
    let subject = format!("--subject=llc-{} -O2", newest_llvm());
    let args = [
        &*subject,
        "--count=800",
        "--batch=100",
        "--only-new",
        "--without=subnormals,large-functions",
    ];
    let blind = run(&Sandbox::new(), &args);
    let grown = run(&Sandbox::new(), &[&args[..], &["--grow=kept"]].concat());
    assert!(pairs(&grown) > pairs(&blind), "{} and {}", pairs(&grown), pairs(&blind));
    assert!(grown["programs"].as_u64() > Some(760), "{}", grown["skip_reasons"]);
}

#[test]
fn an_aimed_campaign_executes_its_opcode_far_more_often() {
    let programs_with_it = |more: &[&str]| {
        let summary = run(&Sandbox::new(), &[&["--count=1500"], more].concat());
        (
            summary["reach"]["operand_forms"]["vabs.f32 s, s"].as_u64().unwrap(),
            summary["aimed"].clone(),
        )
    };
    let ((blind, _), (aimed, counts)) =
        (programs_with_it(&[]), programs_with_it(&["--aim=VABS.F32"]));
    assert!(aimed > 5 * blind && aimed > 750, "{aimed} and {blind}");
    assert_eq!(counts["vabs.f32"], aimed);
}

#[test]
fn an_aim_that_is_never_executed_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["run", "--count=50", "--aim=t2SMLAD"])
        .assert_refused("no program executed `t2smlad`");
    sandbox.run(&["run", "--count=50", "--aim="]).assert_refused("empty opcode");
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_corpus_gives_a_target_only_what_it_has() {
    let sandbox = Sandbox::new();
    let dsp = "declare i32 @llvm.arm.qadd(i32, i32)
        define i32 @dsp(i32 %x, i32 %y) {
          %r = call i32 @llvm.arm.qadd(i32 %x, i32 %y)
          ret i32 %r
        }";
    sandbox.write("both.ll", format!("{dsp}\n{}", binary("plain", "add")));
    let subject = format!("--subject=llc-{}", newest_llvm());
    let summary =
        run(&sandbox, &["--count=20", "--corpus=both.ll", "--target=thumbv6m-none-eabi", &subject]);
    assert_eq!([&summary["programs"], &summary["untriaged"]], [20, 0]);
}
