//! Turns Ctrl-C into an error, so that each process is stopped on the way out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts;

use super::error::NotMeasured;
use crate::error::{Error, Result};

pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> Result<Self> {
        let flag = Arc::default();
        #[cfg(unix)]
        let signals = consts::TERM_SIGNALS.iter().chain([&consts::SIGHUP]);
        #[cfg(not(unix))]
        let signals = consts::TERM_SIGNALS;
        for &signal in signals {
            signal_hook::flag::register(signal, Arc::clone(&flag)).map_err(Error::unreadable)?;
        }
        Ok(Self(flag))
    }

    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(NotMeasured::Interrupted.into()) } else { Ok(()) }
    }
}
