//! Gathers the problems of a launch from all the checks.

use super::ergonomics::Ergonomics;
use super::judge::Judge;
use super::problem::{Assumption, Cause, Effect, Problem};
use super::{code, hazards, paths, profiles, settings};
use crate::cache::{FileState, Files, Requirements};
use crate::deployment::{Examination, Found, Launch, Launchers, Obstacle};

/// An outcome with all its reasons. It serializes as `aotscope doctor` prints it.
#[derive(Debug)]
pub struct Diagnosis<'a> {
    pub(crate) cache: Option<&'a Requirements>,
    pub(crate) launch: Option<&'a Launch>,
    pub(crate) launchers: Option<&'a Launchers>,
    pub(crate) examination: Option<&'a Examination>,
    pub(crate) problems: Vec<Problem<'a>>,
    pub(crate) assumptions: Vec<Assumption<'a>>,
    pub(crate) not_judged: Vec<&'a str>,
    /// Not judged either, and harmless by the user's word.
    pub(crate) accepted: Vec<&'a str>,
    /// Where JSON and CSV cut the list of problems.
    pub(crate) shown_rows: usize,
}

impl<'a> Diagnosis<'a> {
    /// Makes every check of the JVM, where the JVM stops at the first that fails.
    pub fn of(cache: &'a Requirements, launch: &'a Launch) -> Self {
        let options = &launch.options;
        let jvm = Ergonomics { options, checks: &cache.checks };
        let mut assumptions = vec![Assumption::Variables(&launch.variables)];
        let memory_limit = jvm.memory_limit().filter(|_| cache.has_compressed_oops());
        assumptions.extend(memory_limit.map(Assumption::MemoryAtMost));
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
        let of_paths = paths::compare(cache, launch);
        // The JVM can find jars that have moved together, so a folder is to blame only if it does not.
        let gravest = of_paths.iter().map(Problem::effect).min().filter(|&it| it <= Effect::Stale);
        let workdir = launch.fitting_workdir.as_ref().zip(gravest);
        match workdir {
            Some((folder, gravest)) => {
                // Every path is then wrong, and only for that reason.
                let explained = problems.extract_if(.., |it| {
                    matches!(
                        it.cause,
                        Cause::NoJar(_)
                            | Cause::OtherCache { now: FileState::Missing, .. }
                            | Cause::Obstacle(Obstacle::NoMainClass(_))
                    )
                });
                let effect = explained.map(|it| it.effect).fold(gravest, Effect::min);
                problems.push(Cause::OtherWorkdir(folder).with(effect));
            }
            None => problems.extend(of_paths),
        }
        // A JVM that does not notice the change of a class path takes the main class from the cache.
        if problems.iter().any(|it| it.effect == Effect::Stale) {
            problems.retain(|it| !matches!(it.cause, Cause::Obstacle(Obstacle::NoMainClass(_))));
        }
        problems.extend(profiles::unused(cache, options));
        problems.extend(code::compare(cache, &jvm, &mut assumptions));
        problems.extend(by_trials);
        problems.extend(hazards::of(cache, launch));
        problems.extend(settings::risks(cache, options));
        problems.extend(paths::missing_entries(launch).into_iter().filter(|_| workdir.is_none()));
        let drops_code = problems.iter().any(|it| {
            it.effect == Effect::CodeDropped && !matches!(it.cause, Cause::AsSharedArchive)
        });
        if drops_code && options.requires_cache() && cache.checks.mode_on_requires_code {
            problems.push(Cause::CodeRequired.with(Effect::Rejected));
        }
        problems.sort_by_key(Problem::effect);
        problems.iter_mut().for_each(|it| it.options = Some(options));
        Self { launch: Some(launch), not_judged, ..Self::new(Some(cache), problems, assumptions) }
            .through(&launch.launchers)
    }

