//! Each problem and assumption, in words.

use serde::Serialize;

use crate::analysis::doctor::{Assumption, Cause, Effect, Problem, Which, WideOops};
use crate::model::{Assertions, Compiler, FileState};
use crate::report::page::joined;
use crate::report::prose::{listed, listed_up_to};
use crate::report::requirements::{file_state, flag};

const ENTRIES_SHOWN: usize = 12;
const RETRAIN: &str = "or train again as this launch runs";
const NO_ADAPTERS: &str = "-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching";

#[derive(Serialize)]
pub(super) struct Worded {
    pub kind: &'static str,
    pub effect: Effect,
    pub message: String,
    /// What training had.
    pub training: Option<String>,
    /// What this launch has.
    pub launch: Option<String>,
    pub fix: String,
}

impl Worded {
    fn had(self, training: impl ToString, launch: impl ToString) -> Self {
        Self { training: Some(training.to_string()), launch: Some(launch.to_string()), ..self }
    }
}

pub(super) fn problem(problem: &Problem<'_>) -> Worded {
    let says = |kind, message: &str, fix: &str| Worded {
        kind,
        effect: problem.effect,
        message: message.into(),
        training: None,
        launch: None,
        fix: fix.into(),
    };
    match &problem.cause {
        Cause::Cut { size, needed } => {
            says("cut-short", "The file is cut short.", "Copy it again.")
                .had(bytes(*needed), bytes(*size))
        }
        Cause::OtherBuild { trained, now } => says(
            "jvm-build",
            "Another build of the JVM wrote the cache.",
            "Train with the very JDK that production runs.",
        )
        .had(trained, now),
        Cause::OtherImage { trained, now } => says(
            "runtime-image",
            "The JDK's lib/modules has another size, as that of a JRE or a jlink image does.",
            "Train with the runtime image that production runs.",
        )
        .had(bytes(*trained), bytes(*now)),
        Cause::OtherCache { path, now } => says(
            "cache-path",
            &format!("The launch names {path} as its cache, and that is not this file."),
            "Put the cache there, or correct -XX:AOTCache.",
        )
        .had("this file", file_state(*now)),
        Cause::Mode { flag, value } => says(
            "aot-mode",
            &format!("With -XX:{flag}={value} the JVM reads no cache."),
            "Leave it out in production.",
        ),
        Cause::Disabled(option) => says(
            "disabling-option",
            &format!("With {option} the JVM uses no cache."),
            "Do without that option.",
        ),
        Cause::Conflict(option) => says(
            "does-not-start",
            &format!("The JVM does not start with both {option} and -XX:AOTCache."),
            &format!("Leave out {option}."),
        ),
        Cause::TwoCollectors(one, other) => says(
            "does-not-start",
            &format!(
                "The JVM does not start with both -XX:+{} and -XX:+{}.",
                one.flag(),
                other.flag()
            ),
            "Choose one collector.",
        ),
        Cause::NoJar(jar) => says(
            "does-not-start",
            &format!("The JVM does not start: {jar} does not exist, or is empty."),
            "Correct the path or the working folder.",
        ),
        Cause::Flag { name, trained, now } => says(
            "flag",
            &format!("{name} differs."),
            &format!("Launch with {}, {RETRAIN}.", flag(name, *trained)),
        )
        .had(flag(name, *trained), flag(name, *now)),
        Cause::Oops(wide) => {
            let message =
                "UseCompressedOops differs: one JVM has compressed oops, and the other does not.";
            let (now, remedy) = oops(*wide);
            let trained = if wide.is_some() { "compressed oops" } else { "no compressed oops" };
            says("compressed-oops", message, &format!("{remedy}, {RETRAIN}.")).had(trained, now)
        }
        Cause::Verification => says(
            "verification",
            "The launch verifies more classes than training did.",
            &format!("Leave out -Xverify:all, {RETRAIN}."),
        )
        .had("the default verification", "-Xverify:all"),
        Cause::Preview { trained } => {
            let state = |is_on| if is_on { "--enable-preview" } else { "no preview features" };
            says(
                "preview",
                "Only one of the two has --enable-preview.",
                "Give it to both, or to neither.",
            )
            .had(state(*trained), state(!trained))
        }
        Cause::Compiler { trained } => {
            let (had, has) =
                if *trained == Compiler::C2 { ("C2", "Graal") } else { ("Graal", "C2") };
            says("compiler", "The JIT compiler differs.", &format!("Launch with {had}, {RETRAIN}."))
                .had(had, has)
        }
        Cause::File { path, trained, now } => {
            let (what, fix) = file_change(*trained, *now);
            let consequence = match problem.effect {
                Effect::Stale => {
                    " This JVM will not notice, and runs the old classes from the cache."
                }
                _ => "",
            };
            says("file", &format!("{path} {what}.{consequence}"), fix)
                .had(file_state(*trained), file_state(*now))
        }
        Cause::Path { which, trained, now, at } => {
            let (kind, message, fix) = match which {
                Which::Boot => {
                    ("boot-class-path", "-Xbootclasspath/a differs", "Give the same entries")
                }
                Which::Module => {
                    ("module-path", "The module path has other jars", "Give the same jars")
                }
                Which::Class => (
                    "class-path",
                    "The class path does not start with that of training",
                    "Keep the entries and their order, and add new ones at the end",
                ),
            };
            let at =
                at.as_ref().map(|path| format!(": {path} is not in its place")).unwrap_or_default();
            says(kind, &format!("{message}{at}."), &format!("{fix}, {RETRAIN}."))
                .had(entries(trained), entries(now))
        }
        Cause::Modules { option, trained, now, implied } => {
            let name = option.spelling();
            let reasons = implied.iter().map(|(module, by)| format!(" {by} adds {module}."));
            let given = |values: &[&str]| match values {
                [] => format!("no {name}"),
                _ => format!("{name} {}", values.join(",")),
            };
            let fix = match now[..] {
                [] => format!("Launch with {}, {RETRAIN}.", given(trained)),
                _ => format!("Train with {}, or launch as training did.", given(now)),
            };
            let message = format!("The module option {name} differs.{}", joined(reasons, ""));
            says("module-option", &message, &fix).had(given(trained), given(now))
        }
        Cause::AgainstLinking(option) => says(
            "linked-classes",
            &format!("The cache has linked classes, which the JVM cannot use with {option}."),
            &without_linking(option),
        ),
        Cause::PropertyAgainstLinking(name) => says(
            "linked-classes",
            &format!("The cache has linked classes, which the JVM cannot use with -D{name}."),
            &without_linking(&format!("-D{name}")),
        ),
        Cause::CodeCollector { trained, now } => says(
            "code-collector",
            "The stored code is for another collector.",
            &format!("Launch with -XX:+{}, {RETRAIN}.", trained.flag()),
        )
        .had(format!("-XX:+{}", trained.flag()), format!("-XX:+{}", now.flag())),
        Cause::CodeHeap => says(
            "code-heap",
            "The stored code decodes oops in another way than a heap of this size does.",
            "Train with the -Xmx of production.",
        ),
        Cause::CodeAssertions { trained, now } => says(
            "code-assertions",
            "The stored code is for other assertion settings.",
            "Give -ea and -esa to both, or to neither.",
        )
        .had(assertions(*trained), assertions(*now)),
        Cause::CodeFeature { feature, avx_level } => says(
            "code-cpu",
            "The stored code is for a CPU feature that the launch turns off.",
            &format!("Leave out -XX:UseAVX, {RETRAIN}."),
        )
        .had(feature, format!("-XX:UseAVX={avx_level}")),
        Cause::TiedToCpu => says(
            "cpu-specific-code",
            "The cache stores adapters for the CPU that it was made on, and no record of that CPU. \
             On an older one the JVM can die with SIGILL.",
            &format!("Make the cache with {NO_ADAPTERS}, or launch with that."),
        ),
        Cause::NativeAgent(option) => says(
            "native-agent",
            &format!(
                "If {option} hooks the loading of the JVM's first classes, the cache is rejected. Its files do not tell."
            ),
            "Start once with -XX:AOTMode=on, which fails if it does.",
        ),
        Cause::OwnSystemLoader => says(
            "system-loader",
            "With -Djava.system.class.loader the JVM takes only the JDK's own classes from the cache.",
            "Do without that property.",
        ),
        Cause::MissingEntry { path, named_by } => {
            let source = named_by.map(|jar| format!(", which the manifest of {jar} names,"));
            says(
                "missing-entry",
                &format!("The entry {path}{} does not exist.", source.unwrap_or_default()),
                "Remove the entry, or add the file before training.",
            )
        }
    }
}

