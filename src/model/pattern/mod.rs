//! Patterns that people type to name methods and classes.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;
use wildmatch::WildMatchPattern;

use crate::error::{Error, Result};
use crate::model::printable::Printable;
use crate::model::training::{MethodName, Training};
use crate::model::typed::OneOrMore;

/// `*` is the only wildcard: NUL stands in for the one-character one, and is refused.
type Glob = WildMatchPattern<'*', '\0'>;

/// A method's name with `*` as a wildcard. It may omit the descriptor, or be only a class.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Pattern {
    typed: String,
    /// With dots for slashes, and without the descriptor.
    head: String,
    with_descriptor: Vec<Glob>,
    without_descriptor: Vec<Glob>,
    class: Option<Glob>,
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text = without_size(typed.trim());
        if text.is_empty() || text.contains('\0') {
            return Err(Error::invalid(
                "a pattern names a method, such as `java.lang.String::indexOf` or `com.example.*`",
            ));
        }
        let (head, descriptor) = text.split_at(text.rfind('(').unwrap_or(text.len()));
        let head = head.replace('/', ".");
        let names_method = head.contains("::");
        // The JVM's logs put a dot before the method's name.
        let dotted = head
            .rsplit_once('.')
            .filter(|_| !names_method)
            .map(|(class, name)| format!("{class}::{name}"));
        let heads = || [&head].into_iter().chain(&dotted);

        let descriptor = descriptor.replace('.', "/");
        let mut wholes: Vec<_> = heads().map(|head| format!("{head}{descriptor}")).collect();
        if !wholes.iter().any(|whole| whole == text) {
            wholes.push(text.to_owned());
        }
        // A pattern that ends with `*` has matched the whole name if it matches a part.
        let is_open = descriptor.is_empty() && !head.ends_with('*');
        Ok(Self {
            typed: typed.to_owned(),
            with_descriptor: wholes.iter().map(|whole| Glob::new(whole)).collect(),
            without_descriptor: heads().filter(|_| is_open).map(|head| Glob::new(head)).collect(),
            class: (descriptor.is_empty() && !names_method).then(|| Glob::new(&head)),
            head,
        })
    }
}

/// `-XX:+PrintCompilation` prints `String::length (11 bytes)`.
fn without_size(text: &str) -> &str {
    text.strip_suffix(" bytes)")
        .and_then(|text| text.rsplit_once(" ("))
        .map_or(text, |(name, _)| name)
}

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", Printable(&self.typed))
    }
}

impl Pattern {
    pub(crate) fn as_typed(&self) -> &str {
        &self.typed
    }

    pub(crate) fn matches(&self, method: &MethodName) -> bool {
        self.with_descriptor.iter().any(|glob| glob.matches(method.as_str()))
            || self.without_descriptor.iter().any(|glob| glob.matches(method.without_descriptor()))
            || self.class.is_some() && self.matches_class(method.class())
    }

    pub(crate) fn matches_class(&self, class: &str) -> bool {
        self.class.as_ref().is_some_and(|glob| glob.matches(class))
    }

    /// A test for the classes that its part before the method's name stands for.
    pub(crate) fn names_class(&self) -> impl Fn(&str) -> bool {
        let (class, _) =
            self.head.split_once("::").or_else(|| self.head.rsplit_once('.')).unwrap_or_default();
        let glob = Glob::new(class);
        move |class| glob.matches(class) || self.matches_class(class)
    }

    /// A cheap test that rules out most classes, and none that has a matching method.
    pub(crate) fn could_match_in(&self) -> impl Fn(&str) -> bool {
        let literal_start = self.head.split(['*', ':']).next().unwrap_or_default();
        move |class| class.starts_with(literal_start) || literal_start.starts_with(class)
    }

    /// With dots for slashes, and without the descriptor.
    pub(crate) fn head(&self) -> &str {
        &self.head
    }

    pub(crate) fn matches_any(&self, training: &Training) -> bool {
        training.methods.iter().any(|method| self.matches(&method.name))
    }
}

/// The methods that an analysis keeps to. The default admits every method.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(from = "OneOrMore<Pattern>")]
#[schemars(with = "OneOrMore<Pattern>", inline)]
pub struct Filter(Vec<Pattern>);

impl From<OneOrMore<Pattern>> for Filter {
    fn from(patterns: OneOrMore<Pattern>) -> Self {
        Self::new(patterns.0)
    }
}

impl Filter {
    /// Admits the methods that match any of the patterns, or all if there is none.
    pub fn new(patterns: impl IntoIterator<Item = Pattern>) -> Self {
        Self(patterns.into_iter().collect())
    }

    /// The methods that a run can speak of: all, unless it is a narrowed snapshot.
    pub(crate) fn scope_of(training: &Training) -> Self {
        Self(training.narrowed_to.iter().filter_map(|pattern| pattern.parse().ok()).collect())
    }

    pub(crate) fn patterns(&self) -> &[Pattern] {
        &self.0
    }

    pub(crate) fn admits(&self, method: &MethodName) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.matches(method))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str) -> bool {
        let method = MethodName::spelled("java.lang.String::join([Ljava/lang/String;)I");
        pattern.parse::<Pattern>().unwrap().matches(&method)
    }

    #[test]
    fn takes_every_spelling_that_the_jvm_prints() {
        for pattern in [
            "java.lang.String::join([Ljava/lang/String;)I",
            "java.lang.String::join([Ljava.lang.String;)I",
            "java.lang.String::join",
            "java/lang/String.join([Ljava/lang/String;)I",
            "java/lang/String::join",
            "java.lang.String.join",
            " java.lang.String::join (12 bytes)",
            "java.lang.String",
            "java/lang/*",
            "java/lang/String.*",
            "*::join(*)I",
            "*.join",
            "*Ljava/lang/String;*",
        ] {
            assert!(matches(pattern), "{pattern}");
        }
    }

    #[test]
    fn is_anchored_and_has_one_wildcard() {
        for pattern in [
            "String::join",
            "java.lang.String::jo",
            "java.lang.String::joi?",
            "*::join()I",
            "java.lang",
            "*::[j]oin",
        ] {
            assert!(!matches(pattern), "{pattern}");
        }
    }
}
