//! Big-endian targets, ARMv8.1-M, and the engine that runs what Unicorn lacks.

use std::process::Stdio;

use crate::common::real_bugs::RealBug;
use crate::common::{Sandbox, binary, finish, newest_llvm, wait_until};

const M55: &str = "--target=thumbv8.1m.main-none-eabihf";
const BIG_M55: &str = "--target=thumbebv8.1m.main-none-eabihf";

/// llc for a Cortex-M55, with a sed script between it and the assembler.
fn edited_m55(sandbox: &Sandbox, script: &str) -> String {
    let (release, flags) = (newest_llvm(), "-mcpu=cortex-m55");
    let assemble =
        format!("llvm-mc-{release} -triple=thumbv8.1m.main-none-eabihf {flags} -filetype=obj");
    sandbox.compiler(
        "cc",
        &format!("llc-{release} -O2 {flags} \"$1\" -o - | sed '{script}' | {assemble} -o \"$2\""),
    )
}

#[test]
fn reported_bugs_are_flagged_on_the_releases_that_have_them() {
    for (bug, release) in
        RealBug::further().iter().flat_map(|bug| [(bug, 14), (bug, newest_llvm())])
    {
        let statuses = [("wrong on", 1), ("right on", 0)].into_iter();
        for (_, status) in statuses.filter(|(header, _)| bug.releases(header).contains(&release)) {
            bug.check(&Sandbox::new(), release, &["--no-reduce"]).expect(status);
        }
    }
}

#[test]
fn a_big_endian_finding_is_reduced_and_confirmed_without_foldcheck() {
    let (sandbox, bug) = (Sandbox::new(), RealBug::named("further/be-vorr-imm"));
    let finding = &bug.check(&sandbox, 14, &[]).expect(1).findings()[0];
    assert_eq!(sandbox.stored(finding)["evidence"]["qemu"], "confirmed");
}

#[test]
fn campaigns_are_clean_in_both_byte_orders_and_engines() {
    let subject = format!("llc-{} -O1", newest_llvm());
    for target in
        [M55, BIG_M55, "--target=armebv7a-linux-gnueabihf", "--target=thumbebv7m-none-eabi"]
    {
        let features = "--features=memory,volatile,calls,wide-integers,atomics,array-loops";
        let args = [
            "run",
            "--json",
            "--seed=1",
            "--count=40",
            "--no-reduce",
            "--subject",
            &subject,
            target,
            features,
        ];
        assert!(Sandbox::new().run(&args).expect(0).json()["programs"].as_u64() > Some(35));
    }
}

#[test]
fn both_engines_find_the_same_faults_in_the_same_programs() {
    for fault in ["builtin", "builtin --fault abi-unaligned-sp"] {
        let [unicorn, qemu] = ["--engine=unicorn", "--engine=qemu"].map(|engine| {
            let args = [
                "run",
                "--json",
                "--seed=1",
                "--count=80",
                "--no-reduce",
                "--subject",
                fault,
                engine,
            ];
            let summary = Sandbox::new().run(&args).json();
            ["programs", "executions", "untriaged"].map(|key| summary[key].as_u64().unwrap())
        });
        assert_eq!(unicorn, qemu);
        assert_eq!(unicorn[2] > 0, fault != "builtin");
    }
}

#[test]
fn the_strict_machine_holds_in_qemu() {
    let ir = "define void @f(ptr %p, <4 x i32> %x) {\n  store <4 x i32> %x, ptr %p, align 1\n  ret void\n}";
    for (script, kind) in [
        ("s/vstrb.8/vstrw.32/", "trap"),
        ("s/vstrb.8/1: b 1b; &/", "hang"),
        ("s/vstrb.8/vmov.i32 q4, #0; &/", "abi"),
        ("s/vstrb.8/ldrb r1, [r0, #16]; strb r1, [r0, #16]; &/", "wrong-memory"),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.check(ir, &edited_m55(&sandbox, script), &[M55, "--no-reduce"]).expect(1);
        assert_eq!(run.findings()[0]["kind"], kind, "{script}");
        assert!(run.json()["notes"].to_string().contains("does not check"));
    }
}

