//! Launches from public reports. The JVM is run on each, then with the fix that `doctor` gives, and must bear both out.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

const LOG: &str = "-Xlog:class+load,aot+codecache+init=debug:file=launch.log::filecount=0";
const UNLOCK: &str = "-XX:+UnlockDiagnosticVMOptions";

struct Lab {
    jvm: Jvm,
    release: u32,
    java: String,
    folder: &'static str,
    variable: Option<(&'static str, &'static str)>,
}

/// What `doctor` said of a launch, and what the JVM then printed and logged.
struct Launched {
    answer: Value,
    printed: String,
}

impl Lab {
    fn each() -> impl Iterator<Item = Self> {
        each_jdk("Probe").map(|jvm| {
            let source = fs::read_to_string("tests/fixtures/programs/Home.java").unwrap();
            jvm.tool("javac", &["-d", "home", &jvm.work.file("Home.java", source)]);
            fs::create_dir(jvm.work.path("app")).unwrap();
            let release = jvm
                .tool("java", &["--version"])
                .split([' ', '.', '-'])
                .nth(1)
                .unwrap()
                .parse()
                .unwrap();
            let lab = Self {
                java: jvm.home.join("bin/java").to_str().unwrap().into(),
                jvm,
                release,
                folder: "app",
                variable: None,
            };
            lab.jar("app/home.jar", "home", "");
            lab
        })
    }

    fn jar(&self, path: &str, classes: &str, attributes: &str) {
        let manifest =
            self.jvm.work.file("manifest", format!("Main-Class: home.Home\n{attributes}\n"));
        fs::create_dir_all(std::path::Path::new(&self.jvm.work.path(path)).parent().unwrap())
            .unwrap();
        self.jvm.tool("jar", &["cfm", path, &manifest, "-C", classes, "."]);
    }

    fn run(&self, before: &[&str], words: &str) -> (String, String) {
        let words = [
            before.iter().map(|&it| it.into()).collect(),
            vec![self.java.clone()],
            shlex::split(words).unwrap(),
        ]
        .concat();
        let output = Command::new(&words[0])
            .args(&words[1..])
            .current_dir(self.jvm.work.path(self.folder))
            .envs(self.variable)
            .output()
            .unwrap();
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned()).into()
    }

    fn train(&self, words: &str) {
        let _ = fs::remove_file(self.jvm.work.path("app/app.aot"));
        self.run(&[], &format!("-XX:AOTMode=record -XX:AOTConfiguration=app.aotconf {words}"));
        let printed = self.run(
            &[],
            &format!(
                "-XX:AOTMode=create -XX:AOTConfiguration=app.aotconf -XX:AOTCache=app.aot {words}"
            ),
        );
        assert!(fs::exists(self.jvm.work.path("app/app.aot")).unwrap(), "{printed:?}");
    }

    fn launch(&self, words: &str) -> Launched {
        let (words, log) =
            (format!("{LOG} {words}"), self.jvm.work.path(&format!("{}/launch.log", self.folder)));
        let (answer, errors) =
            self.run(&[BINARY, "doctor", "app.aot", "--format=json", "--"], &words);
        let _ = fs::remove_file(&log);
        let (out, err) = self.run(&[], &words);
        let answer = serde_json::from_str(&answer).unwrap_or_else(|_| panic!("{words}: {errors}"));
        Launched {
            answer,
            printed: [out, err, fs::read_to_string(log).unwrap_or_default()].concat(),
        }
    }

    /// `doctor` names this kind of problem with this outcome, and the JVM prints or logs the message.
    #[track_caller]
    fn shows(&self, words: &str, outcome: &str, kind: &str, message: &str) -> String {
        let Launched { answer, printed } = self.launch(words);
        let said: Vec<_> =
            printed.lines().filter(|line| !line.contains(" source: ")).take(12).collect();
        let context = format!("JDK {}: {words}\n{said:#?}\n{:#}", self.release, answer["problems"]);
        let is_used = printed.contains("main ran")
            && printed.contains("home.Home source: shared objects file");
        assert_eq!(answer["outcome"], outcome, "{context}");
        assert_eq!(is_used, outcome != "rejected", "{context}");
        assert!(kind != "does-not-start" || !printed.contains("main ran"), "{context}");
        assert!(printed.contains(message), "{message}: {context}");
        let mut kinds = strings(&answer["problems"], "kind");
        kinds.retain(|&it| it != "cpu-specific-code");
        match kind {
            "" => assert!(
                kinds.is_empty()
                    && items(&answer["not_judged"]).is_empty()
                    && !printed.contains("Code Cache disabled"),
                "{context}"
            ),
            _ => assert!(kinds.contains(&kind), "{context}"),
        }
        printed
    }

    /// The cache is used, and `doctor` has nothing to say.
    #[track_caller]
    fn is_clean(&self, words: &str) -> String {
        self.shows(words, "used", "", "")
    }
}

