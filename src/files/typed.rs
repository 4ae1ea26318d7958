//! Files that people type: rules, expectations, layouts and snapshots.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use super::error::BadFile;
use super::opened;
use super::values::Line;
use crate::error::{Error, Result};

const MAX_TOML_BYTES: u64 = 4 << 20;

/// Opens a file. A folder and a missing file, the two commonest mistakes, have errors of their own.
pub(crate) fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(BadFile::Folder.into());
    }
    opened::note(path);
    File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::new(BadFile::Missing).caused_by(error),
        _ => Error::unreadable(error),
    })
}

pub(crate) fn read_limited(reader: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(Error::unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(BadFile::TooLarge(limit).into());
    }
    Ok(bytes)
}

/// UTF-8, or whatever a byte-order mark announces.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Error::new(BadFile::NotUtf8).at_line(line_at(&text, at)));
    }
    Ok(text)
}

/// Reads a small text file and parses it, naming the file in any error.
pub(crate) fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let read = || parse(&decode(&read_limited(open(path)?, MAX_TOML_BYTES)?)?);
    read().map_err(|error| error.at(path.display()))
}

pub(crate) fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    parse_toml_with_secrets(text, |_| false)
}

/// An error quotes the line of the mistake, unless `is_secret` holds for the text up to the mistake.
pub(crate) fn parse_toml_with_secrets<T: DeserializeOwned>(
    text: &str,
    is_secret: fn(&str) -> bool,
) -> Result<T> {
    toml::from_str(text).map_err(|error: toml::de::Error| {
        let mistake = Error::new(BadFile::Toml(error.message().into()));
        let Some(span) = error.span().filter(|span| span.end > 0) else {
            return mistake.caused_by(error);
        };
        let line = line_at(text, span.start);
        if text.get(..span.end).is_some_and(is_secret) {
            return Error::new(BadFile::Toml(without_quoted_value(error.message()))).at_line(line);
        }
        let source = text.lines().nth(line.0 - 1).unwrap_or("").trim();
        mistake
            .with_details(vec![source.chars().take(120).collect()])
            .at_line(line)
            .caused_by(error)
    })
}

pub(crate) fn line_at(text: &str, offset: usize) -> Line {
    Line(1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count())
}

/// A parser quotes a value of the wrong type: `invalid type: string "…", expected a map`.
pub(crate) fn without_quoted_value(message: &str) -> String {
    let value = message.find(['"', '`']).zip(message.rfind(", expected "));
    match value.filter(|(start, end)| start < end && message.starts_with("invalid ")) {
        Some((start, end)) => [&message[..start], MASK, &message[end..]].concat(),
        None => message.into(),
    }
}

pub(crate) const MASK: &str = "***";
