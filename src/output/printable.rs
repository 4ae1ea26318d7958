//! Text from a file, made safe to show in a terminal.

use std::fmt::{self, Write};

/// Displays its text with escapes for characters that a terminal would act on.
pub(crate) struct Printable<'a>(pub &'a str);

/// Control characters, line separators, and the marks that reorder text on screen.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Nearly every name is. Whole chunks let the compiler vectorise the test.
pub(crate) fn is_plain_ascii(text: &str) -> bool {
    let is_plain =
        |bytes: &[u8]| bytes.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    let bytes = text.as_bytes();
    match bytes.last_chunk::<16>() {
        Some(last) => {
            is_plain(last) && bytes.as_chunks::<16>().0.iter().all(|chunk| is_plain(chunk))
        }
        None => is_plain(bytes),
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if is_plain_ascii(self.0) {
            return f.write_str(self.0);
        }
        for c in self.0.chars() {
            if is_unprintable(c) {
                write!(f, "\\u{:04x}", u32::from(c))?;
            } else {
                f.write_char(c)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_acts_on_and_nothing_else() {
        let shown = Printable("a\x1b[2J\n\u{9b}\u{202e}名𝒳").to_string();
        assert_eq!(shown, r"a\u001b[2J\u000a\u009b\u202e名𝒳");
    }
}
