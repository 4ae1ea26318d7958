//! A recording is a row of chunks, each whole in itself.

use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use binrw::BinRead;
use foldhash::HashSet;

use super::chunk::Index;
use super::samples::Recording;
use super::schema::Schema;
use super::tally::{MAX_NAME_BYTES, Tally};
use super::values::{Fault, Parsed};
use crate::error::{Error, Result};
use crate::files::{BUFFER_BYTES, Bytes, Extent, Packing, Source, Stream, side_by_side};
use crate::production::error::BadRecording;
use crate::training::RepeatedNames;

pub(crate) const MAGIC: &[u8] = b"FLR\0";
const HEADER_BYTES: u64 = 68;
const COMPRESSED_NUMBERS: u8 = 1;
/// A JDK starts a new chunk at 12 MB. A much larger one is read from a temporary file, which a browser lacks.
const CHUNK_BYTES_IN_MEMORY: u64 = 32 << 20;
const USUAL_CHUNK_BYTES: u64 = 16 << 20;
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
    let mut chunks =
        Chunks { file: packing.unpack(file)?, packing, seen, count: 0, last_schema: None };
    // Finding the constants is half of the work, and needs nothing of another chunk.
    while let Some(first) = chunks.next(tally)? {
        let second = chunks.next(tally)?;
        let (first_index, second_index) =
            side_by_side(|| first.index(), || second.as_ref().map(Chunk::index));
        for (chunk, index) in
            [(&first, first_index)].into_iter().chain(second.iter().zip(second_index))
        {
            tally.start_chunk(chunk.events.len() as u64);
            index
                .and_then(|it| it.add_to(tally, &chunk.schema))
                .map_err(|fault| refusal(fault, chunk.number))?;
        }
    }
    Ok(())
}

struct Chunk {
    /// From 1.
    number: usize,
    events: Bytes,
    schema: Arc<Schema>,
}

impl Chunk {
    fn index(&self) -> Parsed<Index<'_>> {
        Index::of(&self.events, &self.schema)
    }
}

struct Chunks<'a> {
    file: Box<dyn Read + 'a>,
    packing: Packing,
    seen: &'a mut SeenChunks,
    count: usize,
    /// With the bytes that declare it.
    last_schema: Option<(Vec<u8>, Arc<Schema>)>,
}

impl Chunks<'_> {
    /// One that was seen before is only counted.
    fn next(&mut self, tally: &mut Tally) -> Result<Option<Chunk>> {
        let packing = self.packing;
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::UnexpectedEof => BadRecording::Cut.into(),
            _ => packing.error(error),
        };
        loop {
            let mut head = Vec::new();
            self.file.by_ref().take(HEADER_BYTES).read_to_end(&mut head).map_err(unreadable)?;
            if head.is_empty() && self.count > 0 {
                return Ok(None);
            }
            self.count += 1;
            let header = ChunkHeader::of(&head, self.count)?;
            let mut body = self.file.by_ref().take(header.size - HEADER_BYTES);
            let events = if header.size <= CHUNK_BYTES_IN_MEMORY || cfg!(target_family = "wasm") {
                let mut bytes = Vec::with_capacity(header.size.min(USUAL_CHUNK_BYTES) as usize);
                body.read_to_end(&mut bytes).map_err(unreadable)?;
                Bytes::Owned(bytes)
            } else {
                through_a_file(&mut body, unreadable)?
            };
            if body.limit() > 0 {
                return Err(BadRecording::Cut.into());
            }
            if self.seen.insert(head) {
                let schema = self
                    .schema(&events, header.metadata)
                    .map_err(|fault| refusal(fault, self.count))?;
                return Ok(Some(Chunk { number: self.count, events, schema }));
            }
            tally.count_repeated_chunk();
        }
    }

    /// `metadata` is the offset in the chunk of the event that declares its types.
    fn schema(&mut self, events: &[u8], metadata: u64) -> Parsed<Arc<Schema>> {
        let start = metadata.checked_sub(HEADER_BYTES).and_then(|it| usize::try_from(it).ok());
        let declarations =
            Schema::declarations_in(start.and_then(|at| events.get(at..)).unwrap_or_default())?;
        let known = match self.last_schema.take().filter(|(bytes, _)| bytes == declarations) {
            Some(known) => known,
            None => (declarations.into(), Arc::new(Schema::read(declarations)?)),
        };
        Ok(self.last_schema.insert(known).1.clone())
    }
}

fn refusal(fault: Fault, chunk: usize) -> Error {
    match fault {
        Fault::Damaged => BadRecording::Damaged(chunk).into(),
        Fault::TooManyNames => BadRecording::TooManyNames(MAX_NAME_BYTES).into(),
        Fault::RepeatedNames => RepeatedNames.into(),
    }
}

fn through_a_file(chunk: &mut impl Read, unreadable: impl Fn(io::Error) -> Error) -> Result<Bytes> {
    let no_room = |error: io::Error| {
        let folder = env::temp_dir().display().to_string();
        Error::new(BadRecording::NoTemporaryFile { folder, why: error.kind() })
    };
    let mut file = tempfile::tempfile().map_err(no_room)?;
    // `io::copy` would not say which side has failed.
    let mut chunk = BufReader::with_capacity(BUFFER_BYTES, chunk);
    while let bytes @ [_, ..] = chunk.fill_buf().map_err(&unreadable)? {
        let length = bytes.len();
        file.write_all(bytes).map_err(no_room)?;
        chunk.consume(length);
    }
    Bytes::of(Extent::of_file(file).map_err(no_room)?)
}

impl ChunkHeader {
    fn of(head: &[u8], number: usize) -> Result<Self> {
        let refusal = match Self::read(&mut io::Cursor::new(head)) {
            // A JVM that is killed leaves an empty file.
            Err(_) if head.iter().zip(MAGIC).all(|(a, b)| a == b) => BadRecording::Cut,
            Err(_) if number == 1 => match head {
                [b'P', b'K', 3, 4, ..] => BadRecording::Packed("a zip file", "unzip"),
                [0x04, 0x22, 0x4d, 0x18, ..] => BadRecording::Packed("an LZ4 file", "unlz4"),
                _ => BadRecording::NotARecording,
            },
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
