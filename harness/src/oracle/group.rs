//! Programs that share a module without calling each other, as one program and apart.
//!
//! A bug in an outliner or a function merger needs such a group. As one program it is stored,
//! replayed and reported like any other.

use std::collections::HashSet;

use foldcheck_ir::{Case, Global, Input, Interpreter, Linker, Program};

use super::{Test, canonical};

#[derive(Clone)]
pub(crate) struct Group {
    /// In the order of the module.
    pub(crate) members: Vec<Program>,
    /// The one that is run.
    pub(crate) tested: usize,
    /// Its inputs.
    pub(crate) inputs: Vec<Input>,
}

impl Group {
    /// Makes a member of each defined function that no other calls.
    pub(crate) fn of(test: &Test) -> Self {
        let Program { module, entry } = canonical(&test.program);
        let defined = module.functions.iter().filter(|(_, function)| !function.is_declaration());
        let mut roots: Vec<_> = defined.map(|(func, _)| (func, module.extract(func))).collect();
        // A caller reaches more than its callees, so it comes first.
        roots.sort_by_key(|(func, (program, _))| {
            (*func != entry, std::cmp::Reverse(program.module.functions.len()))
        });
        let mut reached = HashSet::new();
        roots.retain(|(_, (program, _))| {
            let is_root = !reached.contains(&program.function().name);
            reached.extend(program.module.functions.values().map(|function| function.name.clone()));
            is_root
        });
        let inputs = test.cases.iter().map(|case| case.input.clone());
        if roots.len() == 1 {
            return Self {
                members: vec![test.program.clone()],
                tested: 0,
                inputs: inputs.collect(),
            };
        }
        let (_, (_, origins)) = &roots[0];
        let narrow = |mut input: Input| {
            input.renumber_globals(test.program.function().signature(), |old| {
                let index = origins.iter().position(|&origin| origin == old)?;
                Some(Global::from_u32(index as u32))
            });
            input
        };
        let inputs = inputs.map(narrow).collect();
        roots.sort_by_key(|(func, _)| *func);
        let tested = roots.iter().position(|(func, _)| *func == entry).unwrap_or(0);
        Self {
            members: roots.into_iter().map(|(_, (program, _))| program).collect(),
            tested,
            inputs,
        }
    }

    /// The member that is run, beside a copy of itself.
    pub(crate) fn tested_twice(&self) -> Self {
        Self {
            members: vec![self.members[self.tested].clone(); 2],
            tested: 0,
            inputs: self.inputs.clone(),
        }
    }

    /// The one program, on those inputs that the interpreter does not drop.
    pub(crate) fn joined(&self) -> Test {
        let mut linker = Linker::default();
        let placements: Vec<_> =
            self.members.iter().map(|member| linker.add(&member.module)).collect();
        let placement = &placements[self.tested];
        let entry = placement.functions[self.members[self.tested].entry.as_u32() as usize];
        let program = Program::new(linker.finish(), entry);
        let mut interpreter = Interpreter::new(&program);
        let case = |input: &Input| {
            let mut input = input.clone();
            input.renumber_globals(program.function().signature(), |old| {
                placement.globals.get(old.as_u32() as usize).copied()
            });
            Case::new(&mut interpreter, input).ok()
        };
        let cases = self.inputs.iter().filter_map(case).collect();
        Test::new(program, cases)
    }
}
