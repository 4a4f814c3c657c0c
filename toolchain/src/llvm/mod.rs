//! LLVM's `opt`, `llc` and `clang`, alone or in a pipeline, where any command may join them.

mod blame;
mod flags;
mod implied;
mod releases;
mod stage;
mod suite;
mod tool;

use std::fmt;
use std::path::PathBuf;

use foldcheck_arch::Target;
use foldcheck_ir::{Dialect, Module};

use self::stage::Stage;
use self::tool::Tool;
use crate::pipeline::{self, Output};
use crate::spec::Words;
use crate::{
    Blame, Built, CDriver, Contrast, Error, FileNames, Implied, InputLanguage, Inquiry, LitTest,
    Setup, Step, Subject, Toolchain, Variations, c, spec, variation,
};

#[derive(Clone, Debug)]
struct Llvm {
    /// The last writes the object.
    stages: Vec<Stage>,
}

pub(crate) fn read(stages: &[Words]) -> Option<Result<Subject, Error>> {
    let has_tool = stages.iter().any(|words| Tool::named_by(words).is_some());
    has_tool.then(|| Llvm::new(stages).map(Subject::from))
}

impl Llvm {
    fn new(stages: &[Words]) -> Result<Self, Error> {
        let cpu = stages.iter().find_map(|words| words.value_of("mcpu"));
        let llvm = Self {
            stages: stages.iter().map(|words| Stage::new(words, cpu)).collect::<Result<_, _>>()?,
        };
        let is_misplaced = |(index, stage): (usize, &Stage)| {
            stage.tool().is_some_and(|tool| (tool == Tool::Opt) == (index == llvm.last()))
        };
        if llvm.stages.iter().enumerate().any(is_misplaced) {
            let problem = "must end with its one code generator, as `opt -O2 | llc -O0` does";
            return Err(Error::subject(llvm, problem));
        }
        Ok(llvm)
    }

    /// The index of the code generator.
    fn last(&self) -> usize {
        self.stages.len() - 1
    }

    /// Its first stages.
    fn front(&self, count: usize) -> Self {
        Self { stages: self.stages[..count].to_vec() }
    }

    fn is_all_llvm(&self) -> bool {
        self.stages.iter().all(|stage| stage.installed.is_some())
    }

    /// The release of its first stage, which decides the syntax that it reads.
    fn release(&self) -> Option<u32> {
        Some(self.stages.first()?.installed.as_ref()?.release)
    }
}

impl Toolchain for Llvm {
    fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>> {
        Ok(pipeline::run(self, module, setup, Output::Object)?.file)
    }

    fn final_ir(&self, module: &Module, setup: &Setup) -> Built<String> {
        if self.stages.len() == 1
            && (module.source.is_some() || self.language(setup) == InputLanguage::C)
        {
            return Ok(pipeline::run(self, module, setup, Output::Ir)?.text());
        }
        let setup = Setup { dialect: self.dialect(setup), ..setup.clone() };
        Ok(pipeline::run(&self.front(self.last()), module, &setup, Output::Ir)?.text())
    }

    fn steps(&self, target: Target, files: &FileNames<'_>) -> Vec<Step> {
        // Every later release reads bitcode, but not always the text.
        let ending = |index: usize| {
            let is_between_tools = self.stages[index..][..2].iter().all(|s| s.installed.is_some());
            if is_between_tools { "bc" } else { "ll" }
        };
        let words = |index: usize, input: &str, output: &str| {
            let mut words = self.stages[index].command_on(target, input, output);
            if files.is_c() && self.stages[index].tool() == Some(Tool::Clang) {
                c::add_flags(&mut words, files.flags);
            }
            words
        };
        files.chain(self.stages.len(), ending, words)
    }

    fn dialect(&self, setup: &Setup) -> Dialect {
        self.release().map_or(setup.dialect, Dialect::llvm)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.stages.iter().flat_map(|stage| stage.words.files()).collect()
    }

    fn languages(&self) -> &'static [InputLanguage] {
        match self.stages.first().map(Stage::tool) {
            Some(Some(Tool::Clang) | None) => &[InputLanguage::Ir, InputLanguage::C],
            Some(Some(Tool::Opt | Tool::Llc)) | None => &[InputLanguage::Ir],
        }
    }

    fn c_driver(&self, target: Target) -> Option<CDriver> {
        let clang = self.stages.first().filter(|stage| stage.tool() == Some(Tool::Clang))?;
        Some(CDriver { command: clang.command(target), defaults: Vec::new() })
    }

    fn blame(&self, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
        blame::find(self, inquiry)
    }

    fn versions(&self) -> Vec<String> {
        let tools = self.stages.iter().filter_map(|stage| stage.installed.as_ref());
        tools.map(|installed| format!("{}: {}", installed.tool, installed.version)).collect()
    }

    fn chooses_cpu(&self) -> bool {
        self.stages.iter().any(|stage| stage.words.chooses_cpu())
    }

    fn adds_features(&self) -> bool {
        self.stages.last().is_some_and(|stage| stage.tool() == Some(Tool::Llc))
    }

    fn is_position_independent(&self) -> bool {
        let model = self.stages[self.last()].words.value_of("relocation-model");
        model.is_some_and(|it| it != "static")
    }

    fn assumes_one_thread(&self) -> bool {
        self.stages.iter().any(|stage| stage.words.assumes_one_thread())
    }

    fn implied_attributes(&self, setup: &Setup) -> Result<Implied, Error> {
        let mut implied = implied::attributes(&self.stages, setup)?;
        if self.language(setup) == InputLanguage::C {
            // The front end sees the flags itself.
            implied.left_out.clear();
            implied.attributes.remove("minsize");
        }
        Ok(implied)
    }

    fn without_flags(&self) -> Vec<(String, Subject)> {
        let words: Vec<Words> = self.stages.iter().map(|stage| stage.words.clone()).collect();
        let build = |fewer: Vec<Words>| {
            let stages = self.stages.iter().zip(fewer);
            Self { stages: stages.map(|(stage, words)| Stage { words, ..stage.clone() }).collect() }
        };
        let fewer = spec::without_flags(&words, |name| !flags::is_level(name)).into_iter();
        fewer.map(|(flag, stages)| (flag, build(stages).into())).collect()
    }

    fn variations(&self, target: Target) -> Variations {
        let last = &self.stages[self.last()];
        match last.tool() {
            Some(Tool::Llc) => Variations::new(variation::LLC, &last.words, target),
            Some(Tool::Clang) => Variations::new(variation::CLANG, &last.words, target),
            Some(Tool::Opt) | None => Variations::default(),
        }
    }

    fn trial_build(&self, trivial: &Module, setup: &Setup) -> Built<Vec<u8>> {
        pipeline::trial_build(self, trivial, setup)
    }

    /// The last tool alone, at `-O0`.
    fn default_baseline(&self) -> Option<Subject> {
        Some(Self { stages: vec![self.stages.last()?.unoptimized()?] }.into())
    }

    fn releases(&self) -> Vec<(u32, Subject)> {
        releases::builds(self).into_iter().map(|(release, llvm)| (release, llvm.into())).collect()
    }

    fn suite_test(&self, target: Target) -> Option<LitTest> {
        self.is_all_llvm().then(|| suite::test(self, target))
    }

    fn suite_test_against(
        &self,
        contrast: &Contrast<'_>,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Option<LitTest>, Error> {
        if self.is_all_llvm() { suite::test_against(self, contrast, inquiry) } else { Ok(None) }
    }
}

impl fmt::Display for Llvm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        spec::write_stages(out, self.stages.iter().map(|stage| &stage.words))
    }
}
