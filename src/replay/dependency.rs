//! The classes that an early C2 compile waits for.

use super::policy::Prediction;
use crate::training::{ClassName, Loader, Method};

/// A class that an early C2 compile waits for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Awaited<'t> {
    pub loader: Loader,
    pub class: &'t ClassName,
}

/// The classes between a method and its early C2 compile, the application's first.
pub(crate) fn awaited(method: &Method) -> impl Iterator<Item = Awaited<'_>> {
    let groups = Prediction::of(method).early_c2.then_some(&method.dependencies);
    groups
        .into_iter()
        .flatten()
        .flat_map(|(&loader, classes)| classes.iter().map(move |class| Awaited { loader, class }))
}

pub(crate) fn class_names<'t>(classes: &[Awaited<'t>]) -> Vec<&'t ClassName> {
    classes.iter().map(|awaited| awaited.class).collect()
}
