//! Turns a stream into typed events, in constant memory.
//!
//! It looks for the JVM's own words anywhere, not for lines, so whatever a collector wrapped
//! around a line makes no difference, and neither does a line's length.

use std::io::Read;

use aho_corasick::AhoCorasick;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::name::Name;
use crate::error::Result;
use crate::read::text::unreadable;

const CHUNK_BYTES: usize = 1 << 20;
/// Room for a marker and the longest name that the JVM allows.
const LOOKAHEAD_BYTES: usize = (1 << 16) + 256;

pub(super) enum Event {
    ClassInitialised(Name),
    CacheRejected,
}

/// What announces an event, and how to read it from the bytes that follow.
type Marker = (&'static str, fn(&[u8]) -> Event);

const MARKERS: [Marker; 2] = [
    ("Replay training: ", |rest| Event::ClassInitialised(Name::at_start_of(rest))),
    ("Unable to map shared spaces", |_| Event::CacheRejected),
];

pub(super) fn read(log: impl Read, mut take: impl FnMut(Event) -> Result<()>) -> Result<()> {
    // Without a byte-order mark the bytes pass as they are: names are in modified UTF-8.
    let mut log = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(log);
    let markers = AhoCorasick::new(MARKERS.map(|(text, _)| text)).expect("they are few and short");
    let mut window = Vec::with_capacity(CHUNK_BYTES + LOOKAHEAD_BYTES);
    loop {
        let read =
            log.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut window).map_err(unreadable)?;
        let is_last = read < CHUNK_BYTES;
        // What starts in the tail may end in the next chunk, and is left for then.
        let settled = if is_last { window.len() } else { window.len() - LOOKAHEAD_BYTES };
        for found in markers.find_iter(&window).take_while(|found| found.start() < settled) {
            let (_, event) = MARKERS[found.pattern().as_usize()];
            take(event(&window[found.end()..window.len().min(found.start() + LOOKAHEAD_BYTES)]))?;
        }
        if is_last {
            return Ok(());
        }
        window.drain(..settled);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_is_read_once_wherever_a_chunk_ends() {
        for edge in [CHUNK_BYTES - LOOKAHEAD_BYTES, CHUNK_BYTES] {
            for before in edge - 30..edge + 2 {
                let log =
                    ["x".repeat(before), "Replay training: a.Bc\n".into(), "x".repeat(CHUNK_BYTES)]
                        .concat();
                let mut names = Vec::new();
                let take = |event| {
                    if let Event::ClassInitialised(name) = event {
                        names.push(name.whole);
                    }
                    Ok(())
                };
                read(log.as_bytes(), take).unwrap();
                assert_eq!(names, ["a.Bc"], "after {before} bytes");
            }
        }
    }
}
