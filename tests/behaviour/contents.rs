//! What is in a cache, and what takes its space.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

fn sum(list: &Value, key: &str) -> u64 {
    items(list).iter().map(|item| item[key].as_u64().unwrap()).sum()
}

#[track_caller]
pub fn row<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    items(list)
        .iter()
        .find(|item| item[key] == value)
        .unwrap_or_else(|| panic!("no {key} is {value}"))
}

/// `cache` is not gzipped.
#[track_caller]
pub fn assert_adds_up(cache: &str) {
    let total = fs::metadata(cache).unwrap().len();
    for options in
        [&["source"][..], &["package"], &["class"], &["kind"], &["class", "--limit", "3"]]
    {
        let size = json(&[&["size", cache, "--by"], options].concat());
        let unattributed = size["unattributed"].as_u64().unwrap();
        assert_eq!(
            [sum(&size["rows"], "bytes") + unattributed, size["total"].as_u64().unwrap()],
            [total; 2],
            "{options:?}"
        );
        assert!(100 * unattributed < 3 * total, "{unattributed} of {total}");
    }
}

#[test]
fn every_byte_is_charged_once_in_every_build() {
    let scratch = Scratch::new();
    for build in ["jdk25", "jdk26", "jdk27", "jdk28", "windows", "ppc64le", "debug-26"] {
        let cache = scratch.file("cache", unpack(&format!("{build}/planted.aot")));
        assert_adds_up(&cache);
        let (classes, size) =
            (json(&["classes", &cache]), json(&["size", &cache, "--by", "class"]));
        let planted = row(&classes["classes"], "class", "Planted");
        assert_eq!(planted["bytes"], row(&size["rows"], "name", "Planted")["bytes"]);
        assert_eq!(planted["loader"], "app");
        assert_eq!(row(&classes["classes"], "class", "java.lang.String")["source"], "java.base");
        assert_eq!(
            json(&["methods", &cache])["total"],
            sum(&classes["classes"], "trained_methods"),
            "{build}"
        );
    }
}

#[test]
fn text_output() {
    assert_snapshot!("size", text(&["size", cache(28), "--by", "kind", "--limit", "6"]));
    assert_snapshot!(
        "size_growth",
        text(&["size", cache(28), "--baseline", cache(25), "--limit", "4"])
    );
    assert_snapshot!(
        "classes",
        text(&["classes", cache(25), "--only", "Planted$Twin", "--only", "Planted$Lambdas*"])
    );
}

#[test]
fn a_lambda_is_in_the_cache_without_a_record() {
    let classes = json(&["classes", cache(25), "--only", "Planted*$$Lambda*"]);
    let lambda = &classes["classes"][0];
    assert_eq!([&lambda["source"], &lambda["trained_methods"]], [&json!("planted.jar"), &json!(0)]);
    assert_has(
        &text(&["explain", cache(25), "Planted*$$Lambda*"]),
        &["in the cache with no training record", lambda["class"].as_str().unwrap()],
    );
}

#[test]
fn a_filter_that_matches_nothing_is_an_error() {
    assert_eq!(
        json(&["classes", cache(25), "--source", "*.jar"])["total"],
        json(&["classes", cache(25), "--loader", "app"])["total"]
    );
    assert_has(&error(&["classes", cache(25), "--only", "Plnated"]), &["matches no class"]);
    assert_has(
        &error(&["classes", cache(25), "--source", "other.jar"]),
        &["no class in the cache is from"],
    );
}

