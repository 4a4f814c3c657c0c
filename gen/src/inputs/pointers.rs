//! Draws pointer arguments: at every alignment that the program allows, and overlapping each other
//! and the globals.

use foldcheck_ir::{
    Align, Constant, Def, Function, Global, Input, Op, Origins, Passing, Program, Rng, Stateful,
    Structured, Type, Value,
};

/// Addresses differ in their remainder by this, or by twice their alignment.
const SPREAD: u32 = 16;
/// A constant offset beyond this is left to the search, which grows buffers.
const MAX_OFFSET: i32 = 4096;
/// After so many inputs are dropped as misaligned, no pointer gets less than its most alignment.
const MAX_MISALIGNED: u32 = 3;

/// What the program does through one pointer.
#[derive(Clone, Default)]
struct Usage {
    /// The most that any access states, and the pointer's remainder that suits that access.
    align: Align,
    remainder: u32,
    /// Whether another states less, so that some runs may do without.
    has_weaker_access: bool,
    /// The constant offsets of its accesses, and where the last ends.
    offsets: Vec<i32>,
    end: u32,
    /// Whether it has accesses at other offsets too.
    has_unknown_offsets: bool,
    /// Whether it must not point into a global.
    is_apart: bool,
    is_called: bool,
}

impl Usage {
    fn add(&mut self, align: Align, offset: Option<i32>, size: Option<u32>) {
        let is_first = self.offsets.is_empty() && !self.has_unknown_offsets;
        self.has_weaker_access |= !is_first && align != self.align;
        if align > self.align {
            let remainder = offset.unwrap_or(0).wrapping_neg() as u32 % align.bytes();
            (self.align, self.remainder) = (align, remainder);
        }
        match offset.filter(|offset| (-MAX_OFFSET..MAX_OFFSET).contains(offset)).zip(size) {
            Some((offset, size)) => {
                self.offsets.push(offset);
                self.end = self.end.max(size.saturating_add_signed(offset));
            }
            None => self.has_unknown_offsets = true,
        }
    }

    /// The bytes that it needs before it.
    fn lead(&self) -> u32 {
        self.offsets.iter().map(|offset| (-offset).max(0) as u32).max().unwrap_or(0)
    }
}

/// Each access of an instruction: its address, its alignment, and its size if that is constant.
fn accesses(function: &Function, inst: Value, op: &Op) -> [Option<(Value, Align, Option<u32>)>; 2] {
    let length =
        |length| function.as_bits(length).map(|bytes| bytes.min(MAX_OFFSET as u128) as u32);
    if let Op::Load { address, align, .. } = *op {
        [Some((address, align, Some(function.ty(inst).store_size()))), None]
    } else if let Op::Store { value, address, align, .. } = *op {
        [Some((address, align, Some(function.ty(value).store_size()))), None]
    } else if let Op::MemSet { dest, length: bytes, align, .. } = *op {
        [Some((dest, align, length(bytes))), None]
    } else if let Op::MemCopy { dest, source, length: bytes, dest_align, source_align, .. } = *op {
        [Some((dest, dest_align, length(bytes))), Some((source, source_align, length(bytes)))]
    } else if let Op::Atomic { atomic, args } = op {
        let size = function.ty(args.get(1).copied().unwrap_or(inst)).store_size();
        [args.first().map(|&address| (address, atomic.align, Some(size))), None]
    } else if let Op::Stateful { intrinsic, args } = op {
        [vector_access(function, inst, *intrinsic, args), None]
    } else {
        [None, None]
    }
}

fn vector_access(
    function: &Function,
    inst: Value,
    intrinsic: Stateful,
    args: &[Value],
) -> Option<(Value, Align, Option<u32>)> {
    let (address, align, size) = if let Stateful::MaskedLoad(align) = intrinsic {
        (args[0], align, function.ty(inst).store_size())
    } else if let Stateful::MaskedStore(align) = intrinsic {
        (args[1], align, function.ty(args[0]).store_size())
    } else if let Stateful::Structured(access) = intrinsic {
        let vector =
            Structured::vector_type(args.iter().map(|&it| function.ty(it)), function.ty(inst));
        (args[0], access.align, access.size(vector))
    } else {
        return None;
    };
    Some((address, align, Some(size)))
}

