//! Turns results into text, JSON, CSV and HTML. No analysis happens here.

mod against;
pub(crate) mod check;
mod classes;
mod coverage;
mod csv;
mod diff;
pub(crate) mod directives;
mod disqualified;
mod doctor;
pub(crate) mod error;
mod explain;
pub(crate) mod findings;
#[cfg(feature = "html")]
mod html;
mod info;
pub(crate) mod json;
pub(crate) mod layout;
mod listing;
mod no_match;
pub(crate) mod notes;
mod own;
mod page;
mod profile;
pub(crate) mod prose;
mod render;
mod replay;
mod requirements;
#[cfg(feature = "web")]
pub(crate) mod rule_editor;
mod rules;
mod score;
mod select;
mod size;
mod snapshot;
mod sources;
mod strings;
mod summary;
mod verdict;
pub(crate) mod wording;

pub(crate) use self::page::Page;
pub use self::render::Render;
pub(crate) use self::render::Report;
pub(crate) use self::rules::BuiltInRules;
