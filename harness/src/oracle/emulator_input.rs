//! A test in the emulator's terms.

use std::borrow::Cow;

use foldcheck_arch::{Barriers, ByteOrder, Target};
use foldcheck_emu as emu;
use foldcheck_ir::{
    Barrier, Behaviour, Call, Case, Extent, Func, Input, Object, Passing, Place, Type,
    VolatileAccess, VolatileEffect, VolatilePlace,
};

use super::abi::{self, Lowered};
use super::compiler_input::CompilerInput;
use super::wrapper::{self, lane_offsets};
use super::{Build, PreparedTest, Test};

const _: () = assert!(Input::buffer_address(1) == emu::BUFFER_BASE + emu::BUFFER_STRIDE);
const _: () = assert!(
    Input::callback_address(1) == emu::callback_address(1) && Input::CALLBACKS == emu::CALLBACKS
);
const _: () = assert!(Input::MAX_BUFFERS < emu::MAX_BUFFERS, "a wrapper needs one more");

/// What the emulator is told of a test.
pub(crate) struct EmulatorInput {
    pub(crate) function: emu::Function,
    /// The signature of the function that it calls.
    pub(crate) entry: Lowered,
    /// The declared functions, as `function.callees` has them.
    pub(crate) callees: Vec<(Func, Lowered)>,
    /// Whether another thread could see a store that the program does not make, or a lost fence.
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
            abi::lower(&module.functions[func], target, build.callee_reach(module)).map_err(|ty| {
                let name = test.program.module.functions.get(func).map_or("", |it| &it.name);
                format!("the AAPCS does not say how to pass {ty} to or from @{name} on this target")
            })
        };
        let entry = lower(source.entry)?;
        let mut function = emu::Function::new(source.symbol(), entry.signature.clone());
        function.has_private_data =
            module.globals.values().any(|it| !it.read_only && !module.is_observable(it));
        // A campaign gains more from further programs. A user's file and a hit have no others.
        if test.file.is_none() && test.cases.len() > 1 {
            function.watching = emu::Watching::Sampled;
        }
        for variable in module.globals.values() {
            function.globals.push(emu::Global {
                symbol: variable.name.clone(),
                size: variable.layout.size(),
                writable: module.is_observable(variable),
                is_thread_local: variable.attributes.get("thread_local").is_some(),
            });
        }
        let mut callees = Vec::new();
        for (func, callee) in module.external_functions() {
            // One that no input calls must not be called, whatever its arguments are.
            let is_called = || {
                test.cases.iter().flat_map(|it| &it.expected.calls).any(|call| call.callee == func)
            };
            let lowered = lower(func)
                .or_else(|why| if is_called() { Err(why) } else { Ok(Lowered::default()) })?;
            let returned = callee.signature().returned().filter(|_| !lowered.results.is_empty());
            function.callees.push(emu::Callee {
                symbol: callee.name.clone(),
                signature: lowered.signature.clone(),
                returned: returned.map(|index| lowered.first_piece(index)),
            });
            callees.push((func, lowered));
        }
        Ok(Self { function, entry, callees, has_threads: !build.subject.assumes_one_thread() })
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
        let (mut footprint, order) = (self.footprint(case), self.target.byte_order);
        let arguments = if source.is_wrapped {
            let offsets = lane_offsets(self.signature());
            let bytes = wrapper::buffer(&offsets, &input.args, order);
            let results = offsets.get(input.args.len()).map_or(bytes.len(), |at| at.start) as u32;
            let (object, end) = (emu::Object::Buffer(buffers.len()), bytes.len() as u32);
            footprint.readable.push(emu::Extent { object, bytes: 0..end });
            footprint.writable.push(emu::Extent { object, bytes: results..end });
            buffers.push(bytes.into());
            vec![emu::buffer_address(input.buffers.len()).into()]
        } else {
            let lanes = self.passed_lanes(input);
            emulation.entry.arguments.iter().map(|piece| piece.pack(&lanes, order)).collect()
        };
        let mut replies = Vec::from_iter(
            expected.calls.iter().map(|call| reply(call, &emulation.callees, order)),
        );
        replies.last_mut().into_iter().for_each(|last| last.exits = expected.exits);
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
            replies,
            volatile: expected.volatile.iter().map(volatile).collect(),
            footprint: Some(footprint),
            budget: expected.steps.into(),
            relies_on_exclusive_store: expected.relies_on_exclusive_store,
            barriers: self.barriers(expected),
        }
    }

    fn barriers(&self, expected: &Behaviour) -> Barriers {
        let effect = |barrier: &Barrier| match barrier {
            Barrier::Dmb => Barriers::ORDER,
            Barrier::Dsb => Barriers::COMPLETION,
            Barrier::Isb => Barriers::REFETCH,
            Barrier::Hint => Barriers::empty(),
        };
        let for_atomics = expected.synchronizes && self.emulation.has_threads;
        expected.barriers.iter().chain(for_atomics.then_some(&Barrier::Dmb)).map(effect).collect()
    }

    /// The lanes of the arguments, with the words behind a `byval` pointer in its place.
    fn passed_lanes<'a>(&self, input: &'a Input) -> Cow<'a, [u128]> {
        let (mut lanes, mut next) = (Cow::from(&input.args), 0);
        for param in &self.signature().params {
            if let Passing::ByValue { bytes, .. } = param.passing {
                let behind = input
                    .locate(lanes[next])
                    .map_or(&[][..], |(it, offset)| &input.buffers[it][offset..]);
                let word =
                    |bytes: &[u8]| self.target.byte_order.read(&[bytes, &[0; 3]].concat()[..4]);
                lanes.to_mut().splice(
                    next..=next,
                    behind[..behind.len().min(bytes as usize)].chunks(4).map(word),
                );
            }
            next += param.passed_lanes().len();
        }
        lanes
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
                    true => emu::Word::InBuffer(
                        input.buffers.len(),
                        lane_offsets(self.signature())[lane].start as u32,
                    ),
                    false => emu::Word::Argument(self.emulation.entry.first_piece(index)),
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

fn reply<'a>(call: &'a Call, callees: &[(Func, Lowered)], order: ByteOrder) -> emu::Reply<'a> {
    let callee = callees.partition_point(|(func, _)| *func < call.callee);
    let lowered = &callees[callee].1;
    let write = |(place, bytes): &'a (Place, Vec<u8>)| {
        let (place, offset) = match *place {
            Place::Global(global, offset) => {
                (emu::Place::Object(object(Object::Global(global))), offset)
            }
            Place::Buffer(index, offset) => {
                (emu::Place::Object(emu::Object::Buffer(index)), offset)
            }
            Place::Argument(index) => (emu::Place::Argument(lowered.first_piece(index)), 0),
        };
        emu::Write { place, offset: offset as i32, bytes }
    };
    let peeks = call.pointees.iter().map(|(argument, pointee)| emu::Peek {
        argument: lowered.first_piece(*argument),
        offset: 0,
        size: pointee.len() as u32,
    });
    let mut results = lowered.results.iter().map(|piece| piece.pack(&call.reply, order));
    emu::Reply {
        callee,
        callback: call.callback,
        result: results.next().unwrap_or(0),
        further_results: results.collect(),
        exits: false,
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
