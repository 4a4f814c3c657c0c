//! The fate of every attribute, calling convention, flag, kind of metadata and module flag.
//!
//! A name that no row has is removed, and so is one with a value that its row does not accept.

use std::sync::LazyLock;

use super::float_mode::Flushing;

/// Where and how a name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    /// After the linkage of a function or a global.
    Binding,
    /// Before the result of a function or a call.
    Convention,
    /// After a function's parameters, or before a global's type.
    Address,
    /// A function attribute that is a keyword.
    Keyword,
    /// A function attribute in quotes.
    Quoted,
    /// On a parameter, an argument or a result.
    Value,
    /// After an opcode.
    Flag,
    /// Attached as `!name`.
    Metadata,
    /// In `!llvm.module.flags`.
    ModuleFlag,
}

/// What becomes of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// It steers code generation and changes no meaning, so the compiler gets it.
    Passed,
    /// The same, unless the file is for another architecture.
    PassedOnArm,
    /// The compiler gets it, and the interpreter knows what it means.
    Modelled,
    /// A promise or a hint that is removed and listed.
    Removed,
    /// The same for what frees the result.
    Permission,
    /// Debug information or bookkeeping, which is removed and not listed.
    Unlisted,
    /// The function cannot be run with it, and means something else without it.
    Skipped,
}

/// The values that an attribute may have. No value is the empty one.
#[derive(Clone, Copy, Debug)]
enum Values {
    Any,
    Number,
    OneOf(&'static [&'static str]),
    DenormalModes,
}

const NONE: Values = Values::OneOf(&[""]);
const BOOL: Values = Values::OneOf(&["true", "false"]);

/// The last column holds names, with spaces between them. Attributes are printed in this order.
#[rustfmt::skip]
const ROWS: &[(Position, Fate, Values, &str)] = {
    use {Fate::*, Position::*, Values::*};
    &[
        (Binding, Passed, NONE, "dso_local"),
        (Binding, Passed, NONE, "hidden protected"),
        (Binding, Unlisted, Any, "default dso_preemptable external internal private"),
        (Binding, Removed, Any, "appending available_externally common dllexport dllimport \
            extern_weak externally_initialized linkonce linkonce_odr weak weak_odr"),
        (Binding, Passed, OneOf(&["", "initialexec", "localdynamic", "localexec"]), "thread_local"),

        // Only between functions of the program: foldcheck plays the default and `arm_aapcscc`.
        (Convention, Passed, NONE, CONVENTIONS),
        (Convention, Unlisted, NONE, "ccc"),

        (Address, Passed, NONE, "local_unnamed_addr unnamed_addr"),

        (Keyword, Passed, NONE, "alwaysinline cold hot inlinehint minsize nobuiltin \
            noimplicitfloat noinline nomerge noredzone nounwind null_pointer_is_valid optnone \
            optsize ssp sspreq sspstrong"),
        (Keyword, Passed, OneOf(&["", "sync", "async"]), "uwtable"),
        (Keyword, Passed, OneOf(&["4", "8", "16", "32", "64"]), "alignstack"),
        (Keyword, Removed, Any, "memory mustprogress nofree norecurse noreturn nosync readnone \
            readonly speculatable strictfp willreturn"),
        (Keyword, Skipped, Any, "naked returns_twice"),

        (Quoted, Passed, OneOf(&["all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"]),
            "frame-pointer"),
        (Quoted, Passed, OneOf(&["", "true", "false"]), "branch-target-enforcement"),
        (Quoted, Passed, OneOf(&["all", "non-leaf", "none"]), "sign-return-address"),
        (Quoted, Passed, OneOf(&["a_key", "b_key"]), "sign-return-address-key"),
        (Quoted, Passed, Number, "c-spelling min-legal-vector-width stack-protector-buffer-size"),
        (Quoted, Passed, BOOL, "disable-tail-calls no-jump-tables no-trapping-math"),
        (Quoted, Passed, NONE, "no-builtins stackrealign"),
        (Quoted, PassedOnArm, Any, "target-cpu target-features tune-cpu"),
        (Quoted, PassedOnArm, BOOL, "use-soft-float"),
        (Quoted, Modelled, BOOL, "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math"),
        (Quoted, Modelled, DenormalModes, "denormal-fp-math denormal-fp-math-f32"),
        // With "true" they are removed, as permissions.
        (Quoted, Passed, OneOf(&["false"]), "approx-func-fp-math less-precise-fpmad unsafe-fp-math"),
        (Quoted, Skipped, Any, "cmse_nonsecure_entry interrupt"),

        (Value, Passed, Any, "signext zeroext"),
        (Value, Modelled, Any, "align dereferenceable dereferenceable_or_null noalias nonnull \
            noundef range byval returned sret"),
        (Value, Removed, Any, "alignstack allocalign allocptr captures dead_on_return \
            dead_on_unwind elementtype initializes inreg nocapture noext nofpclass nofree readnone \
            readonly writable writeonly"),
        (Value, Unlisted, Any, "immarg"),
        (Value, Skipped, Any, "byref inalloca nest preallocated swiftasync swifterror swiftself"),

        (Flag, Modelled, Any, "disjoint exact inbounds ninf nnan nneg nsw nsz nuw samesign"),
        (Flag, Removed, Any, "nusw"),
        (Flag, Permission, Any, "afn arcp contract reassoc"),

        (Metadata, Passed, Any, "prof"),
        (Metadata, Modelled, Any, "align dereferenceable dereferenceable_or_null nonnull noundef range"),
        (Metadata, Permission, Any, "fpmath"),
        (Metadata, Unlisted, Any, "DIAssignID annotation dbg heapallocsite srcloc"),

        // They become attributes of the module's functions.
        (ModuleFlag, Passed, Any, "branch-target-enforcement sign-return-address \
            sign-return-address-all"),
        // A space in a name is `_` here. `frame-pointer` and `uwtable` only apply to functions that
        // the compiler adds.
        (ModuleFlag, Unlisted, Any, "CodeView Debug_Info_Version Dwarf_Version \
            debug-info-assignment-tracking frame-pointer min_enum_size uwtable wchar_size"),
    ]
};

