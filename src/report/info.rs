use super::page::Column::{Left, Right};
use super::page::{BAD, GOOD, row};
use super::{Page, Report};
use crate::read::cache::{FileKind, FlagValue, Info};
use crate::report::prose::{counted, listed};

impl Report for Info {
    fn text(&self, page: &mut Page) {
        let kind = match (self.kind, self.has_training_data) {
            (FileKind::Cache, Some(true)) => "AOT cache",
            (FileKind::Cache, _) => "AOT cache or static CDS archive",
            (FileKind::Configuration, _) => "AOT configuration",
            (FileKind::DynamicArchive, _) => "dynamic CDS archive",
        };
        let training = match (self.trained_methods, &self.why_no_training_data) {
            (Some(count), _) => counted(count, "method"),
            (None, Some(why)) => format!("none: {why}"),
            (None, None) => "not read, because the file is damaged".into(),
        };
        let facts = [
            row!["File", format!("{kind}, {} bytes", self.size)],
            row!["JVM", self.jvm],
            row!["Layout", self.layout],
            row!["Training data", training],
        ];
        page.whole_table([Left(""), Left("")], facts);

        page.heading("Flags that production must match");
        page.indented(|page| {
            for (name, value) in &self.flags {
                match value {
                    FlagValue::Switch(is_on) => {
                        page.line(format_args!("-XX:{}{name}", if *is_on { '+' } else { '-' }))
                    }
                    FlagValue::Number(number) => page.line(format_args!("-XX:{name}={number}")),
                }
            }
        });

        if let Some(paths) = &self.class_paths {
            let lists = [
                ("Boot class path", &paths.boot_class_path),
                ("Class path", &paths.class_path),
                ("Module path", &paths.module_path),
            ];
            for (title, paths) in lists.into_iter().filter(|(_, paths)| !paths.is_empty()) {
                page.heading(title);
                page.indented(|page| paths.iter().for_each(|path| page.line(path)));
            }
        }

        page.heading("Regions");
        let regions = self.regions.iter().map(|region| {
            row![region.name, region.file_offset, region.size, format!("{:08x}", region.crc)]
        });
        page.indented(|page| {
            page.whole_table([Left("name"), Right("offset"), Right("bytes"), Left("crc")], regions)
        });

        if let Some(damaged) = &self.damaged {
            page.gap();
            if damaged.is_empty() {
                page.styled(GOOD, "Verified: the header and every region match their CRCs.");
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
