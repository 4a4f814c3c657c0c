//! Loads and stores.

use foldcheck_ir::{
    Align, BinaryOp, CastOp, Constant, Layout, Op, Promises, Scalar, Type, Value, Variable,
};

use super::address::Address;

use crate::Feature;
use crate::builder::Builder;

/// How a loop's pointer moves.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) pointer: Value,
    stride: u32,
}

impl Builder<'_> {
    fn is_next_volatile(&mut self) -> bool {
        self.choices.one_in(self.style.volatile_rarity) && self.has(Feature::Volatile)
    }

    pub(super) fn load_at(&mut self, ty: Type, at: Address) -> Value {
        let volatile = self.is_next_volatile();
        self.emit(
            ty,
            Op::Load {
                address: at.pointer,
                align: at.align,
                volatile,
                promises: Promises::default(),
            },
        )
    }

    pub(super) fn store_at(&mut self, value: Value, at: Address) {
        let volatile = self.is_next_volatile();
        self.emit(Type::Void, Op::Store { value, address: at.pointer, align: at.align, volatile });
    }

    /// A type that may be loaded from anywhere, as near to `ty` as can be.
    fn loadable(&mut self, ty: Type) -> Type {
        if ty.store_size() > self.config.region_bytes {
            Type::I32
        } else if ty.total_bits().is_multiple_of(8) {
            ty
        } else {
            Type::I8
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
            && stored_type.store_size() <= self.config.region_bytes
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
            let value = self.without_poison(|b| b.operand(stored_type));
            self.store_at(value, at);
            return self.load_at(stored_type, at);
        }
        let at = self.address(loadable.store_size(), false);
        let loaded = self.load_at(loadable, at);
        self.convert(loaded, ty)
    }

    /// The address of a word as an `i32`, for a phi. The cast is perhaps used before that, too.
    pub(super) fn address_as_integer(&mut self) -> Value {
        let mut region = self.region(4, true);
        if region.align < Type::I32.align() {
            region.pointer = self.new_global(false, Type::I32.align());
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
        let widest = 1 << (self.config.region_bytes / trips).ilog2();
        let stride = self.choices.pick([1, 2, 4, 8]).min(widest);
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
        let (op, change) = (b.total_op(ty), b.without_poison(|b| b.partner(old)));
        b.without_poison(|b| b.binary(op, old, change))
    } else {
        b.without_poison(|b| b.operand_or_constant(ty))
    };
    b.store_at(value, at);
}

/// A condition on memory that changes before the condition is used.
pub(super) fn compare_then_overwrite(b: &mut Builder<'_>) {
    let ty = b.storable_type();
    let at = b.address(ty.store_size(), true);
    let old = b.load_at(ty, at);
    let other = b.without_poison(|b| b.partner(old));
    b.compare(old, other);
    b.store_at(other, at);
}

/// Two accesses to one place with a store to another between them, which may be the same.
pub(super) fn across_a_store(b: &mut Builder<'_>) {
    let ty = b.storable_type();
    let other_type = if b.choices.one_in(3) { b.storable_type() } else { ty };
    let at = b.address(ty.store_size(), true);
    let other = b.fresh_address(other_type.store_size());
    let access = |b: &mut Builder<'_>, at, ty, stores| {
        if stores {
            let value = b.without_poison(|b| b.operand_or_constant(ty));
            b.store_at(value, at);
        } else {
            b.load_at(ty, at);
        }
    };
    let [first, last] = b.choices.pick([[false, false], [true, false], [false, true]]);
    access(b, at, ty, first);
    access(b, other, other_type, true);
    access(b, at, ty, last);
}

