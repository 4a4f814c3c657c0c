//! What a caller knows of a function.

use crate::{Promises, Type};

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

/// A parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// How it is widened to a register. Only scalar integers have an extension.
    pub extension: Extension,
    /// What holds for its value in every call.
    pub promises: Promises,
}

impl From<Type> for Param {
    fn from(ty: Type) -> Self {
        Self { ty, extension: Extension::None, promises: Promises::default() }
    }
}

/// The parameters and the result of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Every argument that a call passes.
    pub params: Vec<Param>,
    /// The result, which may be `void`.
    pub result: Param,
    /// For a variadic declaration, how many of `params` stand before the `...`. Calls that pass
    /// different types there go to separate declarations of the same name.
    pub variadic_after: Option<usize>,
}

impl Signature {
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
}
