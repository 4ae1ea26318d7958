//! From the training dictionary and the class tables to the model.

use super::error::{Result, ensure};
use super::header::Header;
use super::infer::{self, Population};
use super::layout::Field;
use super::memory::{Address, Object};
use super::method::{self, Plan};
use super::names::{self, Names};
use super::objects::Objects;
use super::records::RecordFormat;
use super::{classes, prefetch};
use crate::model::training::{
    Class, DeclaredMethods, Fact, Loader, Method, Origin, Part, Section, Sections, Training,
    is_hidden,
};

/// `None` if the file holds no training data. It lacks the sections for which the layout leaves a field open.
pub(super) fn read(
    objects: &Objects<'_>,
    header: &Header,
    wanted: &Sections,
) -> Result<Option<Training>> {
    let population = Population::of(objects)?;
    if population.records.is_empty() {
        return untrained(objects);
    }
    let open_fields = infer::open_fields(objects, header, &population)?;
    let is_readable = |part| !open_fields.contains_key(&part);
    let sections: Sections = Section::ALL
        .iter()
        .copied()
        .filter(|it| wanted.contains(it) && is_readable(Part::Section(*it)))
        .collect();
    // The widths can be open here only in a file without any profile.
    let widths =
        [objects.layout.header.type_profile_width, objects.layout.header.bci_profile_width];
    let decodes_profiles = sections.contains(&Section::Profiles) && !widths.contains(&Field::OPEN);
    let plan = Plan {
        has_counts: is_readable(Part::Fact(Fact::Counts)),
        profiles: decodes_profiles
            .then(|| RecordFormat::new(header, objects.layout))
            .transpose()?,
        sections,
    };

    let mut names = Names::new(objects, !plan.sections.is_empty());
    let methods = read_methods(&mut names, &plan, &population.records)?;
    let (classes, declared_methods) = read_classes(&mut names, &plan, &population)?;
    if methods.is_empty() {
        return untrained(objects);
    }
    infer::verify(objects, header, &population, &plan.sections)?;

    let is_relevant = |&fact: &Fact| fact != Fact::TrapCounts || plan.profiles.is_some();
    let training = Training {
        jvm: Some(header.jvm.clone()),
        unavailable: Fact::ALL
            .into_iter()
            .filter(is_relevant)
            .filter(|&fact| !is_readable(Part::Fact(fact)))
            .collect(),
        sections: plan.sections,
        declared_methods: Some(declared_methods),
        methods,
        classes,
        origin: Origin { open_fields, ..Origin::default() },
        ..Training::empty()
    };
    Ok(Some(training.sorted()))
}

/// An empty dictionary is believed only if the file holds no record at all.
fn untrained(objects: &Objects<'_>) -> Result<Option<Training>> {
    let holds_records = objects.holds_any(objects.layout.vtables.method_training_data);
    ensure!(!holds_records, "it holds training records, but the dictionary lists none");
    Ok(None)
}

fn read_methods(
    names: &mut Names<'_, '_>,
    plan: &Plan,
    records: &[Address],
) -> Result<Vec<Method>> {
    let objects = names.objects;
    let mut methods = Vec::with_capacity(records.len());
    for batch in records.chunks(prefetch::BATCH) {
        prefetch::method_records(objects, batch);
        for &address in batch {
            if let Some(record) = method_record(objects, address)? {
                methods.push(method::read(names, plan, record)?);
            }
        }
    }
    Ok(methods)
}

fn read_classes(
    names: &mut Names<'_, '_>,
    plan: &Plan,
    population: &Population,
) -> Result<(Vec<Class>, DeclaredMethods)> {
    let objects = names.objects;
    let (mut classes, mut declared_methods) = (Vec::new(), DeclaredMethods::default());
    for (infos, is_custom) in
        [(&population.built_in_classes, false), (&population.custom_classes, true)]
    {
        for batch in infos.chunks(prefetch::BATCH) {
            prefetch::class_infos(objects, batch);
            for &address in batch {
                let class = classes::at(objects, address)?;
                let loader = names::loader(objects, class)?;
                ensure!(
                    (loader == Loader::Custom) == is_custom,
                    "{class} has the {loader} loader, and is in the table of others"
                );
                declared_methods += classes::declared_methods(objects, class)?;
                if plan.sections.contains(&Section::Classes) {
                    classes.push(classes::read(names, class)?);
                }
            }
        }
    }
    if plan.sections.contains(&Section::Classes) {
        for address in objects.scan().of(&objects.layout.vtables.instance_klasses) {
            let class = objects.instance_class(address)?;
            if is_hidden(names.class(class)?.as_str()) {
                classes.push(classes::read(names, class)?);
            }
        }
    }
    Ok((classes, declared_methods))
}

/// The dictionary mixes the records of methods with those of classes, which hold nothing of use.
pub(super) fn method_record<'a>(
    objects: &Objects<'a>,
    address: Address,
) -> Result<Option<Object<'a>>> {
    let record = objects.memory.object(address, "training record")?;
    if !objects.is_a(record, objects.layout.vtables.klass_training_data)? {
        return objects.method_record(address).map(Some);
    }
    let fields = &objects.layout.class_record;
    ensure!(
        fields.key.is_open() || record.pointer(fields.key)? == record.pointer(fields.holder)?,
        "{record} is filed under another class"
    );
    Ok(None)
}
