//! A gate passes only on evidence, and does not fail when nothing changed.

use std::fs;
use std::sync::LazyLock;

use aotscope::check::{CheckOptions, Expectations};
use aotscope::{Filter, ProductionRun, Section, Thresholds, Training};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

const SERVICE: &str = "[[not_blocked]]\nmethods = 'Planted$Service'";

fn check(input: &str, expectations: &str, extra: &[&str]) -> Run {
    let scratch = Scratch::new();
    run(&[&["check", input, "--expect", &scratch.file("expect.toml", expectations)], extra]
        .concat())
}

#[track_caller]
fn assert_ends(run: &Run, code: i32, parts: &[&str]) {
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    assert_has(if code == 2 { &run.stderr } else { &run.stdout }, parts);
}

#[test]
fn a_by_that_could_block_nothing_fails_by_name() {
    for (by, why) in [
        ("*Harnes", "`*Harnes` in `by` matches no class"),
        ("Planted$HarnessRequest::size", "names a method, and `by` takes classes"),
        ("Planted*", "Narrow `by`"),
        ("*HarnessRequest", "waits for Planted$HarnessRequest"),
    ] {
        assert_ends(&check(cache(25), &format!("{SERVICE}\nby = '{by}'"), &[]), 1, &[why]);
    }
    assert_ends(&check(cache(25), &format!("{SERVICE}\nby = 'Planted$Stub'"), &[]), 0, &["0 of 1"]);
}

#[test]
fn a_log_that_does_not_show_the_guarded_methods_fails() {
    let (scratch, log) = (Scratch::new(), fs::read(LOG).unwrap());
    for part in [&log[..log.len() / 2], log.split_inclusive(|&byte| byte == b'\n').next().unwrap()]
    {
        for expectations in [SERVICE, "[[not_blocked]]\nmethods = 'Planted*'"] {
            let run =
                check(cache(25), expectations, &["--log", &scratch.file("log", part), "--all"]);
            assert_ends(&run, 1, &["does not show the guarded methods", "Planted$Service::handle"]);
        }
    }
}

#[test]
fn a_name_that_was_cut_short_is_no_other_class() {
    let scratch = Scratch::new();
    let method = json!({"method": "App::run()V", "highest_top_level": 4, "profile_counts": {}, "dependencies": {"app": ["Stub"]}});
    let snapshot =
        scratch.file("run", json!({"format_version": 1, "methods": [method]}).to_string());
    let code = |last: &str| {
        let log = format!(
            "Replay training: java.lang.Object\nReplay training: App\nReplay training: {last}"
        );
        check(&snapshot, "[[not_blocked]]\nmethods = 'App'", &["--log", &scratch.file("log", log)])
            .code
    };
    assert_eq!(["Stubborn\n", "Stub", "Stub\n"].map(code), [1, 1, 0]);
}

