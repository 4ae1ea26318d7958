//! Gathers the events of a production run's logs.

mod events;
mod name;

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use self::events::Event;
use super::bytes::GZIP_MAGIC;
use super::{Source, text};
use crate::error::{Error, ErrorKind, Result};
use crate::model::production::ProductionRun;

/// Every run reports it once, within its first lines.
const FIRST_CLASS: &str = "java.lang.Object";
/// The JVM logs only the classes of its cache, and this is room for some 300,000.
const MAX_NAME_BYTES: usize = 32 << 20;
/// About what a set and the allocator add to each name.
const OVERHEAD_PER_NAME: usize = 56;

impl ProductionRun {
    /// Reads a run's `-Xlog:training=debug` output, gzipped or not, in constant memory.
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

    pub(crate) fn from_sources(sources: &[Source]) -> Result<Self> {
        let mut gathered = Gathered::default();
        for source in sources {
            let read = match source {
                Source::File(path) => text::open(path).and_then(|file| gathered.read(file)),
                Source::StandardInput => gathered.read(io::stdin().lock()),
            };
            read.map_err(|error| error.at(source))?;
        }
        let name = sources.iter().map(Source::to_string).collect::<Vec<_>>().join(", ");
        gathered.finish(name.clone()).map_err(|error| error.at(name))
    }
}

#[derive(Default)]
struct Gathered {
    run: ProductionRun,
    name_bytes: usize,
    saw_rejection: bool,
}

impl Gathered {
    fn read(&mut self, log: impl Read) -> Result<()> {
        let mut log = BufReader::new(log);
        if log.fill_buf().map_err(text::unreadable)?.starts_with(GZIP_MAGIC) {
            events::read(MultiGzDecoder::new(log), |event| self.take(event))
        } else {
            events::read(log, |event| self.take(event))
        }
    }

    fn take(&mut self, event: Event) -> Result<()> {
        let name = match event {
            Event::ClassInitialised(name) => name,
            Event::CacheRejected => {
                self.saw_rejection = true;
                return Ok(());
            }
        };
        let plain = name.plain();
        if plain == FIRST_CLASS && self.run.initialised(FIRST_CLASS) {
            return Err(two_runs());
        }
        let run = &mut self.run;
        let is_longer = plain.len() < name.whole.len();
        let set =
            if name.is_finished || is_longer { &mut run.initialised } else { &mut run.unfinished };
        let longer =
            (is_longer && name.is_finished).then_some((&mut run.longer_names, &*name.whole));
        for (set, name) in [(set, plain)].into_iter().chain(longer) {
            if !set.contains(name) {
                set.insert(name.into());
                self.name_bytes += name.len() + OVERHEAD_PER_NAME;
            }
        }
        if self.name_bytes > MAX_NAME_BYTES {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "it reports more classes than a cache holds",
            ));
        }
        Ok(())
    }

    fn finish(self, name: String) -> Result<ProductionRun> {
        let has_classes = self.run.classes().next().is_some();
        let message = match (has_classes, self.saw_rejection) {
            (false, true) => {
                "this run did not use the cache: the JVM rejected it. The JVM's warning in the log says why, \
                 and -Xlog:aot says more"
            }
            (false, false) => {
                "no line has \"Replay training: CLASS\". Either this run did not use the cache, which the JVM \
                 then says on standard output, or it was not logged with -Xlog:training=debug"
            }
            (true, true) => return Err(two_runs()),
            (true, false) if !self.run.initialised(FIRST_CLASS) => {
                "the log lacks its start, where java.lang.Object is reported, so the wrong classes would be blamed. \
                 Give the whole of it; if it was rotated, give every part"
            }
            (true, false) => return Ok(ProductionRun { name, ..self.run }),
        };
        Err(Error::invalid(message))
    }
}

fn two_runs() -> Error {
    Error::invalid(
        "the log holds two runs or more, or one run twice. A class that one of them lacked would be missed, \
         so give the log of one run",
    )
}
