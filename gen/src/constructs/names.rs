//! What users call a construct: `fneg`, `add.i1`, `double`, `llvm.ctpop`.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use foldcheck_ir::{BinaryOp, CastOp, Intrinsic, Op, Scalar, Stateful};
use strum::{VariantArray, VariantNames};

use crate::Feature;

pub(super) const TYPES: [Scalar; 12] = {
    use Scalar::*;
    [
        Scalar::I1,
        Scalar::I8,
        Scalar::I16,
        Scalar::I32,
        Scalar::I64,
        Float,
        Double,
        Ptr,
        Scalar::I128,
        Half,
        BFloat,
        Fp128,
    ]
};

/// The instructions and the intrinsics that the IR has no table of.
const INSTRUCTIONS: [&str; 20] = [
    "fneg",
    "icmp",
    "fcmp",
    "select",
    "freeze",
    "phi",
    "alloca",
    "load",
    "store",
    "getelementptr",
    "extractvalue",
    "insertvalue",
    "extractelement",
    "insertelement",
    "shufflevector",
    "call",
    "atomicrmw",
    "cmpxchg",
    "fence",
    "asm",
];
const INTRINSICS: [&str; 7] =
    ["arm", "assume", "memcpy", "memmove", "memset", "lifetime.start", "lifetime.end"];

const FIRST_INTRINSIC: usize =
    BinaryOp::VARIANTS.len() + CastOp::VARIANTS.len() + INSTRUCTIONS.len();
pub(super) const OPERATION_COUNT: usize =
    FIRST_INTRINSIC + INTRINSICS.len() + Stateful::NAMES.len() + Intrinsic::ALL.len();

/// Every [`Op::name`](foldcheck_ir::Op::name).
static OPERATIONS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let binary = BinaryOp::VARIANTS.iter().map(<&str>::from);
    let casts = CastOp::VARIANTS.iter().map(<&str>::from);
    let intrinsics = Intrinsic::ALL.iter().map(|intrinsic| intrinsic.name());
    binary
        .chain(casts)
        .chain(INSTRUCTIONS)
        .chain(INTRINSICS)
        .chain(Stateful::NAMES)
        .chain(intrinsics)
        .collect()
});

pub(super) fn operation_index(name: &str) -> Option<usize> {
    OPERATIONS.iter().position(|&known| known == name)
}

/// The index of an instruction's operation. `llvm.trunc` shares its name with the cast.
pub(super) fn index_of(op: &Op) -> Option<usize> {
    find(op.name(), matches!(op, Op::Intrinsic { .. }))
}

fn find(name: &str, is_intrinsic: bool) -> Option<usize> {
    if is_intrinsic {
        OPERATIONS.iter().rposition(|&known| known == name)
    } else {
        operation_index(name)
    }
}

/// An operation, a type, or an operation on one type. A vector counts as the type of its lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Construct {
    /// An index into `OPERATIONS`.
    pub(super) operation: Option<usize>,
    pub(super) ty: Option<Scalar>,
}

/// Why a name cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// Nothing has this name.
    #[error(
        "`{name}` is no feature, operation or type{}\n\n\
         The features are {}.\n\
         An operation is an opcode or an intrinsic, alone or with a type: fneg, ctpop, add.i1.\n\
         The types are {}.",
        nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default(),
        <Feature as VariantNames>::VARIANTS.join(", "),
        TYPES.map(|ty| ty.to_string()).join(", ")
    )]
    Unknown {
        /// What was given.
        name: String,
        /// The name that is most like it, if one is near.
        nearest: Option<String>,
    },
    /// The operation does not work on the type.
    #[error("there is no `{0}`: that operation does not work on that type")]
    WrongType(Construct),
    /// It comes with a feature or with plain arithmetic, so it can only be left out.
    #[error(
        "`{0}` cannot be switched on alone, only off; name a feature, `i64`, `float`, `double`, a division or an intrinsic"
    )]
    NotAlone(Construct),
}

