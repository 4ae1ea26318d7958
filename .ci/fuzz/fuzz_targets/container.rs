//! Archives, layers, shell scripts and the files of each launcher: the input is tried as each.
//! Start it from an empty folder and `tests/fixtures/launchers`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| aotscope::exercise::container(input));
