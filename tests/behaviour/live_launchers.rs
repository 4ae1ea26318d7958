//! A Paketo image and a Gradle distribution, really started with each variable that matters, and again after each fix.

use std::collections::BTreeMap;
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::Value;

use crate::live_containers::{doctor, printed, sh, used_its_cache};
use crate::live_jvm::each_jdk;
use crate::support::*;

type Variables = BTreeMap<String, String>;

/// Lays out what Paketo's buildpacks write, around the real launcher and the real helpers of the JVM.
/// The helper `performance` of Spring Boot's buildpack is a stand-in, written from its source.
const PAKETO_IMAGE: &str = r#"
"$BASE" "$JAVA_HOME" root
jvm=/layers/paketo-buildpacks_bellsoft-liberica boot=/layers/paketo-buildpacks_spring-boot
mkdir -p root/cnb/lifecycle root/cnb/process root/layers/config root/workspace root/etc root/dev root/proc root/sys/fs/cgroup root$jvm/helper/exec.d \
  root$jvm/java-security-properties/env.launch root$boot/helper/exec.d root$boot/Performance/env.launch
cp "$AOTSCOPE_PAKETO/launcher" root/cnb/lifecycle
ln -s /cnb/lifecycle/launcher root/cnb/process/web
cp "$AOTSCOPE_PAKETO/helper" root$jvm/helper
for helper in debug-9 java-opts jfr jmx jvm-heap link-local-dns memory-calculator nmt openssl-certificate-loader \
  security-providers-classpath-9 security-providers-configurer; do ln -s $jvm/helper/helper root$jvm/helper/exec.d/$helper; done
mv root/opt/java root$jvm/jre
mkdir root$jvm/jre/env.launch
put() { printf %s "$2" >"root$1"; }
put $jvm/jre/env.launch/JAVA_HOME.default $jvm/jre
put $jvm/jre/env.launch/BPI_APPLICATION_PATH.default /workspace
put $jvm/jre/env.launch/BPI_JVM_CLASS_COUNT.default 28000
put $jvm/jre/env.launch/BPI_JVM_CACERTS.default $jvm/jre/lib/security/cacerts
put $jvm/jre/env.launch/JAVA_TOOL_OPTIONS.append -XX:+ExitOnOutOfMemoryError
put $jvm/jre/env.launch/JAVA_TOOL_OPTIONS.delim ' '
put $jvm/java-security-properties/java-security.properties ''
put $jvm/java-security-properties/env.launch/JAVA_TOOL_OPTIONS.append -Djava.security.properties=$jvm/java-security-properties/java-security.properties
put $jvm/java-security-properties/env.launch/JAVA_TOOL_OPTIONS.delim ' '
put $boot/Performance/env.launch/BPL_JVM_AOTCACHE_ENABLED.default true
put /etc/resolv.conf ''
put /etc/hosts '127.0.0.1 localhost'
cat >root$boot/helper/exec.d/performance <<'END'
#!/bin/sh
[ "$BPL_JVM_AOTCACHE_ENABLED" != true ] || echo "JAVA_TOOL_OPTIONS = '$JAVA_TOOL_OPTIONS -XX:AOTCache=application.aot'" >&3
END
chmod +x root$boot/helper/exec.d/performance
cat >root/layers/config/metadata.toml <<'END'
buildpacks = [
  { id = "paketo-buildpacks/bellsoft-liberica", version = "11.5.1", api = "0.7" },
  { id = "paketo-buildpacks/spring-boot", version = "5.35.0", api = "0.7" },
]
[[processes]]
type = "web"
command = ["java"]
args = ["-Xlog:class+load", "-cp", "runner.jar", "Probe"]
direct = true
buildpack-id = "paketo-buildpacks/spring-boot"
END
cp app.jar root/workspace/runner.jar
touch -d @315532801 root/workspace/runner.jar
(cd root/workspace && "$JAVA_HOME/bin/java" $TRAINING -XX:AOTCacheOutput=application.aot -cp runner.jar Probe)
rm -rf image
umoci init --layout image
umoci new --image image:app
umoci insert --rootless --image image:app root /
umoci config --image image:app --config.entrypoint /cnb/process/web --config.workingdir /workspace $SETTINGS
"#;

const PAKETO_VARIABLES: [&str; 2] =
    ["PATH=/cnb/process:/cnb/lifecycle:/bin", "CNB_PLATFORM_API=0.14"];

