//! Measures the costs in docs/emulator.md. It needs `llvm-mc-14`.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use foldcheck_emu::{
    BUFFER_BASE, Callee, Function, Input, Machine, Outcomes, Reply, Signature, Target, Type,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FUNCTIONS: usize = 100;

fn main() -> Result<()> {
    let mut machine = Machine::new(Target::ARMV7A)?;
    let block = "add r2, r2, r3; eor r3, r3, r2, lsl #3; and r4, r2, #1; orr r2, r2, r4
                 cmp r2, r3; movlt r4, #1; sub r3, r3, r4; beq 1f; 1:\n";
    let cases = [
        ("empty", String::new(), 0),
        ("120 instructions in 15 blocks", block.repeat(15), 0),
        ("16 stores to the stack", "str r2, [sp, #-8]\n".repeat(16), 0),
        ("one buffer", "ldr r2, [r0]; str r2, [r0, #4]".into(), 1),
        ("three buffers", "ldr r2, [r0]; str r2, [r0, #4]; add r0, #0x10000\n".repeat(3), 3),
        ("a declared call", "bl g".into(), 0),
        ("a helper call", "bl __aeabi_uidiv".into(), 0),
    ];
    println!("{:32} {:>14} {:>14} {:>12}", "function", "first input", "64 inputs", "each further");
    for (name, body, buffers) in cases {
        let function = |n| format!("f{n}: push {{r4, lr}}; {body}; pop {{r4, pc}}\n");
        let object = assemble(&(0..FUNCTIONS).map(function).collect::<String>())?;
        let input = |seed| Input {
            buffers: vec![vec![0; 32].into(); buffers],
            replies: vec![Reply::default()],
            seed,
            ..Input::new([BUFFER_BASE.into(), 7])
        };
        let inputs: Vec<_> = (0..1024).map(input).collect();
        let mut time = |count| microseconds_per_function(&mut machine, &object, &inputs[..count]);
        let (one, typical, many) = (time(1)?, time(64)?, time(1024)?);
        println!("{name:32} {one:11.1} µs {typical:11.1} µs {:9.2} µs", (many - one) / 1023.0);
    }
    Ok(())
}

/// The best of several rounds, each of which loads the object and runs all its functions.
fn microseconds_per_function(
    machine: &mut Machine,
    object: &[u8],
    inputs: &[Input],
) -> Result<f64> {
    let signature = Signature::new([Type::I32; 2], Some(Type::I32));
    let mut function = Function::new("", signature.clone());
    function.callees.push(Callee { symbol: "g".into(), signature, returned: None });
    let mut outcomes = Outcomes::default();
    let mut best = f64::INFINITY;
    for _ in 0..15 {
        let start = Instant::now();
        machine.load(object)?;
        for n in 0..FUNCTIONS {
            function.symbol = format!("f{n}");
            machine.run(&function, inputs, &mut outcomes)?;
        }
        best = best.min(start.elapsed().as_secs_f64());
        if let Some(failure) = outcomes.iter().find_map(|outcome| outcome.result().err()) {
            return Err(failure.clone().into());
        }
    }
    Ok(best * 1e6 / FUNCTIONS as f64)
}

fn assemble(source: &str) -> Result<Vec<u8>> {
    let mut tool = Command::new("llvm-mc-14")
        .args(["-triple=armv7a-linux-gnueabihf", "-filetype=obj"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    tool.stdin.take().ok_or("no pipe to the assembler")?.write_all(source.as_bytes())?;
    Ok(tool.wait_with_output()?.stdout)
}
