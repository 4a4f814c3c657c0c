//! Solves backwards from a wanted value to a change of the input.
//!
//! Each step inverts one instruction, taking its other operands as they were in the last run. That
//! can be wrong where values are shared, so the result is only an input to try.

use foldcheck_ir::{
    BinaryOp, ByteOrder, CastOp, Def, Func, Function, Input, Interpreter, Intrinsic, Op, Place,
    Program, Read, Rng, Scalar, Source, Type, Value,
};

use super::field::Field;
use super::goals::{Aim, Goal};
use super::inverse::{invert_float, invert_integer, keeping_promise, satisfying};
use crate::numbers;

/// How many instructions one attempt may visit.
const BUDGET: u32 = 48;

/// An input near the last one that may meet the goal.
pub(crate) fn steer(
    goal: Goal,
    program: &Program,
    interpreter: &Interpreter<'_>,
    input: &Input,
    rng: &mut Rng,
) -> Option<Input> {
    let function = &program.module.functions[goal.func];
    let lane = rng.below(function.ty(goal.value).lane_count());
    let mut solver = Solver {
        program,
        interpreter,
        func: goal.func,
        function,
        input: input.clone(),
        rng,
        budget: BUDGET,
    };
    match (goal.aim, function.op(goal.value)) {
        (Aim::Bits(bits), _) => solver.want(goal.value, lane, bits)?,
        (Aim::Boundary, Some(&(Op::ICmp { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. }))) => {
            solver.either(lhs, rhs, lane, |_, other, _| Some(other))?;
        }
        (Aim::Defined, Some(&Op::Binary { op, flags, lhs, rhs })) => {
            let lanes = interpreter.last_value(goal.func, goal.value)?;
            let lane = lanes.iter().position(|lane| lane.is_poison())?;
            let (a, b) = (solver.current(lhs, lane)?, solver.current(rhs, lane)?);
            let scales = op.is_division() || op == BinaryOp::Mul;
            let neutral = if scales { [1, u128::MAX][solver.rng.below(2)] } else { 0 };
            keeping_promise(op, flags, function.ty(lhs).width(), a, b)
                .and_then(|bits| solver.want(lhs, lane, bits))
                .or_else(|| solver.want(rhs, lane, neutral))?;
        }
        (Aim::Boundary | Aim::Defined, _) => return None,
    }
    Some(solver.input)
}

struct Solver<'a> {
    program: &'a Program,
    interpreter: &'a Interpreter<'a>,
    func: Func,
    function: &'a Function,
    input: Input,
    rng: &'a mut Rng,
    budget: u32,
}

