//! The callees that C2 should not inline, because their own code is known to be big.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::training::{Filter, MethodName, Section, Thresholds, Training};

/// The callees whose smallest stored size, other than 0, is over `InlineSmallCode`.
#[derive(Debug)]
pub struct BigCallees<'t> {
    pub(crate) names: Vec<&'t MethodName>,
}

impl<'t> BigCallees<'t> {
    /// Finds those that the filter admits.
    ///
    /// # Errors
    ///
    /// If the training data was read without its inline sizes.
    pub fn of(training: &'t Training, filter: &Filter, thresholds: &Thresholds) -> Result<Self> {
        training.require(&[Section::InlineSizes])?;
        let mut smallest = BTreeMap::new();
        for entry in training.methods.iter().flat_map(|method| &method.inline_sizes) {
            if let Some(callee) = entry.callee.as_ref().filter(|_| entry.size > 0) {
                let size = smallest.entry(callee).or_insert(entry.size);
                *size = entry.size.min(*size);
            }
        }
        let limit = thresholds.inline_small_code(training);
        smallest.retain(|callee, size| *size > limit && filter.admits(callee));
        Ok(Self { names: smallest.into_keys().collect() })
    }
}
