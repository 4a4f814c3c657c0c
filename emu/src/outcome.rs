//! What a function did on each input.
//!
//! A run records into a few flat vectors that the next run reuses, so that it allocates nothing
//! once they have grown. The public types are views of them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::Failure;
use crate::pieces::Pieces;

/// The outcomes of one run: exactly one for each input, in order.
#[derive(Clone, Default)]
pub struct Outcomes {
    inputs: Vec<InputRecord>,
    calls: Vec<CallRecord>,
    arguments: Vec<u128>,
    pieces: Pieces,
}

#[derive(Clone)]
struct InputRecord {
    /// The members of the result are among the `arguments`.
    end: Result<(Range<usize>, SnapshotRecord), Box<Failure>>,
    broken_rule: Option<Box<Failure>>,
    calls: Range<usize>,
}

#[derive(Clone)]
struct CallRecord {
    callee: usize,
    arguments: Range<usize>,
    memory: SnapshotRecord,
    peeks: Range<usize>,
}

/// The pieces of one snapshot.
#[derive(Clone)]
pub(crate) struct SnapshotRecord {
    buffers: Range<usize>,
    globals: Range<usize>,
}

impl Outcomes {
    /// The number of outcomes.
    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// The outcome of the input with this index.
    pub fn get(&self, index: usize) -> Option<Outcome<'_>> {
        self.inputs.get(index).map(|record| Outcome { all: self, record })
    }

    /// The outcome of each input.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Outcome<'_>> {
        self.inputs.iter().map(|record| Outcome { all: self, record })
    }

    pub(crate) fn clear(&mut self) {
        self.inputs.clear();
        self.calls.clear();
        self.arguments.clear();
        self.pieces.clear();
    }

    pub(crate) fn record_snapshot<'a>(
        &mut self,
        buffers: impl Iterator<Item = &'a [u8]>,
        globals: impl Iterator<Item = &'a [u8]>,
    ) -> SnapshotRecord {
        SnapshotRecord {
            buffers: self.pieces.extend(buffers),
            globals: self.pieces.extend(globals),
        }
    }

    pub(crate) fn record_call(
        &mut self,
        callee: usize,
        arguments: impl Iterator<Item = u128>,
        memory: SnapshotRecord,
    ) {
        let first = self.arguments.len();
        self.arguments.extend(arguments);
        self.calls.push(CallRecord {
            callee,
            arguments: first..self.arguments.len(),
            memory,
            peeks: self.pieces.len()..self.pieces.len(),
        });
    }

    /// An argument of the call that was recorded last.
    pub(crate) fn last_call_argument(&self, index: usize) -> u128 {
        self.calls.last().map_or(0, |call| self.arguments[call.arguments.start + index])
    }

    /// Adds to the call that was recorded last.
    pub(crate) fn record_peek(&mut self, bytes: &[u8]) {
        let end = self.pieces.extend([bytes].into_iter()).end;
        if let Some(call) = self.calls.last_mut() {
            call.peeks.end = end;
        }
    }

    pub(crate) fn record_result(&mut self, members: impl Iterator<Item = u128>) -> Range<usize> {
        let first = self.arguments.len();
        self.arguments.extend(members);
        first..self.arguments.len()
    }

    /// Ends an input, which owns the calls since the end of the one before.
    pub(crate) fn record_end(
        &mut self,
        end: Result<(Range<usize>, SnapshotRecord), Box<Failure>>,
        broken_rule: Option<Box<Failure>>,
    ) {
        let first = self.inputs.last().map_or(0, |input| input.calls.end);
        self.inputs.push(InputRecord { end, broken_rule, calls: first..self.calls.len() });
    }
}

/// What the function did on one input.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    all: &'a Outcomes,
    record: &'a InputRecord,
}

impl<'a> Outcome<'a> {
    /// What it returned, if it did and passed every check.
    pub fn result(&self) -> Result<Returned<'a>, &'a Failure> {
        let returned = self.ending()?;
        self.record.broken_rule.as_deref().map_or(Ok(returned), Err)
    }

    /// The same, but for a stray load or an invented store. The function runs on after those.
    pub fn ending(&self) -> Result<Returned<'a>, &'a Failure> {
        match &self.record.end {
            Ok((members, record)) => {
                let members = &self.all.arguments[members.clone()];
                Ok(Returned {
                    bits: members.first().copied().unwrap_or(0),
                    members,
                    memory: Snapshot { all: self.all, record },
                })
            }
            Err(failure) => Err(failure),
        }
    }

    /// The first stray load or invented store, if there was one.
    pub fn broken_rule(&self) -> Option<&'a Failure> {
        self.record.broken_rule.as_deref()
    }

    /// Its calls to declared functions, up to the return or the failure.
    pub fn calls(&self) -> impl ExactSizeIterator<Item = Call<'a>> + use<'a> {
        let all = self.all;
        all.calls[self.record.calls.clone()].iter().map(move |record| Call {
            callee: record.callee,
            arguments: &all.arguments[record.arguments.clone()],
            memory: Snapshot { all, record: &record.memory },
            peeks: &record.peeks,
        })
    }
}

/// The state at a clean return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Returned<'a> {
    /// The whole of the result's registers, lowest first; 0 without a result.
    pub bits: u128,
    /// Those bits, then the same for each further member of the result.
    pub members: &'a [u128],
    /// The buffers and globals.
    pub memory: Snapshot<'a>,
}

/// A call to a declared function.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// An index into [`Function::callees`](crate::Function::callees).
    pub callee: usize,
    /// The whole of the registers or stack words that carried each argument.
    pub arguments: &'a [u128],
    /// The buffers and globals before the callee wrote anything.
    pub memory: Snapshot<'a>,
    peeks: &'a Range<usize>,
}

impl<'a> Call<'a> {
    /// The bytes of each [`Peek`](crate::Peek), up to the first bad pointer.
    pub fn peeks(&self) -> impl ExactSizeIterator<Item = Cow<'a, [u8]>> + use<'a> {
        self.memory.all.pieces.get(self.peeks)
    }
}

/// The bytes of the buffers and the writable globals at one moment.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    all: &'a Outcomes,
    record: &'a SnapshotRecord,
}

impl<'a> Snapshot<'a> {
    /// One slice for each of [`Input::buffers`](crate::Input::buffers).
    pub fn buffers(&self) -> impl ExactSizeIterator<Item = Cow<'a, [u8]>> + use<'a> {
        self.all.pieces.get(&self.record.buffers)
    }

    /// One slice for each of [`Function::globals`](crate::Function::globals), empty for a constant.
    pub fn globals(&self) -> impl ExactSizeIterator<Item = Cow<'a, [u8]>> + use<'a> {
        self.all.pieces.get(&self.record.globals)
    }
}

impl PartialEq for Snapshot<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.buffers().eq(other.buffers()) && self.globals().eq(other.globals())
    }
}

impl Eq for Snapshot<'_> {}

impl fmt::Debug for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("result", &self.result())
            .field("calls", &Vec::from_iter(self.calls()))
            .finish()
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("callee", &self.callee)
            .field("arguments", &self.arguments)
            .field("memory", &self.memory)
            .field("peeks", &Vec::from_iter(self.peeks()))
            .finish()
    }
}

impl fmt::Debug for Snapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("buffers", &Vec::from_iter(self.buffers()))
            .field("globals", &Vec::from_iter(self.globals()))
            .finish()
    }
}
