//! Single operations and types that can be switched off, for a compiler that lacks them.
//!
//! The shapes and statements know nothing of this. An excluded instruction is [rewritten](rewrite)
//! where others can compute the same, and a statement that still has one is [drawn again](redraw).

mod names;
pub(crate) mod redraw;
mod rewrite;

use foldcheck_ir::{Constant, Function, Layout, Op, Program, Scalar, Type};

pub use self::names::{Construct, NameError};
use self::names::{OPERATION_COUNT, TYPES, index_of, operation_index};

/// A bit for each of [`TYPES`].
type TypeSet = u16;
/// The bit that every instruction has, whatever its types.
const ANY_TYPE: TypeSet = 1 << TYPES.len();

fn type_set(lanes: impl IntoIterator<Item = Scalar>) -> TypeSet {
    let index = |lane| TYPES.iter().position(|&named| named == lane);
    lanes.into_iter().filter_map(index).fold(0, |set, index| set | 1 << index)
}

/// A set of constructs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exclusions {
    types: TypeSet,
    by_operation: [TypeSet; OPERATION_COUNT],
}

impl Exclusions {
    pub(crate) const NONE: Self = Self { types: 0, by_operation: [0; OPERATION_COUNT] };

    pub(crate) fn add(&mut self, Construct { operation, ty }: Construct) {
        let types = ty.map_or(ANY_TYPE, |ty| type_set([ty]));
        *operation.map_or(&mut self.types, |index| &mut self.by_operation[index]) |= types;
    }

    pub(crate) fn has_type(&self, ty: Type) -> bool {
        self.types != 0 && self.types & type_set(ty.lanes()) != 0
    }

    /// `ty`, or if that is excluded, a type of the same kind and shape that is not.
    pub(crate) fn substitute(&self, ty: Type) -> Type {
        let others: &[Scalar] = match ty.is_float() {
            true => &[Scalar::Float, Scalar::Double],
            false => &[Scalar::I32, Scalar::I16, Scalar::I8],
        };
        let mut candidates = [ty].into_iter().chain(others.iter().map(|&it| ty.with_element(it)));
        candidates.find(|&candidate| !self.has_type(candidate)).unwrap_or(ty)
    }

    /// Whether a program has none of them.
    pub(crate) fn allow(&self, program: &Program) -> bool {
        let module = &program.module;
        *self == Self::NONE
            || module.globals.values().all(|variable| !self.has_layout(&variable.layout))
                && module.functions.values().all(|function| self.allow_function(function))
    }

    fn allow_function(&self, function: &Function) -> bool {
        let values = function.uses().chain(function.params().iter().copied());
        let mut types = values.map(|it| function.ty(it)).chain([function.signature().result.ty]);
        // An address within a global is written as a constant `getelementptr`.
        let is_gep = |it| matches!(function.as_constant(it), Some(Constant::Address { offset, .. }) if *offset != 0);
        // And a fixed address as a constant `inttoptr`.
        let is_fixed =
            |it| function.ty(it) == Type::PTR && function.as_bits(it).is_some_and(|bits| bits != 0);
        !types.any(|ty| self.has_type(ty))
            && (self.of_operation("inttoptr") & ANY_TYPE == 0 || !function.uses().any(is_fixed))
            && (self.of_operation("getelementptr") == 0 || !function.uses().any(is_gep))
            && function.all_ops().all(|(inst, op)| !self.has_op(function, function.ty(inst), op))
    }

    fn of_operation(&self, name: &str) -> TypeSet {
        operation_index(name).map_or(0, |index| self.by_operation[index])
    }

    fn has_layout(&self, layout: &Layout) -> bool {
        match layout {
            Layout::Value(ty) => self.has_type(*ty),
            Layout::Array(_, element) => self.has_layout(element),
            Layout::Struct(fields) => fields.fields().iter().any(|(_, it)| self.has_layout(it)),
        }
    }

    /// Whether an instruction with a result of type `ty` is excluded.
    fn has_op(&self, function: &Function, ty: Type, op: &Op) -> bool {
        let excluded = index_of(op).map_or(0, |index| self.by_operation[index]);
        let excluded =
            excluded | if op.name().starts_with("arm.") { self.of_operation("arm") } else { 0 };
        self.has_type(ty)
            || matches!(op, Op::Alloca { layout, .. } | Op::Gep { layout, .. } if self.has_layout(layout))
            || excluded != 0 && excluded & (ANY_TYPE | working_types(function, ty, op)) != 0
    }
}

/// The types that `OPERATION.TYPE` goes by: not those of a condition, an address or an index.
fn working_types(function: &Function, result: Type, op: &Op) -> TypeSet {
    let of = |value| type_set(function.ty(value).lanes());
    match op {
        Op::ICmp { lhs, .. } | Op::FCmp { lhs, .. } => of(*lhs),
        Op::Store { value, .. } => of(*value),
        Op::Cast { value, .. } => of(*value) | type_set(result.lanes()),
        Op::Intrinsic { args, .. } => of(args[0]) | type_set([result.element()]),
        Op::Atomic { args, .. } if args.len() > 1 => of(args[1]),
        Op::Call { args, .. } => {
            args.iter().fold(type_set(result.lanes()), |set, &it| set | of(it))
        }
        Op::MemCopy { length, .. } | Op::MemSet { length, .. } => of(*length),
        Op::Binary { .. }
        | Op::FNeg { .. }
        | Op::Select { .. }
        | Op::Freeze { .. }
        | Op::Phi { .. }
        | Op::Alloca { .. }
        | Op::Load { .. }
        | Op::Gep { .. }
        | Op::ExtractValue { .. }
        | Op::InsertValue { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::DynamicAlloca { .. }
        | Op::Atomic { .. }
        | Op::Stateful { .. }
        | Op::Opaque { .. }
        | Op::Assume { .. }
        | Op::LifetimeStart { .. }
        | Op::LifetimeEnd { .. } => type_set(result.lanes()),
    }
}
