//! A training record, and what a rule makes of it, in words.

use crate::analysis::precompiler::Bar;
use crate::model::rule::{CodeLevels, Rule};
use crate::model::training::Method;
use crate::report::prose::listed;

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

/// ``, so `highest-level` takes it in no pass and `top-level` takes it at A2``
pub(crate) fn consequence(method: &Method, rules: &[Rule]) -> String {
    match Bar::of(method) {
        Some(bar) => format!(", but {}, so no rule takes it", barred(&bar)),
        None => {
            let alike = |a: &Rule, b: &Rule| {
                a.bar(method).or(b.bar(method)).is_none() && a.levels(method) == b.levels(method)
            };
            let outcomes = rules.chunk_by(alike).map(|group| match group {
                [first, _, ..] => format!(
                    "{} take it {}",
                    listed(group.iter().map(|rule| format!("`{}`", rule.name()))),
                    passes(first.levels(method))
                ),
                _ => outcome(method, &group[0]),
            });
            format!(", so {}", listed(outcomes))
        }
    }
}

/// `` `top-level` takes it at A2``
pub(crate) fn outcome(method: &Method, rule: &Rule) -> String {
    match rule.bar(method) {
        Some(bar) => format!("`{}` leaves it out because {}", rule.name(), barred(&bar)),
        None => format!("`{}` takes it {}", rule.name(), passes(rule.levels(method))),
    }
}

fn passes(levels: CodeLevels) -> String {
    if levels.is_empty() { "in no pass".into() } else { format!("at {}", listed(levels.iter())) }
}

fn barred(bar: &Bar<'_>) -> String {
    match bar {
        Bar::Native => "it is native".into(),
        Bar::Abstract => "it is abstract".into(),
        Bar::CustomLoader => {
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
