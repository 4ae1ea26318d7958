//! Layout files, and what a wrong value in one does.

use std::fs;

use aotscope::{Cache, ClassPaths, Error, Layout, Section, Training};
use serde_json::Value;

use crate::support::*;

#[test]
fn a_layout_can_extend_a_built_in_one_or_a_file() {
    let scratch = Scratch::new();
    let windows = "tests/fixtures/windows/planted.aot.gz";
    scratch.file("base.toml", fs::read("tests/fixtures/v1/layout.toml").unwrap());
    for base in ["jdk25", "base.toml"] {
        let layout = scratch.file(
            "mine.toml",
            format!("extends = '{base}'\n[body.CompileTrainingData]\ninline_sizes = 64"),
        );
        assert_eq!(
            text(&["inline-sizes", windows, "--layout", &layout]),
            text(&["inline-sizes", windows])
        );
    }
    for (mistake, cause) in [
        ("extends = 'jdk99'", "neither a file nor a built-in layout. Those are jdk24, jdk25,"),
        ("extends = 'mine.toml'", "in a circle"),
        ("extends = 'jdk25'\nbody.Method.flag = 1", "unknown field `flag`"),
        ("extends = 'jdk25'\nbody.Method.flags = '48'", "body.Method.flags"),
        ("extends = 'jdk25'\nbody.Method.const_method = 'open'", "leaves Method.const_method open"),
        ("extends = 'jdk26'", "does not fit"),
    ] {
        assert_has(
            &error(&["select", cache(25), "--layout", &scratch.file("mine.toml", mistake)]),
            &[cause],
        );
    }
}

#[test]
fn a_layout_that_moves_a_field_inherits_sizes_only_if_it_names_them() {
    let scratch = Scratch::new();
    let windows = "tests/fixtures/windows/planted.aot.gz";
    let moved = "extends = 'jdk25'\nbody.CompileTrainingData.inline_sizes = 64\n";
    let layout = scratch.file("moved.toml", moved);
    for command in ["summary", "snapshot", "layout"] {
        text(&[command, windows, "--layout", &layout]);
    }
    text(&["report", windows, "--layout", &layout, "-o", &scratch.path("page.html")]);
    assert_has(&error(&["size", windows, "--layout", &layout]), &["leaves contents open"]);

    let layout = scratch.file("wrong.toml", format!("{moved}[body.contents]"));
    assert_has(&error(&["size", windows, "--layout", &layout]), &["does not fit", "overlaps"]);

    let sized = format!("{moved}body.contents.Sizes.compile_record = 72");
    let layout = scratch.file("sized.toml", sized);
    assert_eq!(json(&["size", windows, "--layout", &layout]), json(&["size", windows]));

    let layout = scratch.file("renamed.toml", "extends = 'jdk25'\nname = 'mine'");
    assert_eq!(json(&["size", cache(25), "--layout", &layout]), json(&["size", cache(25)]));
}

#[test]
fn a_built_in_layout_is_printed_whole() {
    let scratch = Scratch::new();
    for jdk in JDKS {
        let printed = text(&["layout", cache(jdk)]);
        let own = fs::read_to_string(format!("formats/layouts/jdk{jdk}.toml")).unwrap();
        assert_eq!(
            toml::from_str::<Value>(&printed).unwrap(),
            toml::from_str::<Value>(&own).unwrap()
        );
        assert_eq!(
            text(&["methods", cache(jdk), "--layout", &scratch.file("printed", printed)]),
            text(&["methods", cache(jdk)])
        );
    }
}

#[test]
fn an_open_field_takes_away_only_what_needs_it() {
    let scratch = Scratch::new();
    for (key, command) in [
        ("CompileTrainingData.inline_sizes", "inline-sizes"),
        ("CompileTrainingData.init_deps", "replay"),
        ("Method.flags", "findings"),
        ("InstanceKlass.super_klass", "findings"),
        ("ConstantPool.cache", "findings"),
        ("MethodCounters.backedge_counter", "summary"),
    ] {
        let layout = scratch.file("mine.toml", format!("extends = 'jdk25'\nbody.{key} = 'open'"));
        assert_has(
            &error(&[command, cache(25), "--layout", &layout]),
            &["are unavailable", &format!("leaves {key} open")],
        );
        let select = |more: &[&str]| text(&[&["select", cache(25), "--format"], more].concat());
        assert_eq!(select(&["csv", "--layout", &layout]), select(&["csv"]), "{key}");
        // Without the inline sizes, the size of A4 code has another estimate.
        let has_same_sizes = select(&["json", "--layout", &layout]) == select(&["json"]);
        assert_eq!(has_same_sizes, command != "inline-sizes", "{key}");
    }
}

