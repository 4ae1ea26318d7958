//! Caches of other platforms, and of JVMs that no built-in layout describes.

use std::fs;

use serde_json::{Value, json};

use crate::findings::{KNOWN_ANSWERS, assert_known_answers, planted};
use crate::jvm_output::assert_equals_listing;
use crate::support::*;

const WINDOWS: &str = "tests/fixtures/windows/planted.aot.gz";
const PPC64LE: &str = "tests/fixtures/ppc64le/planted.aot.gz";
const DEBUG: &str = "tests/fixtures/debug-26/planted.aot.gz";

/// Each command that reads a cache, with the arguments that it needs.
const COMMANDS: [&[&str]; 14] = [
    &["summary"],
    &["info"],
    &["layout"],
    &["methods"],
    &["select"],
    &["disqualified"],
    &["explain", "Planted*"],
    &["inline-sizes"],
    &["snapshot", "--all"],
    &["diff", "--new-rule", "jep-544"],
    &["findings"],
    &["directives"],
    &["replay"],
    &["report", "-o", "-"],
];

fn each_command(cache: &str) -> impl Iterator<Item = Run> {
    COMMANDS.iter().map(move |command| run(&[&[command[0], cache], &command[1..]].concat()))
}

#[test]
fn a_windows_cache_is_built_in() {
    assert_equals_listing(WINDOWS, &unpack_text("windows/listing.txt"));
    assert_known_answers(WINDOWS);
    assert_eq!(json(&["info", WINDOWS])["layout"], "JDK 25 for Windows");
    assert!(each_command(WINDOWS).all(|run| run.code == 0 && run.stderr.is_empty()));
}

/// With `-Xbatch`, a method that never left tier 3 has counted every call.
fn calls_of_the_kept_method(cache: &str) -> Value {
    json(&["methods", cache, "--only", "*::keptAtA2"])["methods"][0]["invocations"].take()
}

#[test]
fn a_build_without_jvmci_has_its_counts_and_its_cpus_thresholds() {
    assert_equals_listing(PPC64LE, &unpack_text("ppc64le/listing.txt"));
    assert_eq!(calls_of_the_kept_method(PPC64LE), 700);
    let findings = json(&["findings", PPC64LE, "--only", "Planted$Bloat::big"]);
    assert_eq!(findings["findings"][0]["evidence"]["inline_small_code"], 1500);
}

#[test]
fn a_layout_is_chosen_by_fit_where_the_platform_does_not_tell() {
    let scratch = Scratch::new();
    for (fixture, platform, layout) in [
        ("ppc64le", "linux-ppc64le", "JDK 25 without JVMCI"),
        ("windows", "windows-amd64", "JDK 25 for Windows"),
    ] {
        let mut bytes = unpack(&format!("{fixture}/planted.aot"));
        let at = memchr::memmem::find(&bytes, platform.as_bytes()).unwrap();
        bytes[at..at + platform.len()].copy_from_slice(b"linux-riscv64");
        reseal(&mut bytes);
        let cache = scratch.file("custom.aot", bytes);
        let chosen = json(&["layout", &cache]);
        assert_eq!((&chosen["name"], &chosen["inferred"]), (&json!(layout), &json!(false)));
        assert_eq!(calls_of_the_kept_method(&cache), 700);
        assert!(json(&["inline-sizes", &cache])["total"].as_u64().unwrap() > 100);
    }
}

#[test]
fn a_big_endian_cache_is_named_as_such() {
    let message = error(&["info", "tests/fixtures/s390x/header.aot.gz"]);
    assert_has(
        &message,
        &["big-endian, which is not supported", "by OpenJDK 64-Bit Server VM", "linux-s390x"],
    );
}

#[test]
fn a_debug_build_is_read_with_no_layout_written_for_it() {
    let scratch = Scratch::new();
    let cache = scratch.file("debug.aot", unpack("debug-26/planted.aot"));
    assert_equals_listing(&cache, &unpack_text("debug-26/listing.txt"));
    // Its shorter program has no hot lambda.
    assert_eq!(planted(&cache, &[]), KNOWN_ANSWERS[1..]);
    assert_eq!(calls_of_the_kept_method(DEBUG), 700);
    assert_eq!(json(&["info", &cache])["class_path"], json!(["planted.jar"]));
    for run in each_command(&cache).chain([run(&["diff", &cache, &cache])]) {
        assert_eq!((run.code, run.stderr.matches("inferred").count()), (0, 1), "{}", run.stderr);
    }
}

#[test]
fn an_inferred_layout_is_printed_as_a_file_that_reads_the_same() {
    let scratch = Scratch::new();
    let printed = text(&["layout", DEBUG]);
    insta::assert_snapshot!(printed);
    assert_eq!(
        json(&["layout", DEBUG]),
        json!({"name": "inferred", "inferred": true, "open": [], "toml": printed})
    );

    let by_file =
        run(&["snapshot", DEBUG, "--all", "--layout", &scratch.file("mine.toml", &printed)]);
    assert!(
        by_file.stdout == text(&["snapshot", DEBUG, "--all"]) && by_file.stderr.is_empty(),
        "{}",
        by_file.stderr
    );
}

