//! What every generated program, and the search for inputs, must be like.

use arbitrary::Unstructured;
use foldcheck_gen::{
    Feature, Features, InputSearch, Inputs, Reach, generate, seeded_bytes, seeded_program,
};
use foldcheck_ir::{Dropped, Input, Program, Scalar, parse, verify};

pub(crate) fn programs(count: u64, features: Features) -> impl Iterator<Item = Program> {
    (0..count).map(move |index| seeded_program(1, index, features))
}

/// All but those that need a reference build to run.
fn without_reference() -> Features {
    [Feature::Neon, Feature::Mve, Feature::Dsp, Feature::Crypto, Feature::InlineAsm]
        .into_iter()
        .fold(Features::ALL, Features::without)
}

fn assert_valid_and_finite(program: &Program) {
    verify(&program.module).unwrap_or_else(|error| panic!("{error}\n{program}"));
    let text = program.to_string();
    assert_eq!(parse(&text).expect(&text).module.to_string(), text);
    assert!(
        !InputSearch::new(0).run(program).dropped.contains_key(&Dropped::OutOfFuel),
        "{program}"
    );
}

#[test]
fn any_bytes_give_a_valid_program_that_ends() {
    programs(3000, Features::ALL).for_each(|program| assert_valid_and_finite(&program));
    for byte in 0..=255 {
        for length in [0, 1, 50, 500] {
            assert_valid_and_finite(&generate(
                &mut Unstructured::new(&vec![byte; length]),
                Features::ALL,
            ));
        }
    }
}

#[test]
fn programs_are_large_enough_and_their_inputs_reach_their_conditions() {
    let (mut instructions, mut booleans, mut tried, mut dropped, mut blind, mut reach) =
        (0, 0, 0, 0, 0, Reach::default());
    const COUNT: usize = 4000;
    // Their conditions are too many, or are not tuned.
    let features =
        without_reference().without(Feature::LargeFunctions).without(Feature::SimilarFunctions);
    for program in programs(COUNT as u64, features) {
        instructions += program.module.instruction_count();
        let function = program.function();
        let is_boolean =
            |value| function.ty(value).is_int() && function.ty(value).element() == Scalar::I1;
        booleans += function
            .all_ops()
            .filter(|(inst, op)| is_boolean(*inst) || op.operands().any(is_boolean))
            .count();
        let inputs = InputSearch::new(0).run(&program);
        tried += inputs.tried;
        dropped += inputs.dropped.values().sum::<u32>();
        blind += usize::from(!inputs.cases.iter().any(|case| case.expected.is_observable()));
        reach += inputs.reach;
    }
    let figures = format!(
        "{instructions} instructions, {booleans} on i1, {dropped} of {tried} dropped, {blind} blind, {reach:?}"
    );
    println!("{figures}");
    assert!(instructions >= 40 * COUNT && booleans * 4 >= instructions, "{figures}");
    assert!(dropped * 10 < tried && blind * 100 < COUNT, "{figures}");
    // Long loops get few inputs, and the limits of saturating arithmetic are hard to reach.
    assert!(reach.both_ways * 100 >= reach.conditions * 89, "{figures}");
}

#[test]
fn most_programs_are_small_and_inputs_reach_most_blocks_of_the_large_ones() {
    let mut all = Vec::from_iter(programs(3000, without_reference()));
    let size = |program: &Program| program.module.instruction_count();
    all.sort_by_key(size);
    assert!(size(&all[1500]) < 60 && size(&all[2999]) > 2000);
    let (mut blocks, mut entered) = (0, 0);
    for program in &all[2970..] {
        blocks += program.function().blocks().len();
        entered += InputSearch::new(0).run(program).entered.len();
    }
    assert!(entered * 100 >= blocks * 75, "{entered} of {blocks} blocks");
}

