//! A small differential oracle: the interpreter against one build in the emulator.

use foldcheck_compiler::{Options, compile};
use foldcheck_emu::{self as emu, Machine, Outcomes, Profile, Target};
use foldcheck_ir::{
    self as ir, Behaviour, Func, Input, Interpreter, Lane, Linkage, Module, Param, Program, Rng,
    Scalar, Type,
};

/// How many inputs [`inputs`] makes.
const INPUTS: u64 = 200;
const BUFFER_BYTES: usize = 96;

pub(crate) fn parse(source: &str) -> Module {
    let parsed = ir::parse(source).unwrap_or_else(|error| {
        panic!("{error} at: {}", source[error.span.start..].lines().next().unwrap_or_default())
    });
    assert_eq!(parsed.skipped, []);
    ir::verify(&parsed.module).unwrap();
    parsed.module
}

/// The functions that a test calls: all that are defined and external.
pub(crate) fn entries(module: &Module) -> impl Iterator<Item = Func> {
    let functions = module.functions.iter();
    functions.filter(|(_, f)| !f.is_declaration() && f.linkage == Linkage::External).map(|(f, _)| f)
}

/// The back end with its one fold, on the IR as it is written.
pub(crate) fn bool_fold() -> Options {
    Options::no_fold().with_passes([foldcheck_compiler::Pass::BoolFold])
}

/// Checks every entry on generated inputs, with and without folding.
pub(crate) fn assert_right(source: &str) {
    let module = parse(source);
    for options in [Options::default(), bool_fold(), Options::no_fold()] {
        let mut build = Build::new(&module, &options.clone().with_checker());
        for func in entries(&module) {
            if let Err(problem) = build.check(func, &inputs(&module, func)) {
                panic!("{problem}\nwith {options:?} in\n{}", module.extract(func).0.module);
            }
        }
    }
}

/// Inputs that favour boundaries and equal arguments, with a buffer for each pointer.
pub(crate) fn inputs(module: &Module, func: Func) -> Vec<Input> {
    let params = &module.functions[func].signature().params;
    let inputs = (0..INPUTS).map(|seed| {
        let (mut rng, mut input) = (Rng::stream(1, seed), Input::default());
        input.seed = seed;
        for lane in params.iter().flat_map(|param| param.ty.lanes()) {
            let bits = match input.args.last() {
                _ if lane == Scalar::Ptr => {
                    let mut bytes = vec![0; BUFFER_BYTES];
                    rng.fill(&mut bytes);
                    input.buffers.push(bytes);
                    Input::buffer_address(input.buffers.len() - 1).into()
                }
                Some(&previous) if rng.one_in(5) => previous ^ rng.below(2) as u128,
                _ => number(&mut rng, lane),
            };
            input.args.push(bits & lane.width().mask());
        }
        input
    });
    inputs.collect()
}

fn number(rng: &mut Rng, lane: Scalar) -> u128 {
    let bits = lane.width().bits() as usize;
    let (small, power) = (rng.below(5) as i128 - 2, 1u128 << rng.below(bits));
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0];
    match (rng.below(6), lane.is_float()) {
        (0, _) => rng.bits().into(),
        (1, true) => lane.float_bits(special[rng.below(special.len())]),
        (2, true) => lane.float_bits(2f64.powi(rng.below(66) as i32) * small as f64),
        (3, true) => lane.float_bits((rng.bits() >> rng.below(64)) as f64 + 0.5),
        (_, true) => lane.float_bits(small as f64 / 2.0),
        (1, _) => small as u128,
        (2, _) => rng.below(bits) as u128,
        (3, _) => lane.width().sign_bit().wrapping_add_signed(small),
        (4, _) => power.wrapping_add_signed(small),
        _ => power.wrapping_neg(),
    }
}

/// A module's object, loaded.
pub(crate) struct Build<'a> {
    module: &'a Module,
    object: Vec<u8>,
    machine: Machine,
    /// If set, counts the instructions that run.
    pub(crate) profile: Option<Profile>,
}

