//! From the training dictionary and the class tables to the model.

use std::sync::Mutex;

use super::method::{self, Plan};
use super::prefetch;
use super::record_format::RecordFormat;
use super::stored_code::CodeByMethod;
use crate::cache::class::{Names, declared_methods, listed_class, loader_of, read_class};
use crate::cache::code::CompiledMethod;
use crate::cache::error::{Decoded, Misfit, ensure};
use crate::cache::layout::Field;
use crate::cache::raw::{Address, Header, Object, Objects};
use crate::files::with_helpers;
use crate::training::{
    Class, DeclaredMethods, Fact, Loader, OpenFields, Origin, Part, Section, Sections, Training,
    Unsorted, in_order, is_hidden,
};

/// With fewer records, starting threads takes longer than it saves.
const RECORDS_FOR_HELPERS: usize = 2000;
const HELPERS: usize = 2;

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

/// `None` if the file holds no training data. `sections` must be readable despite `open_fields`.
/// `verify` tests the layout, while other threads decode the records.
pub(crate) fn read_training(
    objects: &Objects<'_>,
    header: &Header,
    population: &Population,
    sections: Sections,
    open_fields: OpenFields,
    compiled: &[CompiledMethod],
    verify: impl FnOnce() -> Decoded<()>,
) -> Decoded<Option<Training>> {
    let is_readable = |part| !open_fields.contains_key(&part);
    // The widths can be open here only in a file without any profile.
    let widths =
        [objects.layout.header.type_profile_width, objects.layout.header.bci_profile_width];
    let decodes_profiles = sections.contains(&Section::Profiles) && !widths.contains(&Field::OPEN);
    let plan = Plan {
        has_counts: is_readable(Part::Fact(Fact::Counts)),
        has_inline_sizes: is_readable(Part::Section(Section::InlineSizes)),
        profiles: decodes_profiles
            .then(|| RecordFormat::new(header, &objects.layout))
            .transpose()?,
        sections,
        code: CodeByMethod::new(compiled),
    };

    let records = &population.records;
    let batches = Mutex::new((0..).step_by(prefetch::BATCH).zip(records.chunks(prefetch::BATCH)));
    let ((classes, verified), shares) = with_helpers(
        if records.len() >= RECORDS_FOR_HELPERS { HELPERS } else { 0 },
        || (read_classes(objects, &plan, population), verify()),
        || read_methods(&objects.clone(), &plan, records.len(), || batches.lock().ok()?.next()),
    );
    let (mut parts, mut faults) = (Vec::new(), Vec::new());
    for share in shares {
        share.map_or_else(|fault| faults.push(fault), |part| parts.push(part));
    }
    // The first in the file, whichever thread met it.
    if let Some((_, cause)) = faults.into_iter().min_by_key(|(at, _)| *at) {
        return Err(cause);
    }
    let methods = in_order(parts);
    if methods.is_empty() {
        return untrained(objects);
    }
    let (mut classes, declared_methods) = classes?;
    verified?;
    classes.sort_by(Class::by_identity);

    let method_records = records.iter().filter_map(|&it| method_record(objects, it).transpose());
    let holders = method_records.map(|it| it?.pointer(objects.layout.method_record.holder));
    let compiled_without_record =
        plan.code.without_record(objects, holders, &methods, plan.has_counts)?;

    let is_relevant = |&fact: &Fact| fact != Fact::TrapCounts || plan.profiles.is_some();
    let training = Training {
        unavailable: Fact::OF_LAYOUT
            .into_iter()
            .filter(is_relevant)
            .filter(|&fact| !is_readable(Part::Fact(fact)))
            .collect(),
        sections: plan.sections,
        declared_methods: Some(declared_methods),
        methods,
        compiled_without_record,
        classes,
        origin: Origin { open_fields, ..Origin::default() },
        ..Training::empty()
    };
    Ok(Some(training))
}

/// An empty dictionary is believed only if the file holds no record at all.
fn untrained(objects: &Objects<'_>) -> Decoded<Option<Training>> {
    let holds_records = objects.holds_any(objects.layout.vtables.method_training_data);
    ensure!(!holds_records, UnlistedRecords);
    Ok(None)
}

/// Decodes the methods in each batch of records that it is given. A batch comes with the position of its first record.
fn read_methods<'b>(
    objects: &Objects<'_>,
    plan: &Plan,
    all_records: usize,
    next_batch: impl FnMut() -> Option<(usize, &'b [Address])>,
) -> Result<Unsorted, (Address, Box<Misfit>)> {
    let names = &mut Names::new(objects, !plan.sections.is_empty());
    let mut methods = Unsorted::with_room_for(all_records);
    for (first, records) in std::iter::from_fn(next_batch) {
        prefetch::method_records(objects, records);
        for (position, &address) in (first..).zip(records) {
            let at_record = |cause| (address, cause);
            if let Some(record) = method_record(objects, address).map_err(at_record)? {
                methods.push(method::read(names, plan, record).map_err(at_record)?, position);
            }
        }
    }
    Ok(methods)
}

fn read_classes(
    objects: &Objects<'_>,
    plan: &Plan,
    population: &Population,
) -> Decoded<(Vec<Class>, DeclaredMethods)> {
    let names = &mut Names::new(objects, false);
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
                    prefetch::declared(objects, class);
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
