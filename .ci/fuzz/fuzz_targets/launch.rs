//! Command lines, argument files, jars and manifests: the input is tried as each, against two real caches.

#![no_main]

use std::sync::LazyLock;

use aotscope::doctor::Requirements;
use aotscope::{Cache, exercise};

static CACHES: LazyLock<[Requirements; 2]> = LazyLock::new(|| {
    let files: [&[u8]; 2] = [
        include_bytes!("../../../tests/fixtures/jdk25/planted.aot.gz"),
        include_bytes!("../../../tests/fixtures/jdk28/planted.aot.gz"),
    ];
    files.map(|file| Cache::from_bytes(file.into()).unwrap().requirements().unwrap())
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    exercise::launch(input, &CACHES[input.len() % 2]);
});
