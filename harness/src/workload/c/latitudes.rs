//! Where two compilers may rightly give a C function different results.
//!
//! Each reason covers only the differences that it can explain, so that the rest is still checked.

use std::collections::{HashMap, HashSet};

use foldcheck_ir::{Function, Layout, Module, Op, Passing, Program, Scalar, Type};
use foldcheck_toolchain::Translation;

use super::{CFile, Declarations, evaluation_order};
use crate::finding::{Kind, Rule, Symptom};
use crate::workload::Latitude;

/// Each compiler answers or applies these in its own way.
const OPEN_WORDS: [&str; 7] = [
    "__builtin_constant_p",
    "__builtin_object_size",
    "__builtin_dynamic_object_size",
    "_Complex",
    "_Float16",
    "fast-math",
    "Ofast",
];
/// How the names of helpers start, which one compiler calls where another has instructions.
const HELPERS: [&str; 5] = ["__atomic_", "__sync_", "__aeabi_", "__mul", "__div"];
/// How those of the C library start, which a compiler knows unless a flag says otherwise.
const LIBRARY: &str = "abs acos asin atan bcmp bzero calloc ceil cos exp f is labs llabs log malloc mem pow printf put \
    realloc rint round sin snprintf sprintf sqrt stp str tan tolower toupper trunc v";
/// What a file's own text tells compilers apart by.
const COMPILER_TESTS: [&str; 5] = ["__clang", "__GNUC", "__has_", "__llvm", "include \""];

/// What a file's text shows, and its IR does not.
#[derive(Debug, Default)]
pub(super) struct Facts {
    /// By function, for those who reach it.
    of_functions: HashMap<String, Latitude>,
    of_file: Option<Latitude>,
    with_bit_fields: HashSet<String>,
    has_padding: bool,
    /// Whether the compiler can be told `-fno-builtin` and `-fno-strict-aliasing`.
    takes_flags: bool,
}

impl Facts {
    /// `first` has the warnings of `-Wpadded`, and `second` those of `-Wunsequenced`.
    pub(super) fn new(
        text: &str,
        module: &Module,
        [first, second]: [&Translation; 2],
        takes_flags: bool,
    ) -> Self {
        let mut facts = Self {
            has_padding: first.warnings.contains("-Wpadded"),
            takes_flags,
            ..Self::default()
        };
        let mut add = |name: &str, reason: String| {
            facts.of_functions.insert(name.to_owned(), Latitude::total(reason))
        };
        let line_ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
        let unsequenced = second.warnings.lines().filter(|line| line.contains("-Wunsequenced"));
        let unsequenced = Vec::from_iter(unsequenced.filter_map(|line| {
            line_ends.get(line.split(':').nth(1)?.parse::<usize>().ok()?.checked_sub(1)?)
        }));
        let declared = Vec::from_iter(module.functions.values().filter(|it| it.is_declaration()));
        for (name, body, span) in Declarations::of(text).functions() {
            let builtins = declared.iter().map(|it| format!("__builtin_{}", it.name));
            if let Some(word) = OPEN_WORDS
                .map(str::to_owned)
                .into_iter()
                .chain(builtins)
                .find(|it| body.contains(it))
            {
                add(
                    name,
                    format!("`{name}` uses {word}, which each compiler treats in its own way"),
                );
            } else if unsequenced.iter().any(|&&end| (span.start..=span.end).contains(&end)) {
                add(
                    name,
                    format!(
                        "`{name}` changes a variable that the same expression uses, which is undefined"
                    ),
                );
            }
        }
        for Function { name, removed, .. } in declared {
            if removed.iter().any(|it| matches!(&*it.name, "memory" | "readnone" | "readonly")) {
                add(
                    name,
                    format!("`{name}` is `pure` or `const`, so its calls may be merged or dropped"),
                );
            } else if HELPERS.iter().any(|start| name.starts_with(start)) {
                add(name, format!("only clang need call `{name}`"));
            } else if !takes_flags
                && LIBRARY.split_ascii_whitespace().any(|start| name.starts_with(start))
            {
                add(name, format!("the compiler may know what `{name}` does"));
            }
        }
        // clang names the values of a bit-field's access.
        for definition in second.ir.split("\ndefine ").skip(1).filter(|it| it.contains("%bf.")) {
            let name = definition
                .split_once('@')
                .and_then(|it| it.1.split('(').next())
                .unwrap_or_default();
            facts.with_bit_fields.insert(name.to_owned());
            if definition.lines().any(is_wide_bit_field) {
                add(
                    name,
                    format!(
                        "`{name}` has a bit-field of over 32 bits, whose arithmetic each compiler defines"
                    ),
                );
            }
        }
        facts
    }