pub(super) fn assumption(assumption: &Assumption<'_>) -> String {
    match assumption {
        Assumption::NoLaunch => {
            "The launch has all that the cache needs. To check one, give it after `--`.".into()
        }
        Assumption::NotFound(paths) => {
            format!("These are unchanged, although they were not found: {}.", entries(paths))
        }
        Assumption::CacheIsNamed => "The launch gets -XX:AOTCache for this file.".into(),
        Assumption::Variables([]) => {
            "No options come from the environment, or from jlink's --add-options.".into()
        }
        Assumption::Variables(names) => format!(
            "Production has {} as set here, and no options from jlink's --add-options.",
            listed(*names)
        ),
        Assumption::LargeEnoughForG1 => {
            "The machine has two CPUs and 1792 MB or more. On a smaller one the JVM picks Serial, not G1.".into()
        }
        Assumption::MemoryBelow(limit) => format!(
            "The machine or container has less than {} MB. With more, the heap is too large for compressed oops.",
            limit >> 20
        ),
        Assumption::HeapAsInTraining => {
            "The heap, which the machine sizes, is as large as in training. The stored code needs that.".into()
        }
        Assumption::CpuHasFeatures => {
            "The CPU has the features of the training CPU. If not, the JVM drops the stored code.".into()
        }
        Assumption::CodeSettingsUnknown => {
            "The stored code fits. Its settings cannot be read for this CPU family.".into()
        }
        Assumption::WildcardOrder(entry) => format!(
            "Production's file system lists {entry} in the same order as this one. Naming each jar makes sure."
        ),
    }
}

