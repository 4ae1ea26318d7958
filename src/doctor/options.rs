//! Judges each option by what the JVM did when it was tried. One that was not tried stays unjudged.

use super::flags::AT_MOST;
use super::judge::{Judge, Judgement};
use super::log_option;
use super::problem::{Cause, Effect, NoStart, Problem};
use crate::deployment::{
    LogOption, STACK_BYTES, Setting, Trial, Word, option_name, parse_number, stem,
};

/// Another check tells all about these properties.
const PROPERTIES: [&str; 5] = [
    "java.class.path",
    "jdk.module.main",
    "java.security.manager",
    "java.system.class.loader",
    "com.sun.management.jmxremote",
];
/// Another check tells all about the options that start so.
const COMPARED_WITH_ANY_VALUE: [&str; 17] = [
    "--module-path=",
    "--add-exports=",
    "--add-modules=",
    "--enable-native-access=",
    "--add-opens=",
    "--add-reads=",
    "--patch-module=",
    "--limit-modules=",
    "--upgrade-module-path=",
    "--enable-final-field-mutation=",
    "-Xbootclasspath/a:",
    "-javaagent:",
    "-Xshare:",
    "-ea:",
    "-da:",
    "-enableassertions:",
    "-disableassertions:",
];
/// Another check tells what these do to the cache, and the trials which values are valid.
const COMPARED_WITH_TRIED_VALUE: [&str; 7] = [
    "--illegal-native-access=",
    "--enable-preview",
    "--show-module-resolution",
    "-Xverify",
    "-ea",
    "-esa",
    "-enable",
];
const JMX: &str = "com.sun.management.jmxremote.";
/// Valid options that load something whose effect no file shows.
const OPAQUE: [&str; 4] = ["-agentlib:", "-agentpath:", "-Xrun", "-splash:"];
/// The JDK's own classes read properties of these names. Any other is the application's.
const JDK_PROPERTIES: [&str; 5] = ["java.", "jdk.", "sun.", "com.sun.", "jvmci."];

impl<'a> Judge<'a> {
    /// The problems, and the options that were not judged.
    pub fn all(&self) -> (Vec<Problem<'a>>, Vec<&'a str>) {
        let (mut problems, mut not_judged, mut unlocked) = (Vec::new(), Vec::new(), Vec::new());
        let (options, mut seen) = (&self.launch.options, foldhash::HashSet::default());
        let mut listed = foldhash::HashSet::default();
        for option in &options.typed {
            match Setting::of(option.shown()) {
                Setting::Switch("UnlockDiagnosticVMOptions", is_on) => {
                    unlocked.push(("diagnostic", is_on))
                }
                Setting::Switch("UnlockExperimentalVMOptions", is_on) => {
                    unlocked.push(("experimental", is_on))
                }
                _ => {}
            }
            if !seen.insert(option) {
                continue;
            }
            let is_unlocked =
                |lock: &str| unlocked.iter().rfind(|it| it.0 == lock).is_some_and(|it| it.1);
            match self.for_this_build(self.option(option, is_unlocked)) {
                Judgement::Fine => {}
                // Two values of one option can look alike once they are masked.
                Judgement::NotJudged => {
                    not_judged.extend(listed.insert(option.shown()).then_some(option.shown()))
                }
                Judgement::DropsCode { knows_training } => problems
                    .push(Cause::CodeOption { option, knows_training }.with(Effect::CodeDropped)),
                Judgement::Rejects => {
                    problems.push(Cause::Disabled(option.shown()).with(Effect::Rejected))
                }
                Judgement::NoStart(why) => {
                    problems.push(Cause::NoStart { option, why }.with(Effect::Rejected))
                }
            }
        }
        let is_larger = |(one, other): &(&str, &str)| {
            options.number(one).zip(options.number(other)).is_some_and(|(a, b)| a > b)
        };
        problems.extend(
            AT_MOST
                .into_iter()
                .filter(is_larger)
                .map(|(one, other)| Cause::Exceeds(one, other).with(Effect::Rejected)),
        );
        (problems, not_judged)
    }

