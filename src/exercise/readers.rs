//! Every reader.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::analyses::{FOLDER, RUN, print};
use super::stand_in::{Form, HeaderForm};
use crate::cache::raw::trace;
use crate::cache::{Files, Input, Requirements, likeliest_header};
use crate::check::{CheckOptions, Expectations};
use crate::contents::StringList;
use crate::coverage::Coverage;
use crate::deployment::launch::{jimage, words};
use crate::deployment::{Launch, Runtime};
use crate::doctor::Diagnosis;
use crate::error::Result;
use crate::files::{Bytes, Source, jar};
use crate::system::Site;
use crate::training::{Contents, Records, Section, Thresholds, Training, Wanted};

/// The bytes of an input, which are edited in place between reads.
pub type File = Arc<Vec<u8>>;

fn open(file: &File) -> Result<Input> {
    Input::new(Bytes::Shared(file.clone()), &Source::StandardInput, None)
}

/// Reads a cache or a snapshot with every section of the training data.
pub fn read(file: &File) -> Result<Training> {
    open(file)?.read(Wanted::optional(Section::OF_RECORDS))
}

/// Does what `info` and `doctor` would with a cache.
pub fn header(file: &File) -> Result<()> {
    let input = open(file)?;
    let cache = input.cache()?;
    cache.info(false).iter().for_each(print);
    let requirements =
        cache.stated_requirements().or_else(|error| cache.class_paths().and(Err(error)))?;
    print(&Diagnosis::without_launch(&requirements, &Files::default()));
    launch(b"-XX:+UseSerialGC -cp planted.jar Planted", &requirements);
    Ok(())
}

/// Reads a cache's sources and contents. With `records`, it does so beside the training data, as `report` and `layout` do.
pub fn contents(file: &File, records: bool) -> Result<Training> {
    let input = open(file)?;
    let cache = input.cache()?;
    assert!(cache.contents_by_region().iter().all(Contents::adds_up));
    cache.strings().iter().for_each(|strings| print(&StringList::given_away(strings)));
    if records {
        print(&cache.layout_file()?);
        cache.object_map()?;
    }
    let run = if records {
        cache.everything()
    } else {
        cache.read(Wanted::optional(Coverage::SECTIONS).with_records(Records::Skipped))
    }?;
    assert!(run.contents().is_none_or(Contents::adds_up));
    Ok(run)
}

/// The bytes of a cache that a reader follows, in one list for each field.
pub fn followed(file: &File, read: impl FnOnce(&File)) -> Vec<Vec<Range<usize>>> {
    let header = 0..1040;
    trace::followed(file, || read(file)).into_values().chain([vec![header]]).collect()
}

/// Takes the text as an expectations file among the fixtures, and checks a real run against it.
pub fn expectations(text: &str, cache: &Arc<Requirements>) {
    // No path that the text names can leave the folder, and no program is started.
    if !text.contains(['/', '\\']) && !text.contains("..") && !text.contains("confirm") {
        let file = Expectations::parse(text, Path::new(FOLDER), &CheckOptions::default(), &|| {
            Ok(cache.clone())
        });
        file.iter()
            .for_each(|file| file.check(&RUN, &Thresholds::default()).iter().for_each(print));
    }
}

/// Takes the input as a jar, a manifest, a runtime image, an argument file and a variable, and judges each launch that results.
pub fn launch(input: &[u8], cache: &Requirements) {
    if let Some(mut jar) = jar::Jar::open(io::Cursor::new(input)) {
        _ = (jar.manifest(), jar.has_module_info(), jar.mentions(["a"]));
    }
    jimage::linked_options(io::Cursor::new(input));
    jimage::has_class(io::Cursor::new(input), "a/B");
    jar::class_path_in(input);
    let text = String::from_utf8_lossy(input);
    // No path that the input names can leave this folder.
    let site = Site::default().with_root(concat!(env!("CARGO_MANIFEST_DIR"), "/formats"));
    let image_size = cache.locations.runtime_image_size;
    let runtime = Runtime {
        home: String::new(),
        jvm: cache.jvm.clone(),
        image_size,
        java: "java".into(),
        linked_options: None,
    };
    let launches = [
        Launch::of(
            runtime.clone(),
            &[],
            words::of_argument_file(&text, cache.checks.comment_ends_word),
            &site,
            cache,
        ),
        Launch::of(runtime, &[], Vec::new(), &site.with_variable("JDK_JAVA_OPTIONS", &text), cache),
    ];
    launches.iter().flatten().for_each(|launch| print(&Diagnosis::of(cache, launch)));
}

/// Shortens a cache's training dictionary to its first buckets, and takes the methods from most
/// classes. That leaves valid training data, which reads quickly.
///
/// The class tables stay whole, since a layout is checked against well-known classes.
pub fn shrink(file: &mut File, buckets: u32) {
    let reads = trace::followed(file, || drop(read(file)));
    let in_stream = reads.into_iter().filter(|((what, _), _)| *what == "serialized stream");
    let tables = in_stream.flat_map(|(_, ranges)| ranges).filter(|range| range.len() == 32);
    let dictionary = tables.map(|table| table.start).max().unwrap();
    let mut set = |at: usize, value: u32| {
        Arc::make_mut(file)[dictionary + at..][..4].copy_from_slice(&value.to_le_bytes());
        read(file).is_ok()
    };
    let (entry_count, bucket_count) = (0, 8);
    set(bucket_count, buckets);
    assert!((1..1_000).any(|entries| set(entry_count, entries)));

    let lengths = |sections| {
        let read = || drop(open(file).and_then(|it| it.read(Wanted::optional(sections))));
        trace::followed(file, read).remove(&("array of methods", 0)).unwrap()
    };
    let (all, needed) = (lengths(&[Section::Classes]), lengths(&[Section::Profiles]));
    for length in all.into_iter().filter(|length| !needed.contains(length)) {
        Arc::make_mut(file)[length].fill(0);
    }
    assert!(read(file).is_ok());
}

/// Gives a cache a version that no layout has, and the CRCs that its bytes now have.
pub fn pass_as_new_build(file: &mut [u8]) {
    reseal(file);
    file[8] = 99;
}

/// Gives a cache the CRCs that its bytes now have.
pub fn reseal(file: &mut [u8]) {
    let Ok(header) = likeliest_header(file, None) else { return };
    for (index, region) in header.regions.iter().enumerate() {
        let at = 24 + index * usize::from(header.layout.header.region_size);
        let crc = region.bytes(file).map_or(0, crc32fast::hash);
        file[at..at + 4].copy_from_slice(&crc.to_le_bytes());
    }
    let crc = crc32fast::hash(&file[16..header.size()]);
    file[4..8].copy_from_slice(&crc.to_le_bytes());
}

/// Makes a cache of 28-ea+18 a stand-in for one of JEP 544. Its records keep their form, so no layout need be inferred.
pub fn with_stored_code(cache: &[u8]) -> Vec<u8> {
    let form = Form { header: HeaderForm::Unchanged, has_old_records: true, ..Form::default() };
    form.apply(cache, |_| {}).cache
}
