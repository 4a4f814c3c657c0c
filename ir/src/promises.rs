//! What attributes and metadata promise of one value.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Align, Attributes, Function, Op, Type, Value, Width};

/// The integers from `start` up to `end`, which is not among them. They may wrap around.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntRange {
    width: Width,
    start: u128,
    end: u128,
}

impl IntRange {
    /// The range between the low bits of two numbers, if those differ.
    pub fn new(width: Width, start: u128, end: u128) -> Option<Self> {
        let (start, end) = (start & width.mask(), end & width.mask());
        (start != end).then_some(Self { width, start, end })
    }

    /// The width of its integers.
    pub fn width(self) -> Width {
        self.width
    }

    /// Its start and its end.
    pub fn bounds(self) -> [u128; 2] {
        [self.start, self.end]
    }

    fn offset(self, bits: u128) -> u128 {
        bits.wrapping_sub(self.start) & self.width.mask()
    }

    /// Whether it has every number from `least` to `most`.
    pub(crate) fn covers(self, least: u128, most: u128) -> bool {
        self.offset(least) <= self.offset(most) && self.offset(most) < self.offset(self.end)
    }

    /// The number if it is in the range, or else one that is. Both bounds are likely.
    pub fn fit(self, bits: u128) -> u128 {
        let count = self.offset(self.end);
        let offset = match bits % 8 {
            _ if self.covers(bits, bits) => return bits,
            0 => 0,
            7 => count - 1,
            _ => self.offset(bits) % count,
        };
        self.start.wrapping_add(offset) & self.width.mask()
    }
}

/// One of the [`Promises`], by the name of its attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "each variant is the LLVM attribute of its name")]
pub enum Promise {
    Noalias,
    Noundef,
    Nonnull,
    Align,
    Dereferenceable,
    DereferenceableOrNull,
    Range,
}

/// What is promised of a parameter, an argument, a result or a loaded value. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Promises {
    /// Memory that changes during the call is reached only through this pointer, or never through
    /// it. Otherwise the call is undefined. Only parameters and arguments have it.
    pub noalias: bool,
    /// Poison or `undef` here is undefined behaviour.
    pub noundef: bool,
    /// Null becomes poison.
    pub nonnull: bool,
    /// A pointer with less alignment becomes poison.
    pub align: Align,
    /// A pointer to fewer bytes is undefined behaviour.
    pub dereferenceable: u32,
    /// The same, but null is allowed.
    pub dereferenceable_or_null: u32,
    /// A lane outside it becomes poison.
    pub range: Option<IntRange>,
}

impl Promises {
    /// The most bytes, and the most alignment, that a promise may ask of an input's buffer.
    pub const MAX_BYTES: u32 = 8192;

    /// Whether nothing is promised.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each promise that is made.
    pub fn iter(self) -> impl Iterator<Item = Promise> {
        Promise::VARIANTS.iter().copied().filter(move |&promise| self.without(promise) != self)
    }

    /// These promises less one.
    pub fn without(mut self, promise: Promise) -> Self {
        match promise {
            Promise::Noalias => self.noalias = false,
            Promise::Noundef => self.noundef = false,
            Promise::Nonnull => self.nonnull = false,
            Promise::Align => self.align = Align::BYTE,
            Promise::Dereferenceable => self.dereferenceable = 0,
            Promise::DereferenceableOrNull => self.dereferenceable_or_null = 0,
            Promise::Range => self.range = None,
        }
        self
    }

    /// How many bytes lie behind the pointer, unless it is null.
    pub fn bytes(&self) -> u32 {
        self.dereferenceable.max(self.dereferenceable_or_null)
    }

    /// Those that can be made of a value of this type.
    pub fn fitting(self, ty: Type) -> Self {
        let fits = |promise: &Promise| match promise {
            Promise::Noundef => ty != Type::Void,
            Promise::Range => ty.is_int() && self.range.map(IntRange::width) == Some(ty.width()),
            Promise::Noalias
            | Promise::Nonnull
            | Promise::Align
            | Promise::Dereferenceable
            | Promise::DereferenceableOrNull => ty == Type::PTR,
        };
        self.iter().filter(|promise| !fits(promise)).fold(self, Self::without)
    }
}

/// What one call says beyond what its callee's declaration says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// By argument. Those past the end have none.
    pub args: Vec<Promises>,
    /// Of the result.
    pub result: Promises,
    /// Such as `cold` or `noinline`. The calling convention is always the callee's.
    pub attributes: Attributes,
}

impl CallSite {
    /// What is promised of an argument.
    pub fn arg(&self, index: usize) -> Promises {
        self.args.get(index).copied().unwrap_or_default()
    }
}

/// A place in a function that can hold promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// One of its parameters.
    Param(Value),
    /// Its result.
    Result,
    /// An argument of a call, by its index.
    Argument(Value, usize),
    /// What a load or a call gives.
    Instruction(Value),
}

impl Function {
    /// Every place that can hold promises, with its type and those that it holds.
    pub fn promises(&self) -> Vec<(Holder, Type, Promises)> {
        let signature = self.signature();
        let params = self.params().iter().map(|&param| Holder::Param(param));
        let declared = params.zip(&signature.params).chain([(Holder::Result, &signature.result)]);
        let mut all: Vec<_> = declared.map(|(holder, it)| (holder, it.ty, it.promises)).collect();
        for (inst, op) in self.all_ops() {
            if let Op::Load { promises, .. } = op {
                all.push((Holder::Instruction(inst), self.ty(inst), *promises));
            } else if let Op::Call { args, site, .. } = op {
                all.extend(args.iter().enumerate().map(|(index, &arg)| {
                    (Holder::Argument(inst, index), self.ty(arg), site.arg(index))
                }));
                all.push((Holder::Instruction(inst), self.ty(inst), site.result));
            }
        }
        all
    }

    /// The promises in one place, to change them, if that place exists.
    pub fn promises_mut(&mut self, holder: Holder) -> Option<&mut Promises> {
        match holder {
            Holder::Param(param) => {
                let index = self.params().iter().position(|&other| other == param)?;
                Some(&mut self.signature.params[index].promises)
            }
            Holder::Result => Some(&mut self.signature.result.promises),
            Holder::Argument(inst, index) => {
                let Op::Call { args, site, .. } = self.op_mut(inst)? else { return None };
                site.args.resize(args.len(), Promises::default());
                site.args.get_mut(index)
            }
            Holder::Instruction(inst) => {
                let op = self.op_mut(inst)?;
                if let Op::Load { promises, .. } = op {
                    return Some(promises);
                }
                let Op::Call { site, .. } = op else { return None };
                Some(&mut site.result)
            }
        }
    }
}
