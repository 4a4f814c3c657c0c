//! The volatile accesses that an input's script expects, and how a function can depart from it.

use std::fmt;

use crate::{Culprit, Object, Region};

/// One volatile load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volatile {
    /// How many declared calls come before it.
    pub calls_before: usize,
    /// Where it is.
    pub place: VolatilePlace,
    /// Its size in bytes, up to [`Volatile::MAX_SIZE`].
    pub size: u32,
    /// Whether it must be one whole access of one instruction. Otherwise any pieces will do that
    /// touch each of its bytes.
    pub is_single: bool,
    /// What it does.
    pub effect: VolatileEffect,
}

impl Volatile {
    /// The widest.
    pub const MAX_SIZE: u32 = 16;

    /// Whether it loads or stores.
    pub fn direction(&self) -> Direction {
        match self.effect {
            VolatileEffect::Load { .. } => Direction::Load,
            VolatileEffect::Store { .. } => Direction::Store,
        }
    }

    /// Its address, if it is to a device.
    pub fn device(&self) -> Option<u32> {
        match self.place {
            VolatilePlace::Device(address) => Some(address),
            VolatilePlace::Object(..) | VolatilePlace::Private => None,
        }
    }
}

/// What a volatile access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolatilePlace {
    /// An object, at an offset.
    Object(Object, u32),
    /// A device register, at a [free address](crate::is_free_address).
    Device(u32),
    /// The stack or a constant, at any address.
    Private,
}

/// What a volatile access does. Values are the bytes of memory, the first one lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolatileEffect {
    /// It loads.
    Load {
        /// What the bytes change to just before, if they do.
        reading: Option<u64>,
    },
    /// It stores.
    Store {
        /// The value.
        bits: u128,
        /// The bits that are compared.
        known: u128,
    },
}

/// Whether an access reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// It reads.
    Load,
    /// It writes.
    Store,
}

/// An access, for people to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AccessSummary {
    /// Whether it reads or writes.
    pub direction: Direction,
    /// Its size in bytes.
    pub size: u32,
    /// What lies at its address.
    pub region: Region,
    /// What it stores, if that is known.
    pub value: Option<u128>,
}

impl fmt::Display for AccessSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, region, .. } = self;
        let article = if matches!(size, 8 | 11) { "an" } else { "a" };
        match (self.direction, self.value) {
            (Direction::Load, _) => write!(out, "{article} {size}-byte load from {region}"),
            (Direction::Store, None) => write!(out, "{article} {size}-byte store to {region}"),
            (Direction::Store, Some(value)) => {
                write!(out, "{article} {size}-byte store of {value:#x} to {region}")
            }
        }
    }
}

/// The first volatile access that is not as the script has it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("volatile access {number} should be {}, but is {}", self.should(), self.is())]
pub struct VolatileMismatch {
    /// Its number, from 1.
    pub number: usize,
    /// `None` if a call or the return comes first.
    pub expected: Option<AccessSummary>,
    /// `None` if the function came to a call or returned instead.
    pub actual: Option<AccessSummary>,
    /// The instruction that made the access, or that call or return.
    pub by: Culprit,
}

impl VolatileMismatch {
    /// What should have happened.
    pub fn should(&self) -> String {
        let none = || "none before the next call or the return".to_owned();
        self.expected.as_ref().map_or_else(none, AccessSummary::to_string)
    }

    /// What happened.
    pub fn is(&self) -> String {
        match &self.actual {
            Some(access) => format!("{access}, by {}", self.by),
            None => format!("not made before {}", self.by),
        }
    }
}
