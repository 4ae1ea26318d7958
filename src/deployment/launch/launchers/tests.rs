//! The real launchers start a stand-in for `java`, over drawn variables. What it gets must be what was worked out.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::{env, fs};

use crate::deployment::launch::followed::Followed;
use crate::deployment::launch::words;
use crate::deployment::model::option::parse_number;
use crate::system::Site;

const STAND_IN: &str = "#!/bin/sh\nprintf '%s\\0' started \"$(pwd -P)\" \"$JAVA_TOOL_OPTIONS\" \"$CLASSPATH\" \"$@\"\n";
const OPTIONS: &[&str] = &[
    "",
    " ",
    "-Xmx1g",
    "-XX:+UseG1GC  -ea",
    "-Da=\"b c\" -Xss512k",
    "-Db='$HOME' -Xlog:gc*",
    "-Dc=a\\ b\t-Dd=ü;&",
    "-XX:MaxHeapSize=40g",
];
const SWITCH: &[&str] = &["true", "false", "1", "yes", "", " True"];

type Variables = BTreeMap<String, String>;

#[derive(Debug, PartialEq)]
struct Start {
    folder: String,
    tool_options: Vec<String>,
    class_path: String,
    arguments: Vec<String>,
}

struct Lab {
    folder: tempfile::TempDir,
    random: fastrand::Rng,
}

impl Lab {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), random: fastrand::Rng::with_seed(1) }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// The path of a new file's place, whose folder then exists.
    fn place(&self, name: &str) -> String {
        fs::create_dir_all(self.folder.path().join(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.place(name), content).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }

    /// Each of the variables is set in one of three draws.
    fn draw(&mut self, fixed: &[(&str, &str)], drawn: &[(&str, &[&str])]) -> Variables {
        let mut variables =
            Variables::from_iter(fixed.iter().map(|(name, it)| (name.to_string(), it.to_string())));
        for (name, values) in drawn {
            if self.random.u8(..3) == 0 {
                variables
                    .insert(name.to_string(), self.random.choice(*values).unwrap().to_string());
            }
        }
        variables
    }

    fn with_arguments(&mut self, program: &str) -> Vec<String> {
        let arguments: [&[&str]; 3] = [&[], &["one"], &["two words", "-Xmx2g"]];
        [&[program], self.random.choice(arguments).unwrap()]
            .concat()
            .into_iter()
            .map(String::from)
            .collect()
    }

    /// What the stand-in got, and what the launcher printed before. `None` if it was never started.
    fn really(&self, command: &[String], variables: &Variables) -> Option<(Start, String)> {
        let mut process = Command::new(&command[0]);
        process.args(&command[1..]).env_clear().envs(variables).current_dir(self.path(""));
        let output = String::from_utf8(process.output().unwrap().stdout).unwrap();
        let (log, fields) = output.split_once("started\0")?;
        let mut fields = fields.split_terminator('\0').map(String::from);
        let [folder, options, class_path] = [(); 3].map(|()| fields.next().unwrap());
        let tool_options = words::of_variable(&options).unwrap();
        Some((Start { folder, tool_options, class_path, arguments: fields.collect() }, log.into()))
    }

    fn worked_out(&self, command: &[String], variables: &Variables) -> Option<(Start, Followed)> {
        let site = Site::default().with_workdir(self.path(""));
        let site =
            variables.iter().fold(site, |site, (name, value)| site.with_variable(name, value));
        let followed = Followed::from(command.into(), &site).ok()?;
        assert_eq!(followed.launchers.unknown_parts, [""; 0], "{variables:?}");
        let variable = |name| followed.site.variable(name).unwrap_or_default();
        let start = Start {
            folder: followed.site.real_path(".").unwrap().display().to_string(),
            tool_options: words::of_variable(variable("JAVA_TOOL_OPTIONS")).unwrap(),
            class_path: variable("CLASSPATH").into(),
            arguments: followed.arguments.clone(),
        };
        Some((start, followed))
    }

    /// Returns whether `java` was started.
    fn assert_agrees(&self, command: &[String], variables: &Variables) -> bool {
        let (real, ours) = (self.really(command, variables), self.worked_out(command, variables));
        assert_eq!(
            ours.map(|it| it.0).as_ref(),
            real.as_ref().map(|it| &it.0),
            "{command:?} {variables:?}"
        );
        real.is_some()
    }
}

