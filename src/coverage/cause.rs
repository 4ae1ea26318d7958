//! Tells what training never ran from what no training could add.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::location::Locations;
use crate::own::OwnCode;
use crate::production::{LoggedMethod, LoggedTiers, ProductionRun};
use crate::training::{
    CachedClass, Contents, Level, Loader, MAX_COMPILED_BYTECODES, Training, is_generated,
    is_hidden, is_named_like_the_jdks, keeps_no_records,
};

/// Why a cache lacks a class, or a method's record. It displays as a few words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause<'a> {
    /// Nothing shows another cause, so more training should add it.
    NeverTrained,
    /// A lambda's class or a method handle's. The JVM caches some, and keeps no records for them.
    HiddenClass,
    /// A proxy, or another class that is made while the program runs.
    Generated,
    /// Its jar is one of which the JVM caches nothing.
    JarLeftOut,
    /// The log of training says that the JVM left it out, for this reason.
    Skipped(&'a str),
    /// The cache holds a class of that name, and another loader or another file gave this one.
    LoadedAgain,
    /// This JDK drops the records of custom loaders.
    CustomLoader,
    /// The cache has no training data, so no method has a record, whatever training ran.
    NoTrainingData,
    /// The method has more bytecodes than the JVM compiles.
    TooBig,
}

impl Cause<'_> {
    /// Whether another training, or a change to a jar, could add it.
    pub(crate) fn is_curable(self) -> bool {
        matches!(self, Self::NeverTrained | Self::JarLeftOut | Self::NoTrainingData)
    }
}

/// A class that production loaded outside the cache, or a method that it compiled without a record.
#[derive(Debug)]
pub struct Missed<'a> {
    pub(crate) name: &'a str,
    pub(crate) class: &'a str,
    pub(crate) source: Option<Arc<str>>,
    pub(crate) is_application: bool,
    pub(crate) is_own: bool,
    pub(crate) cause: Cause<'a>,
    /// A method's size, and the highest tier that production compiled it at.
    pub(crate) compile: Option<(u16, Level)>,
    /// For a method, the compilers' work on it. For a class, 1.
    pub(crate) weight: u64,
}

impl<'a> Missed<'a> {
    /// A method's has no descriptor, as logs have none.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its jar or module, if the cache or the log tells.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// Why the cache lacks it.
    pub fn cause(&self) -> Cause<'a> {
        self.cause
    }
}

pub(crate) fn never_trained<'m, 'a>(
    missed: &'m [Missed<'a>],
) -> impl Iterator<Item = &'m Missed<'a>> {
    missed.iter().filter(|it| it.cause == Cause::NeverTrained)
}

/// The methods of the cached classes that the JVM does not compile. None, if training shows that its limit is off.
pub(super) fn huge_methods(training: &Training) -> HashSet<(&str, &str)> {
    let classes = if compiles_huge_methods(training) { &[][..] } else { &training.classes }.iter();
    classes
        .flat_map(|class| class.huge_methods.iter().map(|it| (class.class.as_str(), &**it)))
        .collect()
}

fn compiles_huge_methods(training: &Training) -> bool {
    training
        .methods
        .iter()
        .any(|it| it.bytecode_size > MAX_COMPILED_BYTECODES && it.compiles().next().is_some())
}

pub(super) struct Causes<'a> {
    training: &'a Training,
    run: &'a ProductionRun,
    pub cached: HashMap<&'a str, &'a CachedClass>,
    locations: Locations<'a>,
    drops_custom_records: bool,
    compiles_huge_methods: bool,
    pub own: Option<OwnCode<'a>>,
}

impl<'a> Causes<'a> {
    pub fn new(
        training: &'a Training,
        contents: &'a Contents,
        run: &'a ProductionRun,
        own: Option<OwnCode<'a>>,
    ) -> Self {
        Self {
            training,
            run,
            // In reverse, so that of two classes with one name the custom loader's gives way.
            cached: contents.classes.iter().rev().map(|class| (class.name(), class)).collect(),
            locations: Locations::of(training, run),
            drops_custom_records: training.drops_custom_records(),
            compiles_huge_methods: compiles_huge_methods(training),
            own,
        }
    }

    pub fn of_class(&self, class: &'a str) -> Missed<'a> {
        let location =
            self.run.loaded_elsewhere.get(class).map(|logged| self.locations.get(logged));
        let cause = if is_hidden(class) {
            Cause::HiddenClass
        } else if is_generated(class) || location.is_some_and(|it| it.source.is_none()) {
            Cause::Generated
        } else if let Some(reason) = self.run.skipped.get(class) {
            Cause::Skipped(reason)
        } else if location.is_some_and(|it| it.cannot_be_cached) {
            Cause::JarLeftOut
        } else if self.cached.contains_key(class) {
            Cause::LoadedAgain
        } else {
            Cause::NeverTrained
        };
        let (source, is_application) = self.source_of(class);
        let is_own = self.own.as_ref().is_some_and(|own| own.has_class(class));
        Missed {
            name: class,
            class,
            source,
            is_application,
            is_own,
            cause,
            compile: None,
            weight: 1,
        }
    }

    pub fn of_method(&self, method: &'a LoggedMethod, tiers: LoggedTiers) -> Missed<'a> {
        let (name, bytecode_size) = (&*method.name, method.bytecode_size);
        let of_class = self.of_class(method.class());
        let cause = match (of_class.cause, self.cached.get(of_class.class)) {
            _ if keeps_no_records(of_class.class) => Cause::HiddenClass,
            _ if self.training.origin.untrained.is_some() => Cause::NoTrainingData,
            _ if bytecode_size > MAX_COMPILED_BYTECODES && !self.compiles_huge_methods => {
                Cause::TooBig
            }
            (_, Some(class)) if class.loader == Loader::Custom && self.drops_custom_records => {
                Cause::CustomLoader
            }
            (_, Some(_)) if !self.run.loaded_elsewhere.contains_key(of_class.class) => {
                Cause::NeverTrained
            }
            (cause, _) => cause,
        };
        let (compile, weight) =
            (Some((bytecode_size, tiers.highest())), self.run.work_on(method, tiers));
        Missed { name, cause, compile, weight, ..of_class }
    }

    /// A class's jar or module, and whether it is the application's. A lambda has that of the class that holds it.
    fn source_of(&self, class: &str) -> (Option<Arc<str>>, bool) {
        let class = class.split_once("$$Lambda").map_or(class, |(host, _)| host);
        let logged = self.run.loaded_elsewhere.get(class).map(|logged| self.locations.get(logged));
        match (logged.filter(|it| it.source.is_some()), self.cached.get(class)) {
            (Some(location), _) => (location.source.clone(), location.is_application),
            (None, Some(cached)) => {
                (cached.source.clone(), self.training.is_application(cached.loader, class))
            }
            (None, None) => (None, !is_named_like_the_jdks(class)),
        }
    }
}
