//! What `doctor` knows of each option and file, and what it says where it knows nothing.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::image::{Image, MANIFEST, NAMED};
use crate::support::*;

/// From the guides of Spring Boot and Quarkus, and from what the Paketo, Red Hat and Jib images add.
const USUAL: [&str; 7] = [
    "-XX:TieredStopAtLevel=1 -Dspring.aot.enabled=true -Dspring.profiles.active=prod -Djava.security.egd=file:/dev/./urandom",
    "-Dquarkus.http.host=0.0.0.0 -Djava.util.logging.manager=org.jboss.logmanager.LogManager -XX:MaxRAMPercentage=80.0 -XX:+UseParallelGC \
     -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=20 -XX:GCTimeRatio=4 -XX:AdaptiveSizePolicyWeight=90 -XX:+ExitOnOutOfMemoryError",
    "-Djava.security.properties=/layers/java-security.properties -XX:ActiveProcessorCount=4 -XX:MaxDirectMemorySize=10M -Xmx441372K \
     -XX:MaxMetaspaceSize=95203K -XX:ReservedCodeCacheSize=240M -Xss1M -XX:+UnlockDiagnosticVMOptions -XX:NativeMemoryTracking=summary -XX:+PrintNMTStatistics",
    "-server -Xms512m -Xmx2g -Xmn256m -Xss256k -XX:+UseG1GC -XX:MaxGCPauseMillis=100 -XX:+UseStringDeduplication -XX:+AlwaysPreTouch",
    "-XX:+UseContainerSupport -XX:InitialRAMPercentage=50 -XX:MaxRAMPercentage=75 -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=/dumps -XX:+UseSerialGC",
    "-Dfile.encoding=UTF-8 -Duser.timezone=UTC -Djava.awt.headless=true -Djava.net.preferIPv4Stack=true -Djava.io.tmpdir=/tmp -XX:MetaspaceSize=128m",
    "-Xlog:gc*:file=gc.log:time,uptime:filecount=5,filesize=10m -verbose:gc -XX:-OmitStackTraceInFastThrow -XX:+DisableExplicitGC -XshowSettings:vm",
];

#[test]
fn the_usual_options_are_all_judged() {
    for image in JDKS.map(Image::new) {
        for options in USUAL {
            let run = image.run("json", &format!("/jdk/bin/java {options} -jar planted.jar"));
            let answer: Value = serde_json::from_str(&run.stdout).unwrap();
            assert_eq!(
                (&answer["outcome"], &answer["not_judged"]),
                (&json!("used"), &json!([])),
                "{}: {}",
                &image.cache,
                answer["problems"]
            );
        }
    }
}

#[test]
fn an_option_that_was_not_tried_leaves_the_outcome_unknown_until_it_is_accepted() {
    let image = Image::new(27);
    let untried = "-XX:CompileCommand=exclude,A::b -XX:MaxGCPauseMillis=999999 -Djdk.never.tried=1";
    let shown = ["-XX:CompileCommand=***", "-XX:MaxGCPauseMillis=999999", "-Djdk.never.tried=***"];
    let launch = format!("/jdk/bin/java {NAMED} {untried} -jar planted.jar");
    let doctor = |accepted: &[&str]| {
        let options = accepted.iter().flat_map(|name| ["--accept", name]).chain(["--format=json"]);
        let run = image.run_as_typed(&Vec::from_iter(options), &launch);
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        json!([run.code, answer["outcome"], answer["not_judged"], answer["accepted"]])
    };
    let names = ["-XX:CompileCommand", "MaxGCPauseMillis", "-Djdk.never.tried=2"];
    assert_eq!(doctor(&[]), json!([1, "unknown", shown, []]));
    assert_eq!(doctor(&["-XX", "-XX:Compile", "jdk"]), json!([1, "unknown", shown, []]));
    assert_eq!(doctor(&names[1..]), json!([1, "unknown", shown[..1], shown[1..]]));
    assert_eq!(doctor(&names), json!([0, "used", [], shown]));
    // PowerShell would split the name at its colon.
    let quote = if cfg!(windows) { "'" } else { "" };
    assert_has(
        &image.run_as_typed(&[], &launch).stdout,
        &["Unknown: ", "--pid", &format!("--accept={quote}-XX:CompileCommand{quote}\n")],
    );

    for (key, code, found) in [
        (String::new(), 1, "unknown, with 3 options not judged"),
        ("strict = false".into(), 0, "unknown, with 3 options not judged"),
        (format!("accept = {names:?}"), 0, "(found: used)"),
    ] {
        let file = format!("[[launch]]\nroot = '.'\nworkdir = '/app'\n{key}\ncommand = '{launch}'");
        let checked = run(&["check", &image.cache, "--expect", &image.root.file("a.toml", file)]);
        assert_eq!(checked.code, code);
        assert_has(&checked.stdout, &[found]);
    }
}

