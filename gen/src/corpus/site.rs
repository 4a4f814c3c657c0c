//! One change at one place of a function.

use foldcheck_ir::{
    BinaryOp, Block, CastOp, Constant, FloatPredicate, Function, IntPredicate, Op, OpaqueCallee,
    Rng, Scalar, Type, Value,
};

use crate::{Config, Feature, numbers};

/// The instruction being changed.
pub(super) struct Site<'a> {
    function: &'a mut Function,
    config: &'a Config,
    rng: &'a mut Rng,
    block: Block,
    /// Where it stands in its block; what is spliced in goes before it.
    position: usize,
}

impl<'a> Site<'a> {
    pub(super) fn draw(
        function: &'a mut Function,
        config: &'a Config,
        rng: &'a mut Rng,
    ) -> Option<Self> {
        let block = *rng.pick(function.blocks())?;
        let position = rng.below(function.insts(block).len());
        (position < function.insts(block).len()).then_some(Self {
            function,
            config,
            rng,
            block,
            position,
        })
    }

    pub(super) fn mutate(mut self, donor: &Function) -> Option<()> {
        let inst = self.function.insts(self.block)[self.position];
        // Only LLVM knows which operands of an opaque call must stay as they are.
        let before = self.function.op(inst).filter(|op| !matches!(op, Op::Opaque { .. }))?.clone();
        let mut op = before.clone();
        match (self.rng.below(10), &mut op) {
            (0 | 1, Op::ICmp { predicate, .. }) => {
                *predicate = *self.rng.pick(IntPredicate::ALL)?
            }
            (0 | 1, Op::FCmp { predicate, .. }) => {
                *predicate = *self.rng.pick(FloatPredicate::ALL)?
            }
            (0 | 1, Op::Binary { op, .. }) => *op = *self.rng.pick(relatives(*op))?,
            (0..3, Op::Shuffle { lhs, mask, .. }) => {
                let sources = 2 * self.function.ty(*lhs).lane_count();
                mask[self.rng.below(mask.len())] = Some(self.rng.below(sources) as u8)
            }
            (
                2,
                Op::Binary { lhs, rhs, .. }
                | Op::ICmp { lhs, rhs, .. }
                | Op::Select { if_true: lhs, if_false: rhs, .. },
            ) => {
                std::mem::swap(lhs, rhs);
            }
            (3, Op::Binary { op, flags, .. }) if self.config.features.has(Feature::PoisonFlags) => {
                *flags = op.allowed_flags().iter().nth(self.rng.below(3)).unwrap_or_default();
            }
            (choice, op) => {
                let index = self.rng.below(op.operands().count());
                let operand = op.operands_mut().nth(index)?;
                let ty = Some(self.function.ty(*operand)).filter(|&ty| is_number(ty))?;
                *operand = match self.function.as_bits(*operand) {
                    Some(bits) if choice < 8 => self.constant(ty, Some(bits)),
                    _ if choice < 5 => self.available(ty),
                    _ => self.splice(donor, *operand)?,
                };
            }
        }
        (op != before).then(|| self.function.op_mut(inst).map(|old| *old = op))?
    }

    /// The end of the first block, which every input executes.
    pub(super) fn in_entry(
        function: &'a mut Function,
        config: &'a Config,
        rng: &'a mut Rng,
    ) -> Option<Self> {
        let block = *function.blocks().first()?;
        // Nothing may follow a `musttail` call.
        let ends_in_call = matches!(function.ops(block).next_back(), Some((_, Op::Call { .. })));
        let position = function.insts(block).len() - usize::from(ends_in_call);
        Some(Self { function, config, rng, block, position })
    }

    /// Copies an expression of `donor` to here, on the values that are here.
    pub(super) fn graft(&mut self, donor: &Function, opcode: &str) -> Option<Value> {
        let is_root = |&inst: &Value| is_number(donor.ty(inst)) && copyable(donor, inst).is_some();
        let roots = Vec::from_iter(donor.all_ops().map(|(inst, _)| inst).filter(is_root));
        let is_namesake = |&inst: &Value| {
            let call = if let Some(&Op::ExtractValue { aggregate, .. }) = donor.op(inst) {
                aggregate
            } else {
                inst
            };
            matches!(donor.op(call), Some(Op::Opaque { opaque, .. })
                if matches!(opaque.callee(), OpaqueCallee::Intrinsic(name) if name.contains(&format!(".{opcode}"))))
        };
        let namesake = roots.iter().copied().find(is_namesake);
        let drawn = [(); 4].map(|()| self.rng.pick(&roots).copied());
        let root =
            namesake.or(drawn.into_iter().flatten().max_by_key(|&inst| rarity(donor, inst)))?;
        let is_whole = matches!(donor.op(root), Some(Op::Opaque { .. }));
        let depth = if is_whole {
            1
        } else {
            1 + self.rng.below(2 * self.config.max_splice_depth as usize)
        };
        Some(self.copy(donor, root, depth as u32, &mut None, &mut Vec::new()))
    }

    /// Adds an instruction here.
    pub(super) fn insert(&mut self, ty: Type, op: Op) -> Value {
        let inst = self.function.create(ty, op);
        self.function.insts_mut(self.block).insert(self.position, inst);
        self.position += 1;
        inst
    }

