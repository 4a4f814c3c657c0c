//! For each rule of the machine: the script confirms code that breaks it, and passes code that
//! keeps it.

use foldcheck_arch::{InstructionSet, Signature, Target};
use foldcheck_emu as emu;
use foldcheck_ir::{Case, Global, Input, Interpreter, Program};

use super::super::script::RIGHT;
use super::folder::{Folder, assembler_for, newest_llvm};
use crate::finding::Confirmation;
use crate::oracle::{Test, canonical};

const ARM: Target = Target::ARMV7A;
const THUMB: Target = Target::THUMBV7A;
const V5: Target = Target::ARMV5TE;
const M0: Target = Target::THUMBV6M;
const M3: Target = Target::THUMBV7M;
const M4: Target = Target::THUMBV7EM;
const BUFFER: u128 = Input::buffer_address(0) as u128;
const GLOBAL: &str = ".data; .global g0; .balign 4; g0: .word 1, 2; .size g0, 8";

/// `@f` on these arguments, with a buffer of 64 zeros.
fn test_on(text: &str, args: &[u128], seed: u64) -> Test {
    let module = foldcheck_ir::parse(text).unwrap().module;
    let entry = module.functions.iter().find(|(_, function)| function.name == "f").unwrap().0;
    let program = canonical(&Program { module, entry });
    let input = Input { buffers: vec![vec![0; 64]], seed, ..Input::new(args.iter().copied()) };
    let case = Case::new(&mut Interpreter::new(&program), input).unwrap();
    Test::new(program, vec![case])
}

/// The script of `wrong` shows it with a message, makes no excuse, and passes `right`.
#[track_caller]
fn shows(test: &Test, target: Target, wrong: &str, right: &str, message: &str) {
    let folder = Folder::new(test, &assembler_for(target, wrong), target);
    folder.expect(1, message);
    assert!(!folder.has_blind_spot(), "{wrong}");
    assert_eq!(folder.run_on(&assembler_for(target, right)), Some(0), "{right}");
}

fn identity(seed: u64) -> Test {
    test_on("define i32 @f(i32 %x) {\nret i32 %x\n}", &[7], seed)
}

#[test]
fn pointers_into_globals_arrive_in_registers_the_stack_and_the_wrapper() {
    let pointer = Input::global_address(Global::from_u32(0), 4);
    for (before, lanes) in [("", 0), ("i64, i64, ", 2), ("<3 x i7>, ", 3)] {
        let text = format!(
            "@g = global [2 x i32] [i32 1, i32 2]
            define i32 @f({before}ptr %p) {{
              store i32 9, ptr %p
              %v = load i32, ptr getelementptr (i8, ptr @g, i32 4)
              ret i32 %v
            }}"
        );
        let test = test_on(&text, &[vec![0; lanes], vec![pointer]].concat(), 0);
        Folder::new(&test, &format!("llc-{}", newest_llvm()), ARM).expect(0, RIGHT);
    }
}

#[test]
fn device_accesses_keep_their_order_number_width_and_value() {
    let text = "declare void @g()
        define void @f() {
          store volatile i32 1, ptr inttoptr (i32 1073741824 to ptr)
          store volatile i32 2, ptr inttoptr (i32 1073741828 to ptr)
          call void @g()
          ret void
        }";
    let test = test_on(text, &[], 0);
    let code = |body: &str| format!("mov r0, #0x40000000; mov r1, #1; mov r2, #2; {body}");
    let right = code("str r1, [r0]; str r2, [r0, #4]; b ext0");
    for (wrong, message) in [
        ("str r2, [r0, #4]; str r1, [r0]; b ext0", "store of 0x2 to 0x40000004 at .text+0xc"),
        ("str r2, [r0]; str r2, [r0, #4]; b ext0", "actual a 4-byte store of 0x2 to 0x40000000"),
        ("strh r1, [r0]; str r2, [r0, #4]; b ext0", "actual a 2-byte store"),
        ("strd r1, r2, [r0]; b ext0", "volatile access 2: expected a 4-byte store of 0x2"),
        ("str r1, [r0]; b ext0", "actual none before the next call"),
        ("str r1, [r0]; str r2, [r0, #4]; ldr r1, [r0]; b ext0", "expected no more"),
        ("add r3, r0, #0x4000; str r1, [r3]; b ext0", "signal 0xb"),
    ] {
        shows(&test, M3, &code(wrong), &right, message);
    }
}

