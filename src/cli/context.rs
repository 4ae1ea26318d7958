//! The global options, and the reading and printing that they govern.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination::Destination;
use super::messages::note_origin;
use super::output::{self, Format, Rows, Status};
use crate::error::Result;
use crate::model::{Training, Wanted};
use crate::read::cache::{Cache, Layout};
use crate::read::image::ImageOptions;
use crate::read::{Deployment, Input, Source};
use crate::report::Report;

pub(super) struct Context {
    pub format: Format,
    pub layout: Option<Layout>,
    pub image: ImageOptions,
}

/// An input of a command. Standard input can be opened only once, so this is kept to ask it again.
pub(super) struct Opened<'a> {
    pub input: Arc<Input>,
    source: &'a Source,
    pub deployment: Deployment,
}

impl Opened<'_> {
    /// The run is never freed: the process is about to end, and freeing every record would only slow it.
    pub fn read(&self, wanted: Wanted<'_>) -> Result<&'static mut Training> {
        let training = self.input.read(wanted)?;
        note_origin(self.source, &training);
        Ok(Box::leak(Box::new(training)))
    }

    /// As `read`, with what the application's jars add where they are at hand.
    pub fn read_with_jars(&self, wanted: Wanted<'_>) -> Result<&'static mut Training> {
        let training = self.read(wanted)?;
        self.deployment.add_jars_of(&self.input, training);
        Ok(training)
    }

    pub fn cache(&self) -> Result<&Cache> {
        self.input.cache()
    }
}

impl Context {
    pub fn new(format: Format, layout_file: Option<PathBuf>, image: ImageOptions) -> Result<Self> {
        Ok(Self { format, layout: layout_file.map(Layout::open).transpose()?, image })
    }

    pub fn open<'a>(&self, source: &'a Source) -> Result<Opened<'a>> {
        let deployment = self.deployment(source)?;
        Ok(Opened { input: deployment.input()?, source, deployment })
    }

    pub fn deployment(&self, source: &Source) -> Result<Deployment> {
        Deployment::of_source(source, self.layout.as_ref(), &self.image)
    }

    pub fn print(&self, report: impl Report, rows: Rows) -> Result<Status> {
        output::print(report, self.format, rows).map(|()| Status::Done)
    }

    pub fn destination<'p>(&self, path: Option<&'p Path>) -> Result<Destination<'p>> {
        self.require_text_or_json()?;
        Destination::new(path)
    }

    pub fn require_text_or_json(&self) -> Result<()> {
        match self.format {
            Format::Text | Format::Json => Ok(()),
            Format::Csv | Format::Junit => Err(output::not_offered(self.format)),
        }
    }
}
