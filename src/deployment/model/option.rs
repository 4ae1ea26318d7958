//! What one word of a launch sets.

/// Older spellings, each with the flag that it sets.
const SHORTHANDS: [(&str, &str); 7] = [
    ("-Xmx", "MaxHeapSize"),
    ("-mx", "MaxHeapSize"),
    ("-Xms", "InitialHeapSize"),
    ("-ms", "InitialHeapSize"),
    ("-Xmn", "NewSize"),
    ("-Xss", STACK_BYTES),
    ("-ss", STACK_BYTES),
];
/// `-Xss` takes bytes, where the flag `ThreadStackSize` takes kilobytes.
pub(crate) const STACK_BYTES: &str = "-Xss";

/// Where a flight recording is often dumped. The JVM does not start if the folder of that file is missing.
pub(crate) const TEMPORARY_FOLDER: &str = "/tmp/";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Setting<'a> {
    Switch(&'a str, bool),
    /// The value is `None` if the word has no `=`.
    Flag(&'a str, Option<&'a str>),
    Property(&'a str, &'a str),
    Other,
}

impl<'a> Setting<'a> {
    pub fn of(word: &'a str) -> Self {
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let shorthand = SHORTHANDS
            .iter()
            .find_map(|(start, flag)| Some(Self::Flag(flag, Some(word.strip_prefix(start)?))));
        if let Some(flag) = word.strip_prefix("-XX:+") {
            Self::Switch(flag, true)
        } else if let Some(flag) = word.strip_prefix("-XX:-") {
            Self::Switch(flag, false)
        } else if let Some(flag) = name.strip_prefix("-XX:") {
            Self::Flag(flag, value)
        } else if let Some(property) = name.strip_prefix("-D") {
            Self::Property(property, value.unwrap_or(""))
        } else {
            shorthand.unwrap_or(Self::Other)
        }
    }
}

/// An option without its value, such as `-Xlog` or `--add-opens`.
pub(crate) fn stem(word: &str) -> &str {
    word.split(['=', ':']).next().unwrap_or(word)
}

/// The name that a JVM must know to take this option, such as `UseG1GC` or `-Xlog`.
pub(crate) fn option_name(word: &str) -> &str {
    match Setting::of(word) {
        Setting::Switch(name, _) | Setting::Flag(name, _) => stem(name),
        Setting::Property(..) | Setting::Other => stem(word),
    }
}

/// A number as the JVM reads one: decimal or hexadecimal, with `k`, `m`, `g` or `t`.
pub(crate) fn parse_number(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let unit = ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit));
    let digits = &text[..text.len() - usize::from(unit.is_some())];
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    let number = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    number.checked_mul(unit.map_or(1, |unit| 1024 << (10 * unit)))
}

/// The parts of `-Xlog:selections:output:decorators:settings`.
pub(crate) struct LogOption<'a> {
    pub selections: &'a str,
    pub output: &'a str,
    pub decorators: &'a str,
    pub settings: &'a str,
}

impl<'a> LogOption<'a> {
    pub fn of(word: &'a str) -> Option<Self> {
        if let Some(output) = word.strip_prefix("-Xloggc:").filter(|it| !it.is_empty()) {
            return Some(Self { selections: "gc", output, decorators: "", settings: "" });
        }
        let rest = word.strip_prefix("-Xlog:").or((word == "-Xlog").then_some(""))?;
        let mut parts = rest.splitn(4, ':');
        let [selections, output, decorators, settings] =
            [(); 4].map(|()| parts.next().unwrap_or(""));
        Some(Self { selections, output, decorators, settings })
    }

    /// The folder of its file, if it writes one. The JVM does not start without that folder.
    pub fn folder(&self) -> Option<&'a str> {
        let is_file = !["", "stdout", "stderr"].contains(&self.output);
        let path = self.output.trim_start_matches("file=");
        is_file.then(|| path.rfind(std::path::is_separator).map_or(".", |at| &path[..=at]))
    }
}
