//! Runs the scripts, with real LLVM tools and qemu-arm.

mod folder;
mod rules;
mod runtime;

use foldcheck_arch::Target;
use foldcheck_gen::{Feature, Features};
use foldcheck_ir::{Case, Element, Lane, Module, VolatilePlace};
use foldcheck_toolchain::join;

use self::folder::{Folder, assembler, first_case, is_installed, newest_llvm, test_of};
use super::*;
use crate::oracle::{Build, Oracle, Test, Verdict};
use crate::workload::Generated;

#[test]
fn real_bugs_show_on_a_wrong_release_and_not_on_a_right_one() {
    let newest = newest_llvm();
    let bugs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real-bugs").read_dir().unwrap();
    let (mut shown, mut fixed) = (0, 0);
    for bug in bugs.map(|bug| bug.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(bug).unwrap();
        let header = |name: &str| {
            let line = text.lines().find_map(|line| line.strip_prefix(&format!("; {name}: ")));
            line.unwrap().split('(').next().unwrap().trim()
        };
        let test = test_of(&text, header("input"));
        let folder_on = |releases: &str| {
            let mut releases = header(releases).split(' ');
            let release = releases.rfind(|release| is_installed(&format!("llc-{release}")))?;
            let spec = header("subject").replace("llc-22", &format!("llc-{newest}"));
            let target = header("target").parse().unwrap();
            Some(Folder::new(&test, &spec.replace("{v}", release), target))
        };
        let wrong = folder_on("wrong on").expect("a release that is wrong");
        let (expected, actual) = (header("right value"), header("wrong value"));
        wrong.expect(1, &format!("expected {expected}, actual {actual}\n"));
        assert_eq!(wrong.confirm(), Confirmation::Confirmed);
        shown += 1;
        if let Some(right) = folder_on("right on") {
            assert_eq!(right.confirm(), Confirmation::NotConfirmed, "{text}");
            fixed += 1;
        }
    }
    assert!(shown >= 9 && fixed >= 6, "{shown} shown, {fixed} fixed");
}

/// Flips a bit of the first lane that is wholly specified.
fn perturb_lanes(lanes: &mut [Lane]) -> Option<()> {
    let (bits, lane) = lanes.iter_mut().find_map(|lane| Some((lane.as_exact()?, lane)))?;
    *lane = Element::Bits(bits ^ 1).into();
    Some(())
}

type Perturbation = fn(&mut Case) -> Option<()>;

/// Each makes an expectation wrong, if the case has one of its kind, at a place with this name.
const PERTURBATIONS: [(&str, Perturbation); 3] = [
    ("the result", |case| perturb_lanes(&mut case.expected.result)),
    ("byte ", |case| {
        let mut bytes = Vec::from_iter(case.expected.memory.bytes_from(0));
        bytes.iter_mut().rfind(|byte| byte.known & 1 == 1)?.bits ^= 1;
        case.expected.memory = bytes.into_iter().collect();
        Some(())
    }),
    ("argument ", |case| perturb_lanes(&mut case.expected.calls.last_mut()?.args)),
];

/// Takes at least `count` programs for each target, and more until each perturbation has shown.
fn assert_generated_programs_pass_until_perturbed(count: u64) {
    for (seed, &target) in (1..).zip(Target::COMMON) {
        let mut programs = Generated::new(seed);
        programs.features =
            Features::ALL.without(Feature::FloatVectors).without(Feature::SignallingNans);
        let (workload, spec) = (programs.into(), format!("llc-{} -O2", newest_llvm()));
        let build = build_of(&spec, target);
        let mut oracle = Oracle::default();
        let (mut passed, mut untried) = (0, PERTURBATIONS.to_vec());
        for position in 0..1000 {
            let test = first_case(&workload, position, target);
            let Some(case) = test.cases.first() else { continue };
            let applies = |(_, perturb): &(_, Perturbation)| perturb(&mut case.clone()).is_some();
            if (passed >= count && !untried.iter().any(applies))
                || !matches!(oracle.judge_alone(&build, &test).unwrap(), Verdict::Right)
            {
                continue;
            }
            Folder::new(&test, &spec, target).expect(0, script::RIGHT);
            passed += 1;
            for (place, perturb) in untried.extract_if(.., |each| applies(each)) {
                let mut test = test.clone();
                perturb(&mut test.cases[0]);
                Folder::new(&test, &spec, target).expect(1, place);
            }
            if passed >= count && untried.is_empty() {
                break;
            }
        }
        assert!(passed >= count && untried.is_empty(), "{target}");
    }
}

#[test]
fn a_few_generated_programs_pass_until_perturbed() {
    assert_generated_programs_pass_until_perturbed(3);
}

