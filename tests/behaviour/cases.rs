//! `aotscope test`

use std::fs;

use crate::support::*;

const TWO_METHODS: &str = "[[method]]\nmethod = 'App::a()V'\nhighest_top_level = 3\n\n\
    [[method]]\nmethod = 'App::b()V'\nhighest_top_level = 3\nhighest_level = 4\n";

fn fails(args: &[&str]) -> String {
    let run = run(args);
    assert_eq!((run.code, &*run.stderr), (1, ""), "{}", run.stdout);
    run.stdout
}

#[test]
fn the_examples_pass_and_the_bug_fails_under_the_old_rule() {
    assert_eq!(text(&["test", "examples/rules"]), "Passed: 7 cases.\n");
    let [bug, order] = ["examples/rules/the-bug.case.toml", "examples/rules/the-order.case.toml"];
    insta::assert_snapshot!(fails(&["test", bug, order, "--rule", "highest-level"]));
    let fixed = json(&["test", bug, "--rule", "top-level"]);
    assert_eq!(strings(&fixed["cases"], "outcome"), ["passed"]);
}

#[test]
fn a_snap_is_written_only_on_request_and_a_new_method_adds_one_line() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("deep/er")).unwrap();
    let (case, snap) =
        (scratch.file("deep/er/one.case.toml", TWO_METHODS), scratch.path("deep/er/one.snap"));
    let folder = scratch.path("");
    assert_has(&fails(&["test", &folder]), &["there is no", "+  App::b()V", "--accept"]);
    assert!(!fs::exists(&snap).unwrap());
    assert_has(
        &text(&["test", &folder, &case, "--accept"]),
        &["one.snap was written", "Passed: 1 case."],
    );
    text(&["test", &case]);

    fs::write(
        &case,
        format!("[[method]]\nmethod = 'App::new()V'\nhighest_top_level = 2\n{TWO_METHODS}"),
    )
    .unwrap();
    let before = fs::read_to_string(&snap).unwrap();
    let printed = fails(&["test", &case]);
    assert_eq!(
        Vec::from_iter(printed.lines().filter(|it| it.starts_with("  +") || it.starts_with("  -"))),
        ["  +  App::new()V"]
    );
    assert_eq!(fs::read_to_string(&snap).unwrap(), before);
}

#[test]
fn accept_never_overrides_what_a_case_expects() {
    let scratch = Scratch::new();
    let case = scratch.file("one.case.toml", format!("{TWO_METHODS}expect = [2]\n"));
    text(&["test", &case, "--accept"]);
    let before = fs::read(scratch.path("one.snap")).unwrap();
    let printed = fails(&["test", &case, "--accept", "--rule", "highest-level"]);
    assert_has(&printed, &["line 5: App::b()V is expected at A2, and is in no pass"]);
    assert_eq!(fs::read(scratch.path("one.snap")).unwrap(), before);
}

#[test]
fn a_snap_as_an_editor_saves_it_still_passes() {
    let scratch = Scratch::new();
    let case =
        scratch.file("one.case.toml", format!("\u{feff}{}", TWO_METHODS.replace('\n', "\r\n")));
    text(&["test", &case, "--accept"]);
    let snap = fs::read_to_string(scratch.path("one.snap")).unwrap();
    for saved in [
        format!("\u{feff}{}", snap.replace('\n', " \r\n")),
        snap.trim_end().into(),
        format!("{snap}\n\n"),
    ] {
        scratch.file("one.snap", saved);
        text(&["test", &case]);
    }
}

#[test]
fn a_case_of_a_cache_applies_the_rule_to_all_of_it() {
    let scratch = Scratch::new();
    fs::copy(cache(25), scratch.path("app.aot")).unwrap();
    let passes = "[[pass]]\nlevel = 2\nhighest_top_level = 3\nwhere = 'own && traps == 0'\n\
        [[pass]]\nlevel = 4\nhighest_top_level = 4\nbudget = '1 kB'";
    scratch.file("mine.toml", passes);
    let case = "rule = 'mine.toml'\ncache = 'app.aot'\nonly = 'Planted$Inlined'\n[[method]]\nmethod = '*::lostAtA2'\nexpect = 2";
    text(&["test", &scratch.file("one.case.toml", case), "--accept"]);
    insta::assert_snapshot!(fs::read_to_string(scratch.path("one.snap")).unwrap(), @r"
    level 2 (A2)
      Planted$Inlined::lostAtA2(I)I
      Planted$Inlined::keptAtA2(I)I
    level 4 (A4)
    in no pass
      Planted$Inlined::caller(I)I: for A4 it fails: within a budget of 1.0 kB
    ");
}

#[test]
fn a_mistake_in_any_case_is_an_error_and_nothing_is_written() {
    let scratch = Scratch::new();
    assert_has(&error(&["test", &scratch.path("")]), &["no file called NAME.case.toml"]);
    assert_has(&error(&["test", &scratch.path("absent")]), &["no such file"]);
    assert_has(&error(&["test", "examples/rules/hot-preload.toml"]), &["ends in .case.toml"]);
    scratch.file("a.case.toml", TWO_METHODS);
    fs::copy(CASES, scratch.path("run.json")).unwrap();
    for (case, cause) in [
        (String::new(), "needs a `cache`, or [[method]] tables"),
        (format!("{TWO_METHODS}expcet = 2"), "line 5: unknown field `expcet`"),
        (format!("{TWO_METHODS}expect = [6]"), "line 5: in `expect`: a pass's level is 1 to 5"),
        (format!("{TWO_METHODS}levels_seen = [3]"), "line 5: "),
        (format!("{TWO_METHODS}{TWO_METHODS}"), "App::a()V"),
        (format!("rule = 'top-levl'\n{TWO_METHODS}"), "line 1: "),
        (format!("only = 'App'\n{TWO_METHODS}"), "this case has none"),
        (format!("cache = 'run.json'\n{TWO_METHODS}"), "line 2: `cache` gives the methods"),
        ("cache = 'run.json'\nonly = 'Absent'".into(), "Absent"),
        ("cache = 'run.json'\n[[method]]\nmethod = 'Absent'\nexpect = []".into(), "line 2: "),
    ] {
        scratch.file("b.case.toml", case);
        assert_has(&error(&["test", &scratch.path(""), "--accept"]), &["b.case.toml: ", cause]);
        assert!(!fs::exists(scratch.path("a.snap")).unwrap());
    }
}

#[test]
fn junit_has_a_test_for_each_case_and_names_stay_text() {
    let scratch = Scratch::new();
    let hostile = "[[method]]\nmethod = \"A<&\\u001b[2J\\n::b()V\"\nhighest_top_level = 3";
    text(&["test", &scratch.file("a.case.toml", hostile), "--accept"]);
    scratch.file("b.case.toml", hostile);
    assert!(!fails(&["test", &scratch.path("")]).contains('\u{1b}'));
    let xml = fails(&["test", &scratch.path(""), "--format", "junit"]);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let cases = xml.descendants().filter(|it| it.has_tag_name("testcase"));
    let results = Vec::from_iter(cases.flat_map(|it| it.first_element_child()));
    assert_eq!(
        Vec::from_iter(results.iter().map(|it| it.tag_name().name())),
        ["system-out", "failure"]
    );
    assert_has(results[1].text().unwrap(), &[r"+  A<&\u001b[2J"]);
}
