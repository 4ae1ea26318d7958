//! How `java` splits an argument file and an environment variable into words.

use crate::deployment::error::BadLaunch;
use crate::error::Result;

const BLANKS: [char; 5] = [' ', '\t', '\x0c', '\r', '\n'];

/// Quotes group, and a backslash escapes only within them. A line's end also ends a quote.
///
/// `comment_ends_word` is how the JDK treats a word that runs into a `#`.
pub(crate) fn of_argument_file(text: &str, comment_ends_word: bool) -> Vec<String> {
    // How much of the word came before its last quote.
    let mut settled = 0;
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        match (quote, c) {
            (_, '\r' | '\n') | (None, ' ' | '\t' | '\x0c') => {
                (quote, settled) = (None, 0);
                words.extend(word.take());
            }
            (None, '#') => {
                if comment_ends_word && word.as_ref().is_some_and(|word| word.len() > settled) {
                    words.extend(word.take());
                    settled = 0;
                }
                // Otherwise the launcher drops what followed the last quote, and glues the rest to the next word.
                word = word.filter(|_| settled > 0).map(|word| word[..settled].into());
                while rest.next_if(|c| !matches!(c, '\r' | '\n')).is_some() {}
                while rest.next_if(|c| BLANKS.contains(c)).is_some() {}
            }
            (None, '"' | '\'') => (quote, settled) = (Some(c), word.get_or_insert_default().len()),
            (Some(open), _) if c == open => {
                (quote, settled) = (None, word.get_or_insert_default().len())
            }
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

/// For `-XX:Flags`. Quotes group up to a line's end, nothing escapes, and only a `#` between words starts a comment.
pub(crate) fn of_flags_file(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.split('\n') {
        let (mut word, mut quote) = (None::<String>, None);
        for c in line.chars() {
            match (quote, &mut word) {
                (None, _) if BLANKS.contains(&c) => words.extend(word.take()),
                (None, None) if c == '#' => break,
                (Some(open), _) if c == open => quote = None,
                (None, Some(_)) if matches!(c, '"' | '\'') => quote = Some(c),
                _ => word.get_or_insert_default().push(c),
            }
        }
        words.extend(word);
    }
    words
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

/// The name and the value in `NAME=value`.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| !name.is_empty() && name.chars().all(is_in_name))
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_file_has_comments_quotes_and_continued_lines() {
        let text = "# all\r\n-cp \"a b:\\\n   c\\\\d\" x\\y 'it\"s' lost#too\n\"open\nlast";
        assert_eq!(
            of_argument_file(text, false),
            ["-cp", "a b:c\\d", "x\\y", "it\"s", "open", "last"]
        );
    }

    #[test]
    fn a_word_that_runs_into_a_comment_is_split_as_each_jdk_does() {
        let text = "-Db=\"2\"# c\n-Dc=3\n-Dd=4#x\n-De=\"5\"6#y\n-Df=7\n";
        assert_eq!(of_argument_file(text, false), ["-Db=2-Dc=3", "-De=5-Df=7"]);
        assert_eq!(of_argument_file(text, true), ["-Db=2-Dc=3", "-Dd=4", "-De=56", "-Df=7"]);
    }

    /// JDK 25 prints these values under -XX:+PrintFlagsFinal.
    #[test]
    fn in_a_flags_file_a_comment_starts_only_between_words() {
        let text = "ErrorFile=a#b\n+UseSerialGC # c\n#x\nHeapDumpPath=\"q r\"s\\t\n";
        assert_eq!(of_flags_file(text), ["ErrorFile=a#b", "+UseSerialGC", "HeapDumpPath=q rs\\t"]);
    }

    #[test]
    fn a_variable_has_quotes_alone() {
        assert_eq!(of_variable(" -Da='b c'\t#\\n ").unwrap(), ["-Da=b c", "#\\n"]);
        assert!(of_variable("-Da='b").is_err());
    }
}