pub(super) struct PointerSampler {
    /// By lane of the arguments. Only a parameter that is one `ptr` is followed.
    usages: Vec<Option<Usage>>,
    /// That of all pointers that are not followed, such as loaded ones.
    others: Usage,
    /// The globals that an argument may point into, with their sizes and alignments.
    globals: Vec<(Global, u32, Align)>,
    misaligned: u32,
}

impl PointerSampler {
    /// `may_alias` says whether any bytes may be stored to a global.
    pub(super) fn new(program: &Program, may_alias: impl Fn(Global) -> bool) -> Self {
        let entry = program.function();
        let mut usages = vec![Usage::default(); entry.params().len()];
        let mut escapes = vec![false; usages.len()];
        let mut others = Usage { has_unknown_offsets: true, ..Usage::default() };
        let has_accesses = |function: &&Function| {
            function.all_ops().any(|(inst, op)| {
                accesses(function, inst, op)[0].is_some() || matches!(op, Op::Call { .. })
            })
        };
        for function in program.module.functions.values().filter(has_accesses) {
            let origins = Origins::new(function);
            let parameter = |pointer| {
                let base = origins.of(pointer).base;
                let is_param = std::ptr::eq(function, entry) && *entry.def(base) == Def::Param;
                is_param.then(|| entry.params().iter().position(|&param| param == base))?
            };
            for (inst, op) in function.all_ops() {
                let accesses = accesses(function, inst, op);
                for &(address, align, size) in accesses.iter().flatten() {
                    let origin = origins.of(address);
                    let is_own = matches!(
                        function.def(origin.base),
                        Def::Op(Op::Alloca { .. })
                            | Def::Constant(Constant::Address { .. } | Constant::Splat(_))
                    );
                    match parameter(address) {
                        Some(index) => usages[index].add(align, origin.offset, size),
                        None if !is_own => others.add(align, None, None),
                        None => {}
                    }
                }
                if let Op::Call { pointer: Some(pointer), .. } = *op {
                    parameter(pointer).into_iter().for_each(|index| usages[index].is_called = true);
                }
                if let Op::Call { callee, args, .. } = op {
                    for (&arg, param) in
                        args.iter().zip(&program.module.functions[*callee].signature().params)
                    {
                        if let (Passing::ByValue { bytes, align }, Some(index)) =
                            (param.passing, parameter(arg))
                        {
                            usages[index].add(align, origins.of(arg).offset, Some(bytes));
                        }
                    }
                }
                let is_address = |value| accesses.iter().flatten().any(|access| access.0 == value);
                let passed_on = op.operands().filter(|&value| {
                    function.ty(value) == Type::PTR
                        && !is_address(value)
                        && !matches!(op, Op::Gep { .. } | Op::ICmp { .. })
                });
                passed_on.filter_map(parameter).for_each(|index| escapes[index] = true);
            }
        }
        let params = entry.signature().params.iter().zip(usages).zip(escapes);
        let by_lane = params.flat_map(|((param, mut usage), escapes)| {
            if escapes {
                usage.add(others.align, None, None);
                usage.has_weaker_access |= others.has_weaker_access;
            }
            usage.is_apart = param.promises.noalias || param.passing != Passing::Plain;
            let (bytes, align) = param.pointee();
            usage.end = usage.end.max(bytes.min(MAX_OFFSET as u32));
            usage.align = usage.align.max(align);
            vec![(param.ty == Type::PTR).then_some(usage); param.ty.lane_count()]
        });
        let globals = program.module.globals.iter().filter(|(global, _)| may_alias(*global));
        Self {
            usages: by_lane.collect(),
            globals: globals.map(|(global, it)| (global, it.layout.size(), it.align)).collect(),
            others,
            misaligned: 0,
        }
    }

    pub(super) fn learn_misaligned(&mut self) {
        self.misaligned += 1;
    }

    /// Now and then none, in the hope that the run makes only the weaker accesses.
    fn alignment(&self, rng: &mut Rng, usage: &Usage) -> u32 {
        let is_bold = usage.has_weaker_access && self.misaligned < MAX_MISALIGNED && rng.one_in(12);
        if is_bold { 1 } else { usage.align.bytes().min(MAX_OFFSET as u32) }
    }

