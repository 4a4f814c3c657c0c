//! Makes a program of each function of a C file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldcheck_ir::{
    Align, CDialect, CSource, Constant, Function, Initializer, Layout, Linkage, Module, Op, Parsed,
    Passing, Rng, Scalar, Type, is_identifier,
};
use foldcheck_toolchain::{
    FrontEnd, Setup, Subject, Translation, is_meaning_flag, reference_clang,
};

use super::compile_commands::Databases;
use super::{CFile, Facts};
use crate::error::Error;
use crate::oracle::Build;
use crate::workload::{FileTarget, Source};

/// The functions of the C library that clang turns into IR, so that compilers may know them too. Any
/// other is called as the text says.
const BUILTINS: [&str; 10] = [
    "memcpy",
    "memmove",
    "memset",
    "abs",
    "labs",
    "llabs",
    "fabs",
    "fabsf",
    "copysign",
    "copysignf",
];

/// Reads C files as a subject does.
pub struct CReader {
    /// The subject's, unless it is a command whose flags are unknown.
    own: Option<FrontEnd>,
    clang: FrontEnd,
    /// `-I` and `-D`, for every file.
    options: Vec<String>,
    databases: Databases,
    dialect: CDialect,
}

fn parse(path: &Path, ir: &str) -> Result<Parsed, Error> {
    foldcheck_ir::parse(ir).map_err(|error| {
        Error::content(path, format_args!("foldcheck cannot read clang's IR of it: {error}"))
    })
}

impl CReader {
    /// `options` are for the preprocessor.
    pub fn new(subject: &Subject, setup: &Setup, options: Vec<String>) -> Result<Self, Error> {
        let own = FrontEnd::of(subject, setup);
        let in_effect = Build::new(subject, setup)?.setup;
        let clang = FrontEnd::of(&reference_clang(in_effect.target)?, &in_effect);
        let clang = clang.ok_or_else(|| Error::Usage("checking C needs clang".to_owned()))?;
        Ok(Self { own, clang, options, databases: Databases::default(), dialect: setup.c_dialect })
    }

    /// Takes the flags of files from this `compile_commands.json`, and gives its C files. Without
    /// it, a file's flags come from the nearest one above it.
    pub fn use_database(&mut self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        self.databases.add(path)
    }

    fn flags_for(&mut self, path: &Path) -> Result<Vec<String>, Error> {
        std::fs::File::open(path).map_err(Error::file(path))?;
        Ok([self.databases.flags_for(path)?, self.options.clone()].concat())
    }

    /// A file that is only to be compiled.
    pub fn preprocess(&mut self, path: &Path) -> Result<Source, Error> {
        let flags = self.flags_for(path)?;
        let text = self.own.as_ref().unwrap_or(&self.clang).preprocess(path, &flags)?;
        let text = text
            .map_err(|said| Error::content(path, format_args!("it does not compile:\n{said}")))?;
        let flags = flags.into_iter().filter(|flag| is_meaning_flag(flag)).collect();
        let mut source = Source::new(path, parse(path, "")?);
        source.parsed.module.source =
            Some(CSource { text, flags, appendix: BTreeMap::new() }.into());
        Ok(source)
    }

    /// A file with the IR of its functions.
    pub fn read(&mut self, path: &Path) -> Result<Source, Error> {
        let mut source =
            CSource::clone(&self.preprocess(path)?.parsed.module.source.unwrap_or_default());
        let mut meaning =
            [self.own.as_ref().map(FrontEnd::meaning).unwrap_or_default(), source.flags.clone()]
                .concat();
        meaning.retain(|flag| !flag.starts_with("-fno-builtin"));
        let with = |more: &[&str]| {
            [meaning.clone(), more.iter().map(|&it| it.to_owned()).collect()].concat()
        };
        let refusal = |said| {
            Error::content(
                path,
                format_args!("clang, which gives the reference, does not compile it:\n{said}"),
            )
        };

        // The first run shows which functions it calls.
        let (mut text, survey) = (source.text.clone(), with(&["-fno-builtin", "-Wpadded"]));
        let mut first = self.clang.translate(&text, &survey)?;
        let has_other_headers = first.is_err();
        if has_other_headers {
            // Such headers as `arm_neon.h` are each compiler's own.
            let flags = [meaning.clone(), self.flags_for(path)?].concat();
            text = self.clang.preprocess(path, &flags)?.map_err(refusal)?;
            first = self.clang.translate(&text, &survey)?;
        }
        let first = first.map_err(refusal)?;
        let mut plain_calls = no_builtins(&parse(path, &first.ir)?.module, &BUILTINS);
        plain_calls.push("-Wunsequenced".to_owned());
        let second =
            self.clang.translate(&text, &[meaning, plain_calls].concat())?.map_err(refusal)?;
        let mut parsed = parse(path, &second.ir)?;

        source.flags.extend(no_builtins(&parsed.module, &[]));
        source.appendix = define_externals(&mut parsed.module, &second.ir);
        let mut facts = Facts::new(&text, &parsed.module, [&first, &second], self.own.is_some());
        if has_other_headers {
            facts.note_other_headers(&std::fs::read(path).map_err(Error::file(path))?);
        }
        let file = CFile {
            with_aliases: (self.dialect == CDialect::Gnu)
                .then(|| with_aliases(&source, &parsed.module).into()),
            source: source.into(),
            borrowed: borrowed(&second),
            facts,
        };
        parsed.skipped.retain(|skipped| !file.borrowed.contains(&skipped.name));
        for function in parsed.module.functions.values_mut() {
            // The compiler gets the text, from which nothing is removed.
            function.removed.retain(|removed| removed.is_permission);
            forget_result(function);
        }
        parsed.module.is_strict = true;
        Ok(Source { target: FileTarget::Unstated, c: Some(file), ..Source::new(path, parsed) })
    }
}

