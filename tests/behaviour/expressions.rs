//! `where`, `rank` and `budget` in a rule, `methods --where`, and the size of code.

use aotscope::{ErrorKind, Rule, Training};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

const RUN: &str = r#"{"format_version": 1, "methods": [
    {"method": "a.A::big()V", "highest_top_level": 3, "bytecode_size": 200, "invocations": 1000},
    {"method": "a.A::loop()V", "highest_top_level": 3, "bytecode_size": 20, "invocations": 1, "loops": 999},
    {"method": "a.A::get()I", "highest_top_level": 3, "bytecode_size": 5, "invocations": 100, "flags": ["trivial"]},
    {"method": "b.B::empty()V", "highest_top_level": 3},
    {"method": "b.B::inlined()V", "highest_level": 4, "bytecode_size": 9}]}"#;

fn selected(keys: &str) -> Result<Vec<String>, aotscope::Error> {
    let run = Training::from_snapshot(RUN)?;
    let selection =
        Rule::from_toml("mine", &format!("[[pass]]\nlevel = 2\n{keys}"))?.select(&run)?;
    let names = selection.passes()[0]
        .methods()
        .map(|it| it.name().split([':', '(']).nth(2).unwrap().into());
    Ok(names.collect())
}

#[test]
fn a_pass_takes_what_meets_all_conditions_in_the_order_of_its_rank() {
    for (keys, expected) in [
        ("where = '!trivial && (bytecode_size > 35 || loops > invocations)'", &["big", "loop"][..]),
        ("where = 'bytecode_size < 10'\nhighest_top_level = 3", &["get", "empty"]),
        ("where = 'first_compile_id == null'", &["inlined"]),
        ("highest_top_level = 0", &["inlined"]),
        (r#"where = "package == 'b' && !method.contains('package')""#, &["empty", "inlined"]),
        (
            r#"where = "'größe' != package && ['a', 'c'].exists(it, package == it)""#,
            &["big", "loop", "get"],
        ),
        ("where = '4 in levels_seen'", &["inlined"]),
        (
            "where = 'bytecode_size > 0'\nrank = 'profiled_count / bytecode_size'",
            &["loop", "get", "big", "inlined"],
        ),
        ("rank = 'double(profiled_count) / 3.0'", &["big", "loop", "get", "empty", "inlined"]),
        ("rank = '-bytecode_size'\nmin_count = 1", &["get", "loop", "big"]),
        ("rank = '1'", &["big", "get", "loop", "empty", "inlined"]),
    ] {
        assert_eq!(selected(keys).unwrap(), expected, "{keys}");
    }
}

#[test]
fn a_mistake_has_its_place_and_a_suggestion() {
    let conditions = [
        "bytecode_sise > 35",
        "false && hotness > 1",
        "size > 35",
        "loader == app",
        "loader in ['app', 'bot']",
        "loader == 3",
        "loops == null",
        "bytecode_size",
        "!traps",
        "loops * 0.5 > 1",
        "method.startswith('a')",
        "method.matches('a.*')",
        "package == java.lang",
        "trivial and loops > 1",
        "loops = 1",
        "loop > 1",
        "(loops > 1",
        "",
        "'größe' == method && 7 / (bytecode_size - 20) > 1 || 7 / (bytecode_size - 20) > 1",
        "1.0 / double(loops) > 1.0",
        "first_compile_id > 2",
        "profiled_count * 9223372036854775807 > 1",
        "levels_seen[1] == 4",
        "traps == 0",
        "own",
    ];
    let others = [
        "rank = 'trivial'",
        "rank = 'first_compile_id'",
        "rank = 'profiled_count / bytecode_size'",
        "rank = 'loops'\norder = 'hotness'",
        "where = \"\"\"\n  loops > 1 &&\n  lops < 9 &&\n  true\n\"\"\"",
        "budget = '4 MiBs'",
        "budget = '250%'",
        "budget = -1",
    ];
    let keys =
        conditions.iter().map(|it| format!("where = \"{it}\"")).chain(others.map(String::from));
    let errors = keys.map(|keys| selected(&keys).expect_err(&keys).to_string());
    insta::assert_snapshot!(Vec::from_iter(errors).join("\n"));
}

#[test]
fn an_expression_is_limited_in_length_depth_and_work() {
    let list = format!("[{}]", ["1"; 40].join(","));
    for (text, limit) in [
        (format!("{}true", " ".repeat(997)), "at most 1000 characters"),
        (format!("{}true{}", "(".repeat(400), ")".repeat(400)), "at most 32 deep"),
        (format!("{list}.all(a, {list}.all(b, a == b))"), "at most 1000 steps"),
    ] {
        let error = selected(&format!("where = '{text}'")).unwrap_err();
        assert_has(&error.to_string(), &[limit]);
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
    assert_eq!(selected(&format!("where = '{}true'", " ".repeat(996))).unwrap().len(), 5);
    assert_eq!(selected(&format!("where = '{list}.all(a, a == 1)'")).unwrap().len(), 5);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(33), failure_persistence: None, ..ProptestConfig::default() })]

    /// A failure in the interpreter's own words would be one that the type check has missed.
    #[test]
    fn any_words_give_a_selection_or_a_clear_error(words in prop::collection::vec(prop::sample::select(&[
        "loops", "package", "first_compile_id", "levels_seen", "trivial", "null", "0", "1.5", "'ö'", "[1]", "[]", "(", ")", "!", "-", "/", "+",
        "&&", "==", "<", " in ", "?", ":", ".size()", ".exists(it,", "it", ".map(it,", "int(", ".", ",", "\n", "{", "`",
    ][..]), 1..7), key in prop::sample::select(&["where", "rank"][..])) {
        if let Err(error) = selected(&format!("{key} = {}", json!(words.join(" ")))) {
            prop_assert!(error.to_string().contains('^') && !error.to_string().contains("overload"), "{error}");
        }
    }
}

