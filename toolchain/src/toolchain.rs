//! What the rest of foldcheck asks of a compiler.

use std::any::Any;
use std::fmt::{Debug, Display};
use std::path::PathBuf;

use foldcheck_arch::Target;
use foldcheck_compiler::RuleCounts;
use foldcheck_ir::{Attributes, Dialect, Function, Module};

use crate::{
    Blame, Built, CDriver, Contrast, Error, FileNames, InputLanguage, Inquiry, IrPass, Isolated,
    LitTest, Setup, Step, Subject, Variations,
};

/// What a compiler's flags stand for.
#[derive(Debug, Default)]
pub struct Implied {
    /// What every function gets.
    pub attributes: Attributes,
    /// The names of the attributes that foldcheck cannot give a function.
    pub left_out: Vec<String>,
}

/// A compiler with its options. It prints as a SPEC, the same for all that run the same.
///
/// The methods that have a default are for what only some compilers offer.
pub trait Toolchain: Any + Debug + Display + Send + Sync {
    /// The ELF object of a module.
    fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>>;

    /// The IR that reaches the code generator.
    fn final_ir(&self, module: &Module, setup: &Setup) -> Built<String>;

    /// The commands that do what [`build`](Self::build) does, for people to run.
    fn steps(&self, target: Target, files: &FileNames<'_>) -> Vec<Step>;

    /// The syntax in which it is given its input.
    fn dialect(&self, setup: &Setup) -> Dialect;

    /// The files that change when it is rebuilt. Some may not exist.
    fn files(&self) -> Vec<PathBuf>;

    /// Finds the pass that is guilty of a failure.
    fn blame(&self, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error>;

    /// What it can be given. The first is the default.
    fn languages(&self) -> &'static [InputLanguage] {
        &[InputLanguage::Ir]
    }

    /// What it gets of a module, unless that has a [source](Module::source).
    fn language(&self, setup: &Setup) -> InputLanguage {
        if self.languages().contains(&setup.language) {
            setup.language
        } else {
            self.languages()[0]
        }
    }

    /// How to have it preprocess C, if it takes the usual flags for that.
    fn c_driver(&self, _target: Target) -> Option<CDriver> {
        None
    }

    /// The one planted fault that is enough for a failure.
    fn isolate(&self, _inquiry: &mut Inquiry<'_>) -> Result<Option<Isolated>, Error> {
        Ok(None)
    }

    /// The version that each of its tools states.
    fn versions(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it runs inside foldcheck, so that a build has no start-up cost.
    fn is_in_process(&self) -> bool {
        false
    }

    /// The one target that it compiles for, whatever a file or a function asks for.
    fn only_target(&self) -> Option<Target> {
        None
    }

    /// Whether it takes the generator's extensions, and passes structs and arrays by the AAPCS.
    fn takes_extensions(&self) -> bool {
        true
    }

    /// What a function has that it would decline, if that is known without a try.
    fn lacking(&self, _: &Module, _: &Function) -> Option<&'static str> {
        None
    }

    /// Whether its flags choose a CPU or features.
    fn chooses_cpu(&self) -> bool {
        false
    }

    /// Whether the features of its flags also hold in a function that lists its own.
    fn adds_features(&self) -> bool {
        false
    }

    /// Whether its flags ask for code or data that can be moved, which execute-only code cannot have.
    fn is_position_independent(&self) -> bool {
        false
    }

    /// Whether its flags say that no other thread exists, which lets it add stores.
    fn assumes_one_thread(&self) -> bool {
        false
    }

    /// The function attributes that its flags stand for. Flags that allow results which foldcheck
    /// does not model are an error.
    fn implied_attributes(&self, _setup: &Setup) -> Result<Implied, Error> {
        Ok(Implied::default())
    }

    /// Each flag that might relax floating point or change the ABI, with the build that lacks it and those before it.
    fn without_flags(&self) -> Vec<(String, Subject)> {
        Vec::new()
    }

    /// The options that may be added at the end of its SPEC, for other code with the same meaning.
    fn variations(&self, _target: Target) -> Variations {
        Variations::default()
    }

    /// Builds a trivial module, and makes an error of a flag that the compiler only warns of.
    fn trial_build(&self, trivial: &Module, setup: &Setup) -> Built<Vec<u8>> {
        self.build(trivial, setup)
    }

    /// The build to compare with if the user names none: the same compiler, not optimizing.
    fn default_baseline(&self) -> Option<Subject> {
        None
    }

    /// The same build in each installed release, oldest first, its own included.
    fn releases(&self) -> Vec<(u32, Subject)> {
        Vec::new()
    }

    /// The same build without the faults that were planted in it.
    fn without_faults(&self) -> Option<Subject> {
        None
    }

    /// The IR passes that its caller may run one by one, to check the IR after each.
    fn ir_passes(&self) -> Vec<IrPass> {
        Vec::new()
    }

    /// What is left to do after [`ir_passes`](Self::ir_passes), if it has any.
    fn back_end(&self) -> Option<Subject> {
        None
    }

    /// How often each of its rules has fired in those passes, by `pass/rule`.
    fn rule_counts(&self, _fired: &RuleCounts) -> Vec<(String, u64)> {
        Vec::new()
    }

    /// A test without checks for the compiler's own test suite, if it has one.
    fn suite_test(&self, _target: Target) -> Option<LitTest> {
        None
    }

    /// The same, with checks that wrong code fails.
    fn suite_test_against(
        &self,
        _contrast: &Contrast<'_>,
        _inquiry: &mut Inquiry<'_>,
    ) -> Result<Option<LitTest>, Error> {
        Ok(None)
    }
}
