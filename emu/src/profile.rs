//! Counts of executed instructions.
//!
//! A run only counts blocks, in the hook that it has anyway. The whole object is decoded apart from
//! that, since a block can start in the middle of an IT block.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use foldcheck_arch::Target;

use crate::decode::Decoder;
use crate::elf::Encoding;
use crate::link::Image;
use crate::{Condition, Error};

/// How often the block at each range of addresses was entered.
pub(crate) type BlockCounts = HashMap<Range<u32>, u64>;

/// What kind of instruction lies at an address.
struct Kind {
    address: u32,
    name: Arc<str>,
    typed_name: Option<Arc<str>>,
    form: Arc<str>,
    condition: Condition,
    is_branch: bool,
}

/// The instructions of an image, in order.
pub(crate) struct DecodedImage(Vec<Kind>);

impl DecodedImage {
    pub(crate) fn new(image: &Image, target: Target) -> Result<Self, Error> {
        let (decoder, mut kinds) = (Decoder::new(target)?, Vec::new());
        for encoding in [Encoding::Arm, Encoding::Thumb] {
            let spans = image.spans.iter().filter(|span| span.encoding == encoding);
            let stretches =
                spans.map(|span| (image.code.slice(span.range.clone()), span.range.start));
            kinds.extend(decoder.decode_all(stretches, encoding)?.into_iter().map(|it| Kind {
                address: it.address,
                typed_name: it.typed_name().map(Arc::from),
                form: it.form().into(),
                is_branch: it.is_branch(),
                name: it.name.into(),
                condition: it.condition,
            }));
        }
        kinds.sort_by_key(|it| it.address);
        Ok(Self(kinds))
    }

    /// The numbers of the instructions at these addresses.
    fn within(&self, range: &Range<u32>) -> Range<usize> {
        let first_from = |address| self.0.partition_point(|it| it.address < address);
        first_from(range.start)..first_from(range.end)
    }
}

/// How often each kind of instruction of the object ran, over any number of runs.
///
/// An instruction counts whether or not its condition held. Stubs and helpers do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    counts: BTreeMap<(Arc<str>, Condition), u64>,
    typed_names: BTreeSet<Arc<str>>,
    forms: BTreeSet<Arc<str>>,
    pairs: BTreeSet<[Arc<str>; 2]>,
}

impl Profile {
    /// The number of instructions.
    pub fn total(&self) -> u64 {
        self.counts.values().sum()
    }

    /// Each mnemonic (without suffixes) and condition that ran, in order, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Condition, u64)> {
        self.counts.iter().map(|((name, condition), &count)| (&**name, *condition, count))
    }

    /// The mnemonics that ran with a data type, such as `vadd.i16`.
    pub fn typed_names(&self) -> impl Iterator<Item = &str> {
        self.typed_names.iter().map(|it| &**it)
    }

    /// The instructions that ran, without numbers, such as `ldr r, [r, #]!`.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.forms.iter().map(|it| &**it)
    }

    /// The mnemonics that ran one after the other with no branch between, such as `cmp mov`.
    pub fn pairs(&self) -> impl Iterator<Item = String> {
        self.pairs.iter().map(|pair| pair.join(" "))
    }

    pub(crate) fn add(&mut self, blocks: &BlockCounts, image: &DecodedImage) {
        let mut executed = BTreeMap::<usize, u64>::new();
        for (block, count) in blocks {
            image.within(block).for_each(|number| *executed.entry(number).or_default() += count);
        }
        for (&number, count) in &executed {
            let kind = &image.0[number];
            *self.counts.entry((kind.name.clone(), kind.condition)).or_default() += count;
            self.typed_names.extend(kind.typed_name.clone());
            self.forms.insert(kind.form.clone());
            if !kind.is_branch && executed.contains_key(&(number + 1)) {
                self.pairs.insert([kind.name.clone(), image.0[number + 1].name.clone()]);
            }
        }
    }
}
