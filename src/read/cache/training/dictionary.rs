//! From the training dictionary and the class tables to the model.

use super::method::{self, Plan};
use super::prefetch;
use super::record_format::RecordFormat;
use crate::error::{Decoded, ensure};
use crate::model::class::{Class, DeclaredMethods, Loader};
use crate::model::name::is_hidden;
use crate::model::training::{Fact, Method, OpenFields, Origin, Part, Section, Sections, Training};
use crate::read::cache::class::{Names, declared_methods, listed_class, loader_of, read_class};
use crate::read::cache::layout::Field;
use crate::read::cache::raw::{Address, Header, Object, Objects};

/// What the file's hash tables list.
pub(crate) struct Population {
    /// The training records of methods and of classes, mixed.
    pub records: Vec<Address>,
    /// The RunTimeClassInfo of each class of the built-in loaders.
    pub built_in_classes: Vec<Address>,
    pub custom_classes: Vec<Address>,
}

impl Population {
    pub fn of(objects: &Objects<'_>) -> Decoded<Self> {
        let [built_in, custom] = &objects.stream.class_tables;
        let population = Self {
            records: objects.stream.training.values(&objects.memory)?,
            built_in_classes: built_in.values(&objects.memory)?,
            custom_classes: custom.values(&objects.memory)?,
        };
        ensure!(!population.built_in_classes.is_empty(), NoClasses);
        Ok(population)
    }
}

/// `None` if the file holds no training data. The sections that `open_fields` lists are left out.
pub(crate) fn read_training(
    objects: &Objects<'_>,
    header: &Header,
    population: &Population,
    wanted: &Sections,
    open_fields: OpenFields,
) -> Decoded<Option<Training>> {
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
            .then(|| RecordFormat::new(header, &objects.layout))
            .transpose()?,
        sections,
    };

    let mut names = Names::new(objects, !plan.sections.is_empty());
    let methods = read_methods(&mut names, &plan, &population.records)?;
    if methods.is_empty() {
        return untrained(objects);
    }
    let (classes, declared_methods) = read_classes(&mut names, &plan, population)?;

    let is_relevant = |&fact: &Fact| fact != Fact::TrapCounts || plan.profiles.is_some();
    let training = Training {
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
fn untrained(objects: &Objects<'_>) -> Decoded<Option<Training>> {
    let holds_records = objects.holds_any(objects.layout.vtables.method_training_data);
    ensure!(!holds_records, UnlistedRecords);
    Ok(None)
}

fn read_methods(
    names: &mut Names<'_, '_>,
    plan: &Plan,
    records: &[Address],
) -> Decoded<Vec<Method>> {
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
) -> Decoded<(Vec<Class>, DeclaredMethods)> {
    let objects = names.objects;
    let (mut classes, mut declared) = (Vec::new(), DeclaredMethods::default());
    for (infos, is_custom) in
        [(&population.built_in_classes, false), (&population.custom_classes, true)]
    {
        for batch in infos.chunks(prefetch::BATCH) {
            prefetch::class_infos(objects, batch);
            for &address in batch {
                let class = listed_class(objects, address)?;
                let loader = loader_of(objects, class)?;
                ensure!(
                    (loader == Loader::Custom) == is_custom,
                    InOtherTable { class: class.id(), loader: loader.to_string() }
                );
                declared += declared_methods(objects, class)?;
                if plan.sections.contains(&Section::Classes) {
                    classes.push(read_class(names, class)?);
                }
            }
        }
    }
    if plan.sections.contains(&Section::Classes) {
        for address in objects.scan().of(&objects.layout.vtables.instance_klasses) {
            let class = objects.instance_class(address)?;
            if is_hidden(names.class(class)?.as_str()) {
                classes.push(read_class(names, class)?);
            }
        }
    }
    Ok((classes, declared))
}

/// The dictionary mixes the records of methods with those of classes, which hold nothing of use.
pub(crate) fn method_record<'a>(
    objects: &Objects<'a>,
    address: Address,
) -> Decoded<Option<Object<'a>>> {
    let record = objects.memory.object(address, "training record")?;
    if !objects.is_a(record, objects.layout.vtables.klass_training_data)? {
        return objects.method_record(address).map(Some);
    }
    let fields = &objects.layout.class_record;
    ensure!(
        fields.key.is_open() || record.pointer(fields.key)? == record.pointer(fields.holder)?,
        OtherClassKey(record.id())
    );
    Ok(None)
}
