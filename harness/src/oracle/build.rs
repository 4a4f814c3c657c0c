//! A subject, set up for a target.

use std::sync::Arc;

use foldcheck_arch::{Features, Target, VectorPassing};
use foldcheck_emu::Runtime;
use foldcheck_ir::{Attributes, Dialect, Function, Module};
use foldcheck_toolchain::{Built, Implied, InputLanguage, Setup, Subject};

use super::abi::Reach;
use super::read_runtime;
use crate::error::Error;

const CPU: &str = "target-cpu";
const FEATURES: &str = "target-features";
const SOFT_FLOAT: &str = "use-soft-float";
/// Those with which a function refines the target.
pub(super) const TARGET_ATTRIBUTES: [&str; 3] = [CPU, FEATURES, SOFT_FLOAT];

/// A subject with what its flags come to.
#[derive(Clone, Debug)]
pub(crate) struct Build {
    pub(crate) subject: Subject,
    /// Its target is the one in effect: the triple, refined by the subject's flags.
    pub(crate) setup: Setup,
    /// What every function gets, because the flags stand for it.
    pub(super) attributes: Attributes,
    /// What the setup's runtime files hold.
    pub(super) runtime: Arc<Runtime>,
    /// The attributes that the flags also stand for, and that no function gets.
    pub(crate) left_out: Vec<String>,
    /// Whether it failed on the probes for extensions.
    pub(crate) lacks_extensions: bool,
    /// Whether it compiled the probe for the instructions of cryptography.
    pub(crate) has_crypto: bool,
    /// The options at the end of its SPEC that a campaign has drawn.
    pub(crate) drawn_flags: Vec<String>,
}

/// Whether a function chooses a CPU or features.
fn has_own_target(function: &Function) -> bool {
    TARGET_ATTRIBUTES
        .iter()
        .any(|key| function.attributes.get(key).is_some_and(|value| value != "false"))
}

impl Build {
    /// Asks the compiler what its flags mean. [`Oracle::preflight`](super::Oracle::preflight) also
    /// checks that its code can be judged.
    pub(crate) fn new(subject: &Subject, setup: &Setup) -> Result<Self, Error> {
        let Implied { mut attributes, left_out } = subject.implied_attributes(setup)?;
        let target =
            setup.target.refined(attributes.get(CPU), attributes.get(FEATURES).unwrap_or_default());
        let target = target
            .map_err(|error| Error::subject(subject, format!("cannot be tested: {error}")))?;
        // These reach the code generator as flags.
        attributes.remove(CPU);
        attributes.remove(FEATURES);
        let runtime = Arc::new(read_runtime(setup)?);
        Ok(Self {
            subject: subject.clone(),
            setup: Setup { target, ..setup.clone() },
            attributes,
            runtime,
            left_out,
            lacks_extensions: false,
            has_crypto: false,
            drawn_flags: Vec::new(),
        })
    }

    /// A variant of the subject for the same CPU: another release, fewer passes, or no optimization.
    pub(crate) fn variant(&self, subject: Subject) -> Self {
        Self { subject, ..self.clone() }
    }

    /// The same for `spec` with some [drawn options](foldcheck_toolchain::Variations).
    pub(crate) fn with_drawn_flags(&self, spec: &str, flags: &[String]) -> Result<Self, Error> {
        let subject = Subject::new(&format!("{spec} {}", flags.join(" ")))?;
        let Self { attributes, .. } = Self::new(&subject, &self.setup)?;
        let mut build = Self { subject, attributes, drawn_flags: flags.to_vec(), ..self.clone() };
        build.allow_as(self);
        Ok(build)
    }

    /// Its SPEC without the drawn options.
    pub(crate) fn given_spec(&self) -> String {
        let spec = self.to_string();
        spec.strip_suffix(&self.drawn_flags.join(" ")).unwrap_or(&spec).trim_end().to_owned()
    }

    /// Allows it the results that the flags of `subject` allow, since both compile the user's program.
    pub(crate) fn allow_as(&mut self, subject: &Self) {
        for key in subject.attributes.keys() {
            let mut one = Attributes::default();
            one.set(key, subject.attributes.get(key).unwrap_or_default());
            if one.changes_meaning() {
                self.attributes.add_missing(&one);
            }
        }
    }

    /// Whether a test that is prepared for one serves the other.
    pub(crate) fn takes_same_input(&self, other: &Self) -> bool {
        let subject = |it: &Subject| {
            (
                it.only_target(),
                it.adds_features(),
                it.assumes_one_thread(),
                it.dialect(&self.setup),
                it.languages(),
            )
        };
        (self.setup.target, &self.attributes, subject(&self.subject))
            == (other.setup.target, &other.attributes, subject(&other.subject))
    }

    /// Gives each defined function the attributes that the flags stand for.
    pub(crate) fn add_attributes(&self, module: &mut Module) {
        let defined = module.functions.values_mut().filter(|function| !function.is_declaration());
        defined.for_each(|function| function.attributes.add_missing(&self.attributes));
    }

