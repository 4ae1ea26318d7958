//! From the training dictionary to the model.

use super::error::{Result, ensure};
use super::header::Header;
use super::names::Names;
use super::objects::Objects;
use super::records::RecordFormat;
use super::{classes, method};
use crate::training::{Level, Method, Section, Sections, Training};

/// So many methods inlined by C2 cannot all have been forced in without a look at their size.
const INLINED_WITHOUT_SIZES: usize = 20;

/// `None` if the file holds no training data.
pub(super) fn read(
    objects: &Objects<'_>,
    header: &Header<'_>,
    sections: &Sections,
) -> Result<Option<Training>> {
    let layout = objects.layout;
    let mut records = objects.stream.training.values(&objects.memory)?;
    // In address order the walk touches each page once.
    records.sort_unstable_by_key(|address| address.0);
    ensure!(records.is_sorted_by(|a, b| a.0 < b.0), "the training dictionary lists a record twice");

    let format = RecordFormat::new(header, layout)?;
    let mut names = Names::new(objects, records.len());
    let mut methods = Vec::with_capacity(records.len());
    for address in records {
        let record = objects.memory.object(address, "training record")?;
        if objects.is_a(record, layout.vtables.klass_training_data)? {
            let fields = &layout.class_record;
            ensure!(
                record.pointer(fields.key)? == record.pointer(fields.holder)?,
                "{record} is filed under another class"
            );
        } else {
            methods.push(method::read(
                &mut names,
                &format,
                sections,
                objects.method_record(address)?,
            )?);
        }
    }
    // This also tells a file without training data from one that the layout does not fit.
    let class_objects = classes::list(objects)?;
    if methods.is_empty() {
        let holds_records = objects.holds_any(layout.vtables.method_training_data);
        ensure!(!holds_records, "it holds training records, but the dictionary lists none");
        return Ok(None);
    }
    if sections.contains(&Section::InlineSizes) {
        require_sizes(&methods)?;
    }

    let wanted_classes =
        if sections.contains(&Section::Classes) { &class_objects[..] } else { &[] };
    let training = Training {
        jvm: Some(header.jvm.clone()),
        sections: sections.clone(),
        narrowed_to: Vec::new(),
        application_methods: Some(classes::count_application_methods(objects, &class_objects)?),
        methods,
        classes: wanted_classes
            .iter()
            .map(|&class| classes::read(&mut names, class))
            .collect::<Result<_>>()?,
    };
    Ok(Some(training.sorted()))
}

/// A wrong offset can land on a field that is always null, and make every array look empty.
fn require_sizes(methods: &[Method]) -> Result<()> {
    let asked_about = |method: &&Method| {
        let traits = method.traits;
        method.is_in_c2_code()
            && method.highest_top_level() < Level::C2
            && !traits.force_inline
            && !traits.is_intrinsic
    };
    let inlined = methods.iter().filter(asked_about).count();
    let has_sizes = methods.iter().any(|method| !method.inline_sizes.is_empty());
    ensure!(
        has_sizes || inlined < INLINED_WITHOUT_SIZES,
        "C2 inlined {inlined} methods, yet no compile has inline sizes"
    );
    Ok(())
}
