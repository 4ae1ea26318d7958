//! What the JVM compares before it uses the file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::class_path::{StoredPaths, manifest_of};
use super::code;
use super::release::{ClassPathFields, Release};
use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Field;
use crate::cache::model::file::{FileKind, FlagValue};
use crate::cache::model::files::{FileState, Location, Locations};
use crate::cache::model::modules::{ModuleOption, ModuleOptions};
use crate::cache::model::requirements::{Compiler, Requirements};
use crate::cache::raw::{END_OF_STREAM, HEAP_REGION, Header, Object, Objects, Offset, WORD};
use crate::files::attribute;
use crate::training::{Untrained, jvm};

/// A JVM on Windows records a file's time as Windows does.
const TICKS_PER_SECOND: i64 = 10_000_000;
const MAX_PATH_BYTES: usize = 3 * 4096;
const MAX_CODE_SOURCES: usize = 10_000;
const FROM_1601_TO_1970: i64 = 11_644_473_600;

pub(crate) fn read_requirements(
    file: &[u8],
    objects: &Objects<'_>,
    header: &Header,
    release: &Release,
    flags: BTreeMap<String, FlagValue>,
) -> Decoded<Requirements> {
    let fields = &release.header;
    let compiler = fields.compiler.map(|field| header.number(field, 1)).transpose()?;
    let stored = StoredPaths::read(objects, header, objects.layout.header.class_location_config)?;
    Ok(Requirements {
        jvm: header.jvm.clone(),
        checksums: checksums(file, header),
        code_sources: code_sources(
            header.regions.get(HEAP_REGION).and_then(|it| it.bytes(file)).unwrap_or_default(),
        ),
        checks: release.checks.clone(),
        is_untried: release.is_untried,
        flags,
        locations: locations(objects, &stored, &release.class_paths, jvm::is_windows(&header.jvm))?,
        modules: module_options(objects, Offset(header.number(fields.early_stream, 4)?))?,
        has_linked_classes: switch(header, fields.has_linked_classes)?,
        has_training_data: !objects.stream.training.is_empty(),
        has_module_graph: switch(header, fields.has_module_graph)?,
        has_application_classes: switch(header, fields.has_application_classes)?,
        verifies_all: switch(header, fields.verifies_all)?,
        preview: fields.preview.map(|field| switch(header, field)).transpose()?,
        compiler: match compiler {
            Some(2) => Some(Compiler::C2),
            Some(3) => Some(Compiler::Graal),
            _ => None,
        },
        code: code::read(
            file,
            header,
            &release.code,
            fields.has_compatible_oops.map(|it| switch(header, it)).transpose()? == Some(true),
        )?,
    })
}

fn checksums(file: &[u8], header: &Header) -> Vec<(Range<u64>, u32)> {
    let regions = header
        .regions
        .iter()
        .filter(|it| it.used > 0)
        .map(|it| (it.file_offset..it.file_end(), it.crc));
    regions
        .chain([(
            0..header.size() as u64,
            crc32fast::hash(file.get(..header.size()).unwrap_or_default()),
        )])
        .collect()
}

/// The text of a jar's URL is in the heap as it is, and ends with its array.
fn code_sources(heap: &[u8]) -> BTreeSet<String> {
    const START: &str = "file:///";
    let urls = memchr::memmem::find_iter(heap, START).filter_map(|at| {
        let length = u32::from_le_bytes(*heap[..at].last_chunk()?) as usize;
        let url = heap
            .get(at..at + length)
            .filter(|_| (START.len()..MAX_PATH_BYTES).contains(&length))?;
        Some(
            percent_encoding::percent_decode(&url[START.len() - 1..])
                .decode_utf8_lossy()
                .into_owned(),
        )
    });
    urls.take(MAX_CODE_SOURCES).collect()
}

