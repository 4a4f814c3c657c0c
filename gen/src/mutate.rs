//! Changes a fuzz input by whole statements.
//!
//! A fuzzer's own mutations change a few bytes, which varies a statement but seldom makes a new one.

use foldcheck_ir::Rng;

use crate::choices::RECORD_BYTES;
use crate::seeded_bytes;

/// Bytes for a program with a statement added, replaced, repeated or removed, with another style,
/// or with nothing in common.
pub fn mutate(bytes: &[u8], seed: u64) -> Vec<u8> {
    let (mut rng, fresh) = (Rng::new(seed), seeded_bytes(seed, 0));
    let mut records: Vec<&[u8]> = bytes.chunks_exact(RECORD_BYTES).collect();
    let (place, new) = (rng.below(records.len()), &fresh[..RECORD_BYTES]);
    match rng.below(8) {
        _ if records.len() < 2 => return fresh,
        0..3 => return fresh,
        3 => records[0] = new,
        4 => records[place] = new,
        5 => records.insert(place + 1, new),
        6 => records.insert(1 + rng.below(records.len()), records[place]),
        _ => _ = records.remove(place.max(1)),
    }
    records.concat()
}
