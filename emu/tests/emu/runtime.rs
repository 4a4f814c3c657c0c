//! Linking a compiler's own helpers.

use foldcheck_emu::{Error, Failure, Function, Input, Machine, Runtime, Unsupported};

use crate::support::*;

/// An archive without an index, which the linker does not need.
fn archive(members: &[Vec<u8>]) -> Vec<u8> {
    let mut file = b"!<arch>\n".to_vec();
    for (index, member) in members.iter().enumerate() {
        let name = format!("m{index}.o/");
        file.extend(
            format!("{name:16}{0:<12}{0:<6}{0:<6}{0:<8}{1:<10}`\n", 0, member.len()).bytes(),
        );
        file.extend(member);
        file.resize(file.len().next_multiple_of(2), b'\n');
    }
    file
}

fn load(platform: Platform, source: &str, files: &[Vec<u8>]) -> Result<Machine, Error> {
    let mut runtime = Runtime::default();
    files.iter().try_for_each(|file| runtime.add("rt", file))?;
    let mut machine = Machine::new(platform.target)?;
    machine.load_with(&platform.assemble(source), &runtime)?;
    Ok(machine)
}

fn calling(helper: &str) -> String {
    format!("fn f; push {{r4, lr}}; bl {helper}; pop {{r4, pc}}")
}

#[test]
fn only_the_members_that_are_needed_are_linked_and_they_win_over_the_helpers() {
    for platform in ALL {
        let members = [
            "fn inner; push {r4, lr}; bl __aeabi_uidiv; adds r0, #1; pop {r4, pc}",
            "fn unneeded; bx lr",
            "fn __aeabi_idiv; push {r4, lr}; bl inner; pop {r4, pc}",
            "fn __aeabi_idiv; udf #0",
        ];
        let files = [archive(&members.map(|source| platform.assemble(source)))];
        let mut machine = load(platform, &calling("__aeabi_idiv"), &files).unwrap();
        assert_eq!(call(&mut machine, "f", &[12, 3]), Ok(5), "{platform:?}");
        assert_eq!(machine.address_of("unneeded"), None);
        let missing = call(&mut load(platform, &calling("other"), &files).unwrap(), "f", &[]);
        assert_eq!(missing, Err(Failure::Unsupported(Unsupported::MissingHelper("other".into()))));
    }
}

#[test]
fn symbols_resolve_as_in_a_linker() {
    let gives = |number| ARM.assemble(&format!("fn helper; mov r0, #{number}; bx lr"));
    let weak = ARM.assemble(".weak helper; .type helper, %function; helper: mov r0, #9; bx lr");
    let local = ARM.assemble("helper: f: mov r0, #8; bx lr");
    let optional = ARM.assemble(".weak hook; fn helper; ldr r0, =hook; bx lr");
    for (files, expected) in [
        (vec![weak.clone(), gives(1)], 1),
        (vec![weak, archive(&[gives(1)])], 9),
        (vec![local, THUMB.assemble("fn helper; movs r0, #2; bx lr")], 2),
        (vec![archive(&[gives(3)]), archive(&[gives(4)])], 3),
        (vec![optional, archive(&[ARM.assemble("fn hook; bx lr")])], 0),
    ] {
        let mut machine = load(ARM, &calling("helper"), &files).unwrap();
        assert_eq!(call(&mut machine, "f", &[]), Ok(expected));
    }
}

#[test]
fn its_variables_start_afresh_for_each_input_and_others_are_still_guarded() {
    let runtime = ARM.assemble(
        "fn count
            .irp name, initialized, zeroed, common
            ldr r1, =\\name; ldr r2, [r1]; add r2, #1; str r2, [r1]; add r0, r2
            .endr
            bx lr
        .data; initialized: .word 40; .bss; zeroed: .word 0; .comm common, 4",
    );
    let stray = "fn stray; ldr r1, =own; str r1, [r1]; b count; .data; own: .word 0";
    let mut machine = load(ARM, &format!("{}\n{stray}", calling("count")), &[runtime]).unwrap();
    let inputs = reseeded(&Input::new([0]), 3);
    assert_eq!(results(&mut machine, &Function::new("f", words(1)), &inputs), vec![Ok(43); 3]);
    assert!(matches!(call(&mut machine, "stray", &[0]), Err(Failure::StrayStore { .. })));
}

#[test]
fn a_slow_helper_is_no_hang_but_an_endless_one_is() {
    let runtime = ARM.assemble("fn wait; nop; nop; subs r0, #2; bne wait; bx lr");
    let mut machine = load(ARM, &calling("wait"), &[runtime]).unwrap();
    assert_eq!(call(&mut machine, "f", &[400_000]), Ok(0));
    assert!(matches!(call(&mut machine, "f", &[1]), Err(Failure::Hang { .. })));
}

#[test]
fn a_file_that_is_no_runtime_for_the_target_is_refused() {
    let helper = "define float @helper(float %x) {\n  ret float %x\n}";
    let good = M3.compile(&[], helper);
    let whole = archive(std::slice::from_ref(&good));
    for (platform, file, message) in [
        (M3, Vec::new(), "rt cannot be the runtime: it is neither an ELF object nor an archive"),
        (M3, b"!<thin>\n".to_vec(), "thin archive"),
        (M3, archive(&[b"text".to_vec()]), "rt(m0.o) cannot be the runtime: not an ELF file"),
        (M3, whole[..whole.len() - 9].to_vec(), "malformed archive"),
        (M3, good[..100].to_vec(), "malformed object"),
        (M3, tool("llvm-mc-14", &["-triple=aarch64"], ""), "not for 32-bit ARM"),
        (M4, whole.clone(), "the object is soft-float, but the target is hard-float"),
        (M0, whole, "code that cortex-m0 cannot run"),
        (M3, ARM.assemble("fn helper; bx lr"), "code that cortex-m3 cannot run"),
    ] {
        let error = load(platform, "fn f; bx lr", &[file]).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    load(M3, "fn f; bx lr", &[archive(&[]), M0.compile(&[], helper)]).unwrap();
}
