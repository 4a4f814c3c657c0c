//! Register allocation, by regalloc2.
//!
//! regalloc2 knows no registers that overlap, so every float gets a whole D register, and only the
//! sixteen that have S halves are used. What comes out is machine IR on real registers, with the
//! allocator's moves and spills as ordinary instructions.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use regalloc2::checker::Checker;
use regalloc2::{
    Algorithm, Allocation, Ctx, Edit, InstOrEdit, InstRange, MachineEnv, Operand, Output, PReg,
    PRegSet, RegClass, RegallocOptions, VReg,
};
use smallvec::SmallVec;

use super::abi::{CORE_ARGUMENTS, FLOAT_ARGUMENTS, SAVED_CORE, SAVED_FLOAT};
use super::inst::{self, Direction, FloatMoveOp, MoveOp, Precision, Reg, Role, Size};
use super::mir::{Address, Area, AreaSizes, Constraint, Exit, Function, Inst, Label};
use crate::{Options, Problem};

/// The unit in which regalloc2 counts spill slots.
const SLOT_BYTES: usize = 4;

/// A function on real registers.
#[derive(Debug, Default)]
pub(super) struct Allocated {
    pub(super) insts: Vec<Inst<Reg>>,
    /// Each block's part of `insts` and its exit, numbered as they will lie in memory.
    pub(super) blocks: PrimaryMap<Label, (Range<usize>, Exit)>,
    pub(super) sizes: AreaSizes,
    /// The [`Reg::bit`]s of the core registers that it uses.
    pub(super) core_used: u16,
    /// The same for the D registers.
    pub(super) float_used: u16,
    pub(super) makes_calls: bool,
}

/// Allocates one function after another, reusing its memory.
pub(super) struct Allocator {
    env: MachineEnv,
    ctx: Ctx,
    checker: bool,
}

fn registers(class: RegClass, list: u16) -> PRegSet {
    let numbers = (0..16).filter(|number| list >> number & 1 != 0);
    numbers.fold(PRegSet::empty(), |set, number| set.with(PReg::new(number, class)))
}

impl Allocator {
    pub(super) fn new(options: &Options) -> Self {
        let by_class = |core, float| {
            [registers(RegClass::Int, core), registers(RegClass::Float, float), PRegSet::empty()]
        };
        let env = MachineEnv {
            preferred_regs_by_class: by_class(
                (1 << CORE_ARGUMENTS) - 1,
                (1 << FLOAT_ARGUMENTS) - 1,
            ),
            non_preferred_regs_by_class: by_class(SAVED_CORE, SAVED_FLOAT),
            // Not `ip`: a move to a far spill slot needs that for the address.
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        Self { env, ctx: Ctx::default(), checker: options.checker }
    }

    pub(super) fn allocate(&mut self, function: &Function) -> Result<Allocated, Problem> {
        // The preferred registers are just those that a callee may change.
        let [core, float, _] = self.env.preferred_regs_by_class;
        let mut call_clobbers = core.with(PReg::new(Reg::LR.0.into(), RegClass::Int));
        call_clobbers.union_from(float);
        let view = View::new(function, call_clobbers);
        let options = RegallocOptions {
            verbose_log: false,
            validate_ssa: self.checker,
            // Fastalloc saves less time here than its spills then cost in the emulator.
            algorithm: Algorithm::Ion,
        };
        let output = regalloc2::run_with_ctx(&view, &self.env, &options, &mut self.ctx)
            .map_err(|error| Problem::Allocation(error.to_string()))?;
        if self.checker {
            let mut checker = Checker::new(&view, &self.env);
            checker.prepare(output);
            checker.run().map_err(|errors| Problem::Allocation(format!("{errors:?}")))?;
        }
        view.apply(output)
    }
}

/// A function as regalloc2 wants to see it: blocks and instructions numbered in order, with each
/// block's exit as its last instruction.
struct View<'a> {
    function: &'a Function,
    blocks: Vec<BlockView>,
    insts: Vec<InstView<'a>>,
    operands: Vec<Operand>,
    call_clobbers: PRegSet,
}

