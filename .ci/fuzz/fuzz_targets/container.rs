//! Archives, layers, shell scripts and the files of jpackage's launchers: the input is tried as each.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| aotscope::exercise::container(input));
