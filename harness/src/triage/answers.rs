//! What wrong code gives on some fixed inputs. Two bugs that agree on one input seldom do on all.

use foldcheck_ir::{Case, Interpreter, Rng, Scalar};

use crate::error::Error;
use crate::finding::id_of;
use crate::oracle::{Build, Oracle, PreparedTest, Test};

const INPUTS: u64 = 8;

pub(super) fn digest(
    oracle: &mut Oracle,
    build: &Build,
    test: &Test,
) -> Result<Option<String>, Error> {
    let Some(case) = test.cases.first() else { return Ok(None) };
    let mut interpreter = Interpreter::new(&test.program);
    let varied = |number| {
        let (mut input, mut rng) = (case.input.clone(), Rng::new(number));
        let lanes = test.program.function().signature().params.iter().flat_map(|it| it.ty.lanes());
        for (bits, lane) in
            input.args.iter_mut().zip(lanes).filter(|(_, lane)| *lane != Scalar::Ptr)
        {
            // Some are small, so that a shift or an index stays defined.
            *bits = rng.bits_for(lane.width())
                & lane.width().mask()
                & if number % 2 == 0 { 7 } else { u128::MAX };
        }
        Some(Test::new(test.program.clone(), vec![Case::new(&mut interpreter, input).ok()?]))
    };
    let tests = Vec::from_iter((0..INPUTS).filter_map(varied));
    let verdicts = oracle.judge_each(build, &PreparedTest::all(&tests, build))?;
    let actual =
        verdicts.iter().map(|it| it.symptom().filter(|it| it.rule.is_none()).map(|it| &it.actual));
    Ok(Some(id_of(&[&format_args!("{:?}", Vec::from_iter(actual))])))
}
