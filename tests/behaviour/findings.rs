//! The planted problems, their look-alikes, and the directives.

use std::fs;

use serde_json::json;

use crate::support::*;

const STRAY_COUNT: &str = "tests/fixtures/v1/stray-count.json";

pub fn planted(cache: &str, flags: &[&str]) -> Vec<String> {
    let findings = json(&[&["findings", cache, "--only", "Planted*"], flags].concat());
    let methods = strings(&findings["findings"], "method")
        .into_iter()
        .map(|name| name.split('(').next().unwrap());
    let mut found: Vec<_> = strings(&findings["findings"], "kind")
        .iter()
        .zip(methods)
        .map(|(kind, method)| format!("{kind} {method}"))
        .collect();
    found.sort();
    found
}

pub fn assert_known_answers(cache: &str) {
    assert_eq!(planted(cache, &[]), KNOWN_ANSWERS, "{cache}");
}

/// These and no others, so every look-alike stays silent.
pub const KNOWN_ANSWERS: [&str; 6] = [
    "erased-receivers Planted$Lambdas::call",
    "immature-profile Planted$Immature::middle",
    "inlining-budget Planted$Budget::exhausted",
    "megamorphic Planted$Op::megamorphic",
    "order-dependent-inlining Planted$Bloat::big",
    "polluted-bimorphic Planted$Shape::polluted",
];

#[test]
fn every_known_answer_holds_on_every_jdk() {
    JDKS.map(cache).into_iter().for_each(assert_known_answers);
}

#[test]
fn thresholds_can_be_set() {
    for (kind, flag, value) in [
        ("order-dependent-inlining", "--inline-small-code", "100000"),
        ("immature-profile", "--profile-maturity-percentage", "5"),
        ("immature-profile", "--max-trivial-size", "30"),
        ("polluted-bimorphic", "--stray-percent", "0"),
        ("megamorphic", "--type-profile-major-receiver-percent", "30"),
        ("megamorphic", "--min-site-count", "10000"),
        ("order-dependent-inlining", "--freq-inline-size", "40"),
        ("order-dependent-inlining", "--inline-frequency-ratio", "0.6"),
        ("immature-profile", "--min-inline-frequency-ratio", "2"),
        ("inlining-budget", "--node-count-inlining-cutoff", "1000000"),
    ] {
        assert_eq!(planted(cache(25), &["--kind", kind, flag, value]), [""; 0], "{flag}");
    }
    assert_has(
        &planted(cache(25), &["--desired-method-limit", "40"]).join("\n"),
        &["inlining-budget Planted$Budget::roomy"],
    );
}

#[test]
fn the_limit_for_rare_calls_applies_once_no_call_is_frequent() {
    let count = |size| {
        let flags = ["--kind", "order-dependent-inlining", "--inline-frequency-ratio", "1000"];
        planted(cache(25), &[&flags[..], &["--max-inline-size", size]].concat()).len()
    };
    // The callee has 49 bytecodes.
    assert_eq!(["48", "49"].map(count), [0, 1]);
}

#[test]
fn one_set_of_thresholds_serves_the_verdict_the_findings_and_explain() {
    for (percentage, immature) in [("20", 1), ("5", 0)] {
        let with =
            |args: &[&str]| text(&[args, &["--profile-maturity-percentage", percentage]].concat());
        let noun = if immature == 1 { "method" } else { "methods" };
        let tile = format!(">{immature}</a></strong> <span>application {noun} got inlined");
        assert_has(&with(&["report", cache(25), "-o", "-"]), &[&tile]);
        assert_eq!(
            usize::from(
                with(&["summary", cache(25), "--all"])
                    .contains(" 1 application method got inlined")
            ),
            immature
        );
        let explanation = with(&["explain", cache(25), "Planted$Immature::middle"]);
        assert_eq!(usize::from(explanation.contains("immature, so")), immature);
    }
}

