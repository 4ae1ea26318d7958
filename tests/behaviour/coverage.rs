//! A cache joined with production's logs.

use serde_json::{Value, json};

use crate::contents::row;
use crate::support::*;

pub const LOADS: &str = "\
[0.1s][info][class,load] java.lang.Object source: shared objects file
[0.1s][info][class,load] Planted source: shared objects file
[0.2s][info][class,load] java.util.Stack source: jrt:/java.base
[0.2s][info][class,load] java.util.Timer source: jrt:/java.base
[0.2s][info][class,load] shop.Refund source: file:/srv/my%20app/planted.jar
[0.2s][info][class,load] shop.Old source: file:/srv/my%20app/planted.jar
[0.2s][info][class,load] jdk.proxy1.$Proxy0 source: __dynamic_proxy__
[0.2s][info][class,load] shop.Refund$$Lambda/0x000000000c040210 source: shop.Refund
";
pub const COMPILES: &str = "\
[0.3s][info][jit,compilation]    7       3       shop.Refund::<init> (9 bytes)
[0.3s][info][jit,compilation]    8       3       jdk.proxy1.$Proxy0::run (9 bytes)
[0.3s][info][jit,compilation]    9       2       java.lang.Object::<init> (1 bytes)
";
pub const INITIALISED: &str = "Replay training: java.lang.Object\nReplay training: Planted\n";
const SKIPPED: &str = "[0.9s][warning][aot] Skipping shop/Old: Old class has been linked\n";