const GRADLE_BUILD: &str = r#"
plugins { id 'application' }
application { mainClass = 'Probe'; applicationDefaultJvmArgs = ['-Xlog:class+load', '-XX:AOTCache=HOME/app.aot'] }
startScripts.doLast { unixScript.text = unixScript.text.replace('=HOME/', '=\'"$APP_HOME"\'/') }
"#;

fn variables(text: &str) -> Variables {
    text.split(';')
        .filter_map(|it| it.split_once('='))
        .map(|(name, it)| (name.into(), it.into()))
        .collect()
}

fn diagnosis(path: &str, variables: &Variables) -> Value {
    let options =
        Vec::from_iter(variables.iter().map(|(name, value)| format!("--env={name}={value}")));
    doctor(&Vec::from_iter([path].into_iter().chain(options.iter().map(String::as_str))))
}

/// Does what the first choice of a fix says.
fn apply(fix: &str, variables: &mut Variables) {
    let first_choice = fix.trim_end_matches('.').split(", or ").next().unwrap();
    for step in first_choice.split(", and ") {
        let words = shlex::split(step).unwrap();
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let mut edit = |name: &str, old: &str, new: &str| {
            let value = variables.entry(name.into()).or_default();
            *value =
                if old.is_empty() { format!("{value} {new}") } else { value.replace(old, new) };
        };
        match (&*words[0].to_lowercase(), &words[1..]) {
            ("add", [option, "to", name]) => edit(name, "", option),
            ("take", [option, "out", "of", name]) => edit(name, option, ""),
            ("replace", [old, "with", new, "in", name]) => edit(name, old, new),
            ("set", [setting]) => variables.extend(self::variables(setting)),
            _ => panic!("this fix names no variable: {fix}"),
        }
    }
}

