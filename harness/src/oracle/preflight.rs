//! A few trivial functions before the real work, so that a broken set-up, another ABI or an unsound
//! flag gives one message and not a thousand findings.

use foldcheck_arch::{Architecture, Features as CpuFeatures, Target, VectorPassing};
use foldcheck_emu::{BuildAttributes, build_attributes, check_target};
use foldcheck_ir::{Case, Input, Interpreter, Module, Type, parse};
use foldcheck_toolchain::{Setup, Subject, byte_order};

use super::{Build, Oracle, Test, Verdict};
use crate::error::Error;

const INTEGERS: &str = "define i32 @f(i32 %a, i32 %b) {  %sum = add i32 %a, %b  ret i32 %sum  }";
/// Shows the float ABI, which an object need not state.
const FLOATS: &str = "define float @f(i32 %a, float %b) {  ret float %b  }";
/// The AAPCS aligns both, in registers and on the stack. The older APCS does not.
const PAIRS: &str =
    "define i64 @f(i32 %a, i64 %b, i32 %c, i64 %d) {  %sum = add i64 %b, %d  ret i64 %sum  }";
const VECTORS: &str = "define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) {  ret <4 x i32> %b  }";
/// Unrelated extensions. A compiler that fails on most has none; one that fails on one has a bug.
const EXTENSIONS: [&str; 3] = [
    "define void @f(ptr %p) {  store atomic i32 0, ptr %p monotonic, align 4  ret void  }",
    "define void @f(ptr %p) {  store i128 1, ptr %p  ret void  }",
    "define i32 @f(ptr byval([4 x i8]) align 4 %p) {  %x = load i32, ptr %p  ret i32 %x  }",
];
/// These instructions are an option of ARMv8-A.
const CRYPTO: &str = "declare i32 @llvm.arm.crc32w(i32, i32)
    declare i32 @llvm.arm.neon.sha1h(i32)
    declare <16 x i8> @llvm.arm.neon.aesmc(<16 x i8>)
    define i32 @f(i32 %x) {
      %y = call i32 @llvm.arm.crc32w(i32 %x, i32 %x)
      %z = call i32 @llvm.arm.neon.sha1h(i32 %y)
      ret i32 %z
    }
    define <16 x i8> @g(<16 x i8> %x) {
      %y = call <16 x i8> @llvm.arm.neon.aesmc(<16 x i8> %x)
      ret <16 x i8> %y
    }";
const ROUNDING: &str = include_str!("rounding.ll");
/// Its arguments, in the order of its comments.
const ROUNDING_INPUT: [u128; 7] =
    [0x3f80_0800, 0xbf80_1000, 0x40a0_0000, 0x8000_0000, 0x7f80_0000, 1, 0x7fc0_0000];

/// The types that the programs have, so that a compiler is not tried on others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TypesInUse {
    pub(crate) floats: bool,
    pub(crate) wide_integers: bool,
    pub(crate) vectors: bool,
    /// Whether they are generated, and may have extensions.
    pub(crate) extensions: bool,
}

impl TypesInUse {
    pub(crate) fn of<'a>(modules: impl Iterator<Item = &'a Module> + Clone) -> Self {
        let has = |wanted: fn(Type) -> bool| {
            let mut functions = modules.clone().flat_map(|module| module.functions.values());
            functions.any(|function| function.values().any(|value| wanted(function.ty(value))))
        };
        Self {
            floats: has(Type::is_float),
            wide_integers: has(|ty| ty.is_int() && ty.width().bits() > 32),
            vectors: has(Type::is_vector),
            extensions: false,
        }
    }
}

impl Oracle {
    /// Sets a subject up for a target, and checks that its code can be judged.
    pub(crate) fn preflight(
        &mut self,
        subject: &Subject,
        setup: &Setup,
        types: TypesInUse,
    ) -> Result<Build, Error> {
        let integers = probe(setup.target, INTEGERS, &[2, 0x4049_0fdb])?;
        let object = subject.trial_build(&integers.program.module, setup)?;
        let mut build = Build::new(subject, setup)?;
        // An object that cannot be read is reported below.
        let stated =
            object.ok().and_then(|object| build_attributes(&object).ok()).unwrap_or_default();
        build.setup.target = reconciled(&build, &stated)?;
        check_target(build.setup.target)
            .map_err(|error| Error::subject(subject, format!("cannot be tested: {error}")))?;
        build.runtime.check(build.setup.target).map_err(|error| Error::Usage(error.to_string()))?;

        let verdict = self.judge_alone(&build, &integers)?;
        require_right(&build, verdict, "a trivial function")?;
        if types.floats {
            let what = "a function that only returns its float argument (has it another float ABI, or does it need --without floats?)";
            match self.judge_alone(&build, &probe(setup.target, FLOATS, &[2, 0x4049_0fdb])?)? {
                // It may decline floats.
                Verdict::Skipped(_) => {}
                verdict => require_right(&build, verdict, what)?,
            }
        }
        // A fault that is planted in the built-in compiler's ABI is there to be found.
        if !subject.is_in_process() {
            self.check_abi(&mut build, types, &stated)?;
            build.lacks_extensions =
                types.extensions && !build.takes_c() && fails_on_extensions(&build)?;
            let may_have_crypto = types.extensions
                && !build.takes_c()
                && build.setup.target.architecture.includes(Architecture::V8a);
            build.has_crypto = may_have_crypto && compiles(&build, CRYPTO)?;
        }
        // After the ABI, since its probe has arguments too.
        if types.floats {
            self.check_rounding(&build)?;
        }
        Ok(build)
    }

