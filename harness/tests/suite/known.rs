//! A known bug hides no other.

use crate::common::{Sandbox, binary};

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
    sandbox.check(&less, &subject, &["--known=known", "--target=thumbv7m"]).expect(1);
    sandbox.check(&binary("f", "icmp sgt"), &subject, &["--known=known"]).expect(1);
}
