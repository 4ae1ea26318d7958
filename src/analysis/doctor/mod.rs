//! Whether a launch will use a cache: a comparison of two values, and nothing else.

mod code;
mod ergonomics;
mod flags;
mod hazards;
mod judge;
mod log_option;
mod options;
mod paths;
mod problem;
mod settings;

use serde::Serialize;

use self::ergonomics::Ergonomics;
pub(crate) use self::ergonomics::WideOops;
use self::judge::Judge;
pub(crate) use self::problem::{Assumption, Cause, NoStart, Which};
pub use self::problem::{Effect, Problem};
use crate::model::{Confirmation, Examination, FileState, Files, Found, Launch, Requirements};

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
    pub(crate) examination: Option<&'a Examination>,
    pub(crate) problems: Vec<Problem<'a>>,
    pub(crate) assumptions: Vec<Assumption<'a>>,
    pub(crate) not_judged: Vec<&'a str>,
    /// Where JSON and CSV cut the list of problems.
    pub(crate) shown_rows: usize,
}

impl<'a> Diagnosis<'a> {
    /// Makes every check of the JVM, where the JVM stops at the first that fails.
    pub fn of(cache: &'a Requirements, launch: &'a Launch) -> Self {
        let options = &launch.options;
        let jvm = Ergonomics { options, checks: &cache.checks };
        let mut assumptions = Vec::new();
        let is_unnamed = options.cache().is_none() && launch.cache_flag_for_program.is_none();
        assumptions.extend(is_unnamed.then_some(Assumption::CacheIsNamed));
        assumptions.push(Assumption::Variables(&launch.variables));
        assumptions.extend(jvm.memory_limit().map(Assumption::MemoryBelow));
        assumptions.extend(launch.wildcards.iter().map(|it| match launch.folders_have_order {
            true => Assumption::WildcardOrder(it),
            false => Assumption::WildcardOrderOfTraining(it),
        }));
        let unset: Vec<_> = launch.unset_variables.iter().map(String::as_str).collect();
        assumptions.extend((!unset.is_empty()).then_some(Assumption::Unset(unset)));
        assumptions.extend(launch.missing_programs.iter().map(|it| Assumption::ProgramIsAdded(it)));

        let rejections = settings::rejections(cache, launch, &jvm);
        let mut problems: Vec<_> =
            rejections.into_iter().map(|it| it.with(Effect::Rejected)).collect();
        let (by_trials, mut not_judged) = Judge { cache, launch, collector: jvm.collector() }.all();
        not_judged.extend(launch.runtime.linked_options.is_none().then_some("lib/modules"));
        let unordered = launch.wildcards.iter().filter(|_| !launch.folders_have_order);
        not_judged.extend(unordered.chain(&launch.missing_programs).map(String::as_str));
        match &launch.fitting_workdir {
            Some(folder) => {
                // Every path is then wrong, and only for that reason.
                problems.retain(|it| {
                    !matches!(
                        it.cause,
                        Cause::NoJar(_) | Cause::OtherCache { now: FileState::Missing, .. }
                    )
                });
                problems.push(Cause::OtherWorkdir(folder).with(Effect::Rejected));
            }
            None => problems.extend(paths::compare(cache, launch)),
        }
        problems.extend(code::compare(cache, &jvm, &mut assumptions));
        problems.extend(by_trials);
        problems.extend(hazards::of(cache, launch));
        problems.extend(settings::risks(cache, options));
        problems.extend(
            paths::missing_entries(launch).into_iter().filter(|_| launch.fitting_workdir.is_none()),
        );
        let drops_code = problems.iter().any(|it| {
            it.effect == Effect::CodeDropped && !matches!(it.cause, Cause::AsSharedArchive)
        });
        if drops_code && options.requires_cache() && cache.checks.mode_on_requires_code {
            problems.push(Cause::CodeRequired.with(Effect::Rejected));
        }
        problems.sort_by_key(Problem::effect);
        Self { launch: Some(launch), not_judged, ..Self::new(Some(cache), problems, assumptions) }
    }

