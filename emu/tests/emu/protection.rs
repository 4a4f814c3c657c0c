//! Code with a stack protector, branch protection or unwind tables.

use foldcheck_arch::Cpu;
use foldcheck_emu::{Failure, Function, Input, Target, TrapKind};

use crate::support::*;

#[test]
fn a_stack_protector_traps_only_an_overflow() {
    let source = "
        declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1)
        define i32 @f(i32 %length) sspreq uwtable {
          %array = alloca i8, i32 16
          call void @llvm.memset.p0i8.i32(i8* %array, i8 5, i32 %length, i1 true)
          ret i32 %length
        }";
    for platform in ALL {
        for model in ["-relocation-model=static", "-relocation-model=pic"] {
            let mut machine = platform.load(&platform.compile(&[model], source));
            assert_eq!(call(&mut machine, "f", &[16]), Ok(16), "{platform:?} {model}");
            let overflow = call(&mut machine, "f", &[17]);
            let aborts = matches!(overflow, Err(Failure::Trap { kind: TrapKind::Abort, .. }));
            assert!(aborts, "{platform:?} {model}: {overflow:?}");
        }
    }
}

#[test]
fn the_guard_as_an_address_traps_however_many_symbols_are_undefined() {
    let mut machine = ARM.load_assembly(
        "fn f; ldr r0, =__stack_chk_guard; ldr r0, [r0]; ldr r0, [r0]; bx lr; .ltorg
        .macro import
        .word undefined\\@
        .endm
        .rept 8000
        import
        .endr",
    );
    let result = call(&mut machine, "f", &[]);
    assert!(matches!(result, Err(Failure::UnmappedLoad { .. })), "{result:?}");
}

#[test]
fn the_hints_of_branch_protection_do_nothing() {
    let [pacbti, bti, pac, aut] = [0x0d, 0x0f, 0x1d, 0x2d].map(|hint| format!("hint.w #{hint}"));
    let object = M3.assemble(&format!("fn f; {pacbti}; {bti}; {pac}; adds r0, #1; {aut}; bx lr"));
    for cpu in [Cpu::CORTEX_M3, Cpu::CORTEX_M4, Cpu::CORTEX_M7, Cpu::CORTEX_M33] {
        let mut machine = Platform { target: Target::THUMBV7M.with_cpu(cpu), ..M3 }.load(&object);
        let f = Function::new("f", words(1));
        assert_eq!(result(&mut machine, &f, Input::new([1])), Ok(2), "{}", cpu.name);
    }
}
