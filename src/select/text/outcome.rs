//! What a rule makes of a method, in words.

use crate::output::listed;
use crate::select::passes::{Bar, RuleOutcome};
use crate::training::{CodeLevels, Method, Unselectable, stored_in_words};

/// `compiled on its own at tier 3 (#166), inlined into tier 4 code`
pub(crate) fn history(method: &Method) -> String {
    let own =
        listed(method.compiles().map(|compile| format!("tier {} ({})", compile.level, compile.id)));
    // At a tier where it has a compile of its own, the record cannot show inlining.
    let inlined =
        listed(method.levels_seen.iter().filter(|&level| method.compile_at(level).is_none()));
    match (own.is_empty(), inlined.is_empty()) {
        (true, true) => "only considered for inlining, and never compiled or inlined".into(),
        (true, false) => {
            format!("never compiled on its own, only inlined into tier {inlined} code")
        }
        (false, true) => format!("compiled on its own at {own}"),
        (false, false) => format!("compiled on its own at {own}, inlined into tier {inlined} code"),
    }
}

/// ``, so `highest-level` selects it in no pass and `top-level` selects it at A2``
pub(crate) fn consequence(outcomes: &[RuleOutcome<'_>]) -> String {
    if let Some(bar @ Bar::Unselectable(_)) = outcomes.first().and_then(|outcome| outcome.bar) {
        return format!(", but {}, so no rule selects it", barred(bar));
    }
    let alike = |a: &RuleOutcome<'_>, b: &RuleOutcome<'_>| {
        a.bar.or(b.bar).is_none() && a.levels == b.levels
    };
    let groups = outcomes.chunk_by(alike).map(|group| match group {
        [first, _, ..] => format!(
            "{} select it {}",
            listed(group.iter().map(|outcome| format!("`{}`", outcome.rule))),
            passes(first.levels)
        ),
        _ => rule_outcome(&group[0]),
    });
    format!(", so {}", listed(groups))
}

/// `` `top-level` selects it at A2``
pub(crate) fn rule_outcome(RuleOutcome { rule, levels, bar }: &RuleOutcome<'_>) -> String {
    match *bar {
        Some(bar) => format!("`{rule}` leaves it out because {}", barred(bar)),
        None => format!("`{rule}` selects it {}", passes(*levels)),
    }
}

fn passes(levels: CodeLevels) -> String {
    if levels.is_empty() { "in no pass".into() } else { format!("at {}", listed(levels.iter())) }
}

pub(super) fn barred(bar: Bar<'_>) -> String {
    match bar {
        Bar::Unselectable(Unselectable::Native) => "it is native".into(),
        Bar::Unselectable(Unselectable::Abstract) => "it is abstract".into(),
        Bar::Unselectable(Unselectable::CustomLoader) => {
            "its class belongs to a custom loader, which the assembly run never links".into()
        }
        Bar::Excluded(pattern) => format!("the rule excludes {pattern}"),
    }
}

/// Why the old rule drops a disqualified method.
pub(crate) fn the_bug(method: &Method) -> String {
    let highest = method.highest_level();
    format!(
        "inlining raised its highest level to {highest}, and the old rule wants a tier {highest} compile of its own"
    )
}

/// A sentence, if the cache holds any compiled method.
pub(crate) fn stored_code(method: &Method) -> Option<String> {
    Some(match method.stored_code()? {
        [] => "The cache stores no code for it.".into(),
        code => format!("The cache stores its code at {}.", stored_in_words(code)),
    })
}
