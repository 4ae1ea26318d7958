//! `doctor`'s rules, on the fixtures' caches inside an image with a JDK of the right name and size.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::image::{Image, MANIFEST};
use crate::support::*;

#[test]
fn each_option_has_its_effect() {
    let image = Image::new(27);
    for (options, expected) in [
        ("", "used"),
        ("-Xmx40g -Xmx8g", "used"),
        ("-Xmx32737m", "rejected compressed-oops"),
        ("-Xmx32736m", "used code-heap"),
        ("-XX:+UseZGC", "rejected compressed-oops code-collector"),
        ("-XX:+UseSerialGC -XX:+UseG1GC", "rejected does-not-start code-collector"),
        ("-XX:-UseCompactObjectHeaders", "rejected flag"),
        ("-XX:TypeProfileWidth=4", "rejected flag"),
        (
            "-XX:TypeProfileWidth=4 -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining",
            "used profiles-off",
        ),
        ("-XX:TieredStopAtLevel=1", "used profiles-off"),
        ("-XX:TieredStopAtLevel=1 -XX:TieredStopAtLevel=4", "used"),
        ("-Xint", "used profiles-off"),
        ("-Xint -Xmixed", "used"),
        ("--add-opens java.base/java.lang=ALL-UNNAMED", "rejected module-option"),
        ("-XX:StartFlightRecording=filename=a.jfr", "rejected module-option ?"),
        ("-agentlib:jdwp=server=y", "rejected linked-classes ?"),
        ("-agentpath:/a.so", "unknown native-agent ?"),
        ("-Djava.system.class.loader=Mine", "rejected linked-classes"),
        ("--patch-module a=b", "rejected disabling-option"),
        ("-Xbootclasspath/a:planted.jar", "rejected boot-class-path"),
        ("-p planted.jar", "rejected module-path"),
        ("-XX:AOTMode=off", "rejected aot-mode"),
        ("-XX:AOTCache=other.aot", "rejected cache-path"),
        ("-Xverify:all", "rejected verification"),
        ("--enable-preview", "used"),
        ("-ea", "used code-assertions"),
        ("-XX:UseAVX=0", "used code-cpu"),
    ] {
        assert_eq!(image.java(&format!("{options} -jar planted.jar")), expected, "{options}");
    }
    assert_eq!(Image::new(28).java("--enable-preview -jar planted.jar"), "rejected preview");
}

#[test]
fn a_launch_is_read_as_java_reads_it() {
    let image = Image::new(28);
    image.root.file("app/big", "# a heap\r\n\"-Xmx40g\"\r\n");
    for (words, expected) in [
        ("-cp ./planted.jar Planted -Xmx40g @none", "used"),
        ("-cp big --class-path=/app/* Planted", "used"),
        ("-Djava.class.path=planted.jar:big Planted", "used"),
        ("-classpath planted.jar:none.jar Planted", "used missing-entry"),
        ("-cp big:planted.jar Planted", "rejected class-path"),
        ("Planted", "rejected does-not-start class-path"),
        ("@big -jar planted.jar", "rejected compressed-oops"),
        ("-jar none.jar", "rejected does-not-start class-path"),
    ] {
        assert_eq!(image.java(words), expected, "{words}");
    }
    for (variable, expected) in [
        ("CLASSPATH=planted.jar JAVA_TOOL_OPTIONS=-Xmx40g", "used"),
        ("CLASSPATH=planted.jar _JAVA_OPTIONS=-Xmx40g", "rejected compressed-oops"),
        ("JDK_JAVA_OPTIONS=--class-path=planted.jar", "used"),
    ] {
        assert_eq!(
            image.answer(&format!("PATH=/jdk/bin {variable} java -Xmx8g Planted")),
            expected
        );
    }

    image.root.file("app/marked", "\u{feff}-Xmx8g");
    for (launch, cause) in [
        ("/jdk/bin/java @marked Planted", "byte-order mark"),
        ("/app/big Planted", "not the `java` of a JDK"),
        ("/none/java", "no such program"),
    ] {
        assert_has(&image.run("text", launch).stderr, &[cause]);
    }
}

#[test]
fn a_manifests_missing_entry_is_a_risk() {
    let image = Image::new(28);
    image.zip("app/more.jar", &[(MANIFEST, "Class-Path: more.jar planted.jar a%20b.jar\r\n")]);
    let launch = "/jdk/bin/java -cp planted.jar:more.jar Planted";
    assert_eq!(image.answer(launch), "used missing-entry");
    assert_has(
        &image.run("text", launch).stdout,
        &["a b.jar, which the manifest of more.jar names"],
    );
}

