//! What stored profiles cost, by the logs of real runs of `Costs.java`.

use serde_json::{Value, json};

use crate::contents::row;
use crate::support::*;

pub const CACHE: &str = "tests/fixtures/costs/jdk25.json.gz";
pub const PRODUCTION: &str = "tests/fixtures/costs/jdk25.log.gz";
const FIXTURES: [[&str; 2]; 2] = [
    [CACHE, PRODUCTION],
    ["tests/fixtures/costs/jdk28.json.gz", "tests/fixtures/costs/jdk28.log.gz"],
];

fn short(method: &Value) -> &str {
    method["method"].as_str().unwrap().split('(').next().unwrap()
}

/// The findings of one kind in the class `Calls`, each with the log's answer.
pub fn in_calls(cache: &str, kind: &str, options: &[&str]) -> Vec<(String, Value)> {
    let found =
        json(&[&["findings", cache, "--kind", kind, "--only", "Costs$Calls"], options].concat());
    items(&found["findings"]).iter().map(|it| (short(it).into(), it["confirmed"].clone())).collect()
}

pub fn assert_findings(cache: &str, log: &str) {
    let (erased, half) = ("Costs$Calls::erased".to_owned(), "Costs$Calls::halfErased".to_owned());
    assert_eq!(
        in_calls(cache, "erased-receivers", &[]),
        [(erased.clone(), Value::Null), (half.clone(), Value::Null)]
    );
    // The half that is left makes its call frequent enough.
    assert_eq!(
        in_calls(cache, "erased-receivers", &["--log", log]),
        [(erased, json!(true)), (half, json!(false))]
    );

    let found = json(&[
        "findings",
        cache,
        "--log",
        log,
        "--kind",
        "missing-profile",
        "--only",
        "*::allocating",
    ]);
    let lost = strings(&found["findings"][0]["evidence"]["calls_lost"], "caller");
    assert!(lost.iter().any(|it| it.starts_with("java.lang.invoke.")), "{found}");
}

pub fn assert_traps(cache: &str, log: &str) {
    let found = json(&["coverage", cache, "--log", log, "--only", "Costs$*"]);
    let traps = items(&found["deoptimizations"]).iter();
    let traps = Vec::from_iter(
        traps.map(|it| format!("{}:{} {} {}", short(it), it["line"], it["reason"], it["cause"])),
    );
    let expected = [
        r#"Costs$Pay::book:57 "unstable_if" "never-recorded""#,
        r#"Costs$Calls::changed:44 "class_check" "other-receivers""#,
        r#"Costs$Calls::halfErased:39 "class_check" "erased-receivers""#,
    ];
    assert_eq!(traps, expected);
    let said = text(&["coverage", cache, "--log", log, "--all"]);
    assert_has(
        &said,
        &["Costs$Pay::book, line 57", "may cure the trap", "More training does not cure that"],
    );
    assert!(!said.contains("Nothing more to do"), "{said}");
}

/// By the tiers that the log shows.
pub fn assert_lukewarm_goes_through_tier_3(cache: &str, log: &str) {
    let tiers = |name: &str| {
        let installs = log.lines().filter(|line| line.contains(&format!(") Costs$Pay.{name}(")));
        installs
            .filter_map(|line| line.split_once("Installing method (")?.1.get(..1))
            .collect::<String>()
    };
    let skips =
        |name| json(&["replay", cache, "--only", name])["methods"][0]["skips_tier_3"].take();
    assert_eq!((tiers("lukewarm"), skips("*::lukewarm")), ("234".into(), json!(false)));
    assert_eq!((&tiers("book")[..2], skips("*::book")), ("24", json!(true)));
    assert_has(&text(&["explain", cache, "*::lukewarm"]), &["it may go through tier 3"]);
}

#[test]
fn the_log_confirms_clears_and_adds_findings() {
    FIXTURES.iter().for_each(|[cache, log]| assert_findings(cache, log));
    insta::assert_snapshot!(text(&["findings", CACHE, "--log", PRODUCTION, "--limit", "2"]));
}

#[test]
fn each_trap_has_its_line_and_cause() {
    FIXTURES.iter().for_each(|[cache, log]| assert_traps(cache, log));
    let next = json(&["summary", CACHE, "--log", PRODUCTION])["next_step"].take();
    assert_has(next.as_str().unwrap(), &["aotscope coverage"]);
}