#[test]
fn a_polling_loop_sees_each_reading_even_in_an_it_block() {
    let text = "define i32 @f() {
          br label %poll
        poll:
          %status = load volatile i32, ptr inttoptr (i32 1073741824 to ptr)
          %bits = and i32 %status, 7
          %ready = icmp eq i32 %bits, 7
          br i1 %ready, label %done, label %poll
        done:
          ret i32 %status
        }";
    let mut tests = (0..).map(|seed| test_on(text, &[], seed));
    let test = tests.find(|test| test.cases[0].expected.volatile.len() > 2).unwrap();
    let right = "mov r1, #0x40000000; 1: cmp r1, r1; itee eq; ldreq r0, [r1]; movne r0, #0; \
        ldrne r0, [r1]; and r2, r0, #7; cmp r2, #7; bne 1b; bx lr";
    let once = "mov r1, #0x40000000; ldr r0, [r1]; bx lr";
    shows(&test, M3, once, right, "volatile access 2: expected a 4-byte load from 0x40000000");
}

#[test]
fn volatile_accesses_to_globals_and_allocas_are_followed() {
    let text = "@g = global [2 x i32] [i32 1, i32 2]
        define void @f() {\n%v = load volatile i32, ptr @g\nret void\n}";
    let code = |load: &str| format!("ldr r0, =g0; {load} r0, [r0]; bx lr; .ltorg; {GLOBAL}");
    shows(&test_on(text, &[], 0), ARM, &code("ldrb"), &code("ldr"), "1-byte load from @g0+0x0");
    let text = "define void @f() {\n%a = alloca i32\nstore volatile i32 5, ptr %a\nret void\n}";
    let right = "mov r0, #5; push {r0, lr}; pop {r0, pc}";
    shows(&test_on(text, &[], 0), THUMB, "bx lr", right, "store of 0x5 to an alloca");
}

/// Each instruction is tried where it ends with the readable bytes, and one step further.
#[test]
fn every_form_of_load_has_its_width() {
    let text = "define void @f(ptr %p) {\n%v = load <8 x i32>, ptr %p, align 1\nret void\n}";
    let test = test_on(text, &[BUFFER], 0);
    let loads = [
        ("ldrb r1, [r0]", 1, 1),
        ("ldrsb r1, [r0, r2]", 1, 1),
        ("ldrh r1, [r0]", 2, 1),
        ("ldrsh r8, [r0]; mov r8, r3", 2, 1),
        ("ldr r1, [r0, r2]", 4, 1),
        ("ldrd r2, r3, [r0]", 8, 4),
        ("ldm r0!, {r1, r2, r3}", 12, 4),
        ("vldr d0, [r0]", 8, 4),
        ("vldm r0, {s0-s4}", 20, 4),
        ("vld1.8 {d0-d2}, [r0]", 24, 1),
        ("vld2.16 {d0, d1}, [r0]", 16, 1),
        ("vld3.16 {d0[1], d1[1], d2[1]}, [r0]", 6, 1),
        ("vld1.32 {d0[], d1[]}, [r0]", 4, 1),
    ];
    for (target, (load, size, step)) in [ARM, THUMB].iter().flat_map(|&it| loads.map(|l| (it, l))) {
        let at =
            |offset: u32| format!("adds r0, #{offset}; movs r2, #0; mov r3, r8; {load}; bx lr");
        shows(&test, target, &at(32 - size + step), &at(32 - size), "-byte load from 0x200000");
    }
}

#[test]
fn the_largest_alignment_hint_is_enforced() {
    let text = "define void @f(ptr %p) {\n%v = load <16 x i32>, ptr %p, align 1\nret void\n}";
    let at = |offset: u32| format!("add r0, #{offset}; vld1.8 {{d0-d3}}, [r0:256]; bx lr");
    shows(&test_on(text, &[BUFFER], 0), ARM, &at(16), &at(32), "0x20000010");
}

