//! How long to wait for a compiler.
//!
//! Only a module that has had its whole time limit can be a `compiler-timeout`. The search for the
//! guilty function gives up on its modules early, after what the compiler has needed so far.

use std::time::Duration;

const SHORTEST: Duration = Duration::from_secs(1);
const MARGIN: u32 = 4;

#[derive(Clone, Copy)]
pub(super) enum Wait {
    /// Long enough to suspect a hang.
    Briefly,
    /// The user's limit, which is for one function.
    ForOne,
    /// That, and ample time for what a batch usually takes.
    ForMany,
}

#[derive(Clone, Copy, Default)]
pub(super) struct AdaptiveTimeout {
    /// The least time limit that would have done for every module so far.
    needed: Duration,
    /// Whether a hang is stored, so that another is not worth the whole limit.
    pub(super) has_stored_hang: bool,
}

impl AdaptiveTimeout {
    pub(super) fn learn(&mut self, needed: Duration) {
        self.needed = self.needed.max(needed);
    }

    /// Whether the compiler has needed so much of the user's limit that load alone could exceed it.
    pub(super) fn is_near(self, for_one: Duration) -> bool {
        self.needed * MARGIN > for_one
    }

    pub(super) fn limit(self, wait: Wait, for_one: Duration) -> Duration {
        let usual = self.needed * MARGIN;
        match wait {
            Wait::Briefly => usual.max(SHORTEST.min(for_one)),
            Wait::ForOne => for_one,
            Wait::ForMany => for_one + usual,
        }
    }
}
