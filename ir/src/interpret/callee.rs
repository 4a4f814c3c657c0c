//! What a declared function does: it changes some of the memory that it can reach and returns
//! something, as the input's seed decides. The emulator's callee replays the same.

use std::ops::Range;

use super::{Call, Lane, Lanes, Place, Run, State, cells, promises};
use crate::{Align, Func, Input, Promises, Rng, Scalar, Signature, Type};

/// The most bytes that one call reads or changes in one object.
const MAX_ACCESS_BYTES: usize = 32;
/// The fuel that a call costs, which bounds the size of a run's record.
const FUEL: u32 = 50;

/// The reply keeps the promises of the signature, and those in `wanted`.
pub(super) fn call(
    state: &mut State,
    callee: Func,
    signature: &Signature,
    args: &[Lane],
    wanted: &Promises,
) -> Run<Lanes> {
    let mut rng = Rng::stream(state.seed, state.calls.len() as u64);
    let hidden = state.scopes.hidden_from(&state.memory, args);
    let is_hidden =
        |cells: &Range<usize>| hidden.iter().any(|object| object.contains(&cells.start));
    let memory = state.memory.snapshot(&mut state.recorder, &hidden);
    state.consume_fuel(FUEL + (memory.len() / 64) as u32)?;
    // Each with the pointers that it is reached through.
    let mut targets: Vec<(Place, Range<usize>, &[Lane])> = Vec::new();
    for (object, cells) in state.memory.compared().filter(|(_, cells)| !is_hidden(cells)) {
        let length = cells.len().min(MAX_ACCESS_BYTES);
        let offset = rng.below(cells.len() - length + 1);
        let place = state.memory.place_in(object, offset);
        targets.push((place, cells.start + offset..cells.start + offset + length, args));
    }
    let mut pointees = Vec::new();
    let mut rest = args;
    for (index, param) in signature.params.iter().enumerate() {
        let (lanes, after) = rest.split_at(param.ty.lane_count());
        rest = after;
        let behind = lanes
            .first()
            .filter(|_| param.ty == Type::PTR)
            .and_then(|&lane| state.memory.bytes_behind(lane));
        let Some(length) =
            behind.map(|bytes| bytes.min(MAX_ACCESS_BYTES) as u64).filter(|&length| length > 0)
        else {
            continue;
        };
        let range = state.memory.access(lanes[0], length, Align::BYTE, false)?;
        if is_hidden(&range) {
            continue;
        }
        state.recorder.extend(cells::expected(&state.memory.cells()[range]));
        pointees.push((index, state.recorder.finish()));
        let writable = state.memory.access(lanes[0], length, Align::BYTE, true).ok();
        targets.extend(writable.map(|range| (Place::Argument(index), range, lanes)));
    }
    let mut writes = Vec::new();
    for (place, range, pointers) in targets {
        let must_write = matches!(place, Place::Argument(_));
        if (must_write || rng.one_in(2))
            && !range.is_empty()
            && state.memory.cells()[range.clone()].iter().all(|cell| cell.is_plain_data())
            && state.scopes.record(&state.memory, pointers, &range, true).is_ok()
        {
            let mut bytes = vec![0; range.len()];
            rng.fill(&mut bytes);
            state.mending.amend(state.calls.len(), &range, &mut bytes);
            cells::write_bytes(&mut state.memory.cells()[range], &bytes);
            writes.push((place, bytes));
        }
    }
    let fitted_reply = |lane| {
        let fit = |bits, promises| promises::fitted(&state.memory, promises, lane, bits);
        [&signature.result.promises, wanted].into_iter().fold(reply(&mut rng, lane), fit)
    };
    let reply: Vec<u64> = signature.result.ty.lanes().map(fitted_reply).collect();
    let result = reply.iter().map(|&bits| Lane::exact(bits)).collect();
    // A function's inputs may have 100,000 calls between them.
    pointees.shrink_to_fit();
    writes.shrink_to_fit();
    state.calls.push(Call { callee, args: args.to_vec(), memory, pointees, writes, reply });
    Ok(result)
}

/// Small numbers are likely, so that a compare of the result goes both ways.
fn reply(rng: &mut Rng, lane: Scalar) -> u64 {
    let small = rng.below(5) as i64 - 2;
    let bits = match (lane, rng.one_in(2)) {
        (Scalar::Ptr, true) => 0,
        (Scalar::Ptr, false) => Input::buffer_address(0).into(),
        (Scalar::Int(_), true) => small as u64,
        (Scalar::Float | Scalar::Double, true) => lane.float_bits(small as f64),
        (Scalar::Int(_) | Scalar::Float | Scalar::Double, false) => rng.bits(),
    };
    bits & lane.width().mask()
}
