//! Calls to the `llvm.*` functions, which are recognized by name alone.

use super::body::Body;
use super::call::Arguments;
use super::lexer::Token;
use super::{Parse, Parser, unsupported};
use crate::{
    Align, Arrangement, Barrier, BinaryOp, CastOp, Family, Flags, Function, IntPredicate,
    Intrinsic, Op, Opaque, OpaqueCallee, Promise, Promises, Scalar, Stateful, Structured, Type,
    Values,
};

/// Intrinsics that only inform the optimizer or the debugger.
const HINTS: [&str; 5] =
    ["dbg", "experimental.noalias.scope.decl", "donothing", "sideeffect", "prefetch"];
/// Those that take the alignment of a pointer from its attribute.
const READS_ALIGNMENT: [&str; 4] = ["mem", "masked.", "arm.neon.vld1x", "arm.neon.vst1x"];

/// Whether `name`, without `llvm.`, is `base` with any type suffixes.
fn is_instance(name: &str, base: &str) -> bool {
    name.strip_prefix(base).is_some_and(|types| types.is_empty() || types.starts_with('.'))
}

impl Parser<'_> {
    /// Reads from the arguments on. A hint gives no instruction.
    pub(super) fn intrinsic(
        &mut self,
        body: &mut Body,
        name: &str,
        (ty, result): (Type, Promises),
        flags: Flags,
        token: Token,
    ) -> Parse<Option<Op>> {
        if let Some(hint) = HINTS.iter().find(|hint| is_instance(name, hint)) {
            if *hint != "dbg" {
                self.note_removed(format!("llvm.{hint}"), false);
            }
            self.skip_group();
            self.call_attributes()?;
            return Ok(None);
        }
        let args = self.arguments(body)?;
        self.call_attributes()?;
        self.remove_flags(flags, "an intrinsic");
        if is_instance(name, "expect") {
            self.note_removed("llvm.expect", false);
        }
        let reads_alignment = READS_ALIGNMENT.iter().any(|start| name.starts_with(start));
        let is_lost = |&promise: &Promise| {
            !(name.starts_with("lifetime.") || (reads_alignment && promise == Promise::Align))
        };
        let of_args = args.iter().flat_map(|(_, attributes)| attributes.promises.iter());
        self.remove_promises(result.iter().chain(of_args).filter(is_lost), "an intrinsic");
        let op = stateful(&body.function, name, ty, &args).or_else(|| opaque(name, ty, &args));
        op.map_or_else(|| plain(body, name, ty, &args, token), Ok).map(Some)
    }
}

fn opaque(name: &str, ty: Type, args: &Arguments) -> Option<Op> {
    let opaque = Opaque::new(OpaqueCallee::Intrinsic(name.into()), ty != Type::Void)?.into();
    Some(Op::Opaque { opaque, args: args.iter().map(|(value, _)| *value).collect() })
}

fn stateful(function: &Function, name: &str, ty: Type, args: &Arguments) -> Option<Op> {
    let mut values: Values = args.iter().map(|(value, _)| *value).collect();
    let is = |base| is_instance(name, base);
    let mut take_number = |index: usize| {
        let number = function.as_bits(*values.get(index)?)?;
        values.remove(index);
        u32::try_from(number).ok()
    };
    let stated = |index: usize| Some(args.get(index)?.1.promises.align);
    // Before LLVM 22 the alignment is an operand, after the pointer.
    let mut masked_align = |pointer: usize| match args.len() {
        4 => Align::new(take_number(pointer + 1)?.max(1)),
        _ => stated(pointer),
    };
    let simple = [
        Stateful::VaStart,
        Stateful::VaEnd,
        Stateful::VaCopy,
        Stateful::StackSave,
        Stateful::StackRestore,
    ];
    let intrinsic = if let Some(intrinsic) = simple.into_iter().find(|it| is(it.name())) {
        intrinsic
    } else if is("masked.load") || is("masked.gather") {
        Stateful::MaskedLoad(masked_align(0)?)
    } else if is("masked.store") || is("masked.scatter") {
        Stateful::MaskedStore(masked_align(1)?)
    } else if let Some(intrinsic) =
        [Stateful::ReturnAddress, Stateful::FrameAddress].into_iter().find(|it| is(it.name()))
    {
        (take_number(0)? == 0).then_some(intrinsic)?
    } else if let Some((barrier, _)) = Barrier::ALL.into_iter().find(|(_, name)| is(name)) {
        let option = take_number(0)
            .filter(|&it| it < 16 && (barrier != Barrier::Hint || matches!(it, 0 | 1 | 4)))?;
        Stateful::Barrier(barrier, option as u8)
    } else {
        let mut access = Structured::named(name.strip_prefix("arm.neon.")?.split('.').next()?)?;
        access.align = match access.arrangement == Arrangement::Consecutive {
            true => stated(0)?,
            false => Align::new(take_number(args.len().checked_sub(1)?)?.max(1))?,
        };
        if let Arrangement::Lane(lane) = &mut access.arrangement {
            *lane = take_number(args.len().checked_sub(2)?)?.try_into().ok()?;
        }
        Stateful::Structured(access)
    };
    let types = Vec::from_iter(values.iter().map(|&value| function.ty(value)));
    intrinsic.fits(&types, ty).then_some(Op::Stateful { intrinsic, args: values })
}

