//! Names are shared, because one is mentioned by many records. They display escaped.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::BadValue;
use crate::error::Error;
use crate::output::Printable;

/// A class, spelled `java.lang.String`.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub(crate) struct ClassName(Arc<str>);

impl ClassName {
    pub fn spelled(name: &str) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ClassName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// The JVM spells a lambda's class, or another hidden one, with a slash and a number.
pub(crate) fn is_hidden(class: &str) -> bool {
    class.contains("/0x")
}

/// A hidden class, or one of those with the code of method handles, which the JVM makes anew for each cache.
pub(crate) fn keeps_no_records(class: &str) -> bool {
    is_hidden(class) || class.starts_with("java.lang.invoke.") && class.ends_with("$Holder")
}

/// Without the number of a hidden class, which differs from run to run.
pub(crate) fn without_hidden_number(class: &str) -> &str {
    class.split_once("/0x").map_or(class, |(name, _)| name)
}

/// For a class whose loader and source are not known.
pub(crate) fn is_named_like_the_jdks(class: &str) -> bool {
    ["java.", "javax.", "jdk.", "sun.", "com.sun."].iter().any(|package| class.starts_with(package))
}

/// Whether a class's name says which program ran. A hidden one has another number in each build.
pub(crate) fn is_telling(class: &str) -> bool {
    !is_hidden(class) && !is_core(class)
}

/// Whether the class is in a package that every program uses.
fn is_core(class: &str) -> bool {
    ["java.", "jdk.internal.", "sun."].iter().any(|package| class.starts_with(package))
}

/// Made while the program runs, by the names that the JDK and the common frameworks give.
pub(crate) fn is_generated(class: &str) -> bool {
    let numbered = class.trim_end_matches(|c: char| c.is_ascii_digit());
    numbered.ends_with("$Proxy") && numbered != class
        || ["CGLIB$$", "$HibernateProxy", "$ByteBuddy$"].iter().any(|it| class.contains(it))
}

/// The class that a nested one is in. A `$` that starts a name is part of it.
pub(crate) fn outermost_class(class: &str) -> &str {
    let start = class.rfind('.').map_or(0, |dot| dot + 1);
    let nested = class.match_indices('$').find(|&(at, _)| at > start);
    nested.map_or(class, |(at, _)| &class[..at])
}

/// Empty for the unnamed package.
pub(crate) fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

impl fmt::Display for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.0).fmt(f)
    }
}

/// A method without its class, spelled `indexOf(II)I`.
pub(crate) type Selector = Arc<str>;

/// A method, spelled `java.lang.String::indexOf(II)I`.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
pub(crate) struct MethodName(Arc<str>);

impl MethodName {
    /// From text that is known to be spelled that way.
    pub fn spelled(name: &str) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn class_and_selector(&self) -> (&str, &str) {
        // Looking for one character first is several times faster than looking for two. A class's
        // name is never empty, and may itself be colons.
        let is_separator = |&at: &usize| {
            at > 0 && self.0[at..].starts_with("::") && !self.0[at + 2..].starts_with(':')
        };
        let at = memchr::memchr_iter(b':', self.0.as_bytes()).find(is_separator);
        at.map_or(("", &self.0), |at| (&self.0[..at], &self.0[at + 2..]))
    }

    pub fn class(&self) -> &str {
        self.class_and_selector().0
    }

    /// Empty for the unnamed package.
    pub fn package(&self) -> &str {
        package_of(self.class())
    }

    pub fn selector(&self) -> &str {
        self.class_and_selector().1
    }

    /// Empty if a hand-written name has none.
    pub fn descriptor(&self) -> &str {
        let selector = self.selector();
        memchr::memrchr(b'(', selector.as_bytes()).map_or("", |at| &selector[at..])
    }

    pub fn without_descriptor(&self) -> &str {
        &self.0[..self.0.len() - self.descriptor().len()]
    }

    /// For a sentence, where descriptors would drown the words.
    pub fn short(&self) -> Printable<'_> {
        Printable(self.without_descriptor())
    }

    pub fn simple_name(&self) -> &str {
        let selector = self.selector();
        &selector[..selector.len() - self.descriptor().len()]
    }
}

impl TryFrom<String> for MethodName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let name = Self(text.into());
        if name.class().is_empty() || name.class().contains('/') || name.simple_name().is_empty() {
            return Err(BadValue::MethodName(name.0.to_string()).into());
        }
        Ok(name)
    }
}

impl fmt::Display for MethodName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.0).fmt(f)
    }
}