/// What the launch has, and how to get what training had.
fn oops(wide: Option<WideOops>) -> (String, String) {
    match wide {
        None => ("compressed oops".into(), "Launch with -XX:-UseCompressedOops".into()),
        Some(WideOops::Flag) => ("-XX:-UseCompressedOops".into(), "Leave out that flag".into()),
        Some(WideOops::Zgc) => {
            ("ZGC, which has none".into(), "Launch with another collector".into())
        }
        Some(WideOops::Heap { size, limit }) => (
            format!("a heap of {} MB, which is too large for them", size >> 20),
            format!("Launch with -Xmx{}m or less", limit >> 20),
        ),
    }
}

fn file_change(trained: FileState, now: FileState) -> (&'static str, &'static str) {
    match (trained, now) {
        (FileState::File { size, .. }, FileState::File { size: now, .. }) if size == now => (
            "has another modification time",
            "Copy it with its time, as `cp -p` does, or train again after the last step that writes it.",
        ),
        (FileState::File { .. }, FileState::File { .. }) => {
            ("has changed since training", "Train again after each build.")
        }
        (_, FileState::Missing) => ("is missing", "Put it back, or train again without it."),
        (FileState::Missing, _) => {
            ("did not exist in training", "Remove it, or train again with it.")
        }
        (FileState::Folder { .. }, FileState::Folder { .. }) => (
            "is not empty, as a folder must be",
            "Train without it, and add it at the end of the class path in production.",
        ),
        _ => ("is another kind of file now", "Train again."),
    }
}

fn without_linking(option: &str) -> String {
    format!(
        "Leave out {option}, or train with -XX:-AOTClassLinking, which also gives up the training data."
    )
}

fn assertions(state: Assertions) -> &'static str {
    match (state.user, state.system) {
        (false, false) => "neither -ea nor -esa",
        (true, false) => "-ea",
        (false, true) => "-esa",
        (true, true) => "-ea -esa",
    }
}

fn entries(paths: &[impl std::fmt::Display]) -> String {
    if paths.is_empty() { "none".into() } else { listed_up_to(ENTRIES_SHOWN, paths.len(), paths) }
}

fn bytes(count: u64) -> String {
    format!("{count} bytes")
}
