//! A file for `-XX:CompilerDirectivesFile` that keeps C2 from inlining callees known to be big.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use crate::model::pattern::Filter;
use crate::model::printable::is_unprintable;
use crate::model::training::{MethodName, Training};
use crate::report::json;

/// The JVM's parser reads names into fixed buffers.
const MAX_NAME_BYTES: usize = 255;
const MAX_DESCRIPTOR_BYTES: usize = 1023;

pub(crate) struct Directives {
    barred: Vec<String>,
    /// Big callees whose names the syntax cannot hold.
    pub left_out: usize,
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
    pub fn of(training: &Training, filter: &Filter, inline_small_code: u32) -> Self {
        let mut smallest = BTreeMap::new();
        for entry in training
            .methods
            .iter()
            .flat_map(|method| &method.inline_sizes)
            .filter(|entry| entry.size > 0)
        {
            if let Some(callee) = &entry.callee {
                smallest
                    .entry(callee)
                    .and_modify(|size| *size = entry.size.min(*size))
                    .or_insert(entry.size);
            }
        }
        smallest.retain(|callee, size| *size > inline_small_code && filter.admits(callee));
        let barred: Vec<_> = smallest.keys().filter_map(|callee| bar(callee)).collect();
        Self { left_out: smallest.len() - barred.len(), barred }
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        json::write(out, &[Directive { r#match: "*.*", c2: Options { inline: &self.barred } }], 4)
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
