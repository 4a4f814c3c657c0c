//! The intrinsics on the frame, and the masked and structured accesses.

use super::plan::{Plan, Step};
use super::{Dropped, Lane, Lanes, Run, State, pointer};
use crate::{Align, Arrangement, Scalar, Stateful, Structured, Type, Value};

/// What is known of every address of code, and of every frame: the bits, and those that are not.
/// The emulator and the standalone script both keep to it.
const CODE: (u128, u128) = (0x1900_0000, 0x00ff_ffff);
const FRAME: (u128, u128) = (0x1e00_0000, 0x01ff_fffc);

impl State {
    #[inline(never)]
    pub(super) fn stateful(
        &mut self,
        plan: &Plan<'_>,
        step: &Step<'_>,
        intrinsic: Stateful,
        args: &[Value],
    ) -> Run<()> {
        let args = Vec::from_iter(
            args.iter().map(|&arg| (plan.function.ty(arg), self.lanes(plan, arg).to_vec())),
        );
        let first = self.operand(step, 0);
        let somewhere = |(bits, unknown)| Lane::partial(Scalar::Ptr.width(), bits, unknown, &[]);
        let result: Lanes = match intrinsic {
            Stateful::VaStart => {
                let list = *self.variadic_lists.last().ok_or(Dropped::WrongInput)?;
                return self.write(first, Type::PTR, Align::WORD, &[list]);
            }
            Stateful::VaCopy => {
                let list = self.read(self.operand(step, 1), Type::PTR, Align::WORD)?;
                return self.write(first, Type::PTR, Align::WORD, &list);
            }
            Stateful::VaArg => self.next_variadic(first, step.ty)?,
            Stateful::VaEnd => return Ok(()),
            Stateful::Barrier(barrier, _) => {
                if !self.barriers.contains(&barrier) {
                    self.barriers.push(barrier);
                }
                return Ok(());
            }
            Stateful::StackSave => {
                Lanes::from_elem(self.memory.allocate_dynamic(0, Align::BYTE)?, 1)
            }
            Stateful::StackRestore => return self.memory.restore_stack(first),
            Stateful::ReturnAddress => Lanes::from_elem(somewhere(CODE), 1),
            Stateful::FrameAddress => Lanes::from_elem(somewhere(FRAME), 1),
            Stateful::MaskedLoad(align) => {
                let (element, mut lanes) =
                    (step.ty.element().into(), Lanes::from_slice(&args[2].1));
                for (index, address, align) in enabled(step.ty, &args[0], &args[1].1, align)? {
                    lanes[index] = self.read(address, element, align)?[0];
                }
                lanes
            }
            Stateful::MaskedStore(align) => {
                let (ty, lanes) = &args[0];
                for (index, address, align) in enabled(*ty, &args[1], &args[2].1, align)? {
                    self.write(address, ty.element().into(), align, &lanes[index..=index])?;
                }
                return Ok(());
            }
            Stateful::Structured(access) => {
                let vector = Structured::vector_type(args.iter().map(|(ty, _)| *ty), step.ty);
                let given = args[1..].iter().flat_map(|(_, lanes)| lanes).copied().collect();
                self.structured(access, vector, first, given)?
            }
        };
        self.set_all(step, &result[..step.ty.lane_count()]);
        Ok(())
    }

    /// `lanes` are those of all the vectors that it takes. Gives those that it leaves.
    fn structured(
        &mut self,
        access: Structured,
        vector: Type,
        start: Lane,
        mut lanes: Lanes,
    ) -> Run<Lanes> {
        let (element, per_vector, count) =
            (Type::from(vector.element()), vector.lane_count(), usize::from(access.count));
        lanes.resize(count * per_vector, Lane::POISON);
        self.access(start, access.size(vector).into(), access.align, access.is_store)?;
        for (index, lane) in lanes.iter_mut().enumerate() {
            let (which, within) = (index / per_vector, index % per_vector);
            let place = match access.arrangement {
                Arrangement::Interleaved => within * count + which,
                Arrangement::Consecutive => index,
                Arrangement::Lane(only) if within != usize::from(only) => continue,
                Arrangement::Lane(_) | Arrangement::Duplicated => which,
            };
            let offset = place as u32 * element.store_size();
            let (address, align) = (pointer::offset(start, offset), access.align.at_offset(offset));
            match access.is_store {
                true => self.write(address, element, align, &[*lane])?,
                false => *lane = self.read(address, element, align)?[0],
            }
        }
        Ok(lanes)
    }
}

/// The index, the address and the alignment of each lane of a vector that a mask lets through.
fn enabled(
    vector: Type,
    (ty, pointers): &(Type, Vec<Lane>),
    mask: &[Lane],
    align: Align,
) -> Run<Vec<(usize, Lane, Align)>> {
    let mut enabled = Vec::new();
    // The alignment is that of the whole vector, also where its first lane is off.
    if !ty.is_vector()
        && (pointers[0].bits | pointers[0].unknown) & u128::from(align.bytes() - 1) != 0
    {
        return Err(Dropped::MISALIGNED);
    }
    for (index, lane) in mask.iter().enumerate() {
        let offset = index as u32 * vector.width().bits() / 8;
        if lane.decide()? == 1 {
            enabled.push(match ty.is_vector() {
                true => (index, pointers[index], align),
                false => (index, pointer::offset(pointers[0], offset), align.at_offset(offset)),
            });
        }
    }
    Ok(enabled)
}
