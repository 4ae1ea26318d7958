//! Tells what training never ran from what no training could add.

use std::sync::Arc;

use foldhash::HashMap;

use super::location::Locations;
use crate::own::OwnCode;
use crate::production::ProductionRun;
use crate::training::{
    CachedClass, Contents, Level, Loader, Training, is_generated, is_hidden, is_named_like_the_jdks,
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

/// A hidden class, or one of those with the code of method handles, which the JVM makes anew for each cache.
pub(super) fn keeps_no_records(class: &str) -> bool {
    is_hidden(class) || class.starts_with("java.lang.invoke.") && class.ends_with("$Holder")
}

pub(super) struct Causes<'a> {
    training: &'a Training,
    run: &'a ProductionRun,
    pub cached: HashMap<&'a str, &'a CachedClass>,
    locations: Locations<'a>,
    drops_custom_records: bool,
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
        Missed { name: class, class, source, is_application, is_own, cause, compile: None }
    }

    pub fn of_method(&self, name: &'a str, bytecode_size: u16, level: Level) -> Missed<'a> {
        let of_class = self.of_class(name.split_once("::").map_or(name, |(class, _)| class));
        let cause = match (of_class.cause, self.cached.get(of_class.class)) {
            _ if keeps_no_records(of_class.class) => Cause::HiddenClass,
            _ if self.training.origin.untrained.is_some() => Cause::NoTrainingData,
            (_, Some(class)) if class.loader == Loader::Custom && self.drops_custom_records => {
                Cause::CustomLoader
            }
            (_, Some(_)) if !self.run.loaded_elsewhere.contains_key(of_class.class) => {
                Cause::NeverTrained
            }
            (cause, _) => cause,
        };
        Missed { name, cause, compile: Some((bytecode_size, level)), ..of_class }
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