#[test]
fn without_a_launch_the_outcome_is_unknown() {
    let image = Image::new(27);
    assert_eq!(image.answer(""), "unknown");
    assert_has(
        &image.run("text", "").stdout,
        &["Unknown: there is no launch", "after `--`", "planted.jar"],
    );
    assert_eq!(image.run_as_typed(&["--require-launch"], "").code, 1);
    assert_eq!(
        image
            .run_as_typed(&["--require-launch"], &format!("/jdk/bin/java {NAMED} -jar planted.jar"))
            .code,
        0
    );
}

#[test]
fn a_launch_that_names_no_cache_is_rejected_and_told_what_the_flag_would_do() {
    let image = Image::new(27);
    for (option, with_flag, sentence) in [
        ("", "used", "it would use the cache."),
        ("-Xmx40g", "rejected", "it would still be rejected."),
        ("-Djdk.never.tried", "unknown", "the outcome would be unknown"),
    ] {
        let launch = format!("/jdk/bin/java {option} -jar planted.jar");
        let doctor = image.run_as_typed(&["--format=json"], &launch);
        let answer: Value = serde_json::from_str(&doctor.stdout).unwrap();
        assert_eq!(
            json!([doctor.code, answer["outcome"], answer["outcome_with_flag"]]),
            json!([1, "rejected", with_flag])
        );
        assert_has(&image.run_as_typed(&[], &launch).stdout, &["names no cache", sentence]);

        let file = format!(
            "[[launch]]\nroot = '.'\nworkdir = '/app'\nstrict = false\ncommand = '{launch}'"
        );
        let checked = run(&["check", &image.cache, "--expect", &image.root.file("a.toml", file)]);
        assert_has(&checked.stdout, &["FAILED", "names no cache", sentence]);
    }
}

#[test]
fn a_launch_without_a_program_to_run_does_not_start() {
    let image = Image::new(27);
    image.zip("app/lib.jar", &[("a/B.class", ""), ("META-INF/versions/21/a/C.class", "")]);
    image.zip("app/hollow.jar", &[(MANIFEST, "Main-Class: a.Gone\n")]);
    image.root.file("app/one", "-Xmx1g");
    image.root.file("app/nested", "-XX:VMOptionsFile=one");
    // The stand-in for the trained jar cannot be opened, and so might hold any class.
    fs::remove_file(image.root.path("app/planted.jar")).unwrap();
    for (words, reason) in [
        ("-cp lib.jar a.B", None),
        ("-cp lib.jar a/C", None),
        ("-XX:VMOptionsFile=one -cp lib.jar a.B", None),
        ("-cp lib.jar a.D", Some("the main class a.D is on no path")),
        ("-jar hollow.jar", Some("the main class a.Gone is on no path")),
        ("-jar lib.jar", Some("lib.jar is no jar with a Main-Class")),
        ("-cp lib.jar", Some("names no main class")),
        ("-cp lib.jar Gone.java", Some("Gone.java does not exist")),
        ("-cp lib.jar -jar", Some("-jar needs a file")),
        ("-cp", Some("-cp needs a value")),
        ("@gone -cp lib.jar a.B", Some("gone: this file of options does not exist")),
        ("-Xmxlots -cp lib.jar a.B", Some("-Xmx*** is malformed")),
        (
            "-XX:VMOptionsFile=one -XX:VMOptionsFile=one -cp lib.jar a.B",
            Some("one -XX:VMOptionsFile"),
        ),
        ("-XX:VMOptionsFile=nested -cp lib.jar a.B", Some("one -XX:VMOptionsFile")),
    ] {
        let printed = image.run("text", &format!("/jdk/bin/java {words}")).stdout;
        assert_eq!(printed.contains("does not start"), reason.is_some(), "{words}: {printed}");
        assert_has(&printed, &["Rejected", reason.unwrap_or_default()]);
    }
}

#[test]
fn the_options_of_the_flight_recorder_only_add_its_module() {
    for image in JDKS.map(Image::new) {
        let problems = |option: &str| {
            let run = image.run("json", &format!("/jdk/bin/java {option} -jar planted.jar"));
            let answer: Value = serde_json::from_str(&run.stdout).unwrap();
            let rejections =
                items(&answer["problems"]).iter().filter(|it| it["effect"] == "rejected");
            rejections.map(|it| it["kind"].clone()).collect::<Value>()
        };
        assert_eq!(problems("-XX:FlightRecorderOptions=stackdepth=128"), json!(["module-option"]));
        assert_eq!(problems("-XX:FlightRecorderOptions="), json!([]));
    }
}

#[test]
fn a_jvm_that_would_not_start_never_uses_the_cache() {
    let image = Image::new(27);
    for options in [
        "-XX:+UseG2GC",
        "-Xnothing",
        "--nothing=1",
        "-XX:+MaxGCPauseMillis",
        "-XX:UseG1GC",
        "-XX:MaxGCPauseMillis=0",
        "-XX:-UseG1GC",
        "-XX:-AOTStubCaching -XX:+UnlockDiagnosticVMOptions",
        "-Xlog:nothing",
        "-Xss1k",
        "-version",
        "-javaagent:absent.jar",
    ] {
        assert!(
            image.java(&format!("{options} -jar planted.jar")).starts_with("rejected "),
            "{options}"
        );
        assert_has(&image.java(&format!("{options} -jar planted.jar")), &["does-not-start"]);
    }
    assert_eq!(
        image.java("-XX:+UseG2GC -XX:+IgnoreUnrecognizedVMOptions -jar planted.jar"),
        "used"
    );
}