#[test]
fn a_changed_byte_keeps_most_of_the_program() {
    let opcodes = |bytes: &[u8]| {
        let program = generate(&mut Unstructured::new(bytes), Features::ALL);
        let mut names: Vec<_> = program.function().all_ops().map(|(_, op)| op.name()).collect();
        names.sort_unstable();
        names
    };
    let (mut total, mut kept) = (0, 0);
    for index in 0..1000 {
        let mut bytes = seeded_bytes(2, index);
        let before = opcodes(&bytes);
        let position = index as usize * 7919 % bytes.len();
        bytes[position] ^= 0x55;
        let mut after = opcodes(&bytes);
        total += before.len();
        kept += before
            .iter()
            .filter(|name| after.binary_search(name).map(|at| after.remove(at)).is_ok())
            .count();
    }
    assert!(kept * 100 >= total * 80, "{kept} of {total} instructions were kept");
}

fn uses(program: &Program, feature: Feature) -> bool {
    !Features::ALL.without(feature).allow(program)
}

#[test]
fn each_feature_is_used_unless_it_is_switched_off() {
    use Feature::*;
    // No instruction shows these.
    let of_structure = [LargeFunctions, MegabyteBranches, SimilarFunctions, DspIdioms];
    let texts = |features| programs(5000, features).map(|program| program.to_string());
    for feature in of_structure {
        assert!(texts(Features::ALL).ne(texts(Features::ALL.without(feature))), "{feature}");
    }
    for &feature in
        Feature::ALL.iter().filter(|it| !of_structure.contains(it) && **it != GnuExtensions)
    {
        assert!(
            programs(3000, Features::ALL).any(|program| uses(&program, feature)),
            "{feature} is never used"
        );
        for program in programs(1000, Features::ALL.without(feature)) {
            assert!(!uses(&program, feature), "{feature} is used by\n{program}");
        }
    }
}

#[test]
fn the_search_finds_the_one_input_that_a_condition_wants() {
    let source = "define i1 @f(i32 %x, i64 %y, ptr %p) {
          %product = mul i32 %x, 77
          %sum = add i32 %product, 123456789
          %first = icmp eq i32 %sum, 987654321
          %at = getelementptr i32, ptr %p, i32 40
          %word = load i32, ptr %at
          %wide = zext i32 %word to i64
          %mixed = xor i64 %wide, %y
          %second = icmp eq i64 %mixed, 1311768467463790320
          %both = and i1 %first, %second
          ret i1 %both
        }";
    let module = parse(source).unwrap().module;
    let (program, _) = module.extract(module.function_named("f").unwrap());
    let inputs = InputSearch::thorough(0).run(&program);
    assert!(inputs.cases.iter().any(|case| case.expected.result[0].as_exact() == Some(1)));
}

pub(crate) fn program_of(text: &str) -> Program {
    let module = parse(text).expect(text).module;
    module.extract(module.function_named("f").expect(text)).0
}

#[test]
fn a_subnormal_is_excluded_even_if_it_is_overwritten_or_rounded_away() {
    let program = program_of(
        "define float @tiny(float %x) {
           %y = fmul float %x, 0x3810000000000000
           ret float %y
         }
         define float @f(i1 %half, i1 %nearly_one) {
           %other = select i1 %nearly_one, float 0x3FEFFFFFE0000000, float 4.0
           %x = select i1 %half, float 0.5, float %other
           %first = call float @tiny(float %x)
           %second = call float @tiny(float 2.0)
           ret float %second
         }",
    );
    let mut search = InputSearch::new(1);
    search.features = Features::ALL.without(Feature::Subnormals);
    let cases = search.run(&program).cases;
    assert!(!cases.is_empty());
    assert!(cases.iter().all(|case| case.input.args == [0, 0]), "{cases:?}");
}

#[test]
fn given_inputs_have_a_reach() {
    let program = program_of("define i1 @f(i8 %x) {\n %c = icmp ult i8 %x, 5\n ret i1 %c\n}");
    let reach = Inputs::given(&program, [[4], [5]].map(Input::new)).reach;
    assert_eq!((reach.conditions, reach.both_ways, reach.on_boundary), (1, 1, 1));
}
