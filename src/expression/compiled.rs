//! An expression that was parsed and checked, and the places of its errors.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use cel::IdedExpr;
use cel::common::ast::{Expr, SourceInfo, operators};
use unicode_width::UnicodeWidthStr;

use super::error::Mistake;
use super::evaluate::Evaluation;
use super::parse::parse;
use super::type_check::{NodeId, TypeCheck};
use super::types::BOOL;
use super::variables::{Variable, Variables};
use crate::error::{Error, Result};
use crate::files::Line;
use crate::output::Printable;
use crate::training::{Method, Section};

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Condition,
    Rank,
}

#[derive(Debug, Clone)]
pub(crate) struct Expression {
    typed: Typed,
    tree: IdedExpr,
    places: Arc<SourceInfo>,
    used: Vec<(&'static Variable, NodeId)>,
    /// The conditions that `&&` joins at the top. Only an explanation needs them.
    parts: OnceLock<Vec<Self>>,
}

#[derive(Debug, Clone)]
struct Typed {
    text: String,
    /// Where it stands, if it is from a file.
    lines: Option<RangeInclusive<Line>>,
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.typed.text == other.typed.text
    }
}

impl Expression {
    pub fn new(text: &str, purpose: Purpose, lines: Option<RangeInclusive<Line>>) -> Result<Self> {
        let typed = Typed { text: text.into(), lines };
        let (mut tree, places) = parse(text).map_err(|(it, offset)| typed.at(it.into(), offset))?;
        let mut check = TypeCheck::default();
        let checked = check.type_of(&mut tree).and_then(|result| match purpose {
            Purpose::Condition if result != BOOL => Err((Mistake::NoCondition(result), tree.id)),
            Purpose::Rank if !result.is_number() => Err((Mistake::NoRank(result), tree.id)),
            _ => Ok(()),
        });
        let expression = Self {
            typed,
            tree,
            places: Arc::new(places),
            used: check.used,
            parts: OnceLock::new(),
        };
        checked.map_err(|(mistake, node)| expression.at(mistake.into(), node))?;
        Ok(expression)
    }

    /// On one line.
    pub fn text(&self) -> String {
        Vec::from_iter(self.typed.text.trim().lines().map(str::trim)).join(" ")
    }

    /// What to read of a cache for it.
    pub fn sections(&self) -> impl Iterator<Item = Section> {
        self.used.iter().flat_map(|(variable, _)| variable.sections())
    }

    /// Refuses a run that lacks one of its variables.
    fn require(&self, variables: &Variables<'_>) -> Result<()> {
        self.used
            .iter()
            .try_for_each(|&(it, node)| variables.require(it).map_err(|error| self.at(error, node)))
    }

    pub fn holds(&self, variables: &Variables<'_>, method: &Method) -> Result<bool> {
        Ok(self.value(variables, method)? == cel::Value::Bool(true))
    }

    /// The methods for which a condition holds.
    pub fn filter<'m>(
        &self,
        variables: &Variables<'_>,
        methods: Vec<&'m Method>,
    ) -> Result<Vec<&'m Method>> {
        self.require(variables)?;
        let if_it_holds =
            |it| self.holds(variables, it).map(|holds| holds.then_some(it)).transpose();
        methods.into_iter().filter_map(if_it_holds).collect()
    }

    /// The highest rank first. Ties keep their order.
    pub fn sort<'m>(
        &self,
        variables: &Variables<'_>,
        methods: Vec<&'m Method>,
    ) -> Result<Vec<&'m Method>> {
        self.require(variables)?;
        let ranks = methods.into_iter().map(|it| Ok((self.value(variables, it)?, it)));
        let mut ranks = ranks.collect::<Result<Vec<_>>>()?;
        // They are all ints, or all finite doubles.
        ranks.sort_by(|one, other| other.0.partial_cmp(&one.0).unwrap_or(Ordering::Equal));
        Ok(ranks.into_iter().map(|(_, method)| method).collect())
    }

    /// The first part between `&&` that is false, in a condition that does not hold.
    pub fn false_part(&self, variables: &Variables<'_>, method: &Method) -> &Self {
        let parts = self.parts.get_or_init(|| self.split());
        parts.iter().find(|it| it.holds(variables, method) == Ok(false)).unwrap_or(self)
    }

    fn split(&self) -> Vec<Self> {
        let (mut parts, text, mut start) = (Vec::new(), &self.typed.text, 0);
        if matches!(&self.tree.expr, Expr::Call(it) if it.func_name == operators::LOGICAL_AND) {
            // The text before an `&&` in brackets or in a string is no whole expression.
            for end in text.match_indices("&&").map(|(at, _)| at).chain([text.len()]) {
                if let Some(Ok(part)) =
                    text.get(start..end).map(|it| Self::new(it, Purpose::Condition, None))
                {
                    parts.push(part);
                    start = end + "&&".len();
                }
            }
        }
        parts
    }

    fn value(&self, variables: &Variables<'_>, method: &Method) -> Result<cel::Value> {
        let value = Evaluation { used: &self.used, variables, method }.value(&self.tree);
        value.map_err(|(mistake, node)| self.at(mistake.into(), node))
    }

    fn at(&self, error: Error, node: NodeId) -> Error {
        self.typed.at(error, self.places.offset_for(node).map_or(0, |(start, _)| start as usize))
    }
}

impl Typed {
    /// Shows the text around an offset, with a mark below it.
    fn at(&self, error: Error, offset: usize) -> Error {
        const BYTES_AROUND: usize = 50;
        let text = self.text.trim_end();
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let head = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let head = &head[head.floor_char_boundary(head.len().saturating_sub(BYTES_AROUND))..];
        let tail = after.lines().next().unwrap_or_default();
        let tail = &tail[..tail.floor_char_boundary(BYTES_AROUND)];
        let mark = format!("{}^", " ".repeat(Printable(head).to_string().width()));
        let error = error.with_details(vec![[head, tail].concat(), mark]);
        let Some(lines) = &self.lines else { return error };
        // TOML drops a line break at the start of a string, so lines are counted from its end.
        let below = self.text[before.len()..].matches('\n').count();
        error.at_line(Line(lines.end().0.saturating_sub(below)).max(*lines.start()))
    }
}
