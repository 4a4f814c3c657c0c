//! Each kind of access needs the alignment that its processor gives it, and no more.

use foldcheck_emu::{BUFFER_BASE, Failure, Function, Input};

use crate::support::*;

#[test]
fn an_access_fails_exactly_where_its_address_is_misaligned() {
    let cases = [
        (ARM, "ldr r1, [r0]", 1),
        (ARM, "strh r1, [r0]", 1),
        (ARM, "ldm r0, {r1, r2}", 4),
        (ARM, "strd r2, r3, [r0]", 4),
        (ARM, "ldrexd r2, r3, [r0]", 8),
        (ARM, "vldr d0, [r0]", 4),
        (ARM, "vld1.32 {d0, d1}, [r0]", 1),
        (ARM, "vld1.8 {d0, d1}, [r0:128]", 16),
        (ARM, "vst1.32 {d0[1]}, [r0:32]", 4),
        (THUMB, "cmp r0, r0; itt eq; moveq r1, #0; stmeq r0!, {r1, r2}", 4),
        (V8, "lda r1, [r0]", 4),
        (V5, "ldrh r1, [r0]", 2),
        (V5, "ldrd r2, r3, [r0]", 8),
        (M4, "vstmia r0, {s0-s2}", 4),
        (M3, "str r1, [r0]", 1),
        (M3, "ldrd r2, r3, [r0]", 4),
        (M0, "ldrb r1, [r0]", 1),
        (M0, "str r1, [r0]", 4),
    ];
    for (platform, code, alignment) in cases {
        let mut machine = platform.load_assembly(&format!("fn f; {code}; bx lr"));
        // Across a page, too.
        let offsets = 1008..1040;
        let inputs = Vec::from_iter(offsets.clone().map(|offset| Input {
            buffers: vec![vec![0; 1100].into()],
            ..Input::new([(BUFFER_BASE + offset).into()])
        }));
        let results = results(&mut machine, &Function::new("f", words(1)), &inputs);
        for (offset, result) in offsets.zip(results) {
            match result {
                Ok(_) => assert_eq!(offset % alignment, 0, "{code}"),
                Err(Failure::Misaligned { .. }) => assert_ne!(offset % alignment, 0, "{code}"),
                Err(other) => panic!("{code} at {offset}: {other}"),
            }
        }
    }
}

#[test]
fn a_misaligned_access_moves_the_right_bytes_and_hides_no_later_one() {
    let mut machine =
        ARM.load_assembly("fn f; ldr r1, [r0, #1]; str r1, [r0, #7]; ldrb r1, [r0, r2]; bx lr");
    let input = |last| Input {
        buffers: vec![Vec::from_iter(0..16).into()],
        ..Input::new([BUFFER_BASE.into(), 0, last])
    };
    let outcomes = run(&mut machine, &Function::new("f", words(3)), &[input(15), input(16)]);
    let buffer = outcomes.get(0).unwrap().result().unwrap().memory.buffers().next().unwrap();
    assert_eq!(buffer[6..12], [6, 1, 2, 3, 4, 11]);
    assert!(matches!(outcomes.get(1).unwrap().result(), Err(Failure::StrayLoad { size: 1, .. })));
}

#[test]
fn a_section_gets_no_more_alignment_than_it_states() {
    for alignment in [1, 2, 4, 8, 64] {
        let machine = ARM.load_assembly(&format!(".data; .balign {alignment}; g: .byte 1"));
        assert_eq!(1 << machine.address_of("g").unwrap().trailing_zeros(), alignment);
    }
}
