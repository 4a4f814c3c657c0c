//! Sections, relocations and interworking, and what happens where the linker gives up.

use foldcheck_emu::{Failure, Function, Input, Machine, Unsupported};

use crate::support::*;

#[test]
fn globals_of_every_kind_are_reached_under_every_relocation_model() {
    let source = "
        @data = global [2 x i32] [i32 0, i32 1]
        @local = internal global i32 2
        @zero = global i32 0, align 4096
        @common = common global i32 0
        @constant = constant i32 4
        @pointer = constant i32* @constant
        @code = constant i32 ()* @eight
        define i32 @eight() { ret i32 8 }
        define i32 @f() {
          %a = load volatile i32, i32* getelementptr ([2 x i32], [2 x i32]* @data, i32 0, i32 1)
          %b = load volatile i32, i32* @local
          %p = load volatile i32*, i32** @pointer
          %c = load volatile i32, i32* %p
          %q = load volatile i32 ()*, i32 ()** @code
          %d = call i32 %q()
          %e = load volatile i32, i32* @zero
          %f = load volatile i32, i32* @common
          %s1 = add i32 %a, %b
          %s2 = add i32 %s1, %c
          %s3 = add i32 %s2, %d
          %s4 = add i32 %s3, %e
          %s5 = add i32 %s4, %f
          store i32 %s5, i32* @zero
          store i32 %s5, i32* @common
          ret i32 %s5
        }";
    let mut f = Function::new("f", words(0));
    f.globals = vec![global("zero", 4), global("common", 4), global("data", 8)];
    let models: [&[&str]; 4] = [
        &["-relocation-model=static"],
        &["-relocation-model=pic"],
        &["-relocation-model=ropi"],
        &["-relocation-model=pic", "-O0", "-function-sections", "-data-sections"],
    ];
    for (platform, options) in ALL.into_iter().flat_map(|p| models.map(|model| (p, model))) {
        let mut machine = platform.load(&platform.compile(options, source));
        assert_eq!(machine.address_of("zero").unwrap() % 4096, 0);
        for outcome in run(&mut machine, &f, &reseeded(&Input::default(), 2)).iter() {
            let returned = outcome.result().unwrap();
            assert_eq!(returned.bits, 15, "{platform:?} {options:?}");
            assert_eq!(
                Vec::from_iter(returned.memory.globals().take(2)),
                [[15, 0, 0, 0].as_slice(); 2]
            );
        }
    }
}

#[test]
fn the_got_can_be_addressed_from_its_origin() {
    let mut machine = ARM.load_assembly(
        "fn f
             ldr r3, 2f
         1:  add r3, pc, r3
             ldr r0, 3f; ldr r0, [r3, r0]; ldr r0, [r0]
             ldr r1, 4f; ldr r1, [r3, r1]
             add r0, r1
             bx lr
         2:  .reloc ., R_ARM_BASE_PREL, _GLOBAL_OFFSET_TABLE_
             .word 2b - (1b + 8)
         3:  .word x(GOT)
         4:  .word y(GOTOFF)
         .data; x: .word 1; y: .word 2",
    );
    assert_eq!(call(&mut machine, "f", &[]), Ok(3));
}

#[test]
fn an_address_can_be_built_from_bytes() {
    let mut object = M0.assemble(
        "fn f
             .reloc ., R_ARM_ABS16, x; movs r0, #4; lsls r0, #8
             .reloc ., R_ARM_ABS16, x; adds r0, #4; lsls r0, #8
             .reloc ., R_ARM_ABS16, x; adds r0, #4; lsls r0, #8
             .reloc ., R_ARM_ABS16, x; adds r0, #4
             bx lr
         .data; .space 508; .globl x; x: .word 0",
    );
    // LLVM 14 does not know R_ARM_THM_ALU_ABS_G3 to G0, so they replace type 5 in its output.
    for (offset, kind) in [(0, 135), (4, 134), (8, 133), (12, 132)] {
        let entry = object.windows(5).rposition(|bytes| bytes == [offset, 0, 0, 0, 5]).unwrap();
        object[entry + 4] = kind;
    }
    let mut machine = M0.load(&object);
    assert_eq!(call(&mut machine, "f", &[]), Ok(u128::from(machine.address_of("x").unwrap()) + 4));
}

