//! Many patterns at once.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Pattern;
use super::reading::Reading;
use crate::files::OneOrMore;
use crate::training::name::MethodName;

/// With fewer patterns, trying each is quicker than an index.
const INDEXED_FROM: usize = 4;

/// The methods that an analysis keeps to. The default admits every method.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(from = "OneOrMore<Pattern>")]
#[schemars(with = "OneOrMore<Pattern>", inline)]
pub struct Filter {
    patterns: Vec<Pattern>,
    index: Option<Box<Index>>,
}

/// Filters are equal if their patterns were typed alike.
impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        self.patterns.iter().map(Pattern::as_typed).eq(other.patterns.iter().map(Pattern::as_typed))
    }
}

impl From<OneOrMore<Pattern>> for Filter {
    fn from(patterns: OneOrMore<Pattern>) -> Self {
        Self::new(patterns.0)
    }
}

impl Filter {
    /// Admits the methods that match any of the patterns, or all if there is none.
    pub fn new(patterns: impl IntoIterator<Item = Pattern>) -> Self {
        let patterns: Vec<_> = patterns.into_iter().collect();
        let index = (patterns.len() >= INDEXED_FROM).then(|| Index::of(&patterns)).flatten();
        Self { patterns, index: index.map(Box::new) }
    }

    pub(crate) fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    pub(crate) fn admits(&self, method: &MethodName) -> bool {
        self.patterns.is_empty() || self.first_match(method).is_some()
    }

    pub(crate) fn admits_class(&self, class: &str) -> bool {
        match &self.index {
            Some(index) => {
                index.candidates(class).any(|it| self.patterns[it.pattern].matches_class(class))
            }
            None => {
                self.patterns.is_empty() || self.patterns.iter().any(|it| it.matches_class(class))
            }
        }
    }

    pub(crate) fn first_match(&self, method: &MethodName) -> Option<&Pattern> {
        let Some(index) = &self.index else {
            return self.patterns.iter().find(|pattern| pattern.matches(method));
        };
        let matching =
            index.candidates(method.as_str()).filter(|&place| self.matches_at(place, method));
        matching.map(|place| place.pattern).min().map(|first| &self.patterns[first])
    }

    /// The patterns that match none of these methods.
    pub(crate) fn unmatched<'m>(
        &self,
        methods: impl Iterator<Item = &'m MethodName> + Clone,
    ) -> Vec<&Pattern> {
        let Some(index) = &self.index else {
            let is_idle = |pattern: &&Pattern| !methods.clone().any(|it| pattern.matches(it));
            return self.patterns.iter().filter(is_idle).collect();
        };
        let mut has_matched = vec![false; self.patterns.len()];
        for method in methods {
            for place in index.candidates(method.as_str()) {
                has_matched[place.pattern] =
                    has_matched[place.pattern] || self.matches_at(place, method);
            }
        }
        let patterns = self.patterns.iter().zip(has_matched);
        patterns.filter_map(|(pattern, has_matched)| (!has_matched).then_some(pattern)).collect()
    }

    /// Whether it certainly admits every method that `other` does.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let everything: Pattern = "*".parse().expect("it is a pattern");
        let wanted = if other.patterns.is_empty() { &[everything][..] } else { &other.patterns };
        let own = || self.patterns.iter().flat_map(|pattern| &pattern.readings);
        let mut wanted = wanted.iter().flat_map(|pattern| &pattern.readings);
        self.patterns.is_empty() || wanted.all(|reading| own().any(|own| own.covers(reading)))
    }

    fn matches_at(&self, place: Place, method: &MethodName) -> bool {
        self.patterns[place.pattern].readings[place.reading].matches(method)
    }
}

#[derive(Debug, Clone, Copy)]
struct Place {
    pattern: usize,
    reading: usize,
}

/// Finds the few readings that could match a name in one pass over it, by a text that each needs.
#[derive(Debug, Clone)]
struct Index {
    literals: AhoCorasick,
    by_literal: Vec<Vec<Place>>,
    /// Those that are all wildcard.
    always: Vec<Place>,
}

impl Index {
    fn of(patterns: &[Pattern]) -> Option<Self> {
        let readings = || {
            patterns.iter().enumerate().flat_map(|(pattern, it)| {
                let readings = it.readings.iter().enumerate();
                readings.map(move |(reading, it)| (Place { pattern, reading }, it))
            })
        };
        let mut uses = BTreeMap::<_, usize>::new();
        for literal in readings().flat_map(|(_, reading)| Reading::literals(reading)) {
            *uses.entry(literal).or_default() += 1;
        }
        let (mut by_literal, mut always) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (place, reading) in readings() {
            // The literal that the fewest others share tells it apart best.
            match reading.literals().min_by_key(|it| (uses[it], std::cmp::Reverse(it.len()))) {
                Some(literal) => by_literal.entry(literal).or_default().push(place),
                None => always.push(place),
            }
        }
        let literals = AhoCorasick::new(by_literal.keys()).ok()?;
        Some(Self { literals, by_literal: by_literal.into_values().collect(), always })
    }

    fn candidates(&self, name: &str) -> impl Iterator<Item = Place> {
        let found = self.literals.find_overlapping_iter(name);
        found
            .flat_map(|found| &self.by_literal[found.pattern().as_usize()])
            .chain(&self.always)
            .copied()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn filter<T: AsRef<str>>(patterns: &[T]) -> Filter {
        Filter::new(patterns.iter().map(|pattern| pattern.as_ref().parse().unwrap()))
    }

    #[test]
    fn covers_what_lies_inside_it() {
        let scope = filter(&["com.example.*", "Shop"]);
        for inside in [
            "com.example.pricing.*",
            "com/example/Cart",
            "com.example.Cart::total",
            "Shop::*e",
            "Shop#tax(int)",
        ] {
            assert!(scope.covers(&filter(&[inside])), "{inside}");
        }
        for outside in ["com.*", "*::total", "Shop*", "Shop$Cart", "com.examples.A::b"] {
            assert!(!scope.covers(&filter(&["Shop", outside])), "{outside}");
        }
        assert!(!scope.covers(&Filter::default()) && filter(&["*"]).covers(&Filter::default()));
    }

    const PATTERN: &str = r"(a|B|\.|\$|\*|::|#|\(\)V|\(\)){1,5}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_index_and_covers_agree_with_matching(
            patterns in prop::collection::vec(PATTERN, 4..8),
            other in PATTERN,
            names in prop::collection::vec(r"(a\.)?B(\$B)?::(a|B)\(I?\)V", 8),
        ) {
            let (indexed, other) = (filter(&patterns), filter(&[other]));
            for name in names.iter().map(|name| MethodName::spelled(name)) {
                let first = indexed.patterns.iter().find(|pattern| pattern.matches(&name));
                prop_assert_eq!(indexed.first_match(&name).map(Pattern::as_typed), first.map(Pattern::as_typed));
                prop_assert_eq!(indexed.admits_class(name.class()), indexed.patterns.iter().any(|it| it.matches_class(name.class())));
                prop_assert!(!indexed.covers(&other) || !other.admits(&name) || first.is_some());
            }
        }
    }
}
