//! Which entries of the class path came from a manifest.

use crate::cache::raw::{Header, Object};
use crate::cache::requirements::{Release, StoredPaths};

pub(super) fn is_from_manifest(header: &Header, location: Object<'_>) -> bool {
    Release::of(header).is_some_and(|release| {
        location.bytes(release.class_paths.is_from_manifest.into(), 1).is_ok_and(|on| on != [0])
    })
}

/// With `-jar`, every entry but the first comes from a manifest.
pub(super) fn is_run_as_jar(header: &Header, paths: &StoredPaths<'_>) -> bool {
    paths.class_path.iter().skip(1).all(|&(_, location)| is_from_manifest(header, location))
}
