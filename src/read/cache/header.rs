//! The file's header, and the choice of a layout for it.

use std::io::Cursor;

use binrw::{BinRead, binread};

use super::error::{ArchiveError, Misfit, misfit};
use super::infer;
use super::layout::{BuiltIn, Field, Layout};
use crate::model::file::{FileKind, Untrained};
use crate::model::jvm;

/// The first version that can hold training data.
const FIRST_TRAINED_VERSION: u32 = 19;
/// After the two regions of objects.
pub(super) const BITMAP_REGION: usize = 2;
pub(super) const HEAP_REGION: usize = 3;
pub(super) const CODE_REGION: usize = 4;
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
pub(super) struct Prefix {
    #[br(try_map = |magic| kind_by_magic(magic).ok_or("no magic number"))]
    kind: FileKind,
    crc: u32,
    pub version: u32,
    header_size: u32,
    #[br(pad_after = 4)]
    base_archive_name_offset: u32,
}

impl Prefix {
    pub fn of(file: &[u8]) -> Result<Self, ArchiveError> {
        let cut = |_| ArchiveError::Cut { actual: file.len() as u64, needed: PREFIX_SIZE as u64 };
        Self::read(&mut Cursor::new(file)).map_err(cut)
    }

    pub fn header_in<'a>(&self, file: &'a [u8]) -> Result<&'a [u8], ArchiveError> {
        let cut = ArchiveError::Cut { actual: file.len() as u64, needed: self.header_size.into() };
        file.get(..self.header_size as usize).ok_or(cut)
    }

    pub fn crc_matches(&self, header: &[u8]) -> bool {
        header.get(CRC_START..).is_some_and(|covered| crc32fast::hash(covered) == self.crc)
    }

    /// A dynamic archive's header goes on with its base's CRCs, and may end with its base's name.
    pub fn size_with(&self, regions: usize) -> u32 {
        if self.kind != FileKind::DynamicArchive {
            return self.header_size;
        }
        let base_crcs = (4 * (1 + regions as u32)).next_multiple_of(8);
        match self.base_archive_name_offset {
            0 => self.header_size,
            name_offset => name_offset,
        }
        .saturating_sub(base_crcs)
    }

    fn fits(&self, layout: &Layout) -> bool {
        self.version == layout.header.version
            && self.size_with(layout.header.regions.len()) == u32::from(layout.header.size)
    }
}

#[binread]
#[derive(Debug, Clone, Copy)]
#[br(little)]
pub(crate) struct Region {
    pub crc: u32,
    /// Whether it is read-only, executable and so on.
    pub switches: [u32; 5],
    pub file_offset: u64,
    pub mapping_offset: u64,
    pub used: u64,
}

impl Region {
    pub fn at(header: &[u8], index: usize, stride: u8) -> Option<Self> {
        Self::read(&mut Cursor::new(header.get(PREFIX_SIZE + index * usize::from(stride)..)?)).ok()
    }

    pub fn file_end(&self) -> u64 {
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
    prefix: Prefix,
    pub kind: FileKind,
    pub jvm: String,
    pub regions: Vec<Region>,
    pub layout: Layout,
}

impl Header {
    /// By the layout that is likeliest to fit. `file` need hold no more than the header.
    pub fn parse(file: &[u8], own_layout: Option<&Layout>) -> Result<Self, ArchiveError> {
        if let Some(layout) = own_layout {
            return Self::by_layout(file, layout.clone());
        }
        let prefix = Prefix::of(file)?;
        let Some((base, layout)) = built_in_base(&prefix) else {
            if prefix.version < FIRST_TRAINED_VERSION {
                return Err(ArchiveError::Untrained(Untrained::OldJdk(find_jvm(file))));
            }
            return infer::header(file);
        };
        let header = Self::by_layout(file, layout)?;
        let platform = jvm::platform(&header.jvm).unwrap_or_default();
        match base.variants().find(|variant| variant.is_meant_for(platform)) {
            Some(variant) => Self::by_layout(file, variant.layout()),
            None => Ok(header),
        }
    }

    /// By each other built-in layout that has this header.
    pub fn alternatives(&self, file: &[u8]) -> Vec<Self> {
        let base = Prefix::of(file).ok().and_then(|prefix| built_in_base(&prefix));
        let family =
            base.into_iter().flat_map(|(base, _)| [base].into_iter().chain(base.variants()));
        let others = family.map(BuiltIn::layout).filter(|layout| layout.name != self.layout.name);
        others.filter_map(|layout| Self::by_layout(file, layout).ok()).collect()
    }

