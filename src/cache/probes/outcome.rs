//! What a sample says about an invariant, and the ways to test one on a list.

use crate::cache::error::Decoded;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Contradicted,
    /// The sample has nothing that could show it, one way or the other.
    NoEvidence,
    Holds,
}

impl Outcome {
    pub fn holds(self) -> bool {
        self == Self::Holds
    }

    /// The second test is made only if the first holds, so put the one that can contradict first.
    pub fn and<T: Into<Self>>(self, other: impl FnOnce() -> T) -> Self {
        if self.holds() { other().into() } else { self }
    }
}

impl From<bool> for Outcome {
    fn from(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Contradicted }
    }
}

/// What cannot be read by a value contradicts that value.
impl<T: Into<Self>> From<Decoded<T>> for Outcome {
    fn from(test: Decoded<T>) -> Self {
        test.map_or(Self::Contradicted, T::into)
    }
}

/// Every item passes. An empty list is no evidence.
pub(super) fn all<T>(
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Decoded<bool>,
) -> Outcome {
    let mut items = items.into_iter().peekable();
    evidence_if(items.peek().is_some()).and(|| items.all(|item| test(item).unwrap_or(false)))
}

/// Some item passes. If none does, a wider sample may still have one.
pub(super) fn any<T>(
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Decoded<bool>,
) -> Outcome {
    evidence_if(items.into_iter().any(|item| test(item).unwrap_or(false)))
}

/// At least this share of the items passes. Counters race, so not all must.
pub(super) fn at_least<T>(
    percent: usize,
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Decoded<bool>,
) -> Outcome {
    let (mut passed, mut total) = (0, 0);
    for item in items {
        passed += usize::from(test(item).unwrap_or(false));
        total += 1;
    }
    evidence_if(total > 0).and(|| 100 * passed >= percent * total)
}

pub(super) fn evidence_if(is_shown: bool) -> Outcome {
    if is_shown { Outcome::Holds } else { Outcome::NoEvidence }
}

/// The only item, if there is exactly one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