#[test]
fn big_endian_interleaving_is_right_in_qemu() {
    let ir = "define <8 x i16> @f(ptr %p) {
          %both = load <16 x i16>, ptr %p, align 8
          %even = shufflevector <16 x i16> %both, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
          %odd = shufflevector <16 x i16> %both, <16 x i16> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
          %sum = add <8 x i16> %even, %odd
          ret <8 x i16> %sum
        }";
    Sandbox::new().check(ir, "llc-N -O2", &[BIG_M55]).expect(0);
}

#[test]
fn a_literal_in_execute_only_code_is_found() {
    let ir = r#"define i32 @f() "target-features"="+execute-only" {  ret i32 305419896  }"#;
    let sandbox = Sandbox::new();
    sandbox.check(ir, &edited_m55(&sandbox, ""), &[M55]).expect(0);
    let literal = edited_m55(&sandbox, r"/movw/d;s/movt.*/ldr r0, =305419896/");
    assert_eq!(
        sandbox.check(ir, &literal, &[M55, "--no-reduce"]).expect(1).findings()[0]["kind"],
        "trap"
    );
}

#[test]
fn every_intrinsic_of_the_generator_has_llvms_name_for_it() {
    let sandbox = Sandbox::new();
    let names = |ir: &str| {
        let declared = ir.lines().filter(|line| line.starts_with("declare"));
        std::collections::BTreeSet::from_iter(declared.filter_map(|line| {
            Some(line.split_once("@llvm.arm.")?.1.split('(').next()?.to_owned())
        }))
    };
    for (target, features) in
        [(M55, "mve-floats,simd32"), ("--target=armv7a-linux-gnueabihf", "neon")]
    {
        let features = format!("--features=wide-integers,float-vectors,{features}");
        let ir =
            sandbox.run(&["gen", "--seed=1", "--count=2000", target, &features]).expect(0).stdout;
        sandbox.write("all.ll", &ir);
        let mut opt = std::process::Command::new(format!("opt-{}", newest_llvm()));
        let read = finish(opt.arg("-S").arg(sandbox.path("all.ll"))).expect(0).stdout;
        assert!(!read.contains("Unknown intrinsic") && names(&ir).len() > 150);
        assert_eq!(names(&ir), names(&read));
    }
}

#[test]
fn listings_and_profiles_name_the_instructions_of_armv8_1m() {
    let ir = "define i64 @f(i64 %x, i32 %y, <4 x i32> %z) {
          %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %z)
          %less = icmp slt i32 %sum, %y
          %count = select i1 %less, i32 %sum, i32 %y
          %wide = zext i32 %count to i64
          %shifted = shl i64 %x, %wide
          ret i64 %shifted
        }
        declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)";
    let (sandbox, subject) = (Sandbox::new(), format!("llc-{} -O2", newest_llvm()));
    let reach =
        sandbox.check(ir, &subject, &[M55, "--reach"]).expect(0).json()["reach"].to_string();
    let listing = sandbox.run(&["compile", "case.ll", "--subject", &subject, M55]).expect(0).stdout;
    for mnemonic in ["vaddv", "csel", "lsll"] {
        assert!(listing.contains(mnemonic) && reach.contains(mnemonic), "{listing}{reach}");
    }
}

#[test]
fn without_qemu_one_message_names_its_package() {
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", binary("f", "add"));
    let mut command = sandbox.command(&["check", "f.ll", "--subject", "llc-14", M55]);
    finish(command.env("QEMU_ARM", "no-such-qemu")).assert_refused("install the package qemu-user");
}

#[test]
fn no_qemu_outlives_foldcheck() {
    let sandbox = Sandbox::new();
    sandbox.write("qemu", "#!/bin/sh\necho $$ >> pids\nexec qemu-arm \"$@\"\n");
    finish(std::process::Command::new("chmod").arg("+x").arg(sandbox.path("qemu"))).expect(0);
    let mut command =
        sandbox.command(&["run", "--seed=1", "--time=10m", "--engine=qemu", "--jobs=1"]);
    let mut foldcheck = command.env("QEMU_ARM", "./qemu").stderr(Stdio::null()).spawn().unwrap();
    // The first two are for the probes.
    wait_until(|| sandbox.path("pids").exists() && sandbox.read("pids").lines().count() > 2);
    foldcheck.kill().and_then(|()| foldcheck.wait()).unwrap();
    for pid in sandbox.read("pids").lines() {
        let stat = format!("/proc/{pid}/stat");
        wait_until(|| std::fs::read_to_string(&stat).ok().is_none_or(|stat| stat.contains(") Z")));
    }
}
