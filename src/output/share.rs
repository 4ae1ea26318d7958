//! Parts of a whole.

/// 0 if there is no whole.
pub(crate) fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Share {
    pub part: usize,
    pub whole: usize,
}

impl Share {
    pub fn percent(self) -> f64 {
        percent(self.part as u64, self.whole as u64)
    }
}
