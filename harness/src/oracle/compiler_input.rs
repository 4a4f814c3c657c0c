//! What is done to a program before any compiler sees it.

use std::collections::HashMap;

use foldcheck_arch::Target;
use foldcheck_ir::{CSource, Func, Linkage, Linker, Module, Program, Signature};

use super::{Build, abi, wrapper};
use crate::finding::ENTRY;

/// A program's place in a batch.
pub(crate) struct Slot<'a> {
    pub(super) number: usize,
    /// See [`Test::file`](super::Test::file).
    pub(super) file: Option<usize>,
    pub(super) names: &'a mut SharedNames,
}

/// A program as a compiler gets it.
pub(crate) struct CompilerInput {
    /// Its functions and globals have the same indices as the program's.
    pub(crate) module: Module,
    /// The function that the emulator calls.
    pub(super) entry: Func,
    /// Whether that is a wrapper, whose arguments and result pass through a last buffer.
    pub(crate) is_wrapped: bool,
    /// What makes the names unique in a batch.
    pub(super) suffix: String,
}

impl CompilerInput {
    /// `slot` is `None` if it is alone.
    pub(crate) fn new(
        program: &Program,
        slot: Option<Slot<'_>>,
        build: &Build,
        target: Target,
    ) -> Self {
        let mut module = program.module.clone();
        if module.source.is_some() {
            // The user's text is not changed.
            return Self { module, entry: program.entry, is_wrapped: false, suffix: String::new() };
        }
        let is_wrapped =
            abi::lower(program.function(), target, build.entry_reach(&module)).is_err();
        let entry =
            if is_wrapped { wrapper::wrap(&mut module, program.entry) } else { program.entry };
        build.add_attributes(&mut module);
        let suffix = slot.as_ref().map(|slot| format!("_{}", slot.number)).unwrap_or_default();
        rename(&mut module, entry, &suffix);
        if let Some(Slot { file: Some(file), names, .. }) = slot {
            names.apply(&mut module, &program.module, file);
        }
        Self { module, entry, is_wrapped, suffix }
    }

    /// That of the function that the emulator calls.
    pub(super) fn symbol(&self) -> String {
        let entry = &self.module.functions[self.entry];
        if entry.linkage == Linkage::Internal {
            CSource::alias(&entry.name)
        } else {
            entry.name.clone()
        }
    }

    /// The names of all that its object may define, its entry first.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let others = self.module.functions.iter().filter(|(func, _)| *func != self.entry);
        let functions =
            [&self.module.functions[self.entry]].into_iter().chain(others.map(|it| it.1));
        functions.map(|it| &*it.name).chain(self.module.globals.values().map(|it| &*it.name))
    }

    /// `program`, from which it was made, under the same names for globals and declarations.
    pub(super) fn with_its_names(&self, program: &Program) -> Program {
        let mut program = program.clone();
        program.module.globals.clone_from(&self.module.globals);
        for (func, function) in program.module.functions.iter_mut() {
            function.name.clone_from(&self.module.functions[func].name);
        }
        program
    }

    /// A compiler's message about it, with the names that it would have alone.
    pub(super) fn without_suffix(&self, message: &str) -> String {
        let names = self.module.functions.values().map(|function| &function.name);
        names.fold(message.to_owned(), |text, name| {
            text.replace(name, name.trim_end_matches(&self.suffix))
        })
    }

    /// Whether a compiler's message speaks of one of its functions.
    pub(super) fn is_named_in(&self, message: &str) -> bool {
        let mut words =
            message.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        words.any(|word| word.ends_with(&self.suffix) && self.module.function_named(word).is_some())
    }
}

/// The one module of a batch.
pub(crate) fn joined<'a>(parts: impl IntoIterator<Item = &'a Module>) -> Module {
    let mut linker = Linker::default();
    parts.into_iter().for_each(|part| _ = linker.add(part));
    linker.finish()
}

/// The program under neutral names, so that no compiler takes a function for one of libc's, and
/// with everything that is compared visible from outside. One that stands for a C file stays as it is.
pub(crate) fn canonical(program: &Program) -> Program {
    let mut program = program.clone();
    if program.module.source.is_none() {
        rename(&mut program.module, program.entry, "");
    }
    program
}

pub(crate) fn rename(module: &mut Module, entry: Func, suffix: &str) {
    let (mut declared, mut defined, mut prototypes) = (0.., 0.., 0..);
    for (func, function) in module.functions.iter_mut() {
        function.name = if func == entry {
            function.linkage = Linkage::External;
            format!("{ENTRY}{suffix}")
        } else if function.linkage == Linkage::Prototype {
            format!("callback{}{suffix}", prototypes.next().unwrap_or(0))
        } else if function.is_declaration() {
            format!("ext{}{suffix}", declared.next().unwrap_or(0))
        } else {
            format!("helper{}{suffix}", defined.next().unwrap_or(0))
        };
    }
    for (global, variable) in module.globals.iter_mut() {
        variable.name = format!("{global}{suffix}");
        if !variable.read_only {
            variable.linkage = Linkage::External;
        }
    }
}

/// The name that each global and declaration of a file got in the first test of a batch to use it.
#[derive(Default)]
pub(crate) struct SharedNames {
    globals: HashMap<(usize, String), String>,
    /// A variadic function has a declaration for each list of argument types.
    declarations: HashMap<(usize, String, Signature), String>,
}

impl SharedNames {
    /// Gives those names to `module`, which is `original` renamed.
    fn apply(&mut self, module: &mut Module, original: &Module, file: usize) {
        for (global, variable) in
            original.globals.iter().filter(|(_, variable)| variable.can_be_shared())
        {
            let name = &mut module.globals[global].name;
            let first = self.globals.entry((file, variable.name.clone()));
            *name = first.or_insert(name.clone()).clone();
        }
        for (func, function) in original
            .functions
            .iter()
            .filter(|(_, it)| it.is_declaration() && it.linkage != Linkage::Prototype)
        {
            let name = &mut module.functions[func].name;
            let key = (file, function.name.clone(), function.signature().clone());
            *name = self.declarations.entry(key).or_insert(name.clone()).clone();
        }
    }
}