/// Everything that is read by a layout, but for the header's flags.
fn read(cache: &str, layout: &str) -> Result<(Training, String), Error> {
    let cache = Cache::open_with_layout(cache, &Layout::from_toml(layout)?)?;
    let paths: ClassPaths = cache.class_paths()?;
    Ok((cache.training(Section::ALL)?, format!("{paths:?}")))
}

/// Moves each offset, size and bit of the cache's layout in turn, and returns those that change the result in silence.
fn silent_misreads(cache: &str) -> Vec<String> {
    let layout = Cache::open(cache).unwrap().layout().unwrap().to_toml();
    let expected = read(cache, &layout).unwrap();
    let lines: Vec<_> = layout.lines().collect();
    let (mut table, mut tried, mut misreads) = ("", 0, Vec::new());
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with('[') {
            table = line;
        }
        let Some((key, Ok(value))) =
            line.split_once(" = ").map(|(key, value)| (key, value.parse::<i32>()))
        else {
            continue;
        };
        // The manual lists these as what no data can check.
        if table.starts_with("[header.flags") || ["invokehandle", "trap_hist_size"].contains(&key) {
            continue;
        }
        let is_in_bytes = table.contains(char::is_uppercase) || table == "[header]";
        let steps: &[i32] = if is_in_bytes { &[-8, -4, -2, 2, 4, 8] } else { &[-1, 1] };
        for moved in steps.iter().map(|step| format!("{key} = {}", value + step)) {
            let wrong = [&lines[..index], &[&moved], &lines[index + 1..]].concat().join("\n");
            if read(cache, &wrong).is_ok_and(|result| result != expected) {
                misreads.push(format!("{table} {moved}"));
            }
        }
        tried += 1;
    }
    assert!(tried > 80, "only {tried} values");
    misreads
}

macro_rules! no_silent_misread {
    ($($test:ident: $fixture:literal),*) => {$(
        #[test]
        fn $test() {
            let scratch = Scratch::new();
            assert_eq!(silent_misreads(&scratch.file("cache", unpack(concat!($fixture, "/planted.aot")))), [""; 0]);
        }
    )*};
}

no_silent_misread! {
    a_moved_offset_is_an_error_or_changes_nothing_on_25: "jdk25",
    a_moved_offset_is_an_error_or_changes_nothing_on_26: "jdk26",
    a_moved_offset_is_an_error_or_changes_nothing_on_27: "jdk27",
    a_moved_offset_is_an_error_or_changes_nothing_on_28: "jdk28",
    a_moved_offset_is_an_error_or_changes_nothing_on_windows: "windows",
    a_moved_offset_is_an_error_or_changes_nothing_without_jvmci: "ppc64le",
    a_moved_offset_is_an_error_or_changes_nothing_in_a_debug_build: "debug-26"
}

/// Even `select`, which reads no section, does not go on with wrong counts or flags.
#[test]
fn a_wrong_layout_is_an_error_that_names_the_jvm_and_the_field() {
    let scratch = Scratch::new();
    for (command, key, value) in [
        ("select", "MethodData.invocation_counter", 120),
        ("select", "MethodTrainingData.backedge_count", 72),
        ("select", "Method.flags", 40),
        ("replay", "CompileTrainingData.init_deps", 32),
        ("inline-sizes", "CompileTrainingData.inline_sizes", 64),
    ] {
        let layout = scratch.file("wrong.toml", format!("extends = 'jdk28'\nbody.{key} = {value}"));
        assert_has(
            &error(&[command, cache(28), "--layout", &layout]),
            &["does not fit", "VM (28-ea", &format!("{key} is {value}")],
        );
    }
    let no_records = scratch.file("wrong.toml", "extends = 'jdk28'\nbody.tables.training = 23");
    assert_has(
        &error(&["select", cache(28), "--layout", &no_records]),
        &["the dictionary lists none"],
    );
}
