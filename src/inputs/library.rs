//! The library's ways to open a run.

use std::path::Path;
use std::sync::Arc;

use super::named::{Named, Reading};
use crate::error::Result;
use crate::files::Source;
use crate::training::{Fact, Section, Training, Wanted};

impl Training {
    /// Reads an AOT cache, an AOT configuration or a snapshot, gzipped or not, or the cache in an image.
    /// Two of a cache's optional sections are decoded: the inline sizes and the sources. The
    /// application's jars are listed too, if they can be found.
    ///
    /// A cache is mapped into memory during the call, and must not be changed until it returns.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, holds no training data or comes from a JVM whose layout
    /// cannot be inferred as far as its counts.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let training = Self::read(path.as_ref(), Wanted::optional(Section::DEFAULT))?;
        training
            .require_facts(&[Fact::Counts])
            .map_err(|error| error.at(path.as_ref().display()))?;
        Ok(training)
    }

    /// As [`open`](Self::open), with these sections. For a layout of your own, use [`Cache`](crate::Cache).
    ///
    /// # Errors
    ///
    /// As for `open`, or if the file is a snapshot that lacks one of them.
    pub fn open_with_sections(path: impl AsRef<Path>, sections: &[Section]) -> Result<Self> {
        Self::read(path.as_ref(), Wanted::required(sections))
    }

    fn read(path: &Path, wanted: Wanted<'_>) -> Result<Self> {
        let source = Source::File(path.into());
        let inputs =
            Named::cache(&source).read(wanted.with_count_of_strings(), &Reading::default())?;
        Ok(Arc::unwrap_or_clone(inputs.run.training))
    }
}
