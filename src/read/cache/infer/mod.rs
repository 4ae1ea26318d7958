//! Works out a layout from the file alone, and tests a given one by the same invariants.
//!
//! `header` and `stream` find the way to the records. From there each field has a `Probe`: an
//! invariant that only the right offset satisfies. They run in the order of `probes`, because each
//! reads the fields before it.

mod calls;
mod classes;
mod contents;
mod counters;
mod evidence;
mod header;
mod kinds;
mod methods;
mod nearest;
mod opcodes;
mod probe;
mod profiles;
mod records;
mod stream;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use self::evidence::Evidence;
pub(super) use self::evidence::Population;
pub(super) use self::header::header;
use self::probe::{Need, Probe};
use super::error::{ArchiveError, Result, ensure, misfit};
use super::header::Header;
use super::layout::{Body, BuiltIn, Field, Flag, Inference, Layout};
use super::objects::Objects;
use crate::model::file::FileKind;
use crate::model::training::{Fact, Part, Section, Sections};

/// So many records and classes show nearly any wrong offset. A doubt is then settled on all of them.
const SAMPLE: usize = 64;
/// A search starts on so many, which is more than a short run has in all.
const SEARCH_SAMPLE: usize = 1024;

/// What names a method, and finds its code.
const BEFORE_OPCODES: [&[Probe]; 4] =
    [records::PROBES, methods::NAMES, classes::PROBES, methods::DECLARATIONS];
const AFTER_OPCODES: [&[Probe]; 5] =
    [records::LISTS, profiles::RECORDS, counters::PROBES, profiles::TRAPS, calls::PROBES];

fn probes() -> impl Iterator<Item = &'static Probe> {
    BEFORE_OPCODES.into_iter().chain(AFTER_OPCODES).flatten()
}

/// The file's header, under an inferred layout.
pub(super) fn layout(file: &[u8]) -> Result<Header, ArchiveError> {
    layout_starting_from(file, BuiltIn::bases())
}

fn layout_starting_from(
    file: &[u8],
    known: impl Iterator<Item = BuiltIn>,
) -> Result<Header, ArchiveError> {
    let mut header = header(file)?;
    header.require_whole(file)?;
    // Damage must not look like a new build.
    let parts = header.damaged_parts(file);
    if !parts.is_empty() {
        return Err(ArchiveError::Damaged { parts, cause: misfit!("no built-in layout fits it") });
    }
    if header.kind == FileKind::DynamicArchive {
        return Ok(header);
    }
    let jvm = header.jvm.clone();
    let not_inferred = |cause| ArchiveError::NotInferred { jvm: jvm.clone(), cause };
    let nearest = nearest::among(known, &header).map_err(not_inferred)?;
    let mut found = header.layout.inference.take().map(|it| it.found).unwrap_or_default();
    let body = body(file, &header, &nearest, &mut found).map_err(not_inferred)?;

    add_flags(&mut header.layout, &body, &mut found);
    header.layout.body = Some(body);
    header.layout.inference = Some(Inference { nearest: nearest.name, found });
    Ok(header)
}

fn body(
    file: &[u8],
    header: &Header,
    nearest: &nearest::Nearest,
    found: &mut BTreeSet<String>,
) -> Result<Body> {
    let mut body = nearest.body.clone();
    probes().for_each(|probe| (probe.set)(&mut body, Field::OPEN));
    body.contents = None;
    stream::find(file, header, &mut body, found)?;
    let population = Population::of(&Objects::new(file, header, &body)?)?;
    let mut search = Search { file, header, population: &population, body, found };
    search.body.vtables =
        search.with_evidence(|evidence| kinds::find(evidence, &nearest.body.vtables))??;
    search.run(&classes::CLASS_PATH)?;
    if population.records.is_empty() {
        return Ok(search.body);
    }
    search.found.extend(kinds::FOUND.map(String::from));

    BEFORE_OPCODES.into_iter().flatten().try_for_each(|probe| search.run(probe))?;
    search.body.bytecodes =
        search.with_evidence(|evidence| opcodes::find(evidence, &nearest.body.bytecodes))?;
    AFTER_OPCODES.into_iter().flatten().try_for_each(|probe| search.run(probe))?;
    // The same release has other trap reasons if it is built without JVMCI.
    for profiles in &nearest.other_profiles {
        if search.body.method_data.trap_hist.is_open() {
            search.body.profiles = profiles.clone();
            profiles::TRAPS.iter().try_for_each(|probe| search.run(probe))?;
        }
    }
    // A record has both of its own totals, or none.
    let record = &mut search.body.method_record;
    if record.invocation_count.zip(record.backedge_count).is_none() {
        (record.invocation_count, record.backedge_count) = (None, None);
    }
    search.body.contents =
        search.with_evidence(|evidence| contents::find(evidence, &nearest.body))?;
    Ok(search.body)
}

