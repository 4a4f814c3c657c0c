//! Loops over arrays, as vectorizers, unrollers and idiom recognizers want them; or already in
//! vectors with a mask for the last trip, as a back end makes tail-predicated loops of them.

use foldcheck_ir::{
    BinaryOp, Block, Constant, Flags, IntPredicate, Intrinsic, Layout, Op, Scalar, Stateful,
    Terminator, Type, Value, Variable,
};

use crate::builder::Builder;
use crate::{Feature, shapes};

/// How far a stream may start into its array.
const MAX_OFFSET: u32 = 7;

/// Elements `offset + stride * i` of an array. Streams of one array interleave or overlap.
#[derive(Clone)]
struct Stream {
    array: Value,
    layout: Layout,
    element: Scalar,
    offset: Value,
}

/// A value that the loop carries, and what it is on each edge out of the loop.
struct Accumulator {
    phi: Value,
    next: Value,
    exits: Vec<(Block, Value)>,
}

struct Loop {
    trips: Value,
    stride: u32,
    is_backwards: bool,
    /// Whether it has nothing that would keep a vectorizer away.
    is_plain: bool,
    /// What a trip computes in: a vector if the loop is vectorized.
    ty: Type,
    reads: Vec<Stream>,
    writes: Vec<Stream>,
}

/// The loop's state within a trip.
#[derive(Clone, Copy)]
struct Trip {
    /// The index of its element, in a stream that starts at 0.
    index: Value,
    /// The lanes that are within the trip count, if it is vectorized.
    mask: Option<Value>,
}

impl Builder<'_> {
    /// Arithmetic on indices, which is never perturbed and never wraps.
    fn index_op(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        let has_flags = self.has(Feature::PoisonFlags) && op.allowed_flags().contains(Flags::NSW);
        let flags = if has_flags { Flags::NSW } else { Flags::NONE };
        self.emit_guarded(Type::I32, Op::Binary { op, flags, lhs, rhs })
    }

    fn index_op_k(&mut self, op: BinaryOp, lhs: Value, rhs: u32) -> Value {
        let rhs = self.bits(Type::I32, rhs.into());
        self.index_op(op, lhs, rhs)
    }

    fn any_below(&mut self, power_of_two: u32) -> Value {
        let any = self.operand(Type::I32);
        self.index_op_k(BinaryOp::And, any, power_of_two - 1)
    }

    fn element_type(&mut self) -> Scalar {
        let wanted = match self.choices.below(12) {
            0..3 => Type::I8,
            3..6 => Type::I16,
            6 => self.style.widest_int().into(),
            7..9 if self.has(Feature::Floats) => self.type_where(|ty| {
                matches!(ty.element(), Scalar::Float | Scalar::Half) && ty.is_scalar()
            }),
            _ => Type::I32,
        };
        let is_whole =
            wanted.width().bits().is_power_of_two() && (8..=64).contains(&wanted.width().bits());
        if is_whole && self.style.allows(wanted) { wanted.element() } else { Scalar::I32 }
    }

    /// A stream of a new array, or of one that an earlier stream has.
    fn stream(&mut self, element: Scalar, length: u32, earlier: &[Stream]) -> Stream {
        let offset = match self.choices.below(6) {
            0..3 => self.bits(Type::I32, 0),
            3 | 4 => {
                let offset = self.choices.pick([1, 1, 2, 3, 4, MAX_OFFSET]);
                self.bits(Type::I32, offset.into())
            }
            _ => self.any_below(MAX_OFFSET + 1),
        };
        if !earlier.is_empty() && self.choices.one_in(3) {
            return Stream { offset, ..earlier[self.choices.below(earlier.len())].clone() };
        }
        let layout = Layout::array(length, element);
        let variable = Variable::new(format!("g{}", self.module.globals.len()), layout.clone());
        let global = self.module.globals.push(variable);
        let array =
            self.frame.function.constant(Type::PTR, Constant::Address { global, offset: 0 });
        Stream { array, layout, element, offset }
    }

    /// Builds with only this type, and nothing that keeps a loop from being vectorized.
    fn in_kernel<T>(&mut self, ty: Type, build: impl FnOnce(&mut Self) -> T) -> T {
        let left_out = [
            Feature::Memory,
            Feature::Calls,
            Feature::Vectors,
            Feature::OddWidths,
            Feature::Division,
            Feature::Extensions,
        ];
        let features =
            left_out.into_iter().fold(self.style.features, |it, feature| it.without(feature));
        let first = if ty.is_scalar() && ty.is_int() { ty } else { Type::I32 };
        let features = std::mem::replace(&mut self.style.features, features);
        let types = std::mem::replace(&mut self.style.types, vec![first, ty, ty, ty]);
        let built = build(self);
        (self.style.features, self.style.types) = (features, types);
        built
    }

    fn branch_to_new_block(&mut self, condition: Value, if_false: Block) {
        let if_true = self.frame.function.add_block();
        self.terminate(Terminator::Branch { condition, if_true, if_false });
        self.start_block(if_true);
    }
}

