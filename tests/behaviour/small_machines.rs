//! Where threads or memory are short.

use std::process::Command;

use crate::support::*;

#[test]
fn every_command_works_where_no_thread_can_be_made() {
    let (path, log) = (cache(25), "tests/fixtures/release/every-line.log");
    // `measure` starts a JVM, which needs threads itself.
    for name in commands().into_iter().filter(|name| name != "measure") {
        let rest: &[&str] = match &*name {
            "rules" => &[],
            "test" => &["examples/rules"],
            "completions" => &["bash"],
            "explain" => &[path, "Planted*"],
            "report" => &[path, "--log", log, "-o", "-"],
            "coverage" | "summary" | "replay" => &[path, "--log", log],
            "diff" => &[path, path],
            "check" => &[path, "--expect", "tests/fixtures/release/672457e-expectations.toml"],
            "snapshot" => &[path, "--all"],
            _ => &[path],
        };
        let args = [&[&*name], rest].concat();
        // No machine has room for such a stack.
        let serial = Command::new(BINARY)
            .args(&args)
            .env("COLUMNS", "10000")
            .env("RUST_MIN_STACK", (1u64 << 46).to_string())
            .output()
            .unwrap();
        let usual = run(&args);
        assert!(usual.code < 2 && serial.status.code() == Some(usual.code), "{name}: {serial:?}");
        assert!(serial.stdout == usual.stdout.as_bytes(), "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_gzipped_cache_that_does_not_fit_in_memory_is_not_called_damaged() {
    let mut bytes = unpack("jdk25/planted.aot");
    // The header says that the last region ends after 1.5 GiB, and the stream goes on that far.
    bytes[24 + 4 * 96 + 40..][..8].copy_from_slice(&(3u64 << 29).to_le_bytes());
    let scratch = Scratch::new();
    let file = scratch.file("big.aot.gz", [gzip(&bytes), gzip(&[0; 1 << 24]).repeat(96)].concat());
    let limited = Command::new("sh")
        .args(["-c", "ulimit -v 400000; exec \"$@\"", "sh", BINARY, "select", &file])
        .output()
        .unwrap();
    let message = String::from_utf8(limited.stderr).unwrap();
    assert_eq!(limited.status.code(), Some(2), "{message}");
    assert!(message.contains("out of memory") && !message.contains("damaged"), "{message}");
}
