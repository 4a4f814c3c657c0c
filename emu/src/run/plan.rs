//! Matches the description of a function with the loaded object, once for all its inputs.

use std::ops::Range;

use foldcheck_arch::{Assignment, Signature, Target};

use crate::elf::{Area, Encoding};
use crate::layout::{VARIABLES, buffer_address};
use crate::link::Image;
use crate::{Error, Function, Global, Object};

/// Keeps the stack arguments a small part of the stack.
const MAX_PARAMETERS: usize = 4096;

pub(crate) struct Plan<'a> {
    pub(super) function: &'a Function,
    pub(super) image: &'a Image,
    pub(super) target: Target,
    pub(super) entry: u32,
    pub(super) assignment: Assignment,
    /// One for each global, empty for a constant.
    pub(super) globals: Vec<Range<u32>>,
    /// The variables that may change, and are not reported: the runtime's, and its private ones.
    pub(super) unreported: Vec<Range<u32>>,
    /// One for each callee.
    pub(super) callees: Vec<Assignment>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        function: &'a Function,
        image: &'a Image,
        target: Target,
    ) -> Result<Self, Error> {
        let definition = image.definition(&function.symbol).filter(|d| d.area == Area::Code);
        let definition =
            definition.ok_or_else(|| Error::NoSuchFunction(function.symbol.clone()))?;
        if target.architecture.is_m_profile() && definition.encoding != Encoding::Thumb {
            return Err(invalid(&function.symbol, "is ARM code, but the target has only Thumb"));
        }
        let globals = function.globals.iter().map(|global| locate(global, image));
        let callees =
            function.callees.iter().map(|callee| match image.definition(&callee.symbol) {
                // Its calls would go unrecorded, and seem to be missing.
                Some(_) => {
                    Err(invalid(&callee.symbol, "is a declared callee, but has a definition"))
                }
                None => assign(&callee.symbol, &callee.signature, target),
            });
        let mut unreported = image.runtime_variables.clone();
        if function.has_private_data {
            unreported.extend(image.private_variables());
        }
        Ok(Self {
            unreported,
            function,
            image,
            target,
            entry: definition.address | definition.encoding.thumb_bit(),
            assignment: assign(&function.symbol, &function.signature, target)?,
            globals: globals.collect::<Result<_, _>>()?,
            callees: callees.collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn address_of(&self, object: Object) -> u32 {
        match object {
            Object::Buffer(index) => buffer_address(index),
            Object::Global(index) => self.globals[index].start,
        }
    }
}

fn assign(symbol: &str, signature: &Signature, target: Target) -> Result<Assignment, Error> {
    if signature.parameters.len() > MAX_PARAMETERS {
        return Err(invalid(symbol, "has too many parameters"));
    }
    if !signature.is_valid(target.float_abi) {
        return Err(invalid(
            symbol,
            "passes an integer or a composite that the AAPCS does not have",
        ));
    }
    Ok(Assignment::new(signature, target.float_abi))
}

fn locate(global: &Global, image: &Image) -> Result<Range<u32>, Error> {
    if !global.writable || global.size == 0 {
        return Ok(VARIABLES.start..VARIABLES.start);
    }
    let problem = match image.definition(&global.symbol) {
        None => "is not defined in the object",
        Some(found) if found.area != Area::Variables => "is not writable in the object",
        Some(found) if found.size < global.size => "is smaller in the object",
        Some(found) => {
            let range = found.address..found.address + global.size;
            if image.gap_in(&range).is_none() {
                return Ok(range);
            }
            "has an initial value with an unsupported relocation"
        }
    };
    Err(invalid(&global.symbol, problem))
}

fn invalid(symbol: &str, problem: &'static str) -> Error {
    Error::InvalidFunction { symbol: symbol.into(), problem }
}
