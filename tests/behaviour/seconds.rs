//! Compile time in the score, in `diff`, in `[[spares]]` and in the report.

use serde_json::{Value, json};

use crate::support::*;

const TIMED: &str = "tests/fixtures/jdk25/timed.log.gz";

fn seconds(tier: &Value, keys: &[&str]) -> f64 {
    keys.iter().map(|key| tier["seconds"][key].as_f64().unwrap()).sum()
}

/// `printed` has `Tier4 {speed: 1 bytes/s; standard: 0.161 s, 4254 bytes, 33 methods; osr: 0.019 s, …`.
pub fn assert_tier_4_is_near_citime(score: &Value, printed: &str) {
    let line = printed.lines().find(|it| it.trim_start().starts_with("Tier4 {")).unwrap();
    for (word, keys) in [("standard:", &["requested", "recompiled"][..]), ("osr:", &["osr"])] {
        let counted: f64 =
            line.split(word).nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
        let ours = seconds(&score["production"][3], keys);
        // The JVM prints whole milliseconds.
        assert!((ours - counted).abs() <= counted * 0.1 + 0.001, "{ours} against {line}");
    }
    assert!(seconds(&score["production"][3], &["spared"]) > 0.0);
}

#[test]
fn the_time_of_tier_4_is_what_the_jvm_counted() {
    for jdk in [25, 28] {
        let score = json(&[
            "select",
            cache(jdk),
            "--log",
            &format!("tests/fixtures/jdk{jdk}/timed.log.gz"),
        ]);
        assert_tier_4_is_near_citime(
            &score,
            &String::from_utf8_lossy(&unpack(&format!("jdk{jdk}/timed.log"))),
        );
        for tier in items(&score["production"]) {
            assert!(
                (seconds(tier, &["requested"]) - seconds(tier, &["spared", "left"])).abs() < 1e-9
            );
        }
    }
    let untimed = json(&["select", cache(25), "--log", "tests/fixtures/jdk25/compilations.txt.gz"]);
    assert_eq!(untimed["production"][3].get("seconds"), Some(&Value::Null));
}

const RUN: &str = r#"{"format_version": 1, "methods": [
    {"method": "App::run(I)V", "highest_top_level": 4, "bytecode_size": 9},
    {"method": "App::run(J)V", "highest_top_level": 3, "bytecode_size": 9}]}"#;

/// Milliseconds, thread and line. Two threads compile overloads of one size at once, and one compile never ends.
const LINES: [(u32, u32, &str); 11] = [
    (100, 7, "   1       4       App::run (9 bytes)"),
    (110, 8, "   2       4       App::run (9 bytes)"),
    (400, 7, "Installing method (4) App.run(I)V "),
    (410, 7, "   3 %     4       App::run @ 2 (9 bytes)"),
    (610, 8, "Installing method (4) App.run(J)V "),
    (450, 7, "Installing osr method (4) App.run(I)V @ 2"),
    (700, 7, "   4       4       App::run (9 bytes)"),
    (720, 7, "Installing method (4) App.run(I)V "),
    (800, 7, "   5       4       App$$Lambda/0x01::get (4 bytes)"),
    (801, 7, "Installing method (4) App$$Lambda/0x01.get()[Ljava/lang/Object; "),
    (900, 7, "   6       4       App::last (4 bytes)"),
];

fn score_of(scratch: &Scratch, line: impl Fn(u32, u32, &str) -> String) -> Value {
    let log: String =
        LINES.iter().map(|&(time, thread, text)| line(time, thread, text) + "\n").collect();
    json(&["select", &scratch.file("run.json", RUN), "--log", &scratch.file("run.log", log)])
}