#[test]
fn a_new_build_behind_a_known_header_is_inferred_too() {
    let mut bytes = unpack("debug-26/planted.aot");
    // Take out the word that this build added to the header of JDK 26.
    bytes.copy_within(888..1040, 880);
    bytes[12..16].copy_from_slice(&1032u32.to_le_bytes());
    reseal(&mut bytes);
    let scratch = Scratch::new();
    let known_header = scratch.file("known-header.aot", bytes);
    assert_has(&run(&["snapshot", &known_header]).stderr, &["inferred"]);
    // The contents count the header's bytes.
    let [mut expected, by_own_header] =
        [&known_header, DEBUG].map(|it| json(&["snapshot", it, "--all", "--without", "contents"]));
    assert_eq!(expected["training_strings"], 0);
    expected["training_strings"] = training_strings_under_another_header(&known_header, DEBUG);
    assert!(by_own_header == expected);
}

#[test]
fn damage_does_not_look_like_a_new_build() {
    let scratch = Scratch::new();
    for fixture in ["jdk26/planted.aot", "debug-26/planted.aot"] {
        // In the header's size, in its offset of the stream, and across the objects.
        for damaged in [12..13, 577..578, 1 << 20..4 << 20] {
            let mut bytes = unpack(fixture);
            bytes[damaged.clone()].iter_mut().for_each(|byte| *byte ^= 0x10);
            let message = error(&["select", &scratch.file("damaged.aot", bytes)]);
            assert!(
                message.contains("is damaged") && !message.contains("inferred"),
                "{damaged:?}: {message}"
            );
        }
    }
}

#[test]
fn an_unknown_build_without_training_data_says_so() {
    let mut bytes = unpack("untrained/dynamic-25.jsa");
    bytes[8] = 21;
    let scratch = Scratch::new();
    assert_has(
        &error(&["select", &scratch.file("newer.jsa", bytes)]),
        &["no training data", "dynamic CDS"],
    );
}

/// The debug build's cache, where a second field of every MethodData repeats the invocations.
fn with_ambiguous_counter(scratch: &Scratch) -> String {
    let layout: Value = toml::from_str(&text(&["layout", DEBUG])).unwrap();
    let counter = layout["body"]["MethodData"]["invocation_counter"].as_u64().unwrap() as usize;
    let mut bytes = unpack("debug-26/planted.aot");
    // The address of the vtable of MethodData in this file.
    let vtable = (0x8_0000_0000u64 + 6216 + 8).to_le_bytes();
    let profiles: Vec<_> =
        (0..bytes.len()).step_by(8).filter(|&at| bytes[at..at + 8] == vtable).collect();
    assert!(profiles.len() > 100);
    for at in profiles {
        bytes.copy_within(at + counter..at + counter + 4, at + counter + 8);
    }
    reseal(&mut bytes);
    scratch.file("ambiguous.aot", bytes)
}

#[test]
fn an_ambiguous_field_is_never_guessed_and_the_rest_works() {
    let scratch = Scratch::new();
    let cache = with_ambiguous_counter(&scratch);
    assert_has(&text(&["layout", &cache]), &["invocation_counter = \"open\"  # open"]);
    for command in ["select", "inline-sizes", "directives"] {
        assert_eq!(json(&[command, &cache]), json(&[command, DEBUG]), "{command}");
    }
    assert_eq!(json(&["disqualified", &cache])["cases"], json(&["disqualified", DEBUG])["cases"]);
    assert_eq!(run(&["diff", &cache, DEBUG, "--exit-code"]).code, 0);

    let snapshot = scratch.file("snapshot.json", text(&["snapshot", &cache]));
    assert!(!fs::read_to_string(&snapshot).unwrap().contains("invocations"));
    let expect = scratch.file("expect.toml", format!("[[still_hot]]\nsnapshot = '{snapshot}'"));
    for input in [&cache, &snapshot] {
        assert_eq!(calls_of_the_kept_method(input), Value::Null);
        for args in [
            &["summary"][..],
            &["explain", "Planted*"],
            &["report", "-o", "-"],
            &["check", "--expect", &expect],
            &["select", "--rule", "tests/fixtures/v1/every-key.toml"],
            &["diff", "--new-rule", "cumulative", "--min-count", "5"],
        ] {
            assert_has(
                &error(&[&[args[0], input], &args[1..]].concat()),
                &["counts are unavailable"],
            );
        }
    }
    assert_has(
        &error(&["findings", &cache]),
        &["unavailable", "MethodData.invocation_counter open"],
    );
}
