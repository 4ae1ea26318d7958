//! The training data of a file, and its contents.

use super::cache::Cache;
use crate::cache::code::{CompiledMethod, has_precompiler, read_methods};
use crate::cache::contents::{Parts, contents_of_regions, object_map};
use crate::cache::error::Decoded;
use crate::cache::layout::Layout;
use crate::cache::probes::{open_fields, verify};
use crate::cache::raw::{Header, Objects};
use crate::cache::requirements::why_untrained;
use crate::cache::training::{Population, read_training};
use crate::error::Result;
use crate::files::side_by_side;
use crate::training::{
    Contents, Fact, MappedObject, NoTrainingData, Part, Precompiler, Records, Section, Sections,
    Training, Unavailable, Untrained, Wanted, refuse_amplification,
};

impl Cache {
    /// The training data, with the given optional sections.
    ///
    /// An inferred layout may leave [some facts](Training::unavailable) open.
    ///
    /// # Errors
    ///
    /// If the file holds none, is damaged, or no layout fits it and reads those sections.
    pub fn training(&self, sections: &[Section]) -> Result<Training> {
        self.read(Wanted::required(sections).with_count_of_strings())
    }

    /// All that the file has and its layout can read. Without training data, that is a run without methods.
    ///
    /// # Errors
    ///
    /// If the file is damaged, or no layout fits it.
    pub fn everything(&self) -> Result<Training> {
        self.read(
            Wanted::optional(Section::ALL).with_records(Records::Optional).with_count_of_strings(),
        )
    }

    /// Its classes and what takes its space. It needs no training data.
    ///
    /// # Errors
    ///
    /// If the file is damaged, is a dynamic archive or from before JDK 25, or the layout lacks the keys.
    pub fn contents(&self) -> Result<Contents> {
        let run =
            self.read(Wanted::required(&[Section::Contents]).with_records(Records::Skipped))?;
        run.require_contents().cloned()
    }

    /// The bytes outside its objects, for a file whose objects cannot be read. The rest is unattributed.
    pub(crate) fn contents_by_region(&self) -> Result<Contents> {
        let header = &self.headers.first;
        contents_of_regions(&self.bytes, header)
            .map_err(|cause| self.named(header.does_not_fit(&self.bytes, cause)))
    }

    /// Every object that [`contents`](Self::contents) counts, in the file's order.
    ///
    /// # Errors
    ///
    /// As for `contents`.
    pub fn object_map(&self) -> Result<Vec<MappedObject>> {
        let (map, _) = self.by_fitting_layout(|header| {
            self.decode(header, |objects| {
                let keys = objects.layout.contents.as_ref();
                keys.map(|keys| object_map(&self.bytes, objects, header, keys)).transpose()
            })
        });
        let key = Section::Contents.to_string();
        map?.ok_or_else(|| {
            self.named(Unavailable::OpenFields { part: key.clone(), keys: vec![key] })
        })
    }

    /// The layout that reads all of it: the one that was given, a built-in one, or else one inferred from the file.
    ///
    /// # Errors
    ///
    /// If the file is damaged, or no layout fits.
    pub fn layout(&self) -> Result<&Layout> {
        let all = Wanted::optional(Section::ALL);
        let (run, header) = self.by_fitting_layout(|header| self.read_by(header, all));
        if_trained(run).map(|_| &header.layout)
    }

    pub(crate) fn read(&self, wanted: Wanted<'_>) -> Result<Training> {
        let (run, _) = self.by_fitting_layout(|header| self.read_by(header, wanted));
        let run = match wanted.records {
            Records::Required => run?,
            // The objects of a dynamic archive, or of an old JDK's, cannot be read at all.
            Records::Optional | Records::Skipped => {
                if_trained(run)?.unwrap_or_else(|why| self.described(Training::untrained(why)))
            }
        };
        let is_usable = refuse_amplification(&run, self.bytes.len())
            .and_then(|()| run.require(wanted.required));
        is_usable.map(|()| run).map_err(|error| self.named(error))
    }