    /// A pointer to keep in memory. It points into the first half of buffer 0.
    pub(super) fn stored(&self, rng: &mut Rng, buffer_size: usize) -> u128 {
        let align = self.alignment(rng, &self.others) as usize;
        u128::from(Input::buffer_address(0)) + (align * rng.below(buffer_size / 2 / align)) as u128
    }

    /// The next lane of an input's arguments. It has at least `size` bytes from `contents` behind
    /// it, and `lead` bytes before.
    pub(super) fn next(
        &self,
        rng: &mut Rng,
        input: &mut Input,
        (lead, size): (u32, u32),
        contents: impl Fn(&mut Rng, usize) -> Vec<u8>,
    ) -> u128 {
        let own = self.usages[input.args.len()].as_ref();
        let usage = own.unwrap_or(&self.others);
        if usage.is_called {
            return Input::callback_address(rng.below(Input::CALLBACKS)).into();
        }
        if let Some(address) = own.and_then(|usage| self.in_global(rng, usage, size)) {
            return address;
        }
        let align = self.alignment(rng, usage);
        let (lead, size) = (lead.max(usage.lead()), size.max(usage.end));
        let is_full = input.buffers.len() == Input::MAX_BUFFERS;
        let shared = (is_full || rng.one_in(4)).then(|| self.near_earlier(rng, input, usage));
        let (index, wanted) = shared.flatten().or(is_full.then_some((0, 0))).unwrap_or_else(|| {
            input.buffers.push(Vec::new());
            (input.buffers.len() - 1, lead + rng.below(SPREAD.max(2 * align) as usize) as u32)
        });
        let start =
            wanted.max(lead.next_multiple_of(align)) / align * align + usage.remainder % align;
        let (bytes, start) = (&mut input.buffers[index], start as usize);
        let old = bytes.len();
        if old < start {
            bytes.resize(start, 0);
            rng.fill(&mut bytes[old..]);
        }
        let end = (start + size as usize).min(Input::MAX_BUFFER_BYTES);
        bytes.extend(contents(rng, end.saturating_sub(bytes.len())));
        bytes.truncate(Input::MAX_BUFFER_BYTES);
        u128::from(Input::buffer_address(index)) + start as u128
    }

    /// A buffer and an offset at which an access through it meets one through an earlier argument.
    fn near_earlier(&self, rng: &mut Rng, input: &Input, usage: &Usage) -> Option<(usize, u32)> {
        let earlier = input.args.iter().zip(&self.usages);
        let earlier = Vec::from_iter(earlier.filter_map(|(&at, it)| Some((input.locate(at)?, it))));
        let &((index, start), other) = rng.pick(&earlier)?;
        let mut offset = |usage: &Usage| match rng.pick(&usage.offsets) {
            Some(&offset) if !usage.has_unknown_offsets || rng.one_in(2) => offset,
            _ => rng.below(SPREAD as usize) as i32,
        };
        let meeting = offset(other.as_ref().unwrap_or(&self.others)) - offset(usage);
        let distance = match rng.below(4) {
            0 => 0,
            1 => meeting + rng.below(9) as i32 - 4,
            _ => meeting,
        };
        Some((index, (start as u32).saturating_add_signed(distance)))
    }

    /// Now and then, a place in a global that has room and alignment for it.
    fn in_global(&self, rng: &mut Rng, usage: &Usage, size: u32) -> Option<u128> {
        let &(global, room, align) = rng.pick(&self.globals)?;
        let needed = if usage.has_unknown_offsets { size.max(usage.end) } else { usage.end };
        let step = usage.align.bytes();
        let first = usage.lead().next_multiple_of(step) + usage.remainder;
        // Unknown offsets may well stay within a smaller global.
        let slack = room.checked_sub(first + usage.end)?.min(room.saturating_sub(first + needed));
        let is_tried = rng.one_in(if needed <= room { 6 } else { 24 });
        (is_tried && align >= usage.align && !usage.is_apart).then(|| {
            Input::global_address(
                global,
                first + step * rng.below(1 + (slack / step) as usize) as u32,
            )
        })
    }
}
