//! The IR's types and values as the AAPCS passes them.

use std::ops::Range;

use foldcheck_arch::{
    self as arch, ByteOrder, Composite, Features, FloatAbi, Target, VectorPassing,
};
use foldcheck_ir::{Align, Extension, Function, Layout, Param, Passing, Scalar, Type};

/// How far a signature may go beyond the AAPCS's scalars and vectors.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Scalars,
    /// What front ends make of the standard's structs.
    Composites,
    /// Also what only LLVM has a convention for, such as rustc's pairs and `i128`. A wrapper
    /// spares an entry this, but nothing can spare a declared function.
    Llvm,
}

/// One scalar or vector that crosses a call: a whole argument or result, or a part of one.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The index of its parameter, or 0 for a result.
    pub(crate) index: usize,
    /// Its number within that, unless it is all of it.
    member: Option<usize>,
    /// Its type and extension.
    pub(crate) param: Param,
    /// Its lanes among those that all the arguments pass, or among the result's.
    pub(crate) lanes: Range<usize>,
}

impl Piece {
    /// What stands before the name of the whole: `part 2 of `, or nothing.
    pub(crate) fn prefix(&self) -> String {
        self.member.map(|member| format!("part {} of ", member + 1)).unwrap_or_default()
    }

    /// How far up in its value a lane is.
    pub(crate) fn shift(&self, lane: usize, order: ByteOrder) -> u32 {
        let below = if order == ByteOrder::Big { self.lanes.len() - 1 - lane } else { lane };
        below as u32 * self.param.ty.width().bits()
    }

    /// Its lanes as one value.
    pub(super) fn pack(&self, all: &[u128], order: ByteOrder) -> u128 {
        let (mask, lanes) =
            (self.param.ty.width().mask(), all.get(self.lanes.clone()).unwrap_or_default());
        lanes.iter().enumerate().map(|(lane, bits)| (bits & mask) << self.shift(lane, order)).sum()
    }
}

/// A signature as the emulator knows it, and what each of its parts is in the IR.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lowered {
    pub(crate) signature: arch::Signature,
    pub(crate) arguments: Vec<Piece>,
    pub(crate) results: Vec<Piece>,
}

impl Lowered {
    /// The place among `arguments` of a parameter's first piece.
    pub(crate) fn first_piece(&self, index: usize) -> usize {
        self.arguments.partition_point(|piece| piece.index < index)
    }
}

struct Lowering {
    target: Target,
    abi: FloatAbi,
    reach: Reach,
}

/// The signature, or its first type that cannot be passed within this reach.
pub(super) fn lower(function: &Function, target: Target, reach: Reach) -> Result<Lowered, Type> {
    let (signature, mut lowered) = (function.signature(), Lowered::default());
    lowered.signature.is_base_standard =
        signature.variadic_after.is_some() || function.uses_base_standard();
    let lowering = Lowering { target, abi: lowered.signature.variant(target.float_abi), reach };
    for (index, &param) in signature.params.iter().enumerate() {
        let (leaves, composite) = lowering.argument(param).ok_or(param.ty)?;
        let first = lowered.arguments.len();
        lowered.signature.composites.extend(composite.filter(|_| !leaves.is_empty()).map(
            |is_double_aligned| Composite {
                members: first..first + leaves.len(),
                is_double_aligned,
            },
        ));
        add_pieces(&mut lowered.arguments, index, param, &leaves);
    }
    let result = signature.result;
    add_pieces(&mut lowered.results, 0, result, &lowering.result(result.ty).ok_or(result.ty)?);
    let convert = |piece: &Piece| lowering.leaf(piece.param).ok_or(piece.param.ty);
    lowered.signature.parameters =
        lowered.arguments.iter().map(convert).collect::<Result<_, _>>()?;
    // The members of a result may be integers of different widths, and each has a word.
    let widest = lowered.results.iter().max_by_key(|piece| piece.param.ty.total_bits());
    lowered.signature.result = widest.map(convert).transpose()?;
    lowered.signature.further_results = lowered.results.len().saturating_sub(1);
    // A stand-in can return only one piece as it came.
    let returns_many = signature.returned().is_some() && lowered.results.len() > 1;
    if lowered.signature.is_valid(target.float_abi) && !returns_many {
        Ok(lowered)
    } else {
        Err(result.ty)
    }
}