impl Solver<'_> {
    fn current(&self, value: Value, lane: usize) -> Option<u128> {
        Some(self.interpreter.last_value(self.func, value)?.get(lane)?.known_bits())
    }

    /// Changes the input so that a lane of `value` may become `bits`.
    fn want(&mut self, value: Value, lane: usize, bits: u128) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        let ty = self.function.ty(value);
        let bits = bits & ty.lane(lane).width().mask();
        match self.function.def(value) {
            _ if self.current(value, lane)? == bits => Some(()),
            Def::Param => self.set_param(value, lane, bits),
            Def::Op(op) => self.invert(value, op, lane, bits),
            Def::Constant(_) => None,
        }
    }

    fn set_param(&mut self, param: Value, lane: usize, bits: u128) -> Option<()> {
        let position = self.function.params().iter().position(|&other| other == param)?;
        if self.func == self.program.entry {
            let earlier = self.function.params()[..position]
                .iter()
                .map(|&other| self.function.ty(other).lane_count());
            let is_buffer = self.function.ty(param) == Type::PTR
                && bits != 0
                && self.input.locate(bits).is_none();
            *self.input.args.get_mut(earlier.sum::<usize>() + lane).filter(|_| !is_buffer)? = bits;
            return Some(());
        }
        let (caller, argument) =
            self.program.module.functions.iter().find_map(|(caller, function)| {
                function.all_ops().find_map(|(call, op)| {
                    let Op::Call { callee, args, .. } = op else { return None };
                    let has_run =
                        *callee == self.func && self.interpreter.last_value(caller, call).is_some();
                    Some((caller, *args.get(position).filter(|_| has_run)?))
                })
            })?;
        self.within(caller, |solver| solver.want(argument, lane, bits))
    }

    fn within(&mut self, func: Func, solve: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let outer = (self.func, self.function);
        (self.func, self.function) = (func, &self.program.module.functions[func]);
        let solved = solve(self);
        (self.func, self.function) = outer;
        solved
    }

    /// Changes one of two operands to what `solve` makes of (its value, the other's, is it the left?).
    fn either(
        &mut self,
        lhs: Value,
        rhs: Value,
        lane: usize,
        solve: impl Fn(u128, u128, bool) -> Option<u128>,
    ) -> Option<()> {
        let (a, b) = (self.current(lhs, lane)?, self.current(rhs, lane)?);
        let mut sides = [(lhs, solve(a, b, true)), (rhs, solve(b, a, false))];
        sides.rotate_left(self.rng.below(2));
        sides.into_iter().find_map(|(operand, bits)| self.want(operand, lane, bits?))
    }

    fn invert(&mut self, value: Value, op: &Op, lane: usize, bits: u128) -> Option<()> {
        let scalar = self.function.ty(value).lane(lane);
        match *op {
            Op::Binary { op, lhs, rhs, .. } => self.binary(op, scalar, lhs, rhs, lane, bits),
            Op::ICmp { predicate, lhs, rhs, .. } => {
                let predicate = if bits == 1 { predicate } else { predicate.inverse() };
                let (width, start) = (self.function.ty(lhs).width(), self.rng.below(5));
                self.either(lhs, rhs, lane, |_, other, is_left| {
                    satisfying(
                        if is_left { predicate } else { predicate.swapped() },
                        width,
                        other,
                        start,
                    )
                })
            }
            Op::FCmp { predicate, lhs, rhs, .. } => {
                let (scalar, random) = (self.function.ty(lhs).element(), self.rng.below(6));
                self.either(lhs, rhs, lane, |_, other, is_left| {
                    let predicate = if is_left { predicate } else { predicate.swapped() };
                    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY]
                        .map(|value| scalar.float_bits(value));
                    let candidates = [
                        other,
                        other.wrapping_add(1),
                        other.wrapping_sub(1),
                        special[0],
                        special[1],
                        special[2],
                    ];
                    let number = |bits| scalar.float_value(bits).unwrap_or_default();
                    let mut rotated = candidates.into_iter().cycle().skip(random).take(6);
                    rotated.find(|&candidate| {
                        predicate.holds(number(candidate), number(other)) == (bits == 1)
                    })
                })
            }
            Op::Cast { op, value: source, .. } => self.cast(op, source, value, lane, bits),
            Op::FNeg { value, .. } => self.want(value, lane, bits ^ scalar.width().sign_bit()),
            Op::Freeze { value } => self.want(value, lane, bits),
            Op::Select { condition, if_true, if_false, .. } => {
                let condition_lane = if self.function.ty(condition).is_vector() { lane } else { 0 };
                let taken =
                    self.current(condition, condition_lane)? ^ u128::from(self.rng.one_in(4));
                [taken, taken ^ 1].into_iter().find_map(|side| {
                    self.want(if side == 1 { if_true } else { if_false }, lane, bits)?;
                    self.want(condition, condition_lane, side)
                })
            }
            Op::Phi { ref incoming } => {
                let (interpreter, func) = (self.interpreter, self.func);
                let taken = incoming.iter().filter(|(from, _)| interpreter.entered(func, *from));
                // A loop has entered both ways, and which one leads to the input is not known.
                let skipped = if interpreter.trace().is_some() {
                    self.rng.below(taken.clone().count())
                } else {
                    0
                };
                let mut rotated = taken.clone().skip(skipped).chain(taken.take(skipped));
                rotated.find_map(|&(_, source)| self.want(source, lane, bits))
            }
            Op::Load { address, .. } => {
                self.set_memory(address, self.function.ty(value), lane, bits)
            }
            Op::Gep { base, .. } if lane == 0 => {
                let distance = bits.wrapping_sub(self.current(value, 0)?);
                self.want(base, 0, self.current(base, 0)?.wrapping_add(distance))
            }
            Op::ExtractValue { aggregate, index } => self.want(
                aggregate,
                self.function.ty(aggregate).member(index)?.lanes().start + lane,
                bits,
            ),
            Op::InsertValue { aggregate, element, index } => {
                let member = self.function.ty(aggregate).member(index)?.lanes();
                match member.contains(&lane) {
                    true => self.want(element, lane - member.start, bits),
                    false => self.want(aggregate, lane, bits),
                }
            }
            Op::Atomic { ref args, .. } if lane == 0 => {
                self.set_memory(*args.first()?, scalar.into(), 0, bits)
            }
            Op::Call { callee, .. } if self.program.module.functions[callee].is_declaration() => {
                self.set_reply(value, lane, bits)
            }
            Op::ExtractElement { vector, index } => {
                self.want(vector, self.current(index, 0)? as usize, bits)
            }
            Op::InsertElement { vector, element, index } => {
                match self.current(index, 0)? == lane as u128 {
                    true => self.want(element, 0, bits),
                    false => self.want(vector, lane, bits),
                }
            }
            Op::Shuffle { lhs, rhs, ref mask } => {
                let (source, count) =
                    (usize::from(mask[lane]?), self.function.ty(lhs).lane_count());
                self.want(if source < count { lhs } else { rhs }, source % count, bits)
            }
            Op::Intrinsic { intrinsic, ref args } => self.intrinsic(intrinsic, args, lane, bits),
            Op::Call { callee, .. } => self.within(callee, |solver| {
                let function = solver.function;
                let mut exits = function
                    .blocks()
                    .iter()
                    .filter(|&&block| function.terminator(block).successors().is_empty());
                let exit = exits.find(|&&block| solver.interpreter.entered(callee, block))?;
                solver.want(function.terminator(*exit).operand()?, lane, bits)
            }),
            Op::Alloca { .. }
            | Op::Store { .. }
            | Op::Gep { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Assume { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => None,
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        scalar: Scalar,
        lhs: Value,
        rhs: Value,
        lane: usize,
        bits: u128,
    ) -> Option<()> {
        if let BinaryOp::And | BinaryOp::Or = op {
            // Some bits need both operands to change, the others only one.
            let (a, b) = (self.current(lhs, lane)?, self.current(rhs, lane)?);
            let both = |old: u128| if op == BinaryOp::And { old | bits } else { old & bits };
            let one = |own: u128, other: u128| {
                if op == BinaryOp::And {
                    own & !other | bits
                } else {
                    (own & other | !other) & bits
                }
            };
            let mut sides = [(lhs, a, rhs, b), (rhs, b, lhs, a)];
            sides.rotate_left(self.rng.below(2));
            return sides.into_iter().find_map(|(first, own, second, other)| {
                self.want(first, lane, one(own, both(other)))?;
                self.want(second, lane, both(other))
            });
        }
        let width = scalar.width();
        self.either(lhs, rhs, lane, |own, other, is_left| match op.is_float() {
            true => invert_float(op, scalar, bits, other, is_left),
            false => invert_integer(op, width, bits, own, other, is_left),
        })
    }

    fn cast(
        &mut self,
        op: CastOp,
        source: Value,
        result: Value,
        lane: usize,
        bits: u128,
    ) -> Option<()> {
        let (from, to) = (self.function.ty(source).element(), self.function.ty(result).element());
        let (source_bits, result_bits) = (from.width().bits() as usize, to.width().bits() as usize);
        let wanted = match op {
            CastOp::Bitcast if source_bits != result_bits => {
                // Lanes are counted from the least significant.
                let counted = |value, lane: usize| match self.program.module.byte_order {
                    ByteOrder::Little => lane,
                    ByteOrder::Big => self.function.ty(value).lane_count() - 1 - lane,
                };
                let start = counted(result, lane) * result_bits;
                let parts = start / source_bits..(start + result_bits).div_ceil(source_bits);
                let parts = Vec::from_iter(parts.map(|part| (part, counted(source, part))));
                return parts.into_iter().try_for_each(|(part, lane)| {
                    let moved = |bits: u128| match (part * source_bits).checked_sub(start) {
                        Some(above) => bits >> above,
                        None => bits << (start - part * source_bits),
                    };
                    let kept = self.current(source, lane)? & !moved(to.width().mask());
                    self.want(source, lane, kept | moved(bits))
                });
            }
            CastOp::Trunc => self.current(source, lane)? & !to.width().mask() | bits,
            CastOp::FpExt | CastOp::FpTrunc => from.float_bits(to.float_value(bits)?),
            CastOp::SiToFp | CastOp::UiToFp => to.float_value(bits)? as i128 as u128,
            CastOp::FpToSi => from.float_bits(to.width().signed(bits) as f64),
            CastOp::FpToUi => from.float_bits(bits as f64),
            CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Bitcast => {
                bits
            }
        };
        self.want(source, lane, wanted)
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        args: &[Value],
        lane: usize,
        bits: u128,
    ) -> Option<()> {
        use Intrinsic::*;
        let scalar = self.function.ty(args[0]).element();
        let (width, unused) = (scalar.width(), 128 - scalar.width().bits());
        let wanted = match intrinsic {
            SAddOverflow | UAddOverflow => return self.overflow(BinaryOp::Add, args, lane, bits),
            SSubOverflow | USubOverflow => return self.overflow(BinaryOp::Sub, args, lane, bits),
            SMulOverflow | UMulOverflow => return self.overflow(BinaryOp::Mul, args, lane, bits),
            SAddSat | UAddSat => {
                return self.binary(BinaryOp::Add, scalar, args[0], args[1], lane, bits);
            }
            SSubSat | USubSat => {
                return self.binary(BinaryOp::Sub, scalar, args[0], args[1], lane, bits);
            }
            SMin | SMax | UMin | UMax => {
                let (first, second) =
                    (self.want(args[0], lane, bits), self.want(args[1], lane, bits));
                return first.or(second);
            }
            ReduceAdd | ReduceXor => return self.want_lanes(args[0], bits, 0),
            ReduceMul | ReduceAnd | ReduceOr | ReduceSMin | ReduceSMax | ReduceUMin
            | ReduceUMax => return self.want_lanes(args[0], bits, bits),
            Bswap => bits.swap_bytes() >> unused,
            Bitreverse => bits.reverse_bits() >> unused,
            Ctlz => width.sign_bit().checked_shr(bits as u32).unwrap_or(0),
            Cttz => 1_u128.checked_shl(bits as u32).unwrap_or(0),
            Ctpop => 1_u128.checked_shl(bits as u32).unwrap_or(0).wrapping_sub(1),
            Fshl | Fshr => {
                let size = u128::from(width.bits());
                let amount = self.current(args[2], lane)? % size;
                let left = if intrinsic == Fshl { amount } else { (size - amount) % size };
                bits >> left | bits.checked_shl((size - left) as u32).unwrap_or(0)
            }
            FpToSiSat | FpToUiSat => scalar.float_bits(bits as f64),
            Abs | Fabs | Copysign | Floor | Ceil | Trunc | Round | RoundEven | Rint | NearbyInt
            | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | PtrMask => bits,
            Sqrt => scalar.float_bits(scalar.float_value(bits)?.powi(2)),
            Fma | FMulAdd | IsFpClass | LRound | LlRound | LRint | LlRint => {
                numbers::float(self.rng, scalar)
            }
            ReduceFAdd | ReduceFMul | ReduceFMin | ReduceFMax | ReduceFMinimum | ReduceFMaximum
            | SMulFixSat | UMulFixSat | SMulFix | UMulFix | ActiveLaneMask => return None,
            SShlSat | UShlSat => numbers::integer(self.rng, width),
        };
        self.want(args[0], lane, wanted)
    }

    /// Lane 0 of a `*.with.overflow` is its result, and lane 1 its flag.
    fn overflow(
        &mut self,
        op: BinaryOp,
        args: &[Value],
        lane: usize,
        mut bits: u128,
    ) -> Option<()> {
        let scalar = self.function.ty(args[0]).element();
        if lane == 1 {
            // The flag changes where the result passes zero or the sign bit.
            let edge = [0, scalar.width().sign_bit()][self.rng.below(2)];
            bits = edge.wrapping_sub(self.rng.below(2) as u128) & scalar.width().mask();
        }
        self.binary(op, scalar, args[0], args[1], 0, bits)
    }

    fn want_lanes(&mut self, vector: Value, first: u128, others: u128) -> Option<()> {
        (0..self.function.ty(vector).lane_count())
            .try_for_each(|lane| self.want(vector, lane, if lane == 0 { first } else { others }))
    }

    /// Only a trace tells which call it was: the last that gave these bits.
    fn set_reply(&mut self, call: Value, lane: usize, bits: u128) -> Option<()> {
        let (old, reads) = (self.current(call, lane)?, &self.interpreter.trace()?.reads);
        let is_it = |read: &&Read| {
            matches!(read.source, Source::Reply(_, at) if at == lane) && read.bits == old
        };
        let read = *reads.iter().rfind(is_it)?;
        Field::from(read).set(&mut self.input, bits)
    }

    fn set_memory(&mut self, address: Value, ty: Type, lane: usize, bits: u128) -> Option<()> {
        let pointer = *self.interpreter.last_value(self.func, address)?.first()?;
        let (bytes, offset) = match self.interpreter.place(pointer)? {
            Place::Buffer(index, offset) => (self.input.buffers.get_mut(index)?, offset),
            Place::Global(global, offset) => {
                (self.input.globals.get_mut(global.as_u32() as usize)?, offset)
            }
            Place::Argument(_) => return None,
        };
        let (start, size) = (
            (offset + ty.lane_bit_offset(lane) / 8) as usize,
            ty.lane(lane).width().bits() as usize / 8,
        );
        self.program.module.byte_order.write(bits, bytes.get_mut(start..start + size)?);
        Some(())
    }
}
