//! What the jars of a launch show, beyond their size and time.

/// An entry that a manifest's `Class-Path` adds.
#[derive(Debug, Clone)]
pub(crate) struct ManifestEntry {
    pub named_by: String,
    /// Where the class loader finds it.
    pub path: String,
    /// Why the JVM looks elsewhere when it writes a cache, and so caches none of its classes.
    pub uncached: Option<Uncached>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Uncached {
    /// The jar that names it is a link into another folder.
    BesideLinkTarget,
    /// Its name has an escape such as `%20`.
    Escaped,
    /// The attribute is not spelled `Class-Path`.
    OtherCapitals,
}

/// A jar on the class path or the module path.
#[derive(Debug, Clone, Default)]
pub(crate) struct JarFacts {
    pub path: String,
    pub is_automatic_module: bool,
    pub is_multi_release: bool,
    pub is_sealed: bool,
    /// Where the cache believes it to be, if that is not where it is.
    pub old_path: Option<String>,
    /// Whether a class in it mentions `getCodeSource`. It is searched only if it has moved.
    pub asks_for_code_source: bool,
}

/// A `-javaagent`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Agent {
    pub path: String,
    pub has_premain: bool,
    /// Its manifest's `Boot-Class-Path` names a file that exists.
    pub extends_boot_path: bool,
    /// A class in it mentions the call that does so.
    pub may_extend_boot_path: bool,
    pub transforms_classes: bool,
}

/// Something on the module path that is no jar.
#[derive(Debug, Clone)]
pub(crate) struct ModuleEntry {
    pub path: String,
    pub is_exploded_module: bool,
}
