//! What a caller knows of a function.

use crate::{Align, Promises, Scalar, Type};

/// What the upper bits of a narrow integer hold when it crosses a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    /// Anything.
    #[default]
    None,
    /// `zeroext`.
    Zero,
    /// `signext`.
    Sign,
}

/// What else a parameter's attributes ask of the calling convention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Passing {
    /// Nothing.
    #[default]
    Plain,
    /// `byval`: the callee gets a copy of the bytes behind the pointer.
    ByValue {
        /// How many.
        bytes: u32,
        /// The alignment of the pointer and of the copy.
        align: Align,
    },
    /// `sret`: the pointer is to memory for the result.
    StructReturn {
        /// Its size.
        bytes: u32,
    },
    /// `returned`: the function returns this argument.
    Returned,
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// How it is widened to a register. Only scalar integers have an extension.
    pub extension: Extension,
    /// What holds for its value in every call.
    pub promises: Promises,
    /// A result has none.
    pub passing: Passing,
}

impl Param {
    /// The lanes that cross a call: its own, or for `byval` the words of the copy.
    pub fn passed_lanes(self) -> impl ExactSizeIterator<Item = Scalar> + Clone {
        let (ty, count) = match self.passing {
            Passing::ByValue { bytes, .. } => (Type::I32, bytes.div_ceil(4) as usize),
            Passing::Plain | Passing::StructReturn { .. } | Passing::Returned => {
                (self.ty, self.ty.lane_count())
            }
        };
        (0..count).map(move |index| ty.lane(index))
    }

    /// How many bytes must lie behind a pointer, unless it is null, and its alignment.
    pub fn pointee(self) -> (u32, Align) {
        let (bytes, align) = match self.passing {
            Passing::ByValue { bytes, align } => (bytes, align),
            Passing::StructReturn { bytes } => (bytes, Align::BYTE),
            Passing::Plain | Passing::Returned => (0, Align::BYTE),
        };
        (bytes.max(self.promises.bytes()), align.max(self.promises.align))
    }
}

impl From<Type> for Param {
    fn from(ty: Type) -> Self {
        Self {
            ty,
            extension: Extension::None,
            promises: Promises::default(),
            passing: Passing::Plain,
        }
    }
}

/// The parameters and the result of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Every argument that a call passes.
    pub params: Vec<Param>,
    /// The result, which may be `void`.
    pub result: Param,
    /// For a variadic function, how many of `params` stand before the `...`.
    ///
    /// Calls that pass different types there go to separate declarations of the same name. A
    /// definition takes any. It has parameters there only if it is an entry, for its input.
    pub variadic_after: Option<usize>,
}

impl Signature {
    /// How many words a variadic entry is given for its `...`, and a `musttail` call passes on to a
    /// declared function. They fill the registers, and some are on the stack.
    pub const VARIADIC_WORDS: usize = 8;

    /// The parameters before any `...`.
    pub fn fixed(&self) -> &[Param] {
        &self.params[..self.variadic_after.unwrap_or(self.params.len())]
    }

    /// The index of the `returned` parameter.
    pub fn returned(&self) -> Option<usize> {
        self.params.iter().position(|param| param.passing == Passing::Returned)
    }

    /// Whether the arguments and the result of the one cross a call as those of the other do.
    pub fn passes_like(&self, other: &Self) -> bool {
        let passed = |it: &Param| {
            (
                it.ty,
                it.extension,
                Some(it.passing).filter(|&it| it != Passing::Returned).unwrap_or_default(),
            )
        };
        self.variadic_after == other.variadic_after
            && passed(&self.result) == passed(&other.result)
            && self.fixed().iter().map(passed).eq(other.fixed().iter().map(passed))
    }

    /// A signature that is not variadic.
    pub fn new(params: impl IntoIterator<Item = Param>, result: Param) -> Self {
        Self { params: params.into_iter().collect(), result, variadic_after: None }
    }
}

/// Whether other objects can see a function or a global.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// They can.
    #[default]
    External,
    /// They cannot, so a compiler may change or remove it.
    Internal,
    /// It is no symbol, only the signature of indirect calls.
    Prototype,
}
