//! What one JDK release did with each option, as `benches/options.py` recorded it in `formats/options/`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trials {
    pub platform: String,
    /// Flags of earlier releases, of which the JVM only warns.
    pub ignored_flags: BTreeSet<String>,
    pub log: LogWords,
    /// The other words that take no free value.
    pub options: Tried,
    pub properties: BTreeMap<String, Tried>,
    pub flags: BTreeMap<String, Tried>,
}

/// The words that `-Xlog` knows.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LogWords {
    pub levels: BTreeSet<String>,
    pub decorators: BTreeSet<String>,
    pub tags: BTreeSet<String>,
}

/// The values that were tried, by what the JVM did.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tried {
    /// The C++ type of a flag.
    pub r#type: String,
    /// `diagnostic` or `experimental`, if the flag must be unlocked.
    pub lock: Option<String>,
    pub range: Option<(f64, f64)>,
    fine: Vec<TriedValue>,
    drops_code: Vec<TriedValue>,
    rejects: Vec<TriedValue>,
    no_start: Vec<TriedValue>,
    unclear: Vec<TriedValue>,
    /// Other flags that decide whether a value of this one lets the JVM start.
    pub related: Vec<String>,
    /// Where the stored code records the flag's value in training.
    pub stored_at: Option<usize>,
    /// The words that only the launcher takes, and the JVM does not.
    pub launcher_only: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged)]
enum TriedValue {
    /// A switch is 0 or 1.
    Number(f64),
    /// `*` stands for any text.
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trial {
    Fine,
    DropsCode,
    Rejects,
    NoStart,
    /// The option was not tried, or the trial ran out of time or memory.
    Unknown,
}

impl Tried {
    fn all(&self) -> impl Iterator<Item = (&TriedValue, Trial)> {
        let lists = [
            (&self.fine, Trial::Fine),
            (&self.drops_code, Trial::DropsCode),
            (&self.rejects, Trial::Rejects),
            (&self.no_start, Trial::NoStart),
            (&self.unclear, Trial::Unknown),
        ];
        lists.into_iter().flat_map(|(values, trial)| values.iter().map(move |value| (value, trial)))
    }

    pub fn texts(&self) -> impl Iterator<Item = (&str, Trial)> {
        self.all().filter_map(|(value, trial)| match value {
            TriedValue::Text(text) => Some((text.as_str(), trial)),
            TriedValue::Number(_) => None,
        })
    }

    pub fn of_text(&self, text: &str) -> Trial {
        let find =
            |wanted: &str| self.texts().find(|(it, _)| *it == wanted).map(|(_, trial)| trial);
        // That nonsense stops the JVM says nothing of a value that makes sense.
        let any = || find("*").filter(|&it| it != Trial::NoStart);
        find(text).or_else(any).unwrap_or(Trial::Unknown)
    }

    /// A number between two that were tried has their effect, if they had the same and the flag
    /// takes more than a few chosen values. `as_seen` can merge effects that the caller tells apart itself.
    pub fn of_number(&self, number: f64, as_seen: impl Fn(Trial) -> Trial) -> Trial {
        let numbers = self.all().filter_map(|(value, trial)| match *value {
            TriedValue::Number(number) => Some((number, as_seen(trial))),
            TriedValue::Text(_) => None,
        });
        let mut tried: Vec<_> = numbers.collect();
        tried.sort_by(|a, b| a.0.total_cmp(&b.0));
        let starts = |trial| !matches!(trial, Trial::NoStart | Trial::Unknown);
        let takes_odd =
            tried.iter().any(|&(it, trial)| it > 1.0 && it % 2.0 == 1.0 && starts(trial));
        // 0 often means "choose for me", so a failure just above it is a lower bound, and no hole.
        let positive = Vec::from_iter(tried.iter().filter(|it| it.0 > 0.0).map(|it| starts(it.1)));
        let has_holes = positive.chunk_by(|a, b| a == b).filter(|run| run[0]).count() > 1;
        let above = tried.partition_point(|it| it.0 < number);
        match (above.checked_sub(1).map(|below| tried[below].1), tried.get(above)) {
            (_, Some(&(exact, trial))) if exact == number => trial,
            (Some(below), Some(&(_, trial)))
                if below == trial && (takes_odd || self.r#type == "double") && !has_holes =>
            {
                trial
            }
            _ => Trial::Unknown,
        }
    }
}
