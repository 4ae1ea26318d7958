//! Holds a rule's prediction against what a real precompiler logged.

use foldhash::{HashMap, HashSet};

use super::applied::Applied;
use super::error::Narrowed;
use super::passes::RuleOutcome;
use super::precompiler_log::passes::{LoggedPass, PrecompilerLog};
use super::rule::Rule;
use super::selection::{SelectedPass, Selection};
use crate::error::Result;
use crate::training::{CodeLevel, CodeLevels, Method, Training, external_name, is_selectable};

/// A prediction beside a precompiler's log. It serializes as `aotscope select --against` prints it.
#[derive(Debug)]
pub struct Against<'a> {
    pub(crate) selection: Selection<'a>,
    /// The rule's passes, and then those that only the log has.
    pub(crate) passes: Vec<PassAgainst<'a>>,
    pub(crate) are_passes_in_order: bool,
    /// As under `-XX:TieredStopAtLevel=1`. The other passes did not run, and are not compared.
    pub(crate) is_only_level_1: bool,
    /// The built-in rules that equal the log. They are sought only if this one does not.
    pub(crate) fitting_rules: Vec<&'static str>,
}

#[derive(Debug)]
pub(crate) struct PassAgainst<'a> {
    pub level: CodeLevel,
    /// `None` if the rule has no such pass.
    pub predicted: Option<usize>,
    pub logged: Option<&'a LoggedPass>,
    /// Each with the levels at which the log does have it.
    pub only_predicted: Vec<(&'a Method, CodeLevels)>,
    /// Each with its record and what the rule does with that, if it has one.
    pub only_logged: Vec<(&'a str, Option<(&'a Method, RuleOutcome<'a>)>)>,
    /// Among the methods that both have, the first place where they differ: the predicted one, and the logged one.
    pub out_of_order: Option<(&'a Method, &'a Method)>,
}

impl PassAgainst<'_> {
    /// An empty pass equals none, as some revisions log it and others do not.
    pub fn is_equal(&self) -> bool {
        self.predicted.unwrap_or(0) == self.logged.map_or(0, |pass| pass.total)
            && self.only_predicted.len() <= self.logged.map_or(0, LoggedPass::unlisted)
            && self.only_logged.is_empty()
            && self.out_of_order.is_none()
    }
}

impl<'a> Against<'a> {
    /// Compares each pass: its total, and its methods and their order where the log lists them.
    ///
    /// # Errors
    ///
    /// If the training data is narrowed, or the rule cannot be applied.
    pub fn of(rule: &'a Rule, training: &'a Training, log: &'a PrecompilerLog) -> Result<Self> {
        if training.is_narrowed() {
            return Err(Narrowed::ForPasses.into());
        }
        let names = Names::of(training, log);
        let mut against = names.compare(rule, training, log)?;
        if !against.is_equal() {
            let fits = |name: &&str| {
                names.compare(&Rule::embedded(name), training, log).is_ok_and(|it| it.is_equal())
            };
            against.fitting_rules = Rule::built_in_names().filter(fits).collect();
        }
        Ok(against)
    }

    /// Whether the log is what the rule predicts.
    pub fn is_equal(&self) -> bool {
        self.are_passes_in_order && self.passes.iter().all(PassAgainst::is_equal)
    }
}

/// Joins the log's spelling of methods with their records.
struct Names<'a> {
    records: HashMap<String, &'a Method>,
    logged_levels: HashMap<&'a str, CodeLevels>,
}

impl<'a> Names<'a> {
    fn of(training: &'a Training, log: &'a PrecompilerLog) -> Self {
        // If two methods have one name, the one that a pass can take comes last, and stays.
        let (selectable, others): (Vec<_>, Vec<_>) =
            training.methods.iter().partition(|it| is_selectable(it));
        let records: HashMap<_, _> = (others.into_iter().chain(selectable))
            .flat_map(|it| [(external_name(&it.name), it), (it.name().into(), it)])
            .collect();
        let mut logged_levels = HashMap::<_, CodeLevels>::default();
        for pass in &log.passes {
            for record in pass.methods.iter().flatten().filter_map(|name| records.get(name)) {
                let levels = logged_levels.entry(record.name()).or_default();
                *levels = levels.iter().chain([pass.level]).collect();
            }
        }
        Self { records, logged_levels }
    }