#[test]
fn a_zeroed_page_anywhere_is_seen_by_doctor_and_by_check() {
    let (image, whole) = (Image::new(27), fs::read(cache(27)).unwrap());
    let expect = image.root.file("a.toml", "max_size = '1 GB'");
    image.root.file("app/same.aot", &whole);
    assert_eq!(image.java("-XX:AOTCache=same.aot -jar planted.jar"), "used");
    for region in items(&image.info["regions"]) {
        let (mut bytes, start) = (whole.clone(), region["file_offset"].as_u64().unwrap() as usize);
        let page = (start..).step_by(4096).find(|&at| whole[at..at + 4096] != [0; 4096]).unwrap();
        bytes[page..page + 4096].fill(0);
        let damaged = image.root.file("app/damaged.aot", bytes);
        let answer = run(&["doctor", &damaged]);
        assert_eq!(answer.code, 1);
        assert_has(&answer.stdout, &["damaged", region["name"].as_str().unwrap()]);
        assert_has(&error(&["check", &damaged, "--expect", &expect]), &["damaged"]);
        assert_eq!(image.java("-XX:AOTCache=damaged.aot -jar planted.jar"), "rejected cache-path");
    }
}

#[test]
fn a_root_has_only_the_variables_that_are_given() {
    let image = Image::new(27);
    let args = [
        "doctor",
        &image.cache,
        "--root",
        &image.root.path(""),
        "--workdir",
        "/app",
        "--",
        "/jdk/bin/java",
        NAMED,
        "-jar",
        "planted.jar",
    ];
    assert!(
        Command::new(BINARY)
            .args(args)
            .env("JAVA_TOOL_OPTIONS", "-Xmx40g")
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_wrong_working_folder_is_one_problem_that_names_the_right_one() {
    let image = Image::new(27);
    let answer = run(&[
        "doctor",
        &image.cache,
        "--root",
        &image.root.path(""),
        "--format=json",
        "--",
        "/jdk/bin/java",
        NAMED,
        "-jar",
        "planted.jar",
    ]);
    let answer: Value = serde_json::from_str(&answer.stdout).unwrap();
    assert_eq!(
        strings(&answer["problems"], "fix"),
        ["Launch from /app, with the paths of training."]
    );
}

#[test]
fn manifests_give_one_problem_for_each_entry_under_a_limit() {
    let image = Image::new(27);
    let launch = "/jdk/bin/java -cp planted.jar:0.jar Planted";
    let name = |index: usize, entries: String| {
        image.zip(&format!("app/{index}.jar"), &[(MANIFEST, &format!("Class-Path: {entries}\n"))])
    };
    name(0, "x ".repeat(1_000_000));
    assert_eq!(image.answer(launch), "used missing-entry");
    name(0, (0..100).map(|n| format!("x{n} ")).collect());
    assert_has(&image.run("text", launch).stdout, &["... 80 more"]);
    name(0, (0..10_001).map(|n| format!("x{n} ")).collect());
    assert_has(&image.run("text", launch).stderr, &["more than 10000 entries"]);
    (0..2000).for_each(|index| name(index, format!("../app/{}.jar", index + 1)));
    assert_has(&image.run("text", launch).stdout, &["The entry ../app/2000.jar,"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_started_without_confirm_or_where_that_would_write() {
    use std::os::unix::fs::PermissionsExt;
    let image = Image::new(27);
    let (java, app) = (
        image.root.file("jdk/bin/java", "#!/bin/sh\necho \"$@\" > started\necho 'No way'\nexit 1"),
        image.root.path("app"),
    );
    fs::set_permissions(&java, fs::Permissions::from_mode(0o755)).unwrap();
    let doctor = |flags: &[&str], option| {
        run(&[
            &["doctor", &image.cache, "--workdir", &app],
            flags,
            &["--", &java, "-XX:AOTCache=app.aot", option, "-jar", "planted.jar"],
        ]
        .concat())
    };
    assert_eq!(doctor(&[], "-Da=b").code, 0);
    assert_has(&doctor(&["--confirm"], "-XX:AOTCacheOutput=a.aot").stderr, &["was not started"]);
    assert!(!fs::exists(image.root.path("app/started")).unwrap());

    let confirmed = doctor(&["--confirm"], "-Da=b");
    assert_eq!(confirmed.code, 1);
    assert_has(
        &confirmed.stdout,
        &["Rejected", "disagrees with the prediction, which was `used`", "No way"],
    );
    assert!(fs::read_to_string(image.root.path("app/started")).unwrap().starts_with("--dry-run "));
}
