//! What explains a string that is no symbol. Every rule rests on the file, and none on a list of known strings.

use super::pieces::Pieces;
use super::references::{Position, References};
use super::symbols::Symbols;
use super::walk::{Heap, Shape};
use crate::cache::error::Decoded;
use crate::cache::layout::ContentsTable;
use crate::cache::model::strings::{HeapString, StringOrigin};
use crate::cache::raw::{Header, Objects};
use crate::cache::requirements::{StoredPaths, manifest_of};
use crate::training::jvm;

/// In stock builds before it, a training run writes no heap, so none of its strings can reach the cache.
const FIRST_JDK_THAT_CARRIES_STRINGS_OVER: u32 = 27;

pub(super) fn may_carry_strings_over(header: &Header) -> bool {
    let jdk = jvm::feature_release(&header.jvm).filter(|_| header.has_built_in_layout());
    jdk.is_none_or(|jdk| jdk >= FIRST_JDK_THAT_CARRIES_STRINGS_OVER)
}

/// The JVM builds the heap in a second process, which never runs the application. So a string in a
/// field is the JDK's. What training interned is carried over into a table, and nothing else holds it.
pub(super) fn by_holder(
    text: &str,
    is_carried_over: bool,
    symbols: &Symbols<'_, '_>,
) -> Decoded<StringOrigin> {
    if is_carried_over {
        return Ok(StringOrigin::Training);
    }
    let is_path = match text.as_bytes() {
        // The runtime image has a folder for each module.
        [b'/', first, ..] => !first.is_ascii_whitespace() && !symbols.holds(&text[1..])?,
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        _ => ["file:/", "jar:file:/", r"\\"].iter().any(|start| text.starts_with(start)),
    };
    Ok(if is_path { StringOrigin::Path } else { StringOrigin::Jdk })
}

/// For each object: whether a field refers to it, directly or through arrays.
/// The JVM's own lists of roots and of interned strings are arrays that no field refers to.
pub(super) fn held_by_fields(heap: &Heap<'_>, references: &References) -> Vec<bool> {
    let is_array = |at: Position| matches!(heap.objects[at].shape, Shape::Array { .. });
    let mut is_held = vec![false; heap.objects.len()];
    let mut holders: Vec<_> = (0..heap.objects.len()).filter(|&at| !is_array(at)).collect();
    while let Some(holder) = holders.pop() {
        for &target in references.from(holder) {
            if !std::mem::replace(&mut is_held[target], true) && is_array(target) {
                holders.push(target);
            }
        }
    }
    is_held
}

/// Libraries intern parts of their constants, often in capitals, and the keys of manifests.
/// Such a string tells nothing of the training run.
pub(super) fn explain_pieces(
    strings: &mut [HeapString],
    objects: &Objects<'_>,
    header: &Header,
    keys: &ContentsTable,
    symbols: &Symbols<'_, '_>,
) -> Decoded<()> {
    let open = (0..strings.len()).filter(|&at| strings[at].origin == StringOrigin::Training);
    let open: Vec<_> = open.collect();
    if open.is_empty() {
        return Ok(());
    }
    let pieces = Pieces::new(open.iter().map(|&at| strings[at].text()))?;
    let mut origins = vec![StringOrigin::Training; open.len()];

    let paths = objects.layout.header.class_location_config;
    if !paths.is_open() {
        for (.., location) in StoredPaths::read(objects, header, paths)?.entries() {
            let (manifest, _) = manifest_of(objects, keys, location)?;
            pieces.find_in(manifest, objects, |at| origins[at] = StringOrigin::Manifest)?;
        }
    }
    for constant in strings.iter().filter(|string| string.origin == StringOrigin::Class) {
        pieces
            .find_in(constant.text.as_bytes(), objects, |at| origins[at] = StringOrigin::Class)?;
    }
    for (at, origin) in open.into_iter().zip(origins) {
        let is_joined = origin == StringOrigin::Training && is_joined(&strings[at].text, symbols)?;
        strings[at].origin = if is_joined { StringOrigin::Class } else { origin };
    }
    Ok(())
}

/// Whether it is a constant that ends with a dot, followed by a second constant.
fn is_joined(text: &str, symbols: &Symbols<'_, '_>) -> Decoded<bool> {
    let Some(dot) = text.find('.') else { return Ok(false) };
    let (prefix, rest) = text.split_at(dot + 1);
    Ok(symbols.holds(prefix)? && symbols.holds(rest)?)
}
