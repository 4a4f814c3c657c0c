//! New programs from existing ones, such as a compiler's own tests.
//!
//! Such tests contain exactly the patterns that the compiler matches, so a small change gives a
//! near miss that it must not match. A change that does not verify is undone.

use foldcheck_ir::{
    BinaryOp, Block, Constant, FloatPredicate, Function, IntPredicate, Op, Program, Rng, Type,
    Value, verify,
};

use crate::{Config, Feature, numbers};

/// Programs to mutate and splice.
#[derive(Clone, Debug)]
pub struct Corpus {
    programs: Vec<Program>,
    config: Config,
}

impl Corpus {
    /// Keeps the programs that have an instruction and use only the allowed features, if there are any.
    pub fn new(
        programs: impl IntoIterator<Item = Program>,
        config: impl Into<Config>,
    ) -> Option<Self> {
        let config = config.into().clamped();
        let is_usable = |program: &Program| {
            program.function().instruction_count() > 0 && config.features.allow(program)
        };
        let rewritten = programs.into_iter().filter_map(|mut program| {
            config.features.exclusions.remove_from(&mut program).then_some(program)
        });
        let programs: Vec<Program> = rewritten.filter(is_usable).collect();
        (!programs.is_empty()).then_some(Self { programs, config })
    }

    /// The programs that it kept, with excluded operations rewritten.
    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    /// Mutant number `index` of a seed. Successive indices start from successive programs.
    pub fn mutant(&self, seed: u64, index: u64) -> Program {
        let mut rng = Rng::stream(seed, index);
        let mut program = self.programs[(index % self.programs.len() as u64) as usize].clone();
        let changes = 1 + rng.below(self.config.max_mutations as usize);
        let (mut made, mut attempts) = (0, 0..8 * changes);
        while made < changes && attempts.next().is_some() {
            let mut changed = program.clone();
            let donor = self.programs[rng.below(self.programs.len())].function();
            let has_changed = Site::draw(changed.function_mut(), &self.config, &mut rng)
                .and_then(|site| site.mutate(donor))
                .is_some();
            if has_changed
                && verify(&changed.module).is_ok()
                && self.config.features.allow(&changed)
            {
                (program, made) = (changed, made + 1);
            }
        }
        let attributes = &mut program.function_mut().attributes;
        if rng.one_in(4) {
            attributes.add("optsize");
            if rng.one_in(2) {
                attributes.add("minsize");
            }
        }
        program
    }
}

/// The instruction being changed.
struct Site<'a> {
    function: &'a mut Function,
    config: &'a Config,
    rng: &'a mut Rng,
    block: Block,
    /// Where it stands in its block; what is spliced in goes before it.
    position: usize,
}

impl<'a> Site<'a> {
    fn draw(function: &'a mut Function, config: &'a Config, rng: &'a mut Rng) -> Option<Self> {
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

    fn mutate(mut self, donor: &Function) -> Option<()> {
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
                let ty =
                    Some(self.function.ty(*operand)).filter(|ty| ty.is_int() || ty.is_float())?;
                *operand = match self.function.as_bits(*operand) {
                    Some(bits) if choice < 8 => self.constant(ty, Some(bits)),
                    _ if choice < 5 => self.available(ty),
                    _ => self.splice(donor, *operand)?,
                };
            }
        }
        (op != before).then(|| self.function.op_mut(inst).map(|old| *old = op))?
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
            _ if self.function.params().len() < self.config.max_mutant_params as usize => {
                self.function.add_param(ty.into())
            }
            _ => self.constant(ty, None),
        }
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
        let copy = match (donor.as_constant(value), copyable(donor, value).filter(|_| depth > 0)) {
            (Some(constant @ (Constant::Splat(_) | Constant::Lanes(_))), _) => {
                self.function.constant(ty, constant.clone())
            }
            (_, Some(op)) => {
                let mut op = op.clone();
                op.operands_mut().for_each(|operand| {
                    *operand = self.copy(donor, *operand, depth - 1, old, copies)
                });
                let inst = self.function.create(ty, op);
                self.function.insts_mut(self.block).insert(self.position, inst);
                self.position += 1;
                inst
            }
            _ => old
                .take_if(|old| self.function.ty(*old) == ty)
                .unwrap_or_else(|| self.available(ty)),
        };
        copies.push((value, copy));
        copy
    }
}

/// The instruction, if it computes a value from values wherever it stands.
fn copyable(function: &Function, value: Value) -> Option<&Op> {
    let takes_numbers = |op: &Op| {
        op.operands().all(|operand| function.ty(operand).element() != foldcheck_ir::Scalar::Ptr)
    };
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
