//! Records fresh caches with each JDK home in `AOTSCOPE_JDKS`, a list like `PATH`.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::findings::assert_known_answers;
use crate::jvm_output::{assert_equals_listing, assert_first_levels};
use crate::replay::assert_only_the_harness_is_blamed;
use crate::support::*;

/// A JDK, and a folder in which it has built one of the fixtures' programs.
pub struct Jvm {
    pub home: PathBuf,
    pub work: Scratch,
}

pub fn each_jdk(program: &str) -> impl Iterator<Item = Jvm> {
    let homes =
        env::var_os("AOTSCOPE_JDKS").expect("set AOTSCOPE_JDKS to the homes of JDKs 25 or later");
    env::split_paths(&homes).collect::<Vec<_>>().into_iter().map(move |home| {
        let jvm = Jvm { home, work: Scratch::new() };
        let source = jvm.work.file(
            &format!("{program}.java"),
            fs::read(format!("tests/fixtures/programs/{program}.java")).unwrap(),
        );
        jvm.tool("javac", &["-d", "classes", &source]);
        jvm.tool("jar", &["cfe", "app.jar", program, "-C", "classes", "."]);
        jvm
    })
}

impl Jvm {
    pub fn tool(&self, name: &str, args: &[&str]) -> String {
        self.tool_with(&[], name, args)
    }

    pub fn tool_with(&self, variables: &[(&str, &str)], name: &str, args: &[&str]) -> String {
        let mut command = Command::new(self.home.join("bin").join(name));
        let output = command
            .args(args)
            .current_dir(self.work.path(""))
            .env("LC_ALL", "C.UTF-8")
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{command:?}: {printed}");
        printed
    }

    /// `-Xbatch` makes the order of compiles, and so the planted answers, repeatable.
    pub fn java(&self, flags: &[&str], args: &[&str]) -> String {
        self.tool(
            "java",
            &[&["-XX:+UnlockDiagnosticVMOptions", "-Xbatch"], flags, &["-jar", "app.jar"], args]
                .concat(),
        )
    }

