//! Writes the training data as a snapshot.

use std::io::{self, Write};

use super::document::{Document, Record};
use crate::files::FormatVersion;
use crate::output::json;
use crate::training::run::Training;
use crate::training::section::Section;

impl Training {
    /// The JSON that `aotscope snapshot` writes. An absolute path of a jar becomes a relative one.
    pub fn to_snapshot(&self) -> String {
        let mut json = Vec::new();
        self.clone().write_snapshot(&mut json).expect("a Vec takes any bytes");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    pub(crate) fn write_snapshot(mut self, out: impl Write) -> io::Result<()> {
        self = self.without_build_folders();
        // Deep enough to give a line to each compile and size, or to each call site and dependency.
        let depth = if self.sections.iter().all(|section| Section::DEFAULT.contains(section)) {
            4
        } else {
            5
        };
        if self.has_section(Section::InlineSizes) {
            self.methods.iter_mut().for_each(|it| it.inline_size_count = None);
        }
        let mut narrowings = self.narrowed_to.into_iter();
        let document = Document {
            format_version: FormatVersion,
            jvm: self.jvm,
            sections: Some(self.sections),
            narrowed_to: narrowings.next().unwrap_or_default(),
            narrowed_again_to: narrowings.collect(),
            unavailable: self.unavailable,
            declared_methods: self.declared_methods,
            precompiler: self.precompiler,
            methods: self.methods.into_iter().map(Record::from).collect(),
            compiled_without_record: self
                .compiled_without_record
                .into_iter()
                .map(Record::from)
                .collect(),
            classes: self.classes,
            boot_path_classes: self.boot_path_classes,
            sources: self.sources,
            training_strings: self.training_strings,
            contents: self.contents,
        };
        json::write(out, &document, depth)
    }
}
