//! From the training dictionary and the class tables to the model.

use super::error::{Result, ensure};
use super::header::Header;
use super::memory::{Address, Object};
use super::names::Names;
use super::objects::Objects;
use super::records::RecordFormat;
use super::{classes, method, prefetch};
use crate::model::training::{DeclaredMethods, Section, Sections, Training};

/// `None` if the file holds no training data.
pub(super) fn read(
    objects: &Objects<'_>,
    header: &Header,
    sections: &Sections,
) -> Result<Option<Training>> {
    let records = objects.stream.training.values(&objects.memory)?;
    let format = RecordFormat::new(header, objects.layout)?;
    let class_infos = classes::list(objects)?;
    let mut names = Names::new(objects, !sections.is_empty());

    let mut methods = Vec::with_capacity(records.len());
    for batch in records.chunks(prefetch::BATCH) {
        prefetch::method_records(objects, batch);
        for &address in batch {
            if let Some(record) = method_record(objects, address)? {
                methods.push(method::read(&mut names, &format, sections, record)?);
            }
        }
    }

    let (mut classes, mut declared_methods) = (Vec::new(), DeclaredMethods::default());
    for batch in class_infos.chunks(prefetch::BATCH) {
        prefetch::class_infos(objects, batch);
        for &address in batch {
            let class = classes::at(objects, address)?;
            declared_methods += classes::declared_methods(objects, class)?;
            if sections.contains(&Section::Classes) {
                classes.push(classes::read(&mut names, class)?);
            }
        }
    }

    if methods.is_empty() {
        let holds_records = objects.holds_any(objects.layout.vtables.method_training_data);
        ensure!(!holds_records, "it holds training records, but the dictionary lists none");
        return Ok(None);
    }
    let training = Training {
        jvm: Some(header.jvm.clone()),
        sections: sections.clone(),
        narrowed_to: Vec::new(),
        declared_methods: Some(declared_methods),
        methods,
        classes,
    };
    Ok(Some(training.sorted()))
}

/// The dictionary mixes the records of methods with those of classes, which hold nothing of use.
fn method_record<'a>(objects: &Objects<'a>, address: Address) -> Result<Option<Object<'a>>> {
    let record = objects.memory.object(address, "training record")?;
    if !objects.is_a(record, objects.layout.vtables.klass_training_data)? {
        return objects.method_record(address).map(Some);
    }
    let fields = &objects.layout.class_record;
    ensure!(
        record.pointer(fields.key)? == record.pointer(fields.holder)?,
        "{record} is filed under another class"
    );
    Ok(None)
}
