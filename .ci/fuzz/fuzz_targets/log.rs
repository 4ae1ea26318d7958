//! The logs of a production run and of a precompiler, against a real run.
//! Start it from an empty folder and `tests/fixtures/release`.

#![no_main]

use std::sync::LazyLock;

use aotscope::exercise::{ANALYSES, Case, RUN};
use aotscope::score::{Against, PrecompilerLog};
use aotscope::{ProductionRun, Render, Rule};

static RULE: LazyLock<Rule> = LazyLock::new(|| Rule::built_in("highest-level").unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(log) = PrecompilerLog::from_reader(input) {
        let _ = Against::of(&RULE, &RUN, &log).map(|against| against.to_text());
    }
    if let Ok(log) = ProductionRun::from_reader(input) {
        let _ = ANALYSES[input.len() % ANALYSES.len()](Case(&RUN, &RULE, &log));
    }
});
