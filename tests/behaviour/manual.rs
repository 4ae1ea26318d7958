//! Runs the `console` examples of the README and the manual, and compares their output.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let fence = format!("```{language}\n");
    text.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

#[test]
fn examples_print_what_the_manual_shows() {
    let pages = fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path().to_str().unwrap().to_owned());
    let mut examples = 0;
    for page in pages.filter(|page| page.ends_with(".md")).chain(["README.md".into()]) {
        for block in blocks(&page, "console") {
            let (command, shown) = block.split_once('\n').unwrap();
            let args = command
                .strip_prefix("$ cargo run --release -- ")
                .or(command.strip_prefix("$ aotscope "))
                .unwrap();
            let args = shlex::split(args).unwrap();
            assert_eq!(
                text(&args.iter().map(String::as_str).collect::<Vec<_>>()),
                shown,
                "{page}: {command}"
            );
            examples += 1;
        }
    }
    assert!(examples >= 4, "only {examples} examples");
}

#[test]
fn the_manuals_files_are_valid() {
    let scratch = Scratch::new();
    let fix = fs::read_to_string("tests/fixtures/v1/one-line-fix.toml").unwrap();
    assert_eq!(blocks("docs/rules.md", "toml")[0], fix);

    let snapshot = scratch.file("cases.json", &blocks("docs/rules.md", "json")[0]);
    assert_eq!(json(&["disqualified", &snapshot])["total"], 1);

    // Each expectation of the example holds for a good run of that application. The first run is the baseline.
    let example = &blocks("docs/gating-a-build.md", "toml")[1];
    // A good service has more of them than a poor one.
    assert!(!example.contains("max_disqualified"));
    let expectations = scratch.file("training.toml", example);
    let passes = |tier: u8, harness: &str| {
        let method = |name: String| {
            json!({"method": name, "highest_top_level": tier, "invocations": 2000 * u32::from(tier - 1),
                   "profile_counts": {}, "dependencies": if tier == 4 { json!({"app": [harness]}) } else { json!({}) }})
        };
        let names = (0..200).map(|n| format!("com.example.pricing.Rule::m{n}()V"));
        let methods: Vec<_> =
            names.chain(["com.example.Checkout::total()I".into()]).map(method).collect();
        let run = json!({"format_version": 1, "methods": methods, "classes": [{"class": "com.example.loadtest.Driver"}],
                         "sections": ["inline-sizes", "profiles", "dependencies", "classes"]});
        if !fs::exists(scratch.path("baseline.json")).unwrap() {
            scratch.file("baseline.json", run.to_string());
        }
        let args = ["check", "-", "--expect", &expectations, "--format", "json"];
        let results: Value =
            serde_json::from_str(&run_with_input(&args, run.to_string().as_bytes()).stdout)
                .unwrap();
        items(&results["expectations"]).iter().map(|it| it["passed"] == true).collect::<Vec<_>>()
    };
    assert_eq!(passes(4, "com.example.Cart"), [true; 5]);
    assert_eq!(passes(4, "com.example.loadtest.Driver"), [true, true, true, false, true]);
    assert_eq!(passes(1, "com.example.Cart"), [false; 5]);
}
