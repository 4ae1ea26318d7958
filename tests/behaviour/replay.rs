//! Predictions for production, against the logs of real production runs.

use serde_json::json;

use crate::jvm_output::assert_first_levels;
use crate::support::*;

#[test]
fn first_levels_equal_the_jvms() {
    for jdk in JDKS {
        let compared =
            assert_first_levels(cache(jdk), &unpack_text(&format!("jdk{jdk}/compilations.txt")));
        assert!(compared > 50, "only {compared} methods on JDK {jdk}");
    }
}

/// `production` ran without the harness, and `same_as_training` with it.
pub fn assert_only_the_harness_is_blamed(cache: &str, production: &str, same_as_training: &str) {
    let replay = json(&["replay", cache, "--log", production]);
    assert_eq!(strings(&replay["classes"], "class"), ["Planted$HarnessRequest"]);
    assert_eq!(
        strings(&replay["methods"], "method"),
        ["Planted$Service::handle(LPlanted$Request;)I"]
    );

    let replay = json(&["replay", cache, "--log", same_as_training]);
    assert_eq!((&replay["classes"], &replay["methods"]), (&json!([]), &json!([])));
    assert!(replay["log"]["released"].as_u64().unwrap() > 20);
}

#[test]
fn a_class_that_only_training_uses_is_the_blocker() {
    for jdk in JDKS {
        let log = |name| format!("tests/fixtures/jdk{jdk}/{name}.log");
        assert_only_the_harness_is_blamed(cache(jdk), &log("production"), &log("same-as-training"));
    }
    insta::assert_snapshot!(text(&[
        "replay",
        cache(25),
        "--log",
        "tests/fixtures/jdk25/production.log"
    ]));
    assert_has(
        &text(&["explain", cache(25), "Planted$Service::handle"]),
        &["early by C2", "waits for", "Planted$HarnessRequest"],
    );
    assert_has(
        &text(&[
            "explain",
            cache(25),
            "Planted$Service::handle",
            "--log",
            "tests/fixtures/jdk25/production.log",
        ]),
        &["lacked Planted$HarnessRequest. On this JDK"],
    );
}

#[test]
fn the_classes_of_the_jvms_own_work_are_listed_and_not_blamed() {
    let method = |name: &str, loader: &str, dependencies| json!({"method": name, "loader": loader, "highest_top_level": 4, "profile_counts": {}, "dependencies": dependencies});
    let methods = [
        method("App::inlinesGrow()V", "app", json!({"boot": ["java.lang.reflect.Array"]})),
        method("App::sawHarnessList()V", "app", json!({"boot": ["java.util.LinkedList"]})),
        method("java.lang.Object::sawStartUp()V", "boot", json!({"boot": ["java.util.TreeMap"]})),
        method("java.lang.Object::sawHarness()V", "boot", json!({"app": ["Harness"]})),
    ];
    let scratch = Scratch::new();
    let snapshot =
        scratch.file("run", json!({"format_version": 1, "methods": methods}).to_string());
    let log = scratch.file("log", "Replay training: java.lang.Object\nReplay training: App\n");
    let replay = json(&["replay", &snapshot, "--log", &log]);
    for (method, is_blocked) in [("App::inlinesGrow", false), ("App::sawHarnessList", true)] {
        let explained = &json(&["explain", &snapshot, method, "--log", &log])["methods"][0];
        let expect = scratch.file("expect.toml", format!("[[not_blocked]]\nmethods = '{method}'"));
        let check = run(&["check", &snapshot, "--expect", &expect, "--log", &log]);
        assert_eq!(!items(&explained["still_waits_for"]).is_empty(), is_blocked, "{method}");
        assert_eq!(check.code, i32::from(is_blocked), "{method}");
    }
    assert_eq!(strings(&replay["classes"], "class"), ["Harness", "java.util.LinkedList"]);
    assert_eq!(
        replay["log"],
        json!({"released": 0, "waiting": 2, "never_run": 0, "held_by_jvm": 2, "jvm_classes": ["java.lang.reflect.Array", "java.util.TreeMap"]})
    );
}

