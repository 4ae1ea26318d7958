//! Looks into a JDK's `lib/modules`: for a class, and for the options that `jlink --add-options` built in.

use std::io::{Read, Seek, SeekFrom};

use binrw::BinRead;
use flate2::read::ZlibDecoder;

use crate::files::typed;

/// The module, the folder, the name and the ending of a resource. `None` stands for any.
type Name<'a> = [Option<&'a str>; 4];

const OPTIONS: Name<'_> = [Some("java.base"), Some("jdk/internal/vm"), Some("options"), Some("")];
const HEADER_BYTES: u64 = 28;
const MAX_INDEX_BYTES: u64 = 64 << 20;
const MAX_OPTION_BYTES: u64 = 1 << 20;
/// Before the zlib stream of a compressed resource.
const COMPRESSION_HEADER_BYTES: usize = 29;

#[derive(BinRead)]
#[br(little, magic = 0xCAFE_DADA_u32)]
struct Header {
    #[br(pad_before = 12)]
    table_length: u32,
    locations_size: u32,
    strings_size: u32,
}

/// Where a resource is in the file. `compressed` is 0 for a plain one.
struct Resource {
    offset: u64,
    compressed: u64,
    size_unpacked: u64,
}

/// `class` is spelled `java/lang/String`.
pub(crate) fn has_class(image: impl Read + Seek, class: &str) -> bool {
    let (package, name) = class.rsplit_once('/').unwrap_or(("", class));
    find(image, [None, Some(package), Some(name), Some("class")]).flatten().is_some()
}

/// `None` if the index cannot be read, and `Some(None)` if it lacks the resource.
fn find(mut image: impl Read + Seek, name: Name<'_>) -> Option<Option<Resource>> {
    let Ok(header) = Header::read(&mut image) else { return Some(None) };
    let table = 4 * u64::from(header.table_length);
    let size = 2 * table + u64::from(header.locations_size) + u64::from(header.strings_size);
    let index = typed::read_limited(image.by_ref().take(size), MAX_INDEX_BYTES).ok()?;
    let (offsets, rest) = index.get(table as usize..)?.split_at_checked(table as usize)?;
    let (locations, strings) = rest.split_at_checked(header.locations_size as usize)?;

    let is_string = |at: u64, wanted: &str| {
        let after = strings.get(at as usize..).and_then(|it| it.strip_prefix(wanted.as_bytes()));
        after.is_some_and(|it| it.first() == Some(&0))
    };
    let mut resources = offsets
        .as_chunks()
        .0
        .iter()
        .filter_map(|&at| attributes(locations.get(u32::from_le_bytes(at) as usize..)?));
    let Some([.., offset, compressed, size_unpacked]) = resources.find(|it| {
        it[1..].iter().zip(name).all(|(&at, part)| part.is_none_or(|part| is_string(at, part)))
    }) else {
        return Some(None);
    };
    Some(Some(Resource {
        offset: offset.checked_add(HEADER_BYTES + size)?,
        compressed,
        size_unpacked,
    }))
}

/// Empty if there are none. `None` if there are some, and they cannot be read.
pub(crate) fn linked_options(mut image: impl Read + Seek) -> Option<String> {
    let Some(Resource { offset, compressed, size_unpacked }) = find(&mut image, OPTIONS)? else {
        return Some(String::new());
    };
    image.seek(SeekFrom::Start(offset)).ok()?;
    let mut bytes = typed::read_limited(
        image.take(if compressed > 0 { compressed } else { size_unpacked }),
        MAX_OPTION_BYTES,
    )
    .ok()?;
    if compressed > 0 {
        bytes = typed::read_limited(
            ZlibDecoder::new(bytes.get(COMPRESSION_HEADER_BYTES..)?),
            MAX_OPTION_BYTES,
        )
        .ok()?;
    }
    String::from_utf8(bytes).ok()
}

/// By kind: the end mark, the four parts of the name, the offset, and the sizes packed and unpacked.
fn attributes(mut bytes: &[u8]) -> Option<[u64; 8]> {
    let mut values = [0; 8];
    // A later release may have further kinds, and none comes twice.
    for _ in 0..32 {
        let (&tag, rest) = bytes.split_first()?;
        if tag >> 3 == 0 {
            return Some(values);
        }
        let value;
        (value, bytes) = rest.split_at_checked(usize::from(tag & 7) + 1)?;
        if let Some(place) = values.get_mut(usize::from(tag >> 3)) {
            *place = value.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        }
    }
    None
}
