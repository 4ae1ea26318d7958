//! Images that start through a launcher. `live_launchers` and the library's own tests have the real launchers as judges.

use std::fs;

use serde_json::{Value, json};
use tar::EntryType;

use crate::archives::*;
use crate::containers::{answer, diagnosis, doctor, good};
use crate::support::*;

const JVM: &str = "layers/paketo-buildpacks_bellsoft-liberica";
const BOOT: &str = "layers/paketo-buildpacks_spring-boot";
const RED_HAT: &str = "opt/jboss/container";

fn metadata(boot_version: &str) -> String {
    format!(
        r#"buildpacks = [
            {{ id = "paketo-buildpacks/bellsoft-liberica", version = "11.5.1", api = "0.7" }},
            {{ id = "paketo-buildpacks/spring-boot", version = "{boot_version}", api = "0.7" }},
        ]
        processes = [{{ type = "web", command = ["java"], args = ["-jar", "planted.jar"], direct = true }}]"#
    )
}

fn paketo() -> Container {
    let helpers = "debug-9 java-opts jfr jmx link-local-dns memory-calculator nmt".split(' ');
    let layer = helpers
        .fold(Layer::new(), |layer, name| {
            layer.file(&format!("{JVM}/helper/exec.d/{name}"), "never run")
        })
        .file("cnb/lifecycle/launcher", "never run")
        .link(EntryType::Symlink, "cnb/process/web", "/cnb/lifecycle/launcher")
        .file("layers/config/metadata.toml", metadata("5.35.0"))
        .link(EntryType::Symlink, &format!("{JVM}/jre/bin"), "/opt/jdk/bin")
        .file(&format!("{BOOT}/helper/exec.d/performance"), "never run")
        .file(&format!("{BOOT}/helper/exec.d/spring-cloud-bindings"), "never run")
        .file(&format!("{BOOT}/Performance/env.launch/BPL_JVM_AOTCACHE_ENABLED.default"), "true")
        .link(EntryType::Link, "app/application.aot", "app/app.aot");
    let variables =
        ["PATH=/cnb/process:/cnb/lifecycle:/bin", "CNB_PLATFORM_API=0.14", "CNB_APP_DIR=/app"];
    good().with_layer(layer).with("Entrypoint", ["/cnb/process/web"]).with("Env", variables)
}

