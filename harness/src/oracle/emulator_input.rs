//! A test in the emulator's terms.

use std::borrow::Cow;

use foldcheck_arch::Target;
use foldcheck_emu as emu;
use foldcheck_ir::{Call, Case, Func, Input, Module, Place};

use super::abi::{self, pack};
use super::compiler_input::CompilerInput;
use super::wrapper::LANE_BYTES;
use super::{PreparedTest, Test};

const _: () = assert!(Input::buffer_address(1) == emu::BUFFER_BASE + emu::BUFFER_STRIDE);
const _: () = assert!(Input::MAX_BUFFERS < emu::MAX_BUFFERS, "a wrapper needs one more");

/// What the emulator is told of a test.
pub(crate) struct EmulatorInput {
    pub(crate) function: emu::Function,
    /// The declared functions, as `function.callees` has them.
    pub(super) callees: Vec<Func>,
}

impl EmulatorInput {
    pub(super) fn new(test: &Test, source: &CompilerInput, target: Target) -> Result<Self, String> {
        let module = &source.module;
        let lower = |func: Func| {
            abi::lower(module.functions[func].signature(), target).map_err(|ty| {
                let name = &test.program.module.functions[func].name;
                format!("the AAPCS does not say how to pass {ty} to or from @{name} on this target")
            })
        };
        let mut function =
            emu::Function::new(&module.functions[source.entry].name, lower(source.entry)?);
        for variable in module.globals.values() {
            function.globals.push(emu::Global {
                symbol: variable.name.clone(),
                size: variable.layout.size(),
                writable: !variable.read_only,
            });
        }
        let mut callees = Vec::new();
        for (func, callee) in module.functions.iter().filter(|(_, callee)| callee.is_declaration())
        {
            function
                .callees
                .push(emu::Callee { symbol: callee.name.clone(), signature: lower(func)? });
            callees.push(func);
        }
        Ok(Self { function, callees })
    }
}

impl PreparedTest<'_> {
    /// One for each case. They are made for each run, so that a batch does not hold them all.
    pub(crate) fn emulator_inputs(&self) -> Vec<emu::Input<'_>> {
        let Self { test, source, emulation, .. } = self;
        test.cases.iter().map(|case| input(case, source, &emulation.callees)).collect()
    }
}

fn input<'a>(case: &'a Case, source: &CompilerInput, callees: &[Func]) -> emu::Input<'a> {
    let Case { input, expected } = case;
    let mut buffers = Vec::from_iter(input.buffers.iter().map(Cow::from));
    let mut lanes = input.args.iter().copied();
    let arguments = if source.is_wrapped {
        let mut bytes: Vec<u8> = lanes.flat_map(u64::to_le_bytes).collect();
        bytes.resize(bytes.len() + LANE_BYTES * expected.result.len(), 0);
        buffers.push(bytes.into());
        vec![emu::buffer_address(input.buffers.len()).into()]
    } else {
        source.module.functions[source.entry]
            .signature()
            .params
            .iter()
            .map(|param| pack(param.ty, &mut lanes))
            .collect()
    };
    emu::Input {
        arguments,
        buffers,
        globals: input
            .globals
            .iter()
            .map(|bytes| (!bytes.is_empty()).then(|| bytes.into()))
            .collect(),
        seed: input.seed,
        replies: expected.calls.iter().map(|call| reply(call, &source.module, callees)).collect(),
        budget: expected.steps.into(),
    }
}

fn reply<'a>(call: &'a Call, module: &Module, callees: &[Func]) -> emu::Reply<'a> {
    let write = |(place, bytes): &'a (Place, Vec<u8>)| {
        let (place, offset) = match *place {
            Place::Global(global, offset) => (emu::Place::Global(global.as_u32() as usize), offset),
            Place::Buffer(index, offset) => (emu::Place::Buffer(index), offset),
            Place::Argument(index) => (emu::Place::Argument(index), 0),
        };
        emu::Write { place, offset: offset as i32, bytes }
    };
    let peeks = call.pointees.iter().map(|(argument, pointee)| emu::Peek {
        argument: *argument,
        offset: 0,
        size: pointee.len() as u32,
    });
    emu::Reply {
        callee: callees.binary_search(&call.callee).unwrap_or_default(),
        result: pack(
            module.functions[call.callee].signature().result.ty,
            &mut call.reply.iter().copied(),
        ),
        peeks: peeks.collect(),
        writes: call.writes.iter().map(write).collect(),
    }
}
