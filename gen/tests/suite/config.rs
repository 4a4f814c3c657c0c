//! Each field of `Config` changes what is generated, and no value of it makes a program invalid.

use foldcheck_gen::{Config, Corpus, Feature, Features, seeded_program};
use foldcheck_ir::{Dropped, verify};

/// For each field, the default configuration with only that field changed.
macro_rules! each_changed {
    ($($field:ident: $value:expr,)*) => {{
        // A new field does not compile until it is listed.
        let Config { $($field: _,)* } = Config::default();
        [$((stringify!($field), Config { $field: $value, ..Config::default() }),)*]
    }};
}

#[test]
fn each_field_changes_what_is_generated() {
    let default = Config::default();
    let changes = each_changed! {
        features: Features::ALL.without(Feature::Floats),
        feature_percents: default.feature_percents.map(|(feature, _)| (feature, 100)),
        extension_percent: 100,
        max_extensions: 9,
        favoured_extensions: default.favoured_extensions.map(|(feature, _)| (feature, 100)),
        max_array_trips: 4,
        max_body_instructions: 100,
        max_long_switch_arms: 8,
        max_loop_nest: 3,
        max_large_alloca_words: 100,
        max_pressure: 12,
        max_twins: 8,
        attribute_percent: 100,
        seeded_statements: 40,
        max_statements: 3,
        max_statement_depth: 2,
        max_expression_depth: 1,
        max_tree_leaves: 20,
        max_tree_operators: 12,
        operand_window: 2,
        max_trips: 100,
        max_nested_trips: 5,
        max_switch_arms: 12,
        max_params: 20,
        max_long_signature: 30,
        max_call_args: 30,
        max_live_integers: 30,
        max_live_floats: 40,
        region_bytes: 512,
        max_alloca_padding_words: 10,
        tuning_rounds: 0,
        min_tuning_runs: 1,
        max_tuning_runs: 3,
        max_tuned_params: 0,
        max_mutations: 10,
        max_splice_depth: 1,
        max_mutant_params: 0,
    };
    let corpus =
        |config| Corpus::new((0..20).map(|index| seeded_program(1, index, default)), config);
    let texts = |config| {
        let corpus = corpus(config).unwrap();
        (0..2000).map(move |index| {
            [seeded_program(1, index, config), corpus.mutant(1, index)].map(|it| it.to_string())
        })
    };
    for (field, config) in changes {
        assert!(texts(config).ne(texts(default)), "`{field}` changes nothing");
    }
}

/// Checks that programs are valid, and that few of their inputs are dropped.
fn assert_usable(config: Config, count: u64) {
    let (mut tried, mut dropped) = (0, 0);
    for index in 0..count {
        let program = seeded_program(1, index, config);
        verify(&program.module).unwrap_or_else(|error| panic!("{error}\n{config:?}\n{program}"));
        let inputs = config.input_search(0).run(&program);
        tried += inputs.tried;
        let undefined = inputs
            .dropped
            .iter()
            .filter(|(why, _)| !matches!(why, Dropped::OutOfFuel | Dropped::NoReference));
        dropped += undefined.map(|(_, count)| count).sum::<u32>();
    }
    assert!(dropped * 20 < tried, "{dropped} of {tried} dropped with {config:?}");
}

#[test]
fn programs_stay_defined_with_other_trips_and_regions() {
    let feature_percents = Config::default().feature_percents.map(|(feature, percent)| {
        (
            feature,
            if matches!(feature, Feature::Memory | Feature::Branches | Feature::Loops) {
                100
            } else {
                percent
            },
        )
    });
    for (max_trips, region_bytes) in [(0, 0), (100, 16), (11, 40), (40, 1024)] {
        assert_usable(
            Config { max_trips, region_bytes, feature_percents, ..Config::default() },
            200,
        );
    }
}

#[test]
fn the_least_and_the_greatest_values_give_valid_programs() {
    for (n, count) in [(0, 300), (u32::MAX, 10)] {
        let config = Config {
            seeded_statements: n.min(8),
            max_statements: n,
            max_statement_depth: n,
            max_expression_depth: n,
            max_tree_leaves: n,
            max_tree_operators: n,
            operand_window: n,
            max_trips: n,
            max_nested_trips: n,
            max_switch_arms: n,
            max_params: n,
            max_long_signature: n,
            max_call_args: n,
            max_live_integers: n,
            max_live_floats: n,
            region_bytes: n,
            max_alloca_padding_words: n,
            tuning_rounds: n.min(8),
            min_tuning_runs: n.min(8),
            max_tuning_runs: n.min(8),
            max_tuned_params: n,
            max_mutations: n,
            max_splice_depth: n,
            max_mutant_params: n,
            ..Config::default()
        };
        let programs = || (0..count).map(|index| seeded_program(1, index, config));
        let corpus = Corpus::new(programs(), config).unwrap();
        for program in programs().chain([corpus.mutant(1, 0)]) {
            verify(&program.module).unwrap_or_else(|error| panic!("{error}\n{program}"));
        }
    }
}
