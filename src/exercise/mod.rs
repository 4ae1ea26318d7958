//! Runs every analysis and every printer over an input, for the property tests and the fuzzer.
//!
//! An error is a fine outcome. Only a panic, a hang or a broken invariant is not.

#[cfg(test)]
mod damage_tests;
#[cfg(test)]
mod schemas;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::Error;
use crate::analysis::coverage::Coverage;
use crate::analysis::diff::{Diff, Side};
use crate::analysis::directives::BigCallees;
use crate::analysis::doctor::Diagnosis;
use crate::analysis::explain::Explanations;
use crate::analysis::listing::{Classes, InlineSizes, Methods};
use crate::analysis::no_match::NoMatch;
use crate::analysis::overview::Overview;
use crate::analysis::precompiler::{Comparison, Disqualified};
use crate::analysis::size::{GroupBy, Size};
use crate::analysis::summary::Summary;
use crate::model::acceptance::{Launch, Requirements, Runtime};
use crate::model::pattern::{Filter, Pattern};
use crate::model::rule::Rule;
use crate::model::thresholds::Thresholds;
use crate::model::training::{Loader, Section, Training};
use crate::read::cache::{Cache, Header, trace};
use crate::read::launch::{Site, manifest, words};
use crate::read::{bytes::Bytes, source::Input};
use crate::report::directives::Directives;
use crate::report::json;
use crate::report::{Csv, List, Page, Report};

/// The bytes of an input, which are edited in place between reads.
pub type File = Arc<Vec<u8>>;

/// Reads a cache or a snapshot with every section, as `explain` does, and describes it.
pub fn read(file: &File) -> Result<Training, Error> {
    let bytes = || Bytes::Shared(file.clone());
    if let Ok(info) = Cache::new(bytes(), None).and_then(|cache| cache.describe(false)) {
        print(&info);
    }
    Input::new(bytes(), None)?.read(|cache| cache.available_training(Section::ALL))
}

/// Does what `classes`, `size` and the rows of `summary` would with a cache.
pub fn contents(file: &File) -> Result<(), Error> {
    let run = Cache::new(Bytes::Shared(file.clone()), None)?.without_methods(Coverage::SECTIONS)?;
    let contents = run.require_contents()?;
    assert!(contents.adds_up());
    print_list(&Classes::of(contents, |class| class.loader != Loader::Boot));
    for by in [GroupBy::Source, GroupBy::Package, GroupBy::Kind] {
        print_list(&Size::of(contents, by, None));
    }
    Summary::of(&run, &Thresholds::default()).iter().for_each(print);
    Ok(())
}

/// The bytes of a cache that the reader follows, in one list for each field.
pub fn followed(file: &File) -> Vec<Vec<Range<usize>>> {
    let header = 0..1040;
    trace::followed(file, || drop((read(file), contents(file))))
        .into_values()
        .chain([vec![header]])
        .collect()
}

/// Shortens a cache's training dictionary to its first buckets, which leaves a valid file that reads quickly.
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
}

/// Gives a cache a version that no layout has, and the CRCs that its bytes now have.
pub fn pass_as_new_build(file: &mut [u8]) {
    let Ok(header) = Header::parse(file, None) else { return };
    for (index, region) in header.regions.iter().enumerate() {
        let at = 24 + index * usize::from(header.layout.header.region_size);
        let crc = region.bytes(file).map_or(0, crc32fast::hash);
        file[at..at + 4].copy_from_slice(&crc.to_le_bytes());
    }
    let crc = crc32fast::hash(&file[16..header.size()]);
    file[4..8].copy_from_slice(&crc.to_le_bytes());
    file[8] = 99;
}

/// Does what every command would with a run and a rule.
pub fn analyse(training: &Training, rule: &Rule) {
    let (all, current, thresholds) = (Filter::default(), Rule::current(), Thresholds::default());
    print_list(&Methods::of(training, |_| true));
    print_list(&InlineSizes::of(training, &all));
    print_list(&Disqualified::of(training, &all));
    print_list(&Comparison::of(rule, training, None, &all));
    Diff::between(Side::new(training, rule), Side::new(training, current), &all, 0)
        .iter()
        .for_each(print_list);
    for callees in BigCallees::of(training, &all, &thresholds.with_inline_small_code(0)).iter() {
        serde_json::from_str::<serde_json::Value>(&Directives::barring(callees).to_string())
            .unwrap();
    }

    for pattern in ["*::h*", "Planted$Absent::run"] {
        let pattern: Pattern = pattern.parse().unwrap();
        Explanations::of(training, &pattern, std::slice::from_ref(rule), None, &thresholds)
            .iter()
            .for_each(print);
        assert!(
            !NoMatch::new(&pattern, training).with_near_names().with_class().to_string().is_empty()
        );
    }
    let Ok(overview) = Overview::of(training, None, &thresholds) else { return };
    print(&overview.summary);
    overview.findings.iter().for_each(print_list);
    overview.replay.iter().for_each(print_list);
    #[cfg(feature = "html")]
    assert!(overview.to_html().ends_with("</html>"));
}

/// Takes the input as a jar, a manifest, an argument file and a variable, and judges each launch that results.
pub fn launch(input: &[u8], cache: &Requirements) {
    manifest::class_path_of(io::Cursor::new(input));
    manifest::class_path_in(input);
    let text = String::from_utf8_lossy(input);
    // No path that the input names can leave this folder.
    let site = Site::default().with_root(concat!(env!("CARGO_MANIFEST_DIR"), "/formats"));
    let image_size = cache.locations.runtime_image_size;
    let runtime = Runtime { home: String::new(), jvm: cache.jvm.clone(), image_size };
    let launches = [
        Launch::of(runtime.clone(), words::of_argument_file(&text), &site, cache),
        Launch::of(runtime, Vec::new(), &site.with_variable("JDK_JAVA_OPTIONS", &text), cache),
    ];
    launches.iter().flatten().for_each(|launch| print_list(&Diagnosis::of(cache, launch)));
}

/// Checks that a run comes back whole from its own snapshot.
pub fn round_trip(training: &Training) {
    assert!(Training::from_snapshot(&training.to_snapshot()).as_ref() == Ok(training));
}

fn print(report: &impl Report) {
    let mut page = Page::new(usize::MAX);
    report.text(&mut page);
    let mut text = page.into_text();
    for style in ["\x1b[0m", "\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[32m", "\x1b[33m"] {
        text = text.replace(style, "");
    }
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "a control character reached the terminal"
    );
    json::write(io::sink(), report, 2).unwrap();
}

fn print_list(list: &impl List) {
    print(list);
    list.csv(&mut Csv::new(&mut io::sink())).unwrap();
}
