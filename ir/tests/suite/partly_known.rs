//! Whatever the interpreter claims for partly known operands must hold for every value of their
//! unknown bits. Anything else would be a false alarm.

use foldcheck_ir::{Input, Interpreter, Lane, Rng, Scalar, parse};

/// `T` is the type of `%a`, `%b` and `%c`; `%v` is a vector of the three. Before `=` is the result's
/// type.
const OF_INTEGERS: &[&str] = &[
    "T = {add|sub|mul|shl} {|nuw|nsw|nuw nsw} T %a, %b",
    "T = {udiv|sdiv|lshr|ashr} {|exact} T %a, %b",
    "T = {urem|srem|and|or|or disjoint|xor} T %a, %b",
    "i1 = icmp {|samesign} {eq|ne|ult|uge|sgt|sle} T %a, %b",
    "i2 = trunc {|nuw|nsw|nuw nsw} T %a to i2",
    "i64 = {zext|zext nneg|sext} i2 %short to i64",
    "float = {uitofp|uitofp nneg|sitofp} T %a to float",
    "T = select i1 %bit, T %a, T %b",
    "T = call T @llvm.{s|u}{min|max|add.sat|sub.sat|shl.sat}(T %a, T %b)",
    "T = call T @llvm.{abs|ctlz|cttz}(T %a, i1 {true|false})",
    "T = call T @llvm.{ctpop|bitreverse}(T %a)",
    "i16 = call i16 @llvm.bswap(i16 %half)",
    "T = call T @llvm.{fshl|fshr}(T %a, T %b, T %c)",
    "T = call T @llvm.vector.reduce.{add|mul|and|or|xor|smin|smax|umin|umax}(<3 x T> %v)",
    "PAIR = call PAIR @llvm.{s|u}{add|sub|mul}.with.overflow(T %a, T %b)",
];
/// `%x` and `%y` are the bits of `%a` and `%b`.
const OF_FLOATS: &[&str] = &[
    "float = {fadd|fmul|fdiv|frem} {|nnan|ninf|nsz} float %x, %y",
    "i1 = fcmp {|nnan|ninf} {false|oeq|olt|one|ord|uno|uge|true} float %x, %y",
    "float = fneg {|nnan|ninf|nsz} float %x",
    "float = select {|nnan|ninf|nsz} i1 %bit, float %x, float %y",
    "float = call float @llvm.copysign(float %x, float %y)",
];
const FLOATS: [u64; 6] = [0, 1, 0x3f80_0000, 0x7f00_0000, 0x7f80_0000, 0xffc0_0000];
const CASES: usize = 60;

/// Each way to take one choice from every `{a|b}`.
fn expand(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else { return vec![pattern.into()] };
    let (choices, after) = rest.split_once('}').unwrap();
    choices.split('|').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
}

/// A function of each operand's known bits and of the mask of its unknown ones.
fn function(line: &str, bits: u32, unknown: &str) -> String {
    let (result, instruction) = line.split_once(" = ").unwrap();
    let operands = ["a", "b", "c"].map(|name| {
        format!(
            "%{name}.any = {unknown}
             %{name}.some = and T %{name}.any, %{name}.mask
             %{name} = or T %{name}.some, %{name}.bits\n"
        )
    });
    let floats =
        if bits == 32 { "%x = bitcast T %a to float  %y = bitcast T %b to float" } else { "" };
    let text = format!(
        "define {result} @f(T %a.bits, T %a.mask, T %b.bits, T %b.mask, T %c.bits, T %c.mask) {{
           {}{floats}
           %bit = trunc T %c to i1
           %short = trunc T %a to i2
           %half = {} T %a to i16
           %v1 = insertelement <3 x T> poison, T %a, i32 0
           %v2 = insertelement <3 x T> %v1, T %b, i32 1
           %v = insertelement <3 x T> %v2, T %c, i32 2
           %r = {instruction}
           ret {result} %r
         }}",
        operands.concat(),
        if bits < 16 { "sext" } else { "trunc" },
    );
    text.replace("PAIR", "{ T, i1 }").replace('T', &format!("i{bits}"))
}

