//! Gathers the events of a production run's logs.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::events;
use super::inlining::Trees;
use super::lines::{self, Event};
use super::name::Name;
use super::stopwatch::{Moment, Stopwatch};
use crate::error::Result;
use crate::files::{Source, Stream};
use crate::production::error::BadLog;
use crate::production::method::LoggedMethod;
use crate::production::run::{FIRST_CLASS, Fate, LoggedTiers, ProductionRun};
use crate::production::times::TimesByTier;
use crate::training::CodeLevel;

/// The JVM logs only the classes of its cache, and this is room for some 300,000.
const MAX_NAME_BYTES: usize = 32 << 20;
/// For the names of loaded classes and compiled methods, which a long run can generate without end.
const MAX_OTHER_NAME_BYTES: usize = 64 << 20;
/// About what a set and the allocator add to each name.
const OVERHEAD_PER_NAME: usize = 56;
/// With a cache that has no training data, one run reports up to some 60 of its first classes twice.
/// A second run repeats many hundreds.
const MAX_REPEATED_CLASSES: usize = 150;
/// The JVM says so of a class that it has replaced with a rewritten one, whose own reason tells more.
const REASON_OF_A_COPY: &str = "Not in loaded state";

impl ProductionRun {
    /// Reads a run's logs, gzipped or not, in constant memory: any of `-Xlog:training=debug`,
    /// `-Xlog:class+load`, `-Xlog:jit+compilation=debug`, `-Xlog:jit+inlining=debug`,
    /// `-Xlog:nmethod+install` and `-Xlog:deoptimization=debug`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, lacks its start, holds two runs, or is of a run that did not use a cache.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_parts([path])
    }

    /// As [`open`](Self::open), for a log in several files.
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn open_parts(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let sources: Vec<_> =
            paths.into_iter().map(|path| Source::File(path.as_ref().into())).collect();
        Self::from_sources(&sources)
    }

    /// As [`open`](Self::open), from any reader.
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn from_reader(log: impl Read) -> Result<Self> {
        let mut gathered = Gathered::default();
        gathered.read(log)?;
        gathered.finish("the log".into())
    }

    pub(crate) fn from_sources(sources: &[impl Stream]) -> Result<Self> {
        let mut gathered = Gathered::default();
        for source in sources {
            source.stream(|log| gathered.read(log))?;
        }
        let name = sources.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        gathered.finish(name.clone()).map_err(|error| error.at(name))
    }
}

#[derive(Default)]
struct Gathered {
    run: ProductionRun,
    name_bytes: usize,
    other_name_bytes: usize,
    /// Sources and reasons, which many classes share.
    texts: HashSet<Arc<str>>,
    saw_rejection: bool,
    /// The classes that were reported again, counted from the second report of the first class.
    repeated_classes: usize,
    first_ids: HashSet<u32>,
    highest_id: u32,
    stopwatch: Stopwatch,
    trees: Trees,
}

impl Gathered {
    fn read(&mut self, log: impl Read) -> Result<()> {
        let ending = events::read(log, &lines::MARKERS, |event| self.take(event))?;
        self.run.is_cut |= lines::is_cut(&ending);
        self.trees.end_file();
        Ok(())
    }

    fn take(&mut self, event: Event) -> Result<()> {
        match event {
            Event::ClassInitialised(name) => return self.take_initialised(&name),
            Event::CacheRejected => self.saw_rejection = true,
            Event::LinesDropped(count) => {
                self.run.dropped_lines = self.run.dropped_lines.saturating_add(count);
            }
            _ if self.other_name_bytes > MAX_OTHER_NAME_BYTES => self.run.is_overfull = true,
            Event::ClassLoaded { class, source } => return self.take_loaded(class, source),
            Event::Decided(line) => self.trees.take(&line),
            Event::Trapped(trap) => {
                *self.run.traps.entry(trap).or_insert_with_key(|trap| {
                    self.other_name_bytes +=
                        trap.method.as_str().len() + trap.reason.len() + OVERHEAD_PER_NAME;
                    0
                }) += 1;
            }
            Event::Installed { name, descriptor, at } => {
                self.trees.stop(&at);
                let bytes =
                    name.len() + descriptor.len() + size_of::<TimesByTier>() + OVERHEAD_PER_NAME;
                if self.stopwatch.stop(name, descriptor, &at, &mut self.run) {
                    self.other_name_bytes += bytes;
                }
            }
            Event::Compiled { method, at, new_id, has_trapped, stored } => {
                self.run.has_trapped |= has_trapped;
                let Moment { level, is_loop, .. } = at;
                if new_id.is_some() && stored.is_none() {
                    self.stopwatch.start(&method, &at);
                    self.trees.start(&method, &at);
                }
                new_id.into_iter().try_for_each(|id| self.take_compile_id(id))?;
                let code =
                    stored.map(|(code, remark)| (code, self.take_fate(&method, code, &remark)));
                let tiers = self.run.compiled.entry(method).or_insert_with_key(|method| {
                    self.other_name_bytes += method.name.len() + OVERHEAD_PER_NAME;
                    LoggedTiers::default()
                });
                if code.is_none_or(|(code, _)| code != CodeLevel::PRELOAD) {
                    if is_loop { &mut tiers.loops } else { &mut tiers.whole }.insert(level);
                }
                code.into_iter().for_each(|(code, is_loaded)| tiers.loaded.set(code, is_loaded));
            }
            Event::ClassSkipped { class, reason } => {
                self.other_name_bytes += class.len() + OVERHEAD_PER_NAME;
                let reason = self.shared(reason);
                let known = self.run.skipped.entry(class.into()).or_insert(reason.clone());
                if **known == *REASON_OF_A_COPY {
                    *known = reason;
                }
            }
        }
        Ok(())
    }