#[test]
fn stray_and_invented_accesses_show() {
    let text = "@g = global [2 x i32] [i32 1, i32 2]
        define void @f(ptr %p) {\nstore i8 0, ptr %p\nret void\n}";
    let test = test_on(text, &[BUFFER], 0);
    let code = |body: &str| {
        format!(
            "mov r1, #0; strb r1, [r0]; {body}; bx lr; .ltorg; {GLOBAL}; \
             .section .rodata; .balign 4; table: .word 3"
        )
    };
    let right = code("ldr r2, =table; ldr r2, [r2]; ldr r2, =g0; ldr r2, [r2, #4]");
    for (wrong, message) in [
        ("strh r1, [r0]", "2-byte store of 0x0 to 0x20000000 at .text+0x8"),
        ("ldr r2, =g0; str r1, [r2, #8]", "store of 0x0 to @g0+0x8"),
        ("ldr r2, =g0; ldr r1, [r2, #8]", "load from @g0+0x8"),
        ("ldr r2, =table; ldr r1, [r2, #4]", "4-byte load"),
        ("ldr r1, [sp, #8]", "4-byte load"),
        ("mov r1, #2; b __aeabi_memclr", "2-byte store to 0x20000000"),
    ] {
        shows(&test, ARM, &code(wrong), &right, message);
    }
}

#[test]
fn a_driver_that_does_not_watch_still_sees_a_store_past_a_buffer_or_the_arguments() {
    let test = test_on("define void @f(ptr %p) {\nret void\n}", &[BUFFER], 0);
    let folder = Folder::new(&test, &assembler_for(ARM, "bx lr"), ARM);
    for wrong in ["str r0, [sp]; bx lr", "str r0, [r0, #64]; bx lr"] {
        assert_eq!(folder.run_on(&assembler_for(ARM, wrong)), Some(1), "{wrong}");
    }
}

#[test]
fn a_device_that_qemu_cannot_map_gives_no_verdict() {
    let text = "define void @f() {\nstore volatile i8 1, ptr inttoptr (i32 -8 to ptr)\nret void\n}";
    let folder = Folder::new(&test_on(text, &[], 0), &assembler_for(M3, "bx lr"), M3);
    assert_eq!(folder.run_with("QEMU_RESERVED_VA", "0xf0000000"), Some(125));
}

#[test]
fn misaligned_accesses_show_where_the_target_forbids_them() {
    let text = "@g = global [2 x i32] [i32 1, i32 2], align 4
        define void @f(ptr %p) {\n%v = load <8 x i32>, ptr %p, align 1\nret void\n}";
    let test = test_on(text, &[BUFFER], 0);
    for (target, wrong, right) in [
        (M0, "adds r0, #2; ldr r0, [r0]", "adds r0, #2; ldrh r0, [r0]"),
        (M3, "adds r0, #2; ldrd r0, r1, [r0]", "adds r0, #2; ldr r0, [r0]"),
        (V5, "ldrd r0, r1, [r0, #4]", "ldrd r0, r1, [r0, #8]"),
        (ARM, "ldr r0, =g0; vld1.8 {d0}, [r0:64]", "ldr r0, =g0; vldr d0, [r0]"),
    ] {
        let code = |body: &str| format!("{body}; bx lr; .ltorg; {GLOBAL}");
        shows(&test, target, &code(wrong), &code(right), "a misaligned access to ");
    }
}

#[test]
fn an_interrupt_overwrites_what_is_below_sp() {
    let wrong = "str r0, [sp, #-4]; ldr r0, [sp, #-4]; bx lr";
    let right = "push {r0, lr}; ldr r0, [sp], #4; ldr pc, [sp], #4";
    for target in [ARM, M3] {
        shows(&identity(0), target, wrong, right, "below sp before the load at .text+0x4");
    }
}

#[test]
fn a_missing_instruction_shows_in_qemu_or_in_the_listing() {
    for (target, wrong, message) in [
        (V5, "movw r1, #0", "an undefined instruction at .text+0x0"),
        (ARM, "sdiv r1, r0, r0", "an undefined instruction"),
        (M0, "nop; cbz r0, 1f; nop; 1: nop", "of cortex-m0, actual another at .text+0x2"),
        (M3, "vadd.f32 s0, s0, s0", "of cortex-m3"),
        (M4, "vadd.f64 d0, d0, d0", "of cortex-m4"),
    ] {
        let right = "ldr r1, =0xffffffff - 77777; bx lr; .ltorg";
        shows(&identity(0), target, &format!("{wrong}; bx lr"), right, message);
    }
}

