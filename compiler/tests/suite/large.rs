//! Functions that are too large to keep as files: deep trees, many live values, long signatures.

use foldcheck_compiler::{Options, compile};
use foldcheck_emu::Input;
use foldcheck_ir::Rng;

use crate::oracle::{Build, assert_right, parse};

/// A chain of `and`s and `or`s that leans to the left or to the right.
fn deep_tree(nodes: usize, leans_left: bool, consumer: &str) -> String {
    let mut source = "define i32 @f(i32 %a) {\n%t0 = trunc i32 %a to i1\n".to_owned();
    for n in 1..=nodes {
        let (op, predicate) = if n % 2 == 0 { ("and", "ne") } else { ("or", "eq") };
        let (deep, leaf) = (format!("%t{}", n - 1), format!("%c{n}"));
        let [lhs, rhs] = if leans_left { [&deep, &leaf] } else { [&leaf, &deep] };
        source += &format!("{leaf} = icmp {predicate} i32 %a, {}\n", n / 3);
        source += &format!("%t{n} = {op} i1 {lhs}, {rhs}\n");
    }
    source + &consumer.replace("%t", &format!("%t{nodes}")) + "\n}"
}

const CONSUMERS: [&str; 2] = [
    "br i1 %t, label %yes, label %no\nyes: ret i32 1\nno: ret i32 0",
    "%r = zext i1 %t to i32\nret i32 %r",
];

#[test]
fn deep_trees_are_right() {
    for consumer in CONSUMERS {
        assert_right(&deep_tree(300, true, consumer));
        assert_right(&deep_tree(300, false, consumer));
    }
}

#[test]
fn deep_trees_need_no_deep_stack() {
    const NODES: usize = 10_000;
    for (consumer, leans_left) in CONSUMERS.into_iter().flat_map(|c| [(c, true), (c, false)]) {
        let module = parse(&deep_tree(NODES, leans_left, consumer));
        let thread = std::thread::Builder::new().stack_size(128 << 10);
        let object = thread.spawn(move || compile(&module, &crate::oracle::bool_fold())).unwrap();
        assert!(object.join().unwrap().unwrap().len() > 8 * NODES);
    }
}

/// Enough to put spill slots beyond the reach of `vldr` and of `ldr`, with the flags live across
/// their reloads.
#[test]
fn far_spill_slots() {
    const VALUES: usize = 400;
    let mut source = "declare void @g()\ndefine i64 @f(i64 %s0, double %d) {\n".to_owned();
    for n in 0..VALUES {
        source += &format!("%i{n} = add i64 %s0, {n}\n%f{n} = fadd double %d, {n}.0\n");
    }
    source += "call void @g()\n";
    for n in 0..VALUES {
        source += &format!("%c{n} = fcmp ueq double %f{n}, 7.0\n");
        source += &format!("%p{n} = select i1 %c{n}, i64 %i{}, i64 %i{n}\n", VALUES - 1 - n);
        source += &format!("%s{} = add i64 %s{n}, %p{n}\n", n + 1);
    }
    assert_right(&(source + &format!("ret i64 %s{VALUES}\n}}")));
}

/// Each function hands its arguments, reversed, to a declared one, plain or variadic.
#[test]
fn random_signatures_follow_the_aapcs() {
    let integers = ["i1", "i8 signext", "i11 zeroext", "i16", "i32", "i64"];
    let floats =
        ["float", "float", "double", "<2 x float>", "<8 x i8>", "<4 x i32>", "<2 x double>"];
    let types = [&integers[..], &floats].concat();
    let (mut rng, mut source) = (Rng::new(1), String::new());
    for n in 0..400 {
        let pool = if n % 3 == 0 { &floats[..] } else { &types };
        let params = Vec::from_iter((0..1 + rng.below(20)).map(|_| *rng.pick(pool).unwrap()));
        let mut args =
            Vec::from_iter(params.iter().enumerate().map(|(i, ty)| format!("{ty} %a{i}")));
        let own = args.join(", ");
        args.reverse();
        let result =
            rng.pick(&types).unwrap().trim_end_matches(" signext").trim_end_matches(" zeroext");
        let (declared, ty, first) = if n % 2 == 0 {
            (args.join(", "), "", "")
        } else {
            ("i32, ...".to_owned(), "(i32, ...)", "i32 9, ")
        };
        source += &format!(
            "declare {result} @g{n}({declared})
             define {result} @f{n}({own}) {{
               %r = call {result} {ty} @g{n}({first}{})
               ret {result} %r
             }}\n",
            args.join(", ")
        );
    }
    assert_right(&source);
}

/// The interpreter neither has a mebibyte nor knows an address's low bits, so this asks the
/// emulator alone.
#[test]
fn a_huge_frame_with_an_over_aligned_alloca() {
    let module = parse(
        "define i32 @f(i32 %a) {
           %huge = alloca [1048000 x i8]
           %line = alloca i32, align 64
           store i32 %a, ptr %line
           store i8 0, ptr %huge
           %address = ptrtoint ptr %line to i32
           %misalignment = and i32 %address, 63
           %back = load i32, ptr %line
           %r = add i32 %back, %misalignment
           ret i32 %r
         }",
    );
    let mut build = Build::new(&module, &Options::default().with_checker());
    let func = module.function_named("f").unwrap();
    assert_eq!(build.results(func, &[Input::new([7])]), [7]);
}
