//! What production needed that the cache lacks.
//!
//! ```
//! use aotscope::coverage::{Cause, Coverage};
//! use aotscope::{ProductionRun, Training};
//!
//! let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Coverage::SECTIONS)?;
//! let run = ProductionRun::from_reader(&b"  812  170       3       Planted$Stub::area (2 bytes)"[..])?;
//! let coverage = Coverage::of(&training, &run)?;
//! let method = &coverage.untrained_methods().unwrap()[0];
//! assert_eq!((method.source(), method.cause()), (Some("planted.jar"), Cause::NeverTrained));
//! # Ok::<(), aotscope::Error>(())
//! ```

mod cause;
mod error;
mod groups;
mod location;
mod measure;
mod needed;
mod samples;
mod text;
mod traps;
mod weighed;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

pub use self::cause::{Cause, Missed};
use self::cause::{Causes, never_trained};
use self::error::NarrowedSnapshot;
pub(crate) use self::groups::Gap;
pub(crate) use self::measure::Measure;
pub(crate) use self::samples::Samples;
pub(crate) use self::text::UNKNOWN_SOURCE;
pub(crate) use self::text::samples::{CALLERS_ADVICE, CALLERS_TITLE};
pub(crate) use self::text::traps::{TRAPS_TITLE, advice_on_traps};
pub(crate) use self::text::{COST_OF_UNUSED, NOTHING_TO_DO};
pub(crate) use self::traps::Deoptimization;
pub(crate) use self::weighed::{Covered, Cure, Step};
use crate::contents::Classes;
use crate::error::Result;
use crate::methods::Methods;
use crate::output::Share;
use crate::own::OwnCode;
pub use crate::production::Recording;
use crate::production::{LoggedMethod, LoggedTiers, ProductionRun, fit};
use crate::replay::ran_without_profiles;
use crate::training::{Filter, Level, Method, MethodName, Section, Training};

/// A cache joined with the logs of a run that used it, or with a flight recording. It serializes as `aotscope coverage` prints it.
///
/// Each part is there only if those show it.
#[derive(Debug)]
pub struct Coverage<'a> {
    pub(crate) own: Option<OwnCode<'a>>,
    pub(crate) only: Filter,
    pub(crate) samples: Option<Samples<'a>>,
    pub(crate) has_log: bool,
    pub(crate) dropped_lines: u64,
    /// The log ends in the middle of a line.
    pub(crate) is_cut: bool,
    /// The logged run did not use the profiles of the cache.
    pub(crate) profiles_off: bool,
    pub(crate) loads: Option<Loads<'a>>,
    pub(crate) compiles: Option<Compiles<'a>>,
    /// `None` if the log does not show where the code trapped.
    pub(crate) deoptimizations: Option<Vec<Deoptimization<'a>>>,
    /// The classes of the cache that production never initialised.
    pub(crate) unused: Option<Classes<'a>>,
    /// What more training could add. Own code comes first, then the rest of the application, each biggest first.
    pub(crate) by_source: Vec<Gap<'a>>,
    pub(crate) by_package: Vec<Gap<'a>>,
    pub(crate) knows_skipped_classes: bool,
    pub(crate) has_training_data: bool,
    /// Where JSON and CSV cut each list. The counts stay those of the whole.
    pub(crate) shown_rows: usize,
}

#[derive(Debug)]
pub(crate) struct Loads<'a> {
    /// How many of the needed classes came from the cache. `None` if the logs do not show which were needed.
    pub from_cache: Option<usize>,
    pub missed: Vec<Missed<'a>>,
}

#[derive(Debug)]
pub(crate) struct Compiles<'a> {
    pub trained: usize,
    /// The compilers' work on those, and how it is measured.
    pub trained_work: u64,
    pub trained_in_own_code: usize,
    pub measure: Measure,
    pub untrained: Vec<Missed<'a>>,
    /// The methods that C2 compiled on their own in training, hottest first.
    pub c2: Vec<C2Method<'a>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct C2Method<'a> {
    #[serde(flatten)]
    pub method: &'a Method,
    /// Its highest compile of its own in production.
    pub production_level: Level,
}

impl Loads<'_> {
    pub fn loaded(&self) -> Option<usize> {
        Some(self.from_cache? + self.missed.len())
    }

    /// Those that the cache had, and those that training could have put there.
    pub fn cacheable(&self) -> Option<usize> {
        Some(self.from_cache? + never_trained(&self.missed).count())
    }
}

