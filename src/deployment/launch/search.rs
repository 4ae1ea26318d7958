//! Looks for caches, and for the folder that the paths of one start from.

use std::collections::BTreeSet;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::cache::{FileKind, FileState, FoundFile, Requirements, kind_of};
use crate::deployment::model::launch::JvmOptions;
use crate::error::Result;
use crate::files::{Extent, Packing};
use crate::system::{Entry, ShippedCache, Site};

const MAX_FOLDERS: usize = 500;
const MAX_DEPTH: usize = 32;
/// The header alone takes a page.
const MIN_CACHE_BYTES: u64 = 4096;
const CHUNK_BYTES: usize = 1 << 18;

fn is_of_jdk(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_beside_jvm = path.parent().is_some_and(|it| it.ends_with("server"));
    name.starts_with("classes") && name.ends_with(".jsa") && is_beside_jvm
}

/// What a JVM wrote this file as. The archives that come with a JDK do not count.
pub(crate) fn kind_at(path: &Path, site: &Site) -> Option<FileKind> {
    kind_of(&site.open(path).ok().filter(|_| !is_of_jdk(path))?.head(4).ok()?)
}

/// Each file of at least that size once, however many names it has.
pub(super) fn files_below(top: &Path, least_bytes: u64, site: &Site) -> Vec<PathBuf> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let mut waiting = vec![(PathBuf::from(top), 0)];
    while let Some((folder, depth)) = waiting.pop() {
        for path in site.system().names_in(&folder).iter().map(|name| folder.join(name)) {
            let Ok(Entry::Found(FoundFile { state, identity })) = site.system().entry(&path) else {
                continue;
            };
            match state {
                FileState::Folder { .. } if depth < MAX_DEPTH => waiting.push((path, depth + 1)),
                FileState::File { size, .. } if size >= least_bytes && seen.insert(identity) => {
                    found.push(path)
                }
                _ => {}
            }
        }
    }
    found
}

/// Every cache below a folder, whatever its name. If there is none, every other file that a JVM wrote.
pub(crate) fn caches_below(top: &Path, site: &Site) -> Vec<String> {
    let with_kind =
        |path: PathBuf| Some((kind_at(&path, site)?, site.system().place().text_of(&path)));
    let mut found =
        Vec::from_iter(files_below(top, MIN_CACHE_BYTES, site).into_iter().filter_map(with_kind));
    let has_cache = found.iter().any(|it| it.0 == FileKind::Cache);
    found.retain(|it| it.0 == FileKind::Cache || !has_cache);
    BTreeSet::from_iter(found.into_iter().map(|it| it.1)).into_iter().collect()
}

/// Every file that a JVM wrote, packed or not. An image also ships those that a later layer hides.
pub(crate) fn shipped_caches(top: &Path, site: &Site) -> Vec<(ShippedCache, Result<Extent>)> {
    let is_cache = |file: &Extent| {
        let mut magic = [0; 4];
        let packing = Packing::of(&file.head(4).unwrap_or_default());
        let plain = packing.unpack(BufReader::new(file.clone()));
        plain.is_ok_and(|mut it| it.read_exact(&mut magic).is_ok()) && kind_of(&magic).is_some()
    };
    let mut found = match site.system().files_of_layers(&is_cache) {
        Some(files) => Vec::from_iter(files.into_iter().map(|(shipped, file)| (shipped, Ok(file)))),
        None => {
            // A file that cannot be opened may be a cache, so its error is kept.
            let opened = files_below(top, MIN_CACHE_BYTES, site).into_iter().map(|path| {
                let shipped =
                    ShippedCache { path: path.display().to_string(), covered_layer: None };
                (shipped, site.open(path))
            });
            opened.filter(|(_, file)| file.as_ref().map_or(true, is_cache)).collect()
        }
    };
    found.retain(|(shipped, _)| !is_of_jdk(Path::new(&shipped.path)));
    found
}

/// Many caches have the same size, so this compares the checksum of each part.
pub(super) fn is_this_cache(path: &str, site: &Site, cache: &Requirements) -> bool {
    let Some(mut file) = site.open_file(path) else { return false };
    let mut buffer = vec![0; CHUNK_BYTES];
    let mut checksum = |start: u64, end: u64| {
        file.seek(SeekFrom::Start(start)).ok()?;
        let mut crc = crc32fast::Hasher::new();
        for at in (start..end).step_by(CHUNK_BYTES) {
            let chunk = &mut buffer[..(end - at).min(CHUNK_BYTES as u64) as usize];
            file.read_exact(chunk).ok()?;
            crc.update(chunk);
        }
        Some(crc.finalize())
    };
    cache.checksums.iter().all(|(range, crc)| checksum(range.start, range.end) == Some(*crc))
}

/// If no relative path of training leads anywhere from here, a folder nearby from which they all fit.
pub(super) fn fitting_workdir(
    site: &Site,
    cache: &Requirements,
    options: &JvmOptions,
) -> Option<String> {
    let recorded = cache.locations.all().filter(|it| !Path::new(&it.path).has_root());
    let recorded: Vec<_> =
        recorded.filter(|it| matches!(it.state, FileState::File { .. })).collect();
    if recorded.is_empty() || recorded.iter().any(|it| site.has(&it.path)) {
        return None;
    }
    let inside = |folder: &String| {
        let names = site
            .names_in(folder)
            .into_iter()
            .map(|name| site.system().place().text_of(&Path::new(folder).join(name)));
        names.filter(|it| site.is_folder(it)).take(MAX_FOLDERS).collect::<Vec<_>>()
    };
    let here = site.real_path(".").ok()?;
    let above: Vec<_> = here.ancestors().map(|it| it.display().to_string()).collect();
    let near: Vec<_> = above.iter().take(2).flat_map(inside).collect();
    let of_cache =
        options.cache().and_then(|path| Some(Path::new(path).parent()?.display().to_string()));
    let folders =
        of_cache.into_iter().chain(above).chain(near.clone()).chain(near.iter().flat_map(inside));
    let fits = |folder: &String| {
        let there = site.clone().with_workdir(here.join(folder));
        recorded
            .iter()
            .all(|it| there.look_at(&it.path).is_ok_and(|file| it.state.admits(file.state)))
    };
    let folder = folders.take(MAX_FOLDERS).find(fits)?;
    // `..` is no name to put into a sentence.
    match folder.ends_with('.') {
        true => site.real_path(&folder).ok().map(|it| it.display().to_string()),
        false => Some(folder),
    }
}
