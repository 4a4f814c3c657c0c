//! Translates a test from the IR's terms into the emulator's.

use foldcheck_emu as emu;
use foldcheck_ir::Case;
use foldcheck_ir::{Call, Extension, Func, Input, Module, Param, Place, Scalar, Signature, Type};

use super::Test;
use super::normalize::{self, LANE_BYTES};
use crate::Target;

const _: () = assert!(Input::buffer_address(1) == emu::BUFFER_BASE + emu::BUFFER_STRIDE);
const _: () = assert!(Input::MAX_BUFFERS < emu::MAX_BUFFERS, "a wrapper needs one more");

/// A test, ready to compile and to run.
pub(crate) struct Bound<'a> {
    pub(crate) test: &'a Test,
    /// What the compiler gets. Its functions and globals have the same indices as the program's.
    pub(crate) module: Module,
    pub(crate) function: emu::Function,
    pub(crate) inputs: Vec<emu::Input>,
    /// The declared functions, as `function.callees` has them.
    pub(crate) callees: Vec<Func>,
    /// Whether arguments and result pass through a last buffer.
    pub(crate) is_wrapped: bool,
    pub(crate) target: Target,
    /// What makes the names unique in a batch.
    pub(crate) suffix: String,
}

/// The one module of a batch.
pub(crate) fn joined<'a>(parts: impl IntoIterator<Item = &'a Module>) -> Module {
    let mut module = Module::default();
    parts.into_iter().for_each(|part| module.append(part.clone()));
    module
}

/// How the AAPCS passes a type, if it says.
fn passed_as(param: Param, target: Target) -> Option<emu::Type> {
    let bits = param.ty.width().bits();
    let extension = match param.extension {
        Extension::Zero if bits < 32 => emu::Extension::Zero,
        Extension::Sign if bits < 32 => emu::Extension::Sign,
        _ => emu::Extension::None,
    };
    match (param.ty, param.ty.total_bits()) {
        (Type::Scalar(Scalar::Float), _) => Some(emu::Type::Float),
        (Type::Scalar(Scalar::Double), _) => Some(emu::Type::Double),
        (Type::Scalar(_), ..=32 | 64) => Some(emu::Type::int(bits as u8, extension)),
        (Type::Vector(..), 64) if target.has_neon() && bits >= 8 => Some(emu::Type::Vector64),
        (Type::Vector(..), 128) if target.has_neon() && bits >= 8 => Some(emu::Type::Vector128),
        _ => None,
    }
}

/// The signature, or its first type that the AAPCS does not pass.
fn by_aapcs(signature: &Signature, target: Target) -> Result<emu::Signature, Type> {
    let convert = |param: &Param| passed_as(*param, target).ok_or(param.ty);
    let parameters: Vec<emu::Type> =
        signature.params.iter().map(convert).collect::<Result<_, _>>()?;
    let result =
        (signature.result.ty != Type::Void).then(|| convert(&signature.result)).transpose()?;
    Ok(emu::Signature {
        variadic: signature.variadic_after.is_some(),
        ..emu::Signature::new(parameters, result)
    })
}

/// Takes the lanes of one value, and gives them as a register holds them.
fn pack(ty: Type, lanes: &mut impl Iterator<Item = u64>) -> u128 {
    let lanes = (0..ty.lane_count() as u32).zip(lanes);
    lanes.fold(0, |packed, (index, bits)| {
        packed | u128::from(bits & ty.width().mask()) << (index * ty.width().bits())
    })
}

impl<'a> Bound<'a> {
    /// `slot` is the test's place in its batch, or `None` if it is alone.
    pub(crate) fn new(test: &'a Test, slot: Option<usize>, target: Target) -> Result<Self, String> {
        let program = &test.program;
        let mut module = program.module.clone();
        let direct = by_aapcs(program.function().signature(), target).ok();
        let entry = if direct.is_some() {
            program.entry
        } else {
            normalize::wrap(&mut module, program.entry)
        };
        let suffix = slot.map(|slot| format!("_{slot}")).unwrap_or_default();
        normalize::rename(&mut module, entry, &suffix);

        let is_wrapped = direct.is_none();
        let signature = direct.unwrap_or_else(|| emu::Signature::new([emu::Type::I32], None));
        let mut function = emu::Function::new(&module.functions[entry].name, signature);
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
            let name = &program.module.functions[func].name;
            let signature = by_aapcs(callee.signature(), target).map_err(|ty| {
                format!("the AAPCS does not say how to pass {ty} to or from @{name} on this target")
            })?;
            function.callees.push(emu::Callee { symbol: callee.name.clone(), signature });
            callees.push(func);
        }
        let mut bound = Self {
            test,
            module,
            function,
            inputs: Vec::new(),
            callees,
            is_wrapped,
            target,
            suffix,
        };
        bound.inputs = test.cases.iter().map(|case| bound.input(case)).collect();
        Ok(bound)
    }

    pub(crate) fn signature(&self) -> &'a Signature {
        self.test.program.function().signature()
    }

    fn input(&self, case: &Case) -> emu::Input {
        let Case { input, expected, .. } = case;
        let mut buffers = input.buffers.clone();
        let mut lanes = input.args.iter().copied();
        let arguments = if self.is_wrapped {
            let mut bytes: Vec<u8> = lanes.flat_map(u64::to_le_bytes).collect();
            bytes.resize(bytes.len() + LANE_BYTES * expected.result.len(), 0);
            buffers.push(bytes);
            vec![emu::buffer_address(input.buffers.len()).into()]
        } else {
            self.signature().params.iter().map(|param| pack(param.ty, &mut lanes)).collect()
        };
        emu::Input {
            arguments,
            buffers,
            globals: input
                .globals
                .iter()
                .map(|bytes| (!bytes.is_empty()).then(|| bytes.clone()))
                .collect(),
            seed: input.seed,
            replies: expected.calls.iter().map(|call| self.reply(call)).collect(),
            budget: expected.steps.into(),
        }
    }

    fn reply(&self, call: &Call) -> emu::Reply {
        let write = |(place, bytes): &(Place, Vec<u8>)| {
            let (place, offset) = match *place {
                Place::Global(global, offset) => {
                    (emu::Place::Global(global.as_u32() as usize), offset)
                }
                Place::Buffer(index, offset) => (emu::Place::Buffer(index), offset),
                Place::Argument(index) => (emu::Place::Argument(index), 0),
                _ => return None,
            };
            Some(emu::Write { place, offset: offset as i32, bytes: bytes.clone() })
        };
        let peeks = call.pointees.iter().map(|(argument, pointee)| emu::Peek {
            argument: *argument,
            offset: 0,
            size: pointee.bytes.len() as u32,
        });
        emu::Reply {
            callee: self.callees.binary_search(&call.callee).unwrap_or_default(),
            result: pack(
                self.module.functions[call.callee].signature().result.ty,
                &mut call.reply.iter().copied(),
            ),
            peeks: peeks.collect(),
            writes: call.writes.iter().filter_map(write).collect(),
        }
    }

    /// Whether a compiler's message speaks of one of this test's functions.
    pub(super) fn is_named_in(&self, message: &str) -> bool {
        let mut words =
            message.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        words.any(|word| word.ends_with(&self.suffix) && self.module.function_named(word).is_some())
    }
}
