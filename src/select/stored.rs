//! Holds what a rule predicts against the code that the precompiler really stored.

use serde::{Serialize, Serializer};

use super::applied::Applied;
use crate::training::{CodeLevel, Filter, Method};

/// One level of a cache with compiled methods.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct StoredLevel<'t> {
    pub level: CodeLevel,
    /// These three stay those of the whole run, however the lists are narrowed afterwards.
    pub predicted: usize,
    pub stored: usize,
    pub bytes: u64,
    #[serde(serialize_with = "names_only")]
    pub only_predicted: Vec<&'t Method>,
    #[serde(serialize_with = "names_only")]
    pub only_stored: Vec<&'t Method>,
    /// Whether the two have the same methods.
    pub equal: bool,
}

fn names_only<S: Serializer>(methods: &[&Method], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(methods.iter().map(|it| it.name()))
}

impl<'t> StoredLevel<'t> {
    /// For the levels 1 to 5. `None` if the cache holds no compiled method.
    pub fn all(rule: &Applied<'_, 't>) -> Option<Vec<Self>> {
        let training = rule.training;
        let empty = |level| Self {
            level,
            predicted: 0,
            stored: 0,
            bytes: 0,
            only_predicted: Vec::new(),
            only_stored: Vec::new(),
            equal: true,
        };
        let mut levels = training.has_stored_code().then(|| CodeLevel::ALL.map(empty))?;
        for method in training.all_methods() {
            let predicted = rule.levels(method);
            levels.iter_mut().for_each(|it| it.count(method, predicted.contains(it.level)));
        }
        for it in &mut levels {
            it.only_predicted.sort_by_key(|method| method.hottest_first());
            it.only_stored.sort_by_key(|method| method.hottest_first());
        }
        Some(levels.into())
    }

    fn count(&mut self, method: &'t Method, is_predicted: bool) {
        let code = method.stored_at(self.level);
        self.predicted += usize::from(is_predicted);
        self.stored += usize::from(code.is_some());
        self.bytes += code.map_or(0, |it| u64::from(it.bytes));
        if is_predicted != code.is_some() {
            if is_predicted { &mut self.only_predicted } else { &mut self.only_stored }
                .push(method);
            self.equal = false;
        }
    }

    pub fn narrow(&mut self, filter: &Filter) {
        self.only_predicted.retain(|method| filter.admits(&method.name));
        self.only_stored.retain(|method| filter.admits(&method.name));
    }

    pub fn truncate(&mut self, rows: usize) {
        self.only_predicted.truncate(rows);
        self.only_stored.truncate(rows);
    }
}
