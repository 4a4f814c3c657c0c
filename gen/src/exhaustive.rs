//! Every boolean expression of up to N operations, over each kind of leaf, into each kind of
//! consumer, on every truth assignment. Programs are numbered, so any of them can be made alone.

use foldcheck_ir::{
    BinaryOp, Block, CastOp, FloatPredicate, Function, Input, IntPredicate, Module, Op, Program,
    Signature, Terminator, Type, Value,
};

use crate::constructs::Exclusions;
use crate::{Feature, Features};

const OPERATORS: [BinaryOp; 3] = [BinaryOp::And, BinaryOp::Or, BinaryOp::Xor];

/// How a leaf is computed from a parameter of its own.
#[derive(Clone, Copy, Debug)]
enum Leaf {
    Param,
    Trunc,
    /// A compare with the constant 5.
    Int(IntPredicate, Type),
    /// A compare with 1.0.
    Float(FloatPredicate),
}

/// Each kind of leaf, with two arguments that make it false and two that make it true.
const LEAVES: [(Leaf, [[u128; 2]; 2]); 9] = [
    (Leaf::Param, [[0, 0], [1, 1]]),
    (Leaf::Trunc, [[2, 0xffff_fffe], [1, 0x8000_0003]]),
    (Leaf::Int(IntPredicate::Slt, Type::I32), [[5, 0x7fff_ffff], [4, 0x8000_0000]]),
    (Leaf::Int(IntPredicate::Ugt, Type::I8), [[5, 0], [6, 0xff]]),
    (Leaf::Int(IntPredicate::Sgt, Type::I64), [[5, 0xffff_ffff_0000_0006], [6, 1 << 32]]),
    (Leaf::Int(IntPredicate::Eq, Type::I64), [[4, 5 + (1 << 32)], [5, 5]]),
    (Leaf::Float(FloatPredicate::Olt), [[ONE, NAN], [0, 0xbf80_0000]]),
    (Leaf::Float(FloatPredicate::One), [[ONE, NAN], [0, TWO]]),
    (Leaf::Float(FloatPredicate::Ueq), [[0, TWO], [ONE, NAN]]),
];
const ONE: u128 = 0x3f80_0000;
const TWO: u128 = 0x4000_0000;
const NAN: u128 = 0x7fc0_0000;

