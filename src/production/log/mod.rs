//! The logs of a production run, and of a precompiler.

mod decorations;
pub(crate) mod events;
mod inlining;
mod lines;
pub(crate) mod name;
mod production;
mod stopwatch;

/// Whether these bytes have any of the JVM's lines that a production log is read for.
#[cfg(feature = "web")]
pub(crate) fn has_events(head: &[u8]) -> bool {
    let mut has_events = false;
    let read = events::read(head, &lines::MARKERS, |_| {
        has_events = true;
        Ok(())
    });
    read.is_ok() && has_events
}