impl Loop {
    fn draw(b: &mut Builder<'_>) -> Self {
        let is_plain = b.choices.percent(65);
        let most = b.choices.pick([8, 16, 32, 32, 64, 128]).max(if is_plain { 64 } else { 0 });
        let most = most.min(b.config.max_array_trips);
        let trips = if !is_plain && b.choices.one_in(3) {
            let trips = b.choices.between(most / 2, most);
            b.bits(Type::I32, trips.into())
        } else {
            b.any_below(most)
        };
        let element = b.element_type();
        let is_slow = element.is_float() || element.width().bits() > 32;
        let element = if is_plain && is_slow { Scalar::I32 } else { element };
        let lane = if element.is_int() && element.width().bits() < 32 && b.choices.one_in(2) {
            Scalar::I32
        } else {
            element
        };
        let vector = Type::Vector((128 / lane.width().bits()) as u8, lane);
        let has = |feature| b.config.features.has(feature);
        let may_vectorize = has(Feature::Masks)
            && b.config.features.allows_type(vector)
            && (lane.is_int() || b.has(Feature::FloatVectors));
        let is_vectorized =
            may_vectorize && !is_plain && b.choices.one_in(if has(Feature::Mve) { 2 } else { 6 });
        let stride = match b.choices.pick([1, 1, 1, 1, 2, 2, 3, 4]) {
            stride if is_vectorized || most * stride > 128 => 1,
            stride => stride,
        };

        let (read, mut streams) = (b.choices.pick([0, 1, 1, 1, 2, 2, 2, 3]), Vec::new());
        for _ in 0..read + b.choices.pick([0, 0, 1, 1, 1, stride.min(2) as usize]) {
            let is_other = element.is_int() && b.choices.one_in(6);
            let element = if is_other {
                b.choices.pick([Scalar::I8, Scalar::I16, lane]).min(lane)
            } else {
                element
            };
            streams.push(b.stream(element, most * stride + MAX_OFFSET, &streams));
        }
        Self {
            trips,
            stride,
            is_plain,
            is_backwards: !is_vectorized && b.choices.one_in(if is_plain { 12 } else { 4 }),
            ty: if is_vectorized { vector } else { lane.into() },
            writes: streams.split_off(read),
            reads: streams,
        }
    }

    fn trip(&self, b: &mut Builder<'_>, count: Value) -> Trip {
        let mut index = count;
        if self.is_backwards {
            let left = b.index_op(BinaryOp::Sub, self.trips, count);
            index = b.index_op_k(BinaryOp::Sub, left, 1);
        }
        if self.stride > 1 {
            index = b.index_op_k(BinaryOp::Mul, index, self.stride);
        }
        let mask = self.ty.is_vector().then(|| {
            let op = Op::Intrinsic {
                intrinsic: Intrinsic::ActiveLaneMask,
                args: [count, self.trips][..].into(),
            };
            b.emit_guarded(self.ty.with_element(Scalar::I1), op)
        });
        Trip { index, mask }
    }

    fn address(b: &mut Builder<'_>, stream: &Stream, trip: Trip) -> Value {
        let index = match b.frame.function.as_bits(stream.offset) {
            Some(0) => trip.index,
            _ => b.index_op(BinaryOp::Add, trip.index, stream.offset),
        };
        let zero = b.bits(Type::I32, 0);
        b.gep(stream.layout.clone(), stream.array, &[zero, index])
    }