    pub fn train(&self, flags: &[&str], args: &[&str]) -> String {
        self.java(
            &[&["-XX:AOTMode=record", "-XX:AOTConfiguration=app.aotconf"], flags].concat(),
            args,
        );
        self.java(
            &[
                &["-XX:AOTMode=create", "-XX:AOTConfiguration=app.aotconf", "-XX:AOTCache=app.aot"],
                flags,
            ]
            .concat(),
            args,
        );
        self.work.path("app.aot")
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_fresh_cache_equals_the_jvms_listing_and_replays_as_predicted() {
    for jvm in each_jdk("Planted") {
        let cache = jvm.train(&[], &[]);
        let production =
            |flags: &[&str], args| jvm.java(&[&["-XX:AOTCache=app.aot"], flags].concat(), args);
        assert_equals_listing(
            &cache,
            &production(&["-XX:+AOTPrintTrainingInfo", "-XX:+PrintSharedArchiveAndExit"], &[]),
        );
        assert_known_answers(&cache);
        assert_known_answers(&jvm.work.path("app.aotconf"));
        // No layout has the version that a later JDK will write.
        let mut newer = fs::read(&cache).unwrap();
        newer[8] += 10;
        let newer = jvm.work.file("newer.aot", newer);
        assert_eq!(json(&["layout", &newer])["inferred"], true);
        assert!(json(&["snapshot", &newer, "--all"]) == expected_snapshot(&cache, &newer));
        assert!(assert_first_levels(&cache, &production(&["-XX:+PrintCompilation"], &[])) > 50);

        production(&["-Xlog:training=debug:file=production.log:time,pid,tags"], &["production"]);
        production(&["-Xlog:training=debug:file=same.log:none"], &[]);
        assert_only_the_harness_is_blamed(
            &cache,
            &jvm.work.path("production.log"),
            &jvm.work.path("same.log"),
        );
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_jvm_loads_the_directives_and_c2_obeys_them() {
    for jvm in each_jdk("Planted") {
        let cache = jvm.train(&["-XX:TypeProfileWidth=4", "-XX:TypeProfileLevel=222"], &[]);
        assert_known_answers(&cache);
        let inlining_of_big = |flags: &[&str]| {
            text(
                &[&["directives", &cache, "-o", &jvm.work.path("directives.json")], flags].concat(),
            );
            let printed = jvm
                .java(&["-XX:CompilerDirectivesFile=directives.json", "-XX:+PrintInlining"], &[]);
            assert_has(&printed, &["1 compiler directives added"]);
            printed
                .lines()
                .filter(|line| line.contains("Bloat::big"))
                .collect::<Vec<_>>()
                .join("\n")
        };
        assert_has(&inlining_of_big(&["--inline-small-code", "1000000"]), &["inline (hot)"]);
        // C1 still gives its own reason.
        let barred = inlining_of_big(&[]);
        assert!(
            barred.contains("disallowed")
                && barred.contains("too large")
                && !barred.contains("inline (hot)"),
            "{barred}"
        );
        assert_has(&inlining_of_big(&["--inline-small-code", "0"]), &["disallowed"]);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_summary_tells_three_lengths_of_training_apart() {
    for jvm in each_jdk("Shop") {
        let verdict = |requests| {
            let verdict = json(&["summary", &jvm.train(&[], &[requests])])["verdict"].take();
            format!(
                "{}: {}",
                verdict["grade"].as_str().unwrap(),
                verdict["reason"].as_str().unwrap()
            )
        };
        assert_has(&verdict("100"), &["under-trained", "no compile of any application method"]);
        assert_has(&verdict("3000"), &["partly-trained", "C1 compiled", "and C2 none"]);
        assert_has(&verdict("3000000"), &["unproven"]);
        let forced = text(&["summary", &jvm.train(&["-Xcomp"], &["1"])]);
        assert_has(&forced, &["under-trained; its profiles are empty"]);
        let without_c1 = jvm.train(&["-XX:-TieredCompilation"], &["100000"]);
        crate::verdict::assert_each_command_lists_what_was_counted(&without_c1, &[]);
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_check_fails_by_name_when_training_skips_the_hot_path() {
    for jvm in each_jdk("Shop") {
        let full = jvm.train(&[], &["100000"]);
        text(&["snapshot", &full, "--only", "Shop", "-o", &jvm.work.path("baseline.json")]);
        let expect = jvm.work.file("expect.toml", "[[selected]]\nmethods = 'Shop::checkout'\nlevel = 4\n[[baseline]]\nsnapshot = 'baseline.json'");
        let starter = jvm.work.path("starter.toml");
        text(&["check", "--init", &full, "--expect", &starter]);
        assert_eq!(json(&["check", &full, "--expect", &expect])["passed"], true);

        let run = run(&["check", &jvm.train(&[], &["100000", "browse"]), "--expect", &expect]);
        assert_eq!(run.code, 1);
        let too_short =
            crate::support::run(&["check", &jvm.train(&[], &["100"]), "--expect", &starter]);
        assert_has(&too_short.stdout, &["FAILED", "Shop::checkout(I)I has no training record"]);
        assert_has(
            &run.stdout,
            &["Shop::checkout(I)I was never compiled on its own", "2 of 2 expectations"],
        );
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn files_without_training_data_name_their_possible_causes() {
    for jvm in each_jdk("Shop") {
        jvm.tool("java", &["-Xshare:dump", "-XX:SharedArchiveFile=static.jsa"]);
        assert_has(
            &error(&["summary", &jvm.work.path("static.jsa")]),
            &["no training data", "static CDS"],
        );
        let zgc = jvm.train(&["-XX:+UseZGC"], &["9000"]);
        if text(&["info", &zgc]).contains(" VM (25") {
            let refusal = error(&["summary", &zgc]);
            assert_has(&refusal, &["no linked classes", "ZGC", ".aotconf"]);
            assert!(!refusal.contains("-XX:"), "{refusal}");
            assert_has(&text(&["summary", &jvm.work.path("app.aotconf")]), &["Verdict"]);
            // JDK 28 makes no cache at all with the first of these.
            for flag in ["--illegal-native-access", "--show-module-resolution"] {
                let option = flag.replace("access", "access=deny");
                assert_has(
                    &error(&["summary", &jvm.train(&[&option], &["9000"])]),
                    &["no linked classes", flag],
                );
            }
        }
        for flag in ["-XX:-AOTClassLinking", "-XX:-AOTRecordTraining", "-Xint"] {
            for file in [jvm.train(&[flag], &["9000"]), jvm.work.path("app.aotconf")] {
                assert_has(&error(&["summary", &file]), &["no training data", flag]);
                crate::contents::assert_adds_up(&file);
                let page = text(&["report", &file, "-o", "-"]);
                assert_has(&page, &["No training data", "Jars and modules", "app.jar"]);
                assert!(!page.contains("Disqualified by the old rule"));
                assert_has(&page, &["has no training data, so there is nothing to show"]);
                assert_eq!(
                    json(&["classes", &file, "--only", "Shop"])["classes"][0]["source"],
                    "app.jar"
                );
                let info = json(&["info", &file]);
                assert_eq!(
                    (&info["has_training_data"], &info["class_path"]),
                    (&json!(false), &json!(["app.jar"]))
                );
            }
        }
    }
}
