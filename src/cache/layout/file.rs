//! A layout, and the file that states it.

use std::path::Path;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::built_in::BuiltIn;
use super::tables::{Body, HeaderTable};
use crate::cache::error::BadLayout;
use crate::cache::model::file::{Inference, LayoutFile};
use crate::error::{Error, Result};
use crate::files::{BadFile, FormatVersion, typed};

/// Files that extend each other in a circle end here.
const MAX_EXTENSIONS: usize = 8;

/// Where one build of the JVM keeps each field in its AOT caches.
///
/// ```
/// use aotscope::{Cache, Layout};
///
/// let layout = Layout::from_toml("extends = 'jdk25'\nname = 'mine'\nbody.CompileTrainingData.inline_sizes = 64")?;
/// let cache = Cache::open_with_layout("tests/fixtures/windows/planted.aot.gz", &layout)?;
/// assert_eq!((cache.layout()?.name(), cache.layout()?.is_inferred()), ("mine", false));
/// # Ok::<(), aotscope::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(default)]
    format_version: FormatVersion,
    /// A built-in layout such as `jdk25`, or the path of a file. This one then gives only what differs.
    #[serde(default, skip_serializing, rename = "extends")]
    _extends: Option<String>,
    pub(crate) name: String,
    /// A built-in layout is tried first for a JVM whose platform starts with one of these, such as `windows`.
    #[serde(default, skip_serializing, rename = "platforms")]
    _platforms: Vec<String>,
    pub(crate) header: HeaderTable,
    /// Absent for a JDK that records no training data.
    pub(crate) body: Option<Body>,
    #[serde(skip)]
    pub(crate) inference: Option<Inference>,
}

impl Layout {
    /// Reads a layout file.
    ///
    /// # Errors
    ///
    /// If the file, or one that it extends, cannot be read or is no layout.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        typed::load(path, |toml| Self::parse(toml, path.parent().unwrap_or(path)))
    }

    /// Parses the text of a layout file.
    ///
    /// # Errors
    ///
    /// If the text is no layout.
    pub fn from_toml(toml: &str) -> Result<Self> {
        Self::parse(toml, Path::new(""))
    }

    /// What errors and `info` call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it was worked out from a cache, because no built-in layout fitted.
    pub fn is_inferred(&self) -> bool {
        self.inference.is_some()
    }

    /// The text of a layout file that gives every value.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("it holds only what TOML does")
    }

    /// As `aotscope layout` prints it. For an inferred layout, that says how each value is known.
    pub(crate) fn to_file(&self) -> LayoutFile {
        LayoutFile {
            name: self.name.clone(),
            toml: self.to_toml(),
            inference: self.inference.clone(),
            code_region: Vec::new(),
        }
    }

    pub(crate) fn without_body(name: String, header: HeaderTable) -> Self {
        Self {
            format_version: FormatVersion,
            _extends: None,
            name,
            _platforms: Vec::new(),
            header,
            body: None,
            inference: None,
        }
    }

    fn parse(toml: &str, folder: &Path) -> Result<Self> {
        // Parsed straight from the text, a mistake has its line.
        if !toml.contains("extends") {
            return typed::parse_toml(toml);
        }
        whole_table(toml, folder, MAX_EXTENSIONS)?.try_into().map_err(|error: toml::de::Error| {
            Error::new(BadFile::Toml(error.to_string().trim().replace('\n', " "))).caused_by(error)
        })
    }
}

/// A file's table, laid over that of the layout which it extends.
fn whole_table(toml: &str, folder: &Path, extensions_left: usize) -> Result<Table> {
    let own: Table = typed::parse_toml(toml)?;
    let Some(base) = own.get("extends").and_then(Value::as_str) else {
        return Ok(own);
    };
    let left = extensions_left.checked_sub(1).ok_or(BadLayout::Circle)?;
    let path = folder.join(base);
    let mut table = match BuiltIn::all().find(|layout| layout.key == base) {
        Some(built_in) => whole_table(built_in.toml, folder, left)?,
        None if path.exists() => {
            typed::load(&path, |toml| whole_table(toml, path.parent().unwrap_or(folder), left))?
        }
        None => {
            let known = BuiltIn::all().map(|layout| layout.key).collect();
            return Err(BadLayout::UnknownBase { base: base.into(), known }.into());
        }
    };
    // Where a field has moved, the base's sizes and arrays may have too. Only the file's author can tell.
    if own.get("body").is_some_and(|body| body.get("contents").is_none())
        && let Some(Value::Table(body)) = table.get_mut("body")
    {
        body.remove("contents");
    }
    lay_over(&mut table, own);
    Ok(table)
}

fn lay_over(base: &mut Table, own: Table) {
    for (key, value) in own {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(own)) => lay_over(base, own),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

impl BuiltIn {
    /// Parsed once, on the first request.
    pub fn layout(self) -> &'static Layout {
        static PARSED: [OnceLock<Layout>; BuiltIn::COUNT] = [const { OnceLock::new() }; _];
        PARSED[self.index]
            .get_or_init(|| Layout::from_toml(self.toml).expect("a test parses each one"))
    }
}