const CONVENTIONS: &str =
    "arm_aapcs_vfpcc arm_aapcscc arm_apcscc fastcc preserve_mostcc swiftcc tailcc";

/// Of the names in each of these, a function has at most one.
const EXCLUSIVE: [&str; 9] = [
    CONVENTIONS,
    "hidden protected",
    "local_unnamed_addr unnamed_addr",
    "ssp sspreq sspstrong",
    "cold hot",
    "alwaysinline noinline",
    "alwaysinline optnone",
    "minsize optnone",
    "optnone optsize",
];

/// An unknown name that contains one of these may free a floating-point result.
const SIGNS_OF_PERMISSION: &str =
    "approx contract denorm fast-math float fma fp math precis reassoc recip unsafe";

/// A name of the table. Keys are ordered as they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    row: usize,
    pub(crate) name: &'static str,
}

impl Key {
    /// The name, if the table has it in one of these positions.
    pub(crate) fn find(positions: &[Position], name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<Vec<Key>> = LazyLock::new(|| {
            let keys = ROWS.iter().enumerate().flat_map(|(row, (.., names))| {
                names.split_ascii_whitespace().map(move |name| Key { row, name })
            });
            let mut keys = Vec::from_iter(keys);
            keys.sort_by_key(|key| key.name);
            keys
        });
        let first = BY_NAME.partition_point(|key| key.name < name);
        let mut named = BY_NAME[first..].iter().take_while(|key| key.name == name);
        named.find(|key| positions.contains(&key.position())).copied()
    }

    pub(crate) fn position(self) -> Position {
        ROWS[self.row].0
    }

    pub(crate) fn fate(self) -> Fate {
        ROWS[self.row].1
    }

    /// Whether a compiler gets the attribute with this value.
    pub(super) fn is_kept_with(self, value: &str) -> bool {
        matches!(self.fate(), Fate::Passed | Fate::PassedOnArm | Fate::Modelled)
            && match ROWS[self.row].2 {
                Values::Any => true,
                Values::Number => value.parse::<u32>().is_ok(),
                Values::OneOf(values) => values.contains(&value),
                Values::DenormalModes => Flushing::parse(value).is_some(),
            }
    }

    pub(super) fn excludes(self, other: Self) -> bool {
        let has = |group: &str, key: Self| group.split(' ').any(|name| name == key.name);
        self != other && EXCLUSIVE.iter().any(|group| has(group, self) && has(group, other))
    }
}

/// The fate of a name that is not kept where it stands, whether or not the table has it.
pub(crate) fn fate_if_not_kept(position: Position, name: &str) -> Fate {
    match Key::find(&[position], name).map(Key::fate) {
        Some(fate @ (Fate::Removed | Fate::Permission | Fate::Unlisted | Fate::Skipped)) => fate,
        Some(Fate::PassedOnArm) => Fate::Removed,
        Some(Fate::Passed | Fate::Modelled) | None => {
            // The rest of such a name is a C function's, such as `fputs`.
            let may_free = !name.starts_with("no-builtin")
                && SIGNS_OF_PERMISSION.split(' ').any(|sign| name.contains(sign));
            if may_free && position != Position::Convention {
                Fate::Permission
            } else {
                Fate::Removed
            }
        }
    }
}
