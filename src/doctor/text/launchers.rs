//! A fix in the terms of the launcher, where the user cannot edit the command line itself.

use super::worded::{NO_ADAPTERS, Worded};
use crate::cache::{Collector, flag};
use crate::deployment::{Controls, JvmOptions, LauncherKind, Launchers, Origin};
use crate::doctor::ergonomics::WideOops;
use crate::doctor::problem::{Cause, Which};
use crate::output::{joined, shell_word};

pub(super) fn name(kind: LauncherKind) -> &'static str {
    match kind {
        LauncherKind::Paketo => "Paketo's launcher",
        LauncherKind::RedHat => "run-java.sh",
        LauncherKind::Gradle => "Gradle's start script",
    }
}

/// `options` is `None` if no cache was found, and the launch was therefore not read to its end.
pub(super) fn reworded(
    mut worded: Worded,
    cause: &Cause<'_>,
    launchers: &Launchers,
    options: Option<&JvmOptions>,
) -> Worded {
    let Some(controls) = &launchers.controls else { return worded };
    match (cause, controls.ignored_options) {
        (Cause::NotNamed(_), Some(ignored)) => {
            worded.message += &format!(" {} is set, so {ignored} is ignored.", controls.options);
        }
        (Cause::NoCacheAt(path, _) | Cause::OtherCache { path, .. }, _) if path.contains('$') => {
            worded.message += " The launcher expands no variable in an option.";
        }
        _ => {}
    }
    let fix = Terms { launchers, controls, options }.fix(cause, &worded.fix);
    let Some((first, rest)) = fix.as_deref().and_then(|it| it.split_at_checked(1)) else {
        return worded;
    };
    Worded { fix: format!("{}{rest}.", first.to_uppercase()), ..worded }
}

struct Terms<'a> {
    launchers: &'a Launchers,
    controls: &'a Controls,
    options: Option<&'a JvmOptions>,
}