#[test]
fn each_variable_has_the_value_of_its_key_in_the_json() {
    let all = json(&["methods", cache(25)]);
    let methods = items(&all["methods"]);
    let keys = methods[0].as_object().unwrap().keys().filter(|key| *key != "compiles");
    assert_eq!(keys.clone().count(), 17);
    for key in keys {
        let value = methods.iter().map(|it| &it[key]).find(|&it| *it != methods[0][key]);
        let value = value.unwrap_or_else(|| panic!("every method has the same {key}"));
        let found = json(&["methods", cache(25), "--where", &format!("{key} == {value}")]);
        let expected = Vec::from_iter(methods.iter().filter(|it| it[key] == *value).cloned());
        assert_eq!(
            (&found["total"], items(&found["methods"])),
            (&json!(expected.len()), &expected[..])
        );
    }
}

#[test]
fn the_new_variables_agree_with_what_explain_shows() {
    let listed = json(&["methods", cache(25)]);
    let explained = json(&["explain", cache(25), "*"]);
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    for (method, explained) in items(&listed["methods"]).iter().zip(items(&explained["methods"])) {
        let profile = &explained["profile"];
        let traps: u64 = profile["trap_counts"]
            .as_object()
            .iter()
            .flat_map(|it| it.values())
            .flat_map(Value::as_u64)
            .sum();
        let calls = profile["calls"].as_array().into_iter().flatten();
        let erased = calls.filter(|it| it.get("removed_calls").is_some()).count();
        let first_id = items(&method["compiles"]).iter().flat_map(|it| it["id"].as_u64()).min();
        let is_own = method["method"].as_str().unwrap().starts_with("Planted");
        assert_eq!(
            ["traps", "erased_sites", "dependencies", "first_compile_id", "own"]
                .map(|key| method[key].clone()),
            [
                json!(traps),
                json!(erased),
                json!(count(&explained["waits_for"])),
                json!(first_id),
                json!(is_own)
            ],
            "{}",
            method["method"]
        );
    }
    let own = json(&["methods", cache(25), "--where", "own", "--own", "java.util.HashMap"]);
    assert!(
        strings(&own["methods"], "method").iter().all(|it| it.starts_with("java.util.HashMap::"))
    );
    assert_eq!(own["methods"][0]["source"], "java.base");
}

#[test]
fn a_snapshot_that_lacks_a_variable_is_refused_by_every_command() {
    let scratch = Scratch::new();
    let snapshot = scratch.file("run.json", text(&["snapshot", cache(25)]));
    let rule = scratch
        .file("mine.toml", "[[pass]]\nlevel = 4\nhighest_top_level = []\nwhere = 'traps == 0'");
    let expect = scratch.file("expect.toml", "rule = 'mine.toml'\n[[not_selected]]\nmethods = '*'");
    for args in [
        &["methods", "--where", "traps == 0"][..],
        &["select", "--rule", &rule],
        &["diff", "--new-rule", &rule],
        &["explain", "*::lostAtA2", "--rule", &rule],
        &["check", "--expect", &expect],
    ] {
        let with = |input| [&[args[0], input], &args[1..]].concat();
        assert_has(
            &error(&with(&snapshot)),
            &["without profiles", "--with profiles", "traps == 0\n    ^"],
        );
        text(&with(cache(25)));
    }
    assert_eq!(json(&["methods", &snapshot])["methods"][0]["traps"], Value::Null);
}