/// Its scripts are stand-ins. They have only the expressions by which the real ones are known.
fn red_hat() -> Container {
    let known: toml::Table = fs::read_to_string("formats/launchers.toml").unwrap().parse().unwrap();
    let script = |name: &str, more: &str| {
        let parts =
            known["red_hat"][name]["has"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        Vec::from_iter(parts.chain([more])).join("\n")
    };
    let layer = Layer::new()
        .file("bin/bash", "never run")
        .file("bin/awk", "never run")
        .file(&format!("{RED_HAT}/java/run/run-java.sh"), script("run-java.sh", ""))
        .file(&format!("{RED_HAT}/java/jvm/debug-options"), script("debug-options", ""))
        .file(
            &format!("{RED_HAT}/java/jvm/java-default-options"),
            script("java-default-options", "$JBOSS_CONTAINER_OPENJDK_JRE_MODULE"),
        );
    let variables = [
        "PATH=/bin:/opt/jdk/bin",
        "JAVA_APP_DIR=/app",
        "JAVA_OPTS_APPEND=-XX:AOTCache=app.aot",
        &format!("JBOSS_CONTAINER_JAVA_JVM_MODULE=/{RED_HAT}/java/jvm"),
        &format!("JBOSS_CONTAINER_OPENJDK_JRE_MODULE=/{RED_HAT}/openjdk/jre"),
    ];
    let start = [format!("/{RED_HAT}/java/run/run-java.sh")];
    good()
        .with_layer(layer)
        .with("Entrypoint", start)
        .with("Env", variables)
        .with("WorkingDir", "/")
}

fn gradle(edit: impl Fn(String) -> String) -> Container {
    let script = edit(fs::read_to_string("tests/fixtures/launchers/gradle-9.3.1").unwrap());
    let layer = ["xargs", "sed", "tr"]
        .iter()
        .fold(Layer::new(), |layer, name| layer.file(&format!("bin/{name}"), "never run"))
        .file(
            "app/bin/planted",
            script.replace("$APP_HOME/lib/planted.jar", "$APP_HOME/planted.jar"),
        );
    good().with_layer(layer).with("Entrypoint", ["bin/planted"])
}

fn with(image: &Container, variables: &[&str]) -> Value {
    diagnosis(image, &Vec::from_iter(variables.iter().flat_map(|it| ["--env", it])))
}

/// On Windows the words are quoted for PowerShell, so this leaves out all quotes.
#[track_caller]
fn first_fix(image: &Container, variables: &[&str]) -> String {
    with(image, variables)["problems"][0]["fix"].as_str().unwrap().replace('\'', "")
}

#[test]
fn a_paketo_image_is_judged_with_its_helpers_and_its_fixes_name_its_variables() {
    let image = paketo();
    let plain = with(&image, &[]);
    assert_eq!(
        (&plain["outcome"], &plain["launch"]["launchers"]),
        (&json!("used"), &json!(["paketo"]))
    );
    for (variable, fix) in [
        ("BPL_JVM_AOTCACHE_ENABLED=false", "Set BPL_JVM_AOTCACHE_ENABLED=true."),
        ("BPL_DEBUG_ENABLED=true", "Set BPL_DEBUG_ENABLED=false."),
        ("BPL_JVM_THREAD_COUNT=many", "Correct that variable, or unset it."),
        (
            "BPL_JMX_ENABLED=true",
            "Set BPL_JMX_ENABLED=false, or build the image with TRAINING_RUN_JAVA_TOOL_OPTIONS=--add-modules=jdk.management.agent.",
        ),
    ] {
        assert_eq!(first_fix(&image, &[variable]), fix);
    }
    let secret =
        doctor(&image, &["--env", "JAVA_OPTS=-Dpassword=hunter2 -agentlib:jdwp=hunter2"]).stdout;
    assert!(secret.contains("out of JAVA_OPTS") && !secret.contains("hunter2"), "{secret}");
    #[cfg(unix)]
    insta::assert_snapshot!(doctor(&image, &["--env", "BPL_JMX_ENABLED=true"]).stdout);
}

#[test]
fn a_heap_that_follows_the_container_has_a_limit() {
    let mebibytes = |image: &Container, variables: &[&str]| {
        Some(with(image, variables)["memory_limit"].as_u64()? >> 20)
    };
    // The largest heap with compressed oops, and then 10 for buffers, 13 of metaspace, 240 for code and 250 stacks.
    assert_eq!(mebibytes(&paketo(), &[]), Some(32_736 + 10 + 13 + 240 + 250));
    assert_eq!(mebibytes(&paketo(), &["JAVA_OPTS=-XX:MaxRAMPercentage=10"]), Some(33_249));
    assert_eq!(mebibytes(&paketo(), &["JAVA_OPTS=-Xmx2g"]), None);
    assert_eq!(mebibytes(&paketo(), &["JDK_JAVA_OPTIONS=-Xmx2g"]), None);
    assert_eq!(mebibytes(&red_hat(), &[]), Some(32_766 * 100 / 80));
    assert_eq!(mebibytes(&red_hat(), &["JAVA_MAX_MEM_RATIO=0"]), None);
}

#[test]
fn a_part_of_a_launcher_that_is_not_known_makes_the_outcome_unknown() {
    let over =
        |image: Container, path: &str, text: &str| image.with_layer(Layer::new().file(path, text));
    let helper = format!("{JVM}/helper/exec.d/new");
    let defaults = format!("{RED_HAT}/java/jvm/java-default-options");
    let cache = "JAVA_TOOL_OPTIONS=-XX:AOTCache=app.aot";
    for (image, variable, part) in [
        (over(paketo(), &helper, "never run"), "A=", &*format!("/{helper}")),
        (
            over(paketo(), "layers/config/metadata.toml", &metadata("6.0.0")),
            "A=",
            "paketo-buildpacks/spring-boot",
        ),
        (paketo(), "CNB_PLATFORM_API=0.16", "CNB_PLATFORM_API"),
        (paketo(), "BPL_NEW_FEATURE=true", "BPL_NEW_FEATURE"),
        (over(red_hat(), "app/run-env.sh", "JAVA_OPTS="), "A=", "/app/run-env.sh"),
        (over(red_hat(), &defaults, "echo -XX:+UseZGC"), "A=", &format!("/{defaults}")),
        (gradle(|it| it.replace("\nexec ", "\ncd /\nexec ")), cache, "/app/bin/planted"),
    ] {
        let unknown = with(&image, &[variable]);
        assert_eq!(
            (&unknown["outcome"], &unknown["not_judged"]),
            (&json!("unknown"), &json!([part]))
        );
        // That part might as well take out the option that rejects the cache.
        assert_eq!(
            with(&image, &[variable, "_JAVA_OPTIONS=-XX:AOTMode=off"])["outcome"],
            "unknown"
        );
        assert_eq!(
            diagnosis(&image, &["--env", variable, "--accept", part])["outcome"],
            "used",
            "{part}"
        );
    }
    // An unknown helper might also bring a cache.
    let without_cache = Layer::new()
        .file("app/.wh.app.aot", "")
        .file("app/.wh.application.aot", "")
        .file(&helper, "");
    assert_eq!(answer(&paketo().with_layer(without_cache), &[]), "unknown cache-not-named");
}

#[test]
fn red_hats_script_has_a_variable_for_each_fix() {
    let image = red_hat();
    assert_eq!(answer(&image, &[]), "used code-collector");
    assert_eq!(
        first_fix(&image, &[]),
        "Set GC_CONTAINER_OPTIONS=-XX:+UseG1GC, or train with -XX:+UseParallelGC."
    );
    assert_eq!(answer(&image, &["--env", "GC_CONTAINER_OPTIONS=-XX:+UseG1GC"]), "used");
    assert_eq!(
        first_fix(&image, &["JAVA_OPTS_APPEND=-XX:AOTCache=app.aot -XX:+UseG1GC"]),
        "Take -XX:+UseG1GC out of JAVA_OPTS_APPEND, and set GC_CONTAINER_OPTIONS=-XX:+UseG1GC."
    );
    assert_eq!(first_fix(&image, &["JAVA_DEBUG=false"]), "Unset JAVA_DEBUG.");
    assert_eq!(
        first_fix(&image, &["JAVA_APP_JAR=other.jar"]),
        "Set JAVA_APP_JAR to the path of the jar."
    );
    assert_eq!(first_fix(&image, &["JAVA_OPTS="]), "Add -XX:AOTCache=/app/app.aot to JAVA_OPTS.");
    assert_has(
        &doctor(&image, &["--env", "JAVA_OPTS=-Xmx1g"]).stdout,
        &["JAVA_OPTS is set, so JAVA_OPTS_APPEND is ignored."],
    );

    // The images of JDK 25 turn on compact headers, which a training by plain `java` does not have.
    let options = "jvm_specific_options() { echo -XX:+UseCompactObjectHeaders; }";
    let image =
        image.with_layer(Layer::new().file(&format!("{RED_HAT}/openjdk/jre/jvm-options"), options));
    assert_eq!(
        first_fix(&image, &[]),
        "Set JAVA_COMPACT_OBJECT_HEADERS=false, or train with -XX:+UseCompactObjectHeaders."
    );
    assert_eq!(with(&image, &["JAVA_COMPACT_OBJECT_HEADERS=false"])["outcome"], "used");
}

#[test]
fn gradles_script_is_read_as_its_build_left_it() {
    let plain = gradle(|it| it);
    assert_eq!(first_fix(&plain, &[]), "Add -XX:AOTCache=/app/app.aot to PLANTED_OPTS.");
    assert_eq!(
        first_fix(&plain.with("Cmd", ["-XX:AOTCache=app.aot"]), &[]),
        "Add -XX:AOTCache=app.aot to PLANTED_OPTS."
    );
    let with_option = |option: &'static str| gradle(move |it| it.replace("\"-Xss1m\"", option));
    assert_eq!(answer(&with_option(r#""-XX:AOTCache='"$APP_HOME"'/app.aot""#), &[]), "used");
    assert_eq!(
        first_fix(&with_option(r#""-XX:AOTCache=$APP_HOME/app.aot""#), &[]),
        "Replace -XX:AOTCache=$APP_HOME/app.aot with -XX:AOTCache=/app/app.aot in applicationDefaultJvmArgs."
    );
    let open_quote = doctor(&gradle(|it| it), &["--env", "JAVA_OPTS=-Dname=it's"]);
    assert_eq!(open_quote.code, 2);
    assert_has(&open_quote.stderr, &["JAVA_OPTS", "Close each quote"]);
}
