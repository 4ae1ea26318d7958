//! What production does with a method, in words.

use super::dependency::class_names;
use super::policy::{MODELLED_JDKS, MissingClass, Policy, Prediction};
use super::wait::Wait;
use crate::output::listed;
use crate::training::Level;

/// What production does with a method.
pub(crate) fn in_production(prediction: Prediction, policy: Policy) -> String {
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
        (false, false) => "; it has no stored profile",
    };
    format!("{first}{then}")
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
        MissingClass::NotMeasured => {
            "On the JDKs that were measured, a class that is not initialised at most delays a method. This one was not."
        }
    }
}

pub(crate) fn unmodelled(jdk: u32) -> String {
    format!(
        "The policy of JDK {jdk} is not modelled: this is what JDK {} to {} would do with the same training.",
        MODELLED_JDKS.start(),
        MODELLED_JDKS.end()
    )
}
