//! Every operation at every kind of width, on registers and on constants.

use foldcheck_ir::{FloatPredicate, IntPredicate, Width};

use crate::oracle::assert_right;

/// The legal widths, and odd ones on both sides of each.
const WIDTHS: [u32; 14] = [1, 2, 7, 8, 11, 16, 17, 24, 31, 32, 33, 48, 63, 64];
const FLOATS: [(&str, &str); 2] = [("float", "f32"), ("double", "f64")];

/// A module of one function for each case.
#[derive(Default)]
struct Cases {
    source: String,
    count: usize,
}

impl Cases {
    /// Adds a function that takes `%a`, `%b` and `%c`, and returns the `%r` that `body` makes.
    fn add(&mut self, result: &str, operand: &str, body: &str) {
        self.count += 1;
        self.source += &format!(
            "define {result} @f{}({operand} %a, {operand} %b, {operand} %c) {{
               {body}\nret {result} %r\n}}\n",
            self.count
        );
    }

    /// Adds a function that stores the `%r` of `body`, which may have any type.
    fn add_stored(&mut self, result: &str, operand: &str, body: &str) {
        self.count += 1;
        self.source += &format!(
            "define void @f{}(ptr %out, {operand} %a, {operand} %b, {operand} %c) {{
               {body}\nstore {result} %r, ptr %out, align 1\nret void\n}}\n",
            self.count
        );
    }

    fn declare(&mut self, result: &str, name: &str, params: &[&str]) {
        self.source += &format!("declare {result} @llvm.{name}({})\n", params.join(", "));
    }

    /// Adds a call of an intrinsic on the first `arity` parameters, and a last constant if given.
    fn intrinsic(&mut self, result: &str, name: &str, ty: &str, arity: usize, flag: &[&str]) {
        let args = ["%a", "%b", "%c"][..arity].iter().map(|arg| format!("{ty} {arg}"));
        let args = Vec::from_iter(args.chain(flag.iter().map(|ty| format!("{ty} false"))));
        self.declare(result, name, &[&[ty; 3][..arity], flag].concat());
        self.add_stored(
            result,
            ty,
            &format!("%r = call {result} @llvm.{name}({})", args.join(", ")),
        );
    }

    fn check(self) {
        assert_right(&self.source);
    }
}

/// Constants that take each way of making an immediate: plain, negated, inverted and none.
fn constants(bits: u32) -> Vec<i64> {
    let all = [0, 1, -1, 0x3f0, -0x3f0, !0x3f0, 0x1234, 1 << 31, 1 << 32, 0x1234_5678_9abc_def1];
    let mut fitting = Vec::from(all.map(|n: i64| Width::clamped(bits).signed(n as u128) as i64));
    fitting.sort_unstable();
    fitting.dedup();
    fitting
}

fn operand_pairs(bits: u32) -> Vec<String> {
    let shapes = |n| [format!("%a, {n}"), format!("{n}, %b"), format!("-1, {n}")];
    let registers = ["%a, %b", "%a, %a"].map(String::from);
    constants(bits).into_iter().flat_map(shapes).chain(registers).collect()
}

#[test]
fn integer_arithmetic() {
    let mut cases = Cases::default();
    for bits in WIDTHS {
        let ty = format!("i{bits}");
        for op in ["add", "sub", "mul", "and", "or", "xor"] {
            for operands in operand_pairs(bits) {
                cases.add(&ty, &ty, &format!("%r = {op} {ty} {operands}"));
            }
        }
        for op in ["udiv", "sdiv", "urem", "srem"] {
            cases.add(&ty, &ty, &format!("%r = {op} {ty} %a, %b"));
            cases.add(&ty, &ty, &format!("%r = {op} {ty} %a, -1"));
        }
    }
    cases.check();
}

#[test]
fn shifts() {
    let mut cases = Cases::default();
    for bits in WIDTHS {
        let ty = format!("i{bits}");
        for op in ["shl", "lshr", "ashr"] {
            let amounts = [0, 1, 31, 32, 33, bits - 1].into_iter().filter(|&n| n < bits);
            for amount in amounts.map(|n| n.to_string()).chain(["%b".into()]) {
                for value in ["%a", "-1", "1"] {
                    cases.add(&ty, &ty, &format!("%r = {op} {ty} {value}, {amount}"));
                }
            }
        }
    }
    cases.check();
}