#[test]
fn a_large_stray_count_is_pollution_only_without_a_third_subclass() {
    let finding = &json(&["findings", STRAY_COUNT])["findings"][0];
    assert_eq!(
        (&finding["kind"], &finding["evidence"]["candidates"]),
        (&json!("polluted-bimorphic"), &json!([]))
    );
    assert_has(
        finding["proof"].as_str().unwrap(),
        &["9033", "8613", "25760", "No other class in the cache could have got the other calls"],
    );

    let scratch = Scratch::new();
    let kinds = |old: &str, new: &str| {
        let snapshot =
            scratch.file("edited", fs::read_to_string(STRAY_COUNT).unwrap().replace(old, new));
        strings(&json(&["findings", &snapshot])["findings"], "kind").join(" ")
    };
    let circle = r#"{"class": "Circle", "extends""#;
    assert_eq!(
        kinds(circle, &format!(r#"{{"class": "Cube", "extends": "Square"}}, {circle}"#)),
        "megamorphic"
    );
    assert_eq!(
        kinds(
            circle,
            &format!(r#"{{"class": "Solid", "kind": "abstract", "extends": "Shape"}}, {circle}"#)
        ),
        "polluted-bimorphic"
    );
    // With one implementation for both, C2 needs no profile.
    assert_eq!(
        kinds(
            r#""Circle", "extends": "Shape", "methods": ["area()I"]"#,
            r#""Circle", "extends": "Square""#
        ),
        ""
    );
}

fn directives(sizes: &[(&str, u32)]) -> Run {
    let sizes: Vec<_> =
        sizes.iter().map(|(callee, size)| json!({"callee": callee, "size": size})).collect();
    let snapshot = json!({"format_version": 1, "methods": [{"method": "A::root()V", "highest_top_level": 4, "inline_sizes": sizes}]});
    run_with_input(&["directives", "-"], snapshot.to_string().as_bytes())
}

#[test]
fn directives_bar_a_callee_by_its_smallest_non_zero_size() {
    let run = directives(&[
        ("a.B::big([La/B;)V", 0),
        ("a.B::big([La/B;)V", 2501),
        ("a.B::shrank()V", 9000),
        ("a.B::shrank()V", 2500),
        ("a.B::<init>()V", 3000),
    ]);
    let expected =
        json!([{"match": "*.*", "c2": {"inline": ["-a/B.<init>()V", "-a/B.big([La/B;)V"]}}]);
    assert_eq!((serde_json::from_str(&run.stdout).ok(), run.stderr.as_str()), (Some(expected), ""));
}

/// Names that the JVM would refuse, or read as something else.
const INEXPRESSIBLE: [&str; 9] = [
    "A::two words()V",
    "A::quo\"te()V",
    "A::star*()V",
    "A::com,ma()V",
    "A::print()V",
    "A::Log(I)V",
    "A::名前𝒳()V",
    "A::<x>()V",
    "A::m(La b;)V",
];

#[test]
fn names_that_a_directive_cannot_hold_are_counted() {
    let run = directives(&INEXPRESSIBLE.map(|name| (name, 9000)));
    assert_eq!(serde_json::from_str(&run.stdout).ok(), Some(json!([{"match": "*.*", "c2": {}}])));
    assert_has(&run.stderr, &["left out 9 callees"]);
}

#[test]
fn the_applications_findings_come_first_and_real_calls_are_no_stray() {
    let mut run = json(&["snapshot", STRAY_COUNT, "--with", "profiles,classes"]);
    let mut hotter = items(&run["methods"]).to_vec();
    hotter.retain(|method| method["profile"].is_object());
    for method in &mut hotter {
        method["method"] = format!("java.{}", method["method"].as_str().unwrap()).into();
        (method["loader"], method["invocations"]) = ("boot".into(), 1_000_000.into());
    }
    run["methods"].as_array_mut().unwrap().extend(hotter);
    let found = json(&["findings", &Scratch::new().file("run.json", run.to_string())]);
    assert_eq!(strings(&found["findings"], "loader"), ["app", "boot"]);

    let said = text(&["findings", STRAY_COUNT]);
    assert_has(&said, &["If production makes them too, the profile is right"]);
    assert!(!said.contains("stray"), "{said}");
}
