//! One way to take a pattern: a glob over one part of a method's name.

use wildmatch::WildMatchPattern;

use super::signature::Signature;
use crate::training::name::MethodName;

/// `*` is the only wildcard: NUL stands in for the one-character one, and is refused.
pub(crate) type Glob = WildMatchPattern<'*', '\0'>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    WithoutDescriptor,
    Class,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Reading {
    pub part: Part,
    pub text: String,
    pub glob: Glob,
    pub signature: Signature,
}

impl Reading {
    pub fn new(part: Part, text: String) -> Self {
        Self { part, glob: Glob::new(&text), text, signature: Signature::Any }
    }

    pub fn prefixed(&self, before: &str) -> Self {
        Self {
            signature: self.signature.clone(),
            ..Self::new(self.part, format!("{before}{}", self.text))
        }
    }

    /// Every name has `::`, and no slash before it.
    pub fn is_possible(&self) -> bool {
        (self.part == Part::Class || self.text.contains('*') || self.text.contains("::"))
            && !self.literal_start().contains('/')
    }

    /// What the class of every match starts with.
    pub fn literal_start(&self) -> &str {
        self.text.split(['*', ':']).next().unwrap_or_default()
    }

    /// The texts that every match contains.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.text.split('*').filter(|literal| !literal.is_empty())
    }

    pub fn matches(&self, method: &MethodName) -> bool {
        let part = match self.part {
            Part::Whole => method.as_str(),
            Part::WithoutDescriptor => method.without_descriptor(),
            Part::Class => method.class(),
        };
        self.glob.matches(part) && self.signature.admits(method.descriptor())
    }

    /// Whether it matches every method that `other` does. A `false` may be mere doubt.
    pub fn covers(&self, other: &Self) -> bool {
        // A glob that matches another's text, stars and all, matches whatever those stars stand for.
        self == other
            || self.signature == Signature::Any
                && Glob::new(&self.over_whole_name()).matches(&other.over_whole_name())
    }

    fn over_whole_name(&self) -> String {
        match self.part {
            Part::Whole if self.text.contains(['*', '(']) => self.text.clone(),
            Part::Whole | Part::WithoutDescriptor => format!("{}(*", self.text),
            Part::Class => format!("{}::*", self.text),
        }
    }
}
