//! Snapshots in place of caches, and the files that every later release must open.

use std::fs;

use aotscope::Training;
use serde_json::Value;

use crate::support::*;

#[track_caller]
fn assert_same_answers(snapshot: &str, cache: &str, commands: &[&[&str]]) {
    for command in commands {
        for format in ["text", "json"] {
            let answer =
                |input| text(&[&[command[0], input, "--format", format], &command[1..]].concat());
            assert!(
                answer(snapshot) == answer(cache),
                "{command:?} in {format} differs for {cache}"
            );
        }
    }
}

/// A snapshot has no profiles and no dependencies, unless it is told to.
fn without_bulky_variables(mut listed: Value) -> Value {
    for method in listed["methods"].as_array_mut().unwrap() {
        for key in ["traps", "erased_sites", "dependencies"] {
            assert!(method[key].take().is_u64());
        }
    }
    listed
}

#[test]
fn a_snapshot_answers_as_the_cache_does() {
    let scratch = Scratch::new();
    for cache in JDKS.map(cache) {
        let plain = scratch.file("plain", text(&["snapshot", cache]));
        let commands: [&[&str]; 7] = [
            &["summary"],
            &["select"],
            &["disqualified"],
            &["inline-sizes"],
            &["directives"],
            &["snapshot"],
            &["diff", "--new-rule", "cumulative"],
        ];
        assert_same_answers(&plain, cache, &commands);
        assert!(json(&["methods", &plain]) == without_bulky_variables(json(&["methods", cache])));
        let bare =
            scratch.file("bare", text(&["snapshot", cache, "--with", "profiles,dependencies"]));
        assert_same_answers(&bare, cache, &[&["select"], &["methods"]]);

        let full = scratch.file("full", gzip(text(&["snapshot", cache, "--all"]).as_bytes()));
        assert_same_answers(
            &full,
            cache,
            &[
                &["explain", "Planted*"],
                &["findings"],
                &["replay"],
                &["classes"],
                &["size", "--by", "kind"],
                &["size", "--by", "package"],
                &["snapshot"],
            ],
        );
        // Only the cache has its name, and says what it needs.
        let rows =
            |input| text(&["report", input, "-o", "-"]).split_once("<script").unwrap().1.to_owned();
        assert!(rows(&full) == rows(cache));
    }
}

#[test]
fn a_command_says_which_section_it_misses() {
    let scratch = Scratch::new();
    let plain = scratch.file("plain", text(&["snapshot", cache(25), "--without", "inline-sizes"]));
    assert_has(&error(&["findings", &plain]), &["--with inline-sizes,profiles,classes"]);
    assert_has(&error(&["replay", &plain]), &["--with dependencies"]);
    assert_has(&error(&["inline-sizes", &plain]), &["without inline-sizes"]);
    assert_has(&error(&["snapshot", &plain, "--with", "profiles"]), &["without profiles"]);
    assert_has(
        &text(&["explain", &plain, "Planted$Shape::polluted"]),
        &["This snapshot lacks inline-sizes, profiles"],
    );
    assert_has(
        &text(&["report", &plain, "-o", "-"]),
        &["Not shown: this snapshot was written without dependencies"],
    );
}

#[test]
fn a_narrowed_snapshot_says_so() {
    let scratch = Scratch::new();
    let narrowed =
        scratch.file("narrowed", text(&["snapshot", cache(25), "--only", "Planted$Inlined"]));
    assert_eq!(
        json(&["methods", &narrowed]),
        without_bulky_variables(json(&["methods", cache(25), "--only", "Planted$Inlined"]))
    );
    assert_eq!(run(&["diff", &narrowed, cache(25), "--exit-code"]).code, 0);
    assert_has(&run(&["directives", &narrowed]).stderr, &["warning", "holds only Planted$Inlined"]);
    assert_has(&text(&["summary", &narrowed]), &["holds only Planted$Inlined"]);
    assert_has(
        &error(&["explain", &narrowed, "Planted$Bloat::big"]),
        &["holds only Planted$Inlined"],
    );
}

