//! What a cache needs, as `info` and `doctor` show it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::cache::model::code::{CodeNeeds, Cpu};
use crate::cache::model::file::FlagValue;
use crate::cache::model::files::{FileState, Locations};
use crate::cache::model::modules::{ModuleOption, ModuleOptions};
use crate::cache::model::requirements::Requirements;
use crate::output::Column::Left;
use crate::output::{Page, listed, row};
use crate::training::FROM_THE_SOURCE;

const PATHS_SHOWN: usize = 5;
const EXPERIMENTAL: [&str; 4] = [
    "SpecTrapLimitExtraEntries",
    "FlatteningBudget",
    "UseNullFreeAtomicValueFlattening",
    "UseNullFreeNonAtomicValueFlattening",
];
const DIAGNOSTIC: [&str; 6] = [
    "UseArrayFlattening",
    "UseFieldFlattening",
    "UseNullableAtomicValueFlattening",
    "UseNullableNonAtomicValueFlattening",
    "ValueTypePassFieldsAsArgs",
    "ValueTypeReturnedAsFields",
];

pub(crate) fn text(cache: &Requirements, page: &mut Page) {
    page.heading(match cache.is_untried {
        true => {
            "Flags that production must match, as far as they can be found in a file of this build"
        }
        false => "Flags that production must match",
    });
    page.indented(|page| must_match(cache).iter().for_each(|flag| page.line(flag)));

    if cache.has_linked_classes
        && ModuleOption::ALL.iter().any(|&it| !cache.modules.values(it).is_empty())
    {
        page.heading("Module options that production must match");
        page.indented(|page| module_options(&cache.modules, page));
    }

    let Locations { boot_class_path, class_path, module_path, .. } = &cache.locations;
    let is_short = page.is_short();
    paths(page, [boot_class_path, class_path, module_path], |it| {
        let origin = if it.is_from_manifest && !is_short { ", from a manifest" } else { "" };
        row![it.path, format!("{}{origin}", file_state(it.state))]
    });

    if let Some(code) = &cache.code {
        page.heading("Stored code");
        page.indented(|page| stored_code(code, page));
    }
}

/// Lists the boot class path, the class path and the module path, each if it has an entry.
pub(crate) fn paths<T>(page: &mut Page, lists: [&Vec<T>; 3], row: impl Fn(&T) -> [String; 2]) {
    let titled = ["Boot class path", "Class path", "Module path"].into_iter().zip(lists);
    for (title, list) in titled.filter(|(_, list)| !list.is_empty()) {
        page.heading(title);
        page.indented(|page| {
            page.unwrapped(|page| {
                page.with_few_rows(PATHS_SHOWN, |page| page.table([Left(""), Left("")], list, &row))
            })
        });
    }
}

/// As it is typed, with what unlocks it.
pub(crate) fn flag(name: &str, value: FlagValue) -> String {
    let unlock = match name {
        _ if EXPERIMENTAL.contains(&name) => "-XX:+UnlockExperimentalVMOptions ",
        _ if DIAGNOSTIC.contains(&name) => "-XX:+UnlockDiagnosticVMOptions ",
        _ => "",
    };
    match value {
        FlagValue::Switch(is_on) => format!("{unlock}-XX:{}{name}", if is_on { '+' } else { '-' }),
        FlagValue::Number(number) => format!("{unlock}-XX:{name}={number}"),
    }
}

pub(crate) fn file_state(state: FileState) -> String {
    match state {
        FileState::File { size, modified, .. } => {
            let time = modified.map(|seconds| match jiff::Timestamp::from_second(seconds) {
                Ok(time) => format!(", modified {time}"),
                Err(_) => format!(", modified {seconds} seconds after 1970"),
            });
            format!("{size} bytes{}", time.unwrap_or_default())
        }
        FileState::Folder { is_empty: true } => "a folder".into(),
        FileState::Folder { is_empty: false } => "a folder with files".into(),
        FileState::Missing => "no such file".into(),
    }
}

pub(crate) fn must_match(cache: &Requirements) -> Vec<String> {
    let flags = cache.flags_to_match().map(|(name, &value)| flag(name, value));
    flags.chain((cache.preview == Some(true)).then(|| "--enable-preview".into())).collect()
}

pub(crate) fn module_options(options: &ModuleOptions, page: &mut Page) {
    let given = ModuleOption::ALL.map(|option| (option.spelling(), options.values(option)));
    let given: Vec<_> = given.into_iter().filter(|(_, values)| !values.is_empty()).collect();
    if given.is_empty() {
        page.line("none");
    }
    for (name, values) in given {
        page.line(format_args!("{name} {}", values.join(",")));
    }
}

pub(crate) fn stored_code(code: &CodeNeeds, page: &mut Page) {
    if code.methods.is_none() {
        return page
            .line("unavailable: its format is not known. `aotscope layout CACHE` tells why.");
    }
    let counts = listed(code.counts.iter().map(|(kind, count)| format!("{count} {kind}")));
    let collector = code.settings.as_ref().and_then(|settings| settings.collector);
    let collector = collector.map(|it| format!(", for -XX:+{}", it.flag()));
    page.line(format_args!("{counts}{}", collector.unwrap_or_default()));
    match &code.cpu {
        Cpu::NotRecorded => page.line(
            "Its CPU features are not recorded, so it can crash an older CPU. \
             -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching avoids that.",
        ),
        Cpu::Features(None) => page.line(
            "Its CPU features are recorded, and cannot be read for this CPU family or build.",
        ),
        Cpu::Features(Some(features)) => {
            page.line("CPU features, without which the JVM drops it:");
            page.indented(|page| page.line(features.join(" ")));
        }
    }
    if code.methods > Some(0) {
        page.note(FROM_THE_SOURCE);
    }
}

#[derive(Serialize)]
pub(crate) struct Json<'a> {
    must_match: Vec<String>,
    has_linked_classes: bool,
    module_options: &'a ModuleOptions,
    #[serde(flatten)]
    locations: &'a Locations,
    portable: bool,
    code: Option<CodeJson<'a>>,
}

#[derive(Serialize)]
struct CodeJson<'a> {
    counts: BTreeMap<&'a str, u32>,
    collector: Option<&'static str>,
    cpu_features: Option<&'a [String]>,
}

impl<'a> From<&'a Requirements> for Json<'a> {
    fn from(cache: &'a Requirements) -> Self {
        Self {
            must_match: must_match(cache),
            has_linked_classes: cache.has_linked_classes,
            module_options: &cache.modules,
            locations: &cache.locations,
            portable: cache.is_portable(),
            code: cache.code.as_ref().map(|code| CodeJson {
                counts: code.counts.iter().map(|(kind, count)| (kind.as_str(), *count)).collect(),
                collector: code.settings.as_ref().and_then(|it| Some(it.collector?.flag())),
                cpu_features: match &code.cpu {
                    Cpu::Features(features) => features.as_deref(),
                    Cpu::NotRecorded => None,
                },
            }),
        }
    }
}