impl Terms<'_> {
    /// A clause without a capital or a full stop. `None` where the usual fix holds for a launcher too.
    fn fix(&self, cause: &Cause<'_>, usual: &str) -> Option<String> {
        let switch_of = |collector: &Collector| format!("-XX:+{}", collector.flag());
        let or_train =
            |change: String, option: &str| format!("{change}, or {}", self.train_with(option));
        Some(match cause {
            Cause::NotNamed(caches) => match (self.controls.cache_switch, &caches[..]) {
                (Some(switch), _) => format!("set {switch}=true"),
                (None, [path]) => self.add(&format!("-XX:AOTCache={path}")),
                (None, _) => self.add("-XX:AOTCache=FILE"),
            },
            Cause::NoCacheAt(_, caches) if caches.len() == 1 => {
                self.set("AOTCache", &format!("-XX:AOTCache={}", caches[0]))?
            }
            Cause::FlagForProgram(flag) => self.add(flag.shown()),
            Cause::Flag { name, trained, now } => {
                or_train(self.set(name, &flag(name, *trained))?, &flag(name, *now))
            }
            Cause::Oops(None) => self.set("UseCompressedOops", "-XX:-UseCompressedOops")?,
            Cause::Oops(Some(wide)) => {
                let change = match wide {
                    WideOops::Flag => self.remove("-XX:-UseCompressedOops")?,
                    WideOops::Zgc => {
                        return Some(or_train(self.set("UseZGC", "-XX:+UseG1GC")?, "-XX:+UseZGC"));
                    }
                    WideOops::Heap { limit, .. } => {
                        self.set("MaxHeapSize", &format!("-Xmx{}m", limit >> 20))?
                    }
                };
                or_train(change, "-XX:-UseCompressedOops")
            }
            Cause::CodeCollector { trained, now } => {
                or_train(self.set(now.flag(), &switch_of(trained))?, &switch_of(now))
            }
            Cause::TwoCollectors(one, other) => {
                let (one, other) = (switch_of(one), switch_of(other));
                let is_default = |it: &str| {
                    matches!(self.launchers.origin_of(it), Some((_, Origin::DefaultOf(_))))
                };
                let (default, wanted) = if is_default(&one) { (one, other) } else { (other, one) };
                match is_default(&default) {
                    true => format!(
                        "{}, and {}",
                        self.remove(&wanted)?,
                        self.replace(&default, &wanted)?
                    ),
                    false => format!("{}, or {}", self.remove(&wanted)?, self.remove(&default)?),
                }
            }
            Cause::Modules { option, trained, now, .. } if now.is_empty() => self
                .add(&joined(trained.iter().map(|it| format!("{}={it}", option.spelling())), " ")),
            Cause::Modules { option, trained, now, implied } if trained.is_empty() => {
                let mut changes = match implied[..] {
                    [] => vec![self.remove(option.spelling())?],
                    _ => implied
                        .iter()
                        .map(|(_, by)| self.remove(by.shown()))
                        .collect::<Option<_>>()?,
                };
                changes.dedup();
                let given = joined(now.iter().map(|it| format!("{}={it}", option.spelling())), " ");
                // Training with an incubator module would cost the cache its profiles.
                if given.contains("jdk.incubator.") {
                    changes.join(", and ")
                } else {
                    or_train(changes.join(", and "), &given)
                }
            }
            Cause::Path { which: Which::Class, trained, .. } => {
                format!("set {}={}", self.controls.class_path?, shell_word(&trained.join(":")))
            }
            Cause::Disabled(option) | Cause::Conflict(option) | Cause::AgainstLinking(option) => {
                self.remove(option)?
            }
            Cause::PropertyAgainstLinking(name) => self.remove(&format!("-D{name}"))?,
            Cause::Mode { flag, value } => self.remove(&format!("-XX:{flag}={value}"))?,
            Cause::NoReplay => self.remove("-XX:-AOTReplayTraining")?,
            Cause::Verification => self.remove("-Xverify")?,
            Cause::WithoutC2(option)
            | Cause::CodeSwitchedOff(option)
            | Cause::CodeOption { option, .. } => self.remove(option.shown())?,
            Cause::NoStart { option, .. } => match &self.launchers.origin_of(option.shown())?.1 {
                Origin::Written(place) => format!("{usual} The option comes from {place}"),
                _ => self.remove(option.shown())?,
            },
            Cause::TiedToCpu => {
                let option = NO_ADAPTERS;
                or_train(self.add(option), option)
            }
            _ => return None,
        })
    }

    fn add(&self, option: &str) -> String {
        format!("add {} to {}", shell_word(option), self.controls.options)
    }

    /// Gives a flag another value, wherever it gets its present one.
    fn set(&self, flag: &str, option: &str) -> Option<String> {
        match self.options?.flags.get(flag) {
            Some(present) => self.replace(present.shown(), option),
            None => Some(self.add(option)),
        }
    }

    fn replace(&self, start: &str, option: &str) -> Option<String> {
        let (present, origin) = self.launchers.origin_of(start)?;
        let (present, quoted) = (present.shown(), shell_word(option));
        Some(match origin {
            Origin::Written(place) => {
                format!("replace {} with {quoted} in {place}", shell_word(present))
            }
            Origin::DefaultOf(variable) => format!("set {variable}={quoted}"),
            // Without the launcher's option a switch has its default, which is the other value.
            _ if present.starts_with("-XX:+") => self.remove(start)?,
            _ => format!("{}, and {}", self.remove(start)?, self.add(option)),
        })
    }

    fn remove(&self, start: &str) -> Option<String> {
        let (present, origin) = self.launchers.origin_of(start)?;
        match origin {
            Origin::Written(place) => {
                Some(format!("take {} out of {place}", shell_word(present.shown())))
            }
            Origin::UnlessFalse(variable) => Some(format!("set {variable}=false")),
            Origin::WhileSet(variable) => Some(format!("unset {variable}")),
            Origin::DefaultOf(_) => None,
        }
    }

    fn train_with(&self, option: &str) -> String {
        match self.controls.training_options {
            Some(variable) => format!("build the image with {variable}={}", shell_word(option)),
            None => format!("train with {option}"),
        }
    }
}
