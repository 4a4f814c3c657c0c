//! The machine IR: ARM instructions in SSA form, and a few that stand for short sequences.
//!
//! regalloc2 knows no flags, so they are implicit: they never live across blocks, and nothing that
//! is inserted later (moves, spills, large offsets) touches them.

use cranelift_entity::{PrimaryMap, entity_impl};
use foldcheck_ir::Global;
use regalloc2::{PReg, VReg};

use super::inst::{self, Cond, Direction, Imm, MoveOp, Role, Size};
use crate::lir::Callee;

/// A block of machine IR.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label(u32);
entity_impl!(Label, "l");

/// When a boolean is true, given the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Never,
    Always,
    If(Cond),
    Either(Cond, Cond),
}

impl When {
    /// The conditions under which to repeat an instruction, so that it runs just when this holds.
    /// `None` is "always".
    pub(crate) fn conditions(self) -> impl Iterator<Item = Option<Cond>> {
        let (conditions, count) = match self {
            Self::Never => ([None, None], 0),
            Self::Always => ([None, None], 1),
            Self::If(cond) => ([Some(cond), None], 1),
            Self::Either(first, second) => ([Some(first), Some(second)], 2),
        };
        conditions.into_iter().take(count)
    }

    pub(crate) fn reads_flags(self) -> bool {
        matches!(self, Self::If(_) | Self::Either(..))
    }
}

/// A part of the stack whose place is only known after register allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Area {
    /// The stack arguments of the calls that the function makes.
    Outgoing,
    Spills,
    /// Its allocas.
    Locals,
    /// Its own stack arguments.
    Incoming,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Base<R> {
    Reg(R),
    Frame(Area),
}

/// An address, whose offset may be of any size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address<R> {
    pub(crate) base: Base<R>,
    pub(crate) offset: i32,
}

impl<R> Address<R> {
    pub(crate) fn in_frame(area: Area, offset: i32) -> Self {
        Self { base: Base::Frame(area), offset }
    }

    pub(crate) fn plus(self, bytes: i32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

/// A virtual register, and the real one that the calling convention wants it in.
pub(crate) type Binding = (VReg, PReg);

#[derive(Clone, Debug)]
pub(crate) enum Inst<R> {
    Arm(inst::Inst<R>),
    /// A compare that runs only under a condition.
    TestIf(Cond, inst::Inst<R>),
    /// An instruction that runs conditionally, or writes only part of its result. What it leaves
    /// alone comes from `old`, whose register it takes over.
    Update {
        when: When,
        old: R,
        inst: inst::Inst<R>,
    },
    /// Zero, then `op imm` under each condition.
    Set {
        when: When,
        dst: R,
        op: MoveOp,
        imm: Imm,
    },
    Constant {
        dst: R,
        value: u32,
    },
    GlobalAddress {
        dst: R,
        global: Global,
        offset: i32,
    },
    FrameAddress {
        dst: R,
        area: Area,
        offset: i32,
    },
    Transfer {
        direction: Direction,
        size: Size,
        reg: R,
        address: Address<R>,
        volatile: bool,
    },
    /// Defines the parameters that arrive in registers.
    Entry {
        params: Box<[Binding]>,
    },
    Call {
        callee: Callee,
        args: Box<[Binding]>,
        results: Box<[Binding]>,
    },
}

/// What the register allocator must know of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    Any(Role),
    Fixed(Role, PReg),
    /// A result in the register of the first operand.
    ReuseFirst,
}

impl Constraint {
    pub(crate) fn role(self) -> Role {
        match self {
            Self::Any(role) | Self::Fixed(role, _) => role,
            Self::ReuseFirst => Role::Def,
        }
    }
}

impl<R: Copy> Inst<R> {
    /// A load or a store that is not volatile.
    pub(crate) fn transfer(direction: Direction, size: Size, reg: R, address: Address<R>) -> Self {
        Self::Transfer { direction, size, reg, address, volatile: false }
    }

