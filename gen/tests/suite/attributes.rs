//! Programs with attributes, and inputs under promises.

use foldcheck_gen::{Config, Feature, Features, InputSearch, seeded_program};
use foldcheck_ir::{Program, parse};

use crate::programs::program_of;

#[test]
fn attributes_change_no_instruction_and_cost_few_inputs() {
    let always = Config { attribute_percent: 100, ..Config::default() };
    let dropped =
        |program: &Program| InputSearch::new(0).run(program).dropped.values().sum::<u32>();
    let opcodes =
        |program: &Program| Vec::from_iter(program.function().all_ops().map(|(_, op)| op.name()));
    let (mut with, mut without) = (0, 0);
    for index in 0..2000 {
        let decorated = seeded_program(1, index, always);
        let plain = seeded_program(1, index, Features::ALL.without(Feature::Attributes));
        assert_eq!(opcodes(&decorated), opcodes(&plain));
        let text = decorated.to_string();
        assert_eq!(parse(&text).expect(&text).module.to_string(), text);
        with += dropped(&decorated);
        without += dropped(&plain);
    }
    println!("{with} dropped, against {without}");
    assert!(with < without + 2000 * 64 / 100, "{with} dropped, against {without}");
}

#[test]
fn nearly_every_input_keeps_narrow_promises() {
    let program = program_of(
        "declare noundef nonnull align 8 dereferenceable(100) ptr @object()
         declare void @touch(ptr)
         define i32 @f(i32 noundef range(i32 1000, 1003) %x, ptr noalias noundef align 16 dereferenceable(200) %p,
                       ptr noalias noundef nonnull %q) {
           %tag = load i32, ptr %p, !range !{i32 7, i32 9}, !noundef !{}
           %field = getelementptr i8, ptr %p, i32 196
           %inner = load ptr, ptr %field, !nonnull !{}, !dereferenceable !{i64 64}, !noundef !{}
           store i32 %x, ptr %q
           %last = getelementptr i8, ptr %inner, i32 60
           store i32 %tag, ptr %last
           %object = call ptr @object()
           call void @touch(ptr %p)
           %flag = load i8, ptr %object, !range !{i8 0, i8 2}, !noundef !{}
           %later = load i32, ptr %p, !range !{i32 7, i32 9}, !noundef !{}
           %reply = call noundef range(i32 50, 52) i32 @number()
           ret i32 %later
         }
         declare i32 @number()",
    );
    let inputs = InputSearch::thorough(0).run(&program);
    assert!(inputs.cases.len() == 1000 && inputs.tried < 1100, "{:?}", inputs.dropped);
    for x in 1000..1003 {
        assert!(inputs.cases.iter().any(|case| case.input.args[0] == x));
    }
}

#[test]
fn execute_only_code_has_no_thread_local_variable() {
    let config = foldcheck_gen::Config { attribute_percent: 100, ..Default::default() };
    let texts = (0..1500).map(|index| foldcheck_gen::seeded_program(1, index, config).to_string());
    let execute_only = Vec::from_iter(texts.filter(|text| text.contains("+execute-only")));
    assert!(
        execute_only.len() > 200 && execute_only.iter().all(|text| !text.contains("thread_local"))
    );
}
