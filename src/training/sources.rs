//! Where a run's classes came from: its jars and modules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::class::Loader;
use super::name::{ClassName, MethodName};
use super::pattern::Glob;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sources {
    /// Every entry of the paths, in their order, and then the others.
    pub list: Vec<ClassSource>,
    /// Classes that the cache lacks although a profile shows calls of them. Sought only if a jar has no class in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub called_but_absent: Vec<ClassName>,
    /// The application's interfaces and annotations. Most have no code, so a missing record says nothing.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub interfaces: BTreeSet<ClassName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main: Option<MainClass>,
}

/// The class that training most likely started. The JVM does not record which one it was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MainClass {
    pub class: ClassName,
    /// Its jar or module.
    pub source: Arc<str>,
    /// The class that Spring Boot's launcher starts in turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_class: Option<ClassName>,
}

/// A program that loads an application with class loaders of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Launcher {
    SpringBoot,
    Quarkus,
    Maven,
    Groovy,
}

impl Launcher {
    const PACKAGES: [(&str, Self); 4] = [
        ("org.springframework.boot.loader.", Self::SpringBoot),
        ("io.quarkus.bootstrap.runner.", Self::Quarkus),
        ("org.codehaus.plexus.classworlds.", Self::Maven),
        ("org.codehaus.groovy.tools.", Self::Groovy),
    ];

    fn of_class(class: &str) -> Option<Self> {
        Self::PACKAGES.iter().find(|(package, _)| class.starts_with(package)).map(|it| it.1)
    }
}

/// A jar, a module, or all the classes of which the file names neither.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClassSource {
    pub source: Option<Arc<str>>,
    pub kind: SourceKind,
    /// How many of its classes the cache holds.
    pub classes: usize,
    /// How many of those are hidden classes, which the JVM made for lambdas and method handles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden: Option<usize>,
    /// Those with a trained method.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trained_classes: Vec<ClassName>,
    /// The application's classes, other than hidden ones, each with the number of methods that it declares.
    /// A narrowed snapshot lacks them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared: Option<BTreeMap<ClassName, u32>>,
    /// What the file shows of an entry without any class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signs: Vec<Sign>,
    /// The file name of the jar whose manifest names it, if that is why it has no class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named_by: Option<Arc<str>>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SourceKind {
    BootClassPath,
    ClassPath,
    ModulePath,
    CustomLoaders,
    /// A module of the runtime image. Without the module graph, the file does not say which.
    Runtime,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sign {
    /// Its manifest has digests. The JVM caches no class of a signed jar.
    Signed,
    /// Another jar's `Class-Path` names it by an absolute path.
    NamedAbsolutely,
    /// Training found a folder or nothing there.
    NoJar,
    /// This is the jar that was run, and the cache lacks its `Main-Class`.
    HoldsMainClass,
    /// A `Class-Path` names it with an escape such as `%20`.
    Escaped,
    /// The manifest that names it does not spell the attribute `Class-Path`.
    OtherCapitals,
}

impl ClassSource {
    pub fn without_classes(kind: SourceKind, source: Option<Arc<str>>) -> Self {
        let declared = (kind != SourceKind::Runtime).then(BTreeMap::new);
        Self {
            source,
            kind,
            classes: 0,
            hidden: None,
            trained_classes: Vec::new(),
            declared,
            signs: Vec::new(),
            named_by: None,
        }
    }

    /// Its classes as a person counts them: without the hidden ones, whose code is in the class that holds the lambda.
    pub fn named_classes(&self) -> usize {
        match (self.hidden, &self.declared) {
            // A snapshot of an earlier release does not count them.
            (None, Some(declared)) if self.kind != SourceKind::CustomLoaders => {
                declared.len().min(self.classes)
            }
            (hidden, _) => self.classes.saturating_sub(hidden.unwrap_or(0)),
        }
    }

    /// The application's classes in it. Where those are not listed, the trained ones.
    pub fn known_classes(&self) -> impl Iterator<Item = &str> {
        let is_unlisted = self.declared.is_none() && self.kind != SourceKind::Runtime;
        let trained = self.trained_classes.iter().filter(move |_| is_unlisted);
        self.declared.iter().flat_map(BTreeMap::keys).chain(trained).map(ClassName::as_str)
    }

    /// An entry of a path, of which the cache holds no class.
    pub fn is_empty_jar(&self) -> bool {
        self.classes == 0 && self.kind <= SourceKind::ModulePath
    }

    /// Whether the JVM would leave its classes out even if training used them.
    pub fn cannot_be_cached(&self) -> bool {
        self.signs.iter().any(|sign| {
            matches!(
                sign,
                Sign::Signed | Sign::NamedAbsolutely | Sign::Escaped | Sign::OtherCapitals
            )
        })
    }
}

impl Sources {
    /// The first entry of the class path, which is mostly the team's own code.
    pub fn first_jar(&self) -> Option<&ClassSource> {
        self.list.iter().find(|source| source.kind == SourceKind::ClassPath)
    }

    /// Each of the application's classes, with the number of its methods. `None` if they are not listed.
    pub fn declared(&self) -> Option<impl Iterator<Item = (&str, u32)>> {
        let lists = || self.list.iter().filter_map(|source| source.declared.as_ref());
        lists().next()?;
        Some(lists().flatten().map(|(class, &methods)| (class.as_str(), methods)))
    }

    pub fn launcher(&self) -> Option<Launcher> {
        match &self.main {
            Some(main) => Launcher::of_class(main.class.as_str()),
            None => self.first_jar()?.known_classes().find_map(Launcher::of_class),
        }
    }

    pub fn empty_jars(&self) -> impl Iterator<Item = &ClassSource> {
        self.list.iter().filter(|source| source.is_empty_jar())
    }

    /// A way to find the position in the list of each trained method's source.
    pub fn finder(&self) -> impl Fn(&MethodName, Loader) -> Option<usize> {
        let by_class: HashMap<_, _> = (0..)
            .zip(&self.list)
            .flat_map(|(position, source)| {
                let is_custom = source.kind == SourceKind::CustomLoaders;
                source.trained_classes.iter().map(move |it| ((it.as_str(), is_custom), position))
            })
            .collect();
        move |method, loader| by_class.get(&(method.class(), loader == Loader::Custom)).copied()
    }
}

/// Whether a pattern, with `*` as the wildcard, names a module, a jar's path as recorded, or that path's end.
pub(crate) fn source_matcher(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let glob = Glob::new(pattern.trim());
    move |source| {
        glob.matches(source)
            || source.match_indices(['/', '\\']).any(|(at, _)| glob.matches(&source[at + 1..]))
    }
}