impl<'a> Build<'a> {
    pub(crate) fn new(module: &'a Module, options: &Options) -> Self {
        let object = compile(module, options).unwrap();
        let mut machine = Machine::new(Target::ARMV7A).unwrap();
        machine.load(&object).unwrap();
        Self { module, object, machine, profile: None }
    }

    /// A function's instructions, as text.
    pub(crate) fn listing(&self, func: Func) -> Vec<String> {
        let name = &self.module.functions[func].name;
        let lines = emu::disassemble(&self.object, Target::ARMV7A, name).unwrap();
        lines.into_iter().map(|line| line.text).collect()
    }

    /// The bits of each result, for a function that needs nothing but its arguments.
    pub(crate) fn results(&mut self, func: Func, inputs: &[emu::Input]) -> Vec<u128> {
        let outcomes = self.run(&describe(&self.module.extract(func).0), inputs);
        outcomes.iter().map(|outcome| outcome.result().unwrap().bits).collect()
    }

    fn run(&mut self, function: &emu::Function, inputs: &[emu::Input]) -> Outcomes {
        let mut outcomes = Outcomes::default();
        match &mut self.profile {
            Some(profile) => self.machine.run_profiled(function, inputs, &mut outcomes, profile),
            None => self.machine.run(function, inputs, &mut outcomes),
        }
        .unwrap();
        outcomes
    }

    /// Describes the first input on which the build disagrees with the interpreter. Panics if no
    /// input says anything.
    pub(crate) fn check(&mut self, func: Func, inputs: &[Input]) -> Result<(), String> {
        let (program, _) = self.module.extract(func);
        let mut interpreter = Interpreter::new(&program);
        let runs: Vec<_> =
            inputs.iter().filter_map(|input| Some((input, interpreter.run(input).ok()?))).collect();
        let name = &program.function().name;
        assert!(runs.iter().any(|(_, run)| run.is_observable()), "@{name} compares nothing");
        let scripts = Vec::from_iter(runs.iter().map(|(input, run)| script(&program, input, run)));
        let outcomes = self.run(&describe(&program), &scripts);
        for ((input, expected), actual) in runs.iter().zip(outcomes.iter()) {
            if !agree(&program, expected, actual) {
                let listing = self.listing(func).join("\n");
                let args = &input.args;
                return Err(format!("@{name}{args:x?}\n{expected:x?}\n{actual:x?}\n{listing}"));
            }
        }
        Ok(())
    }
}

fn declarations(program: &Program) -> impl Iterator<Item = (Func, &ir::Function)> {
    program.module.functions.iter().filter(|(_, function)| function.is_declaration())
}

fn describe(program: &Program) -> emu::Function {
    let function = program.function();
    let globals = program.module.globals.values().map(|variable| emu::Global {
        symbol: variable.name.clone(),
        size: variable.layout.size(),
        writable: !variable.read_only,
        is_thread_local: false,
    });
    let callees = declarations(program).map(|(_, f)| emu::Callee {
        symbol: f.name.clone(),
        signature: signature(f.signature()),
        returned: None,
    });
    let mut described = emu::Function::new(&function.name, signature(function.signature()));
    (described.globals, described.callees) = (globals.collect(), callees.collect());
    described
}

fn signature(signature: &ir::Signature) -> emu::Signature {
    let ty = |Param { ty, extension, .. }: Param| match ty {
        Type::FLOAT => emu::Type::Float,
        Type::DOUBLE => emu::Type::Double,
        Type::Vector(..) if ty.total_bits() == 64 => emu::Type::Vector64,
        Type::Vector(..) => emu::Type::Vector128,
        Type::Scalar(Scalar::Half | Scalar::BFloat | Scalar::Fp128) | Type::Aggregate(_) => {
            panic!("{ty:?} is declined")
        }
        Type::Void | Type::Scalar(Scalar::Int(_) | Scalar::Ptr) => {
            let extension = match extension {
                ir::Extension::None => foldcheck_arch::Extension::None,
                ir::Extension::Zero => foldcheck_arch::Extension::Zero,
                ir::Extension::Sign => foldcheck_arch::Extension::Sign,
            };
            emu::Type::int(ty.total_bits() as u8, extension)
        }
    };
    let params = Vec::from_iter(signature.params.iter().copied().map(ty));
    let result = (signature.result.ty != Type::Void).then(|| ty(signature.result));
    let mut described = emu::Signature::new(params, result);
    described.is_base_standard = signature.variadic_after.is_some();
    described
}