    fn compare<'r>(
        &self,
        rule: &'r Rule,
        training: &'r Training,
        log: &'r PrecompilerLog,
    ) -> Result<Against<'r>>
    where
        'a: 'r,
    {
        let rule = &Applied::of(rule, training)?;
        let selection = rule.selection();
        let is_only_level_1 = matches!(&log.passes[..], [only] if only.level.number() == 1);
        let lists_methods = log.passes.iter().any(|pass| pass.methods.is_some());
        let mut unpaired: Vec<_> = log.passes.iter().enumerate().collect();
        let (mut passes, mut positions) = (Vec::new(), Vec::new());
        for predicted in
            selection.passes.iter().filter(|pass| !is_only_level_1 || pass.level.number() == 1)
        {
            let logged = unpaired
                .iter()
                .position(|(_, it)| it.level == predicted.level)
                .map(|at| unpaired.remove(at));
            positions
                .extend(logged.filter(|(_, pass)| pass.total > 0).map(|(position, _)| position));
            passes.push(self.pass(
                rule,
                predicted.level,
                Some(predicted),
                logged.map(|(_, pass)| pass),
                lists_methods,
            ));
        }
        passes.extend(
            unpaired.into_iter().map(|(_, logged)| {
                self.pass(rule, logged.level, None, Some(logged), lists_methods)
            }),
        );
        Ok(Against {
            selection,
            passes,
            are_passes_in_order: positions.is_sorted(),
            is_only_level_1,
            fitting_rules: Vec::new(),
        })
    }

    fn pass<'r>(
        &self,
        rule: &Applied<'r, 'r>,
        level: CodeLevel,
        predicted: Option<&SelectedPass<'r>>,
        logged: Option<&'r LoggedPass>,
        lists_methods: bool,
    ) -> PassAgainst<'r>
    where
        'a: 'r,
    {
        let ours: Vec<_> = predicted
            .into_iter()
            .flat_map(|pass| pass.methods())
            .filter(|_| lists_methods)
            .collect();
        let mut unmet: HashSet<_> = ours.iter().map(|method| method.name()).collect();
        let (mut common, mut only_logged) = (Vec::new(), Vec::new());
        for name in logged.into_iter().flat_map(|pass| &pass.methods).flatten() {
            match self.records.get(name).copied() {
                Some(record) if unmet.remove(record.name()) => common.push(record),
                record => {
                    only_logged.push((name.as_str(), record.map(|it| (it, rule.outcome(it)))))
                }
            }
        }
        let (only_predicted, ours): (Vec<_>, Vec<_>) =
            ours.into_iter().partition(|it| unmet.contains(it.name()));
        let logged_levels =
            |method: &Method| self.logged_levels.get(method.name()).copied().unwrap_or_default();
        let mut only_predicted: Vec<_> =
            only_predicted.into_iter().map(|it| (it, logged_levels(it))).collect();
        // A method that is only in another pass of the same level matters least.
        only_predicted.sort_by_key(|(_, logged_at)| logged_at.contains(level));
        only_logged.sort_by_key(|(_, record)| {
            record.is_some_and(|(_, outcome)| outcome.levels.contains(level))
        });
        PassAgainst {
            level,
            predicted: predicted.map(|pass| pass.total),
            logged,
            only_predicted,
            only_logged,
            out_of_order: ours.into_iter().zip(common).find(|(ours, theirs)| {
                ours.name != theirs.name && !predicted.is_some_and(|it| it.pass.ties(ours, theirs))
            }),
        }
    }
}
