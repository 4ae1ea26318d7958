//! How to print: text for a terminal, JSON and CSV. It has no subject of its own.

mod csv;
pub(crate) mod json;
mod junit;
mod printable;
mod prose;
mod render;
pub(crate) mod share;
mod table;
mod terminal;

pub(crate) use self::csv::{Csv, or_empty};
pub(crate) use self::junit::{TestCase, junit};
pub(crate) use self::printable::{Printable, is_unprintable};
pub(crate) use self::prose::{
    bytes, counted, duration, growth, listed, listed_up_to, plural, share, share_of_time,
    shell_path, shell_word,
};
pub use self::render::Render;
pub(crate) use self::render::{Columns, Report};
pub(crate) use self::share::{Share, percent};
pub(crate) use self::table::{Column, row};
#[cfg(feature = "cli")]
pub(crate) use self::terminal::Length;
pub(crate) use self::terminal::{BAD, DOUBTFUL, GOOD, Page, joined, or_dash};