    fn option(&self, word: &Word, is_unlocked: impl Fn(&str) -> bool) -> Judgement {
        let (trials, options) = (&self.launch.trials, &self.launch.options);
        let setting = Setting::of(word.exposed());
        match setting {
            Setting::Flag(STACK_BYTES, size) => match size.and_then(parse_number) {
                Some(bytes) => self.flag(
                    "ThreadStackSize",
                    Some(&bytes.div_ceil(1024).to_string()),
                    None,
                    true,
                ),
                None => Judgement::NoStart(NoStart::Malformed),
            },
            Setting::Switch(name, _) | Setting::Flag(name, _) => {
                let lock = trials.flags.get(name).and_then(|it| it.lock.as_deref());
                match setting {
                    Setting::Switch(
                        "UnlockDiagnosticVMOptions" | "UnlockExperimentalVMOptions",
                        _,
                    ) => Judgement::Fine,
                    _ if trials.ignored_flags.contains(name) => Judgement::Fine,
                    _ if self.launch.unknown_names.contains(option_name(word.shown())) => {
                        self.unknown()
                    }
                    _ if lock.is_some_and(|lock| !is_unlocked(lock)) => {
                        Judgement::NoStart(NoStart::Locked {
                            is_diagnostic: lock == Some("diagnostic"),
                        })
                    }
                    Setting::Switch(_, is_on) => {
                        self.flag(name, None, Some(is_on), options.switch(name) == Some(is_on))
                    }
                    Setting::Flag(_, value) => {
                        let last = options.flags.get(name).map(|it| Setting::of(it.exposed()));
                        self.flag(name, value, None, last == Some(setting))
                    }
                    _ => Judgement::NotJudged,
                }
            }
            Setting::Property(name, value) if self.is_of_open_jmx(name, value) => Judgement::Fine,
            Setting::Property(name, _) if PROPERTIES.contains(&name) => Judgement::Fine,
            Setting::Property(name, value)
                if options.properties.get(name).is_some_and(|last| last.exposed() != value) =>
            {
                Judgement::Fine
            }
            Setting::Property(name, value) => match trials.properties.get(name) {
                Some(tried) => {
                    self.by_trial(tried.of_text(if value.eq_ignore_ascii_case("true") {
                        "true"
                    } else {
                        value
                    }))
                }
                None if JDK_PROPERTIES.iter().any(|start| name.starts_with(start)) => {
                    Judgement::NotJudged
                }
                None => Judgement::Fine,
            },
            Setting::Other => self.other(word.shown()),
        }
    }

    /// Remote JMX starts without further files only if it has neither passwords nor TLS.
    fn is_of_open_jmx(&self, property: &str, value: &str) -> bool {
        let is_off = |setting: &str| {
            self.launch
                .options
                .properties
                .get(&format!("{JMX}{setting}"))
                .is_some_and(|it| it.exposed() == "false")
        };
        let is_tried = match property.strip_prefix(JMX) {
            Some("authenticate" | "ssl") => true,
            Some("port" | "rmi.port") => value.parse::<u16>().is_ok(),
            _ => false,
        };
        is_tried && is_off("authenticate") && is_off("ssl")
    }

    fn other(&self, word: &str) -> Judgement {
        if let Some(log) = LogOption::of(word) {
            return log_option::judge(&log, self.launch);
        }
        let tried = &self.launch.trials.options;
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
        let is_known_stem =
            || starts_with_any(&OPAQUE) || tried.texts().any(|(it, _)| stem(it) == stem(word));
        match tried.of_text(word) {
            _ if starts_with_any(&COMPARED_WITH_ANY_VALUE) => Judgement::Fine,
            Trial::Unknown
                if !is_known_stem() && self.launch.unknown_names.contains(option_name(word)) =>
            {
                self.unknown()
            }
            Trial::Rejects | Trial::DropsCode if starts_with_any(&COMPARED_WITH_TRIED_VALUE) => {
                Judgement::Fine
            }
            trial => self.by_trial(trial),
        }
    }

    fn unknown(&self) -> Judgement {
        match self.launch.options.switch("IgnoreUnrecognizedVMOptions") {
            Some(true) => Judgement::Fine,
            _ => Judgement::NoStart(NoStart::Unknown),
        }
    }
}
