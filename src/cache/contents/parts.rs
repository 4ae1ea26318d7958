//! Joins the census, the ledger and the sources into the model.

use std::collections::BTreeSet;

use super::census::Census;
use super::ledger::{Ledger, Owner, PerKind};
use super::{classes, code, heap, records, sources, tables};
use crate::cache::error::{Decoded, ensure};
use crate::cache::layout::ContentsTable;
use crate::cache::model::strings::StringOrigin;
use crate::cache::raw::{BITMAP_REGION, CODE_REGION, HEAP_REGION, Header, Objects};
use crate::cache::requirements::StoredPaths;
use crate::training::{
    CachedClass, ClassName, Contents, MappedObject, ObjectKind, Part, Section, Sections, Shared,
    Sources, Training, Wanted,
};

/// What a run has besides its training records.
#[derive(Default)]
pub(crate) struct Parts {
    boot_path_classes: BTreeSet<ClassName>,
    sources: Option<Sources>,
    contents: Option<Contents>,
    training_strings: Option<usize>,
}

impl Parts {
    /// Those of the wanted sections for which the layout has the keys.
    /// `profiles` is called only if a jar has no class in the cache.
    pub fn read(
        file: &[u8],
        objects: &Objects<'_>,
        header: &Header,
        wanted: Wanted<'_>,
        profiles: impl FnOnce() -> Decoded<Option<Training>>,
    ) -> Decoded<Self> {
        let (counts_strings, wanted) = (wanted.counts_strings, &wanted.sections());
        let paths = objects.layout.header.class_location_config;
        let Some(keys) = objects.layout.contents.as_ref().filter(|_| !paths.is_open()) else {
            return Ok(Self::default());
        };
        let paths = StoredPaths::read(objects, header, paths)?;
        if !Self::is_wanted(wanted) && paths.boot_class_path.is_empty() {
            return Ok(Self::default());
        }
        let census = Census::take(objects, keys, paths)?;
        let contents =
            match wanted.contains(&Section::Contents).then(|| walk(file, objects, header, &census))
            {
                // Inference leaves the test of its keys to this walk, which most commands never take.
                Some(Err(_)) if header.layout.is_inferred() => None,
                ledger => ledger.transpose()?.map(|ledger| totals(file, &census, &ledger)),
            };
        Ok(Self {
            boot_path_classes: census.boot_path_classes(),
            sources: wanted
                .contains(&Section::Sources)
                .then(|| sources::read(objects, header, &census, profiles))
                .transpose()?,
            contents,
            // A heap that cannot be read leaves the count unknown, and `strings` tells why.
            training_strings: (counts_strings && wanted.contains(&Section::Sources))
                .then(|| heap::read_strings(file, &objects.clone(), header).ok()?)
                .flatten()
                .map(|strings| strings.count(StringOrigin::Training)),
        })
    }

    pub fn is_wanted(sections: &Sections) -> bool {
        sections.contains(&Section::Sources) || sections.contains(&Section::Contents)
    }

    /// Also notes each wanted section that could not be read.
    pub fn add_to(self, training: &mut Training, wanted: &Sections) {
        for (section, is_read) in [
            (Section::Sources, self.sources.is_some()),
            (Section::Contents, self.contents.is_some()),
        ] {
            if is_read {
                training.sections.insert(section);
            } else if wanted.contains(&section) {
                training.origin.open_fields.insert(Part::Section(section), vec!["contents".into()]);
            }
        }
        (training.boot_path_classes, training.sources, training.contents) =
            (self.boot_path_classes, self.sources, self.contents);
        training.training_strings = self.training_strings;
    }
}

/// Whether every class has a source by these keys.
pub(crate) fn finds_sources(objects: &Objects<'_>, header: &Header, keys: &ContentsTable) -> bool {
    let paths = StoredPaths::read(objects, header, objects.layout.header.class_location_config);
    paths.and_then(|paths| Census::take(objects, keys, paths)).is_ok()
}

