//! Selection rules, through the library, and `diff`.

use std::collections::BTreeSet;
use std::fs;

use aotscope::{Rule, Training};
use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::*;

const BUILT_IN: [&str; 4] = ["top-level", "highest-level", "cumulative", "jep-544"];
const ONE_LINE_FIX: &str = "tests/fixtures/v1/one-line-fix.toml";

#[test]
fn built_in_rules_over_hand_written_cases() {
    let cases = Training::open(CASES).unwrap();
    for name in BUILT_IN {
        assert_snapshot!(
            format!("cases_{name}"),
            Rule::built_in(name).unwrap().select(&cases).unwrap()
        );
    }
    assert_snapshot!(
        "cases_every_key",
        Rule::open("tests/fixtures/v1/every-key.toml").unwrap().select(&cases).unwrap()
    );
}

/// Each pass's total, and the planted methods whose order and level the rules decide.
#[test]
fn built_in_rules_over_real_caches() {
    let runs = JDKS.map(|jdk| (jdk, Training::open(cache(jdk)).unwrap()));
    for name in BUILT_IN {
        let mut printed = String::new();
        for (jdk, training) in &runs {
            let selection = Rule::built_in(name).unwrap().select(training).unwrap().to_string();
            let lines: Vec<_> = selection
                .lines()
                .filter(|line| line.starts_with("level") || line.contains("Planted$Inlined"))
                .collect();
            printed += &format!("JDK {jdk}\n{}\n\n", lines.join("\n"));
        }
        assert_snapshot!(format!("real_{name}"), printed);
    }
}

fn selected(rule: &Rule, training: &Training) -> BTreeSet<(String, u8)> {
    let selection = rule.select(training).unwrap();
    let passes = selection.passes().iter();
    passes
        .flat_map(|pass| {
            pass.methods().map(|method| (method.name().to_owned(), pass.level().number()))
        })
        .collect()
}