#[test]
#[ignore = "takes minutes"]
fn many_generated_programs_pass_until_perturbed() {
    assert_generated_programs_pass_until_perturbed(40);
}

/// Takes `count` programs for each target and level, of which each has volatile accesses or a
/// pointer into a global.
fn assert_right_code_passes_every_check(count: usize) {
    let (mut devices, mut pointers) = (0, 0);
    for (seed, &target) in (1..).zip(Target::COMMON) {
        let mut programs = Generated::new(seed);
        // The driver cannot watch an exclusive access.
        programs.features = Features::ALL.without(Feature::Atomics);
        let (workload, mut oracle) = (programs.into(), Oracle::default());
        let mut tests = (0..).flat_map(|position| {
            let test = first_case(&workload, position, target);
            let case = test.cases.first()?;
            let prepared = PreparedTest::new(&test, None, &build_of("llc-14", target)).ok()?;
            let has_pointer = !prepared.emulator_inputs()[0].global_pointers.is_empty();
            (has_pointer || !case.expected.volatile.is_empty()).then(|| (test.clone(), has_pointer))
        });
        for level in ["-O0", "-O2"] {
            let spec = format!("llc-{} {level}", newest_llvm());
            let build = build_of(&spec, target);
            let is_right = |(test, _): &(Test, bool)| {
                matches!(oracle.judge_alone(&build, test).unwrap(), Verdict::Right)
            };
            for (test, has_pointer) in tests.by_ref().filter(is_right).take(count) {
                Folder::strictest(&test, &spec, target).expect(0, script::RIGHT);
                let mut places = test.cases[0].expected.volatile.iter().map(|it| it.place);
                devices += usize::from(places.any(|it| matches!(it, VolatilePlace::Device(_))));
                pointers += usize::from(has_pointer);
            }
        }
    }
    assert!(devices > 0 && pointers > 0, "{devices} with devices, {pointers} with pointers");
}

fn build_of(spec: &str, target: Target) -> Build {
    Build::new(&Subject::new(spec).unwrap(), &Setup { target, ..Setup::default() }).unwrap()
}

#[test]
fn a_few_right_programs_pass_every_check() {
    assert_right_code_passes_every_check(2);
}

#[test]
#[ignore = "takes minutes"]
fn many_right_programs_pass_every_check() {
    assert_right_code_passes_every_check(25);
}

#[test]
fn every_kind_of_misbehaviour_shows() {
    let store =
        test_of("define zeroext i1 @f(ptr %p) {\nstore i8 0, ptr %p\nret i1 0\n}", "buffer");
    let call = test_of("declare void @g()\ndefine void @f() {\ncall void @g()\nret void\n}", "");
    let nan = test_of("define float @f(float %x) {\n%y = fdiv float %x, %x\nret float %y\n}", "0");
    for (test, body, message) in [
        (&store, "udf #0", "a trap with signal 0x4"),
        (&store, "mov sp, #0; push {r0}", "a trap with signal 0xb"),
        (&store, "b f", "a hang"),
        (&store, "mov r4, #0; bx lr", "register r4"),
        (&store, "vmov s31, r0; bx lr", "register s31"),
        (&store, "push {r0}; bx lr", "register sp"),
        (&store, "str r0, [sp]; bx lr", "a 4-byte store of 0x20000000 to "),
        (&store, "str r0, [r0, #256]; bx lr", "to 0x20000100 at .text+0x0"),
        (&store, "mov r0, #2; bx lr", "extension of the result (r0): expected 0x0, actual 0x2"),
        (&call, "bx lr", "the number of calls: expected 0x1, actual 0x0"),
        (&call, "push {r4, lr}; bl ext0; bl ext0", "of calls: expected 0x1, actual 0x2"),
        (&call, "push {lr}; bl ext0; pop {pc}", "sp modulo 8 at call 1"),
        (&call, "push {r4, lr}; mov ip, r5; bl ext0; mov r5, ip; pop {r4, pc}", "register r5"),
        (&nan, "movw r0, #0; movt r0, #0xff80; vmov s0, r0; bx lr", "a NaN, actual 0xff800000"),
    ] {
        Folder::new(test, &assembler(body), Target::default()).expect(1, message);
    }
}

