//! Searches a whole file for a text, in each encoding that a JVM writes. It needs no layout.

use std::env;

use memchr::memmem;
use regex_automata::meta::Regex;
use regex_syntax::hir::{Capture, Hir, HirKind, Repetition};

use super::cache::Cache;
use crate::error::{BadFile, Result};
use crate::model::{NoText, Search, SearchResult, Sought};

pub(super) fn search(table: &NoText, cache: &Cache) -> Result<Vec<Search>> {
    let file = cache.as_bytes();
    let result = |offset: Option<usize>| match offset.map(|it| it as u64) {
        None => SearchResult::Absent,
        Some(file_offset) => {
            let mut regions = cache.regions().into_iter();
            let region = regions.find(|it| file_offset.wrapping_sub(it.file_offset) < it.size);
            SearchResult::Found { file_offset, region: region.map(|it| it.name) }
        }
    };
    let variables = table.env.0.iter().map(|name| Search {
        sought: Sought::Variable(name.clone()),
        result: match env::var_os(name) {
            None => SearchResult::UnsetVariable,
            // A value that was read from a file often ends with a line break, which a program cuts off.
            Some(value) => match value.as_encoded_bytes().trim_ascii() {
                [] => SearchResult::EmptyVariable,
                value => result(find_value(file, value)),
            },
        },
    });
    let expressions = table.matching.0.iter().map(|it| compile(it)).collect::<Result<Vec<_>>>()?;
    let found = table.matching.0.iter().zip(find_matches(file, &expressions));
    let found = found.map(|(typed, offset)| Search {
        sought: Sought::Expression(typed.clone()),
        result: result(offset),
    });
    Ok(variables.chain(found).collect())
}

/// A Java string is in Latin-1 or UTF-16, a symbol in modified UTF-8, and a path as the system gave it.
fn find_value(file: &[u8], value: &[u8]) -> Option<usize> {
    let text = String::from_utf8_lossy(value);
    let latin1 = text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>();
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut spellings = vec![value.to_vec(), simd_cesu8::mutf8::encode(&text).into(), utf16];
    spellings.extend(latin1);
    spellings.sort_unstable();
    spellings.dedup();
    spellings.iter().filter_map(|spelling| memmem::find(file, spelling)).min()
}

/// For each expression, the offset of a match.
fn find_matches(file: &[u8], expressions: &[Regex]) -> Vec<Option<usize>> {
    let mut offsets: Vec<_> = expressions.iter().map(|it| Some(it.find(file)?.start())).collect();
    let mut search_in = |text: &dyn Fn() -> String, bytes_of: fn(&str) -> usize| {
        if offsets.contains(&None) {
            let text = text();
            for (offset, expression) in offsets.iter_mut().zip(expressions) {
                *offset =
                    offset.or_else(|| Some(bytes_of(&text[..expression.find(&text)?.start()])));
            }
        }
    };
    search_in(&|| encoding_rs::mem::decode_latin1(file).into(), |text| text.chars().count());
    // The characters of a string always start at an even offset.
    search_in(&|| encoding_rs::UTF_16LE.decode_without_bom_handling(file).0.into(), |text| {
        2 * text.encode_utf16().count()
    });
    offsets
}

fn compile(typed: &str) -> Result<Regex> {
    let refuse = |why: String| BadFile::BadExpression { typed: typed.into(), why };
    let parsed = regex_syntax::parse(typed).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => refuse(error.kind().to_string()),
        regex_syntax::Error::Translate(error) => refuse(error.kind().to_string()),
        other => refuse(other.to_string()),
    })?;
    let parsed = without_boundaries(parsed);
    if parsed.properties().minimum_len() == Some(0) {
        return Err(BadFile::MatchesAnything(typed.into()).into());
    }
    let too_large = |_| refuse("it is too large".into()).into();
    Regex::builder().build_from_hir(&parsed).map_err(too_large)
}

/// A text in the file lies between arbitrary bytes, so `^`, `$` and `\b` would hide it.
fn without_boundaries(expression: Hir) -> Hir {
    let each = |parts: Vec<Hir>| parts.into_iter().map(without_boundaries).collect();
    match expression.into_kind() {
        HirKind::Look(_) | HirKind::Empty => Hir::empty(),
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Class(class) => Hir::class(class),
        HirKind::Capture(Capture { sub, .. }) => without_boundaries(*sub),
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
        HirKind::Repetition(Repetition { min, max, greedy, sub }) => {
            Hir::repetition(Repetition { min, max, greedy, sub: without_boundaries(*sub).into() })
        }
    }
}