    /// Returns whether the code was loaded. The JVM logs a load before it tries, and a failure in a later line.
    fn take_fate(&mut self, method: &LoggedMethod, level: CodeLevel, remark: &str) -> bool {
        let fate = if let Some(reason) = remark.strip_prefix("COMPILE SKIPPED:") {
            Fate::Failed(self.shared(reason.trim().into()))
        } else if let Some(reason) = remark.strip_prefix("made not entrant") {
            let reason = reason.strip_prefix(':').unwrap_or("no reason given");
            Fate::ThrownOut(self.shared(reason.trim().into()))
        } else {
            Fate::Loaded
        };
        let known = self.run.stored_code.entry((method.clone(), level)).or_insert_with(|| {
            self.other_name_bytes += method.name.len() + OVERHEAD_PER_NAME;
            Fate::Loaded
        });
        // The files of a log can come in any order, and an entry is loaded only once.
        if !matches!(fate, Fate::Loaded) {
            *known = fate;
        }
        !matches!(known, Fate::Failed(_))
    }

    /// Each run counts its compiles from 1. Close to the start, a collector may have repeated a line.
    fn take_compile_id(&mut self, id: u32) -> Result<()> {
        const FIRST_IDS: u32 = 32;
        const WELL_UNDER_WAY: u32 = 100;
        self.highest_id = self.highest_id.max(id);
        if id < FIRST_IDS && !self.first_ids.insert(id) && self.highest_id >= WELL_UNDER_WAY {
            return Err(BadLog::TwoRuns.into());
        }
        Ok(())
    }

    fn shared(&mut self, text: String) -> Arc<str> {
        if let Some(known) = self.texts.get(&*text) {
            return known.clone();
        }
        self.other_name_bytes += text.len() + OVERHEAD_PER_NAME;
        let text = Arc::<str>::from(text);
        self.texts.insert(text.clone());
        text
    }

    fn take_loaded(&mut self, class: String, source: String) -> Result<()> {
        let (bytes, is_first) = (class.len() + OVERHEAD_PER_NAME, class == FIRST_CLASS);
        if is_first
            && (self.run.loaded_from_cache.contains(FIRST_CLASS)
                || self.run.loaded_elsewhere.contains_key(FIRST_CLASS))
        {
            return Err(BadLog::TwoRuns.into());
        }
        let is_new = if source == lines::FROM_CACHE {
            self.run.loaded_from_cache.insert(class.into())
        } else {
            let source = self.shared(source);
            self.run.loaded_elsewhere.insert(class.into(), source).is_none()
        };
        self.other_name_bytes += if is_new { bytes } else { 0 };
        Ok(())
    }

    fn take_initialised(&mut self, name: &Name) -> Result<()> {
        let plain = name.plain();
        let is_repeated = self.run.initialised(plain);
        if is_repeated && (plain == FIRST_CLASS || self.repeated_classes > 0) {
            self.repeated_classes += 1;
        }
        let run = &mut self.run;
        let is_longer = plain.len() < name.whole.len();
        let set =
            if name.is_finished || is_longer { &mut run.initialised } else { &mut run.unfinished };
        if !set.contains(plain) {
            set.insert(plain.into());
            self.name_bytes += plain.len() + OVERHEAD_PER_NAME;
        }
        if is_longer && name.is_finished && !run.longer_names.contains_key(&*name.whole) {
            run.longer_names.insert(name.whole.as_str().into(), plain.len());
            self.name_bytes += name.whole.len() + OVERHEAD_PER_NAME;
        }
        if self.name_bytes > MAX_NAME_BYTES {
            return Err(BadLog::TooManyClasses.into());
        }
        Ok(())
    }

    fn finish(self, name: String) -> Result<ProductionRun> {
        let run = ProductionRun { decisions: self.trees.finish(), ..self.run };
        if self.repeated_classes > MAX_REPEATED_CLASSES.min(run.initialised.len() / 4) {
            return Err(BadLog::TwoRuns.into());
        }
        match (run.shows_initialisations(), self.saw_rejection) {
            (false, true) => Err(BadLog::CacheRejected.into()),
            (true, true) => Err(BadLog::TwoRuns.into()),
            (true, false) if !run.initialised(FIRST_CLASS) => Err(run.lack_of_start().into()),
            (false, false) if !run.shows_loads() && !run.shows_compiles() => {
                Err(BadLog::NoInitialisations.into())
            }
            _ => Ok(ProductionRun { name, repeats_its_start: self.repeated_classes > 0, ..run }),
        }
    }
}
