//! Findings, traps, grades and next steps, on fresh runs of `Costs.java`.

use std::fs;

use serde_json::{Value, json};

use crate::costs::{assert_findings, assert_lukewarm_goes_through_tier_3, assert_traps, in_calls};
use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

/// Returns the path of its log.
fn produce(jvm: &Jvm, flags: &[&str], args: &[&str]) -> String {
    jvm.java(&[&["-XX:AOTCache=app.aot", LOG_OPTION], flags].concat(), args);
    jvm.work.path("production.log")
}

fn grade_and_step(summary: &Value) -> (&str, &str) {
    (summary["verdict"]["grade"].as_str().unwrap(), summary["next_step"].as_str().unwrap())
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_jvm_does_what_findings_and_traps_say() {
    for jvm in each_jdk("Costs") {
        let (cache, log) = (jvm.train(&[], &["training"]), produce(&jvm, &[], &["production"]));
        assert_findings(&cache, &log);
        assert_traps(&cache, &log);
        assert_lukewarm_goes_through_tier_3(&cache, &fs::read_to_string(&log).unwrap());

        // The JVM starts with the options of the advice, as they are printed.
        let advice = json(&["findings", &cache])["findings"][0]["advice"].take();
        let options = advice.as_str().unwrap().split(' ').filter(|it| it.starts_with("-XX:"));
        let options = Vec::from_iter(options.map(|it| it.trim_end_matches('.')));
        assert_eq!(options.len(), 3);
        jvm.tool("java", &[&options[..], &["-version"]].concat());

        let cured = produce(&jvm, &["-XX:MinInlineFrequencyRatio=0"], &["training"]);
        let answers = in_calls(&cache, "erased-receivers", &["--log", &cured]);
        assert!(answers.contains(&("Costs$Calls::erased".into(), json!(false))), "{answers:?}");

        // Training on production's work cures what was never recorded.
        let (cache, log) = (jvm.train(&[], &["production"]), produce(&jvm, &[], &["production"]));
        let found = json(&["coverage", &cache, "--log", &log, "--only", "Costs$Pay"]);
        assert_eq!(found["deoptimizations"], json!([]));
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn health_checks_are_a_partial_training_whatever_the_log_shows() {
    for jvm in each_jdk("Costs") {
        let (cache, log) = (jvm.train(&[], &["health"]), produce(&jvm, &[], &["health"]));
        for options in [&[][..], &["--log", &log]] {
            let summary = json(&[&["summary", &cache], options].concat());
            let (grade, step) = grade_and_step(&summary);
            assert_eq!(grade, "partly-trained");
            assert_has(step, &["real requests"]);
            assert_has(
                summary["verdict"]["reason"].as_str().unwrap(),
                &["only 2 of the 7 classes of own code"],
            );
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn one_hot_loop_outweighs_many_cold_methods() {
    for jvm in each_jdk("Costs") {
        for (size, grades, next) in [
            ("10", ["under-trained", "partly-trained"], "aotscope coverage"),
            ("300", ["well-trained"; 2], "Nothing more to do"),
        ] {
            let cache = jvm.train(&[], &["grid", size]);
            let log = produce(&jvm, &[], &["grid", "300"]);
            let summary = json(&["summary", &cache, "--log", &log, "--own", "Costs$Grid"]);
            let (grade, step) = grade_and_step(&summary);
            assert!(grades.contains(&grade), "{}", summary["verdict"]);
            assert_has(step, &[next]);
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_small_command_is_told_what_a_big_cache_costs_it() {
    for jvm in each_jdk("Costs") {
        let (cache, log) = (jvm.train(&[], &["compile"]), produce(&jvm, &[], &["health"]));
        for command in ["summary", "coverage"] {
            assert_has(
                &text(&[command, &cache, "--log", &log]),
                &["a cache of its own", "costs start-up time"],
            );
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_method_that_is_too_big_to_compile_is_not_to_be_trained() {
    for jvm in each_jdk("Costs") {
        let main =
            "for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end;) run();";
        let body = "sum = sum * 31 + 7;".repeat(800);
        let source = format!(
            "class Huge {{ static long sum; static void run() {{ {body} }} public static void main(String[] a) {{ {main} }} }}"
        );
        jvm.tool("javac", &["-d", "huge", &jvm.work.file("Huge.java", source)]);
        jvm.tool("jar", &["cfe", "app.jar", "Huge", "-C", "huge", "."]);
        let cache = jvm.train(&[], &[]);
        let printed = jvm.java(
            &["-XX:StartFlightRecording:settings=profile,filename=a.jfr", "-XX:+PrintCompilation"],
            &[],
        );
        assert!(!printed.contains("Huge::run"));

        let recording = jvm.work.path("a.jfr");
        let found = json(&["coverage", &cache, "--jfr", &recording]);
        let hottest = &found["sampled_methods"][0];
        assert_eq!([&hottest["method"], &hottest["cause"]], ["Huge::run()V", "too-big"]);
        assert!(!strings(&found["own_callers"], "method").contains(&"Huge::run()V"));
        assert_has(
            &text(&["coverage", &cache, "--jfr", &recording]),
            &["Huge::run", "-XX:-DontCompileHugeMethods"],
        );

        let log = produce(&jvm, &["-XX:-DontCompileHugeMethods"], &[]);
        let found = json(&["coverage", &cache, "--log", &log, "--only", "Huge::run"]);
        assert_eq!(strings(&found["untrained_methods"], "cause"), ["too-big"]);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_left_out_jar_leads_only_if_production_needs_it() {
    for jvm in each_jdk("Costs") {
        // The JVM leaves out a jar that a manifest names by an absolute path. The second one does not exist.
        jvm.tool("jar", &["cf", "grid.jar", "-C", "classes", "Costs$Grid.class"]);
        fs::remove_file(jvm.work.path("classes/Costs$Grid.class")).unwrap();
        let entries = format!("Class-Path: /nowhere/absent.jar\n  {}\n", jvm.work.path("grid.jar"));
        jvm.tool(
            "jar",
            &[
                "cfme",
                "app.jar",
                &jvm.work.file("manifest", entries),
                "Costs",
                "-C",
                "classes",
                ".",
            ],
        );
        let (cache, jar) = (jvm.work.path("app.aot"), jvm.work.path("app.jar"));
        jvm.tool("java", &["-Xbatch", "-XX:AOTCacheOutput=app.aot", "-jar", &jar, "health"]);
        let next = |options: &[&str]| {
            json(&[&["summary", &cache], options].concat())["next_step"].to_string()
        };
        let next_after = |args: &[&str]| {
            jvm.tool(
                "java",
                &[&["-Xbatch", "-XX:AOTCache=app.aot", LOG_OPTION, "-jar", &jar], args].concat(),
            );
            next(&["--log", &jvm.work.path("production.log")])
        };
        assert_has(&next(&[]), &["real requests"]);
        assert_has(&next_after(&["production"]), &["Add to training"]);
        assert_has(
            &next_after(&["grid", "300"]),
            &["No class of grid.jar", "The manifest of app.jar"],
        );
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn each_cause_of_a_cache_without_profiles_is_among_those_named() {
    for jvm in each_jdk("Costs") {
        let (cache, configuration) = (jvm.work.path("app.aot"), "-XX:AOTConfiguration=app.aotconf");
        let java = jvm.home.join("bin/java").display().to_string();
        for flag in [
            "-XX:-AOTClassLinking",
            "-XX:-AOTRecordTraining",
            "-Xint",
            "-XX:-UseCompiler",
            "-XX:TieredStopAtLevel=0",
        ] {
            jvm.java(&["-XX:AOTMode=record", configuration, flag], &["health"]);
            jvm.java(&["-XX:AOTMode=create", configuration, "-XX:AOTCache=app.aot"], &[]);
            assert_has(&text(&["info", &cache]), &[flag]);
            let launch = [
                "doctor",
                &cache,
                "--workdir",
                &jvm.work.path(""),
                "--",
                &java,
                "-XX:AOTCache=app.aot",
                "-jar",
                "app.jar",
            ];
            assert_has(&text(&launch), &["no training data"]);
        }
        jvm.train(&["--add-modules", "jdk.incubator.vector"], &["health"]);
        assert_has(&text(&["info", &cache]), &["training had jdk.incubator.vector"]);
    }
}
