//! Tests a given layout, and tells what it cannot read.

use super::bytecodes::opcodes_fit;
use super::evidence::{Evidence, SAMPLE_SIZES, Sample};
use super::probe::Need;
use super::table::all_probes;
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Field;
use crate::cache::raw::{Header, Objects};
use crate::cache::training::Population;
use crate::training::{Fact, OpenFields, Part, Section, Sections};

/// Refuses a layout if one of its values does not satisfy its invariant, and another value does.
///
/// That catches a counter or a flag, which can hold anything, and a pointer that reads as null.
/// Where no value satisfies the invariant, the run is too short to tell.
pub(crate) fn verify(
    objects: &Objects<'_>,
    header: &Header,
    population: &Population,
    sections: &Sections,
) -> Decoded<()> {
    if header.layout.is_inferred() || population.records.is_empty() {
        return Ok(());
    }
    let samples = SAMPLE_SIZES.map(|size| Sample::new(population, size));
    let evidence = samples.each_ref().map(|sample| Evidence::new(objects, header, sample));
    let ([smallest, wider, widest], opcodes) = (&evidence, &objects.layout.bytecodes);
    ensure!(opcodes.rewritten.is_empty() || opcodes_fit(smallest, opcodes).holds(), OtherBytecodes);

    for probe in all_probes().filter(|probe| probe.is_used_with(sections) && !probe.is_carried_over)
    {
        let given = (probe.get)(&objects.layout);
        let holds = |sample, value| probe.test(sample, value).holds();
        let rival = |sample| (probe.candidates)(sample).map(Field).find(|&it| holds(sample, it));
        if given.is_open()
            || holds(smallest, given)
            || holds(wider, given)
            || rival(wider).is_none()
        {
            continue;
        }
        // The widest sample is slow, so it only confirms a refusal.
        if !holds(widest, given)
            && let Some(shown) = rival(widest)
        {
            return Err(misfit!(OtherValue { key: probe.key, given: given.0, shown: shown.0 }));
        }
    }
    Ok(())
}

pub(crate) fn open_fields(
    objects: &Objects<'_>,
    header: &Header,
    population: &Population,
) -> Decoded<OpenFields> {
    let mut open = OpenFields::new();
    if population.records.is_empty() {
        return Ok(open);
    }
    let every_record = Sample::new(population, usize::MAX);
    let evidence = Evidence::new(objects, header, &every_record);
    for probe in all_probes().filter(|probe| (probe.get)(&objects.layout).is_open()) {
        match probe.need {
            Need::Essential => return Err(misfit!(EssentialOpen(probe.key))),
            Need::For(part, is_in_use) if is_in_use(&evidence) => {
                open.entry(part).or_default().push(probe.key.into())
            }
            Need::For(..) | Need::Nothing => {}
        }
    }
    if objects.layout.bytecodes.rewritten.is_empty() {
        open.insert(Part::Fact(Fact::TrivialMethods), vec!["bytecodes.rewritten".into()]);
    }
    // A profile is read beside its counters and its bytecodes.
    for fact in [Fact::Counts, Fact::TrivialMethods] {
        if let Some(keys) = open.get(&Part::Fact(fact)).cloned() {
            open.entry(Part::Section(Section::Profiles)).or_default().extend(keys);
        }
    }
    Ok(open)
}

#[cfg(test)]
mod tests {
    use super::super::outcome::Outcome;
    use super::*;
    use crate::cache::layout::BuiltIn;
    use crate::cache::raw::Prefix;

    #[test]
    fn a_probe_reads_a_bounded_sample_and_can_find_no_evidence() {
        let packed = std::fs::File::open("tests/fixtures/jdk25/planted.aot.gz").unwrap();
        let mut file = Vec::new();
        std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut file).unwrap();
        let layout = Prefix::of(&file).unwrap().built_in().map(BuiltIn::layout).unwrap();
        let header = Header::by_layout(&file, layout).unwrap();
        let objects = Objects::new(&file, &header, layout.body.clone().unwrap()).unwrap();
        let mut population = Population::of(&objects).unwrap();
        let probe = all_probes().find(|probe| probe.key.ends_with(".level_mask")).unwrap();
        let test = |population: &Population, value| {
            let sample = Sample::new(population, SAMPLE_SIZES[0]);
            let evidence = Evidence::new(&objects, &header, &sample);
            assert!(evidence.records().len() <= 2 * SAMPLE_SIZES[0]);
            probe.test(&evidence, value)
        };
        let given = (probe.get)(&objects.layout);
        population.records = population.records.repeat(101);
        assert_eq!(test(&population, given), Outcome::Holds);
        assert_eq!(test(&population, Field(8)), Outcome::Contradicted);
        population.records.clear();
        assert_eq!(test(&population, given), Outcome::NoEvidence);
    }
}
