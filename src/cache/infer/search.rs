//! Settles one field after another.

use std::collections::BTreeSet;

use super::header::infer_header;
use super::nearest::{self, Nearest};
use super::{contents, kinds, opcodes, stream};
use crate::cache::code::has_directory;
use crate::cache::error::{Damage, Decoded, UnknownBuild, misfit};
use crate::cache::layout::{Body, BuiltIn, Field, Flag};
use crate::cache::model::file::{FileKind, Inference};
use crate::cache::probes::{
    AFTER_OPCODES, BEFORE_OPCODES, CLASS_PATH, Evidence, Need, Outcome, Probe, SAMPLE_SIZES,
    Sample, TRAPS, all_probes,
};
use crate::cache::raw::{CODE_REGION, Header, Objects};
use crate::cache::training::Population;
use crate::error::Result;
use crate::training::jvm;

const FIRST_JDK_WITH_TOTALS: u32 = 26;

/// The file's header, under an inferred layout.
pub(crate) fn infer_layout(file: &[u8]) -> Result<Header> {
    infer_starting_from(file, BuiltIn::bases())
}

pub(super) fn infer_starting_from(
    file: &[u8],
    known: impl Iterator<Item = BuiltIn>,
) -> Result<Header> {
    let mut header = infer_header(file)?;
    header.require_whole(file)?;
    // Damage must not look like a new build.
    // The reader of compiled methods checks their region itself, and inference takes nothing from it.
    let skipped = has_directory(file, &header).then_some(CODE_REGION);
    let parts = header.damaged_parts_but(file, skipped);
    if !parts.is_empty() {
        return Err(Damage::Parts(parts, misfit!(NoBuiltInLayout)).into());
    }
    if header.kind == FileKind::DynamicArchive {
        return Ok(header);
    }
    let nearest = nearest::among(known, &header);
    let mut found = header.layout.inference.take().map(|it| it.found).unwrap_or_default();
    let body = body(file, &header, &nearest, &mut found)
        .map_err(|cause| UnknownBuild::NotInferred { jvm: header.jvm.clone(), cause })?;

    // Nothing in the data shows where the header's other flags are.
    let at = body.header.type_profile_width;
    if !at.is_open() {
        header.layout.header.flags.insert("TypeProfileWidth".into(), Flag { at, size: 8 });
        found.insert("header.flags.TypeProfileWidth".into());
    }
    header.layout.body = Some(body);
    header.layout.inference = Some(Inference { nearest: nearest.name.into(), found });
    Ok(header)
}

fn body(
    file: &[u8],
    header: &Header,
    nearest: &Nearest,
    found: &mut BTreeSet<String>,
) -> Decoded<Body> {
    let mut body = Body { contents: None, ..nearest.body.clone() };
    all_probes().for_each(|probe| (probe.set)(&mut body, Field::OPEN));
    stream::find(file, header, &mut body, found)?;
    let objects = Objects::new(file, header, body)?;
    let population = Population::of(&objects)?;
    // The smallest sample is enough to confirm a value, but too small to choose one.
    let [_, samples @ ..] = SAMPLE_SIZES.map(|size| Sample::new(&population, size));
    let mut search = Search { objects, header, samples, found };
    search.objects.layout.vtables = kinds::find(&search.evidence()[0], &nearest.body.vtables)?;
    search.settle(&[CLASS_PATH])?;
    if population.records.is_empty() {
        return Ok(search.objects.layout);
    }
    search.found.extend(kinds::FOUND.map(String::from));

    search.settle(BEFORE_OPCODES)?;
    search.objects.layout.bytecodes = opcodes::find(&search.evidence()[1], &nearest.body.bytecodes);
    search.settle(AFTER_OPCODES)?;
    // A release has other trap reasons if it is built without JVMCI.
    for &profiles in &nearest.profiles {
        if search.objects.layout.method_data.trap_hist.is_open() {
            search.objects.layout.profiles = profiles.clone();
            search.settle(TRAPS)?;
        }
    }
    // A record has both of its own totals, or none.
    let record = &mut search.objects.layout.method_record;
    (record.invocation_count, record.backedge_count) =
        record.invocation_count.zip(record.backedge_count).unzip();
    // Where the release has totals, its counters give other numbers, so they are no substitute.
    let has_totals = jvm::feature_release(&header.jvm).is_none_or(|it| it >= FIRST_JDK_WITH_TOTALS);
    let lacks_totals = has_totals && record.invocation_count.is_none();
    if lacks_totals && !search.objects.layout.method_data.invocation_counter.is_open() {
        search.objects.layout.counters.invocation_counter = Field::OPEN;
    }
    let contents = contents::find(&search.evidence()[0], nearest.body);
    Ok(Body { contents, ..search.objects.layout })
}

struct Search<'s, 'a> {
    objects: Objects<'a>,
    header: &'s Header,
    /// The narrower first.
    samples: [Sample<'a>; 2],
    found: &'s mut BTreeSet<String>,
}

impl<'a> Search<'_, 'a> {
    fn evidence(&self) -> [Evidence<'_, 'a>; 2] {
        self.objects.budget.refill();
        self.samples.each_ref().map(|sample| Evidence::new(&self.objects, self.header, sample))
    }

    /// Takes a value only if it alone satisfies the invariant, and leaves the field open otherwise.
    fn settle(&mut self, probes: &[Probe]) -> Decoded<()> {
        for probe in probes {
            let value = match (&self.values_that_hold(probe)[..], probe.need) {
                (&[only], _) => only,
                ([], Need::Essential) => return Err(misfit!(NoValueFits(probe.key))),
                (_, Need::Essential) => return Err(misfit!(SeveralValuesFit(probe.key))),
                _ => Field::OPEN,
            };
            (probe.set)(&mut self.objects.layout, value);
            if !value.is_open() && !probe.is_carried_over {
                self.found.insert(format!("body.{}", probe.key));
            }
        }
        Ok(())
    }

    /// The wider sample is asked only if the narrower leaves a doubt, and only about what that did not contradict.
    fn values_that_hold(&self, probe: &Probe) -> Vec<Field> {
        let [narrow, wide] = self.evidence();
        let mut tested: Vec<_> = (probe.candidates)(&narrow)
            .map(|it| (Field(it), probe.test(&narrow, Field(it))))
            .collect();
        if tested.iter().filter(|(_, outcome)| outcome.holds()).count() != 1 {
            tested.retain(|&(_, outcome)| outcome != Outcome::Contradicted);
            // Without an object to look at, the narrow sample has no candidates either.
            let unseen = (probe.candidates)(&narrow).len();
            tested.extend(
                (probe.candidates)(&wide).skip(unseen).map(|it| (Field(it), Outcome::NoEvidence)),
            );
            tested.iter_mut().for_each(|(value, outcome)| *outcome = probe.test(&wide, *value));
        }
        tested.into_iter().filter(|(_, outcome)| outcome.holds()).map(|(value, _)| value).collect()
    }
}
