//! Moves values across calls: parameters, arguments, results and returns.
//!
//! A float lives in the low half of a D register, but the AAPCS also fills the high halves. So
//! the allocator sees only whole D registers, which are taken apart after they arrive and put
//! together before they leave.

use regalloc2::{PReg, RegClass, VReg};

use super::{Inst, Selector, Word};
use crate::arm::abi::{FLOAT_ARGUMENTS, Location, Placer};
use crate::arm::inst::{Direction, Size};
use crate::arm::mir::{self, Address, Area, Binding, Exit, When};
use crate::lir::{Argument, Call, Convention};

/// What is in each D register that carries arguments.
type Doubles = [Option<VReg>; FLOAT_ARGUMENTS as usize];

fn bind_doubles(doubles: Doubles) -> impl Iterator<Item = Binding> {
    let numbered = doubles.into_iter().enumerate();
    numbered.filter_map(|(number, reg)| Some((reg?, PReg::new(number, RegClass::Float))))
}

/// The place of one word of an argument that is not in the VFP.
enum Slot {
    Core(PReg),
    Stack(Address<VReg>),
}

fn slots(core: std::ops::Range<u8>, area: Area, stack: u32) -> impl Iterator<Item = Slot> {
    let core = core.map(|number| Slot::Core(PReg::new(number.into(), RegClass::Int)));
    let offsets = (stack.cast_signed()..).step_by(4);
    core.chain(offsets.map(move |offset| Slot::Stack(Address::in_frame(area, offset))))
}

impl Selector<'_> {
    pub(super) fn entry(&mut self) {
        let params = self.receive(&self.function.params, Convention::HardFloat, Area::Incoming);
        self.block().insts.insert(0, mir::Inst::Entry { params: params.into() });
    }

    pub(super) fn ret(&mut self, results: &[Argument]) {
        self.block().results = self.send(results, Convention::HardFloat, Area::Incoming);
        self.finish(Exit::Return);
    }

    pub(super) fn call(&mut self, call: &Call) {
        let args = self.send(&call.args, call.convention, Area::Outgoing).into();
        self.float_constants.clear();
        let position = self.block().insts.len();
        let results = self.receive(&call.results, call.convention, Area::Outgoing).into();
        self.block().insts.insert(position, mir::Inst::Call { callee: call.callee, args, results });
    }

    fn place(&mut self, placer: &mut Placer, argument: Argument, area: Area) -> Location {
        let location = match argument {
            Argument::Quad(_) => placer.place(4, true),
            Argument::Scalar(value) => {
                let ty = self.function.ty(value);
                placer.place(ty.words() as u8, ty.is_float())
            }
        };
        if area == Area::Outgoing {
            self.code.sizes.outgoing = self.code.sizes.outgoing.max(placer.stack_bytes());
        }
        location
    }

    /// Stores what goes in the stack, and answers what must be in registers.
    fn send(&mut self, arguments: &[Argument], convention: Convention, area: Area) -> Vec<Binding> {
        let mut placer = Placer::new(convention);
        let (mut bindings, mut doubles) = (Vec::new(), Doubles::default());
        for &argument in arguments {
            match self.place(&mut placer, argument, area) {
                Location::Vfp { single } => {
                    for (value, double) in
                        argument.values().zip(&mut doubles[usize::from(single / 2)..])
                    {
                        let src = self.float(value);
                        // A low half is always filled before its high half.
                        *double = Some(double.map_or(src, |old| self.fill_high_half(old, src)));
                    }
                }
                Location::Words { core, stack } => {
                    let mut slots = slots(core, area, stack);
                    for value in argument.values() {
                        let words = self.bits_of(value).into_iter();
                        for (word, slot) in
                            words.take(self.function.ty(value).words()).zip(&mut slots)
                        {
                            let reg = self.reg(word);
                            match slot {
                                Slot::Core(preg) => bindings.push((reg, preg)),
                                Slot::Stack(to) => {
                                    self.push(mir::Inst::transfer(
                                        Direction::Store,
                                        Size::Word,
                                        reg,
                                        to,
                                    ));
                                }
                            }
                        }
                    }
                }
            }
        }
        bindings.extend(bind_doubles(doubles));
        bindings
    }

    fn fill_high_half(&mut self, old: VReg, src: VReg) -> VReg {
        self.make(RegClass::Float, |dst| mir::Inst::Update {
            when: When::Always,
            old,
            inst: Inst::ToHighSingle { dst, src },
        })
    }

    /// Gives the arguments their homes, and answers what arrives in registers. The caller puts the
    /// instruction that defines those before all that this adds.
    fn receive(
        &mut self,
        arguments: &[Argument],
        convention: Convention,
        area: Area,
    ) -> Vec<Binding> {
        let mut placer = Placer::new(convention);
        let (mut bindings, mut doubles) = (Vec::new(), Doubles::default());
        for &argument in arguments {
            match self.place(&mut placer, argument, area) {
                Location::Vfp { single } => {
                    for (value, double) in
                        argument.values().zip(&mut doubles[usize::from(single / 2)..])
                    {
                        let reg = match *double {
                            Some(src) => self.make_float(|dst| Inst::FromHighSingle { dst, src }),
                            None => *double.insert(self.vreg(RegClass::Float)),
                        };
                        self.define_float(value, reg);
                    }
                }
                Location::Words { core, stack } => {
                    let mut slots = slots(core, area, stack);
                    for value in argument.values() {
                        let mut words = [Word::ZERO; 2];
                        for (word, slot) in
                            words[..self.function.ty(value).words()].iter_mut().zip(&mut slots)
                        {
                            let reg = self.vreg(RegClass::Int);
                            *word = Word::Reg(reg);
                            match slot {
                                Slot::Core(preg) => bindings.push((reg, preg)),
                                Slot::Stack(from) => {
                                    self.push(mir::Inst::transfer(
                                        Direction::Load,
                                        Size::Word,
                                        reg,
                                        from,
                                    ));
                                }
                            }
                        }
                        self.define_from_bits(value, words);
                    }
                }
            }
        }
        bindings.extend(bind_doubles(doubles));
        bindings
    }
}
