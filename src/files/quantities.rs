//! Sizes and shares, as people type them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::error::BadFile;
use crate::error::Error;

const UNITS: [(&str, f64); 7] = [
    ("B", 1.0),
    ("kB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("KiB", 1024.0),
    ("MiB", 1_048_576.0),
    ("GiB", 1_073_741_824.0),
];

/// A number of bytes, or a size such as "60 MB" or "64 MiB".
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "TypedSize")]
pub(crate) struct ByteSize(pub u64);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a size such as \"60 MB\", or a whole number of bytes")]
pub(crate) enum TypedSize {
    Bytes(u64),
    WithUnit(String),
}

impl TryFrom<TypedSize> for ByteSize {
    type Error = Error;

    fn try_from(typed: TypedSize) -> Result<Self, Error> {
        let text = match typed {
            TypedSize::Bytes(bytes) => return Ok(Self(bytes)),
            TypedSize::WithUnit(text) => text,
        };
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let unit =
            UNITS.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&text.trim()[number.len()..]));
        match (number.trim().parse::<f64>(), unit) {
            (Ok(number), Some((_, factor))) if number.is_finite() && number >= 0.0 => {
                Ok(Self((number * factor).round() as u64))
            }
            _ => Err(BadFile::Size(text).into()),
        }
    }
}

/// A share over 0%, such as "90%".
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct Percent(pub f64);

impl TryFrom<String> for Percent {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse().ok());
        let percent = percent.filter(|&percent| percent > 0.0 && percent <= 100.0);
        percent.map(Self).ok_or_else(|| BadFile::Share(text).into())
    }
}