struct Search<'s> {
    file: &'s [u8],
    header: &'s Header,
    population: &'s Population,
    body: Body,
    found: &'s mut BTreeSet<String>,
}

impl Search<'_> {
    fn with_evidence<T>(&self, look: impl FnOnce(&Evidence<'_, '_>) -> T) -> Result<T> {
        self.with_sample(usize::MAX, look)
    }

    fn with_sample<T>(&self, most: usize, look: impl FnOnce(&Evidence<'_, '_>) -> T) -> Result<T> {
        let objects = Objects::new(self.file, self.header, &self.body)?;
        Ok(look(&Evidence::new(&objects, self.header, self.population, most)))
    }

    /// Takes a value only if it alone satisfies the invariant.
    fn run(&mut self, probe: &Probe) -> Result<()> {
        let look =
            |evidence: &Evidence<'_, '_>| probe.passing(evidence).take(2).collect::<Vec<_>>();
        let mut passing = self.with_sample(SEARCH_SAMPLE, look)?;
        if passing.len() != 1 {
            passing = self.with_evidence(look)?;
        }
        let value = match passing[..] {
            [only] => only,
            [] if probe.need == Need::Essential => {
                return Err(misfit!("no value fits {}", probe.key));
            }
            _ if probe.need == Need::Essential => {
                return Err(misfit!("several values fit {}", probe.key));
            }
            _ => Field::OPEN,
        };
        (probe.set)(&mut self.body, value);
        if !value.is_open() && !probe.is_carried_over {
            self.found.insert(format!("body.{}", probe.key));
        }
        Ok(())
    }
}

/// Nothing in the data shows where the header's other flags are.
fn add_flags(layout: &mut Layout, body: &Body, found: &mut BTreeSet<String>) {
    let at = body.header.type_profile_width;
    if !at.is_open() {
        layout.header.flags.insert("TypeProfileWidth".into(), Flag { at, size: 8 });
        found.insert("header.flags.TypeProfileWidth".into());
    }
}

/// Refuses a layout if one of its values fails its invariant, and another value satisfies it.
///
/// That catches a counter or a flag, which can hold anything, and a pointer that reads as null.
/// Where no value satisfies the invariant, the run is too short to tell.
pub(super) fn verify(
    objects: &Objects<'_>,
    header: &Header,
    population: &Population,
    sections: &Sections,
) -> Result<()> {
    if header.layout.is_inferred() {
        return Ok(());
    }
    let [sample, whole] =
        [SAMPLE, usize::MAX].map(|most| Evidence::new(objects, header, population, most));
    ensure!(
        objects.layout.bytecodes.rewritten.is_empty()
            || opcodes::fit(&sample, &objects.layout.bytecodes),
        "its bytecodes are not those of body.bytecodes"
    );
    for probe in
        probes().filter(|probe| probe.need.is_used_with(sections) && !probe.is_carried_over)
    {
        let given = (probe.get)(objects.layout);
        if given.is_open() || probe.holds_for(&sample, given) || probe.holds_for(&whole, given) {
            continue;
        }
        if let Some(better) = probe.passing(&whole).next() {
            return Err(misfit!("{} is {}, and its records show {}", probe.key, given.0, better.0));
        }
    }
    Ok(())
}

/// The parts that cannot be read, each with the keys that the layout leaves open for it.
pub(super) fn open_fields(
    objects: &Objects<'_>,
    header: &Header,
    population: &Population,
) -> Result<BTreeMap<Part, Vec<String>>> {
    let evidence = Evidence::new(objects, header, population, usize::MAX);
    let mut open = BTreeMap::<_, Vec<_>>::new();
    for probe in probes().filter(|probe| (probe.get)(objects.layout).is_open()) {
        match probe.need {
            Need::Essential => {
                return Err(misfit!("it leaves {} open, which every command needs", probe.key));
            }
            Need::For(part) if (probe.is_in_use)(&evidence) => {
                open.entry(part).or_default().push(probe.key.to_owned())
            }
            Need::For(_) | Need::Nothing => {}
        }
    }
    if objects.layout.bytecodes.rewritten.is_empty() {
        open.entry(Part::Fact(Fact::TrivialMethods))
            .or_default()
            .push("bytecodes.rewritten".into());
    }
    // A profile is read beside its counters and its bytecodes.
    for fact in [Fact::Counts, Fact::TrivialMethods] {
        if let Some(keys) = open.get(&Part::Fact(fact)).cloned() {
            open.entry(Part::Section(Section::Profiles)).or_default().extend(keys);
        }
    }
    Ok(open)
}
