//! A program that follows the manual of a release keeps working, but for the steps in `CHANGELOG.md`.
//! Nothing in `tests/fixtures/release` may be changed to make a later version pass.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::fs;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use aotscope::{CodeLevel, Error, Level, Loader, Method, Rule, SelectedPass, Selection, Training};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::archives::{PLAIN, archive};
use crate::containers::good;
use crate::support::*;

fn releases() -> Vec<Value> {
    let names = ["9599c1a", "672457e", "f82648f"];
    let files = names.map(|name| format!("tests/fixtures/release/{name}.json"));
    let read = |path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    files.map(read).into()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    items(list).iter().map(|item| item.as_str().unwrap())
}

#[test]
fn every_released_command_and_flag_is_offered() {
    for release in releases() {
        for (command, flags) in release["flags"].as_object().unwrap() {
            let help = text(&[command, "--help"]);
            let options = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
            let offered: Vec<_> = options.flat_map(|line| line.split([' ', ',']).take(3)).collect();
            for flag in texts(flags) {
                assert!(offered.contains(&flag), "{command} {flag}");
            }
        }
    }
}

/// Adds `.a[].b` for each value, and `.a[].b: number` for a plain one.
fn collect_keys(value: &Value, path: &str, keys: &mut BTreeSet<String>) {
    keys.insert(path.into());
    match value {
        Value::Object(object) => {
            object
                .iter()
                .for_each(|(key, value)| collect_keys(value, &format!("{path}.{key}"), keys));
        }
        Value::Array(list) => {
            list.iter().for_each(|value| collect_keys(value, &format!("{path}[]"), keys))
        }
        Value::String(_) => keys.extend([format!("{path}: string")]),
        Value::Number(_) => keys.extend([format!("{path}: number")]),
        Value::Bool(_) => keys.extend([format!("{path}: boolean")]),
        Value::Null => {}
    }
}

#[test]
fn every_released_call_has_its_exit_code_and_json_keys() {
    for release in releases() {
        for call in items(&release["calls"]) {
            let args = texts(&call["args"]).map(|arg| if arg == "CACHE" { cache(25) } else { arg });
            let args: Vec<_> = args.chain(["--format", "json"]).collect();
            let run = run(&args);
            assert_eq!(call["exit_code"], run.code, "{args:?}: {}", run.stderr);

            let mut keys = BTreeSet::new();
            if run.code != 2 {
                collect_keys(&serde_json::from_str(&run.stdout).unwrap(), "", &mut keys);
            }
            let missing: Vec<_> = texts(&call["keys"]).filter(|key| !keys.contains(*key)).collect();
            assert_eq!(missing, [""; 0], "{args:?}");
        }
    }
}

fn is_plain<T: Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
fn is_value<T: Copy + Ord + Hash + Display + Serialize + DeserializeOwned + JsonSchema>() {}
fn is_comparable<T: PartialEq>() {}
fn is_error<T: std::error::Error + Eq + 'static>() {}
fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

/// The types are written out, so that a changed signature does not compile.
#[test]
fn the_api_for_testing_a_rule_is_offered() -> Result<(), Error> {
    is_plain::<(
        Error,
        Training,
        Method,
        Rule,
        Selection<'_>,
        SelectedPass<'_>,
        Level,
        CodeLevel,
        Loader,
    )>();
    is_comparable::<(Training, Method)>();
    is_error::<Error>();
    is_value::<Level>();
    is_value::<CodeLevel>();
    is_value::<Loader>();

    let training: Training = Training::open(cache(25))?;
    let snapshot: String = training.to_snapshot();
    assert_eq!(Training::from_snapshot(&snapshot)?, training);
    let jvm: Option<&str> = training.jvm();
    assert_has(jvm.unwrap(), &["25.0.2"]);
    let (methods, disqualified): (&[Method], Vec<&Method>) =
        (training.methods(), training.disqualified());
    assert_eq!((methods.len(), disqualified.len()), (403, 89));

    let lost =
        methods.iter().find(|method| method.name() == "Planted$Inlined::lostAtA2(I)I").unwrap();
    let facts: (Loader, Level, Level, u64) =
        (lost.loader(), lost.highest_top_level(), lost.highest_level(), lost.profiled_count());
    assert_eq!(facts, (Loader::default(), Level::try_from(3i64)?, Level::try_from(4i64)?, 2314));
    assert_eq!(facts.1.number(), 3u8);
    assert_eq!(to_json(lost)["profiled_count"], 2314);
    let loaders = [Loader::App, Loader::Platform, Loader::Boot, Loader::Custom];
    assert_eq!(loaders.map(|loader| loader.to_string()), ["app", "platform", "boot", "custom"]);

    let rules: [Rule; 3] = [
        Rule::built_in("top-level")?,
        Rule::open("tests/fixtures/v1/every-key.toml")?,
        Rule::from_toml("mine", "[[pass]]\nlevel = 2\nhighest_top_level = 4")?,
    ];
    assert_eq!(rules.each_ref().map(Rule::name), ["top-level", "by-hotness", "mine"]);
    // A selection outlives its rule.
    let selection: Selection<'_> = rules[2].clone().select(&training)?;
    let passes: &[SelectedPass<'_>] = selection.passes();
    let level: CodeLevel = passes[0].level();
    assert_eq!([level, "A2".parse()?], [CodeLevel::try_from(2i64)?; 2]);
    assert_eq!(
        (level.number(), level.to_string(), passes[0].methods().len()),
        (2u8, "A2".into(), 59)
    );
    assert_eq!(to_json(&selection)["passes"][0], to_json(&passes[0]));
    assert!(selection.to_string().starts_with("rule mine\nlevel 2: 59 total\n"));
    Ok(())
}

#[test]
fn the_optional_keys_of_672457e_open_whole() {
    let stored = |name| format!("tests/fixtures/release/672457e-{name}");
    let snapshot = text(&[
        "snapshot",
        &stored("snapshot.json.gz"),
        "--with",
        "profiles,dependencies,contents",
    ]);
    assert!(snapshot == unpack_text("release/672457e-snapshot.json"));
    let by_layout = json(&["size", cache(25), "--layout", &stored("layout.toml")]);
    assert_eq!(by_layout, json(&["size", cache(25)]));
    let checked = run(&["check", cache(25), "--expect", &stored("expectations.toml")]);
    assert_has(&checked.stdout, &["FAILED  line 2", "Failed: 1 of 6 expectations"]);
}

#[test]
fn the_optional_keys_of_f82648f_open_whole() {
    let stored = |name| format!("tests/fixtures/release/f82648f-{name}");
    let snapshot = text(&["snapshot", &stored("snapshot.json.gz")]);
    assert!(snapshot == unpack_text("release/f82648f-snapshot.json"));
    let args = ["check", cache(25), "--expect", &stored("expectations.toml")];
    let checked = run_with(&args, &[("AOTSCOPE_TEST_TOKEN", "tok_live_1")], &[]);
    assert_has(&checked.stdout, &["Passed: 5 expectations"]);

    let scratch = Scratch::new();
    let image = scratch.file("image.tar", archive(&good().oci(PLAIN)));
    let launch = scratch.file("launch.toml", fs::read(stored("launch.toml")).unwrap());
    assert_has(&text(&["check", &image, "--expect", &launch]), &["Passed: 1 expectation"]);
}
