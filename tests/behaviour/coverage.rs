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
    let coverage = coverage(&[LOADS, COMPILES, SKIPPED]);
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
        assert_eq!(items(&coverage["missing_logs"]).len(), 2);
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
        ("listening on port 80", "-Xlog:training=debug"),
    ] {
        assert_has(&error(&["coverage", cache(25), "--log", &scratch.file("log", log)]), &[reason]);
    }
    assert_has(
        &error(&["coverage", cache(25)]),
        &["-Xlog:class+load,jit+compilation=debug,training=debug"],
    );
    assert_has(
        &error(&["replay", cache(25), "--log", &scratch.file("log", LOADS)]),
        &["-Xlog:training=debug"],
    );
}

#[test]
fn check_holds_a_least_coverage() {
    let scratch = Scratch::new();
    scratch.file("loads.log", LOADS);
    scratch.file("compiles.log", COMPILES);
    for (keys, code, said) in [
        (
            "log = ['loads.log', 'compiles.log']\nmin_classes = '33%'\nmin_methods = '50%'",
            0,
            "1 of 2 methods, 50.0%",
        ),
        ("log = 'loads.log'\nmin_classes = '34%'", 1, "shop lacks 2 classes"),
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
