//! A recording is a row of chunks, each whole in itself.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use binrw::BinRead;
use tempfile::SpooledTempFile;

use super::chunk;
use super::tally::{MAX_NAME_BYTES, Tally};
use super::values::Fault;
use crate::error::{BadRecording, Error, Limit, Result};
use crate::model::Recording;
use crate::read::image::Packing;
use crate::read::source::{Source, Stream};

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
        let mut tally = Tally::default();
        read(recording, &mut tally)?;
        with_samples(tally.finish("the recording".into()))
    }

    pub(crate) fn from_sources(sources: &[impl Stream]) -> Result<Self> {
        let mut tally = Tally::default();
        for source in sources {
            source.stream(|file| read(file, &mut tally))?;
        }
        let name = sources.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        with_samples(tally.finish(name.clone())).map_err(|error| error.at(name))
    }
}

fn with_samples(recording: Recording) -> Result<Recording> {
    let has_samples = recording.methods.iter().any(|method| method.on_top > 0);
    if has_samples { Ok(recording) } else { Err(BadRecording::NoSamples.into()) }
}

fn read(file: impl Read, tally: &mut Tally) -> Result<()> {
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
        let mut bytes = SpooledTempFile::new(CHUNK_BYTES_IN_MEMORY);
        let copied = io::copy(&mut head.chain(&mut file).take(header.size), &mut bytes);
        if copied.map_err(unreadable)? < header.size {
            return Err(BadRecording::Cut.into());
        }
        tally.start_chunk(header.size);
        let read = chunk::read(bytes, HEADER_BYTES..header.size, header.metadata, tally);
        read.map_err(|fault| match fault {
            Fault::Damaged => BadRecording::Damaged(number).into(),
            Fault::TooManyNames => Limit::RecordedNames(MAX_NAME_BYTES).into(),
            Fault::RepeatedNames => Limit::RepeatedNames.into(),
            Fault::Unreadable(error) => Error::unreadable(error),
        })?;
    }
    Ok(())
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
            Ok(it) if it.size > MAX_CHUNK_BYTES => return Err(Limit::Chunk(MAX_CHUNK_BYTES).into()),
            Ok(it) if it.size <= HEADER_BYTES => BadRecording::Damaged(number),
            Ok(it) => return Ok(it),
        };
        Err(refusal.into())
    }
}
