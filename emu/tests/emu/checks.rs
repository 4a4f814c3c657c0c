//! Each check can fail, is pinned on its input, and leaves the machine fit for the next one.

use foldcheck_arch::{Cpu, Requirement};
use foldcheck_emu::{
    AbiViolation, BUFFER_BASE, Culprit, Failure, Function, Input, MAX_BUFFER_SIZE, MAX_BUFFERS,
    Machine, Region, Target, TrapKind, buffer_address,
};

use crate::support::*;

const BUFFER: u128 = BUFFER_BASE as u128;

fn trap(kind: TrapKind, symbol: &str, offset: u32, address: Option<u32>) -> Result<u128, Failure> {
    Err(Failure::Trap { kind, pc: site(symbol, offset), address })
}

fn unmapped(address: u32, text: &str, symbol: &str, offset: u32) -> Result<u128, Failure> {
    Err(Failure::UnmappedLoad {
        address,
        by: Culprit::Instruction(text.into(), site(symbol, offset)),
    })
}

fn undefined(
    instruction: &str,
    processor: &str,
    offset: u32,
    needs: Option<Requirement>,
) -> Result<u128, Failure> {
    let (instruction, processor) = (instruction.into(), processor.into());
    Err(Failure::UndefinedInstruction { instruction, processor, pc: site("f", offset), needs })
}

fn stray_place(result: Result<u128, Failure>) -> Region {
    match result {
        Err(Failure::StrayStore { place, .. }) => place,
        other => panic!("expected a stray store, not {other:?}"),
    }
}

#[test]
fn a_second_build_replaces_the_first_at_the_same_address() {
    for platform in ALL {
        let builds = [1, 2].map(|n| platform.assemble(&format!("fn f; movs r0, #{n}; bx lr")));
        let mut machine = platform.load(&builds[0]);
        let address = machine.address_of("f").unwrap();
        for round in 0..4 {
            machine.load(&builds[round % 2]).unwrap();
            assert_eq!(machine.address_of("f"), Some(address));
            assert_eq!(call(&mut machine, "f", &[]), Ok(round as u128 % 2 + 1));
        }
    }
}

#[test]
fn a_result_in_the_wrong_register_is_junk() {
    let mut machine = ARM.load_assembly("fn f; mov r1, #0; bx lr");
    let inputs = reseeded(&Input::default(), 64);
    let results = results(&mut machine, &Function::new("f", words(0)), &inputs);
    assert!(results.into_iter().all(|result| result.unwrap() != 0));
}

#[test]
fn each_clobbered_core_register_is_named() {
    let source: String = (4..12).map(|n| format!("fn f{n}; mov r{n}, r0; bx lr\n")).collect();
    for platform in ALL {
        let mut machine = platform.load_assembly(&source);
        for n in 4..12 {
            let result = call(&mut machine, &format!("f{n}"), &[7]);
            let Err(Failure::Abi(AbiViolation::CoreRegister { number, after, .. })) = result else {
                panic!("{platform:?}: {result:?}");
            };
            assert_eq!((number, after), (n, 7));
        }
    }
}

#[test]
fn each_half_of_each_clobbered_double_is_named() {
    let source: String = (0..32).map(|n| format!("fn f{n}; vmov s{n}, r0; bx lr\n")).collect();
    for platform in [ARM, THUMB, V8, M4] {
        let mut machine = platform.load_assembly(&source);
        for n in 0..32 {
            match call(&mut machine, &format!("f{n}"), &[7]) {
                Ok(7) => assert!(n < 16),
                Err(Failure::Abi(AbiViolation::DoubleRegister { number, .. })) => {
                    assert!(n >= 16 && number == n / 2);
                }
                other => panic!("{platform:?}: {other:?}"),
            }
        }
    }
}

#[test]
fn a_moved_stack_pointer_is_a_violation() {
    for platform in ALL {
        let mut machine = platform.load_assembly("fn f; sub sp, #8; bx lr");
        let expected = Failure::Abi(AbiViolation::StackPointer { change: -8 });
        assert_eq!(call(&mut machine, "f", &[]), Err(expected));
    }
}