impl Compiles<'_> {
    pub fn compiled(&self) -> usize {
        self.trained + self.untrained.len()
    }

    /// Those that had a record, and those that training could have given one.
    pub fn trainable(&self) -> usize {
        let is_trainable =
            |it: &&Missed<'_>| matches!(it.cause, Cause::NeverTrained | Cause::NoTrainingData);
        self.trained + self.untrained.iter().filter(is_trainable).count()
    }

    pub fn reached_c2(&self) -> usize {
        self.c2.iter().filter(|it| it.production_level == Level::C2).count()
    }
}

impl<'a> Coverage<'a> {
    /// The optional sections that it uses. Without the classes, it does not count the interfaces that production needed.
    /// Without the profiles, it gives no cause of a deoptimization.
    pub const SECTIONS: &'static [Section] =
        &[Section::Profiles, Section::Classes, Section::Sources, Section::Contents];

    /// Those that it uses for a recording alone.
    pub(crate) const SECTIONS_FOR_SAMPLES: &'static [Section] =
        &[Section::Classes, Section::Sources];

    /// Without these, a log cannot be joined with the cache. A recording needs none.
    pub(crate) const REQUIRED: &'static [Section] = &[Section::Sources, Section::Contents];

    /// Joins a run's logs with the cache that it used.
    ///
    /// # Errors
    ///
    /// If the training data lacks the sources or the contents, or is narrowed, or the run did not use this cache.
    pub fn of(training: &'a Training, run: &'a ProductionRun) -> Result<Self> {
        Self::of_only(training, Some(run), None, &Filter::default())
    }

    /// Joins a cache with logs, a recording or both, and counts only the classes and methods that a filter admits.
    pub(crate) fn of_only(
        training: &'a Training,
        run: Option<&'a ProductionRun>,
        recording: Option<&'a Recording>,
        only: &Filter,
    ) -> Result<Self> {
        Self::with_own_code(training, run, recording, only, OwnCode::of(training))
    }

    pub(crate) fn with_own_code(
        training: &'a Training,
        run: Option<&'a ProductionRun>,
        recording: Option<&'a Recording>,
        only: &Filter,
        own: Option<OwnCode<'a>>,
    ) -> Result<Self> {
        training.require(if run.is_some() { Self::REQUIRED } else { &[] })?;
        if training.is_narrowed() {
            return Err(NarrowedSnapshot.into());
        }
        let samples = recording.map(|it| Samples::of(training, it, run, only, own.as_ref()));
        let coverage = Self {
            samples: samples.transpose()?,
            own,
            only: only.clone(),
            has_log: run.is_some(),
            dropped_lines: run.map_or(0, |run| run.dropped_lines),
            is_cut: run.is_some_and(|run| run.is_cut),
            profiles_off: run.is_some_and(|run| ran_without_profiles(training, run)),
            loads: None,
            compiles: None,
            deoptimizations: None,
            unused: None,
            by_source: Vec::new(),
            by_package: Vec::new(),
            knows_skipped_classes: run.is_some_and(|run| !run.skipped.is_empty()),
            has_training_data: !training.methods.is_empty(),
            shown_rows: usize::MAX,
        };
        run.into_iter().try_fold(coverage, |coverage, run| coverage.with_log(training, run))
    }

    fn with_log(self, training: &'a Training, run: &'a ProductionRun) -> Result<Self> {
        let (contents, only) = (training.require_contents()?, &self.only);
        run.require_every_name()?;
        fit::require_log(training, run)?;
        let causes = Causes::new(training, contents, run, self.own.clone());

        let mut loads = run.shows_loads().then(|| {
            let needed = needed::from_cache(training, run, &causes);
            let missed = run.loaded_elsewhere.keys().filter(|class| only.admits_class(class));
            Loads {
                from_cache: needed.map(|all| all.iter().filter(|it| only.admits_class(it)).count()),
                missed: missed.map(|class| causes.of_class(class)).collect(),
            }
        });
        let mut compiles = run.shows_compiles().then(|| compiles(training, run, &causes, only));
        let (by_source, by_package) = groups::rank(
            loads.as_mut().map_or(&mut [], |it| &mut it.missed),
            compiles.as_mut().map_or(&mut [], |it| &mut it.untrained),
        );
        let unused = run.shows_initialisations().then(|| {
            Classes::of(contents, |it| !run.initialised(it.name()) && only.admits_class(it.name()))
        });
        // A log of compiles shows whether there was any trap.
        let shows_traps = !run.traps.is_empty() || run.shows_compiles() && !run.has_trapped;
        let deoptimizations =
            shows_traps.then(|| traps::of(training, run, only, self.own.as_ref()));
        Ok(Self { loads, compiles, deoptimizations, unused, by_source, by_package, ..self })
    }

