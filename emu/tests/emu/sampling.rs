//! A sampled function's faults are found, though they come only after many uneventful inputs.

use foldcheck_emu::{BUFFER_BASE, Extent, Failure, Footprint, Function, Input, Object};

use crate::support::*;

/// Runs 20 inputs with r1 = 0, then one with r1 = 1 and the pointer at `offset`.
fn last_of_many(code: &str, offset: u32) -> Result<u128, Failure> {
    let input = |offset: u32, flag| {
        let used = vec![Extent { object: Object::Buffer(0), bytes: offset..offset + 8 }];
        Input {
            buffers: vec![vec![0; 32].into()],
            footprint: Some(Footprint { readable: used.clone(), writable: used }),
            ..Input::new([(BUFFER_BASE + offset).into(), flag])
        }
    };
    let inputs = [reseeded(&input(0, 0), 20), vec![input(offset, 1)]].concat();
    let function =
        Function { watching: foldcheck_emu::Watching::Sampled, ..Function::new("f", words(2)) };
    let mut machine = ARM.load_assembly(&format!("fn f; cmp r1, #0; {code}; bx lr"));
    let mut results = results(&mut machine, &function, &inputs);
    let last = results.pop().unwrap();
    assert!(results.iter().all(Result::is_ok), "{code}: {results:?}");
    last
}

#[test]
fn an_input_that_does_something_new_is_watched() {
    for (code, offset, words) in [
        ("ldm r0, {r2, r3}", 2, "misaligned access by `ldm"),
        ("ldr r2, [r0, #8]", 8, "stray 4-byte load from offset 16"),
        ("bxeq lr; mov r2, #0; str r2, [r0, #8]", 0, "which the program does not write"),
        ("bxeq lr; sub r2, sp, #10; ldm r2, {r2, r3}", 0, "misaligned access by `ldm"),
    ] {
        let message = last_of_many(code, offset).unwrap_err().to_string();
        assert!(message.contains(words), "{code}: {message}");
    }
}

#[test]
fn a_stray_store_on_an_unwatched_input_is_found_with_its_instruction() {
    for store in ["strne r1, [r0, #0x20]", "strne r1, [sp, #4]"] {
        let message = last_of_many(store, 0).unwrap_err().to_string();
        assert!(message.starts_with("stray store") && message.contains(store), "{message}");
    }
}
