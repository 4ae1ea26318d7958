//! Puts the entries of a tar file into a tree: those of an image's archive, or of one of its layers.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tar::{Archive, Entries, Entry, EntryType};

use super::access::Permissions;
use super::tree::{Content, Tree};
use crate::deployment::error::{BadImage, Limit};
use crate::error::{Error, Result};
use crate::files::Extent;
use crate::system::Variables;

const BLOCK_BYTES: u64 = 512;
/// The `tar` crate holds an entry's long name and attributes in memory, however large they are.
const MAX_HEADER_BYTES: u64 = 1 << 20;
/// A layer deletes `NAME` with an entry `.wh.NAME`, and all of a folder with `.wh..wh..opq`.
const WHITEOUT: &str = ".wh.";
const OPAQUE: &str = ".wh..opq";

/// The files of a plain archive. Their bytes are not read.
pub(super) fn files_of(archive: &Extent) -> Result<Tree> {
    let (mut tree, allowance) = (Tree::new(Variables::new()), Cell::new(0));
    let mut reader = Archive::new(Rationed { stream: archive.clone(), allowance: &allowance });
    let entries = reader.entries_with_seek().map_err(damaged)?;
    let read = put_entries(entries, &allowance, &mut tree, |entry| in_place(archive, entry));
    // Zeros end a whole archive. Without them, a part that is missing may have been cut off.
    let last_block = archive.part(archive.size().saturating_sub(BLOCK_BYTES), BLOCK_BYTES);
    let last_block = last_block.head(BLOCK_BYTES).map_err(Error::unreadable)?;
    let is_whole =
        archive.size().is_multiple_of(BLOCK_BYTES) && last_block.iter().all(|&it| it == 0);
    if is_whole { read.map(|()| tree) } else { Err(BadImage::Cut.into()) }
}

/// Lays a layer over the tree. `keep` says where a file's bytes can be read later.
pub(crate) fn lay_over(
    tree: &mut Tree,
    layer: &mut dyn Read,
    mut keep: impl FnMut(&mut dyn Read, u64, u64) -> Result<Extent>,
) -> Result<()> {
    // `umoci insert` ends a layer with the last byte of its last file, and container runtimes take that.
    let mut padded = layer.chain(io::repeat(0).take(2 * BLOCK_BYTES));
    let (allowance, mut last_padding) = (Cell::new(0), 0);
    let mut reader = Archive::new(Rationed { stream: &mut padded, allowance: &allowance });
    tree.start_layer();
    put_entries(reader.entries().map_err(damaged)?, &allowance, tree, |entry| {
        let (offset, size) = (entry.raw_file_position(), entry.size());
        last_padding = size.wrapping_neg() % BLOCK_BYTES;
        keep(entry, offset, size)
    })?;
    // The zeros may stand for that file's padding and the closing block, and never for its content.
    let added = 2 * BLOCK_BYTES - padded.get_ref().1.limit();
    if added > last_padding + BLOCK_BYTES { Err(BadImage::Cut.into()) } else { Ok(()) }
}

fn in_place<R: Read>(archive: &Extent, entry: &Entry<'_, R>) -> Result<Extent> {
    part_of(archive, entry.raw_file_position(), entry.size())
}

pub(super) fn part_of(archive: &Extent, offset: u64, size: u64) -> Result<Extent> {
    match offset.checked_add(size) {
        Some(end) if end <= archive.size() => Ok(archive.part(offset, size)),
        _ => Err(BadImage::Cut.into()),
    }
}

fn put_entries<R: Read>(
    entries: Entries<'_, R>,
    allowance: &Cell<u64>,
    tree: &mut Tree,
    mut keep: impl FnMut(&mut Entry<'_, R>) -> Result<Extent>,
) -> Result<()> {
    allowance.set(MAX_HEADER_BYTES);
    let mut special_files = HashSet::default();
    for entry in entries {
        let mut entry = entry.map_err(|error| match allowance.get() {
            0 => Limit::EntryHeader(MAX_HEADER_BYTES).into(),
            _ => damaged(error),
        })?;
        // What `keep` leaves unread of a file is read on the way to the next header.
        let is_file =
            matches!(entry.header().entry_type(), EntryType::Regular | EntryType::Continuous);
        allowance.set(MAX_HEADER_BYTES.saturating_add(if is_file { entry.size() } else { 0 }));
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let bytes = is_file.then(|| keep(&mut entry)).transpose();
        let put = bytes.and_then(|bytes| put(tree, &path, &mut entry, bytes, &mut special_files));
        put.map_err(|error| error.at(path.chars().take(200).collect::<String>()))?;
    }
    Ok(())
}

fn put<R: Read>(
    tree: &mut Tree,
    path: &str,
    entry: &mut Entry<'_, R>,
    bytes: Option<Extent>,
    special_files: &mut HashSet<PathBuf>,
) -> Result<()> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    if let Some(hidden) = name.strip_prefix(WHITEOUT) {
        return tree.hide_lower(folder, Some(hidden).filter(|&it| it != OPAQUE));
    }
    // In the POSIX format, a sparse file looks like a plain one with other bytes.
    let mut extended = entry.pax_extensions().map_err(damaged)?.into_iter().flatten().flatten();
    if extended.any(|it| it.key_bytes().starts_with(b"GNU.sparse.")) {
        return Err(BadImage::Sparse.into());
    }
    let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
    let content = match (entry.header().entry_type(), bytes) {
        (_, Some(_)) if name.is_empty() => Content::Folder,
        (_, Some(bytes)) => Content::File(bytes, modified(entry).map_err(damaged)?),
        (EntryType::Directory, _) => Content::Folder,
        (EntryType::Symlink, _) => Content::Link(target.into()),
        (EntryType::Link, _)
            if special_files.contains(Path::new(target.trim_start_matches("./"))) =>
        {
            return tree.hide_lower(folder, Some(name));
        }
        (EntryType::Link, _) => return tree.put_hard_link(path, &target),
        (EntryType::GNUSparse, _) => return Err(BadImage::Sparse.into()),
        // No launch reads a device or a pipe, but it still replaces what was there.
        _ => {
            tree.count_name(path.len())?;
            special_files.insert(path.trim_start_matches("./").into());
            return tree.hide_lower(folder, Some(name));
        }
    };
    // Some tools leave the owner blank, which stands for root.
    let header = entry.header();
    let [owner, group] = [header.uid(), header.gid()].map(|id| id.unwrap_or(0) as u32);
    tree.put(path, content, Permissions { owner, group, mode: header.mode().unwrap_or(0) as u16 })
}

/// In whole seconds, as the JVM compares it. An extended header is more exact than the plain one, which may be rounded up.
fn modified<R: Read>(entry: &mut Entry<'_, R>) -> io::Result<i64> {
    let mut extended = entry.pax_extensions()?.into_iter().flatten().flatten();
    let exact = extended
        .find(|it| it.key() == Ok("mtime"))
        .and_then(|it| it.value().ok()?.split('.').next()?.parse().ok());
    exact.map_or_else(|| entry.header().mtime().map(u64::cast_signed), Ok)
}

pub(super) fn damaged(error: io::Error) -> Error {
    Error::new(BadImage::Damaged(error))
}

/// A stream that fails once its allowance of bytes is spent.
struct Rationed<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let bytes = self.stream.read(buffer)?;
        self.allowance.set(self.allowance.get().saturating_sub(bytes as u64));
        Ok(bytes)
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.allowance.set(MAX_HEADER_BYTES);
        self.stream.seek(to)
    }
}
