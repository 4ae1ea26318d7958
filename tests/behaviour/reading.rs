//! The reader, against what each JDK said about its own cache.

use std::fs;

use serde_json::{Value, json};

use crate::jvm_output::{assert_equals_listing, parse_profile};
use crate::support::*;

#[test]
fn methods_equal_the_jvms_listing() {
    for jdk in JDKS {
        assert_equals_listing(cache(jdk), &unpack_text(&format!("jdk{jdk}/listing.txt")));
    }
}

/// In the shape of `parse_profile`.
fn sites(profile: &Value) -> Vec<Value> {
    let mut sites = Vec::new();
    for site in ["calls", "type_checks", "branches", "switches"]
        .iter()
        .flat_map(|kind| profile[kind].as_array())
        .flatten()
    {
        let list = |key: &str| site[key].as_array().into_iter().flatten();
        let numbers =
            ["count", "taken", "not_taken", "default"].iter().filter_map(|key| site.get(key));
        let numbers: Vec<_> = numbers.chain(list("cases").map(|case| &case["count"])).collect();
        let mut receivers: Vec<_> =
            list("receivers").map(|row| (row["class"].as_str(), row["count"].as_u64())).collect();
        receivers.sort();
        let callee = site["callee"].as_str().filter(|_| site["invoke"] != "dynamic").unwrap_or("");
        sites.push(json!([site["bci"], callee, numbers, receivers]));
    }
    sites.sort_by_key(|site| site[0].as_u64());
    sites
}

#[test]
fn profiles_equal_the_jvms_printout() {
    for jdk in JDKS {
        let printout = unpack_text(&format!("jdk{jdk}/profiles.txt"));
        let blocks: Vec<_> = printout
            .split_inclusive('\n')
            .collect::<Vec<_>>()
            .chunk_by(|_, next| !next.starts_with(['s', 'P', 'v']))
            .map(<[_]>::concat)
            .collect();
        let snapshot = json(&["snapshot", cache(jdk), "--with", "profiles", "--only", "Planted$*"]);
        let mut compared = 0;
        for record in
            items(&snapshot["methods"]).iter().filter(|record| record["profile"].is_object())
        {
            let name = record["method"].as_str().unwrap();
            // The printout escapes such names, and was made before lambdas were removed.
            if !name.is_ascii() || name.contains("Lambdas") || name.contains("Twin") {
                continue;
            }
            let block = blocks
                .iter()
                .find(|block| block.lines().next().unwrap().ends_with(name))
                .unwrap_or_else(|| panic!("{name}"));
            let ours = sites(&record["profile"]);
            assert_eq!(ours, parse_profile(block), "JDK {jdk}, {name}");
            compared += ours.len();
        }
        assert!(compared > 80, "only {compared} sites");
    }
}

fn profile_of(jdk: u32, method: &str) -> Value {
    json(&["explain", cache(jdk), method])["methods"][0]["profile"].take()
}

#[test]
fn removed_receivers_are_told_from_a_call_that_never_ran() {
    for jdk in JDKS {
        let calls = &profile_of(jdk, "Planted$Lambdas::call")["calls"];
        assert_eq!((&calls[0]["count"], calls[0].get("removed_calls")), (&json!(0), None));
        assert!(calls[1]["removed_calls"].as_u64().unwrap() > 4000, "{calls}");
    }
}

#[test]
fn no_receivers_are_said_to_be_removed_where_no_lambda_ran() {
    for jdk in JDKS {
        let snapshot = json(&["snapshot", cache(jdk), "--with", "profiles"]);
        let has_removed_calls = |method: &&Value| {
            let mut calls = method["profile"]["calls"].as_array().into_iter().flatten();
            calls.any(|call| call.get("removed_calls").is_some())
        };
        let methods = items(&snapshot["methods"]).iter().filter(has_removed_calls);
        let names: Vec<_> = methods.map(|method| &method["method"]).collect();
        assert_eq!(
            names,
            ["Planted$Lambdas::call(Ljava/util/function/IntUnaryOperator;I)I"],
            "JDK {jdk}"
        );
    }
}

#[test]
fn names_are_decoded_from_modified_utf_8() {
    let mut bytes = unpack("jdk25/planted.aot");
    // A class with a surrogate pair and a NUL, whose method has a surrogate pair too.
    let (old, new) = ("Planted$Größe", b"Planted\xed\xa0\xb5\xed\xb2\xb3\xc0\x80");
    for at in memchr::memmem::find_iter(&bytes.clone(), old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    let methods =
        json(&["methods", &Scratch::new().file("renamed.aot", bytes), "--only", "*::名前*"]);
    assert_eq!(strings(&methods["methods"], "method"), ["Planted𝒳\0::名前𝒳(I)I"]);
}

#[test]
fn sites_have_their_source_lines_switch_keys_and_traps() {
    let source = fs::read_to_string("tests/fixtures/programs/Planted.java").unwrap();
    let line_of = |text: &str| 1 + source.lines().position(|line| line.contains(text)).unwrap();
    for jdk in JDKS {
        let switch = &profile_of(jdk, "Planted$Branches::sparse")["switches"][0];
        assert_eq!(switch["line"], line_of("switch (x % 5"));
        assert_eq!([&switch["cases"][0]["key"], &switch["cases"][1]["key"]], [-7, 1000]);

        let profile = profile_of(jdk, "Planted$Branches::surprised");
        assert_eq!(
            profile["traps"],
            json!([{"bci": 4, "line": line_of("x == 15000"), "reason": "unstable_if", "recompiled": true}])
        );
        assert_eq!(
            (&profile["trap_counts"], &profile["decompiles"]),
            (&json!({"unstable_if": 1}), &json!(1))
        );
    }
}

#[test]
fn a_class_of_two_loaders_has_two_records() {
    let methods = json(&["methods", cache(25), "--only", "Planted$Twin::hot"]);
    assert_eq!(strings(&methods["methods"], "loader"), ["app", "custom"]);
}

#[test]
fn gzip_and_standard_input_give_the_same_bytes() {
    let expected = text(&["methods", cache(26), "--format", "json"]);
    let packed = "tests/fixtures/jdk26/planted.aot.gz";
    assert_eq!(text(&["methods", packed, "--format", "json"]), expected);
    for path in [cache(26), packed] {
        assert_eq!(
            run_with_input(&["methods", "-", "--format", "json"], &fs::read(path).unwrap()).stdout,
            expected
        );
    }
}
