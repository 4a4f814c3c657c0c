//! Translates a function to the legal IR: no vectors, aggregates, odd widths or intrinsics.
//!
//! Every source value becomes a row of [`Lane`]s. This file takes the rows apart and follows the
//! control flow; the [`Builder`] does arithmetic on lanes of any width, so that everything else is
//! written once for all widths. A scalar instruction of a legal type becomes exactly one
//! instruction, which keeps the shapes and use counts that `bool-fold` looks for.

mod builder;
mod call;
mod convert;
mod intrinsic;
mod memory;

use cranelift_entity::{EntitySet, SecondaryMap};
use foldcheck_ir::{
    self as ir, Block, CastOp, Constant, IntPredicate, Layout, Module, Scalar, Type,
};
use smallvec::{SmallVec, smallvec};

use self::builder::{Builder, Lane, Lanes};
use crate::lir::{self, BlockData, Convention, Helper, IntOp, Op, Sign, Terminator};
use crate::{Problem, subset};

pub(crate) fn legalize(module: &Module, source: &ir::Function) -> Result<lir::Function, Problem> {
    if let Some(what) = subset::lacking(module, source) {
        return Err(Problem::Declined(what));
    }
    let count = source.values().len();
    let (builder, rows) = (Builder::with_capacity(2 * count), SecondaryMap::with_capacity(count));
    let mut legalizer = Legalizer { module, source, builder, rows };
    for &param in source.params() {
        let arguments = legalizer.builder.given_arguments(source.ty(param));
        legalizer.builder.function.params.extend_from_slice(&arguments);
        legalizer.rows[param] = legalizer.builder.lanes_of(&arguments, source.ty(param));
    }
    let order = reverse_postorder(source);
    let blocks = order.into_iter().map(|block| legalizer.block(block));
    let mut blocks = blocks.collect::<Result<Vec<_>, _>>()?;
    legalizer.connect_phis(&mut blocks)?;
    let convention = Convention::of(source);
    Ok(lir::Function { convention, blocks, ..legalizer.builder.function })
}

/// The reachable blocks, with a branch's true side first. `ir::Cfg` has this order too, but pays
/// for dominators, which are not linear.
fn reverse_postorder(function: &ir::Function) -> Vec<Block> {
    let mut order = Vec::with_capacity(function.blocks().len());
    let mut seen = EntitySet::new();
    let mut stack = Vec::new();
    let mut next = function.blocks().first().copied();
    loop {
        if let Some(block) = next.filter(|&block| seen.insert(block)) {
            stack.push((block, function.terminator(block).successors()));
        }
        let Some((_, successors)) = stack.last_mut() else { break };
        next = successors.pop();
        if next.is_none() {
            order.extend(stack.pop().map(|(block, _)| block));
        }
    }
    order.reverse();
    order
}

struct Legalizer<'a> {
    module: &'a Module,
    source: &'a ir::Function,
    builder: Builder,
    rows: SecondaryMap<ir::Value, Lanes>,
}

