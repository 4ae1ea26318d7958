//! From text to a tree, by the parser of the crate `cel`.

use cel::common::ast::SourceInfo;
use cel::parser::Parser;
use cel::{IdedExpr, ParseError};

use super::error::{MAX_CHARACTERS, MAX_DEPTH, Mistake, Placed};

/// CEL reserves the word `package`, so the parser gets this one, which is as long.
const PACKAGE: &str = "_ackage";

/// The name that was typed for one in the tree.
pub(super) fn as_typed(name: &str) -> &str {
    if name == PACKAGE { "package" } else { name }
}

pub(super) fn parse(text: &str) -> Result<(IdedExpr, SourceInfo), Placed> {
    if let Some((offset, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        return Err((Mistake::TooLong, offset));
    }
    let parse =
        |text: &str| Parser::new().max_recursion_depth(MAX_DEPTH).parse_with_source_info(text);
    let parsed = parse(text).or_else(|refusal| {
        let mut renamed = text.to_owned();
        for error in refusal.errors.iter().filter(|it| it.msg == "reserved identifier: package") {
            let start = offset_of(error, text);
            if text[start..].starts_with("package") {
                renamed.replace_range(start..start + PACKAGE.len(), PACKAGE);
            }
        }
        parse(&renamed)
    });
    parsed.map_err(|refusal| match refusal.errors.first() {
        Some(error) if error.msg.to_lowercase().contains("recursion") => (Mistake::TooDeep, 0),
        error => {
            let offset = error.map_or(0, |it| offset_of(it, text));
            (Mistake::Syntax(advice(&text[offset..])), offset)
        }
    })
}

/// The parser counts lines and characters from 1.
fn offset_of(error: &ParseError, text: &str) -> usize {
    let [line, column] = [error.pos.0, error.pos.1].map(|it| it.max(1) as usize - 1);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    text[start..].char_indices().nth(column).map_or(text.len(), |(offset, _)| start + offset)
}

/// The parser's own message lists every token of its grammar.
fn advice(rest: &str) -> &'static str {
    let first_word = rest.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    match (&*first_word.to_lowercase(), rest.chars().next()) {
        (_, None) => ": it ends too early",
        ("and", _) | (_, Some('&')) => ". Write `&&` for and",
        ("or", _) | (_, Some('|')) => ". Write `||` for or",
        ("loop", _) => ". Did you mean `loops`?",
        (_, Some('=')) => ". Write `==` to compare",
        (_, Some('"' | '\'')) => ". A string needs its closing quote, and an operator before it",
        (_, Some('“' | '”' | '‘' | '’')) => ". Write plain quotes",
        _ => ". The operators are ! && || == != < <= > >= in + - * / % and ? :",
    }
}