    /// Only wrong code counts here. A crash is left for the campaign to find.
    fn check_abi(
        &mut self,
        build: &mut Build,
        types: TypesInUse,
        stated: &BuildAttributes,
    ) -> Result<(), Error> {
        const ARGUMENTS: [u128; 4] = [1, 0x2_0000_0003, 4, 0x50_0000_0060];
        let pairs = probe(build.setup.target, PAIRS, &ARGUMENTS)?;
        if let Some(flag) = self.guilty_flag(build, &pairs)? {
            return Err(Error::subject(build, format!("does not follow the AAPCS with {flag}")));
        }
        if types.wide_integers
            && let verdict @ Verdict::Wrong(Some(_), _) = self.judge_alone(build, &pairs)?
        {
            require_right(
                build,
                verdict,
                "a function that adds its i64 arguments (has it another ABI than the AAPCS?)",
            )?;
        }
        if types.vectors
            && build.setup.target.vector_passing != VectorPassing::Unspecified
            && let verdict @ Verdict::Wrong(Some(_), _) = self.judge_alone(
                build,
                &probe(build.setup.target, VECTORS, &[1, 2, 3, 4, 5, 6, 7, 8])?,
            )?
        {
            if VectorPassing::with(stated.features()) != VectorPassing::Unspecified {
                require_right(
                    build,
                    verdict,
                    "a function that only returns its vector argument (has it another ABI than the AAPCS?)",
                )?;
            }
            build.setup.target.vector_passing = VectorPassing::Unspecified;
        }
        Ok(())
    }

    /// Refuses a flag with which floats round otherwise, whatever it is called.
    fn check_rounding(&mut self, build: &Build) -> Result<(), Error> {
        // A function of the user's may have a fused multiply-add where the target has none.
        let has_fpu = build.setup.target.features.contains(CpuFeatures::VFP2);
        let fma = if has_fpu { r#""target-features"="+vfp4d16sp""# } else { "" };
        let test = probe(build.setup.target, &ROUNDING.replace("#0", fma), &ROUNDING_INPUT)?;
        self.guilty_flag(build, &test)?.map_or(Ok(()), |flag| {
            let problem = format!(
                "may change floating-point results with {flag}, so its code cannot be judged"
            );
            Err(Error::subject(build, problem))
        })
    }

    /// The flag without which a build is right on a probe that it gets wrong.
    fn guilty_flag(&mut self, build: &Build, test: &Test) -> Result<Option<String>, Error> {
        let fewer = build.subject.without_flags();
        if fewer.is_empty() || !matches!(self.judge_alone(build, test)?, Verdict::Wrong(Some(_), _))
        {
            return Ok(None);
        }
        for (flag, subject) in fewer {
            if matches!(self.judge_alone(&build.variant(subject), test)?, Verdict::Right) {
                return Ok(Some(flag));
            }
        }
        Ok(None)
    }
}

fn compiles(build: &Build, source: &str) -> Result<bool, Error> {
    let mut module = parse(source).map_err(|error| Error::Usage(error.to_string()))?.module;
    module.byte_order = byte_order(build.setup.target);
    Ok(build.compile(&module, build.setup.target)?.is_ok())
}

fn fails_on_extensions(build: &Build) -> Result<bool, Error> {
    let fails = |source| compiles(build, source).map(|it| !it);
    let [first, second, third] = EXTENSIONS;
    let (first, second) = (fails(first)?, fails(second)?);
    if first == second { Ok(first) } else { fails(third) }
}

/// The target in effect, given what an object says that it is for. Only a SPEC that chooses a CPU
/// may ask for more than the triple has.
fn reconciled(build: &Build, stated: &BuildAttributes) -> Result<Target, Error> {
    let mut target = build.setup.target;
    let architecture = stated.architecture().unwrap_or(target.architecture);
    if build.subject.chooses_cpu() {
        if let Some(cpu) = stated.cpu.filter(|&cpu| cpu != target.cpu) {
            target = target.with_cpu(cpu);
        }
        target.architecture = target.architecture.join(architecture).unwrap_or(architecture);
        target.features |= stated.features();
    } else if !(target.architecture.includes(architecture)
        && target.features.contains(stated.features()))
    {
        let own = Target { architecture, features: target.features | stated.features(), ..target };
        let problem = format!(
            "writes objects that {target} cannot run: they are for {}; give foldcheck their --target, or the SPEC its -mcpu",
            stated.cpu.map_or_else(|| own.processor(), |cpu| cpu.name.to_owned())
        );
        return Err(Error::subject(build, problem));
    }
    Ok(target)
}

fn require_right(build: &Build, verdict: Verdict, what: &str) -> Result<(), Error> {
    let problem = match verdict {
        Verdict::Right => return Ok(()),
        Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => reason,
        Verdict::Wrong(None, symptom) => {
            let first_lines: Vec<String> =
                symptom.output.lines().take(8).map(|line| format!("\n  {line:.300}")).collect();
            format!("it {}{}", symptom.actual, first_lines.concat())
        }
        Verdict::Wrong(_, symptom) => {
            format!("{} should be {}, but is {}", symptom.place, symptom.expected, symptom.actual)
        }
    };
    Err(Error::subject(build, format!("fails for {} on {what}: {problem}", build.setup.target)))
}

fn probe(target: Target, source: &str, arguments: &[u128]) -> Result<Test, Error> {
    let test = || {
        let module = Module { byte_order: byte_order(target), ..parse(source).ok()?.module };
        let (program, _) = module.extract(module.functions.keys().next()?);
        let input = Input::new(arguments.iter().copied());
        let case = Case::new(&mut Interpreter::new(&program), input).ok()?;
        Some(Test::new(program, vec![case]))
    };
    test().ok_or_else(|| Error::Usage("foldcheck cannot read its own probe".to_owned()))
}