    fn through(mut self, launchers: &'a Launchers) -> Self {
        self.problems.iter_mut().for_each(|it| it.launchers = Some(launchers));
        self.not_judged.splice(..0, launchers.unknown_parts.iter().map(String::as_str));
        Self { launchers: Some(launchers), ..self }
    }

    /// The memory of a container, in bytes, above which the heap is too large for the cache.
    pub(crate) fn memory_limit(&self) -> Option<u64> {
        self.assumptions.iter().find_map(|it| match it {
            Assumption::MemoryAtMost(limit) => Some(*limit),
            _ => None,
        })
    }

    /// Judges an image, an installed application or a running process. What a process has mapped wins over the prediction.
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
                let diagnosis = rejected(match named {
                    Some(path) => Cause::NoCacheAt(path, others),
                    None => Cause::NotNamed(others),
                });
                examination
                    .launch
                    .iter()
                    .fold(diagnosis, |it, launch| it.through(&launch.launchers))
            }
            Found::NoStart(error) => rejected(Cause::Stopped(error)),
            Found::NotRead(_) => Self::new(None, Vec::new(), Vec::new()),
        };
        diagnosis.point_to(examination.cache_path.as_deref());
        for assumption in &mut diagnosis.assumptions {
            if examination.is_whole_launch && matches!(assumption, Assumption::Variables(_)) {
                *assumption = Assumption::NothingAdded;
            }
        }
        if let Some(is_mapped) = examination.mapped() {
            diagnosis
                .assumptions
                .retain(|it| !is_mapped && !matches!(it, Assumption::NothingAdded));
            if !is_mapped && diagnosis.problems.iter().all(|it| it.effect != Effect::Rejected) {
                let why_not_read =
                    if let Found::NotRead(error) = &examination.found { Some(error) } else { None };
                diagnosis.problems.insert(0, Cause::NotMapped(why_not_read).with(Effect::Rejected));
            }
        }
        Self { examination: Some(examination), ..diagnosis }
    }

    /// Tells a launch that misses its cache where the cache was found among its own files.
    fn point_to(&mut self, cache_path: Option<&'a str>) {
        let Some(found) = cache_path else { return };
        for problem in &mut self.problems {
            match problem.cause {
                Cause::NotNamed(_) => problem.cause = Cause::NotNamed(vec![found]),
                Cause::OtherCache { path, now: FileState::Missing } => {
                    problem.cause = Cause::NoCacheAt(path, vec![found]);
                }
                _ => {}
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
            launchers: None,
            examination: None,
            problems,
            assumptions,
            not_judged: Vec::new(),
            accepted: Vec::new(),
            shown_rows: usize::MAX,
        }
    }

    /// Judges only those of the recorded files that were found. At best, the outcome is unknown.
    pub(crate) fn without_launch(cache: &'a Requirements, files: &'a Files) -> Self {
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
        let assumptions = Vec::from_iter((!lost.is_empty()).then_some(Assumption::NotFound(lost)));
        Self::new(Some(cache), problems, assumptions)
    }

    /// For a file that has `size` bytes, where its header states `needed`.
    pub(crate) fn of_cut_file(size: u64, needed: u64) -> Self {
        let problems = vec![Cause::Cut { size, needed }.with(Effect::Rejected)];
        Self::new(None, problems, Vec::new())
    }

    /// For a file in which these parts do not match their CRCs.
    pub(crate) fn of_damaged_file(parts: Vec<String>) -> Self {
        Self::new(None, vec![Cause::Damaged(parts).with(Effect::Rejected)], Vec::new())
    }

    /// The options whose effect is not known, with their values masked.
    pub fn not_judged(&self) -> &[&'a str] {
        &self.not_judged
    }

    /// The gravest first.
    pub fn problems(&self) -> &[Problem<'a>] {
        &self.problems
    }
}

pub(crate) fn cpu_risk(cache: &Requirements) -> Option<Problem<'static>> {
    (!cache.is_portable()).then(|| Cause::TiedToCpu.with(Effect::Risk))
}
