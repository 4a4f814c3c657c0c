//! A SPEC, and the toolchain that it names.

use std::any::Any;
use std::fmt;
use std::fs::Metadata;
use std::ops::Deref;
use std::sync::Arc;
use std::time::SystemTime;

use foldcheck_ir::{Module, NotInC};

use crate::pipeline;
use crate::spec::Words;
use crate::{
    Contrast, Error, Fault, Inquiry, LitTest, Setup, Toolchain, builtin, command, gcc, harmless,
    llvm, spec,
};

/// Reads the words of each stage of a SPEC, unless they are for another kind of toolchain.
type Reader = fn(&[Words]) -> Option<Result<Subject, Error>>;

/// Every kind of toolchain but `command`, which takes what they leave.
const READERS: &[Reader] = &[builtin::read, gcc::read, llvm::read];

/// A compiler with its options.
#[derive(Clone, Debug)]
pub struct Subject {
    /// As the user wrote it.
    spec: String,
    toolchain: Arc<dyn Toolchain>,
}

impl Subject {
    /// Reads a SPEC, and asks each tool in it that foldcheck knows for its release.
    pub fn new(spec: &str) -> Result<Self, Error> {
        let stages = spec::split(spec)?;
        let known = READERS.iter().find_map(|read| read(&stages));
        let subject = known.unwrap_or_else(|| command::read(&stages))?;
        Ok(Self { spec: spec.trim().to_owned(), ..subject })
    }

    /// Whether a stranger's SPEC can do nothing but compile. This runs nothing.
    pub fn is_harmless(spec: &str) -> bool {
        spec::split(spec).is_ok_and(|stages| {
            builtin::read(&stages).is_some() || stages.iter().all(harmless::is_harmless)
        })
    }

    /// Whether a SPEC names GCC. This runs nothing.
    pub fn is_gcc(spec: &str) -> bool {
        spec::split(spec).is_ok_and(|stages| stages.iter().any(gcc::is_named_by))
    }

    /// A module as it is given it.
    pub fn input_text(&self, module: &Module, setup: &Setup) -> Result<String, NotInC> {
        pipeline::input_text(&**self, module, setup)
    }

    /// The built-in compiler with one fault, and with no fold but the one that the fault is in.
    pub fn planted(fault: Fault) -> Self {
        builtin::Builtin::planted(fault).into()
    }

    pub(crate) fn downcast<T: Toolchain>(&self) -> Option<&T> {
        (&*self.toolchain as &dyn Any).downcast_ref()
    }

    /// The size and the date of each of its files, which change when it is rebuilt.
    pub fn stamps(&self) -> Vec<(u64, Option<SystemTime>)> {
        let found = self.files().into_iter().filter_map(|file| file.metadata().ok());
        found.filter(Metadata::is_file).map(|file| (file.len(), file.modified().ok())).collect()
    }

    /// A regression test that only compiles.
    pub fn regression_test(&self, setup: &Setup) -> LitTest {
        self.suite_test(setup.target).unwrap_or_else(|| LitTest::through_foldcheck(self, setup))
    }

    /// A regression test with checks that the wrong code fails.
    pub fn regression_test_against(
        &self,
        contrast: &Contrast<'_>,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<LitTest, Error> {
        let own = self.suite_test_against(contrast, inquiry)?;
        Ok(own
            .unwrap_or_else(|| LitTest::through_foldcheck(self, inquiry.setup).checking(contrast)))
    }
}

impl<T: Toolchain> From<T> for Subject {
    fn from(toolchain: T) -> Self {
        Self { spec: toolchain.to_string(), toolchain: Arc::new(toolchain) }
    }
}

impl Deref for Subject {
    type Target = dyn Toolchain;

    fn deref(&self) -> &Self::Target {
        &*self.toolchain
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spec)
    }
}

/// Subjects are equal if they run the same, however they were spelled.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.toolchain.to_string() == other.toolchain.to_string()
    }
}