/// Each case is some variables, and whether the cache is meant to be used with them.
fn assert_agrees(path: &str, cases: &[(&str, bool)], start: impl Fn(&Variables) -> Output) {
    for &(case, is_meant_to_work) in cases {
        let mut variables = variables(case);
        let (answer, started) = (diagnosis(path, &variables), start(&variables));
        assert_eq!(used_its_cache(&started), is_meant_to_work, "{case}: {}", printed(&started));
        assert_eq!(
            answer["outcome"],
            if is_meant_to_work { "used" } else { "rejected" },
            "{case}: {answer:#}"
        );
        if !is_meant_to_work {
            let rejections =
                items(&answer["problems"]).iter().filter(|it| it["effect"] == "rejected");
            rejections.for_each(|it| apply(it["fix"].as_str().unwrap(), &mut variables));
            assert!(used_its_cache(&start(&variables)), "{case} became {variables:?}");
            assert_eq!(
                diagnosis(path, &variables)["outcome"],
                "used",
                "{case} became {variables:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS, AOTSCOPE_PAKETO, umoci and user namespaces"]
fn doctor_agrees_with_a_real_start_of_a_paketo_image() {
    for jvm in each_jdk("Probe") {
        let build = |training: &str| {
            let base = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/spring-boot/base.sh");
            let settings = PAKETO_VARIABLES.map(|it| format!("--config.env {it}")).join(" ");
            sh(
                &jvm,
                &format!(
                    "BASE='{base}' TRAINING='{training}' SETTINGS='{settings}'\n{PAKETO_IMAGE}"
                ),
            );
        };
        let start_with = |memory: u64, variables: &Variables| {
            jvm.work.file("root/sys/fs/cgroup/memory.max", memory.to_string());
            // The launcher finds `java` with a system call that proot does not translate.
            let script = "/bin/mount --rbind /proc root/proc && /bin/mount --rbind /dev root/dev && exec /usr/sbin/chroot root /cnb/process/web";
            let mut command = Command::new("/usr/bin/unshare");
            command
                .args(["--map-root-user", "--mount", "/bin/sh", "-c", script])
                .current_dir(jvm.work.path(""));
            command
                .env_clear()
                .envs(self::variables(&PAKETO_VARIABLES.join(";")))
                .envs(variables)
                .output()
                .unwrap()
        };
        let (image, start) =
            (jvm.work.path("image"), |variables: &Variables| start_with(1 << 30, variables));
        build("");
        assert_agrees(
            &image,
            &[
                ("", true),
                ("BPL_JVM_AOTCACHE_ENABLED=false", false),
                ("BPL_JMX_ENABLED=true", false),
                ("BPL_JMX_ENABLED=yes", true),
                ("BPL_JFR_ENABLED=true", false),
                ("BPL_DEBUG_ENABLED=true", false),
                ("BPL_JAVA_NMT_ENABLED=false", true),
                (
                    "BPL_JAVA_NMT_LEVEL=detail;BPL_HEAP_DUMP_PATH=/tmp/dumps;BPL_JVM_THREAD_COUNT=50",
                    true,
                ),
                ("JAVA_OPTS=-Xmx200m -Dshop=1", true),
                ("JAVA_OPTS=-XX:+UseCompactObjectHeaders -XX:-CompactStrings", false),
                ("JAVA_TOOL_OPTIONS=-XX:+UseZGC", false),
                ("JAVA_TOOL_OPTIONS=-XX:MaxHeapSize=40g", true),
                ("JDK_JAVA_OPTIONS=-Xmx40g", false),
                ("JAVA_OPTS=--add-modules=java.sql", false),
            ],
            start,
        );
        for case in
            ["", "BPL_JVM_HEAD_ROOM=10;BPL_JVM_THREAD_COUNT=1000", "JAVA_OPTS=-XX:+UseParallelGC"]
        {
            let variables = variables(case);
            let limit = diagnosis(&image, &variables)["memory_limit"].as_u64().unwrap();
            assert!(used_its_cache(&start_with(limit - (1 << 20), &variables)), "{case}: {limit}");
            let above = start_with(limit + (1 << 20), &variables);
            assert!(
                !used_its_cache(&above) && printed(&above).contains("first build"),
                "{case}: {limit}"
            );
        }

        // The other choice of a fix is to train with the module.
        for (switch, module) in
            [("BPL_JMX_ENABLED=true", "jdk.management.agent"), ("BPL_JFR_ENABLED=true", "jdk.jfr")]
        {
            build(&format!("--add-modules={module}"));
            assert_agrees(&image, &[(switch, true), ("", false)], start);
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS and AOTSCOPE_GRADLE, the path of `gradle`"]
fn doctor_agrees_with_a_real_start_of_a_gradle_distribution() {
    let gradle = env::var("AOTSCOPE_GRADLE").expect("set AOTSCOPE_GRADLE to the path of gradle");
    // Gradle runs on JDK 25 at most, which is the first of the list.
    let jvm = each_jdk("Probe").next().unwrap();
    jvm.work.file("build.gradle", GRADLE_BUILD);
    jvm.work.file("settings.gradle", "rootProject.name = 'my-shop'");
    sh(
        &jvm,
        &format!(
            "mkdir -p src/main/java; mv Probe.java src/main/java; '{gradle}' --quiet --offline --no-daemon installDist"
        ),
    );
    let home =
        fs::canonicalize(jvm.work.path("build/install/my-shop")).unwrap().display().to_string();
    jvm.tool(
        "java",
        &[
            &format!("-XX:AOTCacheOutput={home}/app.aot"),
            "-cp",
            &format!("{home}/lib/my-shop.jar"),
            "Probe",
        ],
    );
    let cases = [
        ("", true),
        ("JAVA_OPTS=-Xmx200m \"-Dgreeting=good morning\"", true),
        ("JAVA_OPTS=-Xmx40g", false),
        ("JAVA_OPTS=-Xmx40g;MY_SHOP_OPTS=-Xmx1g", true),
        ("JAVA_OPTS=-Xmx1g;MY_SHOP_OPTS=-Xmx40g", false),
        ("MY_SHOP_OPTS=-XX:+UseZGC", false),
        ("MY_SHOP_OPTS=-XX:+UseSerialGC;JAVA_TOOL_OPTIONS=-XX:+UseG1GC", false),
        ("JAVA_OPTS=-Dcom.sun.management.jmxremote", false),
        ("JAVA_OPTS=-XX:AOTMode=off", false),
        ("MY_SHOP_OPTS=-XX:AOTCache=$APP_HOME/app.aot", false),
        ("DEFAULT_JVM_OPTS=-Xmx40g;CLASSPATH=other.jar", true),
    ];
    let cases =
        cases.map(|(case, works)| (format!("JAVA_HOME={};{case}", jvm.home.display()), works));
    let start = |variables: &Variables| {
        Command::new(format!("{home}/bin/my-shop")).envs(variables).output().unwrap()
    };
    assert_agrees(&home, &cases.each_ref().map(|(case, works)| (&**case, *works)), start);
}