impl Construct {
    /// Every operation, and every type that is no feature of its own.
    pub fn all() -> impl Iterator<Item = Self> {
        let operations = (0..OPERATION_COUNT).map(|it| Self { operation: Some(it), ty: None });
        let types = TYPES.into_iter().filter(|ty| ty.to_string().parse::<Feature>().is_err());
        operations.chain(types.map(|ty| Self { operation: None, ty: Some(ty) }))
    }

    fn binary(self) -> Option<BinaryOp> {
        BinaryOp::VARIANTS.get(self.operation?).copied()
    }

    /// The feature that it is one of the members of.
    pub(crate) fn feature(self) -> Option<Feature> {
        match (self.operation, self.ty) {
            (None, Some(Scalar::Float | Scalar::Double)) => Some(Feature::Floats),
            (None, Some(Scalar::I64)) => Some(Feature::WideIntegers),
            (None, Some(Scalar::Ptr)) => Some(Feature::Memory),
            (Some(index @ FIRST_INTRINSIC..), None) => {
                let name = OPERATIONS[index];
                match Intrinsic::ALL.iter().find(|intrinsic| intrinsic.name() == name) {
                    Some(intrinsic) => Some(Feature::of_family(intrinsic.family())),
                    None => INTRINSICS[1..].contains(&name).then_some(Feature::Intrinsics),
                }
            }
            (_, None) if self.binary()?.is_division() => Some(Feature::Division),
            _ => None,
        }
    }

    fn has_wrong_type(self) -> bool {
        let (Some(index), Some(ty)) = (self.operation, self.ty) else { return false };
        match (self.binary(), OPERATIONS[index]) {
            (Some(op), _) => op.is_float() != ty.is_float() || ty == Scalar::Ptr,
            (None, "fneg" | "fcmp") => !ty.is_float(),
            (None, "icmp") => ty.is_float(),
            (None, _) => false,
        }
    }
}

fn type_named(name: &str) -> Option<Scalar> {
    match name {
        "f32" => Some(Scalar::Float),
        "f64" => Some(Scalar::Double),
        _ => TYPES.into_iter().find(|ty| ty.to_string() == name),
    }
}

fn nearest(name: &str) -> Option<String> {
    let typed = (0..OPERATION_COUNT)
        .flat_map(|index| TYPES.map(|ty| Construct { operation: Some(index), ty: Some(ty) }));
    let constructs = Construct::all().chain(typed.filter(|it| !it.has_wrong_type()));
    let features = Feature::ALL.iter().map(Feature::to_string);
    let distance = |known: &String| strsim::damerau_levenshtein(name, known);
    let nearest = features.chain(constructs.map(|it| it.to_string())).min_by_key(distance);
    nearest.filter(|known| distance(known) <= name.len().div_ceil(3))
}

impl FromStr for Construct {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let name = text.strip_prefix("llvm.").unwrap_or(text);
        let operation_index = |operation| find(operation, name != text);
        let typed = || {
            let (operation, ty) = name.rsplit_once('.')?;
            Some(Self { operation: Some(operation_index(operation)?), ty: Some(type_named(ty)?) })
        };
        let construct = match (operation_index(name), type_named(name)) {
            (None, None) => typed(),
            (operation, ty) => Some(Self { operation, ty }),
        };
        match construct {
            None => Err(NameError::Unknown { name: text.to_owned(), nearest: nearest(name) }),
            Some(construct) if construct.has_wrong_type() => Err(NameError::WrongType(construct)),
            Some(construct) => Ok(construct),
        }
    }
}

impl fmt::Display for Construct {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operation = self.operation.map(|index| {
            let prefix =
                if operation_index(OPERATIONS[index]) == Some(index) { "" } else { "llvm." };
            format!("{prefix}{}", OPERATIONS[index])
        });
        let words = operation.into_iter().chain(self.ty.map(|ty| ty.to_string()));
        out.write_str(&Vec::from_iter(words).join("."))
    }
}
