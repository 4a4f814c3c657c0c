//! A compiler that takes only part of the IR, and says so with exit status 77.

use crate::common::{Sandbox, binary};

#[test]
fn declined_functions_are_skips_with_the_compilers_message_and_cost_about_one_run_each() {
    let sandbox = Sandbox::new();
    let script =
        r#"echo >> runs; grep -q ' = [su]div ' "$1" && { echo 'no division here' >&2; exit 77; }"#;
    let operations = ["add", "sub", "udiv", "xor", "mul", "and", "or", "sdiv"];
    let ir: String =
        (0..120).map(|index| binary(&format!("fn{index}"), operations[index % 8])).collect();
    let summary = sandbox.check(&ir, &sandbox.before_llc("cc", script), &[]).expect(0).json();
    assert_eq!(summary["programs"], 90);
    assert_eq!(
        summary["skip_reasons"],
        serde_json::json!({"the compiler declines it: no division here": 30})
    );
    let runs = sandbox.read("runs").lines().count();
    assert!(runs <= 60, "{runs} runs of the compiler");
}

#[test]
fn a_compiler_that_declines_most_programs_does_not_pass() {
    let sandbox = Sandbox::new();
    let subject = sandbox.before_llc("cc", r#"grep -qE 'udiv|float' "$1" && exit 77"#);
    let ir =
        binary("a", "udiv") + &binary("b", "add") + "define float @c(float %x) {\n ret float %x\n}";
    sandbox.check(&ir, &subject, &[]).assert_refused("only 1 of 3");
    sandbox.check(&ir, &subject, &["--min-compared=30%"]).expect(0);
}
