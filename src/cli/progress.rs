//! One line on a terminal, while a long read goes on.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::files::Progress;

/// A read that ends sooner shows nothing.
const PAUSE: Duration = Duration::from_millis(300);

pub(super) fn show(progress: Progress) {
    /// When the read began or was last shown, and the width of what stands on the line.
    static SHOWN: Mutex<Option<(Instant, usize)>> = Mutex::new(None);
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let (since, width) = *shown.get_or_insert_with(|| (Instant::now(), 0));
    match progress {
        Progress::Reading { done, total } if since.elapsed() > PAUSE => {
            let of_total = total.map(|it| format!(" of {}", it / 1_000_000)).unwrap_or_default();
            let line = format!("Reading: {}{of_total} MB", done / 1_000_000);
            let _ = write!(io::stderr(), "\r{line}");
            *shown = Some((Instant::now(), line.len()));
        }
        Progress::Reading { .. } => {}
        Progress::Over => {
            if width > 0 {
                let _ = write!(io::stderr(), "\r{:width$}\r", "");
            }
            *shown = None;
        }
    }
}
