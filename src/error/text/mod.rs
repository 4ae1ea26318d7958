//! Every error in words. A value from a file or a path cannot start a line of its own.

mod cache;
mod deployment;
mod invalid;
mod misfit;

use std::error::Error as _;
use std::fmt;

pub(crate) use self::cache::untrained;
use crate::error::{
    BadFile, BadImage, BadLaunch, Cause, Error, ErrorKind, Limit, NotACache, Unavailable,
    UnknownBuild, Untrained,
};
use crate::output::Printable;
use crate::select::CURRENT_RULE;

const HOW_TO_RECORD: &str = ". To record a cache with training data, use JDK 25 or later:\n    \
                             java -XX:AOTCacheOutput=app.aot -jar app.jar";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source().map(ToString::to_string).unwrap_or_default();
        let sentence = match &*self.cause {
            Cause::Io(cause) => cache::io(cause, &source),
            Cause::NotACache(cause) => cache::not_a_cache(cause),
            Cause::Untrained(why) => format!("no training data: {}", untrained(why)),
            Cause::UntrainedSection(section, why) => {
                format!("its {section} cannot be read: {}", untrained(why))
            }
            Cause::Damage(cause) => cache::damage(cause, &source),
            Cause::UnknownBuild(cause) => cache::unknown_build(cause),
            Cause::Unavailable(cause) => cache::unavailable(cause),
            Cause::Limit(cause) => cache::limit(cause),
            Cause::BadValue(cause) => invalid::bad_value(cause),
            Cause::BadFile(cause) => invalid::bad_file(cause),
            Cause::BadLog(cause) => invalid::bad_log(cause),
            Cause::BadRecording(cause) => invalid::bad_recording(cause),
            Cause::BadLaunch(cause) => invalid::bad_launch(cause),
            Cause::BadImage(cause) => deployment::bad_image(cause, &source),
            Cause::BadProcess(cause) => deployment::bad_process(cause),
            Cause::Worded(_, sentence) => sentence.clone(),
        };
        self.places.iter().rev().try_for_each(|place| write!(f, "{}: ", Printable(place)))?;
        Printable(&sentence).fmt(f)?;
        // After these three, the usual command for training would end the same way.
        if let Cause::Untrained(why) = &*self.cause
            && !matches!(
                why,
                Untrained::Zgc | Untrained::WideClassPointers | Untrained::NoModuleGraph(_)
            )
        {
            f.write_str(HOW_TO_RECORD)?;
        }
        self.details.iter().try_for_each(|line| write!(f, "\n    {}", Printable(line)))
    }
}

impl Error {
    pub(crate) fn worded(kind: ErrorKind, sentence: impl Into<String>) -> Self {
        Self::new(Cause::Worded(kind, sentence.into()))
    }

    pub(crate) fn invalid(sentence: impl Into<String>) -> Self {
        Self::worded(ErrorKind::Invalid, sentence)
    }

    /// Its text, and then a way out that takes a command or a flag. The library names neither.
    pub(crate) fn with_remedy(&self) -> String {
        let remedy = match &*self.cause {
            Cause::UnknownBuild(UnknownBuild::NotInferred { .. }) => {
                ". Describe that build with --layout FILE: see docs/layouts.md"
            }
            Cause::UnknownBuild(UnknownBuild::DoesNotFit { .. }) => {
                ". Without --layout, `aotscope layout CACHE` prints one that does"
            }
            Cause::Unavailable(
                Unavailable::OpenFields { .. } | Unavailable::NotInSnapshot { .. },
            ) => ". `aotscope layout CACHE` prints the layout, to complete and pass as --layout",
            Cause::Unavailable(Unavailable::Sections(names)) => &format!(
                ". Use the cache, or write the snapshot with `aotscope snapshot CACHE --with {}`",
                names.join(",")
            ),
            Cause::Unavailable(Unavailable::Heap) => {
                ". `aotscope check` with [[no_text]] still searches its bytes for a given text"
            }
            Cause::Limit(Limit::Tangled) => {
                ". Look for damage with `aotscope info CACHE --verify`, or use lower thresholds"
            }
            Cause::BadFile(BadFile::PassCount { .. }) => {
                &format!(". `aotscope rules {CURRENT_RULE}` prints one to start from")
            }
            Cause::NotACache(NotACache::Snapshot) => ". Give the cache itself, or try `summary`",
            Cause::BadFile(BadFile::NeedsLog(_) | BadFile::NeedsMissingClasses) => {
                ", or pass --log"
            }
            Cause::BadImage(BadImage::NoSuchImage(_) | BadImage::SeveralImages(_)) => {
                ". Choose with --platform or --tag"
            }
            Cause::BadLaunch(BadLaunch::FilledInVariable(_)) => {
                ". Give it a value with `doctor --env`, or with `env` in [[launch]]"
            }
            Cause::BadImage(BadImage::SeveralCaches(_)) => ". Choose with --cache",
            Cause::BadLaunch(
                BadLaunch::NotAJdk
                | BadLaunch::Shell(_)
                | BadLaunch::SeveralPrograms
                | BadLaunch::NoProgram
                | BadLaunch::SeveralLaunchers(_),
            ) => {
                ". `aotscope doctor` takes the launch after `--`, or reads it from a running JVM with --pid"
            }
            _ => "",
        };
        format!("{self}{remedy}")
    }
}
