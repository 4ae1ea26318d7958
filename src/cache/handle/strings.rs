//! The text that a file gives away.

use super::cache::Cache;
use crate::cache::contents::read_strings;
use crate::cache::error::{Damage, NotKnown};
use crate::cache::model::strings::Strings;
use crate::cache::raw::HEAP_REGION;
use crate::error::Result;
use crate::training::NoTrainingData;

impl Cache {
    /// Every Java string in its archived heap, with what explains it.
    ///
    /// # Errors
    ///
    /// If the heap is damaged, or cannot be read: in a dynamic archive, before JDK 25, or by a layout without its keys.
    pub fn strings(&self) -> Result<Strings> {
        let (strings, header) = self.by_fitting_layout(|header| {
            self.decode(header, |objects| read_strings(&self.bytes, objects, header))
        });
        let strings = match strings {
            Err(error) if error.cause_as::<NoTrainingData>().is_some() => None,
            strings => strings?,
        };
        let strings = strings.ok_or_else(|| self.named(NotKnown::Heap))?;
        // A changed letter would pass every other test.
        match header.regions.get(HEAP_REGION).is_some_and(|heap| heap.is_damaged(&self.bytes)) {
            true => Err(self.named(Damage::Checksums(self.damaged_parts()))),
            false => Ok(strings),
        }
    }

    /// The whole file, unpacked.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}
