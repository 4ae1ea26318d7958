//! Expectations files, against a real run.
//! Start it from an empty folder, `tests/fixtures/v1` and `tests/fixtures/release`.

#![no_main]

use std::sync::{Arc, LazyLock};

use aotscope::doctor::Requirements;
use aotscope::{Cache, exercise};

static CACHE: LazyLock<Arc<Requirements>> = LazyLock::new(|| {
    let file = include_bytes!("../../../tests/fixtures/jdk25/planted.aot.gz");
    Arc::new(Cache::from_bytes(file.into()).unwrap().requirements().unwrap())
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    exercise::expectations(&String::from_utf8_lossy(input), &CACHE);
});