#[test]
fn a_buffer_ends_at_its_exact_length() {
    let f = Function::new("f", words(1));
    for platform in [ARM, M0] {
        let mut machine = platform.load_assembly("fn f; movs r1, #0; strb r1, [r0]; bx lr");
        for length in [1, 3, 1024, 5000, MAX_BUFFER_SIZE] {
            let index = MAX_BUFFERS - 1;
            let offsets = [length as i32 - 1, length as i32, -1, 0x7000, length as i32 - 1];
            let inputs = offsets.map(|offset| Input {
                buffers: vec![vec![9; length].into(); MAX_BUFFERS],
                ..Input::new([buffer_address(index).wrapping_add_signed(offset).into()])
            });
            let outcomes = run(&mut machine, &f, &inputs);
            for (outcome, offset) in outcomes.iter().zip(offsets) {
                if offset == length as i32 - 1 {
                    let last = outcome.result().unwrap().memory.buffers().last().unwrap();
                    assert_eq!(last, [vec![9; length - 1], vec![0]].concat());
                } else {
                    let place = stray_place(outcome.result().map(|_| 0).map_err(Failure::clone));
                    assert_eq!(place, Region::NearBuffer { index, offset });
                }
            }
        }
    }
}

#[test]
fn a_longer_buffer_of_an_earlier_input_grants_nothing() {
    let mut machine = ARM.load_assembly("fn f; mov r1, #9; strb r1, [r0, #4]; bx lr");
    let inputs = [8, 4].map(|n| Input { buffers: vec![vec![9; n].into()], ..Input::new([BUFFER]) });
    let mut results = results(&mut machine, &Function::new("f", words(1)), &inputs);
    assert_eq!(stray_place(results.remove(1)), Region::NearBuffer { index: 0, offset: 4 });
    assert_eq!(results, [Ok(BUFFER)]);
}

#[test]
fn a_function_may_store_only_to_its_own_globals() {
    let mut machine = ARM.load_assembly(
        "fn f; mov r1, #1; strb r1, [r0]; bx lr
         .data; mine: .word 5; other: .word 6
         .bss; last: .space 4
         .section .rodata; constant: .word 7
         .section .data.rel.ro, \"aw\"; table: .word mine",
    );
    let f = Function { globals: vec![global("mine", 4)], ..Function::new("f", words(1)) };
    for (symbol, offset) in [("other", 0), ("last", 4), ("constant", 1), ("table", 0), ("f", 2)] {
        let inputs = [(symbol, offset), ("mine", 3)]
            .map(|(s, offset)| Input::new([(machine.address_of(s).unwrap() + offset).into()]));
        let mut results = results(&mut machine, &f, &inputs);
        assert_eq!(stray_place(results.remove(0)), Region::Object(site(symbol, offset)));
        assert!(results[0].is_ok());
    }
    assert_eq!(stray_place(call(&mut machine, "f", &[0])), Region::Unmapped);
}

#[test]
fn the_stack_ends_with_the_incoming_arguments() {
    let mut machine = ARM.load_assembly("fn f; mov r1, #0; strb r1, [sp, r0]; bx lr");
    let mut store = |offset: i32| call(&mut machine, "f", &[offset as u32 as u128, 0, 0, 0, 0]);
    for offset in [-(1 << 21), -1, 0, 3] {
        assert!(store(offset).is_ok());
    }
    for offset in [4, 7, 100, 5000] {
        assert_eq!(stray_place(store(offset)), Region::CallerFrame);
    }
}

#[test]
fn a_trap_is_pinned_on_its_input() {
    for platform in ALL {
        let mut machine =
            platform.load_assembly("fn f; cmp r0, #1; bne 1f; udf #0; 1: adds r0, #5; bx lr");
        let offset = if platform.triple.starts_with("thumb") { 4 } else { 8 };
        let inputs = [0, 1, 2].map(|n| Input::new([n]));
        assert_eq!(
            results(&mut machine, &Function::new("f", words(1)), &inputs),
            [Ok(5), undefined("udf #0", &platform.target.processor(), offset, None), Ok(7)]
        );
    }
}

