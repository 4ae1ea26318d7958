//! The manifest that the cache keeps of each jar.

use crate::error::{Decoded, ensure};
use crate::read::cache::layout::ContentsTable;
use crate::read::cache::raw::{Header, Object, Objects};
use crate::read::cache::requirements::{Release, StoredPaths};

/// The manifest follows the path, and each ends with a zero.
pub(crate) fn manifest_of<'a>(
    objects: &Objects<'_>,
    keys: &ContentsTable,
    location: Object<'a>,
) -> Decoded<(&'a [u8], usize)> {
    let fields = &objects.layout.class_location;
    let start = usize::from(fields.size) + location.u32(fields.path_length)? as usize + 1;
    let length = location.u32(keys.fields.manifest_length)? as usize;
    objects.budget.decode(length)?;
    let (manifest, end) = location.bytes(start, length + 1)?.split_at(length);
    ensure!(end == [0] && !manifest.contains(&0), NoManifest(location.id(), length));
    Ok((manifest, start + length + 1))
}

pub(super) fn is_from_manifest(header: &Header, location: Object<'_>) -> bool {
    Release::of(header).is_some_and(|release| {
        location.bytes(release.class_paths.is_from_manifest.into(), 1).is_ok_and(|on| on != [0])
    })
}

/// With `-jar`, every entry but the first comes from a manifest.
pub(super) fn is_run_as_jar(header: &Header, paths: &StoredPaths<'_>) -> bool {
    paths.class_path.iter().skip(1).all(|&(_, location)| is_from_manifest(header, location))
}
