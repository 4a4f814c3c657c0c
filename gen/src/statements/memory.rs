//! Buffers, globals and allocas, and the many ways to address them.

use foldcheck_ir::{
    Align, BinaryOp, CastOp, Constant, Flags, Initializer, IntPredicate, Layout, Op, Scalar, Type,
    Value, Variable,
};

use crate::Feature;
use crate::builder::Builder;
use crate::inputs::SMALLEST_BUFFER;

const REGION_BYTES: u32 = SMALLEST_BUFFER as u32;
const WIDEST_ALIGN: Align = Align::new(8).expect("a power of two");

/// A pointer, and how much initialized memory lies behind it.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(super) pointer: Value,
    size: u32,
    align: Align,
    writable: bool,
}

/// How a loop's pointer moves.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) pointer: Value,
    stride: u32,
}

impl Builder<'_> {
    fn new_region(&mut self, writable: bool) -> Address {
        let region =
            |pointer| Address { pointer, size: REGION_BYTES, align: WIDEST_ALIGN, writable: true };
        let address = match self.choices.below(8) {
            0..4 if self.frame.is_entry => region(self.add_param(Type::PTR)),
            4 | 5 => self.new_alloca(),
            choice => {
                let read_only = choice == 7 && !writable;
                Address { writable: !read_only, ..region(self.new_global(read_only)) }
            }
        };
        self.frame.addresses.push(address);
        address
    }

    fn new_global(&mut self, read_only: bool) -> Value {
        let name = format!("g{}", self.module.globals.len());
        let mut variable = Variable::new(name, Layout::array(REGION_BYTES, Scalar::I8));
        (variable.align, variable.read_only) = (WIDEST_ALIGN, read_only);
        if read_only {
            let mut bytes = vec![0; REGION_BYTES as usize];
            self.choices.rng().fill(&mut bytes);
            variable.initializer = Initializer::Bytes(bytes);
        }
        let global = self.module.globals.push(variable);
        self.frame.function.constant(Type::PTR, Constant::Address { global, offset: 0 })
    }

    /// Some are large, so that the frame outgrows the offsets that one instruction can hold.
    fn new_alloca(&mut self) -> Address {
        let unused_words = self.choices.pick([0, 0, 0, 0, 0, 2, 62, 254, 1022, 1100]);
        let align = Align::new(self.choices.pick([8, 8, 8, 8, 16, 32])).unwrap_or(WIDEST_ALIGN);
        let layout = Layout::array(unused_words + REGION_BYTES / 4, Scalar::I32);
        let function = &mut self.frame.function;
        let alloca = function.create(Type::PTR, Op::Alloca { layout, align });
        function.insts_mut(self.frame.order[0]).insert(0, alloca);
        let has_intrinsics = self.has(Feature::Intrinsics);
        if has_intrinsics && self.choices.one_in(3) {
            self.emit(Type::Void, Op::LifetimeStart { alloca });
        }
        let start = if self.choices.one_in(2) { 4 * unused_words } else { 0 };
        let pointer = self.offset(alloca, start);
        if has_intrinsics {
            let (byte, length) = (
                self.carefully(|b| b.operand_or_constant(Type::I8)),
                self.bits(Type::I32, REGION_BYTES.into()),
            );
            self.emit(Type::Void, Op::MemSet { dest: pointer, byte, length, align: WIDEST_ALIGN });
            return Address { pointer, size: REGION_BYTES, align: WIDEST_ALIGN, writable: true };
        }
        for start in [0, 4] {
            let (value, address) =
                (self.carefully(|b| b.operand_or_constant(Type::I32)), self.offset(pointer, start));
            self.emit(
                Type::Void,
                Op::Store { value, address, align: Type::I32.align(), volatile: false },
            );
        }
        Address { pointer, size: 8, align: WIDEST_ALIGN, writable: true }
    }

    fn gep(&mut self, layout: Layout, base: Value, indices: &[Value]) -> Value {
        let flags = if self.has(Feature::PoisonFlags) && !self.choices.one_in(4) {
            Flags::INBOUNDS
        } else {
            Flags::NONE
        };
        self.emit_guarded(Type::PTR, Op::Gep { flags, layout, base, indices: indices.into() })
    }

    fn integer_of(&mut self, pointer: Value) -> Value {
        let integer = self.frame.function.push(
            self.frame.block,
            Type::I32,
            Op::cast(CastOp::PtrToInt, pointer),
        );
        self.frame.facts[integer].consumed = true;
        integer
    }

    /// `base` plus a constant, spelled in one of the ways that front ends have.
    fn offset(&mut self, base: Value, bytes: u32) -> Value {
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
    fn region(&mut self, size: u32, writable: bool) -> Address {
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
        match self.new_region(writable) {
            large_enough if large_enough.size >= size => large_enough,
            _ => Address {
                pointer: self.new_global(false),
                size: REGION_BYTES,
                align: WIDEST_ALIGN,
                writable: true,
            },
        }
    }

    /// The address of `size` bytes, no more than a region has.
    fn address(&mut self, size: u32, writable: bool) -> Address {
        let region = self.region(size, writable);
        let stride = size.next_power_of_two();
        let slots = (region.size - size) / stride + 1;
        let address = match self.choices.below(8) {
            0 | 1 if slots > 1 => self.indexed(region, stride, slots, size),
            2 => {
                let (other, condition) =
                    (self.region(size, writable), self.carefully(|b| b.condition(Type::I1)));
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
                let pointer = self.offset(region.pointer, bytes);
                Address { pointer, size, align: region.align.at_offset(bytes), ..region }
            }
        };
        self.frame.addresses.push(address);
        address
    }

    /// An element at a masked index, which may be narrow, and may count back from the end.
    fn indexed(&mut self, region: Address, stride: u32, slots: u32, size: u32) -> Address {
        let ty = self.type_where(|ty| ty.is_scalar() && ty.is_int() && ty.width().bits() >= 8);
        let ty = if ty.width().bits() >= 8 { ty } else { Type::I8 };
        let (any, count) = (self.carefully(|b| b.operand(ty)), 1_u32 << slots.ilog2());
        let counts_back = self.choices.one_in(3) && count * stride <= region.size;
        let (op, mask) = if counts_back {
            (BinaryOp::Or, !u64::from(count - 1))
        } else {
            (BinaryOp::And, u64::from(count - 1))
        };
        let mask = self.bits(ty, mask);
        let index = self.emit(ty, Op::binary(op, any, mask));
        let base =
            if counts_back { self.offset(region.pointer, count * stride) } else { region.pointer };
        let pointer = self.gep(Layout::array(stride, Scalar::I8), base, &[index]);
        Address { pointer, size, align: region.align.at_offset(stride), ..region }
    }

    fn load_at(&mut self, ty: Type, at: Address) -> Value {
        let volatile = self.choices.one_in(16);
        self.emit(ty, Op::Load { address: at.pointer, align: at.align, volatile })
    }

    fn store_at(&mut self, value: Value, at: Address) {
        let volatile = self.choices.one_in(16);
        self.emit(Type::Void, Op::Store { value, address: at.pointer, align: at.align, volatile });
    }

    /// A type that may be loaded from anywhere, as near to `ty` as can be.
    fn loadable(&mut self, ty: Type) -> Type {
        match ty {
            _ if ty.store_size() > REGION_BYTES => Type::I32,
            _ if ty.total_bits().is_multiple_of(8) => ty,
            _ => Type::I8,
        }
    }

    /// Loads a value, perhaps of a narrower type or one that has just been stored.
    pub(crate) fn load(&mut self, ty: Type) -> Value {
        let stored_type = if ty.is_scalar() && self.choices.one_in(3) {
            self.choices.pick([Type::I8, Type::I16])
        } else {
            ty
        };
        let loadable = self.loadable(stored_type);
        if loadable != stored_type
            && stored_type.store_size() <= REGION_BYTES
            && self.choices.one_in(2)
        {
            // Such a type may be loaded only from where it was stored, and leaves bits unspecified.
            let layout = Layout::from(stored_type);
            let global = self
                .module
                .globals
                .push(Variable::new(format!("g{}", self.module.globals.len()), layout));
            let pointer =
                self.frame.function.constant(Type::PTR, Constant::Address { global, offset: 0 });
            let at = Address {
                pointer,
                size: stored_type.store_size(),
                align: stored_type.align(),
                writable: true,
            };
            let value = self.carefully(|b| b.operand(stored_type));
            self.store_at(value, at);
            return self.load_at(stored_type, at);
        }
        let at = self.address(loadable.store_size(), false);
        let loaded = self.load_at(loadable, at);
        self.convert(loaded, ty)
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

    pub(super) fn any_pointer(&mut self) -> Value {
        self.region(1, false).pointer
    }

    /// The address of a word as an `i32`, for a phi. The cast is perhaps used before that, too.
    pub(super) fn address_as_integer(&mut self) -> Value {
        let mut region = self.region(4, true);
        if region.align < Type::I32.align() {
            region.pointer = self.new_global(false);
        }
        let integer = self.integer_of(region.pointer);
        if self.choices.one_in(2) {
            self.use_integer_address(integer);
        }
        integer
    }

    /// Reads and writes the word whose address is `integer`.
    pub(super) fn use_integer_address(&mut self, integer: Value) {
        self.frame.pool.retain(|&pooled| pooled != integer);
        let pointer = self.emit(Type::PTR, Op::cast(CastOp::IntToPtr, integer));
        let at = Address { pointer, size: 4, align: Type::I32.align(), writable: true };
        let (old, change) = (self.load_at(Type::I32, at), self.bits(Type::I32, 0x0101));
        let new = self.emit(Type::I32, Op::binary(BinaryOp::Add, old, change));
        self.store_at(new, at);
    }

    /// A pointer that a loop may advance `trips` times.
    pub(super) fn start_walk(&mut self, trips: u32) -> Walk {
        let stride = self.choices.pick([1, 2, 4, 8]).min(REGION_BYTES / trips);
        Walk { pointer: self.region(stride * trips, true).pointer, stride }
    }

    /// Loads through the loop's pointer, lets later statements use it, and gives the next one.
    pub(super) fn step_walk(&mut self, cursor: Value, walk: Walk) -> Value {
        let known = self.frame.addresses.iter().find(|address| address.pointer == walk.pointer);
        let align = known.map_or(Align::BYTE, |address| address.align.at_offset(walk.stride));
        let at = Address { pointer: cursor, size: walk.stride, align, writable: true };
        self.frame.addresses.push(at);
        self.load_at(self.style.int_near(8 * walk.stride).into(), at);
        let stride = self.bits(Type::I32, walk.stride.into());
        self.gep(Scalar::I8.into(), cursor, &[stride])
    }

    fn storable_type(&mut self) -> Type {
        let ty = self.any_type();
        self.loadable(ty)
    }
}

pub(super) fn store(b: &mut Builder<'_>) {
    let ty = b.storable_type();
    let at = b.address(ty.store_size(), true);
    let value = if b.choices.one_in(3) {
        let old = b.load_at(ty, at);
        let (op, change) = (b.total_op(ty), b.carefully(|b| b.partner(old)));
        b.carefully(|b| b.binary(op, old, change))
    } else {
        b.carefully(|b| b.operand_or_constant(ty))
    };
    b.store_at(value, at);
}

/// A condition on memory that changes before the condition is used.
pub(super) fn compare_then_overwrite(b: &mut Builder<'_>) {
    let ty = b.storable_type();
    let at = b.address(ty.store_size(), true);
    let old = b.load_at(ty, at);
    let other = b.carefully(|b| b.partner(old));
    b.compare(old, other);
    b.store_at(other, at);
}

/// Adjacent elements, which may merge into `ldrd`, `ldm` or one wider access.
pub(super) fn neighbours(b: &mut Builder<'_>) {
    let ty = b.choices.pick([Type::I8, Type::I16, Type::I32, Type::I32]);
    let (size, count) = (ty.store_size(), b.choices.between(2, 4));
    let (stores, backwards) = (b.choices.one_in(2), b.choices.one_in(3));
    let first = b.address(size * count, stores);
    let whole_type = b.style.int_near(8 * size * count).into();
    let mut whole = if stores {
        b.carefully(|b| b.operand_or_constant(whole_type))
    } else {
        b.bits(whole_type, 0)
    };
    for index in 0..count {
        let bytes = size * if backwards { count - 1 - index } else { index };
        let at = Address {
            pointer: b.offset(first.pointer, bytes),
            size,
            align: first.align.at_offset(bytes),
            ..first
        };
        b.carefully(|b| {
            if stores {
                let part = b.shift(BinaryOp::LShr, whole, 8 * size * index);
                let part = b.resize(part, ty, false);
                b.store_at(part, at);
            } else {
                let part = b.load_at(ty, at);
                let part = b.resize(part, whole_type, false);
                let part = b.shift(BinaryOp::Shl, part, 8 * size * index);
                whole = if index == 0 { part } else { b.binary(BinaryOp::Or, whole, part) };
            }
        });
    }
}

/// `memset`, `memmove`, or `memcpy` from a constant, where nothing can overlap.
pub(super) fn bulk(b: &mut Builder<'_>) {
    let size = b.choices.between(1, REGION_BYTES);
    let dest = b.address(size, true);
    let mut length = b.bits(Type::I32, size.into());
    if b.choices.one_in(4) {
        let any = b.carefully(|b| b.operand(Type::I32));
        length = b.emit(Type::I32, Op::binary(BinaryOp::And, any, length));
    }
    let op = match b.choices.below(3) {
        0 => Op::MemSet {
            dest: dest.pointer,
            byte: b.carefully(|b| b.operand_or_constant(Type::I8)),
            length,
            align: dest.align,
        },
        1 => Op::MemCopy {
            dest: dest.pointer,
            source: b.new_global(true),
            length,
            align: dest.align,
            may_overlap: false,
        },
        _ => {
            let source = b.address(size, false);
            Op::MemCopy {
                dest: dest.pointer,
                source: source.pointer,
                length,
                align: dest.align.min(source.align),
                may_overlap: true,
            }
        }
    };
    b.emit(Type::Void, op);
}