#[test]
fn gradles_script_starts_what_was_worked_out() {
    let mut lab = Lab::new();
    let fixture = |name: &str| {
        fs::read_to_string(format!(
            "{}/tests/fixtures/launchers/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    let plain = fixture("gradle-9.3.1");
    // A build patches the script like this, to get the application's folder into an option.
    let patched = plain
        .replace("DEFAULT_JVM_OPTS='", "DEFAULT_JVM_OPTS='\"-XX:AOTCache='\"$APP_HOME\"'/a.aot\" ");
    let patched =
        patched.replace("CLASSPATH=$APP_HOME/lib", "CLASSPATH=$APP_HOME/conf:$APP_HOME/lib");
    let mut scripts = vec![
        lab.write("my app/bin/planted", &plain),
        lab.write("patched/bin/planted", patched),
        lab.write("module/x/y/my-app", fixture("gradle-8.9-module")),
    ];
    symlink(&scripts[0], lab.place("links/start")).unwrap();
    scripts.push(lab.path("links/start"));
    lab.write("jdk/bin/java", STAND_IN);
    let (search_path, home) = (format!("{}:/usr/bin:/bin", lab.path("jdk/bin")), lab.path("jdk"));
    for round in 0..200 {
        let drawn = [
            ("JAVA_OPTS", OPTIONS),
            ("PLANTED_OPTS", OPTIONS),
            ("MY_APP_OPTS", OPTIONS),
            ("DEFAULT_JVM_OPTS", OPTIONS),
            ("CLASSPATH", &["other.jar"]),
            ("JAVA_HOME", &["", &home]),
        ];
        let variables = lab.draw(&[("PATH", &search_path)], &drawn);
        let mut command = lab.with_arguments(&scripts[round % scripts.len()]);
        command.splice(..0, (round % 5 == 0).then(|| "/bin/sh".into()));
        assert!(lab.assert_agrees(&command, &variables));
    }
}

#[test]
#[ignore = "needs AOTSCOPE_RED_HAT: the folder /opt/jboss/container of one of Red Hat's OpenJDK images"]
fn red_hats_script_starts_what_was_worked_out() {
    let (mut lab, scripts) = (Lab::new(), env::var("AOTSCOPE_RED_HAT").unwrap());
    lab.write("jdk/bin/java", STAND_IN);
    for jar in [
        "one/a.jar",
        "one/original-a.jar",
        "two/a.jar",
        "two/b.jar",
        "fast/quarkus-app/quarkus-run.jar",
        "lines/a.jar",
    ] {
        lab.write(jar, "");
    }
    lab.write("lines/classpath", "b.jar\na.jar\nc.jar\n");
    lab.write("two/classpath", "b.jar:a.jar\n");
    let modules = [
        ("UTIL_LOGGING", "util/logging"),
        ("JAVA_RUN", "java/run"),
        ("JAVA_JVM", "java/jvm"),
        ("JAVA_PROXY", "java/proxy"),
        ("OPENJDK_JDK", "openjdk/jre"),
        ("OPENJDK_JRE", "openjdk/jre"),
    ];
    let modules = modules.map(|(name, folder)| {
        (format!("JBOSS_CONTAINER_{name}_MODULE"), format!("{scripts}/{folder}"))
    });
    let folders = ["one", "two", "fast", "lines"].map(|it| lab.path(it));
    let (folders, jar) = (folders.each_ref().map(String::as_str), lab.path("two/b.jar"));
    let search_path = format!("{}:/usr/bin:/bin", lab.path("jdk/bin"));
    let mut started = 0;
    for round in 0..400 {
        let mut variables = lab.draw(
            &[("PATH", &search_path), ("JAVA_APP_DIR", folders[round % folders.len()])],
            &[
                ("JAVA_OPTS", OPTIONS),
                ("JAVA_OPTS_APPEND", OPTIONS),
                ("GC_CONTAINER_OPTIONS", OPTIONS),
                ("JAVA_ARGS", &["a b"]),
                ("JAVA_DEBUG", SWITCH),
                ("JAVA_DEBUG_PORT", &["", "8787"]),
                ("JAVA_DIAGNOSTICS", SWITCH),
                ("JAVA_COMPACT_OBJECT_HEADERS", SWITCH),
                ("JAVA_MAX_MEM_RATIO", &["", "0", "0.0", "50", "62.5", "75.7"]),
                ("GC_TIME_RATIO", &["", "9"]),
                ("GC_MIN_HEAP_FREE_RATIO", &["5"]),
                ("GC_METASPACE_SIZE", &["", "20", "300"]),
                ("GC_MAX_METASPACE_SIZE", &["", "100"]),
                ("JAVA_MAIN_CLASS", &["", "a.Main"]),
                ("JAVA_APP_JAR", &["", "a.jar", &jar]),
                ("JAVA_LIB_DIR", &folders),
                ("JAVA_CLASSPATH", &["", "x.jar:lib/*"]),
            ],
        );
        variables.extend(modules.clone());
        let command = lab.with_arguments(&format!("{scripts}/java/run/run-java.sh"));
        if lab.worked_out(&command, &variables).is_some() {
            started += usize::from(lab.assert_agrees(&command, &variables));
        } else {
            // Without a jar the script starts `java` all the same, with nothing of its own after `-jar`.
            let arguments = lab.really(&command, &variables).unwrap().0.arguments;
            assert!(
                arguments.contains(&"-jar".into()) && !arguments.last().unwrap().ends_with(".jar"),
                "{variables:?}"
            );
        }
    }
    assert!(started > 300, "{started}");
}

const PROCESSES: &str = r#"
[[buildpacks]]
id = "paketo-buildpacks/adoptium"
version = "12.0.0"
api = "0.7"
[[buildpacks]]
id = "example/more"
version = "1.0.0"
api = "0.10"
[[processes]]
type = "web"
command = ["java"]
args = ["-cp", "runner.jar", "a.Main"]
direct = true
buildpack-id = "paketo-buildpacks/adoptium"
[[processes]]
type = "task"
command = ["java", "-ea"]
args = ["b.Main"]
direct = true
buildpack-id = "example/more"
working-dir = "lib"
[[processes]]
type = "line"
command = "java -Dx=$FIRST $JAVA_HOME c.Main"
buildpack-id = "example/more"
[[processes]]
type = "words"
command = "java"
args = ["-Da=b", "d.Main"]
direct = true
buildpack-id = "example/more"
"#;

#[test]
#[ignore = "needs AOTSCOPE_PAKETO: a folder with Paketo's `launcher` and libjvm's `helper`"]
fn paketos_launcher_starts_what_was_worked_out() {
    let (mut lab, programs) = (Lab::new(), env::var("AOTSCOPE_PAKETO").unwrap());
    let launcher =
        lab.write("cnb/lifecycle/launcher", fs::read(format!("{programs}/launcher")).unwrap());
    let kinds = ["web", "task", "line", "words"].map(|it| lab.place(&format!("cnb/process/{it}")));
    kinds.iter().for_each(|it| symlink(&launcher, it).unwrap());
    let jvm = "layers/paketo-buildpacks_adoptium";
    for helper in
        "debug-9 java-opts jfr jmx jvm-heap memory-calculator nmt security-providers-classpath-9"
            .split(' ')
    {
        symlink(format!("{programs}/helper"), lab.place(&format!("{jvm}/helper/exec.d/{helper}")))
            .unwrap();
    }
    lab.write(&format!("{jvm}/jre/bin/java"), STAND_IN);
    lab.write("layers/config/metadata.toml", PROCESSES);
    lab.write("workspace/a/B.class", "");
    let mut jar = zip::ZipWriter::new(fs::File::create(lab.place("workspace/lib/a.jar")).unwrap());
    for number in 0..50 {
        jar.start_file(format!("C{number}.class"), zip::write::SimpleFileOptions::default())
            .unwrap();
    }
    jar.finish().unwrap();
    let (workspace, layers, dumps) = (lab.path("workspace"), lab.path("layers"), lab.path("dumps"));
    for (file, text) in [
        ("BPI_APPLICATION_PATH.default", &*workspace),
        ("BPI_JVM_CLASS_COUNT.default", "27000"),
        ("JAVA_TOOL_OPTIONS.append", "-XX:+ExitOnOutOfMemoryError"),
        ("JAVA_TOOL_OPTIONS.delim", " "),
    ] {
        lab.write(&format!("{jvm}/jre/env.launch/{file}"), text);
    }
    for (file, text) in [
        ("env/FIRST", "1"),
        ("env.launch/FIRST.append", "2"),
        ("env.launch/CLASSPATH.prepend", "x.jar"),
        ("env.launch/CLASSPATH.delim", ":"),
        ("env.launch/task/JAVA_OPTS.override", "-Dtask"),
        ("env.launch/BPL_JFR_ENABLED.default", "false"),
        ("env.launch/JAVA_TOOL_OPTIONS.other.append", "-no"),
        ("env.build/JAVA_OPTS", "-no"),
    ] {
        lab.write(&format!("layers/example_more/settings/{file}"), text);
    }
    let mut calculated = 0;
    for round in 0..300 {
        // The calculator reads these as a shell would, and the JVM does not. No size has such signs.
        let options =
            &OPTIONS.iter().copied().filter(|it| !it.contains(['\\', ';'])).collect::<Vec<_>>()[..];
        let variables = lab.draw(
            &[
                ("PATH", "/cnb/process:/usr/bin:/bin"),
                ("CNB_PLATFORM_API", "0.14"),
                ("CNB_APP_DIR", &workspace),
                ("CNB_LAYERS_DIR", &layers),
            ],
            &[
                ("CNB_PLATFORM_API", &["0.9", "0.10", "0.15"]),
                ("JAVA_OPTS", options),
                ("JAVA_TOOL_OPTIONS", options),
                ("CLASSPATH", &["", "y.jar"]),
                ("BPL_DEBUG_ENABLED", SWITCH),
                ("BPL_DEBUG_SUSPEND", SWITCH),
                ("BPL_JMX_ENABLED", SWITCH),
                ("BPL_JMX_PORT", &["9"]),
                ("BPL_JFR_ENABLED", SWITCH),
                ("BPL_JFR_ARGS", &["", "duration=1s"]),
                ("BPL_JAVA_NMT_ENABLED", SWITCH),
                ("BPL_JAVA_NMT_LEVEL", &["detail"]),
                ("BPL_HEAP_DUMP_PATH", &["", &dumps]),
                ("SECURITY_PROVIDERS_CLASSPATH", &["p.jar"]),
                ("BPL_JVM_THREAD_COUNT", &["10", "50", "400", "many"]),
                ("BPL_JVM_HEAD_ROOM", &["0", "10"]),
                ("BPL_JVM_LOADED_CLASS_COUNT", &["9000"]),
                ("BPL_JVM_CLASS_ADJUSTMENT", &["150%", "-100"]),
            ],
        );
        let command = match round % 6 {
            2 => vec![kinds[2].clone()],
            4 => [&launcher, "--", "java", "e.Main"].map(String::from).into(),
            5 => [&launcher, "java", "-Da=b", "f.Main"].map(String::from).into(),
            kind => lab.with_arguments(&kinds[kind]),
        };
        let (real, ours) = (lab.really(&command, &variables), lab.worked_out(&command, &variables));
        assert_eq!(ours.is_some(), real.is_some(), "{command:?} {variables:?}");
        let Some(((mut real, log), (ours, followed))) = real.zip(ours) else { continue };
        // Three things follow from the machine: the heap's size, the time in a dump's name, and whether it has IPv6.
        if let Some(heap) = followed.launchers.calculated_heap {
            let at = real.tool_options.iter().position(|it| it.starts_with("-Xmx")).unwrap();
            let size = parse_number(&real.tool_options.remove(at)[4..]).unwrap();
            let memory = parse_number(
                log.split_once("Total Memory: ").unwrap().1.split_once(',').unwrap().0,
            )
            .unwrap();
            assert!(heap.memory_for(size).abs_diff(memory) < 4096, "{log} {heap:?}");
            calculated += 1;
        }
        for option in &mut real.tool_options {
            *option = option.replace("address=0.0.0.0:", "address=*:");
            if let Some((start, _time)) = option.split_once("/java_") {
                *option = format!("{start}/java.hprof");
            }
        }
        assert_eq!(ours, real, "{command:?} {variables:?}");
    }
    assert!(calculated > 200, "{calculated}");
}