#[test]
fn a_lukewarm_method_goes_through_tier_3() {
    assert_lukewarm_goes_through_tier_3(CACHE, &unpack_text("costs/jdk25.log"));
    assert_lukewarm_goes_through_tier_3(FIXTURES[1][0], &unpack_text("costs/jdk28.log"));
}

#[test]
fn only_what_a_user_can_act_on_is_listed_unasked() {
    let said = text(&["findings", cache(25)]);
    assert_has(
        &said,
        &["Planted$Shape::polluted", "Planted$Budget::exhausted", "--all lists the others"],
    );
    assert!(!said.contains("Planted$Op::megamorphic"), "{said}");
    for options in [&["--all"][..], &["--kind", "megamorphic"], &["--only", "Planted$Op"]] {
        assert_has(
            &text(&[&["findings", cache(25)], options].concat()),
            &["Planted$Op::megamorphic"],
        );
    }
    let found = json(&["findings", cache(25)]);
    assert!(items(&found["findings"]).is_sorted_by_key(|it| it["actionable"] == false));
}

#[test]
fn erased_sites_rank_by_their_calls_whoever_wrote_them() {
    let method = |name: &str, erased: u32| {
        let call = json!({"bci": 1, "invoke": "interface", "callee": "a.F::run()V", "removed_calls": erased});
        json!({"method": name, "highest_top_level": 4, "invocations": 9000, "profile": {"calls": [call]}})
    };
    let methods = [
        method("mine.A::m()V", 2000),
        method("library.B::m()V", 8000),
        method("library.C::m()V", 999),
    ];
    let run = json!({"format_version": 1, "methods": methods, "sections": ["inline-sizes", "profiles", "classes"]});
    let found =
        json(&["findings", &Scratch::new().file("run.json", run.to_string()), "--own", "mine.*"]);
    assert_eq!(strings(&found["findings"], "method"), ["library.B::m()V", "mine.A::m()V"]);
}

#[test]
fn a_log_says_only_what_it_shows() {
    let (scratch, log) = (Scratch::new(), unpack_text("costs/jdk25.log"));
    let edited = |edit: &dyn Fn(&str) -> Option<String>| {
        scratch.file(
            "edited.log",
            log.lines().filter_map(|line| Some(edit(line)? + "\n")).collect::<String>(),
        )
    };
    let without = |tag: &'static str| edited(&|line| (!line.contains(tag)).then(|| line.into()));
    assert_has(
        &error(&["findings", CACHE, "--log", &without("[jit,inlining")]),
        &["no decision of C2", "jit+inlining=debug"],
    );
    let coverage = json(&["coverage", CACHE, "--log", &without("[deoptimization")]);
    assert!(coverage["deoptimizations"].is_null());
    row(&coverage["missing_logs"], "option", "-Xlog:deoptimization=debug");

    // With the JVM's default decorations there is no thread, and a collector may wrap each line.
    let no_threads = edited(&|line| Some(format!("[0.1s]{}", line.splitn(3, ']').nth(2)?)));
    assert_findings(CACHE, &no_threads);
    assert_has(&text(&["findings", CACHE, "--log", &no_threads]), &["does not name its threads"]);
    let wrapped =
        edited(&|line| Some(json!({"log": format!("{line}\n"), "stream": "stdout"}).to_string()));
    for command in ["findings", "coverage"] {
        assert!(
            json(&[command, CACHE, "--log", &wrapped])
                == json(&[command, CACHE, "--log", PRODUCTION])
        );
    }

    let gate = scratch.file("gate.toml", "[[no_finding]]\nkind = 'missing-profile'");
    for args in [["findings", CACHE, "--kind", "rare-call"], ["check", CACHE, "--expect", &gate]] {
        assert_has(&error(&args), &["only `findings --log` shows"]);
    }
}

#[test]
fn explain_says_of_a_method_without_a_record_only_what_the_file_shows() {
    let said = text(&[
        "explain",
        cache(25),
        "java.lang.invoke.DirectMethodHandle$Holder::newInvokeSpecial",
    ]);
    assert_has(&said, &["keeps none for the code of method handles, even if C2 inlined it"]);
    assert!(!said.to_lowercase().contains("never compiled"), "{said}");
}

#[test]
fn the_report_shows_them() {
    let page = text(&["report", CACHE, "--log", PRODUCTION, "-o", "-"]);
    let parts = [
        "erased-receivers",
        "missing-profile",
        "Confirmed: C2 decided so",
        "Costs$Pay::book, line 57",
        "never recorded",
    ];
    assert_has(&page, &parts);
}
