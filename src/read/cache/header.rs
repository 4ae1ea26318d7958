//! The file's header, and the choice of a layout for it.

use std::io::Cursor;

use binrw::{BinRead, binread};

use super::error::{ArchiveError, Misfit, misfit};
use super::layout::{Field, Layout};
use crate::model::file::{FileKind, Untrained};

/// The first version that can hold training data.
const FIRST_TRAINED_VERSION: u32 = 19;
const PREFIX_SIZE: usize = 24;
const CRC_START: usize = 16;
const JVM_IDENT_SIZE: usize = 256;

/// The kind of file that starts with these bytes, if a JVM wrote it.
pub(crate) fn kind_of(bytes: &[u8]) -> Option<FileKind> {
    kind_by_magic(u32::from_le_bytes(*bytes.first_chunk()?))
}

fn kind_by_magic(magic: u32) -> Option<FileKind> {
    match magic {
        0xf00b_aba2 => Some(FileKind::Cache),
        0xcafe_a07c => Some(FileKind::Configuration),
        0xf00b_aba8 => Some(FileKind::DynamicArchive),
        _ => None,
    }
}

/// The part that every JDK since 18 starts with.
#[derive(BinRead)]
#[br(little)]
struct Prefix {
    #[br(try_map = |magic| kind_by_magic(magic).ok_or("no magic number"))]
    kind: FileKind,
    crc: u32,
    version: u32,
    header_size: u32,
    #[br(pad_after = 4)]
    base_archive_name_offset: u32,
}

impl Prefix {
    /// A dynamic archive's header goes on with its base's CRCs, and may end with its base's name.
    fn size_for(&self, layout: &Layout) -> u32 {
        if self.kind != FileKind::DynamicArchive {
            return self.header_size;
        }
        let base_crcs = (4 * (1 + layout.header.regions.len() as u32)).next_multiple_of(8);
        match self.base_archive_name_offset {
            0 => self.header_size,
            name_offset => name_offset,
        }
        .saturating_sub(base_crcs)
    }

    fn fits(&self, layout: &Layout) -> bool {
        self.version == layout.header.version
            && self.size_for(layout) == u32::from(layout.header.size)
    }
}

#[binread]
#[derive(Debug, Clone, Copy)]
#[br(little)]
pub(crate) struct Region {
    #[br(pad_after = 20)]
    pub crc: u32,
    pub file_offset: u64,
    pub mapping_offset: u64,
    pub used: u64,
}

impl Region {
    fn file_end(&self) -> u64 {
        match self.used {
            0 => 0,
            used => self.file_offset.saturating_add(used),
        }
    }

    pub fn bytes<'a>(&self, file: &'a [u8]) -> Option<&'a [u8]> {
        let end = usize::try_from(self.file_end()).ok()?;
        file.get(end.checked_sub(usize::try_from(self.used).ok()?)?..end)
    }
}

pub(crate) struct Header {
    bytes: Vec<u8>,
    crc: u32,
    pub kind: FileKind,
    pub jvm: String,
    pub regions: Vec<Region>,
    pub layout: Layout,
}

impl Header {
    /// `file` need hold no more than the header.
    pub fn parse(file: &[u8], own_layout: Option<&Layout>) -> Result<Self, ArchiveError> {
        let cut = |needed: u64| ArchiveError::Cut { actual: file.len() as u64, needed };
        let prefix = Prefix::read(&mut Cursor::new(file)).map_err(|_| cut(PREFIX_SIZE as u64))?;
        let layout = match own_layout {
            Some(layout) => layout.clone(),
            None => Layout::built_in()
                .find(|layout| prefix.fits(layout))
                .ok_or_else(|| unknown(file, &prefix))?,
        };
        let does_not_fit = |cause| ArchiveError::Misfit {
            layout: layout.name.clone(),
            jvm: find_jvm(file),
            cause,
            is_damaged: false,
        };
        if !prefix.fits(&layout) {
            let (version, size) = (prefix.version, prefix.size_for(&layout));
            return Err(does_not_fit(misfit!(
                "the file's header has version {version} and {size} bytes"
            )));
        }

        let bytes = file
            .get(..prefix.header_size as usize)
            .ok_or_else(|| cut(prefix.header_size.into()))?;
        let region = |index: usize| {
            let at = PREFIX_SIZE + index * usize::from(layout.header.region_size);
            Region::read(&mut Cursor::new(bytes.get(at..)?)).ok()
        };
        let regions = (0..layout.header.regions.len()).map(region).collect::<Option<_>>();
        let regions =
            regions.ok_or_else(|| does_not_fit(misfit!("the regions lie outside the header")))?;
        let jvm = jvm_at(bytes, layout.header.jvm_ident.0.into());
        Ok(Self { bytes: bytes.into(), crc: prefix.crc, kind: prefix.kind, jvm, regions, layout })
    }

