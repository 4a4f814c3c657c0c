//! Casts, and the packing of lanes into words that bitcasts, memory and calls share.

use foldcheck_ir::{CastOp, Scalar, Type};
use smallvec::smallvec;

use super::builder::{Builder, Lane, Lanes};
use crate::lir::{Helper, IntOp, Op, Sign, Ty};

impl Builder {
    /// A `bitcast` must be between lanes of one width; [`Self::reinterpret`] takes any.
    pub(super) fn cast(&mut self, op: CastOp, lane: Lane, to: Scalar) -> Lane {
        match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr => {
                self.resize(Sign::Unsigned, lane, to)
            }
            CastOp::SExt => self.resize(Sign::Signed, lane, to),
            CastOp::FpTrunc | CastOp::FpExt => self.push(to, Op::FloatResize(lane.value)),
            CastOp::FpToUi => self.float_to_int(Sign::Unsigned, lane, to),
            CastOp::FpToSi => self.float_to_int(Sign::Signed, lane, to),
            CastOp::UiToFp => self.int_to_float(Sign::Unsigned, lane, to),
            CastOp::SiToFp => self.int_to_float(Sign::Signed, lane, to),
            CastOp::Bitcast => self.bitcast(lane, to),
        }
    }

    /// Extends or truncates an integer or a pointer.
    pub(super) fn resize(&mut self, sign: Sign, lane: Lane, to: Scalar) -> Lane {
        if to.width() <= lane.ty.width() {
            return self.trunc(lane, to);
        }
        match (self.bits_of(lane), sign) {
            (Some(bits), Sign::Unsigned) => self.constant(to, bits),
            (Some(bits), Sign::Signed) => self.constant(to, lane.ty.width().signed(bits) as u128),
            (None, _) => self.push(to, Op::Extend { sign, from: lane.bits(), value: lane.value }),
        }
    }

    pub(super) fn trunc(&mut self, lane: Lane, to: Scalar) -> Lane {
        match self.bits_of(lane) {
            _ if Ty::holding(to) == Ty::holding(lane.ty) => Lane { ty: to, ..lane },
            Some(bits) => self.constant(to, bits),
            None => self.push(to, Op::Trunc(lane.value)),
        }
    }

    /// Extends an integer to `i32` or `i64`.
    pub(super) fn widen(&mut self, sign: Sign, lane: Lane) -> Lane {
        self.resize(sign, lane, lane.register_type())
    }

    pub(super) fn widen_if_odd(&mut self, sign: Sign, lane: Lane) -> Lane {
        if lane.is_odd() { self.widen(sign, lane) } else { lane }
    }

    /// The low and the high word of an `i64`.
    pub(super) fn split(&mut self, lane: Lane) -> [Lane; 2] {
        let high = self.shift_right(Sign::Unsigned, lane, 32);
        [lane, high].map(|half| self.trunc(half, Scalar::I32))
    }

    pub(super) fn join(&mut self, low: Lane, high: Lane) -> Lane {
        self.push(Scalar::I64, Op::Join { low: low.value, high: high.value })
    }

    pub(super) fn float_to_int(&mut self, sign: Sign, lane: Lane, to: Scalar) -> Lane {
        let helper = match (lane.ty, sign) {
            _ if to.width().bits() <= 32 => {
                let word = self.push(Scalar::I32, Op::FloatToInt(sign, lane.value));
                return self.trunc(word, to);
            }
            (Scalar::Float, Sign::Signed) => Helper::F32ToI64,
            (Scalar::Float, Sign::Unsigned) => Helper::F32ToU64,
            (Scalar::Double, Sign::Signed) => Helper::F64ToI64,
            (Scalar::Double, Sign::Unsigned) => Helper::F64ToU64,
            (Scalar::Int(_) | Scalar::Ptr | Scalar::Half | Scalar::BFloat | Scalar::Fp128, _) => {
                unreachable!("{} is not a float", lane.ty)
            }
        };
        let [wide] = self.call_helper(helper, &[lane], [Scalar::I64]);
        self.trunc(wide, to)
    }

    fn int_to_float(&mut self, sign: Sign, lane: Lane, to: Scalar) -> Lane {
        let wide = self.widen(sign, lane);
        let helper = match (sign, to) {
            _ if wide.bits() == 32 => return self.push(to, Op::IntToFloat(sign, wide.value)),
            (Sign::Signed, Scalar::Float) => Helper::I64ToF32,
            (Sign::Unsigned, Scalar::Float) => Helper::U64ToF32,
            (Sign::Signed, Scalar::Double) => Helper::I64ToF64,
            (Sign::Unsigned, Scalar::Double) => Helper::U64ToF64,
            (_, Scalar::Int(_) | Scalar::Ptr | Scalar::Half | Scalar::BFloat | Scalar::Fp128) => {
                unreachable!("{to} is not a float")
            }
        };
        let [float] = self.call_helper(helper, &[wide], [to]);
        float
    }

    /// A lane's bits as another type of the same width.
    pub(super) fn bitcast(&mut self, lane: Lane, to: Scalar) -> Lane {
        match self.bits_of(lane) {
            _ if lane.ty.is_float() == to.is_float() => Lane { ty: to, ..lane },
            Some(bits) => self.constant(to, bits),
            None => self.push(to, Op::Bitcast(lane.value)),
        }
    }

    pub(super) fn bitcast_to_int(&mut self, lane: Lane) -> Lane {
        self.bitcast(lane, Scalar::Int(lane.ty.width()))
    }

    /// A row's bits as a scalar or a vector of the same size.
    pub(super) fn reinterpret(&mut self, row: &[Lane], to: Type) -> Lanes {
        if row.len() == to.lane_count() {
            return row.iter().map(|&lane| self.bitcast(lane, to.element())).collect();
        }
        let words = self.pack(row);
        self.unpack(&words, to)
    }

    /// The bits of a row in `i32`s, lowest first, with zeros after the last lane.
    pub(super) fn pack(&mut self, row: &[Lane]) -> Lanes {
        let mut words = Lanes::new();
        let mut position = 0;
        for &lane in row {
            let int = self.bitcast_to_int(lane);
            let wide = self.widen(Sign::Unsigned, int);
            let pieces: Lanes =
                if lane.bits() > 32 { self.split(wide).into() } else { smallvec![wide] };
            let end = position + lane.bits();
            for piece in pieces {
                let (shift, bits) = (position % 32, (end - position).min(32));
                match words.last_mut() {
                    Some(last) if shift > 0 => {
                        let shifted = self.shift_left(piece, shift);
                        *last = self.int(IntOp::Or, *last, shifted);
                    }
                    _ => words.push(piece),
                }
                if shift + bits > 32 {
                    words.push(self.shift_right(Sign::Unsigned, piece, 32 - shift));
                }
                position += bits;
            }
        }
        words
    }

    /// The reverse of [`Self::pack`], for a scalar or a vector.
    pub(super) fn unpack(&mut self, words: &[Lane], ty: Type) -> Lanes {
        let bits = ty.width().bits();
        let lanes = (0..ty.lane_count() as u32).map(|index| {
            let mut wide = self.field(words, index * bits, bits.min(32));
            if bits > 32 {
                let high = self.field(words, index * bits + 32, bits - 32);
                wide = self.join(wide, high);
            }
            let int = self.trunc(wide, Scalar::Int(ty.width()));
            self.bitcast(int, ty.element())
        });
        lanes.collect()
    }

    /// An `i32` whose low `bits` are those at `position` in `words`.
    fn field(&mut self, words: &[Lane], position: u32, bits: u32) -> Lane {
        let (index, shift) = (position as usize / 32, position % 32);
        let low = self.shift_right(Sign::Unsigned, words[index], shift);
        if shift + bits <= 32 {
            return low;
        }
        let high = self.shift_left(words[index + 1], 32 - shift);
        self.int(IntOp::Or, low, high)
    }
}