fn pack(ty: Type, lanes: &mut impl Iterator<Item = u128>) -> u128 {
    let placed = (0..ty.lane_count()).zip(lanes);
    placed.map(|(index, bits)| bits << ty.lane_bit_offset(index)).sum()
}

/// The emulator's input, with callees that do what the interpreter's did.
fn script<'a>(program: &Program, input: &'a Input, run: &'a Behaviour) -> emu::Input<'a> {
    let mut lanes = input.args.iter().copied();
    let params = program.function().signature().params.iter();
    let mut script = emu::Input::new(Vec::from_iter(params.map(|p| pack(p.ty, &mut lanes))));
    (script.buffers, script.seed) = (input.buffers.iter().map(Into::into).collect(), input.seed);
    script.budget = run.steps.into();
    for call in &run.calls {
        let writes = call.writes.iter().map(|(place, bytes)| {
            let (place, offset) = match *place {
                ir::Place::Global(global, at) => {
                    (emu::Place::Object(emu::Object::Global(global.as_u32() as usize)), at)
                }
                ir::Place::Buffer(index, at) => {
                    (emu::Place::Object(emu::Object::Buffer(index)), at)
                }
                ir::Place::Argument(index) => (emu::Place::Argument(index), 0),
            };
            emu::Write { place, offset: offset.cast_signed(), bytes }
        });
        let result = program.module.functions[call.callee].signature().result.ty;
        script.replies.push(emu::Reply {
            callee: declarations(program).position(|(func, _)| func == call.callee).unwrap(),
            result: pack(result, &mut call.reply.iter().copied()),
            writes: writes.collect(),
            ..emu::Reply::default()
        });
    }
    script
}

fn agree(program: &Program, expected: &Behaviour, actual: emu::Outcome<'_>) -> bool {
    let Ok(returned) = actual.result() else { return false };
    let same_call = |(expected, actual): (&ir::Call, emu::Call<'_>)| {
        let mut lanes = expected.args.iter();
        let params = &program.module.functions[expected.callee].signature().params;
        params.iter().zip(actual.arguments).all(|(&p, &bits)| same_value(p, &mut lanes, bits))
            && same_memory(&expected.memory, actual.memory)
    };
    same_value(program.function().signature().result, &mut expected.result.iter(), returned.bits)
        && same_memory(&expected.memory, returned.memory)
        && expected.calls.len() == actual.calls().len()
        && expected.calls.iter().zip(actual.calls()).all(same_call)
}

fn same_value<'a>(param: Param, lanes: &mut impl Iterator<Item = &'a Lane>, bits: u128) -> bool {
    let width = param.ty.width();
    (0..param.ty.lane_count()).zip(lanes).all(|(index, lane)| {
        let own = (bits >> param.ty.lane_bit_offset(index)) & width.mask();
        let extended = match param.extension {
            ir::Extension::Zero => own as u32 == bits as u32,
            ir::Extension::Sign => width.signed(own) as u32 == bits as u32,
            ir::Extension::None => true,
        };
        lane.admits(width, own) && (extended || lane.as_exact().is_none())
    })
}

fn same_memory(expected: &ir::Snapshot, actual: emu::Snapshot<'_>) -> bool {
    let bytes = Vec::from_iter(actual.globals().chain(actual.buffers())).concat();
    bytes.len() == expected.len() && expected.first_difference(0, &bytes).is_none()
}
