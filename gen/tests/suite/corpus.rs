//! Mutants of existing programs.

use std::collections::HashSet;

use foldcheck_gen::{Corpus, Feature, Features};
use foldcheck_ir::{Op, Program, verify};

use crate::programs::{program_of, programs};

#[test]
fn mutants_are_valid_and_new_and_keep_to_the_features() {
    let features = Features::ALL.without(Feature::Floats);
    let corpus = Corpus::new(programs(40, Features::ALL), features).unwrap();
    let is_kept =
        |program: &Program| program.function().instruction_count() > 0 && features.allow(program);
    let parents: Vec<Program> = programs(40, Features::ALL).filter(is_kept).collect();
    let mut texts: HashSet<String> =
        programs(40, Features::ALL).map(|program| program.to_string()).collect();
    let mut spliced = 0;
    for (index, parent) in (0..1000).zip(parents.iter().cycle()) {
        let mutant = corpus.mutant(1, index);
        verify(&mutant.module).unwrap();
        assert!(!mutant.to_string().contains("float"), "{mutant}");
        // Only a splice brings in an operation that the parent lacks, other than a binary operator.
        spliced += usize::from(!operations(&mutant).is_subset(&operations(parent)));
        texts.insert(mutant.to_string());
    }
    assert!(texts.len() > 950 && spliced > 200, "{} texts, {spliced} spliced", texts.len());
}

/// The names of the entry's instructions, with one name for all binary operators.
fn operations(program: &Program) -> HashSet<&'static str> {
    let name = |op: &Op| if matches!(op, Op::Binary { .. }) { "binary" } else { op.name() };
    program.function().all_ops().map(|(_, op)| name(op)).collect()
}

#[test]
fn a_splice_puts_an_expression_of_another_program_between_an_operand_and_its_user() {
    let host =
        program_of("define i32 @f(i32 %x) { %y = freeze i32 %x  %r = freeze i32 %y  ret i32 %r }");
    let donor =
        program_of("define i32 @f(i32 %x) { %r = call i32 @llvm.ctpop.i32(i32 %x)  ret i32 %r }");
    let corpus = Corpus::new([host, donor], Features::ALL).unwrap();
    let is_spliced = |mutant: &Program| {
        let function = mutant.function();
        let name = |value| function.op(value).map(|op| op.name());
        let reads = |user, wanted| {
            function.op(user).unwrap().operands().find(|&it| name(it) == Some(wanted))
        };
        let freezes = function.all_ops().filter(|(_, op)| op.name() == "freeze");
        freezes
            .filter_map(|(user, _)| reads(user, "ctpop"))
            .any(|copy| reads(copy, "freeze").is_some())
    };
    let of_host = (0..200).map(|index| corpus.mutant(1, 2 * index));
    let spliced = of_host.filter(is_spliced).count();
    assert!(spliced > 20, "{spliced} spliced");
}
