//! The files in `formats/acceptance/`: a release's checks, and where it stores what they compare.

use serde::Deserialize;

use crate::cache::layout::{BuiltIn, Field};
use crate::cache::model::requirements::Checks;
use crate::cache::raw::Header;
use crate::training::jvm;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/acceptance.rs"));

const LAST_TRIED: u32 = 28;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Release {
    header_size: usize,
    /// True if this release stands in for a later build.
    #[serde(skip)]
    pub is_untried: bool,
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
        let release = Self::numbered(number)?;
        let is_known = header.has_built_in_layout() && header.size() == release.header_size;
        is_known.then_some(release)
    }

    fn numbered(number: u32) -> Option<Self> {
        let (_, text) = FILES.iter().find(|(name, _)| *name == format!("jdk{number}"))?;
        Some(toml::from_str(text).expect("the tests read each of these files"))
    }

    /// For a build with the precompiler: the last one without it, with each field of the header moved as far as its
    /// neighbour did. Also returns where `UseCompressedOops` then is. `None` if the neighbours did not move together.
    pub fn carried_over_to(header: &Header) -> Option<(Self, Field)> {
        let (mut release, now) = (Self::numbered(LAST_TRIED)?, &header.layout);
        let base = BuiltIn::bases().find(|it| it.key == format!("jdk{LAST_TRIED}"))?.layout();
        let (was_at, now_at) = (&base.body.as_ref()?.header, &now.body.as_ref()?.header);
        let moved = |field: Field, was: Field, now: Field| {
            Field(field.0.wrapping_sub(was.0).wrapping_add(now.0))
        };
        let with_name = |field| moved(field, base.header.jvm_ident, now.header.jvm_ident);
        let with_base =
            |field| moved(field, was_at.requested_base_address, now_at.requested_base_address);
        let fields = &mut release.header;
        *fields = HeaderFields {
            early_stream: with_name(fields.early_stream),
            has_compatible_oops: fields.has_compatible_oops.map(with_name),
            verifies_all: with_name(fields.verifies_all),
            has_application_classes: with_name(fields.has_application_classes),
            has_linked_classes: with_base(fields.has_linked_classes),
            has_module_graph: with_base(fields.has_module_graph),
            // One revision has a word before the switch for preview.
            preview: None,
            compiler: None,
        };
        let has_moved_together = with_name(was_at.serialized_data) == now_at.serialized_data
            && with_name(was_at.class_location_config) == now_at.class_location_config
            && with_name(was_at.requested_base_address) == now_at.requested_base_address;
        let compressed_oops = with_name(base.header.flags.get("UseCompressedOops")?.at);
        has_moved_together.then_some((Self { is_untried: true, ..release }, compressed_oops))
    }
}
