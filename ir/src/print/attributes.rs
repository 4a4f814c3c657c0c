//! Attributes and promises, as each release spells them. What a release lacks is left out.

use std::fmt::{Display, from_fn};

use super::syntax::quoted;
use super::{Dialect, Printer};
use crate::attributes::table::Position;
use crate::{Attributes, Promise, Promises, Type};

/// Before this release, a load or a call that breaks its `!range`, `!nonnull` or `!align` is
/// undefined, not poison.
const METADATA_GIVES_POISON: Dialect = Dialect::llvm(17);
/// The release that has `range` as an attribute.
const RANGE_ATTRIBUTE: Dialect = Dialect::llvm(19);

impl Printer<'_> {
    /// The attributes that stand in these positions, each after a space.
    pub(super) fn attributes(self, attributes: &Attributes, at: &[Position]) -> impl Display {
        from_fn(move |out| {
            for (key, value) in attributes.iter().filter(|(key, _)| at.contains(&key.position())) {
                let name = key.name;
                match (key.position() == Position::Quoted, self.value_of(name, value)) {
                    (_, None) => {}
                    (false, Some("")) => write!(out, " {name}")?,
                    (false, Some(value)) => write!(out, " {name}({value})")?,
                    (true, Some("")) => write!(out, " \"{name}\"")?,
                    (true, Some(value)) => write!(out, " \"{name}\"={}", quoted(value.as_bytes()))?,
                }
            }
            Ok(())
        })
    }

    /// The value to write for an attribute, if the release has the attribute.
    fn value_of<'v>(self, name: &str, value: &'v str) -> Option<&'v str> {
        let before = |major| self.dialect < Dialect::llvm(major);
        match (name, value) {
            ("uwtable", _) if before(15) => Some(""),
            ("branch-target-enforcement", "") if before(19) => Some("true"),
            ("branch-target-enforcement", _) if !before(19) => (value != "false").then_some(""),
            ("frame-pointer", "reserved") if before(19) => None,
            ("frame-pointer", "non-leaf-no-reserve") if before(22) => Some("non-leaf"),
            ("denormal-fp-math" | "denormal-fp-math-f32", _) if before(17) => {
                (!value.contains("dynamic")).then_some(value)
            }
            _ => Some(value),
        }
    }

    /// Promises as the attributes of a parameter, an argument or a result, each after a space.
    pub(super) fn promises(self, promises: Promises) -> impl Display {
        from_fn(move |out| {
            for promise in promises.iter() {
                let name: &str = promise.into();
                match (promise, promises.range) {
                    (Promise::Noalias | Promise::Noundef | Promise::Nonnull, _) => {
                        write!(out, " {name}")?;
                    }
                    (Promise::Align, _) => write!(out, " {name} {}", promises.align.bytes())?,
                    (Promise::Dereferenceable, _) => {
                        write!(out, " {name}({})", promises.dereferenceable)?;
                    }
                    (Promise::DereferenceableOrNull, _) => {
                        write!(out, " {name}({})", promises.dereferenceable_or_null)?;
                    }
                    (Promise::Range, Some(range)) if self.dialect >= RANGE_ATTRIBUTE => {
                        let [start, end] = range.bounds().map(|bits| range.width().signed(bits));
                        write!(out, " {name}(i{} {start}, {end})", range.width().bits())?;
                    }
                    (Promise::Range, _) => {}
                }
            }
            Ok(())
        })
    }

    /// Promises as the metadata of a load, each after a comma.
    pub(super) fn load_metadata(self, promises: Promises, ty: Type) -> impl Display {
        self.metadata(promises, ty, |_| true)
    }

    /// The `range` of a call's result, for a release that has it only as metadata.
    pub(super) fn call_metadata(self, promises: Promises, ty: Type) -> impl Display {
        self.metadata(promises, ty, move |promise| {
            promise == Promise::Range && self.dialect < RANGE_ATTRIBUTE
        })
    }

    fn metadata(
        self,
        promises: Promises,
        ty: Type,
        is_wanted: impl Fn(Promise) -> bool,
    ) -> impl Display {
        let means_the_same =
            self.dialect >= METADATA_GIVES_POISON || (promises.noundef && !ty.is_vector());
        from_fn(move |out| {
            for promise in promises.iter().filter(|&promise| is_wanted(promise)) {
                let operands = match (promise, promises.range) {
                    (Promise::Noundef, _) => String::new(),
                    (Promise::Dereferenceable, _) => format!("i64 {}", promises.dereferenceable),
                    (Promise::DereferenceableOrNull, _) => {
                        format!("i64 {}", promises.dereferenceable_or_null)
                    }
                    _ if !means_the_same => continue,
                    (Promise::Nonnull, _) => String::new(),
                    (Promise::Align, _) => format!("i64 {}", promises.align.bytes()),
                    (Promise::Range, Some(range)) => {
                        let [start, end] = range.bounds().map(|bits| range.width().signed(bits));
                        format!("{0} {start}, {0} {end}", ty.element())
                    }
                    (Promise::Range | Promise::Noalias, _) => continue,
                };
                write!(out, ", !{} !{{{operands}}}", <&str>::from(promise))?;
            }
            Ok(())
        })
    }
}
