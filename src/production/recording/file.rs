//! A recording is a row of chunks, each whole in itself.

use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use binrw::BinRead;
use foldhash::HashSet;
use tempfile::SpooledTempFile;

use super::chunk;
use super::samples::Recording;
use super::tally::{MAX_NAME_BYTES, Tally};
use super::values::Fault;
use crate::error::{Error, Result};
use crate::files::{Packing, Source, Stream};
use crate::production::error::BadRecording;
use crate::training::RepeatedNames;

pub(crate) const MAGIC: &[u8] = b"FLR\0";
const HEADER_BYTES: u64 = 68;
const COMPRESSED_NUMBERS: u8 = 1;
/// A JDK starts a new chunk at 12 MB. A much larger one is read from a temporary file, which a browser lacks.
const CHUNK_BYTES_IN_MEMORY: usize =
    if cfg!(target_family = "wasm") { usize::MAX } else { 32 << 20 };
const MAX_CHUNK_BYTES: u64 = 4 << 30;

#[derive(BinRead)]
#[br(big, magic = b"FLR\0")]
struct ChunkHeader {
    major: u16,
    minor: u16,
    size: u64,
    #[br(pad_before = 8)]
    metadata: u64,
    /// Not 0 while the JVM is still writing the chunk.
    #[br(pad_before = 32)]
    generation: u8,
    #[br(pad_before = 2)]
    flags: u8,
}

impl Recording {
    /// Reads what JDK Flight Recorder or async-profiler wrote, gzipped or not.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is no recording, is cut short or damaged, or has no samples.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_parts([path])
    }

    /// As [`open`](Self::open), adding up several files.
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn open_parts(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let sources = paths.into_iter().map(|path| Source::File(path.as_ref().into()));
        Self::from_sources(&Vec::from_iter(sources))
    }

    /// As [`open`](Self::open), from any reader.
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn from_reader(recording: impl Read) -> Result<Self> {
        read_file(recording, "the recording".into(), &mut SeenChunks::default())
    }

    pub(crate) fn from_sources(sources: &[impl Stream]) -> Result<Self> {
        let (mut seen, mut files) = (SeenChunks::default(), Vec::new());
        for source in sources {
            files.push(source.stream(|file| read_file(file, source.to_string(), &mut seen))?);
        }
        match files.len() {
            0 => Err(BadRecording::NoSamples.into()),
            1 => Ok(files.remove(0)),
            _ => Tally::sum(files).map_err(|_| BadRecording::TooManyNames(MAX_NAME_BYTES).into()),
        }
    }
}

/// Their headers, which have the time of a chunk to the nanosecond. Two dumps of one JVM share their earlier chunks.
type SeenChunks = HashSet<Vec<u8>>;

fn read_file(file: impl Read, name: String, seen: &mut SeenChunks) -> Result<Recording> {
    let mut tally = Tally::default();
    read(file, &mut tally, seen)?;
    let recording = tally.finish(name);
    let has_samples = recording.methods.iter().any(|method| method.on_top > 0);
    if has_samples || recording.repeated_chunks > 0 {
        Ok(recording)
    } else {
        Err(BadRecording::NoSamples.into())
    }
}

fn read(file: impl Read, tally: &mut Tally, seen: &mut SeenChunks) -> Result<()> {
    let mut file = BufReader::new(file);
    let packing = Packing::of(file.fill_buf().map_err(Error::unreadable)?);
    let mut file = packing.unpack(file)?;
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => BadRecording::Cut.into(),
        _ => packing.error(error),
    };
    for number in 1.. {
        let mut head = Vec::new();
        file.by_ref().take(HEADER_BYTES).read_to_end(&mut head).map_err(unreadable)?;
        if head.is_empty() && number > 1 {
            break;
        }
        let header = ChunkHeader::of(&head, number)?;
        let mut bytes = TemporaryChunk(SpooledTempFile::new(CHUNK_BYTES_IN_MEMORY), false);
        let copied = io::copy(&mut head.chain(&mut file).take(header.size), &mut bytes);
        let TemporaryChunk(bytes, has_failed) = bytes;
        let copied = copied.map_err(|error| match has_failed {
            true => BadRecording::NoTemporaryFile {
                folder: env::temp_dir().display().to_string(),
                why: error.kind(),
            }
            .into(),
            false => unreadable(error),
        });
        if copied? < header.size {
            return Err(BadRecording::Cut.into());
        }
        if !seen.insert(head) {
            tally.count_repeated_chunk();
            continue;
        }
        tally.start_chunk(header.size);
        let read = chunk::read(bytes, HEADER_BYTES..header.size, header.metadata, tally);
        read.map_err(|fault| match fault {
            Fault::Damaged => BadRecording::Damaged(number).into(),
            Fault::TooManyNames => BadRecording::TooManyNames(MAX_NAME_BYTES).into(),
            Fault::RepeatedNames => RepeatedNames.into(),
            Fault::Unreadable(error) => Error::unreadable(error),
        })?;
    }
    Ok(())
}

/// It remembers whether a write failed, since `io::copy` does not say which side did.
struct TemporaryChunk(SpooledTempFile, bool);

impl Write for TemporaryChunk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect_err(|_| self.1 = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl ChunkHeader {
    fn of(head: &[u8], number: usize) -> Result<Self> {
        let refusal = match Self::read(&mut io::Cursor::new(head)) {
            // A JVM that is killed leaves an empty file.
            Err(_) if head.iter().zip(MAGIC).all(|(a, b)| a == b) => BadRecording::Cut,
            Err(_) if number == 1 => BadRecording::NotARecording,
            Err(_) => BadRecording::Damaged(number),
            Ok(it) if it.major != 2 || it.flags & COMPRESSED_NUMBERS == 0 => {
                BadRecording::Version(it.major, it.minor)
            }
            Ok(it) if it.generation != 0 => BadRecording::Cut,
            Ok(it) if it.size > MAX_CHUNK_BYTES => {
                return Err(BadRecording::LargeChunk(MAX_CHUNK_BYTES).into());
            }
            Ok(it) if it.size <= HEADER_BYTES => BadRecording::Damaged(number),
            Ok(it) => return Ok(it),
        };
        Err(refusal.into())
    }
}
