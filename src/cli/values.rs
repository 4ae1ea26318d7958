//! Parsers for the library's enums, which know nothing of clap.

use std::fmt::Display;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::model::finding_kind::Kind;
use crate::model::training::Section;
use crate::report::findings::describe;

pub(super) fn kinds() -> impl TypedValueParser<Value = Kind> {
    one_of(Kind::ALL, |kind| describe(kind).summary)
}

pub(super) fn sections() -> impl TypedValueParser<Value = Section> {
    one_of(Section::ALL, |section| match section {
        Section::InlineSizes => "The callee sizes that each C2 compile saw",
        Section::Profiles => "Call sites, branches and traps",
        Section::Dependencies => "The classes that each C2 compile waits for",
        Section::Classes => "Every class in the cache, with its supertypes and methods",
    })
}

/// Each value is spelled as it displays.
fn one_of<T: Copy + Display + Send + Sync>(
    all: &'static [T],
    help: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let spellings =
        all.iter().map(|&value| PossibleValue::new(value.to_string()).help(help(value)));
    PossibleValuesParser::new(spellings).try_map(|typed| {
        all.iter().copied().find(|value| value.to_string() == typed).ok_or("no such value")
    })
}