/// Known bits, and a mask of up to three unknown ones. Small values and those near an end are likely.
fn operand(rng: &mut Rng, bits: u32) -> [u64; 2] {
    let position = |rng: &mut Rng| match rng.below(3) {
        0 => rng.below(3),
        1 => bits as usize - 1 - rng.below(3),
        _ => rng.below(bits as usize),
    };
    let mask = (0..rng.below(4)).fold(0, |mask, _| mask | 1 << position(rng));
    let value = match rng.below(4) {
        _ if bits == 32 => *rng.pick(&FLOATS).unwrap(),
        0 => rng.bits(),
        1 => !(rng.below(4) as u64),
        _ => rng.below(8) as u64,
    };
    [value & !mask, mask]
}

fn values([bits, mask]: [u64; 2]) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(mask), move |&subset| subset.checked_sub(1).map(|less| less & mask))
        .map(move |subset| bits | subset)
}

/// Whether `claimed` allows all that `actual` does.
fn covers(claimed: Lane, actual: Lane, scalar: Scalar) -> bool {
    let known = claimed.known_mask(scalar.width());
    claimed.is_poison()
        || (!actual.is_poison()
            && known & !actual.known_mask(scalar.width()) == 0
            && actual.known_bits() & known == claimed.known_bits()
            && (actual.is_any_nan() || claimed.admits(scalar.width(), actual.known_bits())))
}

/// Gives the number of cases with an unknown bit in `%a` whose result is not poison.
fn check(line: &str, bits: u32, unknown: &str, rng: &mut Rng) -> usize {
    let text = function(line, bits, unknown);
    let module = parse(&text).expect(&text).module;
    let (program, _) = module.extract(module.function_named("f").unwrap());
    let ty = program.function().signature().result.ty;
    let mut interpreter = Interpreter::new(&program);
    let mut run = |args: &[u64]| interpreter.run(&Input::new(args.iter().map(|&arg| arg.into())));
    let mut defined = 0;
    for _ in 0..CASES {
        let [a, b, mut c] = [(); 3].map(|()| operand(rng, bits));
        // That keeps the number of combinations small.
        c[1] &= 1;
        let Ok(claimed) = run(&[a, b, c].concat()) else { continue };
        defined += usize::from(a[1] != 0 && !claimed.result[0].is_poison());
        for (x, y) in values(a).flat_map(|x| values(b).map(move |y| (x, y))) {
            for z in values(c) {
                let actual = run(&[x, 0, y, 0, z, 0]).map(|behaviour| behaviour.result);
                let holds = actual.as_ref().is_ok_and(|actual| {
                    let mut lanes = ty.lanes().enumerate();
                    lanes.all(|(at, scalar)| covers(claimed.result[at], actual[at], scalar))
                });
                assert!(
                    holds,
                    "`{line}` at i{bits} gives {:x?} for {a:x?} {b:x?} {c:x?}, \
                     but {actual:x?} for {x:x} {y:x} {z:x}",
                    claimed.result
                );
            }
        }
    }
    defined
}

#[test]
fn a_result_for_partly_known_operands_admits_the_result_for_each_of_their_values() {
    let mut rng = Rng::new(1);
    for (patterns, widths) in [(OF_INTEGERS, &[3, 5, 64][..]), (OF_FLOATS, &[32][..])] {
        for pattern in patterns {
            let mut defined = 0;
            for line in expand(pattern) {
                for &bits in widths {
                    defined += check(&line, bits, "freeze T poison", &mut rng);
                    defined += check(&line, bits, "xor T undef, 0", &mut rng);
                }
            }
            assert!(defined > CASES / 2, "only {defined} results of `{pattern}` were checked");
        }
    }
}
