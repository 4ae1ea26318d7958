//! How an input is opened, unpacked and read within limits, whatever it holds.

mod bytes;
mod error;
mod extent;
pub(crate) mod jar;
mod meter;
pub(crate) mod opened;
mod packing;
mod quantities;
mod source;
mod threads;
pub(crate) mod typed;
mod values;

pub(crate) use self::bytes::{Bytes, HEAD_BYTES, Opened};
pub(crate) use self::error::BadFile;
pub(crate) use self::extent::Extent;
pub(crate) use self::jar::{Jar, MAX_ENTRIES, attribute};
pub(crate) use self::meter::{BUFFER_BYTES, Meter, Progress, no_temporary_file, temporary_file};
pub(crate) use self::packing::Packing;
#[cfg(feature = "web")]
pub(crate) use self::packing::is_tar;
pub(crate) use self::quantities::{ByteSize, Percent, TypedSize};
pub(crate) use self::source::{Source, Stream};
pub(crate) use self::threads::{side_by_side, with_helpers};
pub(crate) use self::typed::{MASK, without_quoted_value};
pub(crate) use self::values::{FormatVersion, Line, OneOrMore};