    /// The reference is from clang's own preprocessing of this file.
    pub(super) fn note_other_headers(&mut self, file: &[u8]) {
        let file = String::from_utf8_lossy(file);
        let may_differ = COMPILER_TESTS.iter().any(|test| file.contains(test));
        self.of_file = may_differ.then(|| {
            Latitude::total("clang cannot read the compiler's headers, and may see other text")
        });
    }
}

/// Whether a line of IR masks or extends a bit-field of over 32 bits.
fn is_wide_bit_field(line: &str) -> bool {
    let number = line.rsplit(", ").next().and_then(|it| it.parse::<i64>().ok());
    let is_64 = line.contains(" i64 ")
        || line.contains(" i40 ")
        || line.contains(" i48 ")
        || line.contains(" i56 ");
    is_64
        && number.is_some_and(|it| {
            (line.contains("%bf.clear") && it > u32::MAX.into())
                || (line.contains("%bf.ashr") && it < 32)
                || (line.contains("%bf.lshr") && it < 32)
        })
}

fn is_about_bytes(symptom: &Symptom) -> bool {
    symptom.kind == Kind::WrongMemory
        || (symptom.kind == Kind::WrongCalls && symptom.place.contains("byte"))
}

/// Whether it sets or copies a struct as a whole.
fn copies_structs(function: &Function) -> bool {
    function.all_ops().any(|(_, op)| matches!(*op, Op::MemCopy { length, .. } | Op::MemSet { length, .. } if function.as_bits(length).is_some()))
}

/// Whether it passes or returns one by value.
fn passes_structs(function: &Function) -> bool {
    let is_struct = |layout: &Layout| matches!(layout, Layout::Struct(_));
    let params = &function.signature().params;
    params.iter().any(|it| it.ty.is_aggregate() || matches!(it.passing, Passing::ByValue { .. }))
        || (function.signature().result.ty != Type::Void
            && matches!(function.all_ops().next(), Some((_, Op::Alloca { layout, .. })) if is_struct(layout)))
}

/// How many types beside `char` it accesses through pointers.
fn accessed_types(module: &Module) -> usize {
    let of_function = |function: &Function| {
        let accesses = function.all_ops().filter_map(|(inst, op)| match *op {
            Op::Load { address, .. } => Some((address, inst)),
            Op::Store { address, value, .. } => Some((address, value)),
            _ => None,
        });
        let is_local = |address| matches!(function.op(address), Some(Op::Alloca { .. }));
        Vec::from_iter(
            accesses.filter(|it| !is_local(it.0)).map(|(_, value)| function.ty(value).element()),
        )
    };
    let types = module.functions.values().filter(|it| !it.is_declaration()).flat_map(of_function);
    HashSet::<Scalar>::from_iter(types.filter(|&it| it != Scalar::I8)).len()
}

impl CFile {
    pub(in crate::workload) fn latitudes(&self, program: &Program) -> Vec<Latitude> {
        let (facts, module) = (&self.facts, &program.module);
        let any = |test: &dyn Fn(&Function) -> bool| module.functions.values().any(test);
        let has_members = any(&|it| {
            it.all_ops().any(|(_, op)| matches!(op, Op::Gep { layout: Layout::Struct(_), .. }))
        });
        let has_bit_fields = any(&|it| facts.with_bit_fields.contains(&it.name));
        let copies_padding = facts.has_padding && any(&copies_structs);
        type Covers = fn(&Symptom) -> bool;
        let partial: [(bool, &str, Covers); 5] = [
            (copies_padding, "it copies a struct, whose padding may be anything", is_about_bytes),
            (
                copies_padding && any(&passes_structs),
                "it passes a struct, whose padding may be anything",
                |it| matches!(it.kind, Kind::WrongValue | Kind::WrongCalls),
            ),
            (
                has_members || has_bit_fields,
                "it reads one member of a struct, so it may read the others",
                |it| it.kind == Kind::StrayLoad,
            ),
            (
                has_bit_fields,
                "each compiler chooses the bytes by which it reaches a bit-field",
                |it| it.rule == Some(Rule::InventedStore) || it.kind == Kind::WrongVolatile,
            ),
            (
                !facts.takes_flags && accessed_types(module) > 1,
                "the compiler may assume that pointers to different types do not overlap",
                |_| true,
            ),
        ];
        let partial = partial
            .into_iter()
            .filter(|it| it.0)
            .map(|(_, reason, covers)| Latitude { reason: reason.to_owned(), covers });
        let unordered = evaluation_order::first_dependent(module).map(|it| {
            Latitude::total(format!(
                "`{}` depends on the order in which operands are evaluated",
                it.name
            ))
        });
        let of_functions =
            module.functions.values().filter_map(|it| facts.of_functions.get(&it.name));
        of_functions.chain(&facts.of_file).cloned().chain(unordered).chain(partial).collect()
    }
}
