//! Every and/or tree of up to six leaves, in each context, on every truth assignment.

use foldcheck_compiler::Options;
use foldcheck_emu::Input;

use crate::oracle::{Build, entries, parse};

const MAX_LEAVES: usize = 6;

#[derive(Clone)]
enum Tree {
    Leaf(usize),
    Node(&'static str, Box<[Tree; 2]>),
}

/// All trees whose leaves are numbered by `leaves`, from left to right.
fn trees(leaves: std::ops::Range<usize>) -> Vec<Tree> {
    if leaves.len() == 1 {
        return vec![Tree::Leaf(leaves.start)];
    }
    let mut all = Vec::new();
    for middle in leaves.start + 1..leaves.end {
        for left in trees(leaves.start..middle) {
            for right in trees(middle..leaves.end) {
                all.extend(
                    ["and", "or"].map(|op| Tree::Node(op, [left.clone(), right.clone()].into())),
                );
            }
        }
    }
    all
}

impl Tree {
    fn holds(&self, assignment: u128) -> bool {
        match self {
            Self::Leaf(index) => assignment >> index & 1 == 1,
            Self::Node("and", sides) => sides.iter().all(|side| side.holds(assignment)),
            Self::Node(_, sides) => sides.iter().any(|side| side.holds(assignment)),
        }
    }

    /// Writes the instructions that compute `name`. Leaf N is bit N of `%bits`, by one of four
    /// kinds of producer.
    fn write(&self, name: &str, variety: usize, body: &mut String) {
        match self {
            Self::Node(op, sides) => {
                sides[0].write(&format!("{name}l"), variety, body);
                sides[1].write(&format!("{name}r"), variety, body);
                *body += &format!("{name} = {op} i1 {name}l, {name}r\n");
            }
            Self::Leaf(index) => {
                let (x, y) = (format!("{name}.x"), format!("{name}.y"));
                let masked = format!("{x} = and i32 %bits, {}", 1 << index);
                *body += &match (index + variety) % 4 {
                    0 => format!("{x} = lshr i32 %bits, {index}\n{name} = trunc i32 {x} to i1\n"),
                    1 => format!("{masked}\n{name} = icmp ne i32 {x}, 0\n"),
                    2 => format!(
                        "{masked}\n{y} = uitofp i32 {x} to float
                         {name} = fcmp one float {y}, 0.0\n"
                    ),
                    _ => format!("{masked}\n{y} = icmp eq i32 {x}, 0\n{name} = xor i1 {y}, true\n"),
                };
            }
        }
    }
}

/// Checks a consumer of `%t` that returns `if_true` or 0.
fn check(consumer: &str, if_true: u128) {
    let trees = Vec::from_iter((1..=MAX_LEAVES).flat_map(|leaves| trees(0..leaves)));
    assert_eq!(trees.len(), 1619);
    let mut source = String::new();
    for (index, tree) in trees.iter().enumerate() {
        source += &format!("define i32 @f{index}(i32 %bits) {{\n");
        tree.write("%t", index / 2, &mut source);
        source += &format!("{consumer}\n}}\n");
    }
    let module = parse(&source);
    let inputs = Vec::from_iter((0..1 << MAX_LEAVES).map(|bits| Input::new([bits])));
    for options in [crate::oracle::bool_fold(), Options::no_fold()] {
        let mut build = Build::new(&module, &options.with_checker());
        for (func, tree) in entries(&module).zip(&trees) {
            let truth = (0..1 << MAX_LEAVES).map(|bits| if tree.holds(bits) { if_true } else { 0 });
            let results = build.results(func, &inputs);
            assert!(results.into_iter().eq(truth), "{}", module.extract(func).0.module);
        }
    }
}

#[test]
fn feeding_a_branch() {
    check("br i1 %t, label %yes, label %no\nyes: ret i32 5\nno: ret i32 0", 5);
}

#[test]
fn feeding_a_branch_to_a_phi() {
    let phi = "%r = phi i32 [ 5, %0 ], [ 0, %no ]";
    check(
        &format!("br i1 %t, label %end, label %no\nno: br label %end\nend: {phi}\nret i32 %r"),
        5,
    );
}

#[test]
fn feeding_a_select() {
    check("%r = select i1 %t, i32 5, i32 0\nret i32 %r", 5);
}

#[test]
fn feeding_an_extension() {
    check("%r = zext i1 %t to i32\nret i32 %r", 1);
    check("%r = sext i1 %t to i32\nret i32 %r", u32::MAX.into());
}
