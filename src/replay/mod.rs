//! What a stock JDK does with the training data in production.
//!
//! ```
//! use aotscope::replay::Replay;
//! use aotscope::{Filter, ProductionRun, Training};
//!
//! let training = Training::open_with_sections("tests/fixtures/jdk25/planted.aot.gz", Replay::SECTIONS)?;
//! let run = ProductionRun::open("tests/fixtures/jdk25/production.log")?;
//! let replay = Replay::of(&training, &Filter::default(), Some(&run))?;
//! assert_eq!(replay.classes()[0].name(), "Planted$HarnessRequest");
//! # Ok::<(), aotscope::Error>(())
//! ```

mod blame;
mod dependency;
mod policy;
mod text;
mod wait;
mod wording;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Serialize;

pub(crate) use self::blame::Blame;
use self::dependency::Awaited;
pub(crate) use self::dependency::{awaited, class_names};
pub(crate) use self::policy::{MissingClass, Policy, Prediction, ran_without_profiles};
pub(crate) use self::wait::{ClassState, Wait};
pub(crate) use self::wording::{in_production, missing_class, wait_in_run};
use crate::error::Result;
use crate::methods::Methods;
use crate::production::{ProductionRun, fit};
use crate::training::{ClassName, Fact, Filter, Loader, MethodName, Section, Training};

/// What a stock JDK does with the training data. It serializes as `aotscope replay` prints it.
#[derive(Debug)]
pub struct Replay<'t> {
    pub(crate) policy: Policy,
    /// Present with a production log. The lists then hold only the classes to blame, and what waits for them.
    pub(crate) log: Option<LogTally<'t>>,
    /// Application classes first, then by how many methods wait.
    pub(crate) classes: Vec<AwaitedClass<'t>>,
    pub(crate) methods: Vec<Replayed<'t>>,
}

/// What became of the methods that are due an early C2 compile.
#[derive(Debug, Default, Serialize)]
pub(crate) struct LogTally<'t> {
    pub(crate) released: usize,
    pub(crate) waiting: usize,
    pub(crate) never_run: usize,
    pub(crate) held_by_jvm: usize,
    /// Missing in production and not blamed: most likely the JVM's own work initialised them in training.
    pub(crate) jvm_classes: BTreeSet<&'t ClassName>,
}

impl<'t> LogTally<'t> {
    fn count(&mut self, wait: &Wait<'t>) {
        match wait {
            Wait::NotDue => {}
            Wait::NeverRan => self.never_run += 1,
            Wait::Ran { blamed, excused } => {
                match (blamed.is_empty(), excused.is_empty()) {
                    (false, _) => self.waiting += 1,
                    (true, false) => self.held_by_jvm += 1,
                    (true, true) => self.released += 1,
                }
                self.jvm_classes.extend(class_names(excused));
            }
        }
    }
}

/// A class that early C2 compiles wait for.
#[derive(Debug, Serialize)]
pub struct AwaitedClass<'t> {
    pub(crate) class: &'t ClassName,
    pub(crate) loader: Loader,
    pub(crate) waiting_methods: usize,
    pub(crate) hottest_waiting: &'t MethodName,
}

impl<'t> AwaitedClass<'t> {
    /// Spelled `java.lang.String`.
    pub fn name(&self) -> &'t str {
        self.class.as_str()
    }
}

/// One method in production.
#[derive(Debug, Serialize)]
pub(crate) struct Replayed<'t> {
    pub(crate) method: &'t MethodName,
    pub(crate) loader: Loader,
    pub(crate) profiled_count: u64,
    #[serde(flatten)]
    pub(crate) prediction: Prediction,
    pub(crate) waits_for: Vec<&'t ClassName>,
}

impl<'t> Replay<'t> {
    /// The optional sections that it needs.
    pub const SECTIONS: &'static [Section] = &[Section::Dependencies];

    /// Predicts each method's first compile. With a production run, finds what blocked it.
    ///
    /// # Errors
    ///
    /// If the training data was read without its dependencies, or the run is of another program.
    /// With [`Section::Classes`], that is told more surely.
    pub fn of(
        training: &'t Training,
        filter: &Filter,
        log: Option<&ProductionRun>,
    ) -> Result<Self> {
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods])?;
        training.require(Self::SECTIONS)?;
        log.map_or(Ok(()), |log| {
            fit::require_log(training, log).and(log.require_initialisations())
        })?;
        let hottest_first = Methods::of(training, |method| filter.admits(&method.name)).methods;
        let blame = Blame::of(training);
        let mut tally = LogTally::default();
        let mut classes = HashMap::default();
        let mut methods = Vec::new();
        for method in hottest_first {
            let prediction = Prediction::of(method);
            let waits_for = match log {
                None => awaited(method).collect(),
                Some(log) => {
                    let wait = Wait::in_run(&blame, method, log);
                    tally.count(&wait);
                    wait.blamed().to_vec()
                }
            };
            if log.is_some() && waits_for.is_empty() {
                continue;
            }
            for &Awaited { loader, class } in &waits_for {
                let first = AwaitedClass {
                    class,
                    loader,
                    waiting_methods: 0,
                    hottest_waiting: &method.name,
                };
                classes.entry((loader, class)).or_insert(first).waiting_methods += 1;
            }
            methods.push(Replayed {
                method: &method.name,
                loader: method.loader,
                profiled_count: method.profiled_count(),
                prediction,
                waits_for: class_names(&waits_for),
            });
        }

        let mut classes: Vec<_> = classes.into_values().collect();
        classes.sort_by_key(|it| {
            (
                !training.is_application(it.loader, it.class.as_str()),
                Reverse(it.waiting_methods),
                it.class,
                it.loader,
            )
        });
        Ok(Self { policy: Policy::of(training), log: log.map(|_| tally), classes, methods })
    }

    /// The application's first. With a production run, only those to blame.
    pub fn classes(&self) -> &[AwaitedClass<'t>] {
        &self.classes
    }
}
