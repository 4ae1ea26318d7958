//! Reads one layer from end to end: for its entries, and for its digest.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::iter;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::archive::{self, damaged};
use super::manifests::{Layer, Stated};
use super::tree::Tree;
use crate::deployment::error::BadImage;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{
    BUFFER_BYTES, Extent, Meter, Packing, no_temporary_file, temporary_file, with_helpers,
};

/// Lays layers over a tree. A file of a plain layer stays in the archive. That of a packed one goes
/// to a temporary file, since only the last layer settles which files the launch needs.
pub(super) struct Unpacker<'a> {
    meter: &'a Meter,
    spool: Option<Spool>,
}

impl<'a> Unpacker<'a> {
    pub fn new(meter: &'a Meter) -> Self {
        Self { meter, spool: None }
    }

    /// Hashing is most of the work for a plain layer, so other threads do that meanwhile.
    pub fn lay_all_over(&mut self, tree: &mut Tree, layers: &[Layer]) -> Result<()> {
        let plain = layers.iter().enumerate();
        let plain = Vec::from_iter(plain.filter(|(_, it)| packing_of(it) == Ok(Packing::Plain)));
        let (next, is_too_large) = (AtomicUsize::new(0), AtomicBool::new(false));
        let lay = || {
            let lay_one =
                |layer: &Layer| self.lay_over(tree, layer).map_err(|it| it.at(&layer.path));
            let laid = layers.iter().try_for_each(lay_one);
            is_too_large
                .store(laid.as_ref().is_err_and(|it| it.kind() == ErrorKind::TooLarge), Relaxed);
            laid
        };
        let first_wrong_digest = || {
            let mut taken = iter::from_fn(|| plain.get(next.fetch_add(1, Relaxed)));
            taken.find_map(|&(at, layer)| {
                Some((at, check_digest(layer, &is_too_large).err()?.at(&layer.path)))
            })
        };
        let (laid, wrong) = with_helpers(plain.len().min(HASHING_THREADS), lay, first_wrong_digest);
        // A wrong digest explains any other damage, so it is told first.
        match wrong.into_iter().flatten().min_by_key(|&(at, _)| at) {
            Some((_, error)) if !is_too_large.into_inner() => Err(error),
            _ => laid,
        }
    }

    fn lay_over(&mut self, tree: &mut Tree, layer: &Layer) -> Result<()> {
        let packing = packing_of(layer)?;
        let mut stored = self.meter.stored(layer.bytes.clone());
        match &layer.digest {
            _ if packing == Packing::Plain => self.read(tree, &mut stored, layer, packing),
            Stated::AsStored(digest) => {
                let mut stored = digest.checker(stored)?;
                let read = self.read(tree, &mut unpacked(packing, &mut stored)?, layer, packing);
                if read.as_ref().is_err_and(|error| error.kind() == ErrorKind::TooLarge) {
                    return read;
                }
                io::copy(&mut stored, &mut io::sink()).map_err(Error::unreadable)?;
                stored.finish().and(read)
            }
            Stated::Unpacked(digest) => {
                let mut plain = digest.checker(unpacked(packing, &mut stored)?)?;
                self.read(tree, &mut plain, layer, packing)?;
                plain.finish()
            }
        }
    }

    fn read(
        &mut self,
        tree: &mut Tree,
        plain: &mut dyn Read,
        layer: &Layer,
        packing: Packing,
    ) -> Result<()> {
        let mut plain = BufReader::with_capacity(BUFFER_BYTES, self.meter.unpacked(plain));
        let laid = archive::lay_over(tree, &mut plain, |content, offset, size| {
            // The buffer has counted the start of this file already.
            self.meter.require_room(size.saturating_sub(BUFFER_BYTES as u64))?;
            match (packing, &mut self.spool) {
                (Packing::Plain, _) => archive::part_of(&layer.bytes, offset, size),
                (_, Some(spool)) => spool.append(content, size),
                (_, spool) => spool.insert(Spool::new()?).append(content, size),
            }
        });
        // The digest covers the padding after the last entry too.
        let read = laid.and_then(|()| {
            let padding = io::copy(&mut plain.take(MAX_PADDING_BYTES), &mut io::sink());
            padding.map_err(|error| packing.error(error))
        });
        // A limit that cut the stream off looks like damage to its reader.
        self.meter.require_room(0).and(read)?;
        self.spool.iter_mut().try_for_each(|spool| spool.writer.flush()).map_err(no_temporary_file)
    }
}

fn packing_of(layer: &Layer) -> Result<Packing> {
    match &layer.bytes.head(10).map_err(Error::unreadable)?[..] {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Err(BadImage::OtherPacking("xz").into()),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y'] => {
            Err(BadImage::OtherPacking("bzip2").into())
        }
        head => Ok(Packing::of(head)),
    }
}

/// Checks a plain layer, whose two digests are the same.
fn check_digest(layer: &Layer, is_needless: &AtomicBool) -> Result<()> {
    let (Stated::AsStored(digest) | Stated::Unpacked(digest)) = &layer.digest;
    let (mut checker, mut buffer) = (digest.checker(layer.bytes.clone())?, vec![0; BUFFER_BYTES]);
    while checker.read(&mut buffer).map_err(Error::unreadable)? > 0 && !is_needless.load(Relaxed) {}
    checker.finish()
}

const HASHING_THREADS: usize = 3;
/// `tar` pads to 10 KiB by default.
const MAX_PADDING_BYTES: u64 = 16 << 20;

fn unpacked<'a>(packing: Packing, stored: &'a mut dyn Read) -> Result<Box<dyn Read + 'a>> {
    packing.unpack(BufReader::with_capacity(BUFFER_BYTES, stored))
}

/// The files of all packed layers, one after the other. None is read before the last is written.
struct Spool {
    writer: BufWriter<File>,
    bytes: Extent,
    end: u64,
    buffer: Vec<u8>,
}

impl Spool {
    fn new() -> Result<Self> {
        let file = temporary_file()?;
        let bytes = file.try_clone().and_then(Extent::of_file).map_err(no_temporary_file)?;
        let writer = BufWriter::with_capacity(BUFFER_BYTES, file);
        Ok(Self { writer, bytes, end: 0, buffer: vec![0; BUFFER_BYTES] })
    }

    fn append(&mut self, content: &mut dyn Read, size: u64) -> Result<Extent> {
        let start = self.end;
        while self.end < start + size {
            let bytes = content.read(&mut self.buffer).map_err(damaged)?;
            if bytes == 0 {
                return Err(BadImage::Cut.into());
            }
            self.writer.write_all(&self.buffer[..bytes]).map_err(no_temporary_file)?;
            self.end += bytes as u64;
        }
        Ok(self.bytes.part(start, size))
    }
}