#[test]
fn an_expectation_with_nothing_to_judge_fails() {
    let empty = Scratch::new();
    let empty = empty.file("empty", r#"{"format_version": 1, "methods": []}"#);
    let baseline = format!("snapshot = '{}'", std::path::absolute(cache(25)).unwrap().display());
    for (input, expectations, why) in [
        (&*empty, "max_disqualified = 0".into(), "nothing to judge"),
        (cache(25), "[[at_least]]\ncount = 0\nlevel = 4".into(), "could never fail"),
        (
            cache(25),
            "[[no_finding]]\nkind = 'megamorphic'\nmethods = '*::keptAtA2'".into(),
            "could be no finding",
        ),
        (
            cache(25),
            "[[not_blocked]]\nmethods = ['Planted$Pet', '*::keptAtA2']\nby = '*Stub'".into(),
            "`*::keptAtA2` has a C2",
        ),
        (
            cache(25),
            format!("[[still_hot]]\n{baseline}\nmethods = ['Planted$Pet', '*::keptAtA2']"),
            "`*::keptAtA2` guards nothing",
        ),
        (cache(25), format!("[[baseline]]\n{baseline}\nmax_lost = 59"), "could never fail"),
    ] {
        assert_ends(&check(input, &expectations, &[]), 1, &[why]);
    }
}

#[test]
fn what_a_narrowed_snapshot_cannot_show_is_refused() {
    let scratch = Scratch::new();
    let narrowed = scratch
        .file("big", text(&["snapshot", cache(25), "--all", "--only", "Planted$Bloat::big"]));
    let no_finding =
        "[[no_finding]]\nkind = 'order-dependent-inlining'\nmethods = 'Planted$Bloat::big'";
    assert_eq!(check(cache(25), no_finding, &[]).code, 1);
    for expectations in
        [no_finding, "max_disqualified = 0", "[[selected]]\nmethods = 'Planted$Bloat'"]
    {
        assert_ends(
            &check(&narrowed, expectations, &[]),
            2,
            &["line 1 cannot be judged", "Planted$Bloat::big"],
        );
    }
    assert_eq!(check(&narrowed, "[[selected]]\nmethods = 'Planted$Bloat::big'", &[]).code, 0);
    let wider = format!("[[still_hot]]\nsnapshot = '{narrowed}'\nmethods = 'Planted*'");
    assert_ends(&check(cache(25), &wider, &[]), 2, &["cannot be judged", &narrowed]);
}

#[test]
fn a_scope_only_ever_narrows() {
    let scratch = Scratch::new();
    let narrow = |input: &str, pattern, name| {
        scratch.file(name, text(&["snapshot", input, "--only", pattern]))
    };
    let inlined = narrow(cache(25), "Planted$Inlined", "inlined");
    for (pattern, methods) in [("Planted*", 3), ("*AtA2", 2), ("Planted$Inlined::caller", 1)] {
        let again = narrow(&inlined, pattern, "again");
        assert_eq!(json(&["methods", &again])["total"], methods);
        assert_eq!(run(&["diff", &again, cache(25), "--exit-code"]).code, 0, "{pattern}");
    }
    let bloat = narrow(cache(25), "Planted$Bloat", "bloat");
    assert_has(&error(&["diff", &inlined, &bloat, "--exit-code"]), &["nothing was compared"]);
}

#[test]
fn a_ratio_that_would_hide_findings_is_refused() {
    for flag in ["--inline-frequency-ratio", "--min-inline-frequency-ratio"] {
        for value in ["NaN", "inf", "-1"] {
            assert_has(
                &error(&["findings", CASES, &format!("{flag}={value}")]),
                &["a ratio is a number"],
            );
        }
    }
}

/// 100 methods in each of two packages, all with a C2 compile but for what `change` does to number n.
fn training(change: impl Fn(usize) -> Option<Value>) -> String {
    let method = |n: usize| {
        let mut record =
            change(n).unwrap_or(json!({"highest_top_level": 4, "invocations": 9000 - n}));
        record["method"] = format!("com.shop.{}.C::m{n}()V", ["cart", "search"][n / 100]).into();
        record
    };
    json!({"format_version": 1, "methods": (0..200).map(method).collect::<Vec<_>>()}).to_string()
}

fn cooled() -> Value {
    json!({"highest_top_level": 3, "invocations": 999})
}

#[test]
fn still_hot_forgives_a_race_and_names_a_loss() {
    let scratch = Scratch::new();
    scratch.file("a.json", training(|_| None));
    scratch.file("b.json", training(|n| (n >= 98).then(cooled)));
    let check = |expectations: &str, run: String| {
        let expect = scratch.file("expect.toml", expectations);
        run_with_input(&["check", "-", "--expect", &expect, "--limit", "3"], run.as_bytes())
    };
    let raced = || {
        training(|n| match n % 50 {
            0 => Some(cooled()),
            1..10 => Some(json!({"highest_top_level": 3, "highest_level": 4, "invocations": 300})),
            10..20 => Some(json!({"highest_top_level": 3, "invocations": 400, "loops": 600})),
            _ => None,
        })
    };
    let shorter = || training(|n| (n >= 98).then(cooled));
    let runs = [
        check("[[still_hot]]\nsnapshot = 'a.json'", raced()),
        check("[[still_hot]]\nsnapshot = 'a.json'\nmax_lost = 3", raced()),
        check("[[baseline]]\nsnapshot = 'a.json'\nmax_lost = '40%'", raced()),
        check("[[still_hot]]\nsnapshot = 'a.json'", shorter()),
        check("[[still_hot]]\nsnapshot = ['a.json', 'b.json']", shorter()),
    ];
    assert_eq!(runs.each_ref().map(|run| run.code), [0, 1, 0, 1, 0]);
    insta::assert_snapshot!(runs.map(|run| run.stdout).join("\n"));

    for tolerance in ["0.02", "'2'", "'2,5%'", "'100%'", "'NaN%'", "-1"] {
        let run =
            check(&format!("[[still_hot]]\nsnapshot = 'a.json'\nmax_lost = {tolerance}"), raced());
        assert_ends(&run, 2, &["line 3", "such as \"2%\""]);
    }
}

#[test]
fn init_writes_a_gate_that_its_trainings_pass() {
    let scratch = Scratch::new();
    let runs = [0, 3, 6]
        .map(|cold| scratch.file(&format!("run{cold}"), training(|n| (n < cold).then(cooled))));
    let expect = scratch.path("gate.toml");
    let init =
        [&["check", "--init", "--expect", &expect][..], &runs.each_ref().map(String::as_str)]
            .concat();
    let printed = text(&init).replace(&scratch.path(""), "");
    insta::assert_snapshot!(printed + &fs::read_to_string(&expect).unwrap());

    let code = |input: &String| run(&["check", input, "--expect", &expect]).code;
    let poor = scratch.file("poor", training(|n| (n < 80).then(cooled)));
    assert_eq!((runs.each_ref().map(code), code(&poor)), ([0; 3], 1));

    assert_has(&error(&init), &["replaces nothing"]);
    let other = scratch.path("other.toml");
    assert_has(
        &error(&["check", "--init", &runs[0], &poor, "--expect", &other]),
        &["too different"],
    );
    let cold = scratch.file("cold", training(|_| Some(cooled())));
    assert_has(&error(&["check", "--init", &cold, "--expect", &other]), &["nothing to guard"]);

    assert_eq!(
        json(&["check", "--init", cache(25), "--expect", &other])["methods"],
        json!(["Planted*"])
    );
    assert_eq!(run(&["check", cache(26), "--expect", &other]).code, 0);
}

#[test]
fn junit_has_a_case_for_each_expectation_and_names_stay_text() {
    let scratch = Scratch::new();
    let name = "A::<b>&\"]]>\u{1b}\u{ffff}()V";
    let snapshot =
        json!({"format_version": 1, "methods": [{"method": name, "highest_top_level": 3}]});
    let expectations = "[[selected]]\nmethods = 'A::<b>*'\nlevel = 4\n[[selected]]\nmethods = 'A'\n[[selected]]\nmethods = 'A'";
    let run =
        check(&scratch.file("run", snapshot.to_string()), expectations, &["--format", "junit"]);
    assert_eq!(run.code, 1);

    let xml = roxmltree::Document::parse(&run.stdout).unwrap();
    let named = |tag: &'static str| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let suite = named("testsuite").next().unwrap();
    assert_eq!([suite.attribute("tests"), suite.attribute("failures")], [Some("3"), Some("1")]);
    assert!(!suite.attribute("name").unwrap().contains(['/', '\\']));
    assert!(named("testcase").all(|case| case.has_attribute("time")));
    let cases: Vec<_> = named("testcase").map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(
        cases,
        [
            "every method matching `A::<b>*` is selected at level 4",
            "every method matching `A` is selected",
            "every method matching `A` is selected (2)"
        ]
    );
    assert_has(
        named("failure").next().unwrap().text().unwrap(),
        &[r#"A::<b>&"]]>\u001b\uffff()V was"#],
    );
    assert_has(&error(&["summary", CASES, "--format", "junit"]), &["only the results of `check`"]);
}

static WHOLE: LazyLock<Training> =
    LazyLock::new(|| Training::open_with_sections(cache(25), Section::ALL).unwrap());

const PATTERNS: [&str; 12] = [
    "*",
    "Planted*",
    "Planted$S*",
    "Planted$Service",
    "Planted$Inlined",
    "Planted$Inlined::caller",
    "*AtA2",
    "Planted$Bloat",
    "Planted$Bloat::big",
    "Planted$Pet",
    "java.lang.*",
    "*::run",
];
const TABLES: [&str; 10] = [
    "max_disqualified = 50\n[[at_least]]\ncount = 1\nlevel = 4",
    "[[selected]]\nlevel = 4",
    "[[not_selected]]\nlevel = 4",
    "[[at_least]]\ncount = 3\nlevel = 4",
    "[[no_finding]]\nkind = 'order-dependent-inlining'",
    "[[no_finding]]\nkind = 'polluted-bimorphic'",
    "[[not_blocked]]",
    "[[not_blocked]]\nby = '*Stub'",
    "[[baseline]]\nsnapshot = 'baseline.json'",
    "[[still_hot]]\nsnapshot = 'baseline.json'\nmax_lost = '10%'",
];

/// An error is no pass either.
fn passes(expectations: &str, run: &Training, baseline: &Training, log: &[u8]) -> bool {
    let scratch = Scratch::new();
    scratch.file("baseline.json", baseline.to_snapshot());
    let options = ProductionRun::from_reader(log).map(|log| CheckOptions::default().with_log(log));
    let file = options.and_then(|options| {
        Expectations::open(scratch.file("expect.toml", expectations), &options)
    });
    file.is_ok_and(|file| {
        file.check(run, &Thresholds::default()).is_ok_and(|results| results.passed())
    })
}

fn narrowed(run: &Training, narrowings: &[Vec<&str>]) -> Training {
    let mut run = run.clone();
    for patterns in narrowings {
        run.narrow(&Filter::new(patterns.iter().map(|pattern| pattern.parse().unwrap())));
    }
    run
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn narrowing_a_snapshot_or_cutting_a_log_never_turns_a_failure_into_a_pass(
        table in select(&TABLES),
        methods in subsequence(&PATTERNS, 1..3),
        narrowings in prop::array::uniform2(prop::collection::vec(subsequence(&PATTERNS, 1..3), 0..3)),
        cut in prop::option::of(any::<[Index; 2]>()),
    ) {
        let expectations = format!("{table}\nmethods = {methods:?}");
        // An earlier run in which C2 also compiled a method that has since cooled.
        let baseline = Training::from_snapshot(&json!({"format_version": 1, "methods": [
            {"method": "Planted$Inlined::keptAtA2(I)I", "highest_top_level": 4},
            {"method": "Planted$Inlined::caller(I)I", "highest_top_level": 4},
            {"method": "Planted$Pet::clean()I", "highest_top_level": 4},
        ]}).to_string()).unwrap();
        let log = fs::read(LOG).unwrap();
        let cut_log = match cut {
            None => log.clone(),
            Some([start, length]) => {
                let (before, rest) = log.split_at(start.index(log.len()));
                [before, &rest[rest.len().min(length.index(2 * log.len()))..]].concat()
            }
        };
        let [of_run, of_baseline] = &narrowings;
        let passes_with_less = passes(&expectations, &narrowed(&WHOLE, of_run), &narrowed(&baseline, of_baseline), &cut_log);
        prop_assert!(!passes_with_less || passes(&expectations, &WHOLE, &baseline, &log));
    }
}

#[test]
fn a_first_gate_guards_the_libraries_of_a_thin_driver_too() {
    let scratch = Scratch::new();
    let run_with_hot = |of_library: usize| {
        let names = (0..of_library)
            .map(|n| format!("org.parser.Rule::m{n}()V"))
            .chain(["mine.Driver::run()V".into()]);
        let methods = Vec::from_iter(
            names.map(|it| json!({"method": it, "highest_top_level": 4, "invocations": 9000})),
        );
        scratch.file(
            &format!("{of_library}.json"),
            json!({"format_version": 1, "methods": methods}).to_string(),
        )
    };
    let gate = scratch.path("gate.toml");
    let written =
        json(&["check", "--init", &run_with_hot(100), "--own", "mine.*", "--expect", &gate]);
    assert_eq!(
        (&written["methods"], &written["guarded"]),
        (&json!(["mine.*", "org.parser.*"]), &json!(101))
    );
    let codes =
        [100, 99, 20].map(|hot| run(&["check", &run_with_hot(hot), "--expect", &gate]).code);
    assert_eq!(codes, [0, 0, 1]);

    let strict = scratch.file("strict.toml", "[[baseline]]\nsnapshot = '100.json'");
    assert_has(
        &run(&["check", &run_with_hot(99), "--expect", &strict]).stdout,
        &["FAILED", "use [[still_hot]]"],
    );
}
