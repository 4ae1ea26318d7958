//! Flight recordings that real JVMs wrote, joined with a training that left out the refunds.

use std::fs;

use serde_json::{Value, json};

use crate::contents::row;
use crate::support::*;

pub const ORDERS: &str = "tests/fixtures/store/orders.json.gz";
pub const RECORDING: &str = "tests/fixtures/store/jdk25.jfr.gz";
const PAY: &str = "com.example.store.refunds.Refunds::pay(I)I";

fn coverage(recording: &[u8]) -> Value {
    json(&["coverage", ORDERS, "--jfr", &Scratch::new().file("a.jfr", recording)])
}

#[test]
fn the_samples_are_those_that_the_jdk_prints_and_lead_to_the_untrained_request() {
    let counts = fs::read_to_string("tests/fixtures/store/counts.txt").unwrap();
    let counts = counts.lines().map(|line| line.split_once(".gz ").unwrap());
    let (mut chunks, mut sum) = (Vec::new(), 0);
    for (name, count) in counts.filter(|&(_, count)| count != "0") {
        let (bytes, count) = (unpack(&format!("store/{name}")), count.parse::<u64>().unwrap());
        let found = coverage(&bytes);
        assert_eq!(found["samples"]["total"], count, "{name}");
        let by_method =
            items(&found["sampled_methods"]).iter().map(|it| it["samples"].as_u64().unwrap());
        assert_eq!(
            by_method.sum::<u64>() + found["samples"]["outside_java"].as_u64().unwrap(),
            count
        );
        let flip = row(&found["sampled_methods"], "method", "java.util.BitSet::flip(II)V");
        assert_eq!((&flip["trained"], &flip["own_caller"]), (&json!(false), &json!(PAY)), "{name}");
        assert_eq!(row(&found["own_callers"], "method", PAY)["trained"], false);
        chunks.extend(bytes);
        sum += count;
    }
    assert!(sum > 2000);
    assert_eq!(coverage(&chunks)["samples"]["total"], sum);
    insta::assert_snapshot!(text(&["coverage", ORDERS, "--jfr", RECORDING, "--limit", "3"]));
}

/// Each count is what `jfr print` shows.
#[test]
fn other_kinds_of_sample_native_frames_and_cut_stacks_are_told() {
    let scratch = Scratch::new();
    let run = scratch.file(
        "run.json",
        r#"{"format_version": 1, "methods": [{"method": "Deep::main([Ljava/lang/String;)V"}]}"#,
    );
    let path = |name| format!("tests/fixtures/store/{name}.jfr.gz");
    let samples = |name| json(&["coverage", &run, "--jfr", &path(name)])["samples"].take();
    let (cpu_time, no_c_stack, deep) = (samples("cpu-time"), samples("no-cstack"), samples("deep"));
    assert_eq!([&cpu_time["total"], &cpu_time["outside_java"]], [51, 41]);
    // 44 are in native methods, and 9 have no Java frame.
    assert_eq!([&no_c_stack["total"], &no_c_stack["outside_java"]], [69, 53]);
    assert_eq!([&deep["total"], &deep["truncated"], &no_c_stack["truncated"]], [122, 121, 0]);
    assert_eq!(samples("wall")["total"], 3023);
    let said = text(&["coverage", &run, "--jfr", &path("deep")]);
    assert_has(&said, &["cut the stacks of 121 samples", "stackdepth"]);

    // Two kinds would count the same time twice.
    for parts in [["store/wall.jfr", "store/jdk25.jfr"], ["store/jdk25.jfr", "store/cpu-time.jfr"]]
    {
        assert!(coverage(&parts.map(unpack).concat()) == coverage(&unpack("store/jdk25.jfr")));
    }
}

#[test]
fn gzip_standard_input_and_several_files_read_alike() {
    let plain = unpack("store/jdk25.jfr");
    let piped = run_with_input(&["coverage", ORDERS, "--jfr", "-"], &plain);
    assert_eq!(piped.stdout, text(&["coverage", ORDERS, "--jfr", RECORDING]));
    let twice = json(&["coverage", ORDERS, "--jfr", RECORDING, "--jfr", RECORDING]);
    assert_eq!(twice, coverage(&plain.repeat(2)));
}