    /// Of an image, an installed application or a running process. What a process has mapped wins over the prediction.
    pub fn of_examination(examination: &'a Examination) -> Self {
        let rejected =
            |cause: Cause<'a>| Self::new(None, vec![cause.with(Effect::Rejected)], Vec::new());
        let mut diagnosis = match &examination.found {
            Found::Cut { size, needed } => Self::of_cut_file(*size, *needed),
            Found::Damaged(parts) => Self::of_damaged_file(parts.clone()),
            Found::Alone(cache, files) => Self::without_launch(cache, files),
            Found::WithLaunch(cache, launch) => Self::of(cache, launch),
            Found::NoCache { named, others } => {
                let others = others.iter().map(String::as_str).collect();
                rejected(match named {
                    Some(path) => Cause::NoCacheAt(path, others),
                    None => Cause::NotNamed(others),
                })
            }
            Found::NotRead(_) => Self::new(None, Vec::new(), Vec::new()),
        };
        if examination.is_whole_launch {
            diagnosis.take_as_whole_launch(examination.cache_path.as_deref());
        }
        if let Some(is_mapped) = examination.mapped {
            diagnosis
                .assumptions
                .retain(|it| !is_mapped && !matches!(it, Assumption::NothingAdded));
            if !is_mapped && diagnosis.predicted() != Outcome::Rejected {
                let why_not_read =
                    if let Found::NotRead(error) = &examination.found { Some(error) } else { None };
                diagnosis.problems.insert(0, Cause::NotMapped(why_not_read).with(Effect::Rejected));
            }
        }
        Self { examination: Some(examination), ..diagnosis }
    }

    /// A typed launch may have been shortened, and one that was read has not.
    fn take_as_whole_launch(&mut self, cache_path: Option<&'a str>) {
        if self.assumptions.extract_if(.., |it| matches!(it, Assumption::CacheIsNamed)).count() > 0
        {
            self.problems
                .insert(0, Cause::NotNamed(Vec::from_iter(cache_path)).with(Effect::Rejected));
        }
        for assumption in &mut self.assumptions {
            if let Assumption::Variables(_) = assumption {
                *assumption = Assumption::NothingAdded;
            }
        }
        for problem in &mut self.problems {
            if let Cause::OtherCache { path, now: FileState::Missing } = problem.cause {
                problem.cause = Cause::NoCacheAt(path, Vec::from_iter(cache_path));
            }
        }
    }

    fn new(
        cache: Option<&'a Requirements>,
        problems: Vec<Problem<'a>>,
        assumptions: Vec<Assumption<'a>>,
    ) -> Self {
        Self {
            cache,
            launch: None,
            examination: None,
            problems,
            assumptions,
            not_judged: Vec::new(),
            shown_rows: usize::MAX,
        }
    }

    /// Judges only those of the recorded files that were found.
    pub fn without_launch(cache: &'a Requirements, files: &'a Files) -> Self {
        let mut problems = paths::compare_found(cache, files);
        problems.extend(cpu_risk(cache));
        problems
            .extend((!cache.has_linked_classes).then(|| Cause::NoLinkedClasses.with(Effect::Risk)));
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
        Self::new(Some(cache), problems, assumptions)
    }

    /// Of a file that has `size` bytes, where its header states `needed`.
    pub fn of_cut_file(size: u64, needed: u64) -> Self {
        let problems = vec![Cause::Cut { size, needed }.with(Effect::Rejected)];
        Self::new(None, problems, Vec::new())
    }

    /// Of a file in which these parts do not match their CRCs.
    pub fn of_damaged_file(parts: Vec<String>) -> Self {
        Self::new(None, vec![Cause::Damaged(parts).with(Effect::Rejected)], Vec::new())
    }

    /// What the JVM will do. If the launch was [confirmed](Launch::confirm), the JVM's own answer wins.
    pub fn outcome(&self) -> Outcome {
        match self.predicted() {
            Outcome::Rejected if self.mapped() == Some(true) && !self.is_damaged() => Outcome::Used,
            predicted => self.confirmed().unwrap_or(predicted),
        }
    }

    /// For a running process: whether it has a cache mapped.
    pub fn mapped(&self) -> Option<bool> {
        self.examination?.mapped
    }

    pub(crate) fn is_damaged(&self) -> bool {
        self.problems.iter().any(|it| matches!(it.cause, Cause::Damaged(_)))
    }

    /// The options, as typed, whose effect is not known. A `Used` holds only if they have none.
    pub fn not_judged(&self) -> &[&'a str] {
        &self.not_judged
    }

    pub(crate) fn confirmation(&self) -> Option<&'a Confirmation> {
        self.launch?.confirmation.as_ref()
    }

    pub(crate) fn confirmed(&self) -> Option<Outcome> {
        // A dry run cannot show that the classes are old, or that the file which it used is another one.
        let has = |test: fn(&Problem<'_>) -> bool| self.problems.iter().any(test);
        let is_other_file =
            has(|it| matches!(it.cause, Cause::OtherCache { .. } | Cause::FlagForProgram(_)));
        Some(match self.confirmation()?.used_cache && !is_other_file {
            true if has(|it| it.effect == Effect::Stale) => Outcome::Stale,
            true => Outcome::Used,
            false => Outcome::Rejected,
        })
    }

    /// Whether some option is neither judged nor confirmed.
    pub(crate) fn is_in_doubt(&self) -> bool {
        !self.not_judged.is_empty() && self.confirmation().is_none() && self.mapped().is_none()
    }

    pub(crate) fn predicted(&self) -> Outcome {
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
