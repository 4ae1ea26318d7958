//! Draws pairs of training and production launches, and compares `doctor` with what the JVM does.
//!
//! `AOTSCOPE_SEED` chooses the draws, and `AOTSCOPE_TRAININGS` how many caches each JDK makes.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, UNIX_EPOCH};

use fastrand::Rng;
use serde_json::Value;

use crate::live_jvm::{Jvm, each_jdk};
use crate::support::*;

const LAUNCHES_PER_TRAINING: usize = 12;
const OWN_LOADER: &str = "-Djava.system.class.loader=Probe$Loader";
const ALL: (u32, u32) = (25, u32::MAX);

/// Options for either side, with the releases that accept them.
const OPTIONS: &[(&str, (u32, u32))] = &[
    ("-Xmx64m", ALL),
    ("-Xmx2g", ALL),
    ("-Xmx8g", ALL),
    ("-Xmx31g", ALL),
    ("-Xmx32g", ALL),
    ("-XX:MaxHeapSize=40g", ALL),
    ("-Xmx40g -Xmx3g", ALL),
    ("-XX:MaxRAM=128g -XX:MaxRAMPercentage=50", (25, 27)),
    ("-XX:+UseSerialGC", ALL),
    ("-XX:+UseParallelGC", ALL),
    ("-XX:+UseZGC", ALL),
    ("-XX:+UseZGC -XX:-UseZGC", ALL),
    ("-XX:ActiveProcessorCount=1", ALL),
    ("-XX:-UseCompressedOops", ALL),
    ("-XX:+UseCompactObjectHeaders", ALL),
    ("-XX:-UseCompactObjectHeaders", ALL),
    ("-XX:-UseCompressedClassPointers", (25, 26)),
    ("-XX:ObjectAlignmentInBytes=16", ALL),
    ("-XX:-CompactStrings", ALL),
    ("-XX:TypeProfileWidth=4", ALL),
    ("-XX:TypeProfileLevel=222", ALL),
    ("-XX:-UseTypeSpeculation", ALL),
    ("-XX:TieredStopAtLevel=1", ALL),
    ("-XX:-AOTClassLinking", ALL),
    ("-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching", ALL),
    ("--enable-preview", ALL),
    ("--enable-preview -XX:+UnlockDiagnosticVMOptions -XX:-UseFieldFlattening", (28, 28)),
    ("--enable-final-field-mutation=ALL-UNNAMED", (26, u32::MAX)),
    ("-ea", ALL),
    ("-Xverify:all", ALL),
    ("--add-opens java.base/java.lang=ALL-UNNAMED", ALL),
    ("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", ALL),
    ("--add-reads java.logging=java.xml", ALL),
    ("--add-modules java.sql,java.instrument", ALL),
    ("--add-modules=java.instrument", ALL),
    ("--add-modules=jdk.jfr", ALL),
    ("--enable-native-access=ALL-UNNAMED", ALL),
    ("--illegal-native-access=deny", ALL),
    ("-Xbootclasspath/a:boot.jar", ALL),
    ("--module-path mods", ALL),
];

/// Options that training cannot have, or that mean nothing there.
const IN_PRODUCTION: &[&str] = &[
    "-javaagent:agent.jar",
    "-XX:StartFlightRecording",
    "-Dcom.sun.management.jmxremote",
    "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0",
    "-Djava.security.manager=allow",
    "--patch-module java.logging=boot.jar",
    "--limit-modules java.base,java.instrument,java.sql,jdk.jfr,jdk.management.agent",
    OWN_LOADER,
    "-XX:AOTMode=off",
    "-XX:AOTMode=on",
    "-Xshare:auto",
    "-XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining",
    "-XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=0",
];