#[test]
fn a_recording_that_shows_nothing_is_named_and_passes_no_gate() {
    let (scratch, whole) = (Scratch::new(), unpack("store/jdk25.jfr"));
    let edited = |at: usize, value| {
        let mut bytes = whole.clone();
        bytes[at] = value;
        bytes
    };
    let gate = scratch.file("gate.toml", "[[coverage]]\njfr = 'a.jfr'\nmin_samples = '1%'");
    for (cache, bytes, reason) in [
        (ORDERS, unpack("store/no-samples.jfr"), "has no jdk.ExecutionSample"),
        (ORDERS, Vec::new(), "cut short"),
        (ORDERS, whole[..40].into(), "cut short"),
        (ORDERS, whole[..whole.len() - 1].into(), "cut short"),
        (ORDERS, [&whole[..], &whole[..5000]].concat(), "cut short"),
        (ORDERS, gzip(&whole)[..9000].into(), "cut short"),
        (ORDERS, edited(64, 7), "still being written"),
        (ORDERS, edited(5, 3), "has format 3."),
        (ORDERS, edited(9, 0x7f), "larger than the limit"),
        (ORDERS, [&whole[..], &edited(26, 1)].concat(), "chunk 2 of the recording is damaged"),
        (ORDERS, [b"PK\x03\x04", &whole[..]].concat(), "a zip file"),
        (ORDERS, [b"\x04\x22\x4d\x18", &whole[..]].concat(), "an LZ4 file"),
        (ORDERS, b"[0.1s] a log".into(), "not a flight recording"),
        (cache(25), whole.clone(), "of another program"),
    ] {
        let path = scratch.file("a.jfr", bytes);
        assert_has(&error(&["coverage", cache, "--jfr", &path]), &["a.jfr", reason]);
        assert_has(&error(&["check", cache, "--expect", &gate]), &[reason]);
    }
}

#[test]
fn only_narrows_the_samples_and_few_give_a_range() {
    let only = ["coverage", ORDERS, "--jfr", RECORDING, "--only", "com.example.*"];
    let found = json(&only);
    assert!(strings(&found["sampled_methods"], "method").iter().all(|it| it.starts_with("com.ex")));
    let [total, trained] = ["total", "trained"].map(|key| found["samples"][key].as_u64().unwrap());
    let [least, most] = [0, 1].map(|at| found["samples"]["percent_range"][at].as_u64().unwrap());
    assert!(total < 400 && least * total <= 100 * trained && 100 * trained <= most * total);
    assert_has(&text(&only), &[&format!("between {least}% and {most}%"), "too few samples"]);
    assert!(coverage(&unpack("store/jdk25.jfr"))["samples"]["percent_range"].is_null());
    assert_has(&error(&[&only[..5], &["org.none.*"]].concat()), &["no class, compile or sample"]);
}

#[test]
fn a_gate_holds_a_least_share_of_samples() {
    let scratch = Scratch::new();
    scratch.file("a.jfr", unpack("store/async-profiler.jfr"));
    for (keys, code, said) in [
        ("jfr = 'a.jfr'\nmin_samples = '5%'", 0, "samples, "),
        ("jfr = ['a.jfr']\nmin_samples = '90%'", 1, "Refunds::pay led to"),
        ("jfr = 'a.jfr'\nmin_samples = '5%'\nown = true", 0, "in own code"),
        ("jfr = 'a.jfr'\nmin_samples = '30%'\nmethods = '*::order'", 0, "between"),
        // All of these few samples are trained, which does not show that all would be.
        ("jfr = 'a.jfr'\nmin_samples = '100%'\nmethods = '*::order'", 1, "too few samples"),
        ("jfr = 'a.jfr'\nmin_samples = '5%'\nmethods = 'org.none.*'", 1, "nothing to count"),
        ("jfr = 'a.jfr'\nmin_samples = '5%'\nmethods = 'a'\nown = true", 2, "Keep one"),
        ("min_samples = '5%'", 2, "Give it `jfr`"),
        ("jfr = 'a.jfr'\nmin_classes = '5%'", 2, "Add `min_samples`"),
    ] {
        let gate = scratch.file("gate.toml", format!("[[coverage]]\n{keys}"));
        let run = run(&["check", ORDERS, "--expect", &gate]);
        assert_eq!(run.code, code, "{keys}: {run:?}");
        assert_has(&(run.stdout + &run.stderr), &[said]);
    }
}

#[test]
fn the_page_shows_the_samples() {
    let page = text(&["report", ORDERS, "--jfr", RECORDING, "-o", "-"]);
    assert_has(&page, &["Own code that led to untrained methods", "java.util.BitSet::flip"]);
    assert!(!page.contains("Only production shows"));
}

#[test]
fn mistyped_own_code_does_not_make_a_recording_that_of_another_program() {
    let mistyped = run(&["summary", ORDERS, "--jfr", RECORDING, "--own", "com.exampel.*"]);
    assert_eq!(mistyped.code, 0, "{}", mistyped.stderr);
    assert_has(&mistyped.stderr, &["`com.exampel.*` matches no class"]);
}
