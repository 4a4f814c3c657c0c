//! One trivial function before the real work, so that a broken set-up gives one message and not a
//! thousand findings.

use foldcheck_ir::{Case, Input, Interpreter, parse};
use foldcheck_toolchain::Subject;

use super::{CompilerInput, Oracle, Test, Verdict};
use crate::error::Error;

const INTEGERS: &str = "define i32 @f(i32 %a, i32 %b) {  %sum = add i32 %a, %b  ret i32 %sum  }";
/// Shows the float ABI, which an object need not state.
const FLOATS: &str = "define float @f(i32 %a, float %b) {  ret float %b  }";

impl Oracle {
    pub(crate) fn preflight(&mut self, subject: &Subject, with_floats: bool) -> Result<(), Error> {
        let integers =
            trivial(INTEGERS).ok_or_else(|| Error::subject(subject, "cannot be tried out"))?;
        let source = CompilerInput::new(&integers.program, None, self.setup.target);
        subject.check_flags(&source.module, &self.setup)?;
        self.try_out(subject, &integers, "a trivial function")?;
        match trivial(FLOATS).filter(|_| with_floats) {
            Some(floats) => self.try_out(
                subject,
                &floats,
                "a function that only returns its float argument (has it another float ABI, or does it need --without floats?)",
            ),
            None => Ok(()),
        }
    }

    fn try_out(&mut self, subject: &Subject, test: &Test, what: &str) -> Result<(), Error> {
        let problem = match self.judge_alone(subject, test)? {
            Verdict::Right => return Ok(()),
            Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => reason,
            Verdict::Wrong(None, symptom) => {
                let first_lines: Vec<String> =
                    symptom.output.lines().take(8).map(|line| format!("\n  {line:.300}")).collect();
                format!("it {}{}", symptom.actual, first_lines.concat())
            }
            Verdict::Wrong(_, symptom) => format!(
                "{} should be {}, but is {}",
                symptom.place, symptom.expected, symptom.actual
            ),
        };
        Err(Error::subject(
            subject,
            format!("fails for {} on {what}: {problem}", self.setup.target),
        ))
    }
}

fn trivial(source: &str) -> Option<Test> {
    let module = parse(source).ok()?.module;
    let (program, _) = module.extract(module.functions.keys().next()?);
    let case = Case::new(&mut Interpreter::new(&program), Input::new([2, 0x4049_0fdb])).ok()?;
    Some(Test { program, cases: vec![case] })
}
