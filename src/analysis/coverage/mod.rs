//! What production needed and the cache lacked, and the reverse.

mod cause;
mod fit;
mod groups;
mod location;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use self::cause::Causes;
pub(crate) use self::cause::never_trained;
pub use self::cause::{Cause, Missed};
pub(crate) use self::groups::Gap;
use super::listing::{Classes, Methods};
use crate::error::Result;
use crate::model::{Level, Method, ProductionRun, Section, Share, Training};

/// A cache joined with the logs of a run that used it. It serializes as `aotscope coverage` prints it.
///
/// Each part is there only if the logs show it.
#[derive(Debug)]
pub struct Coverage<'a> {
    pub(crate) loads: Option<Loads<'a>>,
    pub(crate) compiles: Option<Compiles<'a>>,
    /// The classes of the cache that production never initialised.
    pub(crate) unused: Option<Classes<'a>>,
    /// What more training could add. The application's gaps come first, and then the biggest.
    pub(crate) by_source: Vec<Gap<'a>>,
    pub(crate) by_package: Vec<Gap<'a>>,
    pub(crate) knows_skipped_classes: bool,
    pub(crate) has_training_data: bool,
    /// Where JSON and CSV cut each list. The counts stay those of the whole.
    pub(crate) shown_rows: usize,
}

#[derive(Debug)]
pub(crate) struct Loads<'a> {
    pub from_cache: usize,
    pub missed: Vec<Missed<'a>>,
}

#[derive(Debug)]
pub(crate) struct Compiles<'a> {
    pub trained: usize,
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
    pub fn loaded(&self) -> usize {
        self.from_cache + self.missed.len()
    }

    /// Those that the cache had, and those that training could have put there.
    pub fn cacheable(&self) -> usize {
        self.from_cache + never_trained(&self.missed).count()
    }
}

impl Compiles<'_> {
    pub fn compiled(&self) -> usize {
        self.trained + self.untrained.len()
    }

    /// Those that had a record, and those that training could have given one.
    pub fn trainable(&self) -> usize {
        self.trained + never_trained(&self.untrained).count()
    }

    pub fn reached_c2(&self) -> usize {
        self.c2.iter().filter(|it| it.production_level == Level::C2).count()
    }
}

impl<'a> Coverage<'a> {
    /// The optional sections that it needs.
    pub const SECTIONS: &'static [Section] = &[Section::Sources, Section::Contents];

    /// Joins a run's logs with the cache that it used.
    ///
    /// # Errors
    ///
    /// If the training data lacks [`SECTIONS`](Self::SECTIONS) or is narrowed, or the run did not use this cache.
    pub fn of(training: &'a Training, run: &'a ProductionRun) -> Result<Self> {
        training.require(Self::SECTIONS)?;
        let contents = training.require_contents()?;
        let causes = Causes::new(training, contents, run);
        fit::require(training, run, &causes)?;

        let mut loads = run.shows_loads().then(|| Loads {
            from_cache: run.loaded_from_cache.len(),
            missed: run.loaded_elsewhere.keys().map(|class| causes.of_class(class)).collect(),
        });
        let mut compiles = run.shows_compiles().then(|| compiles(training, run, &causes));
        let (by_source, by_package) = groups::rank(
            loads.as_mut().map_or(&mut [], |it| &mut it.missed),
            compiles.as_mut().map_or(&mut [], |it| &mut it.untrained),
        );
        Ok(Self {
            loads,
            compiles,
            unused: run
                .shows_initialisations()
                .then(|| Classes::of(contents, |class| !run.initialised(class.name()))),
            by_source,
            by_package,
            knows_skipped_classes: !run.skipped.is_empty(),
            has_training_data: !training.methods.is_empty(),
            shown_rows: usize::MAX,
        })
    }

    /// Of the loaded classes that a cache could hold, those that came from it.
    pub(crate) fn of_classes(&self) -> Option<Share> {
        self.loads.as_ref().map(|it| Share { part: it.from_cache, whole: it.cacheable() })
    }

    /// Of the compiled methods that could have a record, those that had one.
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
) -> Compiles<'a> {
    let records: HashSet<_> = training.methods.iter().map(Method::as_logged).collect();
    let levels: HashMap<_, _> = run
        .compiled
        .iter()
        .map(|(it, tiers)| ((&*it.name, it.bytecode_size), tiers.highest()))
        .collect();
    let untrained = levels.iter().filter(|(method, _)| !records.contains(*method));
    let untrained: Vec<_> =
        untrained.map(|(&(name, size), &level)| causes.of_method(name, size, level)).collect();

    let trained_for_c2 =
        Methods::of(training, |method| method.highest_top_level() == Level::C2).methods;
    let in_production = |method| C2Method {
        method,
        production_level: levels.get(&Method::as_logged(method)).copied().unwrap_or(Level::NONE),
    };
    let mut c2: Vec<_> = trained_for_c2.into_iter().map(in_production).collect();
    c2.sort_by_key(|it| {
        (it.production_level == Level::C2, Reverse(training.is_application_method(it.method)))
    });
    Compiles { trained: levels.len() - untrained.len(), untrained, c2 }
}
