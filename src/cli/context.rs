//! The global options, and the reading and printing that they govern.

use std::path::{Path, PathBuf};

use super::Status;
use super::args::{Format, Listing, Rows};
use super::destination::Destination;
use super::messages::note_origin;
use super::output;
use crate::error::Result;
use crate::model::pattern::Filter;
use crate::model::training::{Section, Training};
use crate::read::Source;
use crate::read::cache::{Cache, Layout};
use crate::read::source::Input;
use crate::report::{List, Report};

pub(super) struct Context {
    pub format: Format,
    pub layout: Option<Layout>,
    layout_file: Option<Source>,
}

impl Context {
    pub fn new(format: Format, layout_file: Option<PathBuf>) -> Result<Self> {
        let layout = layout_file.as_ref().map(Layout::open).transpose()?;
        Ok(Self { format, layout, layout_file: layout_file.map(Source::File) })
    }

    pub fn open_cache(&self, source: &Source) -> Result<Cache> {
        Cache::from_source(source, self.layout.as_ref())
    }

    pub fn open(&self, source: &Source) -> Result<Input> {
        source.open(self.layout.as_ref())
    }

    /// What `of_cache` decodes, or all that a snapshot holds. The process is about to end, and
    /// freeing every record would only slow it.
    pub fn decode(
        &self,
        source: &Source,
        input: Input,
        of_cache: impl FnOnce(&Cache) -> Result<Training>,
    ) -> Result<&'static Training> {
        let training = input.read(of_cache)?;
        note_origin(source, &training);
        Ok(Box::leak(Box::new(training)))
    }

    /// As `read_available`, but a file without training data gives what it has.
    pub fn read_any(&self, source: &Source, wanted: &[Section]) -> Result<&'static Training> {
        self.decode(source, self.open(source)?, |cache| cache.training_if_any(wanted))
    }

    /// With those of the `wanted` sections that the input has.
    pub fn read_owned(&self, source: &Source, wanted: &[Section]) -> Result<Training> {
        let training = source.training(self.layout.as_ref(), wanted)?;
        note_origin(source, &training);
        Ok(training)
    }

    /// As `read_owned`, for the rest of the process.
    pub fn read_available(&self, source: &Source, wanted: &[Section]) -> Result<&'static Training> {
        self.decode(source, self.open(source)?, |cache| cache.available_training(wanted))
    }

    /// As `read_available`, but an input that lacks a section is an error.
    pub fn read(&self, source: &Source, needed: &[Section]) -> Result<&'static Training> {
        let training = self.read_available(source, needed)?;
        training.require(needed).map_err(|error| error.at(source))?;
        Ok(training)
    }

    pub fn read_listing(
        &self,
        args: &Listing,
        needed: &[Section],
    ) -> Result<(&'static Training, Filter)> {
        let source = &args.cache.source;
        let training = self.read(source, needed)?;
        Ok((training, args.only.filter(&[training]).map_err(|error| error.at(source))?))
    }

    pub fn print(&self, report: impl Report, rows: Rows) -> Result<Status> {
        output::print(report, self.format, rows).map(|()| Status::Done)
    }

    pub fn print_list(&self, list: impl List, rows: Rows) -> Result<Status> {
        output::print_list(list, self.format, rows).map(|()| Status::Done)
    }

    pub fn destination<'p>(
        &self,
        path: Option<&'p Path>,
        inputs: &[&Source],
    ) -> Result<Destination<'p>> {
        if matches!(self.format, Format::Csv | Format::Junit) {
            return Err(output::not_offered(self.format));
        }
        Destination::new(path, inputs.iter().copied().chain(&self.layout_file))
    }
}
