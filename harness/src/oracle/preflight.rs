//! One trivial function before the real work, so that a broken set-up gives one message and not a
//! thousand findings.

use foldcheck_ir::Case;
use foldcheck_ir::{Input, Interpreter, parse};

use super::{Bound, Oracle, Test, Verdict};
use crate::subject::Compiler;
use crate::{Error, Subject};

const INTEGERS: &str = "define i32 @f(i32 %a, i32 %b) {  %sum = add i32 %a, %b  ret i32 %sum  }";
/// Shows the float ABI, which an object need not state.
const FLOATS: &str = "define float @f(i32 %a, float %b) {  ret float %b  }";

impl Oracle {
    pub(crate) fn preflight(&mut self, subject: &Subject, with_floats: bool) -> Result<(), Error> {
        let integers = trivial(INTEGERS).ok_or_else(|| subject.problem("cannot be tried out"))?;
        if let (Compiler::External(pipeline), Ok(bound)) =
            (&subject.compiler, Bound::new(&integers, None, self.setup.target))
        {
            let (_, printed) =
                pipeline.run(&bound.module, &self.setup, pipeline.stages.len(), "o")?;
            // A mistyped -mcpu or -mattr only warns.
            if let Some(warning) = printed.lines().find(|line| line.contains("is not a recognized"))
            {
                return Err(subject.problem(format!("says: {warning}")));
            }
        }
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
            Verdict::Skipped(reason) => reason,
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
        Err(subject.problem(format!("fails for {} on {what}: {problem}", self.setup.target)))
    }
}

fn trivial(source: &str) -> Option<Test> {
    let module = parse(source).ok()?.module;
    let (program, _) = module.extract(module.functions.keys().next()?);
    let case = Case::new(&mut Interpreter::new(&program), Input::new([2, 0x4049_0fdb])).ok()?;
    Some(Test { program, cases: vec![case] })
}