/// The causes of an empty training dictionary that fit the header.
pub(crate) fn why_untrained(objects: &Objects<'_>, header: &Header) -> Untrained {
    let by_header = || {
        let release = Release::of(header).filter(|_| header.kind == FileKind::Cache)?;
        let is_on = |field| switch(header, field).ok();
        let is_off = |flag| {
            header.layout.header.flags.get(flag).is_some_and(|it| is_on(it.at) == Some(false))
        };
        let has_objects = header.regions.get(HEAP_REGION)?.used > 0;
        let incubator = || {
            let start = Offset(header.number(release.header.early_stream, 4).ok()?);
            let options = module_options(objects, start).ok()?;
            let mut added = options.values(ModuleOption::AddModules).into_iter();
            added.find(|it| it.starts_with("jdk.incubator.")).map(String::from)
        };
        Some(if is_on(release.header.has_linked_classes)? {
            Untrained::NotRecorded
        } else if let Some(module) = incubator() {
            Untrained::Incubator(module)
        } else if is_off("UseCompressedClassPointers") {
            Untrained::WideClassPointers
        } else if !has_objects && is_off("UseCompressedOops") && !release.checks.zgc_loads_objects {
            Untrained::Zgc
        } else if has_objects && !is_on(release.header.has_module_graph)? {
            Untrained::NoModuleGraph(release.checks.options_against_linking)
        } else {
            Untrained::NotLinked
        })
    };
    by_header().unwrap_or(match header.kind {
        FileKind::Configuration => Untrained::EmptyConfiguration,
        _ => Untrained::EmptyCache,
    })
}

fn switch(header: &Header, field: Field) -> Decoded<bool> {
    let byte = header.number(field, 1)?;
    ensure!(byte <= 1, NoSwitch(field.0));
    Ok(byte == 1)
}

fn locations(
    objects: &Objects<'_>,
    stored: &StoredPaths<'_>,
    fields: &ClassPathFields,
    is_windows: bool,
) -> Decoded<Locations> {
    let location = |(path, object): &(String, Object<'_>)| {
        let is_on = |field: Field| object.bytes(field.into(), 1).map(|byte| byte != [0]);
        let (time, ticks) = match object.word(fields.time)?.cast_signed() {
            ticks if is_windows => (
                ticks / TICKS_PER_SECOND - FROM_1601_TO_1970,
                Some((ticks % TICKS_PER_SECOND) as u32),
            ),
            seconds => (seconds, None),
        };
        let state = match object.u32(fields.file_type)? {
            0 => FileState::File {
                size: object.word(fields.file_size)?,
                modified: is_on(fields.checks_time)?.then_some(time),
                ticks,
            },
            1 => FileState::Folder { is_empty: true },
            2 => FileState::Missing,
            other => return Err(misfit!(BadFileType(object.id(), other))),
        };
        Ok(Location {
            path: path.clone(),
            state,
            is_from_manifest: is_on(fields.is_from_manifest)?,
            is_runnable: objects.layout.contents.as_ref().is_some_and(|keys| {
                let manifest = manifest_of(objects, keys, *object);
                manifest.is_ok_and(|(text, _)| attribute(text, "Main-Class").is_some())
            }),
        })
    };
    let list = |entries: &[_]| entries.iter().map(location).collect::<Decoded<Vec<_>>>();
    let last_used = stored.config.u32(fields.max_used_index)? as usize;
    Ok(Locations {
        runtime_image_size: stored.runtime_image.word(fields.file_size)?,
        boot_class_path: list(&stored.boot_class_path)?,
        class_path: list(&stored.class_path)?,
        module_path: list(&stored.module_path)?,
        prefix_length: stored.config.word(fields.prefix_length)? as usize,
        is_class_path_unused: last_used <= stored.boot_class_path.len(),
    })
}

/// The early stream has a tag, the offset of a C string or 0 for each option, and an end mark.
fn module_options(objects: &Objects<'_>, start: Offset) -> Decoded<ModuleOptions> {
    let memory = &objects.memory;
    let stream = memory.object(memory.resolve(start), "early stream")?;
    let word = |index: usize| stream.word(Field(0).plus(WORD * index));
    ensure!(
        word(0)? == u64::MAX && word(1 + ModuleOption::ALL.len())? == END_OF_STREAM,
        NoModuleOptions(stream.id())
    );
    let mut options = ModuleOptions::default();
    for (index, option) in (1..).zip(ModuleOption::ALL) {
        let offset = word(index)?;
        if offset != 0 {
            let text = memory.object(memory.resolve(Offset(offset)), "module option")?;
            let values = std::ffi::CStr::from_bytes_until_nul(text.rest());
            let values = values.map_err(|_| misfit!(Unterminated(text.id())))?;
            options.add(option, &values.to_string_lossy());
        }
    }
    Ok(options)
}
