//! The fate of attributes, flags and metadata, and how each release is given those that are kept.

use std::io::Write;
use std::process::{Command, Stdio};

use foldcheck_ir::{Attributes, Dialect, Input, Interpreter, Program, parse};

const KEPT: &str = include_str!("../attributes/kept.ll");
const REMOVED: &str = include_str!("../attributes/removed.ll");

fn program(source: &str, name: &str) -> Program {
    let module = parse(source).expect(source).module;
    module.extract(module.function_named(name).expect(name)).0
}

#[test]
fn what_is_kept_is_printed_as_it_was_written() {
    let program = program(KEPT, "f");
    assert!(program.removed().is_empty(), "{:?}", program.removed());
    assert_eq!(Some(&*program.to_string()), KEPT.split_once('\n').map(|(_, rest)| rest));
}

#[test]
fn what_is_removed_is_listed_and_not_printed() {
    for (name, expected) in REMOVED.lines().filter_map(|it| it.strip_prefix("; @")?.split_once(':'))
    {
        let once = program(REMOVED, name);
        let listed = once.removed().into_iter().map(|removed| {
            format!("{}{}", removed.name, if removed.is_permission { "*" } else { "" })
        });
        assert_eq!(Vec::from_iter(listed).join(", "), expected.trim(), "@{name}");
        assert!(program(&once.to_string(), name).removed().is_empty(), "{once}");
    }
}

/// Releases that are not installed are passed over.
#[test]
fn every_release_accepts_what_is_printed_for_it() {
    for major in 13..=22 {
        let mut opt = Command::new(format!("opt-{major}"));
        opt.args(["-passes=verify", "-disable-output"]).stdin(Stdio::piped());
        let Ok(mut opt) = opt.spawn() else { continue };
        let text = program(KEPT, "f").module.display(Dialect::llvm(major)).to_string();
        opt.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        assert!(opt.wait().unwrap().success(), "opt-{major} refuses\n{text}");
        assert!(program(&text, "f").removed().is_empty(), "{text}");
    }
}

#[test]
fn an_old_release_gets_no_metadata_that_would_be_undefined_where_it_is_poison_now() {
    let text = program(KEPT, "f").module.display(Dialect::llvm(16)).to_string();
    assert!(text.contains("!range !{i8 0, i8 2}") && text.contains("!range !{i8 0, i8 4}"));
    assert!(!text.contains("i32 -5"), "{text}");
}

#[test]
fn module_flags_become_attributes_or_are_listed() {
    let source = r#"
        target triple = "thumbv8.1m.main-none-eabi"
        define void @f() { ret void }
        define void @own() "sign-return-address"="none" "branch-target-enforcement"="false" { ret void }
        !llvm.module.flags = !{!0, !1, !2, !3, !4}
        !0 = !{i32 8, !"sign-return-address", i32 1}
        !1 = !{i32 8, !"sign-return-address-all", i32 1}
        !2 = !{i32 8, !"branch-target-enforcement", i32 1}
        !3 = !{i32 8, !"PIC Level", i32 2}
        !4 = !{i32 7, !"Dwarf Version", i32 5}"#;
    assert_eq!(parse(source).unwrap().triple.as_deref(), Some("thumbv8.1m.main-none-eabi"));
    let (f, own) = (program(source, "f"), program(source, "own"));
    assert!(f.to_string().contains(r#""branch-target-enforcement" "sign-return-address"="all""#));
    assert!(own.to_string().contains(r#"() "sign-return-address"="none" {"#), "{own}");
    assert!(f.removed().iter().map(|it| &it.name).eq(["the module flag PIC_Level"]));
}

#[test]
fn a_function_that_cannot_be_called_is_skipped() {
    let source = r#"define void @a() naked { unreachable }
        define void @b() #0 { ret void }
        attributes #0 = { "interrupt"="IRQ" nounwind }"#;
    let reasons = parse(source).unwrap().skipped.into_iter().map(|skip| skip.reason);
    assert!(reasons.eq(["the attribute naked", "the attribute \"interrupt\""]));
}

#[test]
fn a_set_never_holds_attributes_that_exclude_each_other() {
    let set = |keys: &str| {
        let mut attributes = Attributes::default();
        keys.split(' ').for_each(|key| assert!(attributes.add(key), "{key}"));
        attributes
    };
    assert!(set("minsize optsize alwaysinline optnone").keys().eq(["noinline", "optnone"]));
    let mut attributes = set("optnone sspreq");
    attributes.add_missing(&set("fastcc minsize nounwind sspstrong"));
    assert!(attributes.keys().eq(["noinline", "nounwind", "optnone", "sspreq"]));
    attributes.remove("noinline");
    assert!(attributes.keys().eq(["nounwind", "sspreq"]) && !attributes.add("readnone"));

    attributes.set("denormal-fp-math", "ieee,ieee");
    assert!(!attributes.changes_meaning());
    attributes.set("no-nans-fp-math", "true");
    assert!(attributes.changes_meaning());
}

#[test]
fn a_declared_callee_reaches_noalias_memory_only_through_its_arguments() {
    let source = "declare void @ext(ptr)
        define void @f(ptr noalias %p) {
          store i8 1, ptr %p
          call void @ext(ptr null)
          call void @ext(ptr %p)
          ret void
        }";
    let program = program(source, "f");
    let mut writes = 0;
    for seed in 0..20 {
        let args = vec![Input::buffer_address(0).into()];
        let input = Input { args, buffers: vec![vec![0; 8]], seed, ..Input::default() };
        let calls = Interpreter::new(&program).run(&input).unwrap().calls;
        assert!(calls[0].writes.is_empty() && calls[0].memory.first_difference(0, &[7]).is_none());
        assert_eq!(calls[1].memory.first_difference(0, &[7]), Some(0));
        writes += calls[1].writes.len();
    }
    assert!(writes > 0);
}
