//! Keeps the rights of the guest's pages in step with what the host allows.
//!
//! A page is closed until the guest touches it. One that is watched stays closed, so that each access
//! to it stops the guest.

use super::monitor::{Protection, SYSTEM_CALLS, SystemCall};
use crate::engine::{Host, Page, Ram, Rights};
use crate::layout::{CODE, HOST_PAGE, PAGE, RAM, is_free_address};

/// With more pages than this, it is quicker to close them all than to ask about each.
const MOST_KEPT: usize = 24;

#[derive(Default)]
pub(super) struct Pages {
    /// The pages of data that the guest has touched.
    known: Vec<(u32, Protection)>,
    /// What the monitor has yet to do.
    calls: Vec<SystemCall>,
}

fn protection(host: &mut dyn Host, ram: &mut Ram, page: u32) -> Protection {
    let mut of_part =
        |part| match (!is_free_address(part)).then(|| host.open_page(ram, part)).flatten() {
            Some(Page { rights: Rights::Constant, is_watched: false, .. }) => Protection::Read,
            Some(Page { rights: Rights::Variable, is_watched: false, .. }) => Protection::ReadWrite,
            _ => Protection::None,
        };
    let parts: [_; (HOST_PAGE / PAGE) as usize] =
        std::array::from_fn(|index| of_part(page + index as u32 * PAGE));
    if parts.iter().all(|&part| part == parts[0]) { parts[0] } else { Protection::None }
}

impl Pages {
    /// Opens the code, which has changed and ends there, and closes all else.
    pub(super) fn reset(&mut self, code_end: u32) {
        self.known.clear();
        self.calls = vec![SystemCall::map(CODE.start..RAM.end, Protection::None)];
        self.calls.extend(
            (code_end > CODE.start)
                .then(|| SystemCall::map(CODE.start..code_end, Protection::ReadExecute)),
        );
    }

    /// Asks the host about each page again.
    pub(super) fn refresh(&mut self, host: &mut dyn Host, ram: &mut Ram) {
        if self.known.len() > MOST_KEPT {
            self.known.clear();
            self.calls.push(SystemCall::map(CODE.end..RAM.end, Protection::None));
        }
        for (page, old) in &mut self.known {
            let new = protection(host, ram, *page);
            if std::mem::replace(old, new) != new {
                self.calls.push(SystemCall::protect(*page, new));
            }
        }
    }

    /// Opens the page of an address, and says whether that was closed and need not be.
    pub(super) fn open(&mut self, host: &mut dyn Host, ram: &mut Ram, address: u32) -> bool {
        let page = address & !(HOST_PAGE - 1);
        if !(CODE.end..RAM.end).contains(&page) || self.known.iter().any(|it| it.0 == page) {
            return false;
        }
        let protection = protection(host, ram, page);
        self.known.push((page, protection));
        self.calls.push(SystemCall::protect(page, protection));
        protection != Protection::None
    }

    /// Hands the monitor its work.
    pub(super) fn post(&mut self, ram: &mut Ram) {
        const _: () = assert!(
            (MOST_KEPT as u32 + 8) * SystemCall::BYTES < SYSTEM_CALLS.end - SYSTEM_CALLS.start
        );
        let words = self.calls.drain(..).chain([SystemCall::END]).flat_map(|call| call.0);
        SYSTEM_CALLS
            .step_by(4)
            .zip(words)
            .for_each(|(address, word)| ram.write_word(address, word));
    }
}
