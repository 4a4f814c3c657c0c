//! Explains a wrong verdict of a batch that the test alone does not get.

use foldcheck_ir::Program;
use foldcheck_toolchain::Judgement;

use super::batch::{Judged, Prepared};
use super::compiler_input::joined;
use super::timeout::Wait;
use super::{Build, Group, Oracle, Pace, PreparedTest, SymptomClass, Test, Verdict};
use crate::error::Error;
use crate::finding::Symptom;

/// A test that was wrong in its batch.
pub(crate) struct BatchHit<'a> {
    pub(crate) build: &'a Build,
    pub(crate) batch: &'a Prepared<'a>,
    pub(crate) index: usize,
    pub(crate) judged: &'a Judged,
}

impl<'a> BatchHit<'a> {
    fn tests(&self, members: &[usize]) -> impl Iterator<Item = (usize, &'a PreparedTest<'a>)> {
        members.iter().filter_map(|&index| Some((index, self.batch[index].as_ref().ok()?)))
    }

    /// What the compiler made of the module.
    pub(crate) fn object(&self) -> Option<&[u8]> {
        self.judged.compilation.object.as_deref()
    }

    /// The module, as the compiler was given it.
    pub(crate) fn module_text(&self) -> String {
        let tests = self.tests(&self.judged.compilation.members);
        let module = joined(tests.map(|(_, test)| &test.source.module));
        self.build.subject.input_text(&module, &self.build.setup).unwrap_or_default()
    }
}

impl Oracle {
    /// The verdict of the careful emulator on the very object that the fast one ran. If that is not
    /// wrong, the fast one is proven to be at fault.
    pub(crate) fn rerun(&mut self, hit: &BatchHit<'_>) -> Result<Verdict, Error> {
        let (Some(object), Ok(test)) = (hit.object(), &hit.batch[hit.index]) else {
            return Ok(hit.judged.verdict.clone());
        };
        match self.load(hit.build, object, test.target, Pace::Careful)? {
            Ok(()) => self.run(test, Pace::Careful),
            Err(error) => Ok(error.into()),
        }
    }

    /// The fewest of the module's programs with which the compiler fails in the same way, as one
    /// test. `None` if the whole module does not fail again.
    pub(crate) fn smallest_group(
        &mut self,
        hit: &BatchHit<'_>,
        symptom: &Symptom,
    ) -> Result<Option<Test>, Error> {
        let members = &hit.judged.compilation.members;
        // Wrong code needs its own function. A compiler's failure may need any.
        let needed = Vec::from_iter(hit.object().map(|_| hit.index));
        let mut search = Search { oracle: self, hit, class: SymptomClass::of(symptom) };
        let whole = if members.len() == 1 { Wait::ForOne } else { Wait::ForMany };
        if !search.fails(members, whole)? {
            return Ok(None);
        }
        let others: Vec<usize> =
            members.iter().copied().filter(|index| !needed.contains(index)).collect();
        let mut fewest = [search.fewest(&needed, &others)?, needed].concat();
        fewest.sort_unstable();
        let tested = fewest.iter().position(|&index| index == hit.index).unwrap_or(0);
        let mut group = Group { members: Vec::new(), tested, inputs: Vec::new() };
        for (place, (_, test)) in hit.tests(&fewest).enumerate() {
            group.members.push(if place == tested {
                group.inputs.extend(test.test.cases.iter().map(|case| case.input.clone()));
                test.source.with_its_names(&test.test.program)
            } else {
                Program::new(test.source.module.clone(), test.source.entry)
            });
        }
        Ok((!group.members.is_empty()).then(|| group.joined()))
    }
}

struct Search<'a> {
    oracle: &'a mut Oracle,
    hit: &'a BatchHit<'a>,
    class: SymptomClass,
}

impl Search<'_> {
    fn fails(&mut self, members: &[usize], wait: Wait) -> Result<bool, Error> {
        let mut members = members.to_vec();
        members.sort_unstable();
        let units = self
            .hit
            .tests(&members)
            .map(|(index, test)| self.oracle.unit(self.hit.build, index, test));
        let units: Vec<_> = units.flatten().collect();
        if units.is_empty() {
            return Ok(false);
        }
        let built =
            self.oracle.compile(self.hit.build, &Vec::from_iter(&units), wait, Pace::Careful)?;
        let verdict = match (built, units.iter().find(|unit| unit.index == self.hit.index)) {
            (Err(error), _) => error.into(),
            (Ok(_), Some(unit)) => self.oracle.run(unit.prepared, Pace::Careful)?,
            (Ok(_), None) => Verdict::Right,
        };
        Ok(self.class.judgement(&verdict) == Judgement::Wrong)
    }

    /// Those of `candidates` without which `kept` does not fail, given that it fails with all of
    /// them and not with none. This is QuickXplain, which needs about log n builds for each.
    fn fewest(&mut self, kept: &[usize], candidates: &[usize]) -> Result<Vec<usize>, Error> {
        if candidates.len() <= 1 {
            return Ok(candidates.to_vec());
        }
        let (front, back) = candidates.split_at(candidates.len() / 2);
        let of_back = self.fewest_if_any(&[kept, front].concat(), back)?;
        let of_front = match of_back[..] {
            [] => self.fewest(kept, front)?,
            _ => self.fewest_if_any(&[kept, &of_back].concat(), front)?,
        };
        Ok([of_front, of_back].concat())
    }

    fn fewest_if_any(&mut self, kept: &[usize], candidates: &[usize]) -> Result<Vec<usize>, Error> {
        if self.fails(kept, Wait::Briefly)? {
            Ok(Vec::new())
        } else {
            self.fewest(kept, candidates)
        }
    }
}