fn coverage(logs: &[&str]) -> Value {
    let scratch = Scratch::new();
    let paths: Vec<_> =
        (0..).zip(logs).map(|(n, log)| scratch.file(&format!("log.{n}"), log)).collect();
    json(
        &["coverage", cache(25), "--log"]
            .into_iter()
            .chain(paths.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn what_training_can_add_comes_first_and_the_rest_has_its_cause() {
    let coverage = coverage(&[LOADS, INITIALISED, COMPILES, SKIPPED]);
    assert_eq!(coverage["classes"], json!({"loaded": 8, "from_cache": 2, "cacheable": 5}));
    assert_eq!(coverage["methods"], json!({"compiled": 3, "trained": 1, "trainable": 2}));
    assert_eq!(
        coverage["missed_classes"][0],
        json!({"class": "shop.Refund", "source": "planted.jar", "cause": "never-trained"})
    );
    assert_eq!(
        strings(&coverage["missed_classes"], "cause"),
        ["never-trained", "never-trained", "never-trained", "hidden-class", "generated", "skipped"]
    );
    assert_eq!(
        strings(&coverage["untrained_methods"], "method"),
        ["shop.Refund::<init>", "jdk.proxy1.$Proxy0::run"]
    );
    assert_eq!(strings(&coverage["packages"], "package"), ["shop", "java.util"]);

    let scratch = Scratch::new();
    let log = scratch.file("log", [LOADS, COMPILES, SKIPPED].concat());
    insta::assert_snapshot!(text(&[
        "coverage",
        cache(25),
        "--log",
        &log,
        "--log",
        LOG,
        "--limit",
        "3"
    ]));
}

#[test]
fn any_log_alone_gives_its_part_and_names_the_others() {
    let initialised = String::from_utf8_lossy(&std::fs::read(LOG).unwrap()).into_owned();
    let printed = unpack_text("jdk25/compilations.txt");
    for (log, given) in [(LOADS, "classes"), (&*printed, "methods"), (&*initialised, "unused")] {
        let coverage = coverage(&[log]);
        for part in ["classes", "methods", "unused"] {
            assert_eq!(coverage[part].is_null(), part != given, "{part} of {given}");
        }
        assert_eq!(items(&coverage["missing_logs"]).len(), 3);
    }
    let unused = coverage(&[&initialised]);
    assert!(
        row(&unused["unused_classes"], "class", "Planted$HarnessRequest")["bytes"]
            .as_u64()
            .unwrap()
            > 500
    );
    assert_eq!(
        row(&coverage(&[&printed])["c2_methods"], "method", "Planted$Inlined::caller(I)I")["production_level"],
        4
    );
}

#[test]
fn a_collectors_wrapping_changes_nothing() {
    let log = [LOADS, COMPILES, SKIPPED].concat();
    let expected = coverage(&[&log]);
    let as_docker = |line: &str| {
        json!({"log": format!("{line}\n")}).to_string().replace('<', r"\u003c").replace('/', r"\/")
    };
    let wrappings: [&dyn Fn(&str) -> String; 4] = [
        &as_docker,
        &|line| format!("2026-01-02,web-1,\"{line}\",stdout"),
        &|line| format!("\x1b[32mweb-1 | \x1b[0m{line}\x1b[0m\r"),
        &|line| line.split_once("] ").unwrap().1.into(),
    ];
    for wrap in wrappings {
        let wrapped: String = log
            .lines()
            .map(|line| wrap(line) + "\nData source: jdbc:h2:mem (512 bytes)\n")
            .collect();
        assert_eq!(coverage(&[&wrapped]), expected, "{wrapped}");
    }
}

#[test]
fn a_log_that_would_mislead_is_refused() {
    let scratch = Scratch::new();
    let other_program = LOADS.replace("] Planted ", "] org.other.Main ");
    let without_cache =
        LOADS.replace("Planted source: shared objects file", "Planted source: file:/planted.jar");
    for (log, reason) in [
        (LOADS.split_once('\n').unwrap().1, "lacks its start"),
        (&LOADS.repeat(2), "two runs"),
        (&other_program, "is of another program"),
        (&without_cache, "did not use the cache"),
        ("listening on port 80", "not logged with -Xlog:class+load,"),
    ] {
        assert_has(&error(&["coverage", cache(25), "--log", &scratch.file("log", log)]), &[reason]);
    }
    assert_has(&error(&["coverage", cache(25)]), &[LOG_OPTION]);
    assert_has(&error(&["replay", cache(25), "--log", &scratch.file("log", LOADS)]), &[LOG_OPTION]);
}

#[test]
fn check_holds_a_least_coverage() {
    let scratch = Scratch::new();
    scratch.file("loads.log", [LOADS, INITIALISED].concat());
    scratch.file("only-loads.log", LOADS);
    scratch.file("compiles.log", COMPILES);
    for (keys, code, said) in [
        (
            "log = ['loads.log', 'compiles.log']\nmin_classes = '33%'\nmin_methods = '50%'",
            0,
            "1 of 2 methods, 50.0%",
        ),
        ("log = 'loads.log'\nmin_classes = '34%'", 1, "shop lacks 2 classes"),
        ("log = 'only-loads.log'\nmin_classes = '1%'", 1, "which classes were needed"),
        ("log = 'loads.log'\nmin_classes = '100%'\nown = true", 0, "1 of 1 class"),
        ("log = 'loads.log'\nmin_methods = '1%'", 1, "shows no compile"),
        ("log = 'loads.log'\nmin_classes = '0%'", 2, "no share over 0%"),
        ("log = 'loads.log'", 2, "could never fail"),
        ("min_classes = '9%'", 2, "or pass --log"),
    ] {
        let run = run(&[
            "check",
            cache(25),
            "--expect",
            &scratch.file("expect.toml", format!("[[coverage]]\n{keys}")),
        ]);
        assert_eq!(run.code, code, "{keys}");
        assert_has(&(run.stdout + &run.stderr), &[said]);
    }
}

#[test]
fn a_cached_class_counts_only_if_production_needed_it() {
    // As a JVM logs it: every class of the cache, at its start.
    let listed = json(&["classes", cache(25), "--loader", "boot,app"]);
    let at_start = strings(&listed["classes"], "class").into_iter();
    let at_start =
        at_start.map(|class| format!("[class,load] {class} source: shared objects file\n"));
    let loads =
        at_start.collect::<String>() + "[class,load] shop.Refund source: file:/planted.jar\n";

    // For an `ArrayList`, production needs the interfaces too, which are never initialised.
    let needs =
        |class: &str| coverage(&[&loads, &format!("{INITIALISED}Replay training: {class}\n")]);
    assert_eq!(
        needs("Planted$Bloat")["classes"],
        json!({"loaded": 4, "from_cache": 3, "cacheable": 4})
    );
    assert_eq!(needs("java.util.ArrayList")["classes"]["from_cache"], 12);

    assert_eq!(
        coverage(&[&loads])["classes"],
        json!({"loaded": null, "from_cache": null, "cacheable": null})
    );
    let said = text(&["coverage", cache(25), "--log", &Scratch::new().file("log", &loads)]);
    assert_has(
        &said,
        &["loaded 1 class outside the cache", "To see what share that is, log training=debug too"],
    );
}

#[test]
fn only_narrows_each_part() {
    let log = "tests/fixtures/release/every-line.log";
    let found = json(&["coverage", cache(25), "--log", log, "--only", "shop.*"]);
    assert_eq!(found["classes"], json!({"loaded": 3, "from_cache": 0, "cacheable": 1}));
    assert_eq!(found["methods"], json!({"compiled": 1, "trained": 0, "trainable": 1}));
    assert_eq!((&found["unused"]["classes"], &found["c2"]["trained"]), (&json!(0), &json!(0)));
}

#[test]
fn a_log_from_which_the_jvm_dropped_lines_says_so_and_passes_no_gate() {
    let dropped = "[0.054s][warning][          ]    564 messages dropped due to async logging\n";
    let (scratch, whole) = (Scratch::new(), std::fs::read(LOG).unwrap());
    let lines = [LOADS, COMPILES, dropped, dropped].concat();
    let log = scratch.file("log", [lines.as_bytes(), &whole].concat());
    assert_has(&text(&["coverage", cache(25), "--log", &log]), &["dropped 1128 of this log's"]);
    assert_has(&run(&["replay", cache(25), "--log", &log]).stderr, &["dropped 1128"]);
    assert_eq!(json(&["summary", cache(25), "--log", &log])["verdict"]["basis"], "file");
    for table in [
        "[[coverage]]\nmin_classes = '1%'",
        "[[spares]]\nlevel = 2\nmin = '1%'",
        "[[not_blocked]]\nmethods = 'Planted$Inlined'",
    ] {
        let gate = scratch.file("gate.toml", format!("{table}\nlog = 'log'"));
        let run = run(&["check", cache(25), "--expect", &gate]);
        assert_eq!(run.code, 1, "{table}");
        assert_has(&run.stdout, &["a log with gaps", "AsyncLogBufferSize"]);
    }
    let no_start = scratch.file("log", format!("{dropped}Replay training: Planted\n"));
    assert_has(&error(&["coverage", cache(25), "--log", &no_start]), &["its start among them"]);
}

#[test]
fn a_path_keeps_its_quotes_and_commas() {
    for folder in ["/o'brien", "/a,b"] {
        let found = coverage(&[&format!("{LOADS}[class,load] a.B source: file:{folder}/x.jar\n")]);
        assert_eq!(
            row(&found["missed_classes"], "class", "a.B")["source"],
            format!("{folder}/x.jar")
        );
    }
}

#[test]
fn a_program_with_any_name_is_known_in_its_own_log() {
    let scratch = Scratch::new();
    let whole = text(&["snapshot", cache(25), "--all"]);
    let lines = [LOADS.into(), String::from_utf8_lossy(&std::fs::read(LOG).unwrap())].concat();
    for name in ["my-app", "my+app", "my app"] {
        let [snapshot, log] = [("run", &whole), ("log", &lines)]
            .map(|(file, it)| scratch.file(file, it.replace("Planted", name)));
        assert_eq!(
            json(&["coverage", &snapshot, "--log", &log])["classes"]["from_cache"],
            2,
            "{name}"
        );
        assert_has(
            &text(&["replay", &snapshot, "--log", &log]),
            &[&format!("{name}$HarnessRequest")],
        );
    }
}

/// Where each event ran on into the next ones, their texts passed the limit on names.
#[test]
fn a_log_without_line_ends_gives_each_event_only_its_own_text() {
    let lines = (0..40_000).map(|n| format!("[0.1s][debug][training] Replay training: a.C{n}"));
    let log = INITIALISED.to_owned() + &lines.collect::<String>() + "\n";
    let run = aotscope::ProductionRun::from_reader(log.as_bytes()).unwrap();
    assert!(run.initialised("a.C0") && run.initialised("a.C39999"));
    assert!(format!("{run:?}").len() < 4 * log.len());
}

#[test]
fn a_skipped_class_has_the_jvms_reason() {
    let lines = "Skipping shop/Old: Not in loaded state\nSkipping shop/Old: JFR event class\n\
                 Skipping shop/Refund because it is dynamically generated\n";
    let found = coverage(&[LOADS, COMPILES, lines]);
    assert_eq!(row(&found["missed_classes"], "class", "shop.Old")["reason"], "JFR event class");
    assert_eq!(
        row(&found["untrained_methods"], "method", "shop.Refund::<init>")["cause"],
        "skipped"
    );
    let log = Scratch::new();
    let log = log.file("log", [LOADS, lines].concat());
    let said = text(&["coverage", cache(25), "--log", &log, "--all"]);
    assert_has(&said, &["shop.Old: JFR event class", "shop.Refund: it is dynamically generated"]);
}

#[test]
fn the_code_of_method_handles_is_not_blamed_on_training() {
    let line = " 9 9 3       java.lang.invoke.DirectMethodHandle$Holder::invokeStatic (14 bytes)\n";
    assert_eq!(coverage(&[COMPILES, line])["methods"]["trainable"], 2);
    for jdk in JDKS {
        assert_has(
            &error(&["methods", cache(jdk), "--only", "java.lang.invoke.*$Holder"]),
            &["matches no method"],
        );
    }
}
