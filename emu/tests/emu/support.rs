//! Builds objects with real tools and runs them.

use std::io::Write as _;
use std::process::{Command, Stdio};

use foldcheck_emu::{
    Callee, Failure, Function, Global, Input, Machine, Outcomes, Signature, Site, Target, Type,
};

/// A target as LLVM and as the emulator know it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Platform {
    pub(crate) triple: &'static str,
    pub(crate) option: &'static str,
    pub(crate) target: Target,
}

const fn platform(triple: &'static str, option: &'static str, target: Target) -> Platform {
    Platform { triple, option, target }
}

pub(crate) const ARM: Platform = platform("armv7a-linux-gnueabihf", "-mattr=+neon", Target::ARMV7A);
pub(crate) const THUMB: Platform = ARM.with_triple("thumbv7a-linux-gnueabihf");
pub(crate) const V8: Platform = platform("armv8a-linux-gnueabihf", "-mattr=+neon", Target::ARMV8A);
pub(crate) const V5: Platform =
    platform("armv5te-none-eabi", "-mattr=+strict-align", Target::ARMV5TE);
pub(crate) const M4: Platform =
    platform("thumbv7em-none-eabihf", "-mcpu=cortex-m4", Target::THUMBV7EM);
pub(crate) const M3: Platform = platform("thumbv7m-none-eabi", "-mcpu=cortex-m3", Target::THUMBV7M);
pub(crate) const M0: Platform =
    platform("thumbv6m-none-eabi", "-mattr=+strict-align", Target::THUMBV6M);
pub(crate) const ALL: [Platform; 7] = [ARM, THUMB, V8, V5, M4, M3, M0];

/// `fn name` starts a global function in the current instruction set.
const PRELUDE: &str = r"
    .syntax unified
    .macro fn name
        .globl \name
        .type \name, %function
        .balign 4
        \name:
    .endm
";

pub(crate) fn tool(program: &str, arguments: &[&str], source: &str) -> Vec<u8> {
    let mut child = Command::new(program)
        .args(arguments)
        .arg("-filetype=obj")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("these tests need {program}: {error}"));
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

impl Platform {
    pub(crate) const fn with_triple(self, triple: &'static str) -> Self {
        Self { triple, ..self }
    }

    pub(crate) fn assemble(self, source: &str) -> Vec<u8> {
        tool("llvm-mc-14", &["-triple", self.triple, self.option], &format!("{PRELUDE}{source}"))
    }

    pub(crate) fn compile(self, options: &[&str], source: &str) -> Vec<u8> {
        tool("llc-14", &[&["-mtriple", self.triple, self.option], options].concat(), source)
    }

    pub(crate) fn load(self, object: &[u8]) -> Machine {
        let mut machine = Machine::new(self.target).unwrap();
        machine.load(object).unwrap();
        machine
    }

    pub(crate) fn load_assembly(self, source: &str) -> Machine {
        self.load(&self.assemble(source))
    }
}

/// The signature of a function from `count` words to a word.
pub(crate) fn words(count: usize) -> Signature {
    Signature::new(vec![Type::I32; count], Some(Type::I32))
}

pub(crate) fn global(symbol: &str, size: u32) -> Global {
    Global { symbol: symbol.into(), size, writable: true, is_thread_local: false }
}

pub(crate) fn callee(symbol: &str, signature: Signature) -> Callee {
    Callee { symbol: symbol.into(), signature, returned: None }
}

pub(crate) fn site(symbol: &str, offset: u32) -> Site {
    Site { symbol: symbol.into(), offset }
}

/// Inputs that differ only in their junk.
pub(crate) fn reseeded<'a>(input: &Input<'a>, count: u64) -> Vec<Input<'a>> {
    (0..count).map(|seed| Input { seed, ..input.clone() }).collect()
}

pub(crate) fn run(machine: &mut Machine, function: &Function, inputs: &[Input]) -> Outcomes {
    let mut outcomes = Outcomes::default();
    machine.run(function, inputs, &mut outcomes).unwrap();
    assert_eq!(outcomes.len(), inputs.len());
    outcomes
}

pub(crate) fn results(
    machine: &mut Machine,
    function: &Function,
    inputs: &[Input],
) -> Vec<Result<u128, Failure>> {
    let outcomes = run(machine, function, inputs);
    outcomes.iter().map(|o| o.result().map(|r| r.bits).map_err(Failure::clone)).collect()
}

pub(crate) fn result(machine: &mut Machine, f: &Function, input: Input) -> Result<u128, Failure> {
    results(machine, f, &[input]).remove(0)
}

/// Calls a function from words to a word.
pub(crate) fn call(machine: &mut Machine, symbol: &str, args: &[u128]) -> Result<u128, Failure> {
    result(machine, &Function::new(symbol, words(args.len())), Input::new(args))
}

/// A seeded xorshift generator.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.next() >> 16) as usize % limit
    }
}