    pub fn by_layout(file: &[u8], layout: Layout) -> Result<Self, ArchiveError> {
        let prefix = Prefix::of(file)?;
        let does_not_fit = |cause| ArchiveError::Misfit {
            layout: layout.name.clone(),
            jvm: find_jvm(file),
            cause,
        };
        if !prefix.fits(&layout) {
            let (version, size) = (prefix.version, prefix.size_with(layout.header.regions.len()));
            return Err(does_not_fit(misfit!(
                "the file's header has version {version} and {size} bytes"
            )));
        }

        let bytes = prefix.header_in(file)?;
        let region = |index| Region::at(bytes, index, layout.header.region_size);
        let regions = (0..layout.header.regions.len()).map(region).collect::<Option<_>>();
        let regions =
            regions.ok_or_else(|| does_not_fit(misfit!("the regions lie outside the header")))?;
        let jvm = jvm_at(bytes, layout.header.jvm_ident.0.into());
        Ok(Self { bytes: bytes.into(), kind: prefix.kind, prefix, jvm, regions, layout })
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

    /// Whether its fields are where a built-in layout has them.
    pub fn has_built_in_layout(&self) -> bool {
        built_in_base(&self.prefix)
            .is_some_and(|(_, layout)| is_jvm_ident_at(&self.bytes, layout.header.jvm_ident.into()))
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    fn crc_matches(&self) -> bool {
        self.prefix.crc_matches(&self.bytes)
    }

    pub fn require_whole(&self, file: &[u8]) -> Result<(), ArchiveError> {
        let (actual, needed) = (file.len() as u64, self.stated_file_size());
        if actual < needed && !self.crc_matches() {
            Err(ArchiveError::DamagedHeader)
        } else if actual < needed {
            Err(ArchiveError::Cut { actual, needed })
        } else if !is_jvm_ident_at(&self.bytes, self.layout.header.jvm_ident.into()) {
            Err(self.does_not_fit(file, misfit!("the JVM's name is not at jvm_ident")))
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

    /// The error for what made no sense: damage if a CRC shows any, or else a layout that does not fit.
    pub fn does_not_fit(&self, file: &[u8], cause: Misfit) -> ArchiveError {
        let parts = self.damaged_parts(file);
        if parts.is_empty() {
            ArchiveError::Misfit { layout: self.layout.name.clone(), jvm: find_jvm(file), cause }
        } else {
            ArchiveError::Damaged { parts, cause }
        }
    }
}

fn built_in_base(prefix: &Prefix) -> Option<(BuiltIn, Layout)> {
    BuiltIn::bases().map(|base| (base, base.layout())).find(|(_, layout)| prefix.fits(layout))
}

fn jvm_at(bytes: &[u8], start: usize) -> String {
    let text = bytes.iter().skip(start).take(JVM_IDENT_SIZE).take_while(|&&byte| byte != 0);
    String::from_utf8_lossy(&text.copied().collect::<Vec<_>>()).into_owned()
}

fn is_jvm_ident(text: &str) -> bool {
    text.contains(" VM (")
}

/// Finds the JVM's name without a layout, to say whose file could not be read.
pub(crate) fn find_jvm(file: &[u8]) -> String {
    let starts = (0..file.len().min(4096)).step_by(4).filter(|&at| file[at].is_ascii_uppercase());
    let mut names =
        starts.map(|at| jvm_at(file, at)).filter(|text| is_jvm_ident(text) && text.is_ascii());
    names.next().unwrap_or_else(|| "a JVM that it does not name".into())
}

/// Whether the JVM's name starts exactly there.
pub(super) fn is_jvm_ident_at(header: &[u8], start: usize) -> bool {
    let is_text = |at: usize| header.get(at).is_some_and(|byte| matches!(byte, b' '..=b'~'));
    is_text(start) && !is_text(start.wrapping_sub(1)) && is_jvm_ident(&jvm_at(header, start))
}

/// Whether a JVM on a big-endian CPU, such as s390x, wrote the file that starts with these bytes.
pub(crate) fn is_big_endian(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|&magic| kind_by_magic(u32::from_be_bytes(magic)).is_some())
}
