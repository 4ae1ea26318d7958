//! Runs the manual's examples that need an application, with `Planted.java` as that application.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::live_jvm::{Jvm, each_jdk};
use crate::manual::{blocks, pages};
use crate::support::*;

/// Makes the files that the examples name.
const SET_UP: &str = r#"
# umoci rounds the time of a file to a second.
touch -d 2025-01-01 app.jar
java -XX:AOTCacheOutput=old.aot -jar app.jar
"$EXAMPLE/base.sh" "$JAVA_HOME" root
java -Xbatch -XX:AOTCacheOutput=app.aot -jar app.jar
java -XX:AOTCache=app.aot "$LOG_OPTION" -jar app.jar
mkdir root/app target
cp -p app.jar app.aot root/app
ln -s /opt/java/bin/java root/bin/java
umoci init --layout image
umoci new --image image:latest
umoci insert --rootless --image image:latest root /
umoci config --image image:latest --config.workingdir /app --config.env PATH=/opt/java/bin \
  --config.entrypoint java --config.cmd -XX:AOTCache=app.aot --config.cmd -jar --config.cmd app.jar
tar -cf image.tar -C image .
for copy in release-1.tar release-2.tar target/jib-image.tar; do ln image.tar $copy; done
for copy in run1.aot run2.aot run3.aot; do cp app.aot $copy; done
aotscope rules top-level >mine.toml
"#;

/// No Docker engine runs here, so the image is the archive from above.
const DOCKER: &str = "docker() { cat image.tar; }";

/// These build the project, its releases and its example. `.ci/run` runs them, or a form of them that fits in its time.
const BUILDS: [&str; 3] = ["dist/build", "java -jar aotscope-", "JAVA_HOME=/path/to/jdk examples/"];

fn shell(jvm: &Jvm, script: &str) -> (Option<i32>, String) {
    let folders = [jvm.home.join("bin"), Path::new(BINARY).parent().unwrap().into()];
    let usual = env::var_os("PATH").unwrap();
    let output = Command::new("bash")
        .args(["-e", "-o", "pipefail", "-c", &format!("{DOCKER}\n{script}")])
        .current_dir(jvm.work.path(""))
        .env("PATH", env::join_paths(folders.into_iter().chain(env::split_paths(&usual))).unwrap())
        .env("JAVA_HOME", &jvm.home)
        .env("EXAMPLE", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/spring-boot"))
        .env("LOG_OPTION", LOG_OPTION)
        .env("DB_PASSWORD", "in-no-cache-4711")
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[track_caller]
fn succeed(jvm: &Jvm, script: &str) {
    let (code, printed) = shell(jvm, script);
    assert_eq!(code, Some(0), "{script}\n{printed}");
}

/// The commands of a Dockerfile or a workflow that start `java` or `aotscope`.
fn commands_in(file: &str) -> String {
    let joined = file.replace("\\\n", "");
    let commands = joined.lines().filter_map(|line| {
        let command = line.trim_start_matches(['-', ' ']);
        let command = command.strip_prefix("RUN ").or(command.strip_prefix("run: "))?;
        // What comes before is a mount, or a script that puts load on the service.
        let start = command.rfind("aotscope ").or(command.find("java "))?;
        Some(&command[start..])
    });
    Vec::from_iter(commands).join("\n")
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS and umoci"]
fn every_command_and_typed_file_of_the_manual_works() {
    let jvm = each_jdk("Planted").next().unwrap();
    succeed(&jvm, SET_UP);
    // Planted is no nested jar, so links stand for its unpacked form.
    symlink("..", jvm.work.path("target/app")).unwrap();
    symlink("app.jar", jvm.work.path("shop.jar")).unwrap();
    symlink("../app.jar", jvm.work.path("target/shop.jar")).unwrap();

    let mut examples = 0;
    for page in pages().into_iter().filter(|page| page != "README.md") {
        let mut scripts = blocks(&page, "sh");
        scripts.retain(|script| !BUILDS.iter().any(|build| script.starts_with(build)));
        let files = [blocks(&page, "yaml"), blocks(&page, "dockerfile")].concat();
        scripts.extend(files.iter().map(|file| commands_in(file)));
        for script in scripts {
            assert!(!script.is_empty(), "{page}");
            // Trainings must be alike, or the examples that compare them would fail.
            let script = script.replace(" --training-load", "");
            succeed(&jvm, &script.replace("-XX:AOTCacheOutput", "-Xbatch -XX:AOTCacheOutput"));
            examples += 1;
        }
    }
    assert_eq!(examples, 14, "the README has a test of its own");

    // An example of expectations is about another application, so it may fail, but it must be understood.
    succeed(&jvm, "aotscope snapshot app.aot -o baseline.json; cp app.jar apm.jar");
    for page in pages() {
        for file in blocks(&page, "toml") {
            fs::write(jvm.work.path("example.toml"), &file).unwrap();
            let command = match file.lines().find(|line| line.starts_with('[')).unwrap() {
                "[[pass]]" => "select app.aot --rule example.toml",
                "[[method]]" => "test $(cp example.toml a.case.toml && echo a.case.toml)",
                table if table.starts_with("[body") => {
                    "info \"$EXAMPLE/../../tests/fixtures/jdk26/planted.aot.gz\" --layout example.toml"
                }
                _ => "check app.aot --expect example.toml",
            };
            let (code, printed) = shell(&jvm, &format!("aotscope {command}"));
            assert!(matches!(code, Some(0 | 1)), "{page}: {file}\n{printed}");
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS, Maven and curl"]
fn the_readme_tells_a_good_training_from_health_checks_and_measures_gates_and_tests_it() {
    let jvm = each_jdk("Planted").next().unwrap();
    succeed(
        &jvm,
        r#"tar -c --exclude target -C "$EXAMPLE/../.." examples/spring-boot examples/rules | tar -x"#,
    );
    let steps = blocks("README.md", "sh");
    assert!(steps[0].starts_with("cargo install"));
    let steps = steps[1..].concat().replace("--runs 3", "--runs 1");
    let changed_rule = "sed -i s/35/36/ ../../rules/no-tiny-a2.toml\naotscope test ../../rules";
    let script =
        format!("set +e; trap 'echo \"exit $?: $BASH_COMMAND\"' ERR\n{steps}{changed_rule}");
    let printed = shell(&jvm, &script).1;

    let lines_with =
        |start: &str| Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix(start)));
    let failed =
        ["1: aotscope check health.aot --expect gate.toml", "1: aotscope test ../../rules"];
    assert_eq!(lines_with("exit "), failed, "{printed}");
    let is_good = lines_with("Verdict: ").into_iter().map(|it| it.starts_with("well trained"));
    assert_eq!(Vec::from_iter(is_good), [true, false], "{printed}");
    assert_has(&printed, &["com.example.shop.Checkout::order", "a warm round", "Passed: 1 case"]);
}
