//! Small pieces of English for the sentences that reports carry.

use std::fmt::Display;
use std::time::Duration;

use super::share::percent;

/// `1 method`, `2 methods`, `2 classes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", plural(count, noun))
}

pub(crate) fn plural(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{noun}{ending}")
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// As `listed`, ending with `and 7 more` past the first `most` items.
pub(crate) fn listed_up_to<T: Display>(
    most: usize,
    total: usize,
    items: impl IntoIterator<Item = T>,
) -> String {
    let more = (total > most).then(|| format!("{} more", total - most));
    listed(items.into_iter().take(most).map(|item| item.to_string()).chain(more))
}

/// `812 B`, `1.2 kB`, `30.4 MB`, in powers of 1,000.
pub(crate) fn bytes(count: u64) -> String {
    match count {
        ..1000 => format!("{count} B"),
        1000..999_950 => format!("{:.1} kB", count as f64 / 1e3),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}

/// `0.4 ms`, `38 ms`, `12.35 s`.
pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        0.0 => "0".into(),
        seconds @ ..0.00995 => format!("{:.1} ms", seconds * 1e3),
        seconds @ ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// As `share`, of a time. A dash if there is no whole.
pub(crate) fn share_of_time(part: Duration, whole: Duration) -> String {
    if whole.is_zero() {
        "-".into()
    } else {
        share(part.as_nanos() as u64, whole.as_nanos() as u64)
    }
}

/// `+1.2 kB`, `-812 B`, `0`.
pub(crate) fn growth(change: i64) -> String {
    match change {
        0 => "0".into(),
        _ => format!("{}{}", if change > 0 { '+' } else { '-' }, bytes(change.unsigned_abs())),
    }
}

/// `12.5%`, rounded down so that only all is 100%.
pub(crate) fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", (10.0 * percent(part, whole) + 1e-9).floor() / 10.0)
}

/// A path as one word of a suggested command, which cannot pass for an option.
pub(crate) fn shell_path(path: &str) -> String {
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.into() })
}

/// One word of a command, for a POSIX shell or on Windows for PowerShell.
/// A zero byte cannot be quoted, and is shown as its symbol.
pub(crate) fn shell_word(word: &str) -> String {
    let word = word.replace('\0', "\u{2400}");
    let has_only = |signs: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
    };
    match (cfg!(windows), word.starts_with('-')) {
        // Only a word without a dash could pass for the setting of a variable.
        (false, true) if has_only("+,-./:=_") => word,
        (false, _) => shlex::try_quote(&word).map(Into::into).unwrap_or_default(),
        // PowerShell splits a word with a dash at its dots and colons.
        (true, has_dash) if has_only(if has_dash { "-" } else { "+-./:\\_" }) => word,
        (true, _) => {
            let quotes = ["'", "\u{2018}", "\u{2019}", "\u{201a}", "\u{201b}"];
            format!("'{}'", quotes.iter().fold(word, |word, it| word.replace(it, &it.repeat(2))))
        }
    }
}
