//! Moves values across calls: parameters, arguments, results and returns.
//!
//! A float lives in the low half of a D register, but the AAPCS also fills the high halves. So
//! the allocator sees only whole D registers, which are taken apart after they arrive and put
//! together before they leave.

use regalloc2::{PReg, RegClass, VReg};
use smallvec::SmallVec;

use super::{Inst, Selector, Word};
use crate::arm::abi::{CORE_ARGUMENTS, FLOAT_ARGUMENTS, Location, Placer};
use crate::arm::mir::{self, Address, Area, Binding, Exit, When};
use crate::lir::{Argument, Call, Convention, Value};

/// The registers that carry the arguments or the results of one call.
#[derive(Default)]
struct Registers {
    core: [Option<VReg>; CORE_ARGUMENTS as usize],
    doubles: [Option<VReg>; FLOAT_ARGUMENTS as usize],
}

impl Registers {
    fn bindings(self) -> Vec<Binding> {
        let bind =
            |class| move |(number, reg): (_, Option<_>)| Some((reg?, PReg::new(number, class)));
        let core = self.core.into_iter().enumerate().filter_map(bind(RegClass::Int));
        let doubles = self.doubles.into_iter().enumerate().filter_map(bind(RegClass::Float));
        core.chain(doubles).collect()
    }
}

/// Where one value goes. Unlike an argument's [`Location`], it is never split.
#[derive(Clone, Copy)]
enum Place {
    /// In this D register: in its high half if the low one is already taken.
    Double(usize),
    /// In the core registers from this one on.
    Core(usize),
    Stack(Address<VReg>),
}

impl Selector<'_> {
    pub(super) fn entry(&mut self) {
        let params = self.receive(&self.function.params, self.function.convention, Area::Incoming);
        self.block().insts.insert(0, mir::Inst::Entry { params: params.into() });
    }

    pub(super) fn ret(&mut self, results: &[Argument]) {
        self.block().results = self.send(results, self.function.convention, Area::Incoming);
        self.finish(Exit::Return);
    }

    pub(super) fn call(&mut self, call: &Call) {
        let args = self.send(&call.args, call.convention, Area::Outgoing).into();
        self.float_constants.clear();
        let position = self.block().insts.len();
        let results = self.receive(&call.results, call.convention, Area::Outgoing).into();
        self.block().insts.insert(position, mir::Inst::Call { callee: call.callee, args, results });
    }

    /// Places each value of the arguments, whose stack part is in `area`.
    fn places(
        &mut self,
        arguments: &[Argument],
        convention: Convention,
        area: Area,
    ) -> SmallVec<[(Value, Place); 8]> {
        let (mut placer, mut places) = (Placer::new(convention, self.options), SmallVec::new());
        for argument in arguments {
            let location = match *argument {
                Argument::Quad(_) => placer.place(4, true),
                Argument::Scalar(value) => {
                    let ty = self.function.ty(value);
                    placer.place(ty.words() as u8, ty.is_float())
                }
            };
            for (value, words_before) in argument.values().zip([0, 2]) {
                let place = match location {
                    Location::Vfp { single } => {
                        Place::Double((usize::from(single) + words_before) / 2)
                    }
                    Location::Words { ref core, .. } if words_before < core.len() => {
                        Place::Core(usize::from(core.start) + words_before)
                    }
                    Location::Words { ref core, stack } => {
                        let further = 4 * (words_before - core.len()) as i32;
                        Place::Stack(Address::in_frame(area, stack.cast_signed() + further))
                    }
                };
                places.push((value, place));
            }
        }
        if area == Area::Outgoing {
            self.code.sizes.outgoing = self.code.sizes.outgoing.max(placer.stack_bytes());
        }
        places
    }

    /// Stores what goes in the stack, and answers what must be in registers.
    fn send(&mut self, arguments: &[Argument], convention: Convention, area: Area) -> Vec<Binding> {
        let mut registers = Registers::default();
        for (value, place) in self.places(arguments, convention, area) {
            match place {
                Place::Double(number) => {
                    let (double, src) = (&mut registers.doubles[number], self.float(value));
                    *double = Some(double.map_or(src, |old| self.fill_high_half(old, src)));
                }
                Place::Core(first) => {
                    let carriers = &mut registers.core[first..][..self.function.ty(value).words()];
                    for (word, carrier) in self.bits_of(value).into_iter().zip(carriers) {
                        *carrier = Some(self.reg(word));
                    }
                }
                Place::Stack(address) => self.store_at(address, value),
            }
        }
        registers.bindings()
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
        let mut registers = Registers::default();
        for (value, place) in self.places(arguments, convention, area) {
            match place {
                Place::Double(number) => {
                    let reg = match registers.doubles[number] {
                        Some(src) => self.make_float(|dst| Inst::FromHighSingle { dst, src }),
                        None => *registers.doubles[number].insert(self.vreg(RegClass::Float)),
                    };
                    self.define_float(value, reg);
                }
                Place::Core(first) => {
                    let mut words = [Word::ZERO; 2];
                    let carriers = &mut registers.core[first..][..self.function.ty(value).words()];
                    for (word, carrier) in words.iter_mut().zip(carriers) {
                        *word = Word::Reg(*carrier.insert(self.vreg(RegClass::Int)));
                    }
                    self.define_from_bits(value, words);
                }
                Place::Stack(address) => self.load_at(value, address, false),
            }
        }
        registers.bindings()
    }
}
