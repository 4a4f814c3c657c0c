//! What a declared function does: it changes some of the memory that it can reach and returns
//! something, as the input's seed decides. The emulator's callee replays the same.

use std::ops::Range;

use super::call::{Arguments, returned};
use super::{Call, Dropped, Lane, Lanes, Place, Run, Source, State, cells, promises};
use crate::{Align, Func, Input, Passing, Promises, Rng, Scalar, Signature, Type};

/// The most bytes that one call reads or changes in one object.
const MAX_ACCESS_BYTES: usize = 32;
/// The fuel that a call costs, which bounds the size of a run's record.
const FUEL: u32 = 50;
/// The same for a run that has much fuel.
const MAX_CALLS: usize = 10_000;

/// The reply keeps the promises of the signature, and those in `wanted`.
pub(super) fn call(
    state: &mut State,
    (callee, callback): (Func, Option<usize>),
    signature: &Signature,
    mut arguments: Arguments,
    wanted: &Promises,
) -> Run<Lanes> {
    if state.calls.len() == MAX_CALLS {
        return Err(Dropped::OutOfFuel);
    }
    state.check_parameters(&signature.params, &mut arguments.lanes)?;
    let args = &arguments.lanes[..];
    let mut rng = Rng::stream(state.seed, state.calls.len() as u64);
    let hidden = state.scopes.hidden_from(&state.memory, args);
    let is_hidden =
        |cells: &Range<usize>| hidden.iter().any(|object| object.contains(&cells.start));
    let memory = state.memory.snapshot(&mut state.recorder, &hidden);
    state.consume_fuel(FUEL + (memory.len() / 64) as u32)?;
    // Each with the pointers that it is reached through.
    let mut targets: Vec<(Place, Range<usize>, &[Lane])> = Vec::new();
    for (object, cells) in
        state.memory.compared().filter(|(_, cells)| !is_hidden(cells) && !state.spares_memory)
    {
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
            .filter(|_| param.ty == Type::PTR && !matches!(param.passing, Passing::ByValue { .. }))
            .and_then(|&lane| state.memory.bytes_behind(lane));
        let Some(length) =
            behind.map(|bytes| bytes.min(MAX_ACCESS_BYTES) as u128).filter(|&length| length > 0)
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
    let (number, ty) = (state.calls.len(), signature.result.ty);
    let fitted_reply = |(index, lane): (usize, Scalar)| {
        let given = state.replies.get(&number).and_then(|lanes| lanes.get(index));
        let bits = given.map_or_else(|| reply(&mut rng, lane), |bits| bits & lane.width().mask());
        let fit = |bits, promises| promises::fitted(&state.memory, promises, lane, bits);
        [&signature.result.promises, wanted].into_iter().fold(bits, fit)
    };
    let reply: Vec<u128> = ty.lanes().enumerate().map(fitted_reply).collect();
    let mut result = match returned(signature, args) {
        Some(argument) => Lanes::from_slice(argument),
        None => reply.iter().map(|&bits| Lane::exact(bits)).collect(),
    };
    for (index, &bits) in reply.iter().enumerate() {
        state.trace_read(Source::Reply(number, index), ty.lane(index), bits);
    }
    // A function's inputs may have 100,000 calls between them.
    pointees.shrink_to_fit();
    writes.shrink_to_fit();
    let args = arguments.passed(state.memory.order)?;
    state.calls.push(Call { callee, callback, args, memory, pointees, writes, reply });
    state.check_promises(&signature.result.promises, &mut result)?;
    Ok(result)
}

/// Small numbers are likely, so that a compare of the result goes both ways.
fn reply(rng: &mut Rng, lane: Scalar) -> u128 {
    let small = rng.below(5) as i128 - 2;
    let bits = match (lane == Scalar::Ptr, rng.one_in(2)) {
        (true, true) => 0,
        (true, false) => Input::buffer_address(0).into(),
        (false, true) if lane.is_float() => lane.float_bits(small as f64),
        (false, true) => small as u128,
        (false, false) => rng.bits_for(lane.width()),
    };
    bits & lane.width().mask()
}
