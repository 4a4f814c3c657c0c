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
use foldcheck_ir::{
    CastOp, Function, Module, Op, Reference, Scalar, Signature, Terminator, Type, Value,
};
use foldcheck_toolchain::byte_order;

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
    objects: Vec<Vec<u8>>,
}

#[derive(Debug)]
struct LoneCall {
    /// A wrapper, which passes everything through a buffer.
    function: emu::Function,
    target: Target,
    signature: Signature,
    /// The number of its object.
    object: usize,
}

/// Each further call links all of a machine's objects again.
const MOST_LOADED: usize = 48;

/// A machine that has some objects of one reference.
struct Loaded {
    machine: Machine,
    id: u64,
    objects: Vec<usize>,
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
        let mut module =
            Module { byte_order: byte_order(self.build.setup.target), ..Module::default() };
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
            built.objects.push(object);
            let mut function = emu::Function::new(
                &module.functions[outer].name,
                emu::Signature::new([emu::Type::I32], None),
            );
            function.watching = emu::Watching::Never;
            let signature = module.functions[inner].signature().clone();
            Arc::new(LoneCall { function, target, signature, object: number })
        });
        built.calls.insert(text, call.clone());
        call
    }

    /// Links a call's object with those before it, since a run takes turns among its calls.
    fn load(&self, old: Option<Loaded>, call: &LoneCall) -> Option<Loaded> {
        let mut loaded =
            match old.filter(|it| it.id == self.id && it.machine.target() == call.target) {
                Some(old) => old,
                None => Loaded {
                    machine: Machine::careful(call.target).ok()?,
                    id: self.id,
                    objects: Vec::new(),
                },
            };
        if loaded.objects.len() == MOST_LOADED {
            loaded.objects.clear();
        }
        let (built, mut others) = (self.built(), Runtime::default());
        loaded
            .objects
            .iter()
            .try_for_each(|&it| others.add("a reference build", &built.objects[it]))
            .ok()?;
        loaded.machine.load_with(&built.objects[call.object], &others).ok()?;
        loaded.objects.push(call.object);
        Some(loaded)
    }

    /// `None` if it fails, or depends on the junk in the registers.
    fn run(&self, call: &LoneCall, args: &[u128]) -> Option<Vec<u128>> {
        let offsets = lane_offsets(&call.signature);
        let bytes = wrapper::buffer(&offsets, args, call.target.byte_order);
        let inputs = [1, 2].map(|seed| emu::Input {
            buffers: vec![bytes[..].into()],
            seed,
            ..emu::Input::new([emu::buffer_address(0).into()])
        });
        let mut outcomes = Outcomes::default();
        LOADED.with_borrow_mut(|loaded| {
            let has_it = |it: &Loaded| it.id == self.id && it.objects.contains(&call.object);
            if !loaded.as_ref().is_some_and(has_it) {
                *loaded = self.load(loaded.take(), call);
            }
            loaded.as_mut()?.machine.run(&call.function, &inputs, &mut outcomes).ok()
        })?;
        let [first, second] = [0, 1].map(|index| {
            let written = outcomes.get(index)?.result().ok()?.memory.buffers().next()?;
            let lane =
                |at: &std::ops::Range<usize>| call.target.byte_order.read(&written[at.clone()]);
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
    let (mut lone, mut passed) =
        (Function::new("call", Signature::new([], carrier(ty).into())), Vec::new());
    let block = lone.add_block();
    for key in TARGET_ATTRIBUTES {
        function
            .attributes
            .get(key)
            .into_iter()
            .for_each(|value| _ = lone.attributes.set(key, value));
    }
    let Op::Opaque { opaque, args } = &mut op else { return None };
    let count = args.len();
    for (number, operand) in (1..).zip(args) {
        let (ty, own) =
            (function.ty(*operand), lanes.split_off(..function.ty(*operand).lane_count())?);
        *operand = match function
            .as_constant(*operand)
            .filter(|_| keeps_constants || opaque.may_need_constant(ty, number == count))
        {
            Some(constant) => lone.constant(ty, constant.clone()),
            None => {
                passed.extend(own);
                let param = lone.add_param(carrier(ty).into());
                converted(&mut lone, CastOp::Trunc, param, ty)
            }
        };
    }
    let result = lone.push(block, ty, op);
    let result = converted(&mut lone, CastOp::ZExt, result, carrier(ty));
    *lone.terminator_mut(block) = Terminator::Return(Some(result));
    Some((lone, passed))
}

/// LLVM cannot pass one of MVE's predicates to a function.
fn carrier(ty: Type) -> Type {
    if matches!(ty, Type::Vector(_, Scalar::I1)) { ty.with_element(Scalar::I8) } else { ty }
}

fn converted(function: &mut Function, op: CastOp, value: Value, to: Type) -> Value {
    if function.ty(value) == to {
        value
    } else {
        function.push(function.blocks()[0], to, Op::cast(op, value))
    }
}
