//! Runs the `console` examples of the README and the manual, and compares their output.

use std::fs;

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
    assert_eq!(blocks("docs/testing-rules.md", "toml")[0], fix);

    let snapshot = scratch.file("baseline.json", &blocks("docs/testing-rules.md", "json")[0]);
    assert_eq!(json(&["disqualified", &snapshot])["total"], 1);

    let expectations = scratch.file("training.toml", &blocks("docs/gating-a-build.md", "toml")[0]);
    assert_has(
        &run(&["check", cache(25), "--expect", &expectations]).stdout,
        &["of 6 expectations did not hold"],
    );
}