    fn load(&self, b: &mut Builder<'_>, stream: &Stream, address: Value, trip: Trip) -> Value {
        let (ty, align) =
            (self.ty.with_element(stream.element), Type::from(stream.element).align());
        let loaded = match trip.mask {
            Some(mask) => {
                let zeros = b.bits(ty, 0);
                b.stateful(ty, Stateful::MaskedLoad(align), &[address, mask, zeros])
            }
            None => b.emit(ty, Op::load(address, align)),
        };
        b.convert(loaded, self.ty)
    }

    fn store(&self, b: &mut Builder<'_>, stream: &Stream, trip: Trip, value: Value) {
        let (ty, align) =
            (self.ty.with_element(stream.element), Type::from(stream.element).align());
        let (value, address) = (b.convert(value, ty), Self::address(b, stream, trip));
        let condition = b
            .choices
            .one_in(5)
            .then(|| b.in_kernel(self.ty, |b| b.condition(ty.with_element(Scalar::I1))));
        if let Some(mask) = trip.mask {
            let mask = condition
                .map_or(mask, |it| b.emit(b.ty(mask), Op::binary(BinaryOp::And, mask, it)));
            b.stateful(Type::Void, Stateful::MaskedStore(align), &[value, address, mask]);
            return;
        }
        let join = condition.map(|condition| {
            let join = b.frame.function.add_block();
            b.branch_to_new_block(condition, join);
            join
        });
        b.emit(Type::Void, Op::Store { value, address, align, volatile: false });
        if let Some(join) = join {
            b.terminate(Terminator::Jump(join));
            b.start_block(join);
        }
    }

    /// Something computed from the elements that a trip has loaded.
    fn value(&self, b: &mut Builder<'_>, loaded: &[Value]) -> Value {
        let has_idioms = self.ty.is_int() && b.config.features.has(Feature::DspIdioms);
        b.in_kernel(self.ty, |b| {
            let mut value = match (b.choices.below(6), loaded) {
                (0, &[only, ..]) => only,
                (0, []) => b.operand_or_constant(self.ty),
                (1, &[x, y, ..]) if self.ty.is_int() => b.binary(BinaryOp::Mul, x, y),
                (3 | 4, &[x, ..]) if self.is_plain => {
                    let (op, y) = (b.total_op(self.ty), b.partner(x));
                    b.binary(op, x, y)
                }
                (2, _) if has_idioms => {
                    let value = shapes::dsp(b, self.ty);
                    b.convert(value, self.ty)
                }
                _ => b.expression(self.ty),
            };
            for &other in loaded {
                if other != value && !b.frame.info[other].consumed {
                    let op = b.total_op(self.ty);
                    value = b.binary(op, value, other);
                }
            }
            value
        })
    }

    fn accumulator_type(&self, b: &mut Builder<'_>) -> Type {
        let (lane, widest) = (self.ty.element(), b.style.widest_int());
        match b.choices.below(4) {
            0 => self.ty,
            1 if lane.is_int() => {
                if lane < Scalar::I32 { Scalar::I32 } else { widest.max(lane) }.into()
            }
            _ if lane.is_int() => lane.into(),
            _ => self.ty,
        }
    }

    fn accumulate(&self, b: &mut Builder<'_>, sum: Value, value: Value, trip: Trip) -> Value {
        let (ty, lanes) = (b.ty(sum), self.ty.with_element(b.ty(sum).element()));
        let value = b.convert(value, lanes);
        if let Some(mask) = trip.mask.filter(|_| ty.is_scalar()) {
            let zeros = b.bits(lanes, 0);
            let active = b.emit(lanes, Op::select(mask, value, zeros));
            let total = b.intrinsic(Intrinsic::ReduceAdd, &[active]);
            return b.binary(BinaryOp::Add, sum, total);
        }
        let next = b.in_kernel(self.ty, |b| match b.choices.below(8) {
            0 | 1 if ty.is_int() => {
                let order = b.order();
                b.extreme(order, value, sum)
            }
            2 => {
                // A conditional sum, or the last element or index that meets a condition.
                let bound = b.partner(value);
                let condition = b.compare(value, bound);
                let taken = match b.choices.below(3) {
                    0 if ty.is_scalar() => b.convert(trip.index, ty),
                    1 => value,
                    _ => b.binary(
                        if ty.is_int() { BinaryOp::Add } else { BinaryOp::FAdd },
                        sum,
                        value,
                    ),
                };
                b.select(condition, taken, sum)
            }
            _ => {
                let op = if self.is_plain && b.choices.one_in(2) {
                    BinaryOp::Add
                } else {
                    b.total_op(ty)
                };
                b.binary(op, sum, value)
            }
        });
        trip.mask.map_or(next, |mask| b.emit(ty, Op::select(mask, next, sum)))
    }

