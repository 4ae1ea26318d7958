//! Where a class's name ends, inside whatever a log collector made of its line.

pub(super) struct Name {
    /// Up to the end of the line, of the cell or of the JSON string.
    pub whole: String,
    /// False if the log ends in it.
    pub is_finished: bool,
}

impl Name {
    pub fn at_start_of(bytes: &[u8]) -> Self {
        let end = bytes.iter().position(|&byte| byte.is_ascii_control() || byte == b'"');
        let raw = simd_cesu8::mutf8::decode_lossy(&bytes[..end.unwrap_or(bytes.len())]);
        // No name has a backslash, so one is an escape of JSON's: `\n`, `\u00f6`.
        let unescaped =
            raw.contains('\\').then(|| serde_json::from_str::<String>(&format!("\"{raw}\"")).ok());
        let text = unescaped.flatten().unwrap_or_else(|| raw.into_owned());
        let line_end = text.find(|c: char| c.is_control() || c == '\\');
        Self {
            whole: text[..line_end.unwrap_or(text.len())].trim().to_owned(),
            is_finished: end.or(line_end).is_some(),
        }
    }

    /// Up to the first character that Java source would not allow. A hidden class has a slash.
    pub fn plain(&self) -> &str {
        let is_foreign =
            |c: char| c.is_whitespace() || c.is_ascii_punctuation() && !"._$/".contains(c);
        self.whole.split(is_foreign).next().unwrap_or_default()
    }
}
