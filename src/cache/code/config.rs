//! What the code was generated for. Some 70 flags are stored too, and nothing tells which is where.

use super::entries::the_only;
use super::region::CodeRegion;
use super::shape::Shape;
use crate::cache::model::code::{CodeSettings, Collector};
use crate::cache::raw::{Header, WORD};

const PAGE_SIZES: [u64; 3] = [4096, 16_384, 65_536];
/// The base of compressed class pointers is a multiple of it.
const CLASS_BASE_ALIGNMENT: u64 = 16 << 20;
const MAX_OOP_SHIFT: u32 = 8;
const MAX_FEATURE_BYTES: usize = 64;

/// The collector follows the page size. The base and the shift of oops come before the base of classes, which is the
/// last address in the header. `None` without the collector.
pub(crate) fn settings(region: CodeRegion<'_>, shape: &Shape) -> Option<CodeSettings> {
    let features = own_features(region, shape).map_or(0, <[u8]>::len);
    let header = region.bytes(0, shape.arrays.preload.start - features)?;
    let words = Vec::from_iter(header.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)));
    let collectors = words.array_windows().enumerate().filter_map(|(at, [page_size, next])| {
        let collector = Collector::ALL.get((*next as u32 as usize).checked_sub(1)?)?;
        PAGE_SIZES.contains(page_size).then_some((at, *collector))
    });
    let (anchor, collector) = the_only("the collector", collectors).ok()?;

    let is_base =
        |word: u64| (1 << 32..1 << 48).contains(&word) && word.is_multiple_of(CLASS_BASE_ALIGNMENT);
    let oops = words[anchor + 2..].array_windows().filter(|&&[oop_base, shift, class_base]| {
        oop_base.is_multiple_of(PAGE_SIZES[0])
            && shift as u32 <= MAX_OOP_SHIFT
            && is_base(class_base)
    });
    let oops = oops.map(|&[base, shift, _]| (base != 0, shift as u32)).next_back();
    Some(CodeSettings {
        collector: Some(collector),
        has_oop_base: oops.map(|it| it.0),
        oop_shift: oops.map(|it| it.1),
        assertions: None,
    })
}

/// One bit for each. They end the region's header in some revisions, and the file's header in others.
pub(crate) fn cpu_features<'a>(
    file: &'a [u8],
    header: &Header,
    region: CodeRegion<'a>,
    shape: &Shape,
) -> Option<&'a [u8]> {
    own_features(region, shape).or_else(|| at_end_of(file.get(..header.size())?))
}

fn own_features<'a>(region: CodeRegion<'a>, shape: &Shape) -> Option<&'a [u8]> {
    at_end_of(region.bytes(0, shape.arrays.preload.start)?)
}

/// A header that ends with them has their size and their offset, side by side.
fn at_end_of(header: &[u8]) -> Option<&[u8]> {
    let words = header.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it) as usize);
    let pairs = words.clone().zip(words.skip(1)).filter(|&(size, offset)| {
        (WORD..=MAX_FEATURE_BYTES).contains(&size) && header.len().checked_sub(size) == Some(offset)
    });
    the_only("the CPU features", pairs).ok().map(|(_, offset)| &header[offset..])
}
