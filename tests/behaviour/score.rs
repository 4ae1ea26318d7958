//! `select --log`, and the other commands that score a rule against production.

use serde_json::{Value, json};

use crate::support::*;

fn compilations(jdk: u32) -> String {
    format!("tests/fixtures/jdk{jdk}/compilations.txt.gz")
}

fn left_at_tiers_1_and_2(score: &Value, why: &str) -> u64 {
    let group = items(&score["left"]).iter().find(|group| group["why"] == why);
    group.map_or(0, |group| items(&group["by_level"])[..2].iter().flat_map(Value::as_u64).sum())
}

#[test]
fn the_log_of_a_stock_jdk_shows_the_bug() {
    for jdk in JDKS {
        let log = compilations(jdk);
        let [old, new] = ["highest-level", "top-level"]
            .map(|rule| json(&["select", cache(jdk), "--rule", rule, "--log", &log]));
        let count = |score: &Value, tier: usize, key: &str| {
            score["production"][tier - 1][key].as_u64().unwrap()
        };
        for (score, tier) in
            [&old, &new].into_iter().flat_map(|it| (1..=4).map(move |tier| (it, tier)))
        {
            let parts: u64 =
                ["replaced", "preloaded", "left"].map(|key| count(score, tier, key)).iter().sum();
            assert_eq!(
                (count(score, tier, "level"), count(score, tier, "requested")),
                (tier as u64, parts)
            );
        }
        let gains = [1, 2].map(|tier| count(&old, tier, "left") - count(&new, tier, "left"));
        assert!(gains.iter().all(|&gain| gain > 0), "JDK {jdk}: {gains:?}");
        assert_eq!(left_at_tiers_1_and_2(&old, "disqualified"), gains.iter().sum::<u64>());
        assert_eq!(left_at_tiers_1_and_2(&new, "disqualified"), 0);

        let diff = json(&[
            "diff",
            cache(jdk),
            "--rule",
            "highest-level",
            "--new-rule",
            "top-level",
            "--log",
            &log,
        ]);
        assert_eq!(
            (&diff["old_production"], &diff["new_production"]),
            (&old["production"], &new["production"])
        );
        let lost = json(&["disqualified", cache(jdk), "--log", &log]);
        let marks: Vec<_> =
            items(&lost["methods"]).iter().map(|it| it["had_to_compile"] == true).collect();
        assert!(marks.is_sorted_by(|a, b| a >= b) && marks[0] && !marks[marks.len() - 1]);
        assert_eq!(lost["had_to_compile"], marks.iter().filter(|&&it| it).count());
    }
}

/// A run with a method for each answer, and a log that asks for them all.
fn cases(scratch: &Scratch) -> (String, String) {
    let method = |name: &str, top: u8, highest: u8| json!({"method": format!("App::{name}()V"), "highest_top_level": top, "highest_level": highest, "bytecode_size": 10});
    let run = json!({"format_version": 1, "classes": [{"class": "Plugin", "loader": "custom"}], "methods": [
        method("replaced", 3, 3), method("preloaded", 4, 4), method("disqualified", 3, 4), method("unused", 1, 1),
        method("onlyInlined", 0, 4), method("excluded", 3, 3), method("inLoop", 4, 4),
    ]});
    let log = "
     10    1       2       App::replaced (10 bytes)
     11    1       2       App::replaced (10 bytes)   made not entrant
     12    2       2       App::replaced (10 bytes)
     13    3       2       App::replaced (77 bytes)
     14    4       2       App::preloaded (10 bytes)
     15    5       4       App::preloaded (10 bytes)
     16    6       2       App::disqualified (10 bytes)
     17    7       4       App::disqualified (10 bytes)
     18    8       3       App::onlyInlined (10 bytes)
     19    9       2       App::excluded (10 bytes)
     20   10 %     4       App::inLoop @ 2 (10 bytes)
     21   11       3       App$$Lambda/0x000001::run (4 bytes)
     22   12       3       Plugin::run (5 bytes)
";
    (scratch.file("run.json", run.to_string()), scratch.file("production.log", log))
}