#[test]
fn a_baseline_shows_what_grew_and_what_went() {
    let scratch = Scratch::new();
    let old = scratch.file("old", text(&["snapshot", cache(25), "--with", "contents"]));
    let size = json(&["size", cache(28), "--baseline", &old, "--by", "class"]);
    assert_eq!(size, json(&["size", cache(28), "--baseline", cache(25), "--by", "class"]));
    assert_eq!(
        size["baseline_total"],
        sum(&size["rows"], "baseline_bytes") + size["baseline_unattributed"].as_u64().unwrap()
    );
    assert!(
        items(&size["rows"])
            .iter()
            .any(|row| row["bytes"] == 0 && row["growth"].as_i64().unwrap() < 0)
    );

    let plain = scratch.file("plain", text(&["snapshot", cache(25)]));
    assert_has(&error(&["size", cache(28), "--baseline", &plain]), &["--with contents"]);
    let edited =
        fs::read_to_string(&old).unwrap().replace("\"file_size\": ", "\"file_size\": 1, \"was\": ");
    let mut edited: Value = serde_json::from_str(&edited).unwrap();
    edited["contents"].as_object_mut().unwrap().remove("was");
    assert_has(&error(&["size", &scratch.file("edited", edited.to_string())]), &["do not add up"]);
}

#[test]
fn summary_has_a_row_for_each_jar_and_takes_only() {
    let summary = json(&["summary", cache(26)]);
    assert_eq!(summary["methods"], sum(&summary["sources"], "trained_methods"));
    let [named, hidden] = ["classes", "hidden_classes"].map(|key| sum(&summary["sources"], key));
    assert_eq!(json(&["classes", cache(26)])["total"], named + hidden);
    assert_eq!(summary["sources"][0]["source"], "planted.jar");
    assert_eq!(
        summary["sources"][0]["trained_methods"],
        json(&["methods", cache(26), "--loader", "app"])["total"]
    );

    let only = json(&["summary", cache(26), "--only", "Planted$Inlined"]);
    assert_eq!(
        [&only["methods"], &only["sources"][0]["trained_methods"], &only["disqualified"]],
        [3, 3, 1]
    );
}

#[test]
fn a_layout_without_the_new_keys_loses_only_what_needs_them() {
    let old = ["--layout", "tests/fixtures/v1/layout.toml"];
    for command in ["classes", "size"] {
        assert_has(
            &error(&[&[command, cache(25)], &old[..]].concat()),
            &["contents are unavailable"],
        );
    }
    assert_eq!(json(&[&["summary", cache(25)], &old[..]].concat())["sources"], json!(null));
    text(&[&["snapshot", cache(25), "--all"], &old[..]].concat());
}

#[test]
fn a_file_whose_objects_cannot_be_read_still_has_regions() {
    let dynamic = "tests/fixtures/untrained/dynamic-25.jsa.gz";
    let size = run(&["size", dynamic]);
    assert_has(&size.stdout, &["[bitmap]", "[unattributed]"]);
    assert_has(&size.stderr, &["its objects are unattributed", "dynamic CDS archive"]);
    assert_has(&error(&["classes", dynamic]), &["cannot be read", "dynamic CDS archive"]);
}

#[test]
fn check_holds_a_size_and_jars() {
    let scratch = Scratch::new();
    let check =
        |toml: &str| run(&["check", cache(25), "--expect", &scratch.file("expect.toml", toml)]);
    let size = fs::metadata(cache(25)).unwrap().len();
    for (toml, code, said) in [
        (&*format!("max_size = {size}"), 0, "ok"),
        (&*format!("max_size = {}", size - 1), 1, "1 B too much"),
        ("max_size = '12 MB'", 0, "at most 12.0 MB"),
        ("max_size = '9.5MiB'", 1, "java.base takes"),
        ("max_size = '12'", 2, "is no size"),
        ("max_size = -1", 2, "a size such as"),
        ("[[cached]]\njars = ['plant*.jar', 'java.base']", 0, "2 of 2 jars cached"),
        (
            "[[cached]]\njars = ['planted.jar', 'jackson-*.jar']",
            1,
            "`jackson-*.jar` matches no entry",
        ),
        ("[[cached]]\njars = []", 2, "could never fail"),
    ] {
        let run = check(toml);
        assert_eq!(run.code, code, "{toml}");
        assert_has(&(run.stdout + &run.stderr), &[said]);
    }
}
