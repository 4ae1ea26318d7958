//! All that is known of the methods that a pattern names.

mod untrained;

use foldhash::HashMap;
use serde::Serialize;

pub(crate) use self::untrained::Untrained;
use crate::analysis::listing::Methods;
use crate::analysis::precompiler::is_disqualified;
use crate::analysis::replay::{self, Prediction, ProductionLog};
use crate::error::{Error, Result};
use crate::model::pattern::Pattern;
use crate::model::rule::{CodeLevels, Rule};
use crate::model::thresholds::Thresholds;
use crate::model::training::{
    ClassName, Counts, InlineSize, Method, MethodName, Profile, Section, Training,
};
use crate::report::wording;

#[derive(Debug, Serialize)]
pub(crate) struct Explanations<'a> {
    /// What a snapshot cannot tell.
    pub missing_sections: Vec<Section>,
    pub warning: Option<String>,
    pub methods: Vec<Explanation<'a>>,
    /// Methods that match, and have no training record.
    pub untrained: Vec<Untrained>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Explanation<'a> {
    #[serde(flatten)]
    pub method: &'a Method,
    pub explanation: String,
    pub disqualified: bool,
    pub rules: Vec<RuleOutcome<'a>>,
    #[serde(flatten)]
    pub prediction: Prediction,
    pub waits_for: Option<Vec<&'a ClassName>>,
    /// With a production log, for a method that ran and is due an early C2 compile.
    pub still_waits_for: Option<Vec<&'a ClassName>>,
    /// The sizes that its own C2 compile saw.
    pub inline_sizes: Option<&'a [InlineSize]>,
    /// Its size as other C2 compiles saw it.
    pub seen_by: Option<Vec<SeenBy<'a>>>,
    pub profile_counts: Option<Counts>,
    pub profile_is_mature: Option<bool>,
    pub profile: Option<&'a Profile>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RuleOutcome<'a> {
    pub rule: &'a str,
    pub levels: CodeLevels,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct SeenBy<'a> {
    pub caller: &'a MethodName,
    pub size: u32,
}

impl<'a> Explanations<'a> {
    pub fn of(
        training: &'a Training,
        pattern: &Pattern,
        rules: &'a [Rule],
        log: Option<&ProductionLog>,
    ) -> Result<Self> {
        if log.is_some() {
            training.require(&[Section::Dependencies])?;
        }
        let matched = Methods::of(training, |method| pattern.matches(&method.name)).methods;
        let untrained = untrained::matching(training, pattern);
        if matched.is_empty() && untrained.is_empty() {
            return Err(Error::invalid(untrained::why_nothing_matches(training, pattern)));
        }

        let mut seen_by: HashMap<_, Vec<_>> =
            matched.iter().map(|method| (&method.name, Vec::new())).collect();
        for caller in &training.methods {
            for entry in &caller.inline_sizes {
                if let Some(callers) =
                    entry.callee.as_ref().and_then(|callee| seen_by.get_mut(callee))
                {
                    callers.push(SeenBy { caller: &caller.name, size: entry.size });
                }
            }
        }

        let holds = |section| training.sections.contains(&section);
        let explain = |method: &'a Method| Explanation {
            method,
            explanation: wording::history(method) + &wording::consequence(method, rules),
            disqualified: is_disqualified(method),
            rules: rules
                .iter()
                .map(|rule| RuleOutcome { rule: rule.name(), levels: rule.levels(method) })
                .collect(),
            prediction: Prediction::of(method),
            waits_for: holds(Section::Dependencies)
                .then(|| replay::awaited(method).map(|(_, class)| class).collect()),
            still_waits_for: log
                .filter(|_| Prediction::of(method).early_c2)
                .and_then(|log| replay::still_awaited(method, log))
                .map(|missing| missing.into_iter().map(|(_, class)| class).collect()),
            inline_sizes: holds(Section::InlineSizes).then_some(&method.inline_sizes),
            // Sizes name a callee without its loader: the hottest of one name gets them.
            seen_by: holds(Section::InlineSizes)
                .then(|| seen_by.remove(&method.name).unwrap_or_default()),
            profile_counts: method.profile_counts,
            profile_is_mature: method
                .profile_counts
                .map(|counts| Thresholds::default().is_mature(counts)),
            profile: method.profile.as_deref(),
        };
        Ok(Self {
            missing_sections: Section::ALL
                .iter()
                .copied()
                .filter(|&section| !holds(section))
                .collect(),
            warning: replay::unmodelled(training),
            methods: matched.into_iter().map(explain).collect(),
            untrained,
        })
    }
}
