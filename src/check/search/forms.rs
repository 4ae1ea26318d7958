//! The forms in which a cache stores a text. A form turns the whole file into the text that it would stand for.

use std::borrow::Cow;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

/// A pattern of bytes, and what each match stands for.
type Rewrite = (&'static str, fn(&[u8]) -> Vec<u8>);

/// A manifest is wrapped at 72 bytes, and the next line starts with a space.
const JOIN_LINES: Rewrite = (r"(?:\r\n|\r|\n) ", |_| Vec::new());
/// A path in a code source or in a `Class-Path` is a URL.
const UNESCAPE: Rewrite = ("%[0-9A-Fa-f]{2}", |it| percent_encoding::percent_decode(it).collect());
/// The name of a class has slashes for its dots.
const DOTS: Rewrite = ("/", |_| b".".into());
/// A symbol is in modified UTF-8, which writes a character such as an emoji as two halves.
const JOIN_HALVES: Rewrite = (r"\xED[\xA0-\xAF][\x80-\xBF]\xED[\xB0-\xBF][\x80-\xBF]", |it| {
    simd_cesu8::mutf8::decode_lossy(it).as_bytes().into()
});

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// With none, these are the bytes as they are: UTF-8, or a path as the system gave it.
    Rewritten(&'static [Rewrite]),
    /// A Java string is in one of these two.
    Latin1,
    Utf16,
}

impl Form {
    pub const ALL: [Self; 8] = [
        Self::Rewritten(&[]),
        Self::Latin1,
        Self::Utf16,
        Self::Rewritten(&[JOIN_LINES]),
        Self::Rewritten(&[UNESCAPE]),
        Self::Rewritten(&[JOIN_LINES, UNESCAPE]),
        Self::Rewritten(&[DOTS]),
        Self::Rewritten(&[JOIN_HALVES]),
    ];

    pub fn text_of(self, file: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Rewritten(rewrites) => rewrites
                .iter()
                .fold(file.into(), |text, &it| rewritten(&text, it, usize::MAX).0.into()),
            Self::Latin1 => encoding_rs::mem::decode_latin1(file).into_owned().into_bytes().into(),
            // The characters of a string always start at an even offset.
            Self::Utf16 => {
                let text = encoding_rs::UTF_16LE.decode_without_bom_handling(file).0;
                text.into_owned().into_bytes().into()
            }
        }
    }

    /// Where in the file the text goes on that follows `before`, which is a start of `text_of`.
    pub fn file_offset(self, file: &[u8], before: &[u8]) -> usize {
        match self {
            Self::Rewritten([]) => before.len(),
            Self::Rewritten([earlier @ .., last]) => {
                let text = Self::Rewritten(earlier).text_of(file);
                Self::Rewritten(earlier)
                    .file_offset(file, &text[..rewritten(&text, *last, before.len()).1])
            }
            Self::Latin1 => String::from_utf8_lossy(before).chars().count(),
            Self::Utf16 => 2 * String::from_utf8_lossy(before).encode_utf16().count(),
        }
    }
}

/// Stops when the result has `length` bytes. Also returns how much of `text` that took.
fn rewritten(text: &[u8], (pattern, meaning): Rewrite, length: usize) -> (Vec<u8>, usize) {
    let of_bytes = syntax::Config::new().unicode(false).utf8(false);
    let pattern =
        Regex::builder().syntax(of_bytes).build(pattern).expect("the tests use each form");
    let (mut result, mut taken) = (Vec::with_capacity(text.len().min(length)), 0);
    for found in pattern.find_iter(text) {
        let replacement = meaning(&text[found.range()]);
        if result.len() + (found.start() - taken) + replacement.len() > length {
            break;
        }
        result.extend(&text[taken..found.start()]);
        result.extend(replacement);
        taken = found.end();
    }
    let rest = &text[taken..][..(text.len() - taken).min(length - result.len())];
    result.extend(rest);
    (result, taken + rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_form_shows_each_text_at_its_offset() {
        let before = b"\xff%41\r\n /\xed\xa0\xbd\xed\xb8\x80\0\0";
        for (stored, text) in [
            (&b"se\r\n cr\n e\r t"[..], "secret"),
            (b"M\xc3\r\n \xbcller", "Müller"),
            (b"%73e%20cret", "se cret"),
            (b"se%2\r\n 0cret", "se cret"),
            (b"se%20\r\n cret", "se%20cret"),
            (b"se/cr/et", "se.cr.et"),
            (b"se\xed\xa0\xbd\xed\xb8\x80t", "se😀t"),
            (b"M\xfcller", "Müller"),
            (b"s\0e\0c\0", "sec"),
        ] {
            let file = [before, stored].concat();
            let offset = Form::ALL.into_iter().find_map(|form| {
                let whole = form.text_of(&file);
                let at = memchr::memmem::find(&whole, text.as_bytes())?;
                Some(form.file_offset(&file, &whole[..at]))
            });
            assert_eq!(offset, Some(before.len()), "{text}");
        }
    }
}
