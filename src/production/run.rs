//! What a production run's logs show.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::decisions::Decisions;
use super::error::BadLog;
use super::method::LoggedMethod;
use super::times::TimesByTier;
use crate::error::{Error, Result};
use crate::training::{CodeLevel, CodeLevels, Level, LevelSet, MethodName};

/// Every run reports it once, within its first lines.
pub(crate) const FIRST_CLASS: &str = "java.lang.Object";
/// A run that used the cache, as its logs show it: the classes that it loaded and initialised, and its compiles.
#[derive(Debug, Clone, Default)]
pub struct ProductionRun {
    /// What errors call it.
    pub(crate) name: String,
    /// Each name up to its first character that Java source would not allow in one.
    pub(crate) initialised: HashSet<Box<str>>,
    /// Whole lines, where text followed the name. A log collector added it, or it is part of a Kotlin class's name.
    /// Each has the length of its part in `initialised`.
    pub(crate) longer_names: HashMap<Box<str>, usize>,
    /// A name in which the log ends, so that it may be the start of another.
    pub(crate) unfinished: HashSet<Box<str>>,
    pub(crate) loaded_from_cache: HashSet<Box<str>>,
    /// Each class with its source, as the JVM prints that.
    pub(crate) loaded_elsewhere: HashMap<Box<str>, Arc<str>>,
    pub(crate) compiled: HashMap<LoggedMethod, LoggedTiers>,
    /// The compiles that ended, by the descriptor of their method. Only a log with `nmethod+install` shows them.
    pub(crate) installed: HashMap<LoggedMethod, BTreeMap<Box<str>, Box<TimesByTier>>>,
    /// Whether the lines of those compiles have a time.
    pub(crate) has_times: bool,
    pub(crate) decisions: Decisions,
    /// How often compiled code trapped at each place. Only a log with `deoptimization=debug` has any.
    pub(crate) traps: HashMap<LoggedTrap, u64>,
    /// The log of compiles shows that there were traps.
    pub(crate) has_trapped: bool,
    /// What became of each piece of stored code that the JVM tried to load.
    pub(crate) stored_code: HashMap<(LoggedMethod, CodeLevel), Fate>,
    /// From the training run's log: the classes that the JVM left out, each with its reason.
    pub(crate) skipped: HashMap<Box<str>, Arc<str>>,
    /// There were too many loads and compiles to keep.
    pub(crate) is_overfull: bool,
    /// The lines that the JVM says it left out, because `-Xlog:async` had no room for them.
    pub(crate) dropped_lines: u64,
    /// A file ends in the middle of a line, so the run went on for longer than the log shows.
    pub(crate) is_cut: bool,
    /// The first class was reported as initialised a second time.
    pub(crate) repeats_its_start: bool,
}

/// A place where compiled code met a case that it was not made for, and fell back to the interpreter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct LoggedTrap {
    /// The innermost method, if the code was inlined.
    pub method: MethodName,
    pub bci: u16,
    /// In the JVM's words, such as `unstable_if`.
    pub reason: Box<str>,
}

/// The tiers at which production compiled a method.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct LoggedTiers {
    /// Compiles from the method's start, which stored code could replace, and the loads of code that did.
    pub whole: LevelSet,
    /// Compiles of a running loop (OSR), for which no code is ever stored.
    pub loops: LevelSet,
    /// Stored code that it loaded. Preload code is loaded unasked, so it is not in `whole`.
    pub loaded: CodeLevels,
}

/// What became of stored code. Each reason is in the JVM's words.
#[derive(Debug, Clone)]
pub(crate) enum Fate {
    Loaded,
    Failed(Arc<str>),
    ThrownOut(Arc<str>),
}

impl LoggedTiers {
    pub fn highest(self) -> Level {
        self.whole.highest().max(self.loops.highest())
    }
}

impl ProductionRun {
    /// Whether the run initialised a class of the cache, spelled `java.lang.String`.
    pub fn initialised(&self, class: &str) -> bool {
        self.certainly_initialised(class) || self.unfinished.contains(class)
    }

    pub(crate) fn shows_initialisations(&self) -> bool {
        !self.initialised.is_empty() || !self.unfinished.is_empty()
    }

    pub(crate) fn shows_loads(&self) -> bool {
        !self.loaded_from_cache.is_empty() || !self.loaded_elsewhere.is_empty()
    }

    pub(crate) fn shows_compiles(&self) -> bool {
        !self.compiled.is_empty()
    }

    /// A run that loaded stored code never compiled those methods, so it cannot show the time that they spare.
    pub(crate) fn shows_compile_time(&self) -> bool {
        self.has_times && self.stored_code.is_empty()
    }

    /// How much the compilers worked on a method. It is their time in microseconds, if the log shows compile time.
    pub(crate) fn work_on(&self, method: &LoggedMethod, tiers: LoggedTiers) -> u64 {
        /// About how much longer C2 takes for a method than C1.
        const WEIGHT_OF_C2: u64 = 10;
        if self.shows_compile_time() {
            let overloads = self.installed.get(method).into_iter().flat_map(BTreeMap::values);
            overloads.flat_map(|it| it.iter()).map(|it| it.total().as_micros() as u64).sum()
        } else {
            let weight = if tiers.highest() == Level::C2 { WEIGHT_OF_C2 } else { 1 };
            weight * u64::from(method.bytecode_size)
        }
    }

    pub(crate) fn require_decisions(&self) -> Result<&Decisions> {
        match &self.decisions {
            it if it.is_overfull || self.is_overfull => Err(BadLog::TooManyNames),
            it if it.is_empty() => Err(BadLog::NoDecisions),
            it => Ok(it),
        }
        .map_err(|cause| Error::new(cause).at(&self.name))
    }

    /// The error for a log that reports this class, which the cache does not hold.
    pub(crate) fn of_another_program(&self, class: &str) -> Error {
        BadLog::OtherProgram { log: self.name.clone(), class: class.into() }.into()
    }

    pub(crate) fn lack_of_start(&self) -> BadLog {
        if self.dropped_lines > 0 { BadLog::DroppedStart } else { BadLog::NoStart }
    }

    pub(crate) fn require_initialisations(&self) -> Result<()> {
        if self.shows_initialisations() {
            Ok(())
        } else {
            Err(Error::new(BadLog::NoInitialisations).at(&self.name))
        }
    }

    pub(crate) fn require_compiles(&self) -> Result<()> {
        if self.shows_compiles() {
            Ok(())
        } else {
            Err(Error::new(BadLog::NoCompiles).at(&self.name))
        }
    }

    /// For an analysis that counts loads or compiles.
    pub(crate) fn require_every_name(&self) -> Result<()> {
        if self.is_overfull { Err(Error::new(BadLog::TooManyNames).at(&self.name)) } else { Ok(()) }
    }

    /// For a gate, which a log that was cut in mid-name must not pass.
    pub(crate) fn certainly_initialised(&self, class: &str) -> bool {
        self.initialised.contains(class) || self.longer_names.contains_key(class)
    }

    /// The initialised classes. Where a line can be read as a longer name that is known, it is.
    pub(crate) fn classes_among(
        &self,
        is_known: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = &str> {
        let longer = self.longer_names.iter().filter(|(whole, _)| is_known(whole));
        let longer: HashMap<_, _> =
            longer.map(|(whole, &length)| (&whole[..length], &**whole)).collect();
        let plain = self.initialised.iter().chain(&self.unfinished);
        plain.map(move |class| longer.get(&**class).copied().unwrap_or(class))
    }
}
