//! Code that would misbehave on real hardware is a finding, and code that would not is none.
//!
//! Each file of `wrong-compiles/` names an edit of its IR or of llc's assembly, the rule that the
//! edited code breaks, and some words of the finding.

use std::path::Path;

use serde_json::Value;

use crate::common::{Sandbox, newest_llvm};

/// llc with `sed` scripts for its input and its output. They spare the probes, which lack 4242.
fn edited_llc(sandbox: &Sandbox, target: &str, flags: &str, [ir, assembly]: [&str; 2]) -> String {
    sandbox.write("ir.sed", ir);
    sandbox.write("assembly.sed", assembly);
    let release = newest_llvm();
    let script = format!(
        r#"edit() {{ if grep -q 4242 "$1"; then sed -f "$2"; else cat; fi; }}
        edit "$1" ir.sed < "$1" | llc-{release} -O2 {flags} | edit "$1" assembly.sed |
            llvm-mc-{release} -triple={target} {flags} -filetype=obj -o "$2""#
    );
    format!("{} {flags}", sandbox.compiler("edited", &script))
}

fn symptom_of(sandbox: &Sandbox, finding: &Value) -> Value {
    sandbox.stored(finding)["original"]["symptom"].clone()
}

#[test]
fn each_wrong_compile_is_caught_by_its_rule() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wrong-compiles");
    let paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(paths.len() >= 30);
    let mut problems = Vec::new();
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let header = |name: &str| {
            let prefix = format!("; {name}: ");
            text.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap_or_default()
        };
        let (sandbox, target) = (Sandbox::new(), header("target"));
        let check = |edits| {
            let subject = edited_llc(&sandbox, target, header("flags"), edits);
            sandbox.check(&text, &subject, &["--target", target, "--no-reduce"])
        };
        let right = check(["", ""]);
        let wrong = check([header("edit ir"), header("edit assembly")]);
        let symptom =
            wrong.findings().first().map(|it| symptom_of(&sandbox, it)).unwrap_or_default();
        let is_caught = symptom["rule"].as_str().unwrap_or("none") == header("rule")
            && symptom.to_string().contains(header("says"));
        if right.status != Some(0) || wrong.status != Some(1) || !is_caught {
            problems.push(format!("{}: {:?}, then {symptom}", path.display(), right.status));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn a_report_names_the_rule_and_what_sets_the_bug_off() {
    let sandbox = Sandbox::new();
    let (target, edit) =
        ("thumbv7m-none-eabi", r"s/\tbx\tlr/str r0, [sp, #-4]\nldr r0, [sp, #-4]\n&/");
    let subject = edited_llc(&sandbox, target, "", ["", edit]);
    sandbox.write("case.ll", "define i32 @f() {  ret i32 4242  }");
    let run =
        sandbox.run(&["check", "case.ll", "--subject", &subject, "--target", target, "--out=out"]);
    let folders = sandbox.path("out").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let report = folders.map(|folder| folder.join("report.md")).find(|path| path.exists()).unwrap();
    for text in [run.expect(1).stdout, sandbox.read(report)] {
        assert!(text.contains("when:     an interrupt before `ldr r0, [sp, #-"), "{text}");
        assert!(text.contains("rule:     Nothing may be kept below sp"), "{text}");
    }
}

/// Everything here is at the edge of a rule, and within it.
const WITHIN_THE_RULES: &str = "
    @shared = global [4 x i32] zeroinitializer
    define i24 @widened(ptr %p) {
      %three = load i24, ptr %p, align 4
      ret i24 %three
    }
    define i32 @speculated(ptr dereferenceable(64) align 4 %p, i1 %wanted) {
    entry:
      br i1 %wanted, label %read, label %done
    read:
      %far = getelementptr i32, ptr %p, i32 15
      %value = load i32, ptr %far
      br label %done
    done:
      %result = phi i32 [ %value, %read ], [ 0, %entry ]
      ret i32 %result
    }
    define i32 @speculated_beside_volatile(i1 %wanted) {
    entry:
      %first = load volatile i32, ptr @shared
      br i1 %wanted, label %read, label %done
    read:
      %value = load i32, ptr @shared
      br label %done
    done:
      %plain = phi i32 [ %value, %read ], [ 3, %entry ]
      %second = load volatile i32, ptr @shared
      %difference = sub i32 %first, %second
      %result = xor i32 %difference, %plain
      ret i32 %result
    }
    define i64 @wide_register(i64 %value, ptr %packed) {
      store volatile i64 %value, ptr inttoptr (i32 1073741824 to ptr), align 8
      store volatile i32 1, ptr %packed, align 1
      %back = load volatile i64, ptr inttoptr (i32 1073741824 to ptr), align 8
      ret i64 %back
    }
    define i32 @outermost_registers(i1 %last) {
      %at = select i1 %last, ptr inttoptr (i32 -4 to ptr), ptr inttoptr (i32 -8 to ptr)
      store volatile i32 1, ptr %at
      %value = load volatile i32, ptr inttoptr (i32 1073741824 to ptr), align 1073741824
      ret i32 %value
    }
    define i32 @indexed_register(i32 %index) {
      %low = and i32 %index, 1023
      %at = getelementptr inbounds i32, ptr inttoptr (i32 -536813312 to ptr), i32 %low
      %value = load volatile i32, ptr %at
      ret i32 %value
    }
    define void @copied_onto_itself(ptr %p, i32 %count) {
      %length = and i32 %count, 15
      call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %p, i32 %length, i1 true)
      ret void
    }
    declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)";

