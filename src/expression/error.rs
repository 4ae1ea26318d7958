//! What is wrong with an expression.

use super::types::Type;
use crate::error::{Cause, ErrorKind};

pub(super) const MAX_CHARACTERS: usize = 1000;
pub(super) const MAX_DEPTH: u16 = 32;
/// Each name, value and operator is a step, once for every turn of the loops around it.
pub(super) const MAX_STEPS: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub(super) enum Mistake {
    #[error("an expression has at most {MAX_CHARACTERS} characters")]
    TooLong,
    #[error(
        "an expression takes at most {MAX_STEPS} steps for a method, and its loops make this one take more"
    )]
    TooMuchWork,
    #[error("an expression is nested at most {MAX_DEPTH} deep")]
    TooDeep,
    #[error("this is no valid expression{0}")]
    Syntax(&'static str),
    #[error("there is no variable `{0}`. {1}")]
    UnknownVariable(String, String),
    #[error("there is no function `{0}`. {1}")]
    UnknownFunction(String, String),
    #[error("there is no loader `{0}`. {1}")]
    UnknownLoader(String, String),
    #[error("an expression here has no {0}")]
    NotOffered(&'static str),
    #[error("`{operator}` does not apply to {operands}. {advice}")]
    Operands { operator: String, operands: String, advice: &'static str },
    #[error(
        "a condition is true or false, and this is {0}. Compare it with something, as in `loops > 0`"
    )]
    NoCondition(Type),
    #[error("a rank is a number, and this is {0}. A condition becomes one with `own ? 1 : 0`")]
    NoRank(Type),
    #[error("this divides by zero for {0}. Add 1 to the divisor, or test it first")]
    DivisionByZero(String),
    #[error("`{variable}` is null for {method}. Test `{variable} != null` first")]
    Null { variable: String, method: String },
    #[error("this fails for {method}: {why}")]
    Failed { method: String, why: String },
    #[error("`own` is not known, because the cache does not show which code is the team's own")]
    OwnCodeNotKnown,
}

impl Cause for Mistake {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLong | Self::TooMuchWork | Self::TooDeep => ErrorKind::TooLarge,
            Self::OwnCodeNotKnown => ErrorKind::Unavailable,
            _ => ErrorKind::Invalid,
        }
    }

    fn remedy(&self) -> Option<String> {
        matches!(self, Self::OwnCodeNotKnown)
            .then(|| format!(". {}", crate::own::HOW_TO_NAME_OWN_CODE))
    }
}

/// A mistake, and its offset in bytes in the expression.
pub(super) type Placed = (Mistake, usize);

/// The nearest of the known words, or all of them if none is near.
pub(super) fn suggestion(typed: &str, known: &[&str]) -> String {
    const LEAST_SIMILARITY: f64 = 0.6;
    let typed = typed.to_lowercase();
    let similarity = |word: &str| {
        let word = word.to_lowercase();
        let is_part = typed.len() > 3 && word.contains(&typed);
        let floor = if is_part { LEAST_SIMILARITY } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&typed, &word).max(floor)
    };
    let nearest = known.iter().rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    match nearest.filter(|word| similarity(word) >= LEAST_SIMILARITY) {
        Some(word) => format!("Did you mean `{word}`?"),
        None => format!("There are {}", known.join(", ")),
    }
}
