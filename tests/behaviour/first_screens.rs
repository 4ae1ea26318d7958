//! By default the main commands fit on one screen, and `--all` has the rest.

use serde_json::json;

use crate::live_jvm::each_jdk;
use crate::recordings::{ORDERS, RECORDING};
use crate::stored_code::Stored;
use crate::support::*;

const TIMED: &str = "tests/fixtures/jdk25/timed.log.gz";

#[track_caller]
fn assert_fits(args: &[&str]) -> String {
    let most = match args[0] {
        "summary" => 20,
        "select" => 30,
        _ => 40,
    };
    let screen = first_screen(args);
    assert!(screen.lines().count() <= most, "{args:?}:\n{screen}");
    assert!(screen.lines().all(|line| line.chars().count() <= 80), "{args:?}:\n{screen}");
    screen
}

#[test]
fn summary_select_and_coverage_fit_on_a_screen() {
    let stored = Stored::against_the_rule();
    for file in JDKS.map(cache).into_iter().chain([
        ORDERS,
        CASES,
        &stored.path,
        "tests/fixtures/leak/leak.aot.gz",
    ]) {
        assert_fits(&["summary", file]);
        for rule in ["top-level", "highest-level", "cumulative", "examples/rules/quarter.toml"] {
            assert_fits(&["select", file, "--rule", rule]);
        }
    }
    for command in ["summary", "select", "coverage"] {
        assert_fits(&[command, cache(25), "--log", TIMED]);
        assert_fits(&[
            command,
            cache(25),
            "--log",
            LOG,
            "--log",
            "tests/fixtures/jdk25/compilations.txt.gz",
        ]);
    }
    insta::assert_snapshot!("summary", assert_fits(&["summary", ORDERS, "--jfr", RECORDING]));
    insta::assert_snapshot!("coverage", assert_fits(&["coverage", ORDERS, "--jfr", RECORDING]));
    insta::assert_snapshot!("stored", assert_fits(&["select", &stored.path]));
    insta::assert_snapshot!("score", assert_fits(&["select", cache(25), "--log", TIMED]));
}

#[test]
fn a_long_name_is_shortened_only_on_the_first_screen() {
    let name = format!("com.example.{}.Shop::order(I)V", ["package"; 20].join("."));
    let method = json!({"method": name, "highest_top_level": 3, "highest_level": 4});
    let file = Scratch::new();
    let path = file.file("run.json", json!({"format_version": 1, "methods": [method]}).to_string());
    assert_has(&assert_fits(&["select", &path]), &["…", "package.Shop::order\n"]);
    assert_has(&first_screen(&["select", &path, "--all"]), &[&name]);
    assert_has(&run_with(&["select", &path], &[("COLUMNS", "250")], b"").stdout, &[&name]);
}

#[test]
fn the_table_of_levels_has_the_counts_of_the_json() {
    let (selection, lost) = (json(&["select", cache(25)]), json(&["disqualified", cache(25)]));
    let screen = first_screen(&["select", cache(25)]);
    let row = |level: &str| {
        Vec::from_iter(screen.lines().find(|it| it.starts_with(level)).unwrap().split_whitespace())
    };
    for (level, number) in [("A1", 1), ("A2", 2), ("A4", 4), ("preload", 5)] {
        let pass = items(&selection["passes"]).iter().find(|it| it["level"] == number).unwrap();
        assert_eq!(row(level)[1], pass["total"].to_string());
        let cases = items(&lost["cases"]).iter().filter(|it| it["loses"] == json!([number]));
        let count: u64 = cases.map(|it| it["count"].as_u64().unwrap()).sum();
        assert_eq!(row(level).get(4).map_or(0, |it| it.parse().unwrap()), count, "{level}");
    }
    assert!(!screen.contains("A3"));
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn javac_has_no_jars_to_find_and_its_interfaces_are_not_untrained() {
    for jvm in each_jdk("Planted") {
        let javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "again", "Planted.java"];
        jvm.tool("java", &[&["-XX:AOTCacheOutput=javac.aot"], &javac[..]].concat());
        jvm.tool("java", &[&["-XX:AOTCache=javac.aot", LOG_OPTION], &javac[..]].concat());
        let (file, log) = (jvm.work.path("javac.aot"), jvm.work.path("production.log"));
        for command in ["summary", "select", "coverage"] {
            assert_fits(&[command, &file, "--log", &log]);
        }
        assert_fits(&["summary", &file]);
        let whole = text(&["summary", &file, "--all"]);
        assert!(
            !whole.contains("jars were not found") && !whole.contains("tree.BinaryTree"),
            "{whole}"
        );
        let own = &json(&["summary", &file])["own"];
        let has = |key: &str, class: &str| items(&own[key]).contains(&json!(class));
        assert!(has("classes_without_record", "com.sun.source.tree.BinaryTree"));
        assert!(has("untrained_classes", "com.sun.tools.javac.Main"));
    }
}
