//! How `java` splits an argument file and an environment variable into words.

use crate::error::{BadLaunch, Result};

const BLANKS: [char; 5] = [' ', '\t', '\x0c', '\r', '\n'];

/// Quotes group, and a backslash escapes only within them. A line's end also ends a quote.
pub(crate) fn of_argument_file(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        match (quote, c) {
            (_, '\r' | '\n') | (None, ' ' | '\t' | '\x0c') => {
                quote = None;
                words.extend(word.take());
            }
            // The launcher drops a word that runs into a comment.
            (None, '#') => {
                word = None;
                while rest.next_if(|c| !matches!(c, '\r' | '\n')).is_some() {}
            }
            (None, '"' | '\'') => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            (Some(open), _) if c == open => quote = None,
            (Some(_), '\\') => match rest.next() {
                Some('\r' | '\n') => while rest.next_if(|c| BLANKS.contains(c)).is_some() {},
                escaped => word.get_or_insert_default().extend(escaped.map(unescaped)),
            },
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

fn unescaped(c: char) -> char {
    match c {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'f' => '\x0c',
        other => other,
    }
}

/// Quotes group, and nothing escapes.
pub(crate) fn of_variable(text: &str) -> Result<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    for c in text.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if BLANKS.contains(&c) => words.extend(word.take()),
            None if matches!(c, '"' | '\'') => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    if quote.is_some() { Err(BadLaunch::OpenQuote.into()) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_file_has_comments_quotes_and_continued_lines() {
        let text = "# all\r\n-cp \"a b:\\\n   c\\\\d\" x\\y 'it\"s' lost#too\n\"open\nlast";
        assert_eq!(of_argument_file(text), ["-cp", "a b:c\\d", "x\\y", "it\"s", "open", "last"]);
    }

    #[test]
    fn a_variable_has_quotes_alone() {
        assert_eq!(of_variable(" -Da='b c'\t#\\n ").unwrap(), ["-Da=b c", "#\\n"]);
        assert!(of_variable("-Da='b").is_err());
    }
}
