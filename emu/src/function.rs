//! The description of a tested function: what an object file does not say about it.

use foldcheck_arch::Signature;

/// A global variable that the function may use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Global {
    /// Its name in the object. A constant need not have a symbol there.
    pub symbol: String,
    /// Its size in bytes.
    pub size: u32,
    /// Whether the function may store to it. Only then are its bytes reported.
    pub writable: bool,
    /// Whether its symbol stands for an offset in a thread's storage.
    pub is_thread_local: bool,
}

/// A function that the object calls but does not define.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    /// Its name in the object. It hides a runtime helper of the same name.
    pub symbol: String,
    /// How it is called.
    pub signature: Signature,
    /// The parameter that it returns, whatever a reply says.
    pub returned: Option<usize>,
}

/// On which inputs accesses are checked one by one. Stores that change a byte are checked on all,
/// and so are volatile accesses to anything but an alloca.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Watching {
    /// On all.
    #[default]
    Always,
    /// On those that do something new: enter another block, have another alignment, or write another
    /// number of bytes. That is over twice as fast.
    Sampled,
    /// On none.
    Never,
}

/// A function to test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    /// Its name in the object.
    pub symbol: String,
    /// How it is called.
    pub signature: Signature,
    /// Its globals, including those of the defined functions that it calls.
    pub globals: Vec<Global>,
    /// Its declared callees. List a symbol once for each signature that it is called with;
    /// each [`Reply`](crate::Reply) picks one.
    pub callees: Vec<Callee>,
    /// On which inputs its accesses are checked one by one.
    pub watching: Watching,
    /// Whether it may change the object's variables that are not exported, as C's `static` ones.
    /// They start afresh for each input.
    pub has_private_data: bool,
}

impl Function {
    /// A function without globals or callees.
    pub fn new(symbol: impl Into<String>, signature: Signature) -> Self {
        Self { symbol: symbol.into(), signature, ..Self::default() }
    }
}