fn with(options: &str) -> String {
    format!("-XX:AOTCache=app.aot {options} -jar home.jar")
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn options_that_cost_the_cache_and_their_fixes() {
    for mut lab in Lab::each() {
        lab.train("-Xmx1g -jar home.jar");
        lab.jvm.work.file("app/heap", "-Xmx1g");
        lab.jvm.work.file("app/nested", "-XX:VMOptionsFile=heap");
        let no_start = "does-not-start";
        for (program, message) in
            [("-cp home.jar home.Gone", "Could not find or load"), ("-cp home.jar", "Usage:")]
        {
            lab.shows(
                &format!("-Xmx1g -XX:AOTCache=app.aot {program}"),
                "rejected",
                no_start,
                message,
            );
        }
        lab.shows("-Xmx1g -jar home.jar", "rejected", "cache-not-named", "main ran");
        let of_the_jdk = lab
            .launch("-Xmx1g -XX:AOTCache=app.aot -cp home.jar com.sun.tools.javac.Main --version");
        assert_eq!(of_the_jdk.answer["outcome"], "used");
        assert_has(&of_the_jdk.printed, &["javac 2"]);
        for (releases, options, kind, message, fixed) in [
            (
                25..29,
                "-XX:G1HeapRegionSize=16m -Xmx32300m",
                "compressed-oops",
                "UseCompressedOops",
                "-XX:G1HeapRegionSize=16m -Xmx1g",
            ),
            (
                26..27,
                "-XX:+UseShenandoahGC -Xmx32705m",
                "compressed-oops",
                "UseCompressedOops",
                "-Xmx1g",
            ),
            (25..29, "-mx40g", "compressed-oops", "UseCompressedOops", "-mx1g"),
            (25..29, "-Djdk.module.showModuleResolution=true", "disabling-option", "", "-Xmx1g"),
            (25..29, "-XX:DumpLoadedClassList=x", no_start, "DumpLoadedClassList", "-Xmx1g"),
            (25..29, "-XX:+AutoCreateSharedArchive", no_start, "AutoCreateSharedArchive", "-Xmx1g"),
            (25..27, "-XX:AOTMode=required", no_start, "AOTMode", "-Xmx1g -XX:AOTMode=on"),
            (25..29, "-Xms4g -Xmx2g", no_start, "larger value than the maximum", "-Xms1g -Xmx1g"),
            (
                25..29,
                "-XX:MaxRAMPercentage=75%",
                no_start,
                "Improperly specified",
                "-Xmx1g -XX:MaxRAMPercentage=75",
            ),
            (
                25..29,
                "-XX:UseCompactObjectHeaders=true",
                no_start,
                "UseCompactObjectHeaders",
                "-Xmx1g",
            ),
            (25..29, "-XX:+UseG2GC", no_start, "Unrecognized VM option", "-Xmx1g -XX:+UseG1GC"),
            (
                25..29,
                "-XX:+PrintNMTStatistics",
                no_start,
                "must be enabled via",
                "-Xmx1g -XX:+UnlockDiagnosticVMOptions -XX:+PrintNMTStatistics",
            ),
            (
                25..29,
                "-Xlog:gc:file=absent/gc.log",
                no_start,
                "Error opening log file",
                "-Xmx1g -Xlog:gc:file=gc.log",
            ),
            (
                25..29,
                "-Xloggc:absent/gc.log",
                no_start,
                "Error opening log file",
                "-Xmx1g -Xloggc:gc.log",
            ),
            (25..29, "-Xmxlots", no_start, "Invalid maximum heap size", "-Xmx1g"),
            (25..29, "@absent", no_start, "could not open", "-Xmx1g"),
            (25..29, "-XX:Flags=absent", no_start, "Could not open", "-Xmx1g"),
            (
                25..29,
                "-XX:VMOptionsFile=heap -XX:VMOptionsFile=heap",
                no_start,
                "already specified",
                "-XX:VMOptionsFile=heap",
            ),
            (
                25..29,
                "-XX:VMOptionsFile=nested",
                no_start,
                "may not refer to",
                "-XX:VMOptionsFile=heap",
            ),
            (27..29, "-XX:AOTMode=on -Xmx8g", no_start, "AOT Code Cache", "-XX:AOTMode=on -Xmx1g"),
            (
                27..29,
                "-XX:AOTMode=on -Xmx1g -XX:+UseSerialGC",
                no_start,
                "AOT Code Cache",
                "-XX:AOTMode=on -Xmx1g -XX:+UseG1GC",
            ),
        ] {
            if releases.contains(&lab.release) {
                lab.shows(&with(options), "rejected", kind, message);
                lab.is_clean(&with(fixed));
            }
        }
        lab.shows(
            "-Xmx1g -jar home.jar -XX:AOTCache=app.aot",
            "rejected",
            "flag-after-program",
            "main ran",
        );
        lab.shows(
            "-Xmx1g -XX:SharedArchiveFile=app.aot -jar home.jar",
            "used",
            "shared-archive-file",
            "",
        );
        if lab.release > 25 {
            lab.shows(
                &with("-Xmx1g -XX:HeapBaseMinAddress=8g"),
                "used",
                "code-heap",
                "AOT Code Cache disabled",
            );
        }
        for option in ["-XX:MaxVectorSize=16", "-XX:UseSSE=2", "-XX:-RestrictContended"]
            .into_iter()
            .filter(|_| lab.release > 26)
        {
            lab.shows(
                &with(&format!("-Xmx1g {option}")),
                "used",
                "code-flag",
                "AOT Code Cache disabled",
            );
        }

        lab.jvm.work.file("app/comment", "-Xmx1g -XX:-CompactStrings# c\n");
        match lab.release {
            25 => lab.is_clean(&with("@comment")),
            _ => lab.shows(&with("@comment"), "rejected", "flag", "CompactStrings"),
        };
        lab.jvm.work.file("app/glued", "-Xmx1g -Db=\"2\"# c\n-XX:-CompactStrings\n");
        lab.is_clean(&with("@glued"));
        lab.shows(
            &with("-XX:VMOptionsFile=glued -XX:+CompactStrings"),
            "rejected",
            no_start,
            "Unrecognized option",
        );
        for variable in [
            "--add-opens java.base/java.lang=ALL-UNNAMED",
            "-cp x",
            "@glued",
            "$JAVA_OPTS",
            "-server",
        ]
        .map(|it| ("JAVA_TOOL_OPTIONS", it))
        .into_iter()
        .chain([("JDK_JAVA_OPTIONS", "-jar")])
        {
            lab.variable = Some(variable);
            lab.shows(&with("-Xmx1g"), "rejected", no_start, variable.1.split(' ').next().unwrap());
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn launches_that_use_the_cache_are_not_blamed() {
    for mut lab in Lab::each() {
        if lab.release < 27 {
            lab.train("-Xmx8g -jar home.jar");
            lab.is_clean(&with("-XX:MaxRAM=200g -XX:ErgoHeapSizeLimit=8g"));
        } else {
            lab.train(&format!("{UNLOCK} -XX:+AOTCompatibleOopCompression -XX:-RestrictContended -Xmx1g -jar home.jar"));
            lab.is_clean(&with("-Xmx1g -XX:-RestrictContended"));
        }
        lab.train("--add-modules=ALL-DEFAULT -cp home.jar home.Home");
        let Launched { answer, printed } =
            lab.launch("-XX:AOTCache=app.aot '--source 25' -cp home.jar ../Probe.java");
        assert_eq!(answer["outcome"], "used");
        assert_has(&printed, &["first build", "java.lang.Object source: shared objects file"]);

        lab.train("--add-modules jdk.incubator.vector -jar home.jar");
        lab.shows(&with("--add-modules jdk.incubator.vector"), "used", "no-linked-classes", "");
        assert_has(
            &text(&["info", &lab.jvm.work.path("app/app.aot")]),
            &["An incubator module causes that, and training had jdk.incubator.vector"],
        );

        for (name, compression) in [("plain", "--compress=zip-0"), ("packed", "--compress=zip-6")]
            .into_iter()
            .filter(|_| lab.jvm.home.join("jmods").exists())
        {
            lab.jvm.tool(
                "jlink",
                &[
                    "--add-modules=java.instrument",
                    "--add-options=-XX:-CompactStrings -Xmx1g",
                    compression,
                    "--output",
                    name,
                ],
            );
            lab.java = lab.jvm.work.path(&format!("{name}/bin/java"));
            // A JDK may have been patched to run on this system, and its jmods have the files from before.
            let files = fs::read_dir(lab.jvm.work.path(&format!("{name}/lib")))
                .unwrap()
                .map(|it| format!("lib/{}", it.unwrap().file_name().display()));
            for file in files
                .filter(|it| it.ends_with(".so"))
                .chain(["bin/java".into(), "lib/server/libjvm.so".into()])
            {
                fs::copy(lab.jvm.home.join(&file), lab.jvm.work.path(&format!("{name}/{file}")))
                    .unwrap();
            }
            lab.train("-jar home.jar");
            lab.is_clean(&with(""));
            lab.shows(&with("-XX:+CompactStrings"), "rejected", "flag", "CompactStrings");
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn what_breaks_although_the_cache_is_used() {
    for mut lab in Lab::each() {
        lab.jar("app/agent.jar", "home", "Premain-Class: home.Home");
        let late = format!("{} 'home.Home$Late'", with("-javaagent:agent.jar"));
        for (linking, kind, is_seen) in
            [('-', "no-linked-classes", true), ('+', "agent-transformer", false)]
        {
            lab.train(&format!("-XX:{linking}AOTClassLinking --add-modules=java.instrument -jar home.jar 'home.Home$Late'"));
            assert_eq!(
                lab.shows(&late, "used", kind, "main ran")
                    .contains("transformer saw home/Home$Late"),
                is_seen
            );
        }

        lab.jar("app/probe.jar", "classes", "Premain-Class: Probe\nBoot-Class-Path: probe.jar");
        // The first updates of JDK 25 skip the check of the class paths.
        let is_unchecked = ["25.0.1", "25.0.2", "25.0.3"]
            .iter()
            .any(|it| lab.run(&[], "--version").0.contains(it));
        lab.shows(
            &with("-javaagent:probe.jar"),
            if is_unchecked { "used" } else { "rejected" },
            "agent-boot-path",
            "",
        );
        lab.jar("app/probe.jar", "classes", "Premain-Class: Probe");
        lab.train("--add-modules=java.instrument -Xbootclasspath/a:probe.jar -jar home.jar");
        lab.is_clean(&with("-javaagent:probe.jar -Xbootclasspath/a:probe.jar"));

        let second = fs::read_to_string(lab.jvm.work.path("Home.java"))
            .unwrap()
            .replace("first build", "second build");
        lab.jvm.tool(
            "javac",
            &["-d", "home/META-INF/versions/25", &lab.jvm.work.file("Home.java", second)],
        );
        lab.jar("app/multi.jar", "home", "Multi-Release: true");
        fs::rename(lab.jvm.work.path("home/META-INF"), lab.jvm.work.path("second")).unwrap();
        lab.train("-jar multi.jar");
        lab.shows(
            "-XX:AOTCache=app.aot -Djdk.util.jar.enableMultiRelease=false -jar multi.jar",
            "used",
            "multi-release",
            "second build",
        );

        lab.jar("app/mods/home.jar", "home", "");
        let automatic =
            "--add-modules=java.instrument -cp probe.jar -p mods -m home/home.Home Probe";
        lab.train(automatic);
        lab.shows(
            &format!("-XX:AOTCache=app.aot {automatic}"),
            "used",
            "automatic-module",
            "Probe is readable: false",
        );
        let unnamed = "-cp probe.jar:mods/home.jar home.Home Probe";
        lab.train(unnamed);
        assert_has(
            &lab.is_clean(&format!("-XX:AOTCache=app.aot {unnamed}")),
            &["Probe is readable: true"],
        );

        for (attributes, kind, message) in [
            ("Sealed: true", "sealed-package", "sealing violation"),
            ("", "code-source", "main ran"),
        ] {
            lab.jar("app/home.jar", "home", attributes);
            let jar = |lab: &Lab| {
                if lab.release == 25 {
                    lab.jvm.work.path(&format!("{}/home.jar", lab.folder))
                } else {
                    "home.jar".into()
                }
            };
            lab.train(&format!("-jar {}", jar(&lab)));
            let late =
                |lab: &Lab| format!("-XX:AOTCache=app.aot -jar {} 'home.Home$Late'", jar(lab));
            lab.is_clean(&late(&lab));
            fs::rename(lab.jvm.work.path("app"), lab.jvm.work.path("moved")).unwrap();
            lab.folder = "moved";
            assert!(!lab.shows(&late(&lab), "used", kind, message).contains("from file:/moved"));
            fs::rename(lab.jvm.work.path("moved"), lab.jvm.work.path("app")).unwrap();
            lab.folder = "app";
        }
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn paths_that_the_class_loader_and_the_cache_read_differently() {
    for lab in Lab::each() {
        let path = |name: &str| lab.jvm.work.path(name);
        let is_never_cached = |jar: &str| {
            lab.train(&format!("-jar {jar} Probe"));
            lab.shows(
                &format!("-XX:AOTCache=app.aot -jar {jar} Probe"),
                "used",
                "never-cached",
                "Probe source: file:",
            );
        };
        lab.jar("app/rel/lib/lib.jar", "classes", "");
        lab.jar("app/rel/main.jar", "home", "Class-Path: lib/lib.jar");
        std::os::unix::fs::symlink("rel/main.jar", path("app/link.jar")).unwrap();
        is_never_cached("link.jar");
        lab.train("-jar rel/main.jar Probe");
        assert_has(
            &lab.is_clean("-XX:AOTCache=app.aot -jar rel/main.jar Probe"),
            &["Probe source: shared"],
        );

        lab.jar("app/my lib.jar", "classes", "");
        for attribute in ["Class-Path: my%20lib.jar", "Class-path: rel/lib/lib.jar"]
            .into_iter()
            .take(if lab.release == 25 { 2 } else { 1 })
        {
            lab.jar("app/named.jar", "home", attribute);
            is_never_cached("named.jar");
            let missed = &json(&[
                "coverage",
                &path("app/app.aot"),
                "--log",
                &path("app/launch.log"),
            ])["missed_classes"];
            let probe = items(missed)
                .iter()
                .find(|it| it["class"] == "Probe" || it["name"] == "Probe")
                .unwrap();
            assert_eq!(probe["cause"], "jar-left-out", "{attribute}");
        }

        let source = fs::read_to_string(path("Home.java")).unwrap();
        let info =
            lab.jvm.work.file("module-info.java", "module home { requires java.instrument; }");
        lab.jvm.tool("javac", &["-d", "module", "Home.java", &info]);
        lab.jar("app/mods/home.jar", "module", "");
        lab.jvm.tool(
            "javac",
            &[
                "-d",
                "app/new",
                &lab.jvm.work.file("Home.java", source.replace("first build", "second build")),
                &info,
            ],
        );
        lab.train("-p mods -m home/home.Home");
        let (outcome, message) =
            if lab.release < 28 { ("stale", "first build") } else { ("rejected", "second build") };
        lab.shows(
            "-XX:AOTCache=app.aot -p new:mods -m home/home.Home",
            outcome,
            "module-path",
            message,
        );
        let modules = "-XX:AOTCache=app.aot -p mods -m home/home.Home";
        lab.is_clean(modules);
        lab.jvm.work.file("app/mods/README", "no jar");
        if lab.release < 28 {
            lab.is_clean(modules);
        } else {
            lab.shows(modules, "rejected", "module-path", "");
            fs::remove_file(path("app/mods/README")).unwrap();
            lab.train("-XX:-AOTClassLinking -p mods -m home/home.Home");
            lab.jar("app/mods/later.jar", "app/rel/lib", "");
            lab.shows(modules, "rejected", "module-path", "");
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn confirm_gives_the_jvms_answer_and_never_runs_main() {
    for lab in Lab::each() {
        lab.train("-jar home.jar");
        for (words, predicted, outcome, message) in [
            (
                &*with("-XX:CompileCommand=exclude,Hunter::b -Xlog:disable"),
                "unknown",
                "used",
                "CompileCommand: ***",
            ),
            (&*with("-XX:+UseParallelGC"), "used", "used", "AOT Code Cache disabled"),
            (&*with("-Xmx40g"), "rejected", "rejected", "UseCompressedOops"),
            (&*with("-XX:CompilationMode=nonsense"), "unknown", "rejected", "nonsense"),
            (&*with("-XX:NoSuchFlag=Hunter"), "rejected", "rejected", "NoSuchFlag=***"),
            (&*with("-Da=Hunter -XshowSettings:properties"), "used", "used", "a = ***"),
            (
                "-Xmx40g -XX:+PrintCommandLineFlags -jar home.jar",
                "rejected",
                "rejected",
                "-XX:AOTCache=",
            ),
            ("-XX:+PrintCommandLineFlags -jar home.jar", "rejected", "rejected", "-XX:AOTCache="),
        ] {
            let (printed, errors) =
                lab.run(&[BINARY, "doctor", "app.aot", "--format=json", "--confirm", "--"], words);
            let answer: Value = serde_json::from_str(&printed).expect(&errors);
            assert_eq!(
                [
                    &answer["confirmed"]["predicted"],
                    &answer["confirmed"]["outcome"],
                    &answer["outcome"]
                ],
                [predicted, outcome, outcome],
                "{printed}"
            );
            assert_has(&answer["confirmed"]["messages"].to_string(), &[message]);
            assert!(!printed.contains("main ran") && !printed.contains("Hunter"));
            let with_flag = if words.contains("40g") { "rejected" } else { "used" };
            assert_eq!(
                answer["outcome_with_flag"].as_str(),
                (!words.contains("AOTCache")).then_some(with_flag)
            );
            let gate = format!("[[launch]]\nconfirm = true\ncommand = '{} {words}'", lab.java);
            let checked = run(&[
                "check",
                &lab.jvm.work.path("app/app.aot"),
                "--expect",
                &lab.jvm.work.file("app/gate.toml", gate),
            ]);
            assert_eq!(checked.code, i32::from(outcome != "used"), "{checked:?}");
        }
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_launch_that_leaves_the_profiles_unused_is_told_so() {
    const LOG: &str =
        "-Xlog:class+load,jit+compilation=debug,training=debug:file=run.log::filecount=0";
    const NO_REPLAY: &str = "-XX:-AOTReplayTraining";
    for jvm in each_jdk("Planted") {
        let cache = jvm.train(&[], &[]);
        let (java, log) = (jvm.home.join("bin/java"), jvm.work.path("run.log"));
        let gate = jvm.work.file("gate.toml", "[[coverage]]\nlog = 'run.log'\nmin_methods = '10%'");
        for option in [
            "-Xmixed",
            NO_REPLAY,
            "-XX:TieredStopAtLevel=3",
            "-XX:CompilationMode=quick-only",
            "-XX:-UseCompiler",
            "-Xint",
        ] {
            let options = [UNLOCK, "-XX:AOTCache=app.aot", LOG, option];
            jvm.java(&options, &[]);
            let logged = fs::read_to_string(&log).unwrap();
            let has_c2_compile = logged.lines().any(|line| line.contains(" 4       Planted"));
            let is_off = !logged.contains("Replay training") || !has_c2_compile;
            assert_eq!(is_off, option != "-Xmixed", "{option}");

            let doctor =
                ["doctor", &cache, "--workdir", &jvm.work.path(""), "--", java.to_str().unwrap()];
            let answer = text(&[&doctor[..], &options, &["-jar", "app.jar"]].concat());
            assert_eq!(answer.starts_with("Used, without its profiles"), is_off, "{answer}");

            let verdict = &json(&["summary", &cache, "--log", &log])["verdict"];
            assert_eq!(verdict["profiles_off"], option == NO_REPLAY, "{option}");
            if option == NO_REPLAY {
                assert_eq!(verdict["basis"], "file");
                for command in [
                    &["summary", &cache, "--log", &log],
                    &["coverage", &cache, "--log", &log],
                    &["check", &cache, "--expect", &gate],
                ] {
                    assert_has(&run(command).stdout, &["Production ran with the profiles off"]);
                }
            }
        }
    }
}
