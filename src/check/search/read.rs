//! Searches whole files for a text, in each form in which a JVM writes it. It needs no layout.

use std::env;

use regex_automata::meta::Regex;
use regex_syntax::hir::{Capture, Hir, HirKind, Repetition};

use super::forms::Form;
use super::result::{Place, Search, SearchResult, Sought};
use crate::cache::Cache;
use crate::check::error::BadExpectation;
use crate::error::Result;
use crate::system::ShippedCache;

/// The searches of one table, which go on from one cache to the next.
pub(crate) struct Searches(Vec<(Search, Option<Wanted>)>);

enum Wanted {
    Value(Vec<u8>),
    Matching(Regex),
}

impl Searches {
    pub fn of(variables: &[String], expressions: &[String]) -> Result<Self> {
        let variables = variables.iter().map(|name| {
            let value = env::var_os(name);
            // A value that was read from a file often ends with a line break, which a program cuts off.
            let (result, wanted) = match value.as_ref().map(|it| it.as_encoded_bytes().trim_ascii())
            {
                None => (SearchResult::UnsetVariable, None),
                Some([]) => (SearchResult::EmptyVariable, None),
                Some(value) => (SearchResult::Found(Vec::new()), Some(Wanted::Value(value.into()))),
            };
            Ok((Search { sought: Sought::Variable(name.clone()), result }, wanted))
        });
        let expressions = expressions.iter().map(|typed| {
            let (sought, result) =
                (Sought::Expression(typed.clone()), SearchResult::Found(Vec::new()));
            Ok((Search { sought, result }, Some(Wanted::Matching(compile(typed)?))))
        });
        variables.chain(expressions).collect::<Result<_>>().map(Self)
    }

    /// `shipped` says which cache of an image this is.
    pub fn look_in(&mut self, cache: &Cache, shipped: Option<&ShippedCache>) {
        let file = cache.as_bytes();
        let mut open = Vec::from_iter(self.0.iter_mut().filter_map(|(search, wanted)| {
            let SearchResult::Found(places) = &mut search.result else { return None };
            Some((places, wanted.as_ref()?))
        }));
        for form in Form::ALL {
            if open.is_empty() {
                break;
            }
            let text = form.text_of(file);
            open.retain_mut(|(places, wanted)| {
                let Some(at) = wanted.find_in(&text) else { return true };
                let file_offset = form.file_offset(file, &text[..at]) as u64;
                let mut regions = cache.regions().into_iter();
                let region = regions.find(|it| file_offset.wrapping_sub(it.file_offset) < it.size);
                places.push(Place {
                    cache: shipped.cloned(),
                    file_offset,
                    region: region.map(|it| it.name),
                });
                false
            });
        }
    }

    pub fn finish(self) -> Vec<Search> {
        self.0.into_iter().map(|(search, _)| search).collect()
    }
}

impl Wanted {
    fn find_in(&self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Value(value) => memchr::memmem::find(text, value),
            Self::Matching(expression) => Some(expression.find(text)?.start()),
        }
    }
}

fn compile(typed: &str) -> Result<Regex> {
    // No secret has one, and TOML makes one of `\b` between double quotes.
    if typed.contains('\u{8}') {
        return Err(BadExpectation::Backspace(typed.replace('\u{8}', r"\b")).into());
    }
    let refuse = |why: String| BadExpectation::BadExpression { typed: typed.into(), why };
    let parsed = regex_syntax::parse(typed).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => refuse(error.kind().to_string()),
        regex_syntax::Error::Translate(error) => refuse(error.kind().to_string()),
        other => refuse(other.to_string()),
    })?;
    let parsed = without_boundaries(parsed);
    if parsed.properties().minimum_len() == Some(0) {
        return Err(BadExpectation::MatchesAnything(typed.into()).into());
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
