use crate::support::*;

fn check(expectations: &str, extra: &[&str]) -> Run {
    let scratch = Scratch::new();
    scratch.file(
        "baseline.json",
        r#"{"format_version": 1, "methods": [
        {"method": "Planted$Inlined::caller(I)I", "highest_top_level": 4},
        {"method": "Planted$Inlined::keptAtA2(I)I", "highest_top_level": 4},
        {"method": "Planted$Gone::hot()V", "highest_top_level": 4, "invocations": 9000}
    ]}"#,
    );
    let mut run = run(&[
        &["check", cache(25), "--expect", &scratch.file("expect.toml", expectations)],
        extra,
    ]
    .concat());
    run.stderr = run.stderr.replace(&scratch.path(""), "");
    run
}

#[test]
fn each_failure_says_what_was_expected_what_was_found_and_why() {
    let run = check(
        r#"max_disqualified = 0
        [[selected]]
        methods = "Planted$Inlined::*AtA2"
        level = 4
        [[selected]]
        methods = "Planted$Inlined::calller"
        [[not_selected]]
        methods = "Planted$Inlined::caller"
        [[at_least]]
        count = 2
        level = 4
        methods = "Planted$Inlined"
        [[baseline]]
        snapshot = "baseline.json"
        [[baseline]]
        snapshot = "baseline.json"
        level = 1
        [[not_blocked]]
        methods = "Planted$Service"
        by = "*Harness*"
        [[no_finding]]
        kind = "megamorphic"
        methods = "Planted*"
        [[selected]]
        methods = "Planted$Inlined::caller"
        "#,
        &["--limit", "2"],
    );
    assert_eq!(run.code, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn the_rule_decides() {
    let expectations = "rule = 'highest-level'\n[[selected]]\nmethods = '*::lostAtA2'\nlevel = 2";
    assert_eq!(
        [check(expectations, &[]).code, check(expectations, &["--rule", "top-level"]).code],
        [1, 0]
    );
    assert_has(&check(expectations, &["--format", "json"]).stdout, &["\"passed\": false"]);
}

#[test]
fn a_production_log_tells_which_classes_block() {
    let code = |log| check("[[not_blocked]]\nmethods = 'Planted*'", &["--log", log]).code;
    assert_eq!(
        ["tests/fixtures/jdk25/production.log", "tests/fixtures/jdk25/same-as-training.log"]
            .map(code),
        [1, 0]
    );
}

#[test]
fn a_file_that_is_wrong_or_could_never_fail_is_refused() {
    let refusal = |expectations| {
        let run = check(expectations, &[]);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{expectations}");
        run.stderr
    };
    let mistakes = [
        "# nothing",
        "[[selected]]\nmethods = []",
        "[[selected]]\nmethod = 'A::b'",
        "\nmax_disqualified = -1",
        "[[no_finding]]\nkind = 'polluted'",
        "\n[[baseline]]\nsnapshot = 'absent.json'",
        "max_disqualified = 1\nrule = 'absent.toml'",
        "[[not_blocked]]\nmethods = '*'",
    ];
    insta::assert_snapshot!(mistakes.map(refusal).concat());
}
