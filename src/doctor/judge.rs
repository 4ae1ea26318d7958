//! What the judges of each kind of option share.

use super::problem::NoStart;
use crate::cache::{Collector, Requirements};
use crate::deployment::{Launch, Trial};

/// What is known of one option.
pub(super) enum Judgement {
    Fine,
    NotJudged,
    DropsCode { knows_training: bool },
    Rejects,
    NoStart(NoStart),
}

pub(super) struct Judge<'a> {
    pub cache: &'a Requirements,
    pub launch: &'a Launch,
    pub collector: Collector,
}

impl Judge<'_> {
    /// What an earlier build held against an option proves nothing. JEP 544 even changed a lock.
    pub fn for_this_build(&self, judgement: Judgement) -> Judgement {
        match judgement {
            Judgement::Fine
            | Judgement::NoStart(NoStart::Unknown | NoStart::Malformed | NoStart::NoLogFolder) => {
                judgement
            }
            _ if self.cache.is_untried => Judgement::NotJudged,
            _ => judgement,
        }
    }

    pub fn by_trial(&self, trial: Trial) -> Judgement {
        match trial {
            Trial::Fine => Judgement::Fine,
            Trial::DropsCode if self.cache.code.is_none() => Judgement::Fine,
            Trial::DropsCode => Judgement::DropsCode { knows_training: false },
            // The cache of the trials had linked classes, and one without them asks less.
            Trial::Rejects if self.cache.has_linked_classes => Judgement::Rejects,
            Trial::NoStart => Judgement::NoStart(NoStart::Tried),
            Trial::Rejects | Trial::Unknown => Judgement::NotJudged,
        }
    }
}
