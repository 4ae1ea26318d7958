//! Runs the `console` examples of the README and the manual, and compares their output.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let fence = format!("```{language}\n");
    text.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

pub fn pages() -> Vec<String> {
    let files = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().file_name());
    let mut pages = Vec::from_iter(files.map(|name| format!("docs/{}", name.display())));
    pages.retain(|page| page.ends_with(".md"));
    pages.sort();
    [vec!["README.md".into(), "examples/spring-boot/README.md".into()], pages].concat()
}

#[test]
fn examples_print_what_the_manual_shows() {
    let mut examples = 0;
    for page in pages() {
        for block in blocks(&page, "console") {
            let (command, shown) = block.split_once('\n').unwrap();
            let args = command
                .strip_prefix("$ cargo run --release -- ")
                .or(command.strip_prefix("$ aotscope "));
            let args = shlex::split(args.unwrap()).unwrap();
            assert_eq!(
                first_screen(&Vec::from_iter(args.iter().map(String::as_str))),
                shown,
                "{page}: {command}"
            );
            examples += 1;
        }
    }
    assert!(examples >= 4, "only {examples} examples");
}

/// `console` is run above, and `sh`, `toml`, `dockerfile` and `yaml` in `live_manual`.
#[test]
fn every_example_is_of_a_kind_that_some_test_runs() {
    let mut others = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let languages = text.lines().filter_map(|line| line.strip_prefix("```")).step_by(2);
        let is_other =
            |it: &&str| !["console", "sh", "toml", "dockerfile", "yaml", "text"].contains(it);
        others.extend(languages.filter(is_other).map(|language| format!("{page} {language}")));
    }
    // The first two are run by dist/test.py, the third as a doctest, and the last below.
    let known = [
        "docs/installing.md xml",
        "docs/installing.md groovy",
        "docs/rules.md rust",
        "docs/snapshots.md json",
    ];
    assert_eq!(others, known);
}

#[test]
fn each_question_starts_with_a_command_and_its_output() {
    for page in
        ["will-it-be-used", "what-is-in-it", "was-the-training-good", "rules", "gating-a-build"]
    {
        let text = fs::read_to_string(format!("docs/{page}.md")).unwrap();
        assert_eq!(text.lines().nth(2), Some("```console"), "{page}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.starts_with("https:")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() {
                page.clone().into()
            } else {
                Path::new(&page).with_file_name(file)
            };
            assert!(path.exists(), "{page}: {target}");
            let is_it = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && title.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
            };
            assert!(
                anchor.is_empty() || fs::read_to_string(path).unwrap().lines().any(is_it),
                "{page}: {target}"
            );
        }
    }
}

#[test]
fn the_manuals_files_are_valid() {
    let scratch = Scratch::new();
    let rule = scratch.file("mine.toml", &blocks("docs/rules.md", "toml")[0]);
    let selected = json(&["select", cache(25), "--rule", &rule]);
    assert!((1..181).contains(&items(&selected["passes"][0]["methods"]).len()));

    let snapshot = scratch.file("cases.json", &blocks("docs/snapshots.md", "json")[0]);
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

#[test]
fn the_manual_has_not_grown() {
    let pages = pages().into_iter().filter(|page| !page.starts_with("examples"));
    let words: usize =
        pages.map(|page| fs::read_to_string(page).unwrap().split_whitespace().count()).sum();
    assert!(words <= 23_500, "{words} words");
}