/// The flags that keep a compiler from replacing or dropping the calls of a module.
fn no_builtins(module: &Module, except: &[&str]) -> Vec<String> {
    let ops = module.functions.values().flat_map(Function::all_ops);
    let called = ops.filter_map(|(_, op)| {
        if let Op::Call { callee, .. } = op { Some(&module.functions[*callee]) } else { None }
    });
    let named = called.filter(|it| {
        it.linkage == Linkage::External && (!it.is_declaration() || !except.contains(&&*it.name))
    });
    let mut flags = Vec::from_iter(
        named.map(|it| format!("-fno-builtin-{}", it.name)).filter(|it| is_meaning_flag(it)),
    );
    flags.sort();
    flags.dedup();
    flags
}

fn borrowed(translation: &Translation) -> Vec<String> {
    let lines =
        translation.ir.lines().filter(|line| line.starts_with("define available_externally"));
    lines.filter_map(|line| Some(line.split_once('@')?.1.split_once('(')?.0.to_owned())).collect()
}

fn with_aliases(source: &CSource, module: &Module) -> CSource {
    let mut source = source.clone();
    let statics = module
        .functions
        .values()
        .filter(|it| it.linkage == Linkage::Internal && !it.is_declaration());
    for Function { name, .. } in statics.filter(|it| is_identifier(&it.name)) {
        let line = format!(
            "extern __typeof__({name}) {} __attribute__((alias(\"{name}\")));",
            CSource::alias(name)
        );
        source.appendix.insert(name.clone(), line);
    }
    source
}

/// Assembly that defines each `extern` variable, so that the compiler knows no more of it than it
/// would. A `const` one gets fixed bytes, since nothing may change it.
fn define_externals(module: &mut Module, ir: &str) -> BTreeMap<String, String> {
    let declared = ir.lines().filter_map(|line| line.strip_prefix('@')?.split_once(" = extern"));
    let declared = BTreeMap::from_iter(
        declared.filter(|(name, rest)| is_identifier(name) && !rest.contains("thread_local")),
    );
    let mut lines = BTreeMap::new();
    for variable in module.globals.values_mut() {
        let Some(rest) = declared.get(&*variable.name) else { continue };
        let (name, size, align) =
            (&variable.name, variable.layout.size(), variable.align.max(Align::WORD).bytes());
        let mut definition = format!(".comm {name}, {size}, {align}");
        if rest.contains(" constant ") {
            let mut bytes = vec![0; size as usize];
            if !rest.contains("ptr") && !rest.contains('%') {
                Rng::new(size.into()).fill(&mut bytes);
            }
            let numbers = Vec::from_iter(bytes.iter().map(u8::to_string)).join(",");
            definition = format!(
                ".pushsection .rodata; .balign {align}; .global {name}; {name}: .byte {numbers}; .popsection"
            );
            (variable.read_only, variable.layout) = (true, Layout::array(size, Scalar::I8));
            variable.initializer = Initializer::Bytes(bytes);
        }
        lines.insert(name.clone(), format!("__asm__(\"{definition}\");"));
    }
    lines
}

/// What a function does not set of the struct that it returns may be anything.
fn forget_result(function: &mut Function) {
    let (Some(&entry), Some(first)) =
        (function.blocks().first(), function.signature().params.first())
    else {
        return;
    };
    let Passing::StructReturn { bytes, .. } = first.passing else { return };
    let (byte, length) =
        (function.constant(Type::I8, Constant::UNDEF), function.bits(Type::I32, bytes.into()));
    let fill = Op::MemSet {
        dest: function.params()[0],
        byte,
        length,
        align: Align::BYTE,
        volatile: false,
    };
    let fill = function.create(Type::Void, fill);
    function.insts_mut(entry).insert(0, fill);
}
