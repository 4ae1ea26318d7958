//! Pure functions from the model to typed results. A result holds facts, never sentences.

pub(crate) mod check;
pub(crate) mod coverage;
pub(crate) mod diff;
pub(crate) mod directives;
pub(crate) mod doctor;
pub(crate) mod explain;
pub(crate) mod findings;
pub(crate) mod fit;
pub(crate) mod listing;
pub(crate) mod no_match;
pub(crate) mod overview;
pub(crate) mod own;
pub(crate) mod precompiler;
pub(crate) mod replay;
pub(crate) mod score;
pub(crate) mod size;
pub(crate) mod summary;
pub(crate) mod terms;
