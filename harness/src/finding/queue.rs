//! Which positions of a workload are still to be tested.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Saved in the middle of a campaign, it gives the batches that were running out again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Queue {
    /// The first position that was never handed out.
    next: u64,
    /// Handed out, but not counted yet.
    unfinished: Vec<Range<u64>>,
    /// How many of those, from the first, this process has handed out.
    #[serde(skip)]
    running: usize,
}

impl Queue {
    pub(crate) fn has_started(&self) -> bool {
        self.next > 0
    }

    /// The next batch. `end` says where one ends that starts at a position below `total`.
    pub(crate) fn take(&mut self, total: u64, end: impl Fn(u64) -> u64) -> Option<Range<u64>> {
        if self.running == self.unfinished.len() && self.next < total {
            let start = self.next;
            self.next = end(start);
            self.unfinished.push(start..self.next);
        }
        let batch = self.unfinished.get(self.running)?.clone();
        self.running += 1;
        Some(batch)
    }

    pub(crate) fn finish(&mut self, batch: &Range<u64>) {
        self.unfinished.retain(|other| other != batch);
        self.running -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::Queue;

    #[test]
    fn a_saved_queue_repeats_only_the_batches_that_were_running() {
        let (mut queue, end) = (Queue::default(), |start: u64| (start + 10).min(35));
        let batches = [(); 3].map(|()| queue.take(35, end).unwrap());
        queue.finish(&batches[1]);
        let mut saved: Queue = serde_json::from_value(serde_json::json!(queue)).unwrap();
        let rest: Vec<_> = std::iter::from_fn(|| saved.take(35, end)).collect();
        assert_eq!(rest, [0..10, 20..30, 30..35]);
    }
}