    /// Replaces each register, always in the same order. Bindings are dropped: they only tell the
    /// allocator what to do.
    pub(crate) fn map<S>(&self, mut f: impl FnMut(R, Constraint) -> S) -> Inst<S> {
        let mut any = |reg, role| f(reg, Constraint::Any(role));
        match *self {
            Self::Arm(inst) => Inst::Arm(inst.map(&mut any)),
            Self::TestIf(cond, inst) => Inst::TestIf(cond, inst.map(&mut any)),
            Self::Update { when, old, inst } => {
                let old = any(old, Role::Use);
                let inst = inst.map(&mut |reg, role| match role {
                    Role::Def => f(reg, Constraint::ReuseFirst),
                    Role::Use => f(reg, Constraint::Any(role)),
                });
                Inst::Update { when, old, inst }
            }
            Self::Set { when, dst, op, imm } => {
                Inst::Set { when, dst: any(dst, Role::Def), op, imm }
            }
            Self::Constant { dst, value } => Inst::Constant { dst: any(dst, Role::Def), value },
            Self::GlobalAddress { dst, global, offset } => {
                Inst::GlobalAddress { dst: any(dst, Role::Def), global, offset }
            }
            Self::FrameAddress { dst, area, offset } => {
                Inst::FrameAddress { dst: any(dst, Role::Def), area, offset }
            }
            Self::Transfer { direction, size, reg, address, volatile } => {
                let reg = any(reg, direction.role());
                let base = match address.base {
                    Base::Reg(base) => Base::Reg(any(base, Role::Use)),
                    Base::Frame(area) => Base::Frame(area),
                };
                let address = Address { base, offset: address.offset };
                Inst::Transfer { direction, size, reg, address, volatile }
            }
            Self::Entry { .. } => Inst::Entry { params: Box::default() },
            Self::Call { callee, .. } => {
                Inst::Call { callee, args: Box::default(), results: Box::default() }
            }
        }
    }

    pub(crate) fn sets_flags(&self) -> bool {
        matches!(self, Self::Arm(inst) | Self::TestIf(_, inst) if inst.sets_flags())
    }

    pub(crate) fn reads_flags(&self) -> bool {
        match self {
            Self::Arm(inst) => inst.reads_flags(),
            Self::TestIf(..) => true,
            Self::Update { when, .. } | Self::Set { when, .. } => when.reads_flags(),
            Self::Constant { .. }
            | Self::GlobalAddress { .. }
            | Self::FrameAddress { .. }
            | Self::Transfer { .. }
            | Self::Entry { .. }
            | Self::Call { .. } => false,
        }
    }

    /// Whether it must stay even if nothing reads what it writes.
    pub(crate) fn has_side_effects(&self) -> bool {
        matches!(
            self,
            Self::Transfer { direction: Direction::Store, .. }
                | Self::Transfer { volatile: true, .. }
                | Self::Call { .. }
        )
    }
}

impl Inst<VReg> {
    /// Visits the operands, bindings included, in the order of [`Self::map`].
    pub(crate) fn for_each_operand(&self, mut visit: impl FnMut(VReg, Constraint)) {
        let mut fixed = |bindings: &[Binding], role| {
            bindings.iter().for_each(|&(vreg, preg)| visit(vreg, Constraint::Fixed(role, preg)));
        };
        if let Self::Entry { params } = self {
            fixed(params, Role::Def);
        } else if let Self::Call { args, results, .. } = self {
            fixed(args, Role::Use);
            fixed(results, Role::Def);
        } else {
            self.map(visit);
        }
    }
}

/// How a block ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Exit {
    Jump(Label),
    /// Its `when` reads the flags.
    Branch {
        when: When,
        if_true: Label,
        if_false: Label,
    },
    Return,
    #[default]
    Trap,
}

impl Exit {
    pub(crate) fn targets_mut(&mut self) -> impl Iterator<Item = &mut Label> {
        let targets = match self {
            Self::Jump(target) => [Some(target), None],
            Self::Branch { if_true, if_false, .. } => [Some(if_true), Some(if_false)],
            Self::Return | Self::Trap => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub(crate) fn targets(mut self) -> impl Iterator<Item = Label> {
        let mut targets = self.targets_mut().map(|target| *target);
        [targets.next(), targets.next()].into_iter().flatten()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) params: Vec<VReg>,
    pub(crate) insts: Vec<Inst<VReg>>,
    pub(crate) exit: Exit,
    /// What a jump gives to its target's parameters.
    pub(crate) args: Vec<VReg>,
    /// What a return leaves in registers.
    pub(crate) results: Vec<Binding>,
}

/// The sizes of a frame's parts, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AreaSizes {
    pub(crate) outgoing: u32,
    pub(crate) spills: u32,
    pub(crate) locals: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) blocks: PrimaryMap<Label, Block>,
    /// The blocks as they will lie in memory. Every definition comes before its uses.
    pub(crate) order: Vec<Label>,
    pub(crate) vreg_count: usize,
    pub(crate) sizes: AreaSizes,
}
