//! The global options, and the reading and printing that they govern.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::messages::tell_of_inputs;
use super::output::{self, Format, Rows, Status};
use crate::cache::Layout;
use crate::deployment::ImageOptions;
use crate::error::Result;
use crate::inputs::{Inputs, Named, Reading};
use crate::output::Report;
use crate::training::Wanted;

pub(super) struct Context {
    pub format: Format,
    pub reading: Reading,
}

impl Context {
    pub fn new(format: Format, layout_file: Option<PathBuf>, image: ImageOptions) -> Result<Self> {
        Ok(Self {
            format,
            reading: Reading { layout: layout_file.map(Layout::open).transpose()?, image },
        })
    }

    /// They are never freed: the process is about to end, and freeing every record would only slow it.
    pub fn read(&self, named: Named<'_>, wanted: Wanted<'_>) -> Result<&'static mut Inputs> {
        let inputs = named.read(wanted, &self.reading)?;
        tell_of_inputs(&inputs);
        Ok(Box::leak(Box::new(inputs)))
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
