//! The attributes of a function, a call or a global, and the record of those that were removed.
//!
//! One [table] decides what is kept. A set holds only names and values that the table accepts, and
//! never two that exclude each other, so every set can be printed for every release.

mod float_mode;
pub(crate) mod table;

use std::collections::BTreeMap;

pub use self::float_mode::{FloatMode, Flushing};
use self::table::{Key, Position};

/// Something that the source had, and that no compiler is given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Removed {
    /// Its name as it is written, such as `reassoc`, `!tbaa` or `"probe-stack"`.
    pub name: String,
    /// Whether it freed the result, so that the source allows more than the program does.
    pub is_permission: bool,
}

impl Removed {
    /// Adds this to a sorted list, unless the list has it.
    pub(crate) fn add_to(self, list: &mut Vec<Self>) {
        if let Err(index) = list.binary_search(&self) {
            list.insert(index, self);
        }
    }
}

/// A set of attributes, with the calling convention and such words as `dso_local`.
///
/// A key is a name without quotes.
///
/// ```
/// let mut attributes = foldcheck_ir::Attributes::default();
/// attributes.add("alwaysinline");
/// attributes.add("noinline");
/// attributes.set("frame-pointer", "all");
/// assert!(attributes.keys().eq(["noinline", "frame-pointer"]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(BTreeMap<Key, Box<str>>);

impl Attributes {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Their names, in the order they are printed.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().map(|key| key.name)
    }

    /// The value of an attribute, which is empty if it is set and has none.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find_map(|(known, value)| (known.name == key).then_some(value))
    }

    /// Adds an attribute that has no value, like [`Attributes::set`].
    pub fn add(&mut self, key: &str) -> bool {
        self.set(key, "")
    }

    /// Sets an attribute, and removes those that it excludes. If it is not one that compilers are
    /// given, the answer is false and nothing changes.
    pub fn set(&mut self, key: &str, value: &str) -> bool {
        use Position::{Address, Binding, Convention, Keyword, Quoted};
        Key::find(&[Binding, Convention, Address, Keyword, Quoted], key)
            .is_some_and(|key| self.insert(key, value))
    }

    pub(crate) fn insert(&mut self, key: Key, value: &str) -> bool {
        if !key.is_kept_with(value) {
            return false;
        }
        self.0.retain(|&other, _| !key.excludes(other));
        self.0.insert(key, value.into());
        key.name != "optnone" || self.add("noinline")
    }

    /// Removes an attribute, and any that needs it.
    pub fn remove(&mut self, key: &str) {
        self.0.retain(|known, _| known.name != key && (key, known.name) != ("noinline", "optnone"));
    }

    /// Adds the function attributes of `other` that are neither set nor excluded here. The calling
    /// convention and the symbol's binding stay as they are.
    pub fn add_missing(&mut self, other: &Self) {
        for (key, value) in other.iter() {
            if matches!(key.position(), Position::Keyword | Position::Quoted)
                && !self.0.keys().any(|&own| own == key || own.excludes(key))
            {
                self.insert(key, value);
            }
        }
    }

    /// Whether a function may give other results with these attributes than without.
    pub fn changes_meaning(&self) -> bool {
        self.float_mode() != FloatMode::default()
    }

    /// What they allow floating-point code.
    pub fn float_mode(&self) -> FloatMode {
        FloatMode::of(self)
    }

    /// The calling convention, unless it is the target's default.
    pub fn convention(&self) -> Option<&'static str> {
        self.0.keys().find(|key| key.position() == Position::Convention).map(|key| key.name)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, &str)> {
        self.0.iter().map(|(key, value)| (*key, &**value))
    }
}