/// Adjacent elements, which may merge into `ldrd`, `ldm` or one wider access.
pub(super) fn neighbours(b: &mut Builder<'_>) {
    let ty = b.choices.pick([Type::I8, Type::I16, Type::I32, Type::I32]);
    let (size, count) = (ty.store_size(), b.choices.between(2, 4));
    let (stores, backwards) = (b.choices.one_in(2), b.choices.one_in(3));
    let first = b.address(size * count, stores);
    let whole_type = b.style.int_near(8 * size * count).into();
    let mut whole = if stores {
        b.without_poison(|b| b.operand_or_constant(whole_type))
    } else {
        b.bits(whole_type, 0)
    };
    for index in 0..count {
        let bytes = size * if backwards { count - 1 - index } else { index };
        let at = b.part_of(first, bytes, size);
        b.without_poison(|b| {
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
    let size = b.choices.between(1, b.config.region_bytes);
    let kind = b.choices.below(4);
    // A shift within one array, in either direction.
    let distance = b.choices.pick([1, 2, 4, 8]).min(b.config.region_bytes - size);
    let shifted = (kind == 3).then(|| {
        let whole = b.address(size + distance, true);
        let mut ends = [0, distance].map(|start| b.part_of(whole, start, size));
        ends.rotate_left(b.choices.below(2));
        ends
    });
    let dest = shifted.map_or_else(|| b.address(size, true), |[dest, _]| dest);
    let mut length = b.bits(Type::I32, size.into());
    if b.choices.one_in(4) {
        let any = b.without_poison(|b| b.operand(Type::I32));
        length = b.emit(Type::I32, Op::binary(BinaryOp::And, any, length));
    }
    let op = match kind {
        0 => Op::MemSet {
            dest: dest.pointer,
            byte: b.without_poison(|b| b.operand_or_constant(Type::I8)),
            length,
            align: dest.align,
            volatile: false,
        },
        1 => Op::MemCopy {
            dest: dest.pointer,
            source: b.new_global(true, dest.align),
            length,
            dest_align: dest.align,
            source_align: dest.align,
            may_overlap: false,
            volatile: false,
        },
        _ => {
            let source = shifted.map_or_else(|| b.address(size, false), |[_, source]| source);
            Op::MemCopy {
                dest: dest.pointer,
                source: source.pointer,
                length,
                dest_align: dest.align,
                source_align: source.align,
                may_overlap: true,
                volatile: false,
            }
        }
    };
    b.emit(Type::Void, op);
}

/// Products of neighbouring elements, summed: what becomes `smlad`, `smlald` and `smlabb`.
pub(super) fn dot_product(b: &mut Builder<'_>) {
    let (element, count) =
        (b.choices.pick([Type::I16, Type::I16, Type::I8]), b.choices.between(2, 4));
    let (size, sum_type) =
        (element.store_size(), b.style.int_near(b.choices.pick([32, 32, 64])).into());
    let rows = [(); 2].map(|()| b.address(size * count, false));
    let (is_crossed, signed) = (b.choices.one_in(3), !b.choices.one_in(6));
    let mut sum = b.operand_or_constant(sum_type);
    for index in 0..count {
        let other = if is_crossed { (index ^ 1).min(count - 1) } else { index };
        let [x, y] = [(rows[0], index), (rows[1], other)].map(|(row, index)| {
            let at = b.part_of(row, size * index, size);
            let loaded = b.load_at(element, at);
            b.resize(loaded, Type::I32, signed)
        });
        let product = b.binary(BinaryOp::Mul, x, y);
        let product = b.resize(product, sum_type, signed);
        sum = b.binary(BinaryOp::Add, sum, product);
        if b.choices.one_in(12) {
            store(b);
        }
    }
}

/// Every second, third or fourth lane of one wide access, swapped or combined: what becomes `vld2`
/// to `vst4`.
pub(super) fn interleaved(b: &mut Builder<'_>) {
    let part = b.type_where(|ty| ty.is_vector() && matches!(ty.total_bits(), 64 | 128));
    let Type::Vector(count, lane) = part else { return };
    let factor = b.choices.pick([2, 2, 3, 4]);
    if lane.width().bits() < 8 || !lane.width().bits().is_power_of_two() || factor * count > 32 {
        return;
    }
    let whole = Type::Vector(factor * count, lane);
    let at = if b.loadable(whole) == whole {
        b.address(whole.store_size(), true)
    } else {
        let variable = Variable::new(
            format!("g{}", b.module.globals.len()),
            Layout::array((factor * count).into(), lane),
        );
        let (align, global) = (variable.align, b.module.globals.push(variable));
        let pointer = b.frame.function.constant(Type::PTR, Constant::Address { global, offset: 0 });
        Address { pointer, size: whole.store_size(), align, writable: true }
    };
    let (loaded, unused) = (b.load_at(whole, at), b.unused_vector(whole));
    let mut parts = Vec::from_iter((0..factor).map(|start| {
        let mask = (0..count).map(|index| Some(factor * index + start)).collect();
        b.emit_guarded(part, Op::Shuffle { lhs: loaded, rhs: unused, mask })
    }));
    let op = b.total_op(part);
    parts[0] = b.without_poison(|b| b.binary(op, parts[0], parts[1]));
    if b.choices.one_in(2) {
        parts.rotate_left(1);
        let [lhs, rhs] = [0, 1].map(|half| match factor {
            2 => parts[half],
            _ => {
                let (lhs, rhs) = (parts[2 * half], parts[(2 * half + 1) % parts.len()]);
                b.emit(
                    Type::Vector(2 * count, lane),
                    Op::Shuffle { lhs, rhs, mask: (0..2 * count).map(Some).collect() },
                )
            }
        });
        let mask = (0..factor * count)
            .map(|index| Some(index / factor + index % factor * count))
            .collect();
        let merged = b.emit(whole, Op::Shuffle { lhs, rhs, mask });
        b.store_at(merged, at);
    }
}
