//! The logs of a production run, and of a precompiler.

mod events;
mod lines;
mod name;
mod precompiler;
mod production;

/// Whether these bytes have any of the JVM's lines that a production log is read for.
#[cfg(feature = "web")]
pub(super) fn has_events(head: &[u8]) -> bool {
    let mut has_events = false;
    let read = events::read(head, &lines::MARKERS, |_| {
        has_events = true;
        Ok(())
    });
    read.is_ok() && has_events
}
