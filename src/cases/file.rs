//! Reads a case: its rule, its methods, and the levels that it expects for them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table};

use super::error::BadCase;
use crate::error::{Error, Result};
use crate::files::typed::{self, line_at};
use crate::files::{FormatVersion, Line, OneOrMore, Source};
use crate::inputs::{Named, Reading};
use crate::methods::NoMatch;
use crate::select::Rule;
use crate::training::{
    CheckedRecord, CodeLevel, CodeLevels, Filter, Loader, Method, MethodName, Pattern, Training,
    Wanted,
};

pub(crate) const ENDING: &str = ".case.toml";

/// A case for `aotscope test`. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Case")]
pub(crate) struct CaseFile {
    #[serde(default, rename = "format_version")]
    _format_version: FormatVersion,
    /// A built-in rule or a rule file. By default, `top-level`.
    #[schemars(with = "Option<PathBuf>")]
    rule: Option<Spanned<PathBuf>>,
    /// A cache or a snapshot, which gives the methods.
    cache: Option<PathBuf>,
    /// The methods of the cache that the `.snap` lists. By default, all of them.
    #[serde(default)]
    only: Filter,
    /// The team's own classes.
    #[serde(default)]
    own: Filter,
    /// A record as in a snapshot, with `expect` if wanted: exactly the levels at which the rule must select it.
    #[serde(default)]
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    method: Vec<Spanned<Table>>,
}

/// A `[[method]]` beside a cache.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OfCache {
    method: Pattern,
}

pub(super) struct Case {
    pub rule: Rule,
    pub training: Training,
    pub only: Filter,
    pub expected: Vec<Expected>,
}

pub(super) struct Expected {
    pub line: Line,
    methods: Methods,
    pub levels: CodeLevels,
}

enum Methods {
    Written(MethodName, Loader),
    Matching(Pattern),
}

impl Expected {
    pub fn methods_in<'t>(&self, training: &'t Training) -> Vec<&'t Method> {
        match &self.methods {
            Methods::Written(name, loader) => {
                training.records_of(name).iter().filter(|it| it.loader == *loader).collect()
            }
            Methods::Matching(pattern) => {
                training.methods.iter().filter(|it| pattern.matches(&it.name)).collect()
            }
        }
    }
}

impl Case {
    /// `rule` takes the place of the one that the file names.
    pub fn open(path: &Path, rule: Option<&Rule>, reading: &Reading) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        typed::load(path, |text| {
            let file: CaseFile = typed::parse_toml(text)?;
            let rule = match (rule, &file.rule) {
                (Some(rule), _) => rule.clone(),
                (None, Some(name)) => Rule::find(name.get_ref(), folder)
                    .map_err(|error| error.at_line(line_at(text, name.span().start)))?,
                (None, None) => Rule::current().clone(),
            };
            let mut case =
                Self { rule, training: Training::empty(), only: file.only, expected: Vec::new() };
            let tables = with_lines(file.method, text);
            match file.cache {
                Some(cache) => {
                    case.read_cache(&Source::File(folder.join(cache)), tables, reading)?
                }
                None => case.read_records(tables)?,
            }
            case.training.name_own_code(file.own);
            Ok(case)
        })
    }

    fn read_records(&mut self, tables: Vec<(Line, Table)>) -> Result<()> {
        if tables.is_empty() {
            return Err(BadCase::NoMethods.into());
        } else if !self.only.patterns().is_empty() {
            return Err(BadCase::OnlyWithoutCache.into());
        }
        let mut records = Vec::new();
        for (line, mut table) in tables {
            let levels = take_levels(&mut table, line)?;
            let record: CheckedRecord = convert(table.into(), line, BadCase::Table)?;
            let methods = || Methods::Written(record.method().name.clone(), record.method().loader);
            self.expected.extend(levels.map(|levels| Expected {
                line,
                methods: methods(),
                levels,
            }));
            records.push(record);
        }
        self.training = Training::of_records(records)?;
        Ok(())
    }

    fn read_cache(
        &mut self,
        cache: &Source,
        tables: Vec<(Line, Table)>,
        reading: &Reading,
    ) -> Result<()> {
        let inputs = Named::cache(cache).read(Wanted::optional(&self.rule.sections()), reading)?;
        self.training = Arc::unwrap_or_clone(inputs.run.training);
        let require_match = |filter: &Filter| match NoMatch::first_in(filter, &[&self.training]) {
            Some(miss) => Err(Error::from(miss)),
            None => Ok(()),
        };
        require_match(&self.only)?;
        for (line, mut table) in tables {
            let levels = take_levels(&mut table, line)?;
            let OfCache { method } = convert(table.into(), line, BadCase::RecordBesideCache)?;
            let levels =
                levels.ok_or_else(|| BadCase::RecordBesideCache("`expect` is missing".into()));
            let levels = levels.map_err(|cause| Error::new(cause).at_line(line))?;
            require_match(&Filter::new([method.clone()])).map_err(|error| error.at_line(line))?;
            self.expected.push(Expected { line, methods: Methods::Matching(method), levels });
        }
        Ok(())
    }
}

/// Each table with the line of its header. The text is passed once, however many there are.
fn with_lines(tables: Vec<Spanned<Table>>, text: &str) -> Vec<(Line, Table)> {
    let (mut line, mut offset) = (Line(1), 0);
    let with_line = |table: Spanned<Table>| {
        line.0 += line_at(&text[offset..], table.span().start - offset).0 - 1;
        offset = table.span().start;
        (line, table.into_inner())
    };
    tables.into_iter().map(with_line).collect()
}

fn take_levels(table: &mut Table, line: Line) -> Result<Option<CodeLevels>> {
    let in_expect = |message| BadCase::Table(format!("in `expect`: {message}"));
    let levels =
        table.remove("expect").map(|it| convert::<OneOrMore<CodeLevel>>(it, line, in_expect));
    Ok(levels.transpose()?.map(|it| it.0.into_iter().collect()))
}

fn convert<T: DeserializeOwned>(
    value: toml::Value,
    line: Line,
    cause: fn(String) -> BadCase,
) -> Result<T> {
    value.try_into().map_err(|error: toml::de::Error| {
        Error::new(cause(error.to_string().trim().replace('\n', " "))).at_line(line)
    })
}
