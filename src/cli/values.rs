//! Parsers for the library's enums, which know nothing of clap.

use std::fmt::Display;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::contents::GroupBy;
use crate::findings::{Kind, describe};
use crate::summary::Topic;
use crate::training::{Loader, Section};

pub(super) fn kinds() -> impl TypedValueParser<Value = Kind> {
    one_of(Kind::ALL, |kind| describe(kind).summary)
}

pub(super) fn sections() -> impl TypedValueParser<Value = Section> {
    one_of(Section::ALL, |section| match section {
        Section::InlineSizes => "The callee sizes that each C2 compile saw",
        Section::Profiles => "Call sites, branches and traps",
        Section::Dependencies => "The classes that each C2 compile waits for",
        Section::Classes => "Every class in the cache, with its supertypes and methods",
        Section::Sources => "The jars and modules, with their trained classes",
        Section::Contents => "Each class's source and bytes",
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

pub(super) fn groupings() -> impl TypedValueParser<Value = GroupBy> {
    one_of(&[GroupBy::Source, GroupBy::Package, GroupBy::Class, GroupBy::Kind], |by| match by {
        GroupBy::Source => "Jars and modules",
        GroupBy::Package => "Packages",
        GroupBy::Class => "Classes",
        GroupBy::Kind => "Kinds of object, as -Xlog:aot+map=debug names them",
    })
}

pub(super) fn loader(name: &str) -> Result<Loader, serde::de::value::Error> {
    serde::Deserialize::deserialize(serde::de::value::StrDeserializer::new(name))
}

/// An option that was not given allows every value.
pub(super) fn allows<T: PartialEq>(wanted: &[T], value: T) -> bool {
    wanted.is_empty() || wanted.contains(&value)
}

pub(super) fn topics() -> impl TypedValueParser<Value = Topic> {
    one_of(Topic::ALL, |topic| match topic {
        Topic::ReachedC2 => "The application's methods that C2 compiled or inlined",
        Topic::StoppedShort => "Its hot methods that C2 did not",
        Topic::ImmatureProfiles => "Those that C2 inlined with an immature profile",
        Topic::CongestedQueue => "Any method with a tier 2 compile",
        Topic::CustomLoaders => "The hot methods of custom class loaders",
    })
}