#[test]
fn each_row_of_the_policy() {
    let rows = [
        (json!({"highest_top_level": 1}), json!([1, false])),
        (json!({"highest_level": 4, "flags": ["trivial"]}), json!([1, false])),
        (json!({"highest_level": 3, "profile_counts": {}}), json!([null, false])),
        (json!({"highest_level": 4, "profile_counts": {}}), json!([null, false])),
        (json!({"highest_level": 4}), json!([3, false])),
        (json!({"highest_level": 4, "flags": ["native"]}), json!([null, false])),
        (json!({"highest_top_level": 2}), json!([2, false])),
        (json!({"highest_top_level": 4}), json!([3, false])),
        (json!({"highest_top_level": 4, "profile_counts": {}}), json!([2, true])),
    ];
    let scratch = Scratch::new();
    for (mut record, expected) in rows {
        record["method"] = "A::m()V".into();
        let snapshot = json!({"format_version": 1, "jvm": "OpenJDK 64-Bit Server VM (31-ea+2)", "sections": ["dependencies"], "methods": [record]});
        let replay = json(&["replay", &scratch.file("run", snapshot.to_string())]);
        assert_eq!(
            json!([replay["methods"][0]["first_level"], replay["methods"][0]["early_c2"]]),
            expected,
            "{record}"
        );
        assert_has(replay["warning"].as_str().unwrap(), &["JDK 31 is not modelled"]);
    }
    assert_eq!(json(&["replay", cache(28)])["warning"], json!(null));
}

#[test]
fn each_jdk_is_said_to_do_what_it_was_seen_to_do() {
    let scratch = Scratch::new();
    let expect = scratch.file(
        "expect.toml",
        "[[not_blocked]]\nmethods = 'Planted$Inlined'\nby = 'Planted$HarnessRequest'",
    );
    for (jdk, effect) in [(25, "delays"), (26, "delays"), (27, "no-effect"), (28, "no-effect")] {
        let said = text(&["replay", cache(jdk)]);
        assert!(
            !said.contains("never come") && !said.contains("as it would without a cache"),
            "{said}"
        );
        assert_eq!(said.contains("on JDK 25 far later"), jdk == 25);
        assert_eq!(json(&["replay", cache(jdk)])["missing_class_effect"], effect);
        let checked = text(&["check", cache(jdk), "--expect", &expect]);
        assert_eq!(checked.contains("guards nothing"), effect == "no-effect", "{checked}");
    }
    // An update of JDK 25 took on the later policy.
    assert_eq!(
        json(&["replay", "tests/fixtures/ppc64le/planted.aot.gz"])["missing_class_effect"],
        "no-effect"
    );
}

#[test]
fn a_class_has_one_answer_whichever_method_waits_for_it() {
    let method = |name: &str, loader: &str| json!({"method": name, "loader": loader, "highest_top_level": 4, "profile_counts": {}, "dependencies": {"boot": ["java.util.HashMap$TreeNode"]}});
    let scratch = Scratch::new();
    let methods = [method("App::run()V", "app"), method("java.lang.Object::hash()V", "boot")];
    let snapshot =
        scratch.file("run", json!({"format_version": 1, "methods": methods}).to_string());
    let log = scratch.file("log", "Replay training: java.lang.Object\nReplay training: App\n");
    let replay = json(&["replay", &snapshot, "--log", &log]);
    assert_eq!(
        [&replay["log"]["jvm_classes"], &replay["classes"][0]["waiting_methods"]],
        [&json!([]), &json!(2)]
    );
    let explained = json(&["explain", &snapshot, "java.lang.Object::hash", "--log", &log]);
    assert_eq!(explained["methods"][0]["still_waits_for"], json!(["java.util.HashMap$TreeNode"]));
    assert!(!text(&["replay", &snapshot, "--log", &log]).contains("free to go"));
}

#[test]
fn methods_reach_c2_without_tier_3_as_predicted() {
    for jdk in JDKS {
        let printed = unpack_text(&format!("jdk{jdk}/compilations.txt"));
        let was_compiled = |method: &str, tier| {
            printed.contains(&format!(" {tier}       {} ", method.split('(').next().unwrap()))
        };
        let replay = json(&["replay", cache(jdk), "--only", "Planted*"]);
        let mut in_c2 = items(&replay["methods"]).to_vec();
        in_c2.retain(|it| it["loader"] == "app" && was_compiled(it["method"].as_str().unwrap(), 4));
        let right = in_c2
            .iter()
            .filter(|it| it["skips_tier_3"] == !was_compiled(it["method"].as_str().unwrap(), 3))
            .count();
        assert!(
            in_c2.len() > 15 && 100 * right >= 90 * in_c2.len(),
            "{right} of {} on JDK {jdk}",
            in_c2.len()
        );
    }
}