#[test]
fn each_compile_is_answered_or_has_its_reason() {
    let scratch = Scratch::new();
    let (run, log) = cases(&scratch);
    let rule = scratch.file(
        "mine.toml",
        text(&["rules", "highest-level"]).replace("exclude = []", "exclude = 'App::excluded'"),
    );
    insta::assert_snapshot!(text(&["select", &run, "--rule", &rule, "--log", &log]));
    let rows =
        text(&["select", &run, "--rule", &rule, "--log", &log, "--level", "2", "--format", "csv"]);
    assert_eq!(
        rows,
        "why,level,bytecode_size,method\ndisqualified,2,10,App::disqualified()V\nexcluded,2,10,App::excluded()V\nnever-trained,2,77,App::replaced\n"
    );

    // A floor on the count drops the method, and inlining is not to blame for that.
    let strict =
        scratch.file("strict.toml", "[[pass]]\nlevel = 2\nhighest_top_level = 3\nmin_count = 5");
    let score =
        json(&["select", &run, "--rule", &strict, "--log", &log, "--only", "*::disqualified"]);
    assert_eq!(strings(&score["left"], "why"), ["excluded", "other-level"]);
}

#[test]
fn a_log_in_parts_and_in_a_collectors_json_gives_the_same_score() {
    let scratch = Scratch::new();
    let wrapped: Vec<_> = unpack_text("jdk26/compilations.txt")
        .lines()
        .map(|line| json!({"log": line}).to_string() + "\r\n")
        .collect();
    let (first, second) = wrapped.split_at(wrapped.len() / 2);
    let (first, second) = (
        scratch.file("a.log", first.concat()),
        scratch.file("b.log.gz", gzip(second.concat().as_bytes())),
    );
    assert_eq!(
        json(&["select", cache(26), "--log", &second, "--log", &first]),
        json(&["select", cache(26), "--log", &compilations(26)])
    );
}

#[test]
fn a_log_that_cannot_score_a_rule_is_refused() {
    let scratch = Scratch::new();
    let other = scratch
        .file("other.log", unpack_text("jdk25/compilations.txt").replace("Planted", "Other"));
    let uncached = scratch.file(
        "uncached.log",
        "java.lang.Object source: shared objects file\nPlanted source: file:/planted.jar\n"
            .to_owned()
            + &unpack_text("jdk25/compilations.txt"),
    );
    for (log, cause) in [
        (LOG, "jit+compilation"),
        (&other, "another program"),
        (&uncached, "did not use the cache"),
    ] {
        for command in [&["select"][..], &["disqualified"], &["diff", "--new-rule", "cumulative"]] {
            assert_has(&error(&[command, &[cache(25), "--log", log]].concat()), &[cause]);
        }
    }
}

#[test]
fn spares_gates_a_rule_and_passes_only_on_evidence() {
    let scratch = Scratch::new();
    let (snapshot, _) = cases(&scratch);
    let check = |keys: &str, rule: &str| {
        let expect = scratch.file("a.toml", format!("[[spares]]\n{keys}"));
        run(&["check", &snapshot, "--expect", &expect, "--rule", rule])
    };
    let keys = "log = 'production.log'\nlevel = 2\nmin = '80%'";
    assert_has(&check(keys, "top-level").stdout, &["ok ", "4 of 5 compiles, 80.0%"]);
    let old = check(keys, "highest-level");
    assert_eq!(old.code, 1);
    assert_has(
        &old.stdout,
        &["3 of 5 compiles", "App::disqualified()V is disqualified by inlining"],
    );
    assert_eq!(check(&keys.replace("level = 2", "level = 1"), "top-level").code, 1);
    for wrong in [
        keys.replace("= 2", "= 0"),
        keys.replace("= 2", "= 5"),
        keys.replace("80", "0"),
        keys.replace("log =", "# "),
    ] {
        assert_eq!(check(&wrong, "top-level").code, 2, "{wrong}");
    }
}

#[test]
fn the_page_shows_the_score_where_it_has_a_log_of_compiles() {
    let title = "What each rule would have spared";
    let page = text(&["report", cache(25), "--log", &compilations(25), "-o", "-"]);
    let old = json(&["select", cache(25), "--log", &compilations(25), "--rule", "highest-level"]);
    assert_has(&page, &[title, &format!("loss\">{}<", old["production"][1]["left"])]);
    assert!(!text(&["report", cache(25), "--log", LOG, "-o", "-"]).contains(title));
}
