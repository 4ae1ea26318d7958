//! C2's decisions in production, joined with the stored profiles.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::program::{MethodId, Program, frequency};
use crate::production::{C2Compile, Decisions, LoggedMethod, Outcome};
use crate::training::{Call, Invoke, keeps_no_records, without_hidden_number};

/// A method, and the bytecode index of a call in it.
type SiteKey = (MethodId, u16);

#[derive(Default)]
pub(super) struct Observed<'t> {
    /// The calls that C2 left out of some compile, because it took them for rarer than they need to be.
    pub taken_for_rare: BTreeMap<SiteKey, &'t Call>,
    /// Such calls in methods without a stored profile, by the nearest method with a record that they were inlined into.
    pub without_profile: BTreeMap<MethodId, BTreeSet<UnprofiledCall>>,
    inlined: HashSet<SiteKey>,
    /// How often C2 parsed the whole of a method, and in how many of those times it knew a call's target.
    parses: HashMap<MethodId, u32>,
    parses_with_target: HashMap<SiteKey, u32>,
    roots: HashMap<MethodId, Root>,
}

/// A call in a method that has no stored profile. A log has no descriptors.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct UnprofiledCall {
    pub caller: String,
    pub bci: u16,
    pub callee: String,
}

/// What happened in any C2 compile of one method.
#[derive(Default)]
pub(super) struct Root {
    pub is_over_budget: bool,
    pub inlined: HashSet<MethodId>,
}

impl<'t> Observed<'t> {
    pub fn of(program: &Program<'t>, decisions: &Decisions) -> Self {
        let mut records = HashMap::<_, Vec<_>>::default();
        program
            .all()
            .for_each(|(id, method)| records.entry(method.as_logged()).or_default().push(id));
        let join = Join { program, decisions, records };
        let mut observed = Self::default();
        for compile in &decisions.compiles {
            join.add_sites(compile, &mut observed);
            // What a compile lacks says something only if each of its lines is known.
            if compile.is_finished && !decisions.is_mixed {
                join.add_whole(compile, &mut observed);
            }
        }
        observed
    }

    /// Whether C2 took one of these calls for rare. `None` unless it did, or inlined one.
    pub fn takes_for_rare(&self, method: MethodId, bcis: &[u16]) -> Option<bool> {
        let is_refused = bcis.iter().any(|&bci| self.taken_for_rare.contains_key(&(method, bci)));
        let is_inlined = bcis.iter().any(|&bci| self.inlined.contains(&(method, bci)));
        (is_refused || is_inlined).then_some(is_refused)
    }

    /// The log has no line for a call that stays virtual. `None` if C2 never parsed the method.
    pub fn stays_virtual(&self, method: MethodId, bci: u16) -> Option<bool> {
        let with_target = self.parses_with_target.get(&(method, bci)).copied().unwrap_or(0);
        self.parses.get(&method).map(|&parses| with_target < parses)
    }

    pub fn root(&self, method: MethodId) -> Option<&Root> {
        self.roots.get(&method)
    }
}

struct Join<'j, 't> {
    program: &'j Program<'t>,
    decisions: &'j Decisions,
    /// Overloads of one size look alike in a log.
    records: HashMap<(&'j str, u16), Vec<MethodId>>,
}

impl<'j, 't> Join<'j, 't> {
    /// The method that a decision has inlined, or without one the root.
    fn parsed(&self, compile: &C2Compile, decision: Option<u32>) -> &'j LoggedMethod {
        self.decisions.method(decision.map_or(compile.root, |at| compile.calls[at as usize].callee))
    }

    fn records_of(&self, method: &'j LoggedMethod) -> &[MethodId] {
        let records = self.records.get(&(&*method.name, method.bytecode_size));
        records.filter(|it| self.program.effort().spend(it.len() - 1)).map_or(&[], Vec::as_slice)
    }

    fn only_record_of(&self, method: &'j LoggedMethod) -> Option<MethodId> {
        if let [only] = self.records_of(method) { Some(*only) } else { None }
    }

