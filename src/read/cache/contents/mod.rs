//! What a file holds besides its training data: its classes, their sources, and every object's owner.

mod census;
mod classes;
mod heap;
mod ledger;
mod records;
mod sources;
mod tables;

use self::census::Census;
use self::ledger::{Ledger, Owner};
use super::class_path::Stored;
use super::error::{Result, ensure, misfit};
use super::header::{BITMAP_REGION, CODE_REGION, HEAP_REGION, Header};
use super::layout;
use super::objects::Objects;
use crate::model::contents::{CachedClass, Contents, MappedObject, ObjectKind, Shared};
use crate::model::training::{Part, Section, Sections, Training};

/// Adds the wanted sections to a run, or notes that the layout lacks their keys.
pub(super) fn add_to(
    training: &mut Training,
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
    wanted: &Sections,
) -> Result<()> {
    let wanted: Vec<_> = [Section::Sources, Section::Contents]
        .into_iter()
        .filter(|it| wanted.contains(it))
        .collect();
    let paths = objects.layout.header.class_location_config;
    let Some(keys) = objects.layout.contents.as_ref().filter(|_| !paths.is_open()) else {
        let open =
            wanted.into_iter().map(|section| (Part::Section(section), vec!["contents".into()]));
        training.origin.open_fields.extend(open);
        return Ok(());
    };
    objects.budget.refill();
    let paths = Stored::read(objects, header, paths)?;
    if wanted.is_empty() && paths.boot_class_path.is_empty() {
        return Ok(());
    }
    let census = Census::take(objects, keys, paths)?;
    training.boot_path_classes = census.boot_path_classes();
    if wanted.contains(&Section::Contents) {
        training.contents = Some(totals(file, &census, &walk(file, objects, header, &census)?));
    }
    if wanted.contains(&Section::Sources) {
        training.sources = Some(sources::read(objects, header, &census)?);
    }
    training.sections.extend(wanted);
    Ok(())
}

/// Every object, in the file's order.
pub(super) fn object_map(
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
    keys: &layout::Contents,
) -> Result<Vec<MappedObject>> {
    let paths = Stored::read(objects, header, objects.layout.header.class_location_config)?;
    let ledger = walk(file, objects, header, &Census::take(objects, keys, paths)?)?;
    let mut map: Vec<_> = ledger.entries().map(|(object, _)| object).collect();
    map.sort_unstable_by_key(|object| object.file_offset);
    Ok(map)
}

/// What can be said of a file whose objects cannot be read.
pub(super) fn of_regions(file: &[u8], header: &Header) -> Result<Contents> {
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
) -> Result<Ledger<'o, 'a>> {
    let outside = outside_objects(file, header)?;
    let mut ledger = Ledger::new(objects, header);
    classes::charge(&mut ledger, census)?;
    records::charge(&mut ledger, census)?;
    tables::charge(&mut ledger, census)?;
    ledger.require_no_gaps()?;
    if let (Some(keys), Some(region)) = (&census.keys.heap, header.regions.get(HEAP_REGION)) {
        let bytes = region.bytes(file).ok_or_else(|| misfit!("the heap lies outside the file"))?;
        heap::charge(&mut ledger, header, keys, bytes, region.file_offset)?;
    }
    for (object, shared) in outside {
        ledger.push(object, Owner::Shared(shared));
    }
    Ok(ledger)
}

/// The header, the regions without objects, and the padding between all regions.
fn outside_objects(file: &[u8], header: &Header) -> Result<Vec<(MappedObject, Shared)>> {
    let stretch = |file_offset, bytes, kind| MappedObject { file_offset, bytes, kind };
    let mut regions: Vec<_> =
        header.regions.iter().enumerate().filter(|(_, it)| it.used > 0).collect();
    regions.sort_by_key(|(_, region)| region.file_offset);
    let mut end = header.size() as u64;
    let mut parts = vec![(stretch(0, end, ObjectKind::Header), Shared::Header)];
    for (index, region) in regions {
        ensure!(
            region.file_offset >= end && region.file_end() <= file.len() as u64,
            "its regions overlap"
        );
        parts.push((stretch(end, region.file_offset - end, ObjectKind::Padding), Shared::Padding));
        parts.extend(match index {
            BITMAP_REGION => {
                Some((stretch(region.file_offset, region.used, ObjectKind::Bitmap), Shared::Bitmap))
            }
            CODE_REGION => {
                Some((stretch(region.file_offset, region.used, ObjectKind::Code), Shared::Code))
            }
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
    });
    let mut contents =
        Contents { classes: classes.collect(), ..Contents::of_size(file.len() as u64) };
    for (object, owner) in ledger.entries() {
        *contents.kinds.entry(object.kind).or_default() += object.bytes;
        match owner {
            Owner::Class(index) => contents.classes[index as usize].bytes += object.bytes,
            Owner::Shared(shared) => *contents.shared.entry(shared).or_default() += object.bytes,
        }
    }
    contents
        .classes
        .sort_unstable_by(|a, b| (&a.class, a.loader, a.bytes).cmp(&(&b.class, b.loader, b.bytes)));
    contents
}
