//! The files of `tests/cases`, each with what fails and what must be left in its comments:
//!
//! - `; input:` the arguments, where `buffer` is a new buffer; without it the compiler "crashes";
//! - `; needs:` text that a failing program has, as often as it is listed; without it, the failure
//!   is that `sub` is compiled as `add`;
//! - `; shape:` the shape of the result;
//! - `; has:` and `; lacks:` text of the result, with its input.

use std::path::Path;

use foldcheck_ir::{Input, Program, parse};
use foldcheck_reduce::{Candidate, reduce, shape};

use crate::common::{Strict, describe, shows_sub_as_add};

fn program(text: &str) -> Program {
    let module = parse(text).expect("valid IR").module;
    module.extract(module.function_named("f").expect("an @f")).0
}

fn comments<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.strip_prefix(&format!("; {name}: "))).collect()
}

fn input(words: &str) -> Input {
    let mut input = Input::default();
    for word in words.split_whitespace() {
        input.args.push(word.parse().unwrap_or_else(|_| {
            input.buffers.push(vec![7; 64]);
            Input::buffer_address(input.buffers.len() - 1).into()
        }));
    }
    input
}

fn check(path: &Path, batch_size: usize) {
    let text = std::fs::read_to_string(path).expect("a file");
    let needs = comments(&text, "needs");
    let fails = |candidate: &Candidate| {
        let printed = candidate.program.to_string();
        let has_enough = |need: &&str| {
            printed.matches(need).count() >= needs.iter().filter(|other| *other == need).count()
        };
        if needs.is_empty() { shows_sub_as_add(candidate) } else { needs.iter().all(has_enough) }
    };
    let start = Candidate::new(program(&text), comments(&text, "input").pop().map(input));
    assert!(fails(&start), "{path:?} does not fail");

    let reduction = reduce(start, 2000, &mut Strict::new(batch_size, fails));
    let result = describe(&reduction.best);
    let context = format!("{path:?} in batches of {batch_size} gave\n{result}");
    assert!(reduction.is_complete && fails(&reduction.best), "{context}");
    assert_eq!([shape(&reduction.best.program)], *comments(&text, "shape"), "{context}");
    for (name, is_wanted) in [("has", true), ("lacks", false)] {
        for part in comments(&text, name) {
            assert_eq!(result.contains(part), is_wanted, "{name} `{part}`: {context}");
        }
    }
}

#[test]
fn each_case_reduces_as_its_comments_say() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for path in files {
        [1, 4, 64].into_iter().for_each(|batch_size| check(&path, batch_size));
    }
}

#[test]
fn a_shape_forgets_what_is_left_to_chance() {
    let of = |params: &str, body: &str| {
        shape(&program(&format!("define i32 @f({params}) {{ {body} ret i32 %r }}")))
    };
    let two = "%c = fcmp ogt <2 x float> %x, zeroinitializer  %m = sext <2 x i1> %c to <2 x i16>
               %r = bitcast <2 x i16> %m to i32";
    let four = "%v = bitcast <4 x i32> %x to <4 x float>  %c = fcmp nnan ueq <4 x float> %v, %v
                %m = bitcast <4 x i1> %c to i4  %r = zext i4 %m to i32";
    assert_eq!([of("<2 x float> %x", two), of("<4 x i32> %x", four)], ["fcmp.<fp>"; 2]);

    let sums = "%a = add i32 %x, 1  %b = add i32 %a, 2  %r = add i32 %b, 3";
    assert_eq!(of("i32 %x", sums), "add.i32*3+");
    assert_eq!(of("i8 %x", "%r = sext i8 %x to i32"), "sext.i32");
    assert_eq!(of("i32 %r", ""), "ret.i32");
}

#[test]
fn a_shape_keeps_opcodes_their_counts_and_rough_types() {
    let tree = |outer: &str, inner: &str| {
        shape(&program(&format!(
            "define i1 @f(i1 %a, i1 %b, i64 %x) {{
               %c = icmp eq i64 %x, 0  %i = {inner} i1 %b, %c  %l = {outer} i1 %a, %i
               %t = {outer} i1 %l, %b  br i1 %t, label %yes, label %no
             yes: ret i1 true
             no: ret i1 false }}"
        )))
    };
    assert_eq!(tree("and", "or"), "and.i1*2 br icmp.wide or.i1");
    assert_eq!(tree("or", "and"), "and.i1 br icmp.wide or.i1*2");
}
