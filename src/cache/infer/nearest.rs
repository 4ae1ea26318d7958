//! The built-in layout to start from, for what data cannot show: opcodes, record tags and trap names.

use crate::cache::layout::{Body, BuiltIn, Profiles};
use crate::cache::raw::Header;
use crate::training::jvm;

pub(super) struct Nearest {
    pub name: &'static str,
    pub body: &'static Body,
    /// Its own, and then those of its variants.
    pub profiles: Vec<&'static Profiles>,
}

/// By the release that the JVM names. Of two that are as near, the older.
pub(super) fn among(known: impl Iterator<Item = BuiltIn>, header: &Header) -> Nearest {
    let release = jvm::feature_release(&header.jvm).unwrap_or(u32::MAX);
    let body_of = |it: BuiltIn| it.layout().body.as_ref();
    let nearest = known.filter_map(|base| Some((base, body_of(base)?))).min_by_key(|(base, _)| {
        let own: u32 = base.key.trim_start_matches("jdk").parse().unwrap_or(0);
        (own.abs_diff(release), own)
    });
    let (base, body) = nearest.expect("a built-in layout has a body");
    let family = [base].into_iter().chain(base.variants()).filter_map(body_of);
    Nearest { name: base.layout().name(), body, profiles: family.map(|it| &it.profiles).collect() }
}
