//! A production run's `-Xlog:training=debug` output.

use std::path::Path;

use foldhash::HashSet;

use crate::error::{Error, Result};
use crate::model::production::ProductionRun;
use crate::read::text;

const MARKER: &str = "Replay training: ";
const MAX_LOG_BYTES: u64 = 1 << 30;
/// Every run reports it within its first lines.
const FIRST_CLASS: &str = "java.lang.Object";

impl ProductionRun {
    /// Reads a run's `-Xlog:training=debug` output.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is no such log.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || Self::parse(&text::read_limited(text::open(path)?, MAX_LOG_BYTES)?);
        read().map_err(|error| error.at(path.display()))
    }

    fn parse(log: &[u8]) -> Result<Self> {
        // The JVM logs names in modified UTF-8, and decorations of any kind come before the marker.
        let log = simd_cesu8::mutf8::decode_lossy(log);
        let classes = log.split(['\n', '\r']).filter_map(|line| line.split_once(MARKER));
        let classes: HashSet<Box<str>> =
            classes.map(|(_, class)| class.trim_end().into()).collect();
        if classes.is_empty() {
            Err(Error::invalid(format!(
                "no line has \"{MARKER}CLASS\" in UTF-8. Log a run that uses the cache:\n    \
                 java -XX:AOTCache=app.aot -Xlog:training=debug:file=production.log -jar app.jar"
            )))
        } else if !classes.contains(FIRST_CLASS) {
            Err(Error::invalid(format!(
                "the log lacks its start, where {FIRST_CLASS} is reported, so the wrong classes would be blamed. \
                 Give the whole of it, as the JVM wrote it; if it was rotated, join the parts"
            )))
        } else {
            Ok(Self { initialised: classes })
        }
    }
}