/// A compare `%p` as a value, in a select and in a branch, and on the left of an `and`.
fn add_compare(cases: &mut Cases, ty: &str, compare: &str) {
    let branch = "br i1 %q, label %yes, label %no\nno: ret i32 7\nyes: %r = add i32 1, 2";
    cases.add("i1", ty, &format!("%r = {compare}"));
    cases.add("i64", ty, &format!("%p = {compare}\n%r = select i1 %p, i64 -2, i64 4294967296"));
    cases.add("i32", ty, &format!("%q = {compare}\n{branch}"));
    cases.add("i32", ty, &format!("%p = {compare}\n%q = and i1 %p, true\n{branch}"));
}

#[test]
fn integer_compares() {
    let mut cases = Cases::default();
    for (bits, &predicate) in
        WIDTHS.iter().flat_map(|w| IntPredicate::ALL.iter().map(move |p| (*w, p)))
    {
        let (ty, predicate): (_, &str) = (format!("i{bits}"), predicate.into());
        add_compare(&mut cases, &ty, &format!("icmp {predicate} {ty} %a, %b"));
        for operands in operand_pairs(bits) {
            cases.add("i1", &ty, &format!("%r = icmp {predicate} {ty} {operands}"));
        }
    }
    cases.check();
}

#[test]
fn floats() {
    let mut cases = Cases::default();
    for (ty, suffix) in FLOATS {
        for operands in
            ["%a, %b", "%a, 0.0", "%a, -0.0", "1.0, %b", "%a, 4294967296.0", "0.5, -3.0"]
        {
            for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
                cases.add(ty, ty, &format!("%r = {op} {ty} {operands}"));
            }
            for &predicate in FloatPredicate::ALL {
                let compare = format!("fcmp {} {ty} {operands}", <&str>::from(predicate));
                add_compare(&mut cases, ty, &compare);
                cases.add(ty, ty, &format!("%p = {compare}\n%r = select i1 %p, {ty} %c, {ty} %a"));
            }
        }
        cases.add(ty, ty, &format!("%r = fneg {ty} %a"));
        cases.intrinsic(ty, &format!("fabs.{suffix}"), ty, 1, &[]);
        cases.intrinsic(ty, &format!("copysign.{suffix}"), ty, 2, &[]);
    }
    cases.add("double", "float", "%r = fpext float %a to double");
    cases.add("float", "double", "%r = fptrunc double %a to float");
    cases.check();
}

#[test]
fn casts() {
    let mut cases = Cases::default();
    for bits in WIDTHS {
        let ty = format!("i{bits}");
        for wider in WIDTHS.iter().filter(|&&wider| wider > bits).map(|wider| format!("i{wider}")) {
            cases.add(&ty, &wider, &format!("%r = trunc {wider} %a to {ty}"));
            for (op, value) in [("zext", "%a"), ("sext", "%a"), ("zext", "-1"), ("sext", "-1")] {
                cases.add(&wider, &ty, &format!("%r = {op} {ty} {value} to {wider}"));
            }
        }
        for ((float, suffix), sign) in FLOATS.into_iter().flat_map(|f| [(f, 's'), (f, 'u')]) {
            cases.add(float, &ty, &format!("%r = {sign}itofp {ty} %a to {float}"));
            cases.add(&ty, float, &format!("%r = fpto{sign}i {float} %a to {ty}"));
            cases.intrinsic(&ty, &format!("fpto{sign}i.sat.{ty}.{suffix}"), float, 1, &[]);
        }
        cases.add(
            "i64",
            &ty,
            &format!("%p = inttoptr {ty} %a to ptr\n%r = ptrtoint ptr %p to i64"),
        );
    }
    cases.check();
}

