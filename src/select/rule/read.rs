//! Rule files.

use std::path::Path;

use super::Rule;
use super::error::BadRule;
use crate::error::{Error, Result};
use crate::files::typed;

impl Rule {
    /// One of `top-level` (the current rule), `highest-level` (the old one) and `cumulative`.
    ///
    /// # Errors
    ///
    /// If there is none of that name.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        Self::built_in_file(name).map(|_| Self::embedded(name))
    }

    /// Reads a rule file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no rule.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        typed::load(path, |text| {
            Self::from_toml(&path.file_stem().unwrap_or_default().to_string_lossy(), text)
        })
    }

    pub(crate) fn built_in_file(name: &str) -> Result<&'static str> {
        Self::embedded_file(name).ok_or_else(|| BadRule::Name(name.into()).into())
    }

    /// A built-in rule, or else the file of that name in `folder`.
    pub(crate) fn find(name_or_path: &Path, folder: &Path) -> Result<Self> {
        let path = folder.join(name_or_path);
        let name = name_or_path.to_string_lossy();
        match Self::built_in(&name) {
            Err(_) if path.exists() => Self::open(path),
            Err(_) => Err(Error::new(BadRule::NameOrFile(name.into())).at(path.display())),
            built_in => built_in,
        }
    }
}
