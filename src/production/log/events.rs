//! Turns a stream into typed events, in constant memory.
//!
//! The reader looks for the JVM's own words anywhere, not for lines, so whatever a collector wrapped
//! around a line makes no difference, and neither does a line's length.

use std::io::{BufRead, BufReader, Read};

use aho_corasick::{AhoCorasick, Input, MatchKind};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::files::Packing;

const ENDING_BYTES: usize = 64;
const CHUNK_BYTES: usize = 1 << 20;
/// Room for a marker and the longest name that the JVM allows.
const CONTEXT_BYTES: usize = (1 << 16) + 256;

/// What announces an event, and how to read it from the bytes before and after.
pub(crate) type Marker<Event> = (&'static str, fn(&[u8], &[u8]) -> Option<Event>);

/// Reads a log, gzipped or not. Returns its last bytes.
pub(crate) fn read<E>(
    log: impl Read,
    known: &[Marker<E>],
    take: impl FnMut(E) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut log = BufReader::new(log);
    let packing = Packing::of(log.fill_buf().map_err(Error::unreadable)?);
    read_plain(&mut packing.unpack(log)?, known, take)
}

fn read_plain<E>(
    log: &mut dyn Read,
    known: &[Marker<E>],
    mut take: impl FnMut(E) -> Result<()>,
) -> Result<Vec<u8>> {
    // Without a byte-order mark the bytes pass as they are: names are in modified UTF-8.
    let mut log = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(log);
    // Only for a leftmost match does the library search with SIMD.
    let markers = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(known.iter().map(|(text, _)| text))
        .expect("they are few and short");
    let mut window = Vec::with_capacity(CHUNK_BYTES + 2 * CONTEXT_BYTES);
    // What comes before this has been searched, and is kept only as context.
    let mut searched = 0;
    loop {
        let read = log
            .by_ref()
            .take(CHUNK_BYTES as u64)
            .read_to_end(&mut window)
            .map_err(Error::unreadable)?;
        let is_last = read < CHUNK_BYTES;
        // What starts in the tail may end in the next chunk, and is left for then.
        let settled = if is_last { window.len() } else { window.len() - CONTEXT_BYTES };
        let mut previous = 0;
        let mut all = markers.find_iter(Input::new(&window).range(searched..)).peekable();
        while let Some(found) = all.next_if(|found| found.start() < settled) {
            let (_, event) = known[found.pattern().as_usize()];
            // Each sees only the text between its neighbours, so a log without line ends stays quick.
            let start = found.start().saturating_sub(CONTEXT_BYTES).max(previous);
            let next = all.peek().map_or(window.len(), |next| next.start());
            let end = next.min(found.start() + CONTEXT_BYTES);
            event(&window[start..found.start()], &window[found.end()..end])
                .map_or(Ok(()), &mut take)?;
            previous = found.end();
        }
        if is_last {
            return Ok(window.split_off(window.len().saturating_sub(ENDING_BYTES)));
        }
        window.drain(..settled - CONTEXT_BYTES);
        searched = CONTEXT_BYTES;
    }
}

#[cfg(test)]
mod tests {
    use super::super::lines::{Event, MARKERS};
    use super::*;

    #[test]
    fn an_event_is_read_once_wherever_a_chunk_ends() {
        for edge in [CHUNK_BYTES - CONTEXT_BYTES, CHUNK_BYTES] {
            for before in edge - 44..edge + 2 {
                let log = [
                    "x".repeat(before),
                    "\nReplay training: a.Bc\nd.E source: jrt:/f\n".into(),
                    "x".repeat(CHUNK_BYTES),
                ]
                .concat();
                let mut names = Vec::new();
                let take = |event| {
                    match event {
                        Event::ClassInitialised(name) => names.push(name.whole),
                        Event::ClassLoaded { class, .. } => names.push(class),
                        _ => {}
                    }
                    Ok(())
                };
                read(log.as_bytes(), &MARKERS, take).unwrap();
                assert_eq!(names, ["a.Bc", "d.E"], "after {before} bytes");
            }
        }
    }
}
