//! Each difference between training and the launch, in words.

use super::worded::{NO_ADAPTERS, RETRAIN, Worded, entries};
use super::{deployment, hazards, launchers, start};
use crate::cache::{Assertions, Compiler, FileState, file_state, flag};
use crate::doctor::ergonomics::WideOops;
use crate::doctor::problem::{Cause, Effect, Problem, Which};
use crate::output::{joined, listed};

pub(super) fn problem(problem: &Problem<'_>) -> Worded {
    let worded = for_a_command_line(problem);
    match problem.launchers {
        Some(it) => launchers::reworded(worded, &problem.cause, it, problem.options),
        None => worded,
    }
}

fn for_a_command_line(problem: &Problem<'_>) -> Worded {
    let says = |kind, message: &str, fix: &str| Worded::new(problem.effect, kind, message, fix);
    match &problem.cause {
        Cause::Cut { size, needed } => {
            says("cut-short", "The file is cut short.", "Copy it again.")
                .had(bytes(*needed), bytes(*size))
        }
        Cause::Damaged(parts) => says(
            "damaged",
            &format!(
                "The CRC of {} does not match. The JVM does not check it, and may crash.",
                listed(parts)
            ),
            "Copy the file again, or record it anew.",
        ),
        Cause::NotNamed(caches) => deployment::not_named(caches),
        Cause::NoCacheAt(path, caches) => deployment::no_cache_at(path, caches),
        Cause::Denied { path, user } => start::unreadable("cache-permission", path, user),
        Cause::Obstacle(obstacle) => start::with_obstacle(obstacle),
        Cause::Stopped(error) => start::with_error(error),
        Cause::NotMapped(why_not_read) => deployment::not_mapped(*why_not_read),
        Cause::NoStart { option, why } => start::with_option(option, *why),
        Cause::Exceeds(one, other) => start::refused(
            &format!("{one} is larger than {other}"),
            &format!("Lower {one}, or raise {other}."),
        ),
        Cause::Misplaced(it) => start::with_misplaced(it),
        Cause::CodeRequired => start::refused(
            "-XX:AOTMode=on requires the stored code, which this launch drops",
            "Remove the cause of that, or leave out -XX:AOTMode.",
        ),
        Cause::NoAgent(path) => start::refused(
            &format!("the agent {path} is no jar with a Premain-Class"),
            "Correct the path of -javaagent.",
        ),
        Cause::FlagForProgram(flag) => says(
            "flag-after-program",
            &format!(
                "{flag} stands after the jar or the main class, so it is an argument of the program, and the JVM has no cache."
            ),
            "Put it right after `java`.",
        ),
        Cause::OtherWorkdir(folder) => says(
            "workdir",
            &format!(
                "The paths of training lead nowhere from this working folder. They all fit from {folder}."
            ),
            &format!("Launch from {folder}, with the paths of training."),
        ),
        Cause::OnModulePath(entry) => says(
            "module-path",
            &match problem.effect {
                Effect::Stale => format!(
                    "{} is an exploded module, which this JVM does not notice. Where the cache has a class of that module, the old one runs.",
                    entry.path
                ),
                _ => format!("The module path leads to {}, which is no jar.", entry.path),
            },
            "Keep only jars on the module path, and train with those.",
        ),
        Cause::AsSharedArchive => says(
            "shared-archive-file",
            "With -XX:SharedArchiveFile the JVM takes the classes from the cache, and neither its profiles nor its code.",
            "Name it with -XX:AOTCache instead.",
        ),
        Cause::NoReplay => says(
            "profiles-off",
            "With -XX:-AOTReplayTraining the JVM takes the classes from the cache, and none of its profiles.",
            "Leave out that option.",
        ),
        Cause::WithoutC2(option) => says(
            "profiles-off",
            &format!(
                "With {option} the JVM never compiles with C2, which is what the profiles are for."
            ),
            "Leave out that option, unless it is meant.",
        ),
        Cause::CodeOption { option, knows_training: true } => says(
            "code-flag",
            &format!("The stored code is for another value than {option}."),
            &format!("Leave out that option, {RETRAIN}."),
        ),
        Cause::CodeOption { option, knows_training: false } => says(
            "code-flag",
            &format!(
                "With {option} the JVM drops the stored code, unless training had it too. The file does not tell."
            ),
            &format!("Leave out that option, {RETRAIN}."),
        ),
        Cause::AgentOnBootPath { path, is_certain } => {
            hazards::agent_on_boot_path(problem.effect, path, *is_certain)
        }
        Cause::BlindAgent(path) => hazards::blind_agent(path),
        Cause::Moved { path, old_path, is_sealed } => hazards::moved(path, old_path, *is_sealed),
        Cause::AutomaticModule(path) => hazards::automatic_module(path),
        Cause::MultiRelease { path, property } => hazards::multi_release(path, property),
        Cause::Uncached { entry, why } => hazards::uncached(entry, *why),
        Cause::NoLinkedClasses => hazards::no_linked_classes(),
        Cause::NoTrainingData => says(
            "no-training-data",
            "The cache has no training data, so production gets its classes and no profiles.",
            "`aotscope info CACHE` names the options that cause this. Train without them.",
        ),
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
        .had(
            "this file",
            match now {
                FileState::File { .. } => format!("other contents; {}", file_state(*now)),
                _ => file_state(*now),
            },
        ),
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
            let mut first_for_each = implied.clone();
            first_for_each.dedup_by_key(|it| it.0);
            let reasons = first_for_each.iter().map(|(module, by)| format!(" {by} adds {module}."));
            let given = |values: &[&str]| match values {
                [] => format!("no {name}"),
                _ => format!("{name} {}", values.join(",")),
            };
            let fix = match now[..] {
                [] => format!("Launch with {}, {RETRAIN}.", given(trained)),
                _ if now.iter().any(|it| it.starts_with("jdk.incubator.")) => format!(
                    "An incubator module costs a cache its linked classes and all its profiles. Do without it, or train with {} and accept that.",
                    given(now)
                ),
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
        Cause::CodeSwitchedOff(option) => says(
            "code-flag",
            &format!("With {option} the JVM uses none of the compiled methods."),
            "Leave out that option.",
        ),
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

fn bytes(count: u64) -> String {
    format!("{count} bytes")
}