    fn read_by(&self, header: &Header, wanted: Wanted<'_>) -> Result<Training> {
        let sections = wanted.sections();
        let (run, parts) = self.decode(header, |objects| {
            let read_records = || match wanted.records {
                Records::Skipped => Ok(Some(Training::empty())),
                _ => records_with_code(&self.bytes, objects, header, &sections),
            };
            let profiles = || records(&objects.clone(), header, &[Section::Profiles].into(), &[]);
            let read_parts =
                || Parts::read(&self.bytes, &objects.clone(), header, wanted, profiles);
            let (run, parts) = match Parts::is_wanted(&sections) {
                true => side_by_side(read_records, read_parts),
                false => (read_records(), read_parts()),
            };
            Ok((run?.ok_or_else(|| why_untrained(objects, header)), parts))
        })?;
        let mut run = match run {
            Ok(run) => run,
            Err(why) if wanted.records == Records::Required => return Err(why.into()),
            Err(why) => Training::untrained(why),
        };
        parts.map_err(|cause| header.does_not_fit(&self.bytes, cause))?.add_to(&mut run, &sections);
        run.origin.is_inferred = header.layout.is_inferred();
        Ok(self.described(run))
    }

    fn described(&self, mut run: Training) -> Training {
        (run.jvm, run.origin.file_size) = (Some(self.jvm().into()), Some(self.size()));
        run
    }
}

/// A code region that cannot be proved leaves the records readable.
fn records_with_code(
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
    wanted: &Sections,
) -> Decoded<Option<Training>> {
    let compiled = read_methods(file, objects, header);
    let run = records(objects, header, wanted, compiled.as_deref().unwrap_or_default())?;
    Ok(run.map(|mut run| {
        run.precompiler = match &compiled {
            Ok(methods) if !methods.is_empty() => Precompiler::StoredMethods,
            _ if has_precompiler(file, header) => Precompiler::Present,
            _ => Precompiler::Absent,
        };
        run.unavailable.extend(compiled.is_err().then_some(Fact::StoredCode));
        run.origin.unproved_code = compiled.err().map(|why| why.to_string());
        run
    }))
}

/// `None` if the file holds none. The probes then test the layout that read them.
pub(super) fn records(
    objects: &Objects<'_>,
    header: &Header,
    wanted: &Sections,
    compiled: &[CompiledMethod],
) -> Decoded<Option<Training>> {
    let population = Population::of(objects)?;
    let open = open_fields(objects, header, &population)?;
    let is_readable = |section: &Section| {
        wanted.contains(section) && !open.contains_key(&Part::Section(*section))
    };
    let sections: Sections = Section::OF_RECORDS.iter().copied().filter(is_readable).collect();
    let verify = || verify(&objects.clone(), header, &population, &sections);
    read_training(objects, header, &population, sections.clone(), open, compiled, verify)
}

/// Takes the lack of training data out of the errors.
pub(super) fn if_trained<T>(result: Result<T>) -> Result<Result<T, Untrained>> {
    result.map(Ok).or_else(|error| match error.cause_as() {
        Some(NoTrainingData(why)) => Ok(Err(why.clone())),
        _ => Err(error),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_that_equal_the_address_of_a_vtable_are_no_object() {
        for build in ["jdk25", "jdk26", "jdk27", "jdk28", "windows", "ppc64le"] {
            let cache = Cache::open(format!("tests/fixtures/{build}/planted.aot.gz")).unwrap();
            let header = &cache.headers.first;
            let edit = cache.decode(header, |objects| {
                let (layout, (start, _)) = (&objects.layout, objects.memory.regions[0]);
                let first = |kind| objects.scan().of(&[kind]).next().unwrap();
                let counters = first(layout.vtables.method_counters).0 - start.0;
                let at = header.regions[0].file_offset + counters;
                let vtable = objects.memory.peek(first(layout.vtables.instance_klasses[0]));
                Ok((at as usize + usize::from(layout.counters.invocation_counter), vtable))
            });
            let ((at, vtable), mut bytes) = (edit.unwrap(), cache.bytes.to_vec());
            bytes[at..at + 8].copy_from_slice(&vtable.to_le_bytes());
            assert!(Cache::from_bytes(bytes).unwrap().contents() == cache.contents(), "{build}");
        }
    }
}
