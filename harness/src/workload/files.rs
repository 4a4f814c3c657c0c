//! The functions of the user's files.

use foldcheck_gen::{Features, InputSearch, Inputs};
use foldcheck_ir::{Func, Function, Input, Interpreter, Op, Program};

use super::{FileTarget, Latitude, Source, Takers, values};
use crate::error::Error;
use crate::finding::Origin;
use crate::oracle::TypesInUse;

/// What a run of an input that the user gives may take by default.
const GIVEN_INPUT_STEPS: u32 = 10_000_000;

#[derive(Debug)]
struct Entry {
    source: usize,
    name: String,
    /// Or why the parser skipped it.
    func: Result<Func, String>,
}

/// Each defined function is one program, with all that it calls.
#[derive(Debug)]
pub struct Files {
    /// Decides the inputs that are searched for.
    pub seed: u64,
    /// Inputs to use instead, each as `V,V`: a value for every lane of every argument.
    pub inputs: Vec<String>,
    /// Only those that speak of inputs matter.
    pub features: Features,
    /// How many instructions one run may execute; see [`InputSearch::steps`].
    pub steps: Option<u32>,
    /// How many other files the user named, which could not be read.
    pub unreadable: usize,
    /// Whether the user named each function.
    pub(super) is_selected: bool,
    sources: Vec<Source>,
    entries: Vec<Entry>,
}

impl Files {
    /// All the functions of these files.
    pub fn new(sources: Vec<Source>) -> Self {
        let mut entries = Vec::new();
        for (source, Source { parsed, c, .. }) in sources.iter().enumerate() {
            let is_own = |function: &Function| c.as_ref().is_none_or(|file| file.defines(function));
            let defined = parsed
                .module
                .functions
                .iter()
                .filter(|(_, function)| !function.is_declaration() && is_own(function));
            entries.extend(defined.map(|(func, function)| Entry {
                source,
                name: function.name.clone(),
                func: Ok(func),
            }));
            entries.extend(parsed.skipped.iter().map(|skip| Entry {
                source,
                name: skip.name.clone(),
                func: Err(skip.reason.clone()),
            }));
        }
        Self {
            seed: 0,
            inputs: Vec::new(),
            features: Features::ALL,
            steps: None,
            unreadable: 0,
            is_selected: false,
            sources,
            entries,
        }
    }

    /// Keeps only the functions of these names, with or without `@`.
    pub fn select(&mut self, names: &[String]) -> Result<(), Error> {
        let is_named = |entry: &Entry, name: &str| {
            entry.name == name || Some(&*entry.name) == name.strip_prefix('@')
        };
        if let Some(missing) =
            names.iter().find(|name| !self.entries.iter().any(|entry| is_named(entry, name)))
        {
            return Err(Error::Usage(format!("no function named `{missing}` is defined")));
        }
        self.entries.retain(|entry| names.iter().any(|name| is_named(entry, name)));
        self.is_selected = true;
        Ok(())
    }

    pub(super) fn types(&self) -> TypesInUse {
        TypesInUse::of(self.sources.iter().map(|source| &source.parsed.module))
    }

    pub(super) fn has_c(&self) -> bool {
        self.sources.iter().any(|source| source.c.is_some())
    }

    pub(super) fn latitudes(&self, position: u64, program: &Program) -> Vec<Latitude> {
        let permissions = program.removed().into_iter().filter(|removed| removed.is_permission);
        let lost = permissions.map(|it| {
            Latitude::total(format!("{} was removed from it and may allow that", it.name))
        });
        let of_c =
            self.sources[self.file(position)].c.iter().flat_map(|file| file.latitudes(program));
        lost.chain(of_c).collect()
    }

    pub(super) fn file(&self, position: u64) -> usize {
        self.entries[position as usize].source
    }

    pub(super) fn target(&self, position: u64) -> &FileTarget {
        &self.sources[self.file(position)].target
    }

    /// Where to end a batch of at most `most` functions, after at least `least` if there are so
    /// many. A file is split only if it must be, since its functions may affect each other's code.
    pub(super) fn batch_end(&self, start: u64, least: u64, most: u64) -> u64 {
        let source = |position: u64| self.entries.get(position as usize).map(|entry| entry.source);
        let limit = self.size().min(start + most);
        let mut file_ends = (start + 1..=limit).filter(|&end| source(end) != source(end - 1));
        file_ends
            .clone()
            .find(|end| end - start >= least)
            .or(file_ends.next_back())
            .unwrap_or(limit)
    }

    pub(super) fn size(&self) -> u64 {
        self.entries.len() as u64
    }

    pub(super) fn origin(&self, position: u64) -> Origin {
        let entry = &self.entries[position as usize];
        Origin {
            function: entry.name.clone(),
            file: Some(self.sources[entry.source].path.display().to_string()),
        }
    }

    pub(super) fn program(&self, position: u64) -> Result<Program, String> {
        let entry = &self.entries[position as usize];
        let source = &self.sources[entry.source];
        let (mut program, _) = source.parsed.module.extract(entry.func.clone()?);
        if let Some(file) = &source.c {
            program.module.source = Some(file.source_for(program.function())?);
        }
        if memory_needed(&program) >= Interpreter::MAX_MEMORY_BYTES as u64 {
            return Err(format!(
                "its globals and allocas exceed the limit of {} KiB",
                Interpreter::MAX_MEMORY_BYTES >> 10
            ));
        }
        Ok(program)
    }

    pub(super) fn make(&self, position: u64, takers: &Takers) -> Result<(Program, Inputs), String> {
        let mut program = self.program(position)?;
        takers.adopt(&mut program);
        let mut search = InputSearch::thorough(self.seed);
        (search.features, search.steps) = (self.features, self.steps);
        let inputs = if self.inputs.is_empty() {
            search.run(&program)
        } else {
            self.given_inputs(&program)?
        };
        Ok((program, inputs))
    }

    fn given_inputs(&self, program: &Program) -> Result<Inputs, String> {
        let read = |text: &String| {
            values::read(text, program, self.seed)
                .map(|input| Input { steps: self.steps.or(Some(GIVEN_INPUT_STEPS)), ..input })
                .map_err(|problem| format!("--input '{text}' {problem}"))
        };
        Ok(Inputs::given(program, self.inputs.iter().map(read).collect::<Result<Vec<_>, _>>()?))
    }
}

/// Past the interpreter's limit nothing could be compared, and a compiler may rightly refuse.
fn memory_needed(program: &Program) -> u64 {
    let globals =
        program.module.globals.values().map(|variable| (&variable.layout, variable.align));
    let allocas =
        program.module.functions.values().flat_map(Function::all_ops).filter_map(|(_, op)| {
            if let Op::Alloca { layout, align } = op { Some((layout, *align)) } else { None }
        });
    globals
        .chain(allocas)
        .map(|(layout, align)| u64::from(layout.size()) + u64::from(align.bytes()))
        .sum()
}
