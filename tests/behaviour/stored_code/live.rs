//! Holds the reader against a real JVM with the precompiler, as soon as `AOTSCOPE_JDKS` has one.

use super::*;
use crate::live_jvm::each_jdk;

/// The method and the level of each line that has these words, such as `101 (AP4) 'a.B.c()V' AOT : wrote to AOT Code Cache`.
fn logged(log: &str, words: &str) -> BTreeSet<(String, u64)> {
    let entry = |line: &str| {
        let (level, rest) = line.split_once(" (A")?.1.split_once(") '")?;
        let (name, descriptor) = rest.split_once('\'')?.0.split_once('(')?;
        let (class, member) = name.rsplit_once('.')?;
        let level = if level == "P4" { 5 } else { level.parse().ok()? };
        Some((format!("{class}::{member}({descriptor}"), level))
    };
    log.lines().filter(|line| line.contains(words)).map(|line| entry(line).expect(line)).collect()
}

#[test]
fn the_lines_that_the_live_test_compares_are_understood() {
    let log = "[info][aot,codecache,nmethod] 101 (AP4) 'java.lang.Object.<init>()V' AOT, has clinit barriers : wrote to AOT Code Cache\n\
        230 (A2) 'a.B.c()V' AOT is skipped: store to AOT Code Cache failed\n\
        231 (A2) 'a.B.d(La/B;)V' AOT : wrote to AOT Code Cache";
    let expected = [("java.lang.Object::<init>()V".into(), 5), ("a.B::d(La/B;)V".into(), 2)];
    assert_eq!(logged(log, "wrote to AOT Code Cache"), expected.into());
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn the_stored_code_equals_the_jvms_own_log() {
    for jvm in each_jdk("Planted") {
        let flags = jvm
            .tool("java", &["-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintFlagsFinal", "-version"]);
        if !flags.contains(" AOTCodeCaching ") {
            let cache = jvm.train(&[], &[]);
            assert_eq!(json(&["select", &cache])["stored"], Value::Null);
            eprintln!("{} has no precompiler, so no stored code was compared", jvm.home.display());
            continue;
        }
        // Assembly runs last, and replaces the log of training.
        let cache = jvm.train(
            &["-Xlog:aot+compilation=debug,aot+codecache+nmethod:file=assembly.log::filecount=0"],
            &[],
        );
        let read = |name| {
            simd_cesu8::mutf8::decode_lossy(&fs::read(jvm.work.path(name)).unwrap()).into_owned()
        };
        let to_send = text(&["layout", &cache]);
        let ours = stored_code(&json(&["methods", &cache])["methods"]);
        let ours = BTreeSet::from_iter(ours.into_iter().map(|(name, level, _)| (name, level)));
        assert!(ours.len() > 100, "{to_send}");
        assert_eq!(ours, logged(&read("assembly.log"), "wrote to AOT Code Cache"), "{to_send}");
        text(&["select", &cache, "--against", &jvm.work.path("assembly.log")]);
        crate::contents::assert_adds_up(&cache);

        let logging = "-Xlog:jit+compilation=debug,aot+codecache+nmethod:file=production.log";
        jvm.java(&["-XX:AOTCache=app.aot", logging], &[]);
        let loaded = logged(&read("production.log"), "Loaded nmethod from AOT Code Cache");
        let score = json(&["select", &cache, "--log", &jvm.work.path("production.log")]);
        let never_used = items(&score["stored_code"]["never_used"]).iter();
        let never_used =
            never_used.map(|it| (it["method"].as_str().unwrap().into(), number(&it["level"])));
        assert!(loaded.len() > 50 && loaded.is_subset(&ours));
        assert!(loaded.is_disjoint(&never_used.collect()));

        let java = jvm.home.join("bin/java").display().to_string();
        for (collector, code) in [("-XX:+UseG1GC", "used"), ("-XX:+UseSerialGC", "dropped")] {
            let cache = jvm.train(&["-XX:+UseG1GC"], &[]);
            let doctor = [
                "doctor",
                &cache,
                "--workdir",
                &jvm.work.path(""),
                "--confirm",
                "--format",
                "json",
            ];
            let launch = ["--", &java, collector, "-XX:AOTCache=app.aot", "-jar", "app.jar"];
            let answer: Value =
                serde_json::from_str(&text(&[&doctor[..], &launch].concat())).unwrap();
            assert_eq!(answer["compiled_methods"], code, "{answer}");
            let is_predicted = strings(&answer["problems"], "kind").contains(&"code-collector");
            assert_eq!(is_predicted, code == "dropped", "{answer}");
        }
    }
}