#[test]
fn what_the_rules_allow_passes() {
    for target in ["armv7a-linux-gnueabihf", "thumbv7m-none-eabi", "thumbv6m-none-eabi"] {
        let run =
            Sandbox::new().check(WITHIN_THE_RULES, "opt-N -O2 | llc-N -O2", &["--target", target]);
        assert_eq!(run.expect(0).json()["programs"], 7);
    }
}

#[test]
fn a_compiler_that_is_told_of_one_thread_may_add_stores() {
    let text = include_str!("../wrong-compiles/store-of-the-same-bytes.ll");
    let edit = text.lines().find_map(|line| line.strip_prefix("; edit ir: ")).unwrap();
    let sandbox = Sandbox::new();
    let subject = edited_llc(&sandbox, "armv7a-linux-gnueabihf", "", [edit, ""]);
    sandbox.check(text, &subject, &["--no-reduce"]).expect(1);
    sandbox.check(text, &format!("{subject} -mthread-model single"), &[]).expect(0);
}

/// `sed` scripts for the IR, each with a target on which it does harm.
const CARELESS: [(&str, &str); 4] = [
    (r"s/\(load\|store\) volatile/\1/", "thumbv7m-none-eabi"),
    (r"s/\(\(load\|store\) \(volatile \)\?i32.*align\) [12]\b/\1 4/", "thumbv6m-none-eabi"),
    (r"/^define/{s/ptr noalias /ptr /g;s/\([(,] \?ptr\) /\1 noalias /g}", "armv7a-linux-gnueabihf"),
    (r"s/llvm\.memmove/llvm.memcpy/;/^declare.*llvm\.memcpy/d", "thumbv7m-none-eabi"),
];

#[test]
fn generated_programs_reach_volatile_alignment_and_overlap() {
    for (edit, target) in CARELESS {
        let sandbox = Sandbox::new();
        let subject = sandbox.compiler(
            "careless",
            &format!(
                "sed '{edit}' \"$1\" | llc-{} -O2 -mattr=+strict-align -filetype=obj -o \"$2\"",
                newest_llvm()
            ),
        );
        let count = |features: &str| {
            let features = format!("--features={features}");
            let args = ["--target", target, "--seed=1", "--count=800", "--no-reduce", "--json"];
            sandbox.run(&[&["run", "--subject", &subject, &features][..], &args].concat()).status
        };
        assert_eq!(count("memory,volatile,devices,intrinsics"), Some(1), "{edit}");
    }
}
