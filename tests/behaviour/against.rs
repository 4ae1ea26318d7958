//! `select --against`, on the logs of premain's two selectors.

use serde_json::{Value, json};

use crate::support::*;

const CACHE: &str = "tests/fixtures/selector-26/planted.aot.gz";

fn log_of(rule: &str) -> String {
    simd_cesu8::mutf8::decode_lossy(&unpack(&format!("selector-26/{rule}.log"))).into_owned()
}

fn against(rule: &str, log: &str) -> (i32, Value) {
    let run = run_with_input(
        &["select", CACHE, "--rule", rule, "--against", "-", "--format", "json"],
        log.as_bytes(),
    );
    (run.code, serde_json::from_str(&run.stdout).unwrap_or(Value::String(run.stderr)))
}

fn only_lines(log: &str, keep: impl Fn(&str) -> bool) -> String {
    log.split_inclusive('\n').filter(|line| keep(line)).collect()
}

#[test]
fn each_log_equals_its_own_rule_and_not_the_other() {
    for (own, other, fitting) in [
        ("highest-level", "top-level", json!(["highest-level"])),
        ("top-level", "highest-level", json!(["jep-544", "top-level"])),
    ] {
        let file = format!("tests/fixtures/selector-26/{own}.log.gz");
        assert_has(
            &text(&["select", CACHE, "--rule", own, "--against", &file]),
            &["method for method"],
        );
        let whole = log_of(own);
        for log in [only_lines(&whole, |line| line.contains("finished")), whole] {
            let (code, result) = against(own, &log);
            assert_eq!((code, items(&result["against"]).len()), (0, 5));
            assert!(
                items(&result["against"]).iter().all(|pass| pass["predicted"] == pass["logged"])
            );
            let (code, result) = against(other, &log);
            assert_eq!((code, &result["fitting_rules"]), (1, &fitting));
        }
    }
    let log = "tests/fixtures/selector-26/top-level.log.gz";
    insta::assert_snapshot!(
        run(&["select", CACHE, "--rule", "highest-level", "--against", log, "--limit", "2"]).stdout
    );
}

#[test]
fn every_form_of_the_log_is_read() {
    let log = log_of("top-level");
    let undecorated: String =
        log.split_inclusive('\n').map(|line| line.split_once("compilation] ").unwrap().1).collect();
    let jep_544 =
        only_lines(&log, |line| !line.contains("level 3")).replace("for level ", "for level A");
    for form in [
        undecorated.replace('\n', "\r\n"),
        log.lines().map(|line| json!({ "log": line }).to_string() + "\n").collect(),
        log.replace("[0x", "[0000").replace("-> 0x", "-> 0000"),
        jep_544.replace("level A5", "level AP4"),
        jep_544.replace("level A5", "level A4"),
        jep_544,
        only_lines(&log, |line| line.contains("] T1 ") || line.contains("level 1 ")),
    ] {
        assert_eq!(against("top-level", &form).0, 0, "{form:.300}");
    }
    let (code, result) = against(
        "top-level",
        &log.replacen("(success)", "(FAILED)", 1).replacen("(54 successful", "(53 successful", 1),
    );
    assert_eq!((code, &result["against"][0]["failed"]), (0, &json!(1)));
}

#[test]
fn equal_totals_do_not_hide_a_difference() {
    let log = log_of("top-level");
    let (code, result) =
        against("top-level", &log.replacen("String.length()", "String.width()", 1));
    let pass = &result["against"][0];
    assert_eq!((code, &result["fitting_rules"]), (1, &json!([])));
    assert_eq!(strings(&pass["only_predicted"], "method"), ["java.lang.String::length()I"]);
    assert_eq!(strings(&pass["only_logged"], "method"), ["int java.lang.String.width()"]);

    let mut lines: Vec<_> = log.split_inclusive('\n').collect();
    lines.swap(0, 1);
    let (code, result) = against("top-level", &lines.concat());
    assert_eq!(code, 1);
    assert_has(
        result["against"][0]["out_of_order"].as_str().unwrap(),
        &["toUnsignedInt", "<init>"],
    );
    lines.swap(0, 1);
    lines.rotate_left(55);
    let (code, result) = against("top-level", &lines.concat());
    assert_eq!((code, &result["passes_in_order"]), (1, &json!(false)));
}

#[test]
fn a_log_that_is_not_whole_never_passes() {
    let log = log_of("top-level");
    let lines: Vec<_> = log.split_inclusive('\n').collect();
    for (part, cause) in [
        (&lines[..0], "no line reports a pass"),
        (&lines[..60], "middle of a pass"),
        (&lines[3..], "lists 51"),
    ] {
        let (code, message) = against("top-level", &part.concat());
        assert_eq!(code, 2);
        assert_has(message.as_str().unwrap(), &[cause]);
    }
    assert_eq!(against("top-level", &lines[..102].concat()).0, 1);
    assert_eq!(against("top-level", &log.repeat(2)).0, 1);
}
