//! A part of a cache by which classes or bytes are counted, such as a jar or a package.

use std::fmt;

use super::class::Loader;
use super::contents::{ObjectKind, Shared};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Group<'c> {
    Named(&'c str),
    UnnamedPackage,
    /// With the start of their package, since the file names no jar for them.
    CustomLoaders(&'c str),
    /// The JDK's classes, in a file without the module graph.
    UnknownModules,
    Kind(ObjectKind),
    Shared(Shared),
    /// So many rows, counted as one.
    Others(usize),
}

impl<'c> Group<'c> {
    pub fn of_source(source: Option<&'c str>, loader: Loader) -> Self {
        source.map_or(
            if loader == Loader::Custom { Self::CustomLoaders("") } else { Self::UnknownModules },
            Self::Named,
        )
    }

    pub fn of_package(package: &'c str) -> Self {
        if package.is_empty() { Self::UnnamedPackage } else { Self::Named(package) }
    }
}

pub(crate) const UNATTRIBUTED: &str = "[unattributed]";

impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Named(name) => name,
            Self::Kind(kind) => return kind.fmt(f),
            Self::Others(count) => return write!(f, "[{count} others]"),
            Self::UnnamedPackage => "[unnamed package]",
            Self::CustomLoaders("") => "[custom loaders]",
            Self::CustomLoaders(package) => return write!(f, "[custom loaders] {package}"),
            Self::UnknownModules => "[the JDK]",
            Self::Shared(Shared::Symbols) => "[shared symbols]",
            Self::Shared(Shared::Arrays) => "[shared arrays]",
            Self::Shared(Shared::PrimitiveArrays) => "[heap arrays of primitives]",
            Self::Shared(Shared::OrphanRecords) => "[records of left-out classes]",
            Self::Shared(Shared::Tables) => "[tables]",
            Self::Shared(Shared::ClassPath) => "[class path]",
            Self::Shared(Shared::Header) => "[header]",
            Self::Shared(Shared::Bitmap) => "[bitmap]",
            Self::Shared(Shared::Code) => "[code]",
            Self::Shared(Shared::Padding) => "[padding]",
        })
    }
}