#[test]
fn integer_intrinsics() {
    let mut cases = Cases::default();
    for bits in WIDTHS {
        let ty = format!("i{bits}");
        for sign in ['s', 'u'] {
            for op in ["add", "sub", "mul"] {
                let name = format!("{sign}{op}.with.overflow.{ty}");
                cases.intrinsic(&format!("{{ {ty}, i1 }}"), &name, &ty, 2, &[]);
            }
            for op in ["add.sat", "sub.sat", "shl.sat", "min", "max"] {
                cases.intrinsic(&ty, &format!("{sign}{op}.{ty}"), &ty, 2, &[]);
            }
        }
        for name in ["abs", "ctlz", "cttz"] {
            cases.intrinsic(&ty, &format!("{name}.{ty}"), &ty, 1, &["i1"]);
        }
        for name in ["bitreverse", "ctpop"].into_iter().chain((bits % 16 == 0).then_some("bswap")) {
            cases.intrinsic(&ty, &format!("{name}.{ty}"), &ty, 1, &[]);
        }
        for name in ["fshl", "fshr"] {
            cases.intrinsic(&ty, &format!("{name}.{ty}"), &ty, 3, &[]);
            for amount in [0, 1, -1] {
                let call = format!("call {ty} @llvm.{name}.{ty}({ty} %a, {ty} %b, {ty} {amount})");
                cases.add(&ty, &ty, &format!("%r = {call}"));
            }
        }
    }
    cases.check();
}

/// Builds `%v` and `%w`, of `lanes` lanes, from the scalar parameters.
fn vectors(lanes: u32, lane: &str) -> String {
    let ty = format!("<{lanes} x {lane}>");
    let mut body = String::new();
    for (name, args) in [("%v", ["%a", "%b", "%c"]), ("%w", ["%c", "%a", "%a"])] {
        let mut previous = "poison".to_owned();
        for index in 0..lanes {
            let next = if index + 1 == lanes { name.into() } else { format!("{name}{index}") };
            let arg = args[index as usize % 3];
            body += &format!("{next} = insertelement {ty} {previous}, {lane} {arg}, i32 {index}\n");
            previous = next;
        }
    }
    body
}

#[test]
fn vectors_of_any_lane_in_registers_and_in_memory() {
    let mut cases = Cases::default();
    for (bits, lanes) in WIDTHS.into_iter().flat_map(|bits| [1, 3, 8].map(|lanes| (bits, lanes))) {
        let (lane, ty) = (format!("i{bits}"), format!("<{lanes} x i{bits}>"));
        let start = vectors(lanes, &lane);
        let reload = format!("store {ty} %v, ptr %out, align 1\n%l = load {ty}, ptr %out, align 1");
        for body in [
            format!("{reload}\n%r = sub {ty} %l, %w"),
            format!("%m = icmp slt {ty} %v, %w\n%r = select <{lanes} x i1> %m, {ty} %v, {ty} %w"),
            format!("%r = insertelement {ty} %v, {lane} -1, {lane} %b"),
        ] {
            cases.add_stored(&ty, &lane, &(start.clone() + &body));
        }
        cases.add(&lane, &lane, &format!("{start}%r = extractelement {ty} %v, {lane} %c"));
        if lanes * bits <= 64 {
            let whole = format!("i{}", lanes * bits);
            cases.add(&whole, &lane, &format!("{start}%r = bitcast {ty} %v to {whole}"));
            cases.add_stored(&ty, &whole, &format!("%r = bitcast {whole} %a to {ty}"));
        }
        for op in ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"] {
            let name = format!("vector.reduce.{op}.v{lanes}{lane}");
            cases.declare(&lane, &name, &[&ty]);
            cases.add(&lane, &lane, &format!("{start}%r = call {lane} @llvm.{name}({ty} %v)"));
        }
    }
    cases.check();
}

#[test]
fn bitcasts_between_the_vectors_of_the_aapcs() {
    let lanes = [("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64), ("float", 32), ("double", 64)];
    let mut cases = Cases::default();
    for size in [64, 128] {
        let types = lanes.map(|(lane, bits)| format!("<{} x {lane}>", size / bits));
        for (from, to) in types.iter().flat_map(|from| types.iter().map(move |to| (from, to))) {
            cases.add(to, from, &format!("%r = bitcast {from} %b to {to}"));
        }
    }
    cases.check();
}