#[test]
fn every_branch_reaches_both_instruction_sets_and_helpers() {
    let arm = ["b @", "cmp r0, r0; beq @", "bl @", "blx @", "cmp r0, r0; bleq @"];
    let thumb = ["b.w @", "cmp r0, r0; beq.w @", "bl @", "blx @"];
    let branches = arm.map(|b| (".arm", b)).into_iter().chain(thumb.map(|b| (".thumb", b)));
    let targets = [("arm_before", 7), ("thumb_before", 8), ("arm_after", 9), ("thumb_after", 10)];
    let define = |(name, value): (&str, u128)| {
        let set = name.split('_').next().unwrap();
        format!(".{set}; fn {name}; movs r0, #{value}; bx lr\n")
    };

    let mut source = format!("{}{}.space 300000\n", define(targets[0]), define(targets[1]));
    source += ".section .text.callers, \"ax\"\n";
    let mut expected = Vec::new();
    for (set, branch) in branches {
        for (target, value) in targets.into_iter().chain([("__aeabi_uidiv", 3)]) {
            let mut code = branch.replace('@', target);
            if branch.contains("bl") {
                code = format!("push {{r4, lr}}; {code}; pop {{r4, pc}}");
            }
            source += &format!("{set}; fn f{}; {code}; udf #0\n", expected.len());
            expected.push(value);
        }
    }
    source += ".section .text.after, \"ax\"; .space 300000\n";
    source += &(define(targets[2]) + &define(targets[3]));

    let mut machine = ARM.load_assembly(&source);
    for (index, value) in expected.into_iter().enumerate() {
        assert_eq!(call(&mut machine, &format!("f{index}"), &[6, 2]), Ok(value), "f{index}");
    }
}

#[test]
fn only_the_inputs_that_reach_something_missing_are_unsupported() {
    let mut machine = THUMB.load_assembly(
        "fn helper; cbz r0, 1f; b sinf; 1: bx lr
         fn data; cbz r0, 1f; ldr r1, =elsewhere; str r0, [r1, #-8]; 1: bx lr; .ltorg
         fn thread_local; ldr r0, 1f; bx lr; 1: .word slot(TLSDESC)
         fn indirect; cbz r0, 1f; b thread_local; 1: bx lr
         fn table; cbz r0, 1f; ldr r1, =entry; ldr r0, [r1]; 1: bx lr; .ltorg
         fn far; cmp r0, #0; bne.w beyond; bx lr
         fn good; bx lr
         .section .text.far, \"ax\"; .space 2000000; fn beyond; bx lr
         .section .rodata; entry: .word slot(TLSDESC)
         .section .tbss, \"awT\", %nobits; .globl slot; slot: .space 4",
    );
    let thread_local = Unsupported::Relocation { kind: 90, symbol: "slot".into() };
    for (symbol, reason) in [
        ("helper", Unsupported::MissingHelper("sinf".into())),
        ("data", Unsupported::UndefinedSymbol("elsewhere".into())),
        ("indirect", thread_local.clone()),
        ("table", thread_local),
    ] {
        let inputs = [Input::new([1]), Input::new([0])];
        let results = results(&mut machine, &Function::new(symbol, words(1)), &inputs);
        assert_eq!(results, [Err(Failure::Unsupported(reason)), Ok(0)]);
    }
    let out_of_reach = Unsupported::Relocation { kind: 51, symbol: "beyond".into() };
    assert_eq!(call(&mut machine, "far", &[1]), Err(Failure::Unsupported(out_of_reach)));
    assert_eq!(call(&mut machine, "good", &[4]), Ok(4));
}

#[test]
fn one_object_holds_thousands_of_functions() {
    let function = |n| format!("fn f{n}; movw r1, #{n}; add r0, r1; bx lr\n");
    let mut machine = ARM.load_assembly(&(0..3000).map(function).collect::<String>());
    for n in 0..3000 {
        assert_eq!(call(&mut machine, &format!("f{n}"), &[1]), Ok(n + 1));
    }
    let inputs = Vec::from_iter((0..30_000).map(|n| Input::new([n])));
    let results = results(&mut machine, &Function::new("f5", words(1)), &inputs);
    assert_eq!(results, Vec::from_iter((5..30_005).map(Ok)));
}

#[test]
fn a_machine_stays_careful_however_much_it_has_run() {
    // A fast machine on x86 fills only the first lane.
    let object = THUMB.assemble(
        "fn f
            movw r0, #0xf000; movt r0, #0xffff; add.w r1, r0, #0x800; subs r0, r1, r0
            it ne; movne r0, #1; vdup.32 d16, r1; orr.w r1, r2, r0
            vmov.32 r0, d16[1]; and r1, r1, #1; bx lr",
    );
    let mut machine = Machine::careful(THUMB.target).unwrap();
    for _ in 0..10 {
        machine.load(&object).unwrap();
        for _ in 0..1000 {
            assert_eq!(call(&mut machine, "f", &[]), Ok(0xffff_f800));
        }
    }
}

#[test]
fn an_anchor_may_lie_past_the_end_of_its_section() {
    let source =
        "fn f; movw r0, :lower16:anchor; movt r0, :upper16:anchor; ldr r0, [r0, #-4000]; bx lr
        .section .rodata; .align 2; .globl anchor; .set anchor, . + 4000; .word 7";
    let (f, mut outcomes) = (Function::new("f", words(0)), foldcheck_emu::Outcomes::default());
    ARM.load_assembly(source).run(&f, &[Input::new([])], &mut outcomes).unwrap();
    assert_eq!(outcomes.get(0).unwrap().result().unwrap().bits, 7);
}