#[test]
fn each_kind_of_trap_is_told_apart() {
    let source = "fn read; nop; ldr r0, [r0]; bx lr
                  fn jump; bx r0
                  fn system; svc #0; bx lr
                  fn recurse; push {r4, lr}; bl recurse
                  fn good; movs r0, #3; bx lr";
    for platform in [THUMB, M4, M0] {
        let mut machine = platform.load_assembly(source);
        let machine = &mut machine;
        for address in [0x124, 0x128, 0xffff_fffc] {
            let expected = unmapped(address, "ldr r0, [r0]", "read", 2);
            assert_eq!(call(machine, "read", &[address.into()]), expected);
        }
        for address in [0x124, BUFFER_BASE] {
            let expected = trap(TrapKind::BadJump, "jump", 0, Some(address));
            assert_eq!(call(machine, "jump", &[(address | 1).into()]), expected);
        }
        assert_eq!(call(machine, "system", &[]), trap(TrapKind::Exception, "system", 2, None));
        let deep = Input { budget: 10_000, ..Input::default() };
        let overflow = result(machine, &Function::new("recurse", words(0)), deep);
        assert!(matches!(overflow, Err(Failure::Trap { kind: TrapKind::StackOverflow, .. })));
        assert_eq!(call(machine, "good", &[]), Ok(3));
    }
}

#[test]
fn a_model_refuses_what_it_lacks() {
    let divide = V8.assemble("fn f; udiv r0, r0, r1; bx lr");
    assert_eq!(call(&mut V8.load(&divide), "f", &[6, 2]), Ok(3));
    assert_eq!(
        call(&mut ARM.load(&divide), "f", &[6, 2]),
        undefined("udiv r0, r0, r1", "cortex-a9", 0, Some(Requirement::DivideArm))
    );
    let divide = M3.assemble("fn f; udiv r0, r0, r1; bx lr");
    assert_eq!(
        call(&mut M0.load(&divide), "f", &[6, 2]),
        undefined("udiv r0, r0, r1", "cortex-m0", 0, Some(Requirement::Divide))
    );
    let run_on = |cpu, object: &[u8]| {
        let mut machine = Machine::new(Target::THUMBV7M.with_cpu(cpu)).unwrap();
        machine.load(object).unwrap();
        call(&mut machine, "f", &[6, 2])
    };
    assert_eq!(run_on(Cpu::CORTEX_A15, &divide), Ok(3));
    let double = THUMB.assemble("fn f; vabs.f64 d0, d0; bx lr");
    assert_eq!(run_on(Cpu::CORTEX_M7, &double), Ok(6));
    assert_eq!(
        run_on(Cpu::CORTEX_M4, &double),
        undefined("vabs.f64 d0, d0", "cortex-m4", 0, Some(Requirement::Fp64))
    );
    let float = ARM.assemble("fn f; vmov s0, r0; bx lr");
    assert_eq!(
        call(&mut V5.load(&float), "f", &[]),
        undefined("vmov s0, r0", "arm926ej-s", 0, Some(Requirement::Fpu))
    );
}

#[test]
fn an_undefined_instruction_is_named_with_the_processor() {
    let select = V8.assemble("fn f; vseleq.f32 s0, s1, s2; bx lr");
    let message = call(&mut ARM.load(&select), "f", &[]).unwrap_err().to_string();
    assert_eq!(
        message,
        "undefined instruction `vseleq.f32 s0, s1, s2` for cortex-a9 at f: it needs ARMv8's FPU"
    );
    for (platform, word) in [(ARM, ".inst 0xffffffff"), (M3, ".inst.w 0xf8701234")] {
        let result = call(&mut platform.load_assembly(&format!("fn f; {word}")), "f", &[]);
        assert_eq!(result, undefined(word, platform.target.cpu.name, 0, None));
    }
    let to_arm = M3.assemble("fn f; bx pc; nop; .word 0xe12fff1e");
    assert_eq!(
        call(&mut M3.load(&to_arm), "f", &[]),
        undefined("bx lr", "cortex-m3 in ARM state", 4, None)
    );
}

