//! Rewrites a real cache of 28-ea+18 (x86-64) into the forms that the source of JEP 544 describes.
//!
//! No JVM can use the result: the code of each method is filler, and most flags of assembly are zero.
//! Such a file shows how the reader takes a form, and not that any JVM writes that form.

mod code;
mod file;
mod header;
mod records;

pub use self::code::{Compiled, EntryForm};
use self::file::File;
pub use self::header::HeaderForm;
use self::records::Records;

#[derive(Debug, Clone, Copy, Default)]
pub struct Form {
    pub header: HeaderForm,
    pub entry: EntryForm,
    /// The compile records and the counters keep the size that they have in 28-ea+18.
    pub has_old_records: bool,
    /// Each method's record has a second block for the present run, as in the draft of iterative training.
    pub second_run: Option<SecondRun>,
    /// The compiles of tiers 1, 2 and 4 count from 1 again, as those of a second run would.
    pub has_repeated_ids: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SecondRun {
    /// The second block repeats the levels of the first block.
    Same,
    Empty,
}

pub struct StandIn {
    pub cache: Vec<u8>,
    /// In the order of assembly.
    pub compiled: Vec<Compiled>,
}

impl Form {
    /// `edit` may change what the precompiler stores. It gets that in the order of assembly.
    pub fn apply(self, cache: &[u8], edit: impl FnOnce(&mut Vec<Compiled>)) -> StandIn {
        let mut file = File::read(cache);
        let records = Records::find(&file);
        if self.has_repeated_ids {
            records.repeat_ids(&mut file);
        }
        let mut compiled = records.select(&file);
        edit(&mut compiled);
        if !self.has_old_records {
            records.grow(&mut file);
        }
        if let Some(run) = self.second_run {
            records.add_second_run(&mut file, run);
        }
        self.header.rewrite(&mut file);
        code::rewrite(&mut file, &compiled, self);
        StandIn { cache: file.write(), compiled }
    }
}
