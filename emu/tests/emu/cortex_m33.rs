//! The Cortex-M33 model, which no triple has by default.

use foldcheck_arch::Cpu;
use foldcheck_emu::{BUFFER_BASE, Failure, Function, Input, Machine, Target};

use crate::support::*;

fn load(source: &str) -> Machine {
    let target = Target::THUMBV7EM.with_cpu(Cpu::CORTEX_M33);
    Platform { triple: "thumbv8m.main-none-eabihf", option: "-mcpu=cortex-m33", target }
        .load_assembly(source)
}

#[test]
fn its_fpu_and_dsp_compute() {
    let float = |number: f32| u128::from(number.to_bits());
    let in_fpu = |code| format!("vmov s0, r0; vmov s1, r1; {code}; vmov r0, s0");
    for (code, arguments, expected) in [
        (in_fpu("vadd.f32 s0, s0, s1"), [float(1.5), float(2.0)], float(3.5)),
        (in_fpu("vadd.f32 s0, s0, s1"), [1, 2], 3),
        (in_fpu("vmul.f32 s0, s0, s1"), [0x7fc0_1234, float(2.0)], 0x7fc0_1234),
        (in_fpu("vdiv.f32 s0, s0, s1"), [float(1.0), float(3.0)], float(1.0 / 3.0)),
        (in_fpu("vfma.f32 s0, s1, s1"), [float(1.0), float(3.0)], float(10.0)),
        (in_fpu("vmaxnm.f32 s0, s0, s1"), [float(f32::NAN), float(3.0)], float(3.0)),
        (in_fpu("vrinta.f32 s0, s1"), [0, float(2.5)], float(3.0)),
        (in_fpu("cmp r0, r1; vselgt.f32 s0, s0, s1"), [1, 2], 2),
        ("smlad r0, r0, r1, r1".into(), [0x2_0003, 0x4_0005], 0x4_0005 + 23),
        ("qadd r0, r0, r1".into(), [0x7fff_fff0, 0x100], 0x7fff_ffff),
        ("uadd8 r2, r0, r1; sel r0, r0, r1".into(), [0xff01_ff01, 0x0202_0202], 0xff02_ff02),
        ("sdiv r0, r0, r1".into(), [42, 5], 8),
    ] {
        let mut machine = load(&format!("fn f; {code}; bx lr"));
        let inputs = reseeded(&Input::new(arguments), 4);
        let results = results(&mut machine, &Function::new("f", words(2)), &inputs);
        assert_eq!(results, vec![Ok(expected); 4], "{code}");
    }
    let double = call(&mut load("fn f; .inst.w 0xee300b00; bx lr"), "f", &[]);
    assert!(matches!(double, Err(Failure::UndefinedInstruction { .. })), "{double:?}");
    let clobber = call(&mut load("fn f; vmov s16, r0; bx lr"), "f", &[1]);
    assert!(matches!(clobber, Err(Failure::Abi(_))), "{clobber:?}");
}

#[test]
fn an_exclusive_store_succeeds_only_after_its_load() {
    for (code, status, stored) in [
        ("ldrex r1, [r0]; adds r1, #1; strex r2, r1, [r0]", 0, 8),
        ("ldaexb r1, [r0]; adds r1, #2; stlexb r2, r1, [r0]", 0, 9),
        ("ldrex r1, [r0]; clrex; adds r1, #1; strex r2, r1, [r0]", 1, 7),
        ("lda r1, [r0]; adds r1, #3; stl r1, [r0]; dmb; movs r2, #0", 0, 10),
    ] {
        let mut machine = load(&format!("fn f; {code}; mov r0, r2; bx lr"));
        let buffers = vec![vec![7, 0, 0, 0].into()];
        let inputs = reseeded(
            &Input { buffers, relies_on_exclusive_store: true, ..Input::new([BUFFER_BASE.into()]) },
            2,
        );
        for outcome in run(&mut machine, &Function::new("f", words(1)), &inputs).iter() {
            let returned = outcome.result().unwrap();
            let buffer = returned.memory.buffers().next().unwrap();
            assert_eq!((returned.bits, buffer[0]), (status, stored), "{code}");
        }
    }
}

#[test]
fn an_exclusive_store_fails_at_times_and_then_stores_nothing() {
    let mut machine =
        load("fn f; ldrex r1, [r0]; adds r1, #1; strex r2, r1, [r0]; mov r0, r2; bx lr");
    let buffers = vec![vec![7, 0, 0, 0].into()];
    let inputs = reseeded(&Input { buffers, ..Input::new([BUFFER_BASE.into()]) }, 8);
    let outcomes = run(&mut machine, &Function::new("f", words(1)), &inputs);
    let seen = outcomes.iter().map(|outcome| {
        let returned = outcome.result().unwrap();
        (returned.bits, returned.memory.buffers().next().unwrap()[0])
    });
    assert_eq!(std::collections::BTreeSet::from_iter(seen), [(0, 8), (1, 7)].into());
}

#[test]
fn float_flags_outlive_a_block_whose_first_float_instruction_is_skipped() {
    let mut machine = load(
        "fn f; cmp r0, r0; it ne; vmovne s0, r0; vmov s4, r0; vcmp.f32 s4, #0; b 1f
         1: vmrs APSR_nzcv, fpscr; ite eq; moveq r0, #1; movne r0, #2; bx lr",
    );
    assert_eq!(call(&mut machine, "f", &[0]), Ok(1));
}
