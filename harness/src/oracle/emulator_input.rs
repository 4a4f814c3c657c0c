//! A test in the emulator's terms.

use std::borrow::Cow;

use foldcheck_arch::Target;
use foldcheck_emu as emu;
use foldcheck_ir::{
    Call, Case, Extent, Func, Input, Module, Object, Place, Type, VolatileAccess, VolatileEffect,
    VolatilePlace,
};

use super::abi::{self, pack};
use super::compiler_input::CompilerInput;
use super::wrapper::LANE_BYTES;
use super::{Build, PreparedTest, Test};

const _: () = assert!(Input::buffer_address(1) == emu::BUFFER_BASE + emu::BUFFER_STRIDE);
const _: () = assert!(Input::MAX_BUFFERS < emu::MAX_BUFFERS, "a wrapper needs one more");

/// What the emulator is told of a test.
pub(crate) struct EmulatorInput {
    pub(crate) function: emu::Function,
    /// The declared functions, as `function.callees` has them.
    pub(super) callees: Vec<Func>,
    /// Whether another thread could see a store that the program does not make.
    has_threads: bool,
}

impl EmulatorInput {
    pub(super) fn new(
        test: &Test,
        source: &CompilerInput,
        build: &Build,
        target: Target,
    ) -> Result<Self, String> {
        let module = &source.module;
        let lower = |func: Func| {
            abi::lower(module.functions[func].signature(), target).map_err(|ty| {
                let name = &test.program.module.functions[func].name;
                format!("the AAPCS does not say how to pass {ty} to or from @{name} on this target")
            })
        };
        let mut function =
            emu::Function::new(&module.functions[source.entry].name, lower(source.entry)?);
        // A campaign gains more from further programs. A user's file and a hit have no others.
        function.is_sampled = test.file.is_none() && test.cases.len() > 1;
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
        Ok(Self { function, callees, has_threads: !build.subject.assumes_one_thread() })
    }
}

impl PreparedTest<'_> {
    /// One for each case. They are made for each run, so that a batch does not hold them all.
    pub(crate) fn emulator_inputs(&self) -> Vec<emu::Input<'_>> {
        self.test.cases.iter().map(|case| self.emulator_input(case)).collect()
    }

    pub(super) fn emulator_input<'a>(&self, case: &'a Case) -> emu::Input<'a> {
        let (Case { input, expected }, Self { source, emulation, .. }) = (case, self);
        let mut buffers = Vec::from_iter(input.buffers.iter().map(Cow::from));
        let mut footprint = self.footprint(case);
        let mut lanes = input.args.iter().copied();
        let arguments = if source.is_wrapped {
            let mut bytes: Vec<u8> = lanes.flat_map(u64::to_le_bytes).collect();
            let results = bytes.len() as u32;
            bytes.resize(bytes.len() + LANE_BYTES * expected.result.len(), 0);
            let (object, end) = (emu::Object::Buffer(buffers.len()), bytes.len() as u32);
            footprint.readable.push(emu::Extent { object, bytes: 0..end });
            footprint.writable.push(emu::Extent { object, bytes: results..end });
            buffers.push(bytes.into());
            vec![emu::buffer_address(input.buffers.len()).into()]
        } else {
            self.signature().params.iter().map(|param| pack(param.ty, &mut lanes)).collect()
        };
        let replies = expected.calls.iter().map(|it| reply(it, &source.module, &emulation.callees));
        emu::Input {
            arguments,
            buffers,
            globals: input
                .globals
                .iter()
                .map(|bytes| (!bytes.is_empty()).then(|| bytes.into()))
                .collect(),
            global_pointers: self.global_pointers(input),
            seed: input.seed,
            replies: replies.collect(),
            volatile: expected.volatile.iter().map(volatile).collect(),
            footprint: Some(footprint),
            budget: expected.steps.into(),
        }
    }

    fn footprint(&self, Case { input, expected }: &Case) -> emu::Footprint {
        let extent =
            |it: &Extent| emu::Extent { object: object(it.object), bytes: it.bytes.clone() };
        let readable = Vec::from_iter(expected.footprint.readable.iter().map(extent));
        let mut writable = Vec::from_iter(expected.footprint.writable.iter().map(extent));
        if !self.emulation.has_threads {
            writable.extend(readable.iter().cloned().map(|mut extent| {
                if let emu::Object::Buffer(index) = extent.object {
                    extent.bytes.end = extent.bytes.end.min(input.buffers[index].len() as u32);
                }
                extent
            }));
        }
        emu::Footprint { readable, writable }
    }

    fn global_pointers(&self, input: &Input) -> Vec<emu::GlobalPointer> {
        let (mut pointers, mut lane) = (Vec::new(), 0);
        for (index, param) in self.signature().params.iter().enumerate() {
            let bits = input.args.get(lane).filter(|_| param.ty == Type::PTR);
            if let Some((global, _)) = bits.copied().and_then(Input::locate_global) {
                let word = match self.source.is_wrapped {
                    true => emu::Word::InBuffer(input.buffers.len(), (LANE_BYTES * lane) as u32),
                    false => emu::Word::Argument(index),
                };
                pointers.push(emu::GlobalPointer { global: global.as_u32() as usize, word });
            }
            lane += param.ty.lane_count();
        }
        pointers
    }
}

fn object(object: Object) -> emu::Object {
    match object {
        Object::Global(global) => emu::Object::Global(global.as_u32() as usize),
        Object::Buffer(index) => emu::Object::Buffer(index),
    }
}

fn volatile(access: &VolatileAccess) -> emu::Volatile {
    let VolatileAccess { calls_before, place, size, is_single, effect } = *access;
    let place = match place {
        VolatilePlace::Object(it, offset) => emu::VolatilePlace::Object(object(it), offset),
        VolatilePlace::Device(address) => emu::VolatilePlace::Device(address),
        VolatilePlace::Private => emu::VolatilePlace::Private,
    };
    let effect = match effect {
        VolatileEffect::Load { reading } => emu::VolatileEffect::Load { reading },
        VolatileEffect::Store { bits, known } => emu::VolatileEffect::Store { bits, known },
    };
    emu::Volatile { calls_before, place, size, is_single, effect }
}

fn reply<'a>(call: &'a Call, module: &Module, callees: &[Func]) -> emu::Reply<'a> {
    let write = |(place, bytes): &'a (Place, Vec<u8>)| {
        let (place, offset) = match *place {
            Place::Global(global, offset) => {
                (emu::Place::Object(object(Object::Global(global))), offset)
            }
            Place::Buffer(index, offset) => {
                (emu::Place::Object(emu::Object::Buffer(index)), offset)
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_emulator_has_room_for_every_device() {
        let pages = (0..=u32::MAX).step_by(1024).filter(|&page| Input::is_device_address(page));
        assert!(pages.into_iter().all(emu::is_free_address));
    }
}