/// What the JVM says when it rejects a cache, and the kinds of problem that can be behind that.
const REASONS: &[(&str, &[&str])] = &[
    ("saved state of UseCompressedOops", &["compressed-oops", "flag"]),
    ("does not equal the current", &["flag", "compiler"]),
    ("Mismatched values for property jdk.module", &["module-option"]),
    ("cannot be used with JDWP", &["linked-classes"]),
    ("timestamp has changed", &["file"]),
    ("size has changed", &["file", "runtime-image"]),
    ("different version or build", &["jvm-build"]),
    ("has been truncated", &["cut-short"]),
    ("boot classpath is longer", &["boot-class-path"]),
];

/// Ways to name the program. `lib/app.jar` has a `Class-Path` of `dep.jar` and the missing `gone.jar`.
const PROGRAMS: &[&str] = &[
    "-jar lib/app.jar",
    "-cp lib/app.jar Probe",
    "-classpath ./lib/app.jar:lib/other.jar Probe",
    "--class-path=lib/other.jar:lib/app.jar Probe",
    "-Djava.class.path=lib/app.jar:empty Probe",
    "-cp none.jar:lib/app.jar Probe",
    "-cp lib/* Probe",
    "-cp lib/app.jar:first Probe",
    "-p mods -m probe/probe.Probe",
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Disturbance {
    None,
    Rebuild,
    Touch(&'static str),
    Remove(&'static str),
    Add(&'static str),
    Move,
    CutCache,
    /// A copy of the JDK in which this file differs.
    Jdk(&'static str),
}

const DISTURBANCES: &[Disturbance] = &[
    Disturbance::Rebuild,
    Disturbance::Touch("lib/app.jar"),
    Disturbance::Touch("lib/dep.jar"),
    Disturbance::Touch("mods/probe.jar"),
    Disturbance::Touch("boot.jar"),
    Disturbance::Remove("lib/other.jar"),
    Disturbance::Add("lib/gone.jar"),
    Disturbance::Add("none.jar"),
    Disturbance::Add("empty/late.jar"),
    Disturbance::Add("mods/late.jar"),
    Disturbance::Move,
    Disturbance::CutCache,
    Disturbance::Jdk("lib/modules"),
    Disturbance::Jdk("lib/server/libjvm.so"),
];

struct Lab {
    jvm: Jvm,
    /// The folder of the JDK that is started.
    home: PathBuf,
    release: u32,
    rng: Rng,
}

impl Lab {
    fn new(jvm: Jvm, rng: Rng) -> Self {
        let source = fs::read_to_string("tests/fixtures/programs/Probe.java").unwrap();
        let builds = [
            ("first", source.clone()),
            ("second", source.replace("first build", "the second build")),
            ("module", format!("package probe;\n{source}")),
        ];
        let manifest =
            jvm.work.file("manifest", "Main-Class: Probe\nClass-Path: dep.jar gone.jar\n");
        let agent = jvm.work.file("agent", "Premain-Class: Probe\n");
        for (name, source) in builds {
            jvm.tool("javac", &["-d", name, &jvm.work.file("Probe.java", source)]);
        }
        jvm.tool("jar", &["cfm", "first.jar", &manifest, "-C", "first", "."]);
        jvm.tool("jar", &["cfm", "second.jar", &manifest, "-C", "second", "."]);
        jvm.tool("jar", &["cfm", "agent.jar", &agent, "-C", "first", "."]);
        jvm.tool("jar", &["cf", "module.jar", "-C", "module", "."]);
        jvm.tool("jar", &["cf", "plain.jar", "agent"]);
        let version = jvm.tool("java", &["--version"]);
        let release = version.split([' ', '.', '-']).nth(1).unwrap().parse().unwrap();
        Self { home: jvm.home.clone(), jvm, release, rng }
    }

    fn put(&self, from: &str, to: &str, seconds: u64) {
        let to = self.jvm.work.path(to);
        fs::copy(self.jvm.work.path(from), &to).unwrap();
        let time = UNIX_EPOCH + Duration::from_secs(1_700_000_000 + seconds);
        File::options().write(true).open(to).unwrap().set_modified(time).unwrap();
    }

    /// Puts every file as training has it, and then changes one thing.
    fn arrange(&self, disturbance: Disturbance) {
        let path = |name| self.jvm.work.path(name);
        let _ = fs::remove_file(path("none.jar"));
        for folder in ["lib", "moved", "mods", "empty"] {
            let _ = fs::remove_dir_all(path(folder));
            fs::create_dir(path(folder)).unwrap();
        }
        self.put("first.jar", "lib/app.jar", 0);
        self.put("module.jar", "mods/probe.jar", 0);
        ["lib/dep.jar", "lib/other.jar", "boot.jar"]
            .iter()
            .for_each(|to| self.put("plain.jar", to, 0));
        match disturbance {
            Disturbance::None | Disturbance::Jdk(_) => {}
            Disturbance::CutCache => {
                fs::write(path("cut.aot"), &fs::read(path("app.aot")).unwrap()[..1 << 20]).unwrap()
            }
            Disturbance::Rebuild => self.put("second.jar", "lib/app.jar", 9),
            Disturbance::Touch(file) => {
                fs::copy(path(file), path("copy")).unwrap();
                self.put("copy", file, 1);
            }
            Disturbance::Remove(file) => fs::remove_file(path(file)).unwrap(),
            Disturbance::Add(file) => self.put("plain.jar", file, 0),
            Disturbance::Move => fs::rename(path("lib"), path("moved/lib")).unwrap(),
        }
    }

    /// The JVM finds its home through the files that are copied. The rest can be links.
    fn jdk_with_other(&self, file: &str) -> PathBuf {
        let home = PathBuf::from(self.jvm.work.path(&file.replace('/', "-")));
        if !home.exists() {
            let original = self.jvm.home.canonicalize().unwrap();
            assert!(
                Command::new("cp").arg("-rs").args([&original, &home]).status().unwrap().success()
            );
            for copied in ["bin/java", "lib/libjli.so", "lib/server/libjvm.so", file] {
                fs::remove_file(home.join(copied)).unwrap();
                fs::copy(original.join(copied), home.join(copied)).unwrap();
            }
            let mut bytes = fs::read(home.join(file)).unwrap();
            let years: Vec<_> = memchr::memmem::find_iter(&bytes, "), built on 2").collect();
            years.iter().for_each(|at| bytes[at + 12] = b'1');
            bytes.push(0);
            fs::write(home.join(file), bytes).unwrap();
        }
        home
    }

    fn option(&mut self) -> &'static str {
        let accepted =
            OPTIONS.iter().filter(|(_, (first, last))| (*first..=*last).contains(&self.release));
        self.rng.choice(accepted.collect::<Vec<_>>()).unwrap().0
    }

    /// A flag with a value that the sweep found harmless or fatal to the cache. Drawn twice, it makes a pair.
    fn swept_option(&mut self) -> &'static str {
        let sweep: toml::Table =
            fs::read_to_string(format!("formats/options/jdk{}.toml", self.release))
                .unwrap()
                .parse()
                .unwrap();
        loop {
            let (name, tried) = self.rng.choice(sweep["flags"].as_table().unwrap()).unwrap();
            let values = ["fine", "drops_code", "rejects", "no_start"]
                .into_iter()
                .flat_map(|key| tried.get(key)?.as_array())
                .flatten();
            let Some(value) =
                self.rng.choice(values.filter_map(toml::Value::as_integer).collect::<Vec<_>>())
            else {
                continue;
            };
            let flag = match tried["type"].as_str() {
                Some("bool") => format!("{}{name}", if value == 1 { '+' } else { '-' }),
                _ => format!("{name}={value}"),
            };
            return format!(
                "-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:{flag}"
            )
            .leak();
        }
    }

    /// Runs `java`, or `doctor` on the same command.
    fn run(&self, before: &[&str], variable: Option<(&str, &str)>, words: &str) -> Output {
        let java = self.home.join("bin/java");
        let all: Vec<_> = before.iter().copied().chain([java.to_str().unwrap()]).collect();
        let mut command = Command::new(all[0]);
        command.args(&all[1..]).args(words.split_whitespace()).current_dir(self.jvm.work.path(""));
        command.envs(variable).output().unwrap()
    }

    /// False if the JVM makes no cache with these options.
    fn train(&self, words: &str) -> bool {
        self.arrange(Disturbance::None);
        let _ = fs::remove_file(self.jvm.work.path("app.aot"));
        ["-XX:AOTMode=record", "-XX:AOTMode=create -XX:AOTCache=app.aot"].iter().all(|mode| {
            self.run(&[], None, &format!("{mode} -XX:AOTConfiguration=app.aotconf {words}"))
                .status
                .success()
        })
    }

    /// Returns the outcome, or how `doctor` and the JVM disagree.
    fn launch(
        &mut self,
        trained_options: &[&'static str],
        trained_program: &str,
    ) -> Result<String, String> {
        let (mut options, mut program) = (trained_options.to_vec(), trained_program);
        let mut disturbance = Disturbance::None;
        for _ in 0..self.rng.choice([0, 1, 1, 1, 1, 2]).unwrap() {
            match self.rng.u8(..13) {
                10.. => options.extend([self.swept_option(), self.swept_option()]),
                0..=2 => options.push(self.option()),
                3 | 4 => options.push(self.rng.choice(IN_PRODUCTION).unwrap()),
                5 => drop(options.pop()),
                6 => program = self.rng.choice(PROGRAMS).unwrap(),
                _ => disturbance = *self.rng.choice(DISTURBANCES).unwrap(),
            }
        }
        // The module has no class of that name.
        options.retain(|&option| option != OWN_LOADER || !program.contains("-m "));
        self.arrange(disturbance);
        if let Disturbance::Jdk(file) = disturbance {
            self.home = self.jdk_with_other(file);
        }
        let cache = if disturbance == Disturbance::CutCache { "cut.aot" } else { "app.aot" };
        let may_be_stale = disturbance != Disturbance::None || program != trained_program;
        let program = program
            .replace("lib/", if disturbance == Disturbance::Move { "moved/lib/" } else { "lib/" });

        let options = options.join(" ");
        // Only the launcher joins an option with the word after it.
        let joined = options.replace(' ', "=").replace("=-", " -");
        self.jvm.work.file("options", format!("# drawn\n{}\n", options.replace(' ', "\n")));
        let (variable, typed) = match self.rng.u8(..6) {
            0 => (None, "@options"),
            1 => (Some(("JAVA_TOOL_OPTIONS", joined.as_str())), ""),
            2 => (Some(("JDK_JAVA_OPTIONS", options.as_str())), ""),
            _ => (None, options.as_str()),
        };
        let words = format!(
            "-XX:AOTCache={cache} -Xlog:class+load,aot+codecache+init=debug {typed} {program}"
        );
        let doctor = self.run(&[BINARY, "doctor", cache, "--format=json", "--"], variable, &words);
        let answer: Value =
            serde_json::from_slice(&doctor.stdout).unwrap_or_else(|_| panic!("{doctor:?}"));
        let printed = String::from_utf8_lossy(&self.run(&[], variable, &words).stdout).into_owned();

        self.home = self.jvm.home.clone();

        let is_used = printed.contains("concurrent.Exchanger source: shared");
        let ran_old_code = disturbance == Disturbance::Rebuild
            && program.contains("lib/")
            && printed.contains("first build");
        let outcome = answer["outcome"].as_str().unwrap();
        if outcome == "unknown" {
            return Ok("not judged".into());
        }
        let kinds = strings(&answer["problems"], "kind");
        let has_its_reason = REASONS.iter().all(|(message, causes)| {
            !printed.contains(message) || causes.iter().any(|it| kinds.contains(it))
        });
        let agrees = has_its_reason
            && match outcome {
                "used" => is_used && !ran_old_code,
                "stale" => is_used && may_be_stale,
                _ => !is_used,
            };
        let drops_code = strings(&answer["problems"], "effect").contains(&"code-dropped");
        // Without -Xmx the machine sizes the heap, and `doctor` says that it assumes a fit.
        let assumes_heap = !drops_code && answer["assumptions"].to_string().contains("The heap");
        let has_code = is_used && !answer["requirements"]["code"].is_null();
        let agrees_on_code =
            !has_code || assumes_heap || drops_code == printed.contains("AOT Code Cache disabled");
        if agrees && agrees_on_code {
            return Ok(outcome.into());
        }
        let said =
            printed.lines().filter(|line| !line.contains(" source: ")).take(6).collect::<Vec<_>>();
        Err(format!(
            "{}\n  trained {trained_options:?} {trained_program}\n  launched {options} {program}, {disturbance:?}\n  \
             used: {is_used}, {said:?}\n  doctor: {outcome}, {:?}",
            self.jvm.home.display(),
            strings(&answer["problems"], "message")
        ))
    }
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn doctor_agrees_with_the_jvm_on_drawn_launches() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let (seed, trainings) = (setting("AOTSCOPE_SEED", 1), setting("AOTSCOPE_TRAININGS", 4));
    let mut disagreements = Vec::new();
    for jvm in each_jdk("Probe") {
        let mut lab = Lab::new(jvm, Rng::with_seed(seed));
        let mut tally = BTreeMap::<String, usize>::new();
        let mut made = 0;
        for attempt in 0.. {
            assert!(attempt < 10 * trainings, "this JDK makes no caches");
            let options: Vec<_> = (0..lab.rng.u8(..3)).map(|_| lab.option()).collect();
            let program = *lab.rng.choice(PROGRAMS).unwrap();
            if !lab.train(&format!("{} {program}", options.join(" "))) {
                continue;
            }
            for _ in 0..LAUNCHES_PER_TRAINING {
                let outcome = lab.launch(&options, program).unwrap_or_else(|disagreement| {
                    disagreements.push(disagreement);
                    "disagreed".into()
                });
                *tally.entry(outcome).or_default() += 1;
            }
            made += 1;
            if made == trainings {
                break;
            }
        }
        println!("{}: {tally:?}", lab.jvm.home.display());
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
#[ignore = "needs AOTSCOPE_JDKS"]
fn a_rebuilt_jar_is_never_used_and_the_listed_flags_can_be_typed() {
    for jvm in each_jdk("Probe") {
        let lab = Lab::new(jvm, Rng::new());
        let opens = "--add-opens java.base/java.lang=ALL-UNNAMED";
        assert!(lab.train(&format!("{opens} -XX:TypeProfileWidth=3 -jar lib/app.jar")));
        let cache = lab.jvm.work.path("app.aot");
        assert_has(&text(&["info", &cache]), &[opens]);

        let flags = json(&["info", &cache])["requirements"]["must_match"].clone();
        let flags: Vec<_> = items(&flags).iter().map(|flag| flag.as_str().unwrap()).collect();
        let words = format!(
            "-XX:AOTMode=on -XX:AOTCache=app.aot {opens} {} -jar lib/app.jar",
            flags.join(" ")
        );
        assert!(lab.run(&[], None, &words).status.success(), "{words}");

        lab.arrange(Disturbance::Rebuild);
        let runs_old_code =
            String::from_utf8_lossy(&lab.run(&[], None, &words).stdout).contains("first build");
        let verdict = if runs_old_code { "Stale:" } else { "Rejected:" };
        assert_has(&run(&["doctor", &cache]).stdout, &[verdict, "lib/app.jar has changed"]);
    }
}