#[test]
fn each_compile_has_its_row_whatever_the_clock_and_the_collector() {
    let forms: [fn(u32, u32, &str) -> String; 5] = [
        |time, thread, text| format!("[{time}000000ns][{thread}][jit,compilation] {text}"),
        |time, thread, text| format!("[0,{time}s][55][{thread}  ][debug][tags] {text}"),
        |time, thread, text| {
            format!("[2026-01-01T10:00:00.000+0000][0.000s][{time}ms][{thread}] {text}")
        },
        |time, thread, text| {
            json!({"log": format!("[0.{time}s][{thread}] {text}\n"), "pod": 1}).to_string()
        },
        |time, thread, text| {
            format!("level=info msg='[{time}ms][{thread}] {}' pod=1", text.trim_end())
        },
    ];
    for form in forms {
        let score = score_of(&Scratch::new(), form);
        let tier = &score["production"][3];
        assert_eq!(
            tier["seconds"],
            json!({"requested": 0.801, "spared": 0.3, "left": 0.501, "osr": 0.04, "recompiled": 0.02}),
            "{}",
            form(1, 1, "")
        );
        assert_eq!((&tier["requested"], &tier["replaced"]), (&json!(3), &json!(1)));
        assert_eq!(
            score["left"][0]["compiles"],
            json!([{"method": "App::run(J)V", "level": 4, "bytecode_size": 9, "seconds": 0.5}])
        );
    }
    let undecorated = score_of(&Scratch::new(), |_, _, text| text.into());
    assert_eq!(undecorated["production"][3]["seconds"], Value::Null);
}

#[test]
fn the_score_and_the_diff_lead_with_time() {
    let rule = "examples/rules/hot-preload.toml";
    insta::assert_snapshot!(
        "score",
        text(&["select", cache(25), "--log", TIMED, "--rule", rule, "--limit", "2"])
    );
    insta::assert_snapshot!(
        "diff",
        text(&["diff", cache(25), "--log", TIMED, "--new-rule", rule, "--limit", "2"])
    );
}

#[test]
fn spares_bounds_the_time() {
    let scratch = Scratch::new();
    score_of(&scratch, |time, thread, text| format!("[{time}ms][{thread}] {text}"));
    let check = |keys: &str| {
        let expect = scratch.file("expect.toml", format!("[[spares]]\nlog = 'run.log'\n{keys}"));
        run(&["check", &scratch.path("run.json"), "--expect", &expect])
    };
    // 300 ms of 801 ms at tier 4, and of 861 ms in all.
    for (keys, code) in [
        ("level = 4\nmin_time = '37%'", 0),
        ("level = 4\nmin_time = '38%'", 1),
        ("min_time = '34%'\nmin = '33%'", 0),
        ("min_time = '35%'\nmin = '33%'", 1),
        ("min_time = '34%'\nmin = '34%'", 1),
        ("level = 4", 2),
    ] {
        assert_eq!(check(keys).code, code, "{keys}");
    }
    assert_has(
        &check("min_time = '90%'").stdout,
        &["90% of its compile time", "300 ms of 861 ms, 34.8%"],
    );
    score_of(&scratch, |_, _, text| text.into());
    let untimed = check("min_time = '1%'");
    assert_has(&untimed.stdout, &["a log that shows no compile time", "nmethod+install"]);
    assert_eq!(untimed.code, 1);
}

/// The places of a rule's line and of its dot, in the report's picture.
fn curve(page: &str, number: usize) -> (Vec<&str>, String) {
    let group = page.split(&format!("<g class=\"series-{number}\">")).nth(1).unwrap();
    let value = |key| group.split(&format!(" {key}=\"")).nth(1).unwrap().split('"').next().unwrap();
    (value("points").split_whitespace().collect(), format!("{},{}", value("cx"), value("cy")))
}

#[test]
fn a_curve_passes_through_the_score_of_each_budget() {
    let scratch = Scratch::new();
    let rule = text(&["rules", "top-level"]).replace("order =", "budget = '40%'\norder =");
    let rule = scratch.file("mine.toml", format!("name = '<b>'\n{rule}"));
    let page = text(&["report", cache(25), "--log", TIMED, "--rule", &rule, "-o", "-"]);
    let [(current, whole), (old, _), (mine, budgeted)] =
        [0, 1, 2].map(|number| curve(&page, number));
    assert_eq!((current[100], current[40]), (&*whole, &*budgeted));
    assert!(current == mine && current != old && whole != budgeted);

    // `38 ms of 212 ms of compile time, or 17.9%, for ~81.2 kB of code.`
    let score = text(&["select", cache(25), "--log", TIMED, "--rule", &rule]);
    let words = Vec::from_iter(score.lines().nth(1).unwrap().split([' ', '~']));
    let legend = format!(
        "&lt;b&gt;</span> spares {} for {}<",
        words[..2].join(" "),
        words[12..14].join(" ")
    );
    assert!(page.contains(&legend), "{legend}");

    let untimed = "tests/fixtures/jdk25/compilations.txt.gz";
    assert_has(
        &error(&["report", cache(25), "--log", untimed, "--rule", &rule, "-o", "-"]),
        &["nmethod+install"],
    );
}