#[test]
fn a_budget_ends_a_pass_before_the_first_method_that_does_not_fit() {
    let scratch = Scratch::new();
    let pass = |budget: &str| {
        let rule = format!(
            "[[pass]]\nlevel = 4\nhighest_top_level = 4\nrank = 'profiled_count'\n{budget}"
        );
        json(&["select", cache(25), "--rule", &scratch.file("mine.toml", rule)])["passes"][0].take()
    };
    let all = pass("");
    let sizes =
        Vec::from_iter(items(&all["methods"]).iter().flat_map(|it| it["code_bytes"].as_u64()));
    let so_far = |count: usize| sizes[..count].iter().sum::<u64>();
    assert_eq!(
        (&all["code_bytes"], &all["code_bytes_estimated"]),
        (&json!(so_far(sizes.len())), &json!(true))
    );
    // A smaller method follows the biggest one, and is not taken in its place.
    let biggest = (0..sizes.len() - 1).max_by_key(|&at| sizes[at]).unwrap();
    let half = (0..sizes.len()).rfind(|&count| so_far(count) <= so_far(sizes.len()) / 2).unwrap();
    for (budget, count) in [
        (so_far(biggest + 1).to_string(), biggest + 1),
        (format!("'{} B'", so_far(biggest + 1) - 1), biggest),
        ("'50%'".into(), half),
        ("'1 MB'".into(), sizes.len()),
        ("0".into(), 0),
    ] {
        let cut = pass(&format!("budget = {budget}"));
        assert_eq!(items(&cut["methods"]), &items(&all["methods"])[..count], "{budget}");
        assert_eq!(
            (&cut["code_bytes"], &cut["over_budget"]),
            (&json!(so_far(count)), &json!(sizes.len() - count))
        );
    }

    let narrowed = scratch.file("some.json", text(&["snapshot", cache(25), "--only", "Planted*"]));
    let refusal = error(&["select", &narrowed, "--rule", &scratch.path("mine.toml")]);
    assert_has(&refusal, &["a budget is shared by all methods"]);
}

#[test]
fn explain_names_the_condition_that_a_method_fails() {
    let scratch = Scratch::new();
    let rule = "[[pass]]\nlevel = 5\nhighest_top_level = 4\n\
        [[pass]]\nlevel = 1\nwhere = \"method != 'a && b' && (loops > 1 && own || !trivial) && bytecode_size > 35 && false\"\n\
        [[pass]]\nlevel = 2\nmin_count = 9999\n\
        [[pass]]\nlevel = 3\nbudget = '1 kB'\n\
        [[pass]]\nlevel = 4";
    let args = ["explain", cache(25), "*::lostAtA2", "--rule", &scratch.file("mine.toml", rule)];
    assert_eq!(
        strings(&json(&args)["methods"][0]["failed_conditions"], "condition"),
        [
            "highest top-level compile 4",
            "`bytecode_size > 35`",
            "profiled count from 9999",
            "within a budget of 1.0 kB"
        ]
    );
    assert_has(&text(&args), &["`mine` selects it at A4", "2  A1       `bytecode_size > 35`"]);
}

#[test]
fn a_diff_shows_the_fewest_moves_that_change_the_order() {
    let scratch = Scratch::new();
    let run = scratch.file("run.json", RUN);
    let rule = |name, rank| scratch.file(name, format!("[[pass]]\nlevel = 2\nrank = '{rank}'"));
    let (old, new) = (
        rule("old.toml", "bytecode_size"),
        rule("new.toml", "bytecode_size % 200 - (bytecode_size / 200)"),
    );
    let args = ["diff", &run, "--rule", &old, "--new-rule", &new, "--exit-code"];
    assert_eq!(
        json(&args)["reordered"],
        json!([{"method": "a.A::big()V", "level": 2, "old_place": 1, "new_place": 5}])
    );
    assert_has(&text(&args), &["1 compile at another place", "Only the order differs."]);
    assert_eq!(crate::support::run(&[&args[..], &["--order"]].concat()).code, 1);
    text(&["diff", &run, "--rule", &old, "--new-rule", &old, "--exit-code", "--order"]);
}
