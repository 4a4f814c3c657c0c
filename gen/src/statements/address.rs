//! Buffers, globals and allocas, and the many ways to address them.

use foldcheck_ir::{
    Align, BinaryOp, CastOp, Constant, Flags, Initializer, Input, IntPredicate, Layout, Op, Scalar,
    Type, Value, Variable,
};

use crate::Feature;
use crate::builder::Builder;

/// A pointer, and how much initialized memory lies behind it.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(super) pointer: Value,
    pub(super) size: u32,
    pub(super) align: Align,
    pub(super) writable: bool,
}

impl Builder<'_> {
    fn new_region(&mut self, writable: bool) -> Address {
        let (size, align) = (self.config.region_bytes, self.region_align());
        let region = |pointer| Address { pointer, size, align, writable: true };
        // An input has only so many buffers.
        let may_take_buffer =
            self.frame.is_entry && self.frame.function.params().len() < Input::MAX_BUFFERS / 2;
        let address = match self.choices.below(8) {
            ..6 if self.has(Feature::ThreadLocals) => region(self.new_global(false, align)),
            0..4 if may_take_buffer => region(self.add_param(Type::PTR)),
            4 | 5 => self.new_alloca(align),
            choice => {
                let read_only = choice == 7 && !writable;
                Address { writable: !read_only, ..region(self.new_global(read_only, align)) }
            }
        };
        self.frame.addresses.push(address);
        address
    }

    fn region_align(&mut self) -> Align {
        Align::new(self.choices.pick(self.style.alignments)).unwrap_or_default()
    }

    pub(super) fn new_global(&mut self, read_only: bool, align: Align) -> Value {
        let name = format!("g{}", self.module.globals.len());
        let mut variable = Variable::new(name, Layout::array(self.config.region_bytes, Scalar::I8));
        (variable.align, variable.read_only) = (align, read_only);
        if read_only {
            let mut bytes = vec![0; self.config.region_bytes as usize];
            self.choices.rng().fill(&mut bytes);
            variable.initializer = Initializer::Bytes(bytes);
        }
        if self.has(Feature::ThreadLocals) && !read_only {
            let model = self.choices.pick(["", "", "initialexec", "localdynamic", "localexec"]);
            variable.attributes.set("thread_local", model);
        }
        let global = self.module.globals.push(variable);
        self.frame.function.constant(Type::PTR, Constant::Address { global, offset: 0 })
    }

    /// Some are large, so that the frame outgrows the offsets that one instruction can hold.
    pub(super) fn new_alloca(&mut self, least: Align) -> Address {
        let most = self.config.max_alloca_padding_words;
        let unused_words = self.choices.pick([0, 0, 0, 0, 0, 2, 62, 254, 1022, most]).min(most);
        self.padded_alloca(least, unused_words)
    }

    pub(super) fn padded_alloca(&mut self, least: Align, unused_words: u32) -> Address {
        let size = self.config.region_bytes;
        let align = Align::new(self.choices.pick([1, 1, 1, 1, 16, 32])).unwrap_or(least).max(least);
        let layout = Layout::array(unused_words + size / 4, Scalar::I32);
        let function = &mut self.frame.function;
        let alloca = function.create(Type::PTR, Op::Alloca { layout, align });
        function.insts_mut(self.frame.order[0]).insert(0, alloca);
        let has_intrinsics = self.has(Feature::Intrinsics);
        if has_intrinsics && self.choices.one_in(3) {
            self.emit(Type::Void, Op::LifetimeStart { alloca });
        }
        let start = if self.choices.one_in(2) { 4 * unused_words } else { 0 };
        let (pointer, align) = (self.offset(alloca, start), least.at_offset(start));
        if has_intrinsics {
            let (byte, length) = (
                self.without_poison(|b| b.operand_or_constant(Type::I8)),
                self.bits(Type::I32, size.into()),
            );
            self.emit(
                Type::Void,
                Op::MemSet { dest: pointer, byte, length, align, volatile: false },
            );
            return Address { pointer, size, align, writable: true };
        }
        for start in [0, 4] {
            let (value, address) = (
                self.without_poison(|b| b.operand_or_constant(Type::I32)),
                self.offset(pointer, start),
            );
            self.emit(
                Type::Void,
                Op::Store { value, address, align: align.at_offset(4), volatile: false },
            );
        }
        Address { pointer, size: 8, align, writable: true }
    }

    pub(super) fn gep(&mut self, layout: Layout, base: Value, indices: &[Value]) -> Value {
        let flags = if self.has(Feature::PoisonFlags) && !self.choices.one_in(4) {
            Flags::INBOUNDS
        } else {
            Flags::NONE
        };
        self.emit_guarded(Type::PTR, Op::Gep { flags, layout, base, indices: indices.into() })
    }

    pub(super) fn integer_of(&mut self, pointer: Value) -> Value {
        let integer = self.frame.function.push(
            self.frame.block,
            Type::I32,
            Op::cast(CastOp::PtrToInt, pointer),
        );
        self.frame.info[integer].consumed = true;
        integer
    }

    /// `base` plus a constant, spelled in one of the ways that front ends have.
    pub(super) fn offset(&mut self, base: Value, bytes: u32) -> Value {
        let number = self.bits(Type::I32, bytes.into());
        match self.choices.below(8) {
            7 if bytes == 0 => self.emit(Type::PTR, Op::cast(CastOp::Bitcast, base)),
            _ if bytes == 0 => base,
            1 | 2 => {
                let integer = self.integer_of(base);
                let sum = self.frame.function.push(
                    self.frame.block,
                    Type::I32,
                    Op::binary(BinaryOp::Add, integer, number),
                );
                self.emit(Type::PTR, Op::cast(CastOp::IntToPtr, sum))
            }
            3 => {
                let layout =
                    Layout::structure([Layout::array(bytes, Scalar::I8), Scalar::I8.into()], false);
                let indices = [0, 1].map(|index| self.bits(Type::I32, index));
                self.gep(layout, base, &indices)
            }
            _ => self.gep(Scalar::I8.into(), base, &[number]),
        }
    }

    /// Memory of at least `size` bytes: often the same as last time, so that accesses alias.
    pub(super) fn region(&mut self, size: u32, writable: bool) -> Address {
        let fits = |address: &&Address| address.size >= size && (address.writable || !writable);
        let candidates = || self.frame.addresses.iter().rev().filter(fits);
        let count = candidates().count();
        let place = if self.choices.one_in(3) {
            0
        } else {
            self.choices.below(count + usize::from(count < 4))
        };
        if let Some(&old) = candidates().nth(place) {
            return old;
        }
        self.region_of_at_least(size, writable)
    }

    fn region_of_at_least(&mut self, size: u32, writable: bool) -> Address {
        let region = self.new_region(writable);
        if region.size >= size {
            return region;
        }
        let (size, align) = (self.config.region_bytes, region.align);
        Address { pointer: self.new_global(false, align), size, align, writable: true }
    }

    /// The address of `size` writable bytes in a region that nothing has used yet.
    pub(super) fn fresh_address(&mut self, size: u32) -> Address {
        let region = self.region_of_at_least(size, true);
        let start = size * self.choices.between(0, (region.size / size - 1).min(1));
        self.part_of(region, start, size)
    }

    /// The address of `size` bytes, no more than a region has.
    pub(super) fn address(&mut self, size: u32, writable: bool) -> Address {
        let region = self.region(size, writable);
        let stride = size.next_power_of_two();
        let slots = (region.size - size) / stride + 1;
        let address = match self.choices.below(8) {
            0 | 1 if slots > 1 => self.indexed(region, stride, slots, size),
            2 => {
                let (other, condition) =
                    (self.region(size, writable), self.without_poison(|b| b.condition(Type::I1)));
                let pointer =
                    self.emit(Type::PTR, Op::select(condition, region.pointer, other.pointer));
                Address {
                    pointer,
                    size,
                    align: region.align.min(other.align),
                    writable: region.writable && other.writable,
                }
            }
            choice => {
                let bytes = if choice == 3 {
                    self.choices.between(0, region.size - size)
                } else {
                    stride * self.choices.between(0, slots - 1)
                };
                self.part_of(region, bytes, size)
            }
        };
        self.frame.addresses.push(address);
        address
    }

    pub(super) fn part_of(&mut self, whole: Address, start: u32, size: u32) -> Address {
        let pointer = self.offset(whole.pointer, start);
        Address { pointer, size, align: whole.align.at_offset(start), ..whole }
    }

    /// An element at a masked index, which may be narrow, and may count back from the end.
    pub(super) fn indexed(
        &mut self,
        region: Address,
        stride: u32,
        slots: u32,
        size: u32,
    ) -> Address {
        let ty = self.type_where(|ty| ty.is_scalar() && ty.is_int() && ty.width().bits() >= 8);
        let ty = if ty.width().bits() >= 8 { ty } else { Type::I8 };
        let any = self.without_poison(|b| b.operand(ty));
        // An index is signed, so its top bit cannot count slots.
        let count = 1_u32 << slots.ilog2().min(ty.width().bits() - 1);
        let counts_back = self.choices.one_in(3) && count * stride <= region.size;
        let (op, mask) = if counts_back {
            (BinaryOp::Or, !u128::from(count - 1))
        } else {
            (BinaryOp::And, u128::from(count - 1))
        };
        let mask = self.bits(ty, mask);
        let index = self.emit(ty, Op::binary(op, any, mask));
        let base =
            if counts_back { self.offset(region.pointer, count * stride) } else { region.pointer };
        let pointer = self.gep(Layout::array(stride, Scalar::I8), base, &[index]);
        Address { pointer, size, align: region.align.at_offset(stride), ..region }
    }

    pub(crate) fn compare_pointers(&mut self) -> Value {
        let predicate = self.choices.among(&IntPredicate::ALL[..6]);
        let (lhs, rhs) = if self.choices.one_in(4) {
            // Of different objects, only whether they are equal is specified.
            let (lhs, null) = (self.address(1, false).pointer, self.bits(Type::PTR, 0));
            let rhs = if self.choices.one_in(3) { null } else { self.address(1, false).pointer };
            let predicate = self.choices.pick([IntPredicate::Eq, IntPredicate::Ne]);
            return self.emit(Type::I1, Op::icmp(predicate, lhs, rhs));
        } else if self.choices.one_in(2) {
            let region = self.region(2, false);
            let element = self.indexed(region, 1, region.size, 1);
            let bytes = self.choices.between(0, region.size - 1);
            (element.pointer, self.offset(region.pointer, bytes))
        } else {
            // Addresses that are never followed may be any numbers.
            let (integer, index_type) = (self.operand(Type::I32), self.scalar_int_type());
            let (base, index) = (
                self.emit(Type::PTR, Op::cast(CastOp::IntToPtr, integer)),
                self.operand(index_type),
            );
            let layout = self.choices.pick([Scalar::I8, Scalar::I8, Scalar::I32]).into();
            (
                self.emit(
                    Type::PTR,
                    Op::Gep {
                        flags: Flags::NONE,
                        layout,
                        base,
                        indices: [index].into_iter().collect(),
                    },
                ),
                base,
            )
        };
        self.emit(Type::I1, Op::icmp(predicate, lhs, rhs))
    }

    /// How far apart two places in one object are.
    pub(crate) fn pointer_distance(&mut self, ty: Type) -> Value {
        let region = self.region(2, false);
        let [from, to] = [(); 2].map(|()| {
            let bytes = self.choices.between(0, region.size - 1);
            let place = if self.choices.one_in(3) {
                self.indexed(region, 1, region.size, 1).pointer
            } else {
                self.offset(region.pointer, bytes)
            };
            self.integer_of(place)
        });
        let distance = self.emit(Type::I32, Op::binary(BinaryOp::Sub, to, from));
        self.resize(distance, ty, true)
    }

    /// The address of `size` writable bytes that have at least this alignment.
    pub(super) fn aligned_address(&mut self, size: u32, align: Align) -> Address {
        let address = self.address(size, true);
        if address.align >= align {
            return address;
        }
        let size = self.config.region_bytes;
        let region =
            Address { pointer: self.new_global(false, align), size, align, writable: true };
        self.frame.addresses.push(region);
        region
    }

    pub(super) fn any_pointer(&mut self) -> Value {
        self.region(1, false).pointer
    }
}
