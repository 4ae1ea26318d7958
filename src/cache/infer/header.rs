//! The part of a header that says where the regions are, and who wrote it.

use std::collections::BTreeMap;

use crate::cache::error::{Damage, UnknownBuild, misfit};
use crate::cache::layout::{Field, HeaderTable, Layout};
use crate::cache::model::file::Inference;
use crate::cache::probes::only;
use crate::cache::raw::{Header, Prefix, Region, find_jvm, is_jvm_ident_at};
use crate::error::Result;

const REGION_NAMES: [&str; 5] = ["rw", "ro", "bitmap", "heap", "code"];
/// The JVM aligns a region to at most this.
const MAX_GAP_BYTES: u64 = 2 << 20;

/// Under a layout that has no body yet. `file` need hold no more than the header.
pub(crate) fn infer_header(file: &[u8]) -> Result<Header> {
    let prefix = Prefix::of(file)?;
    let bytes = prefix.header_in(file)?;
    if !prefix.crc_matches(bytes) {
        return Err(Damage::Header.into());
    }
    let unclear = |cause| UnknownBuild::NotInferred { jvm: find_jvm(file), cause };

    let strides = (48..=u8::MAX).step_by(8).filter(|&stride| second_follows_first(bytes, stride));
    let region_size = only(strides).ok_or_else(|| unclear(misfit!(UnclearRegionSize)))?;
    let idents =
        (0..u16::MAX).take(bytes.len()).step_by(4).filter(|&at| is_jvm_ident_at(bytes, at.into()));
    let jvm_ident = Field(only(idents).ok_or_else(|| unclear(misfit!(UnclearJvmName)))?);

    // The fields that follow the last region are no switches.
    let is_region = |region: Region| region.switches.iter().all(|&switch| switch <= 1);
    let count = (0..)
        .take_while(|&index| {
            Region::at(&bytes[..jvm_ident.into()], index, region_size).is_some_and(is_region)
        })
        .count();
    let name = |index: usize| {
        REGION_NAMES.get(index).map_or_else(|| format!("region {index}"), |&name| name.into())
    };
    let header = HeaderTable {
        version: prefix.version,
        size: prefix
            .size_with(count)
            .try_into()
            .map_err(|_| unclear(misfit!(UnclearHeaderSize)))?,
        regions: (0..count).map(name).collect(),
        region_size,
        jvm_ident,
        flags: BTreeMap::new(),
    };
    let mut layout = Layout::without_body("inferred".into(), header);
    let found = ["version", "size", "region_size", "jvm_ident"].map(|key| format!("header.{key}"));
    layout.inference = Some(Inference { nearest: "nothing".into(), found: found.into() });
    Header::by_layout(file, &layout)
}

/// In the file and in the mapping.
fn second_follows_first(header: &[u8], stride: u8) -> bool {
    let (Some(first), Some(second)) =
        (Region::at(header, 0, stride), Region::at(header, 1, stride))
    else {
        return false;
    };
    first.used > 0
        && second.used > 0
        && second.file_offset.checked_sub(first.file_end()).is_some_and(|gap| gap <= MAX_GAP_BYTES)
        && second.mapping_offset.checked_sub(first.mapping_offset)
            == Some(second.file_offset - first.file_offset)
}
