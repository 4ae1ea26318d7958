//! What a production run's log shows.

use foldhash::HashSet;

/// A run that used the cache, as its `-Xlog:training=debug` output shows it.
#[derive(Debug, Clone, Default)]
pub struct ProductionRun {
    /// What errors call it.
    pub(crate) name: String,
    /// Each name up to its first character that Java source would not allow in one.
    pub(crate) initialised: HashSet<Box<str>>,
    /// Where more followed on the line. That is a collector's, unless the class is such as Kotlin makes.
    pub(crate) longer_names: HashSet<Box<str>>,
    /// A name in which the log ends, so that it may be the start of another.
    pub(crate) unfinished: HashSet<Box<str>>,
}

impl ProductionRun {
    /// Whether the run initialised a class of the cache, spelled `java.lang.String`.
    pub fn initialised(&self, class: &str) -> bool {
        self.certainly_initialised(class) || self.unfinished.contains(class)
    }

    /// For a gate, which a log that was cut in mid-name must not pass.
    pub(crate) fn certainly_initialised(&self, class: &str) -> bool {
        self.initialised.contains(class) || self.longer_names.contains(class)
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = &str> {
        self.initialised.iter().chain(&self.unfinished).map(|class| &**class)
    }
}