    /// The stored call that a line is about. There is none if the line was taken for another compile's.
    fn stored_call(&self, caller: MethodId, bci: u16, callee: &LoggedMethod) -> Option<&'t Call> {
        let call = self.program.method(caller).profile.as_ref()?.call_at(bci)?;
        let is_same = matches!(call.invoke, Invoke::Dynamic | Invoke::Handle)
            || callee
                .name
                .strip_suffix(call.callee.simple_name())
                .is_some_and(|it| it.ends_with("::"));
        is_same.then_some(call)
    }

    fn add_sites(&self, compile: &C2Compile, observed: &mut Observed<'t>) {
        // For each decision, the nearest method around it that has a record.
        let mut nearest: Vec<Option<MethodId>> = Vec::with_capacity(compile.calls.len());
        for decision in &compile.calls {
            let (caller, bci) = (self.parsed(compile, decision.inside), decision.bci);
            let (callee, records) =
                (self.decisions.method(decision.callee), self.records_of(caller));
            let around = records.first().copied().or_else(|| nearest[decision.inside? as usize]);
            nearest.push(around);

            let stored =
                records.iter().find_map(|&id| Some((id, self.stored_call(id, bci, callee)?)));
            if let Some((id, call)) = stored {
                let is_frequent =
                    self.program.thresholds.is_frequent(frequency(self.program.method(id), call));
                if decision.outcome == Outcome::Inlined {
                    observed.inlined.insert((id, bci));
                } else if self.is_taken_for_rare(decision.outcome, callee, is_frequent) {
                    observed.taken_for_rare.insert((id, bci), call);
                }
            } else if let Some(around) = around
                && records.iter().all(|&id| self.program.method(id).profile_counts.is_none())
            {
                // Such a class has hardly any branch, so each of its calls is frequent.
                let is_made_by_jvm = keeps_no_records(caller.class());
                if self.is_taken_for_rare(decision.outcome, callee, is_made_by_jvm)
                    && (is_made_by_jvm || !self.decisions.is_mixed)
                    && self.program.effort().spend((caller.name.len() + callee.name.len()) / 64)
                {
                    let call = UnprofiledCall {
                        caller: lasting_name(caller),
                        bci,
                        callee: lasting_name(callee),
                    };
                    observed.without_profile.entry(around).or_default().insert(call);
                }
            }
        }
    }

    /// Whether C2 would not have given this reason, had it known how often the call is made.
    fn is_taken_for_rare(
        &self,
        outcome: Outcome,
        callee: &LoggedMethod,
        is_frequent: bool,
    ) -> bool {
        outcome == Outcome::Rare
            || outcome == Outcome::TooBigUnlessFrequent
                && is_frequent
                && callee.bytecode_size <= self.program.freq_inline_size
    }

    fn add_whole(&self, compile: &C2Compile, observed: &mut Observed<'t>) {
        let inlined = (0..).zip(&compile.calls).filter(|(_, it)| it.outcome == Outcome::Inlined);
        let record = |decision| self.only_record_of(self.parsed(compile, decision));
        let inlined = Vec::from_iter(inlined.filter_map(|(at, _)| record(Some(at))));
        for id in inlined.iter().copied().chain(record(None).filter(|_| !compile.is_loop)) {
            *observed.parses.entry(id).or_default() += 1;
        }
        // A call with two receivers has two lines.
        let sites = compile.calls.iter().filter(|it| it.inside.is_some() || !compile.is_loop);
        for (inside, bci) in HashSet::from_iter(sites.map(|it| (it.inside, it.bci))) {
            if let Some(id) = record(inside) {
                *observed.parses_with_target.entry((id, bci)).or_default() += 1;
            }
        }
        if let Some(id) = record(None) {
            let root = observed.roots.entry(id).or_default();
            root.is_over_budget |= compile.calls.iter().any(|it| it.outcome == Outcome::OverBudget);
            root.inlined.extend(inlined);
        }
    }
}

fn lasting_name(method: &LoggedMethod) -> String {
    let class = method.class();
    [without_hidden_number(class), &method.name[class.len()..]].concat()
}