#[test]
fn code_that_overflows_the_translation_buffer_still_runs_rightly() {
    // Each `ldm` becomes about a kilobyte of host code, and they are run twice.
    let source = "
        fn f
            push {r4-r11, lr}
            sub sp, #12
            movs r0, #0
            mov lr, #2
        1:  .rept 30000
            ldm sp, {r1-r12}
            cmp r0, r0
            ite eq
            addeq r0, #1
            addne r0, #7
            .endr
            subs lr, #1
            bne 1b
            add sp, #12
            pop {r4-r11, pc}";
    let object = M3.assemble(source);
    for open in [Machine::new, Machine::careful] {
        let mut machine = open(M3.target).unwrap();
        machine.load(&object).unwrap();
        let input = Input { budget: 1000, ..Input::default() };
        assert_eq!(result(&mut machine, &Function::new("f", words(0)), input), Ok(60_000));
    }
}

const IT_BLOCK: &str = "
    fn load
        cmp r1, #0
        itte eq
        ldreq r0, [r0]
        streq r0, [sp, #-4]
        movne r0, #50
        b 1f
    1:  adds r0, #1
        adds r0, #1
        adds r0, #1
        bx lr
    fn good; movs r0, #1; adds r0, #2; adds r0, #4; bx lr";

#[test]
fn a_trap_in_an_it_block_does_not_reach_the_next_input_or_function() {
    for platform in [THUMB, M3] {
        let mut machine = platform.load_assembly(IT_BLOCK);
        let inputs = [Input::new([8, 0]), Input::new([8, 1]), Input::new([8, 0])];
        let fault = unmapped(8, "ldr r0, [r0]", "load", 4);
        assert_eq!(
            results(&mut machine, &Function::new("load", words(2)), &inputs),
            [fault.clone(), Ok(53), fault]
        );
        assert_eq!(call(&mut machine, "good", &[]), Ok(7));
    }
}

#[test]
fn the_first_use_of_a_page_in_an_it_block_skips_nothing() {
    for platform in [THUMB, M3] {
        let input = Input { buffers: vec![vec![10, 0, 0, 0].into()], ..Input::new([BUFFER, 0]) };
        let mut machine = platform.load_assembly(IT_BLOCK);
        assert_eq!(result(&mut machine, &Function::new("load", words(2)), input), Ok(13));
    }
}

#[test]
fn a_hang_is_pinned_on_its_input_and_ends_the_run() {
    for platform in ALL {
        let mut machine = platform.load_assembly("fn f; cmp r0, #1; beq f; bx lr");
        let inputs = [0, 1, 2].map(|n| Input::new([n]));
        assert_eq!(
            results(&mut machine, &Function::new("f", words(1)), &inputs),
            [Ok(0), Err(Failure::Hang { pc: site("f", 0) }), Err(Failure::NotRun)]
        );
        assert_eq!(call(&mut machine, "f", &[2]), Ok(2));
    }
}

#[test]
fn the_budget_is_exact_and_for_each_input() {
    let mut machine = ARM.load_assembly("fn f; subs r0, #1; bne f; bx lr");
    // A budget of 100 allows 400,000 instructions.
    let inputs = [199_999, 199_999, 200_000].map(|n| Input { budget: 100, ..Input::new([n]) });
    let results = results(&mut machine, &Function::new("f", words(1)), &inputs);
    assert_eq!(results, [Ok(0), Ok(0), Err(Failure::Hang { pc: site("f", 8) })]);
}

#[test]
fn every_cpu_of_the_table_runs_code() {
    let object = M0.assemble("fn f; adds r0, r0, r1; bx lr");
    for cpu in Cpu::all() {
        let mut machine = Machine::new(Target::THUMBV6M.with_cpu(cpu)).unwrap();
        machine.load(&object).unwrap();
        assert_eq!(call(&mut machine, "f", &[6, 2]), Ok(8), "{}", cpu.name);
    }
}
