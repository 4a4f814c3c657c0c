//! The IR's types and values as the AAPCS passes them.

use foldcheck_arch::{self as arch, Target, VectorPassing};
use foldcheck_ir::{Extension, Param, Scalar, Signature, Type};

/// How the AAPCS passes a type, if it says.
fn lower_param(param: Param, target: Target) -> Option<arch::Type> {
    let bits = param.ty.width().bits();
    let extension = match param.extension {
        Extension::Zero if bits < 32 => arch::Extension::Zero,
        Extension::Sign if bits < 32 => arch::Extension::Sign,
        Extension::Zero | Extension::Sign | Extension::None => arch::Extension::None,
    };
    match param.ty {
        Type::Scalar(Scalar::Float) => Some(arch::Type::Float),
        Type::Scalar(Scalar::Double) => Some(arch::Type::Double),
        Type::Scalar(Scalar::Int(_) | Scalar::Ptr) => {
            matches!(bits, 0..=32 | 64).then(|| arch::Type::int(bits as u8, extension))
        }
        Type::Vector(..) if target.vector_passing == VectorPassing::Containerized && bits >= 8 => {
            match param.ty.total_bits() {
                64 => Some(arch::Type::Vector64),
                128 => Some(arch::Type::Vector128),
                _ => None,
            }
        }
        Type::Vector(..) | Type::Pair(..) | Type::Array(..) | Type::Void => None,
    }
}

/// The signature, or its first type that the AAPCS does not pass.
pub(super) fn lower(signature: &Signature, target: Target) -> Result<arch::Signature, Type> {
    let convert = |param: &Param| lower_param(*param, target).ok_or(param.ty);
    let parameters: Vec<arch::Type> =
        signature.params.iter().map(convert).collect::<Result<_, _>>()?;
    let result =
        (signature.result.ty != Type::Void).then(|| convert(&signature.result)).transpose()?;
    Ok(arch::Signature {
        variadic: signature.variadic_after.is_some(),
        ..arch::Signature::new(parameters, result)
    })
}

/// Takes the lanes of one value, and gives them as a register holds them.
pub(super) fn pack(ty: Type, lanes: &mut impl Iterator<Item = u64>) -> u128 {
    let lanes = (0..ty.lane_count() as u32).zip(lanes);
    lanes.fold(0, |packed, (index, bits)| {
        packed | u128::from(bits & ty.width().mask()) << (index * ty.width().bits())
    })
}
