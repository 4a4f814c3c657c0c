//! The driver's runtime helpers, held against the interpreter. So are the emulator's.

use std::fmt::Write;

use foldcheck_arch::Target;
use foldcheck_ir::Rng;

use super::super::script;
use super::build_of;
use super::folder::{Folder, newest_llvm, test_of};
use crate::oracle::{Oracle, Verdict};

/// A function that stores the result of every operation that may need a helper, on hard numbers.
fn every_operation() -> String {
    let mut text = String::new();
    let mut operations = Vec::new();
    for (int, a, b, float, x, y) in
        [("i64", "%a", "%b", "double", "%x", "%y"), ("i32", "%c", "%d", "float", "%z", "%w")]
    {
        for op in ["sdiv", "udiv", "srem", "urem", "mul"] {
            operations.push((int, format!("{op} {int} {a}, {b}")));
        }
        for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
            operations.push((float, format!("{op} {float} {x}, {y}")));
        }
        for predicate in ["oeq", "olt", "ole", "ogt", "oge", "uno"] {
            operations.push(("i1", format!("fcmp {predicate} {float} {x}, {y}")));
        }
        for (other, value) in [("i64", "%a"), ("i32", "%c")] {
            for sign in ["s", "u"] {
                operations.push((float, format!("{sign}itofp {other} {value} to {float}")));
                operations.push((other, format!("fpto{sign}i {float} {x} to {other}")));
            }
        }
    }
    operations.extend(["shl", "lshr", "ashr"].map(|op| ("i64", format!("{op} i64 %a, %n"))));
    operations.push(("double", "fpext float %z to double".to_owned()));
    writeln!(text, "@out = global [64 x [64 x i64]] zeroinitializer").unwrap();
    text.push_str(
        "define void @each(i64 %a, i64 %b, i32 %row) noinline {
           %c = trunc i64 %a to i32
           %d = trunc i64 %b to i32
           %n = and i64 %b, 63
           %x = bitcast i64 %a to double
           %y = bitcast i64 %b to double
           %z = fptrunc double %x to float
           %w = fptrunc double %y to float\n",
    );
    for (index, (ty, operation)) in operations.iter().enumerate() {
        let slot = format!("getelementptr [64 x i64], ptr @out, i32 %row, i32 {index}");
        writeln!(text, "%r{index} = {operation}\n%p{index} = {slot}").unwrap();
        writeln!(text, "store {ty} %r{index}, ptr %p{index}").unwrap();
    }
    text.push_str("ret void\n}\ndefine void @f() {\n");
    let floats = [-0.0, 7.3, -1e18, 1.7e19, 2e9, -5e-324, 1e300, f64::INFINITY, f64::NAN];
    // The last three round the wrong way if they become a double before they become a float.
    let integers =
        [5, -77, (1 << 60) + (1 << 36) + 1, -(1 << 60) - (1 << 36) - 1, i64::MIN + (1 << 39) + 1];
    let dividends = floats.map(|float| float.to_bits() as i64).into_iter().chain(integers);
    let divisors = [7.3f64.to_bits() as i64, (-0.1f64).to_bits() as i64, 35, -3];
    for (row, (a, b)) in dividends.flat_map(|a| divisors.map(|b| (a, b))).enumerate() {
        writeln!(text, "call void @each(i64 {a}, i64 {b}, i32 {row})").unwrap();
    }
    text + "ret void\n}\n"
}

#[test]
fn the_runtime_computes_what_the_interpreter_does() {
    let (test, llc) = (test_of(&every_operation(), ""), format!("llc-{}", newest_llvm()));
    // Without `eabi` in its triple, llc calls the helpers by libgcc's names.
    let libgcc = format!("{llc} -mtriple=thumbv6m-none-elf -filetype=obj {{in}} -o {{out}}");
    for (spec, target) in
        [(&llc, Target::THUMBV6M), (&llc, Target::THUMBV7EM), (&libgcc, Target::THUMBV6M)]
    {
        Folder::new(&test, spec, target).expect(0, script::RIGHT);
    }
}

#[test]
fn the_rare_helpers_are_right() {
    let test = test_of("define i32 @f() {\nret i32 0\n}", "");
    let spec = format!(
        "clang-{} --target=armv7a-linux-gnueabihf -fno-builtin -DUNUSED={{in}} \
         -c src/reproducer/standalone/rare_helpers.c -o {{out}}",
        newest_llvm()
    );
    Folder::new(&test, &spec, Target::default()).expect(0, script::RIGHT);
}

