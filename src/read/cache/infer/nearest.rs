//! The built-in layout to start from, for what data cannot show: opcodes, record tags and trap names.

use crate::model::jvm;
use crate::read::cache::error::{Result, misfit};
use crate::read::cache::header::Header;
use crate::read::cache::layout::{Body, BuiltIn, Profiles};

pub(super) struct Nearest {
    pub name: String,
    pub body: Body,
    /// Those of its variants.
    pub other_profiles: Vec<Profiles>,
}

/// By the release that the JVM names. Of two that are as near, the older.
pub(super) fn among(known: impl Iterator<Item = BuiltIn>, header: &Header) -> Result<Nearest> {
    let release = jvm::feature_release(&header.jvm).unwrap_or(u32::MAX);
    let layouts =
        known.map(|base| (base, base.layout())).filter(|(_, layout)| layout.body.is_some());
    let nearest = layouts.min_by_key(|(base, _)| {
        let own: u32 = base.key.trim_start_matches("jdk").parse().unwrap_or(0);
        (own.abs_diff(release), own)
    });
    let nearest = nearest.and_then(|(base, layout)| {
        let other_profiles =
            base.variants().filter_map(|it| Some(it.layout().body?.profiles)).collect();
        Some(Nearest { name: layout.name, body: layout.body?, other_profiles })
    });
    nearest.ok_or_else(|| misfit!("there is no layout to start from"))
}
