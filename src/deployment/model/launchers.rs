//! What the launchers on the way to `java` did. A launcher is a program that builds the JVM's command line from variables.

use serde::Serialize;

use super::word::Word;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LauncherKind {
    Paketo,
    RedHat,
    Gradle,
}

/// Where an option of the launch comes from, and so where a user can change it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Origin {
    /// The option is written in this variable, file or setting of the build.
    Written(String),
    /// The launcher adds the option unless this variable is `false`.
    UnlessFalse(&'static str),
    /// The launcher adds the option while this variable has any value, even `false`.
    WhileSet(&'static str),
    /// The launcher adds the option unless this variable has another one in its place.
    DefaultOf(&'static str),
}

/// A heap that gets the container's memory, less what the launcher keeps back.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CalculatedHeap {
    /// For stacks, metaspace, the code cache and direct buffers.
    pub other_bytes: u64,
    /// A share of the whole memory that stays free.
    pub free_percent: u64,
}

impl CalculatedHeap {
    /// The container's memory at which the heap has this size.
    pub fn memory_for(self, heap_bytes: u64) -> u64 {
        let used_percent = 100u64.saturating_sub(self.free_percent).max(1);
        heap_bytes.saturating_add(self.other_bytes).saturating_mul(100) / used_percent
    }
}

/// The variables through which a user tells a launcher what to do.
#[derive(Debug, Clone, Default)]
pub(crate) struct Controls {
    pub options: String,
    /// A variable with options that the launcher ignores, because `options` is set.
    pub ignored_options: Option<&'static str>,
    pub class_path: Option<&'static str>,
    /// If it is true, the launcher names the image's cache itself.
    pub cache_switch: Option<&'static str>,
    /// The options of a training run that the image's build makes itself.
    pub training_options: Option<&'static str>,
}

/// JSON has only the list of their kinds.
#[derive(Debug, Clone, Default)]
pub(crate) struct Launchers {
    /// In the order in which they run.
    pub kinds: Vec<LauncherKind>,
    /// Those of the last launcher. `None` if the launch has no launcher.
    pub controls: Option<Controls>,
    pub origins: Vec<(Word, Origin)>,
    /// Helpers, versions and variables whose effect is not known. Each of them could change the whole launch.
    pub unknown_parts: Vec<String>,
    pub calculated_heap: Option<CalculatedHeap>,
}

impl Launchers {
    /// The last option that starts so, as it may be shown, with its origin.
    pub fn origin_of(&self, start: &str) -> Option<&(Word, Origin)> {
        self.origins.iter().rfind(|(word, _)| word.shown().starts_with(start))
    }

    pub fn note_options<W: AsRef<str>>(
        &mut self,
        options: impl IntoIterator<Item = W>,
        origin: Origin,
    ) {
        self.origins
            .extend(options.into_iter().map(|it| (Word::option(it.as_ref()), origin.clone())));
    }

    pub fn note_unknown(&mut self, part: impl Into<String>) {
        let part = part.into();
        if !self.unknown_parts.contains(&part) {
            self.unknown_parts.push(part);
        }
    }
}

impl Serialize for Launchers {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.kinds.serialize(serializer)
    }
}
