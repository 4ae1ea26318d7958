//! Masks the secrets of a launch in what a JVM or its agents print.

use aho_corasick::AhoCorasick;

use crate::deployment::model::launch::Start;
use crate::deployment::model::word::Word;
use crate::files::MASK;

/// A shorter text is masked only as a whole word, or it would be found everywhere.
const TELLING_BYTES: usize = 4;

pub(crate) struct Secrets(Option<AhoCorasick>);

impl Secrets {
    pub fn of(start: &Start) -> Self {
        // An agent takes its options apart before it prints them, so each piece counts.
        let secrets = start.words.iter().map(Word::secret);
        let pieces = secrets.flat_map(|it| it.split(|c: char| !c.is_alphanumeric()).chain([it]));
        let values = start.variables.values().map(|it| it.exposed().trim());
        let lines = values.flat_map(str::lines).filter(|it| it.len() >= TELLING_BYTES);
        Self(AhoCorasick::new(pieces.chain(lines).filter(|it| !it.is_empty())).ok())
    }

    pub fn mask(&self, line: &str) -> String {
        // There were too many to search for.
        let Some(secrets) = &self.0 else { return MASK.into() };
        let mut is_secret = vec![false; line.len()];
        for found in secrets.find_overlapping_iter(line) {
            let is_whole_word = !line[..found.start()].ends_with(char::is_alphanumeric)
                && !line[found.end()..].starts_with(char::is_alphanumeric);
            if found.len() >= TELLING_BYTES || is_whole_word {
                is_secret[found.range()].fill(true);
            }
        }
        let mut masked = String::new();
        for (at, c) in line.char_indices() {
            if !is_secret[at] {
                masked.push(c);
            } else if at == 0 || !is_secret[at - 1] {
                masked += MASK;
            }
        }
        masked
    }
}
