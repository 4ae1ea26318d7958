//! Snapshots and rules: the input is tried as each, against a fixed one of the other.
//! Start it from an empty folder, `tests/fixtures/v1` and `formats/rules`.

#![no_main]

use std::sync::LazyLock;

use aotscope::exercise::{self, Case, LOG};
use aotscope::{Rule, Training};

static RULE: LazyLock<Rule> = LazyLock::new(|| Rule::built_in("highest-level").unwrap());
static CASES: LazyLock<Training> = LazyLock::new(|| {
    Training::from_snapshot(include_str!("../../../tests/fixtures/v1/cases.json")).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(training) = exercise::read(&input.to_vec().into()) {
        exercise::round_trip(&training);
        exercise::analyse(Case(&training, &RULE, &LOG));
    }
    if let Ok(rule) = Rule::from_toml("fuzzed", &String::from_utf8_lossy(input)) {
        exercise::analyse(Case(&CASES, &rule, &LOG));
    }
});
