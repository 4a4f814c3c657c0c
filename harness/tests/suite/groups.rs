//! Bugs that need several functions in one module, and those that do not show twice.

use serde_json::Value;

use crate::common::{Run, Sandbox, binary, newest_llvm};

/// Ten functions, of which the third and the eighth have an `xor`.
fn ten_functions() -> String {
    let operation = |index| if index % 5 == 2 { "xor" } else { "add" };
    (0..10).map(|index| binary(&format!("fn{index}"), operation(index))).collect()
}

/// A compiler that does `misdeed` on a module with two `xor`s.
fn in_company(sandbox: &Sandbox, misdeed: &str) -> String {
    sandbox
        .before_llc("cc", &format!(r#"if [ "$(grep -c ' xor ' "$1")" -gt 1 ]; then {misdeed}; fi"#))
}

fn functions(example: &Value) -> usize {
    example["program"].as_str().expect("a program").matches("define ").count()
}

#[track_caller]
fn only_finding(sandbox: &Sandbox, run: Run) -> Value {
    let run = run.expect(1);
    let [finding] = &run.findings()[..] else { panic!("{run:?}") };
    sandbox.stored(finding)
}

#[test]
fn a_miscompile_or_a_crash_beside_another_function_is_reduced_replayed_and_reported() {
    for (misdeed, kind) in
        [(r#"sed -i 's/ xor / or /' "$1""#, "wrong-value"), ("kill -ABRT $$", "compiler-crash")]
    {
        let sandbox = Sandbox::new();
        // Two jobs must not part the functions of a file.
        let run = sandbox.check(&ten_functions(), &in_company(&sandbox, misdeed), &["--jobs=2"]);
        let finding = only_finding(&sandbox, run);
        assert_eq!(
            (&finding["kind"], functions(&finding["reduced"])),
            (&kind.into(), 2),
            "{finding}"
        );
        assert!(sandbox.run(&["replay", "results"]).expect(1).stdout.contains("reproduces"));
        sandbox.run(&["report", "results", "--out=page"]).expect(1);
        assert!(sandbox.read("page/index.html").contains("@helper0"));
        sandbox.before_llc("cc", "");
        sandbox.run(&["replay", "results"]).expect(0);
    }
}

#[test]
fn a_hang_beside_another_function_is_a_finding() {
    let sandbox = Sandbox::new();
    let ir = binary("a", "xor") + &binary("b", "xor");
    let run = sandbox.check(&ir, &in_company(&sandbox, "sleep 600"), &["--timeout=2s"]);
    let finding = only_finding(&sandbox, run);
    assert_eq!(
        (&finding["kind"], functions(&finding["original"])),
        (&"compiler-timeout".into(), 2)
    );
}

#[test]
fn a_function_that_is_declined_does_not_part_the_others() {
    let sandbox = Sandbox::new();
    let script = r#"grep -q udiv "$1" && exit 77
        [ "$(grep -c ' xor ' "$1")" -gt 1 ] && sed -i 's/ xor / or /' "$1""#;
    let ir = binary("a", "xor") + &binary("b", "udiv") + &binary("c", "xor");
    sandbox.check(&ir, &sandbox.before_llc("cc", script), &["--no-reduce"]).expect(1);
}

#[test]
fn a_hit_that_does_not_show_twice_is_kept_with_its_object() {
    for (misdeed, has_object) in
        [(r#"sed -i 's/ xor / or /' "$1""#, true), ("kill -SEGV $$", false), ("sleep 600", false)]
    {
        let sandbox = Sandbox::new();
        let subject =
            sandbox.before_llc("cc", &format!(r#"grep -q xor "$1" && mkdir once && {misdeed}"#));
        let run =
            sandbox.check(&(binary("a", "xor") + &binary("b", "add")), &subject, &["--timeout=5s"]);
        let finding = only_finding(&sandbox, run);
        assert_eq!(finding["not_repeatable"], true);
        let folder = format!("results/latest/{}", finding["id"].as_str().unwrap());
        assert_eq!(sandbox.path(format!("{folder}/batch.o")).exists(), has_object);
        assert_eq!(sandbox.read(format!("{folder}/batch.ll")).matches("define ").count(), 2);
        assert!(sandbox.read(format!("{folder}/report.md")).contains("not repeatable"));
        assert!(sandbox.run(&["replay", "results"]).expect(2).stdout.contains("not repeatable"));
        sandbox.run(&["reduce", "results"]).expect(1);
        sandbox.run(&["report", "results", "--out=page"]).expect(1);
    }
}

#[test]
fn the_functions_of_a_file_share_its_symbols_and_its_module_whatever_their_cpus() {
    let sandbox = Sandbox::new();
    let function = |name, attributes| {
        format!(
            "define i32 @{name}(i32 %x) {attributes} {{\n  call void @h()\n  %y = load i32, ptr @g\n  %r = xor i32 %x, %y\n  ret i32 %r\n}}\n"
        )
    };
    let ir = format!(
        "@g = global i32 5\ndeclare void @h()\n{}{}",
        function("a", ""),
        function("b", r#""target-features"="+thumb-mode""#)
    );
    let one_of_each =
        r#"[ "$(grep -cE '^(@|declare)' "$1")" = 2 ] && [ "$(grep -c 'load.*@' "$1")" = 2 ]"#;
    let subject = in_company(&sandbox, &format!(r#"{one_of_each} && sed -i 's/ xor / or /' "$1""#));
    let finding = only_finding(&sandbox, sandbox.check(&ir, &subject, &[]));
    assert_eq!(functions(&finding["reduced"]), 2, "{finding}");
    sandbox.run(&["replay", "results"]).expect(1);
}

#[test]
fn a_hang_that_the_baseline_shares_hides_no_new_one() {
    let sandbox = Sandbox::new();
    let hanging = |name, pattern| {
        sandbox.before_llc(name, &format!(r#"grep -qE '{pattern}' "$1" && sleep 600"#))
    };
    std::fs::create_dir(sandbox.path("corpus")).unwrap();
    sandbox.write(
        "corpus/two.ll",
        binary("a", "add").replace(") {", ") minsize {")
            + &binary("b", "add").replace(") {", ") optsize {"),
    );
    let (new, old) = (hanging("new", "minsize|optsize"), hanging("old", "minsize"));
    let args = [
        "run",
        "--seed=1",
        "--corpus=corpus",
        "--count=2",
        "--batch=1",
        "--jobs=1",
        "--timeout=2s",
        "--only-new",
    ];
    sandbox.run(&[&args[..], &["--subject", &new, "--baseline", &old]].concat()).expect(1);
}

#[test]
fn a_slow_batch_is_no_hang() {
    let sandbox = Sandbox::new();
    // Each function is well within the limit, and all together are not.
    let subject =
        sandbox.before_llc("cc", r#"sleep "$(grep -c ^define "$1" | awk '{ print $1 * 0.3 }')""#);
    let run = sandbox.check(&ten_functions(), &subject, &["--timeout=2s"]).expect(0);
    assert_eq!(run.json()["programs"], 10);
}

#[test]
fn a_campaign_finds_a_fault_in_outlined_functions() {
    let sandbox = Sandbox::new();
    let release = newest_llvm();
    // Only what was outlined from several functions is made wrong.
    let edit = r#"/^[A-Za-z_0-9]+:/ { name = substr($1, 1, length($1) - 1) }
        NR == FNR { if ($1 ~ /^b/ && $2 ~ /^OUTLINED/ && !seen[$2, name]++) callers[$2]++; next }
        callers[name] > 1 { sub(/\teor/, "\torr") }
        { print }"#;
    let script = format!(
        r#"llc-{release} -O2 -enable-machine-outliner "$1" -o "$2.s" &&
        awk '{edit}' "$2.s" "$2.s" | llvm-mc-{release} -triple=thumbv7m-none-eabi -filetype=obj -o "$2""#
    );
    let subject = sandbox.compiler("cc", &script);
    let args = [
        "run",
        "--seed=1",
        "--count=4000",
        "--jobs=1",
        "--max-findings=1",
        "--json",
        "--target=thumbv7m",
    ];
    let run = sandbox.run(&[&args[..], &["--features=branches", "--subject", &subject]].concat());
    let finding = only_finding(&sandbox, run);
    assert!((2..=3).contains(&functions(&finding["reduced"])), "{finding}");
    assert!(
        finding["evidence"]["wrong"]["assembly"].as_str().unwrap().contains("OUTLINED_FUNCTION")
    );
}