/// Every object, in the file's order.
pub(crate) fn object_map(
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
    keys: &ContentsTable,
) -> Decoded<Vec<MappedObject>> {
    let paths = StoredPaths::read(objects, header, objects.layout.header.class_location_config)?;
    let ledger = walk(file, objects, header, &Census::take(objects, keys, paths)?)?;
    let mut map: Vec<_> = ledger.entries().map(|(object, _)| object).collect();
    map.sort_unstable_by_key(|object| object.file_offset);
    Ok(map)
}

/// What can be said of a file whose objects cannot be read.
pub(crate) fn contents_of_regions(file: &[u8], header: &Header) -> Decoded<Contents> {
    let mut contents = Contents::of_size(file.len() as u64);
    for (object, shared) in outside_objects(file, header)? {
        *contents.kinds.entry(object.kind).or_default() += object.bytes;
        *contents.shared.entry(shared).or_default() += object.bytes;
    }
    Ok(contents)
}

fn walk<'o, 'a>(
    file: &[u8],
    objects: &'o Objects<'a>,
    header: &Header,
    census: &Census<'a>,
) -> Decoded<Ledger<'o, 'a>> {
    let outside = outside_objects(file, header)?;
    let mut ledger = Ledger::new(objects, header);
    classes::charge(&mut ledger, census)?;
    records::charge(&mut ledger, census)?;
    tables::charge(&mut ledger, census)?;
    ledger.require_no_gaps()?;
    if let Some(keys) = census.keys.heap.as_ref().filter(|_| header.regions.len() > HEAP_REGION) {
        heap::charge(&mut ledger, &heap::Heap::walk(file, objects, header, keys)?)?;
    }
    for (object, shared) in outside {
        match shared {
            Shared::Code => code::charge(&mut ledger, file, header, object),
            _ => ledger.push(object, Owner::Shared(shared)),
        }
    }
    Ok(ledger)
}

/// The header, the regions without objects, and the padding between all regions.
fn outside_objects(file: &[u8], header: &Header) -> Decoded<Vec<(MappedObject, Shared)>> {
    let stretch = |file_offset, bytes, kind| MappedObject { file_offset, bytes, kind };
    let mut regions: Vec<_> =
        header.regions.iter().enumerate().filter(|(_, it)| it.used > 0).collect();
    regions.sort_by_key(|(_, region)| region.file_offset);
    let mut end = header.size() as u64;
    let mut parts = vec![(stretch(0, end, ObjectKind::Header), Shared::Header)];
    for (index, region) in regions {
        ensure!(
            region.file_offset >= end && region.file_end() <= file.len() as u64,
            RegionsOverlap
        );
        parts.push((stretch(end, region.file_offset - end, ObjectKind::Padding), Shared::Padding));
        let whole = |kind| stretch(region.file_offset, region.used, kind);
        parts.extend(match index {
            BITMAP_REGION => Some((whole(ObjectKind::Bitmap), Shared::Bitmap)),
            CODE_REGION => Some((whole(ObjectKind::Code), Shared::Code)),
            _ => None,
        });
        end = region.file_end();
    }
    parts.push((stretch(end, file.len() as u64 - end, ObjectKind::Padding), Shared::Padding));
    parts.retain(|(object, _)| object.bytes > 0);
    Ok(parts)
}

fn totals(file: &[u8], census: &Census<'_>, ledger: &Ledger<'_, '_>) -> Contents {
    let classes = census.classes.iter().map(|class| CachedClass {
        class: class.name.clone(),
        loader: class.loader,
        source: class.source.clone(),
        bytes: 0,
        trained_methods: class.trained_methods,
        stored_code: Vec::new(),
    });
    let mut contents =
        Contents { classes: classes.collect(), ..Contents::of_size(file.len() as u64) };
    let mut kinds = PerKind::default();
    for (object, owner) in ledger.entries() {
        *kinds.of(object.kind) += object.bytes;
        match owner {
            Owner::Class(index) => contents.classes[index as usize].add(object),
            Owner::Shared(shared) => *contents.shared.entry(shared).or_default() += object.bytes,
        }
    }
    contents.kinds = kinds.into_pairs().collect();
    contents
        .classes
        .sort_unstable_by(|a, b| (&a.class, a.loader, a.bytes).cmp(&(&b.class, b.loader, b.bytes)));
    contents
}
