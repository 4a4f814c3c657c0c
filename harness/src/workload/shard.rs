//! The share of a seed's programs that one process takes.

use std::str::FromStr;

use crate::error::Error;

/// Every Nth program, starting with number I.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.parse().ok()?, count.parse::<u32>().ok()?.into()))
        });
        match numbers {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            _ => Err(Error::Usage("a shard is I/N, with I from 0 to N-1".to_owned())),
        }
    }
}