impl Legalizer<'_> {
    fn block(&mut self, block: Block) -> Result<BlockData, Problem> {
        let mut params = Vec::new();
        self.builder.insts.reserve(self.source.insts(block).len());
        for (inst, op) in self.source.ops(block) {
            let row = self.inst(self.source.ty(inst), op)?;
            if let ir::Op::Phi { .. } = op {
                params.extend(row.iter().map(|lane| lane.value));
            }
            self.rows[inst] = row;
        }
        let terminator = self.terminator(self.source.terminator(block))?;
        let insts = std::mem::take(&mut self.builder.insts);
        Ok(BlockData { block, params, insts, terminator, passes: Vec::new() })
    }

    /// Hands each phi's entries to the blocks they come from, now that all values exist.
    fn connect_phis(&mut self, blocks: &mut [BlockData]) -> Result<(), Problem> {
        let mut position = SecondaryMap::new();
        for (index, data) in blocks.iter().enumerate() {
            position[data.block] = Some(index);
        }
        for index in 0..blocks.len() {
            let block = blocks[index].block;
            for (_, op) in self.source.ops(block) {
                let ir::Op::Phi { incoming } = op else { break };
                for &(from, value) in incoming {
                    let Some(from) = position[from] else { continue };
                    let row = self.row(value)?;
                    blocks[from].passes.extend(row.iter().map(|lane| (block, lane.value)));
                }
            }
        }
        Ok(())
    }

    /// The lanes of an operand. `undef` and `poison` are zero.
    fn row(&mut self, value: ir::Value) -> Result<Lanes, Problem> {
        let ty = self.source.ty(value);
        match self.source.as_constant(value) {
            None if self.rows[value].len() == ty.lane_count() => Ok(self.rows[value].clone()),
            None => Err(Problem::Unsupported("operand")),
            Some(&Constant::Address { global, offset }) => {
                Ok(smallvec![self.builder.unplaced(Scalar::Ptr, Op::Global(global, offset))])
            }
            Some(Constant::Function(_)) => Err(Problem::Unsupported("operand")),
            Some(constant @ (Constant::Splat(_) | Constant::Lanes(_))) => {
                let lanes = ty.lanes().enumerate().map(|(index, ty)| {
                    self.builder.constant(ty, constant.lane_bits(index).unwrap_or(0))
                });
                Ok(lanes.collect())
            }
        }
    }

    fn scalar(&mut self, value: ir::Value) -> Result<Lane, Problem> {
        self.row(value)?.first().copied().ok_or(Problem::Unsupported("operand"))
    }

    fn each(
        &mut self,
        value: ir::Value,
        mut build: impl FnMut(&mut Builder, Lane) -> Lane,
    ) -> Result<Lanes, Problem> {
        Ok(self.row(value)?.into_iter().map(|lane| build(&mut self.builder, lane)).collect())
    }

    fn each_pair(
        &mut self,
        lhs: ir::Value,
        rhs: ir::Value,
        mut build: impl FnMut(&mut Builder, Lane, Lane) -> Lane,
    ) -> Result<Lanes, Problem> {
        let pairs = self.row(lhs)?.into_iter().zip(self.row(rhs)?);
        Ok(pairs.map(|(lhs, rhs)| build(&mut self.builder, lhs, rhs)).collect())
    }

    fn inst(&mut self, ty: Type, op: &ir::Op) -> Result<Lanes, Problem> {
        let malformed = || Problem::Unsupported(op.name());
        Ok(match *op {
            ir::Op::Binary { op, lhs, rhs, .. } => {
                let operation = builder::Operation::of(op);
                self.each_pair(lhs, rhs, |b, lhs, rhs| b.binary(operation, lhs, rhs))?
            }
            ir::Op::FNeg { value, .. } => {
                self.each(value, |b, lane| b.push(lane.ty, Op::FloatNeg(lane.value)))?
            }
            ir::Op::ICmp { predicate, lhs, rhs, .. } => {
                self.each_pair(lhs, rhs, |b, lhs, rhs| b.icmp(predicate, lhs, rhs))?
            }
            ir::Op::FCmp { predicate, lhs, rhs, .. } => {
                self.each_pair(lhs, rhs, |b, lhs, rhs| b.fcmp(predicate, lhs, rhs))?
            }
            ir::Op::Cast { op: CastOp::Bitcast, value, .. } => {
                let row = self.row(value)?;
                self.builder.reinterpret(&row, ty)
            }
            ir::Op::Cast { op, value, .. } => {
                self.each(value, |b, lane| b.cast(op, lane, ty.element()))?
            }
            ir::Op::Select { condition, if_true, if_false, .. } => {
                let conditions = self.row(condition)?.into_iter().cycle();
                let arms = self.row(if_true)?.into_iter().zip(self.row(if_false)?);
                conditions.zip(arms).map(|(c, (t, f))| self.builder.select(c, t, f)).collect()
            }
            ir::Op::Freeze { value } if ty == Type::I1 => {
                self.each(value, |b, lane| b.push(lane.ty, Op::Copy(lane.value)))?
            }
            ir::Op::Freeze { value } => self.row(value)?,
            ir::Op::Phi { .. } => {
                ty.lanes().map(|ty| self.builder.unplaced(ty, Op::Given)).collect()
            }
            ir::Op::Alloca { ref layout, align } => {
                smallvec![self.builder.alloca(layout.size(), align)?]
            }
            ir::Op::Load { address, align, volatile, .. } => {
                let address = self.scalar(address)?;
                self.builder.load(ty, memory::Access { address, align, volatile })
            }
            ir::Op::Store { value, address, align, volatile } => {
                let (row, address) = (self.row(value)?, self.scalar(address)?);
                let access = memory::Access { address, align, volatile };
                self.builder.store(self.source.ty(value), &row, access);
                Lanes::new()
            }
            ir::Op::Gep { ref layout, base, ref indices, .. } => {
                smallvec![self.gep(layout, base, indices)?]
            }
            ir::Op::ExtractValue { aggregate, index } => {
                smallvec![*self.row(aggregate)?.get(usize::from(index)).ok_or_else(malformed)?]
            }
            ir::Op::InsertValue { aggregate, element, index } => {
                let mut row = self.row(aggregate)?;
                *row.get_mut(usize::from(index)).ok_or_else(malformed)? = self.scalar(element)?;
                row
            }
            ir::Op::ExtractElement { vector, index } => {
                let (mut lane, index) = (self.scalar(vector)?, self.scalar(index)?);
                for (position, other) in self.row(vector)?.into_iter().enumerate().skip(1) {
                    lane = self.select_if_index(index, position, other, lane);
                }
                smallvec![lane]
            }
            ir::Op::InsertElement { vector, element, index } => {
                let (new, index) = (self.scalar(element)?, self.scalar(index)?);
                let row = self.row(vector)?.into_iter().enumerate();
                row.map(|(position, old)| self.select_if_index(index, position, new, old)).collect()
            }
            ir::Op::Shuffle { lhs, rhs, ref mask } => {
                let mut both = self.row(lhs)?;
                both.extend(self.row(rhs)?);
                let lanes = mask.iter().map(|lane| both.get(usize::from(lane.unwrap_or(0))));
                lanes.map(|lane| lane.copied()).collect::<Option<_>>().ok_or_else(malformed)?
            }
            ir::Op::Call { callee, ref args, .. } => {
                let rows = self.rows_of(args)?;
                self.builder.call(callee, &self.module.functions[callee], &rows)
            }
            ir::Op::Intrinsic { intrinsic, ref args } => {
                let rows = self.rows_of(args.get(..intrinsic.arity()).ok_or_else(malformed)?)?;
                self.builder.intrinsic(intrinsic, &rows, ty).ok_or_else(malformed)?
            }
            ir::Op::MemCopy { dest, source, length, may_overlap, .. } => {
                let helper = if may_overlap { Helper::Memmove } else { Helper::Memcpy };
                self.call_on_memory(helper, [dest, source, length])?
            }
            ir::Op::MemSet { dest, byte, length, .. } => {
                self.call_on_memory(Helper::Memset, [dest, byte, length])?
            }
            ir::Op::DynamicAlloca { .. }
            | ir::Op::Atomic { .. }
            | ir::Op::Stateful { .. }
            | ir::Op::Opaque { .. } => return Err(malformed()),
            ir::Op::Assume { .. } | ir::Op::LifetimeStart { .. } | ir::Op::LifetimeEnd { .. } => {
                Lanes::new()
            }
        })
    }

    fn rows_of(&mut self, values: &[ir::Value]) -> Result<SmallVec<[Lanes; 4]>, Problem> {
        values.iter().map(|&value| self.row(value)).collect()
    }

    /// `index == position ? then : otherwise`. A variable index is a chain of these, so no index
    /// can reach outside its vector.
    fn select_if_index(
        &mut self,
        index: Lane,
        position: usize,
        then: Lane,
        otherwise: Lane,
    ) -> Lane {
        let position = position as u128;
        match self.builder.bits_of(index) {
            Some(known) if known == position => then,
            None if position <= index.ty.width().mask() => {
                let here = self.builder.icmp_imm(IntPredicate::Eq, index, position);
                self.builder.select(here, then, otherwise)
            }
            _ => otherwise,
        }
    }

    fn gep(
        &mut self,
        layout: &Layout,
        base: ir::Value,
        indices: &[ir::Value],
    ) -> Result<Lane, Problem> {
        let steps = self.source.gep_steps(layout, indices);
        let (mut address, mut offset) = (self.scalar(base)?, 0u32);
        for step in steps.ok_or(Problem::Unsupported("getelementptr"))? {
            let Some(index) = step.index else {
                offset = offset.wrapping_add(step.bytes);
                continue;
            };
            let index = self.scalar(index)?;
            let index = self.builder.resize(Sign::Signed, index, Scalar::I32);
            if let Some(known) = self.builder.bits_of(index) {
                offset = offset.wrapping_add(step.bytes.wrapping_mul(known as u32));
                continue;
            }
            let scaled = if step.bytes.is_power_of_two() {
                self.builder.shift_left(index, step.bytes.ilog2())
            } else {
                self.builder.int_imm(IntOp::Mul, index, step.bytes.into())
            };
            address = self.builder.int(IntOp::Add, address, scaled);
        }
        Ok(self.builder.offset(address, offset))
    }

    fn call_on_memory(&mut self, helper: Helper, args: [ir::Value; 3]) -> Result<Lanes, Problem> {
        let mut words = Lanes::new();
        for arg in args {
            let lane = self.scalar(arg)?;
            words.push(self.builder.resize(Sign::Unsigned, lane, Scalar::I32));
        }
        let [] = self.builder.call_helper(helper, &words, []);
        Ok(Lanes::new())
    }

    fn terminator(&mut self, terminator: &ir::Terminator) -> Result<Terminator, Problem> {
        Ok(match *terminator {
            ir::Terminator::Return(None) => Terminator::Return(lir::Arguments::new()),
            ir::Terminator::Return(Some(value)) => {
                let row = self.row(value)?;
                Terminator::Return(self.builder.arguments_of(&row, self.source.signature().result))
            }
            ir::Terminator::Jump(target) => Terminator::Jump(target),
            ir::Terminator::Branch { condition, if_true, if_false } => {
                Terminator::Branch { condition: self.scalar(condition)?.value, if_true, if_false }
            }
            ir::Terminator::Switch { value, default, ref cases } => {
                let lane = self.scalar(value)?;
                let value = self.builder.widen_if_odd(Sign::Unsigned, lane).value;
                Terminator::Switch { value, default, cases: cases.clone() }
            }
            ir::Terminator::Unreachable => Terminator::Unreachable,
        })
    }
}
