//! What a production run's log shows.

use foldhash::HashSet;

/// A run that used the cache, as its `-Xlog:training=debug` output shows it.
#[derive(Debug, Clone)]
pub struct ProductionRun {
    pub(crate) initialised: HashSet<Box<str>>,
}

impl ProductionRun {
    /// Whether the run initialised a class of the cache, spelled `java.lang.String`.
    pub fn initialised(&self, class: &str) -> bool {
        self.initialised.contains(class)
    }
}
