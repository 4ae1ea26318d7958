//! From the problems of a launch, and what a JVM was seen to do, to one outcome.

use serde::Serialize;

use super::diagnosis::Diagnosis;
use super::problem::{Cause, Effect, Problem};
use crate::deployment::{Confirmation, stem};

/// What the JVM will do with a cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The JVM uses the cache. Every option was judged or accepted, or a JVM has shown it.
    Used,
    /// The JVM uses the cache, although the class path has changed.
    Stale,
    /// The JVM runs without the cache, or does not start.
    Rejected,
    /// Nothing speaks against it, but there is no launch, an option was not judged, or not all checks of the build are known.
    Unknown,
}

/// What the JVM will do with the compiled methods of a cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CodeOutcome {
    /// Only a dry run shows that.
    Used,
    Dropped,
    Unknown,
}

impl<'a> Diagnosis<'a> {
    /// What the JVM will do. If the launch was [confirmed](crate::doctor::Launch::confirm), the JVM's own answer wins.
    pub fn outcome(&self) -> Outcome {
        match self.predicted() {
            Outcome::Rejected | Outcome::Unknown
                if self.mapped() == Some(true) && !self.is_damaged() =>
            {
                Outcome::Used
            }
            // A dry run starts `java` itself, so it tells nothing about the launcher.
            _ if self.has_unknown_launcher() => Outcome::Unknown,
            // The dry run was given the flag that the launch lacks.
            Outcome::Rejected if self.lacks_flag() => Outcome::Rejected,
            predicted => self.confirmed().unwrap_or(predicted),
        }
    }

    /// For a launch that names no cache: what the JVM would do if it named this one.
    pub(crate) fn outcome_with_flag(&self) -> Option<Outcome> {
        let others = self.problems.iter().filter(|it| !matches!(it.cause, Cause::NotNamed(_)));
        (self.lacks_flag() && self.launch.is_some() && !self.has_unknown_launcher())
            .then(|| self.confirmed().unwrap_or(self.by(others)))
    }

    pub(crate) fn predicted(&self) -> Outcome {
        self.by(self.problems.iter())
    }

    /// The gravest problem comes first.
    fn by<'p>(&self, mut problems: impl Iterator<Item = &'p Problem<'p>>) -> Outcome {
        match problems.next().map(Problem::effect) {
            _ if self.has_unknown_launcher() => Outcome::Unknown,
            Some(Effect::Rejected) => Outcome::Rejected,
            Some(Effect::Stale) => Outcome::Stale,
            _ if self.launch.is_none() || !self.not_judged.is_empty() => Outcome::Unknown,
            _ if self.cache.is_some_and(|it| it.is_untried) => Outcome::Unknown,
            _ => Outcome::Used,
        }
    }

    /// Whether a part of a launcher is neither known nor accepted. The real launch may then be any other.
    pub(crate) fn has_unknown_launcher(&self) -> bool {
        let mut parts = self.launchers.iter().flat_map(|it| &it.unknown_parts);
        parts.any(|part| self.not_judged.contains(&part.as_str()))
    }

    /// Whether only a JVM can settle it, because not all checks of its build are known.
    pub(crate) fn is_of_untried_build(&self) -> bool {
        self.outcome() == Outcome::Unknown && self.cache.is_some_and(|it| it.is_untried)
    }

    /// `None` if the cache holds no compiled method.
    pub(crate) fn code_outcome(&self) -> Option<CodeOutcome> {
        self.cache.filter(|it| it.has_compiled_methods())?;
        let is_predicted_dropped = self.problems.iter().any(|it| it.effect == Effect::CodeDropped);
        Some(match self.confirmation() {
            _ if self.outcome() == Outcome::Rejected => CodeOutcome::Dropped,
            Some(Confirmation { dropped_code: true, .. }) => CodeOutcome::Dropped,
            Some(Confirmation { loaded_code: true, .. }) => CodeOutcome::Used,
            _ if is_predicted_dropped => CodeOutcome::Dropped,
            _ => CodeOutcome::Unknown,
        })
    }

    fn confirmed(&self) -> Option<Outcome> {
        // A dry run cannot show that the classes are old, or that the file which it used is another one.
        let is_other_file =
            self.has(|it| matches!(it, Cause::OtherCache { .. } | Cause::FlagForProgram(_)));
        Some(match self.confirmation()?.used_cache && !is_other_file {
            true if self.problems.iter().any(|it| it.effect == Effect::Stale) => Outcome::Stale,
            true => Outcome::Used,
            false => Outcome::Rejected,
        })
    }

    /// Takes it as given that the options with these names do no harm, although they are not judged.
    ///
    /// A name is an option without its value, such as `-XX:CompileCommand`, or what [`not_judged`](Self::not_judged) lists.
    #[must_use]
    pub fn accepting(mut self, names: &[impl AsRef<str>]) -> Self {
        let is_accepted = |option: &mut &str| {
            let name = name_of(option);
            names.iter().any(|it| [name, stem(name)].contains(&name_of(it.as_ref())))
        };
        self.accepted.extend(self.not_judged.extract_if(.., is_accepted));
        self
    }

    /// For a running process: whether it has a cache mapped.
    pub fn mapped(&self) -> Option<bool> {
        self.examination?.mapped()
    }

    pub(crate) fn confirmation(&self) -> Option<&'a Confirmation> {
        self.launch?.confirmation.as_ref()
    }

    /// Whether some option is neither judged nor confirmed.
    pub(crate) fn is_in_doubt(&self) -> bool {
        self.has_unknown_launcher()
            || !self.not_judged.is_empty()
                && self.confirmation().is_none()
                && self.mapped().is_none()
    }

    pub(crate) fn lacks_launch(&self) -> bool {
        self.launch.is_none() && self.launchers.is_none()
    }

    pub(crate) fn is_damaged(&self) -> bool {
        self.has(|it| matches!(it, Cause::Damaged(_)))
    }

    /// The problem that leaves the profiles unused, if there is one.
    pub(crate) fn profiles_off(&self) -> Option<&Problem<'a>> {
        let is_it = |it: &&Problem<'_>| {
            it.effect == Effect::ProfilesOff || matches!(it.cause, Cause::AsSharedArchive)
        };
        self.problems.iter().find(is_it)
    }

    fn lacks_flag(&self) -> bool {
        self.has(|it| matches!(it, Cause::NotNamed(_)))
    }

    fn has(&self, test: fn(&Cause<'_>) -> bool) -> bool {
        self.problems.iter().any(|it| test(&it.cause))
    }
}

/// `-XX:+Name`, `-XX:Name=value`, `-DName=value` and `Name` all have the same one.
fn name_of(option: &str) -> &str {
    let name = option.split('=').next().unwrap_or(option);
    let name = name.strip_prefix("-XX:").or(name.strip_prefix("-D")).unwrap_or(name);
    name.trim_start_matches(['+', '-'])
}