fn any_run() -> impl Strategy<Value = Training> {
    let method = (
        prop::array::uniform4(prop::option::of(1..50u32)),
        prop::collection::vec(1..=4u8, 0..3),
        prop::sample::select(&["app", "boot", "platform", "custom"]),
        prop::sample::select(&[
            "native",
            "abstract",
            "trivial",
            "force-inline",
            "dont-inline",
            "intrinsic",
        ]),
        (any::<u32>(), "[^(\\x00]{0,6}"),
    );
    prop::collection::vec(method, 0..40).prop_map(|methods| {
        let records = methods.into_iter().enumerate().map(|(index, (slots, mut levels, loader, flag, (count, name)))| {
            let slots = (1..).zip(slots).filter_map(|(level, id)| Some((level, id?)));
            levels.extend(slots.clone().map(|(level, _)| level));
            let compiles: Vec<_> = slots.map(|(level, id)| json!({"level": level, "id": id})).collect();
            json!({"method": format!("C::m{index}_{name}()V"), "loader": loader, "flags": [flag], "levels_seen": levels, "compiles": compiles, "loops": count})
        });
        Training::from_snapshot(&json!({"format_version": 1, "methods": records.collect::<Vec<_>>()}).to_string()).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(544), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_old_rule_drops_exactly_the_disqualified(run in any_run()) {
        let [current, old, cumulative, jep_544] = BUILT_IN.map(|name| selected(&Rule::built_in(name).unwrap(), &run));
        prop_assert!(old.is_subset(&current) && current.is_subset(&cumulative));
        prop_assert_eq!(&jep_544, &current);
        let dropped: BTreeSet<_> = current.difference(&old).map(|(name, _)| name.as_str()).collect();
        prop_assert_eq!(dropped, run.disqualified().iter().map(|method| method.name()).collect());
    }

    #[test]
    fn the_one_line_fix_selects_the_same_sets_as_top_level(run in any_run()) {
        prop_assert_eq!(selected(&Rule::open(ONE_LINE_FIX).unwrap(), &run), selected(&Rule::built_in("top-level").unwrap(), &run));
    }

    #[test]
    fn snapshots_round_trip(run in any_run()) {
        prop_assert_eq!(Training::from_snapshot(&run.to_snapshot()).unwrap(), run);
    }
}

#[test]
fn a_printed_rule_is_the_rule_without_its_description() {
    let scratch = Scratch::new();
    for name in BUILT_IN {
        let file = scratch.file(&format!("{name}.toml"), text(&["rules", name]));
        let [copy, built_in] =
            [&file, name].map(|rule| text(&["select", cache(25), "--rule", rule, "--all"]));
        let (description, rest): (Vec<_>, Vec<_>) =
            built_in.lines().partition(|line| line.starts_with("Rule `"));
        assert_eq!((description.len(), rest), (1, copy.lines().collect()));
    }
    assert_has(
        &error(&["select", CASES, "--rule", "toplevel"]),
        &["no such file", "cumulative, highest-level, jep-544, top-level"],
    );
}

#[test]
fn a_byte_order_mark_or_crlf_changes_nothing() {
    let scratch = Scratch::new();
    let expected = text(&["select", CASES, "--rule", ONE_LINE_FIX]);
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let saved = |path: &str, name| {
            scratch.file(
                name,
                encode(format!(
                    "\u{feff}{}",
                    fs::read_to_string(path).unwrap().replace('\n', "\r\n")
                )),
            )
        };
        assert_eq!(
            text(&[
                "select",
                &saved(CASES, "cases"),
                "--rule",
                &saved(ONE_LINE_FIX, "one-line-fix.toml")
            ]),
            expected
        );
    }
}

#[test]
fn a_mistake_in_a_rule_has_its_line() {
    let mistakes = [
        "[[pass]]\nlevel = 2\ntop = 3",
        "[[pass]]\nlevel = 6",
        "[[pass]]\nlevel = 2\nhighest_level = [2, 7]",
        "[[pass]]\nlevel = 2\nhighest_level = \"2\"",
        "[[pass]]\nlevel = 2\norder = \"hot\"",
        "\n[[pass]]\norder = \"hotness\"",
        "exclude = \"\"",
        "format_version = 2",
        "description = \"no pass\"",
    ];
    assert_snapshot!(
        mistakes.map(|rule| Rule::from_toml("mine", rule).unwrap_err().to_string()).join("\n")
    );
    assert_has(
        &error(&[
            "select",
            CASES,
            "--rule",
            &Scratch::new().file("latin1.toml", b"\n# gr\xf6\xdfe"),
        ]),
        &["line 2", "not UTF-8"],
    );
}

#[test]
fn an_exclusion_that_matches_nothing_is_a_warning() {
    let scratch = Scratch::new();
    let run = run(&[
        "select",
        CASES,
        "--rule",
        &scratch.file("mine.toml", "exclude = 'Cases::teir1'\n[[pass]]\nlevel = 1"),
    ]);
    assert_eq!(run.code, 0);
    assert_has(&run.stderr, &["warning", "`Cases::teir1` matches no method", "Cases::tier1"]);
}

#[test]
fn the_diff_between_the_rules_adds_exactly_the_disqualified() {
    for jdk in JDKS {
        let diff =
            json(&["diff", cache(jdk), "--rule", "highest-level", "--new-rule", "top-level"]);
        assert_eq!(
            strings(&diff["added"], "method"),
            strings(&json(&["disqualified", cache(jdk)])["methods"], "method")
        );
        assert_eq!((&diff["removed"], &diff["changed"]), (&json!([]), &json!([])));
    }
}

#[test]
fn two_runs_are_matched_by_name_and_filtered_by_count() {
    let scratch = Scratch::new();
    let snapshot = |file, methods: &[(&str, u8, u32)]| {
        let record = |&(name, tier, count)| json!({"method": format!("A::{name}()V"), "highest_top_level": tier, "invocations": count, "bytecode_size": 10});
        scratch.file(
            file,
            json!({"format_version": 1, "methods": methods.iter().map(record).collect::<Vec<_>>()})
                .to_string(),
        )
    };
    let old = snapshot("old", &[("same", 4, 9000), ("gone", 3, 300), ("cooled", 4, 8000)]);
    let new = snapshot(
        "new",
        &[("cooled", 3, 400), ("warm", 3, 500), ("hot", 4, 7000), ("same", 4, 9500)],
    );
    let names = |extra: &[&str]| {
        let diff = json(&[&["diff", &old, &new], extra].concat());
        ["added", "removed", "changed"].map(|group| strings(&diff[group], "method").join(" "))
    };
    assert_eq!(names(&[]), ["A::hot()V A::warm()V", "A::gone()V", "A::cooled()V"]);
    assert_eq!(names(&["--min-count", "1000"]), ["A::hot()V", "", "A::cooled()V"]);
    assert_eq!(
        json(&["diff", &old, &new])["levels"][1],
        json!({
            "level": 2, "joined": 2, "left": 1,
            "old": {"methods": 1, "bytecode_bytes": 10, "code_bytes": 336, "code_bytes_estimated": true},
            "new": {"methods": 2, "bytecode_bytes": 20, "code_bytes": 672, "code_bytes_estimated": true},
        })
    );
    let code = |args: &[&str]| run(&[&["diff", "--exit-code"], args].concat()).code;
    assert_eq!(
        [
            code(&[&old, &new]),
            code(&[&old, &old]),
            code(&[&old, &new, "--min-count", "9999"]),
            code(&[&old])
        ],
        [1, 0, 0, 2]
    );
}
