//! Counts of executed instructions.
//!
//! A run only counts blocks, in the hook that it has anyway. They are decoded afterwards, each as
//! part of its whole span, since a block can start in the middle of an IT block.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use foldcheck_arch::Target;

use crate::decode::Decoder;
use crate::link::Image;
use crate::{Condition, Error};

/// How often the block at each range of addresses was entered.
pub(crate) type BlockCounts = HashMap<Range<u32>, u64>;

/// How often each kind of instruction of the object ran, over any number of runs.
///
/// An instruction counts whether or not its condition held. Stubs and helpers do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    counts: BTreeMap<(String, Condition), u64>,
}

impl Profile {
    /// The number of instructions.
    pub fn total(&self) -> u64 {
        self.counts.values().sum()
    }

    /// Each mnemonic (without suffixes) and condition that ran, in order, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Condition, u64)> {
        self.counts.iter().map(|((name, condition), &count)| (name.as_str(), *condition, count))
    }

    pub(crate) fn add(
        &mut self,
        blocks: &BlockCounts,
        image: &Image,
        target: Target,
    ) -> Result<(), Error> {
        let decoder = Decoder::new(target)?;
        let mut decoded = HashMap::new();
        for (block, count) in blocks {
            let first = image.spans.partition_point(|span| span.range.end <= block.start);
            for span in image.spans[first..].iter().take_while(|s| s.range.start < block.end) {
                let instructions = match decoded.entry(span.range.start) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let bytes = image.code.slice(span.range.clone());
                        entry.insert(decoder.decode(bytes, span.range.start, span.encoding)?)
                    }
                };
                for instruction in instructions.iter().filter(|i| block.contains(&i.address)) {
                    let key = (instruction.name.clone(), instruction.condition);
                    *self.counts.entry(key).or_default() += count;
                }
            }
        }
        Ok(())
    }
}