fn plain(body: &mut Body, name: &str, ty: Type, args: &Arguments, token: Token) -> Parse<Op> {
    let mut values: Values = args.iter().map(|(value, _)| *value).collect();
    let align = |index: usize| args[index].1.promises.align;
    let volatile = values.last().is_some_and(|&last| body.function.as_bits(last) == Some(1));
    let is = |base| is_instance(name, base);
    if let Some(&intrinsic) = Intrinsic::ALL.iter().find(|intrinsic| is(intrinsic.name())) {
        if intrinsic.has_poison_flag() && values.len() == 1 {
            values.push(body.function.bits(Type::I1, 0));
        }
        let is_too_wide = intrinsic.family() == Family::FixedPoint && ty.width().bits() > 64;
        if !is_too_wide && (intrinsic != Intrinsic::PtrMask || ty == Type::PTR) {
            return Ok(Op::Intrinsic { intrinsic, args: values });
        }
    }
    if let Some(length) = values
        .get_mut(2)
        .filter(|length| name.starts_with("mem") && body.function.ty(**length).width().bits() < 32)
    {
        *length = body.function.push(body.block, Type::I32, Op::cast(CastOp::ZExt, *length));
    }
    let mut emit = |ty, op| body.function.push(body.block, ty, op);
    Ok(match values[..] {
        [condition] if is("assume") => Op::Assume { condition },
        [.., alloca] if is("lifetime.start") => Op::LifetimeStart { alloca },
        [.., alloca] if is("lifetime.end") => Op::LifetimeEnd { alloca },
        [dest, byte, length, _, ..] if is("memset") && !is("memset.element") => {
            Op::MemSet { dest, byte, length, align: align(0), volatile }
        }
        [dest, source, length, _, ..]
            if (is("memcpy") || is("memmove")) && !name.contains("element") =>
        {
            Op::MemCopy {
                dest,
                source,
                length,
                dest_align: align(0),
                source_align: align(1),
                volatile,
                may_overlap: is("memmove"),
            }
        }
        // What follows is written out in plain instructions that the LangRef allows for it.
        [value, ..] if is("expect") || is("threadlocal.address") => {
            Op::cast(CastOp::Bitcast, value)
        }
        [lhs, rhs] if is("scmp") || is("ucmp") => {
            let greater = if is("scmp") { IntPredicate::Sgt } else { IntPredicate::Ugt };
            let [above, below] = [greater, greater.swapped()].map(|predicate| {
                let holds = emit(ty.with_element(Scalar::I1), Op::icmp(predicate, lhs, rhs));
                emit(ty, Op::cast(CastOp::ZExt, holds))
            });
            Op::binary(BinaryOp::Sub, above, below)
        }
        _ if is("trap") || is("ubsantrap") => {
            Op::Assume { condition: body.function.bits(Type::I1, 0) }
        }
        _ if is("assume") => return token.invalid("`llvm.assume` takes one argument"),
        _ => return unsupported(format!("the intrinsic llvm.{name:.80}")),
    })
}