    /// An unsigned field of up to eight bytes.
    pub fn number(&self, field: Field, size: usize) -> Result<u64, Misfit> {
        let bytes = self.bytes.get(field.0.into()..).and_then(|rest| rest.get(..size));
        let bytes = bytes.filter(|bytes| bytes.len() <= 8);
        let bytes = bytes
            .ok_or_else(|| misfit!("the header has no field of {size} bytes at {}", field.0))?;
        Ok(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Where the last region ends. Only padding follows.
    pub fn stated_file_size(&self) -> u64 {
        self.regions.iter().map(Region::file_end).max().unwrap_or(0)
    }

    pub fn crc_matches(&self) -> bool {
        self.bytes.get(CRC_START..).is_some_and(|covered| crc32fast::hash(covered) == self.crc)
    }

    pub fn require_whole(&self, file: &[u8]) -> Result<(), ArchiveError> {
        let (actual, needed) = (file.len() as u64, self.stated_file_size());
        if actual < needed && !self.crc_matches() {
            Err(ArchiveError::DamagedHeader)
        } else if actual < needed {
            Err(ArchiveError::Cut { actual, needed })
        } else if !is_jvm_ident(&self.jvm) {
            let cause = misfit!("the JVM's name is not at jvm_ident");
            Err(ArchiveError::Misfit {
                layout: self.layout.name.clone(),
                jvm: find_jvm(file),
                cause,
                is_damaged: !self.crc_matches(),
            })
        } else {
            Ok(())
        }
    }

    /// The names of the header and the regions whose CRC does not match.
    pub fn damaged_parts(&self, file: &[u8]) -> Vec<String> {
        let regions = self.layout.header.regions.iter().zip(&self.regions);
        let regions = regions.filter(|(_, region)| {
            region.used > 0 && region.bytes(file).map(crc32fast::hash) != Some(region.crc)
        });
        let in_header = (!self.crc_matches()).then(|| "header".to_owned());
        in_header.into_iter().chain(regions.map(|(name, _)| name.clone())).collect()
    }

    pub fn does_not_fit(&self, file: &[u8], cause: Misfit) -> ArchiveError {
        ArchiveError::Misfit {
            layout: self.layout.name.clone(),
            jvm: self.jvm.clone(),
            cause,
            is_damaged: !self.damaged_parts(file).is_empty(),
        }
    }
}

fn unknown(file: &[u8], prefix: &Prefix) -> ArchiveError {
    let jvm = find_jvm(file);
    if prefix.version < FIRST_TRAINED_VERSION {
        ArchiveError::Untrained(Untrained::OldJdk(jvm))
    } else {
        ArchiveError::UnknownHeader { jvm, version: prefix.version, size: prefix.header_size }
    }
}

fn jvm_at(bytes: &[u8], start: usize) -> String {
    let text = bytes.iter().skip(start).take(JVM_IDENT_SIZE).take_while(|&&byte| byte != 0);
    String::from_utf8_lossy(&text.copied().collect::<Vec<_>>()).into_owned()
}

fn is_jvm_ident(text: &str) -> bool {
    text.contains(" VM (")
}

/// Finds the JVM's name without a layout, to say whose file could not be read.
fn find_jvm(file: &[u8]) -> String {
    let start = &file[..file.len().min(4096)];
    let texts = start.split(|byte| !matches!(byte, b' '..=b'~')).map(String::from_utf8_lossy);
    let mut names = texts.filter(|text| is_jvm_ident(text));
    names.next().map_or_else(|| "a JVM that it does not name".into(), Into::into)
}