    /// The target in effect for a module, whose functions may refine it; or why there is none.
    pub(crate) fn target_for(&self, module: &Module) -> Result<Target, String> {
        let mut target = self.setup.target;
        // A function of C has only the CPU of the flags.
        if self.subject.only_target().is_some() || self.language_of(module) == InputLanguage::C {
            return Ok(target);
        }
        let defined = module.functions.values().filter(|function| !function.is_declaration());
        let (own, others): (Vec<_>, Vec<_>) =
            defined.partition(|function| has_own_target(function));
        for (index, function) in own.into_iter().enumerate() {
            let own = self.refined_by(function)?;
            target = if index == 0 { own } else { union(target, own)? };
            foldcheck_emu::check_target(target).map_err(|error| error.to_string())?;
        }
        target.is_execute_only &= others.is_empty() || self.setup.target.is_execute_only;
        target.strict_alignment &= others.is_empty() || self.setup.target.strict_alignment;
        Ok(target)
    }

    fn refined_by(&self, function: &Function) -> Result<Target, String> {
        let (of_flags, attributes) = (self.setup.target, &function.attributes);
        let soft_float =
            if attributes.get(SOFT_FLOAT) == Some("true") { ",+soft-float" } else { "" };
        let features = format!("{}{soft_float}", attributes.get(FEATURES).unwrap_or_default());
        let has_flags = self.subject.adds_features() || attributes.get(FEATURES).is_none();
        let [strict_alignment, is_execute_only] =
            [of_flags.strict_alignment, of_flags.is_execute_only].map(|it| it && has_flags);
        let mut target = Target { strict_alignment, is_execute_only, ..of_flags }
            .refined(attributes.get(CPU), &features)
            .map_err(|error| error.to_string())?;
        // llc adds its flags' features to a function's own, which would undo a `-neon`.
        if of_flags.features.contains(Features::NEON) && !target.features.contains(Features::NEON) {
            target.flags.llc = &[];
        }
        // clang gives its flags' features to a function that names only a CPU.
        let inherits = !self.subject.adds_features() && attributes.get(FEATURES).is_none();
        if self.subject.chooses_cpu() || inherits {
            let Target { strict_alignment, is_execute_only, .. } = target;
            target = Target {
                strict_alignment,
                is_execute_only,
                ..union(target, of_flags).unwrap_or(target)
            };
        }
        // clang does not add the features of its flags, and releases differ in which CPUs imply NEON.
        let keeps_unit = self.subject.adds_features() && attributes.get(CPU).is_none();
        if !keeps_unit
            && !features.split(',').any(|feature| matches!(feature, "+neon" | "+mve" | "+mve.fp"))
        {
            target.vector_passing = VectorPassing::Unspecified;
        }
        Ok(target)
    }

    /// Whether it is given C for what is generated, and for `.ll` files.
    pub(crate) fn takes_c(&self) -> bool {
        self.subject.language(&self.setup) == InputLanguage::C
    }

    /// What it is given of a module.
    pub(crate) fn language_of(&self, module: &Module) -> InputLanguage {
        if module.source.is_some() { InputLanguage::C } else { self.subject.language(&self.setup) }
    }

    /// Which signatures of a module's entry it is trusted to pass as foldcheck does.
    pub(super) fn entry_reach(&self, module: &Module) -> Reach {
        let most = if module.source.is_some() { Reach::Llvm } else { Reach::Composites };
        self.callee_reach(module).min(most)
    }

    /// The same for a declared function. What clang makes of a signature in C follows the AAPCS.
    pub(super) fn callee_reach(&self, module: &Module) -> Reach {
        match self.subject.takes_extensions() {
            true if self.takes_c() && module.source.is_none() => Reach::Composites,
            true => Reach::Llvm,
            false => Reach::Scalars,
        }
    }

    /// Whether the IR that it reads is that of an earlier release of LLVM.
    pub(crate) fn predates(&self, release: u32) -> bool {
        !self.takes_c() && self.subject.dialect(&self.setup) < Dialect::llvm(release)
    }

    /// The setup for modules whose target in effect is `target`.
    pub(crate) fn setup_for(&self, target: Target) -> Setup {
        Setup { target, ..self.setup.clone() }
    }

    pub(crate) fn compile(&self, module: &Module, target: Target) -> Built<Vec<u8>> {
        self.subject.build(module, &self.setup_for(target))
    }
}

/// A target that runs the code of both.
fn union(one: Target, other: Target) -> Result<Target, String> {
    let architecture = one.architecture.join(other.architecture);
    Ok(Target {
        architecture: architecture.ok_or("its functions are for CPUs of different profiles")?,
        features: one.features | other.features,
        strict_alignment: one.strict_alignment && other.strict_alignment,
        is_execute_only: one.is_execute_only && other.is_execute_only,
        vector_passing: one.vector_passing.min(other.vector_passing),
        ..one
    })
}

impl std::fmt::Display for Build {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.subject.fmt(out)
    }
}
