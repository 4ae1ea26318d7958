//! The training data as a versioned JSON document, written by `snapshot` or by hand.

mod record;

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::record::Checked;
pub(crate) use self::record::Record;
use crate::error::{Error, Result};
use crate::model::pattern::Filter;
use crate::model::printable::Printable;
use crate::model::training::{Class, DeclaredMethods, Loader, Method, Section, Sections, Training};
use crate::model::typed::{FormatVersion, Line};
use crate::report::json;

/// The training data of one run.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Snapshot")]
pub(crate) struct Document<M> {
    format_version: FormatVersion,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    jvm: Option<String>,
    /// The optional parts that it holds. By default, those that some record has.
    sections: Option<Sections>,
    /// The patterns that its methods were chosen by, if it does not hold them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    narrowed_to: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    declared_methods: Option<DeclaredMethods>,
    methods: Vec<M>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    classes: Vec<Class>,
}

impl Training {
    /// Parses a snapshot. In a hand-written one, a record needs only the fields that matter.
    ///
    /// # Errors
    ///
    /// If the text is no snapshot, or a record contradicts itself.
    pub fn from_snapshot(json: &str) -> Result<Self, Error> {
        let document: Document<Checked> = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                Error::invalid(format!("not a valid snapshot: {}", Printable(cause)))
                    .at(Line(error.line()))
                    .caused_by(error)
            })?;

        let mut classes = document.classes;
        for class in &mut classes {
            class.methods.sort_unstable();
            class.abstract_methods.sort_unstable();
        }
        let methods = document.methods.into_iter().zip(1..);
        let mut training = Self {
            jvm: document.jvm,
            sections: Sections::new(),
            narrowed_to: document.narrowed_to,
            declared_methods: document.declared_methods,
            methods: methods.map(|(record, position)| record.into_method(position)).collect(),
            classes,
        };
        let filled: Sections =
            Section::ALL.iter().copied().filter(|&section| training.has_data_of(section)).collect();
        training.sections = document.sections.unwrap_or_else(|| filled.clone());
        if let Some(unlisted) = filled.difference(&training.sections).next() {
            return Err(Error::invalid(format!(
                "it holds {unlisted}, which `sections` does not list. Add it there"
            )));
        }
        let training = training.sorted();
        refuse_duplicates(&training.methods)?;
        Ok(training)
    }

    /// The JSON that `aotscope snapshot` writes.
    pub fn to_snapshot(&self) -> String {
        let mut json = Vec::new();
        self.clone().write_snapshot(&mut json).expect("a Vec takes any bytes");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    pub(crate) fn write_snapshot(self, out: impl Write) -> io::Result<()> {
        // Deep enough to give a line to each compile and size, or to each call site and dependency.
        let depth = if self.sections.iter().all(|&section| section == Section::InlineSizes) {
            4
        } else {
            5
        };
        let document = Document {
            format_version: FormatVersion,
            jvm: self.jvm,
            sections: Some(self.sections),
            narrowed_to: self.narrowed_to,
            declared_methods: self.declared_methods,
            methods: self.methods.into_iter().map(Record::from).collect(),
            classes: self.classes,
        };
        json::write(out, &document, depth)
    }

    pub(crate) fn narrow(&mut self, filter: &Filter) {
        if !filter.patterns().is_empty() {
            self.methods.retain(|method| filter.admits(&method.name));
            self.narrowed_to =
                filter.patterns().iter().map(|pattern| pattern.as_typed().to_owned()).collect();
            self.declared_methods = None;
        }
    }

    pub(crate) fn keep_only(&mut self, sections: &[Section]) {
        self.sections.retain(|section| sections.contains(section));
        let drops = |section| !sections.contains(&section);
        if drops(Section::Classes) {
            self.classes.clear();
        }
        for method in &mut self.methods {
            method.inline_sizes.retain(|_| !drops(Section::InlineSizes));
            method.dependencies.retain(|_, _| !drops(Section::Dependencies));
            method.profile.take_if(|_| drops(Section::Profiles));
        }
    }

    fn has_data_of(&self, section: Section) -> bool {
        let mut methods = self.methods.iter();
        match section {
            Section::InlineSizes => methods.any(|method| !method.inline_sizes.is_empty()),
            Section::Profiles => methods.any(|method| method.profile.is_some()),
            Section::Dependencies => methods.any(|method| !method.dependencies.is_empty()),
            Section::Classes => !self.classes.is_empty(),
        }
    }
}

fn refuse_duplicates(sorted: &[Method]) -> Result<()> {
    // Custom loaders can repeat a name, and so can lossy decoding.
    let is_unique = |method: &Method| {
        method.loader != Loader::Custom && !method.name().contains(char::REPLACEMENT_CHARACTER)
    };
    match sorted
        .array_windows()
        .find(|[a, b]| (&a.name, a.loader) == (&b.name, b.loader) && is_unique(a))
    {
        Some([twice, _]) => Err(Error::invalid(format!(
            "{} has two records for the {} loader. Keep one",
            twice.name, twice.loader
        ))),
        None => Ok(()),
    }
}
