//! All that is known of a method, and why each rule takes or leaves it.
//!
//! ```
//! use aotscope::explain::Explanations;
//! use aotscope::{Rule, Thresholds, Training};
//!
//! let training = Training::open("tests/fixtures/jdk25/planted.aot.gz")?;
//! let (pattern, rules) = ("*::lostAtA2".parse()?, [Rule::built_in("highest-level")?]);
//! let found = Explanations::of(&training, &pattern, &rules, None, &Thresholds::default())?;
//! assert!(found.methods()[0].is_disqualified());
//! assert_eq!(found.methods()[0].rules()[0].levels().count(), 0);
//! # Ok::<(), aotscope::Error>(())
//! ```

mod profile_text;
mod text;
mod untrained;

use foldhash::HashMap;
use serde::Serialize;

use self::untrained::UntrainedMethod;
use crate::error::Result;
use crate::methods::Methods;
use crate::production::{ProductionRun, fit};
use crate::replay::{self, Blame, Policy, Prediction, Wait};
use crate::select::{Applied, Refusal, Rule, RuleOutcome, is_disqualified};
use crate::training::{
    ClassName, Fact, InlineSize, Method, MethodName, Pattern, Section, Thresholds, Training,
    has_mature_profile,
};

/// All that is known of some methods. It serializes as `aotscope explain` prints it.
#[derive(Debug)]
pub struct Explanations<'a> {
    /// What a snapshot cannot tell.
    pub(crate) missing_sections: Vec<Section>,
    pub(crate) policy: Policy,
    pub(crate) methods: Vec<Explanation<'a>>,
    pub(crate) untrained: Vec<UntrainedMethod>,
}

/// All that is known of one trained method.
#[derive(Debug)]
pub struct Explanation<'a> {
    pub(crate) method: &'a Method,
    pub(crate) is_disqualified: bool,
    pub(crate) rules: Vec<RuleOutcome<'a>>,
    /// For each rule other than the current and the old one, with its name.
    pub(crate) refusals: Vec<(&'a str, Vec<Refusal<'a>>)>,
    pub(crate) prediction: Prediction,
    /// This and the sizes are `None` if the run was read without their section.
    pub(crate) waits_for: Option<Vec<&'a ClassName>>,
    /// With a production run.
    pub(crate) wait: Option<Wait<'a>>,
    /// The sizes that its own C2 compile saw.
    pub(crate) inline_sizes: Option<&'a [InlineSize]>,
    pub(crate) seen_by: Option<Vec<SeenBy<'a>>>,
    /// `None` without a stored profile.
    pub(crate) profile_is_mature: Option<bool>,
}

impl<'a> Explanation<'a> {
    /// Its record.
    pub fn method(&self) -> &'a Method {
        self.method
    }

    /// Whether `top-level` takes it and `highest-level` drops it.
    pub fn is_disqualified(&self) -> bool {
        self.is_disqualified
    }

    /// What each rule does with it, in the order in which they were given.
    pub fn rules(&self) -> &[RuleOutcome<'a>] {
        &self.rules
    }
}

/// The size of a callee, as one C2 compile saw it.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct SeenBy<'a> {
    pub(crate) caller: &'a MethodName,
    pub(crate) size: u32,
}

impl<'a> SeenBy<'a> {
    /// The root of the compile.
    pub fn caller(&self) -> &'a str {
        self.caller.as_str()
    }
}

impl<'a> Explanations<'a> {
    /// Explains the methods that match, under each of the rules. It tells what the run's sections show.
    ///
    /// # Errors
    ///
    /// If a rule cannot be applied. Or if a production run is given, and it is of another program or the training data lacks its dependencies.
    pub fn of(
        training: &'a Training,
        pattern: &Pattern,
        rules: &'a [Rule],
        log: Option<&ProductionRun>,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        let rules: Vec<_> = rules.iter().collect();
        let trained = Self::of_trained(
            training,
            |method| pattern.matches(&method.name),
            &rules,
            log,
            thresholds,
        )?;
        Ok(Self { untrained: untrained::matching(training, pattern), ..trained })
    }

    pub(crate) fn of_trained(
        training: &'a Training,
        is_wanted: impl Fn(&Method) -> bool,
        rules: &[&'a Rule],
        log: Option<&ProductionRun>,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        training.require_facts(&[Fact::Counts, Fact::TrivialMethods])?;
        if let Some(log) = log {
            training.require(&[Section::Dependencies])?;
            fit::require_log(training, log)?;
            log.require_initialisations()?;
        }
        let rules =
            rules.iter().map(|rule| Applied::of(rule, training)).collect::<Result<Vec<_>>>()?;
        let is_known =
            |rule: &Rule| [Rule::current(), Rule::old()].iter().any(|it| rule.selects_like(it));
        let other_rules = Vec::from_iter(rules.iter().filter(|it| !is_known(it.rule)));
        let matched = Methods::of(training, is_wanted).methods;
        let mut seen_by = sizes_seen_by_callers(training, &matched);
        let blame = Blame::of(training);
        let has = |section| training.has_section(section);
        let explain = |method: &'a Method| Explanation {
            method,
            is_disqualified: is_disqualified(method),
            rules: rules.iter().map(|rule| rule.outcome(method)).collect(),
            refusals: other_rules.iter().map(|it| (it.rule.name(), it.refusals(method))).collect(),
            prediction: Prediction::of(method),
            waits_for: has(Section::Dependencies)
                .then(|| replay::awaited(method).map(|awaited| awaited.class).collect()),
            wait: log.map(|log| Wait::in_run(&blame, method, log)),
            inline_sizes: has(Section::InlineSizes).then_some(&method.inline_sizes),
            // A size names its callee without a loader. Of several methods with that name, the hottest gets it.
            seen_by: has(Section::InlineSizes)
                .then(|| seen_by.remove(&method.name).unwrap_or_default()),
            profile_is_mature: method
                .profile_counts
                .map(|_| has_mature_profile(method, thresholds)),
        };
        Ok(Self {
            missing_sections: Section::OF_RECORDS
                .iter()
                .copied()
                .filter(|&section| !has(section))
                .collect(),
            policy: Policy::of(training),
            methods: matched.into_iter().map(explain).collect(),
            untrained: Vec::new(),
        })
    }

    /// The trained methods that match, hottest first.
    pub fn methods(&self) -> &[Explanation<'a>] {
        &self.methods
    }

    /// Whether nothing matches.
    pub(crate) fn is_empty(&self) -> bool {
        self.methods.is_empty() && self.untrained.is_empty()
    }
}

fn sizes_seen_by_callers<'a>(
    training: &'a Training,
    callees: &[&'a Method],
) -> HashMap<&'a MethodName, Vec<SeenBy<'a>>> {
    let mut seen_by: HashMap<_, _> =
        callees.iter().map(|method| (&method.name, Vec::new())).collect();
    for caller in &training.methods {
        for entry in &caller.inline_sizes {
            if let Some(callers) = entry.callee.as_ref().and_then(|callee| seen_by.get_mut(callee))
            {
                callers.push(SeenBy { caller: &caller.name, size: entry.size });
            }
        }
    }
    seen_by
}
