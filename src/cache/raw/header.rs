//! The file's header.

use std::io::Cursor;

use binrw::{BinRead, binread};

use crate::cache::error::{Damage, Decoded, Misfit, UnknownBuild, misfit};
use crate::cache::layout::{BuiltIn, Field, Layout};
use crate::cache::model::file::FileKind;
use crate::error::{Error, Result};

/// After the two regions of objects.
pub(crate) const BITMAP_REGION: usize = 2;
pub(crate) const HEAP_REGION: usize = 3;
pub(crate) const CODE_REGION: usize = 4;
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
pub(crate) struct Prefix {
    #[br(try_map = |magic| kind_by_magic(magic).ok_or("no magic number"))]
    kind: FileKind,
    crc: u32,
    pub version: u32,
    header_size: u32,
    #[br(pad_after = 4)]
    base_archive_name_offset: u32,
}

impl Prefix {
    pub fn of(file: &[u8]) -> Result<Self> {
        let cut = |_| Damage::Cut { actual: file.len() as u64, needed: PREFIX_SIZE as u64 };
        Ok(Self::read(&mut Cursor::new(file)).map_err(cut)?)
    }

    pub fn header_in<'a>(&self, file: &'a [u8]) -> Result<&'a [u8]> {
        let cut = Damage::Cut { actual: file.len() as u64, needed: self.header_size.into() };
        Ok(file.get(..self.header_size as usize).ok_or(cut)?)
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

    /// The built-in layout that has this version and size of header.
    pub fn built_in(&self) -> Option<BuiltIn> {
        // Parsing every layout would take a tenth of the time of a quick command.
        let line = format!("version = {}", self.version);
        BuiltIn::bases()
            .find(|base| base.toml.lines().any(|it| it == line) && self.fits(base.layout()))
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
    /// Where in the region of bitmaps its pointers are marked.
    #[br(pad_before = 16)]
    pub pointer_map_offset: u64,
    pub pointer_map_bits: u64,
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

    pub fn is_damaged(&self, file: &[u8]) -> bool {
        self.used > 0 && self.bytes(file).map(crc32fast::hash) != Some(self.crc)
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
    pub fn by_layout(file: &[u8], layout: &Layout) -> Result<Self> {
        let prefix = Prefix::of(file)?;
        let does_not_fit = |cause| UnknownBuild::DoesNotFit {
            layout: layout.name.clone(),
            jvm: find_jvm(file),
            cause,
        };
        if !prefix.fits(layout) {
            let (version, size) = (prefix.version, prefix.size_with(layout.header.regions.len()));
            return Err(does_not_fit(misfit!(OtherHeader { version, size })).into());
        }

        let bytes = prefix.header_in(file)?;
        let region = |index| Region::at(bytes, index, layout.header.region_size);
        let regions = (0..layout.header.regions.len()).map(region).collect::<Option<_>>();
        let regions = regions.ok_or_else(|| does_not_fit(misfit!(RegionsOutsideHeader)))?;
        let jvm = jvm_at(bytes, layout.header.jvm_ident.0.into());
        Ok(Self {
            bytes: bytes.into(),
            kind: prefix.kind,
            prefix,
            jvm,
            regions,
            layout: layout.clone(),
        })
    }

    /// An unsigned field of up to eight bytes.
    pub fn number(&self, field: Field, size: usize) -> Decoded<u64> {
        let bytes = self.bytes.get(field.0.into()..).and_then(|rest| rest.get(..size));
        let bytes = bytes.filter(|bytes| bytes.len() <= 8);
        let bytes = bytes.ok_or_else(|| misfit!(NoHeaderField { field: field.0, size }))?;
        Ok(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Where the last region ends. Only padding follows.
    pub fn stated_file_size(&self) -> u64 {
        self.regions.iter().map(Region::file_end).max().unwrap_or(0)
    }

    /// Whether its fields are where a built-in layout has them.
    pub fn has_built_in_layout(&self) -> bool {
        let has_name =
            |base: BuiltIn| is_jvm_ident_at(&self.bytes, base.layout().header.jvm_ident.into());
        self.prefix.built_in().is_some_and(has_name)
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    fn crc_matches(&self) -> bool {
        self.prefix.crc_matches(&self.bytes)
    }

    pub fn require_whole(&self, file: &[u8]) -> Result<()> {
        let (actual, needed) = (file.len() as u64, self.stated_file_size());
        if actual < needed && !self.crc_matches() {
            Err(Damage::Header.into())
        } else if actual < needed {
            Err(Damage::Cut { actual, needed }.into())
        } else if !is_jvm_ident_at(&self.bytes, self.layout.header.jvm_ident.into()) {
            Err(self.does_not_fit(file, misfit!(NoJvmName)))
        } else {
            Ok(())
        }
    }

    /// The names of the header and the regions whose CRC does not match.
    pub fn damaged_parts(&self, file: &[u8]) -> Vec<String> {
        self.damaged_parts_but(file, None)
    }

    pub fn damaged_parts_but(&self, file: &[u8], skipped_region: Option<usize>) -> Vec<String> {
        let regions = self.layout.header.regions.iter().zip(&self.regions).enumerate();
        let regions = regions.filter(|&(index, (_, region))| {
            Some(index) != skipped_region && region.is_damaged(file)
        });
        let in_header = (!self.crc_matches()).then(|| "header".to_owned());
        in_header.into_iter().chain(regions.map(|(_, (name, _))| name.clone())).collect()
    }

    /// The error for what made no sense: damage if a CRC shows any, or else a layout that does not fit.
    pub fn does_not_fit(&self, file: &[u8], cause: Box<Misfit>) -> Error {
        // The fuzzer's files are all damaged, and their checksums would take half of its time.
        let parts = if cfg!(fuzzing) { vec!["rw".into()] } else { self.damaged_parts(file) };
        if parts.is_empty() {
            UnknownBuild::DoesNotFit {
                layout: self.layout.name.clone(),
                jvm: find_jvm(file),
                cause,
            }
            .into()
        } else {
            Damage::Parts(parts, cause).into()
        }
    }
}

fn jvm_at(bytes: &[u8], start: usize) -> String {
    let text = bytes.iter().skip(start).take(JVM_IDENT_SIZE).take_while(|&&byte| byte != 0);
    String::from_utf8_lossy(&text.copied().collect::<Vec<_>>()).into_owned()
}

fn is_jvm_ident(text: &str) -> bool {
    text.contains(" VM (")
}

/// Finds the JVM's name without a layout, to say whose file could not be read. Empty if there is none.
pub(crate) fn find_jvm(file: &[u8]) -> String {
    let starts = (0..file.len().min(4096)).step_by(4).filter(|&at| file[at].is_ascii_uppercase());
    let mut names =
        starts.map(|at| jvm_at(file, at)).filter(|text| is_jvm_ident(text) && text.is_ascii());
    names.next().unwrap_or_default()
}

/// Whether the JVM's name starts exactly there.
pub(crate) fn is_jvm_ident_at(header: &[u8], start: usize) -> bool {
    let is_text = |at: usize| header.get(at).is_some_and(|byte| matches!(byte, b' '..=b'~'));
    is_text(start) && !is_text(start.wrapping_sub(1)) && is_jvm_ident(&jvm_at(header, start))
}

/// Whether a JVM on a big-endian CPU, such as s390x, wrote the file that starts with these bytes.
pub(crate) fn is_big_endian(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|&magic| kind_by_magic(u32::from_be_bytes(magic)).is_some())
}
