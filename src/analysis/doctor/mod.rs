//! Whether a launch will use a cache: a comparison of two values, and nothing else.

mod code;
mod ergonomics;
mod paths;
mod problem;
mod settings;

use serde::Serialize;

use self::ergonomics::Ergonomics;
pub(crate) use self::ergonomics::WideOops;
pub(crate) use self::problem::{Assumption, Cause, Which};
pub use self::problem::{Effect, Problem};
use crate::model::{FileState, Files, Launch, Requirements};

/// What the JVM will do with a cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It uses the cache.
    Used,
    /// It uses the cache, although the class path has changed.
    Stale,
    /// It runs without the cache, or does not start.
    Rejected,
}

/// An outcome with all its reasons. It serializes as `aotscope doctor` prints it.
#[derive(Debug)]
pub struct Diagnosis<'a> {
    pub(crate) cache: Option<&'a Requirements>,
    pub(crate) launch: Option<&'a Launch>,
    pub(crate) problems: Vec<Problem<'a>>,
    pub(crate) assumptions: Vec<Assumption<'a>>,
}

impl<'a> Diagnosis<'a> {
    /// Makes every check of the JVM, where the JVM stops at the first that fails.
    pub fn of(cache: &'a Requirements, launch: &'a Launch) -> Self {
        let options = &launch.options;
        let jvm = Ergonomics { options, checks: &cache.checks };
        let mut assumptions = Vec::new();
        assumptions.extend(options.cache().is_none().then_some(Assumption::CacheIsNamed));
        assumptions.push(Assumption::Variables(&launch.variables));
        assumptions.extend(jvm.memory_limit().map(Assumption::MemoryBelow));
        assumptions.extend(launch.wildcards.iter().map(|it| Assumption::WildcardOrder(it)));

        let rejections = settings::rejections(cache, launch, &jvm);
        let mut problems: Vec<_> =
            rejections.into_iter().map(|it| it.with(Effect::Rejected)).collect();
        problems.extend(paths::compare(cache, launch));
        problems.extend(code::compare(cache, &jvm, &mut assumptions));
        problems.extend(settings::risks(cache, options));
        problems.extend(paths::missing_entries(launch));
        problems.sort_by_key(Problem::effect);
        Self { cache: Some(cache), launch: Some(launch), problems, assumptions }
    }

    /// Judges only those of the recorded files that were found.
    pub fn without_launch(cache: &'a Requirements, files: &'a Files) -> Self {
        let mut problems = paths::compare_found(cache, files);
        problems.extend(cpu_risk(cache));
        let (never_there, recorded): (Vec<_>, Vec<_>) =
            cache.locations.all().partition(|it| it.state == FileState::Missing);
        let never_there = never_there.into_iter().filter(|it| !files.has(&it.path));
        problems.extend(
            never_there.map(|it| {
                Cause::MissingEntry { path: &it.path, named_by: None }.with(Effect::Risk)
            }),
        );
        problems.sort_by_key(Problem::effect);

        let recorded = recorded.into_iter().map(|location| location.path.as_str());
        let lost: Vec<_> =
            recorded.filter(|path| files.state(path) == FileState::Missing).collect();
        let mut assumptions = vec![Assumption::NoLaunch];
        assumptions.extend((!lost.is_empty()).then_some(Assumption::NotFound(lost)));
        Self { cache: Some(cache), launch: None, problems, assumptions }
    }

    /// Of a file that has `size` bytes, where its header states `needed`.
    pub fn of_cut_file(size: u64, needed: u64) -> Self {
        let problems = vec![Cause::Cut { size, needed }.with(Effect::Rejected)];
        Self { cache: None, launch: None, problems, assumptions: Vec::new() }
    }

    /// What the JVM will do.
    pub fn outcome(&self) -> Outcome {
        match self.problems.first().map(Problem::effect) {
            Some(Effect::Rejected) => Outcome::Rejected,
            Some(Effect::Stale) => Outcome::Stale,
            _ => Outcome::Used,
        }
    }

    /// The gravest first.
    pub fn problems(&self) -> &[Problem<'a>] {
        &self.problems
    }
}

pub(crate) fn cpu_risk(cache: &Requirements) -> Option<Problem<'static>> {
    (!cache.is_portable()).then(|| Cause::TiedToCpu.with(Effect::Risk))
}
