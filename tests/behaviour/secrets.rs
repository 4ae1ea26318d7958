//! No answer and no error has a secret of a launch, wherever the launch comes from. Each secret here starts with `hunter`.

use aotscope::check::{CheckOptions, Expectations};
use aotscope::doctor::{Deployment, Diagnosis, ImageOptions};

use crate::archives::{PLAIN, archive};
use crate::containers::{doctor, good, shell};
use crate::image::{Image, NAMED};
use crate::support::*;

/// Each leads to another message.
const OPTIONS: [&str; 20] = [
    "-Ddb.password=hunter",
    "-Djdk.http.proxyPassword=hunter",
    "-Djava.security.manager=hunter",
    "-Djdk.module.validation=hunter",
    "-Dcom.sun.management.jmxremote.password=hunter",
    "-javaagent:apm.jar=licenseKey=hunter",
    "-agentlib:jdwp=address=hunter",
    "-agentpath:/apm.so=hunter",
    "-Xrunjdwp:hunter",
    "-XX:OnError=hunter",
    "-XX:StartFlightRecording=filename=hunter",
    "-XX:MaxHeapSize=hunter",
    "-XX:+UseG1GC=hunter",
    "-XX:NoSuchFlag=hunter",
    "-XX:DumpLoadedClassList=hunter",
    "--token=hunter",
    "-Ddb.password=my hunter2",
    "'-Xmx1g -Ddb.password=hunter'",
    "'-XX:AOTCache=app.aot -Ddb.password=hunter'",
    "'-Djava.class.path=planted.jar -Durl=a:hunter'",
];

#[track_caller]
fn assert_clean(run: &Run) {
    let printed = [&*run.stdout, &run.stderr].concat();
    assert!(!printed.is_empty() && !printed.contains("hunter"), "{printed}");
}

#[test]
fn an_image_shows_its_launch_with_the_values_masked() {
    let script = "exec java -XX:AOTCache=app.aot -Xmx1g -Ddb.password=$DB_PASSWORD -jar planted.jar --token hunter3";
    let variables = [
        "PATH=/bin:/opt/jdk/bin",
        "DB_PASSWORD=hunter1",
        "JAVA_TOOL_OPTIONS=-Dstore=hunter2 -Xss1m",
    ];
    let image = shell(script).with("Env", variables);
    let answer: serde_json::Value =
        serde_json::from_str(&doctor(&image, &["--format=json"]).stdout).unwrap();
    let launch = serde_json::json!({
        "words": ["java", "-XX:AOTCache=app.aot", "-Xmx1g", "-Ddb.password=***", "-jar", "planted.jar", "***", "***"],
        "folder": "/app",
        "launchers": [],
        "variables": {"DB_PASSWORD": "***", "JAVA_TOOL_OPTIONS": "-Dstore=*** -Xss1m"},
    });
    assert_eq!((&answer["outcome"], &answer["launch"]), (&"used".into(), &launch));
    assert_clean(&doctor(&image, &[]));

    let scratch = Scratch::new();
    let path = scratch.file("image.tar", archive(&image.oci(PLAIN)));
    let examination = Deployment::open(&path, &ImageOptions::default()).unwrap().examine().unwrap();
    let debug = format!("{:?}", Diagnosis::of_examination(&examination));
    assert!(debug.contains("-Ddb.password=***") && !debug.contains("hunter"));
}

#[test]
fn no_reason_quotes_the_value_of_an_option() {
    let image = Image::new(27);
    for option in OPTIONS {
        let tables = [
            format!("command = \"/jdk/bin/java {NAMED} {option} -cp planted.jar Planted hunter\""),
            format!(
                "command = '/jdk/bin/java {NAMED} Planted'\nenv = {{ JAVA_TOOL_OPTIONS = \"{option}\" }}"
            ),
        ];
        let file =
            tables.map(|it| format!("[[launch]]\nroot = '.'\nworkdir = '/app'\n{it}\n")).concat();
        let file = image.root.file("gate.toml", file);
        assert_clean(&run(&["check", &image.cache, "--expect", &file, "--format=junit"]));
        let requirements = aotscope::Cache::open(&image.cache).unwrap().requirements().unwrap();
        let expectations =
            Expectations::open(&file, &CheckOptions::default().with_requirements(requirements));
        assert!(!format!("{expectations:?}").contains("hunter"), "{option}");

        let in_script = shell(&format!("java -XX:AOTCache=app.aot {option} -jar planted.jar"));
        for format in ["--format=text", "--format=json"] {
            assert_clean(&doctor(&in_script, &[format]));
        }
    }
}

#[test]
fn no_error_quotes_a_launch() {
    for image in [
        shell("java ${PASSWORD:=hunter}"),
        shell("hunter; java"),
        shell("cd hunter && java"),
        shell("'PASSWORD=hunter' java"),
        good().with("Entrypoint", ["java -Dpassword=hunter -jar planted.jar"]),
        good().with("Entrypoint", ["java", "-jar", "planted.jar --token hunter"]),
        good().with("Entrypoint", ["java", "@options --token hunter"]),
        good().with("Entrypoint", "java -Dpassword=hunter"),
        good().with("Env", ["PATH=/opt/jdk/bin", "JAVA_TOOL_OPTIONS=-Dpassword='hunter"]),
    ] {
        let run = doctor(&image, &[]);
        assert_ne!(run.code, 0);
        assert_clean(&run);
    }
    assert_clean(&doctor(&good(), &["--env", "hunter"]));

    let scratch = Scratch::new();
    for keys in [
        "env = 'PASSWORD=hunter'",
        "env = { PASSWORD = hunter }",
        "command = 'java -Da=hunter",
        "comand = 'hunter'",
    ] {
        let refused = run(&[
            "check",
            cache(27),
            "--expect",
            &scratch.file("a.toml", format!("[[launch]]\n{keys}")),
        ]);
        assert_has(&refused.stderr, &["a.toml: line 2: "]);
        assert_clean(&refused);
    }
}

#[cfg(unix)]
#[test]
fn what_a_dry_run_prints_is_masked() {
    let image = Image::new(27);
    let echo = "#!/bin/sh\necho \"$@\"\necho \"key is hunter1, pin 42, url%3Dhunter2; $DB_PASSWORD\"\nexit 1";
    let java = image.root.file("jdk/bin/java", echo);
    std::fs::set_permissions(&java, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    image.root.file("app/options", "-Durl=https://user:hunter2@host/");
    let doctor =
        ["doctor", &image.cache, "--confirm", "--workdir", &image.root.path("app"), "--", &java];
    let launch = [
        "-XX:AOTCache=app.aot",
        "-Dagent=id:hunter1,42",
        "@options",
        "-jar",
        "planted.jar",
        "hunter3",
    ];
    let run = run_with(&[&doctor[..], &launch].concat(), &[("DB_PASSWORD", "hunter 4")], &[]);
    assert_has(
        &run.stdout,
        &["-Dagent=*** @options -jar planted.jar ***", "key is ***, pin ***, url%3D***; ***"],
    );
    assert_clean(&run);
}
