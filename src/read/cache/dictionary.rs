//! From the training dictionary and the class tables to the model.

use std::{panic, thread};

use super::error::{Result, ensure};
use super::header::Header;
use super::memory::{Address, Object};
use super::names::Names;
use super::objects::Objects;
use super::records::RecordFormat;
use super::{classes, method, prefetch};
use crate::model::training::{Class, DeclaredMethods, Level, Method, Section, Sections, Training};

const MAX_THREADS: usize = 4;
/// A thread takes a millisecond or two to pay off.
const MIN_RECORDS_PER_THREAD: usize = 8000;
/// How many records a record with its profile counts for.
const WEIGHT_OF_PROFILES: usize = 8;
/// So many methods inlined by C2 cannot all have been forced in without a look at their size.
const INLINED_WITHOUT_SIZES: usize = 20;

/// `None` if the file holds no training data.
pub(super) fn read(
    objects: &Objects<'_>,
    header: &Header<'_>,
    sections: &Sections,
) -> Result<Option<Training>> {
    let records = objects.stream.training.values(&objects.memory)?;
    let format = RecordFormat::new(header, objects.layout)?;
    let job =
        Job { format: &format, sections, records: &records, classes: &classes::list(objects)? };

    let mut shares = job.run(objects).into_iter().collect::<Result<Vec<_>>>()?;
    let mut whole = shares.remove(0);
    for mut share in shares {
        whole.methods.append(&mut share.methods);
        whole.classes.append(&mut share.classes);
        whole.declared_methods += share.declared_methods;
    }
    if whole.methods.is_empty() {
        let holds_records = objects.holds_any(objects.layout.vtables.method_training_data);
        ensure!(!holds_records, "it holds training records, but the dictionary lists none");
        return Ok(None);
    }
    if sections.contains(&Section::InlineSizes) {
        require_sizes(&whole.methods)?;
    }
    let training = Training {
        jvm: Some(header.jvm.clone()),
        sections: sections.clone(),
        narrowed_to: Vec::new(),
        declared_methods: Some(whole.declared_methods),
        methods: whole.methods,
        classes: whole.classes,
    };
    Ok(Some(training.sorted()))
}

struct Job<'j> {
    format: &'j RecordFormat,
    sections: &'j Sections,
    records: &'j [Address],
    /// Their RunTimeClassInfo.
    classes: &'j [Address],
}

#[derive(Default)]
struct Share {
    methods: Vec<Method>,
    classes: Vec<Class>,
    declared_methods: DeclaredMethods,
}

impl Job<'_> {
    /// The work is mostly waiting for memory, which a few threads overlap.
    fn run(&self, objects: &Objects<'_>) -> Vec<Result<Share>> {
        let count = self.thread_count();
        thread::scope(|scope| {
            let spawn = |index| {
                let objects = objects.clone();
                thread::Builder::new()
                    .spawn_scoped(scope, move || self.share(&objects, index, count))
                    .map_err(|_| index)
            };
            let others: Vec<_> = (1..count).map(spawn).collect();
            let own = self.share(objects, 0, count);
            let others = others.into_iter().map(|other| match other {
                Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
                // A container may allow no more threads.
                Err(index) => self.share(objects, index, count),
            });
            [own].into_iter().chain(others).collect()
        })
    }

    fn thread_count(&self) -> usize {
        let weight =
            if self.sections.contains(&Section::Profiles) { WEIGHT_OF_PROFILES } else { 1 };
        let worthwhile = self.records.len() * weight / MIN_RECORDS_PER_THREAD;
        // The trace of what the reader follows is kept by thread.
        if worthwhile < 2 || cfg!(any(test, fuzzing)) {
            return 1;
        }
        thread::available_parallelism().map_or(1, usize::from).min(worthwhile).min(MAX_THREADS)
    }

    fn share(&self, objects: &Objects<'_>, index: usize, count: usize) -> Result<Share> {
        let mut names = Names::new(objects, !self.sections.is_empty());
        let mut share = Share::default();
        // The first share has room for the others too. Untouched room costs nothing.
        share
            .methods
            .reserve(self.records.len() / if index == 0 { 1 } else { count } + prefetch::BATCH);
        for batch in self.records.chunks(prefetch::BATCH).skip(index).step_by(count) {
            prefetch::method_records(objects, batch);
            for &address in batch {
                if let Some(record) = method_record(objects, address)? {
                    share.methods.push(method::read(
                        &mut names,
                        self.format,
                        self.sections,
                        record,
                    )?);
                }
            }
        }
        share.methods.sort_unstable_by(Method::by_identity);

        let batches = self.classes.chunks(prefetch::BATCH).skip(index).step_by(count);
        for &address in batches.inspect(|batch| prefetch::class_infos(objects, batch)).flatten() {
            let class = classes::at(objects, address)?;
            share.declared_methods += classes::declared_methods(objects, class)?;
            if self.sections.contains(&Section::Classes) {
                share.classes.push(classes::read(&mut names, class)?);
            }
        }
        Ok(share)
    }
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
