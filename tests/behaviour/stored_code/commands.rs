//! What the commands say of stored code.

use insta::assert_snapshot;
use serde_json::json;

use super::*;

#[test]
fn select_names_each_method_that_only_one_side_has() {
    let stored = Stored::against_the_rule();
    let levels = json(&["select", &stored.path])["stored"].take();
    for (level, read) in (1..).zip(items(&levels)) {
        let bytes: usize = stored.at(level).map(Compiled::bytes).sum();
        let (only_predicted, only_stored): (&[_], &[_]) = match level {
            2 => (&[LOST], &[]),
            4 => (&[], &[KEPT]),
            _ => (&[], &[]),
        };
        let count = stored.at(level).count();
        let expected = json!({
            "level": level, "stored": count, "bytes": bytes, "predicted": count + only_predicted.len() - only_stored.len(),
            "only_predicted": only_predicted, "only_stored": only_stored, "equal": level != 2 && level != 4,
        });
        assert_eq!(read, &expected);
    }
    assert_snapshot!(text(&["select", &stored.path, "--only", "Planted$Inlined"]));
    assert_eq!(json(&["select", cache(28)]).get("stored"), Some(&json!(null)));
}

#[test]
fn the_other_commands_say_what_is_there() {
    let stored = Stored::against_the_rule();
    let said = [
        &["disqualified", "--only", "Planted$Inlined"][..],
        &["explain", CALLER],
        &["methods", "--only", "Planted$Inlined"],
        &["replay", "--only", "Planted$Inlined"],
    ];
    let said = said.map(|it| text(&[&it[..1], &[&stored.path], &it[1..]].concat()));
    assert_snapshot!(said.join("\n-----\n"));
    for printed in
        [text(&["summary", &stored.path, "--all"]), text(&["report", &stored.path, "-o", "-"])]
    {
        assert_has(&printed, &["What the precompiler stored", "has not met a real file"]);
        assert!(!printed.contains("have no precompiler") && !printed.contains("would select"));
    }
    let summary = json(&["summary", &stored.path]);
    let counts = items(&summary["selection"]).iter().map(|it| number(&it["stored"]) as usize);
    assert!(counts.eq((1..=5).map(|level| stored.at(level).count())));
}

#[test]
fn a_snapshot_carries_the_stored_code() {
    let stored = Stored::against_the_rule();
    let snapshot = stored.work.path("snapshot.json");
    text(&["snapshot", &stored.path, "--all", "-o", &snapshot]);
    for command in ["select", "methods", "disqualified", "replay", "size"] {
        assert!(json(&[command, &snapshot]) == json(&[command, &stored.path]), "{command}");
    }
    let schema = fs::read_to_string("formats/schemas/snapshot.schema.json").unwrap();
    let written = serde_json::from_str(&fs::read_to_string(snapshot).unwrap()).unwrap();
    assert!(jsonschema::is_valid(&serde_json::from_str(&schema).unwrap(), &written));
}

#[test]
fn diff_and_check_go_by_the_stored_code() {
    let (old, new) = (Stored::as_predicted(), Stored::against_the_rule());
    let diff = json(&["diff", &old.path, &new.path]);
    let moved = ["added", "removed", "changed"].map(|list| strings(&diff[list], "method"));
    assert_eq!(moved, [&[][..], &[LOST], &[KEPT]]);
    let bytes: usize = new.at(4).map(Compiled::bytes).sum();
    assert_eq!(diff["levels"][3]["new"]["code_bytes"], bytes);
    // Whoever names a rule asks about that rule.
    assert_eq!(json(&["diff", &old.path, &new.path, "--rule", "cumulative"])["removed"], json!([]));

    let expectations = format!(
        "[[selected]]\nmethods = '{LOST}'\n[[not_selected]]\nmethods = '{KEPT}'\nlevel = 4\n[[at_least]]\nlevel = 2\ncount = {}",
        old.at(2).count()
    );
    let expect = old.work.file("expect.toml", expectations);
    assert_eq!(json(&["check", &old.path, "--expect", &expect])["passed"], true);
    let failed = run(&["check", &new.path, "--expect", &expect]);
    assert_has(&failed.stdout, &["3 of 3 expectations", "The cache stores no code for it"]);
}

#[test]
fn size_charges_code_to_its_class_package_and_jar() {
    let (with, without) = (Stored::as_predicted(), Stored::new(Form::default(), Vec::clear));
    type HasClass = fn(&str) -> bool;
    let of_row: [(_, _, HasClass); 3] = [
        ("class", "Planted$Inlined", |class| class == "Planted$Inlined"),
        ("package", "java.util", |class| {
            class.rsplit_once('.').is_some_and(|it| it.0 == "java.util")
        }),
        ("source", "planted.jar", |class| class.starts_with("Planted")),
    ];
    for (by, name, has_class) in of_row {
        let [with_code, without_code] = [&with, &without].map(|it| {
            let size = json(&["size", &it.path, "--by", by]);
            items(&size["rows"]).iter().find(|row| row["name"] == name).unwrap().clone()
        });
        let bytes_at = |level| -> usize {
            let code = with.at(level).filter(|it| has_class(&String::from_utf8_lossy(&it.class)));
            code.map(Compiled::bytes).sum()
        };
        let levels = (1..=5).filter(|&level| bytes_at(level) > 0);
        let expected = levels.map(|level| json!({"level": level, "bytes": bytes_at(level)}));
        assert_eq!(with_code["stored_code"], Value::from_iter(expected), "{name}");
        let growth = number(&with_code["bytes"]) - number(&without_code["bytes"]);
        assert_eq!(growth as usize, (1..=5).map(bytes_at).sum::<usize>(), "{name}");
    }
    assert_snapshot!(text(&["size", &with.path, "--limit", "4"]));
}
