//! The time and the thread that `-Xlog` puts before a line.

use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Decorations {
    /// By the finest clock that the line has.
    pub time: Option<Duration>,
    pub thread: Option<u64>,
}

impl Decorations {
    /// `[0.108s][108246119ns][7987][nmethod,install] `. The JVM writes finer clocks later, and the thread after the process.
    pub fn of(head: &str) -> Self {
        let mut found = Self::default();
        for field in head.split('[').filter_map(|it| Some(it.split_once(']')?.0.trim())) {
            let number = field.trim_end_matches(char::is_alphabetic);
            match (&field[number.len()..], number.parse()) {
                ("", Ok(id)) => found.thread = Some(id),
                ("ns", Ok(nanos)) => found.time = Some(Duration::from_nanos(nanos)),
                ("ms", Ok(millis)) => found.time = Some(Duration::from_millis(millis)),
                ("s", _) => {
                    // The JVM follows the locale, which may have a decimal comma.
                    let seconds = number.replace(',', ".").parse().ok();
                    found.time = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
                }
                _ => {}
            }
        }
        found
    }
}
