//! The log of a precompiler: a line for each method, if it is verbose, and then one for the pass.

use std::io::Read;
use std::mem;
use std::path::Path;

use super::passes::{LoggedPass, PrecompilerLog};
use crate::error::Result;
use crate::files::{Source, Stream};
use crate::production::log::events;
use crate::production::{BadLog, Marker, Name, text_at_end_of};
use crate::select::error::BadPrecompilerLog;
use crate::training::CodeLevel;

/// Room for some 500,000 methods.
const MAX_BYTES: usize = 128 << 20;
/// About what each entry takes besides its text.
const OVERHEAD: usize = 64;

enum Event {
    Method(String),
    Request(String),
    Pass { level: String, successful: usize, total: usize },
}

const MARKERS: [Marker<Event>; 4] = [
    ("request ", request),
    (" Compiled ", method),
    ("Precompilation for level ", pass),
    ("AOT Compilation for level ", pass),
];

/// `[   4] T5 Compiled int java.lang.String.hashCode() [0x9d0e5360 -> 0x9d0e5360] [0] (success)`
fn method(before: &[u8], after: &[u8]) -> Option<Event> {
    let before = text_at_end_of(before);
    let (_, level) = before.rsplit_once("] T")?;
    let line = Name::at_start_of(after).whole;
    let (signature, _) = line.split_once(") [").filter(|_| level.parse::<u8>().is_ok())?;
    Some(Event::Method(format!("{signature})")))
}

/// `aot_compile_for_preload: AP4 java.lang.Object::<init>()V (MTD invoke: 22137, backedge: 0)`.
/// Assembly's own compiles have no `A` before their tier.
fn request(_: &[u8], after: &[u8]) -> Option<Event> {
    let line = Name::at_start_of(after).whole;
    let (level, rest) = line.split_once(": ")?.1.trim_start().split_once(' ')?;
    let tier = level.strip_prefix('A')?.trim_start_matches('P');
    let method =
        [" (MTD ", " (MC "].iter().fold(rest, |it, end| it.split(end).next().unwrap_or(it));
    (tier.parse::<u8>().is_ok() && method.contains("::"))
        .then(|| Event::Request(method.trim().into()))
}

/// `2 finished (175 successful out of 175 total)`
fn pass(_: &[u8], after: &[u8]) -> Option<Event> {
    let line = Name::at_start_of(after).whole;
    let (level, rest) = line.split_once(" finished (")?;
    let (successful, total) = rest.split_once(" total)")?.0.split_once(" successful out of ")?;
    Some(Event::Pass {
        level: level.into(),
        successful: successful.parse().ok()?,
        total: total.parse().ok()?,
    })
}

impl PrecompilerLog {
    /// Reads what `-Xlog:precompile` or `-Xlog:aot+compilation` wrote at assembly, gzipped or not.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has no pass, or has only a part of one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_source(&Source::File(path.as_ref().into()))
    }

    pub(crate) fn from_source(source: &Source) -> Result<Self> {
        source.stream(|log| Self::from_reader(log))
    }

    /// As [`open`](Self::open), from any reader.
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn from_reader(log: impl Read) -> Result<Self> {
        let (mut passes, mut methods, mut bytes) = (Vec::new(), Vec::new(), 0);
        let (mut requests, mut lists_requests) = (Vec::new(), false);
        events::read(log, &MARKERS, |event| {
            bytes += OVERHEAD;
            match event {
                Event::Method(method) => {
                    bytes += method.len();
                    methods.push(method);
                }
                Event::Request(method) => {
                    bytes += method.len();
                    requests.push(method);
                }
                Event::Pass { level, successful, total } => {
                    let (compiled, requested) = (mem::take(&mut methods), mem::take(&mut requests));
                    lists_requests |= compiled.is_empty() && !requested.is_empty();
                    passes.push(LoggedPass {
                        level: level_named(&level)?,
                        total,
                        failed: total.saturating_sub(successful),
                        methods: Some(if compiled.is_empty() { requested } else { compiled }),
                    });
                }
            }
            if bytes > MAX_BYTES { Err(BadLog::TooManyNames.into()) } else { Ok(()) }
        })?;
        if passes.is_empty() {
            return Err(BadPrecompilerLog::NoPass.into());
        }
        let listed = |pass: &LoggedPass| pass.methods.as_ref().map_or(0, Vec::len);
        let is_whole = |pass: &LoggedPass| {
            listed(pass) <= pass.total
                && pass.unlisted() <= if lists_requests { pass.failed } else { 0 }
        };
        if !methods.is_empty() || !requests.is_empty() {
            return Err(BadPrecompilerLog::EndsInPass.into());
        } else if passes.iter().all(|pass| listed(pass) == 0) {
            passes.iter_mut().for_each(|pass| pass.methods = None);
        } else if let Some(pass) = passes.iter().find(|pass| !is_whole(pass)) {
            return Err(BadPrecompilerLog::PartOfPass {
                level: pass.level.number(),
                listed: listed(pass),
                total: pass.total,
            }
            .into());
        }
        // The preload pass is `A5`. A build that calls it `A4`, as its code is, has it first.
        if let [first, rest @ ..] = &mut passes[..]
            && first.level == CodeLevel::A4
            && rest.iter().any(|pass| pass.level == CodeLevel::A4)
            && rest.iter().all(|pass| pass.level != CodeLevel::PRELOAD)
        {
            first.level = CodeLevel::PRELOAD;
        }
        Ok(Self { passes })
    }
}

fn level_named(name: &str) -> Result<CodeLevel> {
    match name.contains(['P', 'p']) {
        true => Ok(CodeLevel::PRELOAD),
        false => name.parse().map_err(|_| BadPrecompilerLog::UnknownLevel(name.into()).into()),
    }
}