#[test]
fn a_record_that_contradicts_itself_is_refused_by_name() {
    let records = [
        r#""highest_top_level": 4, "highest_level": 3"#,
        r#""highest_top_level": 3, "compiles": [{"level": 4}]"#,
        r#""highest_top_level": 3, "levels_seen": [4]"#,
        r#""highest_level": 4, "levels_seen": [3]"#,
        r#""compiles": [{"level": 3}, {"level": 3}]"#,
        r#""compiles": [{"level": 0}]"#,
        r#""inline_sizes": [{"callee": null, "size": 1}]"#,
        r#""flags": ["native"], "bytecode_size": 5"#,
        r#""loops": 1}, {"method": "A::m()V""#,
        r#""highest_level": 5"#,
        r#""top": 3"#,
        r#""loops": 1}, {"method": "a/B.m()V""#,
    ];
    let refusal = |fields| {
        Training::from_snapshot(&format!(
            "{{\"format_version\": 1, \"methods\": [\n{{\"method\": \"A::m()V\", {fields}}}]}}"
        ))
        .unwrap_err()
        .to_string()
    };
    insta::assert_snapshot!(records.map(refusal).join("\n"));
    assert_has(
        &Training::from_snapshot(r#"{"format_version": 2, "novel": 1}"#).unwrap_err().to_string(),
        &["newer aotscope"],
    );
}

/// Nothing in `tests/fixtures/v1` may ever change.
#[test]
fn version_1_files_open_whole() {
    let path = "tests/fixtures/v1/snapshot.json";
    let stored: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(json(&["snapshot", path, "--with", "profiles,dependencies"]), stored);
    assert_eq!(
        json(&[
            "check",
            cache(25),
            "--expect",
            "tests/fixtures/v1/expectations.toml",
            "--layout",
            "tests/fixtures/v1/layout.toml"
        ])["passed"],
        true
    );
}

#[test]
fn the_schemas_accept_real_files_and_refuse_a_wrong_one() {
    let read = |path: &str| fs::read_to_string(path).unwrap();
    let from_toml = |path| toml::from_str::<Value>(&read(path)).unwrap();
    for (name, mut file) in [
        ("snapshot", json(&["snapshot", cache(28), "--all"])),
        ("snapshot", serde_json::from_str(&read(CASES)).unwrap()),
        ("rule", from_toml("tests/fixtures/v1/every-key.toml")),
        ("expectations", from_toml("tests/fixtures/v1/expectations.toml")),
        ("layout", from_toml("formats/layouts/jdk28.toml")),
    ] {
        let schema =
            serde_json::from_str(&read(&format!("formats/schemas/{name}.schema.json"))).unwrap();
        jsonschema::validate(&schema, &file).unwrap();
        file["unknown"] = 1.into();
        assert!(!jsonschema::is_valid(&schema, &file));
    }
}

#[test]
fn a_snapshot_and_a_report_have_no_folder_of_the_build_machine() {
    let (scratch, mut bytes) = (Scratch::new(), unpack("jdk25/planted.aot"));
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, "planted.jar")) {
        bytes[at..at + 11].copy_from_slice(b"/qx/z/p.jar");
    }
    reseal(&mut bytes);
    let cache = scratch.file("app.aot", bytes);
    assert_has(&text(&["classes", &cache, "--only", "Planted"]), &["p.jar"]);
    assert_has(&text(&["info", &cache]), &["/qx/z/p.jar"]);

    let snapshot = scratch.file("all.json", text(&["snapshot", &cache, "--all"]));
    let loads = "[info][class,load] java.lang.Object source: shared objects file\n\
                 [info][class,load] shop.Late source: file:/qx/y/late.jar\n";
    let log = scratch.file("loads.log", loads);
    let page = text(&["report", &cache, "--log", &log, "--baseline", &cache, "-o", "-"]);
    assert_has(&page, &["-jar p.jar", "late.jar", "This page leaves their folders out"]);
    let library = aotscope::Training::open(&cache).unwrap().to_snapshot();
    for passed_on in [std::fs::read_to_string(&snapshot).unwrap(), library, page] {
        assert!(passed_on.contains("\"p.jar\"") && !passed_on.contains("/qx/"));
    }
    let rows = &json(&["size", &cache, "--baseline", &snapshot])["rows"];
    assert!(items(rows).iter().all(|row| row["growth"] == 0 && row["baseline_name"].is_null()));
}
