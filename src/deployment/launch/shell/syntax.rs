//! Splits a script into commands and words. It refuses all syntax that it does not know exactly.

use std::iter::{self, Peekable};
use std::mem;
use std::str::Chars;

use crate::deployment::error::BadLaunch;
use crate::deployment::launch::words::is_in_name;
use crate::error::{Error, Result};

/// The words of one command, before they are expanded.
pub(super) type Command = Vec<Vec<Part>>;

#[derive(PartialEq)]
pub(super) enum Part {
    Unquoted(char),
    Quoted(String),
    Variable { variable: Variable, is_quoted: bool },
}

/// `$NAME`, or `${NAME:-other}` and the like.
#[derive(PartialEq)]
pub(super) struct Variable {
    pub name: String,
    /// One of `RULES`, or empty.
    pub rule: &'static str,
    pub other: String,
}

const RULES: [&str; 4] = [":-", ":+", "-", "+"];

/// `what` names the syntax, and never quotes the script, which may hold a secret.
pub(super) fn not_followed(what: impl ToString) -> Error {
    BadLaunch::Shell(what.to_string()).into()
}

/// `;`, `&&` and the end of a line all divide commands, since only commands that succeed are followed.
pub(super) fn parse(script: &str) -> Result<Vec<Command>> {
    let mut rest = script.chars().peekable();
    let (mut commands, mut command, mut word) = (Vec::new(), Command::new(), Vec::new());
    let mut needs_command = false;
    loop {
        let next = rest.next();
        if matches!(next, None | Some(' ' | '\t' | '\n' | ';' | '&')) && !word.is_empty() {
            command.push(mem::take(&mut word));
        }
        match next {
            Some(' ' | '\t') => {}
            Some('&') if rest.next_if_eq(&'&').is_none() => return Err(not_followed('&')),
            None | Some('\n' | ';' | '&') if !command.is_empty() => {
                commands.push(mem::take(&mut command));
                needs_command = next == Some('&');
            }
            Some('\n') => {}
            None if !needs_command => return Ok(commands),
            None | Some('&') => return Err(not_followed("&&")),
            Some('#') if word.is_empty() => while rest.next_if(|&it| it != '\n').is_some() {},
            // Only bash expands braces, and shells differ on where a tilde stands for a folder.
            Some(c @ (';' | '|' | '<' | '>' | '(' | ')' | '`' | '{' | '~')) => {
                return Err(not_followed(c));
            }
            Some('\\') => match rest.next().ok_or_else(|| not_followed('\\'))? {
                '\n' => {}
                escaped => word.push(Part::Quoted(escaped.into())),
            },
            Some('\'') => word.push(Part::Quoted(up_to('\'', &mut rest)?)),
            Some('"') => word.extend(between_double_quotes(&mut rest)?),
            Some('$') => {
                word.push(Part::Variable { variable: variable(&mut rest)?, is_quoted: false })
            }
            Some(c) => word.push(Part::Unquoted(c)),
        }
    }
}

fn between_double_quotes(rest: &mut Peekable<Chars<'_>>) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    loop {
        let c = match rest.next().ok_or_else(|| not_followed('"'))? {
            '"' if parts.is_empty() => return Ok(vec![Part::Quoted(String::new())]),
            '"' => return Ok(parts),
            '`' => return Err(not_followed('`')),
            '$' => {
                parts.push(Part::Variable { variable: variable(rest)?, is_quoted: true });
                continue;
            }
            '\\' if rest.next_if_eq(&'\n').is_some() => continue,
            '\\' => rest.next_if(|&it| "$`\"\\".contains(it)).unwrap_or('\\'),
            c => c,
        };
        match parts.last_mut() {
            Some(Part::Quoted(text)) => text.push(c),
            _ => parts.push(Part::Quoted(c.into())),
        }
    }
}

/// Reads what follows a `$`.
fn variable(rest: &mut Peekable<Chars<'_>>) -> Result<Variable> {
    let is_braced = rest.next_if_eq(&'{').is_some();
    let name: String = match rest.peek().copied() {
        Some('0'..='9' | '@' | '*') => rest.next().into_iter().collect(),
        Some(c) if is_in_name(c) => iter::from_fn(|| rest.next_if(|&it| is_in_name(it))).collect(),
        Some('(') => return Err(not_followed("$(")),
        _ => return Err(not_followed(if is_braced { "${" } else { "$" })),
    };
    // The shell joins the two lines first, so the name would go on in the next one.
    if rest.clone().take(2).eq(['\\', '\n']) {
        return Err(not_followed('\\'));
    }
    let operation = if is_braced { up_to('}', rest)? } else { String::new() };
    let rule = RULES.into_iter().find(|rule| operation.starts_with(rule)).unwrap_or_default();
    let other = &operation[rule.len()..];
    let is_plain = match rule {
        "" => other.is_empty(),
        _ => {
            !matches!(&*name, "@" | "*")
                && !other.contains(['$', '`', '"', '\'', '\\', '~', '{', '(', ')'])
        }
    };
    match is_plain {
        true => Ok(Variable { name, rule, other: other.into() }),
        false => Err(not_followed(format!("${{{name}…}}"))),
    }
}

fn up_to(end: char, rest: &mut Peekable<Chars<'_>>) -> Result<String> {
    let text = iter::from_fn(|| rest.next_if(|&it| it != end)).collect();
    rest.next().map(|_| text).ok_or_else(|| not_followed(if end == '}' { "${" } else { "'" }))
}

/// The name and the value of `NAME=value`. Neither a quote nor a variable can make a word one.
pub(super) fn assignment(word: &[Part]) -> Option<(String, &[Part])> {
    let at = word.iter().position(|part| *part == Part::Unquoted('='))?;
    let plain = |part: &Part| if let Part::Unquoted(c) = part { Some(*c) } else { None };
    let name: String = word[..at].iter().map(plain).collect::<Option<_>>()?;
    is_name(&name).then(|| (name, &word[at + 1..]))
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_in_name)
}
