//! The files in `formats/acceptance/`: a release's checks, and where it stores what they compare.

use serde::Deserialize;

use crate::cache::layout::Field;
use crate::cache::model::requirements::Checks;
use crate::cache::raw::Header;
use crate::training::jvm;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/acceptance.rs"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Release {
    header_size: usize,
    pub checks: Checks,
    pub header: HeaderFields,
    pub class_paths: ClassPathFields,
    pub code: CodeFields,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HeaderFields {
    pub early_stream: Field,
    pub has_compatible_oops: Option<Field>,
    pub verifies_all: Field,
    pub has_application_classes: Field,
    pub has_linked_classes: Field,
    pub has_module_graph: Field,
    pub compiler: Option<Field>,
    pub preview: Option<Field>,
}

/// The first two are in the list of locations, and the rest in each location.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClassPathFields {
    pub max_used_index: Field,
    pub prefix_length: Field,
    pub checks_time: Field,
    pub is_from_manifest: Field,
    pub file_type: Field,
    pub time: Field,
    pub file_size: Field,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CodeFields {
    pub counts_at: Field,
    pub counts: Vec<String>,
    pub settings: SettingFields,
    pub features: Option<FeatureFields>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SettingFields {
    /// By default, all.
    pub cpus: Option<Vec<String>>,
    pub collector: Field,
    pub oop_base: Option<Field>,
    pub oop_shift: Field,
    pub assertions: Option<Field>,
    pub system_assertions: Option<Field>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FeatureFields {
    pub offset: Field,
    pub names: Vec<String>,
}

impl Release {
    /// `None` for another release, or for a build of it whose header differs.
    pub fn of(header: &Header) -> Option<Self> {
        let number = jvm::feature_release(&header.jvm)?;
        let (_, text) = FILES.iter().find(|(name, _)| *name == format!("jdk{number}"))?;
        let release: Self = toml::from_str(text).expect("the tests read each of these files");
        let is_known = header.has_built_in_layout() && header.size() == release.header_size;
        is_known.then_some(release)
    }
}