#[test]
fn a_changed_jar_is_stale_where_the_jvm_does_not_check_it() {
    for (jdk, expected) in [(25, "stale file cpu-specific-code"), (27, "rejected file")] {
        for (bytes, seconds) in [(1, 0), (0, 1)] {
            let image = Image::new(jdk);
            image.put_jar(bytes, seconds);
            assert_eq!(image.java("-jar planted.jar"), expected);
            assert_eq!(image.answer(""), expected);
        }
    }
}

#[test]
fn every_reason_comes_at_once() {
    let image = Image::new(26);
    image.put_jar(7, 60);
    image.put("jdk/lib/modules", 1000, 0);
    image.zip("app/apm.jar", &[(MANIFEST, "Premain-Class: Apm\n")]);
    let launch = "/jdk/bin/java -Xmx40g -javaagent:apm.jar -jar planted.jar";
    assert_snapshot!("doctor", image.run("text", launch).stdout);
    image.root.file(
        "jdk/lib/server/libjvm.so",
        "\0A Server VM (26) for linux-aarch64 JRE (26), built on 1\0",
    );
    assert!(image.answer(launch).starts_with("rejected jvm-build "));
}

#[cfg(unix)]
#[test]
fn links_stay_inside_the_root() {
    let image = Image::new(28);
    fs::create_dir_all(image.root.path("usr/bin")).unwrap();
    for (target, link) in [
        ("/jdk/bin/java", "usr/bin/java"),
        ("../../../app/planted.jar", "app/link.jar"),
        ("loop", "app/loop"),
    ] {
        std::os::unix::fs::symlink(target, image.root.path(link)).unwrap();
    }
    assert_eq!(image.answer("java -jar link.jar"), "used");
    assert_eq!(
        image.answer("java -cp planted.jar:loop:/etc/hostname Planted"),
        "used missing-entry missing-entry"
    );
}

#[test]
fn adapters_without_a_record_of_their_cpu_are_a_risk() {
    let image = Image::new(25);
    assert_eq!(image.java("-jar planted.jar"), "used cpu-specific-code");
    assert_eq!(
        image.java("-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -jar planted.jar"),
        "used"
    );
    assert_has(&text(&["info", cache(25)]), &["363 adapters", "-XX:-AOTAdapterCaching"]);
    assert_has(&text(&["info", cache(27)]), &["20 C2 blobs", " avx2 "]);
    assert!(!text(&["info", cache(25)]).contains("BciProfileWidth"));
}

#[test]
fn a_cut_file_is_rejected_and_an_unknown_build_is_not_judged() {
    let scratch = Scratch::new();
    let mut bytes = fs::read(cache(27)).unwrap();
    let cut = run(&["doctor", &scratch.file("cut.aot", &bytes[..100_000])]);
    assert_has(&cut.stdout, &["Rejected", "cut short"]);
    let version = bytes.windows(6).position(|it| it == b"VM (27").unwrap();
    bytes[version + 4] = b'3';
    reseal(&mut bytes);
    assert_has(
        &error(&["doctor", &scratch.file("37.aot", bytes)]),
        &["checks of this build are not known"],
    );
}

#[test]
fn check_gates_on_a_launch_and_on_portable_code() {
    let file = "portable = true\n[[launch]]\nroot = '.'\nworkdir = '/app'\ncommand = '/jdk/bin/java -XX:AOTCache=app.aot -jar planted.jar'\n\
                [[launch]]\nroot = '.'\ncommand = ['/jdk/bin/java', '-XX:AOTCache=app/app.aot', '-Xmx40g', '-jar', 'app/planted.jar']\n\
                [[selected]]\nmethods = 'java.lang.String::hashCode'\n";
    for (jdk, passed) in [(25, [false, true, false, true]), (27, [true, true, false, true])] {
        let image = Image::new(jdk);
        let args =
            ["check", "-", "--expect", &image.root.file("training.toml", file), "--format", "json"];
        let run = run_with_input(&args, &fs::read(&image.cache).unwrap());
        let results: Value =
            serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
        let found: Vec<_> =
            items(&results["expectations"]).iter().map(|it| &it["passed"]).collect();
        assert_eq!((run.code, json!(found)), (1, json!(passed)));
        assert_has(&error(&["check", CASES, "--expect", args[3]]), &["snapshot"]);
    }
}

#[test]
fn a_windows_cache_records_times_in_its_own_way() {
    let info = text(&["info", "tests/fixtures/windows/planted.aot.gz"]);
    assert_has(&info, &[" bytes, modified 2026-12-25T"]);
}
