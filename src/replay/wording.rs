//! What production does with a method, in words.

use super::dependency::class_names;
use super::policy::{MODELLED_JDKS, MissingClass, Policy, Prediction};
use super::wait::Wait;
use crate::output::listed;
use crate::training::{CodeLevel, CodeLevels, Level};

/// What production does with a method.
pub(crate) fn in_production(prediction: Prediction, policy: Policy) -> String {
    if !prediction.loads.is_empty() {
        return with_stored_code(prediction.loads);
    }
    let first = match prediction.first_level {
        None if policy.delays_profiling => {
            "compiled by the JVM's usual rules, but on JDK 25 far later than it would be without a record"
        }
        None => "compiled by the JVM's usual rules",
        Some(Level::SIMPLE) => return "compiled at tier 1, where it stays".into(),
        Some(Level::FULL_PROFILE) => {
            return "compiled at tier 3 first, because it has no stored profile".into();
        }
        Some(_) => "compiled at tier 2 first",
    };
    let then = match (prediction.early_c2, prediction.skips_tier_3) {
        (true, _) => ", then early by C2 from its stored profile, without tier 3",
        (false, true) => "; if it gets hot, C2 compiles it by its stored profile, without tier 3",
        (false, false) if prediction.has_profile => {
            "; its stored profile has too few counts for C2, so if it gets hot, it may go through tier 3"
        }
        (false, false) => "; it has no stored profile",
    };
    format!("{first}{then}")
}

fn with_stored_code(levels: CodeLevels) -> String {
    let is_preloaded = levels.contains(CodeLevel::PRELOAD);
    let others = listed(levels.iter().filter(|&it| it != CodeLevel::PRELOAD));
    let later =
        format!("its stored {others} code once the classes that this needs are initialised");
    match (is_preloaded, others.is_empty()) {
        (true, true) => "given its preload code at the start".into(),
        (true, false) => format!("given its preload code at the start, and {later}"),
        (false, _) => format!("given {later}"),
    }
}

/// `None` for a method that is due no early C2 compile.
pub(crate) fn wait_in_run(wait: &Wait<'_>, policy: Policy) -> Option<String> {
    Some(match wait {
        Wait::NotDue => return None,
        Wait::NeverRan => "In the production log, its own class was never initialised.".into(),
        Wait::Ran { blamed, .. } if !blamed.is_empty() => {
            format!(
                "In the production log, its early C2 compile lacked {}. {}",
                listed(class_names(blamed)),
                missing_class(policy.missing_class)
            )
        }
        Wait::Ran { excused, .. } if !excused.is_empty() => format!(
            "In the production log, it lacked only JDK classes that a JVM without a cache uses for its own work: {}.",
            listed(class_names(excused))
        ),
        Wait::Ran { .. } => {
            "In the production log, every class that it waits for was initialised.".into()
        }
    })
}

pub(crate) fn missing_class(effect: MissingClass) -> &'static str {
    match effect {
        MissingClass::Delays => {
            "On this JDK a class that is not initialised only delays a method: it still goes from tier 2 to C2, a little later."
        }
        MissingClass::NoEffect => {
            "On this JDK a class that is not initialised keeps no method from C2, unless -XX:+AOTCompileEagerly is on."
        }
        MissingClass::HoldsBack => {
            "By the source of JEP 544, a class that is not initialised keeps a method from its stored A4 code, or from an early C2 compile. That was not measured."
        }
        MissingClass::NotMeasured => {
            "On the JDKs that were measured, a class that is not initialised at most delays a method. This one was not."
        }
    }
}

impl Policy {
    /// If the predictions were not compared with this JDK.
    pub fn warning(self) -> Option<String> {
        if self.is_eager {
            return Some("This JDK has the precompiler, so it loads stored code and compiles eagerly, without waiting until a method is hot. \
                That follows its source: no such JDK was run.".into());
        }
        let (jdk, first, last) = (self.unmodelled_jdk?, MODELLED_JDKS.start(), MODELLED_JDKS.end());
        Some(format!(
            "The policy of JDK {jdk} is not modelled: this is what JDK {first} to {last} would do with the same training."
        ))
    }
}
