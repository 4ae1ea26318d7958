//! Parses a snapshot, and checks that it agrees with itself.

use super::document::Document;
use super::error::BadSnapshot;
use super::record::CheckedRecord;
use crate::error::{Error, Result};
use crate::files::Line;
use crate::training::availability::Fact;
use crate::training::class::Loader;
use crate::training::level::Level;
use crate::training::method::Method;
use crate::training::pattern::Pattern;
use crate::training::run::Training;
use crate::training::section::{Section, Sections};
use crate::training::stored_code::Precompiler;

impl Training {
    /// Parses a snapshot. In a hand-written one, a record needs only the fields that matter.
    ///
    /// # Errors
    ///
    /// If the text is no snapshot, or a record contradicts itself.
    pub fn from_snapshot(json: &str) -> Result<Self, Error> {
        let document: Document<CheckedRecord> =
            serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                Error::new(BadSnapshot::Json(cause.into()))
                    .at_line(Line(error.line()))
                    .caused_by(error)
            })?;

        let narrowings = [document.narrowed_to].into_iter().chain(document.narrowed_again_to);
        let narrowed_to: Vec<_> = narrowings.filter(|patterns| !patterns.is_empty()).collect();
        for typed in narrowed_to.iter().flatten() {
            typed.parse::<Pattern>().map_err(|error| error.at("narrowed_to"))?;
        }
        let mut classes = document.classes;
        for class in &mut classes {
            class.methods.sort_unstable();
            class.abstract_methods.sort_unstable();
        }
        let training = Self {
            jvm: document.jvm,
            narrowed_to,
            declared_methods: document.declared_methods,
            precompiler: document.precompiler,
            methods: numbered(document.methods),
            compiled_without_record: numbered(document.compiled_without_record),
            classes,
            boot_path_classes: document.boot_path_classes,
            sources: document.sources,
            training_strings: document.training_strings,
            contents: document.contents,
            unavailable: document.unavailable,
            ..Self::empty()
        };
        training.completed(document.sections)
    }

    /// A run of records that were written by hand. A profile or a dependency that they do not state is absent.
    pub(crate) fn of_records(records: Vec<CheckedRecord>) -> Result<Self> {
        let mut training = Self { methods: numbered(records), ..Self::empty() }.completed(None)?;
        training.sections.extend([Section::Profiles, Section::Dependencies]);
        Ok(training)
    }

    /// Derives what a snapshot may leave out.
    fn completed(self, sections: Option<Sections>) -> Result<Self> {
        let mut training = self;
        if training.unavailable.contains(&Fact::Counts) {
            let all = training.methods.iter_mut().chain(&mut training.compiled_without_record);
            all.for_each(|method| method.counts = None);
        }
        if training.has_stored_code() || training.all_methods().any(|it| it.stored_code.is_some()) {
            training.precompiler = Precompiler::StoredMethods;
            training.methods.iter_mut().for_each(|it| _ = it.stored_code.get_or_insert_default());
        }
        let filled: Sections =
            Section::ALL.iter().copied().filter(|&section| training.has_data_of(section)).collect();
        training.sections = sections.unwrap_or_else(|| filled.clone());
        if let Some(unlisted) = filled.difference(&training.sections).next() {
            return Err(BadSnapshot::UnlistedSection(unlisted.to_string()).into());
        }
        // Unlike an empty list, an absent part says nothing.
        training.sections.retain(|it| Section::OF_RECORDS.contains(it) || filled.contains(it));
        if training.contents.as_ref().is_some_and(|contents| !contents.adds_up()) {
            return Err(BadSnapshot::ContentsDoNotAddUp.into());
        }
        if training.has_section(Section::InlineSizes) {
            let of_c2 = training.methods.iter_mut().filter(|it| it.compile_at(Level::C2).is_some());
            of_c2.for_each(|it| it.inline_size_count = Some(it.inline_sizes.len() as u32));
        }
        let training = training.sorted();
        refuse_duplicates(&training.methods)?;
        Ok(training)
    }

    fn has_data_of(&self, section: Section) -> bool {
        let mut methods = self.methods.iter();
        match section {
            Section::InlineSizes => methods.any(|method| !method.inline_sizes.is_empty()),
            Section::Profiles => methods.any(|method| method.profile.is_some()),
            Section::Dependencies => methods.any(|method| !method.dependencies.is_empty()),
            Section::Classes => !self.classes.is_empty(),
            Section::Sources => self.sources.is_some(),
            Section::Contents => self.contents.is_some(),
        }
    }
}

fn numbered(records: Vec<CheckedRecord>) -> Vec<Method> {
    records.into_iter().zip(1..).map(|(it, position)| it.into_method(position)).collect()
}

fn refuse_duplicates(sorted: &[Method]) -> Result<()> {
    // Custom loaders can repeat a name, and so can lossy decoding and colons in a name.
    let is_unique = |method: &Method| {
        method.loader != Loader::Custom
            && !method.name().contains(char::REPLACEMENT_CHARACTER)
            && method.name().matches(':').count() == 2
    };
    let is_twice =
        |[a, b]: &&[Method; 2]| (&a.name, a.loader) == (&b.name, b.loader) && is_unique(a);
    let Some([twice, _]) = sorted.array_windows().find(is_twice) else { return Ok(()) };
    Err(BadSnapshot::TwoRecords { method: twice.name().into(), loader: twice.loader.to_string() }
        .into())
}