fn add_pieces(pieces: &mut Vec<Piece>, index: usize, whole: Param, leaves: &[Type]) {
    for (member, &ty) in leaves.iter().enumerate() {
        let start = pieces.last().map_or(0, |piece| piece.lanes.end);
        let (member, param) =
            if leaves == [whole.ty] { (None, whole) } else { (Some(member), ty.into()) };
        pieces.push(Piece { index, member, param, lanes: start..start + ty.lane_count() });
    }
}

impl Lowering {
    fn leaf(&self, param: Param) -> Option<arch::Type> {
        let bits = param.ty.width().bits();
        let extension = match param.extension {
            Extension::Zero if bits < 32 => arch::Extension::Zero,
            Extension::Sign if bits < 32 => arch::Extension::Sign,
            Extension::Zero | Extension::Sign | Extension::None => arch::Extension::None,
        };
        match param.ty {
            Type::Scalar(Scalar::Half | Scalar::BFloat) => Some(arch::Type::Half),
            Type::Scalar(Scalar::Float) => Some(arch::Type::Float),
            Type::Scalar(Scalar::Double) => Some(arch::Type::Double),
            Type::Scalar(Scalar::Int(_) | Scalar::Ptr) => {
                let is_known =
                    matches!(bits, 0..=32 | 64) || (bits == 128 && self.reach == Reach::Llvm);
                is_known.then(|| arch::Type::int(bits as u8, extension))
            }
            // Without their extensions, LLVM passes a vector of 16-bit floats lane by lane.
            Type::Vector(_, Scalar::BFloat) => None,
            Type::Vector(_, Scalar::Half) if !self.target.features.contains(Features::FULLFP16) => {
                None
            }
            Type::Vector(..) if (8..=64).contains(&bits) => {
                match (param.ty.total_bits(), self.target.vector_passing) {
                    (64, VectorPassing::Containerized) => Some(arch::Type::Vector64),
                    (128, VectorPassing::Containerized | VectorPassing::Quads) => {
                        Some(arch::Type::Vector128)
                    }
                    _ => None,
                }
            }
            Type::Scalar(Scalar::Fp128) | Type::Vector(..) | Type::Aggregate(_) | Type::Void => {
                None
            }
        }
    }

    /// Whether these are the members of a homogeneous aggregate.
    fn is_homogeneous(&self, leaves: &[Type]) -> bool {
        let member = leaves
            .first()
            .filter(|ty| matches!(**ty, Type::FLOAT | Type::DOUBLE) || ty.is_vector());
        self.reach >= Reach::Composites
            && leaves.len() <= 4
            && member.is_some_and(|first| leaves.iter().all(|ty| ty == first))
    }

    /// Its pieces, and if they make one composite, whether that is aligned to 8 bytes.
    fn argument(&self, param: Param) -> Option<(Vec<Type>, Option<bool>)> {
        if let Passing::ByValue { align, .. } = param.passing {
            let words = vec![Type::I32; param.passed_lanes().len()];
            return (align <= Align::DOUBLE_WORD)
                .then_some((words, Some(align == Align::DOUBLE_WORD)));
        }
        let (leaves, Type::Aggregate(aggregate)) = (param.ty.leaves(), param.ty) else {
            return Some((vec![param.ty], None));
        };
        let is_words = matches!(aggregate.layout(), Layout::Array(_, it) if matches!(**it, Layout::Value(Type::I32 | Type::I64)));
        if self.is_homogeneous(&leaves) || (is_words && self.reach >= Reach::Composites) {
            return Some((leaves, Some(false)));
        }
        let is_apart = self.reach == Reach::Llvm && leaves.iter().all(|&ty| is_word(ty));
        is_apart.then_some((leaves, None))
    }

    fn result(&self, ty: Type) -> Option<Vec<Type>> {
        let leaves = ty.leaves();
        let is_known = !ty.is_aggregate()
            || (self.is_homogeneous(&leaves)
                && (self.abi == FloatAbi::Hard || self.reach == Reach::Llvm))
            || (self.reach == Reach::Llvm
                && (leaves.iter().all(|&ty| is_word(ty))
                    || leaves.iter().all(|&ty| ty == Type::I64)));
        is_known.then_some(leaves)
    }
}

fn is_word(ty: Type) -> bool {
    ty.is_scalar() && !ty.is_float() && ty.total_bits() <= 32
}
