//! A function with its operands resolved to slots, made once and run on every input.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::fast_path::FastPath;
use super::{Lane, State, float_mode};
use crate::{Block, FloatMode, Function, GepStep, Op, Passing, Type, Value};

/// The place of a value's first lane in the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn lanes(self, ty: Type) -> Range<usize> {
        self.index()..self.index() + ty.lane_count()
    }
}

/// Where a value is.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub(super) slot: Slot,
    lane_count: u8,
    /// The block that computes it, if it is an instruction.
    pub(super) block: Option<Block>,
}

impl Home {
    pub(super) fn lanes(self) -> Range<usize> {
        self.slot.index()..self.slot.index() + usize::from(self.lane_count)
    }
}

/// One instruction.
pub(super) struct Step<'a> {
    pub(super) value: Value,
    pub(super) op: &'a Op,
    pub(super) fast_path: Option<FastPath>,
    pub(super) ty: Type,
    /// The type of the first operand.
    pub(super) operand_type: Type,
    pub(super) result: Slot,
    /// The first operands.
    pub(super) operands: [Slot; 3],
    /// For an alloca: whether it is dead until a lifetime marker starts it.
    pub(super) has_lifetime: bool,
    /// Whether the function's [`FloatMode`] applies to its result.
    pub(super) has_float_mode: bool,
    pub(super) gep_steps: Box<[GepStep]>,
}

/// The lanes that the phis of a successor take along the edge to it: to, from.
type Edge = (Block, Vec<(Slot, Slot)>);

pub(super) struct Plan<'a> {
    pub(super) function: &'a Function,
    pub(super) float_mode: FloatMode,
    /// Whether it has a [`FloatMode`], or promises in its signature.
    pub(super) has_attributes: bool,
    /// The function's slots; its parameters come first.
    pub(super) slots: Range<usize>,
    pub(super) homes: SecondaryMap<Value, Option<Home>>,
    /// The number, among the blocks of all functions, of this one's block 0.
    pub(super) first_block: usize,
    steps: Vec<Step<'a>>,
    block_steps: SecondaryMap<Block, Range<usize>>,
    edges: SecondaryMap<Block, Vec<Edge>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(function: &'a Function, float_mode: FloatMode, state: &mut State) -> Self {
        let signature = function.signature();
        let mut params = signature.params.iter().chain([&signature.result]);
        let values = function.values().len();
        let mut plan = Self {
            function,
            float_mode,
            has_attributes: float_mode != FloatMode::default()
                || params
                    .any(|param| !param.promises.is_empty() || param.passing != Passing::Plain),
            slots: state.slots.len()..0,
            homes: SecondaryMap::with_capacity(values),
            first_block: state.entered.len(),
            steps: Vec::with_capacity(function.instruction_count()),
            block_steps: SecondaryMap::new(),
            edges: SecondaryMap::new(),
        };
        for &param in function.params() {
            plan.assign_slot(param, None, state);
        }
        let mut has_lifetime = SecondaryMap::new();
        for &block in function.blocks() {
            for (inst, op) in function.ops(block) {
                plan.assign_slot(inst, Some(block), state);
                if let Op::LifetimeStart { alloca } = op {
                    has_lifetime[*alloca] = true;
                }
            }
        }
        let blocks = function.blocks().iter().map(|block| block.index() + 1).max();
        state.entered.resize(plan.first_block + blocks.unwrap_or(0), u32::MAX);
        for &block in function.blocks() {
            let start = plan.steps.len();
            for (inst, op) in function.ops(block) {
                if let Op::Phi { incoming } = op {
                    plan.add_phi(block, inst, incoming, state);
                } else {
                    plan.add_step(inst, op, has_lifetime[inst], state);
                }
            }
            plan.block_steps[block] = start..plan.steps.len();
            if let Some(operand) = function.terminator(block).operand() {
                plan.assign_slot(operand, None, state);
            }
        }
        plan.slots.end = state.slots.len();
        plan
    }

    /// The slot of a value, which is a new one if it has none yet.
    fn assign_slot(&mut self, value: Value, block: Option<Block>, state: &mut State) -> Slot {
        if let Some(home) = self.homes[value] {
            return home.slot;
        }
        let (ty, slot) = (self.function.ty(value), Slot(state.slots.len() as u32));
        self.homes[value] = Some(Home { slot, lane_count: ty.lane_count() as u8, block });
        match self.function.as_constant(value) {
            Some(constant) => {
                let lanes = ty.lanes().zip(state.memory.constant(ty, constant));
                let mode = self.float_mode;
                state
                    .slots
                    .extend(lanes.map(|(scalar, lane)| float_mode::value(mode, scalar, lane)));
            }
            None => state.slots.extend(std::iter::repeat_n(Lane::POISON, ty.lane_count().max(1))),
        }
        slot
    }

    fn add_step(&mut self, inst: Value, op: &'a Op, has_lifetime: bool, state: &mut State) {
        let (mut operands, mut operand_type) = ([Slot::default(); 3], Type::Void);
        for (position, operand) in op.operands().enumerate() {
            let slot = self.assign_slot(operand, None, state);
            if position == 0 {
                operand_type = self.function.ty(operand);
            }
            if let Some(own) = operands.get_mut(position) {
                *own = slot;
            }
        }
        let gep_steps = if let Op::Gep { layout, indices, .. } = op {
            self.function.gep_steps(layout, indices)
        } else {
            None
        };
        let ty = self.function.ty(inst);
        let has_float_mode =
            self.float_mode != FloatMode::default() && ty.lanes().any(|lane| lane.is_float());
        self.steps.push(Step {
            value: inst,
            op,
            fast_path: FastPath::new(op, operand_type, ty).filter(|_| !has_float_mode),
            ty,
            operand_type,
            result: self.slot_of(inst),
            operands,
            has_lifetime,
            has_float_mode,
            gep_steps: gep_steps.unwrap_or_default().into(),
        });
    }

    fn add_phi(
        &mut self,
        block: Block,
        phi: Value,
        incoming: &[(Block, Value)],
        state: &mut State,
    ) {
        for &(predecessor, value) in incoming {
            let (Slot(to), Slot(from)) = (self.slot_of(phi), self.assign_slot(value, None, state));
            let copies = (0..self.function.ty(phi).lane_count() as u32)
                .map(|lane| (Slot(to + lane), Slot(from + lane)));
            match self.edges[predecessor].last_mut() {
                Some((successor, earlier)) if *successor == block => earlier.extend(copies),
                _ => self.edges[predecessor].push((block, copies.collect())),
            }
        }
    }

    fn slot_of(&self, value: Value) -> Slot {
        self.homes[value].map_or_else(Slot::default, |home| home.slot)
    }

    #[cfg(test)]
    pub(super) fn disable_fast_paths(&mut self) {
        self.steps.iter_mut().for_each(|step| step.fast_path = None);
    }

    pub(super) fn steps(&self, block: Block) -> &[Step<'a>] {
        &self.steps[self.block_steps[block].clone()]
    }

    pub(super) fn phi_copies(&self, from: Block, to: Block) -> &[(Slot, Slot)] {
        self.edges[from]
            .iter()
            .find(|(successor, _)| *successor == to)
            .map_or(&[], |(_, copies)| copies)
    }
}