    pub(super) fn function(&mut self) -> &mut Function {
        self.function
    }

    fn constant(&mut self, ty: Type, near: Option<u128>) -> Value {
        let bits = match near {
            _ if ty.is_float() => numbers::float(self.rng, ty.element()),
            Some(bits) if !self.rng.one_in(4) => numbers::relative(self.rng, ty.width(), bits),
            _ => numbers::integer(self.rng, ty.width()),
        };
        self.function.bits(ty, bits)
    }

    /// A value that may be used here: an earlier one, a new parameter or a constant.
    fn available(&mut self, ty: Type) -> Value {
        let earlier =
            self.function.params().iter().chain(&self.function.insts(self.block)[..self.position]);
        let fitting: Vec<Value> =
            earlier.copied().filter(|&value| self.function.ty(value) == ty).collect();
        match self.rng.pick(&fitting) {
            Some(&value) if !self.rng.one_in(4) => value,
            _ if !self.config.passes(ty) => {
                let bytes = self.available(ty.with_element(Scalar::I8));
                self.insert(ty, Op::cast(CastOp::Trunc, bytes))
            }
            _ if self.function.params().len() < self.config.max_mutant_params as usize => {
                self.function.add_param(ty.into())
            }
            Some(&value) => value,
            None => self.reinterpreted(ty).unwrap_or_else(|| self.constant(ty, None)),
        }
    }

    /// A parameter of the same size, as this type.
    fn reinterpreted(&mut self, ty: Type) -> Option<Value> {
        let fits = |&param: &Value| {
            is_number(self.function.ty(param))
                && self.function.ty(param).total_bits() == ty.total_bits()
        };
        let params = Vec::from_iter(self.function.params().iter().copied().filter(fits));
        let param = *self.rng.pick(&params).filter(|_| is_number(ty))?;
        Some(self.insert(ty, Op::cast(CastOp::Bitcast, param)))
    }

    /// Copies an expression of `donor` that has the type of `old`, and feeds `old` into it.
    fn splice(&mut self, donor: &Function, old: Value) -> Option<Value> {
        let fits = |inst: &Value| {
            donor.ty(*inst) == self.function.ty(old) && copyable(donor, *inst).is_some()
        };
        let roots: Vec<Value> = donor.all_ops().map(|(inst, _)| inst).filter(fits).collect();
        let root = *self.rng.pick(&roots)?;
        Some(self.copy(donor, root, self.config.max_splice_depth, &mut Some(old), &mut Vec::new()))
    }

    fn copy(
        &mut self,
        donor: &Function,
        value: Value,
        depth: u32,
        old: &mut Option<Value>,
        copies: &mut Vec<(Value, Value)>,
    ) -> Value {
        if let Some(&(_, copy)) = copies.iter().find(|(original, _)| *original == value) {
            return copy;
        }
        let ty = donor.ty(value);
        let op = copyable(donor, value).filter(|_| depth > 0 || !is_number(ty));
        let copy = match (donor.as_constant(value), op) {
            (Some(constant @ (Constant::Splat(_) | Constant::Lanes(_))), _) => {
                self.function.constant(ty, constant.clone())
            }
            (_, Some(op)) => {
                let mut op = op.clone();
                op.operands_mut().for_each(|operand| {
                    *operand = self.copy(donor, *operand, depth.saturating_sub(1), old, copies)
                });
                self.insert(ty, op)
            }
            _ => old
                .take_if(|old| self.function.ty(*old) == ty)
                .unwrap_or_else(|| self.available(ty)),
        };
        copies.push((value, copy));
        copy
    }
}

fn is_number(ty: Type) -> bool {
    ty.is_int() || ty.is_float()
}

/// How likely an instruction is to become one that little else does.
fn rarity(function: &Function, inst: Value) -> u8 {
    let of_opcode = match function.op(inst) {
        Some(&Op::ExtractValue { aggregate, .. }) => return rarity(function, aggregate),
        Some(Op::Opaque { .. } | Op::Intrinsic { .. }) => 1,
        _ => 0,
    };
    of_opcode + u8::from(!function.ty(inst).is_scalar() || function.ty(inst).is_float())
}

/// The instruction, if it computes a value from values wherever it stands.
fn copyable(function: &Function, value: Value) -> Option<&Op> {
    let takes_numbers =
        |op: &Op| op.operands().all(|operand| function.ty(operand).element() != Scalar::Ptr);
    function.op(value).filter(|op| op.is_pure() && takes_numbers(op))
}

/// The operators that are defined for the same operands as `op`.
fn relatives(op: BinaryOp) -> &'static [BinaryOp] {
    use BinaryOp::*;
    match op {
        FAdd | FSub | FMul | FDiv | FRem => &[FAdd, FSub, FMul, FDiv],
        Shl | LShr | AShr => &[Shl, LShr, AShr],
        UDiv | SDiv | URem | SRem => &[UDiv, SDiv, URem, SRem],
        Add | Sub | Mul | And | Or | Xor => &[Add, Sub, Mul, And, Or, Xor],
    }
}
