use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::requirements;
use crate::cache::model::file::{ClassPaths, FileKind, FlagValue, Region};
use crate::cache::model::info::{Info, TrainingState};
use crate::output::Column::{Left, Right};
use crate::output::{BAD, GOOD, Page, Report, counted, listed, row};

/// A product build does not start with these.
const DEBUG_ONLY: [&str; 3] = ["BciProfileWidth", "ProfileTraps", "TypeProfileCasts"];

impl Report for Info {
    fn text(&self, page: &mut Page) {
        let kind = match (self.kind, &self.training) {
            (FileKind::Cache, TrainingState::Present { .. }) => "AOT cache",
            (FileKind::Cache, _) => "AOT cache or static CDS archive",
            (FileKind::Configuration, _) => "AOT configuration",
            (FileKind::DynamicArchive, _) => "dynamic CDS archive",
        };
        let training = match &self.training {
            TrainingState::Present { methods } => counted(*methods, "method"),
            TrainingState::Absent(why) => format!("none: {why}"),
            TrainingState::NotReadForDamage => "not read, because the file is damaged".into(),
        };
        let facts = [
            row!["File", format!("{kind}, {} bytes", self.size)],
            row!["JVM", self.jvm],
            row!["Layout", self.layout],
            row!["Training data", training],
        ];
        page.whole_table([Left(""), Left("")], facts);

        match &self.requirements {
            Some(requirements) => requirements::text(requirements, page),
            None => self.flags_and_paths(page),
        }

        if !page.is_short() {
            page.heading("Regions");
            let regions = self
                .regions
                .iter()
                .map(|it| row![it.name, it.file_offset, it.size, format!("{:08x}", it.crc)]);
            page.indented(|page| {
                page.whole_table(
                    [Left("name"), Right("offset"), Right("bytes"), Left("crc")],
                    regions,
                )
            });
        }

        if let Some(damaged) = &self.damaged {
            page.gap();
            if damaged.is_empty() {
                page.styled(GOOD, "Verified the CRCs: the header and every region match theirs. `aotscope doctor` checks the jars.");
            } else {
                page.styled(
                    BAD,
                    format_args!(
                        "Damaged or cut short: {}. Copy the file again, or record it anew.",
                        listed(damaged)
                    ),
                );
            }
        }
    }
}

impl Info {
    /// For a file of which it is not known what a JVM requires.
    fn flags_and_paths(&self, page: &mut Page) {
        page.heading(if self.is_inferred {
            "Flags of the training run, as far as an inferred layout finds them"
        } else {
            "Flags of the training run"
        });
        let flags = self.flags.iter().filter(|(name, _)| !DEBUG_ONLY.contains(&name.as_str()));
        page.indented(|page| {
            flags.for_each(|(name, &value)| page.line(requirements::flag(name, value)))
        });

        if let Some(ClassPaths { boot_class_path, class_path, module_path }) = &self.class_paths {
            requirements::paths(page, [boot_class_path, class_path, module_path], |it| {
                row![it, ""]
            });
        }
    }
}

impl Serialize for Info {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            kind: FileKind,
            jvm: &'a str,
            layout: &'a str,
            size: u64,
            has_training_data: Option<bool>,
            trained_methods: Option<usize>,
            why_no_training_data: Option<String>,
            flags: &'a BTreeMap<String, FlagValue>,
            regions: &'a [Region],
            #[serde(flatten)]
            class_paths: &'a Option<ClassPaths>,
            requirements: Option<requirements::Json<'a>>,
            damaged: &'a Option<Vec<String>>,
        }
        let (has_training_data, trained_methods, why_no_training_data) = match &self.training {
            TrainingState::Present { methods } => (Some(true), Some(*methods), None),
            TrainingState::Absent(why) => (Some(false), None, Some(why.to_string())),
            TrainingState::NotReadForDamage => (None, None, None),
        };
        let json = Json {
            kind: self.kind,
            jvm: &self.jvm,
            layout: &self.layout,
            size: self.size,
            has_training_data,
            trained_methods,
            why_no_training_data,
            flags: &self.flags,
            regions: &self.regions,
            class_paths: &self.class_paths,
            requirements: self.requirements.as_ref().map(Into::into),
            damaged: &self.damaged,
        };
        json.serialize(serializer)
    }
}