#[test]
fn a_function_returns_to_either_instruction_set_with_the_same_modes() {
    let from = |caller: InstructionSet| {
        let is_from = |seed: &u64| {
            let input = emu::Input { seed: *seed, ..emu::Input::default() };
            emu::Entry::new(&Signature::new([], None), V5, &input).caller == caller
        };
        identity((0..).find(is_from).unwrap())
    };
    shows(&from(InstructionSet::Thumb), V5, "mov pc, lr", "bx lr", "expected Thumb, actual ARM");
    shows(&from(InstructionSet::Arm), THUMB, "mov pc, lr", "bx lr", "expected ARM, actual Thumb");
    let flip = |bit: u32| format!("vmrs r1, fpscr; eor r1, #1 << {bit}; vmsr fpscr, r1");
    let code = |bit, end| format!("{}; {end}", flip(bit));
    let (wrong, right) = (code(22, "bx lr"), code(30, "bx lr"));
    shows(&identity(0), M4, &wrong, &right, "FPSCR at the return: expected 0x0, actual 0x400000");
    let call =
        test_on("declare void @g()\ndefine void @f() {\ncall void @g()\nret void\n}", &[], 0);
    shows(&call, ARM, &code(24, "b ext0"), &code(30, "b ext0"), "FPSCR at call 1");
}

#[test]
fn helpers_keep_no_more_than_their_promises() {
    let test = identity(0);
    let calling = |before: &str, helper: &str, after: &str| {
        format!(
            "push {{r4, lr}}; sub sp, #32; mov r4, r0; mov r1, #1; mov r2, #4; mov r3, #0; \
             {before}; bl {helper}; {after}; add sp, #32; pop {{r4, pc}}"
        )
    };
    let in_s0 = |helper| calling("vmov s0, r0", helper, "vmov r0, s0");
    let in_d16 = |helper| calling("vmov d16, r0, r0", helper, "vmov r0, r1, d16");
    let count = |value: u32, helper, usual: u32| {
        calling(&format!("mov r0, #{value}"), helper, &format!("sub r0, #{usual}; add r0, r4"))
    };
    let shift = |by: u32| calling(&format!("mov r2, #{by}"), "__aeabi_llsr", "add r0, r4");
    let convert = |float: u32| {
        calling(&format!("movw r0, #0; movt r0, #{float}"), "__aeabi_f2uiz", "add r0, r4")
    };
    let copy = |distance: u32, helper| {
        calling(&format!("mov r0, sp; add r1, sp, #{distance}; mov r2, #8"), helper, "mov r0, r4")
    };
    let pushing =
        |list| calling(&format!("push {list}"), "__aeabi_lmul", &format!("pop {list}; mov r0, r4"));
    let by_lr = "adr r0, 1b; subs r0, lr; add r0, r4";
    for (wrong, right, message) in [
        (in_s0("__aeabi_idiv"), in_s0("__aeabi_lmul"), "the result"),
        (in_d16("__aeabi_fadd"), in_d16("__aeabi_llsl"), "the result"),
        (count(0, "__clzsi2", 32), count(1, "__clzsi2", 31), "the result"),
        (count(0, "__ctzsi2", 32), count(8, "__ctzsi2", 3), "the result"),
        (count(9, "__aeabi_ulcmp", 1), count(0xff, "__popcountsi2", 8), "the result"),
        (shift(64), shift(63), "the result"),
        (convert(0xbf80), convert(0xbf00), "the result"),
        (copy(7, "__aeabi_memcpy"), copy(8, "__aeabi_memcpy"), "overlap"),
        (copy(4, "memcpy"), copy(0, "memcpy"), "overlap"),
        (copy(4, "__aeabi_memmove8"), copy(4, "__aeabi_memmove4"), "a misaligned pointer"),
        (pushing("{r0}"), pushing("{r0, r1}"), "sp modulo 8 at a call to a runtime helper"),
        (calling("nop", "__aeabi_lmul", &format!("1: {by_lr}")), shift(63), "the result"),
    ] {
        shows(&test, ARM, &wrong, &right, message);
    }
}

#[test]
fn what_the_script_cannot_show_has_its_reason() {
    for (target, wrong, reason) in [
        (ARM, "push {r0}; add sp, #4; sub sp, #4; pop {r0}; bx lr", "sp may have fallen"),
        (ARM, "push {r0, r7}; mov r7, #20; svc #0; pop {r0, r7}; bx lr", "a system call"),
        (V5, "ldr r1, [pc, #-6]; bx lr", "among the instructions"),
        (M3, "adr r1, 1f; bx r1; .arm; .balign 4; 1: bx lr", "refuse the instruction"),
    ] {
        let folder = Folder::new(&identity(0), &assembler_for(target, wrong), target);
        let confirmation = folder.confirm();
        let is_as_expected =
            matches!(&confirmation, Confirmation::Unavailable(why) if why.contains(reason));
        assert!(is_as_expected, "{wrong}: {confirmation:?}");
    }
}
