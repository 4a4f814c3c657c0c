//! A real bug in a stack protector: <https://github.com/llvm/llvm-project/issues/64999>.

use crate::common::{Sandbox, newest_llvm};

#[test]
fn a_guard_that_is_used_as_an_address_is_a_trap() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "f.ll",
        "@__stack_chk_guard = external global i8*\ndefine i32 @f() sspreq {  ret i32 5  }",
    );
    let check = |release: u32| {
        let subject = format!("llc-{release} -O2 -relocation-model=static");
        sandbox.run(&["check", "f.ll", "--subject", &subject, "--no-reduce", "--json"])
    };
    assert_eq!(check(14).expect(1).findings()[0]["kind"], "trap");
    if newest_llvm() >= 19 {
        check(newest_llvm()).expect(0);
    }
}