impl Leaf {
    fn ty(self) -> Type {
        match self {
            Self::Param => Type::I1,
            Self::Trunc => Type::I32,
            Self::Int(_, ty) => ty,
            Self::Float(_) => Type::FLOAT,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Consumer {
    Return,
    Branch,
    /// A branch with an edge straight to a phi.
    Phi,
    Extend(CastOp),
    Select(Type),
    /// A `zext` and a `select`, so that it cannot fold into either.
    Twice,
}

const CONSUMERS: [Consumer; 9] = [
    Consumer::Branch,
    Consumer::Phi,
    Consumer::Select(Type::I32),
    Consumer::Select(Type::I64),
    Consumer::Select(Type::FLOAT),
    Consumer::Extend(CastOp::ZExt),
    Consumer::Extend(CastOp::SExt),
    Consumer::Twice,
    Consumer::Return,
];

/// All the programs, smallest first.
#[derive(Clone, Debug)]
pub struct Exhaustive {
    /// By number of operations: how many expressions have exactly that many.
    shapes: Vec<u64>,
    /// Each index into `LEAVES` with each consumer that the features allow.
    contexts: Vec<(usize, Consumer)>,
    exclusions: Exclusions,
}

impl Exhaustive {
    /// The most operations that may be asked for, which gives some three billion programs.
    pub const MAX_OPERATIONS: usize = 8;

    /// The expressions of `and`, `or`, `xor` and `not`, unless `operations` is past the limit or
    /// the features leave none.
    pub fn new(operations: usize, features: Features) -> Option<Self> {
        let mut shapes = vec![1_u64];
        for size in 1..=Some(operations).filter(|&size| size <= Self::MAX_OPERATIONS)? {
            let pairs: u64 = (0..size).map(|left| shapes[left] * shapes[size - 1 - left]).sum();
            shapes.push(shapes[size - 1] + OPERATORS.len() as u64 * pairs);
        }
        let allows = |ty| {
            (ty != Type::FLOAT || features.has(Feature::Floats))
                && (ty != Type::I64 || features.has(Feature::WideIntegers))
        };
        let consumers = CONSUMERS.into_iter().filter(|consumer| match consumer {
            Consumer::Branch | Consumer::Phi => features.has(Feature::Branches),
            Consumer::Select(ty) => allows(*ty),
            Consumer::Return | Consumer::Extend(_) | Consumer::Twice => true,
        });
        let leaves = (0..LEAVES.len()).filter(|&leaf| allows(LEAVES[leaf].0.ty()));
        let exclusions = features.exclusions;
        // Those of up to one operation have every instruction that the larger ones have.
        let is_writable = |&context: &(usize, Consumer)| {
            let shapes = shapes.iter().copied().take(2).collect();
            let small = Self { shapes, contexts: vec![context], exclusions };
            (0..small.count()).all(|index| exclusions.allow(&small.program(index).0))
        };
        let contexts = leaves.flat_map(|leaf| consumers.clone().map(move |it| (leaf, it)));
        let contexts: Vec<_> = contexts.filter(is_writable).collect();
        (!contexts.is_empty()).then_some(Self { shapes, contexts, exclusions })
    }

    /// How many programs there are.
    pub fn count(&self) -> u64 {
        self.shapes.iter().sum::<u64>() * self.contexts.len() as u64
    }

    /// A program, with two inputs for each truth assignment. The index wraps at [`Exhaustive::count`].
    pub fn program(&self, index: u64) -> (Program, Vec<Input>) {
        let (index, contexts) = (index % self.count(), self.contexts.len() as u64);
        let (leaf, consumer) = self.contexts[(index % contexts) as usize];
        let (leaf, arguments) = LEAVES[leaf];
        let (mut size, mut rank) = (0, index / contexts);
        while rank >= self.shapes[size] {
            (size, rank) = (size + 1, rank - self.shapes[size]);
        }
        let mut function = Function::new("f", Signature::new([], Type::Void.into()));
        let mut builder =
            Builder { block: function.add_block(), function, leaf, shapes: &self.shapes };
        let condition = builder.expression(size, rank);
        builder.consume(consumer, condition);

        let leaves = builder.function.params().len();
        let input = |row: usize| {
            let mut input = Input::new(
                (0..leaves).map(|leaf| arguments[row >> (leaf + 1) & 1][(row + leaf) & 1]),
            );
            input.seed = index << 16 | row as u64;
            input
        };
        let mut module = Module::default();
        let entry = module.functions.push(builder.function);
        let mut program = Program::new(module, entry);
        self.exclusions.remove_from(&mut program);
        (program, (0..2 << leaves).map(input).collect())
    }
}

struct Builder<'a> {
    function: Function,
    block: Block,
    leaf: Leaf,
    shapes: &'a [u64],
}

impl Builder<'_> {
    fn push(&mut self, ty: Type, op: Op) -> Value {
        self.function.push(self.block, ty, op)
    }

    /// Expression number `rank` of those with `size` operations.
    fn expression(&mut self, size: usize, mut rank: u64) -> Value {
        let Some(below) = size.checked_sub(1) else { return self.leaf() };
        for (op, left) in OPERATORS.into_iter().flat_map(|op| (0..size).map(move |left| (op, left)))
        {
            let rights = self.shapes[below - left];
            match rank.checked_sub(self.shapes[left] * rights) {
                Some(rest) => rank = rest,
                None => {
                    let (lhs, rhs) = (
                        self.expression(left, rank / rights),
                        self.expression(below - left, rank % rights),
                    );
                    return self.push(Type::I1, Op::binary(op, lhs, rhs));
                }
            }
        }
        let (inner, ones) = (self.expression(below, rank), self.function.bits(Type::I1, 1));
        self.push(Type::I1, Op::binary(BinaryOp::Xor, inner, ones))
    }

    fn leaf(&mut self) -> Value {
        let ty = self.leaf.ty();
        let param = self.function.add_param(ty.into());
        let op = match self.leaf {
            Leaf::Param => return param,
            Leaf::Trunc => Op::cast(CastOp::Trunc, param),
            Leaf::Int(predicate, _) => Op::icmp(predicate, param, self.function.bits(ty, 5)),
            Leaf::Float(predicate) => Op::fcmp(predicate, param, self.function.bits(ty, ONE)),
        };
        self.push(Type::I1, op)
    }

    /// Two constants that differ in each word.
    fn arms(&mut self, ty: Type) -> [Value; 2] {
        [0x11_4000_0030, 0x22_3f80_0040].map(|bits| self.function.bits(ty, bits))
    }

    fn select(&mut self, ty: Type, condition: Value) -> Value {
        let [if_true, if_false] = self.arms(ty);
        self.push(ty, Op::select(condition, if_true, if_false))
    }

    fn consume(&mut self, consumer: Consumer, condition: Value) {
        let result = match consumer {
            Consumer::Return => condition,
            Consumer::Extend(op) => self.push(Type::I32, Op::cast(op, condition)),
            Consumer::Select(ty) => self.select(ty, condition),
            Consumer::Twice => {
                let (number, chosen) = (
                    self.push(Type::I32, Op::cast(CastOp::ZExt, condition)),
                    self.select(Type::I32, condition),
                );
                self.push(Type::I32, Op::binary(BinaryOp::Add, number, chosen))
            }
            Consumer::Branch | Consumer::Phi => {
                let (entry, [taken, other]) = (self.block, self.arms(Type::I32));
                let (if_true, if_false) = (self.function.add_block(), self.function.add_block());
                *self.function.terminator_mut(entry) =
                    Terminator::Branch { condition, if_true, if_false };
                self.block = if_false;
                if matches!(consumer, Consumer::Branch) {
                    *self.function.terminator_mut(if_true) = Terminator::Return(Some(taken));
                    other
                } else {
                    *self.function.terminator_mut(if_true) = Terminator::Jump(if_false);
                    self.push(
                        Type::I32,
                        Op::Phi { incoming: vec![(entry, other), (if_true, taken)] },
                    )
                }
            }
        };
        self.function.set_result(self.function.ty(result).into());
        *self.function.terminator_mut(self.block) = Terminator::Return(Some(result));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use foldcheck_ir::{Interpreter, verify};

    use super::*;

    #[test]
    fn every_program_is_new_and_its_inputs_are_every_assignment() {
        let all = Exhaustive::new(2, Features::ALL).unwrap();
        assert_eq!(all.count(), (1 + 4 + 28) * 81);
        let mut texts = HashSet::new();
        for (program, inputs) in (0..all.count()).map(|index| all.program(index)) {
            verify(&program.module).unwrap();
            assert!(texts.insert(program.to_string()));
            let (function, mut interpreter) = (program.function(), Interpreter::new(&program));
            let user = |param| {
                function
                    .all_ops()
                    .find(|(_, op)| op.operands().any(|operand| operand == param))
                    .map(|(inst, _)| inst)
            };
            let leaves = function.params().iter().map(|&param| {
                user(param).filter(|_| function.ty(param) != Type::I1).unwrap_or(param)
            });
            let assignment = |input| {
                interpreter.run(input).unwrap();
                leaves
                    .clone()
                    .map(|leaf| interpreter.last_value(program.entry, leaf).unwrap()[0].as_exact())
                    .collect()
            };
            let assignments: HashSet<Vec<_>> = inputs.iter().map(assignment).collect();
            assert_eq!(assignments.len(), 1 << function.params().len(), "{program}");
        }
    }
}
