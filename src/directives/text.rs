//! A file for `-XX:CompilerDirectivesFile` that keeps C2 from inlining callees known to be big.

use std::fmt;

use serde::Serialize;

use super::callees::BigCallees;
use crate::output::{is_unprintable, json};
use crate::training::MethodName;

/// The JVM's parser reads names into fixed buffers.
const MAX_NAME_BYTES: usize = 255;
const MAX_DESCRIPTOR_BYTES: usize = 1023;

/// Compiler directives that bar C2 from inlining some callees. They display as the file's text.
#[derive(Debug)]
pub struct Directives {
    barred: Vec<String>,
    left_out: usize,
}

#[derive(Serialize)]
struct Directive<'a> {
    r#match: &'static str,
    c2: Options<'a>,
}

#[derive(Serialize)]
struct Options<'a> {
    /// The JVM refuses a file that is an empty list.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    inline: &'a [String],
}

impl Directives {
    /// Bars each callee whose name the syntax can hold.
    pub fn barring(callees: &BigCallees<'_>) -> Self {
        let barred: Vec<_> = callees.names.iter().filter_map(|callee| bar(callee)).collect();
        Self { left_out: callees.names.len() - barred.len(), barred }
    }

    /// How many callees have a name that it cannot hold.
    pub(crate) fn left_out(&self) -> usize {
        self.left_out
    }
}

impl fmt::Display for Directives {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = [Directive { r#match: "*.*", c2: Options { inline: &self.barred } }];
        f.write_str(&json::to_string(&file, 4))
    }
}

/// `-java/lang/String.indexOf(II)I`, if the JVM would read that back as this method alone.
fn bar(method: &MethodName) -> Option<String> {
    let (class, name, descriptor) =
        (method.class().replace('.', "/"), method.simple_name(), method.descriptor());
    // Its JSON has no escapes, and it compares bytes of modified UTF-8, which differ past U+FFFF.
    let is_plain = |c: char| {
        !is_unprintable(c) && c < char::REPLACEMENT_CHARACTER && !" \"\\*,.:()[]<>".contains(c)
    };
    let fits = |part: &str, most| part.len() <= most && part.chars().all(is_plain);
    let is_expressible = fits(&class, MAX_NAME_BYTES)
        && (name == "<init>"
            || fits(name, MAX_NAME_BYTES) && !name.contains('/') && !is_command_word(name))
        && descriptor.len() <= MAX_DESCRIPTOR_BYTES
        && descriptor.chars().all(|c| is_plain(c) || "()[".contains(c));
    is_expressible.then(|| format!("-{class}.{name}{descriptor}"))
}

/// The JVM takes a method called like a compile command or its type, in any case, for a missing name.
fn is_command_word(name: &str) -> bool {
    include_str!("../../formats/compile-command-words.txt")
        .lines()
        .any(|word| word.eq_ignore_ascii_case(name))
}