#[derive(Clone, Default)]
struct BlockView {
    insts: Range<usize>,
    exit: Exit,
    successors: SmallVec<[regalloc2::Block; 2]>,
    predecessors: SmallVec<[regalloc2::Block; 4]>,
}

struct InstView<'a> {
    kind: Kind<'a>,
    operands: Range<usize>,
}

enum Kind<'a> {
    Inst(&'a Inst<VReg>),
    Branch,
    Return,
}

fn operand(vreg: VReg, constraint: Constraint) -> Operand {
    match constraint {
        Constraint::Any(Role::Use) => Operand::reg_use(vreg),
        Constraint::Any(Role::Def) => Operand::reg_def(vreg),
        Constraint::Fixed(Role::Use, preg) => Operand::reg_fixed_use(vreg, preg),
        Constraint::Fixed(Role::Def, preg) => Operand::reg_fixed_def(vreg, preg),
        Constraint::ReuseFirst => Operand::reg_reuse_def(vreg, 0),
    }
}

impl<'a> View<'a> {
    fn new(function: &'a Function, call_clobbers: PRegSet) -> Self {
        let mut position = SecondaryMap::with_capacity(function.blocks.len());
        let mut count = 0;
        for (index, &label) in function.order.iter().enumerate() {
            position[label] = Label::new(index);
            count += function.blocks[label].insts.len() + 1;
        }
        let mut blocks = vec![BlockView::default(); function.order.len()];
        let (mut insts, mut operands) = (Vec::with_capacity(count), Vec::with_capacity(3 * count));
        for (index, &label) in function.order.iter().enumerate() {
            let (block, first) = (&function.blocks[label], insts.len());
            for inst in &block.insts {
                let start = operands.len();
                inst.for_each_operand(|vreg, constraint| operands.push(operand(vreg, constraint)));
                insts.push(InstView { kind: Kind::Inst(inst), operands: start..operands.len() });
            }
            let start = operands.len();
            operands.extend(block.results.iter().map(|&(v, preg)| Operand::reg_fixed_use(v, preg)));
            let kind = match block.exit {
                Exit::Jump(_) | Exit::Branch { .. } => Kind::Branch,
                Exit::Return | Exit::Trap => Kind::Return,
            };
            insts.push(InstView { kind, operands: start..operands.len() });
            let mut exit = block.exit;
            for target in exit.targets_mut() {
                *target = position[*target];
                blocks[index].successors.push(regalloc2::Block::new(target.index()));
                blocks[target.index()].predecessors.push(regalloc2::Block::new(index));
            }
            (blocks[index].insts, blocks[index].exit) = (first..insts.len(), exit);
        }
        Self { function, blocks, insts, operands, call_clobbers }
    }

    fn apply(&self, output: &Output) -> Result<Allocated, Problem> {
        let spills = (output.num_spillslots * SLOT_BYTES) as u32;
        let mut allocated = Allocated {
            insts: Vec::with_capacity(self.insts.len() + output.edits.len()),
            sizes: AreaSizes { spills, ..self.function.sizes },
            ..Allocated::default()
        };
        let moved_to = output.edits.iter().map(|(_, Edit::Move { to, .. })| to);
        for preg in output.allocs.iter().chain(moved_to).filter_map(|place| place.as_reg()) {
            match preg.class() {
                RegClass::Int => allocated.core_used |= reg(preg).bit(),
                RegClass::Float | RegClass::Vector => allocated.float_used |= reg(preg).bit(),
            }
        }
        for (index, block) in self.blocks.iter().enumerate() {
            let start = allocated.insts.len();
            for step in output.block_insts_and_edits(self, regalloc2::Block::new(index)) {
                let inst = match step {
                    InstOrEdit::Edit(Edit::Move { from, to }) if from == to => continue,
                    InstOrEdit::Edit(&Edit::Move { from, to }) => move_between(from, to)?,
                    InstOrEdit::Inst(id) => {
                        let Kind::Inst(inst) = self.insts[id.index()].kind else { continue };
                        assign(inst, output.inst_allocs(id))?
                    }
                };
                allocated.makes_calls |= matches!(inst, Inst::Call { .. });
                allocated.insts.push(inst);
            }
            allocated.blocks.push((start..allocated.insts.len(), block.exit));
        }
        Ok(allocated)
    }
}