    /// Whether the filter has left nothing to count.
    pub(crate) fn is_empty(&self) -> bool {
        let has_classes = |it: &Loads<'_>| it.from_cache > Some(0) || !it.missed.is_empty();
        !self.loads.as_ref().is_some_and(has_classes)
            && self.compiles.as_ref().is_none_or(|it| it.compiled() + it.c2.len() == 0)
            && self.deoptimizations.as_ref().is_none_or(Vec::is_empty)
            && self.unused.as_ref().is_none_or(|it| it.total == 0)
            && self.samples.as_ref().is_none_or(|it| it.total == 0)
    }

    /// The share that came from the cache, among the needed classes that a cache could hold.
    pub(crate) fn of_classes(&self) -> Option<Share> {
        let loads = self.loads.as_ref()?;
        Some(Share { part: loads.from_cache?, whole: loads.cacheable()? })
    }

    /// The share that had a record, among the compiled methods that could have one.
    pub(crate) fn of_methods(&self) -> Option<Share> {
        self.compiles.as_ref().map(|it| Share { part: it.trained, whole: it.trainable() })
    }

    /// The classes that production loaded outside the cache, those to add to training first.
    pub fn missed_classes(&self) -> Option<&[Missed<'a>]> {
        self.loads.as_ref().map(|it| &*it.missed)
    }

    /// The methods that it compiled without a training record, those to add to training first.
    pub fn untrained_methods(&self) -> Option<&[Missed<'a>]> {
        self.compiles.as_ref().map(|it| &*it.untrained)
    }
}

fn compiles<'a>(
    training: &'a Training,
    run: &'a ProductionRun,
    causes: &Causes<'a>,
    only: &Filter,
) -> Compiles<'a> {
    let records: HashSet<_> = training.methods.iter().map(Method::as_logged).collect();
    let compiled =
        run.compiled.iter().filter(|(it, _)| only.admits(&MethodName::spelled(&it.name)));
    let (trained, untrained): (Vec<_>, Vec<_>) =
        compiled.partition(|(it, _)| records.contains(&(&*it.name, it.bytecode_size)));
    let levels: HashMap<_, _> = trained
        .iter()
        .map(|(it, tiers)| ((&*it.name, it.bytecode_size), tiers.highest()))
        .collect();

    let is_wanted = |it: &Method| it.highest_top_level() == Level::C2 && only.admits(&it.name);
    let trained_for_c2 = Methods::of(training, is_wanted).methods;
    let in_production = |method| C2Method {
        method,
        production_level: levels.get(&Method::as_logged(method)).copied().unwrap_or(Level::NONE),
    };
    let mut c2: Vec<_> = trained_for_c2.into_iter().map(in_production).collect();
    c2.sort_by_key(|it| {
        let is_own = causes.own.as_ref().is_some_and(|own| own.has_method(it.method));
        let whose = (is_own, training.is_application_method(it.method));
        (it.production_level == Level::C2, Reverse(whose))
    });
    let work = |&(method, &tiers): &(&LoggedMethod, &LoggedTiers)| run.work_on(method, tiers);
    let is_own = |(method, _): &&(&LoggedMethod, _)| {
        causes.own.as_ref().is_some_and(|own| own.has_class(method.class()))
    };
    Compiles {
        trained: trained.len(),
        trained_in_own_code: trained.iter().filter(is_own).count(),
        trained_work: trained.iter().map(work).sum(),
        measure: if run.shows_compile_time() {
            Measure::CompileTime
        } else {
            Measure::CompiledCode
        },
        untrained: untrained
            .into_iter()
            .map(|(method, &tiers)| causes.of_method(method, tiers))
            .collect(),
        c2,
    }
}