    /// The value of the counter after the last trip.
    fn end(&self, b: &mut Builder<'_>) -> Value {
        let lanes = self.ty.lane_count() as u32;
        if lanes == 1 {
            return self.trips;
        }
        let rounded = b.index_op_k(BinaryOp::Add, self.trips, lanes - 1);
        b.index_op_k(BinaryOp::And, rounded, lanes.wrapping_neg())
    }

    fn build(&self, b: &mut Builder<'_>) {
        let (zero, end) = (b.bits(Type::I32, 0), self.end(b));
        let count = if self.writes.is_empty() {
            b.choices.pick([1, 1, 2])
        } else {
            b.choices.pick([0, 0, 1])
        };
        let starts = Vec::from_iter((0..count).map(|_| {
            let ty = self.accumulator_type(b);
            if b.choices.one_in(2) { b.bits(ty, 0) } else { b.operand_or_constant(ty) }
        }));
        let is_positive = b.choices.pick([IntPredicate::Ne, IntPredicate::Sgt]);
        let has_trips = b.emit(Type::I1, Op::icmp(is_positive, self.trips, zero));
        let (guard, exit, scope) = (b.frame.block, b.frame.function.add_block(), b.scope());
        b.branch_to_new_block(has_trips, exit);

        let header = b.frame.block;
        let mut phi =
            |start: Value| b.emit(b.ty(start), Op::Phi { incoming: vec![(guard, start)] });
        let count = phi(zero);
        let mut sums = Vec::from_iter(starts.into_iter().map(|start| {
            let phi = phi(start);
            Accumulator { phi, next: phi, exits: vec![(guard, start)] }
        }));
        let trip = self.trip(b, count);
        let addresses =
            Vec::from_iter(self.reads.iter().map(|stream| Self::address(b, stream, trip)));
        // A recurrence of any other kind is seldom vectorized.
        if self.is_plain || !b.choices.one_in(3) {
            b.leave(scope);
        }
        let loaded = Vec::from_iter(
            self.reads
                .iter()
                .zip(addresses)
                .map(|(stream, address)| self.load(b, stream, address, trip)),
        );
        if let Some(&first) =
            loaded.first().filter(|_| trip.mask.is_none() && !self.is_plain && b.choices.one_in(4))
        {
            let bound = b.partner(first);
            let goes_on = b.compare(first, bound);
            for sum in &mut sums {
                let found =
                    if b.choices.one_in(2) { b.convert(count, b.ty(sum.phi)) } else { sum.phi };
                sum.exits.push((b.frame.block, found));
            }
            b.branch_to_new_block(goes_on, exit);
        }
        for stream in &self.writes {
            let value = self.value(b, &loaded);
            self.store(b, stream, trip, value);
        }
        for sum in &mut sums {
            let value = self.value(b, &loaded);
            sum.next = self.accumulate(b, sum.phi, value, trip);
        }

        let next = b.index_op_k(BinaryOp::Add, count, self.ty.lane_count() as u32);
        let goes_on = b.choices.pick([IntPredicate::Ne, IntPredicate::Ult, IntPredicate::Slt]);
        let (condition, latch) = (b.emit(Type::I1, Op::icmp(goes_on, next, end)), b.frame.block);
        for (phi, value) in sums.iter().map(|sum| (sum.phi, sum.next)).chain([(count, next)]) {
            if let Some(Op::Phi { incoming }) = b.frame.function.op_mut(phi) {
                incoming.push((latch, value));
            }
        }
        b.terminate(Terminator::Branch { condition, if_true: header, if_false: exit });
        b.leave(scope);
        b.start_block(exit);
        for Accumulator { next, mut exits, .. } in sums {
            exits.push((latch, next));
            b.emit(b.ty(next), Op::Phi { incoming: exits });
        }
    }
}

pub(super) fn build(b: &mut Builder<'_>) {
    b.has_array_loop = true;
    b.without_poison(|b| Loop::draw(b).build(b));
}
