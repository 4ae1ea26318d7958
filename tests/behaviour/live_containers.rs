//! Images that Jib, umoci and skopeo made, a folder that jpackage made, and running JVMs. Each is really started.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

const LOG: &str = "-Xlog:class+load";

/// Jib gives every file of an image the time of one second after 1970 began.
const POM: &str = "<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>probe</artifactId><version>1</version>
  <build><plugins><plugin>
    <groupId>com.google.cloud.tools</groupId><artifactId>jib-maven-plugin</artifactId><version>3.5.2</version>
    <configuration>
      <from><image>scratch</image></from>
      <extraDirectories>
        <paths><path><from>root</from></path></paths>
        <permissions><permission><file>/{bin,lib*,usr,opt}/**</file><mode>755</mode></permission></permissions>
      </extraDirectories>
      <container>
        <workingDirectory>/service</workingDirectory>
        <environment><PATH>/opt/java/bin:/bin</PATH><LD_LIBRARY_PATH>/opt/java/lib:/opt/java/lib/server</LD_LIBRARY_PATH></environment>
        <entrypoint>java,-Xlog:class+load,-XX:AOTCache=app.aot,-jar,app.jar</entrypoint>
      </container>
    </configuration>
  </plugin></plugins></build>
</project>";

/// What each variant changes, as a command in the work folder, and whether its cache is meant to be used.
const VARIANTS: [(&str, &str, bool); 9] = [
    ("good", "true", true),
    (
        "another-folder",
        "umoci config --image $IMAGE --config.workingdir / --config.entrypoint java --config.entrypoint -Xlog:class+load --config.entrypoint -XX:AOTCache=app.aot --config.entrypoint -jar --config.entrypoint /service/app.jar",
        false,
    ),
    (
        "touched-jar",
        "cp app.jar touched.jar && umoci insert --rootless --image $IMAGE touched.jar /service/app.jar",
        false,
    ),
    ("deleted-jar", "umoci insert --rootless --image $IMAGE --whiteout /service/app.jar", false),
    ("large-heap", "umoci config --image $IMAGE --config.env JAVA_TOOL_OPTIONS=-Xmx40g", false),
    ("small-heap", "umoci config --image $IMAGE --config.env JAVA_TOOL_OPTIONS=-Xmx200m", true),
    (
        "no-flag",
        "umoci config --image $IMAGE --config.entrypoint java --config.cmd -Xlog:class+load --config.cmd -jar --config.cmd app.jar",
        false,
    ),
    (
        "shell",
        "umoci config --image $IMAGE --config.workingdir / --config.env 'OPTIONS=-Xlog:class+load -XX:AOTCache=app.aot' --config.entrypoint sh --config.cmd -c --config.cmd 'cd service && exec java $OPTIONS -jar *.jar'",
        true,
    ),
    (
        "opaque-folder",
        "mkdir only && cp -p app.jar only && umoci insert --rootless --image $IMAGE --opaque only /service",
        false,
    ),
];

#[track_caller]
pub fn sh(jvm: &Jvm, script: &str) {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(jvm.work.path("")).env("JAVA_HOME", &jvm.home);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{script}: {}", printed(&output));
}

pub fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

pub fn used_its_cache(output: &Output) -> bool {
    printed(output).contains("Probe source: shared objects file")
}

pub fn doctor(args: &[&str]) -> Value {
    let run = run(&[&["doctor", "--format", "json"], args].concat());
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{args:?}: {run:?}"))
}

/// JDK 25.0.2 can use a cache with a changed jar. That is `stale`: neither `rejected` nor `used`.
#[track_caller]
fn assert_agrees(answer: &Value, started: &Output, is_meant_to_work: bool, case: &str) {
    let expected = match (used_its_cache(started), is_meant_to_work) {
        (true, true) => "used",
        (true, false) => "stale",
        (false, false) => "rejected",
        (false, true) => panic!("{case}: {}", printed(started)),
    };
    assert_eq!(answer["outcome"], expected, "{case}: {answer:#}");
}

/// Starts the entry point of an image that umoci has unpacked, with its own folder and variables.
pub fn start(bundle: &str) -> Output {
    let configuration = fs::read(format!("{bundle}/config.json")).unwrap();
    let process = &serde_json::from_slice::<Value>(&configuration).unwrap()["process"];
    let words = |key: &str| items(&process[key]).iter().map(|it| it.as_str().unwrap());
    let mut command = Command::new("/usr/bin/proot");
    command.args([
        "-r",
        &format!("{bundle}/rootfs"),
        "-b",
        "/proc",
        "-w",
        process["cwd"].as_str().unwrap(),
    ]);
    command.env_clear().envs(words("env").filter_map(|it| it.split_once('=')));
    command.args(words("args")).output().unwrap()
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS, Maven, umoci, skopeo and proot"]
fn doctor_agrees_with_the_jvm_in_each_image() {
    for jvm in each_jdk("Probe") {
        let jar = File::options().write(true).open(jvm.work.path("app.jar")).unwrap();
        jar.set_modified(UNIX_EPOCH + Duration::from_secs(1)).unwrap();
        let cache = jvm.train(&[], &[]);
        jvm.work.file("pom.xml", POM);
        let base = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/spring-boot/base.sh");
        sh(
            &jvm,
            &format!(
                "'{base}' \"$JAVA_HOME\" root; mkdir -p root/service target/classes; cp app.jar app.aot root/service"
            ),
        );
        sh(
            &jvm,
            "mvn --batch-mode --quiet jib:buildTar -Djib.useOnlyProjectCache -Djib.disableUpdateChecks",
        );
        let copy = "skopeo --insecure-policy copy --quiet";
        sh(&jvm, &format!("{copy} docker-archive:target/jib-image.tar oci:images:jib"));
        sh(&jvm, &format!("{copy} oci:images:jib docker-archive:docker.tar:probe:1"));
        sh(
            &jvm,
            &format!(
                "{copy} --dest-compress-format zstd docker-archive:docker.tar oci-archive:zstd.tar"
            ),
        );

        let selection = text(&["select", &cache, "--format", "csv"]);
        for form in ["target/jib-image.tar", "images", "docker.tar", "zstd.tar"] {
            assert!(
                text(&["select", &jvm.work.path(form), "--format", "csv"]) == selection,
                "{form}"
            );
            assert_eq!(doctor(&[&jvm.work.path(form)])["outcome"], "used", "{form}");
        }

        for (name, change, is_meant_to_work) in VARIANTS {
            sh(
                &jvm,
                &format!("IMAGE=images:{name}; umoci tag --image images:jib {name}; {change}"),
            );
            sh(
                &jvm,
                &format!("rm -rf bundle; umoci unpack --rootless --image images:{name} bundle"),
            );
            let started = start(&jvm.work.path("bundle"));
            let answer = doctor(&[&jvm.work.path("images"), "--tag", name]);
            assert_agrees(
                &answer,
                &started,
                is_meant_to_work,
                &format!("{name} on {:?}", jvm.home),
            );
        }

        // umoci looks the user up as a container runtime does, and so does not get as far as a start.
        sh(&jvm, "umoci config --image images:jib --tag stranger --config.user stranger");
        sh(
            &jvm,
            "rm -rf bundle; umoci unpack --rootless --image images:stranger bundle 2>&1 | grep -q 'unable to find user'",
        );
        let answer = doctor(&[&jvm.work.path("images"), "--tag", "stranger"]);
        assert_has(
            answer["problems"][0]["message"].as_str().unwrap(),
            &["does not start", "stranger"],
        );
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn doctor_agrees_with_a_running_jvm_both_ways() {
    for jvm in each_jdk("Probe") {
        jvm.train(&[], &[]);
        for (options, problem) in [
            ("-XX:AOTCache=app.aot", None),
            ("-XX:AOTCache=app.aot -Xmx40g", Some("compressed-oops")),
            ("-XX:AOTCache=other.aot", Some("cache-path")),
            ("-Xmx200m", Some("cache-not-named")),
        ] {
            let mut script = Command::new("sh");
            script.args([
                "-c",
                &format!("exec \"$JAVA\" {LOG} -Dkey=hunter2 -jar app.jar wait hunter2"),
            ]);
            script.env("JAVA", jvm.home.join("bin/java")).env("JDK_JAVA_OPTIONS", options);
            script.env("PASSWORD", "hunter2").current_dir(jvm.work.path(""));
            let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let mut lines =
                BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            let before: Vec<_> = lines.by_ref().take_while(|line| line != "first build").collect();
            let is_used =
                before.iter().any(|line| line.contains("Probe source: shared objects file"));

            let answer = doctor(&["--pid", &child.id().to_string()]);
            drop(child.stdin.take());
            lines.for_each(drop);
            assert!(child.wait().unwrap().success());
            assert_eq!(is_used, problem.is_none(), "{options}");
            assert_eq!(answer["mapped"], is_used, "{options}");
            let [resident, private] =
                ["resident_bytes", "private_bytes"].map(|it| answer["memory"][it].as_u64());
            assert!(
                if is_used { resident >= private && private > Some(0) } else { resident.is_none() },
                "{answer:#}"
            );
            assert_eq!(answer["outcome"] == "used", is_used, "{answer:#}");
            let rejections =
                items(&answer["problems"]).iter().filter(|it| it["effect"] == "rejected");
            let kinds: Vec<_> = rejections.map(|it| &it["kind"]).collect();
            assert_eq!(json!(kinds), json!(problem.as_slice()), "{options}");
            assert_eq!(answer["launch"]["variables"]["JDK_JAVA_OPTIONS"], options);
            assert!(!answer.to_string().contains("hunter2"));
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn doctor_agrees_with_a_launcher_that_jpackage_made() {
    for jvm in each_jdk("Probe") {
        let options = format!("--java-options {LOG} --java-options '-XX:AOTCache=$APPDIR/app.aot'");
        sh(&jvm, "mkdir input; cp app.jar input; cp -rL \"$JAVA_HOME\" runtime || true");
        sh(
            &jvm,
            &format!(
                "\"$JAVA_HOME/bin/jpackage\" --type app-image --name Probe --input input --main-jar app.jar --runtime-image runtime {options}"
            ),
        );
        jvm.tool(
            "java",
            &[
                "-XX:AOTCacheOutput=Probe/lib/app/app.aot",
                "-cp",
                &jvm.work.path("Probe/lib/app/app.jar"),
                "Probe",
            ],
        );
        for (change, is_meant_to_work) in [
            ("true", true),
            ("mkdir moved; mv Probe moved; ln -s moved/Probe Probe", true),
            ("echo java-options=-Xmx40g >> Probe/lib/app/Probe.cfg", false),
            ("sed -i /Xmx40g/d Probe/lib/app/Probe.cfg; touch -d @5 Probe/lib/app/app.jar", false),
        ] {
            sh(&jvm, change);
            // A JDK from conda-forge keeps the libraries that it needs beside its home.
            let mut launcher = Command::new(jvm.work.path("Probe/bin/Probe"));
            let started = launcher.env("LD_LIBRARY_PATH", jvm.home.join("..")).output().unwrap();
            assert!(started.status.success(), "{}", printed(&started));
            assert_agrees(&doctor(&[&jvm.work.path("Probe")]), &started, is_meant_to_work, change);
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_process_keeps_its_cache_when_its_release_is_replaced() {
    for jvm in each_jdk("Timed") {
        let cache = jvm.train(&[], &["say"]);
        let release = |name: &str| {
            fs::create_dir(jvm.work.path(name)).unwrap();
            fs::copy(&cache, jvm.work.path(&format!("{name}/app.aot"))).unwrap();
            sh(&jvm, &format!("ln -sfn {name} current"));
        };
        release("old");
        let mut java = Command::new(jvm.home.join("bin/java"));
        java.args([
            "-XX:AOTMode=on",
            "-XX:AOTCache=current/app.aot",
            "-jar",
            "app.jar",
            "say",
            "hang",
        ]);
        let mut child = java.current_dir(jvm.work.path("")).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        release("new");
        fs::remove_dir_all(jvm.work.path("old")).unwrap();
        let answer = run(&["doctor", "--pid", &child.id().to_string()]);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_has(
            &answer.stdout,
            &["Used: this process has the cache mapped", "of resident memory"],
        );
    }
}

/// Some builds reject the cache here, and others do not notice that the jar of training is missing.
#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_launch_from_a_subfolder_is_never_told_to_put_a_jar_back() {
    for jvm in each_jdk("Timed") {
        let (cache, folder) = (jvm.train(&[], &["say"]), jvm.work.path("classes"));
        let java = jvm.home.join("bin/java").display().to_string();
        for launch in [&["-jar", "../app.jar"][..], &["-cp", "app.jar", "Timed"]] {
            let doctor =
                ["doctor", &cache, "--workdir", &folder, "--", &java, "-XX:AOTCache=../app.aot"];
            let answer = run(&[&doctor, launch].concat());
            assert_has(&answer.stdout, &["lead nowhere from this working folder"]);
            assert!(answer.code == 1 && !answer.stdout.contains("Put it back"), "{answer:?}");
        }
    }
}
