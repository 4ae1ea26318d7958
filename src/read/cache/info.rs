//! What a file says about itself, with or without training data.

use std::collections::BTreeMap;

use serde::Serialize;

use super::class_path::{self, ClassPaths};
use super::error::{ArchiveError, Misfit};
use super::header::{FileKind, Header};
use super::layout::Layout;
use crate::model::training::Sections;

#[derive(Debug, Serialize)]
pub(crate) struct Info {
    pub kind: FileKind,
    pub jvm: String,
    pub layout: String,
    pub size: u64,
    /// Null if damage keeps the file from being read.
    pub has_training_data: Option<bool>,
    pub trained_methods: Option<usize>,
    pub why_no_training_data: Option<String>,
    pub flags: BTreeMap<String, FlagValue>,
    pub regions: Vec<RegionInfo>,
    #[serde(flatten)]
    pub class_paths: Option<ClassPaths>,
    /// The parts whose CRC does not match. Null unless they were verified.
    pub damaged: Option<Vec<String>>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum FlagValue {
    Switch(bool),
    Number(u64),
}

#[derive(Debug, Serialize)]
pub(crate) struct RegionInfo {
    pub name: String,
    pub file_offset: u64,
    pub size: u64,
    pub crc: u32,
}

pub(crate) fn describe(
    file: &[u8],
    own_layout: Option<&Layout>,
    verify: bool,
) -> Result<Info, ArchiveError> {
    let header = Header::parse(file, own_layout)?;
    let regions = header.layout.header.regions.iter().zip(&header.regions);
    let regions = regions.map(|(name, region)| RegionInfo {
        name: name.clone(),
        file_offset: region.file_offset,
        size: region.used,
        crc: region.crc,
    });
    let mut info = Info {
        kind: header.kind,
        jvm: header.jvm.clone(),
        layout: header.layout.name.clone(),
        size: file.len() as u64,
        has_training_data: None,
        trained_methods: None,
        why_no_training_data: None,
        flags: flags(&header).map_err(|cause| header.does_not_fit(cause))?,
        regions: regions.collect(),
        class_paths: None,
        damaged: verify.then(|| damaged_parts(file, &header)),
    };
    if info.damaged.as_ref().is_some_and(|parts| !parts.is_empty()) {
        return Ok(info);
    }

    match super::read_training(file, &header, &Sections::new()) {
        Ok(training) => info.trained_methods = Some(training.methods.len()),
        Err(ArchiveError::Untrained(why)) => info.why_no_training_data = Some(why.to_string()),
        Err(error) => return Err(error),
    }
    info.has_training_data = Some(info.trained_methods.is_some());
    // A dynamic archive's objects lean on those of its base.
    if let Some(body) =
        header.layout.body.as_ref().filter(|_| header.kind != FileKind::DynamicArchive)
    {
        let paths = super::objects(file, &header, body)
            .and_then(|objects| class_path::read(&objects, &header));
        info.class_paths = Some(paths.map_err(|cause| header.does_not_fit(cause))?);
    }
    Ok(info)
}

fn flags(header: &Header<'_>) -> Result<BTreeMap<String, FlagValue>, Misfit> {
    let flags = header.layout.header.flags.iter().map(|(name, flag)| {
        let number = header.number(flag.at, flag.size.into())?;
        let value =
            if flag.size == 1 { FlagValue::Switch(number != 0) } else { FlagValue::Number(number) };
        Ok((name.clone(), value))
    });
    flags.collect()
}

fn damaged_parts(file: &[u8], header: &Header<'_>) -> Vec<String> {
    let regions = header.layout.header.regions.iter().zip(&header.regions);
    let regions = regions.filter(|(_, region)| {
        region.used > 0 && region.bytes(file).map(crc32fast::hash) != Some(region.crc)
    });
    let in_header = (!header.crc_matches()).then(|| "header".to_owned());
    in_header.into_iter().chain(regions.map(|(name, _)| name.clone())).collect()
}
