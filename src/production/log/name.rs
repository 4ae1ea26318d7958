//! Where a name starts and ends, inside whatever a log collector made of its line.

use std::borrow::Cow;

pub(crate) struct Name {
    /// Up to the end of the line, of the cell or of the JSON string.
    pub whole: String,
    /// False if the log ends in it.
    pub is_finished: bool,
}

impl Name {
    pub fn at_start_of(bytes: &[u8]) -> Self {
        let end = bytes.iter().position(ends_text);
        let text = unescaped(&bytes[..end.unwrap_or(bytes.len())]);
        let line_end = text.find(|c: char| c.is_control() || c == '\\');
        Self {
            whole: text[..line_end.unwrap_or(text.len())].trim().to_owned(),
            is_finished: end.or(line_end).is_some(),
        }
    }

    /// Up to the first character that Java source would not allow. A hidden class has a slash, and a script's a dash.
    pub fn plain(&self) -> &str {
        self.whole.split(is_foreign).next().unwrap_or_default()
    }
}

/// From the start of the line, of the cell or of the JSON string.
pub(crate) fn text_at_end_of(bytes: &[u8]) -> String {
    let text = unescaped(&bytes[bytes.iter().rposition(ends_text).map_or(0, |at| at + 1)..]);
    text.rsplit(char::is_control).next().unwrap_or_default().to_owned()
}

pub(super) fn is_foreign(c: char) -> bool {
    c.is_whitespace() || c.is_ascii_punctuation() && !"._$/-".contains(c)
}

fn ends_text(&byte: &u8) -> bool {
    byte.is_ascii_control() || byte == b'"'
}

/// No name has a backslash, so one is an escape of JSON's or of the JVM's: `\n`, `\u00f6`.
fn unescaped(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = simd_cesu8::mutf8::decode_lossy(bytes);
    // A collector's JSON can wrap another's, and that the JVM's own escapes.
    for _ in 0..3 {
        let inner = text
            .contains('\\')
            .then(|| serde_json::from_str::<String>(&format!("\"{text}\"")).ok());
        let Some(Some(inner)) = inner else { break };
        text = inner.into();
    }
    text
}
