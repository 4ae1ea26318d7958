//! The training data as a versioned JSON document, written by `snapshot` or by hand.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files::FormatVersion;
use crate::training::availability::Fact;
use crate::training::class::{Class, DeclaredMethods, Loader};
use crate::training::contents::Contents;
use crate::training::level::Level;
use crate::training::method::{Counts, Dependencies, InlineSize, Method, Traits};
use crate::training::name::{ClassName, MethodName};
use crate::training::profile::Profile;
use crate::training::section::Sections;
use crate::training::sources::Sources;
use crate::training::stored_code::{Precompiler, StoredCode};

/// The training data of one run.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Snapshot")]
pub(crate) struct Document<M> {
    pub format_version: FormatVersion,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jvm: Option<String>,
    /// The optional parts that it holds. By default, those that some record has.
    pub sections: Option<Sections>,
    /// The patterns that its methods were chosen by, if it does not hold them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub narrowed_to: Vec<String>,
    /// The patterns of each later narrowing. It holds only what every one of them admits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub narrowed_again_to: Vec<Vec<String>>,
    /// What the layout of its cache left open. Records then leave it out.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unavailable: BTreeSet<Fact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared_methods: Option<DeclaredMethods>,
    /// The classes from `-Xbootclasspath/a`, which count as the application's.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub boot_path_classes: BTreeSet<ClassName>,
    /// How many strings the training run left in the cache. Their text is never stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training_strings: Option<usize>,
    /// By default `stored-methods` if some record has `stored_code`, and otherwise `absent`.
    #[serde(default, skip_serializing_if = "Precompiler::is_absent")]
    pub precompiler: Precompiler,
    pub methods: Vec<M>,
    /// The methods that have stored code, and no training record.
    #[serde(default = "Vec::<M>::new", skip_serializing_if = "Vec::is_empty")]
    pub compiled_without_record: Vec<M>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<Class>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<Sources>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contents: Option<Contents>,
}

/// The training record of one method.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    pub method: MethodName,
    #[serde(default)]
    pub loader: Loader,
    #[serde(default)]
    pub bytecode_size: u16,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// By default, the highest of `levels_seen`.
    pub highest_level: Option<Level>,
    /// By default, the highest of `compiles`.
    pub highest_top_level: Option<Level>,
    /// By default, the tiers of `compiles` and `highest_level`.
    pub levels_seen: Option<Vec<Level>>,
    /// By default, one at `highest_top_level`.
    pub compiles: Option<Vec<WrittenCompile>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invocations: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loops: Option<u32>,
    /// Present if the method has a stored profile. With a `profile`, the method's counts by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile_counts: Option<Counts>,
    /// The code that the cache holds for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored_code: Option<Box<[StoredCode]>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inline_sizes: Vec<InlineSize>,
    /// How many inline sizes its C2 compile has, in a snapshot that does not list them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inline_size_count: Option<u32>,
    /// The classes that its C2 compile waits for, by loader.
    #[serde(default, skip_serializing_if = "Dependencies::is_empty")]
    pub dependencies: Dependencies,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<Box<Profile>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenCompile {
    pub level: Level,
    /// By default, the record's position in the file.
    pub id: Option<NonZeroU32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Flag {
    Native,
    Abstract,
    ForceInline,
    DontInline,
    Intrinsic,
    Trivial,
}

pub(crate) fn flags_of(traits: &mut Traits) -> [(Flag, &mut bool); 6] {
    [
        (Flag::Native, &mut traits.is_native),
        (Flag::Abstract, &mut traits.is_abstract),
        (Flag::ForceInline, &mut traits.force_inline),
        (Flag::DontInline, &mut traits.dont_inline),
        (Flag::Intrinsic, &mut traits.is_intrinsic),
        (Flag::Trivial, &mut traits.is_trivial),
    ]
}

impl From<Method> for Record {
    fn from(mut method: Method) -> Self {
        let compiles = method.compiles().map(|compile| WrittenCompile {
            level: compile.level,
            id: NonZeroU32::new(compile.id.0),
        });
        Self {
            highest_level: Some(method.highest_level()),
            highest_top_level: Some(method.highest_top_level()),
            levels_seen: Some(method.levels_seen.iter().collect()),
            compiles: Some(compiles.collect()),
            flags: flags_of(&mut method.traits)
                .into_iter()
                .filter_map(|(flag, is_set)| is_set.then_some(flag))
                .collect(),
            method: method.name,
            loader: method.loader,
            bytecode_size: method.bytecode_size,
            invocations: method.counts.map(|it| it.invocations),
            loops: method.counts.map(|it| it.loops),
            profile_counts: method.profile_counts,
            stored_code: method.stored_code,
            inline_sizes: method.inline_sizes,
            inline_size_count: method.inline_size_count,
            dependencies: method.dependencies,
            profile: method.profile,
        }
    }
}