/// Calls `@each`, which stores the result of each operation, with these three `i128`s.
fn table_of(prelude: &str, operations: &[(&str, String)], rows: &[[u128; 3]]) -> String {
    let (columns, count) = (operations.len(), rows.len());
    let mut text = format!(
        "@out = global [{count} x [{columns} x i128]] zeroinitializer
         define void @each(i128 %a, i128 %b, i128 %c, i32 %row) noinline {{\n{prelude}\n"
    );
    for (index, (ty, operation)) in operations.iter().enumerate() {
        let slot = format!("getelementptr [{columns} x i128], ptr @out, i32 %row, i32 {index}");
        writeln!(text, "%r{index} = {operation}\n%p{index} = {slot}").unwrap();
        writeln!(text, "store {ty} %r{index}, ptr %p{index}, align 8").unwrap();
    }
    text.push_str("ret void\n}\ndefine void @f() {\n");
    for (row, [a, b, c]) in rows.iter().enumerate() {
        writeln!(text, "call void @each(i128 {a}, i128 {b}, i128 {c}, i32 {row})").unwrap();
    }
    text + "ret void\n}\n"
}

fn assert_both_runtimes_agree(text: &str, spec: &str, targets: &[Target]) {
    let test = test_of(text, "");
    for &target in targets {
        let verdict = Oracle::default().judge_alone(&build_of(spec, target), &test).unwrap();
        assert!(matches!(verdict, Verdict::Right), "{target}: {verdict:?}");
        Folder::new(&test, spec, target).expect(0, script::RIGHT);
    }
}

/// `fp128`s at the ends of each format, and random ones near 1.
fn hard_quads() -> Vec<[u128; 3]> {
    let mut rng = Rng::new(1);
    let mut quad = || {
        let exponents = [0, 1, 0x7ffe, 0x7fff, 0x3fe7, 0x400e, 0x3f6a, 0x3bcd, 0x403d, 0x407c];
        let exponent = match rng.one_in(3) {
            true => exponents[rng.below(exponents.len())],
            false => 0x3ffd + rng.below(6) as u128,
        };
        let fraction = (u128::from(rng.bits()) << 64 | u128::from(rng.bits())) >> 16;
        let dropped = [0, 0, 59, 88, 101, 110, 112][rng.below(7)];
        (rng.below(2) as u128) << 127 | exponent << 112 | fraction >> dropped << dropped
    };
    Vec::from_iter((0..48).map(|_| [quad(), quad(), quad()]))
}

#[test]
fn wide_and_narrow_floats_are_computed_exactly() {
    let prelude = "%x = bitcast i128 %a to fp128\n%y = bitcast i128 %b to fp128
        %double = fptrunc fp128 %x to double\n%float = fptrunc fp128 %x to float
        %half = fptrunc fp128 %x to half\n%long = trunc i128 %a to i64\n%high = lshr i128 %a, 96
        %int = trunc i128 %high to i32";
    let mut operations = Vec::new();
    operations
        .extend(["fadd", "fsub", "fmul", "fdiv"].map(|op| ("fp128", format!("{op} fp128 %x, %y"))));
    operations.push(("fp128", "fsub fp128 %x, %x".into()));
    operations
        .extend(["oeq", "olt", "oge", "uno"].map(|it| ("i1", format!("fcmp {it} fp128 %x, %y"))));
    operations.extend(
        ["half", "float", "double"].map(|ty| ("fp128", format!("fpext {ty} %{ty} to fp128"))),
    );
    for ty in ["half", "bfloat"] {
        operations.extend(
            ["float", "double"].map(|from| (ty, format!("fptrunc {from} %{from} to {ty}"))),
        );
    }
    for (ty, value) in [("i32", "%int"), ("i64", "%long"), ("i128", "%a")] {
        for sign in ["s", "u"] {
            operations.push(("fp128", format!("{sign}itofp {ty} {value} to fp128")));
            operations.push((ty, format!("fpto{sign}i fp128 %x to {ty}")));
        }
    }
    let (text, llc) =
        (table_of(prelude, &operations, &hard_quads()), format!("llc-{}", newest_llvm()));
    assert_both_runtimes_agree(&text, &llc, &[Target::THUMBV7M, Target::ARMV7A]);
}

#[test]
fn the_functions_of_math_h_are_computed_exactly() {
    let (mut prelude, mut operations) = (String::new(), Vec::new());
    for (ty, name) in [("float", "f32"), ("double", "f64")] {
        for value in ["a", "b", "c"] {
            writeln!(prelude, "%{name}q{value} = bitcast i128 %{value} to fp128").unwrap();
            writeln!(prelude, "%{name}{value} = fptrunc fp128 %{name}q{value} to {ty}").unwrap();
        }
        let [a, b, c] = ["a", "b", "c"].map(|value| format!("{ty} %{name}{value}"));
        for function in ["sqrt", "floor", "ceil", "trunc", "round", "rint", "nearbyint"] {
            operations.push((ty, format!("call {ty} @llvm.{function}.{name}({a})")));
        }
        operations.push((ty, format!("call {ty} @llvm.fma.{name}({a}, {b}, {c})")));
        operations.push(("i32", format!("call i32 @llvm.lround.i32.{name}({a})")));
        operations.push(("i64", format!("call i64 @llvm.llrint.i64.{name}({a})")));
    }
    let (text, llc) =
        (table_of(&prelude, &operations, &hard_quads()), format!("llc-{}", newest_llvm()));
    assert_both_runtimes_agree(&text, &llc, &[Target::THUMBV7M, Target::ARMV7A]);
}

/// Later releases divide inline.
#[test]
fn integers_of_128_bits_are_divided() {
    let operations =
        ["sdiv", "udiv", "srem", "urem"].map(|op| ("i128", format!("{op} i128 %a, %d")));
    let prelude =
        "%n = lshr i128 %c, 105\n%m = and i128 %n, 127\n%e = ashr i128 %b, %m\n%d = or i128 %e, 1";
    assert_both_runtimes_agree(
        &table_of(prelude, &operations, &hard_quads()),
        "llc-14",
        &[Target::ARMV7A],
    );
}

#[test]
fn atomic_helpers_and_thread_locals_work() {
    let mut prelude = "store i128 %c, ptr @shared".to_owned();
    let mut operations = Vec::new();
    for (ty, align) in [("i8", 1), ("i16", 2), ("i32", 4), ("i64", 8), ("i32", 1)] {
        let [a, b] = ["a", "b"].map(|value| format!("%{value}{ty}.{align}"));
        writeln!(prelude, "\n{a}.high = lshr i128 %a, 64\n{a} = trunc i128 {a}.high to {ty}")
            .unwrap();
        writeln!(prelude, "{b}.high = lshr i128 %b, 100\n{b} = trunc i128 {b}.high to {ty}")
            .unwrap();
        let updates =
            ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
        for (index, op) in updates.into_iter().chain(["xchg"]).enumerate() {
            let value = [&a, &b][index % 2];
            operations.push((
                ty,
                format!("atomicrmw {op} ptr @shared, {ty} {value} seq_cst, align {align}"),
            ));
        }
        for _ in 0..2 {
            let swap =
                format!("cmpxchg ptr @shared, {ty} {b}, {ty} {a} seq_cst seq_cst, align {align}");
            operations.push((
                ty,
                format!("{swap}\n%old{0} = extractvalue {{ {ty}, i1 }} %r{0}, 0", operations.len()),
            ));
        }
        operations.push((ty, format!("load atomic {ty}, ptr @shared acquire, align {align}")));
    }
    let mut text = table_of(&prelude, &operations, &hard_quads()[..6]);
    for (index, (ty, _)) in
        operations.iter().enumerate().filter(|(_, it)| it.1.starts_with("cmpxchg"))
    {
        text = text.replace(&format!("store {ty} %r{index},"), &format!("store {ty} %old{index},"));
    }
    text.push_str("@shared = thread_local global i128 0, align 8");
    let llc = format!("llc-{}", newest_llvm());
    assert_both_runtimes_agree(&text, &llc, &[Target::THUMBV6M, Target::ARMV7A]);
    assert_both_runtimes_agree(&text, &format!("{llc} -relocation-model=pic"), &[Target::ARMV7A]);
    assert_both_runtimes_agree(&text, "llc-14", &[Target::THUMBV6M]);
}