#[test]
fn what_cannot_be_built_or_seen_is_unavailable() {
    let test = test_of("define i1 @f() {\nret i1 1\n}", "");
    // Bit 0 is set in every byte of the driver's junk, but not of the emulator's.
    let stack_junk = "ldrb r0, [sp, #-1]; ldrb r1, [sp, #-2]; and r0, r0, r1; bx lr";
    for (spec, reason) in [
        ("false {in} {out}".to_owned(), "does not compile"),
        (assembler("b __no_such_helper"), "__no_such_helper"),
        (assembler(stack_junk), "junk"),
    ] {
        let confirmation = Folder::new(&test, &spec, Target::default()).confirm();
        let is_as_expected =
            matches!(&confirmation, Confirmation::Unavailable(why) if why.contains(reason));
        assert!(is_as_expected, "{spec}: {confirmation:?}");
    }
    let folder = Folder::new(&test, "llc-14", Target::default());
    for (variable, tool) in
        [("LLVM_MC", "no-such-tool"), ("LD_LLD", "false"), ("QEMU_ARM", "false")]
    {
        assert_eq!(folder.run_with(variable, tool), Some(125), "{variable}");
    }
}

#[test]
fn a_relative_path_works_from_anywhere_and_words_stay_text() {
    let test = test_of("define i1 @f() {\nret i1 1\n}", "");
    let script = r#"test -f "$1" && test ${#2} = 17 && llc-14 -filetype=obj "${0#in=}" -o "$3""#;
    let words = ["sh", "-c", script, "in={in}", "./Cargo.toml", "$(exit) '{a,b}\n;*", "{out}"];
    let spec = join(&words.map(str::to_owned));
    let folder = Folder::new(&test, &spec, Target::default());
    assert_eq!(folder.run_with("COMPILER_DIR", ""), Some(0));
    assert_eq!(folder.run_with("COMPILER_DIR", "/"), Some(125));
}

#[test]
fn a_compiler_may_have_an_equals_sign_in_its_path() {
    let (test, tools) =
        (test_of("define i1 @f() {\nret i1 1\n}", ""), tempfile::tempdir().unwrap());
    let compiler = tools.path().join("assertions=on");
    std::os::unix::fs::symlink("/bin/sh", &compiler).unwrap();
    let arguments = r#"-c 'llc-14 -filetype=obj "$0" -o "$1"' {in} {out}"#;
    let spec = format!("{} {arguments}", compiler.display());
    Folder::new(&test, &spec, Target::default()).expect(0, script::RIGHT);
    let command =
        compile_command(&Subject::new(&spec).unwrap(), &Setup::default(), &Module::default());
    assert!(command.starts_with(&format!("'{}' ", compiler.display())), "{command}");
}

#[test]
fn protected_code_runs_on_every_target() {
    let text = "declare void @g(ptr)
        define i32 @f() {\n%a = alloca [12 x i8]\ncall void @g(ptr %a)\nret i32 5\n}";
    let (test, llvm) = (test_of(text, ""), newest_llvm());
    let folder = |target: Target, attributes: &str, flags: &str| {
        let script = format!(
            r#"sed '/^define/s/ {{$/ {attributes} {{/' "$0" | llc-{llvm} {} {flags} -filetype=obj -o "$1""#,
            target.flags.llc.join(" ")
        );
        let spec = join(&["sh", "-c", &script, "{in}", "{out}"].map(str::to_owned));
        Folder::new(&test, &spec, target)
    };
    for &target in Target::COMMON {
        for model in ["-relocation-model=static", "-relocation-model=pic"] {
            folder(target, "sspreq uwtable", model).expect(0, script::RIGHT);
        }
    }
    let signed = r#""sign-return-address"="all" "branch-target-enforcement"="true""#;
    folder(Target::THUMBV7EM, signed, "").expect(0, script::RIGHT);
    let twice = "ldr r0, =__stack_chk_guard; ldr r0, [r0]; ldr r0, [r0]; bx lr";
    Folder::new(&test, &assembler(twice), Target::default()).expect(1, "a trap with signal 0xb");
}

#[test]
fn the_built_in_compiler_needs_no_executable() {
    let test = test_of("define i8 @f(i8 %x) {\n%y = mul i8 %x, 3\nret i8 %y\n}", "5");
    let folder = Folder::new(&test, "builtin --no-fold", Target::default());
    assert_eq!(folder.confirm(), Confirmation::NotConfirmed);
    assert_eq!(folder.run_with("FOLDCHECK", "false"), Some(125));
}

#[test]
fn the_compile_command_has_every_stage() {
    let command =
        |spec| compile_command(&Subject::new(spec).unwrap(), &Setup::default(), &Module::default());
    assert_eq!(
        command("builtin --no-fold"),
        "foldcheck compile repro.ll --subject 'builtin --no-fold' --emit obj -o repro.o"
    );
    assert_eq!(
        command("opt-14 '-passes=default<O2>' | llc-14 -O0"),
        "opt-14 -mtriple=armv7a-linux-gnueabihf -mattr=+neon '-passes=default<O2>' repro.ll \
         -o stage0.bc && llc-14 -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O0 -filetype=obj \
         stage0.bc -o repro.o"
    );
}
