//! The files in `formats/options/`, and what a JVM's library says of the names that they lack.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use memchr::memmem;

use crate::deployment::model::launch::{JvmOptions, Runtime};
use crate::deployment::model::option::{STACK_BYTES, Setting, option_name};
use crate::deployment::model::trials::Trials;
use crate::deployment::model::word::Word;
use crate::training::jvm;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/options.rs"));
/// Each search reads the whole library. Further names stay unjudged.
const MAX_SEARCHES: usize = 100;

/// Empty for a release that was never tried, so that no option is judged by another's.
pub(super) fn of_release(jvm_name: &str) -> Arc<Trials> {
    static PARSED: [OnceLock<Arc<Trials>>; FILES.len()] = [const { OnceLock::new() }; _];
    let wanted = format!("jdk{}", jvm::feature_release(jvm_name).unwrap_or(0));
    let file = FILES.iter().zip(&PARSED).find(|((name, _), _)| *name == wanted);
    let parse = |text| Arc::new(toml::from_str(text).expect("the tests read each of these files"));
    file.map(|((_, text), parsed)| parsed.get_or_init(|| parse(text)).clone()).unwrap_or_default()
}

/// A JVM has the name of each option that it takes, so it certainly refuses one whose name it lacks.
pub(super) fn unknown_names(
    options: &JvmOptions,
    trials: &Trials,
    runtime: &Runtime,
    library: &[u8],
) -> BTreeSet<String> {
    let is_as_tried = jvm::platform(&runtime.jvm) == Some(&trials.platform);
    let words = options.typed.iter().map(Word::shown);
    let names =
        words.filter(|word| !matches!(Setting::of(word), Setting::Property(..))).map(option_name);
    let names =
        names.filter(|&it| it != STACK_BYTES && !(is_as_tried && trials.flags.contains_key(it)));
    let names = BTreeSet::from_iter(names).into_iter().take(MAX_SEARCHES);
    names
        .filter(|name| memmem::find(library, name.as_bytes()).is_none())
        .map(String::from)
        .collect()
}
