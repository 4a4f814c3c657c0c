//! Gives the values of ARM intrinsics and inline assembly: each is built alone in a function,
//! unoptimized, and run.
//!
//! That misses a bug which the lone call shares, and catches all that is done around it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use foldcheck_arch::Target;
use foldcheck_emu::{self as emu, Machine, Outcomes, Runtime};
use foldcheck_ir::{Function, Module, Op, Reference, Signature, Terminator, Value};

use super::build::TARGET_ATTRIBUTES;
use super::{Build, lane_offsets, wrapper};

#[derive(Debug)]
pub(crate) struct ReferenceBuild {
    build: Build,
    /// Tells the objects of one from another's in a thread's machine.
    id: u64,
    built: Mutex<Built>,
}

#[derive(Debug, Default)]
struct Built {
    /// By the text of its module, unless that does not compile.
    calls: HashMap<String, Option<Arc<LoneCall>>>,
    objects: Vec<(Target, Vec<u8>)>,
}

#[derive(Debug)]
struct LoneCall {
    /// A wrapper, which passes everything through a buffer.
    function: emu::Function,
    target: Target,
    signature: Signature,
    /// How many objects there were once it was built.
    objects: usize,
}

/// A machine that has the first so many objects of one reference.
struct Loaded {
    machine: Machine,
    id: u64,
    objects: usize,
}

thread_local! {
    static LOADED: RefCell<Option<Loaded>> = const { RefCell::new(None) };
}

impl ReferenceBuild {
    pub(crate) fn new(build: Build) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { build, id: NEXT_ID.fetch_add(1, Ordering::Relaxed), built: Mutex::default() }
    }

    fn built(&self) -> std::sync::MutexGuard<'_, Built> {
        self.built.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn compiled(&self, lone: Function) -> Option<Arc<LoneCall>> {
        let mut module = Module::default();
        let inner = module.functions.push(lone);
        let (text, mut built) = (module.to_string(), self.built());
        if let Some(known) = built.calls.get(&text) {
            return known.clone();
        }
        let (number, outer) = (built.objects.len(), wrapper::wrap(&mut module, inner));
        module.functions[inner].name = format!("call{number}");
        module.functions[outer].name = format!("reference{number}");
        let target = self.build.target_for(&module).ok();
        let object = target
            .and_then(|target| Some((target, self.build.compile(&module, target).ok()?.ok()?)));
        let call = object.map(|(target, object)| {
            built.objects.push((target, object));
            let function = emu::Function::new(
                &module.functions[outer].name,
                emu::Signature::new([emu::Type::I32], None),
            );
            let signature = module.functions[inner].signature().clone();
            Arc::new(LoneCall { function, target, signature, objects: number + 1 })
        });
        built.calls.insert(text, call.clone());
        call
    }

    /// Links all objects of the target at once, since a run takes turns among its calls.
    fn load(&self, old: Option<Loaded>, target: Target) -> Option<Loaded> {
        let old = old.map(|it| it.machine).filter(|machine| machine.target() == target);
        let (mut machine, built) = (old.or_else(|| Machine::careful(target).ok())?, self.built());
        let mut objects =
            built.objects.iter().filter(|(of, _)| *of == target).map(|(_, object)| object);
        let (first, mut others) = (objects.next()?, Runtime::default());
        objects.try_for_each(|object| others.add("a reference build", object)).ok()?;
        machine.load_with(first, &others).ok()?;
        Some(Loaded { machine, id: self.id, objects: built.objects.len() })
    }

    /// `None` if it fails, or depends on the junk in the registers.
    fn run(&self, call: &LoneCall, args: &[u128]) -> Option<Vec<u128>> {
        let offsets = lane_offsets(&call.signature);
        let mut bytes = Vec::from_iter(
            args.iter()
                .zip(&offsets)
                .flat_map(|(bits, at)| bits.to_le_bytes().into_iter().take(at.len())),
        );
        bytes.resize(offsets.last()?.end, 0);
        let inputs = [1, 2].map(|seed| emu::Input {
            buffers: vec![bytes[..].into()],
            seed,
            ..emu::Input::new([emu::buffer_address(0).into()])
        });
        let mut outcomes = Outcomes::default();
        LOADED.with_borrow_mut(|loaded| {
            let has_it = |it: &Loaded| {
                it.id == self.id && it.machine.target() == call.target && it.objects >= call.objects
            };
            if !loaded.as_ref().is_some_and(has_it) {
                *loaded = self.load(loaded.take(), call.target);
            }
            loaded.as_mut()?.machine.run(&call.function, &inputs, &mut outcomes).ok()
        })?;
        let [first, second] = [0, 1].map(|index| {
            let written = outcomes.get(index)?.result().ok()?.memory.buffers().next()?;
            let lane = |at: &std::ops::Range<usize>| {
                written[at.clone()].iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte))
            };
            Some(Vec::from_iter(offsets[args.len()..].iter().map(lane)))
        });
        first.filter(|first| Some(first) == second.as_ref())
    }
}

impl Reference for ReferenceBuild {
    fn evaluate(&self, function: &Function, call: Value, args: &[u128]) -> Option<Vec<u128>> {
        // Only the compiler knows which operands must be constants, and it refuses any other there.
        [false, true]
            .into_iter()
            .find_map(|keeps_constants| {
                let (lone, passed) = alone(function, call, args, keeps_constants)?;
                Some((self.compiled(lone)?, passed))
            })
            .and_then(|(call, passed)| self.run(&call, &passed))
    }
}

/// A function of just this call, and the lanes of its arguments.
fn alone(
    function: &Function,
    call: Value,
    mut lanes: &[u128],
    keeps_constants: bool,
) -> Option<(Function, Vec<u128>)> {
    let (mut op, ty): (Op, _) = (function.op(call)?.clone(), function.ty(call));
    let (mut lone, mut passed) = (Function::new("call", Signature::new([], ty.into())), Vec::new());
    for key in TARGET_ATTRIBUTES {
        function
            .attributes
            .get(key)
            .into_iter()
            .for_each(|value| _ = lone.attributes.set(key, value));
    }
    for operand in op.operands_mut() {
        let (ty, own) =
            (function.ty(*operand), lanes.split_off(..function.ty(*operand).lane_count())?);
        *operand = match function.as_constant(*operand).filter(|_| keeps_constants) {
            Some(constant) => lone.constant(ty, constant.clone()),
            None => {
                passed.extend(own);
                lone.add_param(ty.into())
            }
        };
    }
    let block = lone.add_block();
    let result = lone.push(block, ty, op);
    *lone.terminator_mut(block) = Terminator::Return(Some(result));
    Some((lone, passed))
}