fn reg(preg: PReg) -> Reg {
    Reg(preg.hw_enc() as u8)
}

fn assign(inst: &Inst<VReg>, places: &[Allocation]) -> Result<Inst<Reg>, Problem> {
    if !places.iter().all(|place| place.is_reg()) {
        return Err(Problem::Allocation(format!("an operand of {inst:?} has no register")));
    }
    let mut places = places.iter().filter_map(|place| place.as_reg());
    Ok(inst.map(|_, _| places.next().map_or(Reg::IP, reg)))
}

fn move_between(from: Allocation, to: Allocation) -> Result<Inst<Reg>, Problem> {
    let spill = |direction, preg: PReg, slot: Allocation| {
        let size = if preg.class() == RegClass::Int { Size::Word } else { Size::Double };
        let address = Address::in_frame(Area::Spills, (slot.index() * SLOT_BYTES) as i32);
        Inst::transfer(direction, size, reg(preg), address)
    };
    Ok(match (from.as_reg(), to.as_reg()) {
        (Some(src), Some(dst)) if src.class() == RegClass::Int => {
            let src = inst::Operand::Reg(reg(src));
            Inst::Arm(inst::Inst::Move { op: MoveOp::Mov, dst: reg(dst), src })
        }
        (Some(src), Some(dst)) => {
            let (op, precision) = (FloatMoveOp::Mov, Precision::Double);
            Inst::Arm(inst::Inst::FloatMove { op, precision, dst: reg(dst), src: reg(src) })
        }
        (Some(src), None) => spill(Direction::Store, src, to),
        (None, Some(dst)) => spill(Direction::Load, dst, from),
        (None, None) => return Err(Problem::Allocation(format!("a move from {from} to {to}"))),
    })
}

impl regalloc2::Function for View<'_> {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn num_vregs(&self) -> usize {
        self.function.vreg_count
    }

    fn entry_block(&self) -> regalloc2::Block {
        regalloc2::Block::new(0)
    }

    fn block_insns(&self, block: regalloc2::Block) -> InstRange {
        let Range { start, end } = self.blocks[block.index()].insts;
        InstRange::new(regalloc2::Inst::new(start), regalloc2::Inst::new(end))
    }

    fn block_succs(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: regalloc2::Block) -> &[VReg] {
        &self.function.blocks[self.function.order[block.index()]].params
    }

    fn branch_blockparams(&self, block: regalloc2::Block, _: regalloc2::Inst, _: usize) -> &[VReg] {
        &self.function.blocks[self.function.order[block.index()]].args
    }

    fn is_ret(&self, inst: regalloc2::Inst) -> bool {
        matches!(self.insts[inst.index()].kind, Kind::Return)
    }

    fn is_branch(&self, inst: regalloc2::Inst) -> bool {
        matches!(self.insts[inst.index()].kind, Kind::Branch)
    }

    fn inst_operands(&self, inst: regalloc2::Inst) -> &[Operand] {
        &self.operands[self.insts[inst.index()].operands.clone()]
    }

    fn inst_clobbers(&self, inst: regalloc2::Inst) -> PRegSet {
        let Kind::Inst(Inst::Call { results, .. }) = self.insts[inst.index()].kind else {
            return PRegSet::empty();
        };
        // regalloc2 forbids a register to be both clobbered and defined.
        let mut clobbers = self.call_clobbers;
        results.iter().for_each(|&(_, preg)| clobbers.remove(preg));
        clobbers
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == RegClass::Int { 1 } else { 2 }
    }
}
